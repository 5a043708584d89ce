//! Sorts the entries of all files into one library for each kind.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use loftworks_voxel::Shape;

use super::LocationEntry;
use crate::art::Workshop;
use crate::document::{
    DamageTypeRow, Document, MaterialRow, RulesFile, SectionDocument, TileEntry, WeaponRow, folder_of, name_of,
};
use crate::problem::{Fault, Spot};
use crate::project::Source;
use crate::reference::Library;

pub(super) struct Gathered<'a> {
    pub shapes: Library<Shape>,
    pub tiles: Library<TileEntry>,
    pub workshop: Workshop,
    pub sections: Library<&'a SectionDocument>,
    pub locations: Library<LocationEntry>,
    pub damage_types: Library<DamageTypeRow>,
    pub materials: Library<MaterialRow>,
    pub weapons: Library<WeaponRow>,
}

impl<'a> Gathered<'a> {
    pub fn new(sources: &'a BTreeMap<String, Source>, faults: &mut Vec<Fault>) -> Self {
        let mut all = Self {
            shapes: Library::new("shape"),
            tiles: Library::new("tile"),
            workshop: Workshop { paints: Library::new("paint"), recipes: Library::new("model or tile with art") },
            sections: Library::new("section"),
            locations: Library::new("location"),
            damage_types: Library::new("damage type"),
            materials: Library::new("material"),
            weapons: Library::new("weapon"),
        };
        for (file, source) in sources {
            match &source.document {
                Some(document) => all.add(&Spot::file(file), document, faults),
                None => all.note_unreadable(folder_of(file)),
            }
        }
        all
    }

    fn add(&mut self, root: &Spot, document: &'a Document, faults: &mut Vec<Fault>) {
        match document {
            Document::Manifest => {}
            Document::Shapes(shapes) => shapes
                .iter()
                .for_each(|(name, &shape)| self.shapes.add(name, shape, root.key("shape").key(name), faults)),
            Document::Tiles(tiles) => {
                for (name, (entry, recipe)) in tiles {
                    let (spot, is_first) = (root.key("tile").key(name), self.tiles.get(name).is_none());
                    self.tiles.add(name, entry.clone(), spot.clone(), faults);
                    if let Some(recipe) = recipe.as_ref().filter(|_| is_first) {
                        self.workshop.recipes.add(name, recipe.clone(), spot, faults);
                    }
                }
            }
            Document::Art { paints, models } => {
                paints.iter().for_each(|(name, paint)| {
                    self.workshop.paints.add(name, Arc::new(paint.clone()), root.key("paint").key(name), faults)
                });
                models.iter().for_each(|(name, recipe)| {
                    self.workshop.recipes.add(name, recipe.clone(), root.key("model").key(name), faults)
                });
            }
            Document::Rules(RulesFile { damage_type, material, weapon }) => {
                add_rows(
                    &mut self.damage_types,
                    damage_type,
                    |row| (row.id, &row.was),
                    &root.key("damage_type"),
                    faults,
                );
                add_rows(&mut self.materials, material, |row| (row.id, &row.was), &root.key("material"), faults);
                add_rows(&mut self.weapons, weapon, |row| (row.id, &row.was), &root.key("weapon"), faults);
            }
            Document::Section(section) => self.sections.add(name_of(&root.file), section, root.clone(), faults),
            Document::Location(location) => {
                let entry = LocationEntry { location: (**location).clone(), generator: OnceLock::new() };
                self.locations.add(name_of(&root.file), entry, root.clone(), faults);
            }
        }
    }

    fn note_unreadable(&mut self, folder: &str) {
        let rules = folder == "rules";
        self.shapes.incomplete |= folder == "shapes";
        self.tiles.incomplete |= folder == "tiles";
        self.workshop.paints.incomplete |= folder == "art";
        self.workshop.recipes.incomplete |= folder == "art" || folder == "tiles";
        self.damage_types.incomplete |= rules;
        self.materials.incomplete |= rules;
    }
}

fn add_rows<T: Clone>(
    library: &mut Library<T>,
    rows: &BTreeMap<String, T>,
    identity: fn(&T) -> (u16, &[String]),
    table: &Spot,
    faults: &mut Vec<Fault>,
) {
    for (name, row) in rows {
        let (id, was) = identity(row);
        if let Some((other, ..)) = library.iter().find(|(_, other, _)| identity(other).0 == id) {
            faults.push(table.key(name).key("id").error(format!(
                "the {} `{other}` already has id {id}; give this one a number of its own",
                library.kind
            )));
        }
        library.add(name, row.clone(), table.key(name), faults);
        library.add_aliases(name, was);
    }
}

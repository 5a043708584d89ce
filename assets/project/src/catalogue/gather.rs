//! Sorts the entries of all files into one library for each kind.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use loftworks_sim::Rulebook;
use loftworks_voxel::Shape;

use super::LocationEntry;
use crate::art::Workshop;
use crate::document::{
    DamageTypeRow, Document, MaterialRow, SectionDocument, TileEntry, WeaponRow, folder_of, name_of,
};
use crate::problem::{Fault, Spot};
use crate::project::Source;
use crate::reference::Library;
use crate::{Kind, SavedShot, Sheet};

pub(super) struct Gathered<'a> {
    /// Where every entry is defined, and what it was called before.
    pub index: BTreeMap<Kind, Library<()>>,
    pub shapes: Library<Shape>,
    pub tiles: Library<&'a TileEntry>,
    pub workshop: Workshop,
    /// By their files' names.
    pub sheets: Library<&'a Sheet>,
    pub sections: Library<&'a SectionDocument>,
    pub locations: Library<LocationEntry>,
    pub shots: Library<SavedShot>,
    pub damage_types: Library<&'a DamageTypeRow>,
    pub materials: Library<&'a MaterialRow>,
    pub weapons: Library<&'a WeaponRow>,
    /// All its rows but the weapons, with their names not yet followed.
    pub rulebook: Rulebook,
    /// The row that has each number.
    ids: BTreeMap<(Kind, u16), &'a str>,
    /// The rows whose number is taken.
    shared_ids: Vec<(Kind, Fault)>,
}

impl<'a> Gathered<'a> {
    pub fn new(sources: &'a BTreeMap<String, Source>, faults: &mut Vec<Fault>) -> Self {
        let unreadable =
            |folder: &str| sources.iter().any(|(file, source)| source.document.is_none() && folder_of(file) == folder);
        fn library<T>(kind: Kind, unreadable: impl Fn(&str) -> bool) -> Library<T> {
            Library::new(kind.noun(), Some(kind), unreadable(kind.folder()))
        }
        let mut all = Self {
            index: Kind::ALL.iter().map(|&kind| (kind, library(kind, unreadable))).collect(),
            shapes: library(Kind::Shape, unreadable),
            tiles: library(Kind::Tile, unreadable),
            workshop: Workshop {
                paints: Library::new("paint", None, unreadable("art")),
                scenes: Library::new(".vox file", None, unreadable("art")),
                recipes: Library::new(
                    "model or tile with art",
                    Some(Kind::Model),
                    unreadable("art") || unreadable("tiles"),
                ),
            },
            sheets: Library::new("sheet", None, unreadable("art")),
            sections: library(Kind::Section, unreadable),
            locations: library(Kind::Location, unreadable),
            shots: library(Kind::Shot, unreadable),
            damage_types: library(Kind::DamageType, unreadable),
            materials: library(Kind::Material, unreadable),
            weapons: library(Kind::Weapon, unreadable),
            rulebook: Rulebook::default(),
            ids: BTreeMap::new(),
            shared_ids: Vec::new(),
        };
        for (file, document) in sources.iter().filter_map(|(file, source)| Some((file, source.document.as_deref()?))) {
            all.add(&Spot::file(file), document, faults);
        }
        for (step, (kind, fault)) in (1..).zip(std::mem::take(&mut all.shared_ids)) {
            let highest = all.ids.range(..=(kind, u16::MAX)).next_back().map_or(0, |((_, id), _)| i64::from(*id));
            faults.push(fault.with_value(&format!("Give it id {}", highest + step), Some((highest + step).into())));
        }
        all
    }

    /// Notes an entry, and returns where it is unless its name is taken.
    fn enter(
        &mut self,
        kind: Kind,
        name: &str,
        was: &[String],
        root: &Spot,
        faults: &mut Vec<Fault>,
    ) -> Option<Arc<Spot>> {
        let spot = Arc::new(Spot { path: kind.path(name), ..root.clone() });
        self.index.get_mut(&kind)?.add(name, was, (), &spot, faults).then_some(spot)
    }

    /// Returns the rows whose names are new, each with where it is.
    fn rows<T>(
        &mut self,
        (kind, rows): (Kind, &'a BTreeMap<String, T>),
        identity: fn(&T) -> (u16, &[String]),
        root: &Spot,
        faults: &mut Vec<Fault>,
    ) -> Vec<(&'a String, &'a T, Arc<Spot>)> {
        let mut entered = Vec::new();
        for (name, row) in rows {
            let (id, was) = identity(row);
            let Some(spot) = self.enter(kind, name, was, root, faults) else { continue };
            if let Some(other) = self.ids.insert((kind, id), name) {
                let message =
                    format!("the {} `{other}` already has id {id}; give this one a number of its own", kind.noun());
                self.shared_ids.push((kind, spot.key("id").error(message)));
            }
            entered.push((name, row, spot));
        }
        entered
    }

    fn add(&mut self, root: &Spot, document: &'a Document, faults: &mut Vec<Fault>) {
        // Each kind of row has these two fields, in a type of its own.
        macro_rules! rows {
            ($kind:ident, $rows:expr) => {
                self.rows((Kind::$kind, &$rows), |row| (row.id, &row.was), root, faults)
            };
        }
        macro_rules! to_library {
            ($kind:ident, $rows:expr, $library:ident) => {
                for (name, row, spot) in rows!($kind, $rows) {
                    self.$library.add(name, &row.was, row, &spot, faults);
                }
            };
        }
        macro_rules! to_rulebook {
            ($kind:ident, $rows:expr, $table:ident) => {
                for (name, row, _) in rows!($kind, $rows) {
                    self.rulebook.$table.insert(name.clone(), row.clone());
                }
            };
        }
        match document {
            Document::Manifest | Document::Carried => {}
            Document::Sheet(sheet) => _ = self.sheets.add(&root.file, &[], sheet, &root.clone().into(), faults),
            Document::Vox(scene) => {
                self.workshop.scenes.add(&root.file, &[], Arc::clone(scene), &root.clone().into(), faults);
            }
            Document::Shapes(shapes) => {
                for (name, &shape) in shapes {
                    self.enter(Kind::Shape, name, &[], root, faults)
                        .map(|spot| self.shapes.add(name, &[], shape, &spot, faults));
                }
            }
            Document::Tiles(tiles) => {
                for (name, (entry, recipe)) in tiles {
                    let Some(spot) = self.enter(Kind::Tile, name, &entry.was, root, faults) else { continue };
                    self.tiles.add(name, &entry.was, entry, &spot, faults);
                    recipe
                        .as_ref()
                        .map(|recipe| self.workshop.recipes.add(name, &entry.was, Arc::clone(recipe), &spot, faults));
                }
            }
            Document::Art { paints, models } => {
                for (name, paint) in paints {
                    self.workshop.paints.add(name, &[], Arc::clone(paint), &root.key("paint").key(name).into(), faults);
                }
                for (name, recipe) in models {
                    let spot = self.enter(Kind::Model, name, &[], root, faults);
                    spot.map(|spot| self.workshop.recipes.add(name, &[], Arc::clone(recipe), &spot, faults));
                }
            }
            Document::Rules(file) => {
                to_library!(DamageType, file.damage_type, damage_types);
                to_library!(Material, file.material, materials);
                to_library!(Weapon, file.weapon, weapons);
                to_rulebook!(Ability, file.ability, abilities);
                to_rulebook!(Unit, file.unit, units);
                to_rulebook!(Faction, file.faction, factions);
                to_rulebook!(Item, file.item, items);
                to_rulebook!(Mission, file.mission, missions);
            }
            Document::Shots(shots) => {
                for (name, shot) in shots {
                    self.enter(Kind::Shot, name, &[], root, faults)
                        .map(|spot| self.shots.add(name, &[], shot.clone(), &spot, faults));
                }
            }
            Document::Section(section) => {
                let name = name_of(&root.file);
                self.enter(Kind::Section, name, &[], root, faults)
                    .map(|spot| self.sections.add(name, &[], section, &spot, faults));
            }
            Document::Location(location) => {
                let (name, entry) =
                    (name_of(&root.file), LocationEntry { location: (**location).clone(), generator: OnceLock::new() });
                let spot = self.enter(Kind::Location, name, &location.was, root, faults);
                spot.map(|spot| self.locations.add(name, &location.was, entry, &spot, faults));
            }
        }
    }
}

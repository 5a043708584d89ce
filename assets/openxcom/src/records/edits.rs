//! Edits of records. Each rewrites its set's file, and those fields of the set's tiles that follow from it.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_assets::{Edit, Kind, Project, words};

use super::{FieldForm, RecordField, Records, TileRecord};
use crate::error::FileError;
use crate::folders::{ORIGINALS, put_file};
use crate::formats::{FixedSize, Record};
use crate::import::{ImportedTile, SetConverter, files};
use crate::notes::Notes;
use crate::record_set::{RecordSet, edited_files};
use crate::{Error, names};

fn within(field: &'static str, value: i32, [least, most]: [i32; 2], tile: &str) -> Result<(), Error> {
    if (least..=most).contains(&value) {
        Ok(())
    } else {
        Err(Error::file(tile, FileError::OutOfRange { field, least, most }))
    }
}

impl Records {
    /// Sets one field in the records of some tiles.
    pub fn plan_field(
        &self,
        project: &Project,
        tiles: &[String],
        field: &RecordField,
        value: i32,
    ) -> Result<Edit, Error> {
        if field.form == FieldForm::Record && value != 0 {
            self.refuse_several_sets(project, tiles, "records")?;
        }
        self.plan(project, tiles, &field.label.to_lowercase(), |found, record| {
            let range = if field.form == FieldForm::Record {
                [0, found.siblings().len().min(256) as i32 - 1]
            } else {
                field.range()
            };
            within(field.label, value, range, found.set_name())?;
            let mut bytes = record.bytes();
            field.put(&mut bytes, value);
            *record = Record::read_all(&bytes).remove(0);
            Ok(())
        })
    }

    /// Gives some of their layers, which count from the bottom, one of the mod's templates.
    pub fn plan_template(
        &self,
        project: &Project,
        tiles: &[String],
        layers: &BTreeSet<usize>,
        template: u8,
    ) -> Result<Edit, Error> {
        self.plan(project, tiles, "templates", |found, record| {
            within("template", template.into(), [0, self.templates().len() as i32 - 1], found.set_name())?;
            for (_, layer) in record.layers.iter_mut().enumerate().filter(|(layer, _)| layers.contains(layer)) {
                *layer = template;
            }
            Ok(())
        })
    }

    /// Gives some of their frames one of their set's sprites.
    pub fn plan_sprite(
        &self,
        project: &Project,
        tiles: &[String],
        frames: &BTreeSet<usize>,
        sprite: u8,
    ) -> Result<Edit, Error> {
        self.refuse_several_sets(project, tiles, "sprites")?;
        self.plan(project, tiles, "frames", |found, record| {
            within("sprite", sprite.into(), [0, found.sprite_count() as i32 - 1], found.set_name())?;
            for (_, frame) in record.frames.iter_mut().enumerate().filter(|(frame, _)| frames.contains(frame)) {
                *frame = sprite;
            }
            Ok(())
        })
    }

    /// A number means another record or sprite in each set.
    fn refuse_several_sets(&self, project: &Project, tiles: &[String], numbered: &'static str) -> Result<(), Error> {
        let sets: BTreeSet<&str> = tiles.iter().filter_map(|tile| Some(self.find(project, tile)?.set_name())).collect();
        if sets.len() > 1 {
            Err(Error::file(words::listed(tiles, 3), FileError::SeveralSets(numbered)))
        } else {
            Ok(())
        }
    }

    fn plan(
        &self,
        project: &Project,
        tiles: &[String],
        what: &str,
        change: impl Fn(TileRecord<'_>, &mut Record) -> Result<(), Error>,
    ) -> Result<Edit, Error> {
        let mut changed: BTreeMap<&str, RecordSet> = BTreeMap::new();
        for tile in tiles {
            let found = self.editable(project, tile)?;
            let set = changed.entry(found.set_name()).or_insert_with(|| found.set.clone());
            change(found, &mut set.records[found.index])?;
        }
        let edits = changed.values().map(|set| self.plan_set(project, set)).collect::<Result<Vec<_>, _>>()?;
        let subject = if let [only] = tiles { only.clone() } else { format!("{} records", tiles.len()) };
        Ok(Edit::Many(format!("set {what} of {subject}"), edits.concat()))
    }

    /// What makes a set this one.
    pub(super) fn plan_set(&self, project: &Project, new: &RecordSet) -> Result<Vec<Edit>, Error> {
        let old = &self.sets[&names::set(&new.name)];
        let [mcd, pck, tab] = edited_files(&new.name).map(|file| format!("{ORIGINALS}{file}"));
        let mut edits = vec![put_file(project, mcd, Record::write_all(&new.records))];
        if new.sprites != old.sprites {
            edits.extend(
                [pck, tab].into_iter().zip(new.sprites.bytes()).map(|(file, bytes)| put_file(project, file, bytes)),
            );
        }
        let catalogue = project.catalogue();
        let sheet = sheet_of(project, old);
        let has_other_frames =
            new.records.iter().map(|record| record.frames).ne(old.records.iter().map(|record| record.frames));
        if has_other_frames {
            edits.push(put_file(
                project,
                sheet.clone(),
                files::sheet(new, project.bytes(&sheet), old.sprites.count())?,
            ));
        }

        let [before, after] = [old, new].map(|set| {
            SetConverter { edition: self.edition, set, templates: Some(&self.templates) }.tiles(&mut Notes::default())
        });
        for tile in &after {
            edits.extend(follow(project, before.iter().find(|old| old.tile.name == tile.tile.name), tile, &sheet));
        }
        for gone in before.iter().filter(|old| after.iter().all(|tile| tile.tile.name != old.tile.name)) {
            if let Ok(name) = catalogue.current_name(Kind::Tile, &gone.tile.name) {
                edits.push(Edit::Delete(Kind::Tile.named(name)));
            }
        }
        Ok(edits)
    }
}

/// The picture that a set's sprites were imported into. Some of its tiles may have been given other art since.
fn sheet_of(project: &Project, set: &RecordSet) -> String {
    let folder = format!("art/{}/", names::IMPORTED);
    let tiles = TileRecord { set, index: 0 }.siblings().filter_map(|record| record.tile(project));
    let mut uses: BTreeMap<&String, usize> = BTreeMap::new();
    for sheet in tiles.filter_map(|tile| project.catalogue().sheet_of(tile)) {
        if sheet.starts_with(&folder) {
            *uses.entry(sheet).or_default() += 1;
        }
    }
    match uses.into_iter().max_by_key(|&(_, count)| count) {
        Some((sheet, _)) => sheet.clone(),
        None => format!("{folder}{}.png", names::plain(&names::set(&set.name))),
    }
}

/// What adds those of a set's tiles that a project lacks.
pub(crate) fn restored_tiles(project: &Project, set: &RecordSet, tiles: &[&ImportedTile]) -> Vec<Edit> {
    let sheet = sheet_of(project, set);
    let lacked = tiles.iter().filter(|one| project.catalogue().current_name(Kind::Tile, &one.tile.name).is_err());
    lacked.flat_map(|tile| follow(project, None, tile, &sheet)).collect()
}

/// Sets the fields of a tile that differ from those of its earlier version.
fn follow(project: &Project, old: Option<&ImportedTile>, new: &ImportedTile, sheet: &str) -> Vec<Edit> {
    let catalogue = project.catalogue();
    let shape = format!("{}_record", new.tile.name);
    let set_shape = Edit::Shape { name: shape.clone(), shape: new.tile.shape };
    let entry = new.entry_value(&shape, sheet);
    let Ok(name) = catalogue.current_name(Kind::Tile, &new.tile.name) else {
        let add = Edit::Add { subject: Kind::Tile.named(&new.tile.name), entry: entry.into() };
        return if old.is_none() { vec![set_shape, add] } else { Vec::new() };
    };
    let Some(old) = old else { return Vec::new() };
    let subject = Kind::Tile.named(name);
    let mut edits = Vec::new();
    if old.tile.shape != new.tile.shape {
        edits.extend([set_shape, Edit::set(subject.clone(), "shape", shape.as_str())]);
    }
    let before = old.entry_value(&shape, sheet);
    // Art that a designer gave it stays, until another of the set's sprites is picked for it.
    let first_frame = |tile: &ImportedTile| tile.sprite.map(|sprite| sprite.number);
    let keeps_art = catalogue.sheet_of(name).is_none_or(|own| own != sheet) && first_frame(old) == first_frame(new);
    for key in before.keys().chain(entry.keys()).collect::<BTreeSet<_>>() {
        if before.get(key) != entry.get(key) && !(keeps_art && key == "sprite") {
            edits.push(Edit::Set { subject: subject.clone(), path: vec![key.clone()], value: entry.get(key).cloned() });
        }
    }
    if old.tile.slot != new.tile.slot {
        // A wall is turned to suit its slot, and the game turns nothing.
        for section in catalogue.kit().sections.values().filter(|section| section.tile_names().any(|tile| tile == name))
        {
            let mut changes = loftworks_mapgen::SketchChanges::default();
            for &(place, choice) in section.parts.iter().filter(|(_, choice)| section.choices[*choice].tiles == [name])
            {
                let choice = &section.choices[choice];
                changes.parts.push((
                    place,
                    Some(choice.facing(choice.orient(old.tile.slot, place.slot), new.tile.slot, place.slot)),
                ));
            }
            edits.push(Edit::Draw { subject: Kind::Section.named(&section.name), changes });
        }
    }
    edits
}

//! Carries edits of imported tiles into their own records and sprites, and touches no other byte.

use std::collections::BTreeMap;

use loftworks_assets::{Catalogue, Kind};
use loftworks_voxel::{Orient, Shape, Tile};
use yaml_rust2::Yaml;

use super::limits::GameLimit;
use super::records::RecordMaker;
use super::{OriginalTerrain, losses};
use crate::folders::FileTree;
use crate::formats::{FixedSize, PackedSprites, Pixels, Record, Templates};
use crate::import::{ImportedTile, RecordSprite};
use crate::record_set::RecordSet;
use crate::{Error, names};

/// Returns the ruleset's patches.
pub(super) fn carry_over(
    original: &OriginalTerrain,
    maker: &mut RecordMaker<'_>,
    files: &mut FileTree,
) -> Result<Vec<(&'static str, Yaml)>, Error> {
    let catalogue = maker.catalogue;
    let mut patches = Vec::new();
    for (key, set) in &original.source.sets {
        let mut records = set.records.clone();
        let mut redrawn = BTreeMap::new();
        for imported in original.converted.tiles.iter().filter(|imported| imported.set == *key) {
            let Ok(tile) = catalogue.tile(&imported.tile.name) else { continue };
            let drawing = new_pixels(set, imported, tile, maker);
            let index = if set.files.is_some() { imported.index } else { None };
            losses::of_imported_tile(maker.project, imported, tile, index.is_some(), &mut maker.notes);
            if let Some(index) = index {
                edit_record(set, &mut records[index], &imported.tile, tile, maker);
                if let Some((pixels, raised)) = drawing {
                    records[index].raised = raised;
                    redrawn.insert(index, pixels);
                }
            } else if tile.shape != imported.tile.shape || tile.health != imported.tile.health || drawing.is_some() {
                let lost =
                    "these stand for no record of the mod's, so edits of `shape`, `sprite` and `health` are lost";
                maker.notes.add("edits", lost, &tile.name);
            }
        }
        if let Some([mcd, pck, tab]) = &set.files {
            let sprites = redraw(set, &mut records, &redrawn)?;
            if set.has_new_sprites || sprites != set.sprites {
                files.extend([pck.clone(), tab.clone()].into_iter().zip(sprites.bytes()));
            }
            if let Some(file) = files.get_mut(mcd) {
                write_differences(file, &set.imported, &records);
            }
        }
        if let Some(patch) = set.patch.to_yaml(&set.name, &set.imported, &records) {
            patches.push(patch);
        }
    }
    Ok(patches)
}

/// The file has the records as they were before the patches, so only what differs is written to it.
fn write_differences(file: &mut Vec<u8>, before: &[Record], after: &[Record]) {
    let changes = Record::write_all(before).into_iter().zip(Record::write_all(after));
    for (byte, (old, new)) in file.iter_mut().zip(changes) {
        if old != new {
            *byte = new;
        }
    }
    if after.len() > before.len() {
        file.truncate(before.len() * Record::BYTES);
        file.extend(Record::write_all(&after[before.len()..]));
    }
}

fn edit_record(set: &RecordSet, record: &mut Record, old: &Tile, new: &Tile, maker: &mut RecordMaker<'_>) {
    for z in (0..4).filter(|&z| old.shape & Shape::layer(z) != new.shape & Shape::layer(z)) {
        let [before, after] = [old, new].map(|tile| Templates::layer_of(tile.shape, z));
        let solid = maker.templates.solid(record.layers);
        for layer in 3 * z as usize..3 * (z as usize + 1) {
            // Only the voxels that were edited change.
            let wanted =
                std::array::from_fn(|y| (solid.0[layer][y] & !(before[y] & !after[y])) | (after[y] & !before[y]));
            if wanted != solid.0[layer] {
                record.layers[layer] = maker.templates.nearest(wanted).0;
            }
        }
    }
    if old.health != new.health {
        record.take_health(new);
    }
    if old.explosive.map(|blast| blast.power) != new.explosive.map(|blast| blast.power) {
        record.take_blast(new);
    }
    if old.explosive.is_none() && new.explosive.is_some() {
        record.blast_type = Record::EXPLOSIVE;
    }
    if old.height != new.height {
        record.take_height(new);
    }
    if old.is_passable() != new.is_passable() || old.walking_cost() != new.walking_cost() {
        record.take_cost(new);
    }
    if !old.is_passable() && new.is_passable() && (1..=3).contains(&record.big_wall) {
        record.big_wall = 0;
    }
    if old.ladder != new.ladder {
        record.take_ladder(new);
    }
    let catalogue = maker.catalogue;
    let old_successor = old.destroyed.as_ref().and_then(|name| catalogue.current_name(Kind::Tile, name).ok());
    if old_successor != new.destroyed.as_deref() {
        if let Some(index) = successor_index(set, new, catalogue) {
            record.dies_into = index;
        } else {
            let lost = "a record can die only into one of its own set, so `destroyed` stays as it was for";
            maker.notes.add("edits", lost, &new.name);
        }
    }
}

/// The record that a tile dies into: 0 if it leaves nothing, and none if what it leaves is not in the set.
fn successor_index(set: &RecordSet, tile: &Tile, catalogue: &Catalogue) -> Option<u8> {
    let Some(successor) = &tile.destroyed else { return Some(0) };
    let is_it = |&index: &u8| {
        catalogue.current_name(Kind::Tile, &names::tile(&set.name, index.into())).is_ok_and(|name| name == successor)
    };
    (1..=u8::MAX).take(set.records.len() - 1).find(is_it)
}

/// The tile's sprite and how far it is raised, if that is not what was imported. A pixel whose colour is the same
/// keeps its index, since a palette holds some colours twice.
fn new_pixels(
    set: &RecordSet,
    imported: &ImportedTile,
    tile: &Tile,
    maker: &mut RecordMaker<'_>,
) -> Option<(Pixels, u8)> {
    let RecordSprite { number: frame, raised: was_raised } = imported.sprite?;
    let sprite = maker.catalogue.art(&tile.name)?.sprite(Orient::IDENTITY, 1);
    let framed = maker.framed(tile, sprite, was_raised);
    let old = set.sprites.pixels(frame);
    let mut pixels = old;
    for (index, &colour) in pixels.iter_mut().zip(&framed.colours) {
        if set.palette.rgba(*index) != colour {
            *index = set.palette.nearest(colour);
        }
    }
    if pixels == old && framed.raised == was_raised { None } else { Some((pixels, framed.raised)) }
}

/// A sprite is replaced where it is if every record that shows it wants the same, and otherwise one is added.
fn redraw(set: &RecordSet, records: &mut [Record], redrawn: &BTreeMap<usize, Pixels>) -> Result<PackedSprites, Error> {
    let mut sprites = set.sprites.clone();
    for (&index, pixels) in redrawn {
        let frame = set.records[index].frames[0];
        if *pixels == set.sprites.pixels(frame) {
            continue;
        }
        let mut users = set.records.iter().enumerate().filter(|(_, record)| record.frames.contains(&frame));
        let suits_all = users.all(|(user, record)| record.frames[0] == frame && redrawn.get(&user) == Some(pixels));
        if usize::from(frame) < set.sprites.count() && suits_all {
            sprites.replace(frame, pixels);
            continue;
        }
        let Some(added) = sprites.add(pixels) else {
            return Err(GameLimit::SpritesInSet { set: set.name.clone(), tile: names::tile(&set.name, index) }.into());
        };
        records[index].frames = records[index].frames.map(|own| if own == frame { added } else { own });
    }
    Ok(sprites)
}

//! Carries edits of imported tiles into their own records and sprites, and touches no other byte.

use std::collections::BTreeMap;

use loftworks_assets::Kind;
use loftworks_voxel::{Orient, Shape, Tile};
use yaml_rust2::Yaml;

use super::Original;
use super::records::{Drafting, framed};
use crate::folders::Tree;
use crate::formats::{Palette, Pixels, Record, Row, Sprites};
use crate::import::ImportedTile;
use crate::source::Set;
use crate::{Error, names};

/// Returns the ruleset's patches.
pub(super) fn carry_over(
    original: &Original,
    drafting: &mut Drafting<'_>,
    files: &mut Tree,
) -> Result<Vec<(&'static str, Yaml)>, Error> {
    let (catalogue, mut patches) = (drafting.catalogue, Vec::new());
    for (key, set) in &original.source.sets {
        let (mut records, mut redrawn) = (set.records.clone(), BTreeMap::new());
        for imported in original.converted.tiles.iter().filter(|imported| imported.set == *key) {
            let Ok(tile) = catalogue.tile(&imported.tile.name) else { continue };
            let drawing = new_pixels((set, &original.source.palette), imported, tile, drafting);
            match imported.index.filter(|_| set.files.is_some()) {
                Some(index) => {
                    edit_record(set, &mut records[index], &imported.tile, tile, drafting);
                    if let Some((pixels, raised)) = drawing {
                        records[index].raised = raised;
                        redrawn.insert(index, pixels);
                    }
                }
                None => {
                    let is_edited = tile.shape != imported.tile.shape || tile.health != imported.tile.health;
                    let lost = "these stand for no record of the mod's, so their edits are lost";
                    drafting.notes.add_if(is_edited || drawing.is_some(), "edits", lost, &tile.name);
                }
            }
        }
        if let Some([mcd, pck, tab]) = &set.files {
            let sprites = redraw(set, &mut records, &redrawn)?;
            if sprites != set.sprites {
                files.extend([pck.clone(), tab.clone()].into_iter().zip(sprites.bytes()));
            }
            // The file has the records as they were before the patches, so only what differs is written to it.
            let changes = Record::write_all(&set.records).into_iter().zip(Record::write_all(&records));
            for (byte, (_, new)) in
                files.get_mut(mcd).into_iter().flatten().zip(changes).filter(|(_, (old, new))| old != new)
            {
                *byte = new;
            }
        }
        patches.extend(set.patch.to_yaml(&set.name, &set.records, &records));
    }
    Ok(patches)
}

fn edit_record(set: &Set, record: &mut Record, old: &Tile, new: &Tile, drafting: &mut Drafting<'_>) {
    for z in (0..4).filter(|&z| old.shape & Shape::layer(z) != new.shape & Shape::layer(z)) {
        drafting.take_layer(record, new, new.shape, z);
    }
    let power = |tile: &Tile| tile.explosive.map(|blast| blast.power);
    let walking = |tile: &Tile| (tile.is_passable(), tile.walking_cost());
    type Rewrite = fn(&mut Record, &Tile);
    let properties: [(bool, Rewrite); 5] = [
        (old.health != new.health, Record::take_health),
        (power(old) != power(new), Record::take_blast),
        (old.height != new.height, Record::take_height),
        (walking(old) != walking(new), Record::take_cost),
        (old.ladder != new.ladder, Record::take_ladder),
    ];
    properties.into_iter().filter(|(is_edited, _)| *is_edited).for_each(|(_, take)| take(record, new));
    if old.explosive.is_none() && new.explosive.is_some() {
        record.blast_type = Record::EXPLOSIVE;
    }
    if !old.is_passable() && new.is_passable() && (1..=3).contains(&record.big_wall) {
        record.big_wall = 0;
    }
    let current = |name: &str| drafting.catalogue.current_name(Kind::Tile, name).ok();
    let is_same = |old: &Option<String>, new: &Option<String>| old.as_deref().and_then(current) == new.as_deref();
    let mut is_lost = old.slot != new.slot || !is_same(&old.opens, &new.opens) || new.see_through || new.foliage;
    if !is_same(&old.destroyed, &new.destroyed) {
        let mut indices = (1..=u8::MAX).take(set.records.len() - 1);
        let own = |next: &String| indices.find(|&index| current(&names::tile(&set.name, index.into())) == Some(next));
        match new.destroyed.as_ref().map_or(Some(0), own) {
            Some(index) => record.dies_into = index,
            None => drafting.notes.add(
                "edits",
                "a record can die only into one of its own set, so the old chain stays for",
                &new.name,
            ),
        }
    }
    is_lost |= old.explosive.zip(new.explosive).is_some_and(|(old, new)| old.radius != new.radius);
    drafting.notes.add_if(
        is_lost,
        "edits",
        "edits of slots, doors, sight and blast radii are not written back, for",
        &new.name,
    );
    let is_varied = drafting.catalogue.kit().variety.contains_key(&new.name);
    drafting.notes.add_if(
        is_varied,
        "edits",
        "blocks are the same on every map, so variants and spin are lost for",
        &new.name,
    );
    drafting.note_losses(new);
}

/// The tile's sprite and how far it is raised, if that is not what was imported. A pixel whose colour is the same
/// keeps its index, since a palette holds some colours twice.
fn new_pixels(
    (set, palette): (&Set, &Palette),
    imported: &ImportedTile,
    tile: &Tile,
    drafting: &mut Drafting<'_>,
) -> Option<(Pixels, u8)> {
    let (frame, was_raised) = imported.sprite?;
    let (colours, raised, is_cropped) =
        framed(drafting.catalogue.art(&tile.name)?.sprite(Orient::IDENTITY, 1), Some(was_raised));
    drafting.notes.add_if(is_cropped, "sprites", "the game's sprites are 32x40, so these are cropped", &tile.name);
    let old = set.sprites.pixels(frame);
    let index = |at: usize| if palette.rgba(old[at]) == colours[at] { old[at] } else { drafting.colour(colours[at]) };
    Some((std::array::from_fn(index), raised)).filter(|new| *new != (old, was_raised))
}

/// A sprite is replaced where it is if every record that shows it wants the same, and otherwise one is added.
fn redraw(set: &Set, records: &mut [Record], redrawn: &BTreeMap<usize, Pixels>) -> Result<Sprites, Error> {
    let mut sprites = set.sprites.clone();
    for (&index, pixels) in redrawn {
        let frame = set.records[index].frames[0];
        let mut users = set.records.iter().enumerate().filter(|(_, record)| record.frames.contains(&frame));
        if *pixels == set.sprites.pixels(frame) {
            continue;
        } else if usize::from(frame) < set.sprites.count()
            && users.all(|(user, record)| record.frames[0] == frame && redrawn.get(&user) == Some(pixels))
        {
            sprites.replace(frame, pixels);
        } else {
            let full = || {
                Error::Limit(format!(
                    "`{}` has the game's {} sprites already: undo the new art of {}",
                    set.name,
                    Sprites::MAX,
                    names::tile(&set.name, index)
                ))
            };
            let added = sprites.add(pixels).ok_or_else(full)?;
            records[index].frames.iter_mut().filter(|own| **own == frame).for_each(|own| *own = added);
        }
    }
    Ok(sprites)
}

//! Records as tiles.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Blast, Cell, DamageType, Shape, Side, Slot, Tile};
use rayon::prelude::*;

use super::shapes::{ReducedShape, reduce};
use crate::formats::Record;
use crate::names;
use crate::notes::Notes;
use crate::origin::Edition;
use crate::source::{RecordSet, TerrainFiles};

/// An unseen wall, for the sides that an object bars and does not lie on.
pub(crate) const BARRIER: &str = "openxcom_barrier";
/// The standard rules' `explosive`.
const EXPLOSIVE: DamageType = DamageType(2);

#[derive(Clone, Debug)]
pub(crate) struct ImportedTile {
    pub tile: Tile,
    /// The key of its set; empty for the barrier.
    pub set: String,
    /// Its record; none if it is made up, as an open door is.
    pub index: Option<usize>,
    /// The number of its sprite, and the pixels by which that is raised.
    pub sprite: Option<(u8, u8)>,
    pub is_doubtful: bool,
}

impl Record {
    /// The game has no east or south slot, so it makes such walls of objects. Here they are walls again.
    pub(crate) fn tile_slot(&self) -> Slot {
        self.bars()
            .first()
            .filter(|side| matches!(side, Side::East | Side::South))
            .map_or(self.slot(), |side| side.slot())
    }

    fn is_door(&self) -> bool {
        (self.sliding_door != 0 || self.hinged_door != 0) && self.tile_slot().side().is_some()
    }

    fn is_passable(&self, edition: Edition) -> bool {
        if self.is_door() {
            return true;
        }
        match (self.tile_slot(), self.bars()) {
            (slot, [_, ..]) => slot == Slot::Object,
            (Slot::Object, []) if edition == Edition::First && (1..=3).contains(&self.big_wall) => false,
            _ => self.costs[0] != Self::NEVER,
        }
    }
}

struct SetConverter<'a> {
    edition: Edition,
    key: &'a str,
    set: &'a RecordSet,
    shapes: &'a BTreeMap<([u8; 12], Slot), ReducedShape>,
}

pub(super) fn convert(source: &TerrainFiles, notes: &mut Notes) -> Vec<ImportedTile> {
    let records = source.sets.values().flat_map(|set| &set.records);
    let solids: BTreeSet<_> = records.map(|record| (record.layers, record.tile_slot())).collect();
    let templates = &source.templates;
    let shapes =
        solids.into_par_iter().map(|(layers, slot)| ((layers, slot), reduce(&templates.solid(layers), slot))).collect();
    let mut tiles = Vec::new();
    for (key, set) in &source.sets {
        let conversion = SetConverter { edition: source.rules.edition, key, set, shapes: &shapes };
        for (index, record) in set.records.iter().enumerate() {
            let imported = conversion.tile(index);
            conversion.note_quirks(index, &imported, source, notes);
            tiles.push(imported.clone());
            if record.is_door() {
                tiles.push(conversion.open_door(record, &imported));
            }
        }
    }
    let mut barrier = Tile::new(BARRIER, Slot::North, Shape::EMPTY);
    barrier.passable = Some(false);
    barrier.anchored = true;
    barrier.opening = true;
    barrier.health = Some(30);
    tiles.push(ImportedTile { tile: barrier, set: String::new(), index: None, sprite: None, is_doubtful: false });
    tiles
}

impl SetConverter<'_> {
    fn tile(&self, index: usize) -> ImportedTile {
        let record = &self.set.records[index];
        let name = names::tile(&self.set.name, index);
        let slot = record.tile_slot();
        let next = usize::from(record.dies_into);
        let reduced = self.shapes[&(record.layers, slot)];
        let mut tile = Tile::new(&name, slot, reduced.shape);
        tile.anchored = true;
        tile.supportive = true;
        tile.opening = reduced.has_gap;
        tile.ladder = record.lift != 0 && (slot == Slot::Floor || self.edition == Edition::Present);
        let is_immune = record.armour == Record::NEVER || record.lift != 0 || (next == index && next != 0);
        if !is_immune {
            tile.health = Some(record.armour.max(1).into());
            if (1..self.set.records.len()).contains(&next) {
                tile.destroyed = Some(names::tile(&self.set.name, next));
            }
        }
        if record.blast_power > 0 && matches!(record.blast_type, Record::EXPLOSIVE | Record::INCENDIARY) {
            let radius = (record.blast_power / 10).clamp(1, Blast::MAX_RADIUS);
            tile.explosive = Some(Blast::new(record.blast_power.into(), radius, EXPLOSIVE));
        }
        if slot.side().is_none() {
            tile.height = (-i32::from(record.standing_level)).clamp(0, Cell::HEIGHT) as u8;
        }
        tile.passable = Some(record.is_passable(self.edition));
        if record.is_door() {
            tile.opens = Some(names::opened(&name));
        }
        let cost = record.costs[0];
        let has_cost = record.is_passable(self.edition) && cost != Record::NEVER && record.bars().is_empty();
        if has_cost && cost != tile.walking_cost() {
            tile.cost = Some(cost);
        }
        let sprite = Some((record.frames[0], record.raised));
        ImportedTile { tile, set: self.key.to_owned(), index: Some(index), sprite, is_doubtful: reduced.is_doubtful }
    }

    /// It stays in the door's slot, with the looks of the record that the game would swing or slide in.
    fn open_door(&self, record: &Record, shut: &ImportedTile) -> ImportedTile {
        let mut open = ImportedTile { index: None, is_doubtful: false, ..shut.clone() };
        let swung = usize::from(record.opens_into);
        if record.sliding_door == 0 && swung < self.set.records.len() {
            let swung = self.tile(swung);
            open.sprite = swung.sprite;
            open.tile.shape = swung.tile.shape;
            open.tile.health = swung.tile.health;
            open.tile.destroyed = swung.tile.destroyed;
        } else {
            open.sprite = Some((record.frames[Record::OPEN_FRAME], record.raised));
            open.tile.shape = Shape::EMPTY;
        }
        open.tile.name = names::opened(&shut.tile.name);
        open.tile.opens = None;
        open.tile.cost = None;
        open.tile.opening = true;
        open
    }

    fn note_quirks(&self, index: usize, imported: &ImportedTile, source: &TerrainFiles, notes: &mut Notes) {
        let record = &self.set.records[index];
        let count = self.set.records.len();
        let name = &imported.tile.name;
        let is_door = record.sliding_door != 0 || record.hinged_door != 0;
        let is_animated = record.sliding_door == 0 && record.frames.iter().any(|&frame| frame != record.frames[0]);
        let is_floor = record.slot() == Slot::Floor && self.set.files.is_some();
        if imported.is_doubtful {
            notes.add("shapes", "tagged `review`, since 4x4x4 voxels fit them poorly", name);
        }
        if record.layers.iter().any(|&layer| !source.templates.has(layer)) {
            notes.add("records", "templates past the end of LOFTEMPS.DAT are empty in", name);
        }
        if usize::from(record.frames[0]) >= self.set.sprites.count() {
            notes.add("records", "the sprite is past the end of the PCK, so blank, for", name);
        }
        if usize::from(record.dies_into) >= count {
            notes.add("records", "the record that it dies into is past the set's end, so nothing is left of", name);
        }
        if usize::from(record.dies_into) == index && index != 0 {
            notes.add("records", "invulnerable, since they die into themselves", name);
        }
        if record.hinged_door != 0 && usize::from(record.opens_into) >= count {
            notes.add("records", "the open form is past the set's end for", name);
        }
        if record.armour == 0 && index != 0 {
            notes.add("records", "armour 0, which OpenXcom refuses and OXCE allows, is 1 health for", name);
        }
        if record.home > 3 {
            notes.add("records", "taken as objects, since their slot is none of the four", name);
        }
        if !(-24..=0).contains(&record.standing_level) {
            notes.add("records", "the standing height is kept within one level for", name);
        }
        if is_door && !record.is_door() {
            notes.add("unsupported", "only walls are doors, so these do not open", name);
        }
        if record.blast_power > 0 && imported.tile.explosive.is_none() {
            notes.add("unsupported", "there is no smoke or stun, so these do not burst", name);
        }
        if record.blast_power > 0 && record.blast_type == Record::INCENDIARY {
            notes.add("unsupported", "there is no fire, so these explode", name);
        }
        if is_animated {
            notes.add("unsupported", "only the first frame is shown of", name);
        }
        if is_floor && record.no_floor != 0 && index != 0 {
            notes.add("unsupported", "units do not fall through these floors", name);
        }
    }
}

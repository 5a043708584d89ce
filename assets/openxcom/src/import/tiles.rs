//! Records as tiles.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Blast, Cell, DamageType, Shape, Side, Slot, Tile};
use rayon::prelude::*;

use super::shapes::{Reduced, reduce};
use crate::formats::Record;
use crate::names;
use crate::notes::Notes;
use crate::source::{Set, Source};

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

    fn is_passable(&self) -> bool {
        match (self.tile_slot(), self.bars()) {
            _ if self.is_door() => true,
            (slot, [_, ..]) => slot == Slot::Object,
            (Slot::Object, []) if (1..=3).contains(&self.big_wall) => false,
            _ => self.costs[0] != Self::NEVER,
        }
    }
}

struct Conversion<'a> {
    key: &'a str,
    set: &'a Set,
    shapes: &'a BTreeMap<([u8; 12], Slot), Reduced>,
}

pub(super) fn convert(source: &Source, notes: &mut Notes) -> Vec<ImportedTile> {
    let records = source.sets.values().flat_map(|set| &set.records);
    let solids: BTreeSet<_> = records.map(|record| (record.layers, record.tile_slot())).collect();
    let templates = &source.templates;
    let reduced = |key @ (layers, slot)| (key, reduce(&templates.solid(layers), slot));
    let shapes = solids.into_par_iter().map(reduced).collect();
    let mut tiles = Vec::new();
    for (key, set) in &source.sets {
        let conversion = Conversion { key, set, shapes: &shapes };
        for (index, record) in set.records.iter().enumerate() {
            let imported = conversion.tile(index);
            conversion.note_quirks(index, &imported, source, notes);
            let open = record.is_door().then(|| conversion.open_door(record, &imported));
            tiles.extend([imported].into_iter().chain(open));
        }
    }
    let mut barrier = Tile::new(BARRIER, Slot::North, Shape::EMPTY);
    (barrier.passable, barrier.anchored, barrier.opening, barrier.health) = (Some(false), true, true, Some(30));
    tiles.push(ImportedTile { tile: barrier, set: String::new(), index: None, sprite: None, is_doubtful: false });
    tiles
}

impl Conversion<'_> {
    fn tile(&self, index: usize) -> ImportedTile {
        let (record, name) = (&self.set.records[index], names::tile(&self.set.name, index));
        let (slot, next) = (record.tile_slot(), usize::from(record.dies_into));
        let reduced = self.shapes[&(record.layers, slot)];
        let mut tile = Tile::new(&name, slot, reduced.shape);
        (tile.anchored, tile.supportive, tile.opening) = (true, true, reduced.has_gap);
        tile.ladder = record.lift != 0 && slot == Slot::Floor;
        let is_immune = record.armour == Record::NEVER || record.lift != 0 || (next == index && next != 0);
        if !is_immune {
            tile.health = Some(record.armour.max(1).into());
            tile.destroyed = (1..self.set.records.len()).contains(&next).then(|| names::tile(&self.set.name, next));
        }
        if record.blast_power > 0 && matches!(record.blast_type, Record::EXPLOSIVE | Record::INCENDIARY) {
            let radius = (record.blast_power / 10).clamp(1, Blast::MAX_RADIUS);
            tile.explosive = Some(Blast::new(record.blast_power.into(), radius, EXPLOSIVE));
        }
        if slot.side().is_none() {
            tile.height = (-i32::from(record.standing_level)).clamp(0, Cell::HEIGHT) as u8;
        }
        tile.passable = Some(record.is_passable());
        let has_cost = record.is_passable() && record.costs[0] != Record::NEVER && record.bars().is_empty();
        tile.opens = record.is_door().then(|| names::opened(&name));
        tile.cost = Some(record.costs[0]).filter(|&cost| has_cost && cost != tile.walking_cost());
        let sprite = Some((record.frames[0], record.raised));
        ImportedTile { tile, set: self.key.to_owned(), index: Some(index), sprite, is_doubtful: reduced.is_doubtful }
    }

    /// It stays in the door's slot, with the looks of the record that the game would swing or slide in.
    fn open_door(&self, record: &Record, shut: &ImportedTile) -> ImportedTile {
        let mut open = ImportedTile { index: None, is_doubtful: false, ..shut.clone() };
        let swung = usize::from(record.opens_into);
        if record.sliding_door == 0 && swung < self.set.records.len() {
            let swung = self.tile(swung);
            (open.sprite, open.tile.shape) = (swung.sprite, swung.tile.shape);
            (open.tile.health, open.tile.destroyed) = (swung.tile.health, swung.tile.destroyed);
        } else {
            (open.sprite, open.tile.shape) = (Some((record.frames[Record::OPEN_FRAME], record.raised)), Shape::EMPTY);
        }
        open.tile.name = names::opened(&shut.tile.name);
        (open.tile.opens, open.tile.cost, open.tile.opening) = (None, None, true);
        open
    }

    fn note_quirks(&self, index: usize, imported: &ImportedTile, source: &Source, notes: &mut Notes) {
        let (record, count) = (&self.set.records[index], self.set.records.len());
        let is_door = record.sliding_door != 0 || record.hinged_door != 0;
        let is_animated = record.sliding_door == 0 && record.frames.iter().any(|&frame| frame != record.frames[0]);
        let is_floor = record.slot() == Slot::Floor && self.set.files.is_some();
        let quirks = [
            (imported.is_doubtful, "shapes", "tagged `review`, since 4x4x4 voxels fit them poorly"),
            (
                record.layers.iter().any(|&layer| !source.templates.has(layer)),
                "records",
                "templates past the end of LOFTEMPS.DAT are empty in",
            ),
            (
                usize::from(record.frames[0]) >= self.set.sprites.count(),
                "records",
                "the sprite is past the end of the PCK, so blank, for",
            ),
            (
                usize::from(record.dies_into) >= count,
                "records",
                "the record that it dies into is past the set's end, so nothing is left of",
            ),
            (
                usize::from(record.dies_into) == index && index != 0,
                "records",
                "invulnerable, since they die into themselves",
            ),
            (
                record.hinged_door != 0 && usize::from(record.opens_into) >= count,
                "records",
                "the open form is past the set's end for",
            ),
            (
                record.armour == 0 && index != 0,
                "records",
                "armour 0, which OpenXcom refuses and OXCE allows, is 1 health for",
            ),
            (record.home > 3, "records", "taken as objects, since their slot is none of the four"),
            (
                !(-24..=0).contains(&record.standing_level),
                "records",
                "the standing height is kept within one level for",
            ),
            (is_door && !record.is_door(), "unsupported", "only walls are doors, so these do not open"),
            (
                record.blast_power > 0 && imported.tile.explosive.is_none(),
                "unsupported",
                "there is no smoke or stun, so these do not burst",
            ),
            (
                record.blast_power > 0 && record.blast_type == Record::INCENDIARY,
                "unsupported",
                "there is no fire, so these explode",
            ),
            (is_animated, "unsupported", "only the first frame is shown of"),
            (is_floor && record.no_floor != 0 && index != 0, "unsupported", "units do not fall through these floors"),
        ];
        for (applies, topic, message) in quirks {
            notes.add_if(applies, topic, message, &imported.tile.name);
        }
    }
}

//! Records as tiles.

use loftworks_assets::progress::TaskSteps;
use loftworks_voxel::{Blast, Cell, DamageType, Shape, Side, Slot, Tile};
use rayon::prelude::*;

use super::shapes::reduce;
use crate::formats::{Record, Templates};
use crate::names;
use crate::notes::Notes;
use crate::origin::Edition;
use crate::record_set::RecordSet;

/// An unseen wall, for the sides that an object bars and does not lie on.
pub(crate) const BARRIER: &str = "openxcom_barrier";
/// The standard rules' `explosive`.
const EXPLOSIVE: DamageType = DamageType(2);

/// One of a set's sprites, as a record draws it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordSprite {
    pub number: u8,
    /// The pixels by which it is drawn higher.
    pub raised: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct ImportedTile {
    pub tile: Tile,
    /// The key of its set; empty for the barrier.
    pub set: String,
    /// Its record; none if it is made up, as an open door is.
    pub index: Option<usize>,
    pub sprite: Option<RecordSprite>,
    /// That of the wall that it becomes when it is turned onto the other axis.
    pub turned_sprite: Option<RecordSprite>,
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

    fn sprite(&self, frame: usize) -> RecordSprite {
        RecordSprite { number: self.frames[frame], raised: self.raised }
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

pub(crate) struct SetConverter<'a> {
    pub edition: Edition,
    pub set: &'a RecordSet,
    /// With none, the tiles have no shapes, and serve only for walking.
    pub templates: Option<&'a Templates>,
}

pub(super) fn barrier() -> ImportedTile {
    let mut barrier = Tile::new(BARRIER, Slot::North, Shape::EMPTY);
    barrier.passable = Some(false);
    barrier.anchored = true;
    barrier.opening = true;
    barrier.health = Some(30);
    ImportedTile {
        tile: barrier,
        set: String::new(),
        index: None,
        sprite: None,
        turned_sprite: None,
        is_doubtful: false,
    }
}

impl SetConverter<'_> {
    pub fn tiles(&self, notes: &mut Notes) -> Vec<ImportedTile> {
        let closed: Vec<ImportedTile> = {
            let steps = TaskSteps::of("Reading a set's records", self.set.records.len());
            (0..self.set.records.len())
                .into_par_iter()
                .inspect(|_| steps.take())
                .map(|index| self.tile(index))
                .collect()
        };
        let mut tiles = Vec::new();
        for (index, (record, imported)) in self.set.records.iter().zip(closed).enumerate() {
            self.note_quirks(index, &imported, notes);
            let open = if record.is_door() { Some(self.open_door(record, &imported)) } else { None };
            tiles.push(imported);
            tiles.extend(open);
        }
        tiles
    }

    fn tile(&self, index: usize) -> ImportedTile {
        let record = &self.set.records[index];
        let name = names::tile(&self.set.name, index);
        let slot = record.tile_slot();
        let next = usize::from(record.dies_into);
        let reduced = self.templates.map(|templates| reduce(&templates.solid(record.layers), slot)).unwrap_or_default();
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
        let sprite = Some(record.sprite(0));
        let other = if self.edition == Edition::Present && self.templates.is_some() {
            self.set.other_wall(index)
        } else {
            None
        };
        let turned_sprite = other.map(|other| self.set.records[other].sprite(0));
        ImportedTile {
            tile,
            set: names::set(&self.set.name),
            index: Some(index),
            sprite,
            turned_sprite,
            is_doubtful: reduced.is_doubtful,
        }
    }

    /// It stays in the door's slot, with the looks of the record that the game would swing or slide in.
    fn open_door(&self, record: &Record, shut: &ImportedTile) -> ImportedTile {
        let mut open = ImportedTile { index: None, turned_sprite: None, is_doubtful: false, ..shut.clone() };
        let swung = usize::from(record.opens_into);
        if record.sliding_door == 0 && swung < self.set.records.len() {
            let swung = self.tile(swung);
            open.sprite = swung.sprite;
            open.tile.shape = swung.tile.shape;
            open.tile.health = swung.tile.health;
            open.tile.destroyed = swung.tile.destroyed;
        } else {
            open.sprite = Some(record.sprite(Record::OPEN_FRAME));
            open.tile.shape = Shape::EMPTY;
        }
        open.tile.name = names::opened(&shut.tile.name);
        open.tile.opens = None;
        open.tile.cost = None;
        open.tile.opening = true;
        open
    }

    fn note_quirks(&self, index: usize, imported: &ImportedTile, notes: &mut Notes) {
        let record = &self.set.records[index];
        let count = self.set.records.len();
        let name = &imported.tile.name;
        let is_door = record.sliding_door != 0 || record.hinged_door != 0;
        let is_animated = record.sliding_door == 0 && record.frames.iter().any(|&frame| frame != record.frames[0]);
        let is_floor = record.slot() == Slot::Floor && self.set.files.is_some();
        if imported.is_doubtful {
            notes.add("shapes", "tagged `review`, since 4x4x4 voxels fit them poorly", name);
        }
        if self.templates.is_some_and(|templates| record.layers.iter().any(|&layer| !templates.has(layer))) {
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
            notes.add("unsupported", "maps show only the first frame of", name);
        }
        if is_floor && record.no_floor != 0 && index != 0 {
            notes.add("unsupported", "units do not fall through these floors", name);
        }
    }
}

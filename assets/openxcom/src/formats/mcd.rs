//! MCD: the tile records of a set.

use binrw::{BinRead, BinWrite};
use loftworks_voxel::{Side, Slot};

use super::{FixedSize, SLOTS};

/// The sides that an object bars, for each `big_wall` from 4.
const BARRED: [&[Side]; 6] = [
    &[Side::West],
    &[Side::North],
    &[Side::East],
    &[Side::South],
    &[Side::East, Side::South],
    &[Side::North, Side::West],
];
const FIRST_BARRING: u8 = 4;

#[derive(Clone, Debug, Default, PartialEq, Eq, BinRead, BinWrite)]
pub(crate) struct Record {
    pub frames: [u8; 8],
    /// A template for each layer, bottom first.
    pub layers: [u8; 12],
    pub minimap: u16,
    pub spare: [u8; 8],
    pub sliding_door: u8,
    pub stops_sight: u8,
    pub no_floor: u8,
    pub big_wall: u8,
    pub lift: u8,
    pub hinged_door: u8,
    pub blocks_fire: u8,
    pub blocks_smoke: u8,
    pub halves: u8,
    /// For units that walk, slide and fly.
    pub costs: [u8; 3],
    pub armour: u8,
    pub blocks_blast: u8,
    /// An index within the set; 0 leaves nothing.
    pub dies_into: u8,
    pub fire_resistance: u8,
    pub opens_into: u8,
    pub door_state: u8,
    /// Negative is up.
    pub standing_level: i8,
    /// Pixels by which the sprite is drawn higher.
    pub raised: u8,
    pub light_blocking: [u8; 2],
    pub footstep: u8,
    pub home: u8,
    pub blast_type: u8,
    pub blast_power: u8,
    pub smoke_blockage: u8,
    pub fuel: u8,
    pub light: u8,
    pub special: u8,
    pub scoring: [u8; 2],
}

impl FixedSize for Record {
    const BYTES: usize = 62;
}

impl Record {
    /// As a cost, impassable; as armour or fire resistance, immune.
    pub const NEVER: u8 = u8::MAX;
    /// The `special` of a tile on which X-COM's units start.
    pub const START_POINT: u8 = 1;
    /// The `blast_type` of high explosive.
    pub const EXPLOSIVE: u8 = 0;
    /// The `blast_type` of fire.
    pub const INCENDIARY: u8 = 5;
    /// The frame of a sliding door that is open.
    pub const OPEN_FRAME: usize = 7;

    /// A record that draws its first sprite, stops nothing and cannot be destroyed.
    pub fn new(slot: Slot) -> Self {
        let mut record = Self { halves: 3, armour: Self::NEVER, fire_resistance: Self::NEVER, ..Self::default() };
        record.set_slot(slot);
        record
    }

    /// Real files have homes past the last slot, which are taken as objects.
    pub fn slot(&self) -> Slot {
        SLOTS.get(usize::from(self.home)).copied().unwrap_or(Slot::Object)
    }

    pub fn set_slot(&mut self, slot: Slot) {
        self.home = SLOTS.iter().position(|&home| home == slot).unwrap_or(SLOTS.len() - 1) as u8;
    }

    /// The sides on which an object acts as a wall.
    pub fn bars(&self) -> &'static [Side] {
        if self.slot() == Slot::Object { self.bars_as_object() } else { &[] }
    }

    /// The game looks at the slot that a part is in, and not at its record's.
    pub fn bars_as_object(&self) -> &'static [Side] {
        let listed = self.big_wall.checked_sub(FIRST_BARRING).and_then(|index| BARRED.get(usize::from(index)));
        listed.copied().unwrap_or_default()
    }

    /// The `big_wall` that bars just these sides, if the game has one.
    pub fn barring(sides: &[Side]) -> Option<u8> {
        let is_same = |barred: &&[Side]| Side::ALL.iter().all(|side| barred.contains(side) == sides.contains(side));
        BARRED.iter().position(is_same).map(|index| FIRST_BARRING + index as u8)
    }
}

//! Every field of a record but its sprites and templates, under a plain name.

/// How a field is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldForm {
    /// 0 or 1.
    Flag,
    /// From 0 to 255.
    Byte,
    /// From -128 to 127.
    Signed,
    /// Two bytes.
    Wide,
    /// The index of a record in the same set.
    Record,
    /// A byte whose first values have these meanings. An empty name is a value that has none.
    Choice(&'static [&'static str]),
}

/// One field of the game's 62 bytes.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "only the editor reads it")]
pub struct RecordField {
    pub group: &'static str,
    pub label: &'static str,
    /// What the game's other tools call it.
    pub game_name: &'static str,
    offset: usize,
    pub form: FieldForm,
    pub help: &'static str,
}

impl RecordField {
    /// The least and the most that it holds.
    pub fn range(&self) -> [i32; 2] {
        match self.form {
            FieldForm::Signed => [-128, 127],
            FieldForm::Wide => [0, u16::MAX.into()],
            _ => [0, 255],
        }
    }

    pub(super) fn get(&self, bytes: &[u8]) -> i32 {
        match self.form {
            FieldForm::Signed => (bytes[self.offset] as i8).into(),
            FieldForm::Wide => u16::from_le_bytes([bytes[self.offset], bytes[self.offset + 1]]).into(),
            _ => bytes[self.offset].into(),
        }
    }

    pub(super) fn put(&self, bytes: &mut [u8], value: i32) {
        let length = if self.form == FieldForm::Wide { 2 } else { 1 };
        bytes[self.offset..][..length].copy_from_slice(&value.to_le_bytes()[..length]);
    }
}

const fn field(
    group: &'static str,
    label: &'static str,
    game_name: &'static str,
    offset: usize,
    form: FieldForm,
    help: &'static str,
) -> RecordField {
    RecordField { group, label, game_name, offset, form, help }
}

const SLOTS: FieldForm = FieldForm::Choice(&["floor", "west wall", "north wall", "object"]);
const BIG_WALLS: FieldForm = FieldForm::Choice(&[
    "none",
    "whole cell",
    "north-east to south-west",
    "north-west to south-east",
    "west",
    "north",
    "east",
    "south",
    "east and south",
    "west and north",
]);
const FOOTSTEPS: FieldForm = FieldForm::Choice(&["none", "metal", "wood or stone", "dirt", "mud", "sand", "snow"]);
const BLASTS: FieldForm = FieldForm::Choice(&["explosive", "smoke", "", "", "", "incendiary", "stun"]);
const ROLES: FieldForm = FieldForm::Choice(&[
    "none",
    "start point",
    "power source",
    "navigation",
    "construction",
    "food",
    "reproduction",
    "entertainment",
    "surgery",
    "examination",
    "alloys",
    "habitat",
    "dead tile",
    "exit",
    "must be destroyed",
]);

use FieldForm::{Byte, Flag, Record, Signed, Wide};

/// In the order of the form.
#[rustfmt::skip]
pub const RECORD_FIELDS: &[RecordField] = &[
    field("Place", "Slot", "Tile_Type", 53, SLOTS, "Where it lands when another record dies or opens into it"),
    field("Place", "Acts as wall", "Big_Wall", 33, BIG_WALLS, "The sides that it bars when it is in a cell's object slot"),
    field("Place", "Drawn higher", "P_Level", 49, Byte, "In pixels"),
    field("Movement", "Walking cost", "TU_Walk", 39, Byte, "Time units; at 255 it cannot be passed"),
    field("Movement", "Sliding cost", "TU_Slide", 40, Byte, "The same for units that slide"),
    field("Movement", "Flying cost", "TU_Fly", 41, Byte, "The same for units that fly"),
    field("Movement", "Standing level", "T_Level", 48, Signed, "In voxels, and less is higher: stairs are -8 and -16"),
    field("Movement", "No floor", "No_Floor", 32, Flag, "Units fall through it"),
    field("Movement", "Lift or ladder", "Gravlift", 34, Flag, "A lift on a floor, and in OXCE a ladder on anything else"),
    field("Movement", "Footsteps", "Footstep", 52, FOOTSTEPS, "The sound of walking on it"),
    field("Doors", "Hinged", "Door", 35, Flag, "It opens into another record. Large units cannot open it"),
    field("Doors", "Opens into", "Alt_MCD", 46, Record, "What a hinged door becomes"),
    field("Doors", "Sliding", "UFO_Door", 30, Flag, "Its first frame is shut, and its last is open"),
    field("Damage", "Armour", "Armor", 42, Byte, "The damage that one blow needs to destroy it; at 255 nothing does"),
    field("Damage", "Dies into", "Die_MCD", 44, Record, "What is left of it; record 0 stands for nothing"),
    field("Damage", "Blocks blasts", "HE_Block", 43, Byte, "The power that it takes from blasts and fire"),
    field("Damage", "Blast power", "HE_Strength", 55, Byte, "That of its own blast, when it is destroyed"),
    field("Damage", "Blast kind", "HE_Type", 54, BLASTS, "That of its own blast"),
    field("Fire and sight", "Resists fire", "Flammable", 45, Byte, "Less catches more easily, and 255 never does"),
    field("Fire and sight", "Burns for", "Fuel", 57, Byte, "In turns"),
    field("Fire and sight", "Blocks sight", "Stop_LOS", 31, Flag, "It hides the terrain behind it. Units are hidden by its templates"),
    field("Fire and sight", "Blocks smoke", "Block_Smoke", 37, Flag, "Smoke does not spread through it"),
    field("Fire and sight", "Gives light", "Light_Source", 58, Byte, "1 is as strong as 16"),
    field("Mission", "Role", "Target_Type", 59, ROLES, "What a mission takes it for"),
    field("Mission", "Base target", "Xcom_Base", 60, Flag, "Those who attack a base try to destroy it"),
    field("Mission", "Minimap icon", "ScanG", 20, Wide, "Its number in SCANG.DAT, less 35; 0 draws nothing"),
    field("Not used by the game", "Blocks fire", "Block_Fire", 36, Byte, "The game uses Blocks blasts for this"),
    field("Not used by the game", "Halves drawn", "LeftRightHalf", 38, Byte, "Usually 3"),
    field("Not used by the game", "Door state", "CloseDoors", 47, Byte, "The first game kept this while it ran"),
    field("Not used by the game", "Spare byte", "Byte 50", 50, Byte, "0 or 1 in real files"),
    field("Not used by the game", "Blocks light", "Light_Block", 51, Byte, "It is read, and has no effect"),
    field("Not used by the game", "Smoke blockage", "Smoke_Blockage", 56, Byte, "The game uses Blocks smoke for this"),
    field("Not used by the game", "Victory points", "Byte 61", 61, Byte, "Real files have any value here"),
];

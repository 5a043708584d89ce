//! A tile as it is written in `tiles/*.toml`. Its fields are declared here and nowhere else.

use loftworks_art::Wear;
use loftworks_voxel::{Shape, Slot, Tile, Values};
use serde::Deserialize;

use super::BlastEntry;
use crate::Input::{self, Choice, Flag, List, Name, Number, Recipe, Table, Tuple, Word};
use crate::schema::declare_fields;
use crate::schema::inputs::{EARLIER_NAMES, PROPERTIES, TILE};
use crate::{Kind, Vocabulary};

const SIGHT: &str = "Sight and fire";
const DAMAGE: &str = "Damage";
const SUPPORT: &str = "Support";
const MOVEMENT: &str = "Movement";
const VARIETY: &str = "Variety";

declare_fields! {
    struct TileEntry {
        was: Vec<String> = usual(EARLIER_NAMES).editor_only();
        /// It has every field of that tile which it does not state itself
        like: Option<String> = optional("no other tile", TILE).editor_only();
        without: Vec<String> = usual(List(&Input::Text)).editor_only();
        shape: String = usual(Name(Kind::Shape)).needed();
        art: Option<String> = optional("", Recipe);
        /// Where it is drawn unturned; walls are drawn on the north
        slot: Option<Slot> = usual(Choice(&["floor", "north", "east", "south", "west", "object"])).needed();
        /// Words to find it by
        tags: Vec<String> = usual(List(&Word(Vocabulary::TileTag))).editor_only();
        /// It is only a piece of a prefab, so the library hides it
        fragment: bool = usual(Flag).editor_only();
        /// Stops shots but not sight, as glass does
        see_through: bool = usual(Flag).under(SIGHT);
        /// Stops sight but not shots
        foliage: bool = usual(Flag).under(SIGHT);
        /// Its gaps are meant, so they are not leaks
        opening: bool = usual(Flag).under(SIGHT).editor_only();
        /// The damage that destroys it
        health: Option<u32> = optional("invulnerable", Number(1, 100_000, 50)).under(DAMAGE);
        /// Scales each type of damage
        material: Option<String> = optional("none", Name(Kind::Material)).under(DAMAGE);
        /// What it becomes when destroyed
        destroyed: Option<String> = optional("nothing", TILE).under(DAMAGE);
        /// What it leaves after a fall
        rubble: Option<String> = optional("from its chain", TILE).under(DAMAGE);
        /// Damage that is worked out from its art
        wear: Option<Wear> =
            optional("none", Choice(&["cracked", "broken", "holed", "scorched", "rubble"])).under(DAMAGE).editor_only();
        /// The blast when it is destroyed or falls
        explosive: Option<BlastEntry> = optional("no", Table(BlastEntry::FIELDS)).under(DAMAGE);
        /// Carries what is on it or beside it
        supportive: bool = usual(Flag).under(SUPPORT);
        /// How many columns it may reach out from its support
        span: u8 = usual(Number(0, 8, 0)).under(SUPPORT);
        /// Stands with no support
        anchored: bool = usual(Flag).under(SUPPORT);
        /// How high units stand on it; stairs are 8 and 16
        height: u8 = usual(Number(0, 24, 0)).under(MOVEMENT);
        /// Whether units can walk on or through it
        passable: Option<bool> = optional("by its shape", Flag).under(MOVEMENT);
        /// The time that walking on or through it takes
        cost: Option<u8> = optional("usual", Number(0, 255, 4)).under(MOVEMENT);
        /// Makes a wall a door, and names its open tile
        opens: Option<String> = optional("not a door", TILE).under(MOVEMENT);
        /// Units climb it; on a floor, a hatch or lift
        ladder: bool = usual(Flag).under(MOVEMENT);
        /// Tiles that stand in for it at random
        variants: Vec<String> = usual(List(&TILE)).under(VARIETY).generator_only();
        /// Turns a floor or object at random
        spin: bool = usual(Flag).under(VARIETY).generator_only();
        properties: Values = usual(PROPERTIES);
        /// A flat sprite from a PNG sheet, drawn untouched
        sprite: Option<SpriteEntry> = optional("none", Table(SpriteEntry::FIELDS));
    }
}

impl TileEntry {
    /// One that has none has a problem, and is an object meanwhile.
    pub fn slot(&self) -> Slot {
        self.slot.unwrap_or(Slot::Object)
    }

    /// The rules' tile, but for what needs another entry.
    pub fn to_tile(&self, name: &str, shape: Shape) -> Tile {
        let mut tile = Tile::new(name, self.slot(), shape);
        tile.see_through = self.see_through;
        tile.foliage = self.foliage;
        tile.opening = self.opening;
        tile.health = self.health;
        tile.supportive = self.supportive;
        tile.span = self.span;
        tile.anchored = self.anchored;
        tile.height = self.height;
        tile.passable = self.passable;
        tile.cost = self.cost;
        tile.ladder = self.ladder;
        tile
    }

    /// The tiles that it turns into when it breaks or falls, as they are written.
    pub fn stages(&self) -> impl Iterator<Item = &String> {
        self.destroyed.iter().chain(&self.rubble)
    }
}

const PIXEL: Input = Tuple(&Number(0, 8191, 0), 2);
const SPRITE_SIZE: Input = Tuple(&Number(1, 4096, 32), 2);
const ANCHOR: Input = Tuple(&Number(-4096, 8192, 16), 2);

declare_fields! {
    /// Positions are in the sheet's pixels, so that adding to the sheet moves nothing.
    struct SpriteEntry {
        /// The PNG file, in the project's art folder
        file: String = required(Word(Vocabulary::Sheet));
        /// The sprite's top left pixel on the sheet
        at: [i32; 2] = required(PIXEL);
        /// Width and height in pixels
        size: Option<[i32; 2]> = optional("one cell", SPRITE_SIZE);
        /// The point of the sprite that lies on the middle of the cell's floor
        anchor: Option<[i32; 2]> = optional("centred", ANCHOR);
        /// How many pixels wide the sheet draws a cell
        cell_width: Option<i32> = optional("32", Number(8, 512, 32));
        /// The colour that stands for nothing
        key: Option<ColourKey> = optional("none", Input::Colour);
        /// Sprites of the tile turned other ways
        facings: Vec<FacingEntry> = usual(List(&Table(FacingEntry::FIELDS)));
    }
}

declare_fields! {
    struct FacingEntry {
        /// Clockwise quarter turns
        turn: Quarters = required(Number(0, 3, 1));
        /// Mirrored before it is turned
        mirror: bool = usual(Flag);
        /// The PNG file that it is in
        file: Option<String> = optional("the same", Word(Vocabulary::Sheet));
        /// Its top left pixel on the sheet
        at: [i32; 2] = required(PIXEL);
        /// Width and height in pixels
        size: Option<[i32; 2]> = optional("the same", SPRITE_SIZE);
        /// The point that lies on the middle of the cell's floor
        anchor: Option<[i32; 2]> = optional("the same", ANCHOR);
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "i64")]
pub(crate) struct Quarters(pub u8);

impl TryFrom<i64> for Quarters {
    type Error = String;

    fn try_from(turn: i64) -> Result<Self, String> {
        if (0..4).contains(&turn) { Ok(Self(turn as u8)) } else { Err(format!("`turn` is 0 to 3, not {turn}")) }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct ColourKey(pub [u8; 3]);

impl TryFrom<String> for ColourKey {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        crate::words::colour(&word).map(Self).ok_or_else(|| format!("`{word}` is not a colour: write it as #rrggbb"))
    }
}

//! The data rows of `rules/*.toml`. Each has a stable `id`, and `was` lists the names that it had before.

use std::collections::BTreeMap;
use std::num::NonZeroU8;

use loftworks_sim::{Ability, Faction, ItemType, Look, Mission, Smoke, UnitType};
use serde::Deserialize;

use super::{KindRow, TableEntry, TypeRow};
use crate::Input::{Flag, Keyed, List, Name, Number, Table, Word};
use crate::schema::declare_fields;
use crate::schema::inputs::{EARLIER_NAMES, ID, LOOK, SMOKE, TILE};
use crate::{Kind, Vocabulary};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RulesFile {
    pub damage_type: BTreeMap<String, DamageTypeRow>,
    pub material: BTreeMap<String, MaterialRow>,
    pub weapon: BTreeMap<String, WeaponRow>,
    pub ability: BTreeMap<String, Ability>,
    pub unit: BTreeMap<String, UnitType>,
    pub faction: BTreeMap<String, Faction>,
    pub item: BTreeMap<String, ItemType>,
    pub mission: BTreeMap<String, Mission>,
    pub theme: BTreeMap<String, ThemeRow>,
    pub entity: BTreeMap<String, KindRow>,
    pub property: BTreeMap<String, TypeRow>,
    pub table: BTreeMap<String, TableEntry>,
}

declare_fields! {
    struct DamageTypeRow {
        id: u16 = required(ID);
        was: Vec<String> = usual(EARLIER_NAMES).editor_only();
    }
}

declare_fields! {
    struct MaterialRow {
        id: u16 = required(ID);
        was: Vec<String> = usual(EARLIER_NAMES).editor_only();
        /// The percentage that it takes of each damage type; 100 if not listed
        takes: BTreeMap<String, u16> = usual(Keyed(&Name(Kind::DamageType), &Number(0, 1000, 100)));
    }
}

declare_fields! {
    struct ThemeRow {
        id: u16 = required(ID);
        was: Vec<String> = usual(EARLIER_NAMES).editor_only();
        /// The tile that takes each one's place
        swap: BTreeMap<String, String> = usual(Keyed(&TILE, &TILE));
        /// The family that takes each one's place, with its floors and its roof
        families: BTreeMap<String, String> = usual(Keyed(&Name(Kind::Family), &Name(Kind::Family)));
        /// The paint or colour that takes each one's place
        paints: BTreeMap<String, String> = usual(Keyed(&Word(Vocabulary::Paint), &Word(Vocabulary::Paint)));
    }
}

declare_fields! {
    struct WeaponRow {
        id: u16 = required(ID);
        was: Vec<String> = usual(EARLIER_NAMES).editor_only();
        /// The damage that one round has to spend
        power: u32 = usual(Number(0, 100_000, 0));
        /// The kind of damage
        damage_type: String = required(Name(Kind::DamageType));
        /// How far it carries, in cells
        range: Option<u8> = usual(Number(1, 255, 60));
        /// The most that a round strays, in thousandths of the distance
        spread: u16 = usual(Number(0, 1000, 0));
        /// Rounds for each pull of the trigger
        rounds: Option<NonZeroU8> = usual(Number(1, 255, 1));
        /// It flies an arc
        thrown: bool = usual(Flag);
        /// The explosion where it stops
        blast: Option<BlastEntry> = optional("none", Table(BlastEntry::FIELDS));
        /// The cloud where it stops
        smoke: Option<Smoke> = optional("none", SMOKE);
        /// Pulls of the trigger before it is empty
        magazine: Option<NonZeroU8> = usual(Number(1, 255, 1));
        /// Spare magazines
        spares: u8 = usual(Number(0, 255, 0));
        /// What a unit can do with it
        abilities: Vec<String> = usual(List(&Name(Kind::Ability)));
        /// The percentage by which each round's power may be more or less
        variance: u8 = usual(Number(0, 100, 0));
        /// How far off it is heard, in cells
        noise: Option<u8> = optional("everywhere", Number(0, 255, 16));
        /// How it is shown
        look: Look = usual(LOOK);
    }
}

declare_fields! {
    struct BlastEntry {
        /// The damage at the centre
        power: u32 = required(Number(0, 100_000, 100));
        /// Where it has faded to nothing, in cells
        radius: u8 = required(Number(0, 20, 3));
        /// The kind of damage
        damage_type: String = required(Name(Kind::DamageType));
    }
}

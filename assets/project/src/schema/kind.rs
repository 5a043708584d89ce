//! The kinds of entry that a project holds, and where each is kept.

use std::fmt;

use super::{Field, Input, Vocabulary, core_fields};
use crate::document::{
    DamageTypeRow, KindRow, MaterialRow, ModelEntry, SectionFile, ShapeEntry, TableEntry, ThemeRow, TileEntry, TypeRow,
    WeaponRow, folder_of, name_of,
};
use crate::family::FamilyEntry;
use crate::problem::{KeyPath, PathStep};
use crate::shot::ShotEntry;

/// A kind of named entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the product's own words")]
pub enum Kind {
    Shape,
    Tile,
    Model,
    Section,
    Location,
    Shot,
    Weapon,
    Ability,
    Unit,
    Faction,
    Item,
    Mission,
    Material,
    DamageType,
    Prefab,
    Theme,
    Entity,
    Property,
    Table,
    Paint,
    Family,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Shape,
        Self::Tile,
        Self::Model,
        Self::Paint,
        Self::Family,
        Self::Section,
        Self::Prefab,
        Self::Location,
        Self::Shot,
        Self::Mission,
        Self::Faction,
        Self::Unit,
        Self::Weapon,
        Self::Ability,
        Self::Item,
        Self::Material,
        Self::DamageType,
        Self::Theme,
        Self::Entity,
        Self::Property,
        Self::Table,
    ];

    /// The data rows of `rules/*.toml`, each of which has a stable `id`.
    pub const ROWS: &[Self] = Self::ALL.split_at(9).1;

    /// The rows that a battle goes by.
    #[doc(hidden)]
    pub const OF_BATTLE: &[Self] = Self::ROWS.split_at(8).0;

    /// The rows that declare a game's own data.
    #[doc(hidden)]
    pub const OF_GAME: &[Self] = Self::ROWS.split_at(9).1;

    /// The kinds that may have properties.
    #[doc(hidden)]
    pub const WITH_PROPERTIES: &[Self] = &[Self::Tile, Self::Prefab, Self::Section, Self::Location];

    /// The kinds that a field can name as its `table`.
    #[doc(hidden)]
    pub fn tables() -> impl Iterator<Item = Self> {
        Self::WITH_PROPERTIES.iter().chain(Self::OF_BATTLE).copied().chain([Self::Theme, Self::Entity])
    }

    /// The one of [`Kind::tables`] that has this name.
    #[doc(hidden)]
    pub fn of_table(name: &str) -> Option<Self> {
        Self::tables().find(|kind| kind.key() == name)
    }

    /// Whether its entries are drawn in grids: sections and prefabs.
    #[doc(hidden)]
    pub const fn is_drawn(self) -> bool {
        matches!(self, Self::Section | Self::Prefab)
    }

    /// The word for it.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::DamageType => "damage type",
            Self::Entity => "entity kind",
            _ => self.key(),
        }
    }

    /// The table that holds its entries in a file.
    #[doc(hidden)]
    pub const fn key(self) -> &'static str {
        match self {
            Self::Shape => "shape",
            Self::Tile => "tile",
            Self::Model => "model",
            Self::Section => "section",
            Self::Location => "location",
            Self::Shot => "shot",
            Self::Weapon => "weapon",
            Self::Ability => "ability",
            Self::Unit => "unit",
            Self::Faction => "faction",
            Self::Item => "item",
            Self::Mission => "mission",
            Self::Material => "material",
            Self::DamageType => "damage_type",
            Self::Prefab => "prefab",
            Self::Theme => "theme",
            Self::Entity => "entity",
            Self::Property => "property",
            Self::Table => "table",
            Self::Paint => "paint",
            Self::Family => "family",
        }
    }

    #[doc(hidden)]
    pub const fn folder(self) -> &'static str {
        match self {
            Self::Shape => "shapes",
            Self::Tile | Self::Family => "tiles",
            Self::Model | Self::Paint => "art",
            Self::Section => "sections",
            Self::Prefab => "prefabs",
            Self::Location => "locations",
            Self::Shot => "shots",
            _ => "rules",
        }
    }

    /// Whether each entry is a file of its own.
    pub(crate) const fn is_file(self) -> bool {
        matches!(self, Self::Section | Self::Prefab | Self::Location)
    }

    /// Whether maps, battles or commands may hold its name, so that a rename must leave the old one working.
    pub(crate) fn keeps_old_names(self) -> bool {
        self.fields().iter().any(|field| field.key == "was")
    }

    /// What its entries hold.
    #[doc(hidden)]
    pub const fn fields(self) -> &'static [Field] {
        match self {
            Self::Shape => ShapeEntry::FIELDS,
            Self::Tile => TileEntry::FIELDS,
            Self::Model => ModelEntry::FIELDS,
            Self::Paint => core_fields::PAINT,
            Self::Family => FamilyEntry::FIELDS,
            Self::Section => SectionFile::SECTION_FIELDS,
            Self::Prefab => SectionFile::FIELDS,
            Self::Theme => ThemeRow::FIELDS,
            Self::Entity => KindRow::FIELDS,
            Self::Property => TypeRow::FIELDS,
            Self::Table => TableEntry::FIELDS,
            Self::Location => core_fields::LOCATION,
            Self::Shot => ShotEntry::FIELDS,
            Self::Weapon => WeaponRow::FIELDS,
            Self::Ability => core_fields::ABILITY,
            Self::Unit => core_fields::UNIT,
            Self::Faction => core_fields::FACTION,
            Self::Item => core_fields::ITEM,
            Self::Mission => core_fields::MISSION,
            Self::Material => MaterialRow::FIELDS,
            Self::DamageType => DamageTypeRow::FIELDS,
        }
    }

    /// Tells keys from list positions in a path within one of its entries, by what the fields hold.
    pub(crate) fn steps(self, path: &[impl AsRef<str>]) -> Vec<PathStep> {
        let mut input = Some(Input::Table(self.fields()));
        let mut steps = Vec::new();
        for word in path.iter().map(AsRef::as_ref) {
            let step = match (input, word.parse()) {
                (Some(Input::List(_) | Input::Tuple(..) | Input::Pair(..) | Input::Value), Ok(index)) => {
                    PathStep::Index(index)
                }
                _ => word.into(),
            };
            input = input.and_then(|input| input.inside(&step));
            steps.push(step);
        }
        steps
    }

    /// What is held where a path leads within one of its entries.
    pub(crate) fn input_at(self, path: &[PathStep]) -> Option<Input> {
        path.iter().try_fold(Input::Table(self.fields()), Input::inside)
    }

    /// The kind of entry that is named where a path leads within one of this kind.
    pub(crate) fn named_by(self, path: &[PathStep]) -> Option<Self> {
        match self.input_at(path)?.item() {
            Input::Name(kind) => Some(kind),
            Input::Word(Vocabulary::SectionOrTag | Vocabulary::SectionOrPrefab | Vocabulary::LaidSection) => {
                Some(Self::Section)
            }
            Input::Word(Vocabulary::TileOrPrefab) => Some(Self::Tile),
            Input::Word(Vocabulary::Paint) => Some(Self::Paint),
            Input::Word(Vocabulary::PrefabOrTag) => Some(Self::Prefab),
            _ => None,
        }
    }

    /// The keys that lead to an entry in its file.
    pub(crate) fn path(self, name: &str) -> Vec<PathStep> {
        if self.is_file() { Vec::new() } else { vec![self.key().into(), name.into()] }
    }

    /// The entry of this kind with a name.
    pub fn named(self, name: impl Into<String>) -> Subject {
        Subject { kind: self, name: name.into() }
    }
}

/// One entry of a project, which may or may not exist.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subject {
    /// What it is.
    pub kind: Kind,
    /// What it is called.
    pub name: String,
}

impl Subject {
    /// A section's or a prefab's.
    #[doc(hidden)]
    pub fn of_section(section: &loftworks_mapgen::Section) -> Self {
        if section.prefab.is_some() { Kind::Prefab } else { Kind::Section }.named(&section.name)
    }

    /// The entry that a position in a file belongs to.
    pub(crate) fn at(path: &KeyPath) -> Option<Self> {
        for &kind in Kind::ALL.iter().filter(|kind| kind.folder() == folder_of(&path.file)) {
            if kind.is_file() {
                return Some(kind.named(name_of(&path.file)));
            }
            if let [PathStep::Key(key), PathStep::Key(name), ..] = &path.steps[..]
                && key == kind.key()
            {
                return Some(kind.named(name));
            }
        }
        None
    }

    /// The keys that lead to it in its file.
    pub(crate) fn path(&self) -> Vec<PathStep> {
        self.kind.path(&self.name)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind.noun(), self.name)
    }
}

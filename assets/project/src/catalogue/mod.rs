//! A project's content with every reference followed. It never changes: an edit or reload makes a new one.

mod art;
mod derived;
mod entities;
mod families;
mod family_samples;
mod figures;
mod fitting;
mod game_types;
mod game_values;
mod index;
mod locations;
mod previews;
mod problems;
mod refresh;
mod resolver;
mod rules;
mod sections;
mod themes;
mod tiles;
mod update;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock};

use loftworks_mapgen::{BLEND_MARK, Generator, Kit, REPAINT_MARK, Section};
use loftworks_sim::Rulebook;
use loftworks_voxel::{DamageType, DataTypes, FieldType, Map, Seed, Shape, Tile, Values, Weapon};

pub use families::Membership;
pub(crate) use figures::POSE_SUFFIXES;
pub use figures::Pose;
pub use fitting::Suggestion;
pub use previews::{PrefabModel, RecipeMistake};

use self::index::Index;
use self::resolver::Resolution;
use crate::check::PassedChecks;
use crate::document::{Definition, NameTable, TileEntry};
use crate::project::Sources;
use crate::shot::{YARD_ART, YARD_GROUND};
use crate::{Art, Error, Kind, Problem, SavedShot, Subject};

type LazyGenerator = OnceLock<Result<Arc<Generator>, Vec<Problem>>>;

/// A project's content at one moment.
#[derive(Debug)]
pub struct Catalogue {
    pub(crate) sources: Sources,
    /// What the project's folder holds that could not be read, or is not looked at.
    pub(crate) folder_problems: Arc<[Problem]>,
    /// What the files say, and with that what families and `like` make of it.
    written: Index,
    derived: Arc<derived::Derived>,
    pub(crate) index: Index,
    resolutions: BTreeMap<NameTable, Arc<BTreeMap<String, Arc<Resolution>>>>,
    /// How many tiles name each as what they break or fall into.
    stage_counts: Arc<BTreeMap<String, usize>>,
    kit: Arc<Kit>,
    /// The kit's tiles that stand in for missing ones.
    placeholders: BTreeSet<String>,
    rules: Arc<rules::Rules>,
    /// By the serial of the location.
    generators: Mutex<BTreeMap<u64, Arc<LazyGenerator>>>,
    repainted: themes::RepaintedArt,
    problems: OnceLock<Vec<Problem>>,
    /// Shared with the catalogues before and after it.
    pub(crate) passed_checks: Arc<PassedChecks>,
}

impl Catalogue {
    pub(crate) fn of_nothing() -> Self {
        Self {
            sources: Sources::new(),
            folder_problems: Arc::default(),
            written: Index::default(),
            derived: Arc::default(),
            index: Index::default(),
            resolutions: BTreeMap::new(),
            stage_counts: Arc::default(),
            kit: Arc::default(),
            placeholders: BTreeSet::new(),
            rules: Arc::default(),
            generators: Mutex::default(),
            repainted: Default::default(),
            problems: OnceLock::new(),
            passed_checks: Arc::default(),
        }
    }

    pub(crate) fn resolution(&self, table: NameTable, name: &str) -> Option<&Resolution> {
        self.resolutions.get(&table)?.get(name).map(|resolution| &**resolution)
    }

    /// The sections, prefabs, themes and tiles.
    pub fn kit(&self) -> &Kit {
        &self.kit
    }

    /// The kinds of entity, the properties and the tables.
    pub fn data_types(&self) -> &DataTypes {
        &self.kit.types
    }

    /// The names in one of the designer's tables, in its order, or in one of the project's own.
    #[doc(hidden)]
    pub fn row_names(&self, table: &str) -> Vec<&String> {
        match Kind::of_table(table) {
            Some(kind) => self.names(kind).collect(),
            None => self.kit.types.tables.get(table).into_iter().flatten().map(|row| &row.name).collect(),
        }
    }

    /// Those that a tile, prefab, section or location has been given, under their present names.
    #[doc(hidden)]
    pub fn properties_of(&self, subject: &Subject) -> Option<&Values> {
        match subject.kind {
            Kind::Tile => Some(&self.kit.tiles.get(&subject.name)?.properties),
            Kind::Location => Some(&self.resolution(subject.kind.into(), &subject.name)?.properties),
            _ => Some(&self.drawn(subject)?.properties),
        }
    }

    /// The properties that a kind of entry may have.
    #[doc(hidden)]
    pub fn properties_for(&self, kind: Kind) -> impl Iterator<Item = (&String, &FieldType)> {
        let may_go_on = move |name: &str| Some(self.index.exact(Kind::Property, name)?.property()?.may_go_on(kind));
        self.kit.types.properties.iter().filter(move |(name, _)| may_go_on(name) == Some(true))
    }

    /// The battle's rules.
    pub fn rulebook(&self) -> &Rulebook {
        &self.rules.rulebook
    }

    pub(crate) fn has_battle_rows(&self) -> bool {
        Kind::OF_BATTLE.iter().any(|&kind| self.names(kind).next().is_some())
    }

    /// Each damage type's name and number.
    #[doc(hidden)]
    pub fn damage_types(&self) -> impl Iterator<Item = (&String, DamageType)> {
        self.index.all(Kind::DamageType).filter_map(|row| Some((&row.name, DamageType(row.id()?))))
    }

    /// The name of the row that has a damage type's number.
    pub fn damage_type_name(&self, kind: DamageType) -> Option<&str> {
        self.index.all(Kind::DamageType).filter(|row| row.id() == Some(kind.0)).last().map(|row| row.name.as_str())
    }

    /// The names of one kind of entry, in order.
    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &String> + Clone {
        self.index.names(kind)
    }

    /// What an entry is called now, given that name or an earlier one.
    pub fn current_name(&self, kind: Kind, name: &str) -> Result<&str, Error> {
        Ok(&self.index.find(kind, name)?.name)
    }

    /// Whether there is an entry under just this name.
    pub fn has(&self, subject: &Subject) -> bool {
        self.index.exact(subject.kind, &subject.name).is_some()
    }

    /// The locations' names, in order.
    pub fn locations(&self) -> impl Iterator<Item = &String> {
        self.names(Kind::Location)
    }

    /// The sections' names, in order.
    pub fn sections(&self) -> impl Iterator<Item = &String> {
        self.names(Kind::Section)
    }

    /// The tiles' names, in order.
    pub fn tiles(&self) -> impl Iterator<Item = &String> {
        self.names(Kind::Tile)
    }

    /// The shapes' names, in order.
    pub fn shapes(&self) -> impl Iterator<Item = &String> {
        self.names(Kind::Shape)
    }

    /// One section alone as a map, with its choices rolled from a seed.
    pub fn section_map(&self, name: &str, seed: Seed) -> Result<Map, Error> {
        self.drawn_map(&Kind::Section.named(name), None, seed)
    }

    /// One prefab alone as a map, with its choices rolled from a seed.
    pub fn prefab_map(&self, name: &str, seed: Seed) -> Result<Map, Error> {
        self.drawn_map(&Kind::Prefab.named(name), None, seed)
    }

    /// A section or a prefab alone as a map, in a theme or else in one of its own.
    #[doc(hidden)]
    pub fn drawn_map(&self, subject: &Subject, theme: Option<&str>, seed: Seed) -> Result<Map, Error> {
        let subject = subject.kind.named(self.current_name(subject.kind, &subject.name)?);
        let too_large = || Error::SectionTooLarge(subject.name.clone());
        let section = self.drawn(&subject).ok_or_else(too_large)?;
        let themes = match theme {
            Some(theme) => vec![self.current_name(Kind::Theme, theme)?.to_owned()],
            None => section.themes.clone(),
        };
        self.kit.map_of(section, &themes, &mut seed.dice("stamp")).ok_or_else(too_large)
    }

    /// A section or a prefab, by its present name.
    #[doc(hidden)]
    pub fn drawn(&self, subject: &Subject) -> Option<&Arc<Section>> {
        match subject.kind {
            Kind::Section => self.kit.sections.get(&subject.name),
            Kind::Prefab => self.kit.prefabs.get(&subject.name),
            _ => None,
        }
    }

    /// A tile's rules. A repainted tile has those of the tile that it is made from.
    pub fn tile(&self, name: &str) -> Result<&Tile, Error> {
        self.current_name(Kind::Tile, self.kit.unpainted(name)).map(|name| &self.kit.tiles[name])
    }

    /// Whether a tile is only a fragment of a prefab, or a stage that another breaks or falls into.
    #[doc(hidden)]
    pub fn is_piece(&self, tile: &str) -> bool {
        let entry = self.index.exact(Kind::Tile, tile).and_then(|tile| tile.tile());
        self.stage_counts.contains_key(tile) || entry.is_some_and(|entry| entry.fragment)
    }

    /// Each tile's name, in order, with whether it is such a piece.
    #[doc(hidden)]
    pub fn tiles_and_pieces(&self) -> impl Iterator<Item = (&String, bool)> {
        // Both are in order, so they are walked together.
        let mut stages = self.stage_counts.keys().peekable();
        self.tile_entries().map(move |(name, entry)| {
            while stages.next_if(|&stage| stage < name).is_some() {}
            (name, entry.fragment || stages.peek() == Some(&name))
        })
    }

    /// A tile's art. A tile that sections name and the project lacks has a placeholder's.
    pub fn art(&self, tile: &str) -> Option<&Arc<Art>> {
        if let Some(definition) = self.index.get(Kind::Tile, tile) {
            self.resolution(Kind::Tile.into(), &definition.name)?.art.as_ref()
        } else if tile == YARD_GROUND {
            Some(&YARD_ART)
        } else if tile == locations::MISSING_SECTION || self.placeholders.contains(self.kit.unpainted(tile)) {
            Some(&art::PLACEHOLDER)
        } else if tile.contains([REPAINT_MARK, BLEND_MARK]) {
            self.repainted_art(tile)
        } else {
            None
        }
    }

    /// A tile's tags.
    pub fn tags(&self, tile: &str) -> &[String] {
        self.index
            .exact(Kind::Tile, self.kit.unpainted(tile))
            .and_then(|tile| tile.tile())
            .map_or(&[], |entry| &entry.tags)
    }

    /// Whether a tile stands for a record of an OpenXcom mod, whose author's choices are not for `check` to question.
    #[doc(hidden)]
    pub fn is_from_mod(&self, tile: &str) -> bool {
        self.tags(tile).iter().any(|tag| tag == "openxcom")
    }

    /// The file that an entry is in.
    pub fn file(&self, subject: &Subject) -> Result<&str, Error> {
        Ok(&self.definition(subject)?.file)
    }

    /// A shape from the library.
    pub fn shape(&self, name: &str) -> Result<Shape, Error> {
        Ok(self.index.find(Kind::Shape, name)?.shape().expect("the table holds shapes"))
    }

    /// The name of a tile's shape.
    pub fn shape_name(&self, tile: &str) -> Result<&str, Error> {
        Ok(&self.index.find(Kind::Tile, self.kit.unpainted(tile))?.tile().expect("the table holds tiles").shape)
    }

    /// The tiles that share a shape.
    pub fn shape_users<'a>(&'a self, shape: &'a str) -> impl Iterator<Item = &'a String> {
        self.tile_entries().filter(move |(_, entry)| entry.shape == shape).map(|(name, _)| name)
    }

    /// A weapon, by its name or an earlier one.
    pub fn weapon(&self, name: &str) -> Result<&Weapon, Error> {
        self.current_name(Kind::Weapon, name).map(|name| &self.rulebook().weapons[name].weapon)
    }

    /// A saved shot.
    pub fn shot(&self, name: &str) -> Result<&SavedShot, Error> {
        Ok(self.index.find(Kind::Shot, name)?.shot().expect("the table holds shots"))
    }

    /// How tall a level is drawn.
    #[doc(hidden)]
    pub fn level_height(&self) -> crate::LevelHeight {
        self.index.level_height
    }

    /// The file that a tile's sprite is cut from.
    #[doc(hidden)]
    pub fn sheet_of(&self, tile: &str) -> Option<&String> {
        Some(&self.index.exact(Kind::Tile, tile)?.tile()?.sprite.as_ref()?.file)
    }

    /// Each tile as it is written.
    pub(crate) fn tile_entries(&self) -> impl Iterator<Item = (&String, &TileEntry)> {
        self.index.all(Kind::Tile).filter_map(|definition| Some((&definition.name, definition.tile()?)))
    }

    /// The names that lead to an entry: its own, and earlier ones.
    pub(crate) fn spellings<'a>(&'a self, Subject { kind, name }: &'a Subject) -> Vec<&'a str> {
        std::iter::once(name).chain(self.index.aliases(*kind, name)).map(String::as_str).collect()
    }

    /// By its present name only.
    pub(crate) fn definition(&self, Subject { kind, name }: &Subject) -> Result<&Arc<Definition>, Error> {
        self.index.exact(*kind, name).ok_or_else(|| Error::unknown(kind.noun(), name, self.names(*kind)))
    }
}

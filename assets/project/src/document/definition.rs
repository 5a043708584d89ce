//! One named thing in a file, before any name in it is followed.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use loftworks_art::{Paint, Recipe};
use loftworks_mapgen::Location;
use loftworks_sim::{Ability, Faction, ItemType, Mission, UnitType};
use loftworks_voxel::Shape;

use super::{
    DamageTypeRow, KindRow, MaterialRow, PieceText, SectionDocument, TableEntry, ThemeRow, TileEntry, TypeRow,
    WeaponRow,
};
use crate::family::Family;
use crate::problem::{KeyPath, PathStep};
use crate::{Kind, SavedShot, Sheet, Subject, Value, VoxScene};

/// A set of things whose names must differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum NameTable {
    Entries(Kind),
    /// What a recipe can `use`: models, and tiles that have art.
    Recipes,
    /// Many prefabs may have one.
    PrefabTags,
    /// By their files' names.
    Sheets,
    /// By their files' names.
    Scenes,
}

impl NameTable {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Entries(kind) => kind.noun(),
            Self::Recipes => "model or tile with art",
            Self::PrefabTags => "tag",
            Self::Sheets => "sheet",
            Self::Scenes => ".vox file",
        }
    }

    /// What an edit would call its things, if it can mend references to them.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Entries(kind) => Some(kind),
            Self::Recipes => Some(Kind::Model),
            _ => None,
        }
    }

    /// Whether a file in this folder may hold its things.
    pub fn is_in(self, folder: &str) -> bool {
        match self {
            Self::Entries(kind) => kind.folder() == folder,
            Self::Recipes => matches!(folder, "art" | "tiles"),
            Self::PrefabTags => folder == Kind::Prefab.folder(),
            _ => folder == "art",
        }
    }

    pub fn name(self, text: &str) -> Name {
        Name { table: self, text: text.to_owned() }
    }
}

impl From<Kind> for NameTable {
    fn from(kind: Kind) -> Self {
        Self::Entries(kind)
    }
}

/// A name within its table. Nothing need have it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Name {
    pub table: NameTable,
    pub text: String,
}

#[derive(Debug)]
pub(crate) enum Body {
    Shape(Shape),
    Tile(Box<TileEntry>, Option<Recipe>),
    Model(Recipe),
    Paint(Arc<Paint>),
    Family(Arc<Family>),
    Sheet(Sheet),
    Scene(Box<VoxScene>),
    Section(SectionDocument),
    Location(Box<Location>),
    Shot(SavedShot),
    DamageType(DamageTypeRow),
    Material(MaterialRow),
    Weapon(Box<WeaponRow>),
    Ability(Box<Ability>),
    Unit(Box<UnitType>),
    Faction(Box<Faction>),
    Item(Box<ItemType>),
    Mission(Box<Mission>),
    Theme(Box<ThemeRow>),
    Entity(Box<KindRow>),
    Property(Box<TypeRow>),
    Table(Box<TableEntry>),
}

#[derive(Debug)]
pub(crate) struct Definition {
    pub name: String,
    pub file: Arc<str>,
    pub body: Body,
    /// The text that it was read from.
    pub piece: Arc<PieceText>,
    /// No other definition has the same, so it tells whether something has been read again.
    pub serial: u64,
    /// For one that is not all written down.
    pub derivation: Option<Box<Derivation>>,
}

/// How a tile came from a family or from another tile, or a shape from the standard ones.
#[derive(Debug)]
pub(crate) struct Derivation {
    /// All its keys.
    pub value: Value,
    /// Those that it would have if it stated none.
    pub base: toml::Table,
    /// Its own entry, if it has one.
    pub written: Option<Arc<Definition>>,
    /// The family that makes it, and its role there.
    pub member: Option<(Arc<Definition>, &'static str)>,
    /// The serials of all that it was made from.
    pub inputs: Vec<u64>,
    pub has_loop: bool,
}

impl Definition {
    pub fn new(name: String, file: &Arc<str>, body: Body, piece: &Arc<PieceText>) -> Arc<Self> {
        Arc::new(Self::unshared(name, file, body, piece))
    }

    fn unshared(name: String, file: &Arc<str>, body: Body, piece: &Arc<PieceText>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let serial = MADE.fetch_add(1, Ordering::Relaxed);
        Self { name, file: Arc::clone(file), body, piece: Arc::clone(piece), serial, derivation: None }
    }

    /// One whose problems are shown at another.
    pub fn derived(name: &str, home: &Self, body: Body, derivation: Derivation) -> Arc<Self> {
        let derivation = Some(Box::new(derivation));
        Arc::new(Self { derivation, ..Self::unshared(name.to_owned(), &home.file, body, &home.piece) })
    }

    /// Whether no file has an entry for it.
    pub fn is_unwritten(&self) -> bool {
        self.derivation.as_ref().is_some_and(|derivation| derivation.written.is_none())
    }

    pub fn family(&self) -> Option<&Arc<Family>> {
        if let Body::Family(family) = &self.body { Some(family) } else { None }
    }

    pub fn table(&self) -> NameTable {
        let kind = match self.body {
            Body::Paint(_) => Kind::Paint,
            Body::Family(_) => Kind::Family,
            Body::Sheet(_) => return NameTable::Sheets,
            Body::Scene(_) => return NameTable::Scenes,
            Body::Shape(_) => Kind::Shape,
            Body::Tile(..) => Kind::Tile,
            Body::Model(_) => Kind::Model,
            Body::Section(ref document) if document.section.prefab.is_some() => Kind::Prefab,
            Body::Section(_) => Kind::Section,
            Body::Theme(_) => Kind::Theme,
            Body::Entity(_) => Kind::Entity,
            Body::Property(_) => Kind::Property,
            Body::Table(_) => Kind::Table,
            Body::Location(_) => Kind::Location,
            Body::Shot(_) => Kind::Shot,
            Body::DamageType(_) => Kind::DamageType,
            Body::Material(_) => Kind::Material,
            Body::Weapon(_) => Kind::Weapon,
            Body::Ability(_) => Kind::Ability,
            Body::Unit(_) => Kind::Unit,
            Body::Faction(_) => Kind::Faction,
            Body::Item(_) => Kind::Item,
            Body::Mission(_) => Kind::Mission,
        };
        kind.into()
    }

    pub fn full_name(&self) -> Name {
        self.table().name(&self.name)
    }

    /// None for a file of art, which no edit names.
    pub fn subject(&self) -> Option<Subject> {
        Some(self.table().kind()?.named(&self.name))
    }

    pub fn earlier_names(&self) -> &[String] {
        match &self.body {
            Body::Tile(entry, _) => &entry.was,
            Body::Location(location) => &location.was,
            Body::Family(family) => &family.entry.was,
            Body::DamageType(row) => &row.was,
            Body::Material(row) => &row.was,
            Body::Weapon(row) => &row.was,
            Body::Ability(row) => &row.was,
            Body::Unit(row) => &row.was,
            Body::Faction(row) => &row.was,
            Body::Item(row) => &row.was,
            Body::Mission(row) => &row.was,
            Body::Theme(row) => &row.was,
            Body::Entity(row) => &row.was,
            Body::Property(row) => &row.was,
            Body::Table(row) => &row.was,
            Body::Section(document) => &document.was,
            _ => &[],
        }
    }

    /// Empty for anything but a prefab.
    pub fn prefab_tags(&self) -> &[String] {
        match self.section() {
            Some(document) if document.section.prefab.is_some() => &document.section.tags,
            _ => &[],
        }
    }

    /// A data row's number.
    pub fn id(&self) -> Option<u16> {
        match &self.body {
            Body::DamageType(row) => Some(row.id),
            Body::Material(row) => Some(row.id),
            Body::Weapon(row) => Some(row.id),
            Body::Ability(row) => Some(row.id),
            Body::Unit(row) => Some(row.id),
            Body::Faction(row) => Some(row.id),
            Body::Item(row) => Some(row.id),
            Body::Mission(row) => Some(row.id),
            Body::Theme(row) => Some(row.id),
            Body::Entity(row) => Some(row.id),
            Body::Property(row) => row.id,
            Body::Table(row) => Some(row.id),
            _ => None,
        }
    }

    /// Where it is in its file.
    pub fn path(&self) -> KeyPath {
        let root = KeyPath::file(Arc::clone(&self.file));
        match self.table() {
            NameTable::Entries(kind) => root.join(kind.path(&self.name)),
            _ => root,
        }
    }

    /// As plain TOML. A section's grids are left out.
    pub fn value(&self) -> Option<&Value> {
        match &self.derivation {
            Some(derivation) => Some(&derivation.value),
            None => value_at(self.piece.value()?, &self.path().steps),
        }
    }

    pub fn tile(&self) -> Option<&TileEntry> {
        if let Body::Tile(entry, _) = &self.body { Some(entry) } else { None }
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        match &self.body {
            Body::Tile(_, recipe) => recipe.as_ref(),
            Body::Model(recipe) => Some(recipe),
            _ => None,
        }
    }

    pub fn recipe_path(&self) -> KeyPath {
        self.path().key(if self.tile().is_some() { "art" } else { "recipe" })
    }

    pub fn shape(&self) -> Option<Shape> {
        if let Body::Shape(shape) = self.body { Some(shape) } else { None }
    }

    pub fn section(&self) -> Option<&SectionDocument> {
        if let Body::Section(section) = &self.body { Some(section) } else { None }
    }

    pub fn location(&self) -> Option<&Location> {
        if let Body::Location(location) = &self.body { Some(location) } else { None }
    }

    pub fn entity_kind(&self) -> Option<&KindRow> {
        if let Body::Entity(row) = &self.body { Some(row) } else { None }
    }

    pub fn property(&self) -> Option<&TypeRow> {
        if let Body::Property(row) = &self.body { Some(row) } else { None }
    }

    pub fn rows(&self) -> Option<&TableEntry> {
        if let Body::Table(table) = &self.body { Some(table) } else { None }
    }

    pub fn shot(&self) -> Option<&SavedShot> {
        if let Body::Shot(shot) = &self.body { Some(shot) } else { None }
    }
}

pub(crate) fn value_at<'a>(root: &'a Value, path: &[PathStep]) -> Option<&'a Value> {
    path.iter().try_fold(root, |value, step| match step {
        PathStep::Key(key) => value.get(key),
        PathStep::Index(index) => value.get(index),
    })
}

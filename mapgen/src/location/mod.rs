//! A location type as the designer writes it: a table of sections and the rules for fitting them.

mod aims;
mod deployment;
mod land;
mod plans;
mod validate;
mod validate_structure;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use loftworks_voxel::{Orient, Side, Values};
use serde::{Deserialize, Serialize};

pub use self::aims::{Aims, Measure};
pub use self::deployment::{Deployment, Requirement, Requirements};
pub use self::land::{Enclosure, Patch, Path, Relief};
pub use self::plans::{Plan, PlanRegion};
use crate::section::{Edges, one_or_many};
use crate::{Command, EntityQuota, Kit, Section};

pub(crate) const fn one() -> u32 {
    1
}

pub(crate) const fn always() -> u8 {
    100
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A kind of map, such as a farm. Wherever a rule names a section, it may name a tag instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Location {
    /// Names that it had before.
    #[serde(default, skip_serializing)]
    pub was: Vec<String>,
    /// A sentence for menus.
    #[serde(default)]
    pub description: String,
    /// How often it is drawn when no location is asked for.
    #[serde(default = "one")]
    pub weight: u32,
    /// The side, in cells, of a module: one square of the grid that sections fill.
    pub module: i32,
    /// Width and depth in cells; the smallest if there is a `max_size`.
    pub size: [i32; 2],
    /// The largest width and depth.
    pub max_size: Option<[i32; 2]>,
    /// The sections to draw from.
    #[serde(default)]
    pub table: Vec<Entry>,
    /// Limits on all the sections with a tag together.
    #[serde(default, rename = "limit")]
    pub limits: Vec<Limit>,
    /// Pairs that never share an edge.
    #[serde(default)]
    pub never_adjacent: Vec<[String; 2]>,
    /// Every one of the first shares an edge with one of the second.
    #[serde(default)]
    pub always_adjacent: Vec<[String; 2]>,
    /// A map with the first also has the second.
    #[serde(default)]
    pub requires: Vec<[String; 2]>,
    /// No map has both.
    #[serde(default)]
    pub not_both: Vec<[String; 2]>,
    /// The labels that edges on each side of the map may have, apart from where a line leaves it.
    #[serde(default)]
    pub border: Edges,
    /// Roads, rivers and shores.
    #[serde(default, rename = "line")]
    pub lines: Vec<Line>,
    /// Sections laid over others.
    #[serde(default, rename = "overlay")]
    pub overlays: Vec<Overlay>,
    /// Noise fields for `bias` and `scatter` to name.
    #[serde(default, rename = "field")]
    pub fields: BTreeMap<String, Field>,
    /// Decoration, applied in order.
    #[serde(default)]
    pub scatter: Vec<Scatter>,
    /// Room for a battle. With none the map is plain terrain, and is not checked for play.
    pub deployment: Option<Deployment>,
    /// Commands that lay the table's sections, in place of its weights and rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub script: Vec<Command>,
    /// The levels that a script's stacks fill, if not 4 or what its highest section or command has.
    #[serde(default, skip_serializing_if = "is_default")]
    #[doc(hidden)]
    pub levels: Option<u8>,
    /// The tile that fills every floor of level 0 that is still empty at the end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ground: Option<String>,
    /// Themes for the whole map, of which one is drawn.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub themes: Vec<String>,
    /// How many entities of some kinds a map is to have.
    #[doc(hidden)]
    #[serde(default, rename = "entity", skip_serializing_if = "is_default")]
    pub quotas: Vec<EntityQuota>,
    /// The game's own properties, which each of its maps has.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Values,
    /// An edge with the label that comes first touches a section with the name or tag that comes second.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub must_face: Vec<[String; 2]>,
    /// The same, wherever it can.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub should_face: Vec<[String; 2]>,
    /// Whether the whole map may be turned.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotate: bool,
    /// Whether it may be mirrored.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub mirror: bool,
    /// One is drawn for each map.
    #[doc(hidden)]
    #[serde(default, rename = "plan", skip_serializing_if = "is_default")]
    pub plans: Vec<Plan>,
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub relief: Option<Relief>,
    #[doc(hidden)]
    #[serde(default, rename = "patch", skip_serializing_if = "is_default")]
    pub patches: Vec<Patch>,
    #[doc(hidden)]
    #[serde(default, rename = "path", skip_serializing_if = "is_default")]
    pub paths: Vec<Path>,
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub enclosure: Option<Enclosure>,
    /// Neither this nor the next changes a map, so they are left out of its hash.
    #[doc(hidden)]
    #[serde(default, skip_serializing)]
    pub aims: Aims,
    /// For some mission types, how many defenders its maps have.
    #[doc(hidden)]
    #[serde(default, skip_serializing)]
    pub defenders: BTreeMap<String, u16>,
}

/// A row of a location's table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Entry {
    /// The section's name.
    pub section: String,
    /// How often it is drawn. With 0 it appears only where a rule needs it or nothing else fits.
    #[serde(default = "one")]
    pub weight: u32,
    /// The fewest on a map.
    #[serde(default)]
    pub min: u32,
    /// The most on a map.
    pub max: Option<u32>,
    /// Makes `min` and `max` count for every this many modules, so that they grow with the map.
    pub per: Option<u32>,
    /// Whether it may be turned.
    #[serde(default)]
    pub rotate: bool,
    /// Whether it may be mirrored.
    #[serde(default)]
    pub mirror: bool,
    /// Where it may lie.
    pub region: Option<Region>,
    /// A noise field that makes it gather.
    pub bias: Option<Bias>,
    /// The groups by which a script draws it; group 0 if there are none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<i32>,
    /// The list of rows that it belongs to, for a script to name; empty for the location's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terrain: String,
    /// The levels that it takes in a script's stack, if not just those that it uses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Option<u8>,
}

/// Limits on all the sections with a tag together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Limit {
    /// The tag.
    pub tag: String,
    /// The fewest on a map.
    #[serde(default)]
    pub min: u32,
    /// The most on a map.
    pub max: Option<u32>,
    /// As for [`Entry::per`].
    pub per: Option<u32>,
    /// In place of `per`, for what lies along a shore or a road: so many modules of the map's mean side.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub per_side: Option<u32>,
}

/// Part of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Region {
    /// Touching any side.
    Border,
    /// Touching no side.
    #[serde(alias = "center")]
    Centre,
    /// Touching the north side.
    North,
    /// Touching the east side.
    East,
    /// Touching the south side.
    South,
    /// Touching the west side.
    West,
    /// Wholly inside x, y, width and depth, in cells.
    Rectangle([i32; 4]),
}

impl Region {
    /// Whether something with this corner and extent lies in the region of a map. All are in cells.
    pub(crate) fn holds(self, [x, y]: [i32; 2], [width, depth]: [i32; 2], map: [i32; 2]) -> bool {
        let north = y == 0;
        let east = x + width == map[0];
        let south = y + depth == map[1];
        let west = x == 0;
        match self {
            Self::Border => north || east || south || west,
            Self::Centre => !(north || east || south || west),
            Self::North => north,
            Self::East => east,
            Self::South => south,
            Self::West => west,
            Self::Rectangle([left, top, across, down]) => {
                x >= left
                    && y >= top
                    && x + width <= left.saturating_add(across)
                    && y + depth <= top.saturating_add(down)
            }
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Border => "the border",
            Self::Centre => "the centre",
            Self::North => "the north side",
            Self::East => "the east side",
            Self::South => "the south side",
            Self::West => "the west side",
            Self::Rectangle([x, y, width, depth]) => return write!(f, "the {width}x{depth} cells from {x},{y}"),
        })
    }
}

/// Makes a section's weight follow a noise field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Bias {
    /// The field's name.
    pub field: String,
    /// At 100 the weight runs from almost nothing to several times its own. Below 0 it prefers the field's lows.
    #[serde(default = "full_strength")]
    pub strength: i16,
}

const fn full_strength() -> i16 {
    100
}

/// Smooth noise over the map, from -100 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Field {
    /// The width of a patch, in cells.
    pub scale: u16,
}

/// A road, river or shore: an unbroken run of edges with one label, which appears nowhere else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Line {
    /// The label of the edges that it crosses.
    pub label: String,
    /// The side of the map where it starts; any, if none.
    pub from: Option<Side>,
    /// Where it ends; the opposite side, if none.
    pub to: Option<LineEnd>,
    /// The percentage of maps, or with `every` of its lines, that have it.
    #[serde(default = "always")]
    pub chance: u8,
    /// Repeats it, once for every this many modules of the map's breadth.
    pub every: Option<u32>,
    /// The percentage of modules at which it tries to turn aside.
    #[serde(default)]
    pub bends: u8,
    /// Keeps it at least this many modules from the sides that it runs along.
    #[serde(default)]
    pub margin: u8,
    /// Where it may run.
    pub region: Option<Region>,
}

/// Where a line ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the compass points")]
pub enum LineEnd {
    North,
    East,
    South,
    West,
    /// At a junction with an earlier line of the same label.
    Junction,
}

impl LineEnd {
    #[doc(hidden)]
    pub fn side(self) -> Option<Side> {
        match self {
            Self::North => Some(Side::North),
            Self::East => Some(Side::East),
            Self::South => Some(Side::South),
            Self::West => Some(Side::West),
            Self::Junction => None,
        }
    }
}

/// A section laid on cleared ground inside another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Overlay {
    /// The section to lay or, if no section has that name, the prefab.
    pub section: String,
    /// The sections that it may lie on.
    pub on: String,
    /// The percentage of maps that have it.
    #[serde(default = "always")]
    pub chance: u8,
    /// Whether it may be turned.
    #[serde(default)]
    pub rotate: bool,
    /// Where the section that it lies on must be.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub region: Option<Region>,
}

/// Decoration strewn over the ground. It never blocks a route or a marker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Scatter {
    /// Objects to add, floors to swap in, and the names or tags of prefabs.
    #[serde(deserialize_with = "one_or_many")]
    pub tiles: Vec<String>,
    /// The floors, with their variants, that it may go on.
    #[serde(deserialize_with = "one_or_many")]
    pub on: Vec<String>,
    /// The percentage of those cells that get it.
    #[serde(default = "always")]
    pub chance: u8,
    /// Keeps it to where this field is `above` a value.
    pub field: Option<String>,
    /// From -100 to 100.
    #[serde(default)]
    pub above: i8,
}

impl Location {
    /// A location with an empty table and no rules.
    pub fn new(module: i32, size: [i32; 2]) -> Self {
        Self {
            was: Vec::new(),
            description: String::new(),
            weight: 1,
            module,
            size,
            max_size: None,
            table: Vec::new(),
            limits: Vec::new(),
            never_adjacent: Vec::new(),
            always_adjacent: Vec::new(),
            requires: Vec::new(),
            not_both: Vec::new(),
            border: Edges::default(),
            lines: Vec::new(),
            overlays: Vec::new(),
            fields: BTreeMap::new(),
            scatter: Vec::new(),
            deployment: None,
            script: Vec::new(),
            levels: None,
            ground: None,
            themes: Vec::new(),
            quotas: Vec::new(),
            properties: Values::new(),
            must_face: Vec::new(),
            should_face: Vec::new(),
            rotate: false,
            mirror: false,
            plans: Vec::new(),
            relief: None,
            patches: Vec::new(),
            paths: Vec::new(),
            enclosure: None,
            aims: Aims::default(),
            defenders: BTreeMap::new(),
        }
    }

    /// Whether each seed settles something before any section is laid, so that another seed may fare better.
    pub(crate) fn depends_on_seed(&self) -> bool {
        !self.lines.is_empty() || self.enclosure.is_some()
    }

    /// The section of each row of its table that names one.
    fn table_sections<'a>(&self, kit: &'a Kit) -> impl Iterator<Item = &'a Section> {
        self.table.iter().filter_map(move |entry| kit.sections.get(&entry.section)).map(|section| &**section)
    }

    /// Its `must_face` and `should_face` pairs.
    pub(crate) fn front_rules(&self) -> impl Iterator<Item = &[String; 2]> + Clone {
        self.must_face.iter().chain(&self.should_face)
    }

    /// The names and tags of its table's sections.
    #[doc(hidden)]
    pub fn table_words<'a>(&self, kit: &'a Kit) -> BTreeSet<&'a String> {
        self.table_sections(kit).flat_map(Section::words).collect()
    }

    /// A label that runs through one of its sections, as a road does, and that section's tag or else its name.
    #[doc(hidden)]
    pub fn likely_road<'a>(&self, kit: &'a Kit) -> Option<[&'a str; 2]> {
        let mut roads = Vec::new();
        for section in self.table_sections(kit) {
            for side in [Side::North, Side::East] {
                let [own, beside, across] = [0, 1, 2].map(|quarters| section.edges.label(side.turned(quarters), 0));
                if own == across
                    && own != beside
                    && let Some(label) = own
                {
                    roads.push([label, section.tags.first().unwrap_or(&section.name).as_str()]);
                }
            }
        }
        roads.into_iter().min_by_key(|[label, _]| self.all_lines().all(|line| line.label != *label))
    }

    /// The labels on the edges of its table's sections.
    #[doc(hidden)]
    pub fn labels<'a>(&self, kit: &'a Kit) -> BTreeSet<&'a String> {
        self.table_sections(kit).flat_map(|section| Side::ALL.map(|side| section.edges.side(side))).flatten().collect()
    }

    /// The families that its relief, its patches and its paths lay.
    pub(crate) fn family_names(&self) -> impl Iterator<Item = &String> {
        let ramps = self.relief.iter().flat_map(|relief| &relief.ramps);
        let patches = self.patches.iter().map(|patch| &patch.ground);
        ramps.chain(patches).chain(self.paths.iter().map(|path| &path.ground))
    }

    /// The names of the tiles that its script and `ground` lay.
    pub fn tile_names(&self) -> impl Iterator<Item = &String> {
        self.script.iter().flat_map(Command::tile_names).chain(&self.ground)
    }
}

impl Entry {
    /// A row of weight 1 with no limits.
    pub fn new(section: impl Into<String>) -> Self {
        Self {
            section: section.into(),
            weight: 1,
            min: 0,
            max: None,
            per: None,
            rotate: false,
            mirror: false,
            region: None,
            bias: None,
            groups: Vec::new(),
            terrain: String::new(),
            height: None,
        }
    }

    /// The ways in which it may be turned and mirrored.
    pub(crate) fn orients(&self) -> impl Iterator<Item = Orient> {
        orients(self.rotate, self.mirror)
    }
}

pub(crate) fn orients(rotate: bool, mirror: bool) -> impl Iterator<Item = Orient> {
    Orient::ALL.into_iter().filter(move |orient| (rotate || orient.quarters() == 0) && (mirror || !orient.mirrored()))
}

/// A problem in a location.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct LocationError {
    /// The keys and list positions that lead to it in the location's file.
    pub path: Vec<String>,
    /// What is wrong.
    pub message: String,
    /// If a name is unknown, that name and the ones that would do.
    pub unknown: Option<(String, Vec<String>)>,
}

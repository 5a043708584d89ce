//! The rules and facts that can stand in the way of a map, each with its sentence.

use std::fmt;

use loftworks_voxel::{Cell, MarkerKind, Place, Placement, Side};
use serde::Serialize;

use crate::deploy::ZONE_RADIUS;
use crate::{CommandKind, Region, Rejection};

/// A rule or fact that stands in the way of a map. A cell or place beside a section is counted from its own corner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "conflict", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is explained by its sentence in `Display`")]
pub enum Conflict {
    BadSize { reason: String },
    TooFew { places: u64, filled: u64, most: Vec<(String, u64)> },
    TooMany { places: u64, needed: u64, least: Vec<(String, u64)> },
    Counts { name: String, least: u64, most: u64 },
    Sizes { what: String, modules: u64, sections: Vec<String> },
    TooLarge { section: String },
    UnmetEdge { section: String, side: Side, label: String },
    Edge { section: String, label: String },
    Border { side: Side, labels: Vec<String> },
    NeverAdjacent { first: String, second: String },
    AlwaysAdjacent { first: String, second: String },
    Requires { first: String, second: String },
    NotBoth { first: String, second: String },
    UsedUp { name: String, max: u64 },
    Unplaced { name: String, min: u64 },
    NeverAppears { section: String },
    Region { section: String, region: Region },
    Line { label: String },
    Pin { pin: Placement, reason: String },
    NoMarkers { kind: MarkerKind },
    NoHost { overlay: String, on: String },
    Rejected { cause: Rejection, attempts: u32 },
    Hole { square: [i32; 2], command: usize, action: CommandKind, reason: String },
    Command { command: usize, action: CommandKind, reason: String },
    TooManyMarkersNeeded { kind: MarkerKind, needed: u64, most: u64 },
    DistanceTooGreat { kind: MarkerKind, distance: u16, most: u64 },
    LandingZoneTooLarge { needed: u64, most: u64 },
    TooManyObjectives { needed: u64, gap: u16, most: u64 },
    NoFreeHost { overlay: String, on: String },
    Floats { section: String, tile: String, place: Place },
    FewMarkers { kind: MarkerKind, needed: usize, found: usize },
    NoFooting { kind: MarkerKind, section: String, cell: Cell },
    SmallLandingZone { section: String, cell: Cell, needed: usize, found: usize },
    TooNear { kind: MarkerKind, needed: usize, found: usize, distance: u16 },
    CrowdedObjectives { needed: usize, found: usize, gap: u16 },
    ShutIn { kind: MarkerKind, section: String, cell: Cell, area: usize },
    Divided { kind: MarkerKind, area: usize },
    InSight { section: String, cell: Cell },
    FewEntities { kind: String, needed: usize, apart: u16, found: usize, all: usize },
    TooManyEntities { most: usize },
    MustFace { section: String, label: String, faced: String },
    InPlan { plan: String },
    Spread { spread: u8 },
    NoMarkersIn { kind: MarkerKind, within: String },
    FewMarkersIn { kind: MarkerKind, within: String, needed: u32, found: usize },
    Stranded { section: String, level: i32 },
    FewRoutes { kind: MarkerKind, needed: u8 },
    FewLoops { needed: usize, found: usize },
}

impl Conflict {
    pub(crate) fn never_adjacent([first, second]: &[String; 2]) -> Self {
        Self::NeverAdjacent { first: first.clone(), second: second.clone() }
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn quoted(names: &[String]) -> String {
    listed(names.iter().map(|name| format!("`{name}`")))
}

fn times(count: u64) -> String {
    if count == 1 { "once".into() } else { format!("{count} times") }
}

fn cells(count: usize) -> String {
    if count == 1 { "1 cell".into() } else { format!("{count} cells") }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let uses = |verb, counts: &[(String, u64)]| {
            listed(counts.iter().map(|(name, count)| format!("`{name}` {verb} be used {}", times(*count))))
        };
        match self {
            Self::BadSize { reason } => f.write_str(reason),
            Self::TooFew { places, filled, most } => {
                write!(f, "there are {places} modules and the table can fill only {filled}: {}", uses("may", most))
            }
            Self::TooMany { places, needed, least } => {
                write!(f, "there are {places} modules and the table needs {needed}: {}", uses("must", least))
            }
            Self::Counts { name, least, most: 0 } => {
                write!(f, "`{name}` must be used {} but cannot be used at all", times(*least))
            }
            Self::Counts { name, least, most } => {
                write!(f, "`{name}` must be used {} but can be used only {}", times(*least), times(*most))
            }
            Self::Sizes { what, modules, sections } => write!(
                f,
                "no mix of the sizes of {} adds up to the map's {what} of {modules} modules",
                quoted(sections)
            ),
            Self::TooLarge { section } => write!(f, "`{section}` is larger than the map"),
            Self::UnmetEdge { section, side, label } => {
                write!(f, "nothing can meet the `{label}` edge on the {side} of `{section}`")
            }
            Self::Edge { section, label } => write!(f, "`{section}` needs an edge of `{label}` beside it"),
            Self::Border { side, labels } => write!(f, "the map's {side} border must be {}", quoted(labels)),
            Self::NeverAdjacent { first, second } => write!(f, "`{first}` may not touch `{second}`"),
            Self::AlwaysAdjacent { first, second } => write!(f, "every `{first}` must touch some `{second}`"),
            Self::Requires { first, second } => write!(f, "a map with `{first}` must also have `{second}`"),
            Self::NotBoth { first, second } => write!(f, "a map may not have both `{first}` and `{second}`"),
            Self::UsedUp { name, max } => write!(f, "`{name}` may be used only {}", times(*max)),
            Self::Unplaced { name, min } => {
                write!(f, "`{name}` must be used {}, and there is no room left for it", times(*min))
            }
            Self::NeverAppears { section } => write!(f, "`{section}` can never appear"),
            Self::Region { section, region } => write!(f, "`{section}` is kept to {region}"),
            Self::Line { label } => write!(f, "the table's sections give the `{label}` line no way across the map"),
            Self::Pin { pin, reason } => {
                write!(f, "the pinned `{}` at {},{} {reason}", pin.section, pin.at[0], pin.at[1])
            }
            Self::NoMarkers { kind } => {
                write!(f, "`deployment` needs {} markers, and no section in the table has one", kind.name())
            }
            Self::NoHost { overlay, on } => {
                write!(f, "no `{on}` in the table is large enough for the overlay `{overlay}`")
            }
            Self::Rejected { cause, attempts } => write!(f, "{cause} ({})", times((*attempts).into())),
            Self::Hole { square: [x, y], command, action, reason } => {
                write!(f, "the script leaves module {x},{y} empty: command {command}, `{action}`, {reason}")
            }
            Self::Command { command, action, reason } => {
                write!(f, "the script's command {command}, `{action}`, {reason}")
            }
            Self::TooManyMarkersNeeded { kind, needed, most } => {
                write!(f, "`deployment` needs {needed} {} markers, and the table can give at most {most}", kind.name())
            }
            Self::DistanceTooGreat { kind, distance, most } => write!(
                f,
                "`deployment` has `distance = {distance}`, and no {} can be more than {most} cells from the landing zone",
                kind.name()
            ),
            Self::LandingZoneTooLarge { needed, most } => write!(
                f,
                "`deployment` needs {needed} landing markers within {ZONE_RADIUS} cells of one, and at most {most} fit"
            ),
            Self::TooManyObjectives { needed, gap, most } => write!(
                f,
                "`deployment` needs {needed} objectives {gap} cells apart, half its `distance`, and at most {most} fit"
            ),
            Self::NoFreeHost { overlay, on } => {
                write!(f, "the layout has no free `{on}` that is large enough for the overlay `{overlay}`")
            }
            Self::Floats { section, tile, place: Place { cell, slot } } => {
                write!(f, "nothing holds up the `{tile}` in the {slot} slot of cell {cell} of `{section}`")
            }
            Self::FewMarkers { kind, needed, found } => {
                write!(f, "`deployment` needs {needed} {} markers, and the layout has {found}", kind.name())
            }
            Self::NoFooting { kind, section, cell } => {
                write!(f, "no unit can stand on the {} marker at cell {cell} of `{section}`", kind.name())
            }
            Self::SmallLandingZone { section, cell, needed, found } => write!(
                f,
                "the landing zone round cell {cell} of `{section}` has {found} of the {needed} markers that it needs \
                 within {ZONE_RADIUS} cells on connected ground"
            ),
            Self::TooNear { kind, needed, found, distance } => write!(
                f,
                "`deployment` needs {needed} of the {} markers to be {distance} cells from the landing zone, and the \
                 layout has {found}",
                kind.name()
            ),
            Self::CrowdedObjectives { needed, found, gap } => write!(
                f,
                "`deployment` needs {needed} objectives {gap} cells apart, half its `distance`, and the layout has {found}"
            ),
            Self::ShutIn { kind, section, cell, area } => write!(
                f,
                "the {} marker at cell {cell} of `{section}` is shut in: its connected ground is {}",
                kind.name(),
                cells(*area)
            ),
            Self::Divided { kind, area } => write!(
                f,
                "the map is divided: too few {} markers lie on the {} connected to the landing zone",
                kind.name(),
                cells(*area)
            ),
            Self::FewEntities { kind, needed, found, all, .. } if found == all => {
                write!(f, "the location asks for {needed} of `{kind}`, and the layout has {all}: place more of them")
            }
            Self::FewEntities { kind, needed, apart, found, all } => write!(
                f,
                "the location asks for {needed} of `{kind}` {apart} cells apart, and only {found} of the layout's {all} \
                 are: lower `apart`, or place more of them"
            ),
            Self::TooManyEntities { most } => {
                write!(f, "the map would have more than {most} entities, which is the limit")
            }
            Self::MustFace { section, label, faced } => {
                write!(f, "the `{label}` edge of `{section}` must face some `{faced}`")
            }
            Self::Spread { spread } => write!(f, "`spread` keeps the landing markers {spread} cells apart"),
            Self::InPlan { plan } => write!(f, "the map was laid to the plan `{plan}`"),
            Self::NoMarkersIn { kind, within } => {
                write!(f, "`deployment` requires {} markers in `{within}`, which has none", kind.name())
            }
            Self::FewMarkersIn { kind, within, needed, found } => write!(
                f,
                "`deployment` requires {needed} of the {} markers to be in `{within}`, and {found} there can be used",
                kind.name()
            ),
            Self::Stranded { section, level } => write!(
                f,
                "no unit can walk to most of `{section}`, on level {level}: leave room for a slope along the sections' \
                 edges, or lower `cliffs`"
            ),
            Self::FewRoutes { kind, needed } => {
                write!(
                    f,
                    "too few {} markers can be reached from the landing zone by {needed} separate routes",
                    kind.name()
                )
            }
            Self::FewLoops { needed, found } => {
                write!(f, "`enclosure` asks for {needed} loops, and the map has room for {found}")
            }
            Self::InSight { section, cell } => {
                write!(f, "the spawn at cell {cell} of `{section}` can be seen from the landing zone")
            }
        }
    }
}

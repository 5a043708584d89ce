//! Why there is no map, as data for the editor and as sentences for people.

use std::fmt;

use loftworks_voxel::{MarkerKind, Origin, Placement, Side};
use serde::Serialize;

use crate::{Action, Edges, Kit, Location, Region, Rejection, Section, SolverStep};

/// How a failure ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// No seed can give a map of this size.
    Impossible,
    /// The budget of steps ran out. Another seed may work.
    GaveUp,
    /// It was asked to stop.
    Cancelled,
}

/// A rule or fact that stands in the way of a map.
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
    Hole { square: [i32; 2], command: usize, action: Action, reason: String },
    Command { command: usize, action: Action, reason: String },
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

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let uses = |verb, counts: &[(String, u64)]| {
            listed(counts.iter().map(|(name, count)| format!("`{name}` {verb} be used {}", times(*count))))
        };
        match self {
            Self::BadSize { reason } => f.write_str(reason),
            Self::TooFew { places, filled, most } => {
                write!(f, "there are {places} places and the table can fill only {filled}: {}", uses("may", most))
            }
            Self::TooMany { places, needed, least } => {
                write!(f, "there are {places} places and the table needs {needed}: {}", uses("must", least))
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
            Self::Edge { section, label } => write!(f, "`{section}` needs a `{label}` edge beside it"),
            Self::Border { side, labels } => write!(f, "the map's {side} border must be {}", quoted(labels)),
            Self::NeverAdjacent { first, second } => write!(f, "`{first}` may not touch `{second}`"),
            Self::AlwaysAdjacent { first, second } => write!(f, "every `{first}` must touch a `{second}`"),
            Self::Requires { first, second } => write!(f, "a map with `{first}` must also have `{second}`"),
            Self::NotBoth { first, second } => write!(f, "a map may not have both `{first}` and `{second}`"),
            Self::UsedUp { name, max } => write!(f, "`{name}` may be used only {}", times(*max)),
            Self::Unplaced { name, min } => {
                write!(f, "`{name}` must be used {}, and there is no place left for it", times(*min))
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
                write!(f, "the script leaves square {x},{y} empty: command {command}, `{action}`, {reason}")
            }
            Self::Command { command, action, reason } => {
                write!(f, "the script's command {command}, `{action}`, {reason}")
            }
        }
    }
}

/// Why there is no map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// How it ended.
    pub verdict: Verdict,
    /// The location, seed and content that repeat it.
    pub origin: Origin,
    /// The width and depth that were tried, in cells.
    pub size: [i32; 2],
    /// The north-west cell of the module where the rules met, if they met at one.
    pub at: Option<[i32; 2]>,
    /// The rules in conflict.
    pub conflicts: Vec<Conflict>,
    /// The north, east, south and west labels of a one-module section that would fit there; none fits anything.
    pub wanted: Option<[Option<String>; 4]>,
    /// The sections that were in place.
    pub partial: Vec<Placement>,
    /// The solver's steps, if they were recorded.
    #[serde(skip)]
    pub steps: Vec<SolverStep>,
}

impl Failure {
    /// One sentence on the section that would fix it, if one would.
    pub fn remedy(&self) -> Option<String> {
        let sides = Side::ALL.into_iter().zip(self.wanted.as_ref()?);
        let edges = listed(sides.filter_map(|(side, label)| Some(format!("{side} = \"{}\"", label.as_ref()?))));
        Some(match edges.as_str() {
            "" => "another one-module section, with any edges, would fit there".into(),
            _ => format!("a one-module section with edges = {{ {edges} }} would fit there"),
        })
    }

    /// That section, empty but for the ground of the table's first.
    pub fn wanted_section(&self, name: &str, location: &Location, kit: &Kit) -> Option<Section> {
        let mut section = Section::new(name, [location.module; 2]);
        let [north, east, south, west] = self.wanted.clone()?.map(Vec::from_iter);
        section.edges = Edges { north, east, south, west };
        section.ground = location.table.iter().find_map(|entry| kit.sections.get(&entry.section)?.ground.clone());
        Some(section)
    }

    /// The verdict, seed and place, in one line.
    pub fn headline(&self) -> String {
        let verdict = match self.verdict {
            Verdict::Impossible => "impossible",
            Verdict::GaveUp => "gave up",
            Verdict::Cancelled => "cancelled",
        };
        let (Origin { location, seed, content, .. }, [width, depth]) = (&self.origin, self.size);
        let place = self.at.map(|[x, y]| format!(", at cell {x},{y}")).unwrap_or_default();
        format!("{verdict}: `{location}` at {width}x{depth}{place} (seed {seed}, content {content})")
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.conflicts.iter().try_for_each(|conflict| write!(f, "\n  - {conflict}"))?;
        self.remedy().map_or(Ok(()), |remedy| write!(f, "\n  help: {remedy}"))
    }
}

impl std::error::Error for Failure {}

//! Why there is no map, as data for the editor and as sentences for people.

mod conflict;
mod rejection;
mod remedy;

use std::fmt;

use loftworks_voxel::{Origin, Placement};
use serde::Serialize;

pub use conflict::Conflict;
pub use rejection::Rejection;
pub(crate) use rejection::{RejectedAttempt, RejectionTally};
pub use remedy::Remedy;

use crate::{Edges, Kit, Location, Section, SolverStep};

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

/// Where and why there is no map, before the verdict and the request are added.
#[derive(Clone, Debug, Default)]
pub(crate) struct Explanation {
    pub at: Option<[i32; 2]>,
    pub conflicts: Vec<Conflict>,
    pub wanted: Option<Box<[Option<String>; 4]>>,
    pub partial: Vec<Placement>,
    pub remedies: Vec<Remedy>,
}

impl Explanation {
    pub fn of(conflicts: Vec<Conflict>) -> Self {
        Self { conflicts, ..Self::default() }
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
    /// The cell that is to blame, or the north-west cell of the module where the rules met. None if no one cell is.
    pub at: Option<[i32; 2]>,
    /// The rules in conflict. If maps were rejected, the commonest cause comes first.
    pub conflicts: Vec<Conflict>,
    /// The north, east, south and west labels of a one-module section that would fit there; none fits anything.
    pub wanted: Option<[Option<String>; 4]>,
    /// The sections that were in place.
    pub partial: Vec<Placement>,
    /// The solver's steps, if they were recorded.
    #[serde(skip)]
    pub steps: Vec<SolverStep>,
    remedies: Vec<Remedy>,
}

impl Failure {
    pub(crate) fn new(verdict: Verdict, origin: Origin, size: [i32; 2], explanation: Explanation) -> Self {
        let Explanation { at, conflicts, wanted, partial, mut remedies } = explanation;
        let wanted = wanted.map(|edges| *edges);
        // A new section is the most work, so it is the last resort.
        if remedies.is_empty()
            && let Some(edges) = &wanted
        {
            remedies.push(Remedy::AddSection { edges: edges.clone() });
        }
        Self { verdict, origin, size, at, conflicts, wanted, partial, steps: Vec::new(), remedies }
    }

    /// What to change, as data.
    #[doc(hidden)]
    pub fn remedies(&self) -> &[Remedy] {
        &self.remedies
    }

    /// One sentence on what to change, if anything is known to help.
    pub fn remedy(&self) -> Option<String> {
        let steps: Vec<String> = self.remedies.iter().map(Remedy::to_string).collect();
        if steps.is_empty() { None } else { Some(steps.join("; ")) }
    }

    /// The section that `wanted` describes, empty but for the ground of the table's first.
    pub fn wanted_section(&self, name: &str, location: &Location, kit: &Kit) -> Option<Section> {
        let mut section = Section::new(name, [location.module; 2]);
        let [north, east, south, west] = self.wanted.clone()?.map(Vec::from_iter);
        section.edges = Edges { north, east, south, west };
        section.ground = location.table.iter().find_map(|entry| kit.sections.get(&entry.section)?.ground.clone());
        Some(section)
    }

    /// The verdict, the seed, and the cell and section to blame, in one line.
    pub fn headline(&self) -> String {
        let verdict = match self.verdict {
            Verdict::Impossible => "impossible",
            Verdict::GaveUp => "gave up",
            Verdict::Cancelled => "cancelled",
        };
        let Origin { location, seed, content, .. } = &self.origin;
        let [width, depth] = self.size;
        let cell = self.at.map(|[x, y]| format!(", at cell {x},{y}")).unwrap_or_default();
        let section = Remedy::blamed_section(&self.remedies).map(|name| format!(", because of `{name}`"));
        let section = section.unwrap_or_default();
        format!("{verdict}: `{location}` at {width}x{depth}{cell}{section} (seed {seed}, content {content})")
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        for conflict in &self.conflicts {
            write!(f, "\n  - {conflict}")?;
        }
        for remedy in &self.remedies {
            write!(f, "\n  help: {remedy}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Failure {}

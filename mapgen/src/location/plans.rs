//! The variations of a location: the plan that a map draws, and the sections that a mission asks for.

use loftworks_voxel::{MarkerKind, Side};
use serde::{Deserialize, Serialize};

use super::{Limit, Line, Location, Region, Requirement, is_default, one};
use crate::{Edges, Kit};

/// One way to lay a location out. Its lines and limits are added to the location's own.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Plan {
    pub name: String,
    #[serde(default = "one")]
    pub weight: u32,
    #[serde(default, rename = "line")]
    pub lines: Vec<Line>,
    #[serde(default, rename = "region")]
    pub regions: Vec<PlanRegion>,
    #[serde(default, rename = "limit")]
    pub limits: Vec<Limit>,
    /// Each side that has labels takes the place of the location's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub border: Edges,
}

/// Keeps the sections with a name or tag to a region, in place of their rows' own.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PlanRegion {
    pub tag: String,
    pub region: Region,
}

impl Location {
    /// Its own lines, and then those of every plan.
    #[doc(hidden)]
    pub fn all_lines(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().chain(self.plans.iter().flat_map(|plan| &plan.lines))
    }

    /// With one plan's rules as its own, and no plans.
    pub(crate) fn in_plan(&self, plan: &Plan, kit: &Kit) -> Self {
        let mut merged = Self { plans: Vec::new(), ..self.clone() };
        merged.lines.extend_from_slice(&plan.lines);
        // A label that only other plans route must not be laid freely in this one.
        for line in self.all_lines() {
            if merged.lines.iter().all(|own| own.label != line.label) {
                merged.lines.push(Line { chance: 0, ..line.clone() });
            }
        }
        merged.limits.extend_from_slice(&plan.limits);
        for PlanRegion { tag, region } in &plan.regions {
            for entry in &mut merged.table {
                if kit.sections.get(&entry.section).is_some_and(|section| section.answers_to(tag)) {
                    entry.region = Some(*region);
                }
            }
        }
        let [north, east, south, west] = Side::ALL.map(|side| match plan.border.side(side) {
            [] => self.border.side(side).to_vec(),
            labels => labels.to_vec(),
        });
        merged.border = Edges { north, east, south, west };
        merged
    }

    /// Makes every map have a section with this name or tag, and as many of a mission's items in it as it has
    /// markers for. Returns false if neither its overlays nor its table can give one.
    #[doc(hidden)]
    pub fn insist_on(&mut self, word: &str, items: usize, kit: &Kit) -> bool {
        let called = |name: &str| kit.section_or_prefab(name).filter(|section| section.answers_to(word));
        let mut sections = Vec::new();
        if let Some(overlay) = self.overlays.iter_mut().find(|overlay| called(&overlay.section).is_some()) {
            overlay.chance = 100;
            sections.extend(called(&overlay.section));
        } else if self.script.is_empty() {
            let mut limit = Limit { tag: word.to_owned(), min: 1, max: Some(1), per: None, per_side: None };
            for entry in &mut self.table {
                let Some(section) = called(&entry.section) else { continue };
                sections.push(section);
                // A row that no other map may have is kept for missions.
                if entry.max == Some(0) {
                    entry.max = Some(1);
                } else {
                    limit.max = None;
                }
            }
            if !sections.is_empty() {
                self.limits.push(limit);
            }
        }
        let markers = sections.iter().map(|section| section.marked_cells(MarkerKind::Objective).count()).min();
        let count = markers.unwrap_or(0).min(items);
        if count > 0
            && let Some(deployment) = &mut self.deployment
        {
            let others = deployment.require.iter().filter(|requirement| requirement.marker != MarkerKind::Objective);
            let own = Requirement { marker: MarkerKind::Objective, within: word.to_owned(), count: count as u32 };
            deployment.require = Vec::from_iter(others.cloned().chain([own])).into();
            deployment.objectives = items.try_into().unwrap_or(u16::MAX);
        }
        !sections.is_empty()
    }
}

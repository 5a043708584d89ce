//! Follows a section's placements to the prefabs that they may draw, and refuses those that cannot be laid.
//!
//! Each prefab is measured once, so a section that would expand to billions of parts is refused at once.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec3;
use loftworks_voxel::Size;

use crate::{Building, CellBox, PrefabKind, PrefabPlacement, Section};

/// The most prefabs inside one another.
const MAX_DEPTH: usize = 16;
/// The most parts, markers, entities and placements that the prefabs of one section may come to.
pub(crate) const MAX_EXPANSION: u64 = 1_000_000;
/// The most of them in one whole object.
const MAX_WHOLE: u64 = 4096;

/// Why a placement, or one of its alternatives, is left out.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacementProblem {
    /// Its position among the section's.
    pub placement: usize,
    pub kind: PlacementProblemKind,
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlacementProblemKind {
    /// `position` is that of the word in `any`.
    #[error("there is no prefab or tag `{word}`")]
    Unknown { word: String, position: usize },
    #[error("this prefab holds itself: {}", .0.join(" holds "))]
    HoldsItself(Vec<String>),
    #[error("`{0}` holds itself, so it cannot be placed")]
    HoldsALoop(String),
    #[error("`{prefab}` sticks out: it covers {}x{} cells from {},{}, and there are only {}x{}", extent[0], extent[1], at[0], at[1], size[0], size[1])]
    SticksOut { prefab: String, at: [i32; 2], extent: [i32; 2], size: [i32; 2] },
    #[error("`{0}` sticks out: it must lie within levels 0 to {max}", max = Size::MAX_LEVELS - 1)]
    TooHigh(String),
    #[error("prefabs nest at most {MAX_DEPTH} deep, and `{0}` goes deeper")]
    TooDeep(String),
    #[error("with `{0}`, the prefabs here come to more than {MAX_EXPANSION} parts, which is the limit")]
    TooLarge(String),
    #[error("a whole prefab has at most {MAX_WHOLE} parts, and `{0}` has more")]
    TooLargeAWhole(String),
}

/// What a section comes to with its prefabs, at most.
#[derive(Clone, Copy)]
struct PrefabSize {
    levels: i32,
    /// How many prefabs lie inside one another in it.
    depth: usize,
    expansion: u64,
}

/// Why a prefab cannot be measured.
enum Unmeasurable<'a> {
    /// The prefabs from the one that holds itself round to it again.
    Loop(Vec<&'a str>),
    TooDeep,
}

/// What each of a section's placements may draw.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct ResolvedPlacements<'a> {
    /// For each placement, without those that have a problem.
    pub alternatives: Vec<Vec<&'a Arc<Section>>>,
    pub problems: Vec<PlacementProblem>,
}

type PrefabFinder<'a, 'f> = Box<dyn FnMut(&str) -> Vec<&'a Arc<Section>> + 'f>;

#[doc(hidden)]
pub struct PrefabResolver<'a, 'f> {
    find: PrefabFinder<'a, 'f>,
    found: BTreeMap<String, Vec<&'a Arc<Section>>>,
    measures: BTreeMap<&'a str, PrefabSize>,
    /// The prefabs that are being measured, outermost first.
    open: Vec<&'a str>,
}

impl<'a, 'f> PrefabResolver<'a, 'f> {
    /// `find` gives the prefabs that have a word as their name or as a tag.
    pub fn new(find: impl FnMut(&str) -> Vec<&'a Arc<Section>> + 'f) -> Self {
        Self { find: Box::new(find), found: BTreeMap::new(), measures: BTreeMap::new(), open: Vec::new() }
    }

    fn called(&mut self, word: &str) -> &[&'a Arc<Section>] {
        if !self.found.contains_key(word) {
            self.found.insert(word.to_owned(), (self.find)(word));
        }
        &self.found[word]
    }

    /// Each once, in order of name, so that neither a second word for one nor the words' order changes a draw.
    pub(crate) fn called_any(&mut self, words: &[String]) -> Vec<&'a Arc<Section>> {
        let mut prefabs = Vec::new();
        for word in words {
            prefabs.extend_from_slice(self.called(word));
        }
        prefabs.sort_by_key(|prefab| &prefab.name);
        prefabs.dedup_by_key(|prefab| &prefab.name);
        prefabs
    }

    pub fn resolve(&mut self, section: &Section) -> ResolvedPlacements<'a> {
        let mut resolved = ResolvedPlacements::default();
        let mut expansion = 0;
        for (index, placement) in section.placed.iter().enumerate() {
            let mut problems = Vec::new();
            for (position, word) in placement.any.iter().enumerate() {
                if self.called(word).is_empty() {
                    problems.push(PlacementProblemKind::Unknown { word: word.clone(), position });
                }
            }
            let mut usable = Vec::new();
            let mut largest = 0;
            for prefab in self.called_any(&placement.any) {
                match self.admit(section, index, prefab, expansion) {
                    Ok(size) => {
                        usable.push(prefab);
                        largest = size.max(largest);
                    }
                    Err(problem) => problems.push(problem),
                }
            }
            expansion += largest;
            resolved.alternatives.push(usable);
            let is_past_limit = problems.iter().any(|kind| matches!(kind, PlacementProblemKind::TooLarge(_)));
            resolved.problems.extend(problems.into_iter().map(|kind| PlacementProblem { placement: index, kind }));
            if is_past_limit {
                resolved.alternatives.resize(section.placed.len(), Vec::new());
                break;
            }
        }
        resolved
    }

    /// What one alternative of a placement expands to, if it can be laid after `earlier` others' worth.
    fn admit(
        &mut self,
        host: &Section,
        placement: usize,
        prefab: &'a Section,
        earlier: u64,
    ) -> Result<u64, PlacementProblemKind> {
        let name = || prefab.name.clone();
        let measure = match self.measure(prefab) {
            Ok(measure) => measure,
            Err(Unmeasurable::TooDeep) => return Err(PlacementProblemKind::TooDeep(name())),
            Err(Unmeasurable::Loop(names)) => return Err(loop_problem(host, &names)),
        };
        let cells = host.placed[placement].cells(IVec3::new(prefab.size[0], prefab.size[1], measure.levels));
        let at = host.placed[placement].at;
        let end = at + cells.extent();
        if at.x < 0 || at.y < 0 || end.x > host.size[0] || end.y > host.size[1] {
            let extent = cells.extent().truncate().into();
            return Err(PlacementProblemKind::SticksOut { prefab: name(), at: [at.x, at.y], extent, size: host.size });
        }
        if at.z < 0 || end.z > Size::MAX_LEVELS {
            return Err(PlacementProblemKind::TooHigh(name()));
        }
        if earlier.saturating_add(measure.expansion) > MAX_EXPANSION {
            return Err(PlacementProblemKind::TooLarge(name()));
        }
        if measure.expansion > limit_of(prefab) {
            return Err(PlacementProblemKind::TooLargeAWhole(name()));
        }
        Ok(measure.expansion)
    }

    fn measure(&mut self, prefab: &'a Section) -> Result<PrefabSize, Unmeasurable<'a>> {
        let name = prefab.name.as_str();
        if let Some(start) = self.open.iter().position(|open| *open == name) {
            return Err(Unmeasurable::Loop([&self.open[start..], &[name]].concat()));
        }
        let known = self.measures.get(name).copied();
        if self.open.len() + known.map_or(0, |measure| measure.depth) >= MAX_DEPTH {
            return Err(Unmeasurable::TooDeep);
        }
        if let Some(measure) = known {
            return Ok(measure);
        }
        self.open.push(name);
        let measured = self.measure_contents(prefab);
        self.open.pop();
        let measure = measured?;
        self.measures.insert(name, measure);
        Ok(measure)
    }

    fn measure_contents(&mut self, prefab: &'a Section) -> Result<PrefabSize, Unmeasurable<'a>> {
        let [width, depth] = prefab.size.map(|side| u64::from(side.unsigned_abs()));
        let ground = if prefab.ground.is_some() { width * depth } else { 0 };
        let derived =
            prefab.terrain.most_parts(prefab.size) + 4 * prefab.buildings.iter().map(Building::cell_count).sum::<u64>();
        let own = 1 + ground + derived + (prefab.parts.len() + prefab.markers.len() + prefab.entities.len()) as u64;
        let mut total = PrefabSize { levels: prefab.levels(), depth: 0, expansion: own };
        for placement in &prefab.placed {
            let mut largest = 1;
            for inner in self.called_any(&placement.any) {
                let measure = self.measure(inner)?;
                total.levels = total.levels.max(placement.at.z.saturating_add(measure.levels));
                total.depth = total.depth.max(measure.depth + 1);
                largest = measure.expansion.max(largest);
            }
            total.expansion = total.expansion.saturating_add(largest);
        }
        Ok(total)
    }

    /// A prefab's width, depth and levels, with the prefabs in it. None if it holds itself.
    pub(crate) fn extent(&mut self, prefab: &'a Section) -> Option<IVec3> {
        Some(IVec3::new(prefab.size[0], prefab.size[1], self.measure(prefab).ok()?.levels))
    }

    /// The cells that any of a placement's alternatives may fill.
    pub(crate) fn cells_of(&mut self, placement: &PrefabPlacement) -> Option<CellBox> {
        let extents = self.called_any(&placement.any).into_iter().filter_map(|prefab| self.extent(prefab));
        Some(placement.cells(extents.reduce(IVec3::max)?))
    }

    /// Whether a prefab can be laid, and comes to no more than so many parts.
    pub(crate) fn is_sound(&mut self, prefab: &'a Section, limit: u64) -> bool {
        self.measure(prefab).is_ok_and(|measure| measure.expansion <= limit.min(limit_of(prefab)))
    }
}

fn limit_of(prefab: &Section) -> u64 {
    if matches!(prefab.prefab, Some(PrefabKind::Whole { .. })) { MAX_WHOLE } else { MAX_EXPANSION }
}

/// `names` begins and ends with the same prefab.
fn loop_problem(host: &Section, names: &[&str]) -> PlacementProblemKind {
    match names.iter().position(|name| *name == host.name) {
        Some(own) if host.prefab.is_some() => {
            let from_host = names[own..].iter().chain(&names[1..=own]);
            PlacementProblemKind::HoldsItself(from_host.map(|name| format!("`{name}`")).collect())
        }
        _ => PlacementProblemKind::HoldsALoop(names[0].to_owned()),
    }
}

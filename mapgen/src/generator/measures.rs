//! What a layout is like: how its fronts face, how its lines run, and how much of it is raised.

use std::collections::BTreeMap;

use glam::IVec2;
use loftworks_voxel::{Placement, Side};

use super::Generator;
use crate::Section;
use crate::footprint::{beside, footprint, is_in_footprint};

/// How the lines with each label run.
pub(crate) type LinePattern = BTreeMap<String, LineShape>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LineShape {
    /// How often it leaves by each side of the map.
    ends: [u32; 4],
    /// How many it has of three ways, and of four.
    junctions: [u32; 2],
}

/// So many out of so many.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fraction {
    pub part: u64,
    pub whole: u64,
}

/// One module of a layout.
struct LaidModule<'a> {
    section: &'a Section,
    level: i32,
    labels: [Option<&'a str>; 4],
}

/// A layout, module by module.
pub(crate) struct MeasuredLayout<'a> {
    generator: &'a Generator,
    modules: BTreeMap<[i32; 2], LaidModule<'a>>,
}

impl<'a> MeasuredLayout<'a> {
    pub fn new(generator: &'a Generator, layout: &[Placement]) -> Self {
        let module = generator.location().module;
        let mut modules = BTreeMap::new();
        for placement in layout.iter().filter(|placement| !placement.overlay) {
            let section = &**generator.stamps[&placement.section].section();
            let size = section.size.map(|cells| cells / module);
            for own in footprint([0, 0], size) {
                let labels = Side::ALL.map(|side| {
                    let side = placement.orient.inverse().side(side);
                    let along = own[usize::from(side.offset().y == 0)] as usize;
                    let is_inner = is_in_footprint([0, 0], size, beside(own, side));
                    if is_inner { None } else { section.edges.label(side, along) }
                });
                let turned = placement.orient.square(IVec2::from(own).extend(0), size.into()).truncate();
                let level = placement.level + section.terrain.level;
                modules.insert(
                    (IVec2::from(placement.at) / module + turned).into(),
                    LaidModule { section, level, labels },
                );
            }
        }
        Self { generator, modules }
    }

    /// The edges that face as the location's rules ask, of those that are asked to.
    pub fn fronts(&self) -> Fraction {
        let location = self.generator.location();
        let mut facing = Fraction::default();
        for (&at, module) in &self.modules {
            for (side, label) in Side::ALL.into_iter().zip(module.labels) {
                let rules = location.front_rules();
                let words = rules.filter(|[front, _]| Some(front.as_str()) == label).map(|[_, word]| word);
                let is_faced = |section: &Section| words.clone().any(|word| section.answers_to(word));
                if words.clone().count() > 0 && !is_faced(module.section) {
                    facing.part +=
                        u64::from(self.modules.get(&beside(at, side)).is_some_and(|other| is_faced(other.section)));
                    facing.whole += 1;
                }
            }
        }
        facing
    }

    pub fn line_pattern(&self) -> LinePattern {
        let mut pattern = LinePattern::new();
        for line in self.generator.location().all_lines() {
            let mut ends = [0; 4];
            let mut junctions = [0; 2];
            for (&at, module) in &self.modules {
                let sides = Side::ALL.into_iter().filter(|&side| module.labels[side as usize] == Some(&line.label));
                for side in sides.clone().filter(|&side| !self.modules.contains_key(&beside(at, side))) {
                    ends[side as usize] += 1;
                }
                if let Some(more) = sides.count().checked_sub(3) {
                    junctions[more] += 1;
                }
            }
            pattern.insert(line.label.clone(), LineShape { ends, junctions });
        }
        pattern
    }

    /// The modules that lie off the commonest level.
    pub fn off_level(&self) -> Fraction {
        let mut counts: BTreeMap<i32, u64> = BTreeMap::new();
        for module in self.modules.values() {
            *counts.entry(module.level).or_default() += 1;
        }
        let whole = self.modules.len() as u64;
        Fraction { part: whole - counts.into_values().max().unwrap_or(0), whole }
    }
}

//! How a location plays, in figures with their margins.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use loftworks_mapgen::{Aims, Measure};
use serde::{Deserialize, Serialize};

use super::{Estimate, Sample};

/// Among dozens of sections some differ by chance, so an effect is marked only at this many standard errors.
const REAL_EFFECT: f64 = 3.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub location: String,
    pub mission: String,
    pub battles: usize,
    pub measures: BTreeMap<Measure, Estimate>,
    /// The deadliest first.
    pub sections: Vec<SectionFigures>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SectionFigures {
    pub section: String,
    pub placements: usize,
    pub deaths_per_placement: Estimate,
    /// The points that one more of it adds to the attackers' percentage. None if nearly every map has as many.
    pub effect: Option<Estimate>,
}

impl SectionFigures {
    pub fn has_real_effect(&self) -> bool {
        self.effect.is_some_and(|effect| effect.errors_above(0.0).abs() >= REAL_EFFECT)
    }

    pub fn written_effect(&self) -> String {
        self.effect.map(|effect| format!("{:+.0} ± {:.0}", effect.value, effect.margin)).unwrap_or_default()
    }
}

/// How a measure stands to its aim.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Verdict {
    pub measure: Measure,
    pub aim: [u16; 2],
    pub measured: Estimate,
    pub is_met: bool,
}

impl Verdict {
    pub(super) fn new(measure: Measure, aim: [u16; 2], measured: Estimate) -> Self {
        Self { measure, aim, measured, is_met: (f64::from(aim[0])..=f64::from(aim[1])).contains(&measured.value) }
    }

    /// Whether it lies within a standard error of an end that it could pass.
    pub(super) fn is_doubtful(&self) -> bool {
        let can_be_passed = |end: &&u16| **end > 0 && !(self.measure.is_share() && **end >= 100);
        self.aim.iter().filter(can_be_passed).any(|&end| self.measured.errors_above(end.into()).abs() < 1.0)
    }

    /// Whether its margin is no wider than its aim.
    pub(super) fn is_precise(&self) -> bool {
        2.0 * self.measured.margin <= f64::from(self.aim[1].saturating_sub(self.aim[0]))
    }

    pub fn written_aim(&self) -> String {
        format!("{} to {}{}", self.aim[0], self.aim[1], if self.measure.is_share() { "%" } else { "" })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_close = self.aim.iter().any(|&end| (self.measured.value - f64::from(end)).abs() <= self.measured.margin);
        let doubt = if is_close { ", by less than its margin" } else { "" };
        let measured = self.measured.written(self.measure.is_share());
        write!(
            f,
            "{}: {measured} {} the aim of {}{doubt}",
            self.measure,
            if self.is_met { "meets" } else { "misses" },
            self.written_aim()
        )
    }
}

pub(super) fn measured(samples: &[Sample], measure: Measure) -> Option<Estimate> {
    let parts: Vec<[f64; 2]> = samples.iter().filter_map(|sample| sample.part_in(measure)).collect();
    if matches!(measure, Measure::AttackersWin | Measure::OutOfTime) {
        Estimate::of_share(parts.iter().filter(|part| part[0] > 0.0).count(), parts.len())
    } else {
        Estimate::of_ratio(&parts)
    }
}

/// How a measure rises with one more of something on a map.
pub(super) fn effect(samples: &[Sample], measure: Measure, count: impl Fn(&Sample) -> usize) -> Option<Estimate> {
    let pair = |sample: &Sample| {
        sample.part_in(measure).filter(|part| part[1] > 0.0).map(|[above, below]| [count(sample) as f64, above / below])
    };
    Estimate::of_slope(&samples.iter().filter_map(pair).collect::<Vec<_>>())
}

pub(super) fn section_names(samples: &[Sample]) -> BTreeSet<&String> {
    samples.iter().flat_map(|sample| sample.sections.keys()).collect()
}

impl Figures {
    pub(crate) fn of(location: &str, mission: &str, samples: &[Sample]) -> Self {
        let mut sections = Vec::new();
        for name in section_names(samples) {
            let placed = samples.iter().filter_map(|sample| sample.sections.get(name));
            let deaths: Vec<[f64; 2]> =
                placed.clone().map(|section| [section.deaths.len() as f64, section.placements as f64]).collect();
            let Some(deaths_per_placement) = Estimate::of_rate(&deaths) else { continue };
            sections.push(SectionFigures {
                section: name.clone(),
                placements: placed.map(|section| section.placements).sum(),
                deaths_per_placement,
                effect: effect(samples, Measure::AttackersWin, |sample| sample.placements(name)),
            });
        }
        sections.sort_by(|one, other| other.deaths_per_placement.value.total_cmp(&one.deaths_per_placement.value));
        Self {
            location: location.to_owned(),
            mission: mission.to_owned(),
            battles: samples.iter().filter(|sample| sample.battle.is_some()).count(),
            measures: Measure::ALL
                .into_iter()
                .filter_map(|measure| Some((measure, measured(samples, measure)?)))
                .collect(),
            sections,
        }
    }

    pub fn subject(&self) -> String {
        format!("`{}` in `{}`", self.mission, self.location)
    }

    pub fn section(&self, name: &str) -> Option<&SectionFigures> {
        self.sections.iter().find(|section| section.section == name)
    }

    /// An aim that could not be measured, as first contact cannot where there never is one, is missed.
    pub fn verdicts(&self, aims: Aims) -> Vec<Verdict> {
        let verdict = |(measure, aim)| match self.measures.get(&measure) {
            Some(&measured) => Verdict::new(measure, aim, measured),
            None => Verdict { measure, aim, measured: Estimate { value: 0.0, margin: 0.0 }, is_met: false },
        };
        aims.stated().map(verdict).collect()
    }
}

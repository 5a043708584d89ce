//! The changes to a location that tuning tries, the likeliest first.

use std::fmt;

use loftworks_mapgen::{Kit, Location, Measure};
use serde::Serialize;

use super::Sample;
use super::figures::effect;

/// About how many points of the attackers' percentage a tenth more defenders cost.
const POINTS_PER_TENTH: f64 = 9.0;
/// The most that a location may ask for.
const MAX_DEFENDERS: i64 = 200;
/// In cells.
const DISTANCE_STEP: i64 = 4;
/// The most sections that one move makes commoner, and rarer, and the standard errors of effect that they need.
const REWEIGHED: usize = 3;
const PROMISING: f64 = 1.0;

/// A kind of number that tuning may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Knob {
    Defenders,
    Distance,
    Weights,
    Limits,
}

impl Knob {
    pub const ALL: [(Self, &str); 4] = [
        (Self::Defenders, "defenders"),
        (Self::Distance, "distance"),
        (Self::Weights, "weights"),
        (Self::Limits, "limits"),
    ];
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// Within the location.
    pub path: Vec<String>,
    pub what: String,
    pub from: i64,
    pub to: i64,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} to {}", self.what, self.from, self.to)
    }
}

fn change(path: &[&str], what: String, from: impl Into<i64>, to: i64) -> Change {
    Change { path: path.iter().map(|&key| key.to_owned()).collect(), what, from: from.into(), to }
}

/// A location as it stands in a search, and how it was found to play.
pub(super) struct Standing<'a> {
    pub location: &'a Location,
    pub kit: &'a Kit,
    pub mission: &'a str,
    pub defenders: u16,
    /// The number before tuning, which is never more than halved or doubled.
    pub first_defenders: u16,
    pub samples: &'a [Sample],
}

impl Standing<'_> {
    /// The moves that may raise a measure by `gap`, or lower it if that is below 0.
    pub fn moves(&self, measure: Measure, gap: f64) -> Vec<(Knob, Vec<Change>)> {
        let mut moves = Vec::new();
        let one_defender = POINTS_PER_TENTH * 10.0 / f64::from(self.defenders);
        if measure == Measure::AttackersWin {
            let step = (gap.abs() / one_defender).round().max(1.0) as i64;
            for step in [step, (step + 1) / 2] {
                moves.push((Knob::Defenders, self.with_defenders(-step * gap.signum() as i64)));
            }
        }
        if measure == Measure::FirstContact {
            moves.push((Knob::Distance, self.with_distance(DISTANCE_STEP * gap.signum() as i64)));
        }
        moves.push((Knob::Weights, self.reweighed(measure, gap.signum())));
        moves.push((Knob::Limits, self.with_a_limit_moved(measure, gap.signum())));
        if measure != Measure::FirstContact && measure != Measure::Cover {
            moves.extend([DISTANCE_STEP, -DISTANCE_STEP].map(|step| (Knob::Distance, self.with_distance(step))));
        }
        moves.retain(|(_, changes)| changes.iter().any(|change| change.from != change.to));
        moves
    }

    fn with_defenders(&self, more: i64) -> Vec<Change> {
        let first = i64::from(self.first_defenders);
        let most = (2 * first).clamp(1, MAX_DEFENDERS);
        let count = (i64::from(self.defenders) + more).clamp((first / 2).clamp(1, most), most);
        vec![change(&["defenders", self.mission], format!("Defenders in `{}`", self.mission), self.defenders, count)]
    }

    fn with_distance(&self, more: i64) -> Vec<Change> {
        let Some(deployment) = self.location.deployment else { return Vec::new() };
        let distance = (i64::from(deployment.distance) + more).max(0);
        vec![change(
            &["deployment", "distance"],
            "The distance between the sides".into(),
            deployment.distance,
            distance,
        )]
    }

    /// By how many standard errors more of the sections that answer to a word move a measure the wanted way.
    fn promise(&self, word: &str, measure: Measure, way: f64) -> f64 {
        let answers = |name: &str| self.kit.sections.get(name).is_some_and(|section| section.answers_to(word));
        let count = |sample: &Sample| {
            sample.sections.iter().filter(|(name, _)| answers(name)).map(|(_, section)| section.placements).sum()
        };
        effect(self.samples, measure, count).map_or(0.0, |effect| way * effect.errors_above(0.0))
    }

    /// No weight falls below 1, and one of 0 stays so, since that is a rule.
    fn reweighed(&self, measure: Measure, way: f64) -> Vec<Change> {
        let weighted = self.location.table.iter().enumerate().filter(|(_, row)| row.weight > 0);
        let mut rows: Vec<_> =
            weighted.map(|(index, row)| (self.promise(&row.section, measure, way), index, row)).collect();
        rows.sort_by(|one, other| other.0.total_cmp(&one.0));
        let commoner =
            rows.iter().filter(|(promise, _, row)| *promise >= PROMISING && row.weight < 1000).take(REWEIGHED);
        let rarer =
            rows.iter().rev().filter(|(promise, _, row)| *promise <= -PROMISING && row.weight > 1).take(REWEIGHED);
        let mut changes = Vec::new();
        for (promise, index, row) in commoner.chain(rarer) {
            let weight = if *promise > 0.0 { (2 * row.weight).min(1000) } else { row.weight / 2 };
            changes.push(change(
                &["table", &index.to_string(), "weight"],
                format!("The weight of `{}`", row.section),
                row.weight,
                weight.into(),
            ));
        }
        changes
    }

    /// No limit falls below 1 or below its least.
    fn with_a_limit_moved(&self, measure: Measure, way: f64) -> Vec<Change> {
        let rows =
            self.location.table.iter().enumerate().map(|(index, row)| ("table", index, &row.section, row.min, row.max));
        let limits = self
            .location
            .limits
            .iter()
            .enumerate()
            .map(|(index, limit)| ("limit", index, &limit.tag, limit.min, limit.max));
        let mut best = Vec::new();
        let mut best_promise = PROMISING;
        for (key, index, word, least, most) in rows.chain(limits) {
            let Some(most) = most.filter(|&most| most > 0) else { continue };
            let promise = self.promise(word, measure, way);
            if promise.abs() > best_promise && (promise > 0.0 || most > least.max(1)) {
                let moved = i64::from(most) + promise.signum() as i64;
                best = vec![change(&[key, &index.to_string(), "max"], format!("The most of `{word}`"), most, moved)];
                best_promise = promise.abs();
            }
        }
        best
    }
}

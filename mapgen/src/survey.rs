//! What a location makes over many seeds.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Body, Cell, Cover, Direction, Map, MarkerKind, Medium, Seed, Tile};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Failure, Generated, Generator, Rejection, Request};

/// How many standing places are tried against each other for the longest sight line.
const SIGHT_SAMPLE: usize = 200;

/// What a location makes over many seeds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// The location's name.
    pub location: String,
    /// The first seed.
    pub first_seed: Seed,
    /// How many seeds were tried.
    pub seeds: u64,
    /// Those that gave no map.
    pub failed: Vec<SurveyFailure>,
    /// Attempts thrown away on the way to a map, by cause.
    pub rejections: BTreeMap<Rejection, u64>,
    /// How many different layouts there were.
    pub distinct_layouts: usize,
    /// Each section's share of the maps, in the table's order.
    pub sections: Vec<Share>,
    /// The percentage of standing places with cover on some side.
    pub cover_density: Option<Range>,
    /// The longest line between the eyes of two standing units, in cells, among a sample of 200 places.
    pub longest_sight_line: Option<Range>,
    /// The shortest walk from the landing zone to a spawn, in cells of plain ground.
    pub walking_distance: Option<Range>,
}

/// A seed that gave no map.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SurveyFailure {
    /// The seed.
    pub seed: Seed,
    /// Why.
    #[serde(flatten)]
    pub failure: Failure,
}

/// How often a section appeared, beside how often its weight asks for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The section's name.
    pub section: String,
    /// Its percentage of the table's weight.
    pub weight: f64,
    /// Its percentage of the sections laid.
    pub actual: f64,
    /// How many were laid.
    pub count: u64,
    /// The first seed whose map has it.
    pub seed: Option<Seed>,
}

/// One measure over all the maps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Range {
    /// The least.
    pub min: Extreme,
    /// The mean.
    pub mean: f64,
    /// The greatest.
    pub max: Extreme,
}

/// A value and the first seed that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Extreme {
    /// The value.
    pub value: f64,
    /// The seed.
    pub seed: Seed,
}

/// All that is kept of one map.
struct Sample {
    seed: Seed,
    rejections: Vec<Rejection>,
    layout_hash: u64,
    /// By position among the location's distinct sections.
    uses: Vec<u64>,
    cover_density: Option<f64>,
    longest_sight_line: Option<f64>,
    walking_distance: Option<f64>,
}

impl Generator {
    /// Generates `count` maps on all cores, with seeds counting up from the request's, and calls `progress`
    /// after each. If the request is cancelled, the survey covers the seeds that were finished.
    pub fn survey(&self, request: &Request, count: u64, progress: impl Fn() + Sync) -> Survey {
        let mut weights: Vec<(&str, u64)> = Vec::new();
        for entry in &self.location().table {
            match weights.iter_mut().find(|(name, _)| *name == entry.section) {
                Some((_, weight)) => *weight += u64::from(entry.weight),
                None => weights.push((&entry.section, entry.weight.into())),
            }
        }
        let try_seed = |number: u64| {
            let seed = Seed(request.seed.0.wrapping_add(number));
            let outcome = self.run(&Request { seed, ..request.clone() });
            progress();
            let outcome = outcome
                .map(|generated| Sample::new(seed, generated, &weights))
                .map_err(|failure| SurveyFailure { seed, failure: Failure { partial: Vec::new(), ..*failure } });
            (!request.cancel.is_cancelled())
                .then(|| outcome.map_or_else(rayon::iter::Either::Right, rayon::iter::Either::Left))
        };
        let (samples, failed): (Vec<Sample>, Vec<SurveyFailure>) =
            (0..count).into_par_iter().map(try_seed).while_some().collect();

        let mut rejections = BTreeMap::new();
        samples
            .iter()
            .flat_map(|sample| &sample.rejections)
            .for_each(|&cause| *rejections.entry(cause).or_insert(0) += 1);
        let (all_weight, all_uses) =
            (weights.iter().map(|(_, weight)| weight).sum(), samples.iter().flat_map(|sample| &sample.uses).sum());
        let share = |(index, &(section, weight)): (usize, &(&str, u64))| {
            let count = samples.iter().map(|sample| sample.uses[index]).sum();
            let seed = samples.iter().find(|sample| sample.uses[index] > 0).map(|sample| sample.seed);
            Share {
                section: section.to_owned(),
                weight: percent(weight, all_weight),
                actual: percent(count, all_uses),
                count,
                seed,
            }
        };
        Survey {
            location: self.name().to_owned(),
            first_seed: request.seed,
            seeds: (samples.len() + failed.len()) as u64,
            failed,
            rejections,
            distinct_layouts: samples.iter().map(|sample| sample.layout_hash).collect::<BTreeSet<_>>().len(),
            sections: weights.iter().enumerate().map(share).collect(),
            cover_density: range(&samples, |sample| sample.cover_density),
            longest_sight_line: range(&samples, |sample| sample.longest_sight_line),
            walking_distance: range(&samples, |sample| sample.walking_distance),
        }
    }
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn range(samples: &[Sample], measure: impl Fn(&Sample) -> Option<f64>) -> Option<Range> {
    let values: Vec<Extreme> =
        samples.iter().filter_map(|sample| Some(Extreme { value: measure(sample)?, seed: sample.seed })).collect();
    let first_least =
        |sign: f64| values.iter().copied().min_by(|one, other| (sign * one.value).total_cmp(&(sign * other.value)));
    Some(Range {
        min: first_least(1.0)?,
        mean: values.iter().map(|one| one.value).sum::<f64>() / values.len() as f64,
        max: first_least(-1.0)?,
    })
}

impl Sample {
    fn new(seed: Seed, Generated { map, rejections, .. }: Generated, sections: &[(&str, u64)]) -> Self {
        let layout = serde_json::to_vec(&map.layout).expect("a layout has only keys that JSON allows");
        let counted = || map.layout.iter().filter(|laid| !laid.overlay || laid.level > 0);
        let uses = sections.iter().map(|(name, _)| counted().filter(|laid| laid.section == *name).count() as u64);
        let footings: Vec<Cell> = map.size().cells().filter(|&cell| map.can_stand(cell)).collect();
        let has_cover = |&&cell: &&Cell| {
            Direction::ALL.into_iter().step_by(2).any(|direction| map.cover(cell, direction) != Cover::None)
        };
        Self {
            seed,
            rejections,
            layout_hash: xxhash_rust::xxh3::xxh3_64(&layout),
            uses: uses.collect(),
            cover_density: Some(percent(footings.iter().filter(has_cover).count() as u64, footings.len() as u64)),
            longest_sight_line: longest_sight_line(&map, &footings, seed),
            walking_distance: walking_distance(&map),
        }
    }
}

fn longest_sight_line(map: &Map, footings: &[Cell], seed: Seed) -> Option<f64> {
    let mut dice = seed.dice("survey");
    let eyes: Vec<_> =
        (0..SIGHT_SAMPLE).filter_map(|_| dice.pick(footings)).map(|&cell| map.eyes(Body::standing(cell))).collect();
    let mut longest = None;
    for (index, &from) in eyes.iter().enumerate() {
        for &to in &eyes[..index] {
            let squared = Some((to - from).as_i64vec3().length_squared());
            if squared > longest && !map.blocked(Medium::Sight, from, to) {
                longest = squared;
            }
        }
    }
    longest.map(|squared| squared.isqrt() as f64 / f64::from(Cell::UNITS.x))
}

fn walking_distance(map: &Map) -> Option<f64> {
    let marked = |kind| map.markers.iter().filter(move |marker| marker.kind == kind).map(|marker| marker.cell);
    let reachable = map.reachable(&marked(MarkerKind::Landing).collect::<Vec<_>>(), u32::MAX, |_| false);
    marked(MarkerKind::Spawn)
        .filter_map(|cell| reachable.cost(cell))
        .min()
        .map(|cost| f64::from(cost) / f64::from(Tile::PLAIN_COST))
}

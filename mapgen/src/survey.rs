//! What a location makes over many seeds.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Body, Cell, Cover, Direction, Map, MarkerKind, Medium, Point, Seed, Tile};
use rayon::iter::Either;
use rayon::prelude::*;
use serde::Serialize;

use crate::generator::{Fraction, LinePattern, MeasuredLayout};
use crate::share_causes::Usage;
use crate::{Failure, Generated, Generator, Rejection, Request};

/// How many standing cells are tried against each other for the longest sight line.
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
    /// The percentage of standing cells with cover on some side.
    pub cover_density: Option<Range>,
    /// The longest line between the eyes of two standing units, in cells, among a sample of 200 cells.
    pub longest_sight_line: Option<Range>,
    /// How far a standing unit sees along the ground, in cells: the mean over those cells and eight directions.
    pub usual_sight_line: Option<Range>,
    /// The shortest walk from the landing zone to a spawn, in cells of plain ground.
    pub walking_distance: Option<Range>,
    /// How many maps follow each of the location's plans.
    #[doc(hidden)]
    pub plans: BTreeMap<String, u64>,
    /// The percentage of fronts that face as they must or should, if there are any.
    #[doc(hidden)]
    pub fronts_facing: Option<f64>,
    /// The percentage of maps in the commonest pattern of lines, by the sides that they reach and their junctions.
    #[doc(hidden)]
    pub commonest_lines: Option<f64>,
    /// The percentage of a map's sections, by area, that lie off its commonest level, if there is relief.
    #[doc(hidden)]
    pub off_level: Option<Range>,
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
    /// The percentage of maps that have it.
    #[doc(hidden)]
    pub maps: f64,
    /// Why it appears much more or less often than its weight asks, if it does.
    pub cause: Option<String>,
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
struct MapSample {
    seed: Seed,
    rejections: Vec<Rejection>,
    layout_hash: u64,
    /// By position among the location's distinct sections.
    uses: Vec<u64>,
    cover_density: f64,
    longest_sight_line: Option<f64>,
    usual_sight_line: Option<f64>,
    walking_distance: Option<f64>,
    plan: Option<String>,
    fronts: Fraction,
    lines: LinePattern,
    off_level: f64,
}

impl Generator {
    /// Generates `count` maps on all cores, with seeds counting up from the request's, and calls `progress`
    /// after each. If the request is cancelled, the survey covers the seeds that were finished.
    pub fn survey(&self, request: &Request, count: u64, progress: impl Fn() + Sync) -> Survey {
        let weights = self.section_weights();
        let try_seed = |number: u64| {
            let seed = Seed(request.seed.0.wrapping_add(number));
            let outcome = self.run(&Request { seed, ..request.clone() });
            progress();
            if request.cancel.is_cancelled() {
                return None;
            }
            Some(match outcome {
                Ok(generated) => Either::Left(MapSample::new(self, seed, generated, &weights)),
                Err(mut failure) => {
                    failure.partial = Vec::new();
                    Either::Right(SurveyFailure { seed, failure: *failure })
                }
            })
        };
        let (samples, failed): (Vec<MapSample>, Vec<SurveyFailure>) =
            (0..count).into_par_iter().map(try_seed).while_some().collect();

        let facing: u64 = samples.iter().map(|sample| sample.fronts.part).sum();
        let fronts: u64 = samples.iter().map(|sample| sample.fronts.whole).sum();
        let patterns = counted(samples.iter().map(|sample| &sample.lines).filter(|lines| !lines.is_empty()));
        let has_relief = self.location().relief.is_some();
        Survey {
            location: self.name().to_owned(),
            first_seed: request.seed,
            seeds: (samples.len() + failed.len()) as u64,
            failed,
            rejections: counted(samples.iter().flat_map(|sample| &sample.rejections).copied()),
            plans: counted(samples.iter().filter_map(|sample| sample.plan.clone())),
            fronts_facing: if fronts > 0 { Some(percent(facing, fronts)) } else { None },
            commonest_lines: patterns.into_values().max().map(|most| percent(most, samples.len() as u64)),
            off_level: if has_relief { range(&samples, |sample| Some(sample.off_level)) } else { None },
            distinct_layouts: samples.iter().map(|sample| sample.layout_hash).collect::<BTreeSet<_>>().len(),
            sections: shares(self, &weights, &samples),
            usual_sight_line: range(&samples, |sample| sample.usual_sight_line),
            cover_density: range(&samples, |sample| Some(sample.cover_density)),
            longest_sight_line: range(&samples, |sample| sample.longest_sight_line),
            walking_distance: range(&samples, |sample| sample.walking_distance),
        }
    }

    /// The table's distinct sections, in order, each with the weight of all its rows.
    fn section_weights(&self) -> Vec<(&str, u64)> {
        let mut weights: Vec<(&str, u64)> = Vec::new();
        for entry in &self.location().table {
            match weights.iter_mut().find(|(name, _)| *name == entry.section) {
                Some((_, weight)) => *weight += u64::from(entry.weight),
                None => weights.push((&entry.section, entry.weight.into())),
            }
        }
        weights
    }
}

fn shares(generator: &Generator, weights: &[(&str, u64)], samples: &[MapSample]) -> Vec<Share> {
    let all_weight = weights.iter().map(|(_, weight)| weight).sum();
    let all_uses = samples.iter().flat_map(|sample| &sample.uses).sum();
    let usage = Usage {
        location: generator.location(),
        sections: weights.iter().map(|(name, _)| generator.section(name)).collect(),
        maps: samples.iter().map(|sample| &sample.uses[..]).collect(),
    };
    let mut shares = Vec::new();
    for (index, &(section, weight)) in weights.iter().enumerate() {
        let count = samples.iter().map(|sample| sample.uses[index]).sum();
        shares.push(Share {
            section: section.to_owned(),
            weight: percent(weight, all_weight),
            actual: percent(count, all_uses),
            cause: usage.cause(index, percent(weight, all_weight), percent(count, all_uses)),
            count,
            maps: percent(samples.iter().filter(|sample| sample.uses[index] > 0).count() as u64, samples.len() as u64),
            seed: samples.iter().find(|sample| sample.uses[index] > 0).map(|sample| sample.seed),
        });
    }
    shares
}

fn counted<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, u64> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    counts
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn range(samples: &[MapSample], measure: impl Fn(&MapSample) -> Option<f64>) -> Option<Range> {
    let values: Vec<Extreme> =
        samples.iter().filter_map(|sample| Some(Extreme { value: measure(sample)?, seed: sample.seed })).collect();
    // `max_by` would give the last seed among equals.
    let min = *values.iter().min_by(|one, other| one.value.total_cmp(&other.value))?;
    let max = *values.iter().min_by(|one, other| other.value.total_cmp(&one.value))?;
    let mean = values.iter().map(|one| one.value).sum::<f64>() / values.len() as f64;
    Some(Range { min, mean, max })
}

impl MapSample {
    fn new(generator: &Generator, seed: Seed, generated: Generated, sections: &[(&str, u64)]) -> Self {
        let Generated { map, rejections, plan, .. } = generated;
        let measured = MeasuredLayout::new(generator, &map.layout);
        let off_level = measured.off_level();
        let layout = serde_json::to_vec(&map.layout).expect("a layout has only keys that JSON allows");
        let counted = || {
            map.layout
                .iter()
                .filter(|laid| !laid.overlay || (laid.level > 0 && !generator.location().script.is_empty()))
        };
        let uses = sections.iter().map(|(name, _)| counted().filter(|laid| laid.section == *name).count() as u64);
        let footings: Vec<Cell> = map.size().cells().filter(|&cell| map.can_stand(cell)).collect();
        let eyes = sampled_eyes(&map, &footings, seed);
        Self {
            seed,
            rejections,
            layout_hash: xxhash_rust::xxh3::xxh3_64(&layout),
            uses: uses.collect(),
            cover_density: cover_density(&map),
            longest_sight_line: longest_sight_line(&map, &eyes),
            usual_sight_line: usual_sight_line(&map, &eyes),
            walking_distance: walking_distance(&map),
            plan,
            fronts: measured.fronts(),
            lines: measured.line_pattern(),
            off_level: percent(off_level.part, off_level.whole),
        }
    }
}

/// The percentage of standing cells with cover on some side.
#[doc(hidden)]
pub fn cover_density(map: &Map) -> f64 {
    let footings: Vec<Cell> = map.size().cells().filter(|&cell| map.can_stand(cell)).collect();
    let has_cover = |&&cell: &&Cell| {
        Direction::ALL.into_iter().step_by(2).any(|direction| map.cover(cell, direction) != Cover::None)
    };
    percent(footings.iter().filter(has_cover).count() as u64, footings.len() as u64)
}

/// Only from the ground and from storeys, since few ever stand on a roof.
fn usual_sight_line(map: &Map, eyes: &[Point]) -> Option<f64> {
    let mut lengths = Vec::new();
    for &from in eyes.iter().filter(|eye| !map.is_upstairs(eye.cell()) || map.is_indoors(eye.cell())) {
        for way in Direction::ALL.map(Direction::offset) {
            let steps = (1..).take_while(|&steps| map.size().contains(from.cell() + way * steps)).count() as i32;
            let edge = from + way * steps * Cell::UNITS.x;
            let end = map.trace_as(Medium::Sight, from, edge).map_or(edge, |hit| hit.point);
            lengths.push(from.distance(end));
        }
    }
    let mean = lengths.iter().sum::<i64>().checked_div(lengths.len() as i64)?;
    Some(mean as f64 / f64::from(Cell::UNITS.x))
}

fn sampled_eyes(map: &Map, footings: &[Cell], seed: Seed) -> Vec<Point> {
    let mut dice = seed.dice("survey");
    let mut eyes = Vec::new();
    for _ in 0..SIGHT_SAMPLE {
        if let Some(&cell) = dice.pick(footings) {
            eyes.push(map.eyes(Body::standing(cell)));
        }
    }
    eyes
}

fn longest_sight_line(map: &Map, eyes: &[Point]) -> Option<f64> {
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

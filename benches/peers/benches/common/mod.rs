//! Timing and maps for every benchmark.

use std::time::Instant;

use loftworks_assets::Project;
use loftworks_mapgen::Request;
use loftworks_voxel::{Map, Seed};

/// Runs the contenders in turn, round after round, so that each meets the same machine. Returns each one's best seconds.
pub fn race<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            let start = Instant::now();
            contender();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

/// A bundled location's map, so many cells square.
pub fn map(project: &Project, location: &str, side: i32, seed: u64) -> Map {
    project.location(location).unwrap().run(&Request::new(Seed(seed)).sized(Some([side; 2]))).unwrap().map
}

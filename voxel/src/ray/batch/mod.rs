//! Many rays at once, one in each vector lane.
//!
//! It is the sweep, turned inside out. Rays wait in two queues: one to have their next slabs checked against the
//! columns, and one to have a cell that was offered tested exactly. Each step is a loop with no branch over a whole
//! queue, which the compiler turns into whatever vector instructions the processor has.

mod capped;
mod queue;
mod steps;

use fearless_simd::{Level, Simd, dispatch};

use queue::{Fit, LANES, Queue, ROOM, Stage};

use super::{Medium, Solids, Walker};
use crate::{Map, Point};

/// Fewer rays than this do not fill the lanes.
const FEWEST: usize = 64;

impl Walker {
    /// Whether each of the rays is stopped, traced on this thread. It fills as many answers as there are rays.
    pub fn find_blocked(self, map: &Map, medium: Medium, rays: &[[Point; 2]], answers: &mut [bool]) {
        let one_ray = |[from, to]: [Point; 2]| self.blocked(map, medium, from, to);
        if self == Self::Reference || rays.len() < FEWEST {
            for (ray, answer) in rays.iter().zip(answers) {
                *answer = one_ray(*ray);
            }
            return;
        }
        let level = if self == Self::Fastest { Level::new() } else { four_lanes() };
        // A ray's number must fit a lane.
        for (rays, answers) in rays.chunks(1 << 30).zip(answers.chunks_mut(1 << 30)) {
            Batch { solids: map.solids(medium), rays, answers, one_ray: &one_ray }.run(level);
        }
    }
}

/// The vectors that nearly every processor has.
fn four_lanes() -> Level {
    // The baseline of x86-64 cannot pack lanes.
    #[cfg(target_arch = "x86_64")]
    if let Some(sse4) = Level::new().as_sse4_2() {
        return Level::Sse4_2(sse4);
    }
    Level::baseline()
}

struct Batch<'a> {
    solids: &'a Solids,
    rays: &'a [[Point; 2]],
    answers: &'a mut [bool],
    /// For the few rays that lanes do not suit: steep ones, and those with an end off the map.
    one_ray: &'a dyn Fn([Point; 2]) -> bool,
}

impl Batch<'_> {
    fn run(self, level: Level) {
        dispatch!(level, simd => self.run_with(simd))
    }

    #[inline(always)]
    fn run_with(self, simd: impl Simd) {
        let Self { solids, rays, answers, one_ray } = self;
        let grid = steps::Grid::new(solids);
        let [mut sweeping, mut testing] = [Queue::EMPTY; 2];
        let count = rays.len().min(answers.len());
        answers[..count].fill(false);
        let mut next = 0;
        while next < count || sweeping.len() + testing.len() > 0 {
            let room = ROOM - testing.len();
            let first_new = sweeping.len();
            // Whole vectors, with some room left for the rays that need two lanes.
            let new = ((room - first_new) * 7 / 8 / LANES * LANES).min(count - next);
            sweeping.push(next, &rays[next..next + new]);
            next += new;
            steps::set_out(&grid, &mut sweeping, first_new);
            for lane in (first_new..first_new + new).rev() {
                let fit = sweeping.stage[lane];
                if fit == Fit::OneLane as i32 {
                    continue;
                }
                if fit == Fit::TwoLanes as i32 && sweeping.len() < room {
                    sweeping.push_beside(lane);
                } else {
                    let ray = sweeping.ray[lane] as usize;
                    answers[ray] = one_ray(rays[ray]);
                    sweeping.remove(lane);
                }
            }

            steps::sweep(&grid, &mut sweeping);
            sweeping.sort(simd, &mut testing, [Stage::Sweeping, Stage::Testing], answers);
            for _ in 0..2 {
                steps::test(&grid, &mut testing);
                testing.sort(simd, &mut sweeping, [Stage::Testing, Stage::Sweeping], answers);
            }
        }
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;
    use crate::{Cell, Orient, Part, Seed, Shape, Size, Slot, Tile, Tileset};

    /// The other tests come only through this processor's widest vectors, and through four lanes.
    #[test]
    fn every_width_of_vector_gives_the_answers_of_single_rays() {
        let mut dice = Seed(1).dice("widths");
        let tiles =
            Tileset::new(vec![Tile::new("rock", Slot::Object, Shape::from_bits(0x0033_0033_0000_1111))]).unwrap();
        let rock = tiles.id("rock").unwrap();
        let mut map = Map::new(Size::new(30, 24, 3).unwrap(), tiles);
        for cell in map.size().cells() {
            if dice.index(6) == 0 {
                map.set(cell.at(Slot::Object), Some(Part::new(rock, Orient::ALL[dice.index(8)])));
            }
        }
        let extent = (map.size().vector() * Cell::UNITS).to_array();
        let mut end = || Point::from(extent.map(|most| dice.between(0, most / 32) * 32));
        let rays: Vec<[Point; 2]> = (0..20_000).map(|_| [end(), end()]).collect();
        let one_ray = |[from, to]: [Point; 2]| map.blocked(Medium::Shot, from, to);
        let expected: Vec<bool> = rays.iter().copied().map(one_ray).collect();
        assert!(expected.contains(&true) && expected.contains(&false));
        for level in [Some(Level::baseline()), Level::new().as_avx2().map(Level::Avx2)].into_iter().flatten() {
            let mut answers = vec![true; rays.len()];
            Batch { solids: map.solids(Medium::Shot), rays: &rays, answers: &mut answers, one_ray: &one_ray }
                .run(level);
            assert!(answers == expected, "{level:?}");
        }
    }
}

//! The ways in which ground is raised, lowered and smoothed.

use glam::IVec2;
use loftworks_voxel::{Direction, Side};

use super::{Column, Terrain};
use crate::footprint::{footprint, is_in_footprint};

/// The most rounds of smoothing in one call.
const SMOOTHING_ROUNDS: usize = 8;

/// What a stroke does to the columns that it covers.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sculpt {
    /// Up a level, with slopes round it.
    #[default]
    Hill,
    /// Up a level, with cliffs.
    Cliff,
    /// Up one step.
    Dune,
    /// Down a level, with slopes.
    Hollow,
    /// Down a level, with cliffs.
    Pit,
    /// Down two steps, from which a unit can fire.
    Trench,
    /// To the height at which the stroke began.
    Flatten,
    /// Cliffs become slopes.
    Smooth,
}

impl Sculpt {
    /// The height that it gives, in a stroke that began at another. It may be below 0.
    pub fn target(self, start: i32) -> i32 {
        let level_below = (start - 1).div_euclid(Terrain::STEPS) * Terrain::STEPS;
        match self {
            Self::Hill | Self::Cliff => (start / Terrain::STEPS + 1) * Terrain::STEPS,
            Self::Dune => start + 1,
            Self::Hollow | Self::Pit => level_below,
            Self::Trench => start - 2,
            Self::Flatten | Self::Smooth => start,
        }
    }
}

fn beside(at: Column, side: Side, cells: i32) -> Column {
    (IVec2::from(at) + side.offset().truncate() * cells).into()
}

impl Terrain {
    /// Works on some columns of a section of this size, in a stroke that began at the height `start`.
    pub fn sculpt(&mut self, sculpt: Sculpt, columns: &[Column], start: i32, size: [i32; 2]) {
        if sculpt == Sculpt::Smooth {
            return self.smooth(columns, size);
        }
        let target = sculpt.target(start);
        let reach = match sculpt {
            Sculpt::Hill | Sculpt::Dune => target - start.min(self.usual_height()) - 1,
            Sculpt::Hollow => start - target - 1,
            _ => 0,
        };
        for &[x, y] in columns {
            for at in footprint([x - reach, y - reach], [2 * reach + 1; 2]) {
                let distance = (at[0] - x).abs().max((at[1] - y).abs());
                let height = match target.cmp(&start) {
                    std::cmp::Ordering::Greater => self.height(at).max(target - distance),
                    std::cmp::Ordering::Less => self.height(at).min(target + distance),
                    std::cmp::Ordering::Equal => target,
                };
                if is_in_footprint([0, 0], size, at) {
                    self.set_height(at, height);
                }
            }
        }
    }

    fn smooth(&mut self, columns: &[Column], size: [i32; 2]) {
        let is_inside = |at: &Column| is_in_footprint([0, 0], size, *at);
        for _ in 0..SMOOTHING_ROUNDS {
            for at in columns.iter().copied().filter(is_inside) {
                let around = Direction::ALL.map(|way| Column::from(IVec2::from(at) + way.offset().truncate()));
                let heights = || around.into_iter().filter(is_inside).map(|other| self.height(other));
                let (Some(low), Some(high)) = (heights().min(), heights().max()) else { continue };
                let own = self.height(at);
                let height = if high - low > 2 { (low + high) / 2 } else { own.clamp(high - 1, low + 1) };
                self.set_height(at, height.clamp(low, high));
            }
        }
    }

    /// Cuts a ramp, so many cells wide, into the tallest cliff beside a column; of several, that on `side`. Where
    /// the high ground is too narrow for it, it stands out over the low. Returns false if there is no cliff.
    pub fn cut_ramp(&mut self, at: Column, side: Side, width: i32, size: [i32; 2]) -> bool {
        let is_inside = |at: Column| is_in_footprint([0, 0], size, at);
        let fall = |way: Side| (self.height(beside(at, way, 1)) - self.height(at)).abs();
        let ways = Side::ALL.into_iter().filter(|&way| is_inside(beside(at, way, 1)) && fall(way) > 1);
        let Some(way) = ways.max_by_key(|&way| (fall(way), way == side)) else { return false };
        let across = beside(at, way, 1);
        let (foot, up) = if self.height(at) < self.height(across) { (at, way) } else { (across, way.opposite()) };
        let low = self.height(foot);
        let high = self.height(beside(foot, up, 1));

        let run_of = |way: Side, first: Column, height: i32| {
            let cells = (0..).map(|cells| beside(first, way, cells));
            cells.take_while(|&at| is_inside(at) && self.height(at) == height).count() as i32
        };
        let length = high - low - 1;
        let room_above = run_of(up, beside(foot, up, 1), high) - 1;
        let room_below = run_of(up.opposite(), foot, low) - 1;
        let stands_out = (length - room_above).clamp(0, room_below);
        for lane in (0..width).map(|lane| lane - (width - 1) / 2) {
            for step in 1..=length {
                let at = beside(beside(foot, up.turned(1), lane), up, step - stands_out);
                if is_inside(at) {
                    self.set_height(at, low + step);
                }
            }
        }
        true
    }
}

//! What stops a fired round: the parts' shapes, or finer ones that the caller has.

use super::{Ratio, Segment};
use crate::{Map, Medium, Place, Point, Walker};

/// Shapes that stand in for the parts' own, such as those of the game that a map was imported from.
pub trait FinerShapes: std::fmt::Debug + Sync + std::panic::RefUnwindSafe {
    /// The first part on a line, and where it is met.
    fn first_hit(&self, map: &Map, from: Point, to: Point) -> Option<(Place, Point)>;
}

/// The first part on a line, and how far along it is.
pub(crate) fn first_obstacle(map: &Map, finer: Option<&dyn FinerShapes>, line: Segment) -> Option<(Place, Ratio)> {
    let Some(finer) = finer else {
        let touch = Walker::Fastest.walk::<true>(map, Medium::Shot, line)?;
        return Some((map.owner(touch.voxel, Medium::Shot)?, touch.time));
    };
    let (place, point) = finer.first_hit(map, line.from, line.to)?;
    Some((place, Ratio::new(line.from.distance(point), line.from.distance(line.to).max(1)).min(Ratio::ONE)))
}

//! The plain walker that defines every answer. It reads the parts themselves, not the tuned tables.

use glam::I64Vec3;

use super::{Medium, Ratio, Segment, Touch};
use crate::{Cell, Map, Point, Voxel};

pub(super) fn first_touch(map: &Map, medium: Medium, segment: Segment) -> Option<Touch> {
    let (mut time, leave) = segment.crossing(Point::default(), map.size().vector() * Cell::UNITS)?;
    let from = segment.from.wide();
    let direction = segment.direction();
    let units = Voxel::UNITS.as_i64vec3();

    // The voxels touched at `time`: on each axis one, or two where the point lies on a grid plane.
    let mut low = I64Vec3::ZERO;
    let mut high = I64Vec3::ZERO;
    for axis in 0..3 {
        let (position, scale) = time.along(from[axis], direction[axis]);
        let voxel_width = scale * i128::from(units[axis]);
        high[axis] = position.div_euclid(voxel_width) as i64;
        low[axis] = (position - 1).div_euclid(voxel_width) as i64;
    }
    loop {
        let touched = (low, high);
        for axis in 0..3 {
            match direction[axis].signum() {
                1 => low[axis] = high[axis],
                -1 => high[axis] = low[axis],
                _ => {}
            }
        }
        // The start is not part of the segment, so there only the voxels ahead count.
        let (first, last) = if time == Ratio::ZERO { (low, high) } else { touched };
        if let Some(voxel) = first_solid(map, medium, first, last) {
            return Some(Touch { time, voxel });
        }

        let next_plane = [0, 1, 2].map(|axis| {
            let plane = if direction[axis] > 0 { low[axis] + 1 } else { low[axis] };
            if direction[axis] == 0 {
                Ratio::ONE
            } else {
                Ratio::new(plane * units[axis] - from[axis], direction[axis])
            }
        });
        time = next_plane[0].min(next_plane[1]).min(next_plane[2]);
        if time >= Ratio::ONE || time > leave {
            return None;
        }
        for axis in (0..3).filter(|&axis| next_plane[axis] == time) {
            if direction[axis] > 0 { high[axis] += 1 } else { low[axis] -= 1 }
        }
    }
}

fn first_solid(map: &Map, medium: Medium, low: I64Vec3, high: I64Vec3) -> Option<Voxel> {
    for z in low.z..=high.z {
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                let voxel = Voxel::new(x as i32, y as i32, z as i32);
                if map.owner(voxel, medium).is_some() {
                    return Some(voxel);
                }
            }
        }
    }
    None
}

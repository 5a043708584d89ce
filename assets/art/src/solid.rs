//! The solids that recipes draw.

use glam::{IVec3, Vec3};
use loftworks_voxel::{Orient, Side};

use super::noise::speck;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum SolidForm {
    Box,
    Ball,
    /// Along an axis, with its far end this share of the near end's width.
    Cylinder {
        axis: usize,
        taper: f32,
    },
    /// Rising towards sides: under the lowest of those planes (a hip or ridge), or the highest (a valley).
    Slope {
        up: Vec<Side>,
        valley: bool,
        thick: Option<f32>,
    },
    Roof(Roof),
    Line {
        from: Vec3,
        to: Vec3,
        thick: f32,
    },
    /// Upright blades, in this share of the columns.
    Tufts {
        density: f32,
    },
}

/// A surface that falls from the top of its box to some sides and corners.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Roof {
    /// A side is the same twice, and a corner is its two sides.
    pub down: Vec<[Side; 2]>,
    pub thick: Option<f32>,
    /// If it is only the ridges and hips, their width.
    pub ridges: Option<f32>,
}

impl Roof {
    /// The share of its height that a point has, by each way that it falls, with the side that it faces there.
    fn planes(&self, share_of_box: Vec3) -> Vec<(f32, Side)> {
        let from = |side: Side| (0.5 - (share_of_box - 0.5).dot(side.offset().as_vec3()), side);
        let higher = |[one, other]: &[Side; 2]| std::cmp::max_by(from(*one), from(*other), |a, b| a.0.total_cmp(&b.0));
        let mut planes: Vec<(f32, Side)> = self.down.iter().map(higher).collect();
        planes.sort_by(|one, other| one.0.total_cmp(&other.0));
        planes
    }
}

/// A form that fills a box of voxels, from `low` up to but not including `high`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Solid {
    pub form: SolidForm,
    pub low: IVec3,
    pub high: IVec3,
}

/// A solid as seen from one voxel.
pub(super) struct Sample {
    /// About how many voxels inside the surface it is; below 0 is outside.
    pub depth: f32,
    /// The way that a curved or sloping surface faces there. Flat faces have none.
    pub normal: Vec3,
    /// From 0 at the solid's bottom to 1 at its top.
    pub height: f32,
    /// Where it lies in a paint's pattern, whose courses follow each face of a roof.
    pub in_pattern: IVec3,
}

impl Solid {
    pub fn sample(&self, voxel: IVec3, seed: u32) -> Sample {
        let low = self.low.as_vec3();
        let high = self.high.as_vec3();
        let point = voxel.as_vec3() + 0.5;
        let half = (high - low) / 2.0;
        let offset = point - (low + high) / 2.0;
        let margins = half - offset.abs();
        let mut height = (point.z - low.z) / (high.z - low.z);
        let mut in_pattern = voxel;
        let (depth, normal) = match &self.form {
            SolidForm::Box => (margins.min_element(), Vec3::ZERO),
            SolidForm::Ball => ((1.0 - (offset / half).length()) * half.min_element(), offset / (half * half)),
            &SolidForm::Cylinder { axis, taper } => {
                let width = 1.0 + (taper - 1.0) * (offset[axis] / half[axis] + 1.0) / 2.0;
                let across = Vec3::ONE - Vec3::AXES[axis];
                let radius = half.dot(across) / 2.0;
                let radial = offset / half * across;
                let side = (width - radial.length()) * radius;
                let lean = Vec3::AXES[axis] * (1.0 - taper) * radius / (2.0 * half[axis]);
                let is_cap = margins[axis] < 1.0 && side > 1.0;
                (side.min(margins[axis]), if is_cap { Vec3::ZERO } else { radial.normalize_or_zero() + lean })
            }
            SolidForm::Slope { up, valley, thick } => {
                let planes = up.iter().map(|side| {
                    let toward = side.offset().as_vec3();
                    let pitch = if up.contains(&side.opposite()) { 2.0 } else { 1.0 } * half.z / half.dot(toward.abs());
                    (low.z + (offset.dot(toward) + half.dot(toward.abs())) * pitch, Vec3::Z - toward * pitch)
                });
                let sign = if *valley { -1.0 } else { 1.0 };
                let (surface, normal) = planes
                    .min_by(|one, other| (sign * one.0).total_cmp(&(sign * other.0)))
                    .unwrap_or((high.z, Vec3::Z));
                let under = surface - point.z;
                let depth = thick.map_or(under.min(point.z - low.z), |thick| under.min(thick - under - 0.01));
                (depth.min(margins.x).min(margins.y), if under < 1.6 { normal } else { Vec3::ZERO })
            }
            SolidForm::Roof(roof) => {
                let planes = roof.planes((point - low) / (high - low));
                let (share, side) = planes[0];
                in_pattern = Orient::between(side, Side::South).square(voxel, super::Model::SIZE.truncate());
                let outward = side.offset().as_vec3();
                let mut under = low.z + share * 2.0 * half.z - point.z;
                let mut within = margins.x.min(margins.y);
                if let Some(width) = roof.ridges {
                    let other = planes.iter().find(|plane| plane.1 != side).map_or(f32::INFINITY, |plane| plane.0);
                    within = within.min(width - (other - share) * 2.0 * half.x - 0.01);
                    under += 1.0;
                }
                let depth = roof.thick.map_or(under.min(point.z - low.z), |thick| under.min(thick - under - 0.01));
                let normal = Vec3::Z + outward * half.z / half.dot(outward.abs());
                (depth.min(within), if under < 1.6 { normal } else { Vec3::ZERO })
            }
            &SolidForm::Line { from, to, thick } => {
                let along = ((point - from).dot(to - from) / (to - from).length_squared().max(0.01)).clamp(0.0, 1.0);
                let away = point - from.lerp(to, along);
                ((thick / 2.0).max(0.66) - away.length(), if thick > 1.0 { away } else { Vec3::ZERO })
            }
            &SolidForm::Tufts { density } => {
                let column = voxel.with_z(0);
                let blade = (high.z - low.z) * (0.45 + 0.55 * speck(column, seed ^ 1));
                height = (point.z - low.z) / blade;
                let inside = speck(column, seed) < density && margins.min_element() > 0.0 && height < 1.0;
                (if inside { 0.5 } else { f32::NEG_INFINITY }, Vec3::new(0.0, 0.0, 1.0))
            }
        };
        Sample { depth, normal: normal.normalize_or_zero(), height, in_pattern }
    }

    /// How far outside its box it can reach.
    pub fn overhang(&self) -> i32 {
        match self.form {
            SolidForm::Slope { thick: Some(thick), .. } | SolidForm::Line { thick, .. } => thick as i32 + 1,
            SolidForm::Roof(Roof { thick, .. }) => thick.unwrap_or(0.0) as i32 + 1,
            SolidForm::Cylinder { taper, .. } if taper > 1.0 => {
                ((self.high - self.low).max_element() as f32 * taper) as i32
            }
            _ => 0,
        }
    }
}

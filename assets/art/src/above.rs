//! Bakes a model as it is seen from straight above.

use glam::{IVec2, Vec3};

use crate::sheet::squares;
use crate::{Model, Sprite};

/// The light on the floor, and how much more there is at the top of the cell.
const FLOOR_LIGHT: f32 = 0.9;
const HEIGHT_LIGHT: f32 = 0.25;
/// A drop of so many voxels gets an outline, so that walls and furniture stand out from the floor.
const STEP: i32 = 4;
const OUTLINE_SHADE: f32 = 0.5;

impl Sprite {
    /// Its nearness is the height of the point seen.
    pub(super) fn from_above(model: &Model, zoom: u8) -> Self {
        let zoom = i32::from(zoom);
        let side = Model::SIZE.x;
        let tops: Vec<i32> = squares(IVec2::ZERO, IVec2::splat(side)).map(|column| top_of(model, column)).collect();
        let top_at = |pixel: IVec2| {
            let column = (pixel / zoom).clamp(IVec2::ZERO, IVec2::splat(side - 1));
            tops[(column.y * side + column.x) as usize]
        };

        let size = IVec2::splat(side * zoom);
        let mut pixels = Vec::new();
        for pixel in squares(IVec2::ZERO, size) {
            let top = top_at(pixel);
            let Some(colour) = model.colour((pixel / zoom).extend(top - 1)) else {
                pixels.push([0; 4]);
                continue;
            };
            let mut light = FLOOR_LIGHT + HEIGHT_LIGHT * top as f32 / Model::SIZE.z as f32;
            if [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].iter().any(|&step| top - top_at(pixel + step) >= STEP) {
                light *= OUTLINE_SHADE;
            }
            let [red, green, blue] =
                (Vec3::from(colour.map(f32::from)) * light).to_array().map(|channel| channel as u8);
            pixels.push([red, green, blue, (top * Self::NEARNESS_STEPS) as u8]);
        }
        Self::new(IVec2::ZERO, size, pixels, None)
    }
}

/// The height above which a column is empty.
fn top_of(model: &Model, column: IVec2) -> i32 {
    (0..Model::SIZE.z).rfind(|&z| model.colour(column.extend(z)).is_some()).map_or(0, |z| z + 1)
}

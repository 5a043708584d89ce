//! Damages a sprite, in its own pixels.

use glam::{IVec2, Vec2, Vec3};
use loftworks_voxel::Slot;

use super::{Lump, Wear, heap};
use crate::sheet::squares;
use crate::{Cut, Cutout, Model, Sprite};

impl Cutout {
    /// `slot` is the one in which the sprite shows its tile.
    pub(crate) fn worn(&self, wear: Wear, slot: Slot) -> Self {
        if self.is_blank() {
            return self.clone();
        }
        if wear == Wear::Rubble {
            return self.heaped();
        }
        let size = self.cut.size;
        let grain = Sprite::SIZE.x as f32 / self.cut.cell_width as f32;
        let mut pixels = self.pixels.clone();
        let mut feet = Vec::new();
        for x in 0..size.x {
            let is_solid = |y: &i32| self.get(IVec2::new(x, *y))[3] >= 128;
            let top = (0..size.y).find(is_solid).unwrap_or(0);
            let bottom = (0..size.y).rfind(is_solid).unwrap_or(size.y - 1);
            feet.push(IVec2::new(x, bottom));
            for y in 0..size.y {
                // Each column of an upright thing stands on its own foot, so that the damage follows its slant.
                let rows = if slot == Slot::Floor || wear == Wear::Holed { 0..size.y } else { top..bottom + 1 };
                let height = ((rows.end - y) as f32 - 0.5) / rows.len() as f32;
                let point = Vec2::new((x as f32 + 0.5) / size.x as f32, height.clamp(0.0, 1.0));
                let [colour @ .., alpha] = &mut pixels[(y * size.x + x) as usize];
                match wear.colour(slot, point, grain, *colour) {
                    Some(worn) => *colour = worn,
                    None => *alpha = 0,
                }
            }
        }
        let is_held = if wear == Wear::Broken { joined_to(feet, &pixels, size) } else { vec![true; pixels.len()] };
        Self::new(self.cut, |pixel| {
            let index = (pixel.y * size.x + pixel.x) as usize;
            if is_held[index] && pixels[index][3] != 0 { pixels[index] } else { [0; 4] }
        })
    }

    /// Blocks with patches of the sprite on their faces.
    fn heaped(&self) -> Self {
        let mut cut = Cut::new(IVec2::splat(self.cut.cell_width), self.cut.cell_width);
        cut.level = self.cut.level;
        let voxel = cut.cell_width as f32 / Sprite::SIZE.x as f32;
        let solid: Vec<IVec2> =
            squares(IVec2::ZERO, self.cut.size).filter(|&pixel| self.get(pixel)[3] >= 128).collect();
        let mut pixels = vec![[0; 4]; cut.size.element_product() as usize];
        for lump in heap() {
            let Some(&source) = solid.get((lump.source * solid.len() as f32) as usize) else { continue };
            let middle = lump.corner + lump.size / 2.0 - (Model::SIZE.as_vec3() / 2.0).with_z(0.0);
            let centre =
                cut.anchor.as_vec2() + Vec2::new(middle.x - middle.y, (middle.x + middle.y) / 2.0 - middle.z) * voxel;
            let reach = (4.5 * voxel).ceil() as i32;
            let low = (centre.as_ivec2() - reach).max(IVec2::ZERO);
            for pixel in squares(low, (centre.as_ivec2() + reach + 1).min(cut.size)) {
                let Some(light) = face_light(&lump, (pixel.as_vec2() + 0.5 - centre) / voxel) else { continue };
                let patch = self.get(source + pixel - centre.as_ivec2());
                let [colour @ .., _] = if patch[3] >= 128 { patch } else { self.get(source) };
                let [red, green, blue] = colour.map(|channel| (f32::from(channel) * light * lump.light) as u8);
                pixels[(pixel.y * cut.size.x + pixel.x) as usize] = [red, green, blue, u8::MAX];
            }
        }
        Self::new(cut, |pixel| pixels[(pixel.y * cut.size.x + pixel.x) as usize])
    }
}

/// How bright the face of a lump is that shows at a point from its middle, in art voxels. None if none does.
fn face_light(lump: &Lump, screen: Vec2) -> Option<f32> {
    let on_ray = Vec3::new(screen.y + screen.x / 2.0, screen.y - screen.x / 2.0, 0.0);
    let nearest = lump.size / 2.0 - on_ray;
    let farthest = -lump.size / 2.0 - on_ray;
    if nearest.min_element() < farthest.max_element() { None } else { Some([0.7, 0.95, 1.25][nearest.min_position()]) }
}

/// Which pixels are still joined to some others.
fn joined_to(mut waiting: Vec<IVec2>, pixels: &[[u8; 4]], size: IVec2) -> Vec<bool> {
    let mut is_joined = vec![false; pixels.len()];
    while let Some(pixel) = waiting.pop() {
        let index = (pixel.y * size.x + pixel.x) as usize;
        if !is_joined[index] && pixels[index][3] != 0 {
            is_joined[index] = true;
            waiting.extend(squares((pixel - 1).max(IVec2::ZERO), (pixel + 2).min(size)));
        }
    }
    is_joined
}

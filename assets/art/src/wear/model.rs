//! Damages a model.

use std::collections::HashSet;

use glam::{IVec3, Vec2, Vec3};
use loftworks_voxel::Slot;

use super::{Wear, heap};
use crate::model::{Model, Speck};

impl Model {
    /// The same, damaged as a tile in this slot would be.
    #[doc(hidden)]
    pub fn worn(&self, wear: Wear, slot: Slot) -> Self {
        if wear == Wear::Rubble {
            return self.heaped();
        }
        let top = self.top() as f32;
        let is_seen_from_above = slot == Slot::Floor || matches!(wear, Wear::Holed | Wear::Scorched);
        let is_thin = self.thickness() <= 5;
        let mut worn = Self::empty();
        for (voxel, speck) in self.specks() {
            let share = (voxel.as_vec3() + 0.5) / Self::SIZE.as_vec3().with_z(top);
            let point = match slot.side() {
                Some(side) if side.offset().x == 0 => Vec2::new(share.x, share.z),
                Some(_) => Vec2::new(share.y, share.z),
                // Soot lies in patches, and does not run down the sides.
                None if wear == Wear::Scorched => (share.truncate() + 0.6 * share.z).fract(),
                // A roof is an object, but its cracks show on top.
                None if is_seen_from_above || (is_thin && wear == Wear::Cracked) => share.truncate(),
                None => Vec2::new((share.x + share.y).fract(), share.z),
            };
            let colour = wear.colour(slot, point, 1.0, speck.colour);
            worn.set(voxel, colour.map(|colour| Speck::new(colour, speck.normal(), false)));
        }
        if matches!(wear, Wear::Broken | Wear::Holed) {
            worn.drop_loose_pieces(self);
        }
        worn
    }

    /// The most voxels in any column.
    fn thickness(&self) -> usize {
        let column = |foot: IVec3| (0..Self::SIZE.z).filter(|&z| self.get(foot.with_z(z)).is_some()).count();
        Self::voxels_between(IVec3::ZERO, Self::SIZE.with_z(1)).map(column).max().unwrap_or(0)
    }

    /// Keeps what is still joined to the lowest voxels of the whole model.
    fn drop_loose_pieces(&mut self, whole: &Self) {
        let Some((lowest, _)) = whole.specks().next() else { return };
        let mut waiting: Vec<IVec3> =
            self.specks().map(|(voxel, _)| voxel).filter(|voxel| voxel.z == lowest.z).collect();
        let mut held: HashSet<IVec3> = waiting.iter().copied().collect();
        while let Some(voxel) = waiting.pop() {
            for next in Self::voxels_between(voxel - 1, voxel + 2) {
                if self.get(next).is_some() && held.insert(next) {
                    waiting.push(next);
                }
            }
        }
        for (voxel, _) in whole.specks().filter(|(voxel, _)| !held.contains(voxel)) {
            self.set(voxel, None);
        }
    }

    fn heaped(&self) -> Self {
        let colours: Vec<[u8; 3]> = self.voxels().map(|(_, colour)| colour).collect();
        let mut heaped = Self::empty();
        for lump in heap() {
            let Some(colour) = colours.get((lump.source * colours.len() as f32) as usize) else { continue };
            let colour =
                (Vec3::from(colour.map(f32::from)) * (lump.light + 0.08)).to_array().map(|channel| channel as u8);
            let high = (lump.corner + lump.size).round().as_ivec3();
            for voxel in Self::voxels_between(lump.corner.with_z(0.0).round().as_ivec3(), high) {
                if voxel.z >= lump.corner.z as i32 || heaped.get(voxel).is_none() {
                    heaped.paint(voxel, Some(colour));
                }
            }
        }
        heaped
    }
}

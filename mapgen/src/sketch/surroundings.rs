//! A sketch of a prefab as it lies in a section, with that section round it.

use std::collections::BTreeMap;

use loftworks_voxel::{Cell, Map, Place, Size};

use super::{CellBox, Sketch, SketchPreview};
use crate::stamp::StampFrame;
use crate::{Kit, Section};

impl Sketch {
    /// The map is the host's, turned back so that the prefab of one of its placements lies unturned. Only the prefab can
    /// be drawn in. None if it does not lie within the host.
    #[doc(hidden)]
    pub fn in_place(
        prefab: &Section,
        host: &Section,
        placement: usize,
        levels: i32,
        kit: &Kit,
        preview: SketchPreview,
    ) -> Option<Self> {
        let mut others = host.clone();
        let placed = if placement < others.placed.len() { others.placed.remove(placement) } else { return None };
        let around = Self::previewing(&others, 1, kit, SketchPreview { theme: None, seed: preview.seed })?.map;

        let turn_back = StampFrame::new(Cell::new(0, 0, 0), placed.orient.inverse(), host.size);
        let corner = StampFrame::new(placed.at, placed.orient, prefab.size).within(turn_back).cell(Cell::new(0, 0, 0));
        let [width, depth] = placed.orient.extent(host.size.into()).to_array();
        let levels = levels.max(around.size().levels()).max(corner.z + kit.levels_of(prefab));
        let size = Size::new(width, depth, levels).ok()?;
        let far_corner = Cell::new(corner.x + prefab.size[0] - 1, corner.y + prefab.size[1] - 1, levels - 1);
        if !size.contains(corner) || !size.contains(far_corner) {
            return None;
        }

        let moved = prefab.clone().moved_by(corner.vector());
        let mut sketch = Self::blank(&moved, Map::new(size, around.tiles().clone()), preview, kit);
        sketch.plot = CellBox::between(corner, far_corner);
        let parts = around.parts().map(|(place, part)| (turn_back.place(place), turn_back.part(part)));
        sketch.surroundings = Some(parts.collect::<BTreeMap<_, _>>());
        sketch.extend_tileset(prefab.tile_names(), kit).ok()?;
        sketch.show_all(kit);
        Some(sketch)
    }

    /// Whether what a place shows belongs to what lies round the prefab.
    #[doc(hidden)]
    pub fn is_surroundings(&self, place: Place) -> bool {
        let is_ground = self.section.ground.is_some() && self.is_ground_floor(place);
        self.surroundings.is_some()
            && !is_ground
            && self.get(place).is_none()
            && self.derived.choice(place).is_none()
            && self.placement_at(place).is_none()
    }
}

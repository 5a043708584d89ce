//! What the pointer is on, in one frame of a viewport.

use egui::{PointerButton, Pos2, Response};
use loftworks_voxel::{Cell, Entity, Map, Place, Point, ValueType, Voxel};

use super::MapPainter;
use crate::theme;

/// One frame of a viewport: where to draw, and what the pointer is doing.
pub struct ViewportFrame {
    pub response: Response,
    pub map_painter: MapPainter,
    /// None while it is elsewhere, or moving the map.
    pub pointer: Option<Pos2>,
    pub hovered: Option<Place>,
}

impl ViewportFrame {
    /// Whether a button has gone down on it in this frame.
    pub fn is_pressed(&self, button: PointerButton) -> bool {
        let is_on_it = self.response.is_pointer_button_down_on() || self.response.clicked_by(button);
        is_on_it && self.response.ctx.input(|input| input.pointer.button_pressed(button))
    }

    /// Names the part under the pointer, in the corner.
    pub fn name_hovered(&self, map: &Map) {
        if let Some(place) = self.hovered
            && let Some(tile) = map.tile(place)
        {
            let group = map
                .group_at(place)
                .map(|group| format!("   part of {}", theme::words(&group.name)))
                .unwrap_or_default();
            let name = theme::words(&theme::tile_name(&tile.name));
            self.map_painter.footnote(&format!("{name}   cell {}   {}{group}", place.cell, place.slot));
        }
    }

    /// Describes an entity, in the same corner.
    pub fn name_entity(&self, map: &Map, entity: &Entity) {
        let fields = map.data_types().kinds.get(&entity.kind).map(|kind| &kind.fields);
        let is_link = |name: &String| {
            fields.and_then(|fields| fields.get(name)).is_none_or(|field| field.holds == ValueType::Entity)
        };
        let mut line = format!("{}   cell {}", theme::words(&entity.kind), entity.at);
        for (name, value) in &entity.values {
            if !value.items().is_empty() && !is_link(name) {
                line += &format!("   {} {}", name.replace('_', " "), theme::shortened(&value.to_string(), 24));
            }
        }
        self.map_painter.footnote(&theme::shortened(&line, 110));
    }

    /// Where a unit stands when put on the hovered part: in its cell, on top of it, or on the ground below.
    pub fn footing(&self, map: &Map) -> Option<Cell> {
        let cell = self.hovered?.cell;
        [cell, cell.above(), map.resting_cell(cell)].into_iter().find(|&cell| map.can_stand(cell))
    }

    /// The middle of the hovered part's voxel that is nearest to the pointer.
    pub fn spot(&self, map: &Map) -> Option<Point> {
        let place = self.hovered?;
        let pointer = self.pointer?;
        let spots = map.shape(place).voxels().map(|local| Voxel::in_cell(place.cell, local).centre());
        let distance = |spot: &Point| self.map_painter.projection.point(*spot).distance_sq(pointer);
        spots.min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }
}

//! A map's entities as a viewport shows them. Where each lies is worked out once for a map and a camera, so that a
//! frame only places those in view.

mod badges;
mod decorations;
mod icons;

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, Pos2};
use glam::{IVec3, Vec2};
use loftworks_assets::Catalogue;
use loftworks_render::{Camera, Decoration};
use loftworks_voxel::{Cell, Entity, EntityKind, FieldValue, GameData, Map, Point, Size, ValueType};

pub use self::badges::paint_badge;
pub use self::icons::paint_icon;
use super::{LayerSet, Projection};
use crate::theme;

/// How far above its feet an entity's badge is, and how large, in points.
const LIFT: f32 = 15.0;
const RADIUS: f32 = 9.5;

/// With more in view, or at a zoom below 1, each is only a dot.
const MOST_BADGES: usize = 500;

/// Where an entity on a cell is drawn: just above what a unit would stand on.
pub fn anchor(map: &Map, cell: Cell) -> Point {
    cell.point_at(map.standing_height(cell).max(1) + 1)
}

/// What its badge stands on. That of a box is in the middle, clear of its corners' handles.
pub fn foot_of(map: &Map, entity: &Entity) -> Point {
    anchor(map, entity.at) + (entity.far_corner() - entity.at).with_z(0) * Cell::UNITS / 2
}

/// That of its kind, unless it has a colour of its own to be drawn in.
fn colour_of(entity: &Entity, kind: &EntityKind) -> [u8; 3] {
    let mut drawn = kind.fields.iter().filter(|(_, field)| field.drawn && field.holds == ValueType::Colour);
    drawn.find_map(|(name, _)| entity.value(name)?.as_colour()).unwrap_or_else(|| kind.rgb())
}

/// What one of an entity's fields holds, whether or not it is a list.
fn items_of<'a>(entity: &'a Entity, field: &str) -> &'a [FieldValue] {
    entity.value(field).map_or(&[][..], FieldValue::items)
}

/// What the pins and decorations were made from.
struct Source {
    data: Arc<GameData>,
    camera: Camera,
    size: Size,
    hidden: LayerSet,
    revision: u64,
}

/// An entity that is shown.
struct Pin {
    /// Its position among the map's.
    index: usize,
    /// In the camera's pixels.
    feet: Vec2,
    colour: Color32,
    /// How many before it share its cell.
    stacked: u8,
}

#[derive(Default)]
pub struct EntityOverlay {
    source: Option<Source>,
    /// From far to near.
    pins: Vec<Pin>,
    decorations: Vec<Decoration>,
    /// The positions in `pins` of those in view, with where their feet are in the window.
    in_view: Vec<(usize, Pos2)>,
    has_badges: bool,
}

impl EntityOverlay {
    pub fn decorations(&self) -> &[Decoration] {
        &self.decorations
    }

    /// Returns the decorations that it had, if it has made them anew.
    pub(super) fn follow(
        &mut self,
        map: &Map,
        camera: Camera,
        hidden: &LayerSet,
        catalogue: &Catalogue,
        revision: u64,
    ) -> Option<Vec<Decoration>> {
        let is_same = |old: &Source| {
            Arc::ptr_eq(&old.data, map.data())
                && old.camera == camera
                && old.size == map.size()
                && old.hidden == *hidden
                && old.revision == revision
        };
        if self.source.as_ref().is_some_and(is_same) {
            return None;
        }
        let data = Arc::clone(map.data());
        self.source = Some(Source { data, camera, size: map.size(), hidden: hidden.clone(), revision });
        let is_shown = |entity: &Entity| entity.at.z <= camera.top_level && !hidden.has_entity(entity.at);
        let kinds = &map.data_types().kinds;
        let mut stacks: HashMap<IVec3, u8> = HashMap::new();
        let mut drawing = decorations::Drawing { map, camera, catalogue, decorations: Vec::new() };
        self.pins.clear();
        for (index, entity) in map.entities().iter().enumerate().filter(|(_, entity)| is_shown(entity)) {
            let Some(kind) = kinds.get(&entity.kind) else { continue };
            let colour = colour_of(entity, kind);
            let stack = stacks.entry(foot_of(map, entity).vector()).or_default();
            let feet = camera.project(map.size(), foot_of(map, entity));
            self.pins.push(Pin { index, feet, colour: theme::rgb(colour), stacked: *stack });
            *stack = stack.saturating_add(1);
            drawing.add(entity, kind, colour);
        }
        self.pins.sort_by(|one, other| one.feet.y.total_cmp(&other.feet.y));
        Some(std::mem::replace(&mut self.decorations, drawing.decorations))
    }

    /// Finds the pins that lie in an area of the window.
    pub(super) fn find_in_view(&mut self, projection: Projection, area: egui::Rect) {
        let area = area.expand(LIFT + RADIUS);
        let places = self.pins.iter().map(|pin| projection.pixel_to_window(pin.feet)).enumerate();
        self.in_view.clear();
        self.in_view.extend(places.filter(|&(_, place)| area.contains(place)));
        self.has_badges = self.in_view.len() <= MOST_BADGES && projection.voxel() >= 1.0;
    }

    /// The middle of a pin's badge or dot.
    fn head(&self, pin: &Pin, feet: Pos2) -> Pos2 {
        if self.has_badges { feet + egui::vec2(f32::from(pin.stacked) * 2.0 * RADIUS, -LIFT) } else { feet }
    }

    /// The position among the map's entities of the one whose badge is at a place in the window.
    pub fn entity_at(&self, position: Pos2, is_in_reach: impl Fn(usize) -> bool) -> Option<usize> {
        let reach = if self.has_badges { RADIUS + 1.5 } else { 5.0 };
        let pins = self.in_view.iter().rev().map(|&(pin, feet)| (&self.pins[pin], feet));
        let under = pins.filter(|&(pin, feet)| self.head(pin, feet).distance(position) <= reach);
        under.map(|(pin, _)| pin.index).find(|&index| is_in_reach(index))
    }

    /// Where an entity's badge is in the window, if it is in view.
    #[cfg(test)]
    pub fn badge_of(&self, index: usize) -> Option<Pos2> {
        let &(pin, feet) = self.in_view.iter().find(|&&(pin, _)| self.pins[pin].index == index)?;
        Some(self.head(&self.pins[pin], feet))
    }
}

//! What of an entity is drawn among the map's parts, with depth: its box, its path, its links and its model.

use glam::{IVec3, Vec3};
use loftworks_assets::{Catalogue, Kind, Pose};
use loftworks_render::{Camera, Decoration, Figure};
use loftworks_voxel::{Cell, Entity, EntityKind, FieldValue, Map, Point, ValueType};

use super::{anchor, foot_of, items_of};
use crate::viewport::units;

/// In world units.
const ARROW_LENGTH: f32 = 80.0;
const BOX_INSET: i32 = 12;
const POST_HEIGHT: i32 = 96;
/// A link that goes one way is an arch of so many lines, so that it is not taken for a path.
const ARCH_STEPS: i32 = 6;
const ARCH_HEIGHT: f32 = 130.0;

pub(super) struct Drawing<'a> {
    pub map: &'a Map,
    pub camera: Camera,
    pub catalogue: &'a Catalogue,
    pub decorations: Vec<Decoration>,
}

impl Drawing<'_> {
    pub fn add(&mut self, entity: &Entity, kind: &EntityKind, colour: [u8; 3]) {
        let map = self.map;
        if let Some(size) = entity.size {
            self.add_box(entity, size, colour);
        }
        for (from, to) in entity.points().zip(&entity.path) {
            let ends = [anchor(map, from), anchor(map, *to)];
            self.line(ends, colour);
            self.arrowhead(ends, colour);
        }
        for (name, field) in &kind.fields {
            if field.holds == ValueType::Entity {
                self.add_links(entity, name, colour);
            }
        }
        if kind.model.is_some() {
            let (art, orient) = self.catalogue.figure(Kind::Entity, &entity.kind, Pose::Standing, entity.facing);
            let figure = Figure::new(art, orient, units::feet(map, entity.at));
            self.decorations.push(Decoration::figure(self.camera, map.size(), figure));
        }
    }

    /// Two entities that lead to each other share one straight line.
    fn add_links(&mut self, entity: &Entity, field: &str, colour: [u8; 3]) {
        let map = self.map;
        let ids = items_of(entity, field).iter().filter_map(FieldValue::as_entity);
        for target in ids.filter_map(|id| map.entity(id)).filter(|target| target.at != entity.at) {
            let leads_back = items_of(target, field).iter().any(|item| item.as_entity() == Some(entity.id));
            if !leads_back {
                self.arch(foot_of(map, entity), foot_of(map, target), colour);
            } else if entity.id < target.id {
                self.line([foot_of(map, entity), foot_of(map, target)], colour);
            }
        }
    }

    fn line(&mut self, ends: [Point; 2], colour: [u8; 3]) {
        self.decorations.push(Decoration::line(self.camera, self.map.size(), ends, colour));
    }

    /// Its floor's outline, with posts at the corners. One of several levels has a top too.
    fn add_box(&mut self, entity: &Entity, size: [i32; 3], colour: [u8; 3]) {
        let inset = IVec3::new(BOX_INSET, BOX_INSET, 2 * Cell::ART_VOXEL);
        let low = entity.at.corner() + inset;
        let extent = IVec3::from(size) * Cell::UNITS - 2 * inset;
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| low + extent * IVec3::new(x, y, 0));
        let is_tall = size[2] > 1;
        let up = IVec3::Z * if is_tall { extent.z } else { POST_HEIGHT };
        for (index, &corner) in corners.iter().enumerate() {
            let next = corners[(index + 1) % corners.len()];
            self.line([corner, next], colour);
            self.line([corner, corner + up], colour);
            if is_tall {
                self.line([corner + up, next + up], colour);
            }
        }
    }

    fn arch(&mut self, from: Point, to: Point, colour: [u8; 3]) {
        let point = |step: i32| {
            let share = step as f32 / ARCH_STEPS as f32;
            let lift = Vec3::Z * ARCH_HEIGHT * 4.0 * share * (1.0 - share);
            Point::from((from.vector().as_vec3().lerp(to.vector().as_vec3(), share) + lift).as_ivec3())
        };
        for step in 0..ARCH_STEPS {
            self.line([point(step), point(step + 1)], colour);
        }
        self.arrowhead([point(ARCH_STEPS - 2), point(ARCH_STEPS - 1)], colour);
    }

    /// At the middle of a line.
    fn arrowhead(&mut self, ends: [Point; 2], colour: [u8; 3]) {
        let [from, to] = ends.map(|end| end.vector().as_vec3());
        let Some(way) = (to - from).try_normalize() else { return };
        let tip = from.lerp(to, 0.5) + way * ARROW_LENGTH / 2.0;
        let side = way.cross(Vec3::Z).try_normalize().unwrap_or(Vec3::X) * 0.6;
        for barb in [side - way, -side - way] {
            self.line([tip.as_ivec3().into(), (tip + barb * ARROW_LENGTH).as_ivec3().into()], colour);
        }
    }
}

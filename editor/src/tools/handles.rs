//! The handles of the one selected entity or marker, by which it is turned, resized, reshaped and linked.

use egui::{Align2, Color32, FontId, Pos2, Rect, Stroke, StrokeKind, Vec2};
use glam::IVec3;
use loftworks_mapgen::{CellBox, EntityOwner};
use loftworks_voxel::{Cell, Direction, Entity, EntityForm, FieldValue, Point, ValueType};

use super::{Hover, ToolContext};
use crate::theme;
use crate::viewport::{MapPainter, Projection, anchor, foot_of};
use crate::widgets::value_field::{link_names, name_targets};

/// In points.
const REACH: f32 = 7.0;
/// How far from an entity's feet its handle for facing is, in world units.
const FACING_REACH: f32 = 200.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Handle {
    Facing,
    /// Of a box, with the cell that stays.
    Corner {
        opposite: Cell,
    },
    /// The position of one of a path's cells.
    Point(usize),
    /// The position that a new cell of a path would have.
    NewPoint(usize),
    /// The name of a field that holds references.
    Link(String),
}

/// The nearest of the eight ways from one point to another, unless they are too close to tell.
pub fn way_between(from: Point, to: Point) -> Option<Direction> {
    let way = (to.vector() - from.vector()).truncate().as_vec2();
    let likeness = |facing: &Direction| facing.offset().truncate().as_vec2().normalize().dot(way);
    let nearest = Direction::ALL.into_iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
    if way.length() > Cell::UNITS.x as f32 / 4.0 { nearest } else { None }
}

/// The one selected entity with its position, or the one selected marker as an entity of no kind.
fn subject(cx: &ToolContext<'_, '_>) -> Option<(Option<usize>, Entity)> {
    let selection = &cx.state.selection;
    let sketch = cx.section.sketch();
    if selection.count() != 1 {
        return None;
    }
    if let Some(&index) = selection.entities.first() {
        return Some((Some(index), sketch.entities().get(index)?.entity.clone()));
    }
    let marker = sketch.marker(*selection.markers.first()?)?;
    let mut entity = Entity::new("", marker.cell);
    entity.facing = marker.facing.unwrap_or(Direction::North);
    Some((None, entity))
}

fn handles(cx: &ToolContext<'_, '_>, projection: Projection) -> Vec<(Handle, Pos2)> {
    let Some((_, entity)) = subject(cx) else { return Vec::new() };
    let map = cx.section.map();
    let kind = cx.kit().types.kinds.get(&entity.kind);
    let feet = foot_of(map, &entity);
    let badge = projection.point(feet) - Vec2::Y * 15.0;
    let mut handles = Vec::new();
    match kind.map_or(EntityForm::Point, |kind| kind.form) {
        EntityForm::Box => {
            let far = entity.far_corner().vector().with_z(entity.at.z);
            let near = entity.at.vector();
            for side in [IVec3::ZERO, IVec3::X, IVec3::Y, IVec3::X + IVec3::Y] {
                let corner = Cell::from(near + (far - near + 1) * side).corner() + IVec3::Z * 2 * Cell::ART_VOXEL;
                handles
                    .push((Handle::Corner { opposite: (far - (far - near) * side).into() }, projection.point(corner)));
            }
        }
        EntityForm::Path => {
            let points: Vec<Pos2> = entity.points().map(|cell| projection.point(anchor(map, cell))).collect();
            handles.extend(points.iter().enumerate().map(|(index, &point)| (Handle::Point(index), point)));
            for (index, pair) in
                points.windows(2).enumerate().filter(|(_, pair)| pair[0].distance(pair[1]) > 4.0 * REACH)
            {
                handles.push((Handle::NewPoint(index + 1), pair[0].lerp(pair[1], 0.5)));
            }
            if let [.., before, last] = points[..] {
                handles.push((Handle::NewPoint(points.len()), last + (last - before).normalized() * 3.0 * REACH));
            } else {
                handles.push((Handle::NewPoint(1), points[0] + Vec2::Y * 3.0 * REACH));
            }
        }
        _ => {
            let way = entity.facing.offset().truncate().as_vec2().normalize() * FACING_REACH;
            let mut tip = projection.point(feet + way.as_ivec2().extend(0));
            // It must not lie under the badge, or the entity could not be dragged.
            while tip.distance(badge) < 3.0 * REACH {
                tip += (tip - projection.point(feet)).normalized() + Vec2::Y * -0.1;
            }
            handles.push((Handle::Facing, tip));
        }
    }
    let links = kind.into_iter().flat_map(|kind| &kind.fields).filter(|(_, field)| field.holds == ValueType::Entity);
    for (count, (name, _)) in links.enumerate() {
        handles.push((Handle::Link(name.clone()), badge + Vec2::X * (24.0 + 18.0 * count as f32)));
    }
    handles
}

pub fn handle_under(cx: &ToolContext<'_, '_>) -> Option<Handle> {
    let Hover { position, projection, entity } = cx.state.hover?;
    // Its own badge is for moving it, whatever lies under that.
    if matches!(entity, Some(EntityOwner::Own(index)) if cx.state.selection.entities.contains(&index)) {
        return None;
    }
    let near = handles(cx, projection).into_iter().filter(|(_, place)| place.distance(position) <= REACH);
    near.min_by(|one, other| one.1.distance(position).total_cmp(&other.1.distance(position))).map(|(handle, _)| handle)
}

/// What the handles cover in the window.
pub fn handle_areas(cx: &ToolContext<'_, '_>, projection: Projection) -> Vec<Rect> {
    let area = |(_, place)| Rect::from_center_size(place, Vec2::splat(2.0 * REACH));
    handles(cx, projection).into_iter().map(area).collect()
}

pub fn paint_handles(painter: &MapPainter, cx: &ToolContext<'_, '_>) {
    let rim = Stroke::new(1.0, theme::BACKDROP);
    for (handle, place) in handles(cx, painter.projection) {
        let painter = &painter.painter;
        let mark = match handle {
            Handle::Corner { .. } | Handle::Point(_) => {
                painter.rect(
                    Rect::from_center_size(place, Vec2::splat(8.0)),
                    1,
                    Color32::WHITE,
                    rim,
                    StrokeKind::Outside,
                );
                continue;
            }
            Handle::Facing => "↻",
            Handle::NewPoint(_) => "+",
            Handle::Link(_) => "→",
        };
        painter.circle(place, REACH, Color32::WHITE, rim);
        painter.text(place, Align2::CENTER_CENTER, mark, FontId::proportional(11.0), theme::BACKDROP);
    }
}

/// Makes an entity go through these cells, of which there must be one.
pub fn set_points(entity: &mut Entity, mut points: Vec<Cell>) {
    entity.at = points.remove(0);
    entity.path = points;
}

impl Handle {
    /// The entity as it would be if the handle were let go here.
    fn dragged(&self, mut entity: Entity, cx: &ToolContext<'_, '_>) -> Option<Entity> {
        let Hover { position, projection, .. } = cx.state.hover?;
        let plot = cx.section.plot();
        let point_on = |level: i32| projection.ground(position, level * Cell::UNITS.z + 2 * Cell::ART_VOXEL);
        let within = |cell: IVec3| Cell::from(cell.clamp(plot.corner().vector(), plot.far_corner().vector()));
        let cell_on = |level: i32| within(point_on(level).cell().vector().with_z(level));
        let mut points: Vec<Cell> = entity.points().collect();
        match *self {
            Self::Facing => entity.facing = way_between(entity.at.point_at(0), point_on(entity.at.z))?,
            Self::Corner { opposite } => {
                // The handle is on a cell's outer corner, so the cell is half of one nearer to the other.
                let point = point_on(entity.at.z).vector();
                let inward = (opposite.point_at(0).vector() - point).signum() * Cell::UNITS / 2;
                let block =
                    CellBox::between(opposite, within(Point::from(point + inward).cell().vector().with_z(opposite.z)));
                entity.size = Some(block.extent().with_z(entity.size.map_or(1, |size| size[2])).into());
                entity.at = block.corner();
            }
            Self::Point(index) => {
                let cell = points.get_mut(index)?;
                *cell = cell_on(cell.z);
                set_points(&mut entity, points);
            }
            Self::NewPoint(index) => {
                points.insert(index.min(points.len()), cell_on(cx.state.level));
                points.dedup();
                set_points(&mut entity, points);
            }
            Self::Link(_) => return None,
        }
        Some(entity)
    }

    pub fn release(&self, cx: &mut ToolContext<'_, '_>) {
        let Some((index, entity)) = subject(cx) else { return };
        if let (Self::Link(field), Some(index)) = (self, index) {
            return link(index, field, cx);
        }
        let Some(changed) = self.dragged(entity, cx) else { return };
        match index {
            Some(index) => replace_entity(index, changed, cx),
            None => {
                let mut marker = cx.section.sketch().marker(changed.at);
                if let Some(marker) = &mut marker {
                    marker.facing = Some(changed.facing);
                }
                cx.section.mark(changed.at, marker);
            }
        }
        cx.commit(match self {
            Self::Facing => "turn",
            Self::Corner { .. } => "resize a zone",
            _ => "change a path",
        });
    }

    /// Takes a cell out of a path, unless it is the only one. Returns whether this is such a cell's handle.
    pub fn remove(&self, cx: &mut ToolContext<'_, '_>) -> bool {
        let (&Self::Point(point), Some((Some(index), mut entity))) = (self, subject(cx)) else { return false };
        if entity.path.is_empty() {
            return false;
        }
        let kept =
            entity.points().enumerate().filter(|&(position, _)| position != point).map(|(_, cell)| cell).collect();
        set_points(&mut entity, kept);
        replace_entity(index, entity, cx);
        cx.commit("change a path");
        true
    }

    pub fn paint_drag(&self, painter: &MapPainter, cx: &ToolContext<'_, '_>) {
        let Some(((_, entity), hover)) = subject(cx).zip(cx.state.hover) else { return };
        let map = cx.section.map();
        if matches!(self, Self::Link(_)) {
            let from = painter.projection.point(foot_of(map, &entity));
            painter.painter.line_segment([from, hover.position], Stroke::new(2.0, Color32::WHITE));
        } else if let Some(entity) = self.dragged(entity, cx) {
            paint_outline(painter, cx, &entity, Color32::WHITE);
        }
    }

    pub fn paint_hint(&self, painter: &MapPainter) {
        let hint = match self {
            Self::Facing => "Drag to turn it".to_owned(),
            Self::Corner { .. } => "Drag to resize it".to_owned(),
            Self::Point(_) => "Drag to move this point. With the Entity tool, the right button removes it".to_owned(),
            Self::NewPoint(_) => "Drag to add a point, on the level being drawn".to_owned(),
            Self::Link(field) => format!("Drag onto another entity to set {}", theme::words(field)),
        };
        painter.banner(&hint, theme::TEXT);
    }
}

pub fn replace_entity(index: usize, entity: Entity, cx: &mut ToolContext<'_, '_>) {
    let mut entities = cx.section.sketch().entities().to_vec();
    entities[index].entity = entity;
    cx.section.set_entities(entities, cx.kit());
}

/// What an entity that is not yet on the map would cover.
pub fn paint_outline(painter: &MapPainter, cx: &ToolContext<'_, '_>, entity: &Entity, colour: Color32) {
    let map = cx.section.map();
    if let Some([width, depth, _]) = entity.size {
        let label = if width * depth > 1 { format!("{width} × {depth}") } else { String::new() };
        return painter.plot(entity.at, [width, depth], colour, &label);
    }
    if entity.path.is_empty() {
        painter.facing(anchor(map, entity.at), entity.facing, colour);
    }
    painter.path(&entity.points().map(|cell| anchor(map, cell)).collect::<Vec<_>>(), colour);
    painter.plot(entity.points().last().unwrap_or(entity.at), [1, 1], colour, "");
}

/// Makes a field lead to the entity under the pointer or, if it does already, no longer.
fn link(index: usize, field_name: &str, cx: &mut ToolContext<'_, '_>) {
    let mut entities = cx.section.sketch().entities().to_vec();
    let Some(field) =
        cx.kit().types.kinds.get(&entities[index].entity.kind).and_then(|kind| kind.fields.get(field_name))
    else {
        return;
    };
    let label = theme::words(field_name);
    let target = match cx.state.hover.and_then(|hover| hover.entity) {
        Some(EntityOwner::Own(target)) if target != index => target,
        Some(EntityOwner::Prefab(_)) => {
            return cx.tell("That entity is in a prefab, and a link stays within its own section or prefab");
        }
        _ => return cx.tell(&format!("To set {label}, drag the link onto another entity's badge")),
    };
    if let Some(kind) = field.kind.as_ref().filter(|kind| **kind != entities[target].entity.kind) {
        return cx.tell(&format!("{label} leads only to the kind {}", theme::spaced(kind)));
    }
    let name = FieldValue::Text(link_names(&entities).swap_remove(target));
    name_targets(&mut entities, &name);
    let values = &mut entities[index].entity.values;
    let mut items = values.remove(field_name).unwrap_or_default().items().to_vec();
    if items.contains(&name) {
        items.retain(|item| *item != name);
    } else {
        items.push(name);
    }
    if let Some(last) = items.last().cloned() {
        values.insert(field_name.to_owned(), if field.list { FieldValue::List(items) } else { last });
    }
    cx.section.set_entities(entities, cx.kit());
    cx.commit("link");
}

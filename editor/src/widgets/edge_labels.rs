//! A section's edge labels, module by module.

use egui::{Color32, Shape, Stroke};
use glam::IVec3;
use loftworks_assets::{Catalogue, Edit, Kind, Value};
use loftworks_mapgen::Section;
use loftworks_voxel::{Cell, Side};

use crate::theme;
use crate::viewport::MapPainter;

/// The size of the modules that its labels go by: that of a location that uses it.
pub fn module_size(catalogue: &Catalogue, section: &Section) -> i32 {
    let [width, depth] = section.size;
    let fallback = if width % 10 == 0 && depth % 10 == 0 { 10 } else { width.min(depth) };
    catalogue.locations_with(&section.name).next().map_or(fallback, |(_, location)| location.module).max(1)
}

/// The label of each module along a side, which is empty if it has none.
pub fn labels<'a>(catalogue: &Catalogue, section: &'a Section, side: Side) -> Vec<&'a str> {
    let [width, depth] = section.size;
    let length = if matches!(side, Side::North | Side::South) { width } else { depth };
    let modules = (length / module_size(catalogue, section)).max(1) as usize;
    (0..modules).map(|index| section.edges.label(side, index).unwrap_or_default()).collect()
}

pub fn set_labels(section: &Section, side: Side, labels: &[&str]) -> Edit {
    let value = if labels.iter().all(|label| label.is_empty()) {
        None
    } else if let [only] = labels {
        Some(Value::from(*only))
    } else {
        Some(labels.to_vec().into())
    };
    Edit::Set { subject: Kind::Section.named(&section.name), path: vec!["edges".into(), side.to_string()], value }
}

/// On a far side, labels go above the walls.
fn level_of(painter: &MapPainter, side: Side, level: i32) -> i32 {
    level + i32::from(painter.projection.camera.turn.vector(side.offset()).element_sum() < 0)
}

/// A band along one of a side's so many modules, just outside the section.
pub fn paint_band(
    painter: &MapPainter,
    section: &Section,
    level: i32,
    side: Side,
    [index, count]: [usize; 2],
    colour: Color32,
) {
    const WIDTH: i32 = 110;
    let extent = IVec3::new(section.size[0], section.size[1], 0) * Cell::UNITS;
    let outwards = side.offset();
    let along = IVec3::new(outwards.y.abs(), outwards.x.abs(), 0);
    let length = extent * along / count as i32;
    let corner = Cell::new(0, 0, level_of(painter, side, level)).corner()
        + extent * outwards.max(IVec3::ZERO)
        + outwards.min(IVec3::ZERO) * WIDTH;
    let corners = painter.rectangle_corners(
        corner + length * index as i32 + along * 16,
        (length - along * 32 + outwards.abs() * WIDTH).truncate().into(),
    );
    painter.painter.add(Shape::convex_polygon(corners, colour.gamma_multiply(0.55), Stroke::new(1.0, colour)));
}

/// Names each side and its labels, just outside the section.
pub fn paint_labels(painter: &MapPainter, catalogue: &Catalogue, section: &str, level: i32) {
    let Some(section) = catalogue.kit().sections.get(section) else { return };
    let extent = IVec3::new(section.size[0], section.size[1], 0) * Cell::UNITS;
    for side in Side::ALL {
        let labels = labels(catalogue, section, side);
        let outwards = side.offset();
        let along = IVec3::new(outwards.y.abs(), outwards.x.abs(), 0);
        let origin = Cell::new(0, 0, level_of(painter, side, level)).corner();
        let side_start = origin + extent * outwards.max(IVec3::ZERO) + outwards * Cell::UNITS.x * 3 / 2;
        for (index, label) in (0..).zip(&labels) {
            let middle = side_start + extent * along * (2 * index + 1) / (2 * labels.len() as i32);
            let position = painter.projection.point(middle);
            if label.is_empty() {
                painter.label(position, &side.to_string(), theme::FAINT);
            } else {
                let colour = theme::label_colour(label);
                paint_band(painter, section, level, side, [index as usize, labels.len()], colour);
                painter.label(position, &format!("{side}: {label}"), colour);
            }
        }
    }
}

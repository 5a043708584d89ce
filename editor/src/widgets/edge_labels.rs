//! A section's edge labels, module by module.

use egui::{Align, Align2, Color32, Mesh, Pos2, Shape, Stroke};
use glam::IVec3;
use loftworks_assets::{Catalogue, Edit, Kind, Value};
use loftworks_mapgen::{Section, Terrain};
use loftworks_voxel::{Cell, Point, Side};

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

fn is_far(painter: &MapPainter, side: Side) -> bool {
    painter.projection.camera.turn.vector(side.offset()).element_sum() < 0
}

/// One cell along a side, to the east or the south.
fn way_along(side: Side) -> IVec3 {
    IVec3::new(side.offset().y.abs(), side.offset().x.abs(), 0)
}

/// The points of a side where its cells meet, on the lower of their grounds.
fn rim(section: &Section, side: Side) -> Vec<Point> {
    let size = IVec3::new(section.size[0], section.size[1], 1);
    let along = way_along(side);
    let height = |corner: IVec3| section.terrain.height(corner.clamp(IVec3::ZERO, size - 1).truncate().into());
    let mut points = Vec::new();
    for position in 0..=size.dot(along) {
        let corner = size * side.offset().max(IVec3::ZERO) + along * position;
        let steps = height(corner).min(height(corner - along));
        points.push((corner * Cell::UNITS).with_z(steps * Cell::UNITS.z / Terrain::STEPS).into());
    }
    points
}

/// A band along one of a side's so many modules, just outside the section. On a near side it is at the foot, clear
/// of the cut face of a hill, and on a far side it follows the ground.
pub fn paint_band(painter: &MapPainter, section: &Section, side: Side, [index, count]: [usize; 2], colour: Color32) {
    const WIDTH: i32 = 110;
    /// Between two modules' bands.
    const GAP: i32 = 32;
    let mut rim = rim(section, side);
    if !is_far(painter, side) {
        for point in &mut rim {
            point.z = 0;
        }
    }
    let cells = rim.len() - 1;
    let mut points = rim[cells * index / count..=cells * (index + 1) / count].to_vec();
    let along = way_along(side);
    if let [first, .., last] = &mut points[..] {
        *first = *first + along * (GAP / 2);
        *last = *last + along * (-GAP / 2);
    }
    let project = |outwards: i32| -> Vec<Pos2> {
        points.iter().map(|&point| painter.projection.point(point + side.offset() * outwards)).collect()
    };
    let (inner, outer) = (project(0), project(WIDTH));
    let mut mesh = Mesh::default();
    for (position, (&inner, &outer)) in (0..).zip(inner.iter().zip(&outer)) {
        mesh.colored_vertex(inner, colour.gamma_multiply(0.55));
        mesh.colored_vertex(outer, colour.gamma_multiply(0.55));
        if position > 0 {
            let first = 2 * position - 2;
            mesh.add_triangle(first, first + 1, first + 2);
            mesh.add_triangle(first + 1, first + 2, first + 3);
        }
    }
    painter.painter.add(mesh);
    let outline = inner.into_iter().chain(outer.into_iter().rev()).collect();
    painter.painter.add(Shape::closed_line(outline, Stroke::new(1.0, colour)));
}

fn paint_bands(painter: &MapPainter, catalogue: &Catalogue, section: &Section, side: Side) {
    let labels = labels(catalogue, section, side);
    for (index, label) in labels.iter().enumerate() {
        if !label.is_empty() {
            paint_band(painter, section, side, [index, labels.len()], theme::label_colour(label));
        }
    }
}

/// The bands of the far sides. They are painted before the map, which then stands in front of them.
pub fn paint_behind_map(painter: &MapPainter, catalogue: &Catalogue, section: &Section) {
    for side in Side::ALL {
        if is_far(painter, side) {
            paint_bands(painter, catalogue, section, side);
        }
    }
}

/// In the slanted view it runs away from the section, so that a long one covers nothing.
fn paint_caption(painter: &MapPainter, edge: Point, outwards: IVec3, text: &str, colour: Color32) {
    if painter.projection.camera.is_top_down {
        return painter.label(painter.projection.point(edge + outwards * Cell::UNITS.x * 3 / 2), text, colour);
    }
    let position = painter.projection.point(edge + outwards * Cell::UNITS.x);
    let way = position - painter.projection.point(edge);
    let align = |way: f32| if way > 0.0 { Align::Min } else { Align::Max };
    painter.text_box(Align2([align(way.x), align(way.y)]), position, text, colour);
}

/// The other bands, and the name and labels of each side, just outside the section.
pub fn paint_over_map(painter: &MapPainter, catalogue: &Catalogue, section: &Section, level: i32) {
    let extent = IVec3::new(section.size[0], section.size[1], 0) * Cell::UNITS;
    for side in Side::ALL {
        let is_far = is_far(painter, side);
        if !is_far {
            paint_bands(painter, catalogue, section, side);
        }
        let labels = labels(catalogue, section, side);
        let outwards = side.offset();
        let along = way_along(side);
        // On a far side, the words go above the walls and the hills.
        let highest_ground = rim(section, side).iter().map(|point| point.z).max().unwrap_or(0);
        let height = if is_far { highest_ground.max((level + 1) * Cell::UNITS.z) } else { 0 };
        let side_start = Point::new(0, 0, height) + extent * outwards.max(IVec3::ZERO);
        for (index, label) in (0..).zip(&labels) {
            let middle = side_start + extent * along * (2 * index + 1) / (2 * labels.len() as i32);
            let (text, colour) = if label.is_empty() {
                (side.to_string(), theme::FAINT)
            } else {
                (format!("{side}: {}", theme::spaced(label)), theme::label_colour(label))
            };
            paint_caption(painter, middle, outwards, &text, colour);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_follows_the_ground_over_a_hill() {
        let mut section = Section::new("hill", [3, 4]);
        section.terrain.set_height([2, 1], Terrain::STEPS);
        section.terrain.set_height([2, 2], Terrain::STEPS);
        let heights = |side| rim(&section, side).iter().map(|point| point.z / Cell::UNITS.z).collect::<Vec<_>>();
        assert_eq!(heights(Side::East), [0, 0, 1, 0, 0]);
        assert_eq!(heights(Side::West), [0; 5]);
        assert_eq!(rim(&section, Side::South).last(), Some(&Cell::new(3, 4, 0).corner()));
    }
}

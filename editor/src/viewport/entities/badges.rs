//! What of an entity is drawn over the map, at one size whatever the zoom: its badge, its facing and its labels.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Stroke, Vec2};

use loftworks_voxel::{Entity, EntityForm, EntityKind, FieldValue, Map, ValueType};

use super::{EntityOverlay, RADIUS, foot_of, paint_icon};
use crate::theme;
use crate::viewport::MapPainter;

const LABEL_MARGIN: Vec2 = Vec2::new(4.0, 1.0);
/// In characters.
const LONGEST_LABEL: usize = 28;
/// With more selected, none has its rings and its label.
const MOST_DETAILED: usize = 40;
/// With more in view, only those that are singled out have labels.
const MOST_LABELLED: usize = 200;

/// A kind with no icon has the first letter of its name.
pub fn paint_badge(painter: &Painter, centre: Pos2, name: &str, kind: &EntityKind, colour: Color32) {
    // An icon has an odd number of pixels, so its middle is that of a pixel.
    let centre = centre.floor() + Vec2::splat(0.5);
    painter.circle_filled(centre, RADIUS + 1.0, theme::BACKDROP);
    painter.circle_filled(centre, RADIUS, colour);
    let ink = if colour.intensity() > 0.4 { theme::BACKDROP } else { Color32::WHITE };
    if !kind.icon.as_ref().is_some_and(|icon| paint_icon(painter, centre, icon, ink)) {
        let initial: String = name.chars().take(1).flat_map(char::to_uppercase).collect();
        painter.text(centre, Align2::CENTER_CENTER, initial, FontId::proportional(13.0), ink);
    }
}

impl EntityOverlay {
    /// `selected` has positions among the map's entities, in order.
    pub fn paint(&self, painter: &MapPainter, map: &Map, selected: &[usize], hovered: Option<usize>) {
        let kinds = &map.data_types().kinds;
        let is_selected = |index: usize| selected.binary_search(&index).is_ok();
        let is_detailed =
            |index: usize| hovered == Some(index) || (selected.len() <= MOST_DETAILED && is_selected(index));
        let mut dots = Mesh::default();
        let mut labels = Vec::new();
        for &(pin, feet) in &self.in_view {
            let pin = &self.pins[pin];
            let is_detailed = is_detailed(pin.index);
            let rim = if is_selected(pin.index) { Color32::WHITE } else { theme::BACKDROP };
            if !self.has_badges && !is_detailed {
                dots.add_colored_rect(Rect::from_center_size(feet, Vec2::splat(6.0)), rim);
                dots.add_colored_rect(Rect::from_center_size(feet, Vec2::splat(4.0)), pin.colour);
                continue;
            }
            let entity = &map.entities()[pin.index];
            let kind = &kinds[&entity.kind];
            let head = self.head(pin, feet);
            if is_detailed {
                paint_rings(painter, map, entity, kind, pin.colour);
            }
            if is_detailed || kind.form == EntityForm::Point {
                painter.facing(foot_of(map, entity), entity.facing, pin.colour);
            }
            painter.painter.line_segment([feet, head], Stroke::new(2.0, pin.colour));
            if is_detailed || is_selected(pin.index) {
                painter.painter.circle_filled(
                    head,
                    RADIUS + 3.0,
                    if is_selected(pin.index) { rim } else { theme::FAINT },
                );
            }
            paint_badge(&painter.painter, head, &entity.kind, kind, pin.colour);
            if is_detailed || self.in_view.len() <= MOST_LABELLED {
                labels.extend(label(entity, kind, is_detailed).map(|text| (!is_detailed, head, text)));
            }
        }
        painter.painter.add(dots);
        labels.sort_by_key(|&(is_minor, ..)| is_minor);
        self.paint_labels(painter, labels);
    }

    /// Each goes on the first side of its badge where it covers no other badge or label. With no such side it is left out,
    /// unless it is singled out.
    fn paint_labels(&self, painter: &MapPainter, labels: Vec<(bool, Pos2, String)>) {
        let mut taken: Vec<Rect> = Vec::new();
        for (is_minor, head, text) in labels {
            let galley = painter.painter.layout_no_wrap(text, FontId::proportional(12.0), theme::TEXT);
            let sides =
                [(Align2::CENTER_BOTTOM, -Vec2::Y), (Align2::RIGHT_CENTER, -Vec2::X), (Align2::LEFT_CENTER, Vec2::X)];
            let cards = sides
                .map(|(align, way)| align.anchor_size(head + way * (RADIUS + 4.0), galley.size() + 2.0 * LABEL_MARGIN));
            let is_free = |card: &&Rect| {
                let covers =
                    |&(pin, feet): &(usize, Pos2)| card.expand(RADIUS).contains(self.head(&self.pins[pin], feet));
                !taken.iter().any(|other| other.intersects(**card)) && !self.in_view.iter().any(covers)
            };
            let Some(&card) = cards.iter().find(is_free).or(cards.first().filter(|_| !is_minor)) else { continue };
            painter.painter.rect_filled(card, 3, theme::BACKDROP.gamma_multiply(0.85));
            painter.painter.galley(card.min + LABEL_MARGIN, galley, theme::TEXT);
            taken.push(card);
        }
    }
}

fn paint_rings(painter: &MapPainter, map: &Map, entity: &Entity, kind: &EntityKind, colour: Color32) {
    for (name, _) in kind.fields.iter().filter(|(_, field)| field.drawn && field.holds.is_number()) {
        let radii = entity.value(name).map_or(&[][..], FieldValue::items).iter().filter_map(FieldValue::as_float);
        for radius in radii.filter(|radius| (0.1..=1024.0).contains(radius)) {
            painter.ring(foot_of(map, entity), radius as f32, colour);
        }
    }
}

/// The values that are drawn as words, after its name if it is singled out.
fn label(entity: &Entity, kind: &EntityKind, is_detailed: bool) -> Option<String> {
    let mut words = Vec::new();
    if is_detailed {
        words.push(entity.name.as_ref().unwrap_or(&entity.kind).clone());
    }
    for (name, field) in kind.fields.iter().filter(|(_, field)| field.drawn) {
        match (field.holds, entity.value(name)) {
            (ValueType::Flag, Some(FieldValue::Flag(true))) => words.push(name.clone()),
            (ValueType::Text | ValueType::Row, Some(value)) if !value.items().is_empty() => {
                words.push(value.to_string())
            }
            _ => {}
        }
    }
    words.retain(|word| !word.is_empty());
    if words.is_empty() { None } else { Some(theme::shortened(&words.join(" · "), LONGEST_LABEL)) }
}

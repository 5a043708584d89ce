//! What of an entity is drawn over the map, at one size whatever the zoom: its badge, its facing and its labels.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Stroke, Vec2};

use loftworks_voxel::{Entity, EntityForm, EntityKind, FieldValue, Map, ValueType};

use super::{EntityOverlay, RADIUS, foot_of, items_of, paint_icon};
use crate::theme;
use crate::viewport::MapPainter;

const LABEL_MARGIN: Vec2 = Vec2::new(4.0, 1.0);
/// How far a label may rise from its badge, in points.
const MOST_RAISED: u8 = 40;
/// In characters.
const LONGEST_LABEL: usize = 28;
/// With more selected, none has its rings and its label.
const MOST_DETAILED: usize = 40;
/// With more in view, only those that are singled out have labels.
const MOST_LABELLED: usize = 200;

/// Words that go beside a badge.
struct Label {
    text: String,
    /// The middle of the badge.
    head: Pos2,
    /// Whether its entity is singled out.
    is_detailed: bool,
}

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
    /// `selected` has positions among the map's entities, in order. Labels keep off the areas that are `taken`.
    pub fn paint(&self, painter: &MapPainter, map: &Map, selected: &[usize], hovered: Option<usize>, taken: Vec<Rect>) {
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
            if (is_detailed || self.in_view.len() <= MOST_LABELLED)
                && let Some(text) = label_text(entity, kind, is_detailed)
            {
                labels.push(Label { text, head, is_detailed });
            }
        }
        painter.painter.add(dots);
        labels.sort_by_key(|label| !label.is_detailed);
        self.paint_labels(painter, labels, taken);
    }

    fn paint_labels(&self, painter: &MapPainter, labels: Vec<Label>, mut taken: Vec<Rect>) {
        for Label { text, head, is_detailed } in labels {
            let galley = painter.painter.layout_no_wrap(text, FontId::proportional(12.0), theme::TEXT);
            let is_free = |card: Rect| {
                let covers =
                    |&(pin, feet): &(usize, Pos2)| card.expand(RADIUS).contains(self.head(&self.pins[pin], feet));
                !taken.iter().any(|other| other.intersects(card)) && !self.in_view.iter().any(covers)
            };
            let Some(card) = card_beside(head, galley.size() + 2.0 * LABEL_MARGIN, is_detailed, is_free) else {
                continue;
            };
            painter.painter.rect_filled(card, 3, theme::BACKDROP.gamma_multiply(0.85));
            painter.painter.galley(card.min + LABEL_MARGIN, galley, theme::TEXT);
            taken.push(card);
        }
    }
}

/// A label goes on the first side of its badge that is free. If none is, one that is singled out rises until it is clear.
fn card_beside(head: Pos2, size: Vec2, is_detailed: bool, is_free: impl Fn(Rect) -> bool) -> Option<Rect> {
    let sides = [(Align2::CENTER_BOTTOM, -Vec2::Y), (Align2::RIGHT_CENTER, -Vec2::X), (Align2::LEFT_CENTER, Vec2::X)];
    let cards = sides.map(|(align, way)| align.anchor_size(head + way * (RADIUS + 4.0), size));
    let beside = cards.into_iter().find(|&card| is_free(card));
    if beside.is_some() || !is_detailed {
        return beside;
    }
    let mut raised = (1..=MOST_RAISED).map(|points| cards[0].translate(Vec2::Y * -f32::from(points)));
    raised.find(|&card| is_free(card)).or(Some(cards[0]))
}

fn paint_rings(painter: &MapPainter, map: &Map, entity: &Entity, kind: &EntityKind, colour: Color32) {
    for (name, _) in kind.fields.iter().filter(|(_, field)| field.drawn && field.holds.is_number()) {
        let radii = items_of(entity, name).iter().filter_map(FieldValue::as_float);
        for radius in radii.filter(|radius| (0.1..=1024.0).contains(radius)) {
            painter.ring(foot_of(map, entity), radius as f32, colour);
        }
    }
}

/// The values that are drawn as words, after its name if it is singled out.
fn label_text(entity: &Entity, kind: &EntityKind, is_detailed: bool) -> Option<String> {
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
    if words.is_empty() { None } else { Some(theme::shortened(&theme::spaced(&words.join(" · ")), LONGEST_LABEL)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_that_is_singled_out_rises_clear_of_handles_on_every_side() {
        let head = Pos2::new(100.0, 100.0);
        let handles = Rect::from_center_size(head, Vec2::splat(50.0));
        let card =
            |is_detailed| card_beside(head, Vec2::new(60.0, 16.0), is_detailed, |card| !card.intersects(handles));
        assert_eq!(card(false), None);
        assert!((0.0..=1.0).contains(&(handles.top() - card(true).unwrap().bottom())));
    }
}

//! One picture of the library, over its whole name in words. Its tooltip has the name as it is written.

use egui::accesskit::Role;
use egui::{Align, Align2, Color32, FontId, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use loftworks_assets::{Kind, Subject};
use loftworks_voxel::Orient;

use crate::context::WorkspaceContext;
use crate::theme;

pub const WIDTH: f32 = 82.0;
const PICTURE: Vec2 = Vec2::new(64.0, 80.0);
const LINE: f32 = 13.0;
/// About so many letters fit on a line.
const LETTERS: usize = 14;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CardClick {
    Card,
    Star,
}

/// A name, broken after an underscore or before a capital wherever that can be done.
fn lines(name: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut rest = name;
    while let Some((limit, _)) = rest.char_indices().nth(LETTERS) {
        let is_break = |&at: &usize| rest[..at].ends_with(['_', '-']) || rest[at..].starts_with(char::is_uppercase);
        let end = (LETTERS / 3..=limit).filter(|&at| rest.is_char_boundary(at)).rfind(is_break).unwrap_or(limit);
        lines.push(&rest[..end]);
        rest = &rest[end..];
    }
    lines.push(rest);
    lines
}

pub fn height(name: &str) -> f32 {
    PICTURE.y + 14.0 + LINE * lines(name).len() as f32
}

fn star(ui: &Ui, middle: Pos2, colour: Color32) {
    let point = |index: usize| {
        let radius = if index.is_multiple_of(2) { 7.0 } else { 3.0 };
        middle + Vec2::angled(std::f32::consts::TAU * (index as f32 / 10.0 - 0.25)) * radius
    };
    for tip in (0..10).step_by(2) {
        ui.painter().add(Shape::convex_polygon(
            vec![middle, point(tip + 9), point(tip), point(tip + 1)],
            colour,
            Stroke::NONE,
        ));
    }
}

/// `is_favourite` is none for a card that cannot be one.
pub fn show(
    ui: &mut Ui,
    cx: &mut WorkspaceContext<'_>,
    rect: Rect,
    subject: &Subject,
    is_selected: bool,
    is_favourite: Option<bool>,
) -> Option<CardClick> {
    let response = ui.interact(rect, ui.make_persistent_id(subject), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, subject.to_string()));
    crate::widgets::entries::context_menu(&response, cx, subject);
    let rim = if is_selected { Stroke::new(1.5, theme::ACCENT) } else { Stroke::NONE };
    let fill = if response.contains_pointer() || is_selected { theme::CONTROL } else { theme::CARD };
    ui.painter().rect(rect, 4, fill, rim, StrokeKind::Inside);

    let top = rect.center_top() + Vec2::Y * 3.0;
    if subject.kind == Kind::Prefab {
        let room = Vec2::new(rect.width() - 4.0, PICTURE.y);
        if let Some(picture) = cx.thumbnail(subject, Orient::IDENTITY, room.into()) {
            let size = picture.calc_size(room, picture.size());
            picture.paint_at(ui, Rect::from_center_size(top + Vec2::Y * room.y / 2.0, size));
        }
    } else if let Some(picture) = cx.picture(subject, 2.0) {
        picture.paint_at(ui, Align2::CENTER_TOP.anchor_size(top, PICTURE));
    }
    let colour = if subject.kind == Kind::Prefab { theme::FRIEND } else { theme::TEXT };
    let name = theme::words(&lines(&subject.name).join("\n").replace("_\n", "\n"));
    let mut name = egui::text::LayoutJob::simple(name, FontId::proportional(11.0), colour, f32::INFINITY);
    name.halign = Align::Center;
    ui.painter_at(rect).galley(top + Vec2::Y * (PICTURE.y + 3.0), ui.painter().layout_job(name), colour);

    if let Some(is_favourite) =
        is_favourite.filter(|&is_favourite| is_favourite || is_selected || response.contains_pointer())
    {
        let corner = Align2::RIGHT_TOP.anchor_size(rect.right_top(), Vec2::splat(20.0));
        let button = ui.interact(corner, response.id.with("star"), Sense::click());
        button
            .widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_favourite, format!("Star {}", subject.name)));
        star(ui, corner.center(), if is_favourite { theme::ACCENT } else { theme::FAINT.gamma_multiply(0.5) });
        if button.on_hover_text("Keep it among the favourites").clicked() {
            return Some(CardClick::Star);
        }
    }
    if response.on_hover_text(theme::message(subject)).clicked() { Some(CardClick::Card) } else { None }
}

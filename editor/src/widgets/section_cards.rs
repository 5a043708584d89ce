//! Sections as pictures on cards, in rows.

use egui::accesskit::Role;
use egui::{Align2, FontId, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use loftworks_assets::Kind;
use loftworks_voxel::Orient;

use crate::context::WorkspaceContext;
use crate::theme;

const GAP: f32 = 6.0;

/// A section's picture, in the middle of a rectangle.
pub fn paint_picture(ui: &Ui, cx: &mut WorkspaceContext<'_>, section: &str, room: Rect) {
    if let Some(picture) = cx.thumbnail(&Kind::Section.named(section), Orient::IDENTITY, room.size().into()) {
        let size = picture.calc_size(room.size(), picture.size());
        picture.paint_at(ui, Rect::from_center_size(room.center(), size));
    }
}

/// Lays out so many cards in rows, and shows those that are in view.
pub fn card_grid(ui: &mut Ui, count: usize, size: Vec2, mut show: impl FnMut(&mut Ui, usize, Rect)) {
    let pitch = size + Vec2::splat(GAP);
    let columns = (((ui.available_width() + GAP) / pitch.x) as usize).max(1);
    let (area, _) = ui
        .allocate_exact_size(Vec2::new(ui.available_width(), pitch.y * count.div_ceil(columns) as f32), Sense::hover());
    for index in 0..count {
        let rect =
            Rect::from_min_size(area.min + pitch * Vec2::new((index % columns) as f32, (index / columns) as f32), size);
        if ui.is_rect_visible(rect) {
            show(ui, index, rect);
        }
    }
}

/// The back of a card, which can be clicked.
pub fn card_back(ui: &Ui, rect: Rect, name: &str, is_selected: bool) -> egui::Response {
    let response = ui.interact(rect, ui.make_persistent_id(name), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, name));
    let rim = if is_selected { Stroke::new(1.5, theme::ACCENT) } else { Stroke::NONE };
    let fill = if response.hovered() { theme::PANEL.lerp_to_gamma(theme::CONTROL, 0.4) } else { theme::PANEL };
    ui.painter().rect(rect, 5, fill, rim, StrokeKind::Inside);
    response
}

/// A picture over a caption, which no other card in the list has.
pub fn section_card(
    ui: &Ui,
    cx: &mut WorkspaceContext<'_>,
    rect: Rect,
    section: &str,
    caption: &str,
    is_selected: bool,
) -> Response {
    let response = card_back(ui, rect, &format!("section {caption}"), is_selected);
    paint_picture(ui, cx, section, Rect::from_min_max(rect.min, rect.max - Vec2::Y * 18.0).shrink(4.0));
    let foot = rect.center_bottom() - Vec2::Y * 4.0;
    let mut job =
        egui::text::LayoutJob::simple_singleline(theme::words(caption), FontId::proportional(11.5), theme::TEXT);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width() - 6.0);
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(Align2::CENTER_BOTTOM.anchor_size(foot, galley.size()).min, galley, theme::TEXT);
    response
}

//! The list of what the Entity tool can place: the three markers, and the project's kinds of entity.

use egui::{Button, Rect, Response, RichText, Ui, Vec2};
use loftworks_assets::Kind;
use loftworks_voxel::MarkerKind;

use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{marker_colour, paint_badge};
use crate::widgets::declarations;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlacedKind {
    Marker(MarkerKind),
    Entity(String),
}

fn marker_help(kind: MarkerKind) -> &'static str {
    match kind {
        MarkerKind::Landing => "Where attackers start",
        MarkerKind::Spawn => "Where defenders start",
        _ => "Where a mission's items lie",
    }
}

/// With room on its left for a badge.
fn row(ui: &mut Ui, name: &str, form: &str, help: &str, is_chosen: bool) -> Response {
    let button = Button::selectable(is_chosen, ("      ", theme::words(name)))
        .right_text(RichText::new(form).weak().small())
        .truncate();
    let response = theme::named(ui.add(button.min_size([ui.available_width(), 28.0].into())), name);
    if help.is_empty() { response } else { response.on_hover_text(help) }
}

/// Returns the kind that was clicked.
pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, chosen: &PlacedKind) -> Option<PlacedKind> {
    ui.horizontal(|ui| {
        if ui.button("New kind…").clicked() {
            cx.open(declarations::new_kind(cx.project, false));
        }
        let edit = ui.add_enabled(matches!(chosen, PlacedKind::Entity(_)), Button::new("Edit kind"));
        let edit = edit.on_hover_text("Its icon, colour and fields").on_disabled_hover_text("Markers are built in");
        if edit.clicked()
            && let PlacedKind::Entity(name) = chosen
        {
            cx.ask(EditorAction::Reveal(Kind::Entity.named(name), None));
        }
    });
    let mut clicked = None;
    let badge_place = |row: &Response| row.rect.left_center() + Vec2::X * 17.0;
    theme::scrolling(ui, "kinds", |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for &kind in MarkerKind::ALL {
            let row = row(ui, kind.name(), "marker", marker_help(kind), *chosen == PlacedKind::Marker(kind));
            ui.painter().rect_filled(
                Rect::from_center_size(badge_place(&row), Vec2::splat(14.0)),
                2,
                marker_colour(kind),
            );
            if row.clicked() {
                clicked = Some(PlacedKind::Marker(kind));
            }
        }
        for (name, kind) in &cx.catalogue().data_types().kinds {
            let is_chosen = matches!(chosen, PlacedKind::Entity(chosen) if chosen == name);
            let row = row(ui, name, kind.form.name(), &kind.help, is_chosen);
            paint_badge(ui.painter(), badge_place(&row), name, kind, theme::rgb(kind.rgb()));
            if row.clicked() {
                clicked = Some(PlacedKind::Entity(name.clone()));
            }
        }
    });
    clicked
}

//! The families that a tool can draw with, as pictures.

use egui::{Rect, Sense, Ui, Vec2};
use loftworks_assets::{Kind, TileSet};

use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::families;
use crate::widgets::library::card;

/// Those that have a role, and a button that adds one which `makes` a set. Returns the one that was clicked.
pub fn show(
    ui: &mut Ui,
    cx: &mut WorkspaceContext<'_>,
    title: &str,
    role: &str,
    makes: TileSet,
    chosen: Option<&str>,
) -> Option<String> {
    ui.horizontal(|ui| {
        ui.vertical(|ui| theme::heading(ui, title));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if theme::named(ui.small_button("New…"), &format!("New among {title}")).clicked() {
                cx.open(families::create_in_passing(cx.project, makes));
            }
        });
    });
    let names: Vec<&String> = cx.catalogue().kit().families_with(role).collect();
    theme::note_if(ui, names.is_empty(), "There are none yet.");
    let columns = (((ui.available_width() + 3.0) / (card::WIDTH + 3.0)) as usize).max(1);
    let mut clicked = None;
    for row in names.chunks(columns) {
        let height = row.iter().map(|name| card::height(name)).fold(0.0, f32::max);
        let (area, _) = ui.allocate_exact_size(Vec2::new(ui.available_width(), height - 3.0), Sense::hover());
        for (column, name) in row.iter().enumerate() {
            let rect = Rect::from_min_size(
                area.min + Vec2::X * (card::WIDTH + 3.0) * column as f32,
                Vec2::new(card::WIDTH, height),
            );
            if card::show(ui, cx, rect, &Kind::Family.named(*name), chosen == Some(name), None).is_some() {
                clicked = Some((*name).clone());
            }
        }
    }
    clicked
}

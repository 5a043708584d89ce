//! The panel of the tools that draw with the brush.

use egui::{Checkbox, Label, Ui};

use super::DrawingState;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::number_field::NumberField;

const ADVICE: &str = "Choose a tile or prefab below, or take one from the section with Alt and a click. \
    Ctrl and a click adds a tile to draw among at random.";

pub fn show(ui: &mut Ui, state: &mut DrawingState, cx: &mut WorkspaceContext<'_>) {
    theme::heading(ui, "Brush");
    let catalogue = cx.catalogue();
    let Some(brush) = &mut state.brush else { return theme::note(ui, ADVICE) };
    let Some(tile) = brush.tiles.first().and_then(|name| catalogue.tile(name).ok()) else {
        return theme::note(ui, ADVICE);
    };
    let orient = brush.orient(tile.slot, tile.slot).then(state.view_turn);
    ui.horizontal(|ui| {
        let art = cx.textures.art(catalogue, tile);
        ui.add(cx.textures.sprite(cx.egui, &art, orient, 2.0));
        ui.vertical(|ui| {
            let names: Vec<String> = brush.tiles.iter().map(|name| theme::tile_name(name)).collect();
            ui.add(Label::new(theme::words(&names.join(" or "))).truncate());
            ui.horizontal(|ui| {
                NumberField::new("Chance", 1..=100).suffix("%").edit(ui, &mut brush.chance);
                ui.label("of maps").on_hover_text("Below 100, the part is there on only some maps");
            });
            ui.add_enabled(tile.slot.side().is_none(), Checkbox::new(&mut brush.spin, "Turn at random"));
        });
    });
}

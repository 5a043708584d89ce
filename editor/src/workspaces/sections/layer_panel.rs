//! The panel that hides, locks or singles out kinds of thing, and levels.

use egui::{Button, Ui};

use crate::theme;
use crate::viewport::{Layer, LayerSet, Layers};

pub fn show(ui: &mut Ui, layers: &mut Layers, levels: i32) {
    theme::heading(ui, "Kinds");
    rows(ui, layers, &Layer::KINDS);
    theme::heading(ui, "Levels");
    rows(ui, layers, &(0..levels).rev().map(Layer::Level).collect::<Vec<_>>());
    ui.add_space(6.0);
    theme::note(
        ui,
        "No tool picks or changes what is locked or hidden. A prefab is within reach while any of its parts is.",
    );
    let is_any_set = !layers.untouchable().is_empty();
    if ui.add_enabled(is_any_set, Button::new("Show and unlock all")).clicked() {
        *layers = Layers::default();
    }
}

fn rows(ui: &mut Ui, layers: &mut Layers, group: &[Layer]) {
    for &layer in group {
        theme::row(ui, &layer.name(), "", |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            switch(ui, "Hide", layer, &mut layers.hidden);
            switch(ui, "Lock", layer, &mut layers.locked);
            let is_only = group.iter().all(|&other| layers.locked.has(other) == (other != layer));
            let only = theme::named(ui.add(Button::new("Only").selected(is_only)), &format!("Only {}", layer.name()));
            if only.on_hover_text("Lock the others, so that a box selects nothing else").clicked() {
                for &other in group {
                    layers.locked.set(other, !is_only && other != layer);
                }
            }
        });
    }
}

fn switch(ui: &mut Ui, verb: &str, layer: Layer, set: &mut LayerSet) {
    let is_on = set.has(layer);
    if theme::named(ui.add(Button::new(verb).selected(is_on)), &format!("{verb} {}", layer.name())).clicked() {
        set.set(layer, !is_on);
    }
}

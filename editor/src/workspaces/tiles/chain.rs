//! What a tile turns into as it is destroyed, as a strip of pictures.

use egui::{Button, RichText, ScrollArea, Ui};
use loftworks_assets::{Catalogue, Kind};
use loftworks_voxel::Tile;

use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;

/// The chain that a tile is in: from the tile that alone leads to it, to the last or the first to repeat.
fn stages<'a>(catalogue: &'a Catalogue, tile: &'a Tile) -> Vec<&'a Tile> {
    let mut chain = vec![tile];
    loop {
        let mut earlier =
            catalogue.kit().tiles.values().filter(|other| other.destroyed.as_ref() == Some(&chain[0].name));
        match (earlier.next(), earlier.next()) {
            (Some(only), None) if !chain.contains(&only) => chain.insert(0, only),
            _ => break,
        }
    }
    while let Some(next) =
        chain.last().and_then(|last| catalogue.tile(last.destroyed.as_ref()?).ok()).filter(|next| !chain.contains(next))
    {
        chain.push(next);
    }
    chain
}

pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: &Tile) {
    let chain = stages(cx.catalogue(), tile);
    theme::heading(ui, "Destruction chain");
    ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.set_height(92.0);
            for stage in &chain {
                let picture = cx.textures.tile(cx.egui, cx.project.catalogue(), &stage.name, 2.0);
                let card = Button::opt_image_and_text(picture, None)
                    .fill(theme::CARD)
                    .stroke((1.5, if stage.name == tile.name { theme::ACCENT } else { theme::CARD }));
                if theme::named(ui.add(card), &format!("stage {}", stage.name)).on_hover_text(&stage.name).clicked() {
                    cx.ask(EditorAction::Reveal(Kind::Tile.named(&stage.name), None));
                }
                let Some(health) = stage.health else {
                    theme::note(ui, "invulnerable");
                    break;
                };
                ui.label(RichText::new(format!("{health} ▸")).color(theme::FAINT))
                    .on_hover_text(format!("After {health} damage"));
            }
            match chain.last().filter(|last| last.health.is_some()).map(|last| &last.destroyed) {
                Some(Some(next)) if chain.iter().any(|stage| stage.name == *next) => {
                    ui.colored_label(theme::BAD, format!("back to {next}"));
                }
                Some(Some(next)) => {
                    ui.colored_label(theme::BAD, format!("{next} is missing"));
                }
                Some(None) => theme::note(ui, "nothing"),
                None => {}
            }
            ui.add_space(12.0);
            ui.vertical(|ui| {
                ui.add_space(16.0);
                for (command, label) in [(Command::DeriveDamage, "Add a stage"), (Command::CompleteChains, "Add all")] {
                    cx.custom_button(ui, command, egui::Button::new(label).wrap_mode(egui::TextWrapMode::Extend));
                }
            });
        });
    });
    ui.add_space(4.0);
}

//! Shapes from the shared library that suit a tile's art.

use egui::{Button, RichText, Ui};
use loftworks_assets::{Edit, Kind, Suggestion};
use loftworks_render::Looks;
use loftworks_voxel::{Orient, Tile};

use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::picker;

const SHOWN: usize = 4;

pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: &Tile, suggestions: &[Suggestion], selected: &[String]) {
    let catalogue = cx.catalogue();
    let current = catalogue.shape_name(&tile.name).unwrap_or_default();
    theme::heading(ui, "Shapes that suit the art");
    theme::note_if(ui, suggestions.is_empty(), "The tile has no art to go by.");
    let mut chosen = None;
    for suggestion in suggestions.iter().take(SHOWN) {
        let blocks = cx.textures.blocks(suggestion.shape, Looks::shape_colour(tile));
        let picture = cx.textures.sprite(cx.egui, &blocks, Orient::IDENTITY, 1.0);
        let row = Button::new((picture, suggestion.name.as_str()))
            .right_text(RichText::new(format!("{}% alike", suggestion.likeness)).small());
        if ui
            .add(row.selected(suggestion.name == current).truncate().min_size([ui.available_width(), 0.0].into()))
            .clicked()
        {
            chosen = Some(suggestion.name.clone());
        }
    }
    ui.horizontal_wrapped(|ui| {
        let label = if selected.len() > 1 {
            format!("Fit {} to their art", theme::counted(selected.len(), "shape"))
        } else {
            "Fit to art".into()
        };
        cx.custom_button(ui, Command::FitShapes, Button::new(label));
        if let Some(art) = catalogue.art(&tile.name)
            && ui.button("Trace art").on_hover_text("Make a new shape from the art's own voxels").clicked()
        {
            cx.edit(Edit::OwnShape { tile: tile.name.clone(), shape: art.model().bulk(tile.slot).traced() });
        }
        chosen = picker::entry(ui, cx, Kind::Shape, "Other shape", "Other").or(chosen.take());
    });
    if let Some(shape) = chosen {
        let edits = selected.iter().map(|tile| Edit::set(Kind::Tile.named(tile), "shape", shape.as_str()));
        cx.edit(Edit::Many(format!("give {} the shape {shape}", theme::listed(selected)), edits.collect()));
    }
}

pub fn fit_all(cx: &mut WorkspaceContext<'_>, tiles: &[String]) {
    let edits: Vec<Edit> = tiles.iter().filter_map(|tile| cx.catalogue().better_shape(tile)).collect();
    let changed = theme::counted(edits.len(), "tile");
    if edits.is_empty() {
        return cx.ask(EditorAction::Tell("No other shape suits the art better".into()));
    }
    cx.edit(Edit::Many(format!("fit the shapes of {changed}"), edits));
    cx.ask(EditorAction::Tell(format!("Gave {changed} a better shape")));
}

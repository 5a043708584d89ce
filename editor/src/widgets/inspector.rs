//! The part that was picked on a map: its tile's shape and supports, to be changed on the spot.

use egui::{RichText, Ui};
use loftworks_assets::{Edit, Kind, Subject};
use loftworks_voxel::{Map, Place, Shape};

use super::painter::{Grid, VoxelPainter};
use super::{entries, form};
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::theme;

pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, painter: &mut VoxelPainter, map: &Map, place: Place) {
    let catalogue = cx.catalogue();
    let Some((part, tile)) = map.part(place).zip(map.tile(place)) else { return };
    let current = catalogue.tile(&tile.name).ok();
    theme::heading(ui, "Picked part");
    ui.horizontal(|ui| {
        let art = cx.textures.art(catalogue, current.filter(|current| current.name == tile.name).unwrap_or(tile));
        ui.add(cx.textures.sprite(cx.egui, &art, part.orient, 2.0));
        ui.vertical(|ui| {
            ui.add(egui::Label::new(RichText::new(theme::words(&theme::tile_name(&tile.name))).size(16.0)).truncate());
            theme::note(ui, theme::place_name(place));
            theme::note(
                ui,
                map.health(place).map_or("Invulnerable".into(), |health| {
                    format!("Health {} of {health}", health.saturating_sub(part.damage))
                }),
            );
            if let Some(tile) = current
                && ui.button("Open in Tiles").clicked()
            {
                cx.ask(EditorAction::Reveal(Kind::Tile.named(&tile.name), None));
            }
        });
    });
    if let Some(group) = map.group_at(place) {
        theme::note(ui, "It shares its health, and breaks and falls as one, with the rest of");
        entries::links(ui, cx, &[Kind::Prefab.named(&group.name)]);
    }
    let Some(tile) = current else { return theme::note(ui, "The project has no such tile, so it cannot be edited.") };
    if cx.imported_mod.record(cx.project, &tile.name).is_some() {
        return theme::note(ui, "Its templates and its record are edited in Tiles.");
    }
    theme::heading(ui, "Shape, from above");
    let side = ((ui.available_width() - 3.0 * ui.spacing().item_spacing.x) / 4.0).floor().min(100.0);
    painter.shape_slices(ui, Grid::Shape(tile.shape, Shape::EMPTY), side);
    if let Some(shape) = painter.finish_shape(ui, tile.shape) {
        reshape(cx, &tile.name, shape);
    }
    sharing(ui, cx, &tile.name, false);
    theme::heading(ui, "Support");
    form::show(ui, cx, &[Kind::Tile.named(&tile.name)], |field| field.group == "Support");
}

/// Changes a tile's shape, and so that of every tile that shares it.
pub fn reshape(cx: &mut WorkspaceContext<'_>, tile: &str, shape: Shape) {
    match cx.catalogue().shape_name(tile) {
        Ok(name) => cx.edit(Edit::Shape { name: name.to_owned(), shape }),
        Err(error) => cx.report_error(error),
    }
}

/// Says which tiles an edit of this one's shape would change too.
pub fn sharing(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: &str, lists_them: bool) {
    let catalogue = cx.catalogue();
    let Ok(name) = catalogue.shape_name(tile) else { return };
    let Ok(shape) = catalogue.shape(name) else { return };
    let others: Vec<Subject> =
        catalogue.shape_users(name).filter(|user| *user != tile).map(|user| Kind::Tile.named(user)).collect();
    let name = theme::spaced(name);
    if others.is_empty() {
        return theme::note(ui, format!("No other tile has the shape {name}."));
    }
    theme::note(
        ui,
        format!("The shape {name} is shared, so an edit changes {} too.", theme::counted(others.len(), "other tile")),
    );
    if lists_them {
        entries::links(ui, cx, &others);
    }
    if ui.button("Make unique").on_hover_text("Give this tile a copy of the shape for itself").clicked() {
        cx.edit(Edit::OwnShape { tile: tile.to_owned(), shape });
    }
}

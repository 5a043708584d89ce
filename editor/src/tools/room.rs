//! Draws walls, a floor and a roof at once.

use egui::{Key, Ui};
use loftworks_assets::{Catalogue, Input, Kind};
use loftworks_mapgen::{Choice, Room};
use loftworks_voxel::{Place, Slot};

use super::context::{forget_if_deleted, preview_of};
use super::{DrawingState, MAX_PREVIEW_PARTS, Tool, ToolButton, ToolContext, ToolStroke, rectangle};
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::MapPainter;
use crate::widgets::picker;

#[derive(Default)]
pub struct RoomTool {
    room: Room,
}

impl Tool for RoomTool {
    fn button(&self) -> Option<ToolButton> {
        Some(ToolButton { label: "Room", key: Some(Key::O), tooltip: "Drag walls, floor and roof at once" })
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        if self.room == Room::default() {
            return cx.tell("Choose the room's wall, floor or roof first");
        }
        for (place, choice) in cx.section.sketch().room(stroke.rectangle(), &self.room) {
            cx.section.set(place, Some(choice), cx.kit());
        }
        cx.commit("draw");
    }

    fn preview(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<(Place, Choice)> {
        // Listing a room's parts visits all its cells, so one that is too large to show is not listed.
        let perimeter = 2 * stroke.rectangle().extent().truncate().element_sum();
        if perimeter as usize > MAX_PREVIEW_PARTS {
            return Vec::new();
        }
        preview_of(cx.section.sketch().room(stroke.rectangle(), &self.room))
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, _: &ToolContext<'_, '_>) {
        rectangle::paint_outline(painter, stroke);
    }

    fn options(&mut self, ui: &mut Ui, _: &mut DrawingState, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Room");
        tile_row(ui, cx, "Wall", &mut self.room.wall, |slot| slot.side().is_some());
        tile_row(ui, cx, "Floor", &mut self.room.floor, |slot| slot == Slot::Floor);
        tile_row(ui, cx, "Roof", &mut self.room.roof, |slot| slot == Slot::Floor);
    }

    fn accept_tile(&mut self, choice: &Choice, slot: Slot) -> bool {
        if slot.side().is_some() {
            self.room.wall = Some(choice.clone());
        } else if slot == Slot::Floor {
            self.room.floor = Some(choice.clone());
        } else {
            return false;
        }
        true
    }

    fn project_changed(&mut self, catalogue: &Catalogue) {
        forget_if_deleted(&mut self.room.wall, catalogue);
        forget_if_deleted(&mut self.room.floor, catalogue);
        forget_if_deleted(&mut self.room.roof, catalogue);
    }
}

/// A list of the tiles whose slot fits.
fn tile_row(
    ui: &mut Ui,
    cx: &mut WorkspaceContext<'_>,
    label: &str,
    choice: &mut Option<Choice>,
    fits: fn(Slot) -> bool,
) {
    let tiles = &cx.catalogue().kit().tiles;
    let names = || {
        let mut names = vec!["(none)".to_owned()];
        names.extend(tiles.values().filter(|tile| fits(tile.slot)).map(|tile| tile.name.clone()));
        names
    };
    theme::row(ui, label, "", |ui| {
        let current = choice.as_ref().and_then(|choice| choice.tiles.first()).map_or("none", String::as_str);
        let button = picker::button(ui, &format!("Room {label}"), current);
        if let Some(name) = picker::among(&button, cx, Input::Name(Kind::Tile), names) {
            *choice = tiles.get(&name).map(|tile| Choice::tile(&tile.name));
        }
    });
}

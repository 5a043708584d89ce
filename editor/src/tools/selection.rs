//! What the Select and Paste tools share: the commands on the selection, and their panel.

use egui::Ui;
use loftworks_mapgen::CellBox;
use loftworks_voxel::Cell;

use super::{DrawingState, ToolContext};
use crate::commands::{Command, Status};
use crate::context::WorkspaceContext;
use crate::theme;

pub fn status(state: &DrawingState) -> Status {
    Status::when(state.selection.is_some(), "Nothing is selected")
}

pub fn select_all(cx: &mut ToolContext<'_, '_>) {
    let origin = Cell::new(0, 0, 0);
    cx.state.selection = Some(CellBox::between(origin, origin + (cx.section.size().vector() - 1)));
}

pub fn copy(cx: &mut ToolContext<'_, '_>) {
    let Some(block) = cx.state.selection else { return };
    cx.state.clipboard = Some(cx.section.copy(block));
    // The window system reports Ctrl+V only while its own clipboard holds text.
    cx.workspace.egui.copy_text(format!("{} cells of a section", block.extent().element_product()));
}

pub fn clear(cx: &mut ToolContext<'_, '_>) {
    let Some(block) = cx.state.selection else { return };
    cx.section.clear(block, cx.kit());
    cx.commit("clear");
}

pub fn options(ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
    theme::heading(ui, "Selection");
    cx.buttons(ui, &[Command::Cut, Command::Copy, Command::Paste, Command::Clear]);
    theme::note(ui, "A box takes the levels above too; with Shift, this one alone. Drag inside it to move it.");
}

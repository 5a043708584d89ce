//! Selects things by a click or a box, and moves, turns or mirrors them.

use egui::{Color32, Key, PointerButton, Ui};
use glam::IVec3;
use loftworks_mapgen::{CellBox, Choice, Clip, EntityOwner, PrefabPlacement, Selection};
use loftworks_voxel::{Cell, Orient, Place, Slot};
use lucide_icons::Icon;

use super::context::preview_of;
use super::handles::{self, Handle};
use super::selection::nearest_box_inside;
use super::{DrawingState, Tool, ToolButton, ToolContext, ToolStroke, selection};
use crate::action::EditorAction;
use crate::commands::{Command, Status};
use crate::context::WorkspaceContext;
use crate::viewport::MapPainter;

#[derive(Default)]
pub struct SelectTool {
    /// What the button went down on.
    pressed: Selection,
    /// What a drag moves, with where it lies. With none, a drag makes a box.
    held: Option<(Clip, CellBox)>,
    /// The handle of the selected entity that the button went down on.
    grabbed: Option<Handle>,
}

impl SelectTool {
    /// Where this stroke takes what it holds, once it has moved.
    fn destination(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Option<(&Clip, CellBox)> {
        let (clip, from) = self.held.as_ref()?;
        let to = nearest_box_inside(cx.section.plot(), from.corner() + way(stroke), from.extent())?;
        if stroke.is_pressed && to != *from { Some((clip, to)) } else { None }
    }
}

impl Tool for SelectTool {
    fn button(&self) -> Option<ToolButton> {
        let tooltip = "Click a thing or drag a box, and drag what is selected to move it. Shift adds, Ctrl takes away, and the right button has a menu";
        Some(ToolButton { label: "Select", icon: Icon::MousePointer2, key: Some(Key::S), tooltip })
    }

    fn press(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        self.pressed = cx.thing_at(stroke.first_part, stroke.start.cell);
        self.held = None;
        self.grabbed = handles::handle_under(cx);
        if self.grabbed.is_some() || self.pressed.is_empty() || cx.workspace.egui.input(|input| input.modifiers.any()) {
            return;
        }
        // Floors are everywhere, so a drag from one makes a box unless it is selected already.
        let is_floor = self.pressed.places.iter().any(|place| place.slot == Slot::Floor);
        if !is_floor && !cx.state.selection.includes(&self.pressed) {
            cx.state.selection.clone_from(&self.pressed);
        }
        if cx.state.selection.includes(&self.pressed) {
            let sketch = cx.section.sketch();
            self.held = sketch.copy_selection(&cx.state.selection).zip(sketch.bounds_of(&cx.state.selection));
        }
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        if let Some(handle) = self.grabbed.take() {
            return handle.release(cx);
        }
        if let Some((_, to)) = self.destination(stroke, cx) {
            return move_selection(to, Orient::IDENTITY, "move", cx);
        }
        let is_click = way(stroke) == IVec3::ZERO;
        if !is_click && self.held.is_some() {
            return;
        }
        let things = if is_click { self.pressed.clone() } else { cx.section.things_in(shown_box(stroke, cx)) };
        let modifiers = cx.workspace.egui.input(|input| input.modifiers);
        if modifiers.shift {
            cx.state.selection.add(&things);
        } else if modifiers.command {
            cx.state.selection.subtract(&things);
        } else {
            cx.state.selection = things;
        }
        if !is_click && let Some(note) = selection::note_on_hidden(shown_box(stroke, cx), cx) {
            cx.tell(&note);
        }
        let is_double = cx.workspace.egui.input(|input| input.pointer.button_double_clicked(PointerButton::Primary));
        if is_double && !modifiers.any() && selection::only_placement(cx.state).is_some() {
            cx.workspace.ask(EditorAction::Run(Command::EditInPlace));
        }
    }

    fn preview(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<(Place, Choice)> {
        self.destination(stroke, cx).map(|(clip, to)| preview_of(clip.parts_at(to.corner()))).unwrap_or_default()
    }

    fn preview_prefabs(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<PrefabPlacement> {
        self.destination(stroke, cx).map(|(clip, to)| clip.placed_at(to.corner()).collect()).unwrap_or_default()
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) {
        if stroke.is_pressed
            && let Some(handle) = &self.grabbed
        {
            handle.paint_drag(painter, cx);
        } else if !stroke.is_pressed
            && let Some(handle) = handles::handle_under(cx)
        {
            handle.paint_hint(painter);
        } else if let Some((_, to)) = self.destination(stroke, cx) {
            painter.outline_box(to, Color32::WHITE);
        } else if stroke.is_pressed && self.held.is_none() && way(stroke) != IVec3::ZERO {
            painter.outline_box(shown_box(stroke, cx), Color32::WHITE);
        } else if cx.state.hover.is_none_or(|hover| !matches!(hover.entity, Some(EntityOwner::Own(_))))
            && let Some(thing) = cx.section.sketch().bounds_of(&cx.thing_at(stroke.hovered_part, stroke.end.cell))
        {
            painter.plot(thing.corner(), thing.extent().truncate().into(), Color32::WHITE, "");
        }
    }

    fn options(&mut self, ui: &mut Ui, _: &mut DrawingState, cx: &mut WorkspaceContext<'_>) {
        selection::options(ui, cx);
    }

    fn uses_selection(&self) -> bool {
        true
    }

    fn orient_status(&self, state: &DrawingState) -> Status {
        selection::status(state)
    }

    fn orient(&mut self, orient: Orient, cx: &mut ToolContext<'_, '_>) {
        let Some(from) = cx.section.sketch().bounds_of(&cx.state.selection) else { return };
        let extent = orient.extent(from.extent().truncate()).extend(from.extent().z);
        let verb = if orient.mirrored() { "mirror" } else { "turn" };
        match nearest_box_inside(cx.section.plot(), from.corner() + (from.extent() - extent) / 2, extent) {
            Some(to) => move_selection(to, orient, verb, cx),
            None => cx.workspace.report_error("Turned, the selection would not fit in the section"),
        }
    }
}

fn way(stroke: &ToolStroke) -> IVec3 {
    stroke.end.pointed - stroke.start.pointed
}

/// A stroke's rectangle, with the levels above it that are shown.
fn shown_box(stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> CellBox {
    let top = if cx.state.cuts_away { cx.state.level } else { cx.section.plot().far_corner().z };
    CellBox::between(stroke.start.cell, Cell { z: top, ..stroke.end.cell })
}

fn move_selection(to: CellBox, orient: Orient, verb: &str, cx: &mut ToolContext<'_, '_>) {
    let kit = cx.kit();
    let Some(clip) = cx.section.sketch().copy_selection(&cx.state.selection) else { return };
    cx.state.selection = cx.section.replace(&cx.state.selection, &clip.oriented(orient, kit), to.corner(), kit);
    cx.commit(verb);
}

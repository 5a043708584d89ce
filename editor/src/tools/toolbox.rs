//! Holds the tools, and passes the pointer and the commands to the right one.

use egui::{PointerButton, Ui};
use loftworks_assets::{Catalogue, Kind};
use loftworks_mapgen::{Choice, Kit, PrefabPlacement, Selection};
use loftworks_render::Tint;
use loftworks_voxel::{Cell, Orient, Place};

use super::context::{forget_if_deleted, slot_of};
use super::{CellEdge, DrawingState, Tool, ToolContext, ToolId, ToolStroke, handles, selection};
use crate::commands::{Command, Status};
use crate::context::WorkspaceContext;
use crate::viewport::{MapPainter, ViewportFrame};

#[derive(Clone, Copy)]
struct ActiveStroke {
    /// Not the chosen tool if Alt or the right button began it.
    tool: ToolId,
    stroke: ToolStroke,
}

pub struct Toolbox {
    /// In the order of [`ToolId::ALL`].
    tools: Vec<Box<dyn Tool>>,
    chosen: ToolId,
    active: Option<ActiveStroke>,
    /// Whether the cutaway was on before a tool that shows roofs was chosen.
    had_cutaway: bool,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            tools: ToolId::ALL.iter().map(|id| id.create()).collect(),
            chosen: ToolId::Brush,
            active: None,
            had_cutaway: false,
        }
    }
}

impl Toolbox {
    fn tool(&self, id: ToolId) -> &dyn Tool {
        self.tools[id as usize].as_ref()
    }

    fn tool_mut(&mut self, id: ToolId) -> &mut dyn Tool {
        self.tools[id as usize].as_mut()
    }

    /// That of the stroke, or else the chosen one.
    fn tool_in_hand(&self) -> &dyn Tool {
        self.tool(self.active.map_or(self.chosen, |active| active.tool))
    }

    pub fn is_in_stroke(&self) -> bool {
        self.active.is_some()
    }

    /// Ends the stroke without telling its tool.
    pub fn abandon_stroke(&mut self) {
        self.active = None;
    }

    pub fn project_changed(&mut self, state: &mut DrawingState, catalogue: &Catalogue) {
        forget_if_deleted(&mut state.brush, catalogue);
        if let Some(brush) = &mut state.prefab_brush {
            for word in &mut brush.any {
                if let Ok(present) = catalogue.current_name(Kind::Prefab, word) {
                    present.clone_into(word);
                }
            }
        }
        state.prefab_brush.take_if(|brush| catalogue.kit().cells_of(brush).is_none());
        for tool in &mut self.tools {
            tool.project_changed(catalogue);
        }
    }

    pub fn options(&mut self, ui: &mut Ui, state: &mut DrawingState, cx: &mut WorkspaceContext<'_>) {
        self.tool_mut(self.chosen).options(ui, state, cx);
    }

    pub fn section_options(&mut self, ui: &mut Ui, cx: &mut ToolContext<'_, '_>) {
        self.tool_mut(self.chosen).section_options(ui, cx);
    }

    pub fn set_brush(&mut self, choice: Choice, state: &mut DrawingState, kit: &Kit) {
        if !self.tool_mut(self.chosen).accept_tile(&choice, slot_of(&choice, kit)) {
            self.choose(ToolId::Brush, state);
        }
        state.brush = Some(choice);
    }

    pub fn set_prefab_brush(&mut self, placement: PrefabPlacement, state: &mut DrawingState) {
        self.choose(ToolId::Prefab, state);
        state.prefab_brush = Some(placement);
    }

    pub fn fills_panel(&self) -> bool {
        self.tool(self.chosen).fills_panel()
    }

    pub fn uses_selection(&self) -> bool {
        self.tool(self.chosen).uses_selection()
    }

    /// Whether the right button opens a menu of what can be done with the selection.
    pub fn has_menu(&self) -> bool {
        self.chosen == ToolId::Select
    }

    pub fn places_prefabs(&self) -> bool {
        self.chosen == ToolId::Prefab
    }

    /// Whether Escape has anything to drop.
    pub fn holds_anything(&self, state: &DrawingState) -> bool {
        matches!(self.chosen, ToolId::Paste | ToolId::Prefab) || !state.selection.is_empty()
    }

    pub fn select(&mut self, selection: Selection, state: &mut DrawingState) {
        if !self.tool(self.chosen).uses_selection() {
            self.choose(ToolId::Select, state);
        }
        state.selection = selection;
    }

    /// None for a command that is not about tools or the selection.
    pub fn status(&self, command: Command, state: &DrawingState) -> Option<Status> {
        Some(match command {
            Command::Tool(id) => Status::switch(id == self.chosen),
            Command::Turn | Command::Mirror => self.tool(self.chosen).orient_status(state),
            Command::Cut | Command::Copy | Command::Clear | Command::MakePrefab => selection::status(state),
            Command::Explode => {
                let count = state.selection.placements.len() + state.selection.buildings.len();
                Status::when(count > 0, "No prefab or building is selected")
            }
            Command::Paste => Status::when(state.clipboard.is_some(), "Nothing has been copied"),
            Command::SelectAll | Command::Cancel => Status::Ready,
            _ => return None,
        })
    }

    pub fn run(&mut self, command: Command, cx: &mut ToolContext<'_, '_>) {
        match command {
            Command::Tool(id) => self.choose(id, cx.state),
            Command::Turn => self.tool_mut(self.chosen).orient(Orient::turn(1), cx),
            Command::Mirror => self.tool_mut(self.chosen).orient(Orient::new(0, true), cx),
            Command::Copy => selection::copy(cx),
            Command::Clear => selection::clear(cx),
            Command::MakePrefab => selection::make_prefab(cx),
            Command::Explode => selection::explode(cx),
            Command::ExplodeTerrain => selection::explode_terrain(cx),
            Command::Cut => {
                selection::copy(cx);
                selection::clear(cx);
            }
            Command::Paste => self.choose(ToolId::Paste, cx.state),
            Command::SelectAll => {
                self.choose(ToolId::Select, cx.state);
                selection::select_all(cx);
            }
            Command::Cancel if matches!(self.chosen, ToolId::Paste | ToolId::Prefab) => {
                self.choose(ToolId::Select, cx.state)
            }
            Command::Cancel => cx.state.selection = Selection::default(),
            _ => {}
        }
    }

    fn choose(&mut self, id: ToolId, state: &mut DrawingState) {
        match [self.chosen, id].map(|tool| self.tool(tool).shows_roofs()) {
            [false, true] => self.had_cutaway = std::mem::take(&mut state.cuts_away),
            [true, false] => state.cuts_away |= self.had_cutaway,
            _ => {}
        }
        self.chosen = id;
        if !self.tool(id).uses_selection() {
            state.selection = Selection::default();
        }
    }

    /// Begins, continues or ends a stroke. Returns the stroke to show, unless the pointer is away from the section.
    pub fn follow_pointer(&mut self, frame: &ViewportFrame, cx: &mut ToolContext<'_, '_>) -> Option<ToolStroke> {
        let pointed = self.pointed_edge(frame, cx);
        if let Some(at) = pointed
            && self.active.is_none()
        {
            self.press_if_clicked(at, frame, cx);
        }
        if let Some(ActiveStroke { tool, mut stroke }) = self.active.take() {
            stroke.previous = stroke.end;
            stroke.end = pointed.unwrap_or(stroke.end);
            stroke.hovered_part = frame.hovered;
            self.tool_mut(tool).drag(&stroke, cx);
            if cx.workspace.egui.input(|input| input.pointer.any_down()) {
                stroke.first_part = stroke.first_part.or(frame.hovered);
                self.active = Some(ActiveStroke { tool, stroke });
            } else {
                self.tool_mut(tool).release(&stroke, cx);
            }
        }
        let at = pointed?;
        Some(self.active.map_or(ToolStroke::hovering(at, frame.hovered), |active| active.stroke))
    }

    fn press_if_clicked(&mut self, at: CellEdge, frame: &ViewportFrame, cx: &mut ToolContext<'_, '_>) {
        let is_right_button = frame.is_pressed(PointerButton::Secondary);
        if !is_right_button && !frame.is_pressed(PointerButton::Primary) {
            return;
        }
        if is_right_button && self.has_menu() {
            let thing = cx.thing_at(frame.hovered, at.cell);
            if !cx.state.selection.includes(&thing) {
                cx.state.selection = thing;
            }
            return;
        }
        let tool = if cx.workspace.egui.input(|input| input.modifiers.alt) {
            ToolId::Eyedropper
        } else if is_right_button && !self.tool(self.chosen).uses_right_button() {
            ToolId::Eraser
        } else {
            self.chosen
        };
        let stroke = ToolStroke { is_pressed: true, is_right_button, ..ToolStroke::hovering(at, frame.hovered) };
        self.tool_mut(tool).press(&stroke, cx);
        self.active = Some(ActiveStroke { tool, stroke });
    }

    /// The wall under the pointer if the tool snaps to it, and otherwise the floor of the level, or of the ground where
    /// that is higher.
    fn pointed_edge(&self, frame: &ViewportFrame, cx: &ToolContext<'_, '_>) -> Option<CellEdge> {
        let pointer = frame.pointer?;
        let level = cx.state.level;
        if let Some(Place { cell, slot }) = frame.hovered
            && let Some(side) = slot.side()
            && cell.z == level.max(cx.section.sketch().ground_level(cell))
            && self.tool(self.chosen).snaps_to_walls()
            && cx.state.is_brush_a_wall(cx.kit())
            && self.active.is_none_or(|active| active.stroke.first_part == frame.hovered)
        {
            return Some(CellEdge { cell, side, pointed: cell });
        }
        let point_on = |z: i32| frame.map_painter.projection.ground(pointer, z * Cell::UNITS.z + Cell::ART_VOXEL);
        let edge_on = |z: i32| CellEdge::nearest(point_on(z), z, cx.section.plot());
        let tool = self.tool_in_hand();
        let level = match self.active {
            Some(active) if !tool.follows_the_ground() => active.stroke.start.cell.z,
            _ => {
                let lowest = if tool.draws_on_the_ground() { cx.section.plot().corner().z } else { level };
                let is_ground = |z: &i32| cx.section.sketch().ground_level(edge_on(*z).cell) >= *z;
                (lowest + 1..=cx.section.highest_ground()).rev().find(is_ground).unwrap_or(lowest)
            }
        };
        let point = point_on(level);
        let edge = edge_on(level);
        let is_near = edge.cell.plan_distance_squared(point.cell()) <= 2;
        let is_on_entity =
            cx.state.hover.is_some_and(|hover| hover.entity.is_some()) || handles::handle_under(cx).is_some();
        if is_near || is_on_entity || frame.hovered.is_some() || self.active.is_some() { Some(edge) } else { None }
    }

    pub fn preview(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<(Place, Choice)> {
        self.tool_in_hand().preview(stroke, cx)
    }

    pub fn preview_prefabs(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<PrefabPlacement> {
        self.tool_in_hand().preview_prefabs(stroke, cx)
    }

    pub fn paint_over(&self, painter: &MapPainter, cx: &ToolContext<'_, '_>) {
        self.tool(self.chosen).paint_over(painter, cx);
    }

    pub fn hover_tint(&self) -> Option<Tint> {
        self.tool(self.chosen).hover_tint()
    }

    pub fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) {
        // To the chosen tool, another tool's stroke is only the pointer passing by.
        let is_own = self.active.is_none_or(|active| active.tool == self.chosen);
        let stroke = if is_own { *stroke } else { ToolStroke::hovering(stroke.end, stroke.hovered_part) };
        self.tool(self.chosen).paint_cursor(painter, &stroke, cx);
    }
}

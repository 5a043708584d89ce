//! Places the prefab that was chosen in the library.

use egui::{Color32, Label, Ui};
use loftworks_assets::Kind;
use loftworks_mapgen::{Clip, PrefabPlacement};
use loftworks_voxel::{Cell, Orient};

use super::paste::corner_for;
use super::{DrawingState, Tool, ToolButton, ToolContext, ToolStroke};
use crate::commands::Status;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::MapPainter;
use crate::widgets::number_field::NumberField;

#[derive(Default)]
pub struct PrefabTool;

/// The brush, and where its corner would go.
fn aim(stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Option<(Clip, Cell)> {
    let clip = Clip::of_placement(cx.state.prefab_brush.as_ref()?, cx.kit())?;
    let corner = corner_for(&clip, stroke.end.cell, cx.section.plot());
    Some((clip, corner))
}

impl Tool for PrefabTool {
    fn button(&self) -> Option<ToolButton> {
        None
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let Some((clip, corner)) = aim(stroke, cx) else { return cx.tell("Choose a prefab from the library first") };
        if cx.section.paste(&clip, corner, cx.kit()).is_empty() {
            let [width, depth, _] = clip.block_at(corner).extent().to_array();
            cx.tell(&format!("It covers {width} × {depth} cells, and does not fit here"));
        }
        // If a locked layer is the cause, this says so instead.
        cx.commit("place");
    }

    fn preview_prefabs(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<PrefabPlacement> {
        aim(stroke, cx).map(|(clip, corner)| clip.placed_at(corner).collect()).unwrap_or_default()
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) {
        if let Some((clip, corner)) = aim(stroke, cx) {
            painter.plot(corner, clip.block_at(corner).extent().truncate().into(), Color32::WHITE, "");
        }
    }

    fn options(&mut self, ui: &mut Ui, state: &mut DrawingState, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Prefab");
        let Some(brush) = &mut state.prefab_brush else { return theme::note(ui, "Choose a prefab below.") };
        let first = brush.any.first().and_then(|word| cx.catalogue().kit().prefabs_called(word).first().copied());
        ui.horizontal(|ui| {
            let turn = brush.orient.then(state.view_turn);
            let picture = first.and_then(|first| cx.thumbnail(&Kind::Prefab.named(&first.name), turn, [84.0, 84.0]));
            match picture {
                Some(picture) => ui.add_sized([84.0, 84.0], picture),
                None => ui.allocate_response([84.0, 84.0].into(), egui::Sense::hover()),
            };
            ui.vertical(|ui| {
                ui.add(Label::new(theme::words(&brush.any.join(" or "))).truncate());
                ui.horizontal(|ui| {
                    NumberField::new("Chance", 1..=100).suffix("%").edit(ui, &mut brush.chance);
                    ui.label("of maps").on_hover_text("Below 100, it is there on only some maps");
                });
                theme::note(ui, "Ctrl and a click adds one to draw among.");
            });
        });
    }

    fn orient_status(&self, state: &DrawingState) -> Status {
        Status::when(state.prefab_brush.is_some(), "Choose a prefab first")
    }

    fn orient(&mut self, orient: Orient, cx: &mut ToolContext<'_, '_>) {
        if let Some(brush) = &mut cx.state.prefab_brush {
            brush.orient = brush.orient.then(orient);
        }
    }
}

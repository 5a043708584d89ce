//! The section under the pointer, with the ghost of what a click will do.

use egui::Ui;
use loftworks_mapgen::Choice;
use loftworks_render::Figure;
use loftworks_voxel::Place;

use super::Sections;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::tools::{MAX_PREVIEW_PARTS, ToolContext};
use crate::viewport::Viewport;

const GHOST_OPACITY: u8 = 190;

impl Sections {
    pub(super) fn canvas(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(section) = &mut self.section else { return };
        let frame = self.viewport.open(ui, section.map(), false);
        let painter = &frame.map_painter;
        let mut tool_cx = ToolContext { section, state: &mut self.state, workspace: cx };
        let stroke = self.toolbox.follow_pointer(&frame, &mut tool_cx);
        self.viewport.highlight(frame.hovered.zip(self.toolbox.hover_tint()));

        let preview = stroke.map(|stroke| self.toolbox.preview(&stroke, &tool_cx)).unwrap_or_default();
        let catalogue = tool_cx.workspace.catalogue();
        for (_, choice) in &preview {
            tool_cx.section.admit(choice, catalogue.kit());
        }
        tool_cx.section.update_viewport(&mut self.viewport, catalogue);
        let ghosts = ghosts(&preview, &self.viewport, &tool_cx);
        let map = tool_cx.section.map();
        self.viewport.paint(&frame, map, ghosts, &|_| None);
        if self.viewport.view.markers {
            painter.markers(map, tool_cx.section.markers());
        }
        frame.name_hovered(map);
        if let Some(name) = &self.name {
            super::edges::paint_labels(painter, catalogue, name, tool_cx.state.level);
        }
        painter.grid(tool_cx.state.level, [map.size().width(), map.size().depth()]);
        if let Some(selection) = tool_cx.state.selection {
            painter.outline_box(selection, theme::ACCENT);
        }
        if let Some(stroke) = &stroke {
            self.toolbox.paint_cursor(painter, stroke, &tool_cx);
        }

        if let Some(choice) = self.state.picked.take() {
            if let Some(tile) = choice.tiles.first() {
                self.library.seek(tile);
            }
            self.toolbox.set_brush(choice, &mut self.state, cx.catalogue().kit());
        }
    }
}

fn ghosts(preview: &[(Place, Choice)], viewport: &Viewport, cx: &ToolContext<'_, '_>) -> Vec<Figure> {
    if preview.len() > MAX_PREVIEW_PARTS {
        return Vec::new();
    }
    let mut ghosts = Vec::new();
    for (place, choice) in preview {
        let is_shown = cx.section.size().contains(place.cell) && place.cell.z <= viewport.view.top_level;
        if is_shown
            && let Some(part) = cx.section.part_for(*place, choice, cx.kit())
            && let Some(art) = viewport.looks().art(part.tile)
        {
            // A hair above, or what it replaces would show through.
            let mut ghost = Figure::new(art, part.orient, place.cell.point_at(1));
            ghost.opacity = GHOST_OPACITY;
            ghosts.push(ghost);
        }
    }
    ghosts
}

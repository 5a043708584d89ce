//! The section under the pointer, with its selection and the ghost of what a click will do.

use egui::Ui;
use loftworks_assets::Kind;
use loftworks_mapgen::{CellBox, EntityOwner, Selection, Sketch};
use loftworks_render::{Figure, Tint};
use loftworks_voxel::{Cell, Part, Place, Tile, Tileset};

use super::Sections;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::tools::{Hover, MAX_PREVIEW_PARTS, PickedBrush, ToolContext, handle_areas, paint_handles};
use crate::viewport::{DIMMED, LayerSet, MapPainter, Viewport, ViewportFrame};
use crate::widgets::edge_labels;

const GHOST_OPACITY: u8 = 190;
const SELECTED: Tint = Tint::new([255, 200, 90], 85);
/// When the tint of more cells changes, it is quicker to draw the whole view again.
const MOST_CELLS_REDRAWN: usize = 2000;

/// The selection as the viewport has it tinted.
#[derive(Default)]
pub struct TintedSelection {
    selection: Selection,
    revision: u64,
    cells: Vec<Cell>,
    bounds: Option<CellBox>,
}

impl TintedSelection {
    fn update(&mut self, selection: &Selection, revision: u64, sketch: &Sketch, viewport: &mut Viewport) {
        if self.selection == *selection && self.revision == revision {
            return;
        }
        let in_prefabs = selection.placements.iter().flat_map(|&placement| sketch.places_of(placement));
        let in_buildings = selection.buildings.iter().flat_map(|&building| sketch.places_of_building(building));
        let cells: Vec<Cell> =
            selection.places.iter().copied().chain(in_prefabs).chain(in_buildings).map(|place| place.cell).collect();
        if cells.len() + self.cells.len() > MOST_CELLS_REDRAWN {
            viewport.redraw();
        } else {
            viewport.redraw_cells(cells.iter().chain(&self.cells).copied());
        }
        *self = Self { selection: selection.clone(), revision, cells, bounds: sketch.bounds_of(selection) };
    }
}

impl Sections {
    pub(super) fn canvas(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(section) = &mut self.section else { return };
        let catalogue = cx.catalogue();
        let revision = cx.revision;
        let mut frame = self.viewport.open(ui, cx, section.map(), false);
        let cutaway = self.drawn_cutaway.filter(|&level| level < self.viewport.view.top_level);
        let is_ignored =
            |place: Place| section.is_out_of_reach(place) || is_cut_away(place.cell, cutaway, section.sketch());
        frame.hovered = self.viewport.pick(&frame, section.map(), &is_ignored);
        self.viewport.show_entities(&frame, section.map(), cx);
        let is_in_reach = |index: usize| !section.untouchable.has_entity(section.map().entities()[index].at);
        let entity_at = |position| self.viewport.entities.entity_at(position, is_in_reach);
        let hovered = frame.pointer.and_then(entity_at).filter(|_| self.toolbox.uses_selection());
        let hovered_owner = hovered.and_then(|index| section.sketch().entity_owners().get(index).copied());
        let projection = frame.map_painter.projection;
        self.state.hover = frame.pointer.map(|position| Hover { position, projection, entity: hovered_owner });
        let mut tool_cx = ToolContext { section, state: &mut self.state, workspace: cx };
        let stroke = self.toolbox.follow_pointer(&frame, &mut tool_cx);

        let mut ghosts = Vec::new();
        if let Some(stroke) = &stroke {
            let parts = self.toolbox.preview(stroke, &tool_cx);
            let placed = self.toolbox.preview_prefabs(stroke, &tool_cx);
            if parts.len() <= MAX_PREVIEW_PARTS && placed.len() <= MAX_PREVIEW_PARTS {
                ghosts = tool_cx.section.ghosts(&parts, &placed, catalogue.kit());
            }
        }
        tool_cx.section.update_viewport(&mut self.viewport, catalogue);
        // The stroke may have changed them.
        self.viewport.show_entities(&frame, tool_cx.section.map(), tool_cx.workspace);
        self.viewport.highlight(frame.hovered.zip(self.toolbox.hover_tint()));
        let sketch = tool_cx.section.sketch();
        let selection = &tool_cx.state.selection;
        self.tinted.update(selection, revision, sketch, &mut self.viewport);
        let figures = figures(&ghosts, &self.viewport);
        let is_hidden = |place: Place| is_cut_away(place.cell, cutaway, sketch);
        let open_section = self.subject.as_ref().filter(|subject| subject.kind == Kind::Section);
        let with_edges = open_section.and_then(|subject| catalogue.kit().sections.get(&subject.name));
        if let Some(section) = with_edges {
            edge_labels::paint_behind_map(&frame.map_painter, catalogue, section);
        }
        self.viewport.paint_without(
            &frame,
            sketch.map(),
            figures,
            &|place| tint_of(place, sketch, selection),
            &is_hidden,
        );

        let painter = &frame.map_painter;
        painter.grid(tool_cx.state.level, sketch.plot());
        if let Some(section) = with_edges {
            edge_labels::paint_over_map(painter, catalogue, section, tool_cx.state.level);
        }
        if self.viewport.view.markers {
            paint_markers(painter, sketch, selection, &self.layers.hidden);
        }
        paint_missing_prefabs(painter, sketch);
        paint_gaps(painter, sketch);
        paint_chances(painter, sketch, tool_cx.state.level);
        self.toolbox.paint_over(painter, &tool_cx);
        let owners = sketch.entity_owners();
        let hovered = hovered.filter(|&index| owners.get(index).copied() == hovered_owner);
        let is_selected =
            |&index: &usize| matches!(owners[index], EntityOwner::Own(own) if selection.entities.contains(&own));
        let selected: Vec<usize> =
            if selection.entities.is_empty() { Vec::new() } else { (0..owners.len()).filter(is_selected).collect() };
        self.viewport.entities.paint(painter, sketch.map(), &selected, hovered, handle_areas(&tool_cx, projection));
        paint_unknown_entities(painter, sketch);
        paint_handles(painter, &tool_cx);
        match hovered {
            Some(index) => frame.name_entity(sketch.map(), &sketch.map().entities()[index]),
            None => name_hovered(&frame, sketch),
        }
        if frame.hovered.is_some_and(|place| has_hidden_parts_above(place.cell, self.drawn_cutaway, sketch)) {
            painter.headnote("There is more above. C shows it");
        }
        if !self.hosts.is_empty() {
            painter.plot(sketch.plot().corner(), sketch.plot().extent().truncate().into(), theme::FRIEND, "");
        }
        if let Some(cell) = self.revealed_cell {
            painter.outline_box(CellBox::between(cell, cell), theme::BAD);
        }
        let is_only_entities = selection.count() == selection.entities.len();
        if !is_only_entities && let Some(bounds) = self.tinted.bounds {
            painter.outline_box(bounds, theme::ACCENT);
        }
        if let Some(stroke) = &stroke {
            self.toolbox.paint_cursor(painter, stroke, &tool_cx);
        }

        if self.toolbox.has_menu() {
            let only_place =
                tool_cx.state.selection.places.first().copied().filter(|_| tool_cx.state.selection.count() == 1);
            let tile = only_place.and_then(|place| tool_cx.section.map().tile(place));
            frame.response.context_menu(|ui| selection_menu(ui, tool_cx.workspace, tile));
        }
        if self.toolbox.is_in_stroke() {
            self.revealed_cell = None;
        }
        self.take_picked_brush(cx);
    }

    fn take_picked_brush(&mut self, cx: &WorkspaceContext<'_>) {
        let kit = cx.catalogue().kit();
        match self.state.picked.take() {
            Some(PickedBrush::Tiles(choice)) => {
                if let Some(tile) = choice.tiles.first() {
                    self.library.seek(Kind::Tile.named(kit.unpainted(tile)));
                }
                self.toolbox.set_brush(choice, &mut self.state, kit);
            }
            Some(PickedBrush::Prefabs(placement)) => {
                if let Some(name) = placement.any.iter().find(|word| kit.prefabs.contains_key(*word)) {
                    self.library.seek(Kind::Prefab.named(name));
                }
                self.toolbox.set_prefab_brush(placement, &mut self.state);
            }
            None => {}
        }
    }
}

fn selection_menu(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: Option<&Tile>) {
    use Command::{Clear, Copy, Cut, EditInPlace, Explode, MakePrefab, Mirror, Paste, Turn};
    ui.spacing_mut().item_spacing.y = 1.0;
    crate::widgets::entries::edit_tile_choice(ui, cx, tile);
    for command in [Cut, Copy, Paste, Clear, Turn, Mirror, MakePrefab, EditInPlace, Explode] {
        if matches!(command, Turn | MakePrefab) {
            ui.separator();
        }
        cx.menu_item(ui, command, command.entry().label);
    }
}

/// The cutaway follows the ground, so that it shows a hill whole and the inside of a house on top of it.
fn is_cut_away(cell: Cell, cutaway: Option<i32>, sketch: &Sketch) -> bool {
    cutaway.is_some_and(|level| cell.z > level && cell.z > sketch.ground_level(cell))
}

/// A tree that is cut away looks like a stump, unless the designer is told.
fn has_hidden_parts_above(cell: Cell, cutaway: Option<i32>, sketch: &Sketch) -> bool {
    let mut column = (cell.z..sketch.map().size().levels()).map(|z| Cell { z, ..cell });
    column.any(|cell| is_cut_away(cell, cutaway, sketch) && sketch.map().tiles_in(cell).next().is_some())
}

/// Where the section is not shown as it was meant. The first says why.
fn paint_gaps(painter: &MapPainter, sketch: &Sketch) {
    for shortfall in sketch.shortfalls().take(MAX_PREVIEW_PARTS) {
        painter.plot(shortfall.cell, [1, 1], theme::BAD, "");
    }
    if let Some(shortfall) = sketch.shortfalls().next() {
        painter.banner(&theme::message(format!("where it is marked, {}", shortfall.kind)), theme::BAD);
    } else if sketch.lacks_room_for_tiles() {
        let most = Tileset::MAX_TILES;
        painter.banner(&format!("A map holds at most {most} tiles, so no new one can be shown here"), theme::BAD);
    }
}

fn tint_of(place: Place, sketch: &Sketch, selection: &Selection) -> Option<Tint> {
    if sketch.is_surroundings(place) {
        return Some(DIMMED);
    }
    if selection.is_empty() {
        return None;
    }
    let is_selected = match sketch.placement_at(place) {
        Some(placement) => selection.placements.contains(&placement),
        None => {
            selection.places.contains(&place)
                || sketch.building_at(place).is_some_and(|index| selection.buildings.contains(&index))
        }
    };
    if is_selected { Some(SELECTED) } else { None }
}

fn figures(ghosts: &[(Place, Part)], viewport: &Viewport) -> Vec<Figure> {
    if ghosts.len() > 2 * MAX_PREVIEW_PARTS {
        return Vec::new();
    }
    let mut figures = Vec::new();
    for (place, part) in ghosts {
        if let Some(art) = viewport.looks().art(part.tile) {
            // A hair above, or what it replaces would show through.
            let mut figure = Figure::new(art, part.orient, place.cell.point_at(1));
            figure.opacity = GHOST_OPACITY;
            figures.push(figure);
        }
    }
    figures
}

fn paint_markers(painter: &MapPainter, sketch: &Sketch, selection: &Selection, hidden: &LayerSet) {
    let markers = sketch.markers().chain(sketch.prefab_markers().iter().copied());
    painter.markers(sketch.map(), markers.filter(|marker| !hidden.has_entity(marker.cell)));
    for &cell in &selection.markers {
        painter.mark_cell(sketch.map(), cell, egui::Color32::WHITE);
    }
}

/// Placements whose prefabs are missing or cannot be laid.
fn paint_missing_prefabs(painter: &MapPainter, sketch: &Sketch) {
    for (index, placement) in sketch.placed().iter().enumerate() {
        if sketch.placement_box(index).is_none() {
            painter.plot(placement.at, [1, 1], theme::BAD, &format!("{}?", theme::spaced(&placement.any.join(" or "))));
        }
    }
}

/// Entities whose kinds are missing, which the map leaves out.
fn paint_unknown_entities(painter: &MapPainter, sketch: &Sketch) {
    let shown = sketch.entity_owners().partition_point(|owner| matches!(owner, EntityOwner::Own(_)));
    if shown == sketch.entities().len() {
        return;
    }
    let kinds = &sketch.map().data_types().kinds;
    for placed in sketch.entities().iter().filter(|placed| !kinds.contains_key(&placed.entity.kind)) {
        painter.plot(placed.entity.at, [1, 1], theme::BAD, &format!("{}?", theme::spaced(&placed.entity.kind)));
    }
}

/// Whatever is optional is always shown, so it is marked, on the level that is being drawn.
fn paint_chances(painter: &MapPainter, sketch: &Sketch, level: i32) {
    for (index, placement) in sketch.placed().iter().enumerate() {
        if placement.chance < 100
            && placement.at.z == level
            && let Some(cells) = sketch.placement_box(index)
        {
            let label = format!("{}%", placement.chance);
            painter.plot(cells.corner(), cells.extent().truncate().into(), theme::FRIEND.gamma_multiply(0.8), &label);
        }
    }
}

fn name_hovered(frame: &ViewportFrame, sketch: &Sketch) {
    let placement = frame.hovered.and_then(|place| sketch.placement_at(place));
    let Some((prefab, theme)) = placement.and_then(|placement| sketch.prefab_shown(placement)) else {
        return frame.name_hovered(sketch.map());
    };
    let mut line = format!("prefab {}", loftworks_sim::words(prefab));
    if let Some(theme) = theme {
        line += &format!("   theme {}", loftworks_sim::words(theme));
    }
    frame.map_painter.footnote(&line);
}

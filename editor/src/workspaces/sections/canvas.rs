//! The section under the pointer: strokes, and the ghost of what a click will do.

use egui::{Color32, PointerButton, Ui};
use glam::IVec3;
use loftworks_mapgen::{CellBox, Choice, Kit, Sketch};
use loftworks_render::{Figure, Tint};
use loftworks_voxel::{Cell, Place, Slot};

use super::Sections;
use super::stroke::{self, Aim, Stroke, Tool};
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{MapPainter, ViewportFrame, marker_colour};

const GHOST_OPACITY: u8 = 190;
/// A larger ghost shows only its outline, which keeps the frame short.
const GHOST_PARTS: usize = 400;
const ERASED: Tint = Tint::new([255, 70, 60], 130);

impl Sections {
    pub(super) fn canvas(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(sketch) = &self.sketch else { return };
        let frame = self.viewport.open(ui, sketch.map(), false);
        let aim = self.aim(&frame, sketch);
        let ghosts = self.ghosts(aim, cx.catalogue().kit());
        self.follow_pointer(&frame, aim, cx);

        let doomed = frame.hovered.filter(|_| self.tool == Tool::Eraser);
        let Some(sketch) = &mut self.sketch else { return };
        self.viewport.redraw_cells(sketch.take_changed());
        self.viewport.highlight(doomed.map(|place| (place, ERASED)));
        self.viewport.paint(&frame, sketch.map(), ghosts, &|_| None);
        if self.viewport.view.markers {
            frame.map_painter.markers(sketch.map(), sketch.markers());
        }
        frame.name_hovered(sketch.map());
        self.paint_edges(&frame.map_painter, cx);
        self.paint_cursor(&frame.map_painter, aim);
    }

    /// A wall brush aims at the wall under the pointer, if there is one, and anything else at the floor of the level.
    fn aim(&self, frame: &ViewportFrame, sketch: &Sketch) -> Option<Aim> {
        let size = sketch.map().size();
        let point = frame.map_painter.projection.ground(frame.pointer?, self.level * Cell::UNITS.z + Cell::ART_VOXEL);
        let aim = Aim::at(point, self.level, size.vector().truncate());
        let tile = self
            .brush
            .as_ref()
            .and_then(|brush| sketch.map().tiles().get(sketch.map().tiles().id(brush.tiles.first()?)?));
        let swaps_wall = self.stroke.is_none_or(|stroke| stroke.first == frame.hovered)
            && matches!(self.tool, Tool::Brush | Tool::Fill)
            && tile.is_some_and(|tile| tile.slot.side().is_some());
        let wall = frame
            .hovered
            .filter(|place| swaps_wall && place.cell.z == self.level)
            .and_then(|place| Some(Aim { cell: place.cell, side: place.slot.side()? }));
        let is_near =
            aim.cell.plan_distance_squared(point.cell()) <= 2 || frame.hovered.is_some() || self.stroke.is_some();
        wall.or(is_near.then_some(aim))
    }

    /// What the tool would put where.
    fn plan(&self, tool: Tool, ends @ [start, end]: [Aim; 2], kit: &Kit) -> Vec<(Place, Choice)> {
        let Some(sketch) = &self.sketch else { return Vec::new() };
        let owned = |(place, choice): (Place, &Choice)| (place, choice.clone());
        match (tool, &self.brush) {
            (Tool::Room, _) => {
                sketch.room(CellBox::between(start.cell, end.cell), &self.room).into_iter().map(owned).collect()
            }
            (Tool::Paste, _) => self
                .clipboard
                .iter()
                .flat_map(|clip| clip.parts_at(super::selection::centred(clip, end.cell)))
                .map(owned)
                .collect(),
            (Tool::Select, _) => {
                let moved = self.moved_selection(ends).zip(self.selection);
                moved
                    .iter()
                    .flat_map(|&(to, from)| sketch.copy(from).parts_at(to.corner()).map(owned).collect::<Vec<_>>())
                    .collect()
            }
            (_, Some(brush)) => {
                let places = stroke::places(tool, stroke::home(brush, kit), ends, sketch);
                places.into_iter().map(|place| (stroke::onto_standing_wall(place, sketch), brush.clone())).collect()
            }
            (_, None) => Vec::new(),
        }
    }

    fn ghosts(&self, aim: Option<Aim>, kit: &Kit) -> Vec<Figure> {
        let (Some(aim), Some(sketch)) = (aim, &self.sketch) else { return Vec::new() };
        let plan = match self.stroke {
            Some(stroke) if stroke.tool == Tool::Brush && !self.draws_walls(kit) => Vec::new(),
            Some(stroke) => self.plan(stroke.tool, [stroke.start, aim], kit),
            None => self.plan(self.tool, [aim; 2], kit),
        };
        let is_shown =
            |place: &Place| sketch.map().size().contains(place.cell) && place.cell.z <= self.viewport.view.top_level;
        let ghost = |(place, choice): &(Place, Choice)| {
            let part = sketch.part_for(*place, choice, kit).filter(|_| is_shown(place))?;
            // A hair above, or what it replaces would show through.
            let mut ghost = Figure::new(self.viewport.looks().art(part.tile)?, part.orient, place.cell.point_at(1));
            ghost.opacity = GHOST_OPACITY;
            Some(ghost)
        };
        plan.iter().filter(|_| plan.len() <= GHOST_PARTS).filter_map(ghost).collect()
    }

    fn draws_walls(&self, kit: &Kit) -> bool {
        self.brush.as_ref().is_some_and(|brush| stroke::home(brush, kit).side().is_some())
    }

    fn follow_pointer(&mut self, frame: &ViewportFrame, aim: Option<Aim>, cx: &mut WorkspaceContext<'_>) {
        let [left, right] = [PointerButton::Primary, PointerButton::Secondary].map(|button| frame.is_pressed(button));
        if let Some(aim) = aim.filter(|_| self.stroke.is_none() && (left || right)) {
            let tool = match self.tool {
                _ if cx.egui.input(|input| input.modifiers.alt) => Tool::Eyedropper,
                Tool::Marker => Tool::Marker,
                _ if right => Tool::Eraser,
                tool => tool,
            };
            self.stroke = Some(Stroke { tool, start: aim, last: aim, first: frame.hovered, is_right: right });
        }
        let Some(stroke) = self.stroke else { return };
        let now = aim.unwrap_or(stroke.last);
        self.drag(stroke, now, frame.hovered, cx);
        self.stroke = cx.egui.input(|input| input.pointer.any_down()).then_some(Stroke {
            last: now,
            first: stroke.first.or(frame.hovered),
            ..stroke
        });
        if self.stroke.is_none() {
            self.release(stroke, now, cx);
        }
    }

    /// The tools that work as they go.
    fn drag(&mut self, stroke: Stroke, now: Aim, hovered: Option<Place>, cx: &WorkspaceContext<'_>) {
        let kit = cx.catalogue().kit();
        let painted = if stroke.tool == Tool::Brush && !self.draws_walls(kit) {
            self.plan(Tool::Brush, [stroke.last, now], kit)
        } else {
            Vec::new()
        };
        let Some(sketch) = &mut self.sketch else { return };
        painted.iter().for_each(|(place, choice)| sketch.set(*place, Some(choice), kit));
        match (stroke.tool, stroke.first) {
            (Tool::Marker, _) => stroke::line(stroke.last.cell, now.cell)
                .for_each(|cell| sketch.mark(cell, (!stroke.is_right).then_some(self.marker))),
            (Tool::Eraser, Some(first)) if first.slot == Slot::Floor && first.cell.z == self.level => {
                stroke::line(stroke.last.cell, now.cell)
                    .chain([first.cell])
                    .for_each(|cell| sketch.set(cell.at(Slot::Floor), None, kit));
            }
            (Tool::Eraser, Some(first)) => {
                let is_alike = |place: &Place| {
                    place.cell.z == first.cell.z
                        && (place.slot == first.slot || place.slot.side().and(first.slot.side()).is_some())
                };
                // Until the pointer moves on, what stood behind the first is spared.
                let next = hovered.filter(|place| {
                    is_alike(place) && now.cell != stroke.start.cell && cx.egui.input(|input| input.pointer.is_moving())
                });
                next.into_iter().chain([first]).for_each(|place| sketch.set(place, None, kit));
            }
            _ => {}
        }
    }

    fn release(&mut self, stroke: Stroke, now: Aim, cx: &mut WorkspaceContext<'_>) {
        let (kit, ends) = (cx.catalogue().kit(), [stroke.start, now]);
        match stroke.tool {
            Tool::Eyedropper => self.take_from(stroke.first, cx),
            Tool::Select => self.finish_selecting(ends, cx),
            Tool::Paste => self.paste(now.cell, cx),
            Tool::Eraser => self.commit(cx, "erase"),
            Tool::Marker => self.commit(cx, "mark"),
            Tool::Room if self.room == Default::default() => {
                cx.ask(EditorAction::Tell("Choose the room's wall, floor or roof first".into()))
            }
            tool if tool != Tool::Room && self.brush.is_none() => {
                cx.ask(EditorAction::Tell("Choose a tile from the library first".into()))
            }
            tool => {
                let plan =
                    if tool == Tool::Brush && !self.draws_walls(kit) { Vec::new() } else { self.plan(tool, ends, kit) };
                self.sketch
                    .iter_mut()
                    .for_each(|sketch| plan.iter().for_each(|(place, choice)| sketch.set(*place, Some(choice), kit)));
                self.commit(cx, "draw");
            }
        }
    }

    fn take_from(&mut self, place: Option<Place>, cx: &WorkspaceContext<'_>) {
        let Some((place, sketch)) = place.zip(self.sketch.as_ref()) else { return };
        let Some(mut choice) =
            sketch.get(place).cloned().or_else(|| Some(Choice::tile(&sketch.map().tile(place)?.name)))
        else {
            return;
        };
        // A wall must be free to face whichever edge it is put on next.
        choice.turn = choice.turn.filter(|_| place.slot.side().is_none());
        choice.tiles.first().into_iter().for_each(|tile| self.library.seek(tile));
        self.take_brush(choice, cx);
    }

    fn paint_cursor(&self, map_painter: &MapPainter, aim: Option<Aim>) {
        let Some(size) = self.sketch.as_ref().map(|sketch| sketch.map().size()) else { return };
        map_painter.grid(self.level, [size.width(), size.depth()]);
        let cage = |block: CellBox, colour| map_painter.cage(block.corner(), block.extent(), colour);
        self.selection.into_iter().for_each(|selection| cage(selection, theme::ACCENT));
        let Some(aim) = aim else { return };
        match (self.stroke, self.tool, &self.clipboard) {
            (Some(Stroke { tool: Tool::Select, start, .. }), ..) => {
                cage(
                    self.moved_selection([start, aim]).unwrap_or_else(|| self.dragged_box([start, aim])),
                    Color32::WHITE,
                );
            }
            (Some(Stroke { tool: Tool::Rectangle | Tool::Room, start, .. }), ..) => {
                let block = CellBox::between(start.cell, aim.cell);
                let IVec3 { x, y, .. } = block.extent();
                map_painter.plot(block.corner(), [x, y], Color32::WHITE, &format!("{x} × {y}"));
            }
            (_, Tool::Paste, Some(clip)) => {
                cage(clip.block_at(super::selection::centred(clip, aim.cell)), Color32::WHITE)
            }
            (_, Tool::Marker, _) => map_painter.plot(aim.cell, [1, 1], marker_colour(self.marker), ""),
            (_, Tool::Eraser | Tool::Eyedropper, _) => {}
            _ => map_painter.plot(aim.cell, [1, 1], Color32::WHITE, ""),
        }
    }
}

//! Drags out rooms and moves their walls, and puts in doors, windows and stairs.

use egui::{Color32, Key, Ui};
use loftworks_assets::{Catalogue, Kind};
use loftworks_mapgen::{Building, BuildingRoom, CellBox, Stairs, WallKind};
use loftworks_render::Tint;
use loftworks_voxel::{Cell, Orient, Side};
use lucide_icons::Icon;

use super::building_panel::{self, BuildingOptions, Fitting};
use super::{DrawingState, Tool, ToolButton, ToolContext, ToolStroke, rectangle};
use crate::commands::Status;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::MapPainter;

const POINTED_AT: Tint = Tint::new([255, 255, 255], 60);

#[derive(Clone, Copy)]
struct BuildingWall {
    building: usize,
    cell: Cell,
    side: Side,
}

#[derive(Default)]
pub struct BuildingTool {
    options: BuildingOptions,
    /// As they were when the stroke began.
    before: Vec<Building>,
    held: Option<BuildingWall>,
    /// The level of the room that the stroke draws.
    level: i32,
    /// Whether the pointer has left the cell where the stroke began.
    has_moved: bool,
}

fn wall_under(stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Option<BuildingWall> {
    let sketch = cx.section.sketch();
    let place = stroke.first_part?;
    let side = place.slot.side()?;
    let building = sketch.buildings().iter().rposition(|building| building.has_wall(place.cell, side))?;
    Some(BuildingWall { building, cell: place.cell, side })
}

fn is_automatic_opening(wall: BuildingWall, cx: &ToolContext<'_, '_>) -> bool {
    let sketch = cx.section.sketch();
    let plain = cx.kit().families.get(&sketch.buildings()[wall.building].style).and_then(|style| style.tile("wall"));
    let tile = sketch.derived_choice(wall.cell.at(wall.side.slot())).and_then(|choice| choice.tiles.first());
    tile.is_some_and(|tile| Some(tile.as_str()) != plain)
}

/// The positions of the building and the room that a click means: by the part under the pointer, such as a roof, or
/// else by its cell.
fn room_under(stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Option<(usize, usize)> {
    let buildings = cx.section.sketch().buildings();
    let of_part =
        stroke.first_part.into_iter().flat_map(|place| (0..=place.cell.z).rev().map(move |z| Cell { z, ..place.cell }));
    of_part.chain([stroke.start.cell]).find_map(|cell| {
        buildings.iter().enumerate().rev().find_map(|(index, building)| Some((index, building.room_at(cell)?)))
    })
}

impl BuildingTool {
    fn stairs_at(&self, cell: Cell, cx: &ToolContext<'_, '_>) -> Option<(usize, Stairs)> {
        let mut buildings = cx.section.sketch().buildings().iter().enumerate().rev();
        buildings.find_map(|(index, building)| Some((index, building.stairs_from(cell, self.options.stairs_up)?)))
    }

    fn drag_room(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let Some(new) = self.options.new_building(cx.kit()) else { return };
        let top = Cell { z: self.level + self.options.storeys - 1, ..stroke.end.cell };
        let mut room = BuildingRoom::new(CellBox::between(Cell { z: self.level, ..stroke.start.cell }, top));
        room.is_joined = cx.workspace.egui.input(|input| input.modifiers.shift);
        let mut buildings = self.before.clone();
        match Building::add_room_to(&mut buildings, room, &new) {
            Some(index) => {
                self.options.chosen = Some((index, buildings[index].rooms.len() - 1));
                cx.section.set_buildings(buildings, cx.kit());
            }
            None => cx.tell(&format!(
                "A building has at most {} rooms, within {} cells a side",
                Building::MAX_ROOMS,
                Building::MAX_SIDE
            )),
        }
    }

    fn click(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let mut buildings = self.before.clone();
        self.options.chosen = room_under(stroke, cx);
        let verb = match (self.options.fitting, self.held) {
            (Fitting::Stairs, _) => {
                let Some((index, stairs)) = self.stairs_at(stroke.start.cell, cx) else {
                    return cx.tell("Stairs need two cells of one room: click its floor");
                };
                let others = &mut buildings[index].stairs;
                others.retain(|other| other.cells().iter().all(|cell| !stairs.cells().contains(cell)));
                others.push(stairs);
                "add stairs"
            }
            (Fitting::Wall(kind), Some(BuildingWall { building, cell, side })) => {
                let is_so_already = buildings[building].opening(cell, side) == Some(kind);
                buildings[building].set_opening(cell, side, Some(if is_so_already { WallKind::Wall } else { kind }));
                "change a wall"
            }
            (Fitting::Wall(_), None) => return,
        };
        cx.section.set_buildings(buildings, cx.kit());
        cx.commit(verb);
    }

    /// Takes away the opening or the stairs under the pointer, or else the room.
    fn remove(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let Some((index, room)) = room_under(stroke, cx) else { return };
        let mut buildings = self.before.clone();
        let cell = stroke.first_part.map_or(stroke.start.cell, |place| place.cell);
        let stairs = buildings[index].stairs.iter().position(|stairs| stairs.cells().contains(&cell));
        let gap = Some(BuildingWall { building: index, cell: stroke.start.cell, side: stroke.start.side });
        let is_opening = |wall: &BuildingWall| buildings[wall.building].opening(wall.cell, wall.side).is_some();
        let verb = if let Some(wall) = self.held.or(gap.filter(|_| stairs.is_none())).filter(is_opening) {
            buildings[wall.building].set_opening(wall.cell, wall.side, None);
            "remove an opening"
        } else if let Some(wall) = self.held.filter(|wall| is_automatic_opening(*wall, cx)) {
            buildings[wall.building].set_opening(wall.cell, wall.side, Some(WallKind::Wall));
            "remove an opening"
        } else if let Some(stairs) = stairs {
            buildings[index].stairs.remove(stairs);
            "remove stairs"
        } else {
            buildings[index].remove_room(room);
            self.options.chosen = None;
            "remove a room"
        };
        cx.section.set_buildings(buildings, cx.kit());
        cx.commit(verb);
    }
}

impl Tool for BuildingTool {
    fn button(&self) -> Option<ToolButton> {
        let tooltip = "Drag rooms; walls, floors, doors, stairs and a roof follow, and stay editable";
        Some(ToolButton { label: "Building", icon: Icon::House, key: Some(Key::O), tooltip })
    }

    fn press(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        self.before = cx.section.sketch().buildings().to_vec();
        self.held = wall_under(stroke, cx);
        self.level = cx.section.sketch().room_level(stroke.start.cell);
        self.has_moved = false;
    }

    fn drag(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        if stroke.is_right_button || stroke.end.pointed == stroke.previous.pointed {
            return;
        }
        let Some(BuildingWall { building, cell, side }) = self.held else {
            self.has_moved = true;
            return self.drag_room(stroke, cx);
        };
        let cells = (stroke.end.pointed - stroke.start.pointed).dot(side.offset());
        self.has_moved |= cells != 0;
        let mut buildings = self.before.clone();
        Building::move_wall_among(&mut buildings, building, (cell, side), cells, cx.section.plot());
        self.options.chosen = self.before[building].room_at(cell).map(|room| (building, room));
        cx.section.set_buildings(buildings, cx.kit());
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        if stroke.is_right_button {
            self.remove(stroke, cx);
        } else if !self.has_moved {
            self.click(stroke, cx);
        } else if self.held.is_some() {
            cx.commit("move a wall");
        } else if self.options.new_building(cx.kit()).is_none() {
            cx.tell("A building needs a family of walls: add one with New, on the left. For any other wall, drag a Rectangle (U)");
        } else {
            cx.commit("add a room");
        }
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) {
        if let Some((_, room)) = self.options.chosen_room(cx.section.sketch().buildings()) {
            painter.plot(room.at, room.size, theme::ACCENT, &format!("{} × {}", room.size[0], room.size[1]));
        }
        if stroke.is_pressed {
            return;
        }
        if self.options.fitting == Fitting::Stairs
            && let Some((_, stairs)) = self.stairs_at(stroke.end.cell, cx)
        {
            let [low, high] = stairs.cells();
            painter.outline_box(CellBox::between(low, high), Color32::WHITE);
            painter.facing(high.point_at(1), stairs.up.direction(), Color32::WHITE);
        } else if wall_under(stroke, cx).is_none() {
            rectangle::paint_outline(painter, stroke);
        }
    }

    fn hover_tint(&self) -> Option<Tint> {
        Some(POINTED_AT)
    }

    fn options(&mut self, _: &mut Ui, _: &mut DrawingState, _: &mut WorkspaceContext<'_>) {}

    fn section_options(&mut self, ui: &mut Ui, cx: &mut ToolContext<'_, '_>) {
        building_panel::show(ui, &mut self.options, cx);
    }

    fn fills_panel(&self) -> bool {
        true
    }

    fn uses_right_button(&self) -> bool {
        true
    }

    fn shows_roofs(&self) -> bool {
        true
    }

    fn orient_status(&self, _: &DrawingState) -> Status {
        Status::when(self.options.fitting == Fitting::Stairs, "Choose Stairs first; Select turns a whole building")
    }

    fn orient(&mut self, orient: Orient, _: &mut ToolContext<'_, '_>) {
        self.options.stairs_up = orient.side(self.options.stairs_up);
    }

    fn project_changed(&mut self, catalogue: &Catalogue) {
        for name in self.options.next.families_mut() {
            if let Ok(present) = catalogue.current_name(Kind::Family, name) {
                present.clone_into(name);
            }
        }
    }
}

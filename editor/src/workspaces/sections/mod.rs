//! The Sections workspace, where a section is drawn by hand.

mod canvas;
mod edges;
mod panels;
mod selection;
mod stroke;

use std::sync::Arc;

use egui::{CentralPanel, Panel, Ui};
use loftworks_assets::{Edit, Kind, Project, Stage, Subject};
use loftworks_mapgen::{CellBox, Choice, Clip, Room, Sketch};
use loftworks_voxel::{Cell, Map, MarkerKind, Orient, Side, Size};

use self::stroke::{Stroke, Tool};
use super::{SharedMap, Workspace};
use crate::action::EditorAction;
use crate::commands::{Command, Status};
use crate::context::{SeenRevision, WorkspaceContext};
use crate::theme;
use crate::viewport::Viewport;
use crate::widgets::library::Library;

/// There is always room to build this many levels above the highest part.
const HEADROOM: i32 = 2;

pub struct Sections {
    name: Option<String>,
    /// The project's section, and the stroke in progress. None while it has a mistake.
    sketch: Option<Sketch>,
    seen: SeenRevision,
    viewport: Viewport,
    library: Library,
    tool: Tool,
    brush: Option<Choice>,
    room: Room,
    marker: MarkerKind,
    level: i32,
    cuts_away: bool,
    stroke: Option<Stroke>,
    selection: Option<CellBox>,
    clipboard: Option<Clip>,
    /// The size being typed or dragged.
    new_size: Option<[i32; 2]>,
    /// The piece of edge whose neighbours are shown.
    edge: (Side, usize),
}

impl Default for Sections {
    fn default() -> Self {
        Self {
            name: None,
            sketch: None,
            seen: SeenRevision::default(),
            viewport: Viewport::default(),
            library: Library::default(),
            tool: Tool::Brush,
            brush: None,
            room: Room::default(),
            marker: MarkerKind::Landing,
            level: 0,
            cuts_away: true,
            stroke: None,
            selection: None,
            clipboard: None,
            new_size: None,
            edge: (Side::North, 0),
        }
    }
}

impl Sections {
    /// Opens a section, with a cell selected.
    pub fn open(&mut self, name: &str, cell: Option<Cell>, cx: &WorkspaceContext<'_>) {
        if self.name.as_deref() != Some(name) {
            (self.name, self.sketch, self.level, self.edge.1) = (Some(name.into()), None, 0, 0);
        }
        (self.selection, self.stroke) = (cell.map(|cell| CellBox::between(cell, cell)), None);
        self.level = cell.map_or(self.level, |cell| cell.z);
        self.reload(cx);
        cell.into_iter().for_each(|cell| self.viewport.keep_in_view(cell));
    }

    /// Takes the section as the project has it, dropping any stroke in progress.
    fn reload(&mut self, cx: &WorkspaceContext<'_>) {
        let (catalogue, kit) = (cx.catalogue(), cx.catalogue().kit());
        let sketch = self.name.as_ref().and_then(|name| kit.sections.get(name)).and_then(|section| {
            let levels = (section.levels().max(self.level) + HEADROOM).min(Size::MAX_LEVELS);
            Sketch::new(
                section,
                levels,
                kit,
                &kit.tileset(kit.tiles.keys().map(String::as_str).chain(section.tile_names())).ok()?,
            )
        });
        if let Some(new) = &sketch {
            self.viewport.replace_map(self.sketch.as_ref().map(Sketch::map), new.map(), catalogue);
        }
        (self.sketch, self.stroke) = (sketch, None);
    }

    /// Hands the sketch to the project as one step of undo, if it differs.
    fn commit(&mut self, cx: &mut WorkspaceContext<'_>, verb: &str) {
        let Some(section) = self.sketch.as_ref().map(Sketch::to_section) else { return };
        if cx.catalogue().kit().sections.get(&section.name).is_none_or(|old| !old.holds_the_same(&section)) {
            cx.edit(Edit::Many(format!("{verb} in {}", section.name), vec![Edit::Section(Box::new(section))]));
        }
        // If the edit is refused, the sketch must not go on showing it.
        self.seen = SeenRevision::default();
    }

    fn take_brush(&mut self, choice: Choice, cx: &WorkspaceContext<'_>) {
        let slot = choice.tiles.first().and_then(|tile| cx.catalogue().tile(tile).ok()).map(|tile| tile.slot);
        match self.tool {
            Tool::Room if slot.is_some_and(|slot| slot.side().is_some()) => self.room.wall = Some(choice.clone()),
            Tool::Room if slot == Some(loftworks_voxel::Slot::Floor) => self.room.floor = Some(choice.clone()),
            Tool::Line | Tool::Rectangle | Tool::Fill => {}
            _ => self.tool = Tool::Brush,
        }
        self.brush = Some(choice);
    }

    fn orient(&mut self, orient: Orient, cx: &mut WorkspaceContext<'_>) {
        match (self.tool, &mut self.clipboard, &mut self.brush) {
            (Tool::Paste, Some(clip), _) => *clip = clip.oriented(orient, cx.catalogue().kit()),
            (Tool::Select, ..) => self.orient_selection(orient, cx),
            (_, _, Some(brush)) => *brush = stroke::oriented(brush, orient, cx.catalogue().kit()),
            _ => {}
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        theme::toolbar(ui, "section tools", |ui| {
            Tool::COMMANDS.iter().for_each(|&(_, command)| cx.button(ui, command));
            ui.add_space(8.0);
            cx.button(ui, Command::Turn);
            cx.button(ui, Command::Mirror);
            ui.end_row();
            self.viewport.bar(
                ui,
                cx,
                Some(self.level),
                &[Command::ToggleCutaway, Command::ToggleNearWalls, Command::ToggleShapes],
            );
        });
    }
}

impl Workspace for Sections {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        if self.name.as_ref().is_none_or(|name| !catalogue.has(&Kind::Section.named(name))) {
            let fullest = catalogue
                .kit()
                .sections
                .values()
                .filter(|section| section.size == [10, 10])
                .max_by_key(|section| section.parts.len());
            match fullest.map(|section| &section.name).or(catalogue.sections().next()) {
                Some(name) => self.open(name, None, cx),
                None => (self.name, self.sketch) = (None, None),
            }
        }
        if self.seen.catch_up(cx) {
            self.reload(cx);
            let is_gone = |choice: &mut Choice| choice.tiles.iter().any(|tile| !catalogue.has(&Kind::Tile.named(tile)));
            for choice in [&mut self.brush, &mut self.room.wall, &mut self.room.floor, &mut self.room.roof] {
                choice.take_if(is_gone);
            }
        }
        self.viewport.view.top_level = if self.cuts_away { self.level } else { Size::MAX_LEVELS };
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        if self.name.is_none() {
            let advice = "A section is a piece of map that you draw by hand and the generator stitches to others.";
            return theme::empty_state(ui, "No sections yet", advice, |ui| {
                cx.custom_button(ui, Command::New, theme::primary("New section…"))
            });
        }
        theme::side_panel(Panel::left("brushes"), 276.0).show(ui, |ui| self.brush_panel(ui, cx));
        theme::side_panel(Panel::right("section"), 300.0)
            .show(ui, |ui| theme::scrolling(ui, "section", |ui| self.section_panel(ui, cx)));
        if self.sketch.is_none() {
            return theme::empty_state(ui, "This section has a mistake", "Problems says where it is.", |ui| {
                cx.button(ui, Command::ToggleProblems)
            });
        }
        self.toolbar(ui, cx);
        CentralPanel::no_frame().show(ui, |ui| self.canvas(ui, cx));
    }

    fn status(&self, command: Command, _: &Project) -> Option<Status> {
        let levels = self.sketch.as_ref()?.map().size().levels();
        if let Some(&(tool, _)) = Tool::COMMANDS.iter().find(|&&(_, own)| own == command) {
            return Some(Status::switch(tool == self.tool));
        }
        let has_selection = Status::when(self.selection.is_some(), "Nothing is selected");
        Some(match command {
            Command::LevelUp => Status::when(self.level + 1 < levels, "This is the highest level"),
            Command::LevelDown => Status::when(self.level > 0, "This is the ground level"),
            Command::ToggleCutaway => Status::switch(self.cuts_away),
            Command::Turn | Command::Mirror if self.tool == Tool::Select => has_selection,
            Command::Turn | Command::Mirror => {
                Status::when(self.brush.is_some() || self.tool == Tool::Paste, "Choose a tile first")
            }
            Command::Cut | Command::Copy | Command::Clear => has_selection,
            Command::Undo if self.stroke.is_some() => Status::Ready,
            Command::Paste => Status::when(self.clipboard.is_some(), "Nothing has been copied"),
            Command::SelectAll | Command::ShowInMap | Command::Cancel => Status::Ready,
            _ => return None,
        })
    }

    fn run(&mut self, command: Command, cx: &mut WorkspaceContext<'_>) {
        // A key in the middle of a drag ends the drag, and all but Escape and Undo keep what it drew.
        if !matches!(command, Command::Cancel | Command::Undo) && self.stroke.take().is_some() {
            self.commit(cx, "draw");
        }
        if let Some(&(tool, _)) = Tool::COMMANDS.iter().find(|&&(_, own)| own == command) {
            (self.tool, self.selection) = (tool, self.selection.filter(|_| tool == Tool::Select));
        }
        match command {
            Command::LevelUp | Command::LevelDown => {
                self.level += if command == Command::LevelUp { 1 } else { -1 };
                self.seen = SeenRevision::default();
            }
            Command::ToggleCutaway => self.cuts_away ^= true,
            Command::Turn => self.orient(Orient::turn(1), cx),
            Command::Mirror => self.orient(Orient::new(0, true), cx),
            Command::ShowInMap => self.name.iter().for_each(|name| cx.ask(EditorAction::ShowInMap(name.clone()))),
            Command::Cancel | Command::Undo if self.stroke.is_some() => self.reload(cx),
            Command::Cancel if self.tool == Tool::Paste => self.tool = Tool::Select,
            _ => self.run_on_selection(command, cx),
        }
    }

    fn kind(&self) -> Option<Kind> {
        Some(Kind::Section)
    }

    fn subjects(&self) -> Vec<Subject> {
        self.name.iter().map(|name| Kind::Section.named(name)).collect()
    }

    fn viewport(&mut self) -> Option<&mut Viewport> {
        self.sketch.is_some().then_some(&mut self.viewport)
    }

    fn map(&self) -> Option<&Map> {
        self.sketch.as_ref().map(Sketch::map)
    }

    fn shared_map(&self, project: &Project) -> Option<SharedMap> {
        let stage = Stage::Section(self.name.clone()?);
        Some(SharedMap { map: Arc::new(project.catalogue().stage_map(&stage).ok()?), stage: Some(stage) })
    }
}

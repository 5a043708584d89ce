//! The Sections workspace, where a section is drawn by hand.

mod canvas;
mod edges;
mod panels;

use std::sync::Arc;

use egui::{CentralPanel, Panel, Ui};
use loftworks_assets::{Catalogue, Kind, Project, Stage, Subject};
use loftworks_mapgen::CellBox;
use loftworks_voxel::{Cell, Map, Side, Size};

use super::{SharedMap, Workspace};
use crate::action::EditorAction;
use crate::commands::{Command, Status, TABLE};
use crate::context::{SeenRevision, WorkspaceContext};
use crate::theme;
use crate::tools::{DrawingState, OpenSection, ToolContext, Toolbox};
use crate::viewport::Viewport;
use crate::widgets::library::Library;

pub struct Sections {
    name: Option<String>,
    /// None while the section has a problem.
    section: Option<OpenSection>,
    seen: SeenRevision,
    viewport: Viewport,
    library: Library,
    toolbox: Toolbox,
    state: DrawingState,
    cuts_away: bool,
    /// The side, and the module along it, whose neighbours are shown.
    edge: (Side, usize),
}

impl Default for Sections {
    fn default() -> Self {
        Self {
            name: None,
            section: None,
            seen: SeenRevision::default(),
            viewport: Viewport::default(),
            library: Library::default(),
            toolbox: Toolbox::default(),
            state: DrawingState::default(),
            cuts_away: true,
            edge: (Side::North, 0),
        }
    }
}

/// The section to show when none was asked for: the fullest of the usual size, or else any.
fn first_section(catalogue: &Catalogue) -> Option<&String> {
    let usual = catalogue.kit().sections.values().filter(|section| section.size == [10, 10]);
    let fullest = usual.max_by_key(|section| section.parts.len());
    fullest.map(|section| &section.name).or(catalogue.sections().next())
}

impl Sections {
    /// Opens a section, with a cell selected.
    pub fn open(&mut self, name: &str, cell: Option<Cell>, cx: &WorkspaceContext<'_>) {
        if self.name.as_deref() != Some(name) {
            self.name = Some(name.into());
            self.section = None;
            self.state.level = 0;
            self.edge.1 = 0;
        }
        self.state.selection = cell.map(|cell| CellBox::between(cell, cell));
        self.state.level = cell.map_or(self.state.level, |cell| cell.z);
        self.reload(cx);
        if let Some(cell) = cell {
            self.viewport.keep_in_view(cell);
        }
    }

    /// Takes the section as the project has it, dropping any stroke in progress.
    fn reload(&mut self, cx: &WorkspaceContext<'_>) {
        self.toolbox.abandon_stroke();
        let previous = self.section.take();
        if let Some(name) = &self.name {
            self.section = OpenSection::load(name, self.state.level, previous, cx.catalogue(), &mut self.viewport);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        theme::toolbar(ui, "section tools", |ui| {
            for entry in TABLE.iter().filter(|entry| entry.is_tool()) {
                cx.button(ui, entry.command);
            }
            ui.add_space(8.0);
            cx.button(ui, Command::Turn);
            cx.button(ui, Command::Mirror);
            ui.end_row();
            let switches = [Command::ToggleCutaway, Command::ToggleNearWalls, Command::ToggleShapes];
            self.viewport.bar(ui, cx, Some(self.state.level), &switches);
        });
    }
}

impl Workspace for Sections {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        if self.name.as_ref().is_none_or(|name| !catalogue.has(&Kind::Section.named(name))) {
            match first_section(catalogue) {
                Some(name) => self.open(name, None, cx),
                None => {
                    self.name = None;
                    self.section = None;
                }
            }
        }
        if self.seen.catch_up(cx) {
            self.toolbox.project_changed(&mut self.state, catalogue);
            self.reload(cx);
        } else if self.section.as_ref().is_some_and(|section| section.needs_loading(self.state.level)) {
            self.reload(cx);
        }
        self.viewport.view.top_level = if self.cuts_away { self.state.level } else { Size::MAX_LEVELS };
        self.state.view_turn = self.viewport.view.camera().turn;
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
        if self.section.is_none() {
            return theme::empty_state(ui, "This section has a problem", "Problems says where it is.", |ui| {
                cx.button(ui, Command::ToggleProblems)
            });
        }
        self.toolbar(ui, cx);
        CentralPanel::no_frame().show(ui, |ui| self.canvas(ui, cx));
    }

    fn status(&self, command: Command, _: &Project) -> Option<Status> {
        let levels = self.section.as_ref()?.size().levels();
        Some(match command {
            Command::LevelUp => Status::when(self.state.level + 1 < levels, "This is the highest level"),
            Command::LevelDown => Status::when(self.state.level > 0, "This is the ground level"),
            Command::ToggleCutaway => Status::switch(self.cuts_away),
            Command::Undo if self.toolbox.is_in_stroke() => Status::Ready,
            Command::ShowInMap => Status::Ready,
            _ => return self.toolbox.status(command, &self.state),
        })
    }

    fn run(&mut self, command: Command, cx: &mut WorkspaceContext<'_>) {
        let Some(section) = &mut self.section else { return };
        // A key in the middle of a stroke ends it, and all but Escape and Undo keep what it drew.
        if self.toolbox.is_in_stroke() {
            if matches!(command, Command::Cancel | Command::Undo) {
                return self.reload(cx);
            }
            self.toolbox.abandon_stroke();
            section.commit("draw", cx);
        }
        match command {
            Command::LevelUp => self.state.level += 1,
            Command::LevelDown => self.state.level -= 1,
            Command::ToggleCutaway => self.cuts_away = !self.cuts_away,
            Command::ShowInMap => {
                if let Some(name) = &self.name {
                    cx.ask(EditorAction::ShowInMap(name.clone()));
                }
            }
            _ => self.toolbox.run(command, &mut ToolContext { section, state: &mut self.state, workspace: cx }),
        }
    }

    fn kind(&self) -> Option<Kind> {
        Some(Kind::Section)
    }

    fn subjects(&self) -> Vec<Subject> {
        match &self.name {
            Some(name) => vec![Kind::Section.named(name)],
            None => Vec::new(),
        }
    }

    fn viewport(&mut self) -> Option<&mut Viewport> {
        if self.section.is_some() { Some(&mut self.viewport) } else { None }
    }

    fn map(&self) -> Option<&Map> {
        self.section.as_ref().map(OpenSection::map)
    }

    fn shared_map(&self, project: &Project) -> Option<SharedMap> {
        let stage = Stage::Section(self.name.clone()?);
        Some(SharedMap { map: Arc::new(project.catalogue().stage_map(&stage).ok()?), stage: Some(stage) })
    }
}

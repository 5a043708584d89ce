//! The Sections workspace, where sections and prefabs are drawn by hand.

mod canvas;
mod edges;
mod entity_panel;
mod in_place;
mod layer_panel;
mod panels;
mod placement_panel;
mod theme_panel;

use std::sync::Arc;

use egui::{Button, CentralPanel, Panel, Ui};
use loftworks_assets::{Catalogue, Kind, Project, Stage, Subject};
use loftworks_mapgen::{Selection, SketchPreview};
use loftworks_voxel::{Cell, Map, Side, Size};

use self::canvas::TintedSelection;
use self::in_place::Host;
use self::panels::PanelTab;
use super::{SharedMap, Workspace};
use crate::action::EditorAction;
use crate::commands::{Command, Status, TABLE};
use crate::context::{SeenRevision, WorkspaceContext};
use crate::theme;
use crate::tools::{DrawingState, OpenSection, SectionSource, ToolContext, ToolId, Toolbox};
use crate::viewport::{Layers, Viewport};
use crate::widgets::library::Library;

pub struct Sections {
    /// The section or prefab that is being drawn.
    subject: Option<Subject>,
    /// What it is being edited within, outermost first.
    hosts: Vec<Host>,
    preview: SketchPreview,
    /// None while it has a problem.
    section: Option<OpenSection>,
    seen: SeenRevision,
    viewport: Viewport,
    library: Library,
    toolbox: Toolbox,
    state: DrawingState,
    tinted: TintedSelection,
    layers: Layers,
    /// The level above which parts were last left out.
    drawn_cutaway: Option<i32>,
    tab: PanelTab,
    /// The cell that a problem or a failure has pointed at.
    revealed_cell: Option<Cell>,
    /// The side, and the module along it, whose neighbours are shown.
    edge: (Side, usize),
    record_counts: crate::widgets::record_counts::RecordCounts,
}

impl Default for Sections {
    fn default() -> Self {
        Self {
            subject: None,
            hosts: Vec::new(),
            preview: SketchPreview::default(),
            section: None,
            seen: SeenRevision::default(),
            viewport: Viewport::default(),
            library: Library::default(),
            toolbox: Toolbox::default(),
            state: DrawingState { cuts_away: true, ..DrawingState::default() },
            tinted: TintedSelection::default(),
            layers: Layers::default(),
            drawn_cutaway: None,
            tab: PanelTab::default(),
            revealed_cell: None,
            edge: (Side::North, 0),
            record_counts: Default::default(),
        }
    }
}

/// What to show when nothing was asked for: the fullest section of the usual size, or else anything.
fn first_subject(catalogue: &Catalogue) -> Option<Subject> {
    let kit = catalogue.kit();
    let usual = kit.sections.values().filter(|section| section.size == [10, 10]);
    let fullest = usual.max_by_key(|section| section.parts.len());
    Some(Subject::of_section(fullest.or(kit.sections.values().next())?))
}

impl Sections {
    /// Opens a section or a prefab, and points at a cell.
    pub fn open(&mut self, subject: Subject, cell: Option<Cell>, cx: &WorkspaceContext<'_>) {
        while self.leave_prefab(cx) {}
        if self.subject.as_ref() != Some(&subject) {
            // A prefab is one thing, which is best seen whole.
            if self.subject.as_ref().is_none_or(|old| old.kind != subject.kind) {
                self.state.cuts_away = subject.kind == Kind::Section;
            }
            self.state.level = cx.catalogue().drawn(&subject).map_or(0, |section| section.terrain.level);
            self.subject = Some(subject);
            self.section = None;
            self.preview = SketchPreview::default();
            self.edge.1 = 0;
        }
        self.state.selection = Selection::default();
        self.revealed_cell = cell;
        self.state.level = cell.map_or(self.state.level, |cell| cell.z);
        self.reload(cx);
        if let Some(cell) = cell {
            self.viewport.keep_in_view(cell);
        }
    }

    /// Opens a section or a prefab, and selects one of its entities.
    pub fn open_entity(&mut self, subject: Subject, index: usize, cx: &WorkspaceContext<'_>) {
        let cell = cx.catalogue().drawn(&subject).and_then(|section| Some(section.entities.get(index)?.entity.at));
        self.layers = Layers::default();
        self.viewport.view.markers = true;
        self.open(subject, cell, cx);
        self.revealed_cell = None;
        let mut selection = Selection::default();
        selection.entities.extend(cell.map(|_| index));
        self.toolbox.select(selection, &mut self.state);
    }

    /// Shows a theme on whatever is open, with its swaps.
    pub fn open_theme(&mut self, name: &str, cx: &WorkspaceContext<'_>) {
        let theme = Kind::Theme.named(name);
        let users = cx.users(&theme);
        if !self.subject.as_ref().is_some_and(|subject| users.contains(subject))
            && let Some(user) = users.into_iter().find(|user| user.kind.is_drawn())
        {
            self.open(user, None, cx);
        }
        self.preview.theme = Some(theme.name);
        self.tab = PanelTab::Themes;
    }

    fn source(&self) -> Option<SectionSource> {
        let host = self.hosts.last().map(|host| (host.subject.clone(), host.placement));
        Some(SectionSource { subject: self.subject.clone()?, host, preview: self.preview.clone() })
    }

    /// Takes the section as the project has it, dropping any stroke in progress.
    fn reload(&mut self, cx: &WorkspaceContext<'_>) {
        self.toolbox.abandon_stroke();
        let previous = self.section.take();
        let placed_before = previous.as_ref().map(|open| open.sketch().placed().to_vec()).unwrap_or_default();
        let entities_before = previous.as_ref().map(|open| open.sketch().entities().len());
        let buildings_before = previous.as_ref().map(|open| open.sketch().buildings().len());
        let ground_before = previous.as_ref().map(|open| open.sketch().terrain().level);
        let Some(source) = self.source() else { return };
        self.section = OpenSection::load(source, self.state.level, previous, cx.catalogue(), &mut self.viewport);
        // A placement is selected by its position, which another may have taken.
        let placed = self.section.as_ref().map_or(&[][..], |open| open.sketch().placed());
        let is_same = |index: &usize| {
            let versions = placed_before.get(*index).zip(placed.get(*index));
            placed.len() == placed_before.len()
                && versions.is_some_and(|(old, new)| old.any == new.any || old.at == new.at)
        };
        self.state.selection.placements.retain(is_same);
        if let Some(open) = &self.section {
            // So is an entity.
            if entities_before.is_some_and(|count| count != open.sketch().entities().len()) {
                self.state.selection.entities.clear();
            }
            if buildings_before != Some(open.sketch().buildings().len()) {
                self.state.selection.buildings.clear();
            }
            // Undo may take back the level that digging added.
            let rise = ground_before.map_or(0, |before| open.sketch().terrain().level - before);
            self.state.level = (self.state.level + rise).max(0);
            open.keep_touchable(&mut self.state.selection);
        }
    }

    /// Follows renames, and leaves what has been deleted or moved away.
    fn follow_project(&mut self, cx: &WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        self.toolbox.project_changed(&mut self.state, catalogue);
        let present = |kind: Kind, name: &str| catalogue.current_name(kind, name).ok().map(str::to_owned);
        self.preview.theme = self.preview.theme.as_ref().and_then(|theme| present(Kind::Theme, theme));
        if let Some(subject) = &mut self.subject
            && let Some(name) = present(subject.kind, &subject.name)
        {
            subject.name = name;
        }
        while !self.is_still_in_place(cx) {
            self.leave_prefab(cx);
        }
        self.reload(cx);
        // It may have grown past the edge of what holds it.
        if self.section.is_none()
            && let Some(subject) = self.subject.clone()
            && !self.hosts.is_empty()
        {
            self.open(subject, None, cx);
        }
    }

    fn follow_layers(&mut self) {
        self.viewport.hide(&self.layers.hidden);
        let untouchable = self.layers.untouchable();
        if let Some(open) = self.section.as_mut().filter(|open| open.untouchable != untouchable) {
            open.untouchable = untouchable;
            open.keep_touchable(&mut self.state.selection);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let strip = Panel::left("section tools").frame(theme::padded().fill(theme::CARD).inner_margin([5, 6]));
        strip.resizable(false).exact_size(42.0).show(ui, |ui| {
            ui.vertical_centered(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for entry in TABLE.iter().filter(|entry| entry.is_tool()) {
                    if matches!(entry.command, Command::Tool(ToolId::Brush | ToolId::Select)) {
                        theme::divider(ui);
                    }
                    cx.icon_button(ui, entry.command);
                }
                theme::divider(ui);
                cx.icon_button(ui, Command::Turn);
                cx.icon_button(ui, Command::Mirror);
            })
        });
        theme::toolbar(ui, "section view", |ui| {
            let switches =
                [Command::ToggleCutaway, Command::ToggleTopDown, Command::ToggleNearWalls, Command::ToggleShapes];
            self.viewport.bar(ui, cx, Some(self.state.level), &switches);
            if let Some(name) = &self.preview.theme {
                let button = ui.add(Button::new(format!("{} ×", theme::spaced(name))).selected(true).truncate());
                if button.on_hover_text("This theme is being previewed; click to see what is drawn").clicked() {
                    self.preview.theme = None;
                }
            }
        });
    }
}

impl Workspace for Sections {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        if self.seen.catch_up(cx) {
            self.follow_project(cx);
        } else if let Some((open, source)) = self.section.as_ref().zip(self.source())
            && open.needs_loading(&source, self.state.level)
        {
            self.reload(cx);
        }
        if self.subject.as_ref().is_none_or(|subject| !cx.catalogue().has(subject)) {
            match first_subject(cx.catalogue()) {
                Some(subject) => self.open(subject, None, cx),
                None => {
                    self.subject = None;
                    self.section = None;
                }
            }
        }
        self.follow_layers();
        let highest_ground = self.section.as_ref().map_or(0, OpenSection::highest_ground);
        let cutaway = Some(self.state.level).filter(|_| self.state.cuts_away);
        self.viewport.view.top_level = cutaway.map_or(Size::MAX_LEVELS, |level| level.max(highest_ground));
        if std::mem::replace(&mut self.drawn_cutaway, cutaway) != cutaway {
            self.viewport.redraw();
        }
        self.state.view_turn = self.viewport.view.camera().turn;
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(subject) = &self.subject else {
            let advice = "A section is a piece of map that you draw by hand and the generator stitches to others.";
            return theme::empty_state(ui, "No sections yet", advice, |ui| {
                cx.custom_button(ui, Command::New, theme::primary("New section…"))
            });
        };
        let problem = format!("This {} has a problem", subject.kind.noun());
        if cx.shows_side_panels() {
            theme::side_panel(Panel::left("brushes"), 286.0).show(ui, |ui| self.brush_panel(ui, cx));
            theme::side_panel(Panel::right("section"), 300.0)
                .show(ui, |ui| theme::scrolling(ui, "section", |ui| self.section_panel(ui, cx)));
        }
        if self.section.is_none() {
            return theme::empty_state(ui, &problem, "Problems says where it is.", |ui| {
                cx.button(ui, Command::ToggleProblems)
            });
        }
        self.toolbar(ui, cx);
        self.in_place_bar(ui, cx);
        CentralPanel::no_frame().show(ui, |ui| self.canvas(ui, cx));
    }

    fn status(&self, command: Command, _: &Project) -> Option<Status> {
        let open = self.section.as_ref()?;
        Some(match command {
            Command::LevelUp => {
                Status::when(self.state.level < open.plot().far_corner().z, "This is the highest level")
            }
            Command::LevelDown => Status::when(self.state.level > open.plot().corner().z, "This is the lowest level"),
            Command::ToggleCutaway => Status::switch(self.state.cuts_away),
            Command::ToggleTopDown => Status::switch(self.viewport.view.camera().is_top_down),
            Command::Undo if self.toolbox.is_in_stroke() => Status::Ready,
            Command::ShowInMap => Status::when(self.subject.as_ref()?.kind == Kind::Section, "This is a prefab"),
            Command::EditInPlace => self.edit_in_place_status(),
            Command::ExplodeTerrain => {
                Status::when(!open.sketch().terrain().is_empty(), "No ground is painted or raised here")
            }
            Command::LeavePrefab => Status::when(!self.hosts.is_empty(), "No prefab is being edited in place"),
            Command::Shuffle => Status::when(!open.sketch().placed().is_empty(), "No prefab is placed here"),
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
            section.commit("draw", Vec::new(), cx);
        }
        match command {
            Command::LevelUp => self.state.level += 1,
            Command::LevelDown => self.state.level -= 1,
            Command::ToggleCutaway => self.state.cuts_away = !self.state.cuts_away,
            Command::ToggleTopDown => self.viewport.toggle_top_down(section.map().size()),
            Command::Shuffle => self.preview.seed.0 += 1,
            Command::EditInPlace => self.enter_prefab(cx),
            Command::LeavePrefab => {
                self.leave_prefab(cx);
            }
            Command::Cancel if !self.toolbox.holds_anything(&self.state) => {
                self.revealed_cell = None;
                self.leave_prefab(cx);
            }
            Command::ShowInMap => {
                if let Some(subject) = &self.subject {
                    cx.ask(EditorAction::ShowInMap(subject.name.clone()));
                }
            }
            _ => self.toolbox.run(command, &mut ToolContext { section, state: &mut self.state, workspace: cx }),
        }
    }

    fn kind(&self) -> Option<Kind> {
        Some(self.subject.as_ref().map_or(Kind::Section, |subject| subject.kind))
    }

    fn subjects(&self) -> Vec<Subject> {
        self.subject.as_slice().to_vec()
    }

    fn viewport(&mut self) -> Option<&mut Viewport> {
        if self.section.is_some() { Some(&mut self.viewport) } else { None }
    }

    fn map(&self) -> Option<&Map> {
        self.section.as_ref().map(OpenSection::map)
    }

    fn shared_map(&self, project: &Project) -> Option<SharedMap> {
        // A stage has no theme, so a previewed one is only a map.
        if let Some(theme) = &self.preview.theme
            && let Some(subject) = self.subject.as_ref().filter(|subject| subject.kind == Kind::Section)
        {
            let map = project.catalogue().drawn_map(subject, Some(theme), self.preview.seed).ok()?;
            return Some(SharedMap { map: Arc::new(map), stage: None });
        }
        let Subject { kind, name } = self.subject.clone()?;
        let stage = if kind == Kind::Prefab { Stage::Prefab(name) } else { Stage::Section(name) };
        Some(SharedMap { map: Arc::new(project.catalogue().stage_map(&stage).ok()?), stage: Some(stage) })
    }
}

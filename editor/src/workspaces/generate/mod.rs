//! The Generate workspace: a location's table and rules beside the map that they make.

mod board;
mod canvas;
mod contact_sheet;
mod forms;
mod map_study;
mod plan_view;
mod report;
mod request;
mod script;
mod section_chooser;
mod survey;

use std::sync::Arc;

use anyhow::{Context, Result};
use egui::{CentralPanel, Panel, Ui};
use loftworks_assets::survey::MapStudy;
use loftworks_assets::{Edit, Error, Kind, Project, Stage, Subject};
use loftworks_voxel::{Cell, Map, Place, Placement, Seed, Size, Slot};

use self::board::Board;
use self::contact_sheet::ContactSheet;
use self::forms::Tab;
use self::plan_view::PlanView;
use self::request::{MapRequest, MapResult};
use self::survey::{Destination, SurveyPage};
use super::{SharedMap, Workspace};
use crate::commands::{Command, Status};
use crate::context::{SeenRevision, WorkspaceContext};
use crate::dialog::{Dialog, Wanted};
use crate::jobs::{self, Job};
use crate::theme;
use crate::viewport::{FirstView, Viewport};
use crate::widgets::entries;
use crate::widgets::painter::VoxelPainter;
use crate::widgets::study_view::StudyView;

/// How many seeds "show a map with this section" looks through.
const SEEDS_SEARCHED: u64 = 500;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Map,
    Table,
    Script,
    Seeds,
    Survey,
}

/// The map after some of the solver's steps, short of all.
struct Replay {
    steps: usize,
    map: Map,
}

/// The replay's map if there is one, and otherwise the finished one.
fn shown_map<'a>(replay: &'a Option<Replay>, report: &'a MapResult) -> Option<&'a Map> {
    replay.as_ref().map(|replay| &replay.map).or(report.map.as_deref())
}

#[derive(Default)]
pub struct Generate {
    asked: MapRequest,
    /// The request that the job or the report is for. Any other needs a new map.
    started: Option<MapRequest>,
    seen: SeenRevision,
    job: Option<Job<Result<MapResult, String>>>,
    /// An error if the location cannot be read.
    report: Option<Result<MapResult, String>>,
    /// A section to point out, and the search for a seed that has it.
    sought: Option<String>,
    search: Option<Job<Option<Seed>>>,
    replay: Option<Replay>,
    pub viewport: Viewport,
    picked: Option<Place>,
    painter: VoxelPainter,
    page: Page,
    tab: Tab,
    /// Whether each seed draws the location too.
    draws_location: bool,
    board: Board,
    script_page: script::ScriptPage,
    plan_view: PlanView,
    sheet: ContactSheet,
    survey_page: SurveyPage,
    study: Option<StudyView>,
    study_job: Option<Job<Result<MapStudy, Error>>>,
    /// A cell to go to, once the map is made.
    sought_cell: Option<Cell>,
}

impl Generate {
    pub fn awaits_first_map(&self, cx: &WorkspaceContext<'_>) -> bool {
        self.report.is_none() && cx.catalogue().locations().next().is_some()
    }

    /// The mission that its map was made for.
    pub fn mission(&self) -> Option<&str> {
        self.asked.mission.as_deref()
    }

    pub fn open(&mut self, location: &str) {
        self.tab = Tab::Basics;
        self.page = Page::Map;
        self.draws_location = false;
        self.choose(location);
    }

    fn choose(&mut self, location: &str) {
        if self.asked.location != location {
            let mission = self.asked.mission.take();
            self.asked =
                MapRequest { location: location.into(), seed: self.asked.seed, mission, ..MapRequest::default() };
            self.board.clear();
            self.plan_view.plan = None;
        }
    }

    fn open_seed(&mut self, seed: Seed) {
        self.asked.reroll(seed);
        self.page = Page::Map;
    }

    pub fn seek_section(&mut self, section: &str, cx: &WorkspaceContext<'_>) -> Result<()> {
        let hosts = || cx.catalogue().locations_with(section).map(|(name, _)| name);
        let host = hosts().find(|&name| *name == self.asked.location).or(hosts().next());
        let host = host.with_context(|| format!("{section} is in no location's table; add it to one first"))?;
        let generator = cx.catalogue().location(host)?;
        self.draws_location = false;
        self.choose(host);
        self.asked.unpin();
        let asked = self.asked.clone();
        let wanted = section.to_owned();
        let search =
            move |progress: &jobs::JobProgress| generator.seed_with(&wanted, &asked.request(progress), SEEDS_SEARCHED);
        self.search = Some(cx.jobs.start(Some("Looking for a seed"), 0, search));
        self.sought = Some(section.into());
        Ok(())
    }

    fn made(&self) -> Option<&MapResult> {
        self.report.as_ref()?.as_ref().ok()
    }

    fn picked_section(&self) -> Option<&Placement> {
        let cell = self.picked?.cell;
        self.made()?.generator.section_at(self.map()?, [cell.x, cell.y])
    }

    fn show_result(&mut self, report: Result<MapResult, String>, cx: &WorkspaceContext<'_>) {
        let new = report.as_ref().ok();
        if self.made().map(MapResult::identity) != new.map(MapResult::identity) {
            self.picked = None;
        }
        if let Some(map) = new.and_then(|report| report.map.as_ref()) {
            let shown = match &self.report {
                Some(Ok(old)) => shown_map(&self.replay, old),
                _ => None,
            };
            self.viewport.replace_map(shown, map, cx.catalogue(), FirstView::Whole);
        }
        self.report = Some(report);
        self.replay = None;
        self.drop_study();
    }

    fn point_out_sought(&mut self) {
        if let Some(cell) = self.sought_cell.take() {
            let is_covered = self.map().is_some_and(|map| map.is_indoors(cell));
            self.viewport.view.top_level = if is_covered { cell.z } else { Size::MAX_LEVELS };
            self.picked = Some(cell.at(Slot::Floor));
            self.viewport.close_in_on(cell);
        }
        let Some(section) = self.sought.take() else { return };
        let Some(([x, y], [width, depth])) = self.made().and_then(|report| {
            let placement = report.map.as_ref()?.layout.iter().find(|placement| placement.section == section)?;
            Some((placement.at, report.generator.extent(placement)?))
        }) else {
            return;
        };
        let middle = Cell::new(x + width / 2, y + depth / 2, 0);
        self.picked = Some(middle.at(Slot::Floor));
        self.viewport.keep_in_view(middle);
    }

    /// Shows the solver after so many steps, or the finished map after the last.
    fn replay_to(&mut self, steps: usize, cx: &WorkspaceContext<'_>) {
        let Some(Ok(report)) = &self.report else { return };
        self.replay = report.map_after(steps).map(|map| Replay { steps, map });
        if let Some(map) = shown_map(&self.replay, report) {
            self.viewport.show_map(map, cx.catalogue(), FirstView::Whole);
        }
    }

    fn steps_shown(&self) -> usize {
        self.replay.as_ref().map_or(self.made().map_or(0, |report| report.steps.len()), |replay| replay.steps)
    }

    fn bake(&self, project: &Project) -> Option<Dialog> {
        let map = self.shared_map(project)?.map;
        let name = entries::free_name(project, Kind::Section, &format!("{}_{}", self.asked.location, self.asked.seed));
        let baked = project.catalogue().kit().bake("", &map);
        let explanation =
            format!("The whole map becomes one section, to be edited by hand. {}", baked.note().unwrap_or_default());
        let dialog = Dialog::new("Bake into section", explanation).field(Wanted::Name, &name);
        Some(dialog.answer("Bake", move |name| {
            let mut section = baked.section.clone();
            section.name = name.to_owned();
            entries::then_reveal(Edit::AddSection(Box::new(section)), Kind::Section.named(name))
        }))
    }
}

impl Workspace for Generate {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        // A mod's routes would hide its first map.
        if self.report.is_none() && loftworks_openxcom::is_imported(cx.project) {
            self.viewport.view.markers = false;
        }
        if self.draws_location
            && let Ok(name) = catalogue.draw_location(self.asked.seed)
        {
            self.choose(name);
        }
        self.asked.mission.take_if(|mission| !catalogue.rulebook().missions.contains_key(mission));
        if !catalogue.has(&Kind::Location.named(&self.asked.location)) {
            let renamed = catalogue.current_name(Kind::Location, &self.asked.location).ok();
            let Some(name) = renamed.or(catalogue.main_location()).or(catalogue.locations().next().map(String::as_str))
            else {
                self.report = None;
                self.job = None;
                self.replay = None;
                self.started = None;
                return;
            };
            self.choose(name);
        }
        match jobs::finished(&mut self.search) {
            Some(Some(seed)) => self.open_seed(seed),
            Some(None) => cx.report_error(format!(
                "No map with {} was found in {SEEDS_SEARCHED} seeds",
                self.sought.take().unwrap_or_default()
            )),
            None => {}
        }
        let has_project_changed = self.seen.catch_up(cx);
        if has_project_changed || self.started.as_ref().is_none_or(|started| !started.gives_the_same_map(&self.asked)) {
            self.job = Some(self.asked.start(cx));
            self.started = Some(self.asked.clone());
        }
        if let Some(report) = jobs::finished(&mut self.job) {
            self.show_result(report, cx);
        }
        self.take_study(cx);
        if self.job.is_none() && self.search.is_none() {
            self.point_out_sought();
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        if cx.catalogue().locations().next().is_none() {
            let advice = "A location is a table of sections, and the rules by which they are stitched into maps.";
            return theme::empty_state(ui, "No locations yet", advice, |ui| {
                cx.custom_button(ui, Command::New, theme::primary("New location…"))
            });
        }
        let shows_panels = self.page != Page::Map || cx.shows_side_panels();
        if shows_panels {
            theme::side_panel(Panel::left("location"), 310.0).show(ui, |ui| self.forms(ui, cx));
        }
        theme::toolbar(ui, "map tools", |ui| {
            let is_scripted =
                cx.catalogue().written_location(&self.asked.location).is_ok_and(|written| !written.script.is_empty());
            let mut pages = vec![
                (Page::Map, "One map"),
                (Page::Table, "Table"),
                (Page::Script, "Script"),
                (Page::Seeds, "Seeds"),
                (Page::Survey, "Survey"),
            ];
            pages.retain(|&(page, _)| page != Page::Script || is_scripted || self.page == page);
            theme::choose(ui, &mut self.page, &pages);
            if self.page == Page::Map {
                theme::divider(ui);
                self.viewport.bar(ui, cx, None, &[Command::ToggleShapes, Command::ToggleMarkers, Command::Study]);
            }
        });
        let has_failed = self.made().is_some_and(|report| report.outcome.is_err());
        if self.page == Page::Map && shows_panels && (self.picked.is_some() || self.study.is_some() || has_failed) {
            theme::side_panel(Panel::right("report"), 290.0)
                .show(ui, |ui| theme::scrolling(ui, "report", |ui| self.report_panel(ui, cx)));
        }
        let opened = match self.page {
            Page::Map => {
                self.solver_bar(ui, cx);
                CentralPanel::no_frame().show(ui, |ui| self.canvas(ui, cx));
                None
            }
            Page::Table | Page::Script => {
                let failure = self.report.as_ref().and_then(|report| report.as_ref().ok()?.outcome.as_ref().err());
                let notice = |ui: &mut Ui, cx: &mut WorkspaceContext<'_>| {
                    if let Some(failure) = failure {
                        report::failure_card(ui, cx, failure);
                    }
                };
                if self.page == Page::Table {
                    self.board.show(ui, cx, &self.asked.location, notice);
                } else {
                    self.script_page.show(ui, cx, &self.asked.location, notice);
                }
                None
            }
            Page::Seeds => self.sheet.show(ui, cx, &self.asked).map(|seed| Destination { seed, cell: None }),
            Page::Survey => self.survey_page.show(ui, cx, &self.asked),
        };
        if let Some(Destination { seed, cell }) = opened {
            if cell.is_some() {
                self.asked.unpin();
            }
            self.open_seed(seed);
            self.sought_cell = cell;
        }
        if self.started.as_ref().is_some_and(|started| !started.gives_the_same_map(&self.asked)) {
            cx.egui.request_repaint();
        }
    }

    fn status(&self, command: Command, project: &Project) -> Option<Status> {
        let steps = self.made().map_or(0, |report| report.steps.len());
        let is_whole = self.made().is_some_and(|report| report.outcome.is_ok());
        Some(match command {
            Command::Generate | Command::NewSeed => {
                Status::when(project.catalogue().locations().next().is_some(), "Add a location first")
            }
            Command::Pin => match self.picked_section() {
                Some(placement) if is_whole && self.replay.is_none() => {
                    Status::switch(self.asked.pin_of(placement).is_some())
                }
                _ => Status::Refused("Click a section of a finished map first"),
            },
            Command::StepBack => Status::when(self.steps_shown() > 0, "This is the first step"),
            Command::StepOn => Status::when(self.steps_shown() < steps, "This is the last step"),
            Command::Study if project.catalogue().rulebook().missions.is_empty() => {
                Status::Refused("The project has no mission type")
            }
            Command::Study if is_whole => Status::switch(self.study.is_some() || self.study_job.is_some()),
            Command::Study => Status::Refused("Make a map first"),
            Command::Bake => Status::when(is_whole, "Make a map first"),
            Command::Fight | Command::TestFire if !is_whole => Status::Refused("Make a map first"),
            Command::Cancel => Status::when(self.picked.is_some(), "Nothing is picked"),
            _ => return None,
        })
    }

    fn run(&mut self, command: Command, cx: &mut WorkspaceContext<'_>) {
        match command {
            Command::Generate => {
                self.started = None;
                self.page = Page::Map;
            }
            Command::NewSeed => self.asked.reroll(Seed(fastrand::u64(..1_000_000))),
            Command::Pin => {
                if let Some((placement, map)) =
                    self.picked_section().cloned().zip(self.made().and_then(|report| report.map.clone()))
                {
                    self.asked.toggle_pin(placement, &map);
                }
            }
            Command::StepBack => self.replay_to(self.steps_shown() - 1, cx),
            Command::StepOn => self.replay_to(self.steps_shown() + 1, cx),
            Command::Study => self.toggle_study(cx),
            Command::Bake => {
                if let Some(dialog) = self.bake(cx.project) {
                    cx.open(dialog);
                }
            }
            _ => self.picked = None,
        }
    }

    fn kind(&self) -> Option<Kind> {
        Some(Kind::Location)
    }

    fn subjects(&self) -> Vec<Subject> {
        let name = self.started.as_ref().map(|asked| &asked.location).filter(|name| !name.is_empty());
        name.map(|name| Kind::Location.named(name)).into_iter().collect()
    }

    fn viewport(&mut self) -> Option<&mut Viewport> {
        if self.page == Page::Map && self.map().is_some() { Some(&mut self.viewport) } else { None }
    }

    fn map(&self) -> Option<&Map> {
        shown_map(&self.replay, self.made()?)
    }

    fn shared_map(&self, _: &Project) -> Option<SharedMap> {
        let report = self.made().filter(|report| report.outcome.is_ok())?;
        let MapRequest { location, seed, size, .. } = &report.asked;
        let stage = report.asked.is_plain().then(|| Stage::Location(location.clone(), *seed, *size));
        Some(SharedMap { map: Arc::clone(report.map.as_ref()?), stage })
    }
}

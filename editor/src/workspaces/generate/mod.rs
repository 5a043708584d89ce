//! The Generate workspace: a location's table and rules beside the map that they make.

mod canvas;
mod forms;
mod order;
mod report;
mod sheet;
mod survey;

use std::sync::Arc;

use egui::{CentralPanel, Panel, Ui};
use loftworks_assets::{Edit, Error, Kind, Project, Stage, Subject};
use loftworks_mapgen::Section;
use loftworks_voxel::{Map, Place, Placement, Seed};

use self::forms::Tab;
use self::order::{Order, Report};
use self::sheet::Sheet;
use self::survey::Surveyor;
use super::{SharedMap, Workspace};
use crate::commands::{Command, Status};
use crate::context::{SeenRevision, WorkspaceContext};
use crate::dialog::{Dialog, Wanted};
use crate::jobs::{self, Job};
use crate::theme;
use crate::viewport::Viewport;
use crate::widgets::entries;
use crate::widgets::painter::VoxelPainter;

/// How many seeds "show a map with this section" looks through.
const SEEDS_SEARCHED: u64 = 500;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Map,
    Seeds,
    Survey,
}

#[derive(Default)]
pub struct Generate {
    order: Order,
    /// The order that the job or the report is for. Any other needs a new map.
    ordered: Option<Order>,
    seen: SeenRevision,
    job: Option<Job<Result<Report, String>>>,
    /// An error if the location cannot be read.
    report: Option<Result<Report, String>>,
    /// A section to point out, and the search for a seed that has it.
    sought: Option<String>,
    search: Option<Job<Option<Seed>>>,
    /// How many of the solver's steps are shown, and the map after them.
    replay: Option<(usize, Map)>,
    pub viewport: Viewport,
    picked: Option<Place>,
    painter: VoxelPainter,
    page: Page,
    tab: Tab,
    /// The data row on show.
    row: Option<Subject>,
    sheet: Sheet,
    surveyor: Surveyor,
}

impl Generate {
    pub fn awaits_first_map(&self, cx: &WorkspaceContext<'_>) -> bool {
        self.report.is_none() && cx.catalogue().locations().next().is_some()
    }

    /// Shows a location or a data row.
    pub fn open(&mut self, subject: &Subject) {
        if subject.kind == Kind::Location {
            (self.tab, self.page) = (Tab::Table, Page::Map);
            self.choose(&subject.name);
        } else {
            (self.tab, self.row) = (Tab::Data, Some(subject.clone()));
        }
    }

    fn choose(&mut self, location: &str) {
        if self.order.location != location {
            self.order = Order { location: location.into(), seed: self.order.seed, ..Order::default() };
        }
    }

    fn open_seed(&mut self, seed: Seed) {
        self.order.reroll(seed);
        self.page = Page::Map;
    }

    pub fn seek_section(&mut self, section: &str, cx: &WorkspaceContext<'_>) -> Result<(), Error> {
        let hosts = || cx.catalogue().locations_with(section).map(|(name, _)| name);
        let host = hosts().find(|&name| *name == self.order.location).or(hosts().next());
        let host =
            host.ok_or_else(|| Error::Refused(format!("{section} is in no location's table; add it to one first")))?;
        let generator = cx.catalogue().location(host)?;
        self.choose(host);
        self.order.unpin();
        let (order, wanted) = (self.order.clone(), section.to_owned());
        let search =
            move |meter: &jobs::JobProgress| generator.seed_with(&wanted, &order.request(meter), SEEDS_SEARCHED);
        (self.search, self.sought) = (Some(cx.jobs.start(Some("Looking for a seed"), 0, search)), Some(section.into()));
        Ok(())
    }

    fn made(&self) -> Option<&Report> {
        self.report.as_ref()?.as_ref().ok()
    }

    fn picked_section(&self) -> Option<&Placement> {
        let (report, cell) = (self.made()?, self.picked?.cell);
        report.generator.section_at(self.map()?, [cell.x, cell.y])
    }

    fn take(&mut self, report: Result<Report, String>, cx: &WorkspaceContext<'_>) {
        let (old, new) = (self.made(), report.as_ref().ok());
        if old.map(Report::identity) != new.map(Report::identity) {
            self.picked = None;
        }
        if let Some(map) = new.and_then(|report| report.map.as_ref()) {
            let shown = self
                .replay
                .as_ref()
                .map(|(_, map)| map)
                .or(self.report.as_ref().and_then(|old| old.as_ref().ok()?.map.as_deref()));
            self.viewport.replace_map(shown, map, cx.catalogue());
        }
        (self.report, self.replay) = (Some(report), None);
    }

    fn point_out_sought(&mut self) {
        let Some(section) = self.sought.take() else { return };
        let Some(([x, y], [width, depth])) = self.made().and_then(|report| {
            let placement = report.map.as_ref()?.layout.iter().find(|placement| placement.section == section)?;
            Some((placement.at, report.generator.extent(placement)?))
        }) else {
            return;
        };
        let middle = loftworks_voxel::Cell::new(x + width / 2, y + depth / 2, 0);
        self.picked = Some(middle.at(loftworks_voxel::Slot::Floor));
        self.viewport.keep_in_view(middle);
    }

    /// Shows the solver after so many steps, or the finished map after the last.
    fn replay_to(&mut self, steps: usize, cx: &WorkspaceContext<'_>) {
        let Some(Ok(report)) = &self.report else { return };
        self.replay = report.map_after(steps).map(|map| (steps, map));
        if let Some(map) = self.replay.as_ref().map(|(_, map)| map).or(report.map.as_deref()) {
            self.viewport.show_map(map, cx.catalogue());
        }
    }

    fn steps_shown(&self) -> usize {
        self.replay.as_ref().map_or(self.made().map_or(0, |report| report.steps.len()), |&(steps, _)| steps)
    }

    fn bake(&self, project: &Project) -> Option<Dialog> {
        let map = self.shared_map(project)?.map;
        let name = entries::free_name(project, Kind::Section, &format!("{}_{}", self.order.location, self.order.seed));
        let dialog = Dialog::new("Bake into section", "The whole map becomes one section, to be edited by hand.")
            .field(Wanted::Name, &name);
        Some(dialog.answer("Bake", move |name| {
            entries::then_reveal(Edit::AddSection(Box::new(Section::from_map(name, &map))), Kind::Section.named(name))
        }))
    }
}

impl Workspace for Generate {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        if !catalogue.has(&Kind::Location.named(&self.order.location)) {
            let renamed = catalogue.current_name(Kind::Location, &self.order.location).ok();
            let Some(name) = renamed.or(catalogue.main_location()).or(catalogue.locations().next().map(String::as_str))
            else {
                (self.report, self.job, self.replay, self.ordered) = (None, None, None, None);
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
        if self.seen.catch_up(cx) | self.ordered.as_ref().is_none_or(|ordered| !ordered.gives_the_same_map(&self.order))
        {
            self.job = Some(self.order.start(cx));
            self.ordered = Some(self.order.clone());
        }
        if let Some(report) = jobs::finished(&mut self.job) {
            self.take(report, cx);
        }
        if self.job.is_none() && self.search.is_none() {
            self.point_out_sought();
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        if cx.catalogue().locations().next().is_none() && self.tab != Tab::Data {
            let advice = "A location is a table of sections, and the rules by which they are stitched into maps.";
            return theme::empty_state(ui, "No locations yet", advice, |ui| {
                cx.custom_button(ui, Command::New, theme::primary("New location…"))
            });
        }
        theme::side_panel(Panel::left("location"), 310.0).show(ui, |ui| self.forms(ui, cx));
        if self.page == Page::Map
            && (self.picked.is_some() || self.made().is_some_and(|report| report.outcome.is_err()))
        {
            theme::side_panel(Panel::right("report"), 290.0)
                .show(ui, |ui| theme::scrolling(ui, "report", |ui| self.report_panel(ui, cx)));
        }
        theme::toolbar(ui, "map tools", |ui| {
            theme::choose(
                ui,
                &mut self.page,
                &[(Page::Map, "One map"), (Page::Seeds, "Seeds"), (Page::Survey, "Survey")],
            );
            ui.add_space(10.0);
            if self.page == Page::Map {
                self.viewport.bar(ui, cx, None, &[Command::ToggleShapes, Command::ToggleMarkers]);
            }
        });
        let opened = match self.page {
            Page::Map => {
                self.solver_bar(ui, cx);
                CentralPanel::no_frame().show(ui, |ui| self.canvas(ui, cx));
                None
            }
            Page::Seeds => self.sheet.show(ui, cx, &self.order),
            Page::Survey => self.surveyor.show(ui, cx, &self.order),
        };
        opened.into_iter().for_each(|seed| self.open_seed(seed));
        if self.ordered.as_ref().is_some_and(|ordered| !ordered.gives_the_same_map(&self.order)) {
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
            Command::Pin => match self.picked_section().filter(|_| is_whole && self.replay.is_none()) {
                Some(placement) => Status::switch(self.order.pins.contains(placement)),
                None => Status::Refused("Click a section of a finished map first"),
            },
            Command::StepBack => Status::when(self.steps_shown() > 0, "This is the first step"),
            Command::StepOn => Status::when(self.steps_shown() < steps, "This is the last step"),
            Command::Bake => Status::when(is_whole, "Make a map first"),
            Command::Fight | Command::TestFire if !is_whole => Status::Refused("Make a map first"),
            Command::Cancel => Status::when(self.picked.is_some(), "Nothing is picked"),
            _ => return None,
        })
    }

    fn run(&mut self, command: Command, cx: &mut WorkspaceContext<'_>) {
        match command {
            Command::Generate => (self.ordered, self.page) = (None, Page::Map),
            Command::NewSeed => self.order.reroll(Seed(fastrand::u64(..1_000_000))),
            Command::Pin => {
                if let Some((placement, map)) =
                    self.picked_section().cloned().zip(self.made().and_then(|report| report.map.clone()))
                {
                    self.order.toggle_pin(placement, &map);
                }
            }
            Command::StepBack => self.replay_to(self.steps_shown() - 1, cx),
            Command::StepOn => self.replay_to(self.steps_shown() + 1, cx),
            Command::Bake => self.bake(cx.project).into_iter().for_each(|dialog| cx.open(dialog)),
            _ => self.picked = None,
        }
    }

    fn kind(&self) -> Option<Kind> {
        Some(if self.tab == Tab::Data {
            self.row.as_ref().map_or(Kind::Weapon, |row| row.kind)
        } else {
            Kind::Location
        })
    }

    fn subjects(&self) -> Vec<Subject> {
        let subject = if self.tab == Tab::Data {
            self.row.clone()
        } else {
            self.ordered.as_ref().map(|order| Kind::Location.named(&order.location))
        };
        subject.into_iter().filter(|subject| !subject.name.is_empty()).collect()
    }

    fn viewport(&mut self) -> Option<&mut Viewport> {
        (self.page == Page::Map && self.map().is_some()).then_some(&mut self.viewport)
    }

    fn map(&self) -> Option<&Map> {
        self.replay.as_ref().map(|(_, map)| map).or(self.made()?.map.as_deref())
    }

    fn shared_map(&self, _: &Project) -> Option<SharedMap> {
        let report = self.made().filter(|report| report.outcome.is_ok())?;
        let Order { location, seed, size, .. } = &report.order;
        let stage = (!report.order.keeps_sections()).then(|| Stage::Location(location.clone(), *seed, *size));
        Some(SharedMap { map: Arc::clone(report.map.as_ref()?), stage })
    }
}

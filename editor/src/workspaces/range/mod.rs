//! The Range workspace: test shots at a scratch copy of a tile, a section or a map.

mod canvas;
mod overlay;
mod panel;
mod shot;

use std::sync::Arc;

use egui::{CentralPanel, Panel, Ui};
use loftworks_assets::{Edit, Kind, Project, SavedShot, Stage};
use loftworks_voxel::{Map, Place, Seed, Weapon};

use self::overlay::{Findings, Overlay};
use self::shot::{Reading, Shot};
use super::{SharedMap, Workspace};
use crate::action::EditorAction;
use crate::commands::{Command, Status};
use crate::context::{SeenRevision, WorkspaceContext};
use crate::dialog::{Dialog, Wanted};
use crate::theme;
use crate::viewport::{Viewport, Volley};
use crate::widgets::painter::VoxelPainter;
use crate::widgets::{entries, inspector};

/// What a click on the map does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Shooter,
    Target,
    Pick,
}

#[derive(Default)]
pub struct Range {
    /// The map undamaged.
    shared_map: Option<SharedMap>,
    /// The last map that Generate made, so that each is taken only once.
    offered: Option<Arc<Map>>,
    /// The map as the shots so far have left it, if they have changed it.
    scratch: Option<Map>,
    seen: SeenRevision,
    viewport: Viewport,
    tool: Tool,
    /// The end of the shot that is being dragged.
    held: Option<Tool>,
    shot: Shot,
    /// These two are dropped when the map changes, and worked out again when their question does.
    reading: Option<Reading>,
    findings: Option<Findings>,
    overlay: Overlay,
    shows_spread: bool,
    picked: Option<Place>,
    painter: VoxelPainter,
    volley: Option<Volley>,
    /// How often the trigger has been pulled, which seeds the next pull.
    pulls: u64,
}

impl Range {
    /// Follows Generate's map, unless a tile, a section or a file was put here.
    pub fn offer(&mut self, shared_map: SharedMap, generate: &Viewport, cx: &WorkspaceContext<'_>) {
        let last = self.offered.replace(Arc::clone(&shared_map.map));
        let is_new = last.as_ref().is_none_or(|last| !Arc::ptr_eq(last, &shared_map.map));
        let is_another = last.is_some_and(|last| {
            last.origin.as_ref().map(|old| (&old.location, old.seed))
                != shared_map.map.origin.as_ref().map(|new| (&new.location, new.seed))
        });
        let was_just_loaded = self.shared_map.as_ref().is_some_and(|own| Arc::ptr_eq(&own.map, &shared_map.map));
        let follows = self.shared_map.as_ref().is_none_or(|own| {
            is_another && !matches!(own.stage, Some(Stage::Tile(_) | Stage::Section(_))) && own.map.origin.is_some()
        });
        if is_new && (follows || was_just_loaded) {
            self.load(shared_map, cx);
            self.viewport.follow(generate);
        }
    }

    pub fn load(&mut self, shared_map: SharedMap, cx: &WorkspaceContext<'_>) {
        self.viewport.show_map(&shared_map.map, cx.catalogue());
        if self
            .shared_map
            .as_ref()
            .is_none_or(|old| old.stage != shared_map.stage || old.map.size() != shared_map.map.size())
        {
            self.shot.set_up(&shared_map, cx.catalogue());
            (self.picked, self.tool) = (None, if self.shot.shooter.is_some() { Tool::Target } else { Tool::Shooter });
        }
        (self.shared_map, self.scratch, self.volley, self.seen) =
            (Some(shared_map), None, None, SeenRevision::default());
        self.forget();
    }

    pub fn open_shot(&mut self, name: &str, cx: &mut WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        match catalogue.shot(name).and_then(|saved| Ok((saved, catalogue.stage_map(&saved.stage)?))) {
            Ok((saved, map)) => {
                self.load(SharedMap { map: Arc::new(map), stage: Some(saved.stage.clone()) }, cx);
                self.shot.take_line(saved.line);
                self.viewport.keep_in_view(saved.line[0].cell());
            }
            Err(error) => cx.report_error(error),
        }
    }

    fn forget(&mut self) {
        (self.reading, self.findings) = (None, None);
    }

    /// Takes the project's tiles as they are now. A tile or a section is laid out afresh, and damage stays.
    fn refresh(&mut self, cx: &mut WorkspaceContext<'_>) -> Result<(), loftworks_assets::Error> {
        let (catalogue, Some(shared_map)) = (cx.catalogue(), &self.shared_map) else { return Ok(()) };
        let laid_out = shared_map
            .stage
            .as_ref()
            .filter(|stage| !matches!(stage, Stage::Location(..)))
            .and_then(|stage| catalogue.stage_map(stage).ok());
        let whole = Arc::new(laid_out.map_or_else(|| catalogue.refresh(&shared_map.map), Ok)?);
        let scratch = self.scratch.as_ref().map(|scratch| catalogue.refresh(scratch)).transpose()?;
        self.viewport.replace_map(
            Some(self.scratch.as_ref().unwrap_or(&shared_map.map)),
            scratch.as_ref().unwrap_or(&whole),
            catalogue,
        );
        (self.shared_map, self.scratch) = (Some(SharedMap { map: whole, stage: shared_map.stage.clone() }), scratch);
        self.forget();
        Ok(())
    }

    fn weapon<'a>(&self, project: &'a Project) -> Option<&'a Weapon> {
        project.catalogue().weapon(&self.shot.weapon).ok()
    }

    fn fire(&mut self, cx: &WorkspaceContext<'_>) -> Option<()> {
        let (weapon, whole) = (self.weapon(cx.project)?, &self.shared_map.as_ref()?.map);
        let map = self.scratch.get_or_insert_with(|| Map::clone(whole));
        let ([from, aim], bodies) =
            (self.shot.line(map, weapon.thrown)?, self.shot.target_unit(map).into_iter().collect());
        self.pulls += 1;
        let aftermath =
            map.impact().with_bodies(bodies).fire(weapon, from, aim, &mut Seed(self.pulls).dice("range")).finish();
        self.viewport.redraw_cells(aftermath.changes.iter().map(|change| change.place.cell));
        self.volley = Some(Volley { events: aftermath.events, time: cx.now() });
        self.forget();
        Some(())
    }

    fn save_shot(&self, project: &Project) -> Option<Dialog> {
        let SharedMap { map, stage } = self.shared_map.as_ref()?;
        let shot = SavedShot::new(stage.clone()?, map, self.shot.line(map, false)?);
        let result = shot.stopped_by.as_ref().map_or("gets through".into(), |tile| format!("is stopped by {tile}"));
        let dialog =
            Dialog::new("Save shot", format!("This line {result}. From now on, any other result is a problem."));
        Some(dialog.field(Wanted::Name, &entries::free_name(project, Kind::Shot, "shot")).answer(
            "Save shot",
            move |name| {
                vec![
                    EditorAction::Edit(Edit::SaveShot { name: name.into(), shot: shot.clone() }, None),
                    EditorAction::Tell(format!("The shot {name} is checked from now on")),
                ]
            },
        ))
    }
}

impl Workspace for Range {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        if self.seen.catch_up(cx) {
            self.refresh(cx).unwrap_or_else(|error| cx.report_error(error));
            if self.weapon(cx.project).is_none() {
                let weapons = cx.catalogue().rulebook().weapons.iter();
                let steadiest = weapons.min_by_key(|(_, armament)| {
                    (armament.weapon.thrown, armament.weapon.blast.is_some(), armament.weapon.spread)
                });
                self.shot.weapon = steadiest.map(|(name, _)| name.clone()).unwrap_or_default();
            }
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        if self.shared_map.is_none() {
            let advice = "Press T on a tile, a section or a generated map to put it here.";
            return theme::empty_state(ui, "Nothing to shoot at", advice, |ui| cx.button(ui, Command::OpenMap));
        }
        theme::side_panel(Panel::left("shot"), 310.0)
            .show(ui, |ui| theme::scrolling(ui, "shot", |ui| self.shot_panel(ui, cx)));
        theme::side_panel(Panel::right("result"), 290.0).show(ui, |ui| {
            theme::scrolling(ui, "result", |ui| {
                self.result_panel(ui, cx);
                let map = self.scratch.as_ref().or(self.shared_map.as_ref().map(|shared_map| &*shared_map.map));
                map.zip(self.picked)
                    .into_iter()
                    .for_each(|(map, place)| inspector::show(ui, cx, &mut self.painter, map, place));
            })
        });
        theme::toolbar(ui, "range tools", |ui| {
            self.viewport.bar(ui, cx, None, &[Command::ToggleNearWalls, Command::ToggleShapes])
        });
        CentralPanel::no_frame().show(ui, |ui| self.canvas(ui, cx));
    }

    fn status(&self, command: Command, project: &Project) -> Option<Status> {
        let is_aimed = self.map().is_some_and(|map| self.shot.line(map, false).is_some());
        Some(match command {
            Command::Fire | Command::RaiseLine | Command::LowerLine | Command::SaveShot if !is_aimed => {
                Status::Refused("Place the shooter and the target first")
            }
            Command::Fire => Status::when(self.weapon(project).is_some(), "The project has no weapons"),
            Command::Restore => Status::when(self.scratch.is_some(), "Nothing has been shot"),
            Command::SaveShot if self.scratch.is_some() => Status::Refused("Restore the map first"),
            Command::SaveShot => Status::when(
                self.shared_map.as_ref()?.stage.is_some(),
                "A pinned or opened map cannot be made again; bake it into a section",
            ),
            Command::RaiseLine | Command::LowerLine | Command::Cancel => Status::Ready,
            _ => return None,
        })
    }

    fn run(&mut self, command: Command, cx: &mut WorkspaceContext<'_>) {
        match command {
            Command::Fire => _ = self.fire(cx),
            Command::Restore => {
                (self.scratch, self.volley) = (None, None);
                self.viewport.redraw();
                self.forget();
            }
            Command::RaiseLine => self.shot.lift += 1,
            Command::LowerLine => self.shot.lift -= 1,
            Command::SaveShot => self.save_shot(cx.project).into_iter().for_each(|dialog| cx.open(dialog)),
            _ => self.picked = None,
        }
    }

    fn viewport(&mut self) -> Option<&mut Viewport> {
        self.shared_map.is_some().then_some(&mut self.viewport)
    }

    fn map(&self) -> Option<&Map> {
        self.scratch.as_ref().or(self.shared_map.as_ref().map(|shared_map| &*shared_map.map))
    }

    fn shared_map(&self, _: &Project) -> Option<SharedMap> {
        self.scratch
            .clone()
            .map(|map| SharedMap { map: Arc::new(map), stage: None })
            .or_else(|| self.shared_map.clone())
    }
}

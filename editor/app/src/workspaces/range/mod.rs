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
use super::{Exhibit, Workspace};
use crate::command::{Command, Status};
use crate::desk::{Action, Desk, Seen};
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
    exhibit: Option<Exhibit>,
    /// The last map that Generate made, so that each is taken only once.
    offered: Option<Arc<Map>>,
    /// The map as the shots so far have left it, if they have changed it.
    scratch: Option<Map>,
    seen: Seen,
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
    pub fn offer(&mut self, exhibit: Exhibit, generate: &Viewport, desk: &Desk<'_>) {
        let last = self.offered.replace(Arc::clone(&exhibit.map));
        let is_new = last.as_ref().is_none_or(|last| !Arc::ptr_eq(last, &exhibit.map));
        let is_another = last.is_some_and(|last| {
            last.origin.as_ref().map(|old| (&old.location, old.seed))
                != exhibit.map.origin.as_ref().map(|new| (&new.location, new.seed))
        });
        let was_just_loaded = self.exhibit.as_ref().is_some_and(|own| Arc::ptr_eq(&own.map, &exhibit.map));
        let follows = self.exhibit.as_ref().is_none_or(|own| {
            is_another && !matches!(own.stage, Some(Stage::Tile(_) | Stage::Section(_))) && own.map.origin.is_some()
        });
        if is_new && (follows || was_just_loaded) {
            self.load(exhibit, desk);
            self.viewport.follow(generate);
        }
    }

    pub fn load(&mut self, exhibit: Exhibit, desk: &Desk<'_>) {
        self.viewport.show_map(&exhibit.map, desk.catalogue());
        if self.exhibit.as_ref().is_none_or(|old| old.stage != exhibit.stage || old.map.size() != exhibit.map.size()) {
            self.shot.set_up(&exhibit, desk.catalogue());
            (self.picked, self.tool) = (None, if self.shot.shooter.is_some() { Tool::Target } else { Tool::Shooter });
        }
        (self.exhibit, self.scratch, self.volley, self.seen) = (Some(exhibit), None, None, Seen::default());
        self.forget();
    }

    pub fn open_shot(&mut self, name: &str, desk: &mut Desk<'_>) {
        let catalogue = desk.catalogue();
        match catalogue.shot(name).and_then(|saved| Ok((saved, catalogue.stage_map(&saved.stage)?))) {
            Ok((saved, map)) => {
                self.load(Exhibit { map: Arc::new(map), stage: Some(saved.stage.clone()) }, desk);
                self.shot.take_line(saved.line);
                self.viewport.keep_in_view(saved.line[0].cell());
            }
            Err(error) => desk.complain(error),
        }
    }

    fn forget(&mut self) {
        (self.reading, self.findings) = (None, None);
    }

    /// Takes the project's tiles as they are now. A tile or a section is laid out afresh, and damage stays.
    fn refresh(&mut self, desk: &mut Desk<'_>) -> Result<(), loftworks_assets::Error> {
        let (catalogue, Some(exhibit)) = (desk.catalogue(), &self.exhibit) else { return Ok(()) };
        let laid_out = exhibit
            .stage
            .as_ref()
            .filter(|stage| !matches!(stage, Stage::Location(..)))
            .and_then(|stage| catalogue.stage_map(stage).ok());
        let whole = Arc::new(laid_out.map_or_else(|| catalogue.refresh(&exhibit.map), Ok)?);
        let scratch = self.scratch.as_ref().map(|scratch| catalogue.refresh(scratch)).transpose()?;
        self.viewport.replace_map(
            Some(self.scratch.as_ref().unwrap_or(&exhibit.map)),
            scratch.as_ref().unwrap_or(&whole),
            catalogue,
        );
        (self.exhibit, self.scratch) = (Some(Exhibit { map: whole, stage: exhibit.stage.clone() }), scratch);
        self.forget();
        Ok(())
    }

    fn weapon<'a>(&self, project: &'a Project) -> Option<&'a Weapon> {
        project.catalogue().weapon(&self.shot.weapon).ok()
    }

    fn fire(&mut self, desk: &Desk<'_>) -> Option<()> {
        let (weapon, whole) = (self.weapon(desk.project)?, &self.exhibit.as_ref()?.map);
        let map = self.scratch.get_or_insert_with(|| Map::clone(whole));
        let ([from, aim], bodies) =
            (self.shot.line(map, weapon.thrown)?, self.shot.target_unit(map).into_iter().collect());
        self.pulls += 1;
        let aftermath =
            map.impact().with_bodies(bodies).fire(weapon, from, aim, &mut Seed(self.pulls).dice("range")).finish();
        self.viewport.redraw_cells(aftermath.changes.iter().map(|change| change.place.cell));
        self.volley = Some(Volley { events: aftermath.events, time: desk.now() });
        self.forget();
        Some(())
    }

    fn save_shot(&self, project: &Project) -> Option<Dialog> {
        let Exhibit { map, stage } = self.exhibit.as_ref()?;
        let shot = SavedShot::new(stage.clone()?, map, self.shot.line(map, false)?);
        let result = shot.stopped_by.as_ref().map_or("gets through".into(), |tile| format!("is stopped by {tile}"));
        let dialog =
            Dialog::new("Save shot", format!("This line {result}. From now on, any other result is a problem."));
        Some(dialog.field(Wanted::Name, &entries::free_name(project, Kind::Shot, "shot")).answer(
            "Save shot",
            move |name| {
                vec![
                    Action::Edit(Edit::SaveShot { name: name.into(), shot: shot.clone() }, None),
                    Action::Tell(format!("The shot {name} is checked from now on")),
                ]
            },
        ))
    }
}

impl Workspace for Range {
    fn update(&mut self, desk: &mut Desk<'_>) {
        if self.seen.catch_up(desk) {
            self.refresh(desk).unwrap_or_else(|error| desk.complain(error));
            if self.weapon(desk.project).is_none() {
                let weapons = desk.catalogue().rulebook().weapons.iter();
                let steadiest = weapons.min_by_key(|(_, armament)| {
                    (armament.weapon.thrown, armament.weapon.blast.is_some(), armament.weapon.spread)
                });
                self.shot.weapon = steadiest.map(|(name, _)| name.clone()).unwrap_or_default();
            }
        }
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        if self.exhibit.is_none() {
            let advice = "Press T on a tile, a section or a generated map to put it here.";
            return theme::empty_state(ui, "Nothing to shoot at", advice, |ui| desk.button(ui, Command::OpenMap));
        }
        theme::side_panel(Panel::left("shot"), 310.0)
            .show(ui, |ui| theme::scrolling(ui, "shot", |ui| self.shot_panel(ui, desk)));
        theme::side_panel(Panel::right("result"), 290.0).show(ui, |ui| {
            theme::scrolling(ui, "result", |ui| {
                self.result_panel(ui, desk);
                let map = self.scratch.as_ref().or(self.exhibit.as_ref().map(|exhibit| &*exhibit.map));
                map.zip(self.picked)
                    .into_iter()
                    .for_each(|(map, place)| inspector::show(ui, desk, &mut self.painter, map, place));
            })
        });
        theme::toolbar(ui, "range tools", |ui| {
            self.viewport.bar(ui, desk, None, &[Command::ToggleNearWalls, Command::ToggleShapes])
        });
        CentralPanel::no_frame().show(ui, |ui| self.canvas(ui, desk));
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
                self.exhibit.as_ref()?.stage.is_some(),
                "A pinned or opened map cannot be made again; bake it into a section",
            ),
            Command::RaiseLine | Command::LowerLine | Command::Cancel => Status::Ready,
            _ => return None,
        })
    }

    fn run(&mut self, command: Command, desk: &mut Desk<'_>) {
        match command {
            Command::Fire => _ = self.fire(desk),
            Command::Restore => {
                (self.scratch, self.volley) = (None, None);
                self.viewport.redraw();
                self.forget();
            }
            Command::RaiseLine => self.shot.lift += 1,
            Command::LowerLine => self.shot.lift -= 1,
            Command::SaveShot => self.save_shot(desk.project).into_iter().for_each(|dialog| desk.open(dialog)),
            _ => self.picked = None,
        }
    }

    fn viewport(&mut self) -> Option<&mut Viewport> {
        self.exhibit.is_some().then_some(&mut self.viewport)
    }

    fn map(&self) -> Option<&Map> {
        self.scratch.as_ref().or(self.exhibit.as_ref().map(|exhibit| &*exhibit.map))
    }

    fn exhibit(&self, _: &Project) -> Option<Exhibit> {
        self.scratch.clone().map(|map| Exhibit { map: Arc::new(map), stage: None }).or_else(|| self.exhibit.clone())
    }
}

//! The Play workspace: a battle on the map at hand.

mod canvas;
mod fight;
mod orders;
mod panels;
mod playback;
mod timeline;

use std::sync::Arc;

use egui::{CentralPanel, Panel, Ui};
use loftworks_assets::{Edit, Error, Project};
use loftworks_mapgen::Request;
use loftworks_sim::{Action, Battle, Rulebook, Setup};
use loftworks_voxel::{Map, Seed};

use self::fight::{Fight, Seats};
use super::{SharedMap, Workspace};
use crate::commands::{Command, Status};
use crate::context::{SeenRevision, WorkspaceContext};
use crate::jobs::{self, Job};
use crate::theme;
use crate::viewport::Viewport;

#[derive(Default)]
pub struct Play {
    /// The map before the first shot, to start again from.
    map: Option<Arc<Map>>,
    /// An error if no battle can be set up on that map.
    fight: Option<Result<Fight, String>>,
    seats: Seats,
    mission: Option<String>,
    viewport: Viewport,
    seen: SeenRevision,
    /// The project's rules and the map's tiles when the battle began.
    rules: Option<Rulebook>,
    is_outdated: bool,
    next_mission: Option<Job<Result<Battle, String>>>,
    /// How many battles have begun, which seeds the next.
    begun: u64,
}

impl Play {
    fn fight(&self) -> Option<&Fight> {
        self.fight.as_ref()?.as_ref().ok()
    }

    pub fn battle(&self) -> Option<&Battle> {
        self.fight().map(|fight| &fight.battle)
    }

    /// A battle that is under way on the same map goes on.
    pub fn enter(&mut self, shared_map: SharedMap, cx: &WorkspaceContext<'_>) {
        let is_same = |map: &Arc<Map>| {
            map.origin.as_ref().map(|origin| origin.seed) == shared_map.map.origin.as_ref().map(|origin| origin.seed)
                && map.size() == shared_map.map.size()
                && map.parts().eq(shared_map.map.parts())
        };
        if !(self.map.as_ref().is_some_and(is_same) && self.battle().is_some_and(|battle| !battle.is_over())) {
            self.map = Some(shared_map.map);
            self.restart(cx);
        }
    }

    /// A saved battle waits at its start, to be replayed.
    pub fn open(&mut self, battle: Battle, cx: &WorkspaceContext<'_>) {
        self.map = Some(Arc::new(battle.history().state_at(0).map().clone()));
        self.begin(Ok(battle), cx);
        self.fight.iter_mut().flatten().for_each(|fight| fight.playback.is_paused = true);
    }

    fn setup(&mut self, cx: &WorkspaceContext<'_>) -> Setup {
        self.begun += 1;
        let mut setup = Setup::new(Seed(self.begun));
        setup.mission = self.mission.clone().filter(|mission| cx.catalogue().rulebook().missions.contains_key(mission));
        setup
    }

    fn restart(&mut self, cx: &WorkspaceContext<'_>) {
        let (catalogue, Some(map)) = (cx.catalogue(), self.map.clone()) else { return };
        let setup = self.setup(cx);
        self.begin(
            catalogue.refresh(&map).and_then(|map| catalogue.battle(map, &setup)).map_err(|error| error.to_string()),
            cx,
        );
    }

    fn begin(&mut self, battle: Result<Battle, String>, cx: &WorkspaceContext<'_>) {
        (self.rules, self.is_outdated) = (Some(cx.catalogue().rulebook().clone()), false);
        if let Ok(battle) = &battle {
            self.viewport = Viewport::default();
            self.viewport.show_map(battle.state().map(), cx.catalogue());
            self.viewport.fit(2.0);
        }
        self.fight = Some(battle.map(|battle| Fight::new(battle, self.seats)));
    }

    fn start_next_mission(&mut self, cx: &WorkspaceContext<'_>) -> Option<()> {
        let (last, catalogue, setup) = (self.battle()?.clone(), Arc::clone(cx.catalogue()), self.setup(cx));
        let origin = last.state().map().origin.clone()?;
        self.next_mission = Some(cx.jobs.start(Some("Generating"), 0, move |meter| {
            let mut request = Request::new(Seed(origin.seed.0.wrapping_add(1)));
            request.cancel = meter.cancel.clone();
            let made = catalogue
                .location(&origin.location)
                .and_then(|generator| generator.run(&request).map_err(|failure| Error::Refused(failure.headline())));
            made.and_then(|made| catalogue.next_mission(&last, made.map, &setup)).map_err(|error| error.to_string())
        }));
        Some(())
    }

    /// Art changes at once. Rules and tiles are part of the battle, so they wait for a restart.
    fn notice_changes(&mut self, cx: &WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        match &self.fight {
            Some(Ok(fight)) => {
                let map = fight.playback.state.map();
                self.viewport.dress(map, catalogue);
                let has_changed_tile = map
                    .tiles()
                    .iter()
                    .any(|(_, tile)| catalogue.kit().tiles.get(&tile.name).is_some_and(|now| now != tile));
                self.is_outdated = has_changed_tile || self.rules.as_ref() != Some(catalogue.rulebook());
            }
            Some(Err(_)) => self.restart(cx),
            None => {}
        }
    }
}

impl Workspace for Play {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        if self.seen.catch_up(cx) {
            self.notice_changes(cx);
        }
        match jobs::finished(&mut self.next_mission) {
            Some(Ok(battle)) => {
                self.map = Some(Arc::new(battle.state().map().clone()));
                self.begin(Ok(battle), cx);
            }
            Some(Err(error)) => cx.report_error(error),
            None => {}
        }
        if let Some(Ok(fight)) = &mut self.fight {
            fight.update(&mut self.viewport, cx);
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let fight = match &mut self.fight {
            Some(Ok(fight)) => fight,
            Some(Err(error)) => {
                return theme::empty_state(ui, "No battle can be fought here", &theme::sentence(error), |ui| {
                    if cx.catalogue().rulebook().missions.is_empty()
                        && ui.add(theme::primary("Add the standard rules")).clicked()
                    {
                        cx.edit(Edit::AddStandardRules);
                    }
                });
            }
            None => {
                let advice = "F5 starts a battle on whatever map or section is shown, and F5 again goes back to it.";
                return theme::empty_state(ui, "No battle yet", advice, |ui| {
                    cx.custom_button(ui, Command::Fight, theme::primary("Play the generated map"))
                });
            }
        };
        if fight.draw_curtain(ui) {
            return;
        }
        theme::side_panel(Panel::left("squad"), 270.0)
            .show(ui, |ui| theme::scrolling(ui, "squad", |ui| fight.squad_panel(ui, cx, &mut self.viewport)));
        theme::side_panel(Panel::right("battle"), 300.0).show(ui, |ui| self.battle_panel(ui, cx));
        let Some(Ok(fight)) = &mut self.fight else { return };
        theme::toolbar(ui, "battle tools", |ui| self.viewport.bar(ui, cx, None, &[Command::ToggleNearWalls]));
        fight.timeline(ui, cx, &mut self.viewport);
        CentralPanel::no_frame().show(ui, |ui| fight.canvas(ui, cx, &mut self.viewport));
    }

    fn status(&self, command: Command, _: &Project) -> Option<Status> {
        let fight = match (&self.fight, command) {
            (Some(Ok(fight)), _) => fight,
            (Some(Err(_)), Command::Restart) => return Some(Status::Ready),
            _ => return None,
        };
        let is_behind = !fight.playback.is_at_present(&fight.battle);
        Some(match command {
            Command::EndTurn if fight.is_curtained() => Status::Ready,
            Command::EndTurn | Command::NextUnit | Command::Concede => {
                fight.hindrance().map_or(Status::Ready, Status::Refused)
            }
            Command::Pause => Status::switch(fight.playback.is_paused),
            Command::Skip | Command::PlayOn => Status::when(is_behind, "This is the present"),
            Command::NextMission if !fight.battle.is_over() => Status::Refused("The battle is not over"),
            Command::NextMission => {
                Status::when(fight.battle.state().map().origin.is_some(), "This map was not generated")
            }
            Command::Restart | Command::Cancel => Status::Ready,
            _ => return None,
        })
    }

    fn run(&mut self, command: Command, cx: &mut WorkspaceContext<'_>) {
        match (command, &mut self.fight) {
            (Command::Restart, _) => self.restart(cx),
            (Command::NextMission, _) => _ = self.start_next_mission(cx),
            (Command::EndTurn, Some(Ok(fight))) if fight.is_curtained() => fight.lift_curtain(),
            (Command::EndTurn, Some(Ok(fight))) => fight.act(Action::EndTurn, cx),
            (Command::Concede, Some(Ok(fight))) => fight.act(Action::Concede, cx),
            (Command::NextUnit, Some(Ok(fight))) => fight.select_next(&mut self.viewport),
            (Command::Pause, Some(Ok(fight))) => fight.playback.is_paused ^= true,
            (Command::Skip, Some(Ok(fight))) => {
                fight.seek(fight.battle.state().frames(), &mut self.viewport);
                fight.playback.is_paused = false;
            }
            (Command::PlayOn, Some(Ok(fight))) => fight.play_on(),
            (_, Some(Ok(fight))) => fight.armed = None,
            _ => {}
        }
    }

    fn viewport(&mut self) -> Option<&mut Viewport> {
        self.fight().is_some().then_some(&mut self.viewport)
    }

    fn map(&self) -> Option<&Map> {
        self.fight().map(|fight| fight.playback.state.map())
    }

    fn shared_map(&self, _: &Project) -> Option<SharedMap> {
        Some(SharedMap { map: Arc::new(self.map()?.clone()), stage: None })
    }
}

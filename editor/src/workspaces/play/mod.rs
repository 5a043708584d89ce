//! The Play workspace: a battle on the map at hand.

mod canvas;
mod cutaway;
mod lesson;
mod objectives;
mod orders;
mod panels;
mod playback;
mod preview;
mod replace;
mod session;
mod targets;
mod timeline;
mod tints;

use std::sync::Arc;

use egui::{CentralPanel, Panel, Ui};
use loftworks_assets::{Edit, Error, Project};
use loftworks_sim::{Action, Battle, Rulebook};
use loftworks_voxel::Map;

use self::replace::BattleReplacement;
use self::session::{BattleSession, PlayMode};
use super::{SharedMap, Workspace};
use crate::action::EditorAction;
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
    session: Option<Result<BattleSession, Error>>,
    mode: PlayMode,
    mission: Option<String>,
    viewport: Viewport,
    seen: SeenRevision,
    /// The project's rules when the battle began.
    rules: Option<Rulebook>,
    is_outdated: bool,
    /// Whether the battle has only just begun, so that what was said about the last one is still up.
    is_fresh: bool,
    short_lesson: Option<Job<Option<BattleReplacement>>>,
    next_mission: Option<Job<Result<Battle, Error>>>,
    /// Whether the next mission is in any location, and not in this one.
    draws_location: bool,
    /// It seeds the next.
    battles_begun: u64,
    /// What was last asked for while the battle was unsaved.
    waiting_replacement: Option<BattleReplacement>,
    /// Whether the question about that has yet to be put.
    must_ask: bool,
}

fn is_same_map(one: &Map, other: &Map) -> bool {
    let seed = |map: &Map| map.origin.as_ref().map(|origin| origin.seed);
    seed(one) == seed(other) && one.size() == other.size() && one.parts().eq(other.parts())
}

impl Play {
    fn session(&self) -> Option<&BattleSession> {
        self.session.as_ref()?.as_ref().ok()
    }

    pub fn battle(&self) -> Option<&Battle> {
        self.session().map(|session| &session.battle)
    }

    /// Starts a battle on a map, unless one is under way on it. It asks before an unsaved one is lost.
    pub fn enter(&mut self, shared_map: SharedMap, mission: Option<&str>, cx: &WorkspaceContext<'_>) {
        let is_under_way = self.battle().is_some_and(|battle| !battle.is_over());
        let goes_on = is_under_way && self.map.as_ref().is_some_and(|map| is_same_map(map, &shared_map.map));
        if !goes_on {
            let mission = mission.map(str::to_owned);
            self.request(BattleReplacement::NewMap { map: shared_map.map, mission }, cx);
        }
    }

    /// Shows a battle from a file at its start, to be replayed. It asks before an unsaved one is lost.
    pub fn open(&mut self, battle: Battle, cx: &WorkspaceContext<'_>) {
        self.request(BattleReplacement::Opened(Box::new(battle)), cx);
    }

    /// The same as a lesson, from its deployment.
    pub fn open_lesson(&mut self, recording: Battle, cx: &WorkspaceContext<'_>) {
        self.request(BattleReplacement::Lesson(Box::new(recording), None), cx);
    }

    /// It is fought in the bundled world, whatever project is open.
    pub fn start_short_lesson(&mut self, cx: &WorkspaceContext<'_>) {
        self.short_lesson = Some(cx.jobs.start(Some("Preparing the lesson"), 0, |_| {
            let catalogue = Arc::clone(Project::bundled().catalogue());
            Some(BattleReplacement::Lesson(Box::new(catalogue.short_lesson()?), Some(catalogue)))
        }));
    }

    /// Art changes at once. Rules and tiles are part of the battle, so they wait for a restart.
    fn project_changed(&mut self, cx: &WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        match &self.session {
            Some(Ok(session)) if session.art.is_some() => {}
            Some(Ok(session)) => {
                let map = session.playback.state.map();
                self.viewport.update_art(map, catalogue);
                let has_changed_tile = map
                    .tiles()
                    .iter()
                    .any(|(_, tile)| catalogue.kit().tiles.get(&tile.name).is_some_and(|current| current != tile));
                self.is_outdated = has_changed_tile || self.rules.as_ref() != Some(catalogue.rulebook());
            }
            Some(Err(_)) => self.request(BattleReplacement::Restart, cx),
            None => {}
        }
    }
}

impl Workspace for Play {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        if self.seen.catch_up(cx) {
            self.project_changed(cx);
        }
        match jobs::finished(&mut self.next_mission) {
            Some(Ok(battle)) => {
                self.map = Some(Arc::new(battle.state().map().clone()));
                self.begin(battle, cx);
            }
            Some(Err(error)) => cx.report_error(error),
            None => {}
        }
        if let Some(Some(lesson)) = jobs::finished(&mut self.short_lesson) {
            self.request(lesson, cx);
        }
        if std::mem::take(&mut self.is_fresh) {
            cx.ask(EditorAction::ForgetError);
        }
        if let Some(Ok(session)) = &mut self.session {
            session.update(&mut self.viewport, cx);
        }
        self.ask_if_due(cx);
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let session = match &mut self.session {
            Some(Ok(session)) => session,
            Some(Err(error)) => return show_setup_error(ui, cx, error),
            None => {
                let advice = "F5 starts a battle on whatever map or section is shown, and F5 again goes back to it.";
                return theme::empty_state(ui, "No battle yet", advice, |ui| {
                    cx.custom_button(ui, Command::Fight, theme::primary("Play the generated map"))
                });
            }
        };
        if session.awaits_other_player() {
            return session.handover_screen(ui);
        }
        if cx.shows_side_panels() {
            theme::side_panel(Panel::left("squad"), 290.0)
                .show(ui, |ui| theme::scrolling(ui, "squad", |ui| session.squad_panel(ui, cx, &mut self.viewport)));
            theme::side_panel(Panel::right("battle"), 300.0).show(ui, |ui| self.battle_panel(ui, cx));
        }
        let Some(Ok(session)) = &mut self.session else { return };
        theme::toolbar(ui, "battle tools", |ui| {
            self.viewport.bar(
                ui,
                cx,
                Some(session.level).filter(|_| session.study.is_none()),
                &[Command::ToggleNearWalls],
            )
        });
        session.timeline(ui, cx, &mut self.viewport);
        CentralPanel::no_frame().show(ui, |ui| session.canvas(ui, cx, &mut self.viewport));
    }

    fn status(&self, command: Command, _: &Project) -> Option<Status> {
        if command == Command::Restart && self.session.is_some() {
            return Some(Status::Ready);
        }
        let session = self.session()?;
        Some(match command {
            Command::EndTurn if session.awaits_other_player() => Status::Ready,
            Command::EndTurn | Command::NextUnit | Command::Concede => {
                session.order_refusal().map_or(Status::Ready, Status::Refused)
            }
            Command::NextTarget => Status::when(session.target().is_some(), "No enemy is in view"),
            Command::Attack => session
                .order_refusal()
                .map_or(Status::when(session.target().is_some(), "No enemy is in view"), Status::Refused),
            Command::ShowMove => Status::when(session.expected_action().is_some(), "No lesson is waiting for a move"),
            Command::LeaveLesson => Status::when(session.lesson.is_some(), "This is no lesson"),
            // The debrief is read level by level, across the whole map.
            Command::LevelUp | Command::LevelDown if session.study.is_some() => return None,
            Command::LevelUp => {
                Status::when(session.level + 1 < session.playback.state.map().size().levels(), "This is the top level")
            }
            Command::LevelDown => Status::when(session.level > 0, "This is the ground level"),
            Command::Pause => Status::switch(session.playback.is_paused),
            Command::Skip | Command::PlayOn => {
                Status::when(!session.playback.is_at_present(&session.battle), "This is the present")
            }
            Command::NextMission if !session.battle.is_over() => Status::Refused("The battle is not over"),
            Command::NextMission => {
                Status::when(session.battle.state().map().origin.is_some(), "This map was not generated")
            }
            Command::DropBattle => Status::when(self.waiting_replacement.is_some(), "Nothing is waiting for that"),
            Command::Cancel => Status::Ready,
            _ => return None,
        })
    }

    fn run(&mut self, command: Command, cx: &mut WorkspaceContext<'_>) {
        if command == Command::Restart {
            return self.request(BattleReplacement::Restart, cx);
        }
        let Some(Ok(session)) = &mut self.session else { return };
        match command {
            Command::EndTurn if session.awaits_other_player() => session.hand_over(),
            Command::EndTurn => session.act(Action::EndTurn, cx),
            Command::Concede => session.act(Action::Concede, cx),
            Command::NextUnit => session.select_next(&mut self.viewport),
            Command::NextTarget => session.choose_next_target(&mut self.viewport),
            Command::Attack => {
                if let Some(attack) = session.target().and_then(|enemy| session.attack_on(enemy)) {
                    session.act(attack, cx);
                }
            }
            Command::ShowMove => {
                if let Some(action) = session.expected_action().cloned() {
                    session.act(action, cx);
                }
            }
            Command::LeaveLesson => session.lesson = None,
            Command::LevelUp => session.level += 1,
            Command::LevelDown => session.level -= 1,
            Command::Pause => session.playback.is_paused = !session.playback.is_paused,
            Command::Skip => {
                session.seek(session.battle.state().frames(), &mut self.viewport);
                session.playback.is_paused = false;
            }
            Command::Cancel => {
                session.chosen_ability = None;
                session.targets.chosen = None;
            }
            Command::PlayOn => {
                let shown = session.playback.state.frames();
                self.request(BattleReplacement::Rewound(shown), cx);
            }
            Command::NextMission => self.request(BattleReplacement::NextMission, cx),
            Command::DropBattle => {
                if let Some(replacement) = self.waiting_replacement.take() {
                    self.replace(replacement, cx);
                }
            }
            _ => {}
        }
    }

    fn viewport(&mut self) -> Option<&mut Viewport> {
        if self.session().is_some() { Some(&mut self.viewport) } else { None }
    }

    fn map(&self) -> Option<&Map> {
        self.session().map(|session| session.playback.state.map())
    }

    fn shared_map(&self, _: &Project) -> Option<SharedMap> {
        Some(SharedMap { map: Arc::new(self.map()?.clone()), stage: None })
    }
}

fn show_setup_error(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, error: &Error) {
    theme::empty_state(ui, "No battle can be fought here", &theme::message(error), |ui| {
        if cx.catalogue().rulebook().missions.is_empty() && ui.add(theme::primary("Add the standard rules")).clicked() {
            cx.edit(Edit::AddStandardRules);
        }
    });
}

//! One battle as it is played: who controls each side, whose knowledge is shown, and the AI's turns.

use std::sync::Arc;

use egui::Ui;
use loftworks_assets::Catalogue;
use loftworks_assets::survey::MapStudy;
use loftworks_sim::{Action, Ai, Battle, Guide, Phase, Player, Team, Unit, UnitId};
use loftworks_voxel::Size;

use super::cutaway::Cutaway;
use super::playback::Playback;
use super::preview::{AbilityKey, ActionPreview};
use super::targets::Targets;
use super::tints::TerrainTints;
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::jobs::{self, Job};
use crate::theme;
use crate::viewport::Viewport;
use crate::widgets::study_view::StudyView;

/// Which sides people play. The AI plays the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlayMode {
    #[default]
    Attack,
    Defend,
    TwoPlayers,
    Watch,
}

impl PlayMode {
    pub const ALL: [(Self, &str); 4] =
        [(Self::Attack, "Attack"), (Self::Defend, "Defend"), (Self::TwoPlayers, "Two players"), (Self::Watch, "Watch")];

    fn is_human(self, team: Team) -> bool {
        match self {
            Self::Attack => team == Team::Attackers,
            Self::Defend => team == Team::Defenders,
            Self::TwoPlayers => true,
            Self::Watch => false,
        }
    }
}

/// A turn that the AI has played.
struct AiTurn {
    battle: Battle,
    team: Team,
    ai: Ai,
}

pub struct BattleSession {
    /// The present. The view shows the playback's state, which follows at its own pace.
    pub battle: Battle,
    pub playback: Playback,
    mode: PlayMode,
    /// Of two players, the one who is looking at the screen.
    team_at_screen: Team,
    /// Each side's AI between its turns.
    ais: [Option<Ai>; 2],
    ai_turn: Option<Job<AiTurn>>,
    pub selected: Option<UnitId>,
    /// The ability that the next click uses, in place of walking or the first attack.
    pub chosen_ability: Option<AbilityKey>,
    pub preview: Option<ActionPreview>,
    pub terrain_tints: TerrainTints,
    pub cutaway: Cutaway,
    /// The pointer looks through the storeys and roofs above this.
    pub level: i32,
    pub targets: Targets,
    /// While it is there, only the recorded actions are accepted.
    pub lesson: Option<Guide>,
    /// How many frames there were when the lesson's marked cell was last brought into view.
    prompted_at: Option<usize>,
    /// What it is drawn with, if not the project's art.
    pub art: Option<Arc<Catalogue>>,
    /// The round in which the user was last able to give orders.
    commanded_round: Option<(u16, Team)>,
    /// How the battle went over the map, while its end is shown.
    pub study: Option<StudyView>,
    /// How many frames there were before the user's first order.
    first_order: Option<usize>,
    /// How many of the frames are in a file.
    saved_frames: usize,
}

impl BattleSession {
    pub fn new(battle: Battle, mode: PlayMode) -> Self {
        Self {
            playback: Playback::new(&battle),
            battle,
            mode,
            team_at_screen: Team::Attackers,
            ais: [None, None],
            ai_turn: None,
            selected: None,
            chosen_ability: None,
            preview: None,
            terrain_tints: TerrainTints::default(),
            cutaway: Cutaway::default(),
            level: 0,
            targets: Targets::default(),
            lesson: None,
            prompted_at: None,
            art: None,
            commanded_round: None,
            study: None,
            first_order: None,
            saved_frames: 0,
        }
    }

    /// Whether the user has given orders, and no file has the battle as it stands.
    pub fn is_unsaved(&self) -> bool {
        self.first_order.is_some() && self.battle.state().frames() > self.saved_frames
    }

    /// Notes that a file has this battle, which may be another or an earlier moment of this one.
    pub fn note_saved(&mut self, saved: &Battle) {
        let frames = saved.history().frames();
        if self.battle.history().frames().starts_with(frames) {
            self.saved_frames = self.saved_frames.max(frames.len());
        }
    }

    /// The side whose knowledge is shown. With none, everything is.
    pub fn viewer(&self) -> Option<Team> {
        if self.playback.state.game().phase == Phase::After {
            return None;
        }
        match self.mode {
            PlayMode::Attack => Some(Team::Attackers),
            PlayMode::Defend => Some(Team::Defenders),
            PlayMode::TwoPlayers => Some(self.team_at_screen),
            PlayMode::Watch => None,
        }
    }

    pub fn is_seen(&self, unit: &Unit) -> bool {
        self.playback.knows(self.viewer(), unit)
    }

    pub fn selected_unit(&self) -> Option<&Unit> {
        self.playback.state.unit(self.selected?)
    }

    /// Why the player cannot give an order at this moment.
    pub fn order_refusal(&self) -> Option<&'static str> {
        if !self.playback.is_at_present(&self.battle) {
            Some("The view has not reached the present")
        } else if self.battle.is_over() {
            Some("The battle is over")
        } else if self.viewer() != Some(self.battle.state().game().team) {
            Some("It is not your turn")
        } else {
            None
        }
    }

    /// Whether it is the turn of the player who is not at the screen.
    pub fn awaits_other_player(&self) -> bool {
        self.mode == PlayMode::TwoPlayers
            && self.battle.state().game().team != self.team_at_screen
            && !self.battle.is_over()
            && self.playback.is_at_present(&self.battle)
    }

    pub fn hand_over(&mut self) {
        self.team_at_screen = self.battle.state().game().team;
        self.selected = None;
    }

    /// What is shown in place of the map while two players change places.
    pub fn handover_screen(&mut self, ui: &mut Ui) {
        let title = format!("The {}' turn", self.team_at_screen.enemy());
        theme::empty_state(ui, &title, "Change places, so that neither sees what the other knows.", |ui| {
            if ui.add(theme::primary("Ready")).clicked() {
                self.hand_over();
            }
        });
    }

    pub fn set_mode(&mut self, mode: PlayMode) {
        self.mode = mode;
        self.ai_turn = None;
        self.selected = None;
    }

    /// Gives the user's order.
    pub fn act(&mut self, action: Action, cx: &mut WorkspaceContext<'_>) {
        let frames = self.battle.state().frames();
        let is_lesson = self.lesson.is_some();
        let result = if is_lesson { self.answer_lesson(&action) } else { self.battle.act(action).map(|_| ()) };
        match result {
            Ok(()) => {
                if !is_lesson {
                    self.first_order = self.first_order.or(Some(frames));
                }
                self.chosen_ability = None;
                self.playback.is_paused = false;
                cx.ask(EditorAction::ForgetError);
            }
            Err(refusal) => cx.report_error(refusal),
        }
        cx.egui.request_repaint();
    }

    pub fn select(&mut self, unit: UnitId, viewport: &mut Viewport) {
        self.selected = Some(unit);
        self.chosen_ability = None;
        self.targets.chosen = None;
        if let Some(cell) = self.selected_unit().map(|unit| unit.cell) {
            self.level = cell.z;
            viewport.glide_to(cell);
        }
    }

    pub fn select_next(&mut self, viewport: &mut Viewport) {
        let Some(team) = self.viewer() else { return };
        let up: Vec<UnitId> = self.playback.state.squad(team).filter(|unit| unit.is_up()).map(|unit| unit.id).collect();
        // One that its own squad hems in would make a poor start.
        let outlook = self.playback.state.outlook(team);
        let can_walk = |unit: &&UnitId| {
            self.playback
                .state
                .unit(**unit)
                .is_some_and(|unit| outlook.range(unit, unit.time.into()).iter().count() > 1)
        };
        let next = match self.selected {
            None => up.iter().find(can_walk),
            Some(selected) => up.iter().find(|&&unit| unit > selected),
        };
        if let Some(&next) = next.or(up.first()) {
            self.select(next, viewport);
        }
    }

    /// Shows the battle after so many frames.
    pub fn seek(&mut self, frames: usize, viewport: &mut Viewport) {
        self.playback.seek(&self.battle, frames);
        viewport.redraw();
    }

    /// Makes the moment after so many frames the present.
    pub fn play_on_from(&mut self, frames: usize, viewport: &mut Viewport) {
        self.seek(frames, viewport);
        self.battle = self.battle.rewound(frames.saturating_sub(1));
        let kept = self.battle.state().frames();
        self.first_order = self.first_order.filter(|&frame| frame < kept);
        self.saved_frames = self.saved_frames.min(kept);
        self.ais = [None, None];
        self.ai_turn = None;
        self.lesson = None;
        self.targets = Targets::default();
        self.preview = None;
        self.playback.is_paused = false;
    }

    pub fn update(&mut self, viewport: &mut Viewport, cx: &WorkspaceContext<'_>) {
        if let Some(turn) = jobs::finished(&mut self.ai_turn) {
            self.battle = turn.battle;
            self.ais[turn.team as usize] = Some(turn.ai);
        }
        let viewer = self.viewer();
        let level = self.selected_unit().map(|unit| unit.cell.z);
        self.playback.advance(&self.battle, viewer, viewport, cx);
        if let Some(unit) = self.selected_unit().filter(|unit| Some(unit.cell.z) != level) {
            self.level = unit.cell.z;
        }

        let team = self.battle.state().game().team;
        let is_live = self.playback.is_at_present(&self.battle) && !self.playback.is_paused && !self.battle.is_over();
        if is_live && self.ai_turn.is_none() && !self.mode.is_human(team) {
            if self.lesson.is_some() {
                self.take_recorded_action();
                cx.egui.request_repaint();
            } else {
                self.start_ai_turn(team, cx);
            }
        }
        if self.order_refusal().is_none() {
            self.keep_a_unit_selected(viewport);
            let frames = Some(self.battle.state().frames());
            if self.prompted_at != frames
                && let Some(cell) = self.prompt().and_then(|prompt| prompt.cell)
            {
                self.prompted_at = frames;
                viewport.glide_to(cell);
            }
        }
        self.update_targets();
        let is_after = self.playback.state.game().phase == Phase::After;
        if is_after && self.study.is_none() {
            self.study = Some(StudyView::new(MapStudy::of_battle(&self.battle)));
            viewport.fly_to_overview();
        } else if !is_after && self.study.take().is_some() {
            viewport.view.top_level = Size::MAX_LEVELS;
            viewport.redraw();
        }
    }

    /// A lesson selects whoever is to act, and the view comes back to the squad with its turn.
    fn keep_a_unit_selected(&mut self, viewport: &mut Viewport) {
        let game = self.battle.state().game();
        let is_new_turn = self.commanded_round.replace((game.round, game.team)) != Some((game.round, game.team));
        let wanted = match self.expected_action() {
            Some(Action::Use(order)) => Some(order.unit),
            Some(Action::Deploy(unit, _)) => Some(*unit),
            _ => self.selected_unit().filter(|unit| unit.is_up()).map(|unit| unit.id),
        };
        match wanted {
            Some(unit) if is_new_turn || self.selected != wanted => self.select(unit, viewport),
            Some(_) => {}
            None => self.select_next(viewport),
        }
    }

    /// Plays a side's whole turn on a copy of the battle, so that no frame waits for it.
    fn start_ai_turn(&mut self, team: Team, cx: &WorkspaceContext<'_>) {
        let mut battle = self.battle.clone();
        let mut ai = self.ais[team as usize].take().unwrap_or_else(|| battle.ai(team));
        self.ai_turn = Some(cx.jobs.start(None, 0, move |progress| {
            while battle.state().game().team == team && !battle.is_over() && !progress.cancel.is_cancelled() {
                let action = ai.decide(battle.outlook());
                if battle.act(action).is_err() && battle.act(Action::EndTurn).is_err() {
                    break;
                }
            }
            AiTurn { battle, team, ai }
        }));
    }
}

//! One battle: who sits at which side, whose eyes the map is seen through, and the AI's turns.

use egui::Ui;
use loftworks_sim::{Action, Ai, Battle, Phase, Player, Team, Unit, UnitId};
use loftworks_voxel::{Cell, Map, Size, Slot};

use super::canvas::TerrainTints;
use super::orders::{Preview, Weapon};
use super::playback::Playback;
use crate::context::WorkspaceContext;
use crate::jobs::{self, Job};
use crate::theme;
use crate::viewport::Viewport;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seats {
    #[default]
    Attack,
    Defend,
    TwoPlayers,
    Watch,
}

impl Seats {
    pub const ALL: [(Self, &str); 4] =
        [(Self::Attack, "Attack"), (Self::Defend, "Defend"), (Self::TwoPlayers, "Two players"), (Self::Watch, "Watch")];

    fn is_human(self, team: Team) -> bool {
        matches!(
            (self, team),
            (Self::TwoPlayers, _) | (Self::Attack, Team::Attackers) | (Self::Defend, Team::Defenders)
        )
    }
}

pub struct Fight {
    /// The present. The view shows the playback's state, which follows at its own pace.
    pub battle: Battle,
    pub playback: Playback,
    pub seats: Seats,
    /// Of two players, the one who is looking at the screen.
    seated: Team,
    /// Each side's AI between its turns.
    minds: [Option<Ai>; 2],
    thinking: Option<Job<(Battle, Team, Ai)>>,
    pub selected: Option<UnitId>,
    /// The ability that the next click uses, in place of walking or the first attack.
    pub armed: Option<(String, Weapon)>,
    pub preview: Option<Preview>,
    pub terrain_tints: TerrainTints,
    has_shown_overview: bool,
}

/// Shows the level of a cell that has a roof over it, and otherwise every level.
pub fn look_into(viewport: &mut Viewport, map: &Map, cell: Cell) {
    let is_covered =
        (cell.z + 1..map.size().levels()).any(|z| map.part(Cell::new(cell.x, cell.y, z).at(Slot::Floor)).is_some());
    viewport.view.top_level = if is_covered { cell.z } else { Size::MAX_LEVELS };
    viewport.keep_in_view(cell);
}

impl Fight {
    pub fn new(battle: Battle, seats: Seats) -> Self {
        Self {
            playback: Playback::new(&battle),
            battle,
            seats,
            seated: Team::Attackers,
            minds: [None, None],
            thinking: None,
            selected: None,
            armed: None,
            preview: None,
            terrain_tints: TerrainTints::default(),
            has_shown_overview: false,
        }
    }

    /// The side whose knowledge is shown. With none, everything is.
    pub fn viewer(&self) -> Option<Team> {
        match self.seats {
            _ if self.playback.state.game().phase == Phase::After => None,
            Seats::Attack => Some(Team::Attackers),
            Seats::Defend => Some(Team::Defenders),
            Seats::TwoPlayers => Some(self.seated),
            Seats::Watch => None,
        }
    }

    pub fn is_seen(&self, unit: &Unit) -> bool {
        self.viewer().is_none_or(|team| self.playback.state.outlook(team).knows(unit))
    }

    /// Why the player cannot give an order now.
    pub fn hindrance(&self) -> Option<&'static str> {
        if !self.playback.is_at_present(&self.battle) {
            Some("The view has not reached the present")
        } else if self.battle.is_over() {
            Some("The battle is over")
        } else {
            (self.viewer() != Some(self.battle.state().game().team)).then_some("It is not your turn")
        }
    }

    pub fn is_curtained(&self) -> bool {
        let is_other_player = self.seats == Seats::TwoPlayers && self.battle.state().game().team != self.seated;
        is_other_player && !self.battle.is_over() && self.playback.is_at_present(&self.battle)
    }

    pub fn lift_curtain(&mut self) {
        (self.seated, self.selected) = (self.battle.state().game().team, None);
    }

    /// Hides the map while two players change places. Returns whether it did.
    pub fn draw_curtain(&mut self, ui: &mut Ui) -> bool {
        let is_drawn = self.is_curtained();
        if is_drawn {
            theme::empty_state(
                ui,
                &format!("The {}' turn", self.seated.enemy()),
                "Change places, so that neither sees what the other knows.",
                |ui| {
                    if ui.add(theme::primary("Ready")).clicked() {
                        self.lift_curtain();
                    }
                },
            );
        }
        is_drawn
    }

    pub fn take_seats(&mut self, seats: Seats) {
        (self.seats, self.thinking, self.selected) = (seats, None, None);
    }

    pub fn act(&mut self, action: Action, cx: &mut WorkspaceContext<'_>) {
        match self.battle.act(action) {
            Ok(_) => (self.armed, self.playback.is_paused) = (None, false),
            Err(refusal) => cx.report_error(refusal),
        }
        cx.egui.request_repaint();
    }

    pub fn select(&mut self, unit: UnitId, viewport: &mut Viewport) {
        (self.selected, self.armed) = (Some(unit), None);
        self.playback
            .state
            .unit(unit)
            .into_iter()
            .for_each(|unit| look_into(viewport, self.playback.state.map(), unit.cell));
    }

    pub fn select_next(&mut self, viewport: &mut Viewport) {
        let up = self
            .viewer()
            .into_iter()
            .flat_map(|team| self.playback.state.squad(team))
            .filter(|unit| unit.is_up())
            .map(|unit| unit.id);
        let up: Vec<UnitId> = up.collect();
        let next = up.iter().copied().find(|&unit| Some(unit) > self.selected).or(up.first().copied());
        next.into_iter().for_each(|unit| self.select(unit, viewport));
    }

    /// Shows the battle after so many frames.
    pub fn seek(&mut self, frames: usize, viewport: &mut Viewport) {
        self.playback.seek(&self.battle, frames);
        viewport.redraw();
    }

    /// Makes the moment on show the present.
    pub fn play_on(&mut self) {
        self.battle = self.battle.rewound(self.playback.state.frames().saturating_sub(1));
        (self.minds, self.thinking, self.preview, self.playback.is_paused) = ([None, None], None, None, false);
    }

    pub fn update(&mut self, viewport: &mut Viewport, cx: &WorkspaceContext<'_>) {
        if let Some((battle, team, mind)) = jobs::finished(&mut self.thinking) {
            (self.battle, self.minds[team as usize]) = (battle, Some(mind));
        }
        let viewer = self.viewer();
        self.playback.advance(&self.battle, viewer, viewport, cx);
        let (team, is_present) = (self.battle.state().game().team, self.playback.is_at_present(&self.battle));
        if is_present
            && !self.playback.is_paused
            && self.thinking.is_none()
            && !self.battle.is_over()
            && !self.seats.is_human(team)
        {
            self.think(team, cx);
        }
        let is_up = self.selected.and_then(|unit| self.playback.state.unit(unit)).is_some_and(Unit::is_up);
        if self.hindrance().is_none() && !is_up {
            self.select_next(viewport);
        }
        let is_after = self.playback.state.game().phase == Phase::After;
        if is_after && !std::mem::replace(&mut self.has_shown_overview, true) {
            viewport.view.top_level = Size::MAX_LEVELS;
            viewport.fit(0.0);
        }
        self.has_shown_overview = is_after;
    }

    /// Plays a side's whole turn on a copy of the battle, so that no frame waits for it.
    fn think(&mut self, team: Team, cx: &WorkspaceContext<'_>) {
        let (mut battle, mut mind) =
            (self.battle.clone(), self.minds[team as usize].take().unwrap_or_else(|| self.battle.ai(team)));
        self.thinking = Some(cx.jobs.start(None, 0, move |meter| {
            while battle.state().game().team == team && !battle.is_over() && !meter.cancel.is_cancelled() {
                let action = mind.decide(battle.outlook());
                if battle.act(action).is_err() && battle.act(Action::EndTurn).is_err() {
                    break;
                }
            }
            (battle, team, mind)
        }));
    }
}

//! Follows a battle's history slowly enough to be watched. It only reads.

use glam::IVec3;
use loftworks_sim::{Battle, Frame, Outcome, State, Team, Unit, UnitId};
use loftworks_voxel::{Cell, Event, Point};

use super::session::reveal_cell;
use crate::context::WorkspaceContext;
use crate::viewport::{Viewport, Volley, units};

/// In seconds.
const STEP: f32 = 0.13;
const SHOT: f32 = 0.18;
const THROW: f32 = 0.7;

pub struct LogLine {
    /// How many frames there were once it had happened.
    pub frames: usize,
    pub text: String,
    /// For each side, whether it knew.
    pub known: [bool; 2],
    pub is_heading: bool,
    pub casualty: Option<Team>,
}

/// Damage that floats over a unit.
pub struct Wound {
    pub at: Point,
    pub amount: u16,
}

pub struct Playback {
    pub state: State,
    pub is_paused: bool,
    pub speed: f32,
    /// How far the next frame has been played, from 0 to 1.
    progress: f32,
    /// Seconds to wait before the next frame, until the last volley has faded.
    delay: f32,
    pub volley: Option<Volley>,
    pub wounds: Vec<Wound>,
    pub log: Vec<LogLine>,
}

/// A unit's move from one cell to the next.
struct UnitStep {
    unit: UnitId,
    from: Cell,
    to: Cell,
}

/// How a frame is played.
struct FrameAnimation {
    seconds: f32,
    /// Where to look.
    focus: Option<Cell>,
}

fn steps(frame: &Frame) -> impl Iterator<Item = UnitStep> {
    frame.outcomes.iter().filter_map(|outcome| match outcome {
        Outcome::Stepped { unit, from, step } => Some(UnitStep { unit: *unit, from: *from, to: step.to }),
        _ => None,
    })
}

pub fn impacts(frame: &Frame) -> Vec<Event> {
    let impact = |outcome: &Outcome| match outcome {
        Outcome::Impact(event) => Some(event.clone()),
        _ => None,
    };
    frame.outcomes.iter().filter_map(impact).collect()
}

impl Playback {
    pub fn new(battle: &Battle) -> Self {
        let state = battle.history().state_at(0);
        Self {
            state,
            is_paused: false,
            speed: 1.0,
            progress: 0.0,
            delay: 0.0,
            volley: None,
            wounds: Vec::new(),
            log: Vec::new(),
        }
    }

    pub fn is_at_present(&self, battle: &Battle) -> bool {
        self.state.frames() >= battle.state().frames()
    }

    fn next_frame<'a>(&self, battle: &'a Battle) -> Option<&'a Frame> {
        battle.history().frames().get(self.state.frames())
    }

    /// The frame that is being played, and how far it has got.
    pub fn frame_in_progress<'a>(&self, battle: &'a Battle) -> Option<(&'a Frame, f32)> {
        if self.progress > 0.0 { Some((self.next_frame(battle)?, self.progress)) } else { None }
    }

    /// Where a unit that is in mid-step stands, and which way it goes.
    pub fn step_in_progress(&self, battle: &Battle, unit: UnitId) -> Option<(Point, IVec3)> {
        let (frame, progress) = self.frame_in_progress(battle)?;
        let own_steps: Vec<UnitStep> = steps(frame).filter(|step| step.unit == unit).collect();
        let along = progress * own_steps.len() as f32;
        let step = own_steps.get(along as usize)?;
        let start = units::feet(self.state.map(), step.from);
        let end = units::feet(self.state.map(), step.to);
        let feet = start + ((end.vector() - start.vector()).as_vec3() * along.fract()).as_ivec3();
        Some((feet, step.to.vector() - step.from.vector()))
    }

    pub fn seek(&mut self, battle: &Battle, frames: usize) {
        if frames < self.state.frames() {
            self.state = battle.history().state_at(0);
            self.log.clear();
        }
        for frame in battle.history().frames().iter().take(frames).skip(self.state.frames()) {
            self.apply_frame(frame, battle);
        }
        self.progress = 0.0;
        self.delay = 0.0;
        self.volley = None;
        self.wounds.clear();
    }

    /// What the viewer cannot see takes no time.
    pub fn advance(
        &mut self,
        battle: &Battle,
        viewer: Option<Team>,
        viewport: &mut Viewport,
        cx: &WorkspaceContext<'_>,
    ) {
        if self.is_paused || self.is_at_present(battle) {
            self.delay = 0.0;
            return;
        }
        cx.egui.request_repaint();
        let mut time = cx.egui.input(|input| input.stable_dt.min(0.25)) * self.speed - self.delay;
        self.delay = (-time).max(0.0);
        while time > 0.0
            && let Some(frame) = self.next_frame(battle)
        {
            let animation = self.animation(frame, viewer);
            if let Some(cell) = animation.focus
                && self.progress == 0.0
            {
                reveal_cell(viewport, self.state.map(), cell);
            }
            let needed = animation.seconds * (1.0 - self.progress);
            if time < needed {
                self.progress += time / animation.seconds;
                return;
            }
            time -= needed;
            self.progress = 0.0;
            self.apply_frame(frame, battle);
            viewport.redraw_cells(frame.parts.iter().map(|change| change.place.cell));

            let volley = Volley { events: impacts(frame), time: cx.now() };
            let wounds = self.wounds_in(frame, viewer);
            if !volley.events.is_empty() || !wounds.is_empty() {
                self.delay = volley.seconds();
                self.volley = Some(volley);
                self.wounds = wounds;
                return;
            }
        }
    }

    /// Whether a side knows of a unit. With no side, everything is known.
    pub fn knows(&self, viewer: Option<Team>, unit: &Unit) -> bool {
        viewer.is_none_or(|team| self.state.outlook(team).knows(unit))
    }

    fn known_unit(&self, viewer: Option<Team>, unit: UnitId) -> Option<&Unit> {
        self.state.unit(unit).filter(|unit| self.knows(viewer, unit))
    }

    fn animation(&self, frame: &Frame, viewer: Option<Team>) -> FrameAnimation {
        let Some(flight) = impacts(frame).into_iter().find(|event| !event.path().is_empty()) else {
            let seen: Vec<UnitStep> =
                steps(frame).filter(|step| self.known_unit(viewer, step.unit).is_some()).collect();
            return FrameAnimation { seconds: seen.len() as f32 * STEP, focus: seen.last().map(|step| step.to) };
        };
        let victim = frame.outcomes.iter().find_map(|outcome| match *outcome {
            Outcome::Hurt { unit, .. } => Some(unit),
            _ => None,
        });
        let shooter = frame.outcomes.iter().find_map(Outcome::unit);
        let focus = [victim, shooter].into_iter().find_map(|unit| self.known_unit(viewer, unit?));
        let seconds = if matches!(flight, Event::Thrown { .. }) { THROW } else { SHOT };
        FrameAnimation { seconds, focus: focus.map(|unit| unit.cell) }
    }

    fn wounds_in(&self, frame: &Frame, viewer: Option<Team>) -> Vec<Wound> {
        let mut wounds = Vec::new();
        for outcome in &frame.outcomes {
            if let Outcome::Hurt { unit, amount } = *outcome
                && let Some(unit) = self.known_unit(viewer, unit)
            {
                wounds.push(Wound { at: self.state.map().eyes(unit.body()), amount });
            }
        }
        wounds
    }

    fn learns_of(&self, side: Team, outcome: &Outcome) -> bool {
        match *outcome {
            Outcome::Spotted { team, .. } => side == team,
            _ => outcome.unit().is_none_or(|unit| self.known_unit(Some(side), unit).is_some()),
        }
    }

    /// Moves the state past the next frame, and logs it.
    fn apply_frame(&mut self, frame: &Frame, battle: &Battle) {
        let known_before: Vec<[bool; 2]> =
            frame.outcomes.iter().map(|outcome| Team::ALL.map(|side| self.learns_of(side, outcome))).collect();
        battle.history().advance(&mut self.state);
        for (outcome, known) in frame.outcomes.iter().zip(known_before) {
            let Some(text) = outcome.describe(&self.state) else { continue };
            let casualty = match *outcome {
                Outcome::Downed { unit } => self.state.unit(unit).map(|unit| unit.team),
                _ => None,
            };
            let is_heading = matches!(outcome, Outcome::TurnBegan { .. } | Outcome::Ended(_));
            self.log.push(LogLine { frames: self.state.frames(), text, known, is_heading, casualty });
        }
    }
}

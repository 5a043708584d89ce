//! Follows a battle's history at the pace of the eye. It only reads.

use loftworks_sim::{Battle, Frame, Outcome, State, Team, UnitId};
use loftworks_voxel::{Cell, Event, Point};

use super::fight::look_into;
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
    /// How far the next frame has been acted out, from 0 to 1.
    progress: f32,
    /// Seconds to wait before the next frame, while the dust settles.
    rest: f32,
    pub volley: Option<Volley>,
    pub wounds: Vec<Wound>,
    pub log: Vec<LogLine>,
}

fn steps(frame: &Frame) -> impl Iterator<Item = (UnitId, Cell, Cell)> + Clone {
    frame.outcomes.iter().filter_map(|outcome| {
        if let Outcome::Stepped { unit, from, step } = outcome { Some((*unit, *from, step.to)) } else { None }
    })
}

pub fn impacts(frame: &Frame) -> Vec<Event> {
    frame
        .outcomes
        .iter()
        .filter_map(|outcome| if let Outcome::Impact(event) = outcome { Some(event.clone()) } else { None })
        .collect()
}

impl Playback {
    pub fn new(battle: &Battle) -> Self {
        let state = battle.history().state_at(0);
        Self {
            state,
            is_paused: false,
            speed: 1.0,
            progress: 0.0,
            rest: 0.0,
            volley: None,
            wounds: Vec::new(),
            log: Vec::new(),
        }
    }

    pub fn is_at_present(&self, battle: &Battle) -> bool {
        self.state.frames() >= battle.state().frames()
    }

    /// The frame that is being acted out, and how far.
    pub fn acting<'a>(&self, battle: &'a Battle) -> Option<(&'a Frame, f32)> {
        battle.history().frames().get(self.state.frames()).zip((self.progress > 0.0).then_some(self.progress))
    }

    /// Where a unit that is in mid-step stands, and which way it goes.
    pub fn stride(&self, battle: &Battle, unit: UnitId) -> Option<(Point, glam::IVec3)> {
        let (frame, progress) = self.acting(battle)?;
        let own = steps(frame).filter(|&(walker, ..)| walker == unit);
        let along = progress * own.clone().count() as f32;
        let (_, from, to) = own.clone().nth(along as usize)?;
        let [start, end] = [from, to].map(|cell| units::feet(self.state.map(), cell));
        Some((
            start + ((end.vector() - start.vector()).as_vec3() * along.fract()).as_ivec3(),
            to.vector() - from.vector(),
        ))
    }

    pub fn seek(&mut self, battle: &Battle, frames: usize) {
        if frames < self.state.frames() {
            (self.state, self.log) = (battle.history().state_at(0), Vec::new());
        }
        while self.state.frames() < frames && self.take_frame(battle).is_some() {}
        (self.progress, self.rest, self.volley, self.wounds) = (0.0, 0.0, None, Vec::new());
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
            self.rest = 0.0;
            return;
        }
        cx.egui.request_repaint();
        let mut time = cx.egui.input(|input| input.stable_dt.min(0.25)) * self.speed - self.rest;
        self.rest = (-time).max(0.0);
        while let Some(frame) = battle.history().frames().get(self.state.frames()).filter(|_| time > 0.0) {
            let (length, focus) = self.staging(frame, viewer);
            if let Some(cell) = focus.filter(|_| self.progress == 0.0) {
                look_into(viewport, self.state.map(), cell);
            }
            let needed = length * (1.0 - self.progress);
            if time < needed {
                self.progress += time / length;
                return;
            }
            (time, self.progress) = (time - needed, 0.0);
            self.take_frame(battle);
            viewport.redraw_cells(frame.parts.iter().map(|change| change.place.cell));
            if self.land(frame, viewer, cx.now()) {
                return;
            }
        }
    }

    fn knows(&self, viewer: Option<Team>, unit: UnitId) -> bool {
        viewer.is_none_or(|team| self.state.unit(unit).is_some_and(|unit| self.state.outlook(team).knows(unit)))
    }

    /// How long a frame takes to act out, and where to look.
    fn staging(&self, frame: &Frame, viewer: Option<Team>) -> (f32, Option<Cell>) {
        let seen = steps(frame).filter(|&(unit, ..)| self.knows(viewer, unit));
        let flight = impacts(frame).into_iter().find_map(|event| {
            Some((if matches!(event, Event::Thrown { .. }) { THROW } else { SHOT }, *event.path().last()?))
        });
        let victim = frame
            .outcomes
            .iter()
            .find_map(|outcome| if let Outcome::Hurt { unit, .. } = outcome { self.state.unit(*unit) } else { None });
        let shooter = frame.outcomes.iter().find_map(Outcome::unit).and_then(|unit| self.state.unit(unit));
        let focus = victim.into_iter().chain(shooter).find(|unit| self.knows(viewer, unit.id)).map(|unit| unit.cell);
        match flight {
            Some((length, _)) => (length, focus),
            None => (seen.clone().count() as f32 * STEP, seen.last().map(|(.., to)| to)),
        }
    }

    /// Shows what a frame's shots did. Returns whether there is anything to wait for.
    fn land(&mut self, frame: &Frame, viewer: Option<Team>, now: f64) -> bool {
        let volley = Volley { events: impacts(frame), time: now };
        let wound = |outcome: &Outcome| match *outcome {
            Outcome::Hurt { unit, amount } if self.knows(viewer, unit) => {
                Some(Wound { at: self.state.map().eyes(self.state.unit(unit)?.body()), amount })
            }
            _ => None,
        };
        let wounds: Vec<Wound> = frame.outcomes.iter().filter_map(wound).collect();
        let is_eventful = !volley.events.is_empty() || !wounds.is_empty();
        if is_eventful {
            (self.rest, self.wounds, self.volley) = (volley.length(), wounds, Some(volley));
        }
        is_eventful
    }

    fn take_frame(&mut self, battle: &Battle) -> Option<()> {
        let frame = battle.history().frames().get(self.state.frames())?;
        let known = |playback: &Self, outcome: &Outcome| match *outcome {
            Outcome::Spotted { team, .. } => Team::ALL.map(|side| side == team),
            _ => Team::ALL.map(|side| outcome.unit().is_none_or(|unit| playback.knows(Some(side), unit))),
        };
        let before: Vec<[bool; 2]> = frame.outcomes.iter().map(|outcome| known(self, outcome)).collect();
        battle.history().advance(&mut self.state)?;
        for (outcome, known) in frame.outcomes.iter().zip(before) {
            let Some(text) = outcome.describe(&self.state) else { continue };
            let casualty = outcome
                .unit()
                .filter(|_| matches!(outcome, Outcome::Downed { .. }))
                .and_then(|unit| self.state.unit(unit));
            let is_heading = matches!(outcome, Outcome::TurnBegan { .. } | Outcome::Ended(_));
            self.log.push(LogLine {
                frames: self.state.frames(),
                text,
                known,
                is_heading,
                casualty: casualty.map(|unit| unit.team),
            });
        }
        Some(())
    }
}

//! Follows a battle's history slowly enough to be watched. It only reads.

use glam::IVec3;
use loftworks_sim::{Battle, Frame, LogEntry, Outcome, State, Team, Unit, UnitId};
use loftworks_voxel::{Cell, Event, Point};

use crate::context::WorkspaceContext;
use crate::viewport::{RoundLook, Viewport, Volley, units};

/// In seconds.
const STEP: f32 = 0.13;
const SHOT: f32 = 0.18;
const THROW: f32 = 0.7;
const REMARKS_APART: f64 = 0.4;
pub const REMARK_SHOWN: f32 = 1.3;

pub struct LogLine {
    /// How many frames there were once it had happened.
    pub frames: usize,
    pub entry: LogEntry,
}

/// Words that float over a unit.
pub struct Remark {
    pub at: Point,
    pub text: String,
    pub is_harm: bool,
    /// When it appears, by the window's clock.
    pub time: f64,
}

pub struct Playback {
    pub state: State,
    pub is_paused: bool,
    pub speed: f32,
    /// How far the next frame has been played, from 0 to 1.
    progress: f32,
    /// Seconds to wait before the next frame, until the last volley has faded.
    delay: f32,
    /// Those of which something still shows, the last one last.
    pub volleys: Vec<Volley>,
    pub remarks: Vec<Remark>,
    /// The cell of whoever was last seen to act or suffer.
    pub focus: Option<Cell>,
    /// As the attackers, the defenders and an onlooker know it.
    logs: [Vec<LogLine>; 3],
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
            volleys: Vec::new(),
            remarks: Vec::new(),
            focus: None,
            logs: Default::default(),
        }
    }

    pub fn log(&self, viewer: Option<Team>) -> &[LogLine] {
        &self.logs[viewer.map_or(2, |team| team as usize)]
    }

    /// The look of the ability that is used in a frame, or else of its weapon.
    pub fn round_look(&self, frame: &Frame) -> RoundLook {
        let look = frame.order().and_then(|order| {
            let rules = self.state.rules();
            let weapon = rules.units.get(&self.state.unit(order.unit)?.kind)?.weapons.get(order.weapon?)?;
            Some(rules.abilities.get(&order.ability)?.look.or(&rules.weapons.get(weapon)?.look))
        });
        RoundLook::new(&look.unwrap_or_default())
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
            self.logs = Default::default();
        }
        for frame in battle.history().frames().iter().take(frames).skip(self.state.frames()) {
            self.apply_frame(frame, battle);
        }
        self.progress = 0.0;
        self.delay = 0.0;
        self.volleys.clear();
        self.remarks.clear();
        self.focus = None;
    }

    /// What the viewer cannot see takes no time.
    pub fn advance(
        &mut self,
        battle: &Battle,
        viewer: Option<Team>,
        viewport: &mut Viewport,
        cx: &WorkspaceContext<'_>,
    ) {
        let now = cx.now();
        self.volleys.retain(|volley| !volley.is_over(now));
        self.remarks.retain(|remark| now - remark.time < REMARK_SHOWN.into());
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
                self.focus = Some(cell);
                viewport.glide_to(cell);
                if viewport.is_on_the_way_to(cell) {
                    return;
                }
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

            let events = impacts(frame);
            let has_impacts = !events.is_empty();
            let volley = Volley::new(events, now, self.round_look(frame), viewport.looks());
            self.remark_on(frame, &volley, viewer, now);
            if has_impacts {
                self.delay = volley.seconds();
                self.volleys.push(volley);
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

    /// Damage from above shows when what does it lands, and several remarks on one unit come one after another.
    fn remark_on(&mut self, frame: &Frame, volley: &Volley, viewer: Option<Team>, now: f64) {
        for outcome in &frame.outcomes {
            let (text, is_harm) = match outcome {
                Outcome::Hurt { amount, .. } => (format!("−{amount}"), true),
                Outcome::Healed { amount, .. } => (format!("+{amount}"), false),
                Outcome::Afflicted { name, .. } => (loftworks_sim::words(name), true),
                Outcome::Alerted { .. } => ("!".into(), true),
                Outcome::Joined { .. } => ("joins".into(), false),
                _ => continue,
            };
            let Some(unit) = outcome.unit().and_then(|unit| self.known_unit(viewer, unit)) else { continue };
            let at = self.state.map().eyes(unit.body());
            let earlier =
                self.remarks.iter().filter(|remark| remark.at == at).map(|remark| remark.time + REMARKS_APART);
            let time = earlier.fold(now + f64::from(volley.crushes_after(unit.cell)), f64::max);
            self.remarks.push(Remark { at, text, is_harm, time });
        }
    }

    /// Moves the state past the next frame, and logs it.
    fn apply_frame(&mut self, frame: &Frame, battle: &Battle) {
        battle.history().advance(&mut self.state);
        for (log, viewer) in self.logs.iter_mut().zip([Some(Team::Attackers), Some(Team::Defenders), None]) {
            log.extend(
                frame.log(&self.state, viewer).into_iter().map(|entry| LogLine { frames: self.state.frames(), entry }),
            );
        }
    }
}

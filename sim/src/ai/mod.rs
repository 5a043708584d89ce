//! Computer players. They get an [`Outlook`] and nothing else, and know abilities only by their effects.

mod attack;
mod blast;
mod deployment;
mod duty;
mod goal;
mod odds;
mod position;
mod random;
mod routes;
mod search;
mod turn;

use std::collections::BTreeMap;

use loftworks_voxel::Seed;

pub use random::RandomPlayer;

use self::duty::Duty;
use self::search::Search;
use self::turn::{Stage, TurnProgress, UnitPlanner};
use crate::{Action, Outlook, Phase, Unit, UnitId};

/// Bounds a unit's turn even if the rules have abilities that cost nothing.
const MAX_ORDERS: u8 = 16;

/// Something that chooses a side's actions.
pub trait Player {
    /// The next action, when it is the outlook's side's turn.
    fn decide(&mut self, outlook: Outlook<'_>) -> Action;
}

/// A player that posts its defenders, clears buildings, fights from cover, windows and flanks, and pursues objectives.
#[derive(Clone, Debug)]
pub struct Ai {
    seed: Seed,
    search: Search,
    /// What is left of its deployment, last first, once it has planned one.
    deployment: Option<Vec<Action>>,
    round: u16,
    minds: BTreeMap<UnitId, Mind>,
    /// The enemies that have been in view in this turn, in order.
    sighted: Vec<UnitId>,
}

/// What is remembered of one unit.
#[derive(Clone, Debug)]
struct Mind {
    duty: Option<Duty>,
    progress: TurnProgress,
    /// The round in which it last attacked or, with nothing near to attack, kept to its course.
    last_busy: u16,
}

impl Ai {
    /// The seed decides where it posts its units, and where it searches first.
    pub fn new(seed: Seed) -> Self {
        Self {
            seed,
            search: Search::new(seed),
            deployment: None,
            round: 0,
            minds: BTreeMap::new(),
            sighted: Vec::new(),
        }
    }

    fn deploy(&mut self, outlook: Outlook<'_>) -> Action {
        let planned = self.deployment.get_or_insert_with(|| deployment::plan(outlook, self.seed));
        while let Some(action) = planned.pop() {
            // An earlier swap may have put the unit there already.
            if outlook.check(action.clone()).is_ok() {
                return action;
            }
        }
        Action::EndTurn
    }

    /// Those who still have time think again when an enemy comes into view.
    fn notice_enemies(&mut self, outlook: Outlook<'_>) {
        let mut is_news = false;
        for contact in outlook.contacts().iter().filter(|contact| contact.in_view) {
            if let Err(position) = self.sighted.binary_search(&contact.unit) {
                self.sighted.insert(position, contact.unit);
                is_news = true;
            }
        }
        if is_news {
            for mind in self.minds.values_mut() {
                mind.progress.think_again();
            }
        }
    }

    fn order_for(&mut self, outlook: Outlook<'_>, unit: &Unit, stage: Stage) -> Option<Action> {
        let round = self.round;
        let mind = self.minds.entry(unit.id).or_insert_with(|| Mind {
            duty: Duty::of(outlook, unit),
            progress: TurnProgress::default(),
            last_busy: round,
        });
        if mind.progress.stage != stage || mind.progress.orders >= MAX_ORDERS {
            return None;
        }
        let planner = UnitPlanner::new(outlook, unit, round.saturating_sub(mind.last_busy), mind.duty.as_ref());
        let action = match &mut mind.duty {
            Some(duty) if unit.is_unaware => planner.stand_duty(duty, &mut mind.progress),
            _ if stage == Stage::Fighting => planner.fight(&mut mind.progress, &mut self.search),
            _ => planner.settle(&mut mind.progress),
        };
        let progress = &mut mind.progress;
        let is_on_course = progress.moves > 0 || progress.heading.is_none();
        if progress.has_attacked || unit.is_unaware || (is_on_course && !planner.is_kept_waiting()) {
            mind.last_busy = round;
        }
        match action {
            Some(_) => progress.orders += 1,
            None if stage == Stage::Fighting => progress.stage = Stage::Settling,
            None => progress.stage = Stage::Done,
        }
        action
    }
}

impl Player for Ai {
    fn decide(&mut self, outlook: Outlook<'_>) -> Action {
        match outlook.game().phase {
            Phase::Before => return self.deploy(outlook),
            Phase::During => {}
            Phase::After => return Action::EndTurn,
        }
        if self.round != outlook.game().round {
            self.round = outlook.game().round;
            self.sighted.clear();
            for mind in self.minds.values_mut() {
                mind.progress = TurnProgress::default();
            }
        }
        self.notice_enemies(outlook);
        // Nobody ducks until all have fought, since an enemy that nobody sees cannot be shot at.
        for stage in [Stage::Fighting, Stage::Settling] {
            let in_contact = outlook.squad().filter(|unit| !unit.sees.is_empty());
            for unit in in_contact.chain(outlook.squad().filter(|unit| unit.sees.is_empty())) {
                if let Some(action) = self.order_for(outlook, unit, stage) {
                    return action;
                }
            }
        }
        Action::EndTurn
    }
}

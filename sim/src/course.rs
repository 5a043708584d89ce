//! The course of a battle over its map: who went where, and who fired from where.

use std::collections::BTreeMap;

use loftworks_voxel::Cell;

use crate::{Battle, Object, Outcome, Phase, Target, Team, Unit, UnitId};

#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Course {
    /// Where each unit stood once it was deployed.
    pub starts: Vec<(Team, Cell)>,
    /// Each cell that was stepped into.
    pub steps: Vec<(Team, Cell)>,
    /// The round in which a side first saw the other or fired, and the cells at the two ends of that.
    pub contact: Option<(u16, [Cell; 2])>,
    /// One for each use of a weapon.
    pub attacks: Vec<Attack>,
    pub deaths: Vec<Cell>,
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    pub team: Team,
    pub from: Cell,
    pub at: Cell,
    /// What it did to enemies.
    pub damage: u32,
    pub is_deadly: bool,
}

impl Battle {
    #[doc(hidden)]
    pub fn course(&self) -> Course {
        let mut course = Course::default();
        let mut units: BTreeMap<UnitId, &Unit> = BTreeMap::new();
        let mut round = 0;
        for frame in self.history().frames() {
            let mut sighting = None;
            for object in &frame.objects {
                if let Object::Unit(unit) = object {
                    units.insert(unit.id, unit);
                    sighting = sighting.or(unit.sees.first().map(|&seen| [unit.id, seen]));
                }
            }
            let mut ends = sighting.map(|pair| pair.map(|unit| units[&unit].cell));
            let mut attack: Option<Attack> = None;
            for outcome in &frame.outcomes {
                match (outcome, &mut attack) {
                    (Outcome::Entered(Phase::During), _) => {
                        let fighters = units.values().filter(|unit| !unit.is_civilian);
                        course.starts = fighters.map(|unit| (unit.team, unit.cell)).collect();
                    }
                    (Outcome::TurnBegan { round: begun, .. }, _) => round = *begun,
                    (Outcome::Stepped { unit, step, .. }, _) => course.steps.push((units[unit].team, step.to)),
                    (Outcome::Rolled { aim, .. }, None) => {
                        let Some(order) = frame.order() else { continue };
                        let &Unit { team, cell: from, .. } = units[&order.unit];
                        let at = if let Target::Unit(target) = order.target { units[&target].cell } else { aim.cell() };
                        attack = Some(Attack { team, from, at, damage: 0, is_deadly: false });
                        ends = ends.or(Some([from, at]));
                    }
                    (Outcome::Hurt { unit, amount }, Some(attack)) if units[unit].team != attack.team => {
                        attack.damage += u32::from(*amount)
                    }
                    (Outcome::Downed { unit }, attack) => {
                        course.deaths.push(units[unit].cell);
                        if let Some(attack) = attack {
                            attack.is_deadly |= units[unit].team != attack.team;
                        }
                    }
                    _ => {}
                }
            }
            course.attacks.extend(attack);
            course.contact = course.contact.or(ends.map(|ends| (round, ends)));
        }
        course
    }
}

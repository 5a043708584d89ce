//! The draws that come before a layout: which of a location's plans it follows, and how the whole map is turned.

use loftworks_voxel::{Orient, Seed};

use super::Generator;
use crate::Conflict;
use crate::location::orients;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Arrangement {
    /// A position among the generator's tables.
    pub plan: usize,
    pub turn: Orient,
}

impl Generator {
    /// All that can be drawn, in the order in which a seed tries them.
    pub(super) fn arrangements(&self, seed: Seed) -> Vec<Arrangement> {
        let location = self.location();
        let mut dice = seed.dice("arrangement");
        let mut turns: Vec<Orient> = orients(location.rotate, location.mirror).collect();
        dice.shuffle(&mut turns);
        let mut weights: Vec<u64> = location.plans.iter().map(|plan| plan.weight.into()).collect();
        if weights.is_empty() {
            weights.push(1);
        }
        let mut arrangements = Vec::new();
        while let Some(plan) = dice.weighted(weights.iter().copied()) {
            weights[plan] = 0;
            arrangements.extend(turns.iter().map(|&turn| Arrangement { plan, turn }));
        }
        arrangements
    }

    /// What tells a failure's reader which plan it is about, if the location has any.
    pub(super) fn plan_conflict(&self, plan: usize) -> Option<Conflict> {
        Some(Conflict::InPlan { plan: self.location().plans.get(plan)?.name.clone() })
    }
}

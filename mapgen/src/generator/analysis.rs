//! What can be said of a location before any map is made.

use loftworks_voxel::{Orient, Seed};

use super::Generator;
use super::arrangement::Arrangement;
use super::attempts::LayoutMethod;
use crate::layout::StepLog;
use crate::script::CompiledScript;
use crate::{Cancel, Conflict};

/// Seeds on which a script must fail before its size is blamed.
const SCRIPT_TRIALS: u64 = 200;

impl Generator {
    /// What is known before solving, at the location's smallest size. `Err` means that no map of that size can
    /// be made; `Ok` lists table rows that can never appear, or have edges that nothing meets.
    pub fn analyse(&self) -> Result<Vec<(usize, Vec<Conflict>)>, Vec<Conflict>> {
        let mut outcome = Err(Vec::new());
        for plan in self.drawn_plans() {
            outcome = match (outcome, self.analyse_plan(plan, self.location.size)) {
                (Ok(mut rows), Ok(others)) => {
                    Vec::retain(&mut rows, |(row, _)| others.iter().any(|(other, _)| other == row));
                    Ok(rows)
                }
                (Ok(rows), Err(_)) | (Err(_), Ok(rows)) => Ok(rows),
                (Err(_), Err(conflicts)) => Err(conflicts.into_iter().chain(self.plan_conflict(plan)).collect()),
            };
        }
        outcome
    }

    /// The plans that give no map at the location's largest size, each with why.
    #[doc(hidden)]
    pub fn impossible_plans(&self) -> Vec<(usize, Vec<Conflict>)> {
        if self.location.plans.is_empty() {
            return Vec::new();
        }
        let size = self.location.max_size.unwrap_or(self.location.size);
        self.drawn_plans().filter_map(|plan| Some((plan, self.analyse_plan(plan, size).err()?))).collect()
    }

    fn drawn_plans(&self) -> impl Iterator<Item = usize> {
        (0..self.tables.len()).filter(|&plan| self.location.plans.get(plan).is_none_or(|plan| plan.weight > 0))
    }

    fn analyse_plan(&self, plan: usize, size: [i32; 2]) -> Result<Vec<(usize, Vec<Conflict>)>, Vec<Conflict>> {
        let arrangement = Arrangement { plan, turn: Orient::IDENTITY };
        let method = LayoutMethod::new(self, size, arrangement, &[]).map_err(|explanation| explanation.conflicts)?;
        let conflicts = method.impossible_demands(self, size);
        if !conflicts.is_empty() {
            return Err(conflicts);
        }
        match method {
            LayoutMethod::Solver(solver) => Ok(solver.row_warnings()),
            LayoutMethod::Script(script) => try_script(script, size).map(|()| Vec::new()),
        }
    }
}

/// Passes if the script fills a map of this size on any of the first seeds.
fn try_script(script: &CompiledScript, size: [i32; 2]) -> Result<(), Vec<Conflict>> {
    let mut conflicts = Vec::new();
    for seed in 0..SCRIPT_TRIALS {
        match script.run(size, Seed(seed), &[], &mut StepLog::unrecorded(Cancel::default())) {
            Ok(_) => return Ok(()),
            Err(explanation) => conflicts = explanation.conflicts,
        }
    }
    Err(conflicts)
}

//! The record of a layout's steps, for replay.

use std::collections::BTreeMap;

use loftworks_voxel::Placement;

use super::constraints::Constraints;
use super::grid::LaidPiece;
use crate::{Cancel, Request};

/// The most steps kept for replay.
const MAX_RECORDED: usize = 200_000;

/// One move of the solver. Applying them in order to an empty map ends at the layout.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SolverStep {
    /// A section was put down. Turns that have the same edges are chosen later.
    Laid(Placement),
    /// A section was taken up again.
    Lifted(Placement),
    /// Everything was taken up, to start again.
    Cleared,
}

impl SolverStep {
    /// The sections in place after some steps.
    pub fn replay(steps: &[Self]) -> Vec<Placement> {
        let mut laid = BTreeMap::new();
        for step in steps {
            match step {
                Self::Laid(placement) => {
                    laid.insert(placement.at, placement);
                }
                Self::Lifted(placement) => {
                    laid.remove(&placement.at);
                }
                Self::Cleared => laid.clear(),
            }
        }
        laid.into_values().cloned().collect()
    }
}

/// The solver's link to the outside: the record of its steps, and the switch that stops it.
pub(crate) struct StepLog {
    pub steps: Option<Vec<SolverStep>>,
    cancel: Cancel,
}

impl StepLog {
    pub fn new(request: &Request) -> Self {
        let steps = if request.record { Some(Vec::new()) } else { None };
        Self { steps, cancel: request.cancel.clone() }
    }

    pub fn unrecorded(cancel: Cancel) -> Self {
        Self { steps: None, cancel }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    pub fn note(&mut self, step: impl FnOnce() -> SolverStep) {
        if let Some(steps) = &mut self.steps
            && steps.len() < MAX_RECORDED
        {
            steps.push(step());
        }
    }

    pub(super) fn laid(&mut self, constraints: &Constraints<'_>, laid: LaidPiece) {
        self.note(|| SolverStep::Laid(constraints.provisional_placement(laid)));
    }

    pub(super) fn lifted(&mut self, constraints: &Constraints<'_>, laid: LaidPiece) {
        self.note(|| SolverStep::Lifted(constraints.provisional_placement(laid)));
    }

    pub fn start_again(&mut self) {
        if self.steps.as_ref().is_some_and(|steps| !steps.is_empty()) {
            self.note(|| SolverStep::Cleared);
        }
    }
}

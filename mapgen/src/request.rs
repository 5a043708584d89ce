//! What to generate.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use loftworks_voxel::{Map, Placement, Seed};

/// Stops work on another thread. Clones share one switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks the work to stop at its next step.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been asked to.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What to generate.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// The seed.
    pub seed: Seed,
    /// Width and depth in cells, in place of the location's own.
    pub size: Option<[i32; 2]>,
    /// Sections that must lie just so.
    pub pins: Vec<Placement>,
    /// The layout that the pins came from. If a pin lies on one of its lines, its lines are kept.
    pub pinned_from: Vec<Placement>,
    /// Whether to keep the solver's steps for replay.
    pub record: bool,
    /// The position of the one plan to follow, with the map unturned, so that a designer can see it at work.
    #[doc(hidden)]
    pub plan: Option<usize>,
    /// Stops the work.
    pub cancel: Cancel,
}

impl Request {
    /// A map of the location's own size.
    pub fn new(seed: Seed) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Another map of the same size that keeps some of this one's sections.
    pub fn reroll(seed: Seed, map: &Map, pins: Vec<Placement>) -> Self {
        let size = Some([map.size().width(), map.size().depth()]);
        Self { size, pins, pinned_from: map.layout.clone(), ..Self::new(seed) }
    }

    /// The same at another size, if one is given.
    #[must_use]
    pub fn sized(self, size: Option<[i32; 2]>) -> Self {
        Self { size: size.or(self.size), ..self }
    }
}

//! How long work that only reads tells a window where it has got to, and is stopped.
//!
//! The watcher belongs to the thread, so no function needs an argument for it, and with none a step does nothing.
//! A stop unwinds to [`Watcher::watch`]. So take no step while a lock is held, or once anything has been written.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use loftworks_mapgen::Cancel;

/// What work is doing now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Task {
    /// In words. It is empty before the first task.
    pub name: &'static str,
    /// Steps taken.
    pub done: usize,
    /// Steps in all.
    pub total: usize,
}

/// Shared between work and whoever waits for it.
#[derive(Clone, Default)]
pub struct Watcher {
    task: Arc<Mutex<Task>>,
    cancel: Cancel,
}

struct Stopped;

thread_local! {
    static WATCHER: RefCell<Option<Watcher>> = const { RefCell::new(None) };
}

impl Watcher {
    /// One that this stops.
    pub fn stopped_by(cancel: Cancel) -> Self {
        Self { task: Arc::default(), cancel }
    }

    /// The latest.
    pub fn task(&self) -> Task {
        *self.task.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs work on this thread, and gives none if it was stopped.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let outer = WATCHER.replace(Some(self.clone()));
        let result = catch_unwind(AssertUnwindSafe(work));
        WATCHER.set(outer);
        match result {
            Ok(value) => Some(value),
            Err(cause) if cause.is::<Stopped>() => None,
            Err(cause) => resume_unwind(cause),
        }
    }
}

/// The steps of one task, which any thread may take.
pub struct TaskSteps(Option<Watcher>);

impl TaskSteps {
    /// Begins a task of so many steps.
    pub fn of(name: &'static str, total: usize) -> Self {
        let watcher = WATCHER.with_borrow(Clone::clone);
        if let Some(watcher) = &watcher {
            *watcher.task.lock().unwrap_or_else(PoisonError::into_inner) = Task { name, done: 0, total };
        }
        Self(watcher)
    }

    /// Counts a step, or ends the work if it has been stopped.
    pub fn take(&self) {
        let Some(watcher) = &self.0 else { return };
        if watcher.cancel.is_cancelled() {
            resume_unwind(Box::new(Stopped));
        }
        watcher.task.lock().unwrap_or_else(PoisonError::into_inner).done += 1;
    }
}

//! Work in the background, with progress and a way to stop it.

pub mod modal;

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use loftworks_mapgen::Cancel;

/// Work that ends sooner than this is never shown, so that the status bar does not flicker.
const UNNOTICED: Duration = Duration::from_millis(300);

/// How far a job has got.
pub struct JobProgress {
    /// None for housekeeping, which is neither shown nor stopped.
    pub label: Option<&'static str>,
    pub cancel: Cancel,
    done: AtomicU64,
    total: u64,
    started: Instant,
}

impl JobProgress {
    pub fn tick(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }

    /// From 0 to 1, if its length is known.
    pub fn share_done(&self) -> Option<f32> {
        if self.total == 0 {
            return None;
        }
        Some(self.done.load(Ordering::Relaxed) as f32 / self.total as f32)
    }

    pub fn is_noticed(&self) -> bool {
        self.started.elapsed() > UNNOTICED && !self.cancel.is_cancelled()
    }
}

/// A result on its way. Dropping it cancels the work.
pub struct Job<T> {
    progress: Arc<JobProgress>,
    result: Receiver<T>,
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel.cancel();
    }
}

/// The result of a job that has just ended, which leaves its place empty.
pub fn finished<T>(job: &mut Option<Job<T>>) -> Option<T> {
    let received = job.as_ref()?.result.try_recv();
    if !matches!(received, Err(TryRecvError::Empty)) {
        *job = None;
    }
    received.ok()
}

pub struct Jobs {
    context: egui::Context,
    /// Each thread holds the strong half until it ends.
    running: RefCell<Vec<(Weak<()>, Arc<JobProgress>)>>,
}

impl Jobs {
    pub fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), running: RefCell::default() }
    }

    /// `total` is how often the work will tick, or 0.
    pub fn start<T: Send + 'static>(
        &self,
        label: Option<&'static str>,
        total: u64,
        work: impl FnOnce(&JobProgress) -> T + Send + 'static,
    ) -> Job<T> {
        self.start_stopped_by(Cancel::default(), label, total, work)
    }

    fn start_stopped_by<T: Send + 'static>(
        &self,
        cancel: Cancel,
        label: Option<&'static str>,
        total: u64,
        work: impl FnOnce(&JobProgress) -> T + Send + 'static,
    ) -> Job<T> {
        let progress = Arc::new(JobProgress { label, cancel, done: 0.into(), total, started: Instant::now() });
        let alive = Arc::new(());
        let (sender, result) = mpsc::channel();
        self.running.borrow_mut().push((Arc::downgrade(&alive), Arc::clone(&progress)));
        let context = self.context.clone();
        let own = Arc::clone(&progress);
        std::thread::spawn(move || {
            // Nobody is listening if the job was replaced.
            let _ = sender.send(work(&own));
            context.request_repaint();
            drop(alive);
        });
        Job { progress, result }
    }

    pub fn running(&self) -> Vec<Arc<JobProgress>> {
        let mut running = self.running.borrow_mut();
        running.retain(|(alive, _)| alive.strong_count() > 0);
        running.iter().map(|(_, progress)| Arc::clone(progress)).collect()
    }
}

/// Runs parallel work on threads of its own, so that drawing never queues behind it.
pub fn on_own_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    in_pool(rayon::ThreadPoolBuilder::new(), work)
}

/// The same for housekeeping, which should leave the other cores alone.
pub fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    in_pool(rayon::ThreadPoolBuilder::new().num_threads(1), work)
}

fn in_pool<T: Send>(pool: rayon::ThreadPoolBuilder, work: impl FnOnce() -> T + Send) -> T {
    match pool.build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// Something that is worked out in the background, again whenever what it depends on changes.
pub struct BackgroundValue<K, T> {
    known: Option<(K, T)>,
    job: Option<Job<(K, T)>>,
}

impl<K, T> Default for BackgroundValue<K, T> {
    fn default() -> Self {
        Self { known: None, job: None }
    }
}

impl<K: PartialEq + Send + 'static, T: Send + 'static> BackgroundValue<K, T> {
    /// The latest, with what it is of. `start` gives the work, if that is due.
    pub fn get<W: FnOnce() -> T + Send + 'static>(
        &mut self,
        key: K,
        jobs: &Jobs,
        start: impl FnOnce() -> W,
    ) -> Option<&(K, T)> {
        self.known = finished(&mut self.job).or(self.known.take());
        if self.job.is_none() && self.known.as_ref().is_none_or(|(known, _)| *known != key) {
            let work = start();
            self.job = Some(jobs.start(None, 0, move |_| (key, work())));
        }
        self.known.as_ref()
    }
}

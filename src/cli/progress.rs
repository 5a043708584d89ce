//! Progress bars, which are drawn on standard error if that is a terminal.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use loftworks_assets::progress::Watcher;

const REDRAW: Duration = Duration::from_millis(100);

pub fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% {msg}").expect("the template is valid");
    ProgressBar::new(steps).with_style(style)
}

/// Runs work that reports to a [`Watcher`], with a bar for the task that it has got to.
pub fn with_progress<T>(work: impl FnOnce() -> T) -> T {
    let watcher = Watcher::default();
    let watched = watcher.clone();
    thread::scope(|scope| {
        // The bar ends when the sender is dropped, as it is in a panic too.
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let bar = progress_bar(0);
            while ended.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                let task = watched.task();
                if task.total > 0 {
                    bar.set_length(task.total as u64);
                    bar.set_position(task.done as u64);
                    bar.set_message(task.name);
                }
            }
            bar.finish_and_clear();
        });
        watcher.watch(work).expect("nothing stops the work")
    })
}

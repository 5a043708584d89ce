//! Puts one file in the place of another, by the platform's rules.

use std::io;
use std::path::Path;

#[cfg(not(windows))]
pub(super) fn replace(new: &Path, target: &Path) -> io::Result<()> {
    std::fs::rename(new, target)
}

/// `ReplaceFileW` keeps the target's attributes and access rights, which a rename resets. Virus scanners and indexers
/// hold a fresh file for a moment, so a locked one is tried again for about two seconds.
#[cfg(windows)]
pub(super) fn replace(new: &Path, target: &Path) -> io::Result<()> {
    use backon::{BlockingRetryable, ExponentialBuilder};
    use winsafe::co::{ERROR, REPLACEFILE};

    let attempt = || match (target.to_str(), new.to_str()) {
        (Some(replaced), Some(replacement)) if target.exists() => {
            winsafe::ReplaceFile(replaced, replacement, None, REPLACEFILE::IGNORE_MERGE_ERRORS)
                .map_err(|error| io::Error::from_raw_os_error(error.raw() as i32))
        }
        _ => std::fs::rename(new, target),
    };
    let passing = [
        ERROR::ACCESS_DENIED,
        ERROR::SHARING_VIOLATION,
        ERROR::LOCK_VIOLATION,
        ERROR::UNABLE_TO_REMOVE_REPLACED,
        ERROR::UNABLE_TO_MOVE_REPLACEMENT,
    ];
    let is_passing = |error: &io::Error| passing.iter().any(|code| error.raw_os_error() == Some(code.raw() as i32));
    let waits = ExponentialBuilder::new().with_min_delay(std::time::Duration::from_millis(8)).with_max_times(8);
    attempt.retry(waits).when(is_passing).call()
}

//! Turns a Rust result, or a panic, into a number and a message.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};

use crate::memory::fill;

/// What a function returns when it fails. `lw_error` says why.
pub const LW_FAILED: i32 = -1;

thread_local! {
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

pub(crate) fn call(work: impl FnOnce() -> Result<i32>) -> i32 {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(anyhow!("a fault in Loftworks: {}", cause.unwrap_or("it panicked")))
    });
    result.unwrap_or_else(|error| {
        MESSAGE.set(format!("{error:#}"));
        LW_FAILED
    })
}

/// Why this thread's last failed call failed, in UTF-8 with no zero at the end. Returns the number of bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_error(out: *mut u8, capacity: i32) -> i32 {
    // SAFETY: the caller keeps the crate's rule.
    call(|| MESSAGE.with_borrow(|message| unsafe { fill(out, capacity, message.bytes().map(|byte| [byte])) }))
}

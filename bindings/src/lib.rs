//! The C interface, which C# and JavaScript call too. `c/loftworks.h` is made from the items here.
//!
//! Every function has one rule of safety: a pointer is null, or it leads to as much memory as the function says.
#![allow(unsafe_code, reason = "a C interface")]
#![allow(clippy::missing_safety_doc, reason = "the one rule is above")]

#[cfg(target_family = "wasm")]
mod allocation;
mod battles;
mod call;
mod describe;
mod handles;
mod impacts;
mod maps;
mod memory;
mod numbers;
mod projects;
mod rays;
mod reading;
mod sight;
#[cfg(test)]
mod tests;
mod walking;

pub use rays::{LW_CELL_HEIGHT, LW_CELL_WIDTH, LW_SHOT, LW_SIGHT};

/// The version of the interface. A later one has more functions, and changes none.
pub const LW_VERSION: i32 = 1;

/// The `LW_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn lw_version() -> i32 {
    LW_VERSION
}

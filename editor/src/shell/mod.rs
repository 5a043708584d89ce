//! What surrounds every workspace: menus, the status bar, the Problems panel and the palette.

pub mod bars;
mod palette;
mod problems;
pub mod start_page;
mod tutorial;
mod warning;

pub use bars::Message;
pub use palette::{Palette, shortcuts};
pub use problems::Problems;
pub use tutorial::Tutorial;
pub use warning::Warning;

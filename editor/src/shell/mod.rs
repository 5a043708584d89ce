//! What surrounds every workspace: menus, the status bar, the Problems panel and the palette.

pub mod bars;
mod palette;
mod problems;
mod warning;

pub use bars::Message;
pub use palette::{Palette, shortcuts};
pub use problems::Problems;
pub use warning::Warning;

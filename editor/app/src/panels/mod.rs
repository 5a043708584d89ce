//! The panels round the map. Each reads the session and queues actions.

mod bars;
mod generate;
mod inspector;
mod range;
mod shape_grid;

pub use bars::{menu_bar, problems, project_title, status_bar, view_bar};
pub use generate::generate;
pub use inspector::Inspector;
pub use range::range;

//! Users' art into Loftworks, and maps out to their engines.
//!
//! An [`Import`] is planned from a file and a project, and is then one edit. An [`Export`] writes a map with its art.

mod export;
mod import;

pub use export::{Export, Exported};
pub use import::{ArtFile, Cutting, Import, Slicing};

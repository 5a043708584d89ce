//! Users' art into Loftworks, and maps out to their engines.
//!
//! An [`Import`] is planned from a file and a project, and is then one edit. An [`Export`] writes a map with its art.

mod export;
#[doc(hidden)]
pub mod fields;
mod import;
#[doc(hidden)]
pub mod outputs;

pub use export::{Export, Exported, export_project, export_project_again};
pub use import::{ArtFile, Cutting, Import, Slicing};
#[doc(hidden)]
pub use import::{PlannedSprite, SpriteImport, SpriteOptions, SpriteUse};

//! OpenXcom mods into and out of Loftworks.
//!
//! [`import`] makes a project of one terrain, which carries the files that it came from. [`export`] writes a location
//! as a mod: those files with only the edits changed, and new ones for whatever was made here.

mod error;
mod export;
mod folders;
mod formats;
mod import;
mod names;
mod needs;
mod notes;
mod rules;
mod source;
mod supports;
#[cfg(test)]
mod tests;

/// Another name for [`RulesetProblem`].
pub use error::RulesetProblem as Fault;
pub use error::{Error, Lack, RulesetProblem};
pub use export::{Mod, export};
pub use folders::{is_imported, is_mod};
pub use import::{Imported, Terrain, import, terrains};
pub use notes::Note;
pub use supports::{Supports, infer_supports};

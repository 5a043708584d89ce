//! OpenXcom mods into and out of Loftworks.
//!
//! [`import`] makes a project of one terrain, which carries the files that it came from. [`export`] writes a location
//! as a mod: those files with only the edits changed, and new ones for whatever was made here. [`changes`] saves
//! those edits into the mod itself.

mod error;
mod export;
mod folders;
mod formats;
mod import;
mod names;
mod needs;
mod notes;
mod origin;
mod rules;
mod source;
mod supports;
#[cfg(test)]
mod tests;

/// Another name for [`RulesetProblem`].
pub use error::RulesetProblem as Fault;
pub use error::{Error, Lack, RulesetProblem};
pub use export::{Mod, ModChanges, changes, changes_of, export, restore};
pub use folders::{is_imported, is_mod};
pub use import::{Contents, Imported, Terrain, contents, import, import_selection, terrains};
pub use notes::Note;
pub use origin::{Selection, source_folder};
pub use supports::{Supports, infer_supports};

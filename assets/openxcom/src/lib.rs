//! OpenXcom mods into and out of Loftworks.
//!
//! [`import`] makes a project of a terrain, which carries the files that it came from. [`export`] writes a location as a
//! mod: those files with only the edits changed, and new ones for whatever was made here. [`changes`] saves those edits
//! into the mod itself.

mod error;
mod export;
mod folders;
mod formats;
mod import;
mod names;
mod needs;
mod notes;
mod origin;
mod record_set;
mod records;
mod routes;
mod rules;
mod source;
mod supports;
#[cfg(test)]
mod tests;

/// Another name for [`RulesetProblem`].
pub use error::RulesetProblem as Fault;
pub use error::{Error, Lack, RulesetProblem};
pub use export::{Mod, ModChanges, changes, changes_of, export, last_saved_files, restore};
pub use folders::{is_imported, is_mod};
#[doc(hidden)]
pub use import::{Contents, OpenMod, Opening, Outline, contents, import_into};
pub use import::{Imported, Terrain, import, terrains};
pub use notes::Note;
#[doc(hidden)]
pub use origin::{Selection, opened_locations, source_folders};
#[doc(hidden)]
pub use records::{FieldForm, GameVoxels, RECORD_FIELDS, RecordCount, RecordField, Records, TileRecord};
#[doc(hidden)]
pub use routes::{NODE, RouteFinding, Routes, UnitSize, with_spawn_markers};
pub use supports::{Supports, infer_supports};

//! Loftworks projects: their files, edits and problems, the art that is baked from them, and the bundled one.
//!
//! ```
//! use loftworks_assets::Project;
//! use loftworks_voxel::Seed;
//!
//! let project = Project::bundled();
//! let map = project.location("farm")?.generate(Seed(7))?;
//! assert_eq!(map.size().width(), 50);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod art;
mod battles;
mod catalogue;
mod check;
mod document;
mod error;
mod files;
mod problem;
mod project;
mod reference;
mod schema;
mod shot;
#[doc(hidden)]
pub mod words;

pub use art::{Art, Model, Sprite};
#[doc(hidden)]
pub use art::{Bulk, Cast, Cut, Cutout, Sheet, VoxObject, VoxScene};
pub use battles::BattleSurvey;
pub use catalogue::{Catalogue, Pose, Suggestion};
pub use error::Error;
pub use files::{read_battle, read_map, read_rays, write_battle, write_map};
#[doc(hidden)]
pub use files::{read_file, write_file, write_files, write_together};
pub use problem::{Fix, Problem, Severity};
pub use project::{Edit, Gesture, Project, TileTemplate};
#[doc(hidden)]
pub use project::{Journal, Snapshot};
#[doc(hidden)]
pub use schema::{Field, Input, Presence, Vocabulary};
pub use schema::{Kind, Subject};
pub use shot::{SavedShot, Stage};
pub use toml::{Table, Value};

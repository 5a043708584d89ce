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

pub use art::{Art, Bulk, Cast, Cut, Cutout, Model, Sheet, Sprite, VoxObject, VoxScene};
pub use battles::BattleSurvey;
pub use catalogue::{Catalogue, Pose, Suggestion};
pub use error::Error;
pub use files::{read_battle, read_file, read_map, read_rays, write_battle, write_file, write_files, write_map};
pub use problem::{Fix, Problem, Severity};
pub use project::{Edit, Gesture, Journal, Project, Snapshot, TileTemplate};
pub use schema::{Field, Input, Kind, Presence, Subject, Vocabulary};
pub use shot::{SavedShot, Stage};
pub use toml::Value;

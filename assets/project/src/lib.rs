//! Loftworks projects: their files, what those resolve to, edits and problems.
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

mod battles;
mod catalogue;
mod check;
mod document;
mod edit;
mod error;
mod family;
mod files;
mod lesson;
mod problem;
#[doc(hidden)]
pub mod progress;
mod project;
mod schema;
mod shot;
mod spelling;
#[doc(hidden)]
pub mod survey;
#[doc(hidden)]
pub mod words;

pub use battles::BattleSurvey;
pub use catalogue::{Catalogue, Pose, Suggestion};
#[doc(hidden)]
pub use catalogue::{Membership, PrefabModel, RecipeMistake};
#[doc(hidden)]
pub use document::ICONS;
pub use edit::{Edit, TileTemplate};
#[doc(hidden)]
pub use edit::{Loss, Plan, to_plain};
pub use error::Error;
#[doc(hidden)]
pub use family::{NewFamily, Starter, Surface, TileSet, standard_shape};
#[doc(hidden)]
pub use files::{behind_links, refuse_clashing_outputs, refuse_overwriting};
pub use files::{read_battle, read_map, read_rays, write_battle, write_map};
#[doc(hidden)]
pub use files::{read_file, undo_unfinished_writes, write_file, write_files, write_together};
pub use loftworks_art::{Art, ArtError, Model, Sprite};
#[doc(hidden)]
pub use loftworks_art::{
    Bulk, Cast, Cut, Cutout, LevelHeight, Recipe, STEPS, Sheet, Typing, VoxObject, VoxScene, Wear, WordKind,
    recipe_words,
};
pub use problem::{Fix, Problem, Severity};
#[doc(hidden)]
pub use project::{Declaration, Journal, Snapshot, folder_stamp};
pub use project::{Gesture, Project};
#[doc(hidden)]
pub use schema::{Field, Input, ORDER_KEYS, Presence, Vocabulary};
pub use schema::{Kind, Subject};
pub use shot::{SavedShot, Stage};
pub use toml::{Table, Value};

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
mod catalogue;
mod check;
mod document;
mod error;
mod files;
mod problem;
mod project;
mod reference;

pub use art::{Art, Cast, Model, Sprite};
pub use catalogue::Catalogue;
pub use error::Error;
pub use files::{read_map, read_rays, write_file, write_map};
pub use problem::{Problem, Severity};
pub use project::{Edit, Gesture, Project, TileField};

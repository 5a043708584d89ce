//! Loftworks for a game: generate a map, trace shots and run a battle at run time.
//!
//! Depend on it with `default-features = false`, which leaves out the editor and its window.
//!
//! ```
//! use loftworks::voxel::{Point, Seed};
//! use loftworks::{Project, sim::Setup};
//!
//! // `Project::open` reads a folder, and `Project::from_files` takes files that the game has embedded.
//! let project = Project::bundled();
//! let map = project.location("farm")?.generate(Seed(7))?;
//!
//! let (sky, ground) = (Point::from_cells([25.5, 25.5, 4.5])?, Point::from_cells([25.5, 25.5, 0.1])?);
//! let hit = map.trace(sky, ground).expect("the ground stops it, if nothing else does");
//! println!("{} at {}", hit.tile.name, hit.cell);
//!
//! let mut battle = project.catalogue().battle(map, &Setup::new(Seed(1)))?;
//! battle.play_by_ai();
//! assert!(battle.is_over());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | load content | [`Project`], and its [`Catalogue`] |
//! | make maps | [`mapgen::Generator`] |
//! | trace, see, walk, shoot and break | [`voxel::Map`] |
//! | fight | [`sim::Battle`], with a [`sim::Player`] for each side |
//! | draw | [`render::Scene`] |
//! | edit or check content | [`assets::Edit`], [`Catalogue::check`] |
//!
//! What these pages show keeps working in every later release. Items that are hidden from them join Loftworks' own
//! crates, and may change. Vectors are those of [`glam`].

pub use loftworks_assets::{Catalogue, Error, Project, read_battle, read_map, write_battle, write_map};
pub use loftworks_voxel::glam;
pub use {
    loftworks_assets as assets, loftworks_mapgen as mapgen, loftworks_render as render, loftworks_sim as sim,
    loftworks_voxel as voxel,
};

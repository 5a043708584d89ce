//! Loftworks for a game: generate a map, trace shots and run a battle at run time.
//!
//! Depend on it with `default-features = false`, which leaves out the editor and its window.
//!
//! ```
//! use loftworks::{Point, Project, Seed, Setup};
//!
//! // `Project::open` reads a folder, and `Project::from_files` takes files that the game has embedded.
//! let project = Project::bundled();
//! let map = project.location("farm")?.generate(Seed(7))?;
//!
//! let sky = Point::from_cells([25.5, 25.5, 4.5])?;
//! let ground = Point::from_cells([25.5, 25.5, 0.1])?;
//! let hit = map.trace(sky, ground).expect("the ground stops it, if nothing else does");
//! println!("{} at {}", hit.tile.name, hit.cell);
//!
//! let mut battle = project.catalogue().battle(map, &Setup::new(Seed(1)))?;
//! battle.play_by_ai();
//! assert!(battle.is_over());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A game needs little more than the types on this page.
//!
//! | To | Start at |
//! |---|---|
//! | load content | [`Project`], and its [`Catalogue`] |
//! | make maps | [`Generator`], with a [`Seed`] or a [`Request`] |
//! | read a map | [`Map`]: each [`Cell`] has six [`Slot`]s, and the [`Part`] in such a [`Place`] is a [`Tile`], turned |
//! | trace, see, walk, shoot and break | [`Map`], with [`Point`]s and a [`Weapon`] |
//! | fight | [`Battle`], with a [`Setup`] and a [`Player`] for each side |
//! | draw | [`Scene`], with [`Looks`] and a [`Camera`] |
//!
//! The rest is in the crates that it is made of: [`voxel`] for the world, [`mapgen`] for the generator, [`sim`] for the
//! battle, [`assets`] for projects and their edits, and [`render`] for pictures. Vectors are those of [`glam`].
//!
//! Whatever a release has keeps working in every later one. Items that these pages hide serve Loftworks' own editor,
//! and a game has no need of them.

#[doc(inline)]
pub use loftworks_assets::{Catalogue, Error, Project, read_battle, read_map, write_battle, write_map};
#[doc(inline)]
pub use loftworks_mapgen::{Generator, Request};
#[doc(inline)]
pub use loftworks_render::{Camera, Looks, Scene};
#[doc(inline)]
pub use loftworks_sim::{Battle, Player, Setup};
#[doc(inline)]
pub use loftworks_voxel::{Cell, Entity, FieldValue, Hit, Map, Part, Place, Point, Seed, Slot, Tile, Weapon};
#[doc(no_inline)]
pub use {
    loftworks_assets as assets, loftworks_mapgen as mapgen, loftworks_render as render, loftworks_sim as sim,
    loftworks_voxel as voxel, loftworks_voxel::glam,
};

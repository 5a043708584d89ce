//! The world of a tactical game: tiles with 4x4x4 shapes on a map that can be shot through,
//! broken, brought down and walked on. It touches no file, clock or window.
//!
//! ```
//! use loftworks_voxel::{Cell, Map, Orient, Part, Point, Shape, Size, Slot, Tile, Tileset};
//!
//! let wall = Tile::new("wall", Slot::North, Shape::from_bits(0x000f_000f_000f_000f));
//! let tiles = Tileset::new(vec![wall])?;
//! let part = Part::new(tiles.id("wall").unwrap(), Orient::IDENTITY);
//! let mut map = Map::new(Size::new(4, 4, 1)?, tiles);
//! map.set(Cell::new(1, 2, 0).at(Slot::North), Some(part));
//!
//! let hit = map.trace(Point::new(384, 0, 200), Point::new(384, 1024, 200)).unwrap();
//! assert_eq!((hit.tile.name.as_str(), hit.t), ("wall", 0.5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arc;
mod body;
mod data;
mod dice;
mod geometry;
mod impact;
mod leak;
mod map;
mod orient;
mod ray;
mod shape;
mod shelter;
mod sight;
mod slot;
mod spread;
mod support;
mod tile;
mod tileset;
mod walk;
mod weapon;

pub use arc::Flight;
pub use body::{Body, Stance};
#[doc(hidden)]
pub use data::Misfit;
pub use data::{
    DataTypes, Entity, EntityForm, EntityId, EntityKind, FieldType, FieldValue, TableRow, ValueType, Values,
};
pub use dice::{Dice, Seed};
pub use geometry::{Cell, Point, PointError, Size, SizeError, Voxel};
pub use glam;
pub use impact::{Aftermath, Change, CollapseDamage, Event, Impact};
pub use leak::Leak;
#[doc(hidden)]
pub use map::GameData;
pub use map::{Group, Map, MapError, Marker, MarkerKind, Origin, Part, PlacedSection, Placement};
pub use orient::Orient;
#[doc(hidden)]
pub use ray::{FinerShapes, Walker};
pub use ray::{Hit, Medium};
pub use shape::{Shape, ShapeError};
pub use sight::{Cover, Exposure, LineOfFire};
pub use slot::{Direction, Place, Side, Slot};
pub use spread::Trial;
pub use support::Reaches;
pub use tile::Tile;
pub use tileset::{TileId, Tileset, TilesetError};
pub use walk::{CellSet, Gait, Reachable, Step};
pub use weapon::{Blast, DamageType, Weapon};

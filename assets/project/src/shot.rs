//! Test shots: what they are fired on, and those that are saved with their expected result.

use std::sync::{Arc, LazyLock};

use glam::IVec3;
use loftworks_mapgen::Request;
use loftworks_voxel::{Cell, Map, Orient, Part, Place, Point, Seed, Shape, Size, Slot, Tile, Tileset};
use serde::{Deserialize, Serialize};

use crate::Input::{self, Name, Number, Tuple};
use crate::schema::declare_fields;
use crate::schema::inputs::{MAP_SIZE, TILE};
use crate::{Art, Catalogue, Error, Kind, Model};

/// The ground on each side of a lone tile or prefab, in cells.
const MARGIN: i32 = 3;
/// No tile of a project has a name with a space in it, unless it was typed so.
pub(crate) const YARD_GROUND: &str = "test ground";

/// Thin grey paving, with a joint round each cell.
pub(crate) static YARD_ART: LazyLock<Arc<Art>> = LazyLock::new(|| {
    let mut model = Model::empty();
    for voxel in Model::voxels_between(IVec3::ZERO, Model::SIZE.with_z(1)) {
        model.paint(voxel, Some(if voxel.x == 0 || voxel.y == 0 { [84, 92, 104] } else { [104, 113, 126] }));
    }
    Arc::new(Art::from_model(model))
});

/// Something to shoot at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// One tile on plain ground.
    Tile(String),
    /// One section, with its choices rolled from seed 0.
    Section(String),
    /// A location's map for a seed, at a size or its own.
    Location(String, Seed, Option<[i32; 2]>),
    /// One prefab on plain ground, with its choices rolled from seed 0.
    Prefab(String),
}

/// A ray that must be stopped by a certain tile, or by none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ShotEntry", into = "ShotEntry")]
#[non_exhaustive]
pub struct SavedShot {
    /// What it is fired on.
    pub stage: Stage,
    /// Its start and end.
    pub line: [Point; 2],
    /// The tile that must stop it.
    pub stopped_by: Option<String>,
}

impl SavedShot {
    /// A shot that is expected to go on doing what it does on this map.
    pub fn new(stage: Stage, map: &Map, line @ [from, to]: [Point; 2]) -> Self {
        Self { stage, line, stopped_by: map.trace(from, to).map(|hit| hit.tile.name.clone()) }
    }
}

/// In cells. A file may also have decimals.
const POINT: Input = Tuple(&Number(0, 1024, 0), 3);

declare_fields! {
    #[derive(Default, Serialize)]
    struct ShotEntry {
        tile: Option<String> = optional("", TILE);
        section: Option<String> = optional("", Name(Kind::Section));
        prefab: Option<String> = optional("", Name(Kind::Prefab));
        location: Option<String> = optional("", Name(Kind::Location));
        seed: Option<WrittenSeed> = optional("", Number(0, i64::MAX, 0));
        size: Option<[i32; 2]> = optional("", MAP_SIZE);
        from: [f64; 3] = required(POINT);
        to: [f64; 3] = required(POINT);
        /// The tile that must stop it
        stopped_by: Option<String> = optional("nothing", TILE);
    }
}

/// TOML's numbers end at half the range of a seed, so larger ones are written in quotes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "a seed is a whole number, in quotes if it is above 9223372036854775807")]
pub(crate) enum WrittenSeed {
    Number(i64),
    Text(String),
}

impl WrittenSeed {
    fn new(Seed(seed): Seed) -> Self {
        seed.try_into().map_or_else(|_| Self::Text(seed.to_string()), Self::Number)
    }

    fn read(self) -> Result<Seed, &'static str> {
        let seed = match self {
            Self::Number(number) => number.try_into().ok(),
            Self::Text(text) => text.parse().ok(),
        };
        seed.map(Seed).ok_or("a seed is a whole number from 0 to 18446744073709551615")
    }
}

impl TryFrom<ShotEntry> for SavedShot {
    type Error = String;
    fn try_from(
        ShotEntry { tile, section, prefab, location, seed, size, from, to, stopped_by }: ShotEntry,
    ) -> Result<Self, String> {
        let stage = match (tile, section, prefab, location, seed) {
            (Some(tile), None, None, None, None) => Stage::Tile(tile),
            (None, Some(section), None, None, None) => Stage::Section(section),
            (None, None, Some(prefab), None, None) => Stage::Prefab(prefab),
            (None, None, None, Some(location), Some(seed)) => Stage::Location(location, seed.read()?, size),
            _ => return Err("a shot names a `tile`, a `section`, a `prefab`, or a `location` with a `seed`".into()),
        };
        let point = |cells| Point::from_cells(cells).map_err(|error| error.to_string());
        Ok(Self { stage, line: [point(from)?, point(to)?], stopped_by })
    }
}

impl From<SavedShot> for ShotEntry {
    fn from(SavedShot { stage, line, stopped_by }: SavedShot) -> Self {
        // Four decimals are finer than a world unit.
        let [from, to] = line.map(|point| point.in_cells().map(|cells| (cells * 1e4).round() / 1e4));
        let ray = Self { from, to, stopped_by, ..Self::default() };
        match stage {
            Stage::Tile(tile) => Self { tile: Some(tile), ..ray },
            Stage::Section(section) => Self { section: Some(section), ..ray },
            Stage::Prefab(prefab) => Self { prefab: Some(prefab), ..ray },
            Stage::Location(location, seed, size) => {
                Self { location: Some(location), seed: Some(WrittenSeed::new(seed)), size, ..ray }
            }
        }
    }
}

impl Catalogue {
    /// The map of something to shoot at.
    pub fn stage_map(&self, stage: &Stage) -> Result<Map, Error> {
        match stage {
            Stage::Tile(name) => self.tile_map(name),
            Stage::Section(name) => self.section_map(name, Seed(0)),
            Stage::Prefab(name) => in_yard(&self.prefab_map(name, Seed(0))?),
            Stage::Location(name, seed, size) => {
                let generated = self.location(name)?.run(&Request::new(*seed).sized(*size));
                generated.map(|generated| generated.map).map_err(Error::NoMap)
            }
        }
    }

    fn tile_map(&self, name: &str) -> Result<Map, Error> {
        let tile = self.tile(name)?;
        let tiles = self.kit().tileset([tile.name.as_str()])?;
        let part = tiles.id(&tile.name).map(|id| Part::new(id, Orient::IDENTITY));
        let mut alone = Map::new(Size::new(1, 1, 1)?, tiles);
        alone.set(Cell::new(0, 0, 0).at(tile.slot), part);
        in_yard(&alone)
    }
}

/// A small map in the middle of plain ground, with a level of air above it.
fn in_yard(thing: &Map) -> Result<Map, Error> {
    let others = thing.tiles().iter().map(|(_, tile)| tile.clone()).filter(|tile| tile.name != YARD_GROUND);
    let tiles = Tileset::new(others.chain([Tile::new(YARD_GROUND, Slot::Floor, Shape::layer(0))]).collect())?;
    let size = thing.size();
    let levels = (size.levels() + 1).min(Size::MAX_LEVELS);
    let mut map = Map::new(Size::new(size.width() + 2 * MARGIN, size.depth() + 2 * MARGIN, levels)?, tiles.clone());
    let part = |name: &str, orient| tiles.id(name).map(|id| Part::new(id, orient));
    for cell in map.size().cells().filter(|cell| cell.z == 0) {
        map.set(cell.at(Slot::Floor), part(YARD_GROUND, Orient::IDENTITY));
    }
    let moved = |place: Place| (place.cell + IVec3::new(MARGIN, MARGIN, 0)).at(place.slot);
    for (place, own) in thing.parts() {
        map.set(moved(place), part(&thing.tiles()[own.tile].name, own.orient));
    }
    for group in thing.groups() {
        map.add_group(&group.name, group.health, group.parts.iter().map(|&(place, _)| moved(place)));
    }
    Ok(map)
}

//! The map's JSON form, written one tile or part to a line so that it can be read and compared.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{GameData, Group, Map, Marker, Origin, Part, PlacedSection, Placement};
use crate::{Cell, DataTypes, Entity, Orient, Size, Slot, Tile, TileId, Tileset, TilesetError, Values};

/// Why text is not a map.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its case")]
pub enum MapError {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("the map has format {0}, and this version reads up to format {max}: update Loftworks to open it", max = Map::FORMAT)]
    Newer(u64),
    #[error(transparent)]
    Tiles(#[from] TilesetError),
    #[error("entry {number} of `{list}`: {cause}")]
    Entry { list: &'static str, number: usize, cause: String },
    #[error("a reference leads to the entity {0}, and the map has none with that id")]
    Dangling(String),
}

#[derive(Deserialize)]
#[serde(expecting = "a map")]
struct MapHeader {
    format: std::num::NonZeroU64,
}

#[derive(Deserialize)]
struct StoredMap {
    format: u64,
    size: Size,
    tiles: Vec<Tile>,
    parts: Vec<PartRow>,
    #[serde(default)]
    damage: Vec<DamageRow>,
    #[serde(default)]
    layout: Vec<Placement>,
    #[serde(default)]
    markers: Vec<Marker>,
    #[serde(default)]
    groups: Vec<StoredGroup>,
    #[serde(default)]
    entities: Vec<Entity>,
    #[serde(default)]
    placed: Vec<PlacedSection>,
    #[serde(default)]
    properties: Values,
    #[serde(default)]
    types: DataTypes,
    origin: Option<Origin>,
}

#[derive(Serialize, Deserialize)]
struct StoredGroup {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    health: Option<u32>,
    parts: Vec<MemberRow>,
}

/// `[x, y, z, slot, tile, orient]`
type PartRow = (i32, i32, i32, Slot, u16, Orient);
/// `[x, y, z, slot, tile]`
type MemberRow = (i32, i32, i32, Slot, u16);
/// `[x, y, z, slot, amount]`
type DamageRow = (i32, i32, i32, Slot, u32);

impl Map {
    /// The newest format. [`Map::to_json`] writes format 1 for a map with no groups, entities, properties or facings,
    /// so that every release reads it.
    pub const FORMAT: u64 = 2;

    /// Reads a map of this or any earlier format.
    pub fn from_json(text: &str) -> Result<Self, MapError> {
        // The version is read alone first, since a newer map may not parse as this one.
        let format = serde_json::from_str::<MapHeader>(text)?.format.get();
        if format > Self::FORMAT {
            return Err(MapError::Newer(format));
        }
        Self::from_stored(serde_json::from_str(text)?)
    }

    fn from_stored(stored: StoredMap) -> Result<Self, MapError> {
        let size = stored.size;
        let mut map = Self::new(size, Tileset::new(stored.tiles)?);
        let error = |list, index: usize, cause| Err(MapError::Entry { list, number: index + 1, cause });
        let outside = |cell: Cell| format!("cell {cell} is outside the {size} map");

        for (index, (x, y, z, slot, tile, orient)) in stored.parts.into_iter().enumerate() {
            let place = Cell::new(x, y, z).at(slot);
            if !size.contains(place.cell) {
                return error("parts", index, outside(place.cell));
            } else if map.undamaged(place).is_some() {
                return error("parts", index, format!("{place} already holds a part"));
            } else if !map.set(place, Some(Part::new(TileId(tile), orient))) {
                return error(
                    "parts",
                    index,
                    format!("there is no tile {tile}: the map has {}, counted from 0", map.tiles.iter().len()),
                );
            }
        }
        for (index, (x, y, z, slot, damage)) in stored.damage.into_iter().enumerate() {
            let place = Cell::new(x, y, z).at(slot);
            let Some(part) = map.part(place) else {
                return error("damage", index, format!("there is no part at {place}"));
            };
            map.set(place, Some(Part { damage, ..part }));
        }
        let mut grouped = BTreeSet::new();
        for (index, StoredGroup { name, health, parts: rows }) in stored.groups.into_iter().enumerate() {
            let mut parts = BTreeMap::new();
            for (x, y, z, slot, tile) in rows {
                let place = Cell::new(x, y, z).at(slot);
                if !size.contains(place.cell) {
                    return error("groups", index, outside(place.cell));
                } else if map.tiles.get(TileId(tile)).is_none() {
                    return error("groups", index, format!("there is no tile {tile}"));
                } else if parts.insert(place, TileId(tile)).is_some() || !grouped.insert(place) {
                    return error("groups", index, format!("{place} is in a group already"));
                }
            }
            map.push_group(Group { name, health, parts: parts.into_iter().collect() });
        }
        if let Some(index) = stored.markers.iter().position(|marker| !size.contains(marker.cell)) {
            return error("markers", index, outside(stored.markers[index].cell));
        }
        let StoredMap { entities, placed, properties, types, .. } = stored;
        map.data = Arc::new(checked(GameData { types: Arc::new(types), entities, placed, properties }, size)?);
        Ok(Self { layout: stored.layout, markers: stored.markers, origin: stored.origin, ..map })
    }

    /// Writes the map. Equal maps give equal bytes.
    pub fn to_json(&self) -> String {
        let format = if self.groups().is_empty() && !self.has_game_data() { 1 } else { Self::FORMAT };
        let mut text = format!("{{\n\"format\": {format},\n\"size\": {}", json(&self.size));
        if let Some(origin) = &self.origin {
            text += &format!(",\n\"origin\": {}", json(origin));
        }
        write_list(&mut text, "layout", &self.layout);
        write_list(&mut text, "markers", &self.markers);
        write_list(&mut text, "tiles", self.tiles.iter().map(|(_, tile)| tile));
        let parts = self.parts().map(|(at, part)| (at.cell.x, at.cell.y, at.cell.z, at.slot, part.tile, part.orient));
        write_list(&mut text, "parts", parts);
        let damage = self.damage.iter().map(|(at, amount)| (at.cell.x, at.cell.y, at.cell.z, at.slot, amount));
        write_list(&mut text, "damage", damage);
        if !self.groups().is_empty() {
            write_list(&mut text, "groups", self.groups().iter().map(stored_group));
        }
        if format > 1 {
            write_game_data(&mut text, &self.data);
        }
        text + "\n}\n"
    }
}

/// The same with its entities in order, unless one is off the map or a reference is in doubt.
fn checked(mut data: GameData, size: Size) -> Result<GameData, MapError> {
    let mut ids = BTreeSet::new();
    for (index, entity) in data.entities.iter().enumerate() {
        let error = |cause| Err(MapError::Entry { list: "entities", number: index + 1, cause });
        if entity.size.is_some_and(|sides| sides.iter().any(|&side| side < 1)) {
            return error("each side of a box is at least 1".into());
        } else if let Some(cell) = entity.extremes().find(|&cell| !size.contains(cell)) {
            return error(format!("cell {cell} is outside the {size} map"));
        } else if !ids.insert(entity.id) {
            return error(format!("an earlier entity has the id {}", entity.id.0));
        }
    }
    data.entities.sort_by_key(|entity| entity.id);
    match data.dangling_reference() {
        Some(reference) => Err(MapError::Dangling(reference.to_string())),
        None => Ok(data),
    }
}

fn write_game_data(text: &mut String, data: &GameData) {
    if !data.entities.is_empty() {
        write_list(text, "entities", &data.entities);
    }
    if !data.placed.is_empty() {
        write_list(text, "placed", &data.placed);
    }
    if !data.properties.is_empty() {
        text.push_str(&format!(",\n\"properties\": {}", json(&data.properties)));
    }
    if !data.types.is_empty() {
        text.push_str(&format!(",\n\"types\": {}", json(&*data.types)));
    }
}

fn stored_group(group: &Group) -> StoredGroup {
    let parts = group.parts.iter().map(|&(at, tile)| (at.cell.x, at.cell.y, at.cell.z, at.slot, tile.0));
    StoredGroup { name: group.name.clone(), health: group.health, parts: parts.collect() }
}

/// For a map inside another document.
impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredMap::deserialize(deserializer)?;
        let map =
            if stored.format > Self::FORMAT { Err(MapError::Newer(stored.format)) } else { Self::from_stored(stored) };
        map.map_err(serde::de::Error::custom)
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("map data has only keys that JSON allows")
}

fn write_list(text: &mut String, key: &str, items: impl IntoIterator<Item: Serialize>) {
    text.push_str(&format!(",\n\"{key}\": ["));
    for (index, item) in items.into_iter().enumerate() {
        text.push_str(if index == 0 { "\n" } else { ",\n" });
        text.push_str(&json(&item));
    }
    text.push(']');
}

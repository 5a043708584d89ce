//! Brings a map that was made earlier up to date with the project's tiles.

use std::collections::BTreeMap;

use loftworks_voxel::{Map, Tile};

use crate::{Catalogue, Error, Kind};

impl Catalogue {
    /// A map with its tiles as the project now has them, under their present names.
    pub fn refresh(&self, map: &Map) -> Result<Map, Error> {
        // Of a map's tiles that now go by one name, only one can take it.
        let mut renamed: BTreeMap<&str, &str> = BTreeMap::new();
        for (_, Tile { name: old, .. }) in map.tiles().iter() {
            let new = self.index.get(Kind::Tile, old).map_or(old, |tile| &tile.name).as_str();
            if map.tiles().id(new).is_none() && renamed.values().all(|taken| *taken != new) {
                renamed.insert(old, new);
            }
        }
        Ok(map.with_tiles(|name| self.present_tile(map, name, &renamed))?)
    }

    fn present_tile(&self, map: &Map, name: &str, renamed: &BTreeMap<&str, &str>) -> Option<Tile> {
        let present = |name: &str| renamed.get(name).copied().unwrap_or(name).to_owned();
        if self.has(&Kind::Tile.named(present(name))) {
            return self.kit.tiles.get(&present(name)).cloned();
        }
        // A tile that the project has lost stays as the map has it, but what it turns into may have been renamed.
        let mut tile = map.tiles()[map.tiles().id(name)?].clone();
        for link in [&mut tile.destroyed, &mut tile.rubble, &mut tile.opens].into_iter().flatten() {
            *link = present(link);
        }
        Some(tile)
    }
}

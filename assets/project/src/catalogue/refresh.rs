//! Brings a map that was made earlier up to date with the project's tiles.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loftworks_voxel::{Map, Tile};

use crate::{Catalogue, Error, Kind};

impl Catalogue {
    /// A map with its tiles as the project now has them, under their present names.
    pub fn refresh(&self, map: &Map) -> Result<Map, Error> {
        // Of a map's tiles that now go by one name, only one can take it.
        let mut renamed: BTreeMap<&str, String> = BTreeMap::new();
        for (_, Tile { name: old, .. }) in map.tiles().iter() {
            if let Some(new) = self.present_tile_name(old)
                && map.tiles().id(&new).is_none()
                && renamed.values().all(|taken| *taken != new)
            {
                renamed.insert(old, new);
            }
        }
        let mut refreshed = map.with_tiles(|name| self.present_tile(map, name, &renamed))?;
        self.add_property_types(&mut refreshed);
        Ok(refreshed)
    }

    /// A tile may have gained a property since, and a map says what each of its properties means.
    fn add_property_types(&self, map: &mut Map) {
        let used = map.tiles().iter().flat_map(|(_, tile)| tile.properties.keys()).collect();
        let present = self.kit.types.subset(&BTreeSet::new(), &used);
        if !present.is_empty() {
            let types = Arc::make_mut(&mut map.data_mut().types);
            types.properties.extend(present.properties);
            types.tables.extend(present.tables);
        }
    }

    fn present_tile(&self, map: &Map, name: &str, renamed: &BTreeMap<&str, String>) -> Option<Tile> {
        let present = |name: &str| renamed.get(name).map_or(name, String::as_str).to_owned();
        if self.has(&Kind::Tile.named(self.kit.unpainted(&present(name)))) {
            return self.kit.tile(&present(name)).map(Cow::into_owned);
        }
        // A tile that the project has lost stays as the map has it, but what it turns into may have been renamed.
        let mut tile = map.tiles()[map.tiles().id(name)?].clone();
        for link in [&mut tile.destroyed, &mut tile.rubble, &mut tile.opens].into_iter().flatten() {
            *link = present(link);
        }
        Some(tile)
    }
}

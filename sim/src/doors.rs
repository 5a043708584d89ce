//! What an open door becomes when it is shut.

use std::collections::BTreeMap;

use loftworks_voxel::{Cell, Direction, Map, Place, TileId};

use crate::State;

/// The doors as a battle began. Several kinds may open into one tile.
#[derive(Debug, PartialEq)]
pub(crate) struct ShutDoors(BTreeMap<Place, TileId>);

impl ShutDoors {
    pub fn of(map: &Map) -> Self {
        let doors = map.parts().filter(|(_, part)| map.tiles()[part.tile].opens.is_some());
        Self(doors.map(|(place, part)| (place, part.tile)).collect())
    }
}

impl State {
    /// The open doors on one edge of a cell, each with the tile that it has when shut.
    pub(crate) fn open_doors(&self, cell: Cell, direction: Direction) -> Vec<(Place, TileId)> {
        let tiles = self.map.tiles();
        let mut doors = Vec::new();
        for place in direction.side().into_iter().flat_map(|side| Map::edge(cell, side)) {
            let Some(open) = self.map.tile(place) else { continue };
            let mut candidates =
                self.shut_doors.0.get(&place).copied().into_iter().chain(tiles.iter().map(|(id, _)| id));
            let shut = candidates.find(|&shut| tiles[shut].opens.as_ref() == Some(&open.name));
            // A door that looks the same destroyed as open may be either.
            if let Some(shut) = shut.filter(|&shut| tiles[shut].destroyed != tiles[shut].opens) {
                doors.push((place, shut));
            }
        }
        doors
    }
}

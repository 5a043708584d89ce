//! Decoration scattered over the ground.

use std::collections::BTreeSet;

use loftworks_voxel::{Cell, Direction, Map, Seed, Slot, Tile, Tileset};

use crate::field::SeededNoise;
use crate::footprint::footprint;
use crate::stamp::{TileVariants, draw};
use crate::{Choice, Field, Kit, Location, Scatter};

/// A [`Scatter`] with its tiles looked up in one tile set.
#[derive(Debug)]
pub(crate) struct ResolvedScatter {
    choice: Choice,
    variants: Vec<TileVariants>,
    /// By tile, whether it is a floor to scatter on.
    on: Vec<bool>,
    patches: Option<ScatterPatches>,
}

/// The parts of a map where a field exceeds a value.
#[derive(Debug)]
struct ScatterPatches {
    name: String,
    field: Field,
    above: i32,
}

impl ResolvedScatter {
    pub fn new(scatter: &Scatter, location: &Location, kit: &Kit, tiles: &Tileset) -> Self {
        let mut on = vec![false; tiles.iter().len()];
        for name in &scatter.on {
            for tile in TileVariants::new(name, kit, tiles).members() {
                on[tile.index()] = true;
            }
        }
        let patches = scatter.field.as_ref().map(|name| ScatterPatches {
            name: name.clone(),
            field: location.fields[name],
            above: scatter.above.into(),
        });
        Self {
            choice: Choice { chance: scatter.chance, spin: true, ..Choice::tile("") },
            variants: TileVariants::of_each(&scatter.tiles, kit, tiles),
            on,
            patches,
        }
    }
}

pub(crate) fn scatter_all(scatters: &[ResolvedScatter], map: &mut Map, seed: Seed) {
    let marked: BTreeSet<Cell> = map.markers.iter().map(|marker| marker.cell).collect();
    let tiles = map.tiles().clone();
    let size = map.size();
    for (number, scatter) in (0..).zip(scatters) {
        let mut dice = seed.derive(number).dice("scatter");
        let patches = scatter
            .patches
            .as_ref()
            .map(|patches| (SeededNoise::new(&patches.name, patches.field, seed), patches.above));
        for [x, y] in footprint([0, 0], [size.width(), size.depth()]) {
            let cell = Cell::new(x, y, 0);
            let Some((Slot::Floor, floor, _)) = map.tiles_in(cell).next() else { continue };
            if !scatter.on[floor.index()] {
                continue;
            }
            let Some(part) = draw(&tiles, &scatter.choice, &scatter.variants, Slot::Object, &mut dice) else {
                continue;
            };
            if patches.is_some_and(|(noise, above)| noise.at(x, y) <= above) {
                continue;
            }
            let tile = &tiles[part.tile];
            if tile.slot != Slot::Floor && map.tile(cell.at(Slot::Object)).is_some() {
                continue;
            }
            if is_harmless(tile, &tiles[floor]) || (!marked.contains(&cell) && can_be_walked_round(map, cell)) {
                map.set(cell.at(tile.slot), Some(part));
            }
        }
    }
}

/// Whether adding a tile leaves every step as possible as it was.
fn is_harmless(tile: &Tile, floor: &Tile) -> bool {
    match tile.slot {
        Slot::Floor => tile.is_passable() == floor.is_passable() && tile.height == floor.height && !floor.ladder,
        _ => tile.is_passable() && tile.height == 0,
    }
}

/// Whether a cell and the ring round it are flat, open ground under open sky, so that any route through it can go round.
fn can_be_walked_round(map: &Map, cell: Cell) -> bool {
    let is_open = |cell: Cell| {
        let no_walls = map.tiles_in(cell).all(|(slot, tile, _)| slot.side().is_none() && !map.tiles()[tile].ladder);
        let open_sky = (1..map.size().levels()).all(|z| map.tiles_in(Cell { z, ..cell }).next().is_none());
        map.can_stand(cell) && map.standing_height(cell) == 0 && no_walls && open_sky
    };
    is_open(cell) && Direction::ALL.into_iter().all(|direction| is_open(cell + direction.offset()))
}

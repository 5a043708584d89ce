//! Decoration strewn over the ground.

use std::collections::BTreeSet;

use loftworks_voxel::{Cell, Direction, Map, Seed, Slot, Tile, Tileset};

use crate::field::Noise;
use crate::stamp::{Family, draw};
use crate::{Choice, Field, Kit, Location, Scatter};

/// A [`Scatter`] with its tiles looked up in one tile set.
#[derive(Debug)]
pub(crate) struct Strewing {
    choice: Choice,
    families: Vec<Family>,
    /// By tile, whether it is a floor to strew on.
    on: Vec<bool>,
    /// A field's name, the field and the value that it must exceed.
    patches: Option<(String, Field, i32)>,
}

impl Strewing {
    pub fn new(scatter: &Scatter, location: &Location, kit: &Kit, tiles: &Tileset) -> Self {
        let families = |names: &[String]| names.iter().map(|name| Family::new(name, kit, tiles)).collect::<Vec<_>>();
        let mut on = vec![false; tiles.iter().len()];
        families(&scatter.on).iter().flat_map(Family::members).for_each(|tile| on[tile.index()] = true);
        let patches = scatter.field.as_ref().map(|name| (name.clone(), location.fields[name], scatter.above.into()));
        Self {
            choice: Choice { chance: scatter.chance, spin: true, ..Choice::tile("") },
            families: families(&scatter.tiles),
            on,
            patches,
        }
    }
}

pub(crate) fn strew_all(strewings: &[Strewing], map: &mut Map, seed: Seed) {
    let marked: BTreeSet<Cell> = map.markers.iter().map(|marker| marker.cell).collect();
    let (tiles, size) = (map.tiles().clone(), map.size());
    for (number, strewing) in (0..).zip(strewings) {
        let mut dice = seed.derive(number).dice("scatter");
        let patches = strewing.patches.as_ref().map(|(name, field, above)| (Noise::new(name, *field, seed), *above));
        for cell in (0..size.depth()).flat_map(|y| (0..size.width()).map(move |x| Cell::new(x, y, 0))) {
            let Some((Slot::Floor, floor, _)) =
                map.tiles_in(cell).next().filter(|(_, floor, _)| strewing.on[floor.index()])
            else {
                continue;
            };
            let Some(part) = draw(&tiles, &strewing.choice, &strewing.families, Slot::Object, &mut dice) else {
                continue;
            };
            if patches.is_some_and(|(noise, above)| noise.at(cell.x, cell.y) <= above) {
                continue;
            }
            let tile = &tiles[part.tile];
            let is_free = tile.slot == Slot::Floor || map.tile(cell.at(Slot::Object)).is_none();
            if is_free
                && (is_harmless(tile, &tiles[floor]) || (!marked.contains(&cell) && can_be_walked_round(map, cell)))
            {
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

//! Decoration scattered over the ground.

use std::collections::BTreeSet;
use std::sync::Arc;

use loftworks_voxel::{Cell, Dice, Map, Orient, Part, Seed, Slot, Tile, Tileset};

use crate::entities::cells_kept_clear;
use crate::field::SeededNoise;
use crate::footprint::footprint;
use crate::stamp::{Draws, StampBuilder, StampFrame, ThemedStamp, TileNames, TileVariants, appears, lay_instances};
use crate::terrain::Landscape;
use crate::{BLEND_MARK, CellBox, Choice, Field, Kit, Location, Scatter, Section};

/// The most parts of a prefab that is scattered, since it is worked out for each cell that draws it.
pub(crate) const MAX_SCATTERED_PARTS: u64 = 2000;

/// A [`Scatter`] with its tiles and prefabs looked up in one tile set.
#[derive(Debug)]
pub(crate) struct ResolvedScatter {
    choice: Choice,
    items: Vec<ScatterItem>,
    /// By tile, whether it is a floor to scatter on.
    on: Vec<bool>,
    patches: Option<ScatterPatches>,
}

#[derive(Debug)]
enum ScatterItem {
    Tile(TileVariants),
    /// All that have one name or tag.
    Prefabs(Vec<ThemedStamp>),
}

/// What has been drawn for one cell.
enum Scattered<'a> {
    Part(Part),
    Prefab(&'a ThemedStamp, Orient, Seed),
}

/// The parts of a map where a field exceeds a value.
#[derive(Debug)]
struct ScatterPatches {
    name: String,
    field: Field,
    above: i32,
}

/// The prefabs that a word in a scatter's list means: none if a tile has that name.
pub(crate) fn scattered_prefabs<'a>(word: &str, kit: &'a Kit) -> Vec<&'a Arc<Section>> {
    if kit.tile(word).is_some() { Vec::new() } else { kit.prefabs_called(word) }
}

impl ResolvedScatter {
    /// Every tile that a row can put on a map.
    pub fn tile_names<'a>(scatter: &Scatter, kit: &'a Kit, builder: &mut StampBuilder<'a>) -> TileNames {
        let mut names = TileNames::new();
        for word in &scatter.tiles {
            names.extend(kit.with_variants(word).map(str::to_owned));
            for prefab in scattered_prefabs(word, kit) {
                let own = builder.tiles_of_prefab(prefab);
                names.extend(builder.themed(&own, &prefab.themes));
            }
        }
        names
    }

    pub fn new<'a>(
        scatter: &Scatter,
        location: &Location,
        kit: &'a Kit,
        builder: &mut StampBuilder<'a>,
        tiles: &Tileset,
    ) -> Self {
        let floors: BTreeSet<&str> = scatter.on.iter().flat_map(|name| kit.with_variants(name)).collect();
        let is_floor = |tile: &Tile| {
            // What is scattered may be a floor, which would break an edge between two grounds.
            floors.contains(tile.name.as_str())
                || (floors.contains(kit.unpainted(&tile.name)) && !tile.name.contains(BLEND_MARK))
        };
        let mut items = Vec::new();
        for word in &scatter.tiles {
            let prefabs = scattered_prefabs(word, kit);
            items.push(if prefabs.is_empty() {
                ScatterItem::Tile(TileVariants::new(word, kit, tiles))
            } else {
                ScatterItem::Prefabs(
                    prefabs.into_iter().map(|prefab| builder.prefab_stamp(prefab, &[], tiles)).collect(),
                )
            });
        }
        let patches = scatter.field.as_ref().map(|name| ScatterPatches {
            name: name.clone(),
            field: location.fields[name],
            above: scatter.above.into(),
        });
        Self {
            choice: Choice { chance: scatter.chance, spin: true, ..Choice::tile("") },
            items,
            on: tiles.iter().map(|(_, tile)| is_floor(tile)).collect(),
            patches,
        }
    }

    /// The height of its tallest prefab.
    pub fn levels(&self) -> i32 {
        let mut levels = 1;
        for item in &self.items {
            if let ScatterItem::Prefabs(prefabs) = item {
                levels = prefabs.iter().map(|prefab| prefab.size().z).fold(levels, i32::max);
            }
        }
        levels
    }

    fn is_on_its_floor(&self, map: &Map, cell: Cell) -> bool {
        matches!(map.tiles_in(cell).next(), Some((Slot::Floor, floor, _)) if self.on.get(floor.index()) == Some(&true))
    }

    fn draw(&self, tiles: &Tileset, dice: &mut Dice) -> Option<Scattered<'_>> {
        if !appears(self.choice.chance, dice) {
            return None;
        }
        Some(match dice.pick(&self.items)? {
            ScatterItem::Tile(variants) => Scattered::Part(variants.draw(tiles, &self.choice, Slot::Object, dice)?),
            ScatterItem::Prefabs(prefabs) => {
                Scattered::Prefab(dice.pick(prefabs)?, Orient::ALL[dice.index(8)], Seed(dice.below(u64::MAX)))
            }
        })
    }
}

pub(crate) fn scatter_all(scatters: &[ResolvedScatter], map: &mut Map, seed: Seed, landscape: Option<&Landscape<'_>>) {
    let mut marked: BTreeSet<Cell> = map.markers.iter().map(|marker| marker.cell).collect();
    marked.extend(cells_kept_clear(map.entities(), map.data_types()));
    let size = map.size();
    let mut ground = ScatteredGround { map, marked };
    for (number, scatter) in (0..).zip(scatters) {
        let mut dice = seed.derive(number).dice("scatter");
        let patches = scatter
            .patches
            .as_ref()
            .map(|patches| (SeededNoise::new(&patches.name, patches.field, seed), patches.above));
        for [x, y] in footprint([0, 0], [size.width(), size.depth()]) {
            let cell = Cell::new(x, y, landscape.map_or(0, |landscape| landscape.level([x, y])));
            if !scatter.is_on_its_floor(ground.map, cell) {
                continue;
            }
            let Some(drawn) = scatter.draw(ground.map.tiles(), &mut dice) else { continue };
            if patches.is_some_and(|(noise, above)| noise.at(x, y) <= above) {
                continue;
            }
            match drawn {
                Scattered::Part(part) => ground.add_part(cell, part),
                Scattered::Prefab(prefab, orient, seed) => ground.add_prefab(scatter, cell, prefab, orient, seed),
            }
        }
    }
}

/// A map that takes what is scattered only where it blocks no route, marker or entity.
struct ScatteredGround<'a> {
    map: &'a mut Map,
    marked: BTreeSet<Cell>,
}

impl ScatteredGround<'_> {
    fn add_part(&mut self, cell: Cell, part: Part) {
        let tile = &self.map.tiles()[part.tile];
        let place = cell.at(tile.slot);
        let Some(floor) = self.map.tile(cell.at(Slot::Floor)) else { return };
        if tile.slot != Slot::Floor && self.map.tile(cell.at(Slot::Object)).is_some() {
            return;
        }
        if is_harmless(tile, floor) || self.can_be_walked_round(CellBox::between(cell, cell)) {
            self.map.set(place, Some(part));
        }
    }

    /// Its middle goes on the cell, and all that it stands on must be the row's floors.
    fn add_prefab(
        &mut self,
        scatter: &ResolvedScatter,
        middle: Cell,
        prefab: &ThemedStamp,
        orient: Orient,
        seed: Seed,
    ) {
        let [width, depth] = prefab.extent(orient);
        let corner = Cell::new(middle.x - (width - 1) / 2, middle.y - (depth - 1) / 2, middle.z);
        let plot = CellBox::between(corner, Cell::new(corner.x + width - 1, corner.y + depth - 1, middle.z));
        if !plot.cells().all(|cell| self.map.size().contains(cell) && self.has_open_sky(cell)) {
            return;
        }
        let instances = prefab.instances(StampFrame::new(corner, orient, prefab.section().size), Draws::Random(seed));
        let cells = instances.iter().flat_map(|one| one.choices().map(|(place, _)| one.frame.cell(place.cell)));
        let feet: Vec<Cell> = cells.filter(|cell| cell.z == middle.z).collect();
        let stands_on_its_floors = feet.iter().all(|&cell| scatter.is_on_its_floor(self.map, cell));
        if stands_on_its_floors && CellBox::around(feet).is_none_or(|feet| self.can_be_walked_round(feet)) {
            let earlier = self.map.entities().len();
            lay_instances(&instances, self.map, None);
            self.marked.extend(cells_kept_clear(&self.map.entities()[earlier..], self.map.data_types()));
            self.marked.extend(instances.iter().flat_map(|one| one.markers()).map(|marker| marker.cell));
        }
    }

    fn has_open_sky(&self, cell: Cell) -> bool {
        (cell.z + 1..self.map.size().levels()).all(|z| self.map.tiles_in(Cell { z, ..cell }).next().is_none())
    }

    /// Whether some unmarked cells and the ring round them are flat, open ground under open sky, so that any route
    /// through them can go round.
    fn can_be_walked_round(&self, cells: CellBox) -> bool {
        let map = &*self.map;
        let is_open = |cell: Cell| {
            let no_walls = map.tiles_in(cell).all(|(slot, tile, _)| slot.side().is_none() && !map.tiles()[tile].ladder);
            map.can_stand(cell) && map.standing_height(cell) == 0 && no_walls && self.has_open_sky(cell)
        };
        cells.cells().all(|cell| !self.marked.contains(&cell)) && cells.with_ring().cells().all(is_open)
    }
}

/// Whether adding a tile leaves every step as possible as it was.
fn is_harmless(tile: &Tile, floor: &Tile) -> bool {
    match tile.slot {
        Slot::Floor => tile.is_passable() == floor.is_passable() && tile.height == floor.height && !floor.ladder,
        _ => tile.is_passable() && tile.height == 0,
    }
}

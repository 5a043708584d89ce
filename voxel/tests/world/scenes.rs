//! Small maps to test on.

use loftworks_voxel::*;

pub const FLOOR: Shape = Shape::layer(0);
pub const WALL: Shape = Shape::from_bits(0x000f_000f_000f_000f);
pub const WINDOW: Shape = Shape::from_bits(0x0009_0009_000f_000f);
pub const LOW_WALL: Shape = Shape::from_bits(0x0000_0000_000f_000f);
pub const PILLAR: Shape = Shape::from_bits(0x0660_0660_0660_0660);
pub const BULLET: DamageType = DamageType(1);

fn tile(name: &str, slot: Slot, shape: Shape, more: impl FnOnce(&mut Tile)) -> Tile {
    let mut tile = Tile::new(name, slot, shape);
    more(&mut tile);
    tile
}

fn breaks(tile: &mut Tile, health: u32, into: Option<&str>) {
    tile.health = Some(health);
    tile.destroyed = into.map(str::to_owned);
}

pub fn tiles() -> Tileset {
    use Slot::{Floor, North, Object};
    let bomb = Some(Blast::new(100, 3, BULLET));
    let tiles = vec![
        tile("steel", North, WALL, |tile| tile.supportive = true),
        tile("brick", North, WALL, |tile| {
            breaks(tile, 40, Some("cracked"));
            tile.supportive = true;
        }),
        tile("cracked", North, WALL, |tile| {
            breaks(tile, 20, Some("rubble"));
            tile.supportive = true;
        }),
        tile("rubble", Object, FLOOR, |tile| {
            tile.height = 3;
            tile.cost = Some(2);
        }),
        tile("padded", North, WALL, |tile| {
            breaks(tile, 40, None);
            tile.takes = [(BULLET, 50)].into();
        }),
        tile("glass", North, WALL, |tile| {
            breaks(tile, 10, Some("window"));
            tile.see_through = true;
        }),
        tile("window", North, WINDOW, |tile| {
            breaks(tile, 30, None);
            tile.opening = true;
        }),
        tile("holed", North, WALL & !Shape::from_bits(1 << 34), |_| {}),
        tile("low_wall", North, LOW_WALL, |_| {}),
        tile("ping", North, WALL, |tile| {
            breaks(tile, 10, Some("pong"));
            tile.explosive = bomb;
        }),
        tile("pong", North, WALL, |tile| {
            breaks(tile, 10, Some("ping"));
            tile.explosive = bomb;
        }),
        tile("door", North, WALL, |tile| tile.opens = Some("doorway".into())),
        tile("doorway", North, Shape::from_bits(0x0009_0009_0009_0009), |_| {}),
        tile("ladder", North, Shape::EMPTY, |tile| tile.ladder = true),
        tile("slab", Floor, FLOOR, |tile| {
            breaks(tile, 50, Some("rubble"));
            tile.supportive = true;
            tile.span = 2;
        }),
        tile("deck", Floor, FLOOR, |tile| {
            tile.anchored = true;
            tile.supportive = true;
        }),
        tile("lift", Floor, FLOOR, |tile| {
            tile.anchored = true;
            tile.ladder = true;
        }),
        tile("shallows", Floor, FLOOR, |tile| tile.cost = Some(10)),
        tile("deep_water", Floor, FLOOR, |tile| tile.passable = Some(false)),
        tile("post", Object, PILLAR, |tile| {
            breaks(tile, 30, None);
            tile.supportive = true;
        }),
        tile("crate", Object, PILLAR, |tile| breaks(tile, 15, None)),
        tile("barrel", Object, PILLAR, |tile| {
            breaks(tile, 10, None);
            tile.explosive = bomb;
        }),
        tile("hedge", Object, Shape::FULL, |tile| tile.foliage = true),
        tile("low_stair", Object, FLOOR, |tile| tile.height = 8),
        tile("high_stair", Object, FLOOR | Shape::layer(1), |tile| tile.height = 16),
    ];
    Tileset::new(tiles).unwrap()
}

/// A map from lines such as "brick 2,0,0 west". The slot may be left out for floors and objects.
pub fn scene([width, depth, levels]: [i32; 3], parts: &[&str]) -> Map {
    let mut map = Map::new(Size::new(width, depth, levels).unwrap(), tiles());
    for part in parts {
        add(&mut map, part);
    }
    map
}

pub fn add(map: &mut Map, part: &str) {
    let words: Vec<&str> = part.split(' ').collect();
    let tile = map.tiles().id(words[0]).unwrap();
    let slot = words.get(2).map_or(map.tiles()[tile].slot, |slot| slot.parse().unwrap());
    let orient = slot.side().map_or(Orient::IDENTITY, |side| Orient::between(Side::North, side));
    let numbers: Vec<i32> = words[1].split(',').map(|number| number.parse().unwrap()).collect();
    assert!(map.set(cell(numbers[0], numbers[1], numbers[2]).at(slot), Some(Part::new(tile, orient))));
}

pub fn cell(x: i32, y: i32, z: i32) -> Cell {
    Cell::new(x, y, z)
}

pub fn point(x: f64, y: f64, z: f64) -> Point {
    Point::from_cells([x, y, z]).unwrap()
}

/// Every part, in the form that [`scene`] reads, with its slot.
pub fn contents(map: &Map) -> Vec<String> {
    map.parts().map(|(place, part)| format!("{} {} {}", map.tiles()[part.tile].name, place.cell, place.slot)).collect()
}

/// Fills about `percent` of the slots with any tile that belongs in them.
pub fn random_map(dice: &mut Dice, size: [i32; 3], tiles: Tileset, percent: u32) -> Map {
    let mut map = Map::new(Size::new(size[0], size[1], size[2]).unwrap(), tiles.clone());
    let ids: Vec<TileId> = tiles.iter().map(|(id, _)| id).collect();
    for cell in map.size().cells() {
        for _ in Slot::ALL {
            if dice.chance(percent) {
                let part = Part::new(*dice.pick(&ids).unwrap(), Orient::ALL[dice.index(8)]);
                map.set(cell.at(part.orient.slot(tiles[part.tile].slot)), Some(part));
            }
        }
    }
    map
}

/// The whole map turned.
pub fn turned(map: &Map, orient: Orient) -> Map {
    let plan = map.size().vector().truncate();
    let extent = orient.extent(plan);
    let mut turned = Map::new(Size::new(extent.x, extent.y, map.size().levels()).unwrap(), map.tiles().clone());
    for (place, part) in map.parts() {
        let cell = Cell::from(orient.square(place.cell.vector(), plan));
        turned.set(cell.at(orient.slot(place.slot)), Some(Part::new(part.tile, part.orient.then(orient))));
    }
    turned
}

//! An isometric TMX map. Each level has a layer of floors, and an object layer of the other parts in draw order.

mod entities;
mod properties;
mod types;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use glam::{IVec2, Vec2};
use loftworks_assets::Sprite;
use loftworks_voxel::{Cell, Direction, Map, Medium, Orient, Part, Slot, TileId};

use self::properties::{MAP_KEYS, TILE_KEYS};
use super::atlas::Atlas;
use super::encode::encode;
use super::packing::rectangles;
use super::xml::XmlWriter;
use super::{ExportError, Exported, MapWithArt, parts_in_draw_order};

/// The keys of the tile fields that it writes.
#[rustfmt::skip]
pub(super) const FIELDS: &[&str] = &[
    "shape", "art", "sprite", "slot", "see_through", "foliage", "health", "destroyed", "explosive.power",
    "explosive.radius", "supportive", "span", "anchored", "height", "passable", "cost", "opens", "ladder", "properties",
];

/// The map's tiles as they are turned, and what they can become, since a game that breaks a part needs that too.
pub(super) fn sprites(source: &MapWithArt<'_>) -> BTreeSet<(TileId, Orient)> {
    let tiles = source.map.tiles();
    let mut sprites = source.used.clone();
    let mut pending: Vec<_> = sprites.iter().copied().collect();
    while let Some((tile, orient)) = pending.pop() {
        for next in tiles[tile].successors().filter_map(|(_, name)| tiles.id(name)) {
            if sprites.insert((next, orient)) {
                pending.push((next, orient));
            }
        }
    }
    sprites
}

pub(super) fn export(source: &MapWithArt<'_>, path: &Path) -> Result<Exported, ExportError> {
    let image_path = path.with_extension("tiles.png");
    let Some(image_name) = image_path.file_name().and_then(|name| name.to_str()) else {
        return Err(ExportError::NameNotUnicode(path.to_owned()));
    };
    let sprites: Vec<_> = sprites(source).into_iter().collect();
    let atlas = Atlas::new(source, &sprites)?;
    let numbers = sprites.into_iter().zip(0..).collect();
    let document = encode(|out| {
        let xml = XmlWriter::new(out)?;
        // The entities have the first IDs.
        let objects = source.map.entities().len();
        TmxWriter { xml, map: source.map, atlas: &atlas, numbers: &numbers, layers: 0, objects }.write(image_name)
    })?;
    let mut exported = Exported::of([(path.to_owned(), document), (image_path, atlas.to_png()?)]);
    if !source.map.data_types().is_empty() {
        let types = encode(|out| Ok(serde_json::to_writer_pretty(out, &types::custom_types(source))?))?;
        exported.files.push((path.with_extension("types.json"), types));
    }
    exported.notes = properties::notes(source.map);
    exported.notes.extend(atlas.note(source));
    Ok(exported)
}

/// Above the ID of every layer, and of every object.
fn next_ids(map: &Map) -> [usize; 2] {
    let parts = map.parts().filter(|(place, _)| place.slot != Slot::Floor).count();
    let objects = parts + map.markers.len() + map.layout.len() + map.entities().len() + map.placed_sections().len();
    [4 * map.size().levels() as usize + 2, objects + 1]
}

struct TmxWriter<'a> {
    xml: XmlWriter<'a>,
    map: &'a Map,
    atlas: &'a Atlas<'a>,
    /// Each sprite's number in the tile set.
    numbers: &'a BTreeMap<(TileId, Orient), usize>,
    /// How many have been written, which gives each its ID.
    layers: usize,
    objects: usize,
}

impl TmxWriter<'_> {
    /// The height of a cell's diamond, in which Tiled measures objects' positions along both axes.
    fn side(&self) -> i32 {
        16 * self.atlas.zoom
    }

    fn write(mut self, image: &str) -> io::Result<()> {
        let [next_layer, next_object] = next_ids(self.map);
        let size = self.map.size();
        self.xml.open(
            "map",
            &[
                ("version", &"1.8"),
                ("orientation", &"isometric"),
                ("renderorder", &"right-down"),
                ("width", &size.width()),
                ("height", &size.depth()),
                ("tilewidth", &(2 * self.side())),
                ("tileheight", &self.side()),
                ("infinite", &0),
                ("nextlayerid", &next_layer),
                ("nextobjectid", &next_object),
            ],
        )?;
        self.xml.open("properties", &[])?;
        self.property("levels", "int", size.levels())?;
        if let Some(origin) = &self.map.origin {
            self.property("location", "string", &origin.location)?;
            self.property("seed", "string", origin.seed)?;
        }
        self.own_properties(self.map.properties(), MAP_KEYS)?;
        self.xml.close()?;
        self.tile_set(image)?;
        for level in 0..size.levels() {
            self.floors(level)?;
            self.walls_and_objects(level)?;
            self.markers(level)?;
            self.entities(level)?;
        }
        // Tiled sizes its canvas by the layers' offsets, so without this it would crop the top level's sprites.
        self.open_object_layer("Sky", size.levels(), true)?;
        self.xml.close()?;
        self.xml.close()
    }

    fn property(&mut self, name: &str, kind: &str, value: impl ToString) -> io::Result<()> {
        self.xml.empty("property", &[("name", &name), ("type", &kind), ("value", &value)])
    }

    fn tile_set(&mut self, image: &str) -> io::Result<()> {
        let &Atlas { columns, rows, frame, inset, .. } = self.atlas;
        let size = self.atlas.size();
        self.xml.open(
            "tileset",
            &[
                ("firstgid", &1),
                ("name", &"Loftworks"),
                ("tilewidth", &frame.x),
                ("tileheight", &frame.y),
                ("tilecount", &(rows * columns)),
                ("columns", &columns),
                ("objectalignment", &"bottom"),
            ],
        )?;
        self.xml
            .empty("tileoffset", &[("x", &-inset.x), ("y", &(frame.y - inset.y - Sprite::SIZE.y * self.atlas.zoom))])?;
        self.xml
            .empty("grid", &[("orientation", &"isometric"), ("width", &(2 * self.side())), ("height", &self.side())])?;
        self.xml.empty("image", &[("source", &image), ("width", &size.x), ("height", &size.y)])?;
        for (&(tile, orient), number) in self.numbers {
            self.xml.open("tile", &[("id", number)])?;
            self.tile_properties(tile, orient)?;
            self.collision(tile, orient)?;
            self.xml.close()?;
        }
        self.xml.close()
    }

    fn tile_properties(&mut self, id: TileId, orient: Orient) -> io::Result<()> {
        let tile = &self.map.tiles()[id];
        self.xml.open("properties", &[])?;
        self.property("name", "string", &tile.name)?;
        self.property("orient", "int", orient.number())?;
        self.property("slot", "string", orient.slot(tile.slot))?;
        self.property("shape", "string", format!("{:016x}", orient.shape(tile.shape).bits()))?;
        self.property("stops_shots", "bool", tile.stops(Medium::Shot))?;
        self.property("stops_sight", "bool", tile.stops(Medium::Sight))?;
        if let Some(health) = tile.health {
            self.property("health", "int", health)?;
        }
        if let Some(number) = self.number_of(tile.destroyed.as_deref(), orient) {
            self.property("destroyed", "int", number)?;
        }
        if let Some(number) = self.number_of(tile.opens.as_deref(), orient) {
            self.property("opens", "int", number)?;
        }
        if let Some(blast) = tile.explosive {
            self.property("blast_power", "int", blast.power)?;
            self.property("blast_radius", "int", blast.radius)?;
        }
        self.property("supportive", "bool", tile.supportive)?;
        self.property("span", "int", tile.span)?;
        self.property("anchored", "bool", tile.anchored)?;
        self.property("passable", "bool", tile.is_passable())?;
        self.property("cost", "int", tile.walking_cost())?;
        self.property("height", "int", tile.height)?;
        self.property("ladder", "bool", tile.ladder)?;
        self.own_properties(&tile.properties, TILE_KEYS)?;
        self.xml.close()
    }

    /// What stops walkers, from above. Tiled measures it on the tile's grid, as it does objects on the map's.
    fn collision(&mut self, id: TileId, orient: Orient) -> io::Result<()> {
        let tile = &self.map.tiles()[id];
        if tile.is_passable() {
            return Ok(());
        }
        let mut rows = vec![0; 4];
        for voxel in orient.shape(tile.shape).voxels() {
            rows[voxel.y as usize] |= 1 << voxel.x;
        }
        self.xml.open("objectgroup", &[("draworder", &"index")])?;
        for (id, (corner, size)) in (1..).zip(rectangles(rows)) {
            let [at, size] = [corner * self.side() / 4, size * self.side() / 4];
            self.xml
                .empty("object", &[("id", &id), ("x", &at.x), ("y", &at.y), ("width", &size.x), ("height", &size.y)])?;
        }
        self.xml.close()
    }

    fn number_of(&self, tile: Option<&str>, orient: Orient) -> Option<usize> {
        self.numbers.get(&(self.map.tiles().id(tile?)?, orient)).copied()
    }

    fn gid(&self, part: Part) -> usize {
        self.numbers[&(part.tile, part.orient)] + 1
    }

    fn floors(&mut self, level: i32) -> io::Result<()> {
        let size = self.map.size();
        let mut csv = String::new();
        for y in 0..size.depth() {
            csv.push('\n');
            for x in 0..size.width() {
                match self.map.part(Cell::new(x, y, level).at(Slot::Floor)) {
                    Some(floor) => csv += &self.gid(floor).to_string(),
                    None => csv.push('0'),
                }
                csv.push(',');
            }
        }
        csv.pop();
        csv.push('\n');
        self.layers += 1;
        self.xml.open(
            "layer",
            &[
                ("id", &self.layers),
                ("name", &format!("Level {level} floors")),
                ("width", &size.width()),
                ("height", &size.depth()),
                ("offsetx", &0),
                ("offsety", &(-self.atlas.rise * level)),
            ],
        )?;
        self.xml.open("data", &[("encoding", &"csv")])?;
        self.xml.text(&csv)?;
        self.xml.close()?;
        self.xml.close()
    }

    fn open_object_layer(&mut self, name: &str, level: i32, is_visible: bool) -> io::Result<()> {
        self.open_moved_layer(name, IVec2::new(0, -self.atlas.rise * level), is_visible)
    }

    fn open_moved_layer(&mut self, name: &str, offset: IVec2, is_visible: bool) -> io::Result<()> {
        self.layers += 1;
        self.xml.open(
            "objectgroup",
            &[
                ("id", &self.layers),
                ("name", &name),
                ("draworder", &"index"),
                ("visible", &u8::from(is_visible)),
                ("offsetx", &offset.x),
                ("offsety", &offset.y),
            ],
        )
    }

    fn walls_and_objects(&mut self, level: i32) -> io::Result<()> {
        // Phaser projects a layer's offset, and Tiled does not, so each object is raised by itself.
        let raised_by = self.atlas.rise * level;
        // It also hangs floors from their tops. Moving the layer right and its objects left changes nothing in Tiled,
        // and in Phaser lowers them as far as the floors.
        let overhang = self.atlas.frame.y - self.side();
        self.open_moved_layer(&format!("Level {level} parts"), IVec2::new(2 * overhang, 0), true)?;
        self.xml.open("properties", &[])?;
        self.property("level", "int", level)?;
        self.property("raised_by", "int", raised_by)?;
        self.xml.close()?;
        let frame = self.atlas.frame;
        // An object hangs from its cell's near corner, already centred, so the tile set's offset is undone.
        let undo = Vec2::new(0.5, -0.5) * (self.atlas.inset.x - 2 * overhang) as f32;
        for (place, part) in parts_in_draw_order(self.map, level).filter(|(place, _)| place.slot != Slot::Floor) {
            let at = ((place.cell.vector().truncate() + 1) * self.side() - raised_by).as_vec2() + undo;
            self.objects += 1;
            let attributes: [(&str, &dyn ToString); _] = [
                ("id", &self.objects),
                ("gid", &self.gid(part)),
                ("x", &at.x),
                ("y", &at.y),
                ("width", &frame.x),
                ("height", &frame.y),
            ];
            let group = self.map.group_number(place);
            if part.damage == 0 && group.is_none() {
                self.xml.empty("object", &attributes)?;
                continue;
            }
            self.xml.open("object", &attributes)?;
            self.xml.open("properties", &[])?;
            if part.damage > 0 {
                self.property("damage", "int", part.damage)?;
            }
            if let Some(number) = group {
                let group = &self.map.groups()[number];
                self.property("group", "int", number)?;
                self.property("group_name", "string", &group.name)?;
                if let Some(health) = group.health {
                    self.property("group_health", "int", health)?;
                }
            }
            self.xml.close()?;
            self.xml.close()?;
        }
        self.xml.close()
    }

    fn markers(&mut self, level: i32) -> io::Result<()> {
        let markers: Vec<_> = self.map.markers.iter().filter(|marker| marker.cell.z == level).collect();
        let placements: Vec<_> = self.map.layout.iter().filter(|placement| placement.level == level).collect();
        if markers.is_empty() && placements.is_empty() {
            return Ok(());
        }
        self.open_object_layer(&format!("Level {level} markers"), level, false)?;
        for marker in markers {
            self.point(marker.kind.name(), marker.kind.name(), marker.cell.vector().truncate(), marker.facing)?;
        }
        for placement in placements {
            self.point("section", &placement.section, placement.at.into(), None)?;
        }
        self.xml.close()
    }

    fn point(&mut self, kind: &str, name: &str, column: IVec2, facing: Option<Direction>) -> io::Result<()> {
        let at = column * self.side() + self.side() / 2;
        self.objects += 1;
        self.xml
            .open("object", &[("id", &self.objects), ("name", &name), ("type", &kind), ("x", &at.x), ("y", &at.y)])?;
        if let Some(facing) = facing {
            self.xml.open("properties", &[])?;
            self.property(entities::FACING, "string", facing.name())?;
            self.xml.close()?;
        }
        self.xml.empty("point", &[])?;
        self.xml.close()
    }
}

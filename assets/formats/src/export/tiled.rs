//! An isometric TMX map. Each level has a layer of floors, and an object layer of the other parts in draw order.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use glam::{IVec2, Vec2};
use loftworks_assets::{Error, Sprite};
use loftworks_voxel::{Cell, Medium, Orient, Part, Place, Slot, TileId};
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::atlas::Atlas;
use super::{Exported, Subject, cannot_encode, to_png};

/// A cell's diamond. Tiled measures objects' positions along both axes in its height.
const DIAMOND: IVec2 = IVec2::new(32, 16);

type Writer = quick_xml::Writer<Vec<u8>>;
type Attributes<'a> = &'a [(&'a str, &'a dyn ToString)];

/// XML has no way to write most control characters.
fn printable(value: &dyn ToString) -> String {
    value.to_string().replace(|mark: char| mark.is_control() || matches!(mark, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

fn start<'a>(xml: &'a mut Writer, name: &'a str, attributes: Attributes<'_>) -> quick_xml::ElementWriter<'a, Vec<u8>> {
    let element = xml.create_element(name);
    attributes.iter().fold(element, |element, (key, value)| element.with_attribute((*key, printable(*value).as_str())))
}

fn leaf(xml: &mut Writer, name: &str, attributes: Attributes<'_>) -> io::Result<()> {
    start(xml, name, attributes).write_empty().map(drop)
}

fn nest(
    xml: &mut Writer,
    name: &str,
    attributes: Attributes<'_>,
    inner: impl FnOnce(&mut Writer) -> io::Result<()>,
) -> io::Result<()> {
    start(xml, name, attributes).write_inner_content(inner).map(drop)
}

/// Each with its name, its type and its value, unless it has none.
fn properties(xml: &mut Writer, all: &[(&str, &str, Option<String>)]) -> io::Result<()> {
    nest(xml, "properties", &[], |xml| {
        let mut present = all.iter().filter_map(|(name, kind, value)| Some((name, kind, value.as_ref()?)));
        present.try_for_each(|(name, kind, value)| {
            leaf(xml, "property", &[("name", name), ("type", kind), ("value", value)])
        })
    })
}

fn text(value: impl ToString) -> Option<String> {
    Some(value.to_string())
}

struct Tmx<'a> {
    subject: Subject<'a>,
    atlas: Atlas,
    /// Each sprite's number in the tile set.
    numbers: BTreeMap<(TileId, Orient), usize>,
    layers: usize,
    objects: usize,
}

pub(super) fn export(subject: Subject<'_>, path: &Path) -> Result<Exported, Error> {
    let mut sprites = subject.used();
    // A game that breaks a part needs what it becomes, turned the same way.
    let tiles = subject.map.tiles();
    let mut pending: Vec<_> = sprites.iter().copied().collect();
    while let Some((tile, orient)) = pending.pop() {
        let successors = tiles[tile].successors().filter_map(|(_, name)| Some((tiles.id(name)?, orient)));
        pending.extend(successors.filter(|&next| sprites.insert(next)));
    }
    let sprites: Vec<_> = sprites.into_iter().collect();
    let atlas = Atlas::new(subject, &sprites)?;
    let (image, picture) = (path.with_extension("tiles.png"), to_png(&atlas.picture)?);
    let image_name = image.file_name().and_then(|name| name.to_str());
    let image_name = image_name.ok_or_else(|| cannot_encode(format!("{} has no name in Unicode", path.display())))?;
    let mut tmx = Tmx { subject, atlas, numbers: sprites.into_iter().zip(0..).collect(), layers: 0, objects: 0 };
    let document = tmx.write(image_name).map_err(cannot_encode)?;
    Ok(Exported::of([(path.to_owned(), document), (image, picture)]))
}

impl Tmx<'_> {
    fn write(&mut self, image: &str) -> io::Result<Vec<u8>> {
        let (map, parts) = (self.subject.map, self.subject.parts_in_draw_order());
        let (size, mut xml) = (map.size(), Writer::new_with_indent(Vec::new(), b' ', 1));
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let attributes: Attributes<'_> = &[
            ("version", &"1.8"),
            ("orientation", &"isometric"),
            ("renderorder", &"right-down"),
            ("width", &size.width()),
            ("height", &size.depth()),
            ("tilewidth", &DIAMOND.x),
            ("tileheight", &DIAMOND.y),
            ("infinite", &0),
        ];
        nest(&mut xml, "map", attributes, |xml| {
            let origin = map.origin.as_ref();
            let (location, seed) = (origin.and_then(|one| text(&one.location)), origin.and_then(|one| text(one.seed)));
            properties(
                xml,
                &[("levels", "int", text(size.levels())), ("location", "string", location), ("seed", "string", seed)],
            )?;
            self.tile_set(xml, image)?;
            for level in 0..size.levels() {
                let on_level = || parts.iter().copied().filter(move |(place, _)| place.cell.z == level);
                self.floors(xml, level, on_level().filter(|(place, _)| place.slot == Slot::Floor))?;
                self.walls_and_objects(xml, level, on_level().filter(|(place, _)| place.slot != Slot::Floor))?;
                self.markers(xml, level)?;
            }
            // Tiled sizes its canvas by the layers' offsets, so without this it would crop the top level's sprites.
            self.group(xml, "Sky", size.levels(), true, |_, _| Ok(()))
        })?;
        Ok(xml.into_inner())
    }

    fn tile_set(&self, xml: &mut Writer, image: &str) -> io::Result<()> {
        let Atlas { picture, columns, frame, inset } = &self.atlas;
        let attributes: Attributes<'_> = &[
            ("firstgid", &1),
            ("name", &"Loftworks"),
            ("tilewidth", &frame.x),
            ("tileheight", &frame.y),
            ("tilecount", &(picture.height() as i32 / frame.y * columns)),
            ("columns", columns),
            ("objectalignment", &"bottom"),
        ];
        nest(xml, "tileset", attributes, |xml| {
            leaf(xml, "tileoffset", &[("x", &-inset.x), ("y", &(frame.y - inset.y - Sprite::SIZE.y))])?;
            leaf(xml, "image", &[("source", &image), ("width", &picture.width()), ("height", &picture.height())])?;
            self.numbers.iter().try_for_each(|(&(tile, orient), number)| {
                nest(xml, "tile", &[("id", number)], |xml| self.tile_properties(xml, tile, orient))
            })
        })
    }

    fn tile_properties(&self, xml: &mut Writer, id: TileId, orient: Orient) -> io::Result<()> {
        let tiles = self.subject.map.tiles();
        let tile = &tiles[id];
        let number = |name: &Option<String>| self.numbers.get(&(tiles.id(name.as_ref()?)?, orient)).and_then(text);
        properties(
            xml,
            &[
                ("name", "string", text(&tile.name)),
                ("orient", "int", text(orient.number())),
                ("slot", "string", text(orient.slot(tile.slot))),
                ("shape", "string", text(format!("{:016x}", orient.shape(tile.shape).bits()))),
                ("stops_shots", "bool", text(tile.stops(Medium::Shot))),
                ("stops_sight", "bool", text(tile.stops(Medium::Sight))),
                ("health", "int", tile.health.and_then(text)),
                ("destroyed", "int", number(&tile.destroyed)),
                ("opens", "int", number(&tile.opens)),
                ("blast_power", "int", tile.explosive.as_ref().and_then(|blast| text(blast.power))),
                ("blast_radius", "int", tile.explosive.as_ref().and_then(|blast| text(blast.radius))),
                ("supportive", "bool", text(tile.supportive)),
                ("span", "int", text(tile.span)),
                ("anchored", "bool", text(tile.anchored)),
                ("passable", "bool", text(tile.is_passable())),
                ("cost", "int", text(tile.walking_cost())),
                ("height", "int", text(tile.height)),
                ("ladder", "bool", text(tile.ladder)),
            ],
        )
    }

    fn gid(&self, part: Part) -> usize {
        self.numbers[&(part.tile, part.orient)] + 1
    }

    fn floors(&mut self, xml: &mut Writer, level: i32, floors: impl Iterator<Item = (Place, Part)>) -> io::Result<()> {
        let size = self.subject.map.size();
        let mut gids = vec![0; (size.width() * size.depth()) as usize];
        floors.for_each(|(Place { cell, .. }, part)| gids[(cell.y * size.width() + cell.x) as usize] = self.gid(part));
        let row = |row: &[usize]| row.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
        let rows: Vec<String> = gids.chunks(size.width() as usize).map(row).collect();
        self.layers += 1;
        let attributes: Attributes<'_> = &[
            ("id", &self.layers),
            ("name", &format!("Level {level} floors")),
            ("width", &size.width()),
            ("height", &size.depth()),
            ("offsetx", &0),
            ("offsety", &(-Cell::HEIGHT * level)),
        ];
        nest(xml, "layer", attributes, |xml| {
            let data = format!("\n{}\n", rows.join(",\n"));
            start(xml, "data", &[("encoding", &"csv")]).write_text_content(BytesText::new(&data)).map(drop)
        })
    }

    fn group(
        &mut self,
        xml: &mut Writer,
        name: &str,
        level: i32,
        visible: bool,
        inner: impl FnOnce(&mut Self, &mut Writer) -> io::Result<()>,
    ) -> io::Result<()> {
        self.layers += 1;
        let id = self.layers;
        let attributes: Attributes<'_> = &[
            ("id", &id),
            ("name", &name),
            ("draworder", &"index"),
            ("visible", &u8::from(visible)),
            ("offsetx", &0),
            ("offsety", &(-Cell::HEIGHT * level)),
        ];
        nest(xml, "objectgroup", attributes, |xml| inner(self, xml))
    }

    fn walls_and_objects(
        &mut self,
        xml: &mut Writer,
        level: i32,
        mut parts: impl Iterator<Item = (Place, Part)>,
    ) -> io::Result<()> {
        self.group(xml, &format!("Level {level} parts"), level, true, |tmx, xml| {
            // An object hangs from its cell's near corner, already centred, so the tile set's offset is undone.
            let (frame, undo) = (tmx.atlas.frame, Vec2::new(0.5, -0.5) * tmx.atlas.inset.x as f32);
            parts.try_for_each(|(place, part)| {
                let at = ((place.cell.vector().truncate() + 1) * DIAMOND.y).as_vec2() + undo;
                tmx.objects += 1;
                let attributes: Attributes<'_> = &[
                    ("id", &tmx.objects),
                    ("gid", &tmx.gid(part)),
                    ("x", &at.x),
                    ("y", &at.y),
                    ("width", &frame.x),
                    ("height", &frame.y),
                ];
                match part.damage {
                    0 => leaf(xml, "object", attributes),
                    damage => {
                        nest(xml, "object", attributes, |xml| properties(xml, &[("damage", "int", text(damage))]))
                    }
                }
            })
        })
    }

    fn markers(&mut self, xml: &mut Writer, level: i32) -> io::Result<()> {
        let map = self.subject.map;
        let markers = map.markers.iter().filter(|marker| marker.cell.z == level);
        let markers = markers.map(|one| (one.kind.name(), one.kind.name(), one.cell.vector().truncate()));
        let sections = map.layout.iter().filter(|placement| placement.level == level);
        let points: Vec<_> =
            markers.chain(sections.map(|one| ("section", one.section.as_str(), one.at.into()))).collect();
        if points.is_empty() {
            return Ok(());
        }
        self.group(xml, &format!("Level {level} markers"), level, false, |tmx, xml| {
            points.into_iter().try_for_each(|(kind, name, cell)| {
                let at = cell * DIAMOND.y + DIAMOND.y / 2;
                tmx.objects += 1;
                let attributes: Attributes<'_> =
                    &[("id", &tmx.objects), ("name", &name), ("type", &kind), ("x", &at.x), ("y", &at.y)];
                nest(xml, "object", attributes, |xml| leaf(xml, "point", &[]))
            })
        })
    }
}

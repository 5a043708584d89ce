//! The files of an imported project.

use std::collections::BTreeMap;

use image::{Rgba, RgbaImage};
use loftworks_assets::{Edit, Project, Sprite};
use loftworks_mapgen::Section;
use loftworks_voxel::Shape;
use rayon::prelude::*;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value, value};

use super::{Converted, ImportedTile};
use crate::Error;
use crate::folders::{Folders, METADATA, ORIGINALS, Tree};
use crate::formats::Palette;
use crate::names::{IMPORTED, Unique};
use crate::source::{Set, Source};

const SHEET_COLUMNS: i32 = 16;

pub(super) fn all(name: &str, source: &Source, converted: &Converted, folders: &Folders<'_>) -> Result<Tree, Error> {
    let mut files = files_after(Edit::AddStandardRules)?;
    let mut shapes: BTreeMap<Shape, String> = BTreeMap::new();
    let mut sets: BTreeMap<&str, Vec<&ImportedTile>> = BTreeMap::new();
    for imported in &converted.tiles {
        // A shape is called after the first tile that has it.
        shapes.entry(imported.tile.shape).or_insert_with(|| imported.tile.name.clone());
        sets.entry(&imported.set).or_default().push(imported);
    }
    let grid = |(shape, name): (&Shape, &String)| (name.clone(), Table::from_iter([("voxels", shape.to_grid())]));
    files.insert(format!("shapes/{IMPORTED}.toml"), document("shape", shapes.iter().map(grid)));
    let mut stems = Unique::default();
    for (key, tiles) in sets {
        let stem = if key.is_empty() { IMPORTED.to_owned() } else { format!("{IMPORTED}/{}", stems.take(key)) };
        let sheet_file = format!("art/{stem}.png");
        let entries =
            tiles.iter().map(|one| (one.tile.name.clone(), tile_entry(one, &shapes[&one.tile.shape], &sheet_file)));
        files.insert(format!("tiles/{stem}.toml"), document("tile", entries));
        if let Some(set) = source.sets.get(key) {
            let frames = tiles.iter().filter_map(|one| one.sprite).map(|(frame, _)| frame).max().unwrap_or(0);
            files.insert(sheet_file, sheet(set, frames, &source.palette)?);
        }
    }
    let section = |section: &Section| files_after(Edit::AddSection(section.clone().into()));
    let sections: Vec<Tree> =
        converted.kit.sections.par_iter().map(|(_, one)| section(one)).collect::<Result<_, _>>()?;
    files.extend(sections.into_iter().flatten());
    let file = format!("locations/{name}.toml");
    files.insert(file.clone(), toml::to_string(&converted.location).map_err(|error| Error::file(file, error))?.into());

    files.extend(source.files.iter().map(|(file, bytes)| (format!("{ORIGINALS}{file}"), bytes.clone())));
    files.insert(format!("{ORIGINALS}Ruleset/{name}.rul"), source.ruleset());
    if let Some(metadata) = folders.metadata() {
        files.insert(format!("{ORIGINALS}{METADATA}"), folders.read(metadata)?);
    }
    Ok(files)
}

/// What an empty project holds after an edit. One edit to a project of its own costs less than each to the whole.
fn files_after(edit: Edit) -> Result<Tree, Error> {
    let mut project = Project::empty();
    project.apply(&edit, None)?;
    Ok(project.files().filter_map(|file| Some((file.clone(), project.bytes(file)?.to_vec()))).collect())
}

fn document(kind: &str, entries: impl Iterator<Item = (String, Table)>) -> Vec<u8> {
    let (mut document, mut table) =
        (DocumentMut::new(), entries.map(|(name, entry)| (name, Item::Table(entry))).collect::<Table>());
    table.set_implicit(true);
    document[kind] = Item::Table(table);
    document.to_string().into()
}

fn corner(frame: u8) -> [i32; 2] {
    [i32::from(frame) % SHEET_COLUMNS * Sprite::SIZE.x, i32::from(frame) / SHEET_COLUMNS * Sprite::SIZE.y]
}

/// A set's sprites, up to the last that a tile shows.
fn sheet(set: &Set, last: u8, palette: &Palette) -> Result<Vec<u8>, Error> {
    let (width, height) = (SHEET_COLUMNS * Sprite::SIZE.x, corner(last)[1] + Sprite::SIZE.y);
    let mut picture = RgbaImage::new(width as u32, height as u32);
    for frame in 0..=last {
        let [left, top] = corner(frame);
        for (at, colour) in (0..).zip(set.sprites.pixels(frame)) {
            let (x, y) = (left + at % Sprite::SIZE.x, top + at / Sprite::SIZE.x);
            picture.put_pixel(x as u32, y as u32, Rgba(palette.rgba(colour)));
        }
    }
    let mut bytes = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    picture.write_with_encoder(encoder).map_err(|error| Error::file(&set.name, error))?;
    Ok(bytes)
}

fn tile_entry(imported: &ImportedTile, shape: &str, sheet: &str) -> Table {
    let (tile, pair) = (&imported.tile, |pair: [i32; 2]| Value::from(Array::from_iter(pair.map(i64::from))));
    let sprite = imported.sprite.map(|(frame, raised)| {
        let mut sprite = InlineTable::from_iter([("file", sheet.into()), ("at", pair(corner(frame)))]);
        let anchor = loftworks_assets::Cut::new(Sprite::SIZE, Sprite::SIZE.x).anchor;
        sprite.extend((raised > 0).then(|| ("anchor", pair([anchor.x, anchor.y + i32::from(raised)]))));
        sprite
    });
    let blast = tile.explosive.map(|blast| {
        let numbers = [("power", i64::from(blast.power).into()), ("radius", i64::from(blast.radius).into())];
        InlineTable::from_iter(numbers.into_iter().chain([("damage_type", Value::from("explosive"))]))
    });
    let tags = [IMPORTED, &imported.set, if imported.is_doubtful { "review" } else { "" }];
    let flag = |is_set: bool| is_set.then(|| value(true));
    let fields = [
        ("slot", Some(value(tile.slot.name()))),
        ("shape", Some(value(shape))),
        ("sprite", sprite.map(value)),
        ("tags", Some(value(Array::from_iter(tags.into_iter().filter(|tag| !tag.is_empty()))))),
        ("opening", flag(tile.opening)),
        ("health", tile.health.map(i64::from).map(value)),
        ("destroyed", tile.destroyed.as_ref().map(value)),
        ("explosive", blast.map(value)),
        ("anchored", flag(tile.anchored)),
        ("supportive", flag(tile.supportive)),
        ("height", (tile.height > 0).then(|| value(i64::from(tile.height)))),
        ("passable", tile.passable.map(value)),
        ("cost", tile.cost.map(i64::from).map(value)),
        ("opens", tile.opens.as_ref().map(value)),
        ("ladder", flag(tile.ladder)),
    ];
    fields.into_iter().filter_map(|(key, item)| Some((key, item?))).collect()
}

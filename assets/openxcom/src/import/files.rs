//! The files of an imported project.

use std::collections::BTreeMap;

use image::{Rgba, RgbaImage};
use loftworks_assets::{Edit, Project, Sprite};
use loftworks_mapgen::Section;
use loftworks_voxel::{Blast, Shape};
use rayon::prelude::*;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value, value};

use super::{ConvertedTerrain, ImportedTile};
use crate::folders::{FileTree, METADATA, ModFolders, ORIGINALS};
use crate::formats::GamePalette;
use crate::names::{IMPORTED, UniqueNames};
use crate::origin::{ORIGIN, Origin};
use crate::source::{RecordSet, TerrainFiles};
use crate::{Error, Selection, rules};

const SHEET_COLUMNS: i32 = 16;

pub(super) fn all(
    name: &str,
    selection: &Selection,
    source: &TerrainFiles,
    converted: &ConvertedTerrain,
    folders: &ModFolders<'_>,
) -> Result<FileTree, Error> {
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
    let mut stems = UniqueNames::default();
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
    let sections: Vec<FileTree> =
        converted.kit.sections.par_iter().map(|(_, one)| section(one)).collect::<Result<_, _>>()?;
    files.extend(sections.into_iter().flatten());
    let file = format!("locations/{name}.toml");
    files.insert(file.clone(), toml::to_string(&converted.location).map_err(|error| Error::file(file, error))?.into());

    files.extend(source.files.iter().map(|(file, bytes)| (format!("{ORIGINALS}{file}"), bytes.clone())));
    files.insert(format!("{ORIGINALS}Ruleset/{name}.rul"), rules::write(source.entries()));
    files.insert(format!("{ORIGINALS}{ORIGIN}"), Origin::new(name, selection, source, folders).bytes()?);
    if let Some(metadata) = folders.metadata() {
        files.insert(format!("{ORIGINALS}{METADATA}"), folders.read(metadata)?);
    }
    Ok(files)
}

/// What an empty project holds after an edit. One edit to a project of its own costs less than each to the whole.
fn files_after(edit: Edit) -> Result<FileTree, Error> {
    let mut project = Project::empty();
    project.apply(&edit, None)?;
    Ok(project.files().filter_map(|file| Some((file.clone(), project.bytes(file)?.to_vec()))).collect())
}

fn document(kind: &str, entries: impl Iterator<Item = (String, Table)>) -> Vec<u8> {
    let mut document = DocumentMut::new();
    let mut table: Table = entries.map(|(name, entry)| (name, Item::Table(entry))).collect();
    table.set_implicit(true);
    document[kind] = Item::Table(table);
    document.to_string().into()
}

fn corner(frame: u8) -> [i32; 2] {
    [i32::from(frame) % SHEET_COLUMNS * Sprite::SIZE.x, i32::from(frame) / SHEET_COLUMNS * Sprite::SIZE.y]
}

/// A set's sprites, up to the last that a tile shows.
fn sheet(set: &RecordSet, last: u8, palette: &GamePalette) -> Result<Vec<u8>, Error> {
    let width = SHEET_COLUMNS * Sprite::SIZE.x;
    let height = corner(last)[1] + Sprite::SIZE.y;
    let mut picture = RgbaImage::new(width as u32, height as u32);
    for frame in 0..=last {
        let [left, top] = corner(frame);
        for (at, colour) in (0..).zip(set.sprites.pixels(frame)) {
            let x = left + at % Sprite::SIZE.x;
            let y = top + at / Sprite::SIZE.x;
            picture.put_pixel(x as u32, y as u32, Rgba(palette.rgba(colour)));
        }
    }
    let mut bytes = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    picture.write_with_encoder(encoder).map_err(|error| Error::file(&set.name, error))?;
    Ok(bytes)
}

fn sprite_entry(sheet: &str, frame: u8, raised: u8) -> InlineTable {
    let pair = |pair: [i32; 2]| Value::from(Array::from_iter(pair.map(i64::from)));
    let mut sprite = InlineTable::from_iter([("file", sheet.into()), ("at", pair(corner(frame)))]);
    if raised > 0 {
        let anchor = loftworks_assets::Cut::new(Sprite::SIZE, Sprite::SIZE.x).anchor;
        sprite.insert("anchor", pair([anchor.x, anchor.y + i32::from(raised)]));
    }
    sprite
}

fn blast_entry(blast: Blast) -> InlineTable {
    InlineTable::from_iter([
        ("power", Value::from(i64::from(blast.power))),
        ("radius", Value::from(i64::from(blast.radius))),
        ("damage_type", Value::from("explosive")),
    ])
}

fn tile_entry(imported: &ImportedTile, shape: &str, sheet: &str) -> Table {
    let tile = &imported.tile;
    let tags = [IMPORTED, &imported.set, if imported.is_doubtful { "review" } else { "" }];
    let flag = |is_set: bool| if is_set { Some(value(true)) } else { None };
    let height = if tile.height > 0 { Some(i64::from(tile.height)) } else { None };
    let fields = [
        ("slot", Some(value(tile.slot.name()))),
        ("shape", Some(value(shape))),
        ("sprite", imported.sprite.map(|(frame, raised)| value(sprite_entry(sheet, frame, raised)))),
        ("tags", Some(value(Array::from_iter(tags.into_iter().filter(|tag| !tag.is_empty()))))),
        ("opening", flag(tile.opening)),
        ("health", tile.health.map(i64::from).map(value)),
        ("destroyed", tile.destroyed.as_ref().map(value)),
        ("explosive", tile.explosive.map(blast_entry).map(value)),
        ("anchored", flag(tile.anchored)),
        ("supportive", flag(tile.supportive)),
        ("height", height.map(value)),
        ("passable", tile.passable.map(value)),
        ("cost", tile.cost.map(i64::from).map(value)),
        ("opens", tile.opens.as_ref().map(value)),
        ("ladder", flag(tile.ladder)),
    ];
    fields.into_iter().filter_map(|(key, item)| Some((key, item?))).collect()
}

impl ImportedTile {
    /// Its entry as an import writes it, but for the names of its shape and sheet.
    pub(crate) fn entry_value(&self) -> toml::Value {
        toml::from_str(&tile_entry(self, "", "").to_string()).expect("what is written as TOML reads as TOML")
    }
}

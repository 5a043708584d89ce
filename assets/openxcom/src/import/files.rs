//! The files of an imported project.

use std::collections::BTreeMap;
use std::sync::Arc;

use image::{Rgba, RgbaImage};
use loftworks_assets::{Edit, Project, Sprite};
use loftworks_mapgen::Section;
use loftworks_voxel::{Blast, Shape, Slot};
use rayon::prelude::*;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value, value};

use super::{ImportedTile, RecordSprite};
use crate::Error;
use crate::folders::FileTree;
use crate::names::IMPORTED;
use crate::record_set::RecordSet;

const SHEET_COLUMNS: i32 = 16;

/// The files of a set's tiles, shapes and sprites, each called `stem`. The barrier has no set.
pub(super) fn of_tiles(stem: &str, set: Option<&RecordSet>, tiles: &[&ImportedTile]) -> Result<FileTree, Error> {
    let mut shapes: BTreeMap<Shape, String> = BTreeMap::new();
    for imported in tiles {
        // A shape is called after the first tile that has it.
        shapes.entry(imported.tile.shape).or_insert_with(|| imported.tile.name.clone());
    }
    let grid = |(shape, name): (&Shape, &String)| (name.clone(), Table::from_iter([("voxels", shape.to_grid())]));
    let sheet_file = format!("art/{stem}.png");
    let entries =
        tiles.iter().map(|one| (one.tile.name.clone(), tile_entry(one, &shapes[&one.tile.shape], &sheet_file)));
    let mut files = FileTree::new();
    files.insert(format!("shapes/{stem}.toml"), document("shape", shapes.iter().map(grid)));
    files.insert(format!("tiles/{stem}.toml"), document("tile", entries));
    if let Some(set) = set {
        files.insert(sheet_file, sheet(set, None, 0)?);
    }
    Ok(files)
}

pub(super) fn of_sections<'a>(sections: impl Iterator<Item = &'a Arc<Section>>) -> Result<FileTree, Error> {
    let sections: Vec<_> = sections.collect();
    let files = sections.into_par_iter().map(|section| files_after(Edit::AddSection(Section::clone(section).into())));
    Ok(files.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// What an empty project holds after an edit. One edit to a project of its own costs less than each to the whole.
pub(super) fn files_after(edit: Edit) -> Result<FileTree, Error> {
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

/// A set's sprites. Those before `first_new` stay as an earlier sheet has them, since it may have been repainted.
pub(crate) fn sheet(set: &RecordSet, earlier: Option<&[u8]>, first_new: usize) -> Result<Vec<u8>, Error> {
    let shown = set.records.iter().flat_map(|record| record.frames).max().unwrap_or(0);
    let last = shown.max(set.sprites.count().saturating_sub(1) as u8);
    let earlier = earlier.map(image::load_from_memory).transpose().map_err(|error| Error::file(&set.name, error))?;
    let earlier = earlier.map(image::DynamicImage::into_rgba8).unwrap_or_default();
    let width = earlier.width().max((SHEET_COLUMNS * Sprite::SIZE.x) as u32);
    let mut picture = RgbaImage::new(width, earlier.height().max((corner(last)[1] + Sprite::SIZE.y) as u32));
    image::imageops::replace(&mut picture, &earlier, 0, 0);
    let is_new = |&frame: &u8| usize::from(frame) >= first_new || corner(frame)[1] as u32 >= earlier.height();
    for frame in (0..=last).filter(is_new) {
        let [left, top] = corner(frame);
        for (at, colour) in (0..).zip(set.sprites.pixels(frame)) {
            let x = left + at % Sprite::SIZE.x;
            let y = top + at / Sprite::SIZE.x;
            picture.put_pixel(x as u32, y as u32, Rgba(set.palette.rgba(colour)));
        }
    }
    let mut bytes = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    picture.write_with_encoder(encoder).map_err(|error| Error::file(&set.name, error))?;
    Ok(bytes)
}

/// Where a sprite is on its sheet, and its anchor if it is not drawn at the usual height.
fn put_cut(entry: &mut InlineTable, RecordSprite { number, raised }: RecordSprite, usually_raised: u8) {
    let pair = |pair: [i32; 2]| Value::from(Array::from_iter(pair.map(i64::from)));
    entry.insert("at", pair(corner(number)));
    if raised != usually_raised {
        let anchor = loftworks_assets::Cut::new(Sprite::SIZE, Sprite::SIZE.x).anchor;
        entry.insert("anchor", pair([anchor.x, anchor.y + i32::from(raised)]));
    }
}

fn sprite_entry(imported: &ImportedTile, sheet: &str) -> Option<InlineTable> {
    let own = imported.sprite?;
    let mut sprite = InlineTable::from_iter([("file", sheet)]);
    put_cut(&mut sprite, own, 0);
    if let Some(turned) = imported.turned_sprite {
        let mut facing = InlineTable::from_iter([("turn", if imported.tile.slot == Slot::West { 1 } else { 3 })]);
        put_cut(&mut facing, turned, own.raised);
        sprite.insert("facings", Array::from_iter([facing]).into());
    }
    Some(sprite)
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
        ("sprite", sprite_entry(imported, sheet).map(value)),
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
    /// Its entry as an import writes it.
    pub(crate) fn entry_value(&self, shape: &str, sheet: &str) -> toml::Table {
        toml::from_str(&tile_entry(self, shape, sheet).to_string()).expect("what is written as TOML reads as TOML")
    }
}

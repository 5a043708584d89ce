//! Exports that are too large.

use std::path::Path;

use image::{Rgba, RgbaImage};
use loftworks_assets::Project;
use loftworks_formats::Export;
use loftworks_voxel::{Map, Orient, Part, Size, Slot};

use crate::samples::png;

/// The error for a map of one level that is full of so many tiles, each with this line of art.
fn refusal(export: Export, side: i32, count: usize, art: &str) -> String {
    let names: Vec<String> = (0..count).map(|number| format!("t{number}")).collect();
    let tiles: String =
        names.iter().map(|name| format!("[tile.{name}]\nslot = 'object'\nshape = 'none'\n{art}\n")).collect();
    let shapes = format!("[shape.none]\nvoxels = '''\n{}'''", loftworks_voxel::Shape::EMPTY.to_grid());
    let sheet = png(RgbaImage::from_pixel(256, 256, Rgba([9, 99, 9, 255])));
    let files: [(&str, &[u8]); 4] = [
        ("loftworks.toml", b"format = 1"),
        ("tiles/all.toml", tiles.as_bytes()),
        ("shapes/all.toml", shapes.as_bytes()),
        ("art/large.png", &sheet),
    ];
    let project = Project::from_files(files).unwrap();
    let catalogue = project.sound_catalogue().unwrap();
    let tiles = catalogue.kit().tileset(names.iter().map(String::as_str)).unwrap();
    let mut map = Map::new(Size::new(side, side, 1).unwrap(), tiles.clone());
    for (cell, name) in map.size().cells().zip(names.iter().cycle()) {
        map.set(cell.at(Slot::Object), Some(Part::new(tiles.id(name).unwrap(), Orient::IDENTITY)));
    }
    export.files(&map, catalogue, Path::new("out")).unwrap_err().to_string()
}

#[test]
fn too_many_voxels_are_refused_with_the_limit() {
    let refusal = refusal(Export::Vox, 210, 1, "art = 'box 0..16 0..16 0..24 #ff0000'");
    assert!(refusal.contains("270950400 voxels, and the limit is 268435456"), "{refusal}");
}

#[test]
fn an_atlas_that_is_too_large_is_refused_with_the_limit() {
    let refusal = refusal(Export::Game, 30, 600, "sprite = { file = 'art/large.png', at = [0, 0], size = [256, 256] }");
    assert!(refusal.contains("the limit is 16384 a side"), "{refusal}");
}

//! Whole objects, as imports make them and exports carry them.

use std::path::Path;

use glam::IVec2;
use image::RgbaImage;
use loftworks_assets::{Edit, Project, TileTemplate};
use loftworks_formats::{Cutting, Export, Import, Slicing};
use loftworks_render::{Camera, Looks, Scene};
use loftworks_voxel::{Cell, Map, Orient, Part, Seed, Size, Slot};
use serde_json::{Value, json};

use crate::samples::{AWKWARD, apply, art_file, png};

/// A project with one tile, and a map that is full of it.
fn blocks(size: Size) -> (Project, Map) {
    let mut project = Project::empty();
    let block = Edit::NewTile { name: "block".into(), template: TileTemplate::Block, colour: [170, 90, 60] };
    project.apply(&block, None).unwrap();
    let tiles = project.catalogue().kit().tileset(["block"]).unwrap();
    let part = Part::new(tiles.id("block").unwrap(), Orient::IDENTITY);
    let mut map = Map::new(size, tiles);
    for cell in size.cells() {
        map.set(cell.at(Slot::Object), Some(part));
    }
    (project, map)
}

/// What is drawn of a map, cropped.
fn picture(project: &Project, map: &Map) -> RgbaImage {
    let picture = Scene::new(map, &Looks::new(map.tiles(), project.catalogue()), Camera::default()).picture().unwrap();
    let size = picture.size().as_uvec2();
    let whole = RgbaImage::from_raw(size.x, size.y, picture.rgba().to_vec()).unwrap();
    let drawn = whole.enumerate_pixels().filter(|pixel| pixel.2[3] > 0).map(|(x, y, _)| glam::UVec2::new(x, y));
    let low = drawn.clone().reduce(glam::UVec2::min).unwrap();
    let extent = drawn.reduce(glam::UVec2::max).unwrap() + 1 - low;
    image::imageops::crop_imm(&whole, low.x, low.y, extent.x, extent.y).to_image()
}

#[test]
fn each_export_carries_a_whole_object_or_says_that_it_does_not() {
    let (project, mut map) = blocks(Size::new(4, 1, 1).unwrap());
    let places = [0, 1, 2, 3].map(|x| Cell::new(x, 0, 0).at(Slot::Object));
    map.add_group("wrecked", Some(1), [places[0]]);
    map.add_group(AWKWARD, Some(80), [places[2], places[3]]);
    map.impact().strike(places[0], 1, None).finish();
    let exported = |export: Export| export.files(&map, project.catalogue(), Path::new("out")).unwrap();

    let game: Value = serde_json::from_slice(&exported(Export::Game).files[0].1).unwrap();
    let parts = json!([{ "cell": [2, 0, 0], "slot": "object" }, { "cell": [3, 0, 0], "slot": "object" }]);
    assert_eq!(game["groups"], json!([{ "name": AWKWARD, "health": 80, "parts": parts }]));

    let tiled = String::from_utf8(exported(Export::Tiled).files.remove(0).1).unwrap();
    assert_eq!(tiled.matches(r#"name="group_health" type="int" value="80""#).count(), 2);
    assert!(!tiled.contains("wrecked") && !tiled.contains(AWKWARD));

    let gltf = gltf::Glb::from_slice(&exported(Export::GltfParts).files[0].1).unwrap().json.into_owned();
    let gltf: Value = serde_json::from_slice(&gltf).unwrap();
    let extras = gltf["nodes"].as_array().unwrap().iter().map(|node| &node["extras"]);
    let names: Vec<&str> = extras.filter_map(|extras| extras["group_name"].as_str()).collect();
    assert_eq!(names, [AWKWARD; 4], "each part has a node that is seen and one that is hit");

    for export in [Export::Vox, Export::Gltf] {
        assert!(exported(export).notes.iter().any(|note| note.contains("Whole objects") && note.contains(AWKWARD)));
    }
}

#[test]
fn a_sprite_larger_than_a_cell_becomes_one_whole_prefab_that_draws_the_same_picture() {
    for [side, levels] in [[2, 1], [2, 2], [3, 2], [1, 3]] {
        let (source, map) = blocks(Size::new(side, side, levels).unwrap());
        let sprite = picture(&source, &map);
        let mut slicing = Slicing::default();
        slicing.size = IVec2::new(sprite.width() as i32, sprite.height() as i32);
        slicing.cell_width = Some(32);
        slicing.slot = Some(Slot::Object);
        let mut project = Project::empty();
        let import =
            Import::new(&project, &art_file("silo.png", &png(sprite.clone())), Cutting::Sheet(slicing)).unwrap();
        apply(&mut project, &import);

        assert_eq!(import.prefabs, ["silo"], "{side}x{side}x{levels}");
        let made = project.catalogue().prefab_map("silo", Seed(0)).unwrap();
        assert_eq!((made.size().width(), made.groups().len()), (side, 1));
        assert_eq!(made.groups()[0].parts.len(), made.parts().count());
        assert_eq!(made.floating(), []);
        assert!(picture(&project, &made) == sprite, "{side}x{side}x{levels}");
    }
}

//! A whole map drawn, beside plain sprite blitting with the `image` crate.

mod common;

use std::collections::BTreeMap;
use std::hint::black_box;

use common::race;
use image::{RgbaImage, imageops};
use loftworks_assets::Project;
use loftworks_render::{Camera, Looks, Scene};
use loftworks_voxel::Map;

fn main() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    println!("| Map | First draw, with baking | Draw | With shadows | `image` blits |\n|---|---|---|---|---|");
    for location in ["farm", "city"] {
        let project = Project::bundled();
        let map = common::map(&project, location, 60, 1);
        one_thread.install(|| whole_map(&project, &map, location));
    }
}

fn whole_map(project: &Project, map: &Map, location: &str) {
    let looks = Looks::new(map.tiles(), project.catalogue());
    let camera = Camera::default();
    let draw = |shadows| {
        let mut scene = Scene::new(map, &looks, camera);
        scene.shadows = shadows;
        black_box(scene.picture().unwrap());
    };
    let [first] = race(1, [&mut || draw(false)]);

    let mut sprites = BTreeMap::new();
    let mut parts: Vec<_> = map.parts().collect();
    parts.sort_by_key(|(place, _)| (place.cell.z, place.cell.x + place.cell.y, place.slot));
    for (_, part) in &parts {
        let sprite = project.catalogue().art(&map.tiles()[part.tile].name).unwrap().sprite(part.orient, 1);
        sprites
            .entry((part.tile, part.orient))
            .or_insert_with(|| RgbaImage::from_raw(32, 40, sprite.to_rgba()).unwrap());
    }
    let bounds = camera.bounds(map.size());
    let mut blit = || {
        let mut canvas = RgbaImage::new(bounds.size().x as u32, bounds.size().y as u32);
        for (place, part) in &parts {
            let corner = camera.cell_bounds(map.size(), place.cell).min - bounds.min;
            imageops::overlay(&mut canvas, &sprites[&(part.tile, part.orient)], corner.x.into(), corner.y.into());
        }
        black_box(canvas);
    };
    let [plain, shaded, blits] =
        race(9, [&mut || draw(false), &mut || draw(true), &mut blit]).map(|seconds| seconds * 1e3);
    println!("| {location} {} | {:.0} ms | {plain:.1} ms | {shaded:.1} ms | {blits:.1} ms |", map.size(), first * 1e3);
}

//! A whole map drawn, beside plain sprite blitting with the `image` crate; and the editor's frames while panning.

mod common;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use common::race;
use egui::{Event, Modifiers, PointerButton, Pos2, RawInput, Vec2};
use image::{RgbaImage, imageops};
use loftworks_assets::Project;
use loftworks_editor::Editor;
use loftworks_render::{Camera, Looks, Scene};
use loftworks_voxel::Map;

const FRAMES: usize = 600;
/// Points that the pointer moves in a frame: a brisk drag at 60 frames a second.
const SPEED: f32 = 20.0;

fn main() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    println!("| Map | First draw, with baking | Draw | With shadows | `image` blits |\n|---|---|---|---|---|");
    for location in ["farm", "city"] {
        let project = Project::bundled();
        let map = common::map(&project, location, 60, 1);
        one_thread.install(|| whole_map(&project, &map, location));
    }
    println!("\n| Map | Zoom | Mean frame | 99th percentile | Worst |\n|---|---|---|---|---|");
    for (side, zoom_keys) in [(60, 0), (60, 1), (60, 3), (500, 0)] {
        one_thread.install(|| panning(side, zoom_keys));
    }
}

fn whole_map(project: &Project, map: &Map, location: &str) {
    let (looks, camera) = (Looks::new(map.tiles(), project.catalogue()), Camera::default());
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

/// Drags the map round a square in a 1440x900 window, timing everything up to the meshes that go to the GPU.
fn panning(side: i32, zoom_keys: usize) {
    let project = Project::bundled();
    let map = common::map(&project, "farm", side, 1);
    let (size, context) = (map.size(), egui::Context::default());
    let mut editor = Editor::showing(&context, project, map);
    let mut frame = |events: Vec<Event>| {
        let input = RawInput {
            screen_rect: Some(egui::Rect::from_min_size(Pos2::ZERO, Vec2::new(1440.0, 900.0))),
            events,
            ..Default::default()
        };
        let start = Instant::now();
        let mut output = context.run_ui(input, |ui| editor.show(ui));
        black_box(context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.textures_delta.clear();
        start.elapsed().as_secs_f64() * 1e3
    };
    let zoom_in = Event::Key {
        key: egui::Key::Equals,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    frame(vec![zoom_in; zoom_keys]);
    // A second at rest, as after any change of zoom.
    (0..60).for_each(|_| _ = frame(Vec::new()));

    let mut pointer = Pos2::new(700.0, 450.0);
    frame(vec![
        Event::PointerMoved(pointer),
        Event::PointerButton { pos: pointer, button: PointerButton::Middle, pressed: true, modifiers: Modifiers::NONE },
    ]);
    let leg = 30 * (zoom_keys + 1) * if side > 60 { 5 } else { 1 };
    let mut times: Vec<f64> = (0..FRAMES)
        .map(|number| {
            pointer +=
                [Vec2::X, Vec2::Y / 2.0, -Vec2::X, -Vec2::X, -Vec2::Y / 2.0, -Vec2::Y / 2.0, Vec2::X, Vec2::Y / 2.0]
                    [number / leg % 8]
                    * SPEED;
            frame(vec![Event::PointerMoved(pointer)])
        })
        .collect();
    times.sort_by(f64::total_cmp);
    println!(
        "| farm {size} | {} | {:.2} ms | {:.2} ms | {:.2} ms |",
        zoom_keys + 1,
        times.iter().sum::<f64>() / FRAMES as f64,
        times[FRAMES * 99 / 100],
        times[FRAMES - 1]
    );
}

//! The editor's frames while panning, painting and editing a field, each beside doing the same work afresh.

#[path = "../common/mod.rs"]
mod common;
mod entities;
#[path = "../common/large.rs"]
mod large;
mod places;
mod window;

use std::hint::black_box;

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2};
use glam::IVec2;
use loftworks_assets::{Edit, Project};
use loftworks_mapgen::{Choice, PrefabPlacement, Section};
use loftworks_render::{Camera, Looks, Rect, Scene};
use loftworks_voxel::{Cell, Map, Seed, Slot};

use self::window::TimedWindow;

const FRAMES: usize = 600;
const STROKES: usize = 10;
/// How many frames after an edit count as its own.
const AFTERMATH: usize = 10;
const MIDDLE: Pos2 = Pos2::new(700.0, 450.0);
/// The legs of a drag that ends where it began.
const ROUND: [[f32; 2]; 8] = [[1., 0.], [0., 0.5], [-1., 0.], [-1., 0.], [0., -0.5], [0., -0.5], [1., 0.], [0., 0.5]];

/// Words after `--` choose among its parts.
fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen = |part: &str| words.is_empty() || words.iter().any(|word| word == part);
    println!("| Work | Map | Zoom | Frames | Median | 99th percentile | Slowest | Afresh |");
    println!("|---|---|---|---|---|---|---|---|");
    for (part, side, levels, zoom) in [("small", 60, 4, 1), ("small", 60, 4, 2), ("large", 500, 8, 1)] {
        if is_chosen(part) {
            draw_in_section(side, levels, zoom);
        }
    }
    if is_chosen("prefab") {
        draw_in_prefab();
    }
    if is_chosen("entities") {
        entities::move_among_entities();
    }
    if is_chosen("places") {
        places::drag_walls_and_hills();
        places::change_materials();
    }
    if is_chosen("fields") {
        println!("\n| Work | Tiles | Files of tiles | Frames | Median | 99th percentile | Slowest | Afresh |");
        println!("|---|---|---|---|---|---|---|---|");
        let large = large::project(10_000, 500);
        let in_one_file = large::with_tiles_in_one_file(&large);
        for project in [Project::bundled(), large, in_one_file] {
            drag_a_field(project);
        }
    }
}

fn print_row(work: &str, subject: &str, mut times: Vec<f64>, afresh: f64) {
    times.sort_by(f64::total_cmp);
    let [median, high, slowest] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!(
        "| {work} | {subject} | {} | {median:.1} ms | {high:.1} ms | {slowest:.1} ms | {afresh:.0} ms |",
        times.len()
    );
}

fn draw_in_section(side: i32, levels: i32, zoom: u8) {
    let mut project = Project::bundled();
    let mut section = Section::from_map("whole", &common::map(&project, "farm", side, 1));
    section.put(Cell::new(0, 0, levels - 1).at(Slot::Floor), Choice::tile("barn_floor"));
    project.apply(&Edit::AddSection(Box::new(section)), None).unwrap();
    let map = project.catalogue().section_map("whole", Seed(0)).unwrap();
    let subject = format!("{} | {zoom}", map.size());
    let drawing = draw_afresh(&project, &map, zoom);
    let loading = load_afresh(&project);

    let mut window = TimedWindow::on("whole", project, map);
    // Every level is shown, and the brush is the library's first tile.
    window.key(Modifiers::NONE, Key::C);
    window.zoom_by(2 * (i32::from(zoom) - 1));
    choose_first_tile(&mut window);

    // A brisk drag is 20 points a frame, and a brisk stroke half that.
    let far = if side > 60 { 150 } else { 30 * usize::from(zoom) };
    print_row("Panning", &subject, drag_round(&mut window, PointerButton::Middle, 20.0, far), drawing);
    print_row("Painting", &subject, drag_round(&mut window, PointerButton::Primary, 10.0, 30), drawing);
    window.key(Modifiers::COMMAND, Key::Z);
    print_row("Ending a stroke", &subject, end_strokes(&mut window, "sections/whole.toml", 10.0), loading);
}

fn choose_first_tile(window: &mut TimedWindow) {
    let card = window.find(Role::Button, "tile ");
    window.button(PointerButton::Primary, card, true);
    window.button(PointerButton::Primary, card, false);
}

/// Strokes in a prefab that lies in 100 of the bundled sections.
fn draw_in_prefab() {
    let mut project = Project::bundled();
    let mut prefab = Section::new("shared", [10, 10]);
    prefab.prefab = Some(Default::default());
    let mut edits = vec![Edit::AddSection(Box::new(prefab))];
    let roomy =
        project.catalogue().kit().sections.values().filter(|section| section.size.iter().all(|&side| side >= 10));
    for section in roomy.take(100) {
        let mut section = Section::clone(section);
        section.placed.push(PrefabPlacement::new("shared", Cell::new(0, 0, 0)));
        edits.push(Edit::Section(Box::new(section)));
    }
    assert_eq!(edits.len(), 101);
    project.apply(&Edit::Many(String::new(), edits), None).unwrap();
    let map = project.catalogue().prefab_map("shared", Seed(0)).unwrap();
    let loading = load_afresh(&project);
    let mut window = TimedWindow::on("shared", project, map);
    window.key(Modifiers::NONE, Key::Home);
    choose_first_tile(&mut window);
    let times = end_strokes(&mut window, "prefabs/shared.toml", 4.0);
    print_row("Ending a stroke", "A prefab in 100 sections | 2", times, loading);
}

/// What each frame would cost if no pixels were kept.
fn draw_afresh(project: &Project, map: &Map, zoom: u8) -> f64 {
    let looks = Looks::new(map.tiles(), project.catalogue());
    let camera = Camera::new(Default::default(), zoom);
    let mut scene = Scene::new(map, &looks, camera);
    let bounds = camera.bounds(map.size());
    let view = IVec2::new(860, 760);
    scene.shadows = true;
    let mut draw = || {
        black_box(scene.draw(Rect::at(bounds.min + (bounds.size() - view) / 2, view)));
    };
    common::race(5, [&mut draw])[0] * 1e3
}

/// What each edit would cost if all the project's text were read again.
fn load_afresh(project: &Project) -> f64 {
    let mut load = || {
        black_box(Project::from_files(project.files().map(|file| (file, project.bytes(file).unwrap()))).unwrap());
    };
    common::race(3, [&mut load])[0] * 1e3
}

fn drag_round(window: &mut TimedWindow, button: PointerButton, speed: f32, leg: usize) -> Vec<f64> {
    window.settle();
    window.button(button, MIDDLE, true);
    let mut pointer = MIDDLE;
    let mut times = Vec::new();
    for frame in 0..FRAMES.next_multiple_of(leg * ROUND.len()) {
        pointer += Vec2::from(ROUND[frame / leg % ROUND.len()]) * speed;
        times.push(window.frame(vec![Event::PointerMoved(pointer)]));
    }
    window.button(button, MIDDLE, false);
    times
}

/// For each stroke, the slowest frame from the letting go on. Each is undone, so that the next has something to change.
fn end_strokes(window: &mut TimedWindow, file: &str, speed: f32) -> Vec<f64> {
    let mut times = Vec::new();
    for stroke in 0..STROKES {
        window.settle();
        let before = window.editor.project().text(file).unwrap().to_owned();
        let mut pointer = MIDDLE + Vec2::new(-15.0, 3.4 * stroke as f32 - 16.5) * speed;
        window.button(PointerButton::Primary, pointer, true);
        for _ in 0..30 {
            pointer.x += speed;
            window.frame(vec![Event::PointerMoved(pointer)]);
        }
        times.push(window.button(PointerButton::Primary, pointer, false).max(window.rest(AFTERMATH)));
        assert!(window.editor.project().text(file).unwrap() != before, "the stroke changed nothing");
        window.key(Modifiers::COMMAND, Key::Z);
    }
    times
}

/// Each frame of the drag is an edit, and the check runs in the background throughout.
fn drag_a_field(project: Project) {
    let tile_files = project.files().filter(|file| file.starts_with("tiles/")).count();
    let subject = format!("{} | {tile_files}", project.catalogue().tiles().count());
    let loading = load_afresh(&project);
    let map = project.catalogue().section_map("farmhouse", Seed(0)).unwrap();
    let mut window = TimedWindow::on("brick_wall", project, map);
    window.settle();
    let health = |window: &TimedWindow| window.editor.project().catalogue().tile("brick_wall").unwrap().health;

    let mut pointer = window.find(Role::SpinButton, "Health");
    window.button(PointerButton::Primary, pointer, true);
    let mut times = Vec::new();
    while times.len() < 200 {
        let before = health(&window);
        pointer.x += 20.0;
        times.push(window.frame(vec![Event::PointerMoved(pointer)]));
        assert_ne!(health(&window), before);
    }
    times.push(window.button(PointerButton::Primary, pointer, false).max(window.rest(AFTERMATH)));
    print_row("Dragging a tile's health", &subject, times, loading);
}

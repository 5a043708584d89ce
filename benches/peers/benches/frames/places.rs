//! Frames while a wall or a hill is dragged, and while a family's material changes.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2};
use loftworks_assets::{Edit, NewFamily, Project, Starter};
use loftworks_mapgen::{Building, BuildingRoom, CellBox, RoofForm, Section};
use loftworks_voxel::{Cell, Seed};

use crate::window::TimedWindow;
use crate::{MIDDLE, drag_round, draw_afresh, load_afresh, print_row};

const FAMILIES: [&str; 3] = ["brick", "slate", "grass"];

fn with_families() -> Project {
    let mut project = Project::empty();
    for name in FAMILIES {
        project.apply(&NewFamily::of(Starter::named(name).unwrap(), &project).edit(&project), None).unwrap();
    }
    project
}

/// A lawn with a two-storey L-shaped house near its middle.
fn lawn(side: i32) -> Section {
    let mut house = Building::new("brick");
    house.roofing = Some("slate".into());
    house.roof = RoofForm::Hipped;
    let at = |x: i32, y: i32, z: i32| Cell::new(side / 2 + x, side / 2 + y, z);
    let rooms = [[at(-6, -4, 0), at(2, 0, 1)], [at(-6, 1, 0), at(-2, 5, 1)]];
    house.rooms.extend(rooms.map(|[low, high]| BuildingRoom::new(CellBox::between(low, high))));
    let mut section = Section::new("lawn", [side, side]);
    section.ground = Some("grass".into());
    section.buildings.push(house);
    section
}

pub fn drag_walls_and_hills() {
    for side in [20, 60] {
        let mut project = with_families();
        project.apply(&Edit::AddSection(Box::new(lawn(side))), None).unwrap();
        let map = project.sound_catalogue().unwrap().section_map("lawn", Seed(0)).unwrap();
        let subject = format!("{} | 1", map.size());
        let drawing = draw_afresh(&project, &map, 1);
        let mut window = TimedWindow::on("lawn", project, map);
        window.key(Modifiers::NONE, Key::C);
        window.key(Modifiers::NONE, Key::O);
        print_row("Dragging a wall", &subject, drag_a_wall(&mut window), drawing);
        window.key(Modifiers::NONE, Key::K);
        print_row("Dragging a hill", &subject, drag_round(&mut window, PointerButton::Primary, 10.0, 25), drawing);
        assert!(window.editor.project().catalogue().kit().sections["lawn"].terrain.greatest_height() > 0);
    }
}

/// The first point east of the middle from which a drag moves a wall.
fn find_a_wall(window: &mut TimedWindow) -> Pos2 {
    let rooms =
        |window: &TimedWindow| window.editor.project().catalogue().kit().sections["lawn"].buildings[0].rooms.clone();
    let before = rooms(window);
    for step in 0..40 {
        let from = MIDDLE + Vec2::X * 6.0 * step as f32;
        window.button(PointerButton::Primary, from, true);
        window.frame(vec![Event::PointerMoved(from + Vec2::new(16.0, 8.0))]);
        window.button(PointerButton::Primary, from + Vec2::new(32.0, 16.0), false);
        let after = rooms(window);
        window.key(Modifiers::COMMAND, Key::Z);
        if after.len() == before.len() && after != before {
            return from;
        }
        if rooms(window).is_empty() {
            break;
        }
    }
    panic!("no wall could be dragged");
}

/// Out and back, by a cell in every frame.
fn drag_a_wall(window: &mut TimedWindow) -> Vec<f64> {
    let from = find_a_wall(window);
    window.settle();
    window.button(PointerButton::Primary, from, true);
    let cells = [1.0, 2.0, 3.0, 2.0, 1.0, 0.0].into_iter().cycle().take(600);
    let times = cells.map(|cells| window.frame(vec![Event::PointerMoved(from + Vec2::new(16.0, 8.0) * cells)]));
    let times = times.collect();
    window.button(PointerButton::Primary, from, false);
    times
}

/// Each change counts the frame that makes the edit and the next, which draws the scene and the members again.
pub fn change_materials() {
    for family in FAMILIES {
        let project = with_families();
        let subject = format!("{} of {family} | 1", project.catalogue().members(family).len());
        let loading = load_afresh(&project);
        let map = project.catalogue().family_sample(family).unwrap();
        let mut window = TimedWindow::on(&format!("family {family}"), project, map);
        window.settle();
        let art = |window: &TimedWindow| {
            let catalogue = window.editor.project().catalogue();
            catalogue.art(catalogue.emblem(family).unwrap()).cloned()
        };
        let from = window.find(Role::SpinButton, "Grain");
        window.button(PointerButton::Primary, from, true);
        let mut times = Vec::new();
        for step in 1..=20 {
            let before = art(&window);
            let pointer = from + Vec2::X * if step % 2 == 0 { 20.0 } else { 60.0 };
            times.push(window.frame(vec![Event::PointerMoved(pointer)]) + window.frame(Vec::new()));
            assert!(art(&window) != before, "the material did not change");
        }
        print_row("Changing a material", &subject, times, loading);
    }
}

//! Frames on a map that has 10,000 entities, each beside the same on the same map with none.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Vec2};
use loftworks_assets::{Edit, Project};
use loftworks_mapgen::{EntityPlacement, Section};
use loftworks_voxel::{Cell, Direction, Entity, Seed};

use crate::window::TimedWindow;
use crate::{AFTERMATH, MIDDLE, common, drag_round, draw_afresh, load_afresh, print_row};

const ENTITIES: usize = 10_000;
const SIDE: i32 = 150;

const KINDS: &str = "
    [entity]
    bench_point = { id = 101, icon = 'lamp', fields.radius = { type = 'int', default = 3, drawn = true } }
    bench_link = { id = 102, model = 'crate', fields.target.type = 'entity' }
    bench_path = { id = 103, form = 'path' }
    bench_zone = { id = 104, form = 'box' }";

/// Of every ten, seven are points, one has a model and a link, one is a path and one a zone.
fn scattered(count: usize) -> Vec<EntityPlacement> {
    let mut dice = Seed(1).dice("entities");
    let mut entities = Vec::new();
    let mut last = Cell::new(0, 0, 0);
    for index in 0..count {
        let at = Cell::new(dice.between(0, SIDE - 5), dice.between(0, SIDE - 5), 0);
        let mut entity = Entity::new("bench_point", at);
        entity.name = Some(format!("e{index}"));
        entity.facing = Direction::ALL[index % 8];
        match index % 10 {
            7 => {
                entity.kind = "bench_link".into();
                entity.at = Cell::new(last.x + 3, last.y + 1, 0);
                entity.values.insert("target".into(), format!("e{}", index - 1).as_str().into());
            }
            8 => {
                entity.kind = "bench_path".into();
                entity.path = vec![Cell::new(at.x + 4, at.y, 0), Cell::new(at.x + 4, at.y + 4, 0)];
            }
            9 => {
                entity.kind = "bench_zone".into();
                entity.size = Some([3, 2, 1]);
            }
            _ => {}
        }
        last = at;
        entities.push(EntityPlacement::new(entity));
    }
    entities
}

pub fn move_among_entities() {
    for count in [0, ENTITIES] {
        let mut project = Project::bundled();
        let mut section = Section::from_map("whole", &common::map(&project, "farm", SIDE, 1));
        section.entities = scattered(count);
        let kinds = Edit::AddFile { file: "rules/bench.toml".into(), bytes: KINDS.as_bytes().into() };
        project.apply(&Edit::Many(String::new(), vec![kinds, Edit::AddSection(Box::new(section))]), None).unwrap();
        let map = project.sound_catalogue().unwrap().section_map("whole", Seed(0)).unwrap();
        assert_eq!(map.entities().len(), count);
        let subject = |zoom: &str| format!("{}, {count} entities | {zoom}", map.size());
        let drawing = draw_afresh(&project, &map, 1);
        let loading = load_afresh(&project);
        let mut window = TimedWindow::on("whole", project, map.clone());
        window.key(Modifiers::NONE, Key::M);
        print_row("Panning", &subject("1"), drag_round(&mut window, PointerButton::Middle, 20.0, 30), drawing);
        window.zoom_by(2);
        print_row("Panning", &subject("2"), drag_round(&mut window, PointerButton::Middle, 20.0, 30), drawing);
        window.zoom_by(-7);
        window.settle();
        let way = |frame: usize| Vec2::angled(frame as f32 / 20.0) * 150.0;
        let pointing = (0..600).map(|frame| window.frame(vec![Event::PointerMoved(MIDDLE + way(frame))])).collect();
        print_row("Pointing", &subject("0.25"), pointing, drawing);
        window.zoom_by(5);
        print_row("Placing an entity", &subject("1"), place_entities(&mut window), loading);
    }
}

/// For each, the slowest frame from the letting go on.
fn place_entities(window: &mut TimedWindow) -> Vec<f64> {
    let count = |window: &TimedWindow| window.editor.project().catalogue().kit().sections["whole"].entities.len();
    let kind = window.find(Role::Button, "bench_zone");
    window.button(PointerButton::Primary, kind, true);
    window.button(PointerButton::Primary, kind, false);
    let mut times = Vec::new();
    // A click that lands on another entity only selects it.
    for step in 0..40 {
        let before = count(window);
        let pointer = MIDDLE + Vec2::angled(step as f32) * 200.0;
        window.button(PointerButton::Primary, pointer, true);
        let time = window.button(PointerButton::Primary, pointer, false).max(window.rest(AFTERMATH));
        if count(window) > before {
            times.push(time);
        }
    }
    times
}

//! The editor's frames while panning and painting, beside drawing the window's worth of map afresh.

mod common;

use std::hint::black_box;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Vec2};
use glam::IVec2;
use loftworks_assets::{Edit, Project};
use loftworks_editor::Editor;
use loftworks_mapgen::{Choice, Section};
use loftworks_render::{Camera, Looks, Rect, Scene};
use loftworks_voxel::{Cell, Map, Slot};

const FRAMES: usize = 600;
const WINDOW: Vec2 = Vec2::new(1440.0, 900.0);
const MIDDLE: Pos2 = Pos2::new(700.0, 450.0);
/// The legs of a drag that ends where it began.
const ROUND: [[f32; 2]; 8] = [[1., 0.], [0., 0.5], [-1., 0.], [-1., 0.], [0., -0.5], [0., -0.5], [1., 0.], [0., 0.5]];

fn main() {
    println!(
        "| Work | Map | Zoom | Mean frame | 99th percentile | Letting go | The view drawn afresh |\n|---|---|---|---|---|---|---|"
    );
    for (side, levels, zoom) in [(60, 4, 1), (60, 4, 2), (500, 8, 1)] {
        let mut project = Project::bundled();
        let mut section = Section::from_map("whole", &common::map(&project, "farm", side, 1));
        section.put(Cell::new(0, 0, levels - 1).at(Slot::Floor), Choice::tile("barn_floor"));
        project.apply(&Edit::AddSection(Box::new(section)), None).unwrap();
        let map = project.catalogue().section_map("whole", Default::default()).unwrap();
        let (size, afresh) = (map.size(), afresh(&project, &map, zoom));

        let mut window = Window::on_section(project, map, zoom);
        // A brisk drag is 20 points a frame, and a brisk stroke half that.
        let far = if side > 60 { 150 } else { 30 * usize::from(zoom) };
        for (work, button, speed, leg) in
            [("Panning", PointerButton::Middle, 20.0, far), ("Painting", PointerButton::Primary, 10.0, 30)]
        {
            let (mut times, release) = window.drag(button, speed, leg);
            times.sort_by(f64::total_cmp);
            let (mean, high) = (times.iter().sum::<f64>() / times.len() as f64, times[times.len() * 99 / 100]);
            println!("| {work} | {size} | {zoom} | {mean:.1} ms | {high:.1} ms | {release:.0} ms | {afresh:.0} ms |");
        }
        assert_eq!(window.editor.project().undo_label(), Some("draw in whole"));
    }
}

/// What each frame would cost if nothing were kept.
fn afresh(project: &Project, map: &Map, zoom: u8) -> f64 {
    let (looks, camera) = (Looks::new(map.tiles(), project.catalogue()), Camera::new(Default::default(), zoom));
    let (mut scene, bounds, view) = (Scene::new(map, &looks, camera), camera.bounds(map.size()), IVec2::new(860, 760));
    scene.shadows = true;
    let mut draw = || drop(black_box(scene.draw(Rect::at(bounds.min + (bounds.size() - view) / 2, view))));
    common::race(5, [&mut draw])[0] * 1e3
}

struct Window {
    context: egui::Context,
    editor: Editor,
}

impl Window {
    /// Opens the section through the palette, shows every level, and takes the first tile of the library.
    fn on_section(project: Project, map: Map, zoom: u8) -> Self {
        let context = egui::Context::default();
        let mut window = Self { editor: Editor::showing(&context, project, map), context };
        window.key(Modifiers::COMMAND, Key::P);
        window.frame(vec![Event::Text("whole".into())]);
        [Key::Enter, Key::C].into_iter().for_each(|key| window.key(Modifiers::NONE, key));
        (1..zoom).for_each(|_| window.key(Modifiers::NONE, Key::Equals));
        [true, false]
            .into_iter()
            .for_each(|pressed| _ = window.button(PointerButton::Primary, Pos2::new(50.0, 290.0), pressed));
        // The check of the project runs in the background, and is not what is measured.
        while window.editor.is_busy() {
            window.frame(Vec::new());
            std::thread::sleep(Duration::from_millis(10));
        }
        window
    }

    /// Times everything up to the meshes that go to the GPU, in milliseconds.
    fn frame(&mut self, events: Vec<Event>) -> f64 {
        let input =
            RawInput { screen_rect: Some(egui::Rect::from_min_size(Pos2::ZERO, WINDOW)), events, ..Default::default() };
        let start = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
        black_box(self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.textures_delta.clear();
        start.elapsed().as_secs_f64() * 1e3
    }

    fn rest(&mut self, frames: usize) {
        (0..frames).for_each(|_| _ = self.frame(Vec::new()));
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.frame(
            [true, false]
                .map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
                .into(),
        );
        self.rest(4);
    }

    fn button(&mut self, button: PointerButton, pos: Pos2, pressed: bool) -> f64 {
        self.frame(vec![Event::PointerMoved(pos)]);
        self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }])
    }

    /// Each frame's time, and that of the two after the button is let go.
    fn drag(&mut self, button: PointerButton, speed: f32, leg: usize) -> (Vec<f64>, f64) {
        self.rest(120);
        self.button(button, MIDDLE, true);
        let mut pointer = MIDDLE;
        let mut step = |number: usize| {
            pointer += Vec2::from(ROUND[number / leg % ROUND.len()]) * speed;
            self.frame(vec![Event::PointerMoved(pointer)])
        };
        let times = (0..FRAMES.next_multiple_of(leg * ROUND.len())).map(&mut step).collect();
        (times, self.button(button, MIDDLE, false) + self.frame(Vec::new()))
    }
}

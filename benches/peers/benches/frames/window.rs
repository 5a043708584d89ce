//! The editor with no screen, with each of its frames timed.

use std::hint::black_box;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, FullOutput, Key, Modifiers, PointerButton, Pos2, RawInput, Vec2};
use loftworks_assets::Project;
use loftworks_editor::Editor;
use loftworks_voxel::Map;

const SIZE: Vec2 = Vec2::new(1440.0, 900.0);

pub struct TimedWindow {
    context: egui::Context,
    pub editor: Editor,
}

impl TimedWindow {
    /// Opens an entry through the palette.
    pub fn on(entry: &str, project: Project, map: Map) -> Self {
        let context = egui::Context::default();
        let mut window = Self { editor: Editor::showing(&context, project, map), context };
        window.key(Modifiers::COMMAND, Key::P);
        window.frame(vec![Event::Text(entry.into())]);
        window.key(Modifiers::NONE, Key::Enter);
        window
    }

    fn run(&mut self, events: Vec<Event>) -> FullOutput {
        let screen_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, SIZE));
        let input = RawInput { screen_rect, events, ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
        output.textures_delta.clear();
        output
    }

    /// Times everything up to the meshes that go to the GPU, in milliseconds.
    pub fn frame(&mut self, events: Vec<Event>) -> f64 {
        let start = Instant::now();
        let mut output = self.run(events);
        black_box(self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        start.elapsed().as_secs_f64() * 1e3
    }

    /// The slowest of some frames in which nothing is touched.
    pub fn rest(&mut self, frames: usize) -> f64 {
        let mut slowest: f64 = 0.0;
        for _ in 0..frames {
            slowest = slowest.max(self.frame(Vec::new()));
        }
        slowest
    }

    /// Waits for the check of the project, which runs in the background.
    pub fn settle(&mut self) {
        self.rest(120);
        while self.editor.is_busy() {
            std::thread::sleep(Duration::from_millis(10));
            self.rest(2);
        }
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true), event(false)]);
        self.rest(4);
    }

    /// Zoom 2 is two steps above zoom 1, and a quarter is five below.
    pub fn zoom_by(&mut self, steps: i32) {
        for _ in 0..steps.abs() {
            self.key(Modifiers::NONE, if steps > 0 { Key::Equals } else { Key::Minus });
        }
    }

    pub fn button(&mut self, button: PointerButton, pos: Pos2, pressed: bool) -> f64 {
        self.frame(vec![Event::PointerMoved(pos)]);
        self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }])
    }

    /// The middle of the highest control of a kind whose name starts so.
    pub fn find(&mut self, role: Role, name: &str) -> Pos2 {
        self.context.enable_accesskit();
        let tree = self.run(Vec::new()).platform_output.accesskit_update.unwrap();
        self.context.disable_accesskit();
        let nodes = tree.nodes.iter().map(|(_, node)| node);
        let named =
            nodes.filter(|node| node.role() == role && node.label().is_some_and(|label| label.starts_with(name)));
        let highest = named.filter_map(|node| node.bounds()).min_by_key(|bounds| (bounds.y0 as i32, bounds.x0 as i32));
        let bounds = highest.unwrap_or_else(|| panic!("the window has no `{name}`"));
        Pos2::new((bounds.x0 + bounds.x1) as f32 / 2.0, (bounds.y0 + bounds.y1) as f32 / 2.0)
    }
}

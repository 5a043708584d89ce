//! An editor with no screen, and a hand to work it.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use glam::IVec3;
use loftworks_assets::{Catalogue, Edit, Kind, Project, TileTemplate, Value};
use loftworks_mapgen::{Choice, Section};
use loftworks_voxel::{Cell, Map, Place, Point, Slot, Tile};

use crate::app::{Editor, Preferences};
use crate::viewport::Projection;

/// A wait that is this many frames long has hung.
const PATIENCE: usize = 10_000;

pub struct TestWindow {
    pub harness: Harness<'static, Option<Editor>>,
}

/// Five tiles, an empty section, one with a window in a wall, and a location of the two.
pub fn hamlet() -> Project {
    let templates = [
        ("grass", TileTemplate::Floor),
        ("planks", TileTemplate::Deck),
        ("wall", TileTemplate::Wall),
        ("window", TileTemplate::Window),
        ("crate", TileTemplate::Block),
    ];
    let mut edits: Vec<Edit> =
        templates.map(|(name, template)| Edit::NewTile { name: name.into(), template, colour: [150, 120, 90] }).into();
    let [field, mut yard] = ["field", "yard"].map(|name| Section::new(name, [10, 10]));
    for x in 3..6 {
        yard.put(Cell::new(x, 5, 0).at(Slot::North), Choice::tile(if x == 4 { "window" } else { "wall" }));
    }
    for mut section in [field, yard] {
        section.ground = Some("grass".into());
        edits.push(Edit::AddSection(Box::new(section)));
    }
    let location = Kind::Location.named("hamlet");
    let row = |name: &str| Value::Table([("section".to_owned(), name.into())].into_iter().collect());
    edits.extend([
        Edit::Create(location.clone()),
        Edit::set(location.clone(), "size", vec![30, 30]),
        Edit::set(location, "table", vec![row("field"), row("yard")]),
    ]);
    let mut project = Project::empty();
    project.apply(&Edit::Many("set up".into(), edits), None).unwrap();
    project
}

pub fn with(mut project: Project, edit: Edit) -> Project {
    project.apply(&edit, None).unwrap();
    project
}

impl TestWindow {
    pub fn new(project: Project) -> Self {
        Self::journalling(project, None)
    }

    pub fn journalling(project: Project, journals: Option<PathBuf>) -> Self {
        let mut start = Some((project, journals));
        let frame = move |ui: &mut egui::Ui, editor: &mut Option<Editor>| {
            if let Some((project, journals)) = start.take() {
                *editor = Some(Editor::resume(ui.ctx(), project, Preferences::default(), journals));
            }
            let whole = egui::UiBuilder::new().max_rect(ui.ctx().content_rect());
            if let Some(editor) = editor {
                editor.show(&mut ui.new_child(whole));
            }
        };
        let harness = Harness::builder().with_size([1440.0, 900.0]).with_step_dt(0.05).build_ui_state(frame, None);
        let mut window = Self { harness };
        window.settle();
        window
    }

    pub fn editor(&mut self) -> &mut Editor {
        self.harness.state_mut().as_mut().unwrap()
    }

    pub fn project(&self) -> &Project {
        self.harness.state().as_ref().unwrap().project()
    }

    pub fn catalogue(&self) -> &Catalogue {
        self.project().catalogue()
    }

    pub fn tile(&self, name: &str) -> Tile {
        self.catalogue().tile(name).unwrap().clone()
    }

    pub fn map(&mut self) -> Map {
        let editor = self.editor();
        editor.spaces.get(editor.preferences.space).map().unwrap().clone()
    }

    /// The parts of a section in the project, each with its first tile.
    pub fn parts(&self, section: &str) -> Vec<(Place, String)> {
        let section = &self.catalogue().kit().sections[section];
        let mut parts: Vec<_> =
            section.parts.iter().map(|&(place, choice)| (place, section.choices[choice].tiles[0].clone())).collect();
        parts.sort();
        parts
    }

    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..PATIENCE {
            self.harness.step();
            if is_done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        panic!("it never happened");
    }

    /// Runs until the work that the designer would wait for is done and shown.
    pub fn settle(&mut self) {
        let mut quiet = 0;
        self.until(|window| {
            let is_busy = window.editor().services.jobs.running().iter().any(|job| job.label.is_some());
            quiet = if is_busy { 0 } else { quiet + 1 };
            quiet > 3
        });
    }

    /// The same, for the check of the project too.
    pub fn settle_checks(&mut self) {
        for _ in 0..2 {
            self.until(|window| !window.editor().is_busy());
            self.settle();
        }
    }

    pub fn sees(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub fn expect(&self, text: &str) {
        assert!(self.sees(text), "{text:?} is not among {:?}", self.labels());
    }

    #[track_caller]
    pub fn text_containing(&self, words: &str) -> String {
        self.expect(words);
        self.labels().into_iter().find(|label| label.contains(words)).unwrap()
    }

    pub fn labels(&self) -> Vec<String> {
        let nodes = self.harness.query_all_by(|_| true).map(|node| node.accesskit_node());
        nodes.filter_map(|node| node.label().or(node.value())).filter(|label| !label.starts_with("voxel")).collect()
    }

    /// Of several with one label, the one drawn last, which is in the dialog or list on top.
    #[track_caller]
    pub fn node<'a>(&'a self, label: &'a str) -> Node<'a> {
        let found = self.harness.query_all_by_label(label).last();
        found.unwrap_or_else(|| panic!("{label:?} is not among {:?}", self.labels()))
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_holding(Modifiers::NONE, label);
    }

    #[track_caller]
    pub fn click_holding(&mut self, modifiers: Modifiers, label: &str) {
        if self.node(label).rect().max.y > 860.0 {
            self.node(label).scroll_to_me();
            self.harness.run_steps(12);
        }
        self.node(label).click_modifiers(modifiers);
        self.settle();
    }

    /// Clicks the first control whose label has some words in it.
    #[track_caller]
    pub fn click_containing(&mut self, words: &str) {
        self.expect(words);
        self.harness.query_all_by_label_contains(words).next().unwrap().click();
        self.settle();
    }

    /// Opens a drop-down list and picks from it by typing.
    #[track_caller]
    pub fn pick(&mut self, list: &str, choice: &str) {
        self.click(list);
        self.enter(choice);
    }

    pub fn key(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    pub fn ctrl(&mut self, key: Key) {
        self.chord(Modifiers::COMMAND, key);
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces the text of the field that has the focus.
    pub fn write(&mut self, text: &str) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    /// Types a key in each frame, into whatever has the focus.
    pub fn type_keys(&mut self, text: &str) {
        for key in text.chars() {
            match key {
                '\n' => self.harness.key_press(Key::Enter),
                _ => self.harness.event(Event::Text(key.into())),
            }
            self.harness.run_steps(2);
        }
    }

    /// What a text field shows.
    #[track_caller]
    pub fn text_in(&self, field: &str) -> String {
        self.node(field).accesskit_node().value().unwrap_or_default()
    }

    pub fn enter(&mut self, text: &str) {
        self.write(text);
        self.key(Key::Enter);
    }

    #[track_caller]
    pub fn fill_in(&mut self, field: &str, text: &str) {
        self.click(field);
        self.enter(text);
    }

    /// Goes to an entry, or runs a command, through the palette.
    pub fn go_to(&mut self, name: &str) {
        self.ctrl(Key::P);
        self.enter(name);
    }

    fn projection(&mut self) -> Projection {
        let editor = self.editor();
        editor.spaces.get(editor.preferences.space).viewport().unwrap().projection.unwrap()
    }

    pub fn at(&mut self, point: Point) -> Pos2 {
        self.projection().point(point)
    }

    /// On a cell's floor: its middle, or for a wall's slot near that edge.
    pub fn over(&mut self, [x, y, z]: [i32; 3], slot: Slot) -> Pos2 {
        self.at(Cell::new(x, y, z).point_at(1) + slot.side().map_or(IVec3::ZERO, |side| side.offset() * 80))
    }

    pub fn hover(&mut self, position: Pos2) {
        self.harness.event(Event::PointerMoved(position));
        self.harness.run_steps(2);
    }

    pub fn button(&mut self, button: PointerButton, pos: Pos2, pressed: bool) {
        self.hover(pos);
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.harness.step();
    }

    pub fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.button(button, from, true);
        if from != to {
            for step in 1..8 {
                self.hover(from.lerp(to, step as f32 / 8.0));
            }
        }
        self.button(button, to, false);
        self.settle();
    }

    pub fn click_at(&mut self, position: Pos2) {
        self.drag_with(PointerButton::Primary, position, position);
    }

    pub fn drag_cells(&mut self, from: [i32; 3], to: [i32; 3], slot: Slot) {
        let [from, to] = [from, to].map(|cell| self.over(cell, slot));
        self.drag_with(PointerButton::Primary, from, to);
    }

    /// Low on a wall that stands on an edge.
    pub fn on_wall(&mut self, [x, y, z]: [i32; 3], side: loftworks_voxel::Side) -> Pos2 {
        self.at(Cell::new(x, y, z).point_at(6) + side.offset() * 128)
    }

    pub fn click_cell(&mut self, cell: [i32; 3], slot: Slot) {
        self.drag_cells(cell, cell, slot);
    }

    /// Writes a picture for the manual, when built with the feature `pictures`.
    pub fn photograph(&mut self, name: &str) {
        #[cfg(feature = "pictures")]
        {
            self.settle_checks();
            self.harness.run_steps(30);
            let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(format!("../docs/pictures/{name}.png"));
            self.harness.render().unwrap().save(path).unwrap();
        }
        let _ = name;
    }
}

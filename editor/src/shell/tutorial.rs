//! The tutorial, as a card over the window that ticks each step off when the project shows it done.

use egui::{Align2, Button, RichText, Ui};
use loftworks_assets::{Kind, Project};
use lucide_icons::Icon;

use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;

struct Step {
    title: &'static str,
    text: &'static str,
    command: Command,
    is_done: fn(&Project) -> bool,
}

const STEPS: [Step; 8] = [
    Step {
        title: "Start a project",
        text: "A project is a folder that holds all your work. Name a new folder, and click Start empty.",
        command: Command::NewProject,
        is_done: |project| project.folder().is_some(),
    },
    Step {
        title: "Make tiles",
        text: "A tile is one floor, wall or object. A family is all the tiles that one material gives. \
            Add the families Grass, Water, Slate and Brick, one at a time.",
        command: Command::NewFamily,
        is_done: |project| project.catalogue().names(Kind::Family).count() >= 4,
    },
    Step {
        title: "Draw a meadow",
        text: "A section is a piece of map that you draw and the generator places. In Sections, add one. \
            Press J, choose water, and drag a pond. Press K, and click to raise a hill. The right button takes either away.",
        command: Command::ShowSections,
        is_done: |project| project.catalogue().kit().sections.values().any(|section| !section.terrain.is_empty()),
    },
    Step {
        title: "Draw a cottage",
        text: "Press Ctrl+N for a second section. Press O, and drag a room. It gets a door, windows and a roof. \
            Drag another beside it for a wing, and click a wall to put a door in it.",
        command: Command::ShowSections,
        is_done: |project| project.catalogue().kit().sections.values().any(|section| !section.buildings.is_empty()),
    },
    Step {
        title: "Plant trees",
        text: "A prefab is a thing of many parts, such as a tree or a car. Borrow a few from the bundled world. \
            In Sections, press B, click one in the list on the left, and click the ground.",
        command: Command::Borrow,
        is_done: |project| project.catalogue().kit().sections.values().any(|section| !section.placed.is_empty()),
    },
    Step {
        title: "Make a location",
        text: "A location is a table of sections that maps are made from. In Generate, add one. \
            Click Add sections, Choose all these, and Add. N rolls another map.",
        command: Command::ShowGenerate,
        is_done: |project| {
            let catalogue = project.catalogue();
            catalogue
                .locations()
                .any(|name| catalogue.written_location(name).is_ok_and(|written| !written.table.is_empty()))
        },
    },
    Step {
        title: "Shoot at it",
        text: "The range fires at a copy of the map. If it has no weapons yet, click Add the standard rules. \
            Click where the shooter stands, click a target, and press F. Save shot keeps that line as a test.",
        command: Command::ShowRange,
        is_done: |project| project.catalogue().names(Kind::Shot).next().is_some(),
    },
    Step {
        title: "Play it, and save",
        text: "Press F5, and then Enter to begin. Click the ground to walk and an enemy to fire. \
            Enter ends the turn, and F5 goes back to the map. Ctrl+S saves the project.",
        command: Command::Fight,
        is_done: |project| project.folder().is_some() && !project.has_unsaved_changes(),
    },
];

#[derive(Default)]
pub struct Tutorial {
    step: usize,
}

impl Tutorial {
    /// Returns whether it stays open.
    pub fn show(&mut self, cx: &mut WorkspaceContext<'_>) -> bool {
        let room = cx.egui.content_rect();
        let corner = room.right_bottom() - egui::vec2(320.0, 90.0);
        // A window of another size gets the card back in its corner, clear of the panel on the right.
        let id = egui::Id::unique(("tutorial", room.width() as i32, room.height() as i32));
        let card = egui::Window::new("tutorial")
            .id(id)
            .title_bar(false)
            .resizable(false)
            .pivot(Align2::RIGHT_BOTTOM)
            .default_pos(corner);
        let frame = egui::Frame::popup(&cx.egui.global_style()).stroke((1.0, theme::ACCENT)).inner_margin(12);
        card.frame(frame).show(cx.egui, |ui| self.contents(ui, cx)).and_then(|shown| shown.inner).unwrap_or(true)
    }

    fn contents(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) -> bool {
        ui.set_width(262.0);
        let step = &STEPS[self.step];
        let is_done = (step.is_done)(cx.project);
        theme::note(ui, format!("Step {} of {}. Drag this card out of your way.", self.step + 1, STEPS.len()));
        ui.horizontal(|ui| {
            ui.heading(step.title);
            if is_done {
                ui.label(theme::icon(cx.egui, Icon::CircleCheck, 18.0).color(theme::GOOD));
                ui.colored_label(theme::GOOD, "Done");
            }
        });
        ui.label(RichText::new(step.text));
        cx.pictured_button(ui, step.command, step.command.entry().label, |button| button);
        ui.separator();
        let buttons = |ui: &mut Ui| {
            let is_last = self.step + 1 == STEPS.len();
            if ui.add_enabled(self.step > 0, Button::new("Back")).clicked() {
                self.step -= 1;
            }
            if !is_last && ui.add(if is_done { theme::primary("Next") } else { Button::new("Next") }).clicked() {
                self.step += 1;
            }
            !ui.button("End the tutorial").clicked()
        };
        ui.horizontal(buttons).inner
    }
}

//! The menu, view and status bars, and the list of problems.

use egui::{Align, Button, Label, Layout, RichText, Ui};
use loftworks_assets::{Problem, Project, Severity};
use loftworks_voxel::Place;

use crate::action::Desk;
use crate::command::{Command, MENUS, TABLE};
use crate::session::{Session, Workspace};
use crate::theme;

pub fn project_title(project: &Project) -> String {
    let folder = project.folder().and_then(|folder| std::path::absolute(folder).ok());
    let name = folder
        .as_deref()
        .and_then(|folder| folder.file_name())
        .map_or("Bundled project".into(), |name| name.to_string_lossy());
    format!("{name}{}", if project.has_unsaved_changes() { " (unsaved)" } else { "" })
}

/// Whether a command that switches something has it switched on.
fn is_on(session: &Session, command: Command) -> bool {
    match command {
        Command::ShowGenerate => session.workspace == Workspace::Generate,
        Command::ShowRange => session.workspace == Workspace::Range,
        Command::ToggleShapes => session.view.shapes,
        Command::ToggleShadows => session.view.shadows,
        Command::ToggleMarkers => session.view.markers,
        Command::ToggleProblems => session.problems.is_some(),
        _ => false,
    }
}

fn switch(ui: &mut Ui, desk: &mut Desk<'_>, command: Command) {
    desk.custom_button(ui, command, Button::new(command.entry().label).selected(is_on(desk.session, command)));
}

pub fn menu_bar(ui: &mut Ui, desk: &mut Desk<'_>) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("LOFTWORKS").extra_letter_spacing(2.0).color(theme::ACCENT));
        ui.add_space(8.0);
        switch(ui, desk, Command::ShowGenerate);
        switch(ui, desk, Command::ShowRange);
        ui.separator();
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            for menu in MENUS {
                ui.menu_button(menu, |ui| {
                    for entry in TABLE.iter().filter(|entry| entry.menu == menu) {
                        let keys =
                            entry.shortcut.map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
                        desk.custom_button(
                            ui,
                            entry.command,
                            Button::new(entry.label).shortcut_text(keys).selected(is_on(desk.session, entry.command)),
                        );
                    }
                });
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                [Command::Save, Command::Redo, Command::Undo].into_iter().for_each(|command| desk.button(ui, command));
                let project = &desk.session.project;
                ui.colored_label(
                    if project.has_unsaved_changes() { theme::ACCENT } else { theme::FAINT },
                    project_title(project),
                );
            });
        });
    });
}

pub fn view_bar(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (view, levels) = (desk.session.view, desk.session.map().map_or(1, |map| map.size().levels()));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        desk.button(ui, Command::TurnLeft);
        desk.button(ui, Command::TurnRight);
        ui.add_space(12.0);
        desk.custom_button(ui, Command::LevelDown, Button::new("Down"));
        ui.label(format!("Level {}", view.top_level.min(levels - 1)));
        desk.custom_button(ui, Command::LevelUp, Button::new("Up"));
        ui.add_space(12.0);
        desk.custom_button(ui, Command::ZoomOut, Button::new("−"));
        ui.label(format!("{:.0}%", view.zoom() * 100.0));
        desk.custom_button(ui, Command::ZoomIn, Button::new("+"));
        desk.button(ui, Command::Fit);
        ui.add_space(12.0);
        [Command::ToggleShapes, Command::ToggleShadows, Command::ToggleMarkers]
            .into_iter()
            .for_each(|command| switch(ui, desk, command));
    });
}

pub fn status_bar(ui: &mut Ui, desk: &mut Desk<'_>, hovered: Option<Place>) {
    let session = desk.session;
    ui.horizontal(|ui| {
        switch(ui, desk, Command::ToggleProblems);
        let errors = session.catalogue().problems().len();
        if errors > 0 {
            ui.colored_label(theme::BAD, theme::counted(errors, "error"));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some((place, tile)) = hovered.and_then(|place| Some((place, session.map()?.tile(place)?))) {
                ui.colored_label(theme::FAINT, format!("{}   cell {}   {}", tile.name, place.cell, place.slot));
            }
            if let Some(notice) = &session.notice {
                let text = RichText::new(notice.text.lines().next().unwrap_or_default()).color(if notice.is_error {
                    theme::BAD
                } else {
                    theme::TEXT
                });
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
            }
        });
    });
}

pub fn problems(ui: &mut Ui, problems: &[Problem]) {
    theme::heading(ui, "Problems in the project");
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        if problems.is_empty() {
            ui.colored_label(theme::GOOD, "None. Every name leads somewhere, nothing floats and no wall leaks.");
        }
        for problem in problems {
            ui.horizontal_wrapped(|ui| {
                let colour = if problem.severity == Severity::Error { theme::BAD } else { theme::ACCENT };
                ui.colored_label(colour, format!("{}:{}", problem.file, problem.line));
                ui.label(theme::sentence(&problem.message));
            });
        }
    });
}

//! The menus and tabs at the top, and the status bar at the bottom.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Align, AtomExt, Button, Label, Layout, MenuBar, Panel, ProgressBar, RichText, Ui};

use super::Problems;
use crate::action::{CloseReason, EditorAction};
use crate::commands::{Command, Menu, TABLE};
use crate::context::WorkspaceContext;
use crate::theme;
use crate::workspaces::WorkspaceKind;

/// A line is drawn above these.
const GROUP_STARTS: [Command; 14] = [
    Command::Save,
    Command::OpenMap,
    Command::OpenBattle,
    Command::Quit,
    Command::New,
    Command::Turn,
    Command::Fight,
    Command::TurnLeft,
    Command::ToggleShapes,
    Command::ToggleCutaway,
    Command::SelectAll,
    Command::MakePrefab,
    Command::ShowInMap,
    Command::Restart,
];

/// What the last action had to say.
pub struct Message {
    pub text: String,
    pub is_bad: bool,
}

pub fn menus(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, space: WorkspaceKind, recent: &[PathBuf]) {
    Panel::top("menus").frame(theme::padded()).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.allocate_ui(egui::vec2(330.0, 26.0), |ui| {
                MenuBar::new().ui(ui, |ui| {
                    ui.spacing_mut().button_padding.x = 7.0;
                    let menus = [Menu::File, Menu::Edit, Menu::View, Menu::Own(space), Menu::Help];
                    for menu in menus.into_iter().filter(|&menu| TABLE.iter().any(|entry| entry.menu == menu)) {
                        ui.menu_button(menu.title(), |ui| items(ui, cx, menu, recent));
                    }
                })
            });
            ui.add_space((ui.max_rect().center().x - 270.0 - ui.cursor().min.x).max(0.0));
            ui.spacing_mut().item_spacing.x = 3.0;
            let has_mod = loftworks_openxcom::is_imported(cx.project);
            for (_, tab) in WorkspaceKind::TABS.into_iter().filter(|&(space, _)| has_mod || space != WorkspaceKind::Mod)
            {
                cx.pictured_button(ui, tab, tab.entry().label, |button| button.min_size(egui::vec2(0.0, 28.0)));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for command in [Command::Save, Command::Redo, Command::Undo] {
                    cx.icon_button(ui, command);
                }
            });
        });
    });
}

fn items(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, menu: Menu, recent: &[PathBuf]) {
    ui.set_min_width(230.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    let tools: Vec<Command> =
        TABLE.iter().filter(|entry| entry.menu == menu && entry.is_tool()).map(|entry| entry.command).collect();
    if !tools.is_empty() {
        submenu(ui, "Tools", |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for tool in tools {
                cx.menu_item(ui, tool, tool.entry().label);
            }
        });
    }
    for entry in TABLE.iter().filter(|entry| entry.menu == menu && !entry.is_tool()) {
        if entry.command == Command::Quit {
            ui.separator();
            for inner in [Menu::Import, Menu::Export] {
                submenu(ui, inner.title(), |ui| items(ui, cx, inner, recent));
            }
        }
        if GROUP_STARTS.contains(&entry.command) {
            ui.separator();
        }
        let step = match entry.command {
            Command::Undo => cx.project.undo_label(),
            Command::Redo => cx.project.redo_label(),
            _ => None,
        };
        let label = step.map_or(entry.label.to_owned(), |step| format!("{} {}", entry.label, theme::spaced(step)));
        cx.menu_item(ui, entry.command, &label);
        if entry.command == Command::Open && !recent.is_empty() {
            submenu(ui, "Recent projects", |ui| {
                for folder in recent {
                    if ui.button(folder.display().to_string()).clicked() {
                        cx.ask(EditorAction::AskToClose(CloseReason::Open(folder.clone())));
                    }
                }
            });
        }
    }
}

/// Its title lines up with the lines that have icons.
fn submenu(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let blank = egui::Atom::default().atom_size(egui::vec2(18.0, 0.0));
    ui.menu_button((blank, title), contents);
}

pub fn status(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, message: Option<&Message>, problems: &Problems) {
    Panel::bottom("status").frame(theme::padded().inner_margin([12, 3])).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                cx.custom_button(
                    ui,
                    Command::ToggleProblems,
                    Button::new(problems.summary()).frame_when_inactive(false),
                );
                drafts(ui, cx);
                jobs(ui, cx);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let unsaved = if cx.project.has_unsaved_changes() { "Unsaved edits" } else { "" };
                    let (text, is_bad) = message.map_or((unsaved, false), |message| (&message.text, message.is_bad));
                    let line =
                        RichText::new(text.replace('\n', "  ")).color(if is_bad { theme::BAD } else { theme::FAINT });
                    ui.add(Label::new(line).truncate());
                });
            });
        });
    });
}

/// A way back to each form that holds something that is not applied.
fn drafts(ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
    for subject in cx.drafts.subjects().take(3) {
        let label = RichText::new(theme::spaced(&format!("Not applied: {subject}"))).color(theme::BAD);
        if ui.add(Button::new(label).frame_when_inactive(false)).clicked() {
            cx.ask(EditorAction::Reveal(subject.clone(), None));
        }
    }
}

fn jobs(ui: &mut Ui, cx: &WorkspaceContext<'_>) {
    for progress in cx.jobs.running() {
        let Some(label) = progress.label else { continue };
        cx.egui.request_repaint_after(Duration::from_millis(100));
        if progress.is_noticed() {
            if ui.button("Stop").clicked() {
                progress.cancel.cancel();
            }
            match progress.share_done() {
                Some(share) => {
                    ui.add(ProgressBar::new(share).desired_width(140.0).desired_height(10.0).fill(theme::ACCENT))
                }
                None => ui.spinner(),
            };
            ui.label(label);
        }
    }
}

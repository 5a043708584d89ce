//! What the window opens on when it is given no project.

use std::path::PathBuf;

use egui::{Button, CentralPanel, RichText, Ui, Vec2};
use loftworks_assets::{Catalogue, Kind};
use lucide_icons::Icon;

use crate::action::{CloseReason, EditorAction};
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::section_cards::{card_grid, section_card};

const WIDTH: f32 = 920.0;
const HEIGHT: f32 = 590.0;
const CARD: Vec2 = Vec2::new(148.0, 140.0);
const MOST_LOCATIONS: usize = 6;

pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, recent: &[PathBuf]) {
    let spare = ((ui.available_size() - Vec2::new(WIDTH, HEIGHT)) / 2.0).max(Vec2::splat(12.0));
    CentralPanel::default().frame(egui::Frame::new().fill(theme::BACKDROP)).show(ui, |ui| {
        let page = egui::UiBuilder::new().max_rect(ui.max_rect().shrink2(spare));
        ui.scope_builder(page, |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| {
                ui.label(RichText::new(crate::NAME).size(36.0));
                let about =
                    concat!("The workshop for X-COM-style tactical maps  ·  version ", env!("CARGO_PKG_VERSION"));
                ui.label(RichText::new(about).color(theme::FAINT));
                ui.add_space(12.0);
                ui.columns_const(|[left, right]| {
                    ways_to_begin(left, cx);
                    recent_projects(right, cx, recent);
                });
                ui.add_space(12.0);
                locations(ui, cx);
            })
        });
    });
}

fn ways_to_begin(ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
    let groups: [(&str, &[Command]); 2] = [
        ("Begin", &[Command::NewProject, Command::Open, Command::ImportOpenxcom]),
        ("Learn", &[Command::Tutorial, Command::ShortLesson, Command::Shortcuts]),
    ];
    for (title, commands) in groups {
        theme::heading(ui, title);
        for &command in commands {
            let size = Vec2::new(ui.available_width() - 40.0, 32.0);
            let style = |button: Button<'static>| button.right_text("").gap(10.0).min_size(size);
            ui.horizontal(|ui| cx.pictured_button(ui, command, command.entry().label, style));
        }
    }
}

fn recent_projects(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, recent: &[PathBuf]) {
    theme::heading(ui, "Recent projects");
    theme::note_if(ui, recent.is_empty(), "None yet. A project's folder can be dropped on this window.");
    ui.spacing_mut().item_spacing.y = 2.0;
    for folder in recent {
        let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy();
        let place = theme::shortened(&folder.parent().unwrap_or(folder).to_string_lossy(), 40);
        let button = Button::new(&*name).right_text(RichText::new(place).small().color(theme::FAINT)).truncate();
        let button = button.frame_when_inactive(false).min_size([ui.available_width(), 30.0].into());
        let button = theme::named(ui.add(button), &name).on_hover_text(folder.to_string_lossy());
        if button.clicked() {
            cx.ask(EditorAction::AskToClose(CloseReason::Open(folder.clone())));
        }
        button.context_menu(|ui| {
            if cx.menu_choice(ui, Some(Icon::Copy), "Copy its path") {
                ui.ctx().copy_text(folder.display().to_string());
            }
            if cx.menu_choice(ui, Some(Icon::ListMinus), "Remove from this list") {
                cx.ask(EditorAction::ForgetProject(folder.clone()));
            }
        });
    }
}

/// The section of a location that has the most kinds of thing in it.
fn showpiece(catalogue: &Catalogue, location: &str) -> Option<String> {
    let written = catalogue.written_location(location).ok()?;
    let sections = written.table.iter().filter_map(|row| catalogue.kit().sections.get(&row.section));
    let fullest = sections
        .max_by_key(|section| section.choices.len() + 3 * section.placed.len() + 20 * section.buildings.len())?;
    Some(fullest.name.clone())
}

fn locations(ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
    let catalogue = cx.catalogue();
    let pictured = catalogue.locations().filter_map(|name| Some((name, showpiece(catalogue, name)?)));
    let pictured: Vec<_> = pictured.take(MOST_LOCATIONS).collect();
    if pictured.is_empty() {
        return;
    }
    theme::heading(
        ui,
        if cx.project.folder().is_none() { "Or look round the bundled world" } else { "In this project" },
    );
    card_grid(ui, pictured.len(), CARD, |ui, index, rect| {
        let (location, section) = &pictured[index];
        if section_card(ui, cx, rect, section, &theme::words(location), false).clicked() {
            cx.ask(EditorAction::Reveal(Kind::Location.named(*location), None));
        }
    });
}

//! Finds any command or entry by typing, and lists the keys.

use egui::{Align2, Grid, Id, Key, Modal, Modifiers, RichText, Ui};
use loftworks_assets::Kind;
use lucide_icons::Icon;

use crate::action::EditorAction;
use crate::commands::{Command, Menu, TABLE};
use crate::context::WorkspaceContext;
use crate::dialog::Dialog;
use crate::theme;
use crate::workspaces::WorkspaceKind;

const ROWS: usize = 12;

#[derive(Default)]
pub struct Palette {
    search: String,
    chosen: usize,
}

struct PaletteRow {
    icon: Option<Icon>,
    label: String,
    /// Its keys, or its kind.
    detail: String,
    action: EditorAction,
}

impl Palette {
    /// Returns whether it stays open.
    pub fn show(&mut self, cx: &mut WorkspaceContext<'_>) -> bool {
        let id = Id::unique("palette");
        let modal = Modal::new(id).area(Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 90.0]));
        let shown = modal.show(cx.egui, |ui| self.contents(ui, cx));
        let is_closed = shown.should_close();
        match shown.inner {
            Some(action) => {
                cx.ask(action);
                false
            }
            None => !is_closed,
        }
    }

    /// Returns the action of the row that was picked.
    fn contents(&mut self, ui: &mut Ui, cx: &WorkspaceContext<'_>) -> Option<EditorAction> {
        ui.set_width(480.0);
        if take_key(ui, Key::ArrowDown) {
            self.chosen += 1;
        }
        if take_key(ui, Key::ArrowUp) {
            self.chosen = self.chosen.saturating_sub(1);
        }
        let is_entered = take_key(ui, Key::Enter);
        let field = theme::search_field(ui, &mut self.search, "Type a command, tile, prefab, section or rule");
        field.request_focus();
        let rows = self.rows(cx);
        self.chosen = if field.changed() { 0 } else { self.chosen.min(rows.len().saturating_sub(1)) };
        if rows.is_empty() {
            theme::note(ui, "Nothing has that name.");
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        let mut picked = None;
        for (index, row) in rows.into_iter().enumerate() {
            let is_chosen = index == self.chosen;
            let line = crate::context::menu_line(cx.egui, row.icon, &theme::words(&row.label));
            let button = line.selected(is_chosen).frame_when_inactive(is_chosen).shortcut_text(&row.detail);
            let button = ui.add(button.min_size([480.0, 26.0].into()));
            if theme::named(button, &format!("{} {}", row.label, row.detail)).clicked() || (is_entered && is_chosen) {
                picked = Some(row.action);
            }
        }
        picked
    }

    fn rows(&self, cx: &WorkspaceContext<'_>) -> Vec<PaletteRow> {
        let ready = TABLE
            .iter()
            .zip(cx.statuses)
            .filter(|(entry, status)| entry.menu != Menu::Unlisted && status.refusal().is_none());
        let commands = ready.map(|(entry, _)| PaletteRow {
            icon: entry.icon,
            label: entry.label.into(),
            detail: entry.keys(cx.egui),
            action: EditorAction::Run(entry.command),
        });
        let kinds = [Kind::Location, Kind::Section, Kind::Prefab, Kind::Tile, Kind::Family, Kind::Shot]
            .iter()
            .chain(Kind::ROWS)
            .chain(&[Kind::Paint, Kind::Model]);
        let entries = kinds.flat_map(|&kind| {
            let names = cx.catalogue().names(kind);
            names.map(move |name| PaletteRow {
                icon: icon_of(kind),
                label: name.clone(),
                detail: kind.noun().into(),
                action: EditorAction::Reveal(kind.named(name), None),
            })
        });
        let mut rows: Vec<PaletteRow> = commands
            .chain(entries)
            .filter(|row| theme::matches(&self.search, &format!("{} {}", row.label, row.detail)))
            .collect();
        if !self.search.is_empty() {
            rows.sort_by_key(|row| row.label.len());
        }
        rows.truncate(ROWS);
        rows
    }
}

/// That of the workspace in which it is edited.
fn icon_of(kind: Kind) -> Option<Icon> {
    let command = match kind {
        Kind::Location => Command::ShowGenerate,
        Kind::Section => Command::ShowSections,
        Kind::Prefab => Command::MakePrefab,
        Kind::Family => Command::NewFamily,
        Kind::Tile | Kind::Paint | Kind::Model => Command::ShowTiles,
        Kind::Shot => Command::ShowRange,
        _ => Command::ShowData,
    };
    command.entry().icon
}

fn take_key(ui: &Ui, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

pub fn shortcuts(space: WorkspaceKind) -> Dialog {
    let mouse = "The wheel zooms. The middle button, Space with a drag, or the arrow keys pan. Each workspace has keys of its own; these work here.";
    Dialog::new("Keys and mouse", mouse).way_out(Some("Close")).body(move |ui, cx| {
        let entries: Vec<_> = TABLE.iter().filter(|entry| entry.is_for(space) && entry.shortcut.is_some()).collect();
        egui::ScrollArea::vertical().max_height(cx.egui.content_rect().height() - 240.0).show(ui, |ui| {
            Grid::new("keys").spacing([12.0, 0.0]).min_row_height(19.0).show(ui, |ui| {
                let rows = entries.len().div_ceil(3);
                for row in 0..rows {
                    for entry in entries.iter().skip(row).step_by(rows) {
                        ui.label(RichText::new(entry.keys(cx.egui)).color(theme::ACCENT));
                        ui.label(entry.label.trim_end_matches('…')).on_hover_text(entry.tooltip);
                    }
                    ui.end_row();
                }
            });
        });
    })
}

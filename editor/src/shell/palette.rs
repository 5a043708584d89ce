//! Finds any command or entry by typing, and lists the keys.

use egui::{Align2, Button, Grid, Id, Key, Modal, Modifiers, RichText};
use loftworks_assets::Kind;

use crate::action::EditorAction;
use crate::commands::TABLE;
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

struct Match {
    label: String,
    aside: String,
    action: EditorAction,
}

impl Palette {
    /// Returns whether it stays open.
    pub fn show(&mut self, cx: &mut WorkspaceContext<'_>) -> bool {
        let id = Id::unique("palette");
        let modal = Modal::new(id).area(Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 90.0]));
        let shown = modal.show(cx.egui, |ui| {
            ui.set_width(480.0);
            let [up, down, entered] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
                .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
            let field = theme::search_field(ui, &mut self.search, "Type a command, tile, section or rule");
            field.request_focus();
            let matches = self.matches(cx);
            let moved = (self.chosen + usize::from(down)).saturating_sub(usize::from(up));
            self.chosen = if field.changed() { 0 } else { moved.min(matches.len().saturating_sub(1)) };
            if matches.is_empty() {
                theme::note(ui, "Nothing has that name.");
            }
            ui.spacing_mut().item_spacing.y = 1.0;
            let mut taken = None;
            for (index, Match { label, aside, action }) in matches.into_iter().enumerate() {
                let is_chosen = index == self.chosen;
                let row = Button::selectable(is_chosen, label).shortcut_text(aside).min_size([480.0, 26.0].into());
                if ui.add(row).clicked() || (entered && is_chosen) {
                    taken = Some(action);
                }
            }
            taken
        });
        let is_closed = shown.should_close();
        shown.inner.map(|action| cx.ask(action)).is_none() && !is_closed
    }

    fn matches(&self, cx: &WorkspaceContext<'_>) -> Vec<Match> {
        let ready = TABLE.iter().zip(cx.statuses).filter(|(_, status)| status.refusal().is_none());
        let commands = ready.map(|(entry, _)| Match {
            label: entry.label.into(),
            aside: entry.keys(cx.egui),
            action: EditorAction::Run(entry.command),
        });
        let kinds = [Kind::Location, Kind::Section, Kind::Tile, Kind::Shot].iter().chain(Kind::ROWS);
        let entries = kinds.flat_map(|&kind| {
            let names = cx.catalogue().names(kind);
            names.map(move |name| Match {
                label: name.clone(),
                aside: kind.noun().into(),
                action: EditorAction::Reveal(kind.named(name), None),
            })
        });
        let mut matches: Vec<Match> =
            commands.chain(entries).filter(|found| theme::matches(&self.search, &found.label)).collect();
        if !self.search.is_empty() {
            matches.sort_by_key(|found| found.label.len());
        }
        matches.truncate(ROWS);
        matches
    }
}

pub fn shortcuts(space: WorkspaceKind) -> Dialog {
    let mouse = "The wheel zooms. The middle button, Space with a drag, or the arrow keys pan. Each workspace has keys of its own; these work here.";
    Dialog::new("Keys and mouse", mouse).way_out(Some("Close")).body(move |ui, cx| {
        let entries: Vec<_> = TABLE.iter().filter(|entry| entry.is_for(space) && entry.shortcut.is_some()).collect();
        egui::ScrollArea::vertical().max_height(cx.egui.content_rect().height() - 240.0).show(ui, |ui| {
            Grid::new("keys").spacing([18.0, 0.0]).min_row_height(19.0).show(ui, |ui| {
                let half = entries.len().div_ceil(2);
                for row in 0..half {
                    for entry in entries.iter().skip(row).step_by(half) {
                        ui.label(RichText::new(entry.keys(cx.egui)).color(theme::ACCENT));
                        ui.label(entry.label.trim_end_matches('…')).on_hover_text(entry.tooltip);
                    }
                    ui.end_row();
                }
            });
        });
    })
}

//! The dialogs that bring art and mods in, and send maps and mods out.

pub mod art;
pub mod borrowing;
pub mod into_mod;
pub mod maps;
pub mod openxcom;
mod sprite_board;
mod sprites;

use egui::{ScrollArea, Ui};

use crate::app::Editor;
use crate::dialog::Dialog;
use crate::theme;

/// What an import or export has to say, to be read at leisure.
pub fn report(title: &str, summary: String, lines: Vec<String>) -> Dialog {
    let list = move |ui: &mut Ui| {
        ScrollArea::vertical().max_height(320.0).auto_shrink([false, true]).show(ui, |ui| {
            for line in &lines {
                ui.label(theme::in_words(line));
            }
        });
    };
    Dialog::new(title, summary).body(move |ui, _| theme::card(ui, theme::CONTROL, &list)).way_out(Some("Close"))
}

impl Editor {
    /// A result with nothing to add needs no dialog.
    fn conclude(&mut self, title: &str, summary: String, remarks: Vec<String>) {
        self.tell(&summary);
        self.dialog = if remarks.is_empty() { None } else { Some(report(title, theme::sentence(summary), remarks)) };
    }
}

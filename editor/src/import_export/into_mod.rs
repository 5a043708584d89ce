//! Saving into the mod that the project came from, after showing what would be written, and taking that back.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use egui::{Color32, ScrollArea, Ui};
use loftworks_assets::Project;
use loftworks_openxcom::ModChanges;

use crate::action::EditorAction;
use crate::app::Editor;
use crate::commands::Command;
use crate::dialog::{Dialog, Wanted};
use crate::theme;

fn suggestion(project: &Project) -> String {
    loftworks_openxcom::source_folders(project).last().map_or("mod".into(), |folder| folder.display().to_string())
}

pub fn ask_where_to_save(project: &Project) -> Dialog {
    Dialog::for_command(Command::SaveIntoMod)
        .field(Wanted::Folder, &suggestion(project))
        .answer("List the changes…", |folder| vec![EditorAction::ListModChanges(folder.into())])
}

pub fn ask_what_to_restore(project: &Project) -> Dialog {
    Dialog::for_command(Command::RestoreMod).field(Wanted::Folder, &suggestion(project)).answer(
        "List its files…",
        |folder| match loftworks_openxcom::last_saved_files(Path::new(folder)) {
            Ok(files) => vec![EditorAction::Ask(Box::new(restore_confirmation(files, folder.into())))],
            Err(error) => vec![EditorAction::Refuse(error.to_string())],
        },
    )
}

fn restore_confirmation(files: Vec<(String, bool)>, folder: PathBuf) -> Dialog {
    let explanation = "The project keeps its edits, so its next save writes them again unless you undo them.";
    Dialog::new("Take back the last save?", explanation)
        .body(move |ui, _| {
            list(ui, |ui| {
                for (name, is_new) in &files {
                    file_row(ui, name, if *is_new { "is removed" } else { "is put back" });
                }
            })
        })
        .answer("Take it back", move |_| vec![EditorAction::RestoreMod(folder.clone())])
}

fn list(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt("files").max_height(400.0).auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        rows(ui);
    });
}

fn file_row(ui: &mut Ui, name: &str, fate: &str) {
    ui.horizontal(|ui| {
        ui.monospace(name);
        theme::note(ui, fate);
    });
}

/// The topics of notes that come before the files, the gravest first. A script's is that the game will stop.
const WARNINGS: [(&str, Color32); 3] =
    [("script", theme::BAD), ("shared", theme::ACCENT), ("taken back", theme::ACCENT)];

fn confirmation(changes: Arc<ModChanges>, folder: &Path) -> Dialog {
    let count = theme::counted(changes.files().len(), "file");
    let shown = Arc::clone(&changes);
    Dialog::new(format!("Write {count} into the mod?"), format!("A backup is kept in {}.", folder.display()))
        .body(move |ui, _| {
            list(ui, |ui| {
                for (topic, colour) in WARNINGS {
                    for note in shown.notes.iter().filter(|note| note.topic == topic) {
                        ui.colored_label(colour, theme::message(note));
                    }
                }
                for (name, is_new) in shown.files() {
                    file_row(ui, name, if is_new { "new" } else { "changed" });
                }
                for note in shown.notes.iter().filter(|note| WARNINGS.iter().all(|(topic, _)| *topic != note.topic)) {
                    theme::note(ui, theme::message(note));
                }
            })
        })
        .answer("Write them", move |_| vec![EditorAction::WriteModChanges(Arc::clone(&changes))])
}

impl Editor {
    pub(crate) fn list_mod_changes(&mut self, folder: PathBuf) {
        let target = folder.clone();
        let home = self.services.project.folder().map(Path::to_owned);
        let list = move |project: &Project| {
            let (first, _) = loftworks_openxcom::opened_locations(project)
                .into_iter()
                .next()
                .context("nothing of the mod is open yet")?;
            Ok(loftworks_openxcom::changes_of(project, home.as_deref(), &first, &target)?)
        };
        self.start_modal_job("Comparing with the mod", list, move |editor, changes| {
            if changes.files().len() == 0 {
                editor.tell("The mod has all the edits already");
            } else {
                editor.dialog = Some(confirmation(Arc::new(changes), &folder));
            }
            Ok(())
        });
    }

    pub(crate) fn write_mod_changes(&mut self, changes: &ModChanges) -> Result<()> {
        changes.write()?;
        self.services.imported_mod.read_again();
        self.tell(format!("Wrote {} into the mod", theme::counted(changes.files().len(), "file")));
        Ok(())
    }

    pub(crate) fn restore_mod(&mut self, folder: &Path) -> Result<()> {
        let files = loftworks_openxcom::restore(folder)?;
        self.services.imported_mod.read_again();
        self.tell(format!("Took back the last save: {}", theme::listed(&files)));
        Ok(())
    }
}

//! Saving into the mod that a location came from, after showing what would be written, and taking that back.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use egui::ScrollArea;
use loftworks_assets::Project;
use loftworks_openxcom::ModChanges;

use crate::action::EditorAction;
use crate::app::Editor;
use crate::commands::Command;
use crate::dialog::{Dialog, Wanted};
use crate::theme;

fn suggestion(project: &Project) -> String {
    loftworks_openxcom::source_folder(project).map_or("mod".into(), |folder| folder.display().to_string())
}

pub fn ask_where_to_save(location: String, project: &Project) -> Dialog {
    Dialog::for_command(Command::SaveIntoMod)
        .field(Wanted::Folder, &suggestion(project))
        .answer("List the changes…", move |folder| {
            vec![EditorAction::ListModChanges { location: location.clone(), folder: folder.into() }]
        })
}

pub fn ask_what_to_restore(project: &Project) -> Dialog {
    Dialog::for_command(Command::RestoreMod)
        .field(Wanted::Folder, &suggestion(project))
        .answer("Take it back", |folder| vec![EditorAction::RestoreMod(folder.into())])
}

fn confirmation(changes: Arc<ModChanges>, folder: &Path) -> Dialog {
    let count = theme::counted(changes.files().len(), "file");
    let shown = Arc::clone(&changes);
    Dialog::new(format!("Write {count} into the mod?"), format!("A backup is kept in {}.", folder.display()))
        .body(move |ui, _| {
            ScrollArea::vertical().id_salt("changes").max_height(300.0).auto_shrink([false, true]).show(ui, |ui| {
                for (name, is_new) in shown.files() {
                    ui.horizontal(|ui| {
                        ui.monospace(name);
                        theme::note(ui, if is_new { "new" } else { "changed" });
                    });
                }
                for note in &shown.notes {
                    ui.colored_label(
                        if note.topic == "shared" { theme::ACCENT } else { theme::FAINT },
                        theme::sentence(note),
                    );
                }
            });
        })
        .answer("Write them", move |_| vec![EditorAction::WriteModChanges(Arc::clone(&changes))])
}

impl Editor {
    pub(crate) fn list_mod_changes(&mut self, location: String, folder: PathBuf) {
        let (target, home) = (folder.clone(), self.services.project.folder().map(Path::to_owned));
        let list =
            move |project: &Project| Ok(loftworks_openxcom::changes_of(project, home.as_deref(), &location, &target)?);
        self.start_modal_job("Comparing with the mod", list, move |editor, changes| {
            if changes.files().len() == 0 {
                editor.conclude("", "The mod has all the edits already".into(), Vec::new());
            } else {
                editor.dialog = Some(confirmation(Arc::new(changes), &folder));
            }
            Ok(())
        });
    }

    pub(crate) fn write_mod_changes(&mut self, changes: &ModChanges) -> Result<()> {
        changes.write()?;
        self.tell(format!("Wrote {} into the mod", theme::counted(changes.files().len(), "file")));
        Ok(())
    }

    pub(crate) fn restore_mod(&mut self, folder: &Path) -> Result<()> {
        let files = loftworks_openxcom::restore(folder)?;
        self.tell(format!("Took back the last save: {}", theme::listed(&files)));
        Ok(())
    }
}

//! Opens and writes single files: maps, pictures and battles.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use loftworks_assets::{read_battle, write_battle, write_file, write_map};
use loftworks_render::Picture;
use loftworks_sim::Battle;
use loftworks_voxel::Map;

use crate::action::{CloseReason, EditorAction};
use crate::app::Editor;
use crate::commands::Command;
use crate::dialog::{Dialog, Wanted};
use crate::import_export::openxcom;
use crate::workspaces::WorkspaceKind;

const JSON: &[&str] = &["json"];

#[derive(Clone)]
pub enum OutputFile {
    Map(Arc<Map>),
    Picture(Arc<Picture>),
    Battle(Arc<Battle>),
}

pub fn open_dialog(command: Command) -> Dialog {
    let dialog = Dialog::for_command(command);
    if command == Command::OpenMap {
        dialog
            .field(Wanted::FileToRead(JSON), "map.json")
            .answer("Open", |path| vec![EditorAction::OpenMap(path.into())])
    } else {
        let dialog = dialog.field(Wanted::FileToRead(JSON), "battle.json");
        let open = if command == Command::OpenLesson { EditorAction::OpenLesson } else { EditorAction::OpenBattle };
        dialog.answer("Open", move |path| vec![open(path.into())])
    }
}

/// What to do with something that was dropped on the window.
/// The first says what they are. Only art can come in several.
fn dropped(paths: Vec<PathBuf>) -> EditorAction {
    let path = paths[0].clone();
    if path.is_dir() && loftworks_openxcom::is_mod(&path) {
        return EditorAction::Ask(Box::new(openxcom::chooser(Some(path))));
    }
    if path.join("loftworks.toml").exists() {
        return EditorAction::AskToClose(CloseReason::Open(path));
    }
    if path.is_dir() {
        return EditorAction::OpenArt(paths);
    }
    match path.extension().and_then(|extension| extension.to_str()).map(str::to_lowercase).as_deref() {
        Some("png" | "vox" | "ase" | "aseprite") => EditorAction::OpenArt(paths),
        Some("json") => {
            let question = Dialog::new("Open file", "")
                .field(Wanted::FileToRead(JSON), &path.to_string_lossy())
                .answer("Open as a map", |path| vec![EditorAction::OpenMap(path.into())])
                .answer("Open as a battle", |path| vec![EditorAction::OpenBattle(path.into())]);
            EditorAction::Ask(Box::new(question))
        }
        _ => EditorAction::ReportError(
            "Drop a project's or a mod's folder, pictures or a folder of them, a .vox file, a map or a battle".into(),
        ),
    }
}

impl Editor {
    /// None if there is nothing of the kind to write.
    pub(crate) fn write_dialog(&mut self, command: Command) -> Result<Option<Dialog>> {
        let workspace = self.spaces.get(self.preferences.space);
        let (name, file) = match (command, workspace.map().cloned()) {
            (Command::SaveMap, map) => ("map.json", map.map(Arc::new).map(OutputFile::Map)),
            (Command::SavePicture, map) => {
                let picture = map.zip(workspace.viewport()).map(|(map, viewport)| viewport.scene(&map).picture());
                ("map.png", picture.transpose()?.map(Arc::new).map(OutputFile::Picture))
            }
            _ => ("battle.json", self.spaces.play.battle().cloned().map(Arc::new).map(OutputFile::Battle)),
        };
        let Some(file) = file else { return Ok(None) };
        let dialog = Dialog::for_command(command).field(Wanted::FileToWrite, name);
        Ok(Some(dialog.answer("Write file", move |path| vec![EditorAction::Write(path.into(), file.clone())])))
    }

    pub(crate) fn write(&mut self, path: &Path, file: &OutputFile) -> Result<()> {
        self.services.project.refuse_clashing_outputs(&[path], &[])?;
        match file {
            OutputFile::Map(map) => write_map(path, map)?,
            OutputFile::Picture(picture) => write_file(path, &picture.to_png()?)?,
            OutputFile::Battle(battle) => {
                write_battle(path, battle)?;
                self.spaces.play.note_battle_saved(battle);
            }
        }
        self.tell(format!("Wrote {}", path.display()));
        Ok(())
    }

    pub(crate) fn open_battle(&mut self, path: &Path) -> Result<()> {
        self.spaces.play.open(read_battle(path)?, &self.services.context());
        self.preferences.space = WorkspaceKind::Play;
        self.shows_start = false;
        Ok(())
    }

    pub(crate) fn open_lesson(&mut self, path: &Path) -> Result<()> {
        self.spaces.play.open_lesson(read_battle(path)?, &self.services.context());
        self.preferences.space = WorkspaceKind::Play;
        self.shows_start = false;
        Ok(())
    }

    pub(crate) fn take_dropped_files(&mut self) {
        let paths: Vec<PathBuf> = self
            .services
            .egui
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !paths.is_empty() {
            self.services.queue.push(dropped(paths));
        }
    }
}

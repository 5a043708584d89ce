//! Opening, saving and leaving projects, and writing maps, pictures and battles.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::ViewportCommand;
use loftworks_assets::{Error, Project, write_battle, write_file, write_map};

use crate::action::{CloseReason, EditorAction, OutputFile};
use crate::app::Editor;
use crate::commands::Command;
use crate::dialog::{Dialog, Wanted};
use crate::import_export::openxcom;
use crate::shell::Problems;
use crate::workspaces::{WorkspaceKind, Workspaces};

pub(crate) fn new_project() -> Dialog {
    let start = |is_empty| {
        move |folder: &str| vec![EditorAction::Request(CloseReason::New { folder: folder.into(), is_empty })]
    };
    Dialog::new(
        "New project",
        "Choose a new or empty folder. The bundled tiles, sections and rules are yours to change and to ship.",
    )
    .field(Wanted::Folder, "my-project")
    .answer("Start from the bundled world", start(false))
    .answer("Start empty", start(true))
}

pub(crate) fn open_project(current: Option<&Path>) -> Dialog {
    Dialog::new("Open project", "A project's folder can also be dropped on the window.")
        .field(Wanted::Folder, &current.unwrap_or(Path::new(".")).to_string_lossy())
        .answer("Open", |folder| vec![EditorAction::Request(CloseReason::Open(folder.into()))])
}

pub(crate) fn save_as(then: Option<CloseReason>) -> Dialog {
    Dialog::new("Save project", "Choose a new or empty folder for the project's files.")
        .field(Wanted::Folder, "my-project")
        .answer("Save here", move |folder| vec![EditorAction::Save(Some(folder.into()), then.clone())])
}

pub(crate) fn open_file(command: Command) -> Dialog {
    let (name, action): (_, fn(PathBuf) -> EditorAction) = if command == Command::OpenMap {
        ("map.json", EditorAction::OpenMap)
    } else {
        ("battle.json", EditorAction::OpenBattle)
    };
    Dialog::for_command(command).field(Wanted::FileToRead, name).answer("Open", move |path| vec![action(path.into())])
}

pub(crate) fn refused(error: impl ToString) -> Error {
    Error::Refused(error.to_string())
}

impl Editor {
    pub(crate) fn save(&mut self, folder: Option<PathBuf>, then: Option<CloseReason>) -> Result<(), Error> {
        let project = &mut self.services.project;
        match folder.as_deref().map(|folder| project.save_as(folder)).unwrap_or_else(|| project.save()) {
            Err(Error::NoFolder) => self.dialog = Some(save_as(then)),
            Err(Error::Clash(_)) => self.reload()?,
            saved => {
                saved?;
                self.changed();
                self.mind_folder();
                self.tell(format!("Saved in {}", self.services.project.folder().unwrap_or(Path::new("")).display()));
                then.map_or(Ok(()), |reason_to_close| self.go(reason_to_close))?;
            }
        }
        Ok(())
    }

    pub(crate) fn request(&mut self, reason_to_close: CloseReason) -> Result<(), Error> {
        let Some(snapshot) = self.services.project.snapshot() else { return self.go(reason_to_close) };
        let (saving, discarding) = (reason_to_close.clone(), reason_to_close);
        let question = Dialog::new(
            "Save your changes?",
            format!("These files have unsaved edits: {}.", crate::theme::listed(snapshot.files())),
        )
        .answer("Save changes", move |_| vec![EditorAction::Save(None, Some(saving.clone()))])
        .answer("Discard changes", move |_| vec![EditorAction::Go(discarding.clone())]);
        self.dialog = Some(question);
        Ok(())
    }

    pub(crate) fn go(&mut self, reason_to_close: CloseReason) -> Result<(), Error> {
        let project = match reason_to_close {
            CloseReason::Open(folder) => Project::open(&folder)?,
            CloseReason::New { folder, is_empty } => {
                let mut project = if is_empty { Project::empty() } else { Project::bundled() };
                project.save_as(&folder)?;
                project
            }
            CloseReason::Import { mods, terrain, folder } => {
                self.import_terrain(mods, terrain, folder);
                return Ok(());
            }
            CloseReason::Quit => {
                self.recovery.release();
                self.services.egui.send_viewport_cmd(ViewportCommand::Close);
                return Ok(());
            }
        };
        self.switch_to(project);
        Ok(())
    }

    pub(crate) fn switch_to(&mut self, project: Project) {
        self.preferences.space =
            if project.catalogue().tiles().next().is_some() { WorkspaceKind::Generate } else { WorkspaceKind::Tiles };
        (self.services.project, self.spaces, self.problems, self.message) =
            (project, Workspaces::default(), Problems::default(), None);
        self.changed();
        self.move_in();
    }

    pub(crate) fn export(&mut self, command: Command) -> Result<Option<Dialog>, Error> {
        let workspace = self.spaces.get(self.preferences.space);
        let (name, export) = match (command, workspace.map().cloned()) {
            (Command::SaveMap, map) => ("map.json", map.map(Arc::new).map(OutputFile::Map)),
            (Command::SavePicture, map) => {
                let picture = map.zip(workspace.viewport()).map(|(map, viewport)| viewport.scene(&map).picture());
                ("map.png", picture.transpose().map_err(refused)?.map(Arc::new).map(OutputFile::Picture))
            }
            _ => ("battle.json", self.spaces.play.battle().cloned().map(Arc::new).map(OutputFile::Battle)),
        };
        let dialog = Dialog::for_command(command).field(Wanted::FileToWrite, name);
        Ok(export.map(|export| {
            dialog.answer("Write file", move |path| vec![EditorAction::Write(path.into(), export.clone())])
        }))
    }

    pub(crate) fn write(&mut self, path: &Path, export: &OutputFile) -> Result<(), Error> {
        match export {
            OutputFile::Map(map) => write_map(path, map),
            OutputFile::Picture(picture) => write_file(path, &picture.to_png().map_err(refused)?),
            OutputFile::Battle(battle) => write_battle(path, battle),
        }?;
        self.tell(format!("Wrote {}", path.display()));
        Ok(())
    }

    pub(crate) fn take_dropped_files(&mut self) {
        let Some(path) = self.services.egui.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()))
        else {
            return;
        };
        let action = match path.extension().and_then(|extension| extension.to_str()).map(str::to_lowercase).as_deref() {
            _ if path.is_dir() && loftworks_openxcom::is_mod(&path) => {
                EditorAction::Ask(Box::new(openxcom::chooser(Some(path))))
            }
            _ if path.is_dir() => EditorAction::Request(CloseReason::Open(path)),
            Some("png" | "vox") => EditorAction::OpenArt(path),
            Some("json") => {
                let question = Dialog::new("Open file", "").field(Wanted::FileToRead, &path.to_string_lossy());
                let as_map = question.answer("Open as a map", |path| vec![EditorAction::OpenMap(path.into())]);
                EditorAction::Ask(Box::new(
                    as_map.answer("Open as a battle", |path| vec![EditorAction::OpenBattle(path.into())]),
                ))
            }
            _ => EditorAction::ReportError(
                "Drop a project's or a mod's folder, a PNG sheet, a .vox file, a map or a battle".into(),
            ),
        };
        self.services.queue.push(action);
    }
}

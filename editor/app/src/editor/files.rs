//! Opening, saving and leaving projects, and writing maps, pictures and battles.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::ViewportCommand;
use loftworks_assets::{Error, Project, write_battle, write_file, write_map};

use super::Editor;
use crate::command::Command;
use crate::desk::{Action, Errand, Export};
use crate::dialog::{Dialog, Wanted};
use crate::exchange::openxcom;
use crate::shell::Problems;
use crate::workspaces::{Space, Workspaces};

pub(super) fn new_project() -> Dialog {
    let start = |is_empty| move |folder: &str| vec![Action::Request(Errand::New { folder: folder.into(), is_empty })];
    Dialog::new(
        "New project",
        "Choose a new or empty folder. The bundled tiles, sections and rules are yours to change and to ship.",
    )
    .field(Wanted::Folder, "my-project")
    .answer("Start from the bundled world", start(false))
    .answer("Start empty", start(true))
}

pub(super) fn open_project(current: Option<&Path>) -> Dialog {
    Dialog::new("Open project", "A project's folder can also be dropped on the window.")
        .field(Wanted::Folder, &current.unwrap_or(Path::new(".")).to_string_lossy())
        .answer("Open", |folder| vec![Action::Request(Errand::Open(folder.into()))])
}

pub(super) fn save_as(then: Option<Errand>) -> Dialog {
    Dialog::new("Save project", "Choose a new or empty folder for the project's files.")
        .field(Wanted::Folder, "my-project")
        .answer("Save here", move |folder| vec![Action::Save(Some(folder.into()), then.clone())])
}

pub(super) fn open_file(command: Command) -> Dialog {
    let (name, action): (_, fn(PathBuf) -> Action) =
        if command == Command::OpenMap { ("map.json", Action::OpenMap) } else { ("battle.json", Action::OpenBattle) };
    Dialog::for_command(command).field(Wanted::FileToRead, name).answer("Open", move |path| vec![action(path.into())])
}

pub(super) fn refused(error: impl ToString) -> Error {
    Error::Refused(error.to_string())
}

impl Editor {
    pub(super) fn save(&mut self, folder: Option<PathBuf>, then: Option<Errand>) -> Result<(), Error> {
        let project = &mut self.office.project;
        match folder.as_deref().map(|folder| project.save_as(folder)).unwrap_or_else(|| project.save()) {
            Err(Error::NoFolder) => self.dialog = Some(save_as(then)),
            Err(Error::Clash(_)) => self.reload()?,
            saved => {
                saved?;
                self.changed();
                self.mind_folder();
                self.tell(format!("Saved in {}", self.office.project.folder().unwrap_or(Path::new("")).display()));
                then.map_or(Ok(()), |errand| self.go(errand))?;
            }
        }
        Ok(())
    }

    pub(super) fn request(&mut self, errand: Errand) -> Result<(), Error> {
        let Some(snapshot) = self.office.project.snapshot() else { return self.go(errand) };
        let (saving, discarding) = (errand.clone(), errand);
        let question = Dialog::new(
            "Save your changes?",
            format!("These files have unsaved edits: {}.", crate::theme::listed(snapshot.files())),
        )
        .answer("Save changes", move |_| vec![Action::Save(None, Some(saving.clone()))])
        .answer("Discard changes", move |_| vec![Action::Go(discarding.clone())]);
        self.dialog = Some(question);
        Ok(())
    }

    pub(super) fn go(&mut self, errand: Errand) -> Result<(), Error> {
        let project = match errand {
            Errand::Open(folder) => Project::open(&folder)?,
            Errand::New { folder, is_empty } => {
                let mut project = if is_empty { Project::empty() } else { Project::bundled() };
                project.save_as(&folder)?;
                project
            }
            Errand::Import { mods, terrain, folder } => {
                self.import_terrain(mods, terrain, folder);
                return Ok(());
            }
            Errand::Quit => {
                self.safety.release();
                self.office.context.send_viewport_cmd(ViewportCommand::Close);
                return Ok(());
            }
        };
        self.switch_to(project);
        Ok(())
    }

    pub(super) fn switch_to(&mut self, project: Project) {
        self.preferences.space =
            if project.catalogue().tiles().next().is_some() { Space::Generate } else { Space::Tiles };
        (self.office.project, self.spaces, self.problems, self.message) =
            (project, Workspaces::default(), Problems::default(), None);
        self.changed();
        self.move_in();
    }

    pub(super) fn export(&mut self, command: Command) -> Result<Option<Dialog>, Error> {
        let workspace = self.spaces.get(self.preferences.space);
        let (name, export) = match (command, workspace.map().cloned()) {
            (Command::SaveMap, map) => ("map.json", map.map(Arc::new).map(Export::Map)),
            (Command::SavePicture, map) => {
                let picture = map.zip(workspace.viewport()).map(|(map, viewport)| viewport.scene(&map).picture());
                ("map.png", picture.transpose().map_err(refused)?.map(Arc::new).map(Export::Picture))
            }
            _ => ("battle.json", self.spaces.play.battle().cloned().map(Arc::new).map(Export::Battle)),
        };
        let dialog = Dialog::for_command(command).field(Wanted::FileToWrite, name);
        Ok(export
            .map(|export| dialog.answer("Write file", move |path| vec![Action::Write(path.into(), export.clone())])))
    }

    pub(super) fn write(&mut self, path: &Path, export: &Export) -> Result<(), Error> {
        match export {
            Export::Map(map) => write_map(path, map),
            Export::Picture(picture) => write_file(path, &picture.to_png().map_err(refused)?),
            Export::Battle(battle) => write_battle(path, battle),
        }?;
        self.tell(format!("Wrote {}", path.display()));
        Ok(())
    }

    pub(super) fn take_dropped_files(&mut self) {
        let Some(path) = self.office.context.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()))
        else {
            return;
        };
        let action = match path.extension().and_then(|extension| extension.to_str()).map(str::to_lowercase).as_deref() {
            _ if path.is_dir() && loftworks_openxcom::is_mod(&path) => {
                Action::Ask(Box::new(openxcom::chooser(Some(path))))
            }
            _ if path.is_dir() => Action::Request(Errand::Open(path)),
            Some("png" | "vox") => Action::OpenArt(path),
            Some("json") => {
                let question = Dialog::new("Open file", "").field(Wanted::FileToRead, &path.to_string_lossy());
                let as_map = question.answer("Open as a map", |path| vec![Action::OpenMap(path.into())]);
                Action::Ask(Box::new(as_map.answer("Open as a battle", |path| vec![Action::OpenBattle(path.into())])))
            }
            _ => Action::Complain(
                "Drop a project's or a mod's folder, a PNG sheet, a .vox file, a map or a battle".into(),
            ),
        };
        self.office.queue.push(action);
    }
}

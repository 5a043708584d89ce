//! What workspaces, bars and dialogs ask for, and how the editor applies it.

use std::path::PathBuf;
use std::sync::Arc;

use loftworks_assets::{Edit, Error, Gesture, Stage, Subject, read_battle, read_map};
use loftworks_formats::{ArtFile, Cutting};
use loftworks_render::Picture;
use loftworks_sim::Battle;
use loftworks_voxel::{Cell, Map};

use crate::app::Editor;
use crate::commands::Command;
use crate::dialog::Dialog;
use crate::import_export::art;
use crate::shell::Message;
use crate::theme;
use crate::workspaces::{SharedMap, WorkspaceKind};

/// What the editor does between frames.
pub enum EditorAction {
    Run(Command),
    Edit(Edit, Option<Gesture>),
    /// Goes to where an entry is edited, and for a section to one of its cells.
    Reveal(Subject, Option<Cell>),
    TestFire(Stage),
    ShowInMap(String),
    Ask(Box<Dialog>),
    Tell(String),
    ReportError(String),
    /// Keeps a dialog open, with this reason.
    Refuse(String),
    /// Leaves the project, after asking about unsaved edits.
    Request(CloseReason),
    /// Leaves the project whatever is unsaved.
    Go(CloseReason),
    /// Saves in the project's own folder or a new one, and then goes on.
    Save(Option<PathBuf>, Option<CloseReason>),
    Write(PathBuf, OutputFile),
    OpenMap(PathBuf),
    OpenBattle(PathBuf),
    /// Asks how to cut up a file of art.
    OpenArt(PathBuf),
    ImportArt(ArtFile, Cutting),
    ExportMap(loftworks_formats::Export, Arc<Map>, PathBuf),
    ExportMod {
        location: String,
        game: Vec<PathBuf>,
        folder: PathBuf,
    },
    SettleClashes {
        keep_edits: bool,
    },
    Recover(bool),
}

/// A reason to leave the project.
#[derive(Clone, Debug)]
pub enum CloseReason {
    Open(PathBuf),
    New { folder: PathBuf, is_empty: bool },
    Import { mods: Vec<PathBuf>, terrain: String, folder: PathBuf },
    Quit,
}

#[derive(Clone)]
pub enum OutputFile {
    Map(Arc<Map>),
    Picture(Arc<Picture>),
    Battle(Arc<Battle>),
}

impl Editor {
    pub(crate) fn apply_queued_actions(&mut self) {
        while !self.services.queue.is_empty() {
            self.services.egui.request_repaint();
            let actions = std::mem::take(&mut self.services.queue);
            if let Err(error) = actions.into_iter().try_for_each(|action| self.apply(action)) {
                self.report_error(error);
            }
        }
    }

    /// A dialog whose answer is refused stays open, and says why.
    pub(crate) fn answer(&mut self, actions: Vec<EditorAction>) {
        let asked = self.dialog.take();
        // While a modal job runs, the only answer is to stop it.
        self.modal_job = None;
        self.services.egui.request_repaint();
        match (actions.into_iter().try_for_each(|action| self.apply(action)), &mut self.modal_job) {
            (Err(error), _) => self.refuse(asked, error),
            (Ok(()), Some(modal_job)) => modal_job.asked = asked,
            (Ok(()), None) => {}
        }
    }

    pub(crate) fn refuse(&mut self, asked: Option<Dialog>, error: Error) {
        let Some(mut dialog) = asked else { return self.report_error(error) };
        dialog.error = Some(theme::sentence(error));
        self.dialog = Some(dialog);
    }

    pub(crate) fn tell(&mut self, text: impl ToString) {
        self.message = Some(Message { text: theme::sentence(text), is_bad: false });
    }

    pub(crate) fn report_error(&mut self, text: impl ToString) {
        self.message = Some(Message { text: theme::sentence(text), is_bad: true });
    }

    /// Follows every change to the project.
    pub(crate) fn changed(&mut self) {
        self.services.revision += 1;
        self.recovery.keep(&self.services.project);
    }

    fn apply(&mut self, action: EditorAction) -> Result<(), Error> {
        match action {
            EditorAction::Run(command) => self.run(command)?,
            EditorAction::Edit(edit, gesture) => {
                self.services.project.apply(&edit, gesture)?;
                self.message = None;
                self.changed();
            }
            EditorAction::Reveal(subject, cell) => {
                self.preferences.space = self.spaces.reveal(&subject, cell, &mut self.services.context());
            }
            EditorAction::TestFire(stage) => {
                let map = Arc::new(self.services.project.catalogue().stage_map(&stage)?);
                self.test_fire(SharedMap { map, stage: Some(stage) });
            }
            EditorAction::ShowInMap(section) => {
                self.spaces.generate.seek_section(&section, &self.services.context())?;
                self.preferences.space = WorkspaceKind::Generate;
            }
            EditorAction::Ask(dialog) => self.dialog = Some(*dialog),
            EditorAction::Tell(text) => self.tell(text),
            EditorAction::ReportError(text) => self.report_error(text),
            EditorAction::Refuse(reason) => return Err(Error::Refused(reason)),
            EditorAction::OpenArt(path) => self.dialog = Some(art::options(&path, &self.services.egui)?),
            EditorAction::ImportArt(art, cutting) => self.import_art(art, cutting),
            EditorAction::ExportMap(format, map, path) => self.export_map(format, map, path),
            EditorAction::ExportMod { location, game, folder } => self.export_mod(location, game, folder),
            EditorAction::Request(reason_to_close) => self.request(reason_to_close)?,
            EditorAction::Go(reason_to_close) => self.go(reason_to_close)?,
            EditorAction::Save(folder, then) => self.save(folder, then)?,
            EditorAction::Write(path, export) => self.write(&path, &export)?,
            EditorAction::OpenMap(path) => self.test_fire(SharedMap { map: Arc::new(read_map(&path)?), stage: None }),
            EditorAction::OpenBattle(path) => {
                self.spaces.play.open(read_battle(&path)?, &self.services.context());
                self.preferences.space = WorkspaceKind::Play;
            }
            EditorAction::SettleClashes { keep_edits } => {
                self.services.project.settle_clashes(keep_edits);
                self.changed();
                self.tell("Undo gives the other version");
            }
            EditorAction::Recover(is_wanted) => self.recover(is_wanted),
        }
        Ok(())
    }

    pub(crate) fn test_fire(&mut self, shared_map: SharedMap) {
        self.spaces.range.load(shared_map, &self.services.context());
        self.preferences.space = WorkspaceKind::Range;
    }
}

//! What workspaces, bars and dialogs ask for, and how the editor applies it.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, bail};
use loftworks_assets::{Edit, Gesture, Project, Stage, Subject, read_map};
use loftworks_formats::{ArtFile, Cutting, SpriteImport};
use loftworks_openxcom::{OpenMod, Selection, with_spawn_markers};
use loftworks_voxel::{Cell, Map};

use crate::app::Editor;
use crate::commands::Command;
use crate::dialog::Dialog;
use crate::drafts::FieldChange;
use crate::output_files::OutputFile;
use crate::shell::Message;
use crate::theme;
use crate::workspaces::{SharedMap, WorkspaceKind};

/// What the editor does between frames.
pub enum EditorAction {
    Run(Command),
    Edit(Edit, Option<Gesture>),
    /// An edit that is refused if it would give the project an error.
    EditUnlessItBreaks(Edit),
    ChangeField(Box<FieldChange>),
    DiscardDraft(Subject),
    /// Goes to where an entry is edited, and for a section to one of its cells.
    Reveal(Subject, Option<Cell>),
    /// Opens a prefab in the voxel painter.
    PaintPrefab(Subject),
    /// Opens a section or a prefab, and selects its entity at this position.
    RevealEntity(Subject, usize),
    TestFire(Stage),
    ShowInMap(String),
    /// Takes a folder off the list of recent projects.
    ForgetProject(PathBuf),
    Ask(Box<Dialog>),
    Tell(String),
    ReportError(String),
    /// Takes down an error that no longer applies.
    ForgetError,
    /// Keeps a dialog open, with this reason.
    Refuse(String),
    /// Leaves the project, after asking about unsaved edits.
    AskToClose(CloseReason),
    /// Leaves the project whatever is unsaved.
    Close(CloseReason),
    /// Saves, and then leaves the project if there is a reason to.
    Save(Option<CloseReason>),
    SaveAs(PathBuf, Option<CloseReason>),
    Write(PathBuf, OutputFile),
    OpenMap(PathBuf),
    OpenBattle(PathBuf),
    OpenLesson(PathBuf),
    /// Asks how to cut up files or folders of art.
    OpenArt(Vec<PathBuf>),
    ImportSprites(Box<SpriteImport>),
    /// Copies entries from another project.
    Borrow(Rc<Project>, Vec<Subject>),
    /// Asks what to make of a seamless picture.
    OpenTexture(PathBuf),
    ImportArt(ArtFile, Cutting),
    ExportMap(loftworks_formats::Export, Arc<Map>, PathBuf, Option<u8>),
    ExportProject(PathBuf, Option<u8>),
    /// Brings a terrain, a mission or a vessel of the mod into the project.
    OpenFromMod(Arc<OpenMod>, Selection),
    AddTileToSet {
        source: Arc<OpenMod>,
        tile: String,
        set: String,
    },
    MoveMod(Vec<PathBuf>),
    ListModChanges(PathBuf),
    WriteModChanges(Arc<loftworks_openxcom::ModChanges>),
    RestoreMod(PathBuf),
    ExportMod {
        only_changes: bool,
        location: String,
        game: Vec<PathBuf>,
        folder: PathBuf,
    },
    SettleClashes {
        keep_edits: bool,
    },
    Recover,
    DiscardRecovered,
}

/// A reason to leave the project.
#[derive(Clone, Debug)]
pub enum CloseReason {
    Open(PathBuf),
    New { folder: PathBuf, is_empty: bool },
    OpenMod { mods: Vec<PathBuf>, folder: PathBuf },
    Quit,
}

impl Editor {
    pub(crate) fn apply_queued_actions(&mut self) {
        while !self.services.queue.is_empty() {
            self.services.egui.request_repaint();
            let actions = std::mem::take(&mut self.services.queue);
            if let Err(error) = self.apply_all(actions) {
                self.report_error(error);
            }
        }
    }

    /// A dialog whose answer is refused stays open, and says why.
    pub(crate) fn answer(&mut self, actions: Vec<EditorAction>) {
        self.services.egui.request_repaint();
        let mut asked = self.dialog.take();
        if actions.is_empty()
            && let Some(covered) = asked.as_mut().and_then(|asked| asked.covered.take())
        {
            self.dialog = Some(*covered);
            return;
        }
        // While a modal job runs, any answer stops it. What began it comes back, with all that was set there.
        if let Some(stopped) = self.modal_job.take() {
            self.tell("Stopped. Nothing was changed or written");
            self.dialog = stopped.asked.filter(|_| actions.is_empty());
        }
        match (self.apply_all(actions), &mut self.modal_job) {
            (Err(error), _) => self.refuse(asked, error),
            (Ok(()), Some(modal_job)) => modal_job.asked = asked,
            (Ok(()), None) => {}
        }
    }

    pub(crate) fn refuse(&mut self, asked: Option<Dialog>, error: anyhow::Error) {
        let Some(mut dialog) = asked else { return self.report_error(error) };
        dialog.error = Some(theme::message(error));
        self.dialog = Some(dialog);
    }

    pub(crate) fn tell(&mut self, text: impl ToString) {
        self.message = Some(Message { text: theme::message(text), is_bad: false });
    }

    pub(crate) fn report_error(&mut self, text: impl ToString) {
        self.message = Some(Message { text: theme::message(text), is_bad: true });
    }

    /// Follows every change to the project.
    pub(crate) fn changed(&mut self) {
        self.shows_start = false;
        self.services.revision += 1;
        if let Some(news) = self.services.drafts.follow(&self.services.project) {
            self.tell(news);
        }
        self.recovery.keep(&self.services.project);
    }

    /// Stops at the first that is refused.
    fn apply_all(&mut self, actions: Vec<EditorAction>) -> Result<()> {
        for action in actions {
            self.apply(action)?;
        }
        Ok(())
    }

    fn apply(&mut self, action: EditorAction) -> Result<()> {
        match action {
            EditorAction::Run(command) => self.run(command)?,
            EditorAction::Edit(edit, gesture) => {
                let edit = with_spawn_markers(self.services.project.catalogue(), edit);
                self.services.project.apply(&edit, gesture)?;
                self.message = None;
                self.changed();
            }
            EditorAction::EditUnlessItBreaks(edit) => {
                let edit = with_spawn_markers(self.services.project.catalogue(), edit);
                self.services.project.apply_unless_it_breaks(&edit, None)?;
                self.message = None;
                self.changed();
            }
            EditorAction::ChangeField(change) => self.change_field(*change),
            EditorAction::DiscardDraft(subject) => {
                self.services.drafts.discard(&subject);
            }
            EditorAction::Reveal(subject, cell) => {
                self.shows_start = false;
                self.preferences.space = self.spaces.reveal(&subject, cell, &mut self.services.context());
            }
            EditorAction::RevealEntity(subject, index) => {
                self.spaces.sections.open_entity(subject, index, &self.services.context());
                self.preferences.space = WorkspaceKind::Sections;
            }
            EditorAction::PaintPrefab(prefab) => {
                self.spaces.tiles.select([prefab]);
                self.preferences.space = WorkspaceKind::Tiles;
            }
            EditorAction::TestFire(stage) => {
                let map = Arc::new(self.services.project.catalogue().stage_map(&stage)?);
                self.test_fire(SharedMap { map, stage: Some(stage) });
            }
            EditorAction::ForgetProject(folder) => self.preferences.recent.retain(|other| *other != folder),
            EditorAction::ShowInMap(section) => {
                self.spaces.generate.seek_section(&section, &self.services.context())?;
                self.preferences.space = WorkspaceKind::Generate;
            }
            EditorAction::Ask(dialog) => self.dialog = Some(*dialog),
            EditorAction::Tell(text) => self.tell(text),
            EditorAction::ReportError(text) => self.report_error(text),
            EditorAction::ForgetError => {
                self.message.take_if(|message| message.is_bad);
            }
            EditorAction::OpenLesson(path) => self.open_lesson(&path)?,
            EditorAction::Refuse(reason) => bail!(reason),
            EditorAction::OpenArt(paths) => self.open_art(paths)?,
            EditorAction::ImportSprites(sprites) => self.import_sprites(*sprites),
            EditorAction::Borrow(lender, wanted) => {
                let edit = self.services.project.plan_borrowing(&lender, &wanted)?;
                self.apply(EditorAction::EditUnlessItBreaks(edit))?;
                self.tell(format!("Added {}", theme::spaced(&theme::listed(&wanted))));
            }
            EditorAction::OpenTexture(path) => {
                self.dialog = Some(crate::widgets::families::create(&self.services.project, Some(path)))
            }
            EditorAction::ImportArt(art, cutting) => self.import_art(art, cutting),
            EditorAction::ExportMap(format, map, path, zoom) => self.export_map(format, map, path, zoom),
            EditorAction::ExportMod { location, game, folder, only_changes } => {
                self.export_mod(location, game, folder, only_changes)
            }
            EditorAction::OpenFromMod(source, selection) => self.open_from_mod(source, selection),
            EditorAction::AddTileToSet { source, tile, set } => self.add_tile_to_set(source, tile, set),
            EditorAction::ExportProject(folder, zoom) => self.export_project(folder, zoom),
            EditorAction::MoveMod(folders) => self.move_mod(folders),
            EditorAction::ListModChanges(folder) => self.list_mod_changes(folder),
            EditorAction::WriteModChanges(changes) => self.write_mod_changes(&changes)?,
            EditorAction::RestoreMod(folder) => self.restore_mod(&folder)?,
            EditorAction::AskToClose(reason) => self.ask_to_close(reason)?,
            EditorAction::Close(reason) => self.close(reason)?,
            EditorAction::Save(then) => self.save(then)?,
            EditorAction::SaveAs(folder, then) => self.save_as(&folder, then)?,
            EditorAction::Write(path, file) => self.write(&path, &file)?,
            EditorAction::OpenMap(path) => self.test_fire(SharedMap { map: Arc::new(read_map(&path)?), stage: None }),
            EditorAction::OpenBattle(path) => self.open_battle(&path)?,
            EditorAction::SettleClashes { keep_edits } => self.settle_clashes(keep_edits)?,
            EditorAction::Recover => self.recover(),
            EditorAction::DiscardRecovered => self.discard_recovered()?,
        }
        Ok(())
    }

    pub(crate) fn test_fire(&mut self, shared_map: SharedMap) {
        self.shows_start = false;
        self.spaces.range.load(shared_map, &self.services.context());
        self.preferences.space = WorkspaceKind::Range;
    }
}

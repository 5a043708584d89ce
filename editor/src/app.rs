//! The window's frame: it shows the bars and one workspace, and then does what they asked for.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Ui, ViewportCommand};
use loftworks_assets::Project;
use loftworks_voxel::Map;
use serde::{Deserialize, Serialize};

use crate::action::EditorAction;
use crate::commands::{Command, Status};
use crate::context::WorkspaceContext;
use crate::dialog::Dialog;
use crate::drafts::Drafts;
use crate::imported_mod::{ImportedMod, is_bare_mod};
use crate::jobs::Jobs;
use crate::jobs::modal::ModalJob;
use crate::recovery::Recovery;
use crate::saving::DiskState;
use crate::shell::{Message, Palette, Problems, Tutorial, bars, start_page};
use crate::textures::Textures;
use crate::theme;
use crate::workspaces::{SharedMap, WorkspaceKind, Workspaces};

/// What is remembered from one run to the next. egui keeps the panels' sizes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub space: WorkspaceKind,
    pub shows_problems: bool,
}

impl Preferences {
    const RECENT_PROJECTS: usize = 8;

    pub fn remember(&mut self, folder: PathBuf) {
        self.recent.retain(|other| *other != folder);
        self.recent.insert(0, folder);
        self.recent.truncate(Self::RECENT_PROJECTS);
    }
}

/// The project and the services that a [`WorkspaceContext`] lends out.
pub(crate) struct Services {
    pub project: Project,
    pub drafts: Drafts,
    pub imported_mod: ImportedMod,
    pub revision: u64,
    pub statuses: Vec<Status>,
    pub textures: Textures,
    pub jobs: Jobs,
    pub queue: Vec<EditorAction>,
    pub egui: egui::Context,
}

impl Services {
    pub fn context(&mut self) -> WorkspaceContext<'_> {
        let Self { project, drafts, imported_mod, revision, statuses, textures, jobs, queue, egui } = self;
        WorkspaceContext {
            project,
            drafts,
            imported_mod,
            revision: *revision,
            statuses,
            textures,
            jobs,
            queue,
            egui,
            is_read_only: false,
        }
    }
}

/// The whole window.
pub struct Editor {
    pub(crate) services: Services,
    pub(crate) spaces: Workspaces,
    pub(crate) preferences: Preferences,
    /// Where the battle was started from.
    pub(crate) came_from: WorkspaceKind,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) modal_job: Option<ModalJob>,
    pub(crate) palette: Option<Palette>,
    pub(crate) tutorial: Option<Tutorial>,
    /// The folder and the zoom, to offer again.
    pub(crate) last_project_export: Option<(PathBuf, Option<u8>)>,
    /// Whether the start page stands in front of the workspace.
    pub(crate) shows_start: bool,
    pub(crate) hides_side_panels: bool,
    pub(crate) problems: Problems,
    pub(crate) message: Option<Message>,
    pub(crate) recovery: Recovery,
    pub(crate) disk: DiskState,
    /// Whether the designer has agreed to close the window.
    pub(crate) is_quitting: bool,
    /// Commands that wait a frame, for the field that was being typed in to let go of its text.
    delayed: Vec<EditorAction>,
    /// A text field gives up the focus on the very key that must not reach the commands.
    had_focus: bool,
    title: String,
}

impl Editor {
    /// An editor that remembers nothing and keeps no journal, with a map on its range.
    pub fn showing(context: &egui::Context, project: Project, map: Map) -> Self {
        let mut editor =
            Self::resume(context, project, Preferences { space: WorkspaceKind::Range, ..Preferences::default() }, None);
        editor.spaces.range.load(SharedMap { map: Arc::new(map), stage: None }, &editor.services.context());
        editor
    }

    /// Unsaved edits are journalled in `journals`.
    pub(crate) fn resume(
        context: &egui::Context,
        project: Project,
        preferences: Preferences,
        journals: Option<PathBuf>,
    ) -> Self {
        theme::install(context);
        let mut editor = Self {
            services: Services {
                project,
                drafts: Drafts::default(),
                imported_mod: ImportedMod::default(),
                revision: 0,
                statuses: Vec::new(),
                textures: Textures::default(),
                jobs: Jobs::new(context),
                queue: Vec::new(),
                egui: context.clone(),
            },
            spaces: Workspaces::default(),
            preferences,
            came_from: WorkspaceKind::Generate,
            dialog: None,
            modal_job: None,
            palette: None,
            tutorial: None,
            last_project_export: None,
            hides_side_panels: false,
            shows_start: false,
            problems: Problems::default(),
            message: None,
            recovery: Recovery::new(journals),
            disk: DiskState::default(),
            is_quitting: false,
            delayed: Vec::new(),
            had_focus: false,
            title: String::new(),
        };
        if editor.preferences.space == WorkspaceKind::Play {
            editor.preferences.space = WorkspaceKind::Generate;
        }
        if is_bare_mod(editor.project()) {
            editor.preferences.space = WorkspaceKind::Mod;
        }
        editor.watch_folder();
        editor.start_recovery();
        editor
    }

    /// The project, with its unsaved edits.
    pub fn project(&self) -> &Project {
        &self.services.project
    }

    /// Whether any work is going on in the background.
    pub fn is_busy(&self) -> bool {
        !self.services.jobs.running().is_empty()
    }

    /// Draws one frame, and then applies what was asked for in it.
    pub fn show(&mut self, ui: &mut Ui) {
        self.services.textures.next_frame(self.services.project.catalogue());
        self.end_modal_job_if_done();
        self.follow_disk();
        self.intercept_closing();
        self.services.imported_mod.follow(&self.services.project, self.services.revision, &self.services.jobs);
        if self.preferences.space == WorkspaceKind::Mod && !loftworks_openxcom::is_imported(&self.services.project) {
            self.preferences.space = WorkspaceKind::Generate;
        }
        let space = self.preferences.space;
        self.spaces.update(space, &mut self.services.context());
        self.problems.update(&self.services.context());
        self.services.statuses = self.statuses();
        let due = std::mem::take(&mut self.delayed);
        if self.dialog.is_none() && self.palette.is_none() {
            self.take_keys(ui.ctx());
            self.take_dropped_files();
        }

        let warning = self.disk_warning();
        let cx = &mut self.services.context();
        bars::menus(ui, cx, space, &self.preferences.recent);
        if let Some(warning) = warning {
            warning.show(ui, cx);
        }
        bars::status(ui, cx, self.message.as_ref(), &self.problems);
        if self.preferences.shows_problems {
            self.problems.show(ui, cx);
        }
        if self.shows_start {
            start_page::show(ui, cx, &self.preferences.recent);
        } else {
            ui.push_id(space as usize, |ui| self.spaces.get(space).show(ui, cx));
        }
        self.tutorial.take_if(|tutorial| !tutorial.show(cx));
        self.palette.take_if(|palette| !palette.show(cx));
        if let Some(actions) = self.dialog.as_mut().and_then(|dialog| dialog.show(cx)) {
            self.answer(actions);
        }
        self.had_focus = ui.ctx().text_edit_focused();
        self.services.queue.extend(due);
        self.apply_queued_actions();
        self.shows_start &= self.preferences.space == space;
        self.update_title();
    }

    fn take_keys(&mut self, context: &egui::Context) {
        let commands = Command::pressed(context, self.preferences.space, self.had_focus);
        if self.had_focus && !commands.is_empty() {
            context.memory_mut(|memory| memory.stop_text_input());
            context.request_repaint();
            self.delayed.extend(commands.into_iter().map(EditorAction::Run));
        } else {
            self.services.queue.extend(commands.into_iter().map(EditorAction::Run));
        }
    }

    fn update_title(&mut self) {
        let project = &self.services.project;
        let name = project.folder().map(|folder| std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()));
        let name = name
            .as_deref()
            .and_then(|folder| folder.file_name())
            .map_or("Bundled project".into(), |name| name.to_string_lossy());
        let title = format!("{name}{} - {}", if project.has_unsaved_changes() { "*" } else { "" }, crate::NAME);
        if self.title != title {
            self.title.clone_from(&title);
            self.services.egui.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}

//! The window's frame: it shows the bars and one workspace, and then does what they asked for.

mod actions;
mod chores;
mod commands;
mod exchange;
mod files;
mod safety;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Ui, ViewportCommand};
use loftworks_assets::Project;
use loftworks_voxel::Map;
use serde::{Deserialize, Serialize};

use self::chores::Chore;
use self::safety::Safety;
use crate::command::{Command, Status};
use crate::desk::{Action, Desk};
use crate::dialog::Dialog;
use crate::jobs::Jobs;
use crate::pictures::Pictures;
use crate::shell::{Message, Palette, Problems, bars};
use crate::theme;
use crate::workspaces::{Exhibit, Space, Workspaces};

/// What is remembered from one run to the next. egui keeps the panels' sizes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub space: Space,
    pub shows_problems: bool,
}

/// The project and the services that a [`Desk`] lends out.
pub(crate) struct Office {
    pub project: Project,
    edition: u64,
    statuses: Vec<Status>,
    pictures: Pictures,
    pub jobs: Jobs,
    pub queue: Vec<Action>,
    context: egui::Context,
}

impl Office {
    fn desk(&mut self) -> Desk<'_> {
        let Self { project, edition, statuses, pictures, jobs, queue, context } = self;
        Desk { project, edition: *edition, statuses, pictures, jobs, queue, context }
    }
}

/// The whole window.
pub struct Editor {
    pub(crate) office: Office,
    pub(crate) spaces: Workspaces,
    pub(crate) preferences: Preferences,
    /// Where the battle was started from.
    came_from: Space,
    dialog: Option<Dialog>,
    chore: Option<Chore>,
    palette: Option<Palette>,
    problems: Problems,
    pub(crate) message: Option<Message>,
    safety: Safety,
    /// A text field gives up the focus on the very key that must not reach the commands.
    had_focus: bool,
    title: String,
}

impl Editor {
    /// An editor that remembers nothing and keeps no journal, with a map on its range.
    pub fn showing(context: &egui::Context, project: Project, map: Map) -> Self {
        let mut editor =
            Self::resume(context, project, Preferences { space: Space::Range, ..Preferences::default() }, None);
        editor.spaces.range.load(Exhibit { map: Arc::new(map), stage: None }, &editor.office.desk());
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
        let (jobs, context) = (Jobs::new(context), context.clone());
        let mut editor = Self {
            office: Office {
                project,
                edition: 0,
                statuses: Vec::new(),
                pictures: Pictures::default(),
                jobs,
                queue: Vec::new(),
                context,
            },
            spaces: Workspaces::default(),
            preferences,
            came_from: Space::Generate,
            dialog: None,
            chore: None,
            palette: None,
            problems: Problems::default(),
            message: None,
            safety: Safety::new(journals),
            had_focus: false,
            title: String::new(),
        };
        if editor.preferences.space == Space::Play {
            editor.preferences.space = Space::Generate;
        }
        editor.move_in();
        editor
    }

    /// The project, with its unsaved edits.
    pub fn project(&self) -> &Project {
        &self.office.project
    }

    /// Whether any work is going on in the background.
    pub fn is_busy(&self) -> bool {
        !self.office.jobs.running().is_empty()
    }

    /// Draws one frame, and then applies what was asked for in it.
    pub fn show(&mut self, ui: &mut Ui) {
        self.office.pictures.next_frame();
        self.end_chore_if_done();
        self.keep_safe();
        let space = self.preferences.space;
        self.spaces.update(space, &mut self.office.desk());
        self.problems.update(&self.office.desk());
        self.office.statuses = self.statuses();
        if self.dialog.is_none() && self.palette.is_none() {
            self.office.queue.extend(Command::pressed(ui.ctx(), space, self.had_focus).into_iter().map(Action::Run));
            self.take_dropped_files();
        }

        let desk = &mut self.office.desk();
        bars::menus(ui, desk, space, &self.preferences.recent);
        bars::status(ui, desk, self.message.as_ref(), &self.problems);
        if self.preferences.shows_problems {
            self.problems.show(ui, desk);
        }
        ui.push_id(space as usize, |ui| self.spaces.get(space).show(ui, desk));
        self.palette.take_if(|palette| !palette.show(desk));
        if let Some(actions) = self.dialog.as_mut().and_then(|dialog| dialog.show(desk)) {
            self.answer(actions);
        }
        self.had_focus = ui.ctx().text_edit_focused();
        self.work_off_queue();
        self.entitle();
    }

    fn entitle(&mut self) {
        let project = &self.office.project;
        let name = project.folder().map(|folder| std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()));
        let name = name
            .as_deref()
            .and_then(|folder| folder.file_name())
            .map_or("Bundled project".into(), |name| name.to_string_lossy());
        let title = format!("{name}{} - {}", if project.has_unsaved_changes() { "*" } else { "" }, crate::NAME);
        if self.title != title {
            self.title.clone_from(&title);
            self.office.context.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}

//! The workspaces, and what the editor asks of each.

mod data;
mod generate;
mod mod_browser;
mod play;
mod range;
mod sections;
mod tiles;

use std::sync::Arc;

use egui::Ui;
use loftworks_assets::{Kind, Project, Stage, Subject};
use loftworks_voxel::{Cell, Map};
use serde::{Deserialize, Serialize};

use crate::commands::{Command, Status};
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::Viewport;
use crate::widgets::entries;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WorkspaceKind {
    Tiles,
    Sections,
    #[default]
    Generate,
    Range,
    Play,
    Data,
    Mod,
}

impl WorkspaceKind {
    pub const TABS: [(Self, Command); 7] = [
        (Self::Tiles, Command::ShowTiles),
        (Self::Sections, Command::ShowSections),
        (Self::Generate, Command::ShowGenerate),
        (Self::Range, Command::ShowRange),
        (Self::Play, Command::ShowPlay),
        (Self::Data, Command::ShowData),
        (Self::Mod, Command::ShowMod),
    ];
}

/// A map that passes from one workspace to another.
#[derive(Clone)]
pub struct SharedMap {
    pub map: Arc<Map>,
    /// How to make it again, unless it was pinned or read from a file.
    pub stage: Option<Stage>,
}

pub trait Workspace {
    /// Catches up with the project and with finished jobs.
    fn update(&mut self, cx: &mut WorkspaceContext<'_>);

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>);

    /// None for a command that is not its own.
    fn status(&self, command: Command, project: &Project) -> Option<Status>;

    fn run(&mut self, command: Command, cx: &mut WorkspaceContext<'_>);

    /// What "New" adds here.
    fn kind(&self) -> Option<Kind> {
        None
    }

    /// The entries that are selected, the one on show first.
    fn subjects(&self) -> Vec<Subject> {
        Vec::new()
    }

    fn viewport(&mut self) -> Option<&mut Viewport> {
        None
    }

    /// The map as it is shown.
    fn map(&self) -> Option<&Map> {
        None
    }

    /// What it would have shot at or played on.
    fn shared_map(&self, project: &Project) -> Option<SharedMap>;
}

#[derive(Default)]
pub struct Workspaces {
    pub tiles: tiles::Tiles,
    pub sections: sections::Sections,
    pub generate: generate::Generate,
    pub range: range::Range,
    pub play: play::Play,
    pub data: data::Data,
    pub mod_browser: mod_browser::ModBrowser,
}

impl Workspaces {
    pub fn get(&mut self, space: WorkspaceKind) -> &mut dyn Workspace {
        match space {
            WorkspaceKind::Tiles => &mut self.tiles,
            WorkspaceKind::Sections => &mut self.sections,
            WorkspaceKind::Generate => &mut self.generate,
            WorkspaceKind::Range => &mut self.range,
            WorkspaceKind::Play => &mut self.play,
            WorkspaceKind::Data => &mut self.data,
            WorkspaceKind::Mod => &mut self.mod_browser,
        }
    }

    /// Only the one on show is kept up to date, after the first map, which the range and the battle start from.
    pub fn update(&mut self, space: WorkspaceKind, cx: &mut WorkspaceContext<'_>) {
        if space != WorkspaceKind::Generate && self.generate.awaits_first_map(cx) {
            self.generate.update(cx);
        }
        if space == WorkspaceKind::Range
            && let Some(shared_map) = self.generate.shared_map(cx.project)
        {
            self.range.offer(shared_map, &self.generate.viewport, cx);
        }
        self.get(space).update(cx);
    }

    /// Selects an entry where it is edited, and says where that is.
    pub fn reveal(&mut self, subject: &Subject, cell: Option<Cell>, cx: &mut WorkspaceContext<'_>) -> WorkspaceKind {
        let name = subject.name.as_str();
        match subject.kind {
            Kind::Tile | Kind::Family | Kind::Paint | Kind::Model => {
                self.tiles.select([subject.clone()]);
                self.tiles.open_draft(cx.drafts.get(subject).map_or("", |draft| draft.last_key));
                WorkspaceKind::Tiles
            }
            Kind::Shape => {
                self.tiles.select(cx.catalogue().shape_users(name).map(|tile| Kind::Tile.named(tile)));
                WorkspaceKind::Tiles
            }
            Kind::Section | Kind::Prefab => {
                self.sections.open(subject.clone(), cell, cx);
                WorkspaceKind::Sections
            }
            Kind::Theme => {
                self.sections.open_theme(name, cx);
                WorkspaceKind::Sections
            }
            Kind::Shot => {
                self.range.open_shot(name, cx);
                WorkspaceKind::Range
            }
            Kind::Location => {
                self.generate.open(name);
                if let Some(draft) = cx.drafts.get(subject) {
                    self.generate.show_field(draft.last_key);
                }
                WorkspaceKind::Generate
            }
            _ => {
                self.data.open(subject);
                WorkspaceKind::Data
            }
        }
    }
}

/// Links to the entries that name one, or `if_none`.
fn used_by(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, if_none: &str) {
    theme::heading(ui, "Used by");
    let users = cx.users(subject);
    theme::note_if(ui, users.is_empty(), if_none);
    entries::links(ui, cx, &users);
}

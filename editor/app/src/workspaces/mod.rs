//! The five workspaces, and what the editor asks of each.

mod generate;
mod play;
mod range;
mod sections;
mod tiles;

use std::sync::Arc;

use egui::Ui;
use loftworks_assets::{Kind, Project, Stage, Subject};
use loftworks_voxel::{Cell, Map};
use serde::{Deserialize, Serialize};

use crate::command::{Command, Status};
use crate::desk::Desk;
use crate::viewport::Viewport;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Space {
    Tiles,
    Sections,
    #[default]
    Generate,
    Range,
    Play,
}

impl Space {
    pub const TABS: [(Self, Command); 5] = [
        (Self::Tiles, Command::ShowTiles),
        (Self::Sections, Command::ShowSections),
        (Self::Generate, Command::ShowGenerate),
        (Self::Range, Command::ShowRange),
        (Self::Play, Command::ShowPlay),
    ];
}

/// A map that passes from one workspace to another.
#[derive(Clone)]
pub struct Exhibit {
    pub map: Arc<Map>,
    /// How to make it again, unless it was pinned or read from a file.
    pub stage: Option<Stage>,
}

pub trait Workspace {
    /// Catches up with the project and with finished jobs.
    fn update(&mut self, desk: &mut Desk<'_>);

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>);

    /// None for a command that is not its own.
    fn status(&self, command: Command, project: &Project) -> Option<Status>;

    fn run(&mut self, command: Command, desk: &mut Desk<'_>);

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
    fn exhibit(&self, project: &Project) -> Option<Exhibit>;
}

#[derive(Default)]
pub struct Workspaces {
    pub tiles: tiles::Tiles,
    pub sections: sections::Sections,
    pub generate: generate::Generate,
    pub range: range::Range,
    pub play: play::Play,
}

impl Workspaces {
    pub fn get(&mut self, space: Space) -> &mut dyn Workspace {
        match space {
            Space::Tiles => &mut self.tiles,
            Space::Sections => &mut self.sections,
            Space::Generate => &mut self.generate,
            Space::Range => &mut self.range,
            Space::Play => &mut self.play,
        }
    }

    /// Only the one on show is kept up to date, after the first map, which the range and the battle start from.
    pub fn update(&mut self, space: Space, desk: &mut Desk<'_>) {
        if space != Space::Generate && self.generate.awaits_first_map(desk) {
            self.generate.update(desk);
        }
        if let Some(exhibit) = self.generate.exhibit(desk.project).filter(|_| space == Space::Range) {
            self.range.offer(exhibit, &self.generate.viewport, desk);
        }
        self.get(space).update(desk);
    }

    /// Selects an entry where it is edited, and says where that is.
    pub fn reveal(&mut self, subject: &Subject, cell: Option<Cell>, desk: &mut Desk<'_>) -> Space {
        let name = subject.name.as_str();
        match subject.kind {
            Kind::Tile => self.tiles.select([name]),
            Kind::Shape => self.tiles.select(desk.catalogue().shape_users(name).map(String::as_str)),
            Kind::Section => self.sections.open(name, cell, desk),
            Kind::Shot => self.range.open_shot(name, desk),
            _ => self.generate.open(subject),
        }
        match subject.kind {
            Kind::Tile | Kind::Shape => Space::Tiles,
            Kind::Section => Space::Sections,
            Kind::Shot => Space::Range,
            _ => Space::Generate,
        }
    }
}

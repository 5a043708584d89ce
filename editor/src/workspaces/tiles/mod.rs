//! The Tiles workspace: the library, the voxel painter, the destruction chain and a tile's fields.

mod canvas;
mod chain;
mod fitting;

use std::sync::Arc;

use egui::{Modifiers, Panel, RichText, Ui};
use loftworks_assets::{Edit, Kind, Project, Stage, Subject};
use loftworks_voxel::Orient;

use self::canvas::{CanvasMode, TileCanvas};
use super::{SharedMap, Workspace};
use crate::commands::{Command, Status};
use crate::context::{SeenRevision, WorkspaceContext};
use crate::theme;
use crate::widgets::library::Library;
use crate::widgets::{entries, form};

#[derive(Default)]
pub struct Tiles {
    library: Library,
    /// The one on show is first.
    selected: Vec<String>,
    canvas: TileCanvas,
    seen: SeenRevision,
}

impl Tiles {
    pub fn select<'a>(&mut self, tiles: impl IntoIterator<Item = &'a str>) {
        self.selected = tiles.into_iter().map(str::to_owned).collect();
        if let Some(first) = self.selected.first() {
            self.library.seek(Kind::Tile.named(first));
        }
    }

    /// The same for one whose form holds something that is not applied, which is brought into view.
    pub fn open_draft(&mut self, tile: &str, key: &str) {
        self.select([tile]);
        if key == "art" {
            self.canvas.mode = CanvasMode::Recipe;
        }
    }

    /// Ctrl adds or drops one, and Shift takes all up to it.
    fn click(&mut self, tile: String, modifiers: Modifiers, cx: &WorkspaceContext<'_>) {
        let listed = self.library.listed(cx.catalogue());
        let position = |name: &String| listed.iter().position(|other| other.name == name);
        if modifiers.shift
            && let Some(from) = self.selected.first().and_then(position)
            && let Some(to) = position(&tile)
        {
            self.selected = listed[from.min(to)..=from.max(to)].iter().map(|entry| entry.name.clone()).collect();
            if to < from {
                self.selected.reverse();
            }
        } else if !modifiers.command {
            self.selected = vec![tile];
        } else if !self.selected.contains(&tile) {
            self.selected.push(tile);
        } else if self.selected.len() > 1 {
            self.selected.retain(|other| *other != tile);
        }
    }

    fn library_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Tiles");
        entries::buttons(ui, cx);
        if let Some(tile) = self.library.show(ui, cx, |tile| self.selected.contains(tile.name)) {
            self.click(tile.name, ui.input(|input| input.modifiers), cx);
        }
    }

    fn fields(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: &str) {
        let subjects = self.subjects();
        ui.add_space(6.0);
        ui.add(
            egui::Label::new(
                RichText::new(if subjects.len() > 1 { theme::counted(subjects.len(), "tile") } else { tile.into() })
                    .heading(),
            )
            .truncate(),
        );
        match subjects.len() {
            1 => theme::note(ui, "Ctrl or Shift selects several at once."),
            _ => theme::note(ui, format!("The fields show {tile}, and a change goes to all.")),
        }
        form::show_in_groups(ui, cx, &subjects);
        crate::widgets::properties::show(ui, cx, &subjects);
        theme::heading(ui, "Used by");
        let users = cx.users(&subjects[0]);
        theme::note_if(ui, users.is_empty(), "Nothing yet. Paint it into a section.");
        entries::links(ui, cx, &users);
    }
}

impl Workspace for Tiles {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        if self.seen.catch_up(cx) {
            self.canvas.forget_shape_fit();
        }
        self.selected.retain(|tile| catalogue.has(&Kind::Tile.named(tile)));
        if self.selected.is_empty() {
            let is_window = |name: &&String| {
                let tile = catalogue.tile(name);
                !catalogue.is_piece(name)
                    && tile.is_ok_and(|tile| tile.opening && tile.supportive && tile.health.is_some())
            };
            self.select(catalogue.tiles().find(is_window).or(catalogue.tiles().next()).map(String::as_str));
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(name) = self.selected.first().cloned() else {
            let advice = "A tile is one floor, wall or object: its art, the shape that stops shots, and how it breaks.";
            return theme::empty_state(ui, "No tiles yet", advice, |ui| {
                cx.custom_button(ui, Command::New, theme::primary("New tile…"))
            });
        };
        theme::side_panel(Panel::left("tile library"), 290.0).show(ui, |ui| self.library_panel(ui, cx));
        theme::side_panel(Panel::right("tile fields"), 320.0)
            .show(ui, |ui| theme::scrolling(ui, "fields", |ui| self.fields(ui, cx, &name)));
        match cx.catalogue().tile(&name) {
            Ok(tile) => {
                self.canvas.toolbar(ui, cx, tile);
                Panel::bottom("chain").frame(theme::padded()).show(ui, |ui| chain::show(ui, cx, tile));
                self.canvas.show(ui, cx, tile, &self.selected);
            }
            Err(error) => theme::empty_state(ui, "This tile has a problem", &theme::sentence(error), |ui| {
                cx.button(ui, Command::ToggleProblems)
            }),
        }
    }

    fn status(&self, command: Command, project: &Project) -> Option<Status> {
        let tile = self.selected.first().and_then(|name| project.catalogue().tile(name).ok());
        let has_art = || self.selected.iter().any(|tile| project.catalogue().art(tile).is_some());
        Some(match command {
            Command::Turn | Command::Mirror | Command::TurnLeft | Command::TurnRight => {
                Status::when(tile.is_some(), "No tile is selected")
            }
            Command::FitShapes => Status::when(has_art(), "The tile has no art"),
            Command::DeriveDamage => Status::when(tile.is_some() && has_art(), "The tile has no art"),
            Command::LevelUp | Command::LevelDown => {
                Status::when(self.canvas.mode == CanvasMode::Model, "Only a model is cut away")
            }
            _ => return None,
        })
    }

    fn run(&mut self, command: Command, cx: &mut WorkspaceContext<'_>) {
        let Some(tile) = self.selected.first() else { return };
        match command {
            Command::Turn => self.canvas.orient(cx, tile, Orient::turn(1)),
            Command::Mirror => self.canvas.orient(cx, tile, Orient::new(0, true)),
            Command::FitShapes => fitting::fit_all(cx, &self.selected),
            Command::DeriveDamage => cx.edit(Edit::DeriveDamage { tile: tile.clone() }),
            _ => self.canvas.change_view(command),
        }
    }

    fn kind(&self) -> Option<Kind> {
        Some(Kind::Tile)
    }

    fn subjects(&self) -> Vec<Subject> {
        self.selected.iter().map(|tile| Kind::Tile.named(tile)).collect()
    }

    fn shared_map(&self, project: &Project) -> Option<SharedMap> {
        let stage = Stage::Tile(self.selected.first()?.clone());
        Some(SharedMap { map: Arc::new(project.catalogue().stage_map(&stage).ok()?), stage: Some(stage) })
    }
}

//! The Tiles workspace: tiles, and the families, paints and models that they are made from.

mod canvas;
mod chain;
mod family;
mod fitting;
mod model_controls;
mod paint;
mod recipe;
mod record_fields;
mod record_view;

use std::sync::Arc;

use egui::{Modifiers, Panel, RichText, Ui};
use loftworks_assets::{Edit, Kind, Project, Stage, Subject, Table};
use loftworks_voxel::Orient;

use self::canvas::{CanvasMode, TileCanvas};
use self::family::FamilyPage;
use super::{SharedMap, Workspace, used_by};
use crate::commands::{Command, Status};
use crate::context::WorkspaceContext;
use crate::dialog::{Dialog, Wanted};
use crate::theme;
use crate::widgets::library::Library;
use crate::widgets::{entries, form};

const TABS: [(Kind, &str); 4] =
    [(Kind::Tile, "Tiles"), (Kind::Family, "Families"), (Kind::Paint, "Paints"), (Kind::Model, "Models")];

/// One tab's list. That of tiles has the prefabs too.
struct Tab {
    library: Library,
    /// The one on show is first. Only tiles can be several.
    selected: Vec<Subject>,
}

pub struct Tiles {
    tabs: [Tab; 4],
    tab: usize,
    canvas: TileCanvas,
    family_page: FamilyPage,
    record_view: record_view::RecordView,
}

impl Default for Tiles {
    fn default() -> Self {
        let tabs = TABS.map(|(kind, _)| Tab { library: Library::of(kind), selected: Vec::new() });
        Self {
            tabs,
            tab: 0,
            canvas: TileCanvas::default(),
            family_page: FamilyPage::default(),
            record_view: Default::default(),
        }
    }
}

impl Tab {
    /// Ctrl adds or drops one, and Shift takes all up to it.
    fn click(&mut self, subject: Subject, modifiers: Modifiers) {
        let tiles: Vec<&Subject> = self.library.listed().filter(|listed| listed.kind == Kind::Tile).collect();
        let position = |subject: &Subject| tiles.iter().position(|other| *other == subject);
        let ends = self.selected.first().and_then(position).zip(position(&subject));
        if modifiers.shift
            && let Some((from, to)) = ends
        {
            self.selected = tiles[from.min(to)..=from.max(to)].iter().copied().cloned().collect();
            if to < from {
                self.selected.reverse();
            }
        } else if !modifiers.command || self.selected.iter().chain([&subject]).any(|one| one.kind != Kind::Tile) {
            self.selected = vec![subject];
        } else if !self.selected.contains(&subject) {
            self.selected.push(subject);
        } else if self.selected.len() > 1 {
            self.selected.retain(|other| *other != subject);
        }
    }
}

fn tile_like(tile: &Subject, project: &Project) -> Dialog {
    let like = Table::from_iter([("like".into(), tile.name.as_str().into())]);
    Dialog::new(format!("A tile like {}", tile.name), "It follows that tile in every field that you do not change.")
        .field(Wanted::Name, &entries::free_name(project, Kind::Tile, &tile.name))
        .answer("Add", move |name| {
            let subject = Kind::Tile.named(name);
            entries::then_reveal(Edit::Add { subject: subject.clone(), entry: like.clone().into() }, subject)
        })
}

impl Tiles {
    /// Goes to the tab of the first.
    pub fn select(&mut self, subjects: impl IntoIterator<Item = Subject>) {
        let selected: Vec<Subject> = subjects.into_iter().collect();
        let Some(first) = selected.first() else { return };
        self.tab = TABS.iter().position(|(kind, _)| *kind == first.kind).unwrap_or(0);
        self.tabs[self.tab].library.seek(first.clone());
        self.tabs[self.tab].selected = selected;
    }

    /// Brings into view the field of the entry on show that holds something which is not applied.
    pub fn open_draft(&mut self, key: &str) {
        if matches!(key, "art" | "recipe") {
            self.canvas.mode = CanvasMode::Recipe;
        }
    }

    fn shown(&self) -> Option<&Subject> {
        self.tabs[self.tab].selected.first()
    }

    fn selected_tiles(&self) -> Vec<String> {
        let tiles = self.tabs[self.tab].selected.iter().filter(|subject| subject.kind == Kind::Tile);
        tiles.map(|tile| tile.name.clone()).collect()
    }

    fn library_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (index, (_, label)) in TABS.into_iter().enumerate() {
                if theme::named(ui.selectable_label(self.tab == index, label), &format!("{label} tab")).clicked() {
                    self.tab = index;
                }
            }
        });
        entries::buttons(ui, cx);
        let Tab { library, selected } = &mut self.tabs[self.tab];
        if let Some(subject) = library.show(ui, cx, |subject| selected.contains(subject)) {
            self.tabs[self.tab].click(subject, ui.input(|input| input.modifiers));
        }
    }

    fn fields(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, shown: &Subject) {
        let subjects = self.subjects();
        ui.add_space(6.0);
        let title = if subjects.len() > 1 { theme::counted(subjects.len(), "tile") } else { shown.name.clone() };
        ui.add(egui::Label::new(RichText::new(theme::words(&title)).heading()).truncate());
        match shown.kind {
            Kind::Tile => {
                match subjects.len() {
                    1 => theme::note(ui, "Ctrl or Shift selects several at once."),
                    _ => theme::note(
                        ui,
                        format!("The fields show {}, and a change goes to all.", theme::spaced(&shown.name)),
                    ),
                }
                if cx.imported_mod.records().is_some() && subjects.len() == 1 {
                    cx.button(ui, Command::AddToSet);
                }
                match cx.imported_mod.records().filter(|_| cx.imported_mod.record(cx.project, &shown.name).is_some()) {
                    Some(records) => {
                        record_fields::show(ui, cx, records, &self.selected_tiles());
                        theme::heading(ui, "Only in Loftworks");
                        form::show(ui, cx, &subjects, |field| field.group == "Support" || field.key == "tags");
                    }
                    None => {
                        family::membership(ui, cx, shown);
                        form::show_in_groups(ui, cx, &subjects);
                    }
                }
                crate::widgets::properties::show(ui, cx, &subjects);
            }
            Kind::Family => family::fields(ui, cx, shown),
            Kind::Paint => {
                theme::note(ui, format!("A recipe calls it {}.", shown.name));
                paint::fields(ui, cx, shown);
            }
            Kind::Prefab => {
                theme::note(
                    ui,
                    "What you paint goes to the tile in each cell. One that is used elsewhere is copied first.",
                );
                entries::links(ui, cx, std::slice::from_ref(shown));
            }
            _ => theme::note(ui, format!("Any recipe can draw it with the line: use {}", shown.name)),
        }
        used_by(ui, cx, shown, "Nothing yet.");
    }
}

impl Workspace for Tiles {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        let kind = TABS[self.tab].0;
        let Tab { library, selected } = &mut self.tabs[self.tab];
        for subject in selected.iter_mut().filter(|subject| !catalogue.has(subject)) {
            if let Ok(name) = catalogue.current_name(subject.kind, &subject.name) {
                subject.name = name.to_owned();
            }
        }
        selected.retain(|subject| catalogue.has(subject));
        if selected.is_empty() {
            let is_window = |name: &&String| {
                let tile = catalogue.tile(name).ok().filter(|_| kind == Kind::Tile && !catalogue.is_piece(name));
                tile.is_some_and(|tile| tile.opening && tile.supportive && tile.health.is_some() && !tile.is_passable())
            };
            selected.extend(
                catalogue.names(kind).find(is_window).or(catalogue.names(kind).next()).map(|name| kind.named(name)),
            );
            if let Some(first) = selected.first() {
                library.seek(first.clone());
            }
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        if TABS.iter().all(|(kind, _)| cx.catalogue().names(*kind).next().is_none() || *kind == Kind::Model)
            && self.tab == 0
        {
            let advice =
                "A family is every wall, roof or slope that one material gives. Or drop your own sprites here.";
            return theme::empty_state(ui, "No tiles yet", advice, |ui| {
                cx.custom_button(ui, Command::NewFamily, theme::primary("New family…"));
                cx.button(ui, Command::ImportArt);
                cx.custom_button(ui, Command::New, egui::Button::new("New tile…"));
            });
        }
        theme::side_panel(Panel::left("tile library"), 290.0).show(ui, |ui| self.library_panel(ui, cx));
        let Some(shown) = self.shown().cloned() else {
            let (kind, label) = TABS[self.tab];
            return theme::empty_state(ui, &format!("No {} yet", label.to_lowercase()), "", |ui| {
                cx.custom_button(ui, Command::New, theme::primary(&format!("New {}…", kind.noun())));
            });
        };
        theme::side_panel(Panel::right("tile fields"), 320.0)
            .show(ui, |ui| theme::scrolling(ui, "fields", |ui| self.fields(ui, cx, &shown)));
        let imported = cx.imported_mod;
        if let Some((records, record)) = imported.records().zip(imported.record(cx.project, &shown.name))
            && shown.kind == Kind::Tile
        {
            let tiles = self.selected_tiles();
            return self.record_view.show(ui, cx, records, record, &tiles);
        }
        match shown.kind {
            Kind::Family => self.family_page.show(ui, cx, &shown.name),
            Kind::Paint => paint::show(ui, cx, &shown),
            _ => {
                self.canvas.toolbar(ui, cx, &shown);
                if shown.kind == Kind::Tile
                    && let Ok(tile) = cx.catalogue().tile(&shown.name)
                {
                    Panel::bottom("chain").frame(theme::padded()).show(ui, |ui| chain::show(ui, cx, tile));
                }
                self.canvas.show(ui, cx, &shown, &self.selected_tiles());
            }
        }
    }

    fn status(&self, command: Command, project: &Project) -> Option<Status> {
        let catalogue = project.catalogue();
        let tiles = self.selected_tiles();
        let kind = self.shown().map(|shown| shown.kind).filter(|kind| !matches!(kind, Kind::Family | Kind::Paint));
        let has_art = || tiles.iter().any(|tile| catalogue.art(tile).is_some());
        let lacks_stage = |tile: &String| catalogue.next_stage(tile).is_some();
        Some(match command {
            Command::TurnLeft | Command::TurnRight => Status::when(kind.is_some(), "No tile or model is shown"),
            Command::AddToSet if !loftworks_openxcom::is_imported(project) => {
                Status::Refused("The project has no OpenXcom mod")
            }
            Command::Turn | Command::Mirror | Command::FitShapes | Command::DeriveDamage | Command::CompleteChains
                if tiles.iter().any(|tile| catalogue.is_from_mod(tile)) =>
            {
                Status::Refused("Edit the tile's record instead")
            }
            Command::Turn | Command::Mirror | Command::DeriveTile | Command::AddToSet => {
                Status::when(!tiles.is_empty(), "No tile is selected")
            }
            Command::TestFire if !matches!(kind, Some(Kind::Tile | Kind::Prefab)) => {
                Status::Refused("No tile is selected")
            }
            Command::FitShapes => Status::when(has_art(), "The tile has no art"),
            Command::DeriveDamage | Command::CompleteChains if !has_art() => Status::Refused("The tile has no art"),
            Command::DeriveDamage => Status::when(lacks_stage(&tiles[0]), "Its chain is complete"),
            Command::CompleteChains => Status::when(tiles.iter().any(lacks_stage), "Its chain is complete"),
            Command::Cancel => Status::when(self.canvas.painter.has_selection(), "Nothing is selected"),
            Command::LevelUp | Command::LevelDown => Status::when(
                kind.is_some_and(|kind| self.canvas.mode_for(kind) == CanvasMode::Model),
                "Only a model is cut away",
            ),
            _ => return None,
        })
    }

    fn run(&mut self, command: Command, cx: &mut WorkspaceContext<'_>) {
        let Some(shown) = self.shown().cloned() else { return };
        let painter = &mut self.canvas.painter;
        match command {
            Command::TurnLeft => painter.turn = painter.turn.then(Orient::turn(3)),
            Command::TurnRight => painter.turn = painter.turn.then(Orient::turn(1)),
            Command::Cancel => painter.let_go(),
            Command::LevelUp => self.canvas.controls.level += 1,
            Command::LevelDown => self.canvas.controls.level -= 1,
            Command::Turn => self.canvas.orient(cx, &shown.name, Orient::turn(1)),
            Command::Mirror => self.canvas.orient(cx, &shown.name, Orient::new(0, true)),
            Command::FitShapes => fitting::fit_all(cx, &self.selected_tiles()),
            Command::DeriveDamage => cx.edit(Edit::DeriveDamage { tile: shown.name }),
            Command::CompleteChains => cx.edit(Edit::CompleteChains(self.selected_tiles())),
            Command::AddToSet => cx.open(record_fields::add_to_set(shown.name)),
            Command::DeriveTile => cx.open(tile_like(&shown, cx.project)),
            _ => {}
        }
    }

    fn kind(&self) -> Option<Kind> {
        Some(TABS[self.tab].0)
    }

    fn subjects(&self) -> Vec<Subject> {
        self.tabs[self.tab].selected.clone()
    }

    fn shared_map(&self, project: &Project) -> Option<SharedMap> {
        let stage = match self.shown()? {
            Subject { kind: Kind::Tile, name } => Stage::Tile(name.clone()),
            Subject { kind: Kind::Prefab, name } => Stage::Prefab(name.clone()),
            _ => return None,
        };
        Some(SharedMap { map: Arc::new(project.catalogue().stage_map(&stage).ok()?), stage: Some(stage) })
    }
}

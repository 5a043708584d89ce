//! Choosing a terrain from OpenXcom mods, and where a location's mod goes.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use egui::{Button, RichText, ScrollArea, TextEdit, Ui};
use loftworks_assets::Project;
use loftworks_openxcom::{Contents, Imported, Note, Selection, Terrain, contents};

use crate::action::{CloseReason, EditorAction};
use crate::app::Editor;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::dialog::{Dialog, NOTHING_CHOSEN, Wanted, browse, typed};
use crate::jobs::{Job, finished};
use crate::theme;
use crate::workspaces::WorkspaceKind;

/// What a mod has, or why it has nothing.
type TerrainList = Result<Contents, String>;

#[derive(Clone, Copy, Default, PartialEq)]
enum Shelf {
    #[default]
    Terrains,
    Deployments,
    Vessels,
}

impl Shelf {
    const ALL: [(Self, &str); 3] =
        [(Self::Terrains, "Terrains"), (Self::Deployments, "Deployments"), (Self::Vessels, "Craft and UFOs")];

    fn of(self, contents: &Contents) -> &[Terrain] {
        match self {
            Self::Terrains => &contents.terrains,
            Self::Deployments => &contents.deployments,
            Self::Vessels => &contents.vessels,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Terrains => "terrain",
            Self::Deployments => "deployment",
            Self::Vessels => "vessel",
        }
    }

    fn selection(self, name: &str) -> Selection {
        match self {
            Self::Terrains => Selection::terrain(name),
            Self::Deployments => Selection::deployment(name),
            Self::Vessels => Selection::vessel(name),
        }
    }
}

/// Folders as they are typed. There is always an empty line for one more.
#[derive(Default)]
struct FolderList {
    folders: Vec<String>,
    /// Whether the last chooser gave no folder.
    is_unanswered: bool,
}

impl FolderList {
    fn paths(&self) -> Vec<PathBuf> {
        self.folders.iter().map(|folder| typed(folder)).filter(|folder| !folder.is_empty()).map(PathBuf::from).collect()
    }

    /// Returns whether one was settled, moved or removed.
    fn show(&mut self, ui: &mut Ui, hint: &str) -> bool {
        let dropped = ui.input(|input| {
            input.raw.dropped_files.iter().map(|file| file.path().display().to_string()).collect::<Vec<_>>()
        });
        let mut is_changed = !dropped.is_empty();
        self.folders.pop_if(|last| last.is_empty());
        self.folders.extend(dropped.into_iter().chain([String::new()]));
        for index in 0..self.folders.len() {
            ui.horizontal(|ui| {
                let field = TextEdit::singleline(&mut self.folders[index]).hint_text(hint).margin([6, 4]);
                let name = format!("Mod folder {}", index + 1);
                is_changed |=
                    theme::named(ui.add(field.desired_width(ui.available_width() - 160.0)), &name).lost_focus();
                if ui.button("Choose…").clicked() {
                    let chosen = browse(Wanted::Folder, &self.folders[index]);
                    self.is_unanswered = chosen.is_none();
                    if let Some(folder) = chosen {
                        self.folders[index] = folder.display().to_string();
                        is_changed = true;
                    }
                }
                if ui.add_enabled(index > 0 && !self.folders[index].is_empty(), Button::new("Earlier")).clicked() {
                    self.folders.swap(index - 1, index);
                    is_changed = true;
                }
            });
        }
        if self.is_unanswered {
            ui.colored_label(theme::BAD, NOTHING_CHOSEN);
        }
        if is_changed {
            self.folders.retain(|folder| !folder.trim().is_empty());
        }
        is_changed
    }
}

#[derive(Default)]
struct TerrainChooser {
    folders: FolderList,
    /// The folders that the listing is of.
    listed: Vec<PathBuf>,
    job: Option<Job<TerrainList>>,
    listing: Option<TerrainList>,
    shelf: Shelf,
    search: String,
    chosen: Option<String>,
}

impl TerrainChooser {
    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let is_settled = self.folders.show(ui, "Type, choose or drop a folder");
        let folders = self.folders.paths();
        if (is_settled || !ui.ctx().text_edit_focused()) && folders != self.listed {
            self.listed.clone_from(&folders);
            self.listing = None;
            let list = move |_: &_| contents(&folders).map_err(theme::sentence);
            self.job =
                if self.listed.is_empty() { None } else { Some(cx.jobs.start(Some("Reading rulesets"), 0, list)) };
        }
        self.listing = finished(&mut self.job).or(self.listing.take());
        match &self.listing {
            None => theme::note_if(ui, self.job.is_some(), "Reading the rulesets…"),
            Some(Err(error)) => {
                ui.colored_label(theme::BAD, error);
            }
            Some(Ok(contents)) if contents.terrains.is_empty() && contents.vessels.is_empty() => {
                ui.colored_label(theme::BAD, "No ruleset in these folders has a terrain.");
            }
            Some(Ok(contents)) => {
                self.shelf = theme::choice(ui, self.shelf, &Shelf::ALL).unwrap_or(self.shelf);
                let (terrains, noun) = (self.shelf.of(contents), self.shelf.noun());
                let ready = terrains.iter().filter(|terrain| terrain.is_ready()).count();
                theme::heading(ui, &format!("{}, {ready} ready", theme::counted(terrains.len(), noun)));
                theme::search_field(ui, &mut self.search, &format!("Find a {noun}"));
                let found: Vec<&Terrain> =
                    terrains.iter().filter(|one| theme::matches(&self.search, &one.name)).collect();
                theme::card(ui, theme::CONTROL, |ui| list(ui, &found, &mut self.chosen));
                if let Some(terrain) = terrains.iter().find(|one| Some(&one.name) == self.chosen.as_ref()) {
                    lacks(ui, terrain);
                }
            }
        }
    }

    fn next(&self) -> EditorAction {
        let mut terrains = self.listing.iter().flatten().flat_map(|contents| self.shelf.of(contents));
        match terrains.find(|terrain| Some(&terrain.name) == self.chosen.as_ref()) {
            Some(terrain) if terrain.is_ready() => EditorAction::Ask(Box::new(destination(
                self.listed.clone(),
                &terrain.name,
                self.shelf.selection(&terrain.name),
            ))),
            Some(terrain) => {
                EditorAction::Refuse(format!("{} cannot be imported yet: {}", terrain.name, terrain.summary()))
            }
            None => EditorAction::Refuse(format!("Choose a {}", self.shelf.noun())),
        }
    }
}

fn list(ui: &mut Ui, terrains: &[&Terrain], chosen: &mut Option<String>) {
    let area =
        ScrollArea::vertical().id_salt("terrains").max_height(170.0).min_scrolled_height(170.0).auto_shrink(false);
    area.show_rows(ui, ui.spacing().interact_size.y, terrains.len(), |ui, rows| {
        for terrain in &terrains[rows] {
            ui.horizontal(|ui| {
                if ui.selectable_label(chosen.as_ref() == Some(&terrain.name), &terrain.name).clicked() {
                    *chosen = Some(terrain.name.clone());
                }
                let colour = if terrain.is_ready() { theme::GOOD } else { theme::FAINT };
                ui.add(egui::Label::new(RichText::new(terrain.summary()).color(colour)).truncate());
            });
        }
    });
}

fn lacks(ui: &mut Ui, terrain: &Terrain) {
    ScrollArea::vertical().id_salt("lacks").max_height(90.0).auto_shrink([false, true]).show(ui, |ui| {
        if let Some(problem) = &terrain.fault {
            ui.colored_label(theme::BAD, problem);
        }
        for lack in &terrain.lacks {
            theme::note(ui, format!("Lacks {lack}"));
        }
    });
}

pub fn chooser(folder: Option<PathBuf>) -> Dialog {
    let folders =
        FolderList { folders: Vec::from_iter(folder.map(|folder| folder.display().to_string())), is_unanswered: false };
    let shown = Rc::new(RefCell::new(TerrainChooser { folders, ..TerrainChooser::default() }));
    let asked = Rc::clone(&shown);
    Dialog::new(
        "Import an OpenXcom terrain",
        "Give the game's folder and then each mod's. Later ones overlay earlier ones.",
    )
    .body(move |ui, cx| shown.borrow_mut().show(ui, cx))
    .answer("Next…", move |_| vec![asked.borrow().next()])
}

fn destination(mods: Vec<PathBuf>, terrain: &str, selection: Selection) -> Dialog {
    Dialog::new(
        format!("Import {terrain}"),
        "Choose a new or empty folder for its project. The mod's own files are only read.",
    )
    .field(Wanted::Folder, &terrain.to_lowercase().replace(|mark: char| !mark.is_alphanumeric(), "-"))
    .answer("Make the project", move |folder| {
        vec![EditorAction::AskToClose(CloseReason::Import {
            mods: mods.clone(),
            selection: selection.clone(),
            folder: folder.into(),
        })]
    })
}

pub fn mod_destination(location: String, is_imported: bool) -> Dialog {
    let game = Rc::new(RefCell::new(FolderList::default()));
    let shown = Rc::clone(&game);
    let only_changes = Rc::new(Cell::new(false));
    let ticked = Rc::clone(&only_changes);
    let dialog = Dialog::for_command(Command::ExportOpenxcom).field(Wanted::Folder, &format!("{location}-mod"));
    let dialog = dialog.body(move |ui, _| {
        if is_imported {
            let mut is_on = ticked.get();
            ui.checkbox(&mut is_on, "Only what differs from the mod that it came from");
            ticked.set(is_on);
        } else {
            theme::note(
                ui,
                "The game's folder has the palette and voxel templates to match. Without it, stand-ins are used.",
            );
            shown.borrow_mut().show(ui, "The game's folder");
        }
    });
    dialog.answer("Write the mod", move |folder| {
        vec![EditorAction::ExportMod {
            location: location.clone(),
            game: game.borrow().paths(),
            folder: folder.into(),
            only_changes: only_changes.get(),
        }]
    })
}

fn lines(notes: &[Note]) -> Vec<String> {
    notes.iter().map(theme::sentence).collect()
}

impl Editor {
    pub(crate) fn import_terrain(&mut self, mods: Vec<PathBuf>, selection: Selection, folder: PathBuf) {
        let import = move |_: &_| Ok(loftworks_openxcom::import_selection(&mods, &selection)?);
        self.start_modal_job("Importing the terrain", import, move |editor, imported| {
            editor.open_terrain(imported, &folder)
        });
    }

    fn open_terrain(&mut self, mut imported: Imported, folder: &Path) -> Result<()> {
        imported.project.save_as(folder)?;
        let catalogue = imported.project.catalogue();
        let sections = theme::counted(catalogue.sections().count(), "section");
        let tiles = theme::counted(catalogue.tiles().count(), "tile");
        self.switch_to(imported.project);
        self.preferences.space = WorkspaceKind::Generate;
        // Edits left in a journal for this folder come first.
        let recovery = self.dialog.take();
        self.conclude(
            "Terrain imported",
            format!("{} has {sections} and {tiles}", imported.location),
            lines(&imported.notes),
        );
        self.dialog = recovery.or(self.dialog.take());
        Ok(())
    }

    pub(crate) fn infer_supports(&mut self) {
        let infer = |project: &Project| Ok(loftworks_openxcom::infer_supports(project)?);
        self.start_modal_job("Inferring supports", infer, |editor, supports| {
            editor.services.project.apply(&supports.edit, None)?;
            editor.changed();
            let mut remarks = Vec::new();
            if !supports.anchored.is_empty() {
                remarks.push(format!("Still anchored: {}.", theme::listed(&supports.anchored)));
            }
            editor.conclude("Supports inferred", supports.to_string(), remarks);
            Ok(())
        });
    }

    pub(crate) fn export_mod(&mut self, location: String, game: Vec<PathBuf>, folder: PathBuf, only_changes: bool) {
        let export = move |project: &Project| Ok(loftworks_openxcom::export(project, &location, &game)?);
        self.start_modal_job("Exporting the mod", export, move |editor, made| {
            let made = if only_changes { made.only_changes() } else { made };
            made.write(&folder)?;
            let summary = format!("Wrote the terrain {} to {}", made.terrain, folder.display());
            editor.conclude("Mod exported", summary, lines(&made.notes));
            Ok(())
        });
    }
}

//! Opening an OpenXcom mod and its terrains, and where a location's mod goes.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use egui::{Button, TextEdit, Ui};
use loftworks_assets::{Kind, Project};
use loftworks_openxcom::{Note, OpenMod, Records, Selection};

use crate::action::{CloseReason, EditorAction};
use crate::app::Editor;
use crate::commands::Command;
use crate::dialog::{Dialog, NOTHING_CHOSEN, Wanted, browse, typed};
use crate::theme;

/// Folders as they are typed. There is always an empty line for one more.
#[derive(Default)]
struct FolderList {
    folders: Vec<String>,
    /// Whether the last chooser gave no folder.
    is_unanswered: bool,
    /// Whether the empty line is still to take the keys.
    wants_focus: bool,
}

impl FolderList {
    fn paths(&self) -> Vec<PathBuf> {
        self.folders.iter().map(|folder| typed(folder)).filter(|folder| !folder.is_empty()).map(PathBuf::from).collect()
    }

    fn shared(folders: &[PathBuf]) -> Rc<RefCell<Self>> {
        let folders = folders.iter().map(|folder| folder.display().to_string()).collect();
        Rc::new(RefCell::new(Self { folders, ..Self::default() }))
    }

    fn show(&mut self, ui: &mut Ui, hint: &str) {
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
                let response = theme::named(ui.add(field.desired_width(ui.available_width() - 160.0)), &name);
                is_changed |= response.lost_focus();
                if self.wants_focus && self.folders[index].is_empty() && !ui.is_sizing_pass() {
                    response.request_focus();
                    self.wants_focus = false;
                }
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
    }
}

const ORDER: &str = "Give the game's folder and then each mod's. Later ones overlay earlier ones.";
const FOLDER_HINT: &str = "Type, choose or drop a folder";

pub fn chooser(folder: Option<PathBuf>) -> Dialog {
    let folders = FolderList::shared(folder.as_slice());
    folders.borrow_mut().wants_focus = true;
    let shown = Rc::clone(&folders);
    Dialog::new("Open an OpenXcom mod", ORDER)
        .answered_by_enter()
        .body(move |ui, _| shown.borrow_mut().show(ui, FOLDER_HINT))
        .answer("Next…", move |_| {
            let mods = folders.borrow().paths();
            vec![match mods.iter().find(|folder| !folder.is_dir()) {
                Some(missing) => EditorAction::Refuse(format!("There is no folder {}", missing.display())),
                None if mods.is_empty() => EditorAction::Refuse("Give a folder first".into()),
                None => EditorAction::Ask(Box::new(destination(mods))),
            }]
        })
}

fn destination(mods: Vec<PathBuf>) -> Dialog {
    let name = mods.last().and_then(|folder| folder.file_name()).unwrap_or_default().to_string_lossy();
    Dialog::new(
        format!("A project for {name}"),
        "Choose a new or empty folder. The mod's own files change only when you save into it.",
    )
    .field(Wanted::Folder, &format!("{name}-project"))
    .answer("Make the project", move |folder| {
        vec![EditorAction::AskToClose(CloseReason::OpenMod { mods: mods.clone(), folder: folder.into() })]
    })
}

pub fn other_folders(present: &[PathBuf]) -> Dialog {
    let folders = FolderList::shared(present);
    let shown = Rc::clone(&folders);
    Dialog::new("The mod's folders", ORDER)
        .answered_by_enter()
        .body(move |ui, _| shown.borrow_mut().show(ui, FOLDER_HINT))
        .answer("Read them", move |_| vec![EditorAction::MoveMod(folders.borrow().paths())])
}

pub fn mod_destination(location: String, is_imported: bool) -> Dialog {
    let game = FolderList::shared(&[]);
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
    pub(crate) fn open_mod(&mut self, mods: Vec<PathBuf>, folder: PathBuf) {
        let read = move |_: &_| {
            let source = OpenMod::read(&mods)?;
            let contents = source.contents()?;
            anyhow::ensure!(
                !contents.terrains.is_empty() || !contents.vessels.is_empty(),
                "no ruleset in these folders has a terrain"
            );
            Ok(source.new_project()?)
        };
        self.start_modal_job("Reading the mod", read, move |editor, mut project| {
            project.save_as(&folder)?;
            editor.switch_to(project);
            Ok(())
        });
    }

    pub(crate) fn move_mod(&mut self, folders: Vec<PathBuf>) {
        let plan = move |project: &Project| Ok(OpenMod::read(&folders)?.plan_move(project)?);
        self.start_modal_job("Reading the mod", plan, |editor, edit| {
            editor.services.imported_mod.read_again();
            editor.services.queue.push(EditorAction::Edit(edit, None));
            Ok(())
        });
    }

    pub(crate) fn open_from_mod(&mut self, source: Arc<OpenMod>, selection: Selection) {
        let plan = move |project: &Project| Ok(source.plan_opening(project, &selection)?);
        self.start_modal_job("Opening it", plan, |editor, opening| {
            editor.services.project.apply(&opening.edit, None)?;
            editor.changed();
            editor.services.queue.push(EditorAction::Reveal(Kind::Location.named(&opening.location), None));
            let count = theme::counted(opening.notes.len(), "note");
            editor.tell(format!("Opened {}, with {count} on the Mod page", opening.location));
            editor.spaces.mod_browser.notes = Some((opening.location, lines(&opening.notes)));
            Ok(())
        });
    }

    pub(crate) fn add_tile_to_set(&mut self, source: Arc<OpenMod>, tile: String, set: String) {
        let plan = move |project: &Project| Ok(Records::of(project)?.plan_added_tile(project, &source, &tile, &set)?);
        self.start_modal_job("Adding the record", plan, |editor, (edit, added)| {
            editor.services.project.apply(&edit, None)?;
            editor.changed();
            editor.tell(format!("Added {added}"));
            editor.services.queue.push(EditorAction::Reveal(Kind::Tile.named(added), None));
            Ok(())
        });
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

//! Importing pictures and `.vox` files, and setting the level height that sprites are drawn to.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, bail};
use loftworks_assets::{Edit, Kind, Project};
use loftworks_formats::{ArtFile, Cutting, Import, SpriteImport, SpriteOptions};

use super::sprites;
use crate::action::EditorAction;
use crate::app::Editor;
use crate::commands::Command;
use crate::dialog::{Dialog, Wanted};
use crate::theme;
use crate::widgets::number_field::NumberField;

pub fn choose_file() -> Dialog {
    let explanation =
        "A PNG, Aseprite or MagicaVoxel file, or a folder of pictures. Any can also be dropped on the window.";
    Dialog::new("Import art", explanation)
        .field(Wanted::FileToRead(&["png", "aseprite", "ase", "vox"]), "tiles.png")
        .answer("Next…", |path| vec![EditorAction::OpenArt(vec![path.into()])])
        .answer("Its whole folder…", |path| {
            let path = std::path::Path::new(path);
            let folder = if path.is_file() { path.parent().unwrap_or(path) } else { path };
            vec![EditorAction::OpenArt(vec![folder.into()])]
        })
}

pub fn level_height(project: &Project) -> Dialog {
    let catalogue = project.catalogue();
    let cell_width = catalogue.tiles().find_map(|tile| catalogue.art(tile)?.cell_width()).unwrap_or(32);
    let chosen = Rc::new(Cell::new([catalogue.level_height().at_width(cell_width), cell_width]));
    let edited = Rc::clone(&chosen);
    let dialog = Dialog::for_command(Command::LevelHeight).body(move |ui, _| {
        let [mut height, mut cell_width] = edited.get();
        ui.horizontal(|ui| {
            ui.label("A level is");
            NumberField::new("Level height", 2..=1024).edit(ui, &mut height);
            ui.label("pixels high where a cell is");
            NumberField::new("Cell width", 8..=512).edit(ui, &mut cell_width);
            ui.label("wide.");
        });
        theme::note(ui, "Three quarters of the width is usual. Models are stretched to match, and no rule changes.");
        edited.set([height, cell_width]);
    });
    dialog.answer("Set", move |_| {
        let [height, cell_width] = chosen.get();
        vec![EditorAction::Edit(Edit::LevelHeight { height, cell_width }, None)]
    })
}

fn vox_options(art: ArtFile) -> Dialog {
    let chosen = Rc::new(Cell::new((Cutting::VoxObjects, false)));
    let edited = Rc::clone(&chosen);
    let explanation = "Each object becomes a tile. One larger than 16x16x24 is cut up, and a prefab puts it together.";
    let dialog = Dialog::new("Import voxel models", explanation).field(Wanted::Name, &art.name).body(move |ui, _| {
        let (mut cutting, mut replace) = edited.get();
        theme::choose(
            ui,
            &mut cutting,
            &[(Cutting::VoxObjects, "Each object alone"), (Cutting::VoxScene, "The scene as one")],
        );
        ui.checkbox(&mut replace, "Replace the project's art of this name, and keep its tiles");
        edited.set((cutting, replace));
    });
    dialog.answer("Add tiles", move |name| {
        let (cutting, replace) = chosen.get();
        let mut art = art.clone();
        art.name = name.to_owned();
        art.replace = replace;
        vec![EditorAction::ImportArt(art, cutting)]
    })
}

impl Editor {
    pub(crate) fn open_art(&mut self, paths: Vec<PathBuf>) -> Result<()> {
        let is_vox = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vox"));
        match &paths[..] {
            [only] if is_vox(only) => self.dialog = Some(vox_options(ArtFile::read(only)?)),
            _ if paths.iter().any(is_vox) => bail!("import .vox files one at a time"),
            _ => {
                let only = if paths.len() == 1 && paths[0].is_file() { Some(paths[0].clone()) } else { None };
                let read = move |project: &Project| {
                    let mut import = SpriteImport::read(project, &paths)?;
                    let guessed = import.cut_by_guess(SpriteOptions { key: import.likely_key(), ..import.options() });
                    Ok((import, guessed.err()))
                };
                self.start_modal_job("Reading the pictures", read, move |editor, (import, failure)| {
                    editor.dialog = Some(sprites::dialog(import, failure, only, &editor.services.project));
                    Ok(())
                });
            }
        }
        Ok(())
    }

    pub(crate) fn import_art(&mut self, art: ArtFile, cutting: Cutting) {
        self.start_modal_job(
            "Importing the art",
            move |project| Ok(Import::new(project, &art, cutting)?),
            Self::add_art,
        );
    }

    pub(crate) fn import_sprites(&mut self, sprites: SpriteImport) {
        self.start_modal_job("Importing the art", move |project| Ok(sprites.import(project)?), Self::add_art);
    }

    fn add_art(&mut self, import: Import) -> Result<()> {
        self.services.project.apply(&import.edit, None)?;
        self.changed();
        let first = match &import.prefabs[..] {
            [only] => Some(Kind::Prefab.named(only)),
            _ => import.tiles.first().map(|tile| Kind::Tile.named(tile)),
        };
        if let Some(first) = first {
            self.preferences.space = self.spaces.reveal(&first, None, &mut self.services.context());
        }
        let summary = format!(
            "Added {}. To change the art, edit the project's {}",
            theme::counted(import.tiles.len(), "tile"),
            import.file
        );
        let prefabs =
            import.prefabs.iter().map(|name| format!("The prefab {} puts its pieces together.", theme::spaced(name)));
        self.conclude(
            "Art imported",
            summary,
            prefabs.chain(import.skipped.iter().map(|what| format!("Skipped {what}."))).collect(),
        );
        Ok(())
    }
}

//! Carries out imports and exports, and says what came of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loftworks_assets::{Error, Kind, Project};
use loftworks_formats::{ArtFile, Cutting, Export, Import};
use loftworks_openxcom::{Imported, Note};
use loftworks_voxel::Map;

use super::Editor;
use super::files::refused;
use crate::exchange::report;
use crate::theme::{counted, listed, sentence};
use crate::workspaces::Space;

fn lines(notes: &[Note]) -> Vec<String> {
    notes.iter().map(sentence).collect()
}

impl Editor {
    /// A result with nothing to add needs no dialog.
    fn conclude(&mut self, title: &str, summary: String, remarks: Vec<String>) {
        self.tell(&summary);
        self.dialog = (!remarks.is_empty()).then(|| report(title, sentence(summary), remarks));
    }

    pub(super) fn import_art(&mut self, art: ArtFile, cutting: Cutting) {
        self.start_chore("Importing the art", move |project| Import::new(project, &art, cutting), Self::add_art);
    }

    fn add_art(&mut self, import: Import) -> Result<(), Error> {
        self.office.project.apply(&import.edit, None)?;
        self.changed();
        if let Some(first) = import.tiles.first() {
            self.preferences.space = self.spaces.reveal(&Kind::Tile.named(first), None, &mut self.office.desk());
        }
        let summary = format!(
            "Added {}. To change the art, edit the project's {}",
            counted(import.tiles.len(), "tile"),
            import.file
        );
        let sections = import.sections.iter().map(|name| format!("The section {name} puts its pieces together."));
        self.conclude(
            "Art imported",
            summary,
            sections.chain(import.skipped.iter().map(|what| format!("Skipped {what}."))).collect(),
        );
        Ok(())
    }

    pub(super) fn import_terrain(&mut self, mods: Vec<PathBuf>, terrain: String, folder: PathBuf) {
        let import = move |_: &_| loftworks_openxcom::import(&mods, &terrain).map_err(refused);
        self.start_chore("Importing the terrain", import, move |editor, imported| {
            editor.open_terrain(imported, &folder)
        });
    }

    fn open_terrain(&mut self, mut imported: Imported, folder: &Path) -> Result<(), Error> {
        imported.project.save_as(folder)?;
        let catalogue = imported.project.catalogue();
        let (sections, tiles) =
            (counted(catalogue.sections().count(), "section"), counted(catalogue.tiles().count(), "tile"));
        self.switch_to(imported.project);
        self.preferences.space = Space::Generate;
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

    pub(super) fn infer_supports(&mut self) {
        let infer = |project: &Project| loftworks_openxcom::infer_supports(project).map_err(refused);
        self.start_chore("Inferring supports", infer, |editor, supports| {
            editor.office.project.apply(&supports.edit, None)?;
            editor.changed();
            let anchored =
                (!supports.anchored.is_empty()).then(|| format!("Still anchored: {}.", listed(&supports.anchored)));
            editor.conclude("Supports inferred", supports.to_string(), anchored.into_iter().collect());
            Ok(())
        });
    }

    pub(super) fn export_map(&mut self, format: Export, map: Arc<Map>, path: PathBuf) {
        let summary = format!("Wrote {}", path.display());
        let export = move |project: &Project| format.files(&map, project.sound_catalogue()?, &path);
        self.start_chore("Exporting the map", export, |editor, exported| {
            exported.write()?;
            editor.conclude("Map exported", summary, exported.notes);
            Ok(())
        });
    }

    pub(super) fn export_mod(&mut self, location: String, game: Vec<PathBuf>, folder: PathBuf) {
        let export = move |project: &Project| loftworks_openxcom::export(project, &location, &game).map_err(refused);
        self.start_chore("Exporting the mod", export, move |editor, made| {
            made.write(&folder).map_err(refused)?;
            let summary = format!("Wrote the terrain {} to {}", made.terrain, folder.display());
            editor.conclude("Mod exported", summary, lines(&made.notes));
            Ok(())
        });
    }
}

//! Carries out imports and exports, and says what came of them.

use std::path::{Path, PathBuf};

use loftworks_assets::{Error, Kind};
use loftworks_formats::{ArtFile, Cutting, Export, Import};
use loftworks_openxcom::Note;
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

    pub(super) fn import_art(&mut self, art: &ArtFile, cutting: Cutting) -> Result<(), Error> {
        let import = Import::new(&self.office.project, art, cutting)?;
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

    pub(super) fn import_terrain(&mut self, mods: &[PathBuf], terrain: &str, folder: &Path) -> Result<(), Error> {
        let mut imported = loftworks_openxcom::import(mods, terrain).map_err(refused)?;
        imported.project.save_as(folder)?;
        let catalogue = imported.project.catalogue();
        let (sections, tiles) =
            (counted(catalogue.sections().count(), "section"), counted(catalogue.tiles().count(), "tile"));
        self.switch_to(imported.project);
        self.preferences.space = Space::Generate;
        // Edits left in a journal for this folder come first.
        let recovery = self.dialog.take();
        self.conclude("Terrain imported", format!("{terrain} has {sections} and {tiles}"), lines(&imported.notes));
        self.dialog = recovery.or(self.dialog.take());
        Ok(())
    }

    pub(super) fn infer_supports(&mut self) -> Result<(), Error> {
        let supports = loftworks_openxcom::infer_supports(&self.office.project).map_err(refused)?;
        self.office.project.apply(&supports.edit, None)?;
        self.changed();
        let anchored =
            (!supports.anchored.is_empty()).then(|| format!("Still anchored: {}.", listed(&supports.anchored)));
        self.conclude("Supports inferred", supports.to_string(), anchored.into_iter().collect());
        Ok(())
    }

    pub(super) fn export_map(&mut self, format: Export, map: &Map, path: &Path) -> Result<(), Error> {
        let exported = format.files(map, self.office.project.sound_catalogue()?, path)?;
        exported.write()?;
        self.conclude("Map exported", format!("Wrote {}", path.display()), exported.notes);
        Ok(())
    }

    pub(super) fn export_mod(&mut self, location: &str, game: &[PathBuf], folder: &Path) -> Result<(), Error> {
        let made = loftworks_openxcom::export(&self.office.project, location, game).map_err(refused)?;
        made.write(folder).map_err(refused)?;
        self.conclude(
            "Mod exported",
            format!("Wrote the terrain {} to {}", made.terrain, folder.display()),
            lines(&made.notes),
        );
        Ok(())
    }
}

//! Exporting the map on show.

use std::path::PathBuf;
use std::sync::Arc;

use loftworks_assets::Project;
use loftworks_formats::Export;
use loftworks_voxel::Map;

use crate::action::EditorAction;
use crate::app::Editor;
use crate::commands::Command;
use crate::dialog::{Dialog, Wanted};

pub const FORMATS: [(Command, Export); 4] = [
    (Command::ExportGame, Export::Game),
    (Command::ExportTiled, Export::Tiled),
    (Command::ExportGltf, Export::Gltf),
    (Command::ExportVox, Export::Vox),
];

pub fn destination(command: Command, map: Map) -> Option<Dialog> {
    let (_, format) = FORMATS.into_iter().find(|&(own, _)| own == command)?;
    let stem = map.origin.as_ref().map_or("map".into(), |origin| format!("{}-{}", origin.location, origin.seed));
    let dialog = match format.extension() {
        Some(extension) => Dialog::for_command(command).field(Wanted::FileToWrite, &format!("{stem}.{extension}")),
        None => Dialog::for_command(command).field(Wanted::Folder, &stem),
    };
    let map = Arc::new(map);
    Some(dialog.answer("Write files", move |path| vec![EditorAction::ExportMap(format, Arc::clone(&map), path.into())]))
}

impl Editor {
    pub(crate) fn export_map(&mut self, format: Export, map: Arc<Map>, path: PathBuf) {
        let summary = format!("Wrote {}", path.display());
        let export = move |project: &Project| Ok(format.files(&map, project.sound_catalogue()?, &path)?);
        self.start_modal_job("Exporting the map", export, |editor, exported| {
            exported.check_inputs(&editor.services.project, None)?;
            exported.write()?;
            editor.conclude("Map exported", summary, exported.notes);
            Ok(())
        });
    }
}

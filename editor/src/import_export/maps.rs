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
    let zoom = std::rc::Rc::new(std::cell::Cell::new(None));
    let chosen = std::rc::Rc::clone(&zoom);
    let dialog = dialog.body(move |ui, _| {
        if matches!(format, Export::Game | Export::Tiled) {
            let widths =
                [(None, "As the art is"), (Some(1), "32"), (Some(2), "64"), (Some(4), "128"), (Some(8), "256")];
            let width =
                crate::theme::row(ui, "Cell width", "In pixels", |ui| crate::theme::choice(ui, chosen.get(), &widths));
            chosen.set(width.unwrap_or(chosen.get()));
        }
    });
    Some(dialog.answer("Write files", move |path| {
        vec![EditorAction::ExportMap(format, Arc::clone(&map), path.into(), zoom.get())]
    }))
}

impl Editor {
    pub(crate) fn export_map(&mut self, format: Export, map: Arc<Map>, path: PathBuf, zoom: Option<u8>) {
        let summary = format!("Wrote {}", path.display());
        let export =
            move |project: &Project| Ok(format.files_at_zoom(&map, project.sound_catalogue()?, &path, zoom)?);
        self.start_modal_job("Exporting the map", export, |editor, exported| {
            exported.check_inputs(&editor.services.project, None)?;
            exported.write()?;
            editor.conclude("Map exported", summary, exported.notes);
            Ok(())
        });
    }
}

//! Exporting the map on show, or the whole project.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use loftworks_assets::Project;
use loftworks_formats::Export;
use loftworks_voxel::Map;

use crate::action::EditorAction;
use crate::app::Editor;
use crate::commands::Command;
use crate::dialog::{Dialog, Wanted};
use crate::theme;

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
    let zoom = Rc::new(Cell::new(None));
    let chosen_zoom = Rc::clone(&zoom);
    let format = Rc::new(Cell::new(format));
    let chosen_format = Rc::clone(&format);
    let dialog = dialog.body(move |ui, _| match chosen_format.get() {
        Export::Game | Export::Tiled => zoom_row(ui, &chosen_zoom),
        shown @ (Export::Gltf | Export::GltfParts) => {
            let forms = [(Export::Gltf, "Merged, to draw quickly"), (Export::GltfParts, "One for each part, to break")];
            chosen_format.set(theme::row(ui, "Meshes", "", |ui| theme::choice(ui, shown, &forms)).unwrap_or(shown));
        }
        _ => {}
    });
    Some(dialog.answer("Write files", move |path| {
        vec![EditorAction::ExportMap(format.get(), Arc::clone(&map), path.into(), zoom.get())]
    }))
}

fn zoom_row(ui: &mut egui::Ui, zoom: &Cell<Option<u8>>) {
    let widths = [(None, "As the art is"), (Some(1), "32"), (Some(2), "64"), (Some(4), "128"), (Some(8), "256")];
    zoom.set(
        theme::row(ui, "Cell width", "In pixels", |ui| theme::choice(ui, zoom.get(), &widths)).unwrap_or(zoom.get()),
    );
}

pub fn project_destination(last: Option<(PathBuf, Option<u8>)>) -> Dialog {
    let (folder, zoom) = last.unwrap_or(("game-data".into(), None));
    let zoom = Rc::new(Cell::new(zoom));
    let chosen = Rc::clone(&zoom);
    Dialog::for_command(Command::ExportProject)
        .field(Wanted::Folder, &folder.to_string_lossy())
        .body(move |ui, _| zoom_row(ui, &chosen))
        .answer("Write files", move |folder| vec![EditorAction::ExportProject(folder.into(), zoom.get())])
}

impl Editor {
    pub(crate) fn export_map(&mut self, format: Export, map: Arc<Map>, path: PathBuf, zoom: Option<u8>) {
        let summary = format!("Wrote {}", path.display());
        let export =
            move |project: &Project| Ok(format.files_at_zoom(&map, project.sound_catalogue()?, &path, zoom)?);
        self.export("Exporting the map", summary, export);
    }

    pub(crate) fn export_project(&mut self, folder: PathBuf, zoom: Option<u8>) {
        self.last_project_export = Some((folder.clone(), zoom));
        let summary = format!("Wrote {}", folder.display());
        self.export("Exporting the project", summary, move |project| {
            Ok(loftworks_formats::export_project(project, &folder, zoom)?)
        });
    }

    fn export(
        &mut self,
        label: &'static str,
        summary: String,
        work: impl FnOnce(&Project) -> anyhow::Result<loftworks_formats::Exported> + Send + 'static,
    ) {
        self.start_modal_job(label, work, |editor, exported| {
            exported.check_inputs(&editor.services.project, None)?;
            exported.write()?;
            editor.conclude("Exported", summary, exported.notes);
            Ok(())
        });
    }
}

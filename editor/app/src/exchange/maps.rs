//! Exporting the map on show.

use std::sync::Arc;

use loftworks_formats::Export;
use loftworks_voxel::Map;

use crate::command::Command;
use crate::desk::Action;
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
    Some(dialog.answer("Write files", move |path| vec![Action::ExportMap(format, Arc::clone(&map), path.into())]))
}

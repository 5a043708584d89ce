//! `export`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use loftworks_assets::{Project, read_map};
use loftworks_formats::Export;
use serde_json::json;

use super::output::{Output, counted};

#[derive(Subcommand)]
#[command(after_help = "Examples:
  loftworks export game farm.json --out farm
  loftworks export tiled farm.json --out farm.tmx
  loftworks export openxcom CULTA --out my-mod")]
pub enum ExportCommand {
    /// A folder with a sprite atlas, the rules' data as JSON, and its schema
    Game(MapTo),
    /// An isometric .tmx map, with its tile set's picture beside it
    Tiled(MapTo),
    /// A .glb scene with collision meshes and markers
    Gltf(MapTo),
    /// A MagicaVoxel .vox scene
    Vox(MapTo),
    /// A location as an OpenXcom mod
    Openxcom {
        /// The location type
        location: String,
        /// The mod's folder
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// A folder with the LOFTEMPS.DAT and palette to match new tiles to; may be repeated
        #[arg(long, value_name = "DIR")]
        game: Vec<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct MapTo {
    /// The map file
    map: PathBuf,
    /// Where to write it
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

pub fn export(project: &Project, command: &ExportCommand, output: Output) -> Result<()> {
    let (format, MapTo { map, out }) = match command {
        ExportCommand::Game(paths) => (Export::Game, paths),
        ExportCommand::Tiled(paths) => (Export::Tiled, paths),
        ExportCommand::Gltf(paths) => (Export::Gltf, paths),
        ExportCommand::Vox(paths) => (Export::Vox, paths),
        ExportCommand::Openxcom { location, out, game } => {
            let made = loftworks_openxcom::export(project, location, game)?;
            made.write(out)?;
            let files: Vec<&str> = made.files().map(|(name, _)| name).collect();
            let report = || made.notes.iter().map(|note| format!("{note}\n")).collect();
            output.result(|| json!({ "terrain": made.terrain, "files": files, "notes": made.notes }), report)?;
            output.message(format_args!(
                "Wrote {}: the terrain {}, in {}.",
                out.display(),
                made.terrain,
                counted(files.len(), "file")
            ));
            return Ok(());
        }
    };
    let exported = format.files(&read_map(map)?, project.sound_catalogue()?, out)?;
    exported.check_inputs(project, Some(map))?;
    exported.write()?;
    for note in &exported.notes {
        output.message(note);
    }
    let files: Vec<String> = exported.files.iter().map(|(path, _)| path.display().to_string()).collect();
    output.message(format_args!("Wrote {}.", files.join(", ")));
    Ok(output.result(|| json!({ "files": files, "notes": exported.notes }), String::new)?)
}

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
    Game(SpritesTo),
    /// An isometric .tmx map, with its tile set's picture beside it
    Tiled(SpritesTo),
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

#[derive(clap::Args)]
pub struct SpritesTo {
    #[command(flatten)]
    paths: MapTo,
    /// A cell is 32 pixels wide for each step, 1 to 8 [default: as sharp as the map's own sprites]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    zoom: Option<u8>,
}

pub fn export(project: &Project, command: &ExportCommand, output: Output) -> Result<()> {
    let (format, MapTo { map, out }, zoom) = match command {
        ExportCommand::Game(SpritesTo { paths, zoom }) => (Export::Game, paths, *zoom),
        ExportCommand::Tiled(SpritesTo { paths, zoom }) => (Export::Tiled, paths, *zoom),
        ExportCommand::Gltf(paths) => (Export::Gltf, paths, None),
        ExportCommand::Vox(paths) => (Export::Vox, paths, None),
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
    let exported = format.files_at_zoom(&read_map(map)?, project.sound_catalogue()?, out, zoom)?;
    exported.check_inputs(project, Some(map))?;
    exported.write()?;
    for note in &exported.notes {
        output.message(note);
    }
    let files: Vec<String> = exported.files.iter().map(|(path, _)| path.display().to_string()).collect();
    output.message(format_args!("Wrote {}.", files.join(", ")));
    Ok(output.result(|| json!({ "files": files, "notes": exported.notes }), String::new)?)
}

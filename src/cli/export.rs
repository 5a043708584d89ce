//! `export`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Subcommand;
use loftworks_assets::{Project, read_map};
use loftworks_formats::Export;
use serde_json::json;

use super::output::{Output, counted};

#[derive(Subcommand)]
#[command(after_help = "Examples:
  loftworks export game farm.json --out farm
  loftworks export tiled farm.json --out farm.tmx
  loftworks export openxcom CULTA --out my-submod
  loftworks export openxcom CULTA --into my-mod")]
pub enum ExportCommand {
    /// A folder with a sprite atlas, the rules' data as JSON, and its schema
    Game(SpritesTo),
    /// An isometric .tmx map, with its tile set's picture beside it
    Tiled(SpritesTo),
    /// A .glb scene with collision meshes and markers
    Gltf(MapTo),
    /// A MagicaVoxel .vox scene
    Vox(MapTo),
    /// A location as an OpenXcom mod, or its edits into the mod that it came from
    Openxcom {
        /// The location type
        location: String,
        /// A folder for a mod of its own
        #[arg(long, value_name = "DIR", required_unless_present = "into")]
        out: Option<PathBuf>,
        /// Leave out all that is as it was imported
        #[arg(long, conflicts_with = "into")]
        only_changes: bool,
        /// The mod that it came from: write only what changed there, and keep a backup for `restore-mod`
        #[arg(long, value_name = "MOD", conflicts_with_all = ["out", "game"])]
        into: Option<PathBuf>,
        /// List what --into would write, and write nothing
        #[arg(long, conflicts_with = "out")]
        dry_run: bool,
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
        ExportCommand::Openxcom { location, into: Some(folder), dry_run, .. } => {
            return save_into(project, location, folder, *dry_run, output);
        }
        ExportCommand::Openxcom { location, out, only_changes, game, .. } => {
            let out = out.as_ref().context("give --out or --into")?;
            let made = loftworks_openxcom::export(project, location, game)?;
            let made = if *only_changes { made.only_changes() } else { made };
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

fn save_into(project: &Project, location: &str, folder: &Path, is_dry_run: bool, output: Output) -> Result<()> {
    let changes = loftworks_openxcom::changes(project, location, folder)?;
    if !is_dry_run {
        changes.write()?;
    }
    let files: Vec<&str> = changes.files().map(|(name, _)| name).collect();
    let listed = changes.files().map(|(name, is_new)| format!("{:9}{name}\n", if is_new { "new" } else { "changed" }));
    let report: String = listed.chain(changes.notes.iter().map(|note| format!("{note}\n"))).collect();
    output.result(|| json!({ "files": files, "notes": changes.notes }), || report.clone())?;
    let (count, folder) = (counted(files.len(), "file"), folder.display());
    output.message(match (files.is_empty(), is_dry_run) {
        (true, _) => format!("{folder} has all the edits already."),
        (_, true) => format!("This would write {count} in {folder}."),
        _ => format!("Wrote {count} in {folder}. `loftworks restore-mod` takes that back."),
    });
    Ok(())
}

pub fn restore_mod(folder: &Path, output: Output) -> Result<()> {
    let files = loftworks_openxcom::restore(folder)?;
    output.result(|| json!({ "files": files }), || files.iter().map(|file| format!("{file}\n")).collect())?;
    output.message(format_args!(
        "Took back the last save into {}: {}.",
        folder.display(),
        counted(files.len(), "file")
    ));
    Ok(())
}

//! `export`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Subcommand;
use loftworks_assets::{Project, folder_stamp, read_map};
use loftworks_formats::{Export, Exported, export_project, export_project_again};
use serde_json::json;

use super::output::{Output, counted};
use super::progress::with_progress;

const POLL: std::time::Duration = std::time::Duration::from_millis(250);

#[derive(Subcommand)]
#[command(after_help = "Examples:
  loftworks export game farm.json --out farm
  loftworks export tiled farm.json --out farm.tmx
  loftworks export project --out game/data --watch
  loftworks export openxcom CULTA --out my-submod
  loftworks export openxcom CULTA --into my-mod")]
pub enum ExportCommand {
    /// A folder with a sprite atlas, the rules' data as JSON, and its schema
    Game(SpritesTo),
    /// An isometric .tmx map, with its tile set's picture beside it
    Tiled(SpritesTo),
    /// A .glb scene with collision meshes and markers
    Gltf {
        #[command(flatten)]
        paths: MapTo,
        /// A node for each part, for a game that breaks them, in place of a few merged meshes
        #[arg(long)]
        parts: bool,
    },
    /// A folder with all that a game needs to generate and draw maps as it runs: the project, sprites and meshes
    Project {
        /// Where to write it
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// A cell is 32 pixels wide for each step, 1 to 8 [default: as sharp as the project's own sprites]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
        zoom: Option<u8>,
        /// Keep running, and export again whenever the project is saved
        #[arg(long)]
        watch: bool,
    },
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
        ExportCommand::Gltf { paths, parts } => (if *parts { Export::GltfParts } else { Export::Gltf }, paths, None),
        ExportCommand::Project { out, zoom, watch: false } => {
            let exported = with_progress(|| export_project(project, out, *zoom))?;
            return write(project, &exported, None, output);
        }
        ExportCommand::Project { out, zoom, watch: true } => return watch(project, out, *zoom, output),
        ExportCommand::Vox(paths) => (Export::Vox, paths, None),
        ExportCommand::Openxcom { location, into: Some(folder), dry_run, .. } => {
            return save_into(project, location, folder, *dry_run, output);
        }
        ExportCommand::Openxcom { location, out, only_changes, game, .. } => {
            let out = out.as_ref().context("give --out or --into")?;
            return write_mod(project, location, game, *only_changes, out, output);
        }
    };
    let exported = with_progress(|| format.files_at_zoom(&read_map(map)?, project.sound_catalogue()?, out, zoom))?;
    write(project, &exported, Some(map), output)
}

/// A save that leaves a problem is reported, and the last good export stays.
fn watch(project: &Project, out: &Path, zoom: Option<u8>, output: Output) -> Result<()> {
    let folder = project.folder().context("--watch needs a project in a folder: give --project")?;
    let mut project = Project::open(folder)?;
    let mut stamp = folder_stamp(folder);
    let mut earlier: Option<Project> = None;
    loop {
        let exported = with_progress(|| match &earlier {
            Some(earlier) => export_project_again(&project, earlier, out, zoom),
            None => export_project(&project, out, zoom),
        });
        match exported.map_err(Into::into).and_then(|exported| write(&project, &exported, None, output)) {
            Ok(()) => earlier = Some(project.detached()),
            Err(error) => output.message(format_args!("error: {error:#}")),
        }
        output.message("Waiting for the next save. Ctrl+C stops.");
        loop {
            std::thread::sleep(POLL);
            let latest = folder_stamp(folder);
            if latest == stamp {
                continue;
            }
            stamp = latest;
            let before = Arc::clone(project.catalogue());
            match project.reload() {
                // With no file changed, one that could not be read may have gone.
                Ok(has_changes) if has_changes || !Arc::ptr_eq(&before, project.catalogue()) => break,
                Ok(_) => {}
                Err(error) => output.message(format_args!("error: {error}")),
            }
        }
    }
}

fn write(project: &Project, exported: &Exported, map: Option<&Path>, output: Output) -> Result<()> {
    exported.check_inputs(project, map)?;
    exported.write()?;
    for note in &exported.notes {
        output.message(note);
    }
    let files: Vec<String> = exported.files.iter().map(|(path, _)| path.display().to_string()).collect();
    output.message(format_args!("Wrote {}.", files.join(", ")));
    Ok(output.result(|| json!({ "files": files, "notes": exported.notes }), String::new)?)
}

fn write_mod(
    project: &Project,
    location: &str,
    game: &[PathBuf],
    only_changes: bool,
    out: &Path,
    output: Output,
) -> Result<()> {
    let made = with_progress(|| loftworks_openxcom::export(project, location, game))?;
    let made = if only_changes { made.only_changes() } else { made };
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
    Ok(())
}

fn save_into(project: &Project, location: &str, folder: &Path, is_dry_run: bool, output: Output) -> Result<()> {
    let changes = with_progress(|| loftworks_openxcom::changes(project, location, folder))?;
    if !is_dry_run {
        changes.write()?;
    }
    let files: Vec<&str> = changes.files().map(|(name, _)| name).collect();
    let listed = changes.files().map(|(name, is_new)| format!("{:9}{name}\n", if is_new { "new" } else { "changed" }));
    let report: String = listed.chain(changes.notes.iter().map(|note| format!("{note}\n"))).collect();
    output.result(|| json!({ "files": files, "notes": changes.notes }), || report.clone())?;
    let count = counted(files.len(), "file");
    let folder = folder.display();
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

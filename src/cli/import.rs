//! `import` and `infer-supports`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Subcommand;

use loftworks_openxcom::Terrain;

use serde_json::json;

use super::import_art::{self, FamilyArgs, SheetArgs, VoxArgs};
use super::output::{Output, counted};

#[derive(Subcommand)]
#[command(after_help = "Examples:
  loftworks import sheet walls.png --project my-game
  loftworks import openxcom my-mod --terrain CULTA --out farmland")]
pub enum ImportCommand {
    /// Make a project of an OpenXcom terrain, or list a mod's terrains
    #[command(after_help = "Examples:
  loftworks import openxcom UFO standard/xcom1 my-mod
  loftworks import openxcom UFO standard/xcom1 my-mod --terrain CULTA --out farmland")]
    Openxcom {
        /// The game's folder and then each mod's; later ones overlay earlier ones
        #[arg(required = true, value_name = "MOD")]
        folders: Vec<PathBuf>,
        /// The terrain [default: list them, with what each lacks]
        #[arg(long, value_name = "NAME", requires = "out")]
        terrain: Option<String>,
        /// A new or empty folder for the project
        #[arg(long, value_name = "DIR", requires = "terrain")]
        out: Option<PathBuf>,
    },
    /// Add a tile for each sprite of some pictures; files that end in _N, _E, _S and _W are one tile's facings
    #[command(after_help = "Examples:
  loftworks import sheet dungeon-pack --level-height 156
  loftworks import sheet walls.png --size 64x80 --spacing 2 --facings 4")]
    Sheet(SheetArgs),
    /// Add a tile for each object of a MagicaVoxel file, cutting up those that are larger than a cell
    #[command(after_help = "Example:\n  loftworks import vox chapel.vox --as-one")]
    Vox(VoxArgs),
    /// Add all the tiles that one material gives
    #[command(after_help = "Examples:
  loftworks import family sandstone --colour '#c9a06a'
  loftworks import family moss --texture moss.png --makes ground
  loftworks import family slate --starter slate")]
    Family(FamilyArgs),
}

pub fn import(project: Option<&Path>, command: &ImportCommand, output: Output) -> Result<()> {
    match *command {
        ImportCommand::Openxcom { ref folders, terrain: Some(ref terrain), out: Some(ref out) } => {
            openxcom(folders, terrain, out, output)
        }
        ImportCommand::Openxcom { ref folders, .. } => list_terrains(folders, output),
        ImportCommand::Sheet(ref args) => import_art::sheet(project, args, output),
        ImportCommand::Vox(ref args) => import_art::vox(project, args, output),
        ImportCommand::Family(ref args) => import_art::family(project, args, output),
    }
}

fn openxcom(folders: &[PathBuf], terrain: &str, out: &Path, output: Output) -> Result<()> {
    let mut imported = loftworks_openxcom::import(folders, terrain)?;
    imported.project.save_as(out)?;
    for note in &imported.notes {
        output.message(format_args!("warning: {note}"));
    }
    let location = &imported.location;
    let tiles = imported.project.catalogue().tiles().count();
    let sections = imported.project.catalogue().sections().count();
    output.message(format_args!(
        "Wrote {}: the location {location}, {} and {}.",
        out.display(),
        counted(sections, "section"),
        counted(tiles, "tile")
    ));
    Ok(output.result(
        || json!({ "location": location, "tiles": tiles, "sections": sections, "notes": imported.notes }),
        String::new,
    )?)
}

fn list_terrains(folders: &[PathBuf], output: Output) -> Result<()> {
    let terrains = loftworks_openxcom::terrains(folders)?;
    let width = terrains.iter().map(|terrain| terrain.name.chars().count()).max().unwrap_or(0);
    let line = |terrain: &Terrain| format!("{:width$}  {}\n", terrain.name, terrain.summary());
    let ready = terrains.iter().filter(|terrain| terrain.is_ready()).count();
    output.result(|| json!({ "terrains": terrains }), || terrains.iter().map(line).collect())?;
    output.message(format_args!(
        "{ready} of {} can be imported, with --terrain NAME --out DIR.",
        counted(terrains.len(), "terrain")
    ));
    Ok(())
}

pub fn infer_supports(folder: Option<&Path>, output: Output) -> Result<()> {
    let mut project = super::project::on_disk(folder)?;
    let supports = loftworks_openxcom::infer_supports(&project)?;
    project.apply(&supports.edit, None)?;
    project.save()?;
    output.message(&supports);
    Ok(output.result(|| json!({ "freed": supports.freed, "anchored": supports.anchored }), String::new)?)
}

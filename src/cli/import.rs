//! `import` and `infer-supports`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Subcommand;
use loftworks_openxcom::{Selection, Terrain};
use serde_json::json;

use super::import_art::{self, FamilyArgs, SheetArgs, VoxArgs};
use super::output::{Output, counted};
use super::progress::with_progress;

#[derive(Subcommand)]
#[command(after_help = "Examples:
  loftworks import sheet walls.png --project my-game
  loftworks import openxcom my-mod --terrain CULTA --out farmland")]
pub enum ImportCommand {
    /// Open an OpenXcom terrain, deployment or vessel in a project, or list those of a mod
    #[command(after_help = "Examples:
  loftworks import openxcom UFO standard/xcom1 my-mod
  loftworks import openxcom UFO standard/xcom1 my-mod --terrain CULTA --out farmland
  loftworks import openxcom UFO standard/xcom1 --deployment STR_TERROR_MISSION --craft STR_AVENGER --out terror")]
    #[command(group = clap::ArgGroup::new("what").multiple(true).requires("out"))]
    Openxcom {
        /// The game's folder and then each mod's; later ones overlay earlier ones
        #[arg(required = true, value_name = "MOD")]
        folders: Vec<PathBuf>,
        /// The terrain [default: the deployment's first; with nothing chosen, list them all with what each lacks]
        #[arg(long, value_name = "NAME", group = "what")]
        terrain: Option<String>,
        /// A deployment, whose size and script the location takes
        #[arg(long, value_name = "NAME", group = "what")]
        deployment: Option<String>,
        /// A craft or UFO to open by itself
        #[arg(long, value_name = "NAME", group = "what", conflicts_with_all = ["terrain", "deployment", "craft", "ufo"])]
        vessel: Option<String>,
        /// The craft that lands
        #[arg(long, value_name = "NAME", requires = "what")]
        craft: Option<String>,
        /// The UFO that is laid [default: the deployment's own]
        #[arg(long, value_name = "NAME", requires = "what")]
        ufo: Option<String>,
        /// A new or empty folder for the project, or that of a project of the same mod
        #[arg(long, value_name = "DIR")]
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
    match command {
        ImportCommand::Openxcom { folders, terrain, deployment, vessel, craft, ufo, out: Some(out) } => {
            let mut selection = Selection::default();
            selection.terrain.clone_from(terrain);
            selection.deployment.clone_from(deployment);
            selection.vessel.clone_from(vessel);
            selection.craft.clone_from(craft);
            selection.ufo.clone_from(ufo);
            openxcom(folders, &selection, out, output)
        }
        ImportCommand::Openxcom { folders, .. } => list_terrains(folders, output),
        ImportCommand::Sheet(args) => import_art::sheet(project, args, output),
        ImportCommand::Vox(args) => import_art::vox(project, args, output),
        ImportCommand::Family(args) => import_art::family(project, args, output),
    }
}

fn openxcom(folders: &[PathBuf], selection: &Selection, out: &Path, output: Output) -> Result<()> {
    let imported = with_progress(|| loftworks_openxcom::import_into(folders, selection, out))?;
    for note in &imported.notes {
        output.message(format_args!("warning: {note}"));
    }
    let location = &imported.location;
    let tiles = imported.project.catalogue().tiles().count();
    let sections = imported.project.catalogue().sections().count();
    if location.is_empty() {
        output.message(format_args!(
            "Wrote {}. Open it in the editor, whose Mod page lists the terrains.",
            out.display()
        ));
    } else {
        output.message(format_args!(
            "Wrote {}: the location {location}, {} and {}.",
            out.display(),
            counted(sections, "section"),
            counted(tiles, "tile")
        ));
    }
    Ok(output.result(
        || json!({ "location": location, "tiles": tiles, "sections": sections, "notes": imported.notes }),
        String::new,
    )?)
}

fn list_terrains(folders: &[PathBuf], output: Output) -> Result<()> {
    let contents = loftworks_openxcom::contents(folders)?;
    let lists = [("terrain", &contents.terrains), ("deployment", &contents.deployments), ("vessel", &contents.vessels)];
    let width = lists.iter().flat_map(|(_, list)| *list).map(|one| one.name.chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for (kind, list) in lists {
        let label = if kind == "terrain" { String::new() } else { format!("{kind}, ") };
        text.extend(list.iter().map(|one: &Terrain| format!("{:width$}  {label}{}\n", one.name, one.summary())));
    }
    output.result(|| json!(contents), || text.clone())?;
    for (kind, list) in lists.into_iter().filter(|(kind, list)| *kind == "terrain" || !list.is_empty()) {
        let ready = list.iter().filter(|one| one.is_ready()).count();
        output.message(format_args!(
            "{ready} of {} can be imported, with --{kind} NAME --out DIR.",
            counted(list.len(), kind)
        ));
    }
    Ok(())
}

pub fn infer_supports(folder: Option<&Path>, output: Output) -> Result<()> {
    let mut project = super::project::on_disk(folder)?;
    let supports = with_progress(|| loftworks_openxcom::infer_supports(&project))?;
    project.apply(&supports.edit, None)?;
    project.save()?;
    output.message(&supports);
    Ok(output.result(|| json!({ "freed": supports.freed, "anchored": supports.anchored }), String::new)?)
}

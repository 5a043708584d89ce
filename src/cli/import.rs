//! `import` and `infer-supports`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Subcommand, value_parser};
use loftworks_formats::{ArtFile, Cutting, Slicing};
use loftworks_openxcom::Terrain;
use loftworks_voxel::Slot;
use serde_json::json;

use super::args::{pair, size};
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
    /// Add a tile for each sprite of a PNG sheet
    #[command(after_help = "Example:\n  loftworks import sheet walls.png --size 64x80 --spacing 2 --facings 4")]
    Sheet {
        #[command(flatten)]
        art: Art,
        /// Each sprite's width and height, in pixels
        #[arg(long, value_name = "WxH", value_parser = size, default_value = "32x40")]
        size: [i32; 2],
        /// The gap at the sheet's left and top
        #[arg(long, value_name = "N", default_value_t = 0)]
        margin: u16,
        /// The gap between sprites
        #[arg(long, value_name = "N", default_value_t = 0)]
        spacing: u16,
        /// The pixel of a sprite that lies on the middle of the cell's floor [default: it stands on its bottom edge]
        #[arg(long, value_name = "X,Y", value_parser = pair)]
        anchor: Option<[i32; 2]>,
        /// How wide a cell is drawn [default: as wide as a sprite]
        #[arg(long, value_name = "N")]
        cell_width: Option<u16>,
        /// floor, north, east, south, west or object [default: judged by each outline]
        #[arg(long)]
        slot: Option<Slot>,
        /// How many sprites in a row show one tile, each a quarter turn clockwise from the last
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=4))]
        facings: u8,
    },
    /// Add a tile for each object of a MagicaVoxel file, cutting up those that are larger than a cell
    #[command(after_help = "Example:\n  loftworks import vox chapel.vox --as-one")]
    Vox {
        #[command(flatten)]
        art: Art,
        /// Take the whole scene as one model
        #[arg(long)]
        as_one: bool,
    },
}

#[derive(clap::Args)]
pub struct Art {
    /// The file, which is copied into the project's `art` folder
    file: PathBuf,
    /// What the tiles' names start with [default: the file's]
    #[arg(long)]
    name: Option<String>,
    /// Replace the project's art of that name, and keep its tiles
    #[arg(long)]
    replace: bool,
}

pub fn import(project: Option<&Path>, command: &ImportCommand, output: Output) -> Result<()> {
    match *command {
        ImportCommand::Openxcom { ref folders, terrain: Some(ref terrain), out: Some(ref out) } => {
            openxcom(folders, terrain, out, output)
        }
        ImportCommand::Openxcom { ref folders, .. } => list_terrains(folders, output),
        ImportCommand::Sheet { ref art, size, margin, spacing, anchor, cell_width, slot, facings } => {
            let mut slicing = Slicing::default();
            slicing.size = size.into();
            slicing.margin = margin.into();
            slicing.spacing = spacing.into();
            slicing.anchor = anchor.map(Into::into);
            slicing.cell_width = cell_width.map(Into::into);
            slicing.slot = slot;
            slicing.facings = facings;
            add_art(project, art, Cutting::Sheet(slicing), output)
        }
        ImportCommand::Vox { ref art, as_one } => {
            add_art(project, art, if as_one { Cutting::VoxScene } else { Cutting::VoxObjects }, output)
        }
    }
}

fn add_art(folder: Option<&Path>, art: &Art, cutting: Cutting, output: Output) -> Result<()> {
    let mut project = super::project::on_disk(folder)?;
    let mut file = ArtFile::read(&art.file)?;
    file.name = art.name.clone().unwrap_or(file.name);
    file.replace = art.replace;
    let import = loftworks_formats::Import::new(&project, &file, cutting)?;
    project.apply(&import.edit, None)?;
    project.save()?;
    for skipped in &import.skipped {
        output.message(format_args!("Skipped {skipped}."));
    }
    let mut prefabs = String::new();
    if !import.prefabs.is_empty() {
        prefabs = format!(" and {}", counted(import.prefabs.len(), "prefab"));
    }
    output.message(format_args!(
        "Added {}{prefabs}. To change the art, edit {}.",
        counted(import.tiles.len(), "tile"),
        import.file
    ));
    let loftworks_formats::Import { file, tiles, prefabs, sections, skipped, .. } = &import;
    let document =
        || json!({ "file": file, "tiles": tiles, "prefabs": prefabs, "sections": sections, "skipped": skipped });
    Ok(output.result(document, || import.tiles.join("\n"))?)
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

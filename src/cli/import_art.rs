//! `import sheet`, `import vox` and `import family`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use loftworks_assets::{NewFamily, Project, Starter, Surface, TileSet, words};
use loftworks_formats::{ArtFile, Cutting, Import, SpriteImport, SpriteOptions};
use loftworks_voxel::Slot;
use serde_json::json;

use super::args::{pair, size};
use super::output::{Output, counted};
use super::progress::with_progress;

#[derive(clap::Args)]
pub struct Naming {
    /// What the tiles' names start with [default: the file's]
    #[arg(long)]
    name: Option<String>,
    /// Replace the project's art of that name, and keep its tiles
    #[arg(long)]
    replace: bool,
}

#[derive(clap::Args)]
pub struct SheetArgs {
    /// PNG or Aseprite files, or folders of them, which are copied into the project's `art` folder
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    naming: Naming,
    /// Each sprite's width and height, in pixels [default: guessed]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[i32; 2]>,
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
    /// The colour that stands for nothing [default: guessed, if no pixel is clear]
    #[arg(long, value_name = "#RRGGBB", value_parser = colour)]
    key: Option<[u8; 3]>,
    /// Guess no such colour
    #[arg(long, conflicts_with = "key")]
    no_key: bool,
    /// Draw the project's levels so many of these sprites' pixels high
    #[arg(long, value_name = "N")]
    level_height: Option<u16>,
    /// Give each wall and object a cracked, a broken and a rubble stage
    #[arg(long)]
    damage: bool,
}

#[derive(clap::Args)]
pub struct VoxArgs {
    /// The file, which is copied into the project's `art` folder
    file: PathBuf,
    #[command(flatten)]
    naming: Naming,
    /// Take the whole scene as one model
    #[arg(long)]
    as_one: bool,
}

#[derive(clap::Args)]
#[group(id = "made_of", required = true, multiple = true, args = ["colour", "texture", "paint", "starter"])]
pub struct FamilyArgs {
    /// What its tiles' names start with
    name: String,
    /// Its colour
    #[arg(long, alias = "color", value_name = "#RRGGBB", value_parser = colour, conflicts_with_all = ["texture", "paint"])]
    colour: Option<[u8; 3]>,
    /// A seamless picture, which is copied into the project's `art` folder
    #[arg(long, value_name = "PNG", conflicts_with = "paint")]
    texture: Option<PathBuf>,
    /// One of the project's paints
    #[arg(long, value_name = "NAME")]
    paint: Option<String>,
    /// A ready-made material to start from, such as brick, slate or sand
    #[arg(long, value_name = "NAME")]
    starter: Option<String>,
    /// The sets of tiles to make [default: the starter's, or else walls,floors,roofs]
    #[arg(long, value_name = "SETS", value_delimiter = ',', value_parser = PossibleValuesParser::new(TileSet::NAMES).try_map(tile_set))]
    makes: Vec<TileSet>,
}

fn colour(word: &str) -> Result<[u8; 3], &'static str> {
    words::colour(&format!("#{}", word.trim_start_matches('#'))).ok_or("write a colour as '#rrggbb', in quotes")
}

fn tile_set(word: String) -> Result<TileSet, &'static str> {
    TileSet::ALL.into_iter().find(|set| set.name() == word).ok_or("there is no such set")
}

pub fn sheet(folder: Option<&Path>, args: &SheetArgs, output: Output) -> Result<()> {
    let project = super::project::on_disk(folder)?;
    let mut sprites = SpriteImport::read(&project, &args.files)?;
    sprites.name = args.naming.name.clone().unwrap_or(sprites.name);
    sprites.replace = args.naming.replace;
    sprites.adds_damage = args.damage;
    sprites.cut_by_guess(SpriteOptions {
        size: args.size.map(Into::into),
        margin: args.margin.into(),
        spacing: args.spacing.into(),
        anchor: args.anchor.map(Into::into),
        cell_width: args.cell_width.map(Into::into),
        slot: args.slot,
        facings: args.facings,
        key: if args.no_key { None } else { args.key.or_else(|| sprites.likely_key()) },
        level_height: args.level_height.map(Into::into),
    })?;
    let import = with_progress(|| sprites.import(&project))?;
    let options = sprites.options();
    if args.size.is_none()
        && let Some(size) = options.size
    {
        output.message(format_args!("Took the sprites to be {}x{}.", size.x, size.y));
    }
    if args.key.is_none()
        && let Some(key) = options.key
    {
        output.message(format_args!("Took {} to stand for nothing.", words::hex(key)));
    }
    if args.level_height.is_none()
        && let Some(height) = sprites.likely_level_height()
    {
        output.message(format_args!(
            "These sprites seem to be {height} pixels to a level: `--level-height {height}` makes them meet."
        ));
    }
    add(project, &import, output)
}

pub fn vox(folder: Option<&Path>, args: &VoxArgs, output: Output) -> Result<()> {
    let project = super::project::on_disk(folder)?;
    let mut file = ArtFile::read(&args.file)?;
    file.name = args.naming.name.clone().unwrap_or(file.name);
    file.replace = args.naming.replace;
    let import = Import::new(&project, &file, if args.as_one { Cutting::VoxScene } else { Cutting::VoxObjects })?;
    add(project, &import, output)
}

pub fn family(folder: Option<&Path>, args: &FamilyArgs, output: Output) -> Result<()> {
    let project = super::project::on_disk(folder)?;
    let starter = args.starter.as_deref().map(Starter::named).transpose()?;
    let mut makes = args.makes.clone();
    if makes.is_empty() {
        makes = starter.map_or(vec![TileSet::Walls, TileSet::Floors, TileSet::Roofs], |starter| starter.makes.clone());
    }
    let surface =
        args.colour.map(Surface::Colour).or(args.paint.clone().map(Surface::Paint)).unwrap_or(Surface::AsItIs);
    let family =
        NewFamily { name: args.name.clone(), starter: starter.unwrap_or(Starter::plain(&makes)), surface, makes };
    let texture = args.texture.as_deref().map(ArtFile::read).transpose()?;
    let import = Import::family(&project, &family, texture.as_ref())?;
    add(project, &import, output)
}

fn add(mut project: Project, import: &Import, output: Output) -> Result<()> {
    let Import { edit, file, tiles, prefabs, sections, skipped, .. } = import;
    project.apply(edit, None)?;
    project.save()?;
    for skipped in skipped {
        output.message(format_args!("Skipped {skipped}."));
    }
    let mut summary = format!("Added {}", counted(tiles.len(), "tile"));
    if !prefabs.is_empty() {
        summary += &format!(" and {}", counted(prefabs.len(), "prefab"));
    }
    if !file.is_empty() {
        summary += &format!(". To change the art, edit {file}");
    }
    output.message(format_args!("{summary}."));
    let document =
        || json!({ "file": file, "tiles": tiles, "prefabs": prefabs, "sections": sections, "skipped": skipped });
    Ok(output.result(document, || tiles.join("\n"))?)
}

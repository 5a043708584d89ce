//! A project's files, each read alone. Names in them are not followed here.

mod mistakes;
mod rules;
mod section;
mod tiles;

use std::collections::BTreeMap;
use std::sync::Arc;

use loftworks_mapgen::Location;
use loftworks_voxel::Shape;
use serde::Deserialize;

pub(crate) use rules::{BlastEntry, DamageTypeRow, MaterialRow, RulesFile, WeaponRow};
pub(crate) use section::{EMPTY, MARKER_GRID, MARKERS, SectionDocument};
pub(crate) use tiles::{SpriteEntry, TileEntry};

use self::mistakes::from_toml;
use crate::art::{Paint, Recipe};
use crate::problem::{Fault, Spot, locate};
use crate::{Problem, SavedShot, Severity, Sheet, VoxScene};

/// The file that marks a folder as a project.
pub(crate) const MANIFEST: &str = "loftworks.toml";
/// The project format that this version writes.
pub(crate) const FORMAT: u64 = 1;
/// The folders that hold a project's other files.
pub(crate) const FOLDERS: [&str; 7] = ["art", "locations", "rules", "sections", "shapes", "shots", "tiles"];
/// The folder of files that a project only carries, such as those that it was imported from.
pub(crate) const ORIGINALS: &str = "originals";

#[derive(Debug)]
pub(crate) enum Document {
    Manifest,
    Shapes(BTreeMap<String, Shape>),
    Tiles(BTreeMap<String, (TileEntry, Option<Arc<Recipe>>)>),
    Art { paints: BTreeMap<String, Arc<Paint>>, models: BTreeMap<String, Arc<Recipe>> },
    Rules(Box<RulesFile>),
    Shots(BTreeMap<String, SavedShot>),
    Section(SectionDocument),
    Location(Box<Location>),
    Sheet(Sheet),
    Vox(Arc<VoxScene>),
    Carried,
}

/// Other keys are let through, since a newer format may have them and its number is the better message.
#[derive(Deserialize)]
struct Manifest {
    format: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShapesFile {
    #[serde(default)]
    shape: BTreeMap<String, ShapeEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShapeEntry {
    voxels: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TilesFile {
    #[serde(default)]
    tile: BTreeMap<String, TileEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ArtFile {
    #[serde(default)]
    paint: BTreeMap<String, Paint>,
    #[serde(default)]
    model: BTreeMap<String, ModelEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ModelEntry {
    recipe: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShotsFile {
    #[serde(default)]
    shot: BTreeMap<String, SavedShot>,
}

/// The folder that a file's kind is known by.
pub(crate) fn folder_of(file: &str) -> &str {
    file.split('/').next().unwrap_or_default()
}

/// The name of the section or location in a file.
pub(crate) fn name_of(file: &str) -> &str {
    let name = file.rsplit('/').next().unwrap_or_default();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Converts each entry of a table, and notes those that fail.
fn each<T, U>(
    entries: BTreeMap<String, T>,
    table: &Spot,
    faults: &mut Vec<Fault>,
    convert: impl Fn(T, Spot) -> Result<U, Fault>,
) -> BTreeMap<String, U> {
    let converted = entries.into_iter().map(|(name, entry)| Ok((name.clone(), convert(entry, table.key(name))?)));
    converted.filter_map(|result| result.map_err(|fault| faults.push(fault)).ok()).collect()
}

impl Document {
    pub fn decode(file: &str, bytes: &[u8]) -> Result<Self, Vec<Problem>> {
        let document = match folder_of(file) {
            ORIGINALS => Ok(Self::Carried),
            _ if file.to_lowercase().ends_with(".vox") => VoxScene::from_bytes(bytes).map(Arc::new).map(Self::Vox),
            _ => Sheet::from_png(bytes).map(Self::Sheet),
        };
        document.map_err(|error| vec![Problem::new(Severity::Error, file, "", 1, error.to_string())])
    }

    pub fn parse(file: &str, text: &str) -> Result<Self, Vec<Problem>> {
        let (root, mut faults) = (Spot::file(file), Vec::new());
        let document = match folder_of(file) {
            "shapes" => Self::Shapes(each(
                from_toml::<ShapesFile>(file, text)?.shape,
                &root.key("shape"),
                &mut faults,
                |entry, spot| {
                    Shape::from_grid(&entry.voxels).map_err(|error| spot.key("voxels").row(error.line()).error(error))
                },
            )),
            "tiles" => Self::Tiles(each(
                from_toml::<TilesFile>(file, text)?.tile,
                &root.key("tile"),
                &mut faults,
                |entry, spot| {
                    let recipe = entry.art.as_ref().map(|art| Recipe::parse(art, &spot.key("art"))).transpose()?;
                    Ok((entry, recipe.map(Arc::new)))
                },
            )),
            "art" => {
                let ArtFile { paint, model } = from_toml(file, text)?;
                let paints = each(paint, &root.key("paint"), &mut faults, |paint, spot| {
                    paint.checked().map(Arc::new).map_err(|message| spot.error(message))
                });
                Self::Art {
                    paints,
                    models: each(model, &root.key("model"), &mut faults, |entry, spot| {
                        Recipe::parse(&entry.recipe, &spot.key("recipe")).map(Arc::new)
                    }),
                }
            }
            "rules" => Self::Rules(from_toml(file, text)?),
            "shots" => Self::Shots(from_toml::<ShotsFile>(file, text)?.shot),
            "sections" => Self::Section(SectionDocument::read(from_toml(file, text)?, &root, &mut faults)),
            "locations" => Self::Location(from_toml(file, text)?),
            _ => {
                let format = from_toml::<Manifest>(file, text)?.format;
                let advice = if format > FORMAT { ": update Loftworks to open it" } else { "" };
                let message =
                    format!("the project has format {format}, and this version reads format {FORMAT}{advice}");
                faults.extend((format != FORMAT).then(|| root.key("format").error(message)));
                Self::Manifest
            }
        };
        if faults.is_empty() { Ok(document) } else { Err(locate(&faults, |_| text)) }
    }
}

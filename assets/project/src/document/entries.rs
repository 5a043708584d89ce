//! Reads the text of files that hold many entries: shapes, tiles, art, rules and shots.

use std::collections::BTreeMap;
use std::sync::Arc;

use loftworks_art::{Paint, Recipe};
use loftworks_voxel::Shape;
use serde::Deserialize;

use super::toml_problems::from_toml;
use super::{Body, RulesFile, TileEntry, folder_of};
use crate::family::{Family, FamilyEntry};
use crate::problem::{KeyPath, LineFinder, RawProblem};
use crate::schema::declare_fields;
use crate::spelling::Speller;
use crate::{Input, Problem, SavedShot};

declare_fields! {
    struct ShapeEntry {
        voxels: String = required(Input::Text);
    }
}

declare_fields! {
    struct ModelEntry {
        recipe: String = required(Input::Recipe);
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ShapesFile {
    shape: BTreeMap<String, ShapeEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TilesFile {
    tile: BTreeMap<String, TileEntry>,
    family: BTreeMap<String, FamilyEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PaintsAndModelsFile {
    paint: BTreeMap<String, Paint>,
    model: BTreeMap<String, ModelEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ShotsFile {
    shot: BTreeMap<String, SavedShot>,
}

#[derive(Default)]
struct Found {
    entries: Vec<(String, Body)>,
    problems: Vec<RawProblem>,
}

impl Found {
    fn add<T>(&mut self, table: BTreeMap<String, T>, read: impl Fn(T, &str) -> Result<Body, RawProblem>) {
        for (name, entry) in table {
            match read(entry, &name) {
                Ok(body) => self.entries.push((name, body)),
                Err(problem) => self.problems.push(problem),
            }
        }
    }

    fn add_rows<T>(&mut self, table: BTreeMap<String, T>, body: fn(Box<T>) -> Body) {
        self.add(table, |row, _| Ok(body(Box::new(row))));
    }
}

/// The entries in a file's text, or in a piece of it, each with its name.
pub(super) fn read(file: &Arc<str>, text: &str) -> Result<Vec<(String, Body)>, Vec<Problem>> {
    let at = |table: &str, name: &str| KeyPath::file(Arc::clone(file)).key(table).key(name);
    let mut found = Found::default();
    match folder_of(file) {
        "shapes" => found.add(from_toml::<ShapesFile>(file, text)?.shape, |entry, name| {
            let shape = Shape::from_grid(&entry.voxels);
            shape.map(Body::Shape).map_err(|error| at("shape", name).key("voxels").row(error.line()).error(error))
        }),
        "tiles" => {
            let TilesFile { tile, family } = from_toml(file, text)?;
            found.add(tile, |entry, name| {
                let recipe = entry.art.as_ref().map(|art| read_recipe(art, || at("tile", name).key("art")));
                Ok(Body::Tile(Box::new(entry), recipe.transpose()?))
            });
            found.add(family, |entry, name| {
                for (key, paint) in entry.paints() {
                    if let Some(why) = paint.and_then(|paint| why_no_paint(paint)) {
                        return Err(at("family", name).key(key).error(why));
                    }
                }
                Ok(Body::Family(Arc::new(Family::new(name, entry))))
            });
        }
        "art" => {
            let PaintsAndModelsFile { paint, model } = from_toml(file, text)?;
            found.add(paint, |paint, name| {
                let paint = paint.checked().map_err(|message| at("paint", name).error(message))?;
                Ok(Body::Paint(Arc::new(paint)))
            });
            found.add(model, |entry, name| {
                read_recipe(&entry.recipe, || at("model", name).key("recipe")).map(Body::Model)
            });
        }
        "shots" => found.add(from_toml::<ShotsFile>(file, text)?.shot, |shot, _| Ok(Body::Shot(shot))),
        _ => {
            let rows: RulesFile = from_toml(file, text)?;
            found.add(rows.damage_type, |row, _| Ok(Body::DamageType(row)));
            found.add(rows.material, |row, _| Ok(Body::Material(row)));
            found.add_rows(rows.weapon, Body::Weapon);
            found.add_rows(rows.ability, Body::Ability);
            found.add_rows(rows.unit, Body::Unit);
            found.add_rows(rows.faction, Body::Faction);
            found.add_rows(rows.item, Body::Item);
            found.add_rows(rows.mission, Body::Mission);
            found.add_rows(rows.theme, Body::Theme);
            found.add(rows.entity, |row, name| row.checked(&at("entity", name)).map(Body::Entity));
            found.add(rows.property, |row, name| row.checked(&at("property", name)).map(Body::Property));
            found.add_rows(rows.table, Body::Table);
        }
    }
    if found.problems.is_empty() {
        return Ok(found.entries);
    }
    let lines = LineFinder::new(text, 0);
    Err(found.problems.into_iter().map(|problem| lines.locate(problem)).collect())
}

/// It becomes a word of each member's recipe.
fn why_no_paint(word: &str) -> Option<String> {
    if word.starts_with('#') && Paint::of_colour(word).is_none() {
        Some(format!("`{word}` is not a colour: write it as #rrggbb"))
    } else if word.is_empty() || word.contains(|mark: char| mark.is_whitespace() || mark == '=') {
        Some(format!("`{word}` is neither a paint's name nor a colour"))
    } else {
        None
    }
}

fn read_recipe(text: &str, at: impl FnOnce() -> KeyPath) -> Result<Recipe, RawProblem> {
    Recipe::parse(text).map_err(|error| {
        let problem = at().row(error.row).error(error.message);
        match error.unknown {
            Some((word, known)) => problem.suggesting(None, &word, &Speller::new(known)),
            None => problem,
        }
    })
}

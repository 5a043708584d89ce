//! Starts a family from a ready-made material, in its own colours or with a colour, paint or picture of the designer's.

use std::sync::LazyLock;

use glam::Vec3;
use loftworks_art::Paint;
use serde::Deserialize;

use super::TileSet;
use crate::words::{free_name, hex};
use crate::{Edit, Error, Kind, Project, Table, Value};

/// A ready-made material.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Starter {
    /// What it is called in the window.
    pub name: String,
    /// What it is usually wanted for.
    pub makes: Vec<TileSet>,
    #[serde(flatten)]
    keys: Table,
}

impl Starter {
    /// Those for walls come first, then roofs, ground and lines.
    pub fn all() -> &'static [Self] {
        #[derive(Deserialize)]
        struct StartersFile {
            starter: Vec<Starter>,
        }
        static ALL: LazyLock<StartersFile> =
            LazyLock::new(|| toml::from_str(include_str!("starters.toml")).expect("the starters are tested"));
        &ALL.starter
    }

    /// By its name, in any case.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        let names: Vec<String> = Self::all().iter().map(|starter| starter.name.to_lowercase()).collect();
        let position = names.iter().position(|own| *own == name.to_lowercase());
        Ok(&Self::all()[position.ok_or_else(|| Error::unknown("starter material", name, &names))?])
    }

    /// The one to go by when only a colour or a picture is given.
    pub fn plain(makes: &[TileSet]) -> &'static Self {
        let name = match makes {
            [TileSet::Roofs] => "Clay",
            [TileSet::Water] => "Water",
            [TileSet::Hedges] => "Hedge",
            [TileSet::Fences] => "Fence",
            [TileSet::Barriers] => "Sandbags",
            [TileSet::Ground, ..] => "Dirt",
            _ => "Stone",
        };
        Self::named(name).expect("the starters are tested")
    }
}

/// What a new family is made of.
#[derive(Clone, Debug, PartialEq)]
pub enum Surface {
    /// Its starter's paint.
    AsItIs,
    /// That paint's pattern, in shades of one colour.
    Colour([u8; 3]),
    /// One of the project's paints.
    Paint(String),
    /// A seamless picture, by its file in the project.
    Texture(String),
}

/// A family that is still to be added.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "they are explained with their types")]
pub struct NewFamily {
    pub name: String,
    pub starter: &'static Starter,
    pub surface: Surface,
    pub makes: Vec<TileSet>,
}

/// Each colour keeps its brightness beside the others.
fn recoloured(mut paint: Table, colour: [u8; 3]) -> Table {
    let brightness =
        |word: &Value| Some(Vec3::from(Paint::of_colour(word.as_str()?)?.mean_colour().map(f32::from)).length());
    let colours = paint["colours"].as_array().cloned().unwrap_or_default();
    let mean = colours.iter().filter_map(brightness).sum::<f32>() / colours.len() as f32;
    let shade = |word: &Value| {
        let share = brightness(word).unwrap_or(mean) / mean;
        Value::from(hex(colour.map(|channel| (f32::from(channel) * share).round() as u8)))
    };
    if let Some(joint) = paint.get_mut("joint") {
        *joint = shade(joint);
    }
    paint.insert("colours".into(), Value::Array(colours.iter().map(shade).collect()));
    paint
}

impl NewFamily {
    /// A starter as it is, under its own name or the next free one.
    pub fn of(starter: &'static Starter, project: &Project) -> Self {
        let mut family = Self { name: String::new(), starter, surface: Surface::AsItIs, makes: starter.makes.clone() };
        family.name = free_name(&starter.name.to_lowercase(), |name| project.catalogue().has_family_or_member(name));
        family
    }

    /// Adds it and its paints, as one step.
    pub fn edit(&self, project: &Project) -> Edit {
        let catalogue = project.catalogue();
        let mut edits = Vec::new();
        let mut keys = self.starter.keys.clone();
        match &self.surface {
            Surface::AsItIs => {}
            Surface::Colour(colour) => {
                keys["paint"] = recoloured(keys["paint"].as_table().cloned().unwrap_or_default(), *colour).into();
            }
            Surface::Paint(name) => keys["paint"] = name.as_str().into(),
            Surface::Texture(file) => {
                keys["paint"] = Table::from_iter([("texture".into(), file.as_str().into())]).into()
            }
        }
        for (key, value) in keys.iter_mut().filter(|(_, value)| value.is_table()) {
            let stem = if key == "paint" { self.name.clone() } else { format!("{}_{key}", self.name) };
            let name = free_name(&stem, |name| catalogue.has(&Kind::Paint.named(name)));
            let entry = std::mem::replace(value, name.as_str().into());
            edits.push(Edit::Add { subject: Kind::Paint.named(name), entry });
        }
        let material = keys.get("material").and_then(Value::as_str).unwrap_or_default();
        if !catalogue.has(&Kind::Material.named(material)) {
            keys.remove("material");
        }
        keys.insert("makes".into(), self.makes.iter().map(|set| set.name()).collect::<Vec<_>>().into());
        if self.makes.iter().any(|set| set.is_terrain()) {
            keys.extend(catalogue.usual_land().map(|ground| ("beside".into(), ground.into())));
        }
        // A name that is refused should be refused as the family's.
        edits.insert(0, Edit::Add { subject: Kind::Family.named(&self.name), entry: keys.into() });
        Edit::Many(format!("add family {}", self.name), edits)
    }
}

//! Edits, as patches to a file's text that keep its comments and order.

use loftworks_mapgen::Section;
use loftworks_voxel::{Shape, Tile};
use toml_edit::{DocumentMut, Item, TableLike, Value};

use super::Project;
use super::history::Changes;
use crate::Error;
use crate::document::write_section;

/// A change to a project.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are explained with their edit")]
pub enum Edit {
    /// Sets the voxels of a shape, for every tile that uses it.
    Shape { name: String, shape: Shape },
    /// Gives a tile a copy of its shape under a new name, which it alone uses.
    OwnShape { tile: String },
    /// Sets one field of a tile.
    Tile { name: String, field: TileField },
    /// Adds a section, whose name must be new.
    AddSection(Box<Section>),
}

/// A field of a tile, with its new value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the `Tile` field of the same name")]
pub enum TileField {
    /// The name of a shape in the library.
    Shape(String),
    SeeThrough(bool),
    Foliage(bool),
    Opening(bool),
    Supportive(bool),
    Anchored(bool),
    Span(u8),
    Health(Option<u32>),
}

impl TileField {
    /// Its key, and its value unless that is the default.
    fn entry(&self) -> (&'static str, Option<Value>) {
        let flag = |set: bool| set.then(|| true.into());
        match *self {
            Self::Shape(ref name) => ("shape", Some(name.into())),
            Self::SeeThrough(set) => ("see_through", flag(set)),
            Self::Foliage(set) => ("foliage", flag(set)),
            Self::Opening(set) => ("opening", flag(set)),
            Self::Supportive(set) => ("supportive", flag(set)),
            Self::Anchored(set) => ("anchored", flag(set)),
            Self::Span(span) => ("span", (span > 0).then(|| i64::from(span.min(Tile::MAX_SPAN)).into())),
            Self::Health(health) => ("health", health.map(|health| i64::from(health).into())),
        }
    }
}

impl Edit {
    pub(super) fn label(&self) -> String {
        match self {
            Self::Shape { name, .. } => format!("edit shape {name}"),
            Self::OwnShape { tile } => format!("give {tile} its own shape"),
            Self::Tile { name, field } => format!("set {} of {name}", field.entry().0.replace('_', " ")),
            Self::AddSection(section) => format!("add section {}", section.name),
        }
    }

    pub(super) fn changes(&self, project: &Project) -> Result<Changes, Error> {
        let catalogue = project.catalogue();
        let set_shape = |file: &str, name: &str, shape: Shape| {
            let grid = format!("'''\n{}'''", shape.to_grid()).parse().expect("a grid has no quotes in it");
            patch(project, file, ["shape", name], "voxels", Some(grid))
        };
        let set_field = |tile: &str, field: &TileField| {
            let (key, value) = field.entry();
            patch(project, &catalogue.tile_spot(tile)?.file, ["tile", tile], key, value)
        };
        let texts = match self {
            Self::Shape { name, shape } => vec![set_shape(&catalogue.shape_spot(name)?.file, name, *shape)?],
            Self::Tile { name, field } => vec![set_field(name, field)?],
            Self::OwnShape { tile } => {
                let shared = catalogue.shape_name(tile)?;
                let mut names = std::iter::once(tile.clone()).chain((2..).map(|number| format!("{tile}_{number}")));
                let name = names.find(|name| catalogue.shape(name).is_err()).unwrap_or_default();
                vec![
                    set_shape(&catalogue.shape_spot(shared)?.file, &name, catalogue.shape(shared)?)?,
                    set_field(tile, &TileField::Shape(name))?,
                ]
            }
            Self::AddSection(section) => vec![(new_section_file(project, &section.name)?, write_section(section))],
        };
        Ok(texts.into_iter().map(|(file, text)| (file, Some(text.into()))).collect())
    }
}

/// A name becomes a file's name, so it must be one on every system, and differ from the others by more than case.
fn new_section_file(project: &Project, name: &str) -> Result<String, Error> {
    let lower = name.to_lowercase();
    let is_device = matches!(
        lower.trim_end_matches(|mark: char| mark.is_ascii_digit()),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt"
    );
    if name.is_empty()
        || name.len() > 100
        || is_device
        || !name.chars().all(|mark| mark.is_alphanumeric() || "_-".contains(mark))
    {
        return Err(Error::Refused(format!("`{name}` cannot name a section's file: use letters, digits, `_` and `-`")));
    }
    let mut others =
        project.sources.keys().filter(|file| file.starts_with("sections/")).map(|file| crate::document::name_of(file));
    match others.find(|other| other.to_lowercase() == lower) {
        Some(other) => Err(Error::Refused(format!("there is already a section `{other}`: choose another name"))),
        None => Ok(format!("sections/{name}.toml")),
    }
}

/// A file's name and its text with one key of `[kind.name]` set or removed.
fn patch(
    project: &Project,
    file: &str,
    [kind, name]: [&str; 2],
    key: &str,
    value: Option<Value>,
) -> Result<(String, String), Error> {
    let broken = || Error::Refused(format!("{file} has mistakes in it: mend them before editing it here"));
    let source = project.sources.get(file).filter(|source| source.problems.is_empty()).ok_or_else(broken)?;
    let mut document: DocumentMut = source.text.parse().map_err(|_| broken())?;
    let entries = document.get_mut(kind).and_then(Item::as_table_like_mut).ok_or_else(broken)?;
    if !entries.contains_key(name) {
        entries.insert(name, toml_edit::table());
    }
    set(entries.get_mut(name).and_then(Item::as_table_like_mut).ok_or_else(broken)?, key, value);
    let text = document.to_string();
    Ok((
        file.to_owned(),
        if source.text.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text },
    ))
}

fn set(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match (table.get_mut(key).and_then(Item::as_value_mut), value) {
        (Some(old), value) => {
            // A key that is written stays, at its default, so that the comments round it stay too.
            let default = || old.as_bool().map(|_| false.into()).or((key == "span").then(|| 0.into()));
            let Some(mut new) = value.or_else(default) else { return drop(table.remove(key)) };
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(value)) => drop(table.insert(key, Item::Value(value))),
        (None, None) => {}
    }
}

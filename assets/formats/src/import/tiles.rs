//! Writes the files of new tiles, and of the shapes that they need.

use std::collections::BTreeMap;

use loftworks_assets::words::free_name;
use loftworks_assets::{Bulk, Edit, Kind, Project};
use loftworks_mapgen::Section;
use loftworks_voxel::{Shape, Slot};
use toml_edit::{DocumentMut, InlineTable, Item, Table, value};

pub(super) struct NewTiles<'a> {
    project: &'a Project,
    /// The tag of all the tiles, and the start of the names of their files and shapes.
    family: &'a str,
    tiles: Table,
    families: Table,
    shapes: BTreeMap<Shape, String>,
}

/// What a new tile is drawn with.
pub(super) enum NewArt {
    Sprite(InlineTable),
    Recipe(String),
}

impl<'a> NewTiles<'a> {
    pub fn new(project: &'a Project, family: &'a str) -> Self {
        Self { project, family, tiles: Table::new(), families: Table::new(), shapes: BTreeMap::new() }
    }

    pub fn count(&self) -> usize {
        self.tiles.len()
    }

    pub fn names(&self) -> Vec<String> {
        self.tiles.iter().map(|(name, _)| name.to_owned()).collect()
    }

    /// Adds a tile under this name or the next free one. Any but a floor can be shot apart.
    pub fn add(&mut self, name: &str, slot: Slot, bulk: &Bulk, art: NewArt) -> String {
        let catalogue = self.project.catalogue();
        let is_taken = |name: &str| {
            self.tiles.contains_key(name)
                || [Kind::Tile, Kind::Model, Kind::Prefab].iter().any(|kind| catalogue.has(&kind.named(name)))
        };
        let name = free_name(name, is_taken);
        let (shape_name, shape) = match catalogue.fitting_shape(bulk) {
            Some(fitting) => (fitting.name, fitting.shape),
            None => (self.own_shape(bulk.traced()), bulk.traced()),
        };
        let mut tile = Table::new();
        tile["slot"] = value(slot.name());
        tile["shape"] = value(shape_name);
        tile["tags"] = value(toml_edit::Array::from_iter([self.family]));
        // A floor may be the ground, in which a blast must leave no hole.
        if slot != Slot::Floor {
            tile["health"] = value(if slot == Slot::Object { 30 } else { 60 });
        }
        if slot == Slot::Floor || !(shape & Shape::layer(3)).is_empty() {
            tile["supportive"] = value(true);
        }
        if slot == Slot::Floor {
            tile["span"] = value(3);
        }
        match art {
            NewArt::Sprite(sprite) => tile["sprite"] = value(sprite),
            NewArt::Recipe(recipe) => tile["art"] = value(recipe),
        }
        self.tiles[&name] = Item::Table(tile);
        name
    }

    /// Sets a key of a tile that has been added. Any other tile is left as it is.
    pub fn set(&mut self, tile: &str, key: &str, new: impl Into<toml_edit::Value>) {
        if let Some(tile) = self.tiles.get_mut(tile) {
            tile[key] = value(new);
        }
    }

    /// Adds a family that only gathers tiles, under this name or the next free one.
    pub fn add_family(&mut self, stem: &str, beside: Option<&str>, names: Vec<(&str, String)>) {
        let is_taken =
            |name: &str| self.families.contains_key(name) || self.project.catalogue().has(&Kind::Family.named(name));
        let name = free_name(stem, is_taken);
        let mut family = Table::from_iter(beside.map(|beside| ("beside", beside)));
        family["names"] = value(InlineTable::from_iter(names));
        self.families[&name] = Item::Table(family);
    }

    /// Marks a tile as a fragment of a prefab, which holds up the rest of it, and whose gaps are meant.
    pub fn make_fragment(&mut self, tile: &str, span: i32) {
        self.set(tile, "fragment", true);
        self.set(tile, "supportive", true);
        if span > 0 {
            self.set(tile, "span", i64::from(span.min(loftworks_voxel::Tile::MAX_SPAN.into())));
        }
        if self.tiles.get(tile).is_some_and(|tile| !matches!(tile["slot"].as_str(), Some("floor" | "object"))) {
            self.set(tile, "opening", true);
        }
    }

    /// A name for a prefab, which no tile or prefab has, old or new.
    pub fn prefab_name(&self, stem: &str, prefabs: &[Section]) -> String {
        let is_taken = |name: &str| {
            self.tiles.contains_key(name)
                || prefabs.iter().any(|prefab| prefab.name.eq_ignore_ascii_case(name))
                || [Kind::Tile, Kind::Prefab].iter().any(|kind| self.project.catalogue().has(&kind.named(name)))
        };
        free_name(stem, is_taken)
    }

    fn own_shape(&mut self, shape: Shape) -> String {
        if let Some(name) = self.shapes.get(&shape) {
            return name.clone();
        }
        let is_taken = |name: &str| {
            self.project.catalogue().has(&Kind::Shape.named(name)) || self.shapes.values().any(|own| own == name)
        };
        let name = free_name(&format!("{}_shape_{}", self.family, self.shapes.len() + 1), is_taken);
        self.shapes.insert(shape, name.clone());
        name
    }

    pub fn into_edits(self) -> Vec<Edit> {
        let mut shapes = Table::new();
        for (shape, name) in &self.shapes {
            shapes[name] = Item::Table(Table::from_iter([("voxels", format!("{}\n", shape.to_grid().trim_end()))]));
        }
        let mut edits = Vec::new();
        if !shapes.is_empty() {
            edits.push(self.new_file("shapes", [("shape", shapes)]));
        }
        if !self.tiles.is_empty() {
            edits.push(self.new_file("tiles", [("tile", self.tiles.clone()), ("family", self.families.clone())]));
        }
        edits
    }

    fn new_file(&self, folder: &str, tables: impl IntoIterator<Item = (&'static str, Table)>) -> Edit {
        let path = |stem: &str| format!("{folder}/{stem}.toml");
        let is_taken = |stem: &str| self.project.files().any(|file| file.to_lowercase() == path(stem).to_lowercase());
        let mut document = DocumentMut::new();
        for (key, mut entries) in tables {
            entries.set_implicit(true);
            document[key] = Item::Table(entries);
        }
        Edit::AddFile { file: path(&free_name(self.family, is_taken)), bytes: document.to_string().as_bytes().into() }
    }
}

//! A project's content with every reference followed. It never changes: an edit or reload makes a new one.

mod gather;
mod rules;
mod tiles;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use loftworks_mapgen::{Generator, Kit, Location, draw_location};
use loftworks_voxel::{Map, Seed, Shape, Tile, Weapon};

use crate::problem::{Fault, Spot, suggest};
use crate::project::Source;
use crate::reference::Library;
use crate::{Art, Error, Problem};

#[derive(Debug)]
struct LocationEntry {
    location: Location,
    generator: OnceLock<Result<Arc<Generator>, Vec<Problem>>>,
}

/// What a project knows about a tile beyond the rules.
#[derive(Debug)]
struct TileInfo {
    shape: String,
    art: Option<Arc<Art>>,
}

/// A project's content at one moment.
#[derive(Debug)]
pub struct Catalogue {
    /// Also holds a placeholder for each tile that a section names and the project lacks.
    kit: Kit,
    tiles: Library<TileInfo>,
    shapes: Library<Shape>,
    sections: Library<()>,
    locations: Library<LocationEntry>,
    weapons: Library<Weapon>,
    placeholder: Arc<Art>,
    texts: BTreeMap<String, Arc<str>>,
    problems: Vec<Problem>,
}

impl Catalogue {
    /// Art that has not changed since `previous` keeps its baked sprites.
    pub(crate) fn new(sources: &BTreeMap<String, Source>, previous: Option<&Self>) -> Self {
        let mut faults = Vec::new();
        let gathered = gather::Gathered::new(sources, &mut faults);
        let mut kit = Kit::default();
        let tiles = tiles::resolve(&gathered, previous, &mut kit, &mut faults);
        let sections = tiles::resolve_sections(&gathered, &mut kit, &mut faults);
        let weapons = rules::resolve_weapons(&gathered, &mut faults);
        let mut catalogue = Self {
            kit,
            tiles,
            shapes: gathered.shapes,
            sections,
            locations: gathered.locations,
            weapons,
            placeholder: previous
                .map_or_else(|| Arc::new(tiles::placeholder_art()), |previous| Arc::clone(&previous.placeholder)),
            texts: sources.iter().map(|(file, source)| (file.clone(), Arc::clone(&source.text))).collect(),
            problems: sources.values().flat_map(|source| source.problems.clone()).collect(),
        };
        faults.dedup();
        catalogue.problems.extend(catalogue.locate(&faults));
        catalogue.problems.sort();
        catalogue.problems.dedup();
        catalogue
    }

    /// Files that cannot be read and names that lead nowhere. [`Catalogue::check`] looks further.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The sections and tiles.
    pub fn kit(&self) -> &Kit {
        &self.kit
    }

    /// The locations' names, in order.
    pub fn locations(&self) -> impl Iterator<Item = &String> {
        self.locations.names()
    }

    /// The sections' names, in order.
    pub fn sections(&self) -> impl Iterator<Item = &String> {
        self.sections.names()
    }

    /// The tiles' names, in order.
    pub fn tiles(&self) -> impl Iterator<Item = &String> {
        self.tiles.names()
    }

    /// The shapes' names, in order.
    pub fn shapes(&self) -> impl Iterator<Item = &String> {
        self.shapes.names()
    }

    /// The weapons' names, in order.
    pub fn weapons(&self) -> impl Iterator<Item = &String> {
        self.weapons.names()
    }

    /// A location's generator, made on first use.
    pub fn location(&self, name: &str) -> Result<Arc<Generator>, Error> {
        let entry = find(&self.locations, name)?;
        let make = || {
            Generator::new(name, entry.location.clone(), &self.kit).map(Arc::new).map_err(|errors| {
                let root = self.locations.spot(name).cloned().unwrap_or_default();
                // A section whose file is broken has its own problem already.
                let is_news = |unknown: &str| {
                    !self
                        .texts
                        .keys()
                        .any(|file| crate::document::name_of(file) == unknown && file.starts_with("sections/"))
                };
                let faults = errors.into_iter().map(|error| {
                    let help = error.unknown.map(|(word, known)| {
                        if is_news(&word) {
                            suggest(&word, known.iter().map(String::as_str))
                        } else {
                            "its file cannot be read".into()
                        }
                    });
                    Spot { path: error.path, ..root.clone() }
                        .error(help.map_or(error.message.clone(), |help| format!("{}; {help}", error.message)))
                });
                self.locate(&faults.collect::<Vec<_>>())
            })
        };
        entry.generator.get_or_init(make).clone().map_err(Error::Problems)
    }

    /// The name of a location type drawn by weight.
    pub fn draw_location(&self, seed: Seed) -> Result<&str, Error> {
        let locations: Vec<_> =
            self.locations.iter().map(|(name, entry, _)| (name.as_str(), &entry.location)).collect();
        draw_location(&locations, seed).ok_or_else(|| {
            Error::Refused("the project has no location with a weight above 0: add a file to `locations`".into())
        })
    }

    /// The name of the location with the greatest weight; of several, the first.
    pub fn main_location(&self) -> Option<&str> {
        self.locations
            .iter()
            .min_by_key(|(_, entry, _)| std::cmp::Reverse(entry.location.weight))
            .map(|(name, ..)| name.as_str())
    }

    /// One section alone as a map, with its choices rolled from a seed.
    pub fn section_map(&self, name: &str, seed: Seed) -> Result<Map, Error> {
        find(&self.sections, name)?;
        self.kit
            .section_map(name, &mut seed.dice("stamp"))
            .ok_or_else(|| Error::Refused(format!("section `{name}` is past the limits of a map")))
    }

    /// A tile's rules.
    pub fn tile(&self, name: &str) -> Result<&Tile, Error> {
        find(&self.tiles, name).map(|_| &self.kit.tiles[name])
    }

    /// A tile's art. A tile that sections name and the project lacks has a placeholder's.
    pub fn art(&self, tile: &str) -> Option<&Arc<Art>> {
        self.tiles
            .get(tile)
            .map_or_else(|| self.kit.tiles.get(tile).map(|_| &self.placeholder), |info| info.art.as_ref())
    }

    /// A shape from the library.
    pub fn shape(&self, name: &str) -> Result<Shape, Error> {
        find(&self.shapes, name).copied()
    }

    /// The name of a tile's shape.
    pub fn shape_name(&self, tile: &str) -> Result<&str, Error> {
        find(&self.tiles, tile).map(|info| info.shape.as_str())
    }

    /// The tiles that share a shape.
    pub fn shape_users<'a>(&'a self, shape: &'a str) -> impl Iterator<Item = &'a String> {
        self.tiles.iter().filter(move |(_, info, _)| info.shape == shape).map(|(name, ..)| name)
    }

    /// A weapon, by its name or an earlier one.
    pub fn weapon(&self, name: &str) -> Result<&Weapon, Error> {
        find(&self.weapons, name)
    }

    /// A map with its tiles as the project now has them.
    pub fn refresh(&self, map: &Map) -> Result<Map, Error> {
        map.with_tiles(|name| self.kit.tiles.get(name).cloned()).map_err(|error| Error::Refused(error.to_string()))
    }

    pub(crate) fn locate(&self, faults: &[Fault]) -> Vec<Problem> {
        faults.iter().map(|fault| fault.locate(self.texts.get(&fault.spot.file).map_or("", |text| text))).collect()
    }

    pub(crate) fn tile_spot(&self, name: &str) -> Result<&Spot, Error> {
        spot(&self.tiles, name)
    }

    pub(crate) fn shape_spot(&self, name: &str) -> Result<&Spot, Error> {
        spot(&self.shapes, name)
    }

    pub(crate) fn section_spot(&self, name: &str) -> Result<&Spot, Error> {
        spot(&self.sections, name)
    }

    pub(crate) fn location_spot(&self, name: &str) -> Result<&Spot, Error> {
        spot(&self.locations, name)
    }
}

fn find<'a, T>(library: &'a Library<T>, name: &str) -> Result<&'a T, Error> {
    library.get(name).ok_or_else(|| Error::unknown(library.kind, name, library.names()))
}

fn spot<'a, T>(library: &'a Library<T>, name: &str) -> Result<&'a Spot, Error> {
    library.spot(name).ok_or_else(|| Error::unknown(library.kind, name, library.names()))
}

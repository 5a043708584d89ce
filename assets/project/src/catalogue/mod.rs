//! A project's content with every reference followed. It never changes: an edit or reload makes a new one.

mod draft;
mod figures;
mod fitting;
mod gather;
mod rules;
mod sprites;
mod tiles;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use loftworks_mapgen::{Generator, Kit, Location, LocationError, draw_location};
use loftworks_sim::Rulebook;
use loftworks_voxel::{DamageType, Map, Seed, Shape, Tile, Weapon};

pub(crate) use figures::POSES;
pub use figures::Pose;
pub use fitting::Suggestion;

use crate::document::name_of;
use crate::problem::{Fault, Spot, in_order, locate};
use crate::project::Source;
use crate::reference::Library;
use crate::shot::{YARD_ART, YARD_GROUND};
use crate::{Art, Error, Kind, Problem, SavedShot, Subject};

#[derive(Debug)]
struct LocationEntry {
    location: Location,
    generator: OnceLock<Result<Arc<Generator>, Vec<Problem>>>,
}

/// What a project knows about a tile beyond the rules.
#[derive(Debug)]
struct TileInfo {
    shape: String,
    tags: Vec<String>,
    /// Its sprite's sheet, and its corner and size on that.
    sprite: Option<(String, [glam::IVec2; 2])>,
    /// Its recipe's first step, if that reads a `.vox` file.
    vox_step: Option<String>,
}

/// A project's content at one moment.
#[derive(Debug)]
pub struct Catalogue {
    /// Also holds a placeholder for each tile that a section or location names and the project lacks.
    kit: Kit,
    index: BTreeMap<Kind, Library<()>>,
    tiles: BTreeMap<String, TileInfo>,
    gallery: Arc<tiles::Gallery>,
    figures: figures::Figures,
    shapes: Library<Shape>,
    locations: Library<LocationEntry>,
    shots: Library<SavedShot>,
    rulebook: Rulebook,
    damage_types: BTreeMap<DamageType, String>,
    placeholder: Arc<Art>,
    texts: BTreeMap<String, Arc<str>>,
    problems: Vec<Problem>,
}

impl Catalogue {
    /// Art that has not changed since `previous` keeps its baked sprites.
    pub(crate) fn new(sources: &BTreeMap<String, Source>, previous: Option<&Self>) -> Self {
        let (mut faults, mut kit) = (Vec::new(), Kit::default());
        let all = gather::Gathered::new(sources, &mut faults);
        let gallery = tiles::Gallery::new(&all, sources, previous.map(|previous| &previous.gallery));
        let tiles = tiles::resolve(&all, &mut kit, &mut faults);
        tiles::resolve_sections(&all, &mut kit, &mut faults);
        tiles::resolve_scatter(&all, &mut kit, &mut faults);
        let rulebook = rules::resolve(&all, &mut faults);
        let figures = figures::Figures::new(&all, &rulebook, previous.map(|previous| &previous.figures), &mut faults);
        faults.extend(gallery.faults.iter().cloned());
        faults.dedup();

        let unreadable = sources.values().flat_map(|source| source.problems.iter().cloned());
        let dangling = locate(&faults, |file| sources.get(file).map_or("", Source::text));
        Self {
            kit,
            tiles,
            gallery,
            figures,
            rulebook,
            damage_types: all.damage_types.iter().map(|(name, row, _)| (DamageType(row.id), name.clone())).collect(),
            index: all.index,
            shapes: all.shapes,
            locations: all.locations,
            shots: all.shots,
            placeholder: tiles::placeholder_art().or_equal(previous.map(|previous| &previous.placeholder)),
            texts: sources
                .iter()
                .filter_map(|(file, source)| Some((file.clone(), source.contents.text()?.clone())))
                .collect(),
            problems: in_order(unreadable.chain(dangling).collect()),
        }
    }

    /// Files that cannot be read and names that lead nowhere. [`Catalogue::check`] looks further.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The sections and tiles.
    pub fn kit(&self) -> &Kit {
        &self.kit
    }

    /// The battle's rules.
    pub fn rulebook(&self) -> &Rulebook {
        &self.rulebook
    }

    /// The name of the row that has a damage type's number.
    pub fn damage_type_name(&self, kind: DamageType) -> Option<&str> {
        self.damage_types.get(&kind).map(String::as_str)
    }

    /// The names of one kind of entry, in order.
    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &String> + Clone {
        self.index[&kind].names()
    }

    /// What an entry is called now, given that name or an earlier one.
    pub fn current_name(&self, kind: Kind, name: &str) -> Result<&str, Error> {
        self.index[&kind].find(name).map(|(name, ..)| name.as_str())
    }

    /// Whether there is an entry under just this name.
    pub fn has(&self, subject: &Subject) -> bool {
        self.index[&subject.kind].spot(&subject.name).is_some()
    }

    /// The locations' names, in order.
    pub fn locations(&self) -> impl Iterator<Item = &String> {
        self.names(Kind::Location)
    }

    /// The sections' names, in order.
    pub fn sections(&self) -> impl Iterator<Item = &String> {
        self.names(Kind::Section)
    }

    /// The tiles' names, in order.
    pub fn tiles(&self) -> impl Iterator<Item = &String> {
        self.names(Kind::Tile)
    }

    /// The shapes' names, in order.
    pub fn shapes(&self) -> impl Iterator<Item = &String> {
        self.names(Kind::Shape)
    }

    /// A location as it is written, whether or not it has mistakes.
    pub fn written_location(&self, name: &str) -> Result<&Location, Error> {
        self.locations.find(name).map(|(_, entry, _)| &entry.location)
    }

    /// A location's generator, made on first use.
    pub fn location(&self, name: &str) -> Result<Arc<Generator>, Error> {
        let (name, entry, root) = self.locations.find(name)?;
        let fault = |LocationError { path, message, unknown, .. }| {
            let (kind, fault) = (Kind::Location.named_by(&path), Spot { path, ..root.clone() }.error(message));
            let has_file =
                |name: &str| self.texts.keys().any(|file| file.starts_with("sections/") && name_of(file) == name);
            match unknown {
                Some((name, _)) if has_file(&name) && !self.kit.sections.contains_key(&name) => {
                    Fault { message: fault.message + "; its file cannot be read", ..fault }
                }
                Some((name, known)) => fault.suggesting(kind, &name, known.iter()),
                None => fault,
            }
        };
        let make = || {
            let generator = Generator::new(name, self.with_present_tiles(&entry.location), &self.kit).map(Arc::new);
            generator.map_err(|errors| in_order(self.locate(&errors.into_iter().map(fault).collect::<Vec<_>>())))
        };
        entry.generator.get_or_init(make).clone().map_err(Error::Problems)
    }

    /// A location with its tiles under their present names.
    fn with_present_tiles(&self, written: &Location) -> Location {
        let mut location = written.clone();
        let scattered = location.scatter.iter_mut().flat_map(|row| row.tiles.iter_mut().chain(&mut row.on));
        let tunnels = location.script.iter_mut().flat_map(|command| &mut command.tunnel);
        let dug = tunnels.flat_map(|dug| [&mut dug.floor, &mut dug.west_wall, &mut dug.north_wall, &mut dug.corner]);
        for tile in scattered.chain(dug.flatten()).chain(&mut location.ground) {
            self.index[&Kind::Tile].entry(tile).into_iter().for_each(|(current, ..)| tile.clone_from(current));
        }
        location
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
        self.current_name(Kind::Section, name)?;
        self.kit
            .section_map(name, &mut seed.dice("stamp"))
            .ok_or_else(|| Error::Refused(format!("section `{name}` is past the limits of a map")))
    }

    /// A tile's rules.
    pub fn tile(&self, name: &str) -> Result<&Tile, Error> {
        self.current_name(Kind::Tile, name).map(|name| &self.kit.tiles[name])
    }

    /// A tile's art. A tile that sections name and the project lacks has a placeholder's.
    pub fn art(&self, tile: &str) -> Option<&Arc<Art>> {
        match self.index[&Kind::Tile].entry(tile) {
            Some((name, ..)) => self.gallery.art(name),
            None if tile == YARD_GROUND => Some(&YARD_ART),
            None if tile == draft::MISSING_SECTION => Some(&self.placeholder),
            None => self.kit.tiles.get(tile).map(|_| &self.placeholder),
        }
    }

    /// A tile's tags.
    pub fn tags(&self, tile: &str) -> &[String] {
        self.tiles.get(tile).map_or(&[], |info| &info.tags)
    }

    /// The file that an entry is in.
    pub fn file(&self, subject: &Subject) -> Result<&str, Error> {
        self.spot(subject).map(|spot| spot.file.as_str())
    }

    /// A shape from the library.
    pub fn shape(&self, name: &str) -> Result<Shape, Error> {
        self.shapes.find(name).map(|(_, &shape, _)| shape)
    }

    /// The name of a tile's shape.
    pub fn shape_name(&self, tile: &str) -> Result<&str, Error> {
        self.current_name(Kind::Tile, tile).map(|name| self.tiles[name].shape.as_str())
    }

    /// The tiles that share a shape.
    pub fn shape_users<'a>(&'a self, shape: &'a str) -> impl Iterator<Item = &'a String> {
        self.tiles.iter().filter(move |(_, info)| info.shape == shape).map(|(name, _)| name)
    }

    /// A weapon, by its name or an earlier one.
    pub fn weapon(&self, name: &str) -> Result<&Weapon, Error> {
        self.current_name(Kind::Weapon, name).map(|name| &self.rulebook.weapons[name].weapon)
    }

    /// A saved shot.
    pub fn shot(&self, name: &str) -> Result<&SavedShot, Error> {
        self.shots.find(name).map(|(_, shot, _)| shot)
    }

    /// The locations whose tables have a section.
    pub fn locations_with<'a>(&'a self, section: &'a str) -> impl Iterator<Item = (&'a String, &'a Location)> {
        let written = self.locations().filter_map(|name| Some((name, self.written_location(name).ok()?)));
        written.filter(move |(_, location)| location.table.iter().any(|entry| entry.section == section))
    }

    /// The ground to give a new section: the one that most sections have, or else any floor.
    pub fn usual_ground(&self) -> Option<&str> {
        let users =
            |name: &String| self.kit.sections.values().filter(|section| section.ground.as_ref() == Some(name)).count();
        let floors = self.kit.tiles.values().filter(|tile| tile.slot == loftworks_voxel::Slot::Floor);
        floors.max_by_key(|tile| (users(&tile.name), tile.health.is_none())).map(|tile| tile.name.as_str())
    }

    /// A map with its tiles as the project now has them, under their present names.
    pub fn refresh(&self, map: &Map) -> Result<Map, Error> {
        // Of a map's tiles that now go by one name, only one can take it.
        let mut renamed: BTreeMap<&str, &str> = BTreeMap::new();
        for (_, Tile { name: old, .. }) in map.tiles().iter() {
            let new = self.index[&Kind::Tile].entry(old).map_or(old, |(new, ..)| new).as_str();
            if map.tiles().id(new).is_none() && renamed.values().all(|taken| *taken != new) {
                renamed.insert(old, new);
            }
        }
        let present = |name: &str| renamed.get(name).copied().unwrap_or(name).to_owned();
        // A tile that the project has lost stays as the map has it, but what it turns into may have been renamed.
        let as_it_was = |name: &str| {
            let mut tile = map.tiles()[map.tiles().id(name)?].clone();
            for link in [&mut tile.destroyed, &mut tile.rubble, &mut tile.opens].into_iter().flatten() {
                *link = present(link);
            }
            Some(tile)
        };
        let as_it_is = |name: String| self.kit.tiles.get(&name).filter(|_| self.tiles.contains_key(&name)).cloned();
        let current = |name: &str| as_it_is(present(name)).or_else(|| as_it_was(name));
        map.with_tiles(current).map_err(|error| Error::Refused(error.to_string()))
    }

    /// The names that lead to an entry: its own, and earlier ones.
    pub(crate) fn spellings<'a>(&'a self, Subject { kind, name }: &'a Subject) -> Vec<&'a str> {
        std::iter::once(name).chain(self.index[kind].aliases(name)).map(String::as_str).collect()
    }

    /// Whether every file that may hold this kind of entry has been read.
    pub(crate) fn has_read_all(&self, kind: Kind) -> bool {
        !self.index[&kind].incomplete
    }

    pub(crate) fn locate(&self, faults: &[Fault]) -> Vec<Problem> {
        locate(faults, |file| self.texts.get(file).map_or("", |text| text))
    }

    /// By its present name only.
    pub(crate) fn spot(&self, Subject { kind, name }: &Subject) -> Result<&Spot, Error> {
        self.index[kind].spot(name).ok_or_else(|| Error::unknown(kind.noun(), name, self.names(*kind)))
    }
}

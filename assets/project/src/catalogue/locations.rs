//! A project's locations, and the generators that are made from them.

use std::sync::Arc;

use loftworks_mapgen::{Choice, Generator, Location, LocationError, Section, draw_location};
use loftworks_voxel::{Cell, MarkerKind, Seed, Size, Slot};

use super::{Catalogue, tiles};
use crate::document::{Definition, name_of};
use crate::problem::{RawProblem, in_order};
use crate::spelling::Speller;
use crate::{Error, Kind, Problem};

/// The tile that covers a missing section's ground.
pub(super) const MISSING_SECTION: &str = "missing_section";

/// Every name of a tile in a location.
pub(super) fn tile_names(location: &mut Location) -> impl Iterator<Item = &mut String> {
    let scattered = location.scatter.iter_mut().flat_map(|row| row.tiles.iter_mut().chain(&mut row.on));
    let tunnels = location.script.iter_mut().flat_map(|command| &mut command.tunnel);
    let dug = tunnels.flat_map(|dug| [&mut dug.floor, &mut dug.west_wall, &mut dug.north_wall, &mut dug.corner]);
    let roads = location.paths.iter_mut().flat_map(|path| &mut path.to);
    scattered.chain(dug.flatten()).chain(&mut location.ground).chain(roads)
}

impl Catalogue {
    fn written_locations(&self) -> impl Iterator<Item = (&String, &Location)> {
        self.index.all(Kind::Location).filter_map(|one| Some((&one.name, one.location()?)))
    }

    /// A location as it is written, whether or not it has problems.
    pub fn written_location(&self, name: &str) -> Result<&Location, Error> {
        Ok(self.index.find(Kind::Location, name)?.location().expect("the table holds locations"))
    }

    /// A location's generator, made on first use.
    pub fn location(&self, name: &str) -> Result<Arc<Generator>, Error> {
        let definition = self.index.find(Kind::Location, name)?;
        let location = self.written_location(name)?;
        let cell = Arc::clone(self.generators.lock().expect("no holder panics").entry(definition.serial).or_default());
        let make = || self.generator(definition, self.with_present_names(&definition.name, location));
        cell.get_or_init(make).clone().map_err(Error::Problems)
    }

    /// The same for maps that have the sections which a mission type asks for, as far as the location offers them.
    pub fn mission_location(&self, name: &str, mission: Option<&str>) -> Result<Arc<Generator>, Error> {
        let usual = self.location(name)?;
        let mission = mission.map(|mission| self.current_name(Kind::Mission, mission)).transpose()?;
        let Some(mission) = mission.and_then(|mission| self.rulebook().missions.get(mission)) else { return Ok(usual) };
        let mut location = usual.location().clone();
        let mut items = mission.objective_markers();
        // With a marker to spare, a battle might leave a required one empty.
        if items > 0
            && let Some(deployment) = &mut location.deployment
            && deployment.require.iter().any(|requirement| requirement.marker == MarkerKind::Objective)
        {
            deployment.objectives = deployment.objectives.min(items.try_into().unwrap_or(u16::MAX));
        }
        for word in &mission.sections {
            // The items lie in the first that there is.
            if location.insist_on(word, items, &self.kit) {
                items = 0;
            }
        }
        if location == *usual.location() {
            return Ok(usual);
        }
        self.generator(self.index.find(Kind::Location, name)?, location).map_err(Error::Problems)
    }

    fn generator(&self, definition: &Definition, location: Location) -> Result<Arc<Generator>, Vec<Problem>> {
        let problems = |errors: Vec<LocationError>| {
            in_order(self.locate(errors.into_iter().map(|error| self.problem_from(definition, error))))
        };
        Generator::new(&definition.name, location, &self.kit).map(Arc::new).map_err(problems)
    }

    /// A warning for each word of a mission's `sections` that seems misspelt. A project need not offer them all.
    pub(crate) fn misspelt_mission_sections(&self) -> Vec<RawProblem> {
        let sections = self.kit.sections.values().chain(self.kit.prefabs.values());
        let words: Vec<&str> =
            sections.flat_map(|one| one.tags.iter().chain([&one.name])).map(String::as_str).collect();
        let speller = Speller::new(words.iter().copied());
        let is_misspelt = |word: &str| !words.contains(&word) && speller.nearest(word, None).is_some();
        let mut problems = Vec::new();
        for definition in self.index.all(Kind::Mission) {
            let asked = self.rulebook().missions.get(&definition.name).into_iter().flat_map(|row| &row.sections);
            for (index, word) in asked.enumerate().filter(|(_, word)| is_misspelt(word)) {
                let problem = definition
                    .path()
                    .key("sections")
                    .index(index)
                    .warning(format!("there is no section or tag `{word}`"));
                problems.push(problem.suggesting(None, word, &speller));
            }
        }
        problems
    }

    /// A warning for each mission type that a location counts defenders for, and the project lacks.
    pub(crate) fn unknown_defended_missions(&self) -> Vec<RawProblem> {
        let speller = Speller::new(self.rulebook().missions.keys().map(String::as_str));
        let mut problems = Vec::new();
        for definition in self.index.all(Kind::Location) {
            let missions = definition.location().into_iter().flat_map(|location| location.defenders.keys());
            for mission in missions.filter(|mission| self.current_name(Kind::Mission, mission).is_err()) {
                let advice = speller.nearest(mission, None).map(|nearest| format!("; did you mean `{nearest}`?"));
                let message = format!("there is no mission `{mission}`{}", advice.unwrap_or_default());
                problems.push(definition.path().key("defenders").key(mission).warning(message));
            }
        }
        problems
    }

    fn problem_from(
        &self,
        location: &Definition,
        LocationError { path, message, unknown, .. }: LocationError,
    ) -> RawProblem {
        let steps = Kind::Location.steps(&path);
        let kind = Kind::Location.named_by(&steps);
        let at = location.path().join(steps);
        let Some((name, known)) = unknown else { return at.error(message) };
        let has_file = self.sources.keys().any(|file| file.starts_with("sections/") && name_of(file) == name);
        if has_file && !self.kit.sections.contains_key(&name) {
            return at.error(message + "; its file cannot be read");
        }
        at.error(message).suggesting(kind, &name, &Speller::new(known.iter().map(String::as_str)))
    }

    /// Whether any section or location names what can only be a prefab.
    pub(crate) fn places_prefabs(&self) -> bool {
        let names_one = |location: &Location| {
            location.overlays.iter().any(|row| !self.kit.sections.contains_key(&row.section))
                || location.scatter.iter().flat_map(|row| &row.tiles).any(|word| self.tile(word).is_err())
        };
        self.kit.sections.values().any(|section| !section.placed.is_empty())
            || self.index.all(Kind::Location).filter_map(|definition| definition.location()).any(names_one)
    }

    fn with_present_names(&self, name: &str, written: &Location) -> Location {
        let mut location = written.clone();
        let rename = |kind: Kind, name: &mut String| {
            if let Some(present) = self.index.get(kind, name) {
                name.clone_from(&present.name);
            }
        };
        for word in location.scatter.iter_mut().flat_map(|row| &mut row.tiles) {
            if self.index.get(Kind::Tile, word).is_none() && self.index.tagged(word).next().is_none() {
                rename(Kind::Prefab, word);
            }
        }
        for tile in tile_names(&mut location) {
            if let Some(present) = self.present_tile_name(tile) {
                *tile = present;
            }
        }
        for row in location.overlays.iter_mut().filter(|row| !self.kit.sections.contains_key(&row.section)) {
            rename(Kind::Prefab, &mut row.section);
        }
        let patches = location.patches.iter_mut().flat_map(|patch| [&mut patch.ground, &mut patch.on]);
        let ramps = location.relief.iter_mut().flat_map(|relief| &mut relief.ramps);
        for family in patches.chain(ramps).chain(location.paths.iter_mut().map(|path| &mut path.ground)) {
            rename(Kind::Family, family);
        }
        for theme in &mut location.themes {
            rename(Kind::Theme, theme);
        }
        for quota in &mut location.quotas {
            rename(Kind::Entity, &mut quota.kind);
        }
        if let Some(resolution) = self.resolution(Kind::Location.into(), name) {
            location.properties.clone_from(&resolution.properties);
        }
        location
    }

    /// The name of a location type drawn by weight.
    pub fn draw_location(&self, seed: Seed) -> Result<&str, Error> {
        let locations: Vec<_> = self.written_locations().map(|(name, location)| (name.as_str(), location)).collect();
        draw_location(&locations, seed).ok_or(Error::NoLocation)
    }

    /// The name of the location with the greatest weight; of several, the first.
    pub fn main_location(&self) -> Option<&str> {
        let heaviest = self.written_locations().min_by_key(|(_, location)| std::cmp::Reverse(location.weight));
        heaviest.map(|(name, _)| name.as_str())
    }

    /// The locations whose tables have a section.
    pub fn locations_with<'a>(&'a self, section: &'a str) -> impl Iterator<Item = (&'a String, &'a Location)> {
        self.written_locations().filter(move |(_, location)| location.table.iter().any(|row| row.section == section))
    }

    /// As [`Catalogue::location`], but with a placeholder for each missing section. Its maps are only to look at.
    #[doc(hidden)]
    pub fn draft_location(&self, name: &str) -> Result<Arc<Generator>, Error> {
        self.location(name).or_else(|error| self.with_placeholders(name).map(Arc::new).ok_or(error))
    }

    fn with_placeholders(&self, name: &str) -> Option<Generator> {
        let definition = self.index.get(Kind::Location, name)?;
        let mut location = self.with_present_names(&definition.name, definition.location()?);
        // A placeholder has no markers to meet a requirement with.
        if let Some(deployment) = &mut location.deployment {
            deployment.require = Default::default();
        }
        let mut kit = (*self.kit).clone();
        // A module that is past the limits must not size a placeholder.
        let module = location.module;
        if !(1..=Size::MAX_SIDE).contains(&module) {
            return None;
        }
        let in_table = location.table.iter().map(|row| (&row.section, module));
        let in_overlays = location.overlays.iter().filter(|row| !kit.prefabs.contains_key(&row.section));
        let in_overlays = in_overlays.map(|row| (&row.section, module / 2));
        let missing: Vec<_> =
            in_table.chain(in_overlays).filter(|(name, _)| !kit.sections.contains_key(*name)).collect();

        // Rules may name tags that only the missing sections had.
        let errors = Generator::new(&definition.name, location.clone(), &kit).err()?;
        let unknown = errors.into_iter().filter_map(|error| Some(error.unknown?.0));
        let tags: Vec<_> = unknown.filter(|tag| missing.iter().all(|(name, _)| *name != tag)).collect();

        kit.add_tile(tiles::placeholder(MISSING_SECTION));
        let mut neighbours = location.table.iter().filter_map(|row| self.kit.sections.get(&row.section));
        let ground = neighbours.find_map(|section| section.ground.clone());
        for (name, side) in missing {
            let mut section = Section::new(name, [side; 2]);
            section.ground.clone_from(&ground);
            section.tags.clone_from(&tags);
            section.choices = vec![Choice::tile(MISSING_SECTION)];
            let cells = (0..side).flat_map(|y| (0..side).map(move |x| Cell::new(x, y, 0)));
            section.parts = cells.map(|cell| (cell.at(Slot::Object), 0)).collect();
            kit.add_section(section);
        }
        Generator::new(&definition.name, location, &kit).ok()
    }
}

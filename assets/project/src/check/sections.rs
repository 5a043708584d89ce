//! What can be wrong with a section or a prefab, in any of the ways in which it can come out.

use std::collections::BTreeSet;

use loftworks_mapgen::{Kit, PrefabKind, Section, Terrain};
use loftworks_voxel::{Cell, CellSet, Map, Marker, MarkerKind, Place, Seed, Tile};

use super::buildings::{self, stairs_to_nowhere, unreachable_rooms};
use crate::document::Definition;
use crate::problem::{KeyPath, RawProblem};
use crate::{Catalogue, Edit, Kind, Subject};

/// A section with its choices made.
pub(super) struct CheckedSection<'a> {
    kit: &'a Kit,
    pub section: &'a Section,
    pub map: Map,
    /// What was drawn, in words.
    circumstances: Vec<String>,
    at: KeyPath,
}

type Validator = fn(&CheckedSection<'_>) -> Option<RawProblem>;

const VALIDATORS: [Validator; 7] = [
    floating_parts,
    leaking_walls,
    misplaced_tiles,
    buried_markers,
    unreachable_markers,
    unreachable_rooms,
    stairs_to_nowhere,
];

/// OpenXcom minds no gap, no record in another's slot, and no spawn that is shut in. The Routes tool lists those spawns.
const VALIDATORS_OF_A_BLOCK: [Validator; 3] = [floating_parts, unreachable_rooms, stairs_to_nowhere];

pub(super) fn check(catalogue: &Catalogue, definition: &Definition) -> Option<Vec<RawProblem>> {
    let subject = definition.subject()?;
    let kit = catalogue.kit();
    let section = catalogue.drawn(&subject)?;
    let rolled = match catalogue.drawn_map(&subject, None, Seed(0)) {
        Ok(map) => map,
        Err(error) => return Some(vec![definition.path().error(error)]),
    };
    let variations = kit.variations(section)?.map(|variation| (variation.map, variation.circumstances));

    let mut problems = ignored_keys(definition, section);
    problems.extend(idle_choices(kit, definition, section));
    problems.extend(buildings::shortfalls(kit, definition, section));
    problems.extend(buildings::prefabs_on_uneven_ground(kit, definition, section));
    // Only a rolled map has parts that are turned at random.
    problems.extend(validate(catalogue, definition, section, variations.chain([(rolled, Vec::new())])));
    Some(problems)
}

/// What a location's themes break in its sections.
pub(super) fn check_in_themes(catalogue: &Catalogue, definition: &Definition) -> Option<Vec<RawProblem>> {
    let kit = catalogue.kit();
    let location = definition.location()?;
    let overlays = location.overlays.iter().map(|row| &row.section);
    let names: BTreeSet<&String> = location.table.iter().map(|row| &row.section).chain(overlays).collect();
    let themes = location.themes.iter().filter_map(|theme| catalogue.current_name(Kind::Theme, theme).ok());
    let mut problems = Vec::new();
    for theme in themes.filter(|theme| kit.changes_play(theme)) {
        // Each keeps its name, which is the one that the section's file has.
        let themed = |name: &str| {
            let mut tile = kit.tile(&kit.themed(name, theme))?.into_owned();
            tile.name = name.to_owned();
            tile.destroyed = None;
            tile.rubble = None;
            tile.opens = tile.opens.and(kit.tile(name)?.opens.clone());
            Some(tile)
        };
        for section in names.iter().filter_map(|name| kit.section_or_prefab(name)) {
            let Some(own) = catalogue.index.exact(Subject::of_section(section).kind, &section.name) else { continue };
            if check(catalogue, own).is_none_or(|found| !found.is_empty()) {
                continue;
            }
            let variations = kit.variations(section)?.filter_map(|mut variation| {
                variation.circumstances.insert(0, format!("in the theme `{theme}` of `{}`", definition.name));
                Some((variation.map.with_tiles(themed).ok()?, variation.circumstances))
            });
            // A fix would change the tile that is drawn, and not the one that takes its place.
            let found = validate(catalogue, own, section, variations);
            problems.extend(found.into_iter().map(|problem| RawProblem { fix: None, ..problem }));
        }
    }
    Some(problems)
}

/// Each validator reports the first of some maps, each with its circumstances, that it finds a problem in.
fn validate(
    catalogue: &Catalogue,
    definition: &Definition,
    section: &Section,
    maps: impl Iterator<Item = (Map, Vec<String>)>,
) -> Vec<RawProblem> {
    let mut problems = Vec::new();
    let kit = catalogue.kit();
    let is_block = section.tile_names().any(|tile| catalogue.is_from_mod(tile));
    let mut validators = if is_block { VALIDATORS_OF_A_BLOCK.to_vec() } else { VALIDATORS.to_vec() };
    for (map, circumstances) in maps {
        let checked = CheckedSection { kit, section, map, circumstances, at: definition.path() };
        for validator in std::mem::take(&mut validators) {
            match validator(&checked) {
                Some(problem) => problems.push(problem),
                None => validators.push(validator),
            }
        }
    }
    problems
}

/// Themes and placements that can change no map.
fn idle_choices(kit: &Kit, definition: &Definition, section: &Section) -> Vec<RawProblem> {
    let mut problems = Vec::new();
    let idle = kit.idle_themes(section, &section.themes);
    for (index, theme) in section.themes.iter().enumerate().filter(|(_, theme)| idle.contains(theme)) {
        let message = format!(
            "the theme `{theme}` changes nothing here: it swaps no tile that is used, and no paint of their recipes"
        );
        problems.push(definition.path().key("themes").index(index).warning(message).with_value("Remove it", None));
    }
    for (index, _) in section.placed.iter().enumerate().filter(|(_, placement)| placement.chance == 0) {
        let problem = definition.path().key("place").index(index).warning("with a `chance` of 0, this never appears");
        problems.push(problem.with_value("Remove the placement", None));
    }
    problems
}

fn ignored_keys(definition: &Definition, section: &Section) -> Vec<RawProblem> {
    let is_written = |key: &str| definition.value().is_some_and(|value| value.get(key).is_some());
    let mut ignored = Vec::new();
    if section.prefab == Some(PrefabKind::Loose) && is_written("health") {
        let problem = definition.path().key("health").warning("`health` is ignored, since the prefab is not `whole`");
        ignored.push(problem.with_fix("Make it whole", Edit::set(Kind::Prefab.named(&section.name), "whole", true)));
    }
    if section.prefab.is_some() && is_written("edges") {
        let problem = definition.path().key("edges").warning("`edges` is ignored, since a prefab has no neighbours");
        ignored.push(problem.with_value("Remove it", None));
    }
    ignored
}

impl CheckedSection<'_> {
    /// The last placement that may fill a cell.
    fn placement_over(&self, cell: Cell) -> Option<usize> {
        self.section.placed.iter().rposition(|one| self.kit.cells_of(one).is_some_and(|cells| cells.contains(cell)))
    }

    /// Whether the part in a place comes from a prefab, whose own check finds what is wrong within it.
    fn is_of_a_prefab(&self, place: Place) -> bool {
        self.placement_over(place.cell).is_some() && !self.is_painted(place)
    }

    fn is_painted(&self, place: Place) -> bool {
        self.section.parts.iter().any(|&(own, _)| own == place)
    }

    /// A warning on the row of the grid that holds a cell or, if it is not drawn there, on its placement or its building.
    pub fn warning(&self, cell: Cell, grid: Option<&str>, mut message: String, count: usize) -> RawProblem {
        if count > 1 {
            message += &format!(" (and {} more)", count - 1);
        }
        if !self.circumstances.is_empty() {
            message = format!("{}, {message}", self.circumstances.join(" and "));
        }
        let is_under = |building: &loftworks_mapgen::Building| {
            building.rooms.iter().any(|room| room.cells().contains(Cell { z: room.at.z, ..cell }))
        };
        let at = match (grid, self.placement_over(cell), self.section.buildings.iter().rposition(is_under)) {
            (None, Some(placement), _) => self.at.key("place").index(placement),
            (None, None, Some(building)) => self.at.key("building").index(building),
            _ => self.at.key("level").index(cell.z as usize).key(grid.unwrap_or("floor")).row(cell.y as usize),
        };
        RawProblem { cell: Some(cell), ..at.warning(message) }
    }

    pub fn about_parts(&self, places: &[Place], what: &str) -> Option<RawProblem> {
        let place = *places.first()?;
        let name = self.map.tile(place).map_or("the wall", |tile| self.kit.unpainted(&tile.name));
        let grid = if self.is_painted(place) { Some(place.slot.name()) } else { None };
        Some(self.warning(place.cell, grid, format!("`{name}` at {place} {what}"), places.len()))
    }

    fn about_markers(&self, markers: &[Marker], what: &str) -> Option<RawProblem> {
        let first @ Marker { kind, cell, .. } = *markers.first()?;
        let message = format!("{what} the {} marker at {cell}", kind.name());
        if !self.section.markers.contains(&first) {
            return Some(self.warning(cell, None, message, markers.len()));
        }
        let mut section = self.section.clone();
        section.markers.retain(|marker| !markers.contains(marker));
        let problem = self.warning(cell, Some("marker"), message, markers.len());
        Some(problem.with_fix("Remove the marker", Edit::Section(section.into())))
    }

    /// Offers to remove some parts or, if the first is a prefab's, that placement.
    fn with_removal(&self, problem: RawProblem, label: &str, places: &[Place]) -> RawProblem {
        if self.is_of_a_prefab(places[0]) {
            return problem.with_value("Remove the placement", None);
        }
        if !self.is_painted(places[0]) {
            return problem;
        }
        let mut section = self.section.clone();
        let places: BTreeSet<&Place> = places.iter().collect();
        section.parts.retain(|(place, _)| !places.contains(place));
        problem.with_fix(label, Edit::Section(section.into()))
    }
}

fn floating_parts(checked: &CheckedSection<'_>) -> Option<RawProblem> {
    let floating = checked.map.floating();
    let problem = checked.about_parts(&floating, "has nothing to hold it up: add support, or raise its `span`")?;
    let tile = checked.map.tile(floating[0])?;
    let stands_with = |&span: &u8| {
        let mut wider = tile.clone();
        wider.span = span;
        let widened = checked.map.with_tiles(|name| if name == tile.name { Some(wider.clone()) } else { None });
        widened.is_ok_and(|map| map.floating().is_empty())
    };
    Some(match (tile.span + 1..=Tile::MAX_SPAN).find(stands_with) {
        Some(span) => {
            let name = checked.kit.unpainted(&tile.name);
            problem.with_fix(&format!("Give {name} a span of {span}"), Edit::set(Kind::Tile.named(name), "span", span))
        }
        None => checked.with_removal(problem, "Remove what floats", &floating),
    })
}

fn leaking_walls(checked: &CheckedSection<'_>) -> Option<RawProblem> {
    let places: Vec<Place> =
        checked.map.leaks().iter().map(|leak| leak.place).filter(|&place| !checked.is_of_a_prefab(place)).collect();
    let problem = checked
        .about_parts(&places, "lets shots through a gap: mend its shape, or set `opening = true` if that is meant")?;
    Some(match checked.map.tile(places[0]) {
        Some(tile) => problem.with_fix(
            "Mark the gap as meant",
            Edit::set(Kind::Tile.named(checked.kit.unpainted(&tile.name)), "opening", true),
        ),
        None => problem,
    })
}

fn misplaced_tiles(checked: &CheckedSection<'_>) -> Option<RawProblem> {
    let misplaced =
        checked.map.parts().filter(|(place, part)| part.orient.slot(checked.map.tiles()[part.tile].slot) != place.slot);
    let places: Vec<Place> =
        misplaced.map(|(place, _)| place).filter(|&place| !checked.is_of_a_prefab(place)).collect();
    let problem = checked.about_parts(&places, "is drawn for another slot")?;
    if checked.is_painted(places[0]) {
        return Some(checked.with_removal(problem, "Remove it", &places));
    }
    Some(RawProblem { at: checked.at.key("ground"), ..problem }.with_value("Remove the ground", None))
}

fn buried_markers(checked: &CheckedSection<'_>) -> Option<RawProblem> {
    let buried = checked.map.markers.iter().filter(|marker| !checked.map.can_stand(marker.cell));
    checked.about_markers(&buried.copied().collect::<Vec<_>>(), "no unit can stand on")
}

/// Whether some cells reach the usual ground at the section's rim or, as in a hand-made map, a landing marker. If
/// none of the rim is at that height, any will do.
fn is_open(cells: &CellSet, map: &Map, section: &Section) -> bool {
    let [width, depth] = section.size;
    let terrain = &section.terrain;
    let is_rim = |[x, y]: [i32; 2]| x == 0 || y == 0 || x == width - 1 || y == depth - 1;
    let is_rim_reshaped = terrain.reshaped_columns().filter(|&at| is_rim(at)).count() as i32 >= 2 * (width + depth - 2);
    let is_way_out = |cell: Cell| {
        let level = if is_rim_reshaped { terrain.height([cell.x, cell.y]) / Terrain::STEPS } else { terrain.level };
        is_rim([cell.x, cell.y]) && (cell.z == level || (is_rim_reshaped && cell.z == terrain.level))
    };
    cells.iter().any(is_way_out)
        || map.markers.iter().any(|one| one.kind == MarkerKind::Landing && cells.contains(one.cell))
}

/// The stretches of connected ground that have been looked at, each with whether it is open.
#[derive(Default)]
pub(super) struct Reachability(Vec<(CellSet, bool)>);

impl Reachability {
    /// Whether a unit can walk to a cell that it can stand on.
    pub fn reaches(&mut self, checked: &CheckedSection<'_>, cell: Cell) -> bool {
        if let Some(&(_, open)) = self.0.iter().find(|(ground, _)| ground.contains(cell)) {
            return open;
        }
        let ground = checked.map.connected(cell);
        let open = is_open(&ground, &checked.map, checked.section);
        self.0.push((ground, open));
        open
    }
}

/// A prefab's markers are judged where it is placed.
fn unreachable_markers(checked: &CheckedSection<'_>) -> Option<RawProblem> {
    if checked.section.prefab.is_some() {
        return None;
    }
    let map = &checked.map;
    let mut reachability = Reachability::default();
    let mut cut_off = Vec::new();
    for marker in &map.markers {
        if map.can_stand(marker.cell) && !reachability.reaches(checked, marker.cell) {
            cut_off.push(*marker);
        }
    }
    checked.about_markers(&cut_off, "no unit can walk to and from")
}

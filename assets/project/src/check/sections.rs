//! What can be wrong with a section.

use std::collections::BTreeSet;

use loftworks_mapgen::Section;
use loftworks_voxel::{Cell, CellSet, Map, Marker, MarkerKind, Place, Seed, Tile};

use crate::document::Definition;
use crate::problem::{KeyPath, RawProblem};
use crate::{Catalogue, Edit, Kind};

/// A section with its choices rolled.
struct CheckedSection<'a> {
    section: &'a Section,
    map: Map,
    at: KeyPath,
}

const VALIDATORS: [fn(&CheckedSection<'_>) -> Option<RawProblem>; 5] =
    [floating_parts, leaking_walls, misplaced_tiles, buried_markers, unreachable_markers];

pub(super) fn check(catalogue: &Catalogue, definition: &Definition) -> Option<Vec<RawProblem>> {
    let at = definition.path();
    let map = match catalogue.section_map(&definition.name, Seed(0)) {
        Ok(map) => map,
        Err(error) => return Some(vec![at.error(error)]),
    };
    let checked = CheckedSection { section: catalogue.kit().sections.get(&definition.name)?, map, at };
    Some(VALIDATORS.iter().filter_map(|validator| validator(&checked)).collect())
}

impl CheckedSection<'_> {
    /// A warning on the row of the grid that holds a cell.
    fn warning(&self, cell: Cell, grid: &str, message: String, count: usize) -> RawProblem {
        let others = if count > 1 { format!(" (and {} more)", count - 1) } else { String::new() };
        let row = self.at.key("level").index(cell.z as usize).key(grid).row(cell.y as usize);
        RawProblem { cell: Some(cell), ..row.warning(message + &others) }
    }

    fn about_parts(&self, places: &[Place], what: &str) -> Option<RawProblem> {
        let place = *places.first()?;
        let name = self.map.tile(place).map_or("the wall", |tile| &tile.name);
        Some(self.warning(place.cell, place.slot.name(), format!("`{name}` at {place} {what}"), places.len()))
    }

    fn about_markers(&self, markers: &[Marker], what: &str) -> Option<RawProblem> {
        let Marker { kind, cell, .. } = *markers.first()?;
        let mut section = self.section.clone();
        section.markers.retain(|marker| !markers.contains(marker));
        let problem =
            self.warning(cell, "marker", format!("{what} the {} marker at {cell}", kind.name()), markers.len());
        Some(problem.with_fix("Remove the marker", Edit::Section(section.into())))
    }

    fn without(&self, places: &[Place]) -> Edit {
        let mut section = self.section.clone();
        let places: BTreeSet<&Place> = places.iter().collect();
        section.parts.retain(|(place, _)| !places.contains(place));
        Edit::Section(section.into())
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
        Some(span) => problem.with_fix(
            &format!("Give {} a span of {span}", tile.name),
            Edit::set(Kind::Tile.named(&tile.name), "span", span),
        ),
        None => problem.with_fix("Remove what floats", checked.without(&floating)),
    })
}

fn leaking_walls(checked: &CheckedSection<'_>) -> Option<RawProblem> {
    let places: Vec<Place> = checked.map.leaks().iter().map(|leak| leak.place).collect();
    let problem = checked
        .about_parts(&places, "lets shots through a gap: mend its shape, or set `opening = true` if that is meant")?;
    Some(match checked.map.tile(places[0]) {
        Some(tile) => {
            problem.with_fix("Mark the gap as meant", Edit::set(Kind::Tile.named(&tile.name), "opening", true))
        }
        None => problem,
    })
}

fn misplaced_tiles(checked: &CheckedSection<'_>) -> Option<RawProblem> {
    let misplaced =
        checked.map.parts().filter(|(place, part)| part.orient.slot(checked.map.tiles()[part.tile].slot) != place.slot);
    let places: Vec<Place> = misplaced.map(|(place, _)| place).collect();
    let problem = checked.about_parts(&places, "is drawn for another slot")?;
    if checked.section.parts.iter().any(|(place, _)| *place == places[0]) {
        return Some(problem.with_fix("Remove it", checked.without(&places)));
    }
    Some(RawProblem { at: checked.at.key("ground"), ..problem }.with_value("Remove the ground", None))
}

fn buried_markers(checked: &CheckedSection<'_>) -> Option<RawProblem> {
    let buried = checked.map.markers.iter().filter(|marker| !checked.map.can_stand(marker.cell));
    checked.about_markers(&buried.copied().collect::<Vec<_>>(), "no unit can stand on")
}

/// A marker must connect to the section's rim or, as in a hand-made map, to a landing marker.
fn unreachable_markers(checked: &CheckedSection<'_>) -> Option<RawProblem> {
    let map = &checked.map;
    let size = map.size();
    let is_rim = |cell: Cell| cell.x == 0 || cell.y == 0 || cell.x == size.width() - 1 || cell.y == size.depth() - 1;
    let is_open = |ground: &CellSet| {
        ground.iter().any(|cell| cell.z == 0 && is_rim(cell))
            || map.markers.iter().any(|marker| marker.kind == MarkerKind::Landing && ground.contains(marker.cell))
    };
    let mut grounds: Vec<(CellSet, bool)> = Vec::new();
    let mut cut_off = Vec::new();
    for marker in map.markers.iter().filter(|marker| map.can_stand(marker.cell)) {
        let open = match grounds.iter().find(|(ground, _)| ground.contains(marker.cell)) {
            Some(&(_, open)) => open,
            None => {
                let ground = map.connected(marker.cell);
                let open = is_open(&ground);
                grounds.push((ground, open));
                open
            }
        };
        if !open {
            cut_off.push(*marker);
        }
    }
    checked.about_markers(&cut_off, "no unit can walk to and from")
}

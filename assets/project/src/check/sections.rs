//! What can be wrong with a section.

use loftworks_mapgen::Section;
use loftworks_voxel::{Cell, CellSet, Map, Marker, MarkerKind, Place, Tile};

use crate::problem::{Fault, Spot};
use crate::{Edit, Kind};

/// A section with its choices rolled.
pub(super) struct Built<'a> {
    pub section: &'a Section,
    pub map: &'a Map,
    pub spot: &'a Spot,
}

type Validator = fn(&Built<'_>) -> Option<Fault>;

pub(super) const VALIDATORS: [Validator; 5] =
    [floating_parts, leaking_walls, misplaced_tiles, buried_markers, unreachable_markers];

impl Built<'_> {
    /// A warning on the row of the grid that holds a cell.
    fn warning(&self, cell: Cell, grid: &str, message: String, count: usize) -> Fault {
        let others = if count > 1 { format!(" (and {} more)", count - 1) } else { String::new() };
        let row = self.spot.key("level").key(cell.z).key(grid).row(cell.y as usize);
        Fault { cell: Some(cell), ..row.warning(message + &others) }
    }

    fn about_parts(&self, places: &[Place], what: &str) -> Option<Fault> {
        let place = *places.first()?;
        let name = self.map.tile(place).map_or("the wall", |tile| &tile.name);
        Some(self.warning(place.cell, place.slot.name(), format!("`{name}` at {place} {what}"), places.len()))
    }

    fn about_markers(&self, markers: &[Marker], what: &str) -> Option<Fault> {
        let Marker { kind, cell, .. } = *markers.first()?;
        let mut section = self.section.clone();
        section.markers.retain(|marker| !markers.contains(marker));
        let fault = self.warning(cell, "marker", format!("{what} the {} marker at {cell}", kind.name()), markers.len());
        Some(fault.with_fix("Remove the marker", Edit::Section(section.into())))
    }

    fn without(&self, places: &[Place]) -> Edit {
        let mut section = self.section.clone();
        section.parts.retain(|(place, _)| !places.contains(place));
        Edit::Section(section.into())
    }
}

fn floating_parts(built: &Built<'_>) -> Option<Fault> {
    let floating = built.map.floating();
    let fault = built.about_parts(&floating, "has nothing to hold it up: add support, or raise its `span`")?;
    let tile = built.map.tile(floating[0])?;
    let stands_with = |&span: &u8| {
        let mut wider = tile.clone();
        wider.span = span;
        built
            .map
            .with_tiles(|name| (name == tile.name).then(|| wider.clone()))
            .is_ok_and(|map| map.floating().is_empty())
    };
    Some(match (tile.span + 1..=Tile::MAX_SPAN).find(stands_with) {
        Some(span) => fault.with_fix(
            &format!("Give {} a span of {span}", tile.name),
            Edit::set(Kind::Tile.named(&tile.name), "span", span),
        ),
        None => fault.with_fix("Remove what floats", built.without(&floating)),
    })
}

fn leaking_walls(built: &Built<'_>) -> Option<Fault> {
    let places: Vec<Place> = built.map.leaks().iter().map(|leak| leak.place).collect();
    let fault = built
        .about_parts(&places, "lets shots through a gap: mend its shape, or set `opening = true` if that is meant")?;
    Some(match built.map.tile(places[0]) {
        Some(tile) => fault.with_fix("Mark the gap as meant", Edit::set(Kind::Tile.named(&tile.name), "opening", true)),
        None => fault,
    })
}

fn misplaced_tiles(built: &Built<'_>) -> Option<Fault> {
    let misplaced =
        built.map.parts().filter(|(place, part)| part.orient.slot(built.map.tiles()[part.tile].slot) != place.slot);
    let places: Vec<Place> = misplaced.map(|(place, _)| place).collect();
    let fault = built.about_parts(&places, "is drawn for another slot")?;
    Some(match built.section.parts.iter().any(|(place, _)| *place == places[0]) {
        true => fault.with_fix("Remove it", built.without(&places)),
        false => Fault { spot: built.spot.key("ground"), ..fault }.with_value("Remove the ground", None),
    })
}

fn buried_markers(built: &Built<'_>) -> Option<Fault> {
    let buried = built.map.markers.iter().filter(|marker| !built.map.can_stand(marker.cell));
    built.about_markers(&buried.copied().collect::<Vec<_>>(), "no unit can stand on")
}

/// A marker must connect to the section's rim or, as in a hand-made map, to a landing marker.
fn unreachable_markers(built: &Built<'_>) -> Option<Fault> {
    let (map, size) = (built.map, built.map.size());
    let is_rim = |cell: Cell| cell.x == 0 || cell.y == 0 || cell.x == size.width() - 1 || cell.y == size.depth() - 1;
    let is_open = |ground: &CellSet| {
        ground.iter().any(|cell| cell.z == 0 && is_rim(cell))
            || map.markers.iter().any(|marker| marker.kind == MarkerKind::Landing && ground.contains(marker.cell))
    };
    let mut grounds: Vec<(CellSet, bool)> = Vec::new();
    let is_cut_off = |marker: &Marker| {
        if let Some((_, open)) = grounds.iter().find(|(ground, _)| ground.contains(marker.cell)) {
            return !open;
        }
        let ground = map.connected(marker.cell);
        let open = is_open(&ground);
        grounds.push((ground, open));
        !open
    };
    let standing = map.markers.iter().copied().filter(|marker| map.can_stand(marker.cell));
    built.about_markers(&standing.filter(is_cut_off).collect::<Vec<_>>(), "no unit can walk to and from")
}

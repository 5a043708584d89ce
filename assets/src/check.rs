//! The deeper checks of a project: one small validator for each kind of problem.

use loftworks_mapgen::Conflict;
use loftworks_voxel::{Map, Place, Seed, Tile};
use rayon::prelude::*;

use crate::problem::{Fault, Spot};
use crate::{Catalogue, Error, Problem};

/// How many of a shape's voxels the art may contradict before it is worth a warning.
const ART_TOLERANCE: u32 = 4;

type TileValidator = fn(&Catalogue, &Tile, &Spot) -> Option<Fault>;
type SectionValidator = fn(&Map, &Spot) -> Option<Fault>;

const TILE_VALIDATORS: [TileValidator; 4] = [looping_chain, unbreakable_chain, door_that_is_no_wall, art_against_shape];
const SECTION_VALIDATORS: [SectionValidator; 4] = [floating_parts, leaking_walls, buried_markers, misplaced_tiles];

impl Catalogue {
    /// Every problem in the project, errors first.
    pub fn check(&self) -> Vec<Problem> {
        let tiles: Vec<&String> = self.tiles().collect();
        let check_tile = |name: &&String| {
            let (tile, spot) = (self.tile(name).ok()?, self.tile_spot(name).ok()?);
            Some(TILE_VALIDATORS.map(|validator| validator(self, tile, spot)))
        };
        let mut faults: Vec<Fault> = tiles.par_iter().filter_map(check_tile).flatten().flatten().collect();
        // With tiles missing, their placeholders would be blamed for much else.
        if self.problems().is_empty() {
            for name in self.sections() {
                if let (Ok(map), Ok(spot)) = (self.section_map(name, Seed(0)), self.section_spot(name)) {
                    faults.extend(SECTION_VALIDATORS.iter().filter_map(|validator| validator(&map, spot)));
                }
            }
        }
        let mut problems = self.problems().to_vec();
        for name in self.locations() {
            match (self.location(name), self.location_spot(name)) {
                (Ok(generator), Ok(spot)) => faults.extend(unworkable_table(generator.analyse(), spot)),
                (Err(Error::Problems(found)), _) => problems.extend(found),
                _ => {}
            }
        }
        problems.extend(self.locate(&faults));
        problems.sort();
        problems
    }
}

fn unworkable_table(analysis: Result<Vec<(usize, Vec<Conflict>)>, Vec<Conflict>>, spot: &Spot) -> Vec<Fault> {
    let sentence = |conflicts: &[Conflict]| conflicts.iter().map(Conflict::to_string).collect::<Vec<_>>().join("; ");
    match analysis {
        Ok(rows) => {
            rows.iter().map(|(row, conflicts)| spot.key("table").key(row).warning(sentence(conflicts))).collect()
        }
        Err(conflicts) => {
            vec![spot.key("size").error(format!("no map of this size is possible: {}", sentence(&conflicts)))]
        }
    }
}

fn looping_chain(catalogue: &Catalogue, tile: &Tile, spot: &Spot) -> Option<Fault> {
    let tiles = &catalogue.kit().tiles;
    let mut chain =
        std::iter::successors(Some(tile), |stage| tiles.get(stage.destroyed.as_ref()?)).skip(1).take(tiles.len());
    let message = format!("the destruction chain of `{}` leads back to it, so it never goes away", tile.name);
    chain.any(|stage| stage.name == tile.name).then(|| spot.key("destroyed").warning(message))
}

fn unbreakable_chain(_: &Catalogue, tile: &Tile, spot: &Spot) -> Option<Fault> {
    let message =
        format!("`{}` has no `health`, so it is invulnerable and never becomes its `destroyed` tile", tile.name);
    (tile.destroyed.is_some() && tile.health.is_none()).then(|| spot.key("destroyed").warning(message))
}

fn door_that_is_no_wall(_: &Catalogue, tile: &Tile, spot: &Spot) -> Option<Fault> {
    (tile.opens.is_some() && tile.slot.side().is_none())
        .then(|| spot.key("opens").warning(format!("`{}` is not a wall, so it cannot be a door", tile.name)))
}

fn art_against_shape(catalogue: &Catalogue, tile: &Tile, spot: &Spot) -> Option<Fault> {
    let wrong = catalogue.art(&tile.name)?.model().disagreement(tile.shape, tile.slot);
    let (unseen, unfelt) = ((wrong & tile.shape).count(), (wrong & !tile.shape).count());
    let message = format!(
        "the art of `{}` disagrees with its shape: {unseen} solid voxels show nothing, and {unfelt} open ones look solid",
        tile.name
    );
    (wrong.count() > ART_TOLERANCE).then(|| spot.key("shape").warning(message))
}

/// A warning on the row of the grid that holds the first of the places.
fn at_first(map: &Map, places: &[Place], section: &Spot, what: &str) -> Option<Fault> {
    let place = *places.first()?;
    let name = map.tile(place).map_or("the wall", |tile| &tile.name);
    let others = if places.len() > 1 { format!(" (and {} more)", places.len() - 1) } else { String::new() };
    Some(
        section
            .key("level")
            .key(place.cell.z)
            .key(place.slot)
            .row(place.cell.y as usize)
            .warning(format!("`{name}` at {place} {what}{others}")),
    )
}

fn floating_parts(map: &Map, spot: &Spot) -> Option<Fault> {
    at_first(map, &map.floating(), spot, "has nothing to hold it up: add support, or raise its `span`")
}

fn leaking_walls(map: &Map, spot: &Spot) -> Option<Fault> {
    let places: Vec<Place> = map.leaks().iter().map(|leak| leak.place).collect();
    at_first(map, &places, spot, "lets shots through a gap: mend its shape, or set `opening = true` if that is meant")
}

fn misplaced_tiles(map: &Map, spot: &Spot) -> Option<Fault> {
    let misplaced = map.parts().filter(|(place, part)| part.orient.slot(map.tiles()[part.tile].slot) != place.slot);
    at_first(map, &misplaced.map(|(place, _)| place).collect::<Vec<_>>(), spot, "is drawn for another slot")
}

fn buried_markers(map: &Map, spot: &Spot) -> Option<Fault> {
    let marker = map.markers.iter().find(|marker| !map.can_stand(marker.cell))?;
    let row = spot.key("level").key(marker.cell.z).key("marker").row(marker.cell.y as usize);
    Some(row.warning(format!("no unit can stand on the {} marker at {}", marker.kind.name(), marker.cell)))
}

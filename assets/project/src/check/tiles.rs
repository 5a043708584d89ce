//! What can be wrong with a tile.

use std::collections::BTreeSet;

use loftworks_voxel::{Orient, Tile};

use crate::document::{Definition, TileEntry};
use crate::problem::{KeyPath, RawProblem};
use crate::{Catalogue, Edit, Kind};

struct CheckedTile<'a> {
    catalogue: &'a Catalogue,
    tile: &'a Tile,
    entry: &'a TileEntry,
    at: KeyPath,
}

const VALIDATORS: [fn(&CheckedTile<'_>) -> Option<RawProblem>; 5] =
    [looping_chain, unbreakable_chain, door_that_is_no_wall, wall_that_spins, facing_given_twice];

pub(super) fn check(catalogue: &Catalogue, definition: &Definition) -> Option<Vec<RawProblem>> {
    let tile = catalogue.tile(&definition.name).ok()?;
    let checked = CheckedTile { catalogue, tile, entry: definition.tile()?, at: definition.path() };
    Some(VALIDATORS.iter().filter_map(|validator| validator(&checked)).collect())
}

pub(super) fn check_art(catalogue: &Catalogue, definition: &Definition) -> Option<Vec<RawProblem>> {
    let tile = catalogue.tile(&definition.name).ok()?;
    if catalogue.is_from_mod(&tile.name) {
        return Some(Vec::new());
    }
    Some(Vec::from_iter(art_against_shape(catalogue, tile, &definition.path())))
}

fn looping_chain(CheckedTile { catalogue, tile, at, .. }: &CheckedTile<'_>) -> Option<RawProblem> {
    let tiles = &catalogue.kit().tiles;
    let chain = std::iter::successors(Some(*tile), |stage| tiles.get(stage.destroyed.as_ref()?));
    if catalogue.is_from_mod(&tile.name) || chain.skip(1).take(tiles.len()).all(|stage| stage.name != tile.name) {
        return None;
    }
    let message = format!("the destruction chain of `{}` leads back to it, so it never goes away", tile.name);
    Some(at.key("destroyed").warning(message).with_value("End the chain here", None))
}

fn unbreakable_chain(CheckedTile { tile, at, .. }: &CheckedTile<'_>) -> Option<RawProblem> {
    if tile.destroyed.is_none() || tile.health.is_some() {
        return None;
    }
    let name = &tile.name;
    let message = format!("`{name}` has no `health`, so it is invulnerable and never becomes its `destroyed` tile");
    Some(
        at.key("destroyed")
            .warning(message)
            .with_fix("Give it 50 health", Edit::set(Kind::Tile.named(name), "health", 50)),
    )
}

fn door_that_is_no_wall(CheckedTile { tile, at, .. }: &CheckedTile<'_>) -> Option<RawProblem> {
    if tile.opens.is_none() || tile.slot.side().is_some() {
        return None;
    }
    let message = format!("`{}` is not a wall, so it cannot be a door", tile.name);
    Some(at.key("opens").warning(message).with_value("Make it no door", None))
}

fn wall_that_spins(CheckedTile { tile, entry, at, .. }: &CheckedTile<'_>) -> Option<RawProblem> {
    if !entry.spin || tile.slot.side().is_none() {
        return None;
    }
    let message = format!("`spin` is ignored, since `{}` is a wall and faces the side that it is on", tile.name);
    Some(at.key("spin").warning(message).with_value("Remove it", None))
}

fn facing_given_twice(CheckedTile { entry, at, .. }: &CheckedTile<'_>) -> Option<RawProblem> {
    let mut seen = BTreeSet::new();
    for (index, facing) in entry.sprite.as_ref()?.facings.iter().enumerate() {
        if !seen.insert(Orient::new(facing.turn.0, facing.mirror).number()) {
            let problem = at.key("sprite").key("facings").index(index);
            let problem = problem.warning("this facing is ignored, since an earlier one is turned the same way");
            return Some(problem.with_value("Remove it", None));
        }
    }
    None
}

fn art_against_shape(catalogue: &Catalogue, tile: &Tile, at: &KeyPath) -> Option<RawProblem> {
    let wrong = catalogue.disagreement(&tile.name)?;
    let unseen = wrong & tile.shape;
    let unfelt = wrong & !tile.shape;
    let fits = catalogue.better_shape(&tile.name)?;
    let advice = match &fits {
        Edit::Set { value: Some(shape), .. } => format!("the shape {shape} fits").replace('"', "`"),
        _ => "no shape in the library fits".into(),
    };
    let first = wrong.voxels().next()?;
    let message = format!(
        "the art of `{}` disagrees with its shape, first at voxel {},{},{}: {} solid voxels show nothing, and {} open ones look solid; {advice}",
        tile.name,
        first.x,
        first.y,
        first.z,
        unseen.count(),
        unfelt.count()
    );
    Some(at.key("shape").warning(message).with_fix("Fit the shape to the art", fits))
}

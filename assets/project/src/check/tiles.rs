//! What can be wrong with a tile.

use loftworks_voxel::Tile;

use crate::problem::{Fault, Spot};
use crate::{Catalogue, Edit, Kind};

type Validator = fn(&Catalogue, &Tile, &Spot) -> Option<Fault>;

pub(super) const VALIDATORS: [Validator; 3] = [looping_chain, unbreakable_chain, door_that_is_no_wall];

fn looping_chain(catalogue: &Catalogue, tile: &Tile, spot: &Spot) -> Option<Fault> {
    let tiles = &catalogue.kit().tiles;
    let mut chain =
        std::iter::successors(Some(tile), |stage| tiles.get(stage.destroyed.as_ref()?)).skip(1).take(tiles.len());
    chain.any(|stage| stage.name == tile.name).then(|| {
        spot.key("destroyed")
            .warning(format!("the destruction chain of `{}` leads back to it, so it never goes away", tile.name))
            .with_fix("End the chain here", Edit::unset(Kind::Tile.named(&tile.name), "destroyed"))
    })
}

fn unbreakable_chain(_: &Catalogue, tile: &Tile, spot: &Spot) -> Option<Fault> {
    (tile.destroyed.is_some() && tile.health.is_none()).then(|| {
        spot.key("destroyed")
            .warning(format!(
                "`{}` has no `health`, so it is invulnerable and never becomes its `destroyed` tile",
                tile.name
            ))
            .with_fix("Give it 50 health", Edit::set(Kind::Tile.named(&tile.name), "health", 50))
    })
}

fn door_that_is_no_wall(_: &Catalogue, tile: &Tile, spot: &Spot) -> Option<Fault> {
    (tile.opens.is_some() && tile.slot.side().is_none()).then(|| {
        spot.key("opens")
            .warning(format!("`{}` is not a wall, so it cannot be a door", tile.name))
            .with_fix("Make it no door", Edit::unset(Kind::Tile.named(&tile.name), "opens"))
    })
}

pub(super) fn art_against_shape(catalogue: &Catalogue, tile: &Tile, spot: &Spot) -> Option<Fault> {
    let wrong = catalogue.disagreement(&tile.name)?;
    let (unseen, unfelt) = (wrong & tile.shape, wrong & !tile.shape);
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
    Some(spot.key("shape").warning(message).with_fix("Fit the shape to the art", fits))
}

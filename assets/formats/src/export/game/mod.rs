//! A sprite atlas and JSON, for a game that has its own engine.

mod schema;

use std::path::Path;

use glam::IVec3;
use loftworks_assets::{Error, Sprite};
use loftworks_voxel::{Cell, DamageType, Map, Medium, Orient, Point, Seed, Tile, TileId, Voxel};

use super::atlas::Atlas;
use super::{Exported, Subject, cannot_encode, to_png};

const FORMAT: u32 = 1;
const IMAGE: &str = "atlas.png";
const RAYS: usize = 600;
/// How many cells a test ray may run along each axis.
const RAY_REACH: IVec3 = IVec3::new(10, 10, 2);

pub(super) fn export(subject: Subject<'_>, folder: &Path) -> Result<Exported, Error> {
    let map = subject.map;
    let sprites: Vec<_> = map.tiles().iter().flat_map(|(id, _)| Orient::ALL.map(|orient| (id, orient))).collect();
    let atlas = Atlas::new(subject, &sprites)?;
    let part = |(place, part): (loftworks_voxel::Place, loftworks_voxel::Part)| schema::Part {
        cell: place.cell.vector().into(),
        slot: place.slot.name(),
        tile: part.tile.index(),
        orient: part.orient.number(),
        damage: part.damage,
    };
    let markers =
        map.markers.iter().map(|one| schema::Marker { kind: one.kind.name(), cell: one.cell.vector().into() });
    let sections = map.layout.iter().map(|one| schema::Section {
        name: &one.section,
        cell: [one.at[0], one.at[1], one.level],
        orient: one.orient.number(),
    });
    let document = schema::GameMap {
        format: FORMAT,
        size: map.size().vector().into(),
        cell_units: Cell::UNITS.into(),
        location: map.origin.as_ref().map(|origin| origin.location.as_str()),
        seed: map.origin.as_ref().map(|origin| origin.seed.to_string()),
        atlas: schema::Atlas {
            image: IMAGE,
            frame: atlas.frame.into(),
            origin: (atlas.inset + Sprite::ORIGIN).into(),
            east: [16, 8],
            south: [-16, 8],
            up: [0, -Cell::HEIGHT],
        },
        tiles: map.tiles().iter().map(|(id, tile)| describe(subject, &atlas, id, tile)).collect(),
        parts: subject.parts_in_draw_order().into_iter().map(part).collect(),
        markers: markers.collect(),
        sections: sections.collect(),
        rays: test_rays(map),
    };
    let schema = serde_json::to_vec_pretty(&schemars::schema_for!(schema::GameMap)).map_err(cannot_encode)?;
    Ok(Exported::of([
        (folder.join("game.json"), serde_json::to_vec(&document).map_err(cannot_encode)?),
        (folder.join("game.schema.json"), schema),
        (folder.join(IMAGE), to_png(&atlas.picture)?),
    ]))
}

fn describe<'a>(subject: Subject<'a>, atlas: &Atlas, id: TileId, tile: &'a Tile) -> schema::Tile<'a> {
    let tiles = subject.map.tiles();
    let position = |name: &Option<String>| tiles.id(name.as_ref()?).map(TileId::index);
    let damage_name =
        |kind: DamageType| subject.catalogue.damage_type_name(kind).map_or_else(|| kind.0.to_string(), str::to_owned);
    schema::Tile {
        name: &tile.name,
        slot: tile.slot.name(),
        tags: subject.catalogue.tags(&tile.name),
        shapes: Orient::ALL.map(|orient| format!("{:016x}", orient.shape(tile.shape).bits())),
        sprites: std::array::from_fn(|orient| atlas.corner(id.index() * Orient::ALL.len() + orient).into()),
        stops_shots: tile.stops(Medium::Shot),
        stops_sight: tile.stops(Medium::Sight),
        health: tile.health,
        takes: tile.takes.iter().map(|(&kind, &percent)| (damage_name(kind), percent)).collect(),
        destroyed: position(&tile.destroyed),
        rubble: tiles.rubble(id).map(TileId::index),
        explosive: tile.explosive.as_ref().map(|blast| schema::Blast {
            power: blast.power,
            radius: blast.radius,
            damage_type: damage_name(blast.damage_type),
        }),
        support: schema::Support { supportive: tile.supportive, span: tile.span, anchored: tile.anchored },
        movement: schema::Movement {
            passable: tile.is_passable(),
            cost: tile.walking_cost(),
            height: tile.height,
            ladder: tile.ladder,
            opens: position(&tile.opens),
        },
    }
}

/// Half of them run between voxel corners, along the faces and edges where ports go wrong.
fn test_rays(map: &Map) -> Vec<schema::Ray> {
    let (mut dice, extent) = (Seed(0).dice("test rays"), map.size().vector() * Cell::UNITS);
    let ray = |index: usize| {
        let mut between = |low: IVec3, high: IVec3| {
            let point = IVec3::from([0, 1, 2].map(|axis| dice.between(low[axis], high[axis])));
            if index.is_multiple_of(2) { point } else { point / Voxel::UNITS * Voxel::UNITS }
        };
        let from = between(IVec3::ZERO, extent.min(extent.with_z(2 * Cell::UNITS.z)));
        let reach = RAY_REACH * Cell::UNITS;
        let to = between((from - reach).max(IVec3::ZERO), (from + reach).min(extent));
        let [shot, sight] = [Medium::Shot, Medium::Sight].map(|medium| {
            let hit = map.trace_as(medium, Point::from(from), Point::from(to))?;
            Some(schema::Hit { t: hit.t, voxel: hit.voxel.vector().into() })
        });
        schema::Ray { from: from.into(), to: to.into(), shot, sight }
    };
    (0..RAYS).map(ray).filter(|ray| ray.from != ray.to).collect()
}

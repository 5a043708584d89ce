//! A sprite atlas and JSON, for a game that has its own engine.

mod data;
mod schema;

use std::path::Path;

use glam::IVec3;
use loftworks_assets::Sprite;
use loftworks_voxel::{
    Cell, DamageType, Dice, Direction, Group, Map, Medium, Orient, Point, Seed, Tile, TileId, Voxel,
};

pub(super) use self::data::{GameEntity, GamePlaced};
use self::schema::{
    GameAtlas, GameBlast, GameGroup, GameHit, GameMap, GameMarker, GameMovement, GameParts, GamePlace, GameRay,
    GameSection, GameSupport, GameTile,
};
use super::atlas::Atlas;
use super::encode::encode;
use super::{ExportError, Exported, MapWithArt, whole_groups};

/// The keys of the tile fields that it writes.
#[rustfmt::skip]
pub(super) const FIELDS: &[&str] = &[
    "shape", "art", "sprite", "slot", "tags", "see_through", "foliage", "health", "material", "destroyed", "rubble",
    "explosive", "supportive", "span", "anchored", "height", "passable", "cost", "opens", "ladder", "properties",
];

const FORMAT: u32 = 1;
const IMAGE: &str = "atlas.png";
const RAYS: usize = 600;
/// How many cells a test ray may run along each axis.
const RAY_REACH: IVec3 = IVec3::new(10, 10, 2);

pub(super) fn export(source: &MapWithArt<'_>, folder: &Path) -> Result<Exported, ExportError> {
    let map = source.map;
    let sprites: Vec<_> = map.tiles().iter().flat_map(|(id, _)| Orient::ALL.map(|orient| (id, orient))).collect();
    let atlas = Atlas::new(source, &sprites)?;
    let markers = map.markers.iter().map(|one| GameMarker {
        kind: one.kind.name(),
        cell: one.cell.vector().into(),
        facing: one.facing.map(Direction::name),
    });
    let sections = map.layout.iter().map(|one| GameSection {
        name: &one.section,
        cell: [one.at[0], one.at[1], one.level],
        orient: one.orient.number(),
    });
    let document = GameMap {
        format: FORMAT,
        size: map.size().vector().into(),
        cell_units: Cell::UNITS.into(),
        location: map.origin.as_ref().map(|origin| origin.location.as_str()),
        seed: map.origin.as_ref().map(|origin| origin.seed.to_string()),
        atlas: GameAtlas {
            image: IMAGE,
            frame: atlas.frame.into(),
            origin: (atlas.inset + Sprite::ORIGIN * atlas.zoom).into(),
            east: [16 * atlas.zoom, 8 * atlas.zoom],
            south: [-16 * atlas.zoom, 8 * atlas.zoom],
            up: [0, -atlas.rise],
        },
        tiles: map.tiles().iter().map(|(id, tile)| describe(source, &atlas, id, tile)).collect(),
        parts: GameParts(map),
        markers: markers.collect(),
        groups: whole_groups(map).map(|(_, group)| describe_group(group)).collect(),
        sections: sections.collect(),
        entities: map.entities().iter().map(GameEntity::new).collect(),
        placed: map.placed_sections().iter().map(GamePlaced::new).collect(),
        properties: map.properties(),
        types: map.data_types(),
        rays: test_rays(map),
    };
    let json = encode(|out| Ok(serde_json::to_writer(out, &document)?))?;
    let mut schema = schemars::schema_for!(GameMap).to_value();
    data::add_types(&mut schema, map.data_types());
    let schema = encode(|out| Ok(serde_json::to_writer_pretty(out, &schema)?))?;
    let mut exported = Exported::of([
        (folder.join("game.json"), json),
        (folder.join("game.schema.json"), schema),
        (folder.join(IMAGE), atlas.to_png()?),
    ]);
    exported.notes.extend(atlas.note(source));
    Ok(exported)
}

fn describe<'a>(source: &MapWithArt<'a>, atlas: &Atlas<'_>, id: TileId, tile: &'a Tile) -> GameTile<'a> {
    let tiles = source.map.tiles();
    let position = |name: &Option<String>| tiles.id(name.as_ref()?).map(TileId::index);
    let damage_name =
        |kind: DamageType| source.catalogue.damage_type_name(kind).map_or_else(|| kind.0.to_string(), str::to_owned);
    GameTile {
        name: &tile.name,
        slot: tile.slot.name(),
        tags: source.catalogue.tags(&tile.name),
        shapes: Orient::ALL.map(|orient| format!("{:016x}", orient.shape(tile.shape).bits())),
        sprites: std::array::from_fn(|orient| atlas.corner(id.index() * Orient::ALL.len() + orient).into()),
        stops_shots: tile.stops(Medium::Shot),
        stops_sight: tile.stops(Medium::Sight),
        health: tile.health,
        takes: tile.takes.iter().map(|(&kind, &percent)| (damage_name(kind), percent)).collect(),
        destroyed: position(&tile.destroyed),
        rubble: tiles.rubble(id).map(TileId::index),
        explosive: tile.explosive.as_ref().map(|blast| GameBlast {
            power: blast.power,
            radius: blast.radius,
            damage_type: damage_name(blast.damage_type),
        }),
        support: GameSupport { supportive: tile.supportive, span: tile.span, anchored: tile.anchored },
        movement: GameMovement {
            passable: tile.is_passable(),
            cost: tile.walking_cost(),
            height: tile.height,
            ladder: tile.ladder,
            opens: position(&tile.opens),
        },
        properties: &tile.properties,
    }
}

fn describe_group(group: &Group) -> GameGroup<'_> {
    let parts = group.parts.iter().map(|(place, _)| GamePlace { cell: place.cell.into(), slot: place.slot.name() });
    GameGroup { name: &group.name, health: group.health, parts: parts.collect() }
}

/// Half of them run between voxel corners, along the faces and edges where ports go wrong.
fn test_rays(map: &Map) -> Vec<GameRay> {
    let mut dice = Seed(0).dice("test rays");
    let extent = map.size().vector() * Cell::UNITS;
    let reach = RAY_REACH * Cell::UNITS;
    let mut rays = Vec::new();
    for index in 0..RAYS {
        let grid = if index.is_multiple_of(2) { IVec3::ONE } else { Voxel::UNITS };
        let from = random_point(&mut dice, IVec3::ZERO, extent.min(extent.with_z(2 * Cell::UNITS.z)), grid);
        let to = random_point(&mut dice, (from - reach).max(IVec3::ZERO), (from + reach).min(extent), grid);
        if from != to {
            let shot = first_hit(map, Medium::Shot, from, to);
            let sight = first_hit(map, Medium::Sight, from, to);
            rays.push(GameRay { from: from.into(), to: to.into(), shot, sight });
        }
    }
    rays
}

/// A point between two corners, rounded down to a multiple of `grid`.
fn random_point(dice: &mut Dice, low: IVec3, high: IVec3, grid: IVec3) -> IVec3 {
    let x = dice.between(low.x, high.x);
    let y = dice.between(low.y, high.y);
    let z = dice.between(low.z, high.z);
    IVec3::new(x, y, z) / grid * grid
}

fn first_hit(map: &Map, medium: Medium, from: IVec3, to: IVec3) -> Option<GameHit> {
    let hit = map.trace_as(medium, Point::from(from), Point::from(to))?;
    Some(GameHit { t: hit.t, voxel: hit.voxel.vector().into() })
}

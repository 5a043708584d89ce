//! Edits of every sort, drawn at random for the property tests.

use glam::IVec3;
use loftworks_assets::{Edit, Input, Kind, NewFamily, Project, Starter, Subject, TileTemplate, Value};
use loftworks_mapgen::{
    Building, BuildingRoom, CellBox, Choice, EntityPlacement, PrefabPlacement, Sculpt, SketchChanges,
};
use loftworks_voxel::{Dice, Direction, Entity, Marker, MarkerKind, Orient, Place, Shape, Slot};

use crate::sample::*;

fn any_name(project: &Project, kind: Kind, dice: &mut Dice) -> Option<String> {
    dice.pick(&Vec::from_iter(project.catalogue().names(kind))).map(|&name| name.clone())
}

/// From a short list, so that names go missing, come back and clash.
fn short_name(dice: &mut Dice) -> String {
    format!("n{}", dice.below(12))
}

fn any_place(dice: &mut Dice) -> Option<Place> {
    Some(place(dice.between(0, 3), dice.between(0, 3), dice.between(0, 3), *dice.pick(&Slot::ALL)?))
}

fn any_value(project: &Project, input: Input, dice: &mut Dice) -> Option<Value> {
    Some(match input {
        Input::Flag => dice.chance(70).into(),
        Input::Number(least, most, _) => (least + dice.below(9) as i64).min(most).into(),
        Input::Name(kind) if dice.chance(80) => any_name(project, kind, dice)?.into(),
        Input::Name(_) | Input::Text => short_name(dice).into(),
        Input::Choice(words) => (*dice.pick(words)?).into(),
        Input::Recipe => format!("use {}\nbox 0..4 0..4 0..9 red\n", any_name(project, Kind::Tile, dice)?).into(),
        Input::List(item) => Value::Array(vec![any_value(project, *item, dice)?]),
        _ => project.starter(input, &Kind::Tile.named("")),
    })
}

pub fn random_strokes(project: &Project, subject: Subject, dice: &mut Dice) -> Option<Edit> {
    let mut changes = SketchChanges::default();
    for _ in 0..dice.between(1, 12) {
        let mut choice = Choice::tile(any_name(project, Kind::Tile, dice)?);
        choice.mirror = dice.chance(20);
        changes.parts.push((any_place(dice)?, if dice.chance(50) { Some(choice) } else { None }));
    }
    let mut marker = Marker::new(*dice.pick(MarkerKind::ALL)?, any_place(dice)?.cell);
    marker.facing = dice.pick(&Direction::ALL).copied().filter(|_| dice.chance(60));
    changes.markers = vec![(marker.cell, if dice.chance(66) { Some(marker) } else { None })];
    Some(Edit::Draw { subject, changes })
}

/// Drops, moves and adds some of its entities. What it adds may have no kind, or a value that its kind has no use for.
pub fn random_entities(project: &Project, subject: Subject, dice: &mut Dice) -> Option<Edit> {
    let mut entities = project.catalogue().drawn(&subject)?.entities.clone();
    entities.retain(|_| dice.chance(85));
    for placed in &mut entities {
        if dice.chance(25) {
            placed.entity.at = any_place(dice)?.cell;
            placed.entity.facing = *dice.pick(&Direction::ALL)?;
        }
    }
    for _ in 0..dice.below(3) {
        let mut entity = Entity::new(any_name(project, Kind::Entity, dice)?, any_place(dice)?.cell);
        if dice.chance(40) {
            entity.values.insert("radius".into(), i64::from(dice.between(0, 9)).into());
        }
        entities.insert(dice.below(entities.len() as u64 + 1) as usize, EntityPlacement::new(entity));
    }
    let mut changes = SketchChanges::default();
    changes.entities = Some(entities);
    Some(Edit::Draw { subject, changes })
}

/// Drops some of its placements, and adds one, which may well stick out or hold itself.
fn random_placements(project: &Project, subject: Subject, dice: &mut Dice) -> Option<Edit> {
    let mut placed = project.catalogue().drawn(&subject)?.placed.clone();
    placed.retain(|_| dice.chance(80));
    let mut placement = PrefabPlacement::new(any_name(project, Kind::Prefab, dice)?, any_place(dice)?.cell);
    placement.orient = *dice.pick(&Orient::ALL)?;
    placed.push(placement);
    let mut changes = SketchChanges::default();
    changes.placed = Some(placed);
    Some(Edit::Draw { subject, changes })
}

/// Paints and raises a column, or adds a room, in a family that may well be of the wrong sort.
fn random_intent(project: &Project, subject: Subject, dice: &mut Dice) -> Option<Edit> {
    let section = project.catalogue().drawn(&subject)?;
    let family = any_name(project, Kind::Family, dice)?;
    let cell = any_place(dice)?.cell;
    let mut changes = SketchChanges::default();
    if dice.chance(50) {
        let mut terrain = section.terrain.clone();
        terrain.grounds.insert([cell.x, cell.y], family.into());
        terrain.sculpt(Sculpt::Dune, &[[cell.y, cell.x]], 0, section.size);
        changes.terrain = Some(terrain);
    } else {
        let mut buildings = section.buildings.clone();
        buildings.retain(|_| dice.chance(80));
        let room = BuildingRoom::new(CellBox::between(cell, any_place(dice)?.cell));
        Building::add_room_to(&mut buildings, room, &Building::new(family));
        changes.buildings = Some(buildings);
    }
    Some(Edit::Draw { subject, changes })
}

pub fn random_edit(project: &Project, dice: &mut Dice) -> Option<Edit> {
    let kind = if dice.chance(40) { Kind::Tile } else { *dice.pick(Kind::ALL)? };
    let subject = kind.named(any_name(project, kind, dice)?);
    let tile = any_name(project, Kind::Tile, dice)?;
    let section_name = any_name(project, Kind::Section, dice)?;
    let drawn = match any_name(project, Kind::Prefab, dice) {
        Some(prefab) if dice.chance(40) => Kind::Prefab.named(prefab),
        _ => Kind::Section.named(&section_name),
    };
    let name = short_name(dice);
    let shape = Shape::from_bits(dice.below(u64::MAX));
    let field = dice.pick(kind.fields())?;
    Some(match dice.below(31) {
        0 => Edit::Create(kind.named(name)),
        1 => Edit::Duplicate { subject, name },
        2 => Edit::Rename { subject, name },
        3 => Edit::Delete(subject),
        4 => Edit::Replace { subject, with: any_name(project, kind, dice)?, within: None },
        5 => Edit::unset(subject, field.key),
        6 => Edit::OwnShape { tile, shape },
        7 => Edit::Shape { name: any_name(project, Kind::Shape, dice)?, shape },
        8 => Edit::NewTile { name, template: dice.pick(TileTemplate::ALL)?.0, colour: [90, 120, 250] },
        9 => Edit::Paint { tile, voxels: vec![(IVec3::splat(dice.between(0, 15)), Some([1, 2, 3]))] },
        10 => Edit::TurnArt { tile, orient: *dice.pick(&Orient::ALL)? },
        11 => Edit::DeriveDamage { tile },
        12 => {
            let mut section = section(project, &section_name);
            let at = any_place(dice)?;
            section.parts.retain(|(place, _)| *place != at);
            section.put(at, Choice::tile(tile));
            Edit::Section(section.into())
        }
        13 | 14 => random_strokes(project, drawn, dice)?,
        15 | 16 => random_placements(project, drawn, dice)?,
        17 | 18 => random_entities(project, drawn, dice)?,
        19 => NewFamily { name, ..NewFamily::of(dice.pick(Starter::all())?, project) }.edit(project),
        20 => Edit::CompleteChains(vec![tile]),
        21..=23 => random_intent(project, drawn, dice)?,
        _ => Edit::set(subject, field.key, any_value(project, field.input, dice)?),
    })
}

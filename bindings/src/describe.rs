//! The JSON that callers read. A key may be added, and none may change.

use loftworks_assets::{Catalogue, Kind};
use loftworks_sim::{Battle, Forecast, Objective, Offer, Outlook};
use loftworks_voxel::{DamageType, Group, Map, Place};
use serde_json::{Value, json};

pub(crate) fn project(catalogue: &Catalogue) -> Value {
    let names = |kind: Kind| catalogue.names(kind).collect::<Vec<_>>();
    let weapons =
        catalogue.names(Kind::Weapon).filter_map(|name| Some((name.clone(), json!(catalogue.weapon(name).ok()?))));
    json!({
        "locations": names(Kind::Location),
        "missions": names(Kind::Mission),
        "factions": names(Kind::Faction),
        "weapons": weapons.collect::<Value>(),
        "damage_types": catalogue.damage_types().map(|(name, DamageType(number))| (name.as_str(), number)).collect::<Value>(),
    })
}

fn place(Place { cell, slot }: Place) -> [i32; 4] {
    [cell.x, cell.y, cell.z, slot as i32]
}

pub(crate) fn map(map: &Map) -> Value {
    let group = |group: &Group| json!({ "name": group.name, "health": group.health, "places": group.parts.iter().map(|part| place(part.0)).collect::<Value>() });
    json!({
        "size": map.size(),
        "tiles": map.tiles().iter().map(|(_, tile)| tile).collect::<Vec<_>>(),
        "groups": map.groups().iter().map(group).collect::<Value>(),
        "markers": map.markers,
        "entities": map.entities(),
        "sections": map.placed_sections(),
        "layout": map.layout,
        "properties": map.properties(),
    })
}

pub(crate) fn battle(battle: &Battle) -> Value {
    let state = battle.state();
    json!({
        "map": map(state.map()),
        "mission": state.mission_name(),
        "frames": state.frames(),
        "hash": state.hash(),
        "game": state.game(),
        "units": state.units().collect::<Vec<_>>(),
        "items": state.items().collect::<Vec<_>>(),
        "clouds": state.clouds().collect::<Vec<_>>(),
    })
}

fn objective(objective: &Objective) -> Value {
    let steps =
        objective.steps.iter().map(|step| json!({ "what": step.what, "count": step.count, "needed": step.needed }));
    json!({
        "name": objective.name, "is_open": objective.is_open, "is_met": objective.is_met, "wins": objective.wins,
        "steps": steps.collect::<Value>(), "cells": objective.cells,
    })
}

pub(crate) fn outlook(battle: &Battle, outlook: Outlook<'_>) -> Value {
    json!({
        "frame": battle.state().frames(),
        "team": outlook.team(),
        "game": outlook.game(),
        "zone": outlook.zone(),
        "squad": outlook.squad().collect::<Vec<_>>(),
        "enemies": outlook.enemies().collect::<Vec<_>>(),
        "civilians": outlook.civilians().collect::<Vec<_>>(),
        "contacts": outlook.contacts(),
        "items": outlook.items().collect::<Vec<_>>(),
        "clouds": outlook.clouds().collect::<Vec<_>>(),
        "watched": outlook.watched_cells(),
        "objectives": battle.state().objectives(outlook.team()).iter().map(objective).collect::<Value>(),
    })
}

pub(crate) fn offer(outlook: Outlook<'_>, offer: &Offer<'_>) -> Value {
    json!({
        "ability": offer.name,
        "rule": offer.ability,
        "weapon": offer.weapon.map(|(number, _)| number),
        "time": offer.time,
        "refusal": offer.refusal.as_ref().map(ToString::to_string),
        "targets": outlook.targets(offer),
    })
}

pub(crate) fn forecast(forecast: &Forecast) -> Value {
    json!({
        "path": forecast.path, "chance": forecast.chance, "rounds": forecast.rounds, "friendly": forecast.friendly,
        "obstacle": forecast.obstacle.map(|(at, share)| json!({ "place": place(at), "percent": share })),
    })
}

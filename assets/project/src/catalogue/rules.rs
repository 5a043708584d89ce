//! Turns data rows into the values that the rules use.

use std::collections::BTreeMap;

use loftworks_sim::{Armament, Mission, RuleError, Rulebook};
use loftworks_voxel::{Blast, DamageType, Weapon};

use super::index::Index;
use super::resolver::Resolver;
use crate::Kind;
use crate::document::{BlastEntry, Body, Definition, MaterialRow, NameTable, WeaponRow};
use crate::problem::{KeyPath, RawProblem};
use crate::spelling::Speller;

#[derive(Debug, Default)]
pub(super) struct Rules {
    pub rulebook: Rulebook,
    pub problems: Vec<RawProblem>,
}

/// The rulebook checks its rows against each other, so they are resolved together.
pub(super) fn resolve(index: &Index) -> Rules {
    let mut resolver = Resolver::new(index);
    let mut rulebook = Rulebook::default();
    let entities = Speller::new(index.all(Kind::Entity).map(|definition| definition.name.as_str()));
    for definition in Kind::OF_BATTLE.iter().flat_map(|&kind| index.all(kind)) {
        let name = definition.name.clone();
        match &definition.body {
            Body::Weapon(row) => rulebook.weapons.extend([(name, armament(&mut resolver, definition, row))]),
            Body::Ability(row) => rulebook.abilities.extend([(name, (**row).clone())]),
            Body::Unit(row) => rulebook.units.extend([(name, (**row).clone())]),
            Body::Faction(row) => rulebook.factions.extend([(name, (**row).clone())]),
            Body::Item(row) => rulebook.items.extend([(name, (**row).clone())]),
            Body::Mission(row) => {
                rulebook.missions.extend([(name, mission(&mut resolver, definition, row, &entities))])
            }
            _ => {}
        }
    }
    let mut problems = resolver.finish().problems;
    problems.extend(rulebook.resolve().into_iter().filter_map(|error| problem_from(index, error)));
    Rules { rulebook, problems }
}

fn problem_from(index: &Index, RuleError { path, message, unknown, .. }: RuleError) -> Option<RawProblem> {
    let [table, row, key] = path;
    let kind = *Kind::ROWS.iter().find(|kind| kind.key() == table)?;
    let problem = index.exact(kind, &row)?.path().key(&key).error(message);
    let Some((name, known)) = unknown else { return Some(problem) };
    Some(match kind.named_by(&[key.as_str().into()]) {
        Some(named) => RawProblem { missing: Some(Box::new(NameTable::from(named).name(&name))), ..problem },
        None => problem.suggesting(None, &name, &Speller::new(known.iter().map(String::as_str))),
    })
}

fn mission(resolver: &mut Resolver<'_>, definition: &Definition, row: &Mission, known: &Speller<'_>) -> Mission {
    let mut mission = row.clone();
    for (key, kind) in mission.entity_kinds() {
        match resolver.get(Kind::Entity, kind) {
            Some(found) => kind.clone_from(&found.name),
            // A project need not have every kind that its missions can use, so only a near miss is told.
            None if known.nearest(kind, None).is_some() => {
                let problem = definition.path().key(key).warning(format!("there is no entity kind `{kind}`"));
                resolver.report(problem.suggesting(None, kind, known));
            }
            None => {}
        }
    }
    mission
}

fn armament(resolver: &mut Resolver<'_>, definition: &Definition, row: &WeaponRow) -> Armament {
    let at = definition.path();
    let damage_type = damage_type(resolver, &row.damage_type, &at.key("damage_type"));
    let mut weapon = Weapon::new(&definition.name, row.power, damage_type);
    weapon.range = row.range.unwrap_or(weapon.range);
    weapon.rounds = row.rounds.map_or(weapon.rounds, u8::from);
    weapon.spread = row.spread;
    weapon.thrown = row.thrown;
    weapon.blast = row.blast.as_ref().map(|entry| blast(resolver, entry, &at.key("blast")));
    let mut armament = Armament::new(weapon);
    armament.magazine = row.magazine.map_or(armament.magazine, u8::from);
    armament.spares = row.spares;
    armament.smoke = row.smoke;
    armament.variance = row.variance;
    armament.noise = row.noise;
    armament.look = row.look.clone();
    armament.was = row.was.clone();
    armament.abilities = row.abilities.clone();
    armament
}

pub(super) fn blast(resolver: &mut Resolver<'_>, entry: &BlastEntry, at: &KeyPath) -> Blast {
    if entry.radius > Blast::MAX_RADIUS {
        let problem = at.key("radius").error(format!("a blast's radius is at most {} cells", Blast::MAX_RADIUS));
        resolver.report(problem.with_value("Use the largest", Some(Blast::MAX_RADIUS.into())));
    }
    let damage_type = damage_type(resolver, &entry.damage_type, &at.key("damage_type"));
    Blast::new(entry.power, entry.radius.min(Blast::MAX_RADIUS), damage_type)
}

pub(super) fn check_material(resolver: &mut Resolver<'_>, definition: &Definition, row: &MaterialRow) {
    for name in row.takes.keys() {
        damage_type(resolver, name, &definition.path().key("takes").key(name));
    }
}

/// The percentage that a tile's material takes of each damage type.
pub(super) fn takes(resolver: &mut Resolver<'_>, material: &str, tile: &KeyPath) -> BTreeMap<DamageType, u16> {
    let mut takes = BTreeMap::new();
    if let Some(Definition { body: Body::Material(row), .. }) =
        resolver.follow(Kind::Material, material, || tile.key("material"))
    {
        for (name, &percent) in &row.takes {
            // The material itself reports one that is missing.
            let id = resolver.get(Kind::DamageType, name).and_then(Definition::id);
            takes.insert(DamageType(id.unwrap_or(0)), percent);
        }
    }
    takes
}

fn damage_type(resolver: &mut Resolver<'_>, name: &str, at: &KeyPath) -> DamageType {
    DamageType(resolver.follow(Kind::DamageType, name, || at.clone()).and_then(Definition::id).unwrap_or(0))
}

//! Turns data rows into the values that the rules use.

use std::collections::BTreeMap;

use loftworks_sim::{Armament, RuleError, Rulebook};
use loftworks_voxel::{Blast, DamageType, Weapon};

use super::gather::Gathered;
use crate::Kind;
use crate::document::BlastEntry;
use crate::problem::{Fault, Spot};

pub(super) fn resolve(all: &Gathered<'_>, faults: &mut Vec<Fault>) -> Rulebook {
    let mut rules = all.rulebook.clone();
    for (name, row, spot) in all.weapons.iter() {
        let mut weapon =
            Weapon::new(name, row.power, damage_type(all, &row.damage_type.name, &spot.key("damage_type"), faults));
        weapon.range = row.range.unwrap_or(weapon.range);
        weapon.rounds = row.rounds.map_or(weapon.rounds, u8::from);
        (weapon.spread, weapon.thrown) = (row.spread, row.thrown);
        weapon.blast = row.blast.as_ref().map(|entry| blast(all, entry, &spot.key("blast"), faults));
        let mut armament = Armament::new(weapon);
        armament.magazine = row.magazine.map_or(armament.magazine, u8::from);
        (armament.spares, armament.smoke) = (row.spares, row.smoke);
        (armament.was, armament.abilities) = (row.was.clone(), row.abilities.clone());
        rules.weapons.insert(name.clone(), armament);
    }
    for RuleError { path: [key, name, field], message, unknown, .. } in rules.resolve() {
        let Some(kind) = Kind::ROWS.iter().find(|kind| kind.key() == key) else { continue };
        let fault = all.index[kind].spot(&name).cloned().unwrap_or_default().key(&field).error(message);
        match unknown {
            Some(_) if all.weapons.incomplete => {}
            Some((name, known)) => faults.push(fault.suggesting(kind.named_by(&[field]), &name, known.iter())),
            None => faults.push(fault),
        }
    }
    rules
}

pub(super) fn blast(all: &Gathered<'_>, entry: &BlastEntry, spot: &Spot, faults: &mut Vec<Fault>) -> Blast {
    if entry.radius > Blast::MAX_RADIUS {
        let fault = spot.key("radius").error(format!("a blast's radius is at most {} cells", Blast::MAX_RADIUS));
        faults.push(fault.with_value("Use the largest", Some(Blast::MAX_RADIUS.into())));
    }
    Blast::new(
        entry.power,
        entry.radius.min(Blast::MAX_RADIUS),
        damage_type(all, &entry.damage_type.name, &spot.key("damage_type"), faults),
    )
}

/// For each material, the percentage that it takes of each damage type.
pub(super) type Takes<'a> = BTreeMap<&'a String, BTreeMap<DamageType, u16>>;

pub(super) fn takes<'a>(all: &'a Gathered<'_>, faults: &mut Vec<Fault>) -> Takes<'a> {
    let mut takes = Takes::new();
    for (material, row, spot) in all.materials.iter() {
        let share =
            |(name, &percent): (&String, &u16)| (damage_type(all, name, &spot.key("takes").key(name), faults), percent);
        takes.insert(material, row.takes.iter().map(share).collect());
    }
    takes
}

fn damage_type(all: &Gathered<'_>, name: &str, spot: &Spot, faults: &mut Vec<Fault>) -> DamageType {
    DamageType(all.damage_types.resolve(name, || spot.clone(), faults).map_or(0, |row| row.id))
}

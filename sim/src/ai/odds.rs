//! Quick estimates, for choosing among hundreds of shots and cells.

use loftworks_voxel::{Body, Map, Medium, Point, Stance};

use crate::forecast::spread_as_held;
use crate::{Offer, UnitType};

/// Half a body's width and height as they appear to a round, in world units.
const HALF_BODY: [i64; 2] = [72, 135];

/// The percentage of rounds that hit a body in the open. A round's stray on each axis is the sum of two even rolls.
pub(super) fn hit_percent(distance: i64, spread: u16) -> i32 {
    let stray = (distance * i64::from(spread) / 1000).max(1);
    let [across, up] = HALF_BODY.map(|half| 100 - (100 - 100 * half.min(stray) / stray).pow(2) / 100);
    (across * up / 100) as i32
}

/// 0, 50 or 100, by the target's head and hips.
pub(super) fn open_percent(map: &Map, from: Point, target: &[Point; Body::POINTS]) -> i32 {
    target[1..3].iter().map(|&point| if map.blocked(Medium::Shot, from, point) { 0 } else { 50 }).sum()
}

/// Whether most of an offer's rounds would hit a body in the open.
/// A target that cannot shoot back is worth no worse shot, since ammunition runs out.
pub(super) fn mostly_hits(offer: &Offer<'_>, shooter: &UnitType, stance: Stance, distance: i64) -> bool {
    let Some((_, armament)) = offer.weapon else { return false };
    let Some((_, spread)) = offer.ability.fire() else { return false };
    hit_percent(distance, spread_as_held(&armament.weapon, shooter, stance, spread)) >= 50
}

/// The damage to be expected from one use of an offer on a body in the open, before any blast.
pub(super) fn expected_damage(
    offer: &Offer<'_>,
    shooter: &UnitType,
    stance: Stance,
    distance: i64,
    armour: u16,
) -> i32 {
    let Some((_, armament)) = offer.weapon else { return 0 };
    let Some((shots, spread)) = offer.ability.fire() else { return 0 };
    let weapon = &armament.weapon;
    let power = weapon.power.saturating_sub(armour.into()).min(1000) as i32;
    let rounds = (i32::from(shots) * i32::from(weapon.rounds)).min(1000);
    rounds * power * hit_percent(distance, spread_as_held(weapon, shooter, stance, spread)) / 100
}

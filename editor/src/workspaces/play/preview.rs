//! What a click on the battle's map would do, and what is likely to come of it.

use loftworks_sim::{
    Action, Forecast, ItemId, Offer, Order, Outlook, Phase, Prospect, Refusal, Target, TargetStyle, Unit, UnitId,
};
use loftworks_voxel::{Cell, Direction, Point};

use super::session::BattleSession;
use crate::theme;

/// One of the things that a unit can do.
#[derive(Clone, PartialEq, Eq)]
pub struct AbilityKey {
    name: String,
    /// A position among the unit's weapons, or None for what it does without one.
    pub weapon: Option<usize>,
}

impl AbilityKey {
    pub fn of(offer: &Offer<'_>) -> Self {
        Self { name: offer.name.to_owned(), weapon: offer.weapon.map(|(index, _)| index) }
    }
}

#[derive(Clone, Copy, Default)]
pub struct UnderPointer {
    pub unit: Option<UnitId>,
    pub item: Option<ItemId>,
    /// Where a unit would stand.
    pub footing: Option<Cell>,
    /// Where a shot would be aimed.
    pub spot: Option<Point>,
}

pub struct ActionPreview {
    /// How many frames the battle had when it was worked out.
    frames: usize,
    action: Action,
    pub result: Result<ExpectedResult, Refusal>,
}

pub struct ExpectedResult {
    pub caption: String,
    pub walk: Vec<Cell>,
    pub forecast: Option<Forecast>,
    pub blast_radius: Option<u8>,
    /// The cell that a move ends on, and what the unit would have there.
    pub prospect: Option<(Cell, Prospect)>,
}

fn is_thrown(offer: &Offer<'_>) -> bool {
    offer.weapon.is_some_and(|(_, armament)| armament.weapon.thrown)
}

/// The attack that a click on an enemy makes when none is chosen.
pub fn usual_attack<'a>(offers: &'a [Offer<'a>]) -> Option<&'a Offer<'a>> {
    offers
        .iter()
        .filter(|offer| offer.ability.fire().is_some())
        .min_by_key(|offer| (is_thrown(offer), offer.refusal.is_some()))
}

fn target(outlook: Outlook<'_>, unit: &Unit, offer: &Offer<'_>, pointed: UnderPointer) -> Option<Target> {
    let someone = pointed.unit.map(Target::Unit);
    let something = pointed.item.map(Target::Item);
    match offer.ability.target {
        TargetStyle::Walk => pointed.footing.map(Target::Cell),
        TargetStyle::Direction | TargetStyle::Door => {
            let cell = pointed.footing.or(pointed.spot.map(Point::cell))?;
            Direction::towards((cell.vector() - unit.cell.vector()).with_z(0)).map(Target::Direction)
        }
        TargetStyle::Aim if is_thrown(offer) => {
            someone.or(pointed.footing.map(|cell| Target::Point(outlook.map().landing_point(cell))))
        }
        TargetStyle::Aim => someone.or(something).or(pointed.spot.map(Target::Point)),
        TargetStyle::Enemy | TargetStyle::Ally => someone,
        TargetStyle::Item => something,
        _ => Some(Target::None),
    }
}

impl BattleSession {
    /// The left button walks, attacks or uses the chosen ability, and the right one turns.
    pub fn action_for_click(&self, pointed: UnderPointer, is_right_button: bool) -> Option<Action> {
        if self.order_refusal().is_some() {
            return None;
        }
        let state = self.battle.state();
        let unit = state.unit(self.selected?)?;
        let is_friend = pointed.unit.and_then(|other| state.unit(other)).is_some_and(|other| other.team == unit.team);
        if state.game().phase == Phase::Before {
            if is_friend || is_right_button {
                return None;
            }
            return Some(Action::Deploy(unit.id, pointed.footing?));
        }
        let outlook = self.battle.outlook();
        let offers = outlook.offers(unit.id);
        let is_target = pointed.item.and_then(|item| state.item(item)).is_some_and(|item| item.is_target());
        let offer = if is_right_button {
            offers.iter().find(|offer| offer.ability.target == TargetStyle::Direction)?
        } else if let Some(chosen) = &self.chosen_ability {
            offers.iter().find(|offer| AbilityKey::of(offer) == *chosen)?
        } else if is_friend {
            return None;
        } else if pointed.unit.is_some() || is_target {
            usual_attack(&offers)?
        } else {
            offers.iter().find(|offer| offer.ability.target == TargetStyle::Walk)?
        };
        Some(Action::Use(offer.order(target(outlook, unit, offer, pointed)?)))
    }

    pub fn is_aiming_a_gun(&self) -> bool {
        let offers = self.selected.map(|unit| self.battle.outlook().offers(unit)).unwrap_or_default();
        let mut chosen = offers.iter().filter(|offer| self.chosen_ability == Some(AbilityKey::of(offer)));
        chosen.any(|offer| offer.ability.fire().is_some() && !is_thrown(offer))
    }

    /// Works a preview out only when the pointer has come to mean something else.
    pub fn update_preview(&mut self, action: Option<Action>) {
        let Some(action) = action else {
            self.preview = None;
            return;
        };
        let frames = self.battle.state().frames();
        if self.preview.as_ref().is_none_or(|preview| preview.frames != frames || preview.action != action) {
            let result = expected_result(self.battle.outlook(), &action);
            self.preview = Some(ActionPreview { frames, action, result });
        }
    }
}

fn expected_result(outlook: Outlook<'_>, action: &Action) -> Result<ExpectedResult, Refusal> {
    let checked = outlook.check(action.clone())?;
    let walk = checked.path().iter().map(|step| step.to).collect();
    let mut expected =
        ExpectedResult { caption: String::new(), walk, forecast: None, blast_radius: None, prospect: None };
    if let Action::Deploy(_, cell) = *action {
        expected.prospect = Some((cell, outlook.prospect(cell)));
    }
    let Action::Use(order) = action else { return Ok(expected) };
    expected.caption = format!("{} time", checked.time());
    if let Target::Cell(cell) = order.target {
        let prospect = outlook.prospect(cell);
        if !prospect.targets.is_empty() {
            expected.caption += &format!("\nA shot at {}", enemies(prospect.targets.len()));
        }
        if !prospect.threats.is_empty() {
            expected.caption += &format!("\nOpen to {}", enemies(prospect.threats.len()));
        }
        expected.prospect = Some((cell, prospect));
    }
    if let Some(offer) = attack_of(outlook, order) {
        let forecast = outlook.forecast(order)?;
        expected.caption = attack_caption(outlook, &offer, &forecast, &expected.caption);
        expected.forecast = Some(forecast);
        expected.blast_radius = offer.weapon.and_then(|(_, armament)| {
            armament.weapon.blast.map(|blast| blast.radius).or(armament.smoke.map(|smoke| smoke.radius))
        });
    }
    Ok(expected)
}

fn enemies(count: usize) -> String {
    if count == 1 { "1 enemy".into() } else { format!("{count} enemies") }
}

/// The ability that an order uses, if it fires.
fn attack_of<'a>(outlook: Outlook<'a>, order: &Order) -> Option<Offer<'a>> {
    let key = AbilityKey { name: order.ability.clone(), weapon: order.weapon };
    outlook.offers(order.unit).into_iter().find(|offer| AbilityKey::of(offer) == key && offer.ability.fire().is_some())
}

fn attack_caption(outlook: Outlook<'_>, offer: &Offer<'_>, forecast: &Forecast, cost: &str) -> String {
    let rounds = if forecast.rounds > 1 { format!(" × {}", forecast.rounds) } else { String::new() };
    let mut caption = format!("{}: {}%{rounds}, {cost}", theme::words(offer.name), forecast.chance);
    if let Some((place, share)) = forecast.obstacle
        && let Some(tile) = outlook.map().tile(place)
    {
        caption += &format!("\n{} stops {share}%", theme::words(&theme::tile_name(&tile.name)));
    }
    if forecast.friendly > 0 {
        caption += &format!("\n{}% hit your own side", forecast.friendly);
    }
    caption
}

//! What a click on the battle's map would do, and what is likely to come of it.

use loftworks_sim::{Action, Forecast, ItemId, Offer, Outlook, Phase, Target, TargetStyle, Unit, UnitId};
use loftworks_voxel::{Cell, Direction, Point};

use super::fight::Fight;
use crate::theme;

/// A position among a unit's weapons, or None for what it does without one.
pub type Weapon = Option<usize>;

/// What is under the pointer.
#[derive(Clone, Copy, Default)]
pub struct Pointed {
    pub unit: Option<UnitId>,
    pub item: Option<ItemId>,
    pub footing: Option<Cell>,
    pub spot: Option<Point>,
}

pub struct Preview {
    frames: usize,
    pub action: Action,
    /// An error says why it is refused.
    pub plan: Result<PlannedOrder, String>,
}

pub struct PlannedOrder {
    pub caption: String,
    pub walk: Vec<Cell>,
    pub forecast: Option<Forecast>,
    pub blast: Option<u8>,
}

pub fn key(offer: &Offer<'_>) -> (String, Weapon) {
    (offer.name.to_owned(), offer.weapon.map(|(index, _)| index))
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

fn target(outlook: Outlook<'_>, unit: &Unit, offer: &Offer<'_>, pointed: Pointed) -> Option<Target> {
    let way = pointed
        .footing
        .or(pointed.spot.map(Point::cell))
        .and_then(|cell| Direction::towards((cell.vector() - unit.cell.vector()).with_z(0)));
    let (someone, something) = (pointed.unit.map(Target::Unit), pointed.item.map(Target::Item));
    match offer.ability.target {
        TargetStyle::Walk => pointed.footing.map(Target::Cell),
        TargetStyle::Direction | TargetStyle::Door => way.map(Target::Direction),
        TargetStyle::Aim if is_thrown(offer) => {
            someone.or(pointed.footing.map(|cell| Target::Point(outlook.map().landing_point(cell))))
        }
        TargetStyle::Aim => someone.or(something).or(pointed.spot.map(Target::Point)),
        TargetStyle::Enemy | TargetStyle::Ally => someone,
        TargetStyle::Item => something,
        _ => Some(Target::None),
    }
}

impl Fight {
    /// The left button walks, attacks or uses the chosen ability, and the right one turns.
    pub fn action(&self, pointed: Pointed, is_right: bool) -> Option<Action> {
        let (state, outlook) = (self.battle.state(), self.battle.outlook());
        let unit = state.unit(self.selected?).filter(|_| self.hindrance().is_none())?;
        let is_friend = pointed.unit.and_then(|other| state.unit(other)).is_some_and(|other| other.team == unit.team);
        if state.game().phase == Phase::Before {
            return pointed.footing.filter(|_| !is_friend && !is_right).map(|cell| Action::Deploy(unit.id, cell));
        }
        let offers = outlook.offers(unit.id);
        let styled = |style| offers.iter().find(|offer| offer.ability.target == style);
        let is_target = pointed.item.and_then(|item| state.item(item)).is_some_and(|item| item.is_target());
        let offer = match &self.armed {
            _ if is_right => styled(TargetStyle::Direction),
            Some(armed) => offers.iter().find(|offer| key(offer) == *armed),
            None if is_friend => None,
            None if pointed.unit.is_some() || is_target => usual_attack(&offers),
            None => styled(TargetStyle::Walk),
        }?;
        Some(Action::Use(offer.order(target(outlook, unit, offer, pointed)?)))
    }

    /// Works a preview out only when the pointer has come to mean something else.
    pub fn foresee(&mut self, action: Option<Action>) {
        let frames = self.battle.state().frames();
        self.preview.take_if(|preview| preview.frames != frames || Some(&preview.action) != action.as_ref());
        if let (None, Some(action)) = (&self.preview, action) {
            self.preview = Some(Preview { frames, plan: self.plan(&action), action });
        }
    }

    fn plan(&self, action: &Action) -> Result<PlannedOrder, String> {
        let outlook = self.battle.outlook();
        let checked = outlook.check(action.clone()).map_err(theme::sentence)?;
        let mut plan = PlannedOrder {
            caption: String::new(),
            walk: checked.path().iter().map(|step| step.to).collect(),
            forecast: None,
            blast: None,
        };
        let Action::Use(order) = action else { return Ok(plan) };
        let offer =
            outlook.offers(order.unit).into_iter().find(|offer| key(offer) == (order.ability.clone(), order.weapon));
        plan.caption = format!("{} time", checked.time());
        if let Some(offer) = offer.filter(|offer| offer.ability.fire().is_some()) {
            let forecast = outlook.forecast(order).map_err(theme::sentence)?;
            let rounds = if forecast.rounds > 1 { format!(" × {}", forecast.rounds) } else { String::new() };
            plan.caption = format!("{}: {}%{rounds}, {}", theme::words(offer.name), forecast.chance, plan.caption);
            if let Some((tile, share)) =
                forecast.obstacle.and_then(|(place, share)| Some((outlook.map().tile(place)?, share)))
            {
                plan.caption += &format!("\n{} stops {share}%", tile.name);
            }
            if forecast.friendly > 0 {
                plan.caption += &format!("\n{}% hit your own side", forecast.friendly);
            }
            plan.blast = offer.weapon.and_then(|(_, armament)| {
                armament.weapon.blast.map(|blast| blast.radius).or(armament.smoke.map(|smoke| smoke.radius))
            });
            plan.forecast = Some(forecast);
        }
        Ok(plan)
    }
}

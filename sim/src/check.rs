//! The one check behind the battle, the AI and the buttons. It reads only what the side knows.

use loftworks_voxel::{Body, Cell, Direction, Map, Medium, Point, Stance, Step, Weapon};

use crate::{
    Ability, Action, Condition, Context, Effect, Order, Phase, Refusal, State, Target, TargetStyle, Team, Unit, UnitId,
};

/// A context that the rules allow, which is all that [`Battle::execute`](crate::Battle::execute) takes.
#[derive(Clone, Debug)]
pub struct Checked {
    pub(crate) context: Context,
    pub(crate) plan: OrderPlan,
    pub(crate) lineage: u64,
}

/// How an order will be carried out.
#[derive(Clone, Debug, Default)]
pub(crate) struct OrderPlan {
    /// Apart from the path's.
    pub time: u32,
    pub path: Vec<Step>,
    /// Where the target is.
    pub aim: Option<Point>,
}

impl OrderPlan {
    fn total_time(&self) -> u32 {
        self.time + self.path.iter().map(|step| step.cost).sum::<u32>()
    }
}

impl Checked {
    /// What was checked.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The time units that it takes.
    pub fn time(&self) -> u32 {
        self.plan.total_time()
    }

    /// The steps of a move.
    pub fn path(&self) -> &[Step] {
        &self.plan.path
    }
}

fn require(holds: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl State {
    /// Whether a context can be carried out now.
    pub fn check(&self, context: Context) -> Result<Checked, Refusal> {
        let team = context.team;
        let phase = self.game.phase;
        require(context.frame == self.frames(), Refusal::Stale)?;
        self.may_act(team)?;
        let mut plan = OrderPlan::default();
        match &context.action {
            Action::Open => require(self.frames() == 0, Refusal::Begun)?,
            &Action::Deploy(unit, cell) => {
                require(phase == Phase::Before, Refusal::Begun)?;
                require(self.own_unit(team, unit)?.cell != cell, Refusal::AlreadyThere)?;
                require(self.start.zones[team as usize].contains(&cell), Refusal::OutsideZone)?;
            }
            Action::Use(order) => {
                self.may_order(team)?;
                plan = self.plan(team, order)?;
            }
            Action::EndTurn | Action::Concede => {}
        }
        Ok(Checked { context, plan, lineage: self.lineage })
    }

    fn may_act(&self, team: Team) -> Result<(), Refusal> {
        require(self.game.phase != Phase::After, Refusal::Over)?;
        require(team == self.game.team, Refusal::OutOfTurn(self.game.team))
    }

    /// Whether a side can give its units orders now.
    pub(crate) fn may_order(&self, team: Team) -> Result<(), Refusal> {
        self.may_act(team)?;
        require(self.game.phase == Phase::During, Refusal::NotBegun)
    }

    fn own_unit(&self, team: Team, id: UnitId) -> Result<&Unit, Refusal> {
        let unit = self.unit(id).filter(|unit| unit.team == team && !unit.is_waiting).ok_or(Refusal::NoSuchUnit)?;
        require(unit.is_up(), Refusal::Down)?;
        Ok(unit)
    }

    /// Checks an order whoever's turn it is, so that reactions meet the same rules.
    pub(crate) fn plan(&self, team: Team, order: &Order) -> Result<OrderPlan, Refusal> {
        let unit = self.own_unit(team, order.unit)?;
        let given = match order.weapon {
            None => Some(&self.kind(unit).abilities),
            weapon => self.armament(unit, weapon).map(|armament| &armament.abilities),
        };
        require(given.is_some_and(|given| given.contains(&order.ability)), Refusal::NoSuchAbility)?;
        let ability = &self.rules().abilities[&order.ability];
        self.readiness(unit, ability, order.weapon)?;
        let plan = self.aim(unit, ability, order)?;
        for &condition in &ability.conditions {
            let holds = match condition {
                Condition::Wounded => {
                    let patient = if let Target::Unit(id) = order.target { &self.units[&id] } else { unit };
                    patient.health < self.kind(patient).health.get()
                }
                Condition::Within(cells) => {
                    let cell = plan.aim.map(Point::cell).or(plan.path.last().map(|step| step.to));
                    cell.is_none_or(|cell| (cell - unit.cell).abs().max_element() <= cells.into())
                }
                _ => true,
            };
            require(holds, Refusal::Unmet(condition))?;
        }
        afford(unit, plan.total_time())?;
        Ok(plan)
    }

    /// The part of the check that needs no target.
    pub(crate) fn readiness(&self, unit: &Unit, ability: &Ability, weapon: Option<usize>) -> Result<(), Refusal> {
        let load = weapon.and_then(|weapon| unit.loads.get(weapon));
        for &condition in &ability.conditions {
            let holds = match condition {
                Condition::Standing => unit.stance == Stance::Standing,
                Condition::Kneeling => unit.stance == Stance::Kneeling,
                Condition::Reloadable => load
                    .zip(self.armament(unit, weapon))
                    .is_some_and(|(load, armament)| load.spares > 0 && load.ammo < armament.magazine),
                Condition::Wounded | Condition::Within(_) => true,
            };
            require(holds, Refusal::Unmet(condition))?;
        }
        require(load.map_or(0, |load| load.ammo) >= ability.cost.ammo, Refusal::NoAmmo)?;
        afford(unit, self.time_for(unit, ability))
    }

    pub(crate) fn time_for(&self, unit: &Unit, ability: &Ability) -> u32 {
        u32::from(ability.cost.time) + u32::from(self.kind(unit).time) * u32::from(ability.cost.percent) / 100
    }

    fn aim(&self, unit: &Unit, ability: &Ability, order: &Order) -> Result<OrderPlan, Refusal> {
        let mut plan = OrderPlan { time: self.time_for(unit, ability), ..OrderPlan::default() };
        let weapon = self.armament(unit, order.weapon).map(|armament| &armament.weapon);
        let outlook = self.outlook(unit.team);
        match (ability.target, order.target) {
            (TargetStyle::None, Target::None) => {}
            (TargetStyle::Walk, Target::Cell(cell)) => {
                require(self.map.size().contains(cell), Refusal::OffMap)?;
                require(cell != unit.cell, Refusal::AlreadyThere)?;
                let taken = outlook.taken_cells();
                require(self.map.can_stand(cell) && !taken.contains(&cell), Refusal::NoPath)?;
                plan.path = self.map.path(unit.cell, cell, |cell| taken.contains(&cell)).ok_or(Refusal::NoPath)?;
            }
            (TargetStyle::Direction, Target::Direction(direction)) => {
                require(direction != unit.facing, Refusal::AlreadyFacing)?;
                plan.time *= unit.facing.eighths_to(direction);
            }
            (TargetStyle::Door, Target::Direction(direction)) if ability.effects.contains(&Effect::Close) => {
                require(!self.open_doors(unit.cell, direction).is_empty(), Refusal::NoOpenDoor)?;
            }
            (TargetStyle::Door, Target::Direction(direction)) => {
                require(has_door(&self.map, unit.cell, direction), Refusal::NoDoor)?;
            }
            (TargetStyle::Aim | TargetStyle::Enemy, Target::Unit(id)) => {
                let enemy = outlook.enemy(id).ok_or(Refusal::NotInView)?;
                plan.aim = Some(self.aim_at_body(unit, enemy.body(), weapon)?);
            }
            (TargetStyle::Ally, Target::Unit(id)) => {
                plan.aim = Some(self.aim_at_body(unit, self.own_unit(unit.team, id)?.body(), None)?);
            }
            (TargetStyle::Aim, Target::Item(id)) => {
                let item =
                    outlook.items().find(|item| item.id == id && item.is_target()).ok_or(Refusal::WrongTarget)?;
                plan.aim = Some(self.aim_at_body(unit, Body::standing(item.cell), weapon)?);
            }
            (TargetStyle::Aim, Target::Point(point)) => {
                require(self.map.size().contains(point.cell()), Refusal::OffMap)?;
                require(point != self.map.muzzle(unit.body()), Refusal::WrongTarget)?;
                plan.aim = Some(point);
            }
            (TargetStyle::Item, Target::Item(id)) => {
                let is_near = |cell| cell == unit.cell || self.is_one_step_away(unit.cell, cell);
                let within_reach = self.item(id).is_some_and(|item| item.is_loose() && is_near(item.cell));
                require(within_reach && self.mission().lets_collect(unit.team), Refusal::NothingToCollect)?;
            }
            _ => return Err(Refusal::WrongTarget),
        }
        if let Some(aim) = plan.aim
            && let Some(weapon) = weapon
        {
            let range = i64::from(weapon.range) * i64::from(Cell::UNITS.x);
            require(self.map.muzzle(unit.body()).distance(aim) <= range, Refusal::OutOfRange)?;
        }
        Ok(plan)
    }

    /// The most central point of a body that is open to the muzzle or, for a throw, the ground at its feet.
    fn aim_at_body(&self, unit: &Unit, body: Body, weapon: Option<&Weapon>) -> Result<Point, Refusal> {
        if weapon.is_some_and(|weapon| weapon.thrown) {
            return Ok(self.map.landing_point(body.cell));
        }
        let muzzle = self.map.muzzle(unit.body());
        self.map.exposure(Medium::Shot, muzzle, body).aim().ok_or_else(|| {
            let hit = self.map.trace(muzzle, self.map.chest(body));
            Refusal::Blocked(hit.map(|hit| hit.tile.name.clone()).unwrap_or_default())
        })
    }
}

fn afford(unit: &Unit, needed: u32) -> Result<(), Refusal> {
    require(needed <= unit.time.into(), Refusal::NoTime { needed, left: unit.time })
}

fn has_door(map: &Map, cell: Cell, direction: Direction) -> bool {
    let Some(side) = direction.side() else { return false };
    Map::edge(cell, side).into_iter().any(|place| map.tile(place).is_some_and(|wall| wall.opens.is_some()))
}

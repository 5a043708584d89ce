//! Contexts that are refused, with a reason, and change nothing.

use loftworks_sim::{Action, Context, Order, Refusal, Target, Team};
use loftworks_voxel::{Cell, Point};

use crate::scenario::{Drive, Scenario, begin, cell};

#[test]
fn refusals_and_previews_change_nothing_and_leave_the_dice_alone() {
    let mut battle = Scenario::new("S................s#.").spread(100).begin();
    let mut untouched = battle.clone();
    let (unit, enemy) = battle.pair();
    let now = battle.state().frames();
    let shot = battle.order(unit, "auto", Target::Unit(enemy));
    let own = |action| Context::new(now, Team::Attackers, action);
    let order = |unit, ability, weapon, target| own(Action::Use(Order::new(unit, ability, weapon, target)));
    let muzzle = battle.state().map().muzzle(battle.unit(unit).body());
    let cases = [
        (Context::new(now, Team::Defenders, Action::EndTurn), Refusal::OutOfTurn(Team::Attackers)),
        (Context::new(now - 1, Team::Attackers, Action::Use(shot.clone())), Refusal::Stale),
        (Context::new(now + 1, Team::Attackers, Action::EndTurn), Refusal::Stale),
        (own(Action::Open), Refusal::Begun),
        (order(unit, "walk", None, Target::Cell(cell(16, 0))), Refusal::NoTime { needed: 64, left: 60 }),
        (order(unit, "walk", None, Target::Cell(cell(19, 0))), Refusal::NoPath),
        (order(unit, "walk", None, Target::Cell(cell(0, 0))), Refusal::AlreadyThere),
        (order(unit, "walk", None, Target::Cell(Cell::new(i32::MIN, i32::MAX, 0))), Refusal::OffMap),
        (order(unit, "walk", None, Target::Unit(enemy)), Refusal::WrongTarget),
        (order(enemy, "kneel", None, Target::None), Refusal::NoSuchUnit),
        (order(unit, "fly", None, Target::None), Refusal::NoSuchAbility),
        (order(unit, "snap", None, Target::Unit(enemy)), Refusal::NoSuchAbility),
        (order(unit, "snap", Some(7), Target::Unit(enemy)), Refusal::NoSuchAbility),
        (order(unit, "snap", Some(0), Target::Point(Point::new(i32::MAX, 0, i32::MIN))), Refusal::OffMap),
        (order(unit, "snap", Some(0), Target::Point(muzzle)), Refusal::WrongTarget),
    ];
    for (context, refusal) in cases {
        assert_eq!(battle.submit(context.clone()).err(), Some(refusal), "{context:?}");
    }
    battle.outlook().forecast(&shot).unwrap();
    assert_eq!(battle.state(), untouched.state());
    assert_eq!(battle.act(Action::Use(shot.clone())), untouched.act(Action::Use(shot)));
}

#[test]
fn a_unit_that_is_down_takes_no_orders() {
    let mut battle = begin("SD..s");
    let (unit, enemy) = battle.pair();
    battle.perform(unit, "snap", Target::Unit(enemy));
    assert_eq!(battle.attempt(battle.attacker(1), "kneel", Target::None), Err(Refusal::Down));
}

#[test]
fn a_check_is_good_only_for_the_moment_and_the_branch_that_it_was_made_in() {
    let mut battle = begin("S...#s");
    let unit = battle.attacker(0);
    let mut branch = battle.clone();
    let early = battle.outlook().check(Action::EndTurn).unwrap();
    battle.walk(unit, cell(1, 0));
    branch.perform(unit, "kneel", Target::None);
    let foreign = branch.outlook().check(Action::EndTurn).unwrap();
    assert_eq!(foreign.context().frame, battle.state().frames());
    assert_eq!([early, foreign].map(|checked| battle.execute(checked).err()), [const { Some(Refusal::Stale) }; 2]);
}

#[test]
fn an_offer_that_cannot_be_taken_carries_the_refusal_that_its_order_would_get() {
    let mut battle = begin("S......s");
    let (unit, enemy) = battle.pair();
    battle.perform(unit, "aimed", Target::Unit(enemy));
    battle.walk(unit, cell(1, 0));
    let offers = battle.outlook().offers(unit);
    let aimed = offers.iter().find(|offer| offer.name == "aimed").unwrap();
    assert_eq!(aimed.refusal.as_ref().unwrap().to_string(), "it takes 30 time, and 26 is left");
    assert_eq!(battle.outlook().check(Action::Use(aimed.order(Target::Unit(enemy)))).err(), aimed.refusal);
    assert_eq!(battle.outlook().targets(aimed), []);
    assert_eq!(battle.outlook().offers(enemy), []);
}

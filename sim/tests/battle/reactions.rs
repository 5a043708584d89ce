//! Reaction fire, which interrupts a move or a shot.

use loftworks_sim::{Battle, Outcome, Target, UnitId};
use loftworks_voxel::{Cell, Direction};

use crate::scenario::{Drive, Scenario, begin, cell, wounds};

fn reactors(battle: &Battle) -> Vec<UnitId> {
    battle.history().frames().iter().filter_map(|frame| Some(frame.reaction.as_ref()?.unit)).collect()
}

#[test]
fn a_watcher_fires_before_each_step_and_pays_for_it() {
    let mut battle = begin("S.......w");
    let (unit, enemy) = battle.pair();
    assert_eq!(wounds(&battle.walk(unit, cell(2, 0))), [(unit, 40); 2]);
    assert_eq!(battle.unit(unit).cell, cell(2, 0));
    assert_eq!((battle.unit(enemy).time, battle.unit(enemy).loads[0].ammo), (30, 4));
}

#[test]
fn a_move_ends_where_the_mover_goes_down() {
    let mut battle = begin("S#S.......w");
    let unit = battle.attacker(1);
    assert!(battle.walk(unit, cell(8, 0)).contains(&Outcome::Downed { unit }));
    assert_eq!(battle.unit(unit).cell, cell(4, 0));
}

#[test]
fn a_shot_is_never_fired_if_the_reaction_puts_the_shooter_down() {
    let mut battle = Scenario::new("S#S.......w").with("unit.soldier.health = 40").begin();
    let unit = battle.attacker(1);
    let enemy = battle.defender(0);
    assert_eq!(wounds(&battle.perform(unit, "snap", Target::Unit(enemy))), [(unit, 40)]);
    assert_eq!(battle.unit(unit).loads[0].ammo, 6);
}

#[test]
fn a_shot_resumes_after_a_reaction_that_the_shooter_survives() {
    let mut battle = begin("S.......w");
    let (unit, enemy) = battle.pair();
    assert_eq!(wounds(&battle.perform(unit, "snap", Target::Unit(enemy))), [(unit, 40), (enemy, 40)]);
}

#[test]
fn a_shot_is_checked_again_and_costs_nothing_if_the_reaction_has_made_it_impossible() {
    let mut battle =
        Scenario::new("S.......w").with("ability.smoke.reaction = true\nunit.watcher.weapons = ['smoke']").begin();
    let (unit, enemy) = battle.pair();
    assert_eq!(battle.perform(unit, "snap", Target::Unit(enemy)).last(), Some(&Outcome::Interrupted { unit }));
    assert_eq!((battle.unit(unit).time, battle.unit(unit).loads[0].ammo), (60, 6));
}

#[test]
fn a_move_stops_short_of_a_floor_that_an_earlier_reaction_destroyed() {
    // On some seeds the watcher's one wild grenade breaks the bridge well ahead of the walker.
    let drawing = "#########.# #########.#\n\nS.......... ________@_w";
    let mut stopped = 0;
    for seed in 0..20 {
        let mut battle = Scenario::new(drawing)
            .with("ability.throw.reaction = true\nunit.watcher.weapons = ['grenade']")
            .with("weapon.grenade.weapon = { spread = 900, blast.power = 200 }\nunit.soldier.health = 900")
            .with("unit.watcher.health = 900")
            .seed(seed)
            .begin();
        let unit = battle.attacker(0);
        let outcomes = battle.walk(unit, Cell::new(10, 0, 1));
        if outcomes.contains(&Outcome::Interrupted { unit }) && battle.unit(unit).cell.x > 1 {
            stopped += 1;
        }
    }
    assert!(stopped > 0);
}

#[test]
fn a_unit_reacts_only_once_it_is_quicker_which_depends_on_the_time_that_each_has_left() {
    let mut battle = Scenario::new("S.........w").with("unit.soldier.reactions = 60").begin();
    let unit = battle.attacker(0);
    // The mover's 60 falls by 4 with each step, and the watcher has 50.
    assert_eq!(wounds(&battle.walk(unit, cell(3, 0))), []);
    assert_eq!(wounds(&battle.walk(unit, cell(4, 0))), [(unit, 40)]);
}

#[test]
fn the_quickest_reacts_first() {
    let mut battle = Scenario::new("......w S...... ......g").with("unit.grenadier.reactions = 70").begin();
    battle.walk(battle.attacker(0), cell(1, 1));
    assert_eq!(reactors(&battle), [battle.defender(1), battle.defender(0)]);
}

#[test]
fn a_unit_that_spent_its_time_or_looks_away_does_not_react() {
    fn look_away(battle: &mut Battle, enemy: UnitId) {
        battle.perform(enemy, "turn", Target::Direction(Direction::East));
    }
    fn spend_time(battle: &mut Battle, enemy: UnitId) {
        for _ in 0..4 {
            battle.perform(enemy, "snap", Target::Point(cell(9, 0).point_at(2)));
        }
    }
    for prepare in [look_away, spend_time] {
        let mut battle = begin("S.........w");
        let (unit, enemy) = battle.pair();
        battle.end_turns(1);
        prepare(&mut battle, enemy);
        battle.end_turns(1);
        battle.walk(unit, cell(2, 0));
        assert_eq!(reactors(&battle), []);
    }
}

#[test]
fn a_unit_holds_its_fire_while_a_friend_is_in_the_line() {
    let mut battle = begin("S.....d.w");
    battle.walk(battle.attacker(0), cell(2, 0));
    assert_eq!(reactors(&battle), []);
}

#[test]
fn nobody_reacts_to_a_quiet_ability() {
    let mut battle = begin("S.......w");
    battle.perform(battle.attacker(0), "kneel", Target::None);
    assert_eq!(reactors(&battle), []);
}

#[test]
fn a_reaction_that_cannot_fire_leaves_no_trace() {
    let frames = |reactions| {
        let mut battle =
            Scenario::new("S...\"...w").spread(100).with(&format!("unit.watcher.reactions = {reactions}")).begin();
        let unit = battle.attacker(0);
        battle.walk(unit, cell(2, 0));
        battle.perform(unit, "auto", Target::Point(cell(8, 0).point_at(12)));
        battle.history().frames()[1..].to_vec()
    };
    assert_eq!(frames(90), frames(0));
}

//! Goals, civilians, lasting effects and awareness, each made of rows alone.

use loftworks_sim::{Action, Battle, Outcome, Reason, Refusal, Target, Team};
use loftworks_voxel::{Cell, Direction, Entity, EntityId, FieldValue, Slot};

use crate::scenario::{Drive, Scenario, begin, cell, outcomes, wounds};

fn ending(battle: &Battle) -> Option<(Option<Team>, Reason)> {
    battle.state().game().ending.map(|ending| (ending.winner, ending.reason))
}

fn proven(battle: &Battle) {
    assert_eq!((battle.audit(), Battle::from_json(&battle.to_json()).unwrap().verify()), (Ok(()), Ok(())));
}

fn add(scenario: &mut Scenario, mut entity: Entity) -> EntityId {
    let data = scenario.map.data_mut();
    let id = data.next_id();
    entity.id = id;
    data.entities.push(entity);
    id
}

const HOLD: &str = "
    goal = [
      { name = 'enter', when = [{ inside = { zone = 'objective', count = 1 } }], then = [{ reinforce.units = ['dummy'] }] },
      { name = 'hold', after = 'enter', when = [{ inside.zone = 'objective' }, { clear = 'objective' }], rounds = 2, then = ['win'] },
    ]";

#[test]
fn entering_a_zone_brings_reinforcements_and_opens_the_next_stage_which_must_be_held() {
    let mut battle = Scenario::new("S........*.#d. ...........#..").mission(HOLD).begin();
    let soldier = battle.attacker(0);
    let open = |battle: &Battle| {
        battle.state().objectives(Team::Attackers)[..2].iter().map(|one| one.is_open).collect::<Vec<_>>()
    };
    assert_eq!(open(&battle), [true, false]);
    let entered = battle.walk(soldier, cell(7, 0));
    assert!(entered.contains(&Outcome::GoalMet { position: 0 }));
    assert_eq!((battle.state().squad(Team::Defenders).count(), open(&battle)), (2, vec![false, true]));

    battle.end_turns(2);
    let held = battle.state().objectives(Team::Attackers)[1].steps.last().map(|step| (step.count, step.needed));
    assert_eq!(held, Some((1, 2)));
    battle.walk(soldier, cell(0, 0));
    battle.end_turns(2);
    battle.walk(soldier, cell(7, 0));
    battle.end_turns(2);
    assert_eq!(ending(&battle), None, "leaving starts the count again");
    battle.end_turns(2);
    assert_eq!(ending(&battle), Some((Some(Team::Attackers), Reason::Goal(1))));
    assert_eq!(battle.state().full_rounds(), 4);
    proven(&battle);
}

#[test]
fn a_side_can_win_by_surviving() {
    let survive =
        "goal = [{ name = 'last', side = 'defenders', when = [{ round = 3 }, { standing = 1 }], then = ['win'] }]";
    let mut battle = Scenario::new("S#d").mission(survive).begin();
    battle.end_turns(3);
    assert_eq!(ending(&battle), None);
    battle.end_turns(1);
    assert_eq!(ending(&battle), Some((Some(Team::Defenders), Reason::Goal(0))));
}

fn escort() -> Scenario {
    let mut scenario = Scenario::new("S..............*.#d .................##")
        .with("unit.farmer = { id = 9, health = 30, abilities = ['walk', 'turn'] }")
        .mission("civilians = ['farmer']\ngoal = [{ name = 'out', when = [{ inside = { zone.entity = 'gate', unit = 'farmer' } }], then = ['win'] }]");
    add(&mut scenario, Entity::new("gate", cell(4, 1)));
    scenario
}

#[test]
fn a_civilian_takes_no_orders_until_reached_and_is_then_escorted_out() {
    let mut battle = escort().begin();
    let soldier = battle.attacker(0);
    let farmer = battle.attacker(1);
    assert_eq!(battle.attempt(farmer, "walk", Target::Cell(cell(9, 1))), Err(Refusal::NoSuchUnit));
    assert!(battle.walk(soldier, cell(14, 0)).contains(&Outcome::Joined { unit: farmer }));
    battle.walk(farmer, cell(5, 1));
    assert_eq!(ending(&battle), Some((Some(Team::Attackers), Reason::Goal(0))));
    proven(&battle);
}

#[test]
fn the_ai_pursues_goals_that_it_knows_only_as_rows() {
    for (scenario, goal) in
        [(escort(), 0), (Scenario::new("S...................*.#d. ......................#..").mission(HOLD), 1)]
    {
        let mut battle = scenario.begin();
        battle.play_by_ai();
        assert_eq!(ending(&battle), Some((Some(Team::Attackers), Reason::Goal(goal))));
        proven(&battle);
    }
}

#[test]
fn progress_gives_away_no_unseen_enemy() {
    let clear = "goal = [{ name = 'clear', when = [{ clear.entity = 'cell' }], then = ['win'] }]";
    for (picture, shown) in [("S..#d", 1), ("S...d", 0)] {
        let mut scenario = Scenario::new(picture).mission(clear);
        add(&mut scenario, Entity::new("cell", cell(4, 0)));
        let battle = scenario.begin();
        assert_eq!((battle.state().objectives(Team::Attackers)[0].steps[0].count, ending(&battle)), (shown, None));
    }
}

#[test]
fn the_ai_leaves_alone_what_only_a_hidden_goal_wants() {
    let trap =
        "items = ['core']\nturn_limit = 3\ngoal = [{ name = 'trap', hidden = true, when = [{ collected = 1 }] }]";
    let mut battle = Scenario::new("S.*..#d").mission(trap).begin();
    battle.play_by_ai();
    assert!(!outcomes(battle.history().frames()).contains(&Outcome::GoalMet { position: 0 }));
}

const POISON: &str = "ability.snap.leaves = [{ name = 'poisoned', rounds = 2, hurt = 7, time = 50 }]";

#[test]
fn a_lasting_effect_is_a_row_and_ends_after_its_rounds() {
    let mut battle = Scenario::new("S...s").with(POISON).begin();
    let (soldier, enemy) = battle.pair();
    let hit = battle.perform(soldier, "snap", Target::Unit(enemy));
    assert!(hit.contains(&Outcome::Afflicted { unit: enemy, name: "poisoned".into() }));
    let mut turns = Vec::new();
    for _ in 0..3 {
        let hurt = wounds(&battle.end_turns(1));
        turns.push((hurt, battle.unit(enemy).time));
        battle.end_turns(1);
    }
    assert_eq!(turns, [(vec![(enemy, 7)], 30), (vec![(enemy, 7)], 30), (vec![], 60)]);
    proven(&battle);
}

#[test]
fn damage_varies_within_the_weapons_variance() {
    let damage = |seed| {
        let mut battle = Scenario::new("S...s").with("weapon.rifle.variance = 25").seed(seed).begin();
        let (soldier, enemy) = battle.pair();
        wounds(&battle.perform(soldier, "snap", Target::Unit(enemy)))[0].1
    };
    let damages: Vec<u16> = (0..60).map(damage).collect();
    let (least, most) = (*damages.iter().min().unwrap(), *damages.iter().max().unwrap());
    assert!((30..34).contains(&least) && (47..=50).contains(&most), "{least} to {most}");
}

#[test]
fn a_door_that_is_closed_hides_again() {
    let closing =
        "ability.close = { id = 20, target = 'door', effects = ['close'] }\nunit.soldier.abilities = ['open', 'close']";
    let mut battle = Scenario::new("S+.d").with(closing).begin();
    let (soldier, enemy) = battle.pair();
    let east = Target::Direction(Direction::East);
    assert_eq!(battle.attempt(soldier, "close", east), Err(Refusal::NoOpenDoor));
    battle.perform(soldier, "open", east);
    assert_eq!(battle.unit(soldier).sees, [enemy]);
    battle.perform(soldier, "close", east);
    assert_eq!(battle.unit(soldier).sees, []);
    assert_eq!(battle.state().map().tile(cell(1, 0).at(Slot::West)).unwrap().name, "+");
    proven(&battle);
}

#[test]
fn a_defender_is_unaware_until_it_sees_or_hears_something() {
    let mut battle = Scenario::new("S..#..s..........s").with("weapon.rifle.noise = 8").begin();
    let aware = |battle: &Battle| [0, 1].map(|index| !battle.unit(battle.defender(index)).is_unaware);
    assert_eq!(aware(&battle), [false, false]);
    battle.perform(battle.attacker(0), "snap", Target::Point(cell(3, 0).point_at(12)));
    assert_eq!(aware(&battle), [true, false]);
    assert!(!begin("S...s").state().units().any(|unit| unit.is_unaware));
}

fn cells_after_rounds(battle: &mut Battle, rounds: u16) -> Vec<Vec<Cell>> {
    let mut ai = battle.ai(Team::Defenders);
    while battle.state().game().round <= rounds {
        let action = if battle.outlook().team() == Team::Defenders {
            loftworks_sim::Player::decide(&mut ai, battle.outlook())
        } else {
            Action::EndTurn
        };
        battle.act(action).unwrap();
    }
    let steps = outcomes(battle.history().frames());
    let trail = |id| {
        steps.iter().filter_map(move |outcome| match *outcome {
            Outcome::Stepped { unit, step, .. } if unit == id => Some(step.to),
            _ => None,
        })
    };
    battle.state().squad(Team::Defenders).map(|unit| trail(unit.id).chain([unit.cell]).collect()).collect()
}

#[test]
fn an_unaware_guard_keeps_its_post_and_a_patrol_walks_its_route() {
    let mut scenario = Scenario::new("S+.......... ##.s...s.... ##..........").mission("posts = ['post']");
    let mut route = Entity::new("route", cell(4, 2));
    route.path = vec![cell(10, 2)];
    let route = add(&mut scenario, route);
    let mut walker = Entity::new("post", cell(5, 2));
    walker.values.insert("patrol".into(), FieldValue::Int(route.0.into()));
    add(&mut scenario, walker);
    add(&mut scenario, Entity::new("post", cell(9, 0)));
    let mut battle = scenario.open();
    // The second is an AI that takes over, as when a saved battle goes on.
    cells_after_rounds(&mut battle, 2);
    let mut trails = cells_after_rounds(&mut battle, 6);
    trails.sort_by_key(Vec::len);
    assert_eq!(trails[0], [cell(9, 0)]);
    assert!(trails[1].iter().all(|cell| cell.y == 2), "{trails:?}");
    assert!(trails[1].contains(&cell(4, 2)) && trails[1].contains(&cell(10, 2)), "{trails:?}");
}

#[test]
fn a_sniper_deploys_upstairs_and_an_ambush_indoors() {
    let house = "
        S+..........s12...
        ##..........s.....

        _______________...
        _______________...";
    let roles =
        "unit.soldier.role = 'sniper'\nunit.watcher.role = 'ambush'\nfaction.red.squad = ['soldier', 'watcher']";
    let mut battle = Scenario::new(house).with(roles).mission("roam = 12").open();
    let [sniper, ambush] = cells_after_rounds(&mut battle, 2).try_into().unwrap();
    assert!(matches!(sniper[..], [Cell { z: 1, .. }]), "{sniper:?}");
    assert!(matches!(ambush[..], [Cell { x: 15.., z: 0, .. }]), "{ambush:?}");
}

#[test]
fn the_log_tells_the_weapon_the_target_and_the_result_and_only_what_a_side_knows() {
    let mut battle = begin("S...d#........s");
    battle.perform(battle.attacker(0), "snap", Target::Unit(battle.defender(0)));
    let frame = battle.history().frames().last().unwrap();
    let lines = |viewer| frame.log(battle.state(), viewer).into_iter().map(|entry| entry.text).collect::<Vec<_>>();
    let known = ["soldier 1 fires the rifle (snap) at dummy 2: a hit", "dummy 2 takes 40 damage", "dummy 2 is down"];
    assert_eq!(lines(Some(Team::Attackers)), known);
    assert!(lines(None).contains(&"soldier 3 is alerted".to_owned()));
}

#[test]
fn a_battle_of_the_second_version_verifies_and_is_saved_unchanged() {
    let frozen = include_str!("format-2.json").replace("\r\n", "\n");
    let battle = Battle::from_json(&frozen).unwrap();
    assert_eq!((battle.verify(), battle.to_json()), (Ok(()), frozen));
    assert_eq!(ending(&battle), Some((Some(Team::Attackers), Reason::Goal(1))));
}

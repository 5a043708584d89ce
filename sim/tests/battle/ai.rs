//! What the AI does, and what it may know.

use loftworks_sim::{Action, Battle, Outcome, Player, RandomPlayer, Reason, Target, Team, Victory};
use loftworks_voxel::{Cover, Direction, Marker, MarkerKind, Seed, Slot};

use crate::scenario::{Drive, Scenario, YARD, begin, cell, fought, outcomes, wounds};

/// Has the AI play one side's turn, and returns what it asked for.
fn turn(battle: &mut Battle) -> Vec<Action> {
    let mut ai = battle.ai(battle.outlook().team());
    let mut actions = Vec::new();
    while actions.last() != Some(&Action::EndTurn) && !battle.is_over() {
        let action = ai.decide(battle.outlook());
        battle.act(action.clone()).unwrap();
        actions.push(action);
    }
    actions
}

fn uses(actions: &[Action], ability: &str) -> bool {
    actions.iter().any(|action| matches!(action, Action::Use(order) if order.ability == ability))
}

fn reason(mut battle: Battle) -> Reason {
    battle.play_by_ai();
    battle.audit().unwrap();
    battle.state().game().ending.unwrap().reason
}

#[test]
fn it_plays_the_same_wherever_an_unseen_enemy_is() {
    let actions = |hideout: &str| {
        let field = "......................##";
        turn(&mut begin(&format!("S{} {field} {field} {} {hideout}", &field[1..], "#".repeat(24))))
    };
    let west = actions("s.......................");
    let east = actions(".......................s");
    assert!(uses(&west, "walk"));
    assert_eq!(west, east);
}

#[test]
fn it_scouts_until_it_finds_an_enemy_that_makes_no_sound() {
    let maze = "
        S.........#...................
        ..........#.........#.........
        ..........#.........#..#######
        ....................#........d";
    assert_eq!(reason(Scenario::new(maze).mission("turn_limit = 20").begin()), Reason::Won(Victory::EnemiesDown));
}

#[test]
fn it_takes_cover() {
    let field = "
        ..................
        ...=..............
        S................s
        ..................";
    let mut battle = Scenario::new(field).spread(200).with("unit.soldier.health = 900").begin();
    turn(&mut battle);
    let chosen = battle.unit(battle.attacker(0)).cell;
    assert_ne!(battle.state().map().cover(chosen, Direction::East), Cover::None, "{chosen}");
}

#[test]
fn it_keeps_time_for_a_reaction_while_it_advances() {
    let mut battle = begin(&format!("W{}#d", ".".repeat(40)));
    turn(&mut battle);
    let unit = battle.unit(battle.attacker(0));
    assert!(unit.cell.x >= 5 && unit.time >= 15, "{unit:?}");
}

#[test]
fn it_grenades_a_group_but_not_a_lone_enemy_or_its_own_side() {
    assert!(uses(&turn(&mut begin("G.......ss ........s.")), "throw"));
    assert!(!uses(&turn(&mut begin("G.......s. ..........")), "throw"));
    assert!(!uses(&turn(&mut begin("G.......ss .......Ds.")), "throw"));
}

#[test]
fn it_does_not_shoot_through_a_friend() {
    let mut battle = begin("S.D...s");
    turn(&mut battle);
    assert_eq!(wounds(&outcomes(battle.history().frames())), []);
}

#[test]
fn it_breaches_a_wall_when_there_is_no_way_round() {
    let mut battle = Scenario::new("S....|....d").mission("hunt_from = 1").begin();
    battle.play_by_ai();
    assert_eq!(battle.state().map().part(cell(5, 0).at(Slot::West)), None);
    assert_eq!(battle.state().game().ending.unwrap().winner, Some(Team::Attackers));
}

#[test]
fn it_reloads_an_empty_weapon() {
    let mut battle = Scenario::new("S......d").with("unit.dummy.health = 400").begin();
    battle.play_by_ai();
    let reload = Outcome::Used { unit: battle.attacker(0), ability: "reload".into() };
    assert!(outcomes(battle.history().frames()).contains(&reload));
    assert_eq!(battle.unit(battle.defender(0)).health, 0);
}

#[test]
fn it_pursues_collectibles_and_targets() {
    let store = Scenario::new("S.....#....*#d ......#.###### ......+.....*#");
    let recover = store.clone().mission("items = ['core', 'core']\nattackers_win = [{ collected = 2 }]");
    assert_eq!(reason(recover.begin()), Reason::Won(Victory::Collected(2)));
    let destroy = store.mission("items = ['beacon', 'beacon']\nattackers_win = [{ destroyed = 2 }]");
    assert_eq!(reason(destroy.begin()), Reason::Won(Victory::Destroyed(2)));
}

#[test]
fn it_opens_the_door_that_a_target_stands_just_behind() {
    let mut scenario =
        Scenario::new("....|## S...+#d ....|##").mission("items = ['beacon']\nattackers_win = [{ destroyed = 1 }]");
    scenario.map.markers.push(Marker::new(MarkerKind::Objective, cell(4, 1)));
    assert_eq!(reason(scenario.begin()), Reason::Won(Victory::Destroyed(1)));
}

#[test]
fn it_closes_on_a_target_before_it_spends_its_last_rounds() {
    let scenario =
        Scenario::new("S....................*#d").mission("items = ['beacon']\nattackers_win = [{ destroyed = 1 }]");
    for seed in 0..10 {
        let battle = scenario.clone().spread(150).with("weapon.rifle.spares = 0").seed(seed).begin();
        assert_eq!(reason(battle), Reason::Won(Victory::Destroyed(1)), "seed {seed}");
    }
}

#[test]
fn it_finishes_off_an_enemy_with_next_to_no_health() {
    let mut battle = Scenario::new("S.......d").with("unit.dummy.health = 1").begin();
    turn(&mut battle);
    assert!(battle.is_over());
}

#[test]
fn it_stands_up_to_shoot_over_cover() {
    let mut battle = Scenario::new("S%d").with("unit.soldier.abilities = ['kneel', 'stand']").begin();
    battle.perform(battle.attacker(0), "kneel", Target::None);
    battle.end_turns(2);
    assert!(uses(&turn(&mut battle), "stand"));
}

#[test]
fn a_slow_unit_does_not_stay_in_cover_for_ever() {
    let scenario = Scenario::new("S=........................d ...........................").mission("hunt_from = 1");
    let slow = scenario.with("unit.watcher.time = 12\nfaction.blue.squad = ['watcher']\nunit.watcher.sight = 5");
    assert_eq!(reason(slow.begin()), Reason::Won(Victory::EnemiesDown));
}

#[test]
fn it_ends_its_turn_even_if_its_abilities_cost_nothing() {
    let free = "ability.snap.cost = { percent = 0, ammo = 0 }\nunit.dummy.health = 60000";
    assert_eq!(turn(&mut Scenario::new("S...d").with(free).begin()).last(), Some(&Action::EndTurn));
}

#[test]
fn its_battles_are_decided_and_break_no_invariant() {
    for seed in 0..30 {
        let battle = fought(seed);
        assert_eq!((battle.audit(), battle.verify()), (Ok(()), Ok(())), "seed {seed}");
        assert_ne!(battle.state().game().ending.unwrap().reason, Reason::TurnLimit, "seed {seed}");
    }
}

#[test]
fn it_beats_a_random_player_from_either_side() {
    let is_won = |&seed: &u64| {
        let mut battle = Scenario::new(YARD).spread(150).seed(seed).open();
        let team = Team::ALL[seed as usize % 2];
        let mut players: [&mut dyn Player; 2] = [&mut battle.ai(team), &mut RandomPlayer::new(Seed(seed))];
        players.rotate_left(team as usize);
        battle.play_out(players).unwrap();
        battle.audit().unwrap();
        battle.state().game().ending.unwrap().winner == Some(team)
    };
    let won = (0..40).filter(is_won).count();
    assert!(won >= 36, "{won}");
}

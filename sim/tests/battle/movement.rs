//! Time units, walking, turning, kneeling, doors, climbing and dropping.

use loftworks_sim::{Action, Condition, Outcome, Refusal, Target};
use loftworks_voxel::{Cell, Direction, Gait, Slot, Stance};

use crate::scenario::{Drive, Scenario, begin, cell};

fn gaits(outcomes: &[Outcome]) -> Vec<Gait> {
    let gait = |outcome: &Outcome| if let Outcome::Stepped { step, .. } = outcome { Some(step.gait) } else { None };
    outcomes.iter().filter_map(gait).collect()
}

#[test]
fn a_walk_costs_four_a_cell_and_six_a_diagonal_and_each_step_is_a_frame() {
    let mut battle = begin("S...#d ....##");
    let unit = battle.attacker(0);
    let frames = battle.state().frames();
    battle.walk(unit, cell(3, 1));
    assert_eq!((battle.unit(unit).cell, battle.unit(unit).time), (cell(3, 1), 60 - 4 - 4 - 6));
    assert_eq!(battle.state().frames(), frames + 3);
}

#[test]
fn time_comes_back_when_the_sides_own_turn_begins() {
    let mut battle = begin("S..#d");
    let unit = battle.attacker(0);
    battle.walk(unit, cell(2, 0));
    battle.end_turns(1);
    assert_eq!(battle.unit(unit).time, 52);
    battle.end_turns(1);
    assert_eq!(battle.unit(unit).time, 60);
}

#[test]
fn the_cells_on_offer_are_exactly_those_that_the_check_allows_at_the_same_cost() {
    let battle = Scenario::new("S.#...#d ..=.S.## ......##").with("unit.soldier.time = 22").begin();
    let unit = battle.attacker(0);
    let outlook = battle.outlook();
    let offered = outlook.targets(&outlook.offers(unit)[0]);
    let range = outlook.range(battle.unit(unit), 22);
    assert!(offered.contains(&Target::Cell(cell(3, 2))) && !offered.contains(&Target::Cell(cell(5, 0))));
    for cell in outlook.map().size().cells().filter(|&to| to != cell(0, 0)) {
        let checked = outlook.check(Action::Use(battle.order(unit, "walk", Target::Cell(cell))));
        assert_eq!(checked.is_ok(), offered.contains(&Target::Cell(cell)), "{cell}");
        assert_eq!(checked.ok().map(|checked| checked.time()), range.cost(cell), "{cell}");
    }
}

#[test]
fn a_unit_walks_round_its_friend_and_not_through_it() {
    let mut battle = begin("SS.#d ...##");
    let unit = battle.attacker(0);
    battle.walk(unit, cell(2, 0));
    assert_eq!(battle.unit(unit).time, 48);

    let mut battle = begin("SS.#d");
    assert_eq!(battle.attempt(unit, "walk", Target::Cell(cell(2, 0))), Err(Refusal::NoPath));
}

#[test]
fn turning_costs_one_for_each_eighth() {
    let mut battle = begin("S.#.d");
    let unit = battle.attacker(0);
    battle.perform(unit, "turn", Target::Direction(Direction::NorthWest));
    assert_eq!((battle.unit(unit).facing, battle.unit(unit).time), (Direction::NorthWest, 57));
    assert_eq!(battle.attempt(unit, "turn", Target::Direction(Direction::NorthWest)), Err(Refusal::AlreadyFacing));
}

#[test]
fn a_unit_kneels_and_stands_and_gets_up_to_walk_the_way_that_it_then_faces() {
    let mut battle = begin(".S..#d");
    let unit = battle.attacker(0);
    assert_eq!(battle.attempt(unit, "stand", Target::None), Err(Refusal::Unmet(Condition::Kneeling)));
    for (ability, stance) in [("kneel", Stance::Kneeling), ("stand", Stance::Standing), ("kneel", Stance::Kneeling)] {
        battle.perform(unit, ability, Target::None);
        assert_eq!(battle.unit(unit).stance, stance);
    }
    battle.walk(unit, cell(0, 0));
    assert_eq!((battle.unit(unit).stance, battle.unit(unit).facing), (Stance::Standing, Direction::West));
}

#[test]
fn walking_through_a_door_opens_it() {
    let mut battle = begin("S.+.#d");
    let unit = battle.attacker(0);
    assert_eq!(gaits(&battle.walk(unit, cell(3, 0))), [Gait::Walk, Gait::Door, Gait::Walk]);
    assert_eq!(battle.unit(unit).time, 60 - 3 * 4 - 4);
    assert_eq!(battle.state().map().tile(cell(2, 0).at(Slot::West)).unwrap().name, "doorway");
}

#[test]
fn a_door_opens_from_beside_it_and_shows_what_is_behind() {
    let mut battle = begin("S+..d");
    let (unit, enemy) = battle.pair();
    let east = Target::Direction(Direction::East);
    assert_eq!(battle.unit(unit).sees, []);
    battle.perform(unit, "open", east);
    assert_eq!((battle.unit(unit).cell, &battle.unit(unit).sees[..]), (cell(0, 0), &[enemy][..]));
    assert_eq!(battle.attempt(unit, "open", east), Err(Refusal::NoDoor));
}

#[test]
fn a_unit_bumps_into_an_enemy_behind_a_door_and_the_check_does_not_give_it_away() {
    let mut battle = begin("S+.s");
    let (unit, enemy) = battle.pair();
    battle.end_turns(1);
    battle.walk(enemy, cell(1, 0));
    battle.end_turns(1);
    assert!(battle.walk(unit, cell(2, 0)).contains(&Outcome::Interrupted { unit }));
    assert_eq!((battle.unit(unit).cell, &battle.unit(unit).sees[..]), (cell(0, 0), &[enemy][..]));
}

#[test]
fn a_unit_climbs_a_ladder() {
    let mut battle = begin("S^####d\n\n__.____");
    let unit = battle.attacker(0);
    assert_eq!(gaits(&battle.walk(unit, Cell::new(2, 0, 1))), [Gait::Walk, Gait::Climb, Gait::Walk]);
    assert_eq!((battle.unit(unit).cell.z, battle.unit(unit).time), (1, 60 - 4 - 8 - 4));
}

#[test]
fn a_unit_climbs_stairs() {
    let mut battle = begin("S12####d\n\n___.____");
    let unit = battle.attacker(0);
    battle.walk(unit, Cell::new(3, 0, 1));
    assert_eq!(battle.unit(unit).cell, Cell::new(3, 0, 1));
}

#[test]
fn a_unit_drops_from_a_roof_unhurt_and_cannot_get_back() {
    let mut battle = begin("#.###d\n\nS_____");
    let unit = battle.attacker(0);
    assert_eq!(gaits(&battle.walk(unit, cell(1, 0))), [Gait::Drop]);
    assert_eq!(battle.unit(unit).health, 100);
    assert_eq!(battle.attempt(unit, "walk", Target::Cell(Cell::new(0, 0, 1))), Err(Refusal::NoPath));
}

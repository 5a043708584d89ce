//! Queries of the past, lockstep, rewinding and guided replays.

use loftworks_sim::{Action, Context, Guide, Object, ObjectId, Player, Refusal, Target, Team};
use loftworks_voxel::Slot;

use crate::scenario::{Drive, Scenario, YARD, begin, cell, fought};

#[test]
fn any_object_or_cell_can_be_queried_at_any_frame() {
    let mut battle = Scenario::new(YARD).spread(150).open();
    let mut players = Team::ALL.map(|team| battle.ai(team));
    let mut moments = vec![battle.state().clone()];
    while !battle.is_over() {
        battle.act(players[battle.state().game().team as usize].decide(battle.outlook())).unwrap();
        moments.push(battle.state().clone());
    }
    assert_ne!(moments[0].map(), battle.state().map());
    let history = battle.history();
    for then in &moments {
        let frame = then.frames() - 1;
        assert_eq!(history.state_at(frame), *then);
        assert_eq!(history.object_at(ObjectId::Game, frame), Some(&Object::Game(*then.game())));
        assert!(then.units().all(|unit| history.unit_at(unit.id, frame) == Some(unit)));
        let mut places = then.map().size().cells().flat_map(|cell| Slot::ALL.map(|slot| cell.at(slot)));
        assert!(places.all(|place| history.part_at(place, frame) == then.map().part(place)));
    }
}

#[test]
fn an_object_is_absent_from_the_frames_before_it_was_made() {
    let mut battle = begin("G.....s");
    battle.perform(battle.attacker(0), "smoke", Target::Unit(battle.defender(0)));
    let cloud = ObjectId::Cloud(battle.state().clouds().next().unwrap().id);
    let last = battle.state().frames() - 1;
    assert_eq!([last - 1, last].map(|frame| battle.history().object_at(cloud, frame).is_some()), [false, true]);
}

#[test]
fn a_frame_holds_only_what_changed() {
    let mut battle = begin("SS.+#ss");
    let unit = battle.attacker(1);
    battle.walk(unit, cell(3, 0));
    let [.., step, through_door] = battle.history().frames() else { panic!("the walk made no frames") };
    assert_eq!(step.objects.iter().map(Object::id).collect::<Vec<_>>(), [ObjectId::Unit(unit)]);
    assert_eq!((step.parts.len(), through_door.parts.len()), (0, 1));
}

#[test]
fn history_grows_with_the_changes_and_not_with_the_map() {
    let growth = |empty_rows: usize| {
        let mut battle = begin(&format!("S...|..s{}", " ........".repeat(empty_rows)));
        let unit = battle.attacker(0);
        let before = battle.to_json().len();
        battle.walk(unit, cell(2, 0));
        battle.perform(unit, "snap", Target::Point(cell(4, 0).point_at(19)));
        battle.to_json().len() - before
    };
    // Only the names of the ways that units face differ.
    assert!(growth(500).abs_diff(growth(0)) < 200);
}

#[test]
fn a_view_follows_the_history_at_its_own_pace() {
    let battle = fought(1);
    let mut shown = battle.history().state_at(0);
    let mut seen = 0;
    while battle.history().advance(&mut shown).is_some() {
        seen += 1;
    }
    assert_eq!((seen + 1, &shown), (battle.state().frames(), battle.state()));
}

#[test]
fn two_simulations_that_exchange_only_contexts_stay_identical() {
    let scenario = Scenario::new(YARD).spread(150);
    let mut machines = [scenario.open(), scenario.open()];
    let mut players = Team::ALL.map(|team| machines[0].ai(team));
    while !machines[0].is_over() {
        let side = machines[0].state().game().team as usize;
        let outlook = machines[side].outlook();
        let context = outlook.context(players[side].decide(outlook));
        let wire = serde_json::to_string(&context).unwrap();
        machines[side].submit(context).unwrap();
        machines[1 - side].submit(serde_json::from_str(&wire).unwrap()).unwrap();
        assert_eq!(machines[0].state().hash(), machines[1].state().hash());
    }
    assert_eq!(machines[0].to_json(), machines[1].to_json());
}

#[test]
fn the_seed_decides_the_battle() {
    assert_eq!(fought(1).to_json(), fought(1).to_json());
    assert_ne!(fought(1).state().hash(), fought(2).state().hash());
}

#[test]
fn a_battle_rewinds_to_the_end_of_an_action_and_plays_on_differently() {
    let mut battle = begin("S....#s");
    let unit = battle.attacker(0);
    let first_step = battle.state().frames();
    battle.walk(unit, cell(3, 0));
    battle.walk(unit, cell(4, 0));
    let mut branch = battle.rewound(first_step);
    assert_eq!(branch.unit(unit).cell, cell(3, 0));
    branch.walk(unit, cell(0, 0));
    assert_eq!((branch.verify(), battle.unit(unit).cell), (Ok(()), cell(4, 0)));
}

#[test]
fn a_guided_replay_accepts_only_the_recorded_action() {
    let recording = fought(1);
    let mut guide = Guide::new(&recording);
    while let Some(expected) = guide.expected().cloned() {
        let other = Context::new(expected.frame, expected.team, Action::Concede);
        assert!(guide.battle().state().check(other.clone()).is_ok());
        assert_eq!(guide.submit(other).err(), Some(Refusal::NotRecorded));
        guide.submit(expected).unwrap();
    }
    assert_eq!(guide.battle().to_json(), recording.to_json());
}

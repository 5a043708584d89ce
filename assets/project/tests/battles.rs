//! Battles under a project's rules, on the maps that it generates.

use std::fs;

use loftworks_assets::{Edit, Kind, Project, read_battle, write_battle};
use loftworks_mapgen::Request;
use loftworks_sim::{Action, Battle, Outcome, Player, RandomPlayer, Reason, Setup, Team, Victory};
use loftworks_voxel::{Map, Seed};
use tempfile::TempDir;

const RAID: &str = r#"
[ability.volley]
id = 100
target = "aim"
conditions = [{ within = 25 }]
cost = { time = 21, ammo = 2 }
effects = [{ fire = { shots = 2, spread = 50 } }]

[weapon.railgun]
id = 100
power = 300
damage_type = "energy"
magazine = 40
abilities = ["volley"]

[unit.commando]
id = 100
art = "rifleman"
health = 400
weapons = ["railgun"]
abilities = ["walk", "turn"]

[faction.commandos]
id = 100
squad = ["commando", "commando", "commando", "commando"]

[mission.raid]
id = 100
attackers = "commandos"
defenders = "brood"
attackers_win = [{ downed = 3 }]
"#;

fn map(project: &Project, location: &str, seed: u64) -> Map {
    project.location(location).unwrap().generate(Seed(seed)).unwrap()
}

fn open(project: &Project, location: &str, mission: &str, seed: u64) -> Battle {
    project.catalogue().battle(map(project, location, seed), &Setup::new(Seed(seed)).mission(mission)).unwrap()
}

fn fight(project: &Project, location: &str, mission: &str, seed: u64) -> Battle {
    let mut battle = open(project, location, mission, seed);
    battle.play_by_ai();
    battle
}

/// The bundled project with one more rules file.
fn bundled_with(rules: &str) -> Project {
    let folder = TempDir::new().unwrap();
    Project::bundled().save_as(folder.path()).unwrap();
    fs::write(folder.path().join("rules/extra.toml"), rules).unwrap();
    Project::open(folder.path()).unwrap()
}

#[test]
fn a_weapon_an_ability_and_a_mission_type_are_added_with_no_code() {
    let project = bundled_with(RAID);
    project.sound_catalogue().unwrap();
    let battle = fight(&project, "farm", "raid", 1);
    assert_eq!(battle.state().game().ending.unwrap().reason, Reason::Won(Victory::Downed(3)));

    let is_volley = |outcome: &Outcome| matches!(outcome, Outcome::Used { ability, .. } if ability == "volley");
    let frames = battle.history().frames();
    let volley = frames.iter().find(|frame| frame.outcomes.iter().any(is_volley)).unwrap();
    assert_eq!(volley.outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Rolled { .. })).count(), 2);
    let Action::Use(order) = &volley.context.action else { panic!("{:?} is no order", volley.context) };
    let [before, after] = [1, 0].map(|back| {
        let index = frames.iter().position(|frame| frame == volley).unwrap();
        battle.history().unit_at(order.unit, index - back).unwrap()
    });
    assert_eq!((before.time - after.time, after.loads[0].ammo), (21, 38));
}

#[test]
fn a_whole_object_is_wrecked_as_one_in_a_battle_that_is_saved_verified_and_rewound() {
    let project = Project::bundled();
    let whole_count = |map: &Map| map.groups().iter().filter(|group| map.group_at(group.parts[0].0).is_some()).count();
    let mut battles = (0..30).map(|seed| fight(&project, "city", "eliminate", seed));
    let battle =
        battles.find(|battle| whole_count(battle.state().map()) < battle.state().map().groups().len()).unwrap();
    let map = battle.state().map();
    for group in map.groups() {
        let standing =
            group.parts.iter().filter(|&&(place, tile)| map.part(place).is_some_and(|part| part.tile == tile));
        assert!([0, group.parts.len()].contains(&standing.count()), "{group:?}");
    }

    let folder = TempDir::new().unwrap();
    let path = folder.path().join("battle.json");
    write_battle(&path, &battle).unwrap();
    let read = read_battle(&path).unwrap();
    read.verify().unwrap();
    assert!(read.state().map() == map);
    assert_eq!(whole_count(read.rewound(1).state().map()), map.groups().len());
}

#[test]
fn a_wrong_value_in_a_row_is_a_problem_of_its_file_and_line() {
    let project = bundled_with(&RAID.replace(r#"["volley"]"#, r#"["voley"]"#));
    let problem = project.catalogue().problems().iter().find(|problem| problem.message.contains("voley")).unwrap();
    let line = RAID.lines().position(|line| line.contains(r#"["volley"]"#)).unwrap() + 1;
    assert_eq!((&*problem.file, problem.line), ("rules/extra.toml", line));
}

#[test]
fn a_saved_battle_replays_and_plays_on_after_the_project_is_edited() {
    let mut project = Project::bundled();
    let folder = TempDir::new().unwrap();
    let whole = fight(&project, "farm", "eliminate", 1);
    let path = folder.path().join("battle.json");
    write_battle(&path, &whole.rewound(whole.state().frames() / 2)).unwrap();

    let edits = [
        Edit::set(Kind::Weapon.named("rifle"), "power", 1),
        Edit::Rename { subject: Kind::Unit.named("drone"), name: "gnat".into() },
        Edit::Delete(Kind::Mission.named("recover")),
    ];
    for edit in &edits {
        project.apply(edit, None).unwrap();
    }
    assert_ne!(fight(&project, "farm", "eliminate", 1).state().hash(), whole.state().hash());

    let mut loaded = read_battle(&path).unwrap();
    assert_eq!(loaded.verify(), Ok(()));
    let saved = loaded.state().frames();
    for context in whole.history().contexts().filter(|context| context.frame >= saved) {
        loaded.submit(context.clone()).unwrap();
    }
    assert_eq!(loaded.state().hash(), whole.state().hash());
}

#[test]
fn the_ai_finishes_each_mission_type_on_each_location_and_breaks_no_invariant() {
    let project = Project::bundled();
    for location in project.catalogue().locations() {
        for (seed, mission) in (1..).zip(project.catalogue().rulebook().missions.keys()) {
            let battle = fight(&project, location, mission, seed);
            let name = format!("{mission} on {location} {seed}");
            assert_ne!(battle.state().game().ending.unwrap().reason, Reason::TurnLimit, "{name}");
            assert_eq!((battle.audit(), battle.verify()), (Ok(()), Ok(())), "{name}");
        }
    }
}

#[test]
fn the_ai_beats_a_random_player_on_generated_maps() {
    let project = Project::bundled();
    let is_won = |&(seed, location): &(u64, &str)| {
        let mut battle = open(&project, location, "eliminate", seed);
        let team = Team::ALL[seed as usize / 4 % 2];
        let mut players: [&mut dyn Player; 2] = [&mut battle.ai(team), &mut RandomPlayer::new(Seed(seed))];
        players.rotate_left(team as usize);
        battle.play_out(players).unwrap();
        battle.audit().unwrap();
        battle.state().game().ending.unwrap().winner == Some(team)
    };
    assert!((0..8).zip(["farm", "port", "city", "hive"].into_iter().cycle()).filter(is_won).count() >= 7);
}

#[test]
fn an_operation_carries_survivors_through_generated_missions_and_their_types_new_names() {
    let mut project = bundled_with(RAID);
    let mut battle = fight(&project, "farm", "raid", 1);
    project.apply(&Edit::Rename { subject: Kind::Unit.named("commando"), name: "veteran".into() }, None).unwrap();
    for (seed, location) in [(2, "port"), (3, "hive")] {
        let survivors: Vec<_> = battle.state().squad(Team::Attackers).map(|unit| (unit.id, "veteran")).collect();
        let setup = Setup::new(Seed(seed)).mission("raid");
        battle = project.catalogue().next_mission(&battle, map(&project, location, seed), &setup).unwrap();
        assert!(battle.state().squad(Team::Attackers).map(|unit| (unit.id, &*unit.kind)).eq(survivors));
        battle.play_by_ai();
    }
    let visited: Vec<&str> = battle.archive().iter().map(|past| &*past.origin.as_ref().unwrap().location).collect();
    assert_eq!((visited, battle.verify()), (vec!["farm", "port"], Ok(())));
}

#[test]
fn a_survey_counts_the_winners_and_the_fallen_of_the_battles_that_its_seeds_give() {
    let project = Project::bundled();
    let request = Request::new(Seed(5));
    let survey = project.catalogue().survey_battles("farm", (&request, 3), &Setup::default(), || ()).unwrap();
    let battles = [5, 6, 7].map(|seed| fight(&project, "farm", "eliminate", seed));
    let wins = |team| battles.iter().filter(|one| one.state().game().ending.unwrap().winner == Some(team)).count();
    assert_eq!([survey.attackers, survey.defenders], Team::ALL.map(|team| wins(team) as u64));
    let fallen = battles.iter().flat_map(|battle| battle.state().units()).filter(|unit| !unit.is_up());
    assert_eq!(survey.deaths.values().map(Vec::len).sum::<usize>(), fallen.count());
}

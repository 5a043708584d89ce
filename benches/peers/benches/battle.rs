//! Battles in their thousands on the bundled locations: soundness, balance, the AI's strength, speed and file size.
//! Name tables after `--` to make only those. It fails if a battle breaks an invariant or does not replay.

#[allow(dead_code, reason = "it has no peer to race")]
mod common;
#[cfg(first_release)]
mod first_ai;

use std::process::Command;
use std::time::Instant;

use loftworks_assets::Project;
use loftworks_assets::survey::{SurveyRequest, TuneRequest};
use loftworks_mapgen::{Aims, Measure, Request};
use loftworks_sim::{Battle, Ending, Player, RandomPlayer, Reason, Setup, Team};
use loftworks_voxel::{Map, Seed};
use rayon::prelude::*;

/// Battles for each figure.
const SEEDS: u64 = 100;
const FIRST_RELEASE: &str = "4e97e28";

type PrintTable = fn(&Project);

struct BattleSummary {
    ending: Ending,
    rounds: u16,
    defenders_left: usize,
}

fn main() {
    let project = Project::bundled();
    let tables: &[(&str, PrintTable)] = &[
        ("missions", missions),
        ("ground", ground),
        #[cfg(first_release)]
        ("first", first_release),
        ("equal", equal),
        ("random", random),
        ("speed", speed),
        ("crowd", crowd),
        ("size", size),
        ("tune", tune),
    ];
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for &(name, table) in tables {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            table(&project);
        }
    }
}

fn heading(columns: &[&str]) {
    println!("\n| {} |\n{}|", columns.join(" | "), "|---".repeat(columns.len()));
}

fn locations(project: &Project) -> impl Iterator<Item = &str> {
    project.catalogue().locations().map(String::as_str)
}

/// Every location with every mission type.
fn pairings(project: &Project) -> impl Iterator<Item = (&str, &str)> {
    let missions = project.catalogue().rulebook().missions.keys();
    locations(project).flat_map(move |location| missions.clone().map(move |mission| (location, mission.as_str())))
}

fn open(project: &Project, location: &str, setup: &Setup) -> Battle {
    let generator = project.catalogue().mission_location(location, setup.mission.as_deref()).unwrap();
    project.catalogue().battle(generator.generate(setup.seed).unwrap(), setup).unwrap()
}

fn prove(battle: &Battle) {
    let name = format!("{} on {:?}", battle.state().mission_name(), battle.state().map().origin);
    battle.audit().unwrap_or_else(|violation| panic!("{name}: {violation}"));
    Battle::from_json(&battle.to_json()).unwrap().verify().unwrap_or_else(|difference| panic!("{name}: {difference}"));
}

fn missions(project: &Project) {
    heading(&["Location", "Mission", "Attackers win", "By objective", "Mean rounds", "Longest", "Out of time"]);
    for (location, mission) in pairings(project) {
        let fight = |seed| {
            let mut battle = open(project, location, &Setup::new(Seed(seed)).mission(mission));
            battle.play_by_ai();
            prove(&battle);
            let state = battle.state();
            BattleSummary {
                ending: state.game().ending.unwrap(),
                rounds: state.full_rounds(),
                defenders_left: state.squad(Team::Defenders).count(),
            }
        };
        let fought: Vec<_> = (0..2 * SEEDS).into_par_iter().map(fight).collect();
        let won = fought.iter().filter(|battle| battle.ending.winner == Some(Team::Attackers));
        let rounds = fought.iter().map(|battle| f64::from(battle.rounds));
        let late = fought.iter().filter(|battle| battle.ending.reason == Reason::TurnLimit).count();
        println!(
            "| {location} | {mission} | {:.1}% | {} | {:.1} | {} | {late} |",
            100.0 * won.clone().count() as f64 / fought.len() as f64,
            won.filter(|battle| battle.defenders_left > 0).count(),
            rounds.clone().sum::<f64>() / fought.len() as f64,
            rounds.fold(0.0, f64::max),
        );
    }
}

/// How the first mission type is fought over each location's maps.
fn ground(project: &Project) {
    heading(&[
        "Location",
        "No contact in round 1",
        "Round of first contact",
        "Shots from upstairs",
        "With an end indoors",
    ]);
    for location in locations(project) {
        let fight = |seed| {
            let mut battle = open(project, location, &Setup::new(Seed(seed)));
            let map = battle.state().map().clone();
            battle.play_by_ai();
            let course = battle.course();
            let round = course.contact.map_or(0, |(round, _)| round);
            let upstairs = course.attacks.iter().filter(|attack| map.is_upstairs(attack.from)).count();
            let indoors =
                course.attacks.iter().filter(|attack| map.is_indoors(attack.from) || map.is_indoors(attack.at)).count();
            [usize::from(round != 1), round.into(), course.attacks.len(), upstairs, indoors]
        };
        let fought: Vec<[usize; 5]> = (0..SEEDS).into_par_iter().map(fight).collect();
        let [searches, rounds, shots, upstairs, indoors] =
            [0, 1, 2, 3, 4].map(|index| fought.iter().map(|one| one[index]).sum::<usize>() as f64);
        let [upstairs, indoors] = [upstairs, indoors].map(|count| 100.0 * count / shots);
        println!(
            "| {location} | {searches} of {SEEDS} | {:.1} | {upstairs:.0}% | {indoors:.0}% |",
            rounds / SEEDS as f64
        );
    }
}

/// Each seed is fought twice, with the sides changed, and the factions take turns.
#[cfg(first_release)]
fn first_release(project: &Project) {
    heading(&["Location, equal squads", "Beats the first release's AI when attacking", "When defending"]);
    let factions: Vec<&String> = project.catalogue().rulebook().factions.keys().collect();
    for location in locations(project) {
        let wins = Team::ALL.map(|team| {
            let is_won = |&seed: &u64| {
                let mut setup = Setup::new(Seed(seed));
                setup.attackers = Some(factions[seed as usize % factions.len()].clone());
                setup.defenders = setup.attackers.clone();
                let mut battle = open(project, location, &setup);
                let mut players: [&mut dyn Player; 2] = [&mut battle.ai(team), &mut first_ai::FirstAi::new(Seed(seed))];
                players.rotate_left(team as usize);
                battle.play_out(players).unwrap();
                battle.state().game().ending.unwrap().winner == Some(team)
            };
            (0..SEEDS).into_par_iter().filter(is_won).count()
        });
        println!("| {location} | {} of {SEEDS} | {} of {SEEDS} |", wins[0], wins[1]);
    }
}

/// Each faction against itself in the first mission type, on more seeds since a rate near a half is the least certain.
fn equal(project: &Project) {
    heading(&["Location", "Equal squads: attackers' and defenders' wins"]);
    for location in locations(project) {
        let mut scores = Vec::new();
        for faction in project.catalogue().rulebook().factions.keys() {
            let winners: Vec<Team> = (0..2 * SEEDS)
                .into_par_iter()
                .filter_map(|seed| winner_of_equals(project, location, faction, seed))
                .collect();
            let [attackers, defenders] = Team::ALL.map(|team| winners.iter().filter(|&&winner| winner == team).count());
            scores.push(format!("{faction} {attackers}:{defenders}"));
        }
        println!("| {location} | {} |", scores.join(", "));
    }
}

fn winner_of_equals(project: &Project, location: &str, faction: &str, seed: u64) -> Option<Team> {
    let mut setup = Setup::new(Seed(seed));
    setup.attackers = Some(faction.to_owned());
    setup.defenders = Some(faction.to_owned());
    let mut battle = open(project, location, &setup);
    battle.play_by_ai();
    battle.state().game().ending?.winner
}

/// The AI attacks on even seeds and defends on odd ones, and the locations take turns.
fn random(project: &Project) {
    heading(&["Mission", "The AI beats a random player", "Except on seeds"]);
    let locations: Vec<&str> = locations(project).collect();
    for mission in project.catalogue().rulebook().missions.keys() {
        let is_lost = |&seed: &u64| {
            let location = locations[seed as usize / 2 % locations.len()];
            let team = Team::ALL[seed as usize % 2];
            let mut battle = open(project, location, &Setup::new(Seed(seed)).mission(mission));
            let mut players: [&mut dyn Player; 2] = [&mut battle.ai(team), &mut RandomPlayer::new(Seed(seed))];
            players.rotate_left(team as usize);
            battle.play_out(players).unwrap();
            prove(&battle);
            battle.state().game().ending.unwrap().winner != Some(team)
        };
        let lost: Vec<u64> = (0..SEEDS).into_par_iter().filter(is_lost).collect();
        println!("| {mission} | {} of {SEEDS} | {lost:?} |", SEEDS as usize - lost.len());
    }
}

/// Each action counts at its best of three runs, which leaves out whatever else the machine is doing.
fn speed(project: &Project) {
    heading(&["Location, 50x50, 8 against 10", "Median battle", "Slowest battle", "Slowest action"]);
    for location in tabled(project) {
        let mut battles = Vec::new();
        let mut slowest = 0.0;
        for seed in 0..SEEDS / 2 {
            let map = common::map(project, location, 50, seed);
            let mut best = time_actions(project, map.clone(), seed);
            for _ in 0..2 {
                for (best, lap) in best.iter_mut().zip(time_actions(project, map.clone(), seed)) {
                    *best = best.min(lap);
                }
            }
            battles.push(best.iter().sum::<f64>());
            slowest = best[1..].iter().copied().fold(slowest, f64::max);
        }
        battles.sort_by(f64::total_cmp);
        let [median, worst] = [battles.len() / 2, battles.len() - 1].map(|index| battles[index]);
        println!("| {location} | {median:.0} ms | {worst:.0} ms | {slowest:.1} ms |");
    }
}

/// The milliseconds of each action of an AI battle. The first includes setting the battle up.
fn time_actions(project: &Project, map: Map, seed: u64) -> Vec<f64> {
    let mut laps = Vec::new();
    let mut clock = Instant::now();
    let mut battle = project.catalogue().battle(map, &eight_against_ten(seed)).unwrap();
    let mut players = Team::ALL.map(|team| battle.ai(team));
    while !battle.is_over() {
        battle.act(players[battle.state().game().team as usize].decide(battle.outlook())).unwrap();
        laps.push(clock.elapsed().as_secs_f64() * 1e3);
        clock = Instant::now();
    }
    laps
}

/// Naming the defenders sets the location's own number of them aside.
fn eight_against_ten(seed: u64) -> Setup {
    let mut setup = Setup::new(Seed(seed));
    setup.defenders = Some("brood".into());
    setup
}

/// Medians of 9 seeds on one thread, each at its best of three runs.
fn crowd(project: &Project) {
    heading(&["Location, 50x50", "100 against 100", "Slowest", "Verifying a frame", "With 10 against 10", "Ratio"]);
    for location in tabled(project) {
        let measure = |units: usize| {
            let mut rules = project.catalogue().rulebook().clone();
            for faction in rules.factions.values_mut() {
                faction.squad = faction.squad.iter().cycle().take(units).cloned().collect();
            }
            let mut times = [Vec::new(), Vec::new()];
            for seed in 0..9 {
                let map = common::map(project, location, 50, seed);
                let mut best = [f64::MAX; 2];
                for _ in 0..3 {
                    let clock = Instant::now();
                    let mut battle = Battle::new(map.clone(), &rules, &Setup::new(Seed(seed))).unwrap();
                    battle.play_by_ai();
                    best[0] = best[0].min(clock.elapsed().as_secs_f64() * 1e3);
                    let clock = Instant::now();
                    battle.verify().unwrap();
                    best[1] = best[1].min(clock.elapsed().as_secs_f64() * 1e6 / battle.state().frames() as f64);
                }
                times[0].push(best[0]);
                times[1].push(best[1]);
            }
            for times in &mut times {
                times.sort_by(f64::total_cmp);
            }
            (times[0][4], times[0][8], times[1][4])
        };
        let ((battle, slowest, many), (.., few)) = (measure(100), measure(10));
        println!("| {location} | {battle:.0} ms | {slowest:.0} ms | {many:.0} µs | {few:.0} µs | {:.1}x |", many / few);
    }
}

/// The first release's content, from the Git history.
fn tune(_: &Project) {
    let git = |words: &[&str]| {
        Command::new("git")
            .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
            .args(words)
            .output()
            .unwrap()
            .stdout
    };
    let folder = format!("{FIRST_RELEASE}:assets/content");
    let names = String::from_utf8(git(&["ls-tree", "-r", "--name-only", &folder])).unwrap();
    let files = names.lines().filter(|name| name.ends_with(".toml") && *name != "Cargo.toml");
    let project = Project::from_files(files.map(|name| (name, git(&["show", &format!("{folder}/{name}")])))).unwrap();
    heading(&["The first release's hive", "Before", "After, on fresh seeds", "Changes", "Battles", "Time"]);
    for mission in project.catalogue().rulebook().missions.keys() {
        let mut aims = Aims::default();
        aims.attackers_win = Some([45, 55]);
        let setup = Setup::default().mission(mission);
        let survey =
            SurveyRequest { location: "hive".into(), request: Request::default(), seeds: 0, setup, fights: true };
        let clock = Instant::now();
        let tuning = project.tune(&TuneRequest { survey, aims, kept: Vec::new() }, &|_| ()).unwrap();
        let [before, after] = [&tuning.before, &tuning.after]
            .map(|verdicts| verdicts[0].measured.written(Measure::AttackersWin.is_share()));
        let changes = tuning.changes.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
        let missed = if tuning.is_reached { "" } else { ", not reached" };
        println!(
            "| {mission} | {before} | {after}{missed} | {changes} | {} | {:.0} s |",
            tuning.maps,
            clock.elapsed().as_secs_f64()
        );
    }
}

/// The locations that can be made in any size.
fn tabled(project: &Project) -> impl Iterator<Item = &str> {
    locations(project).filter(|name| project.location(name).unwrap().location().table.len() > 1)
}

fn size(project: &Project) {
    const BATTLES: usize = 10;
    heading(&["Farm", "Start state", "Frames", "History", "For each frame"]);
    for side in [50, 100, 200] {
        let mut start = 0;
        let mut history = 0;
        let mut frames = 0;
        for seed in 0..BATTLES as u64 {
            let map = common::map(project, "farm", side, seed);
            let mut battle = project.catalogue().battle(map, &Setup::new(Seed(seed))).unwrap();
            let before = battle.to_json().len();
            battle.play_by_ai();
            start += before;
            history += battle.to_json().len() - before;
            frames += battle.state().frames() - 1;
        }
        let [start_kb, history_kb] = [start, history].map(|bytes| bytes / BATTLES / 1000);
        println!("| {side}x{side} | {start_kb} kB | {} | {history_kb} kB | {} B |", frames / BATTLES, history / frames);
    }
}

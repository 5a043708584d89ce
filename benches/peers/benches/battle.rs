//! Battles in their thousands on the bundled locations: soundness, balance, the AI's strength, speed and file size.
//! Name tables after `--` to make only those. It fails if a battle breaks an invariant or does not replay.

#[allow(dead_code, reason = "it has no peer to race")]
mod common;

use std::time::Instant;

use loftworks_assets::Project;
use loftworks_sim::{Battle, Ending, Player, RandomPlayer, Reason, Setup, Team};
use loftworks_voxel::{Map, Seed};
use rayon::prelude::*;

/// Battles for each figure.
const SEEDS: u64 = 100;

type PrintTable = fn(&Project);

struct BattleSummary {
    ending: Ending,
    rounds: u16,
    defenders_left: usize,
}

fn main() {
    let project = Project::bundled();
    let tables: [(&str, PrintTable); 5] =
        [("missions", missions), ("equal", equal), ("random", random), ("speed", speed), ("size", size)];
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, table) in tables {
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
    project.catalogue().battle(project.location(location).unwrap().generate(setup.seed).unwrap(), setup).unwrap()
}

fn prove(battle: &Battle) {
    let name = format!("{} on {:?}", battle.state().mission_name(), battle.state().map().origin);
    battle.audit().unwrap_or_else(|violation| panic!("{name}: {violation}"));
    Battle::from_json(&battle.to_json()).unwrap().verify().unwrap_or_else(|difference| panic!("{name}: {difference}"));
}

fn missions(project: &Project) {
    heading(&["Location", "Mission", "Attackers win", "By objective", "Mean rounds", "Longest", "Out of time (seeds)"]);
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
        let fought: Vec<_> = (0..SEEDS).into_par_iter().map(fight).collect();
        let won = fought.iter().filter(|battle| battle.ending.winner == Some(Team::Attackers));
        let rounds = fought.iter().map(|battle| f64::from(battle.rounds));
        let late: Vec<_> = (0..fought.len()).filter(|&seed| fought[seed].ending.reason == Reason::TurnLimit).collect();
        println!(
            "| {location} | {mission} | {} of {SEEDS} | {} | {:.1} | {} | {late:?} |",
            won.clone().count(),
            won.filter(|battle| battle.defenders_left > 0).count(),
            rounds.clone().sum::<f64>() / SEEDS as f64,
            rounds.fold(0.0, f64::max),
        );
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
    let mut battle = project.catalogue().battle(map, &Setup::new(Seed(seed))).unwrap();
    let mut players = Team::ALL.map(|team| battle.ai(team));
    while !battle.is_over() {
        battle.act(players[battle.state().game().team as usize].decide(battle.outlook())).unwrap();
        laps.push(clock.elapsed().as_secs_f64() * 1e3);
        clock = Instant::now();
    }
    laps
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

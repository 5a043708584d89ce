//! `play` and `replay`.

use anyhow::{Context, Result};
use loftworks_assets::{Project, read_battle, read_map, write_battle};
use loftworks_sim::{Battle, Setup, Team};
use loftworks_voxel::Seed;
use serde_json::{Value, json};

use super::args::{Forces, Play, Replay};
use super::output::{Output, counted};

impl Forces {
    pub fn setup(&self, seed: Seed) -> Setup {
        let mut setup = Setup::new(seed);
        (setup.mission, setup.attackers, setup.defenders) =
            (self.mission.clone(), self.attackers.clone(), self.defenders.clone());
        setup
    }
}

pub fn play(project: &Project, args: &Play, output: Output) -> Result<()> {
    let (catalogue, seed) = (project.sound_catalogue()?, super::seed_or_random(args.seed));
    super::keep(&args.map, &args.out)?;
    let (map, setup) = (read_map(&args.map)?, args.forces.setup(seed));
    let mut battle = match &args.after {
        Some(path) => catalogue.next_mission(&read_battle(path)?, map, &setup)?,
        None => catalogue.battle(map, &setup)?,
    };
    battle.play_by_ai();
    write_battle(&args.out, &battle)?;
    output.message(format_args!("Wrote {}: {}, seed {seed}.", args.out.display(), battle.state().mission_name()));
    let mut document = summary(&battle);
    document["seed"] = json!(seed);
    Ok(output.result(|| document, || sentence(&battle))?)
}

pub fn replay(args: &Replay, output: Output) -> Result<()> {
    let battle = read_battle(&args.battle)?;
    if args.verify {
        battle.verify().map_err(|difference| anyhow::anyhow!("{}: {difference}", args.battle.display()))?;
        output.message(format_args!("All {} follow from their contexts.", counted(battle.state().frames(), "frame")));
    }
    let log = || {
        let frames = battle.history().frames().iter().enumerate().filter(|_| !args.verify);
        let outcomes = frames.flat_map(|(index, frame)| frame.outcomes.iter().map(move |outcome| (index, outcome)));
        let lines = outcomes
            .filter_map(|(index, outcome)| Some(format!("{index:>6}  {}\n", outcome.describe(battle.state())?)));
        lines.collect::<String>() + &sentence(&battle)
    };
    output.result(|| summary(&battle), log).context("cannot print the battle")
}

fn summary(battle: &Battle) -> Value {
    let state = battle.state();
    let outcome = state
        .game()
        .ending
        .map_or("unfinished".into(), |ending| ending.winner.map_or("draw".into(), |team| team.to_string()));
    json!({
        "outcome": outcome,
        "reason": state.game().ending.map(|ending| ending.reason),
        "mission": state.mission_name(),
        "turns": state.full_rounds(),
        "frames": state.frames(),
        "survivors": Team::ALL.map(|team| (team.to_string(), state.squad(team).count())).into_iter().collect::<Value>(),
        "earlier_missions": battle.archive().len(),
        "hash": state.hash(),
    })
}

fn sentence(battle: &Battle) -> String {
    let state = battle.state();
    let [attackers, defenders] = Team::ALL.map(|team| state.squad(team).count());
    format!(
        "After {}, {}. {} and {} are up. Hash {}.",
        counted(state.full_rounds().into(), "full round"),
        state.game().ending.map_or("the battle goes on".into(), |ending| ending.to_string()),
        counted(attackers, "attacker"),
        counted(defenders, "defender"),
        state.hash()
    )
}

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
        setup.mission.clone_from(&self.mission);
        setup.attackers.clone_from(&self.attackers);
        setup.defenders.clone_from(&self.defenders);
        setup
    }
}

pub fn play(project: &Project, args: &Play, output: Output) -> Result<()> {
    let catalogue = project.sound_catalogue()?;
    let seed = super::seed_or_random(args.seed);
    project.refuse_clashing_outputs(&[&args.out], &[&args.map])?;
    let map = read_map(&args.map)?;
    let setup = args.forces.setup(seed);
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
    let text = || if args.verify { sentence(&battle) } else { log(&battle) + &sentence(&battle) };
    output.result(|| summary(&battle), text).context("cannot print the battle")
}

fn log(battle: &Battle) -> String {
    let mut log = String::new();
    let mut state = battle.history().state_at(0);
    for (index, frame) in battle.history().frames().iter().enumerate() {
        if index > 0 {
            battle.history().advance(&mut state);
        }
        for entry in frame.log(&state, None) {
            log += &format!("{index:>6}  {}\n", entry.text);
        }
    }
    log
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
        state.game().ending.map_or("the battle goes on".into(), |ending| state.describe_ending(ending)),
        counted(attackers, "attacker"),
        counted(defenders, "defender"),
        state.hash()
    )
}

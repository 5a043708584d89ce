//! Runs a battle one action at a time, as a game's main loop would.

use loftworks::Project;
use loftworks::sim::{Player, Setup, Team};
use loftworks::voxel::Seed;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let project = Project::bundled();
    let map = project.location("city")?.generate(Seed(7))?;
    let mut battle = project.catalogue().battle(map, &Setup::new(Seed(1)))?;

    // A game would take one side's actions from its player's clicks.
    let mut attackers = battle.ai(Team::Attackers);
    let mut defenders = battle.ai(Team::Defenders);
    while !battle.is_over() {
        let outlook = battle.outlook();
        let player = if outlook.team() == Team::Attackers { &mut attackers } else { &mut defenders };
        let action = player.decide(outlook);
        let frames = battle.act(action)?;
        println!("{} outcomes to animate", frames.iter().map(|frame| frame.outcomes.len()).sum::<usize>());
    }
    println!("{} units are left standing", battle.state().units().filter(|unit| unit.is_up()).count());
    Ok(())
}

//! Plays one battle in two processes, one for each side, that exchange only contexts: a line of JSON for each action.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use loftworks::Project;
use loftworks::sim::{Battle, Context, Player, Setup, Team};
use loftworks::voxel::Seed;

fn main() -> Result<(), Box<dyn Error>> {
    if std::env::args().any(|word| word == "--defend") {
        let battle = play(Team::Defenders, &mut std::io::stdin().lock(), &mut std::io::stdout())?;
        println!("{}", battle.state().hash());
        return Ok(());
    }
    let mut other =
        Command::new(std::env::current_exe()?).arg("--defend").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = BufReader::new(other.stdout.take().ok_or("the other process has no output")?);
    let battle = play(Team::Attackers, &mut input, &mut other.stdin.take().ok_or("the other process has no input")?)?;
    let mut their_hash = String::new();
    input.read_line(&mut their_hash)?;
    other.wait()?;
    if their_hash.trim() != battle.state().hash() {
        return Err("the two battles differ".into());
    }
    println!("Both processes agree after {} actions: {}", battle.history().contexts().count(), their_hash.trim());
    Ok(())
}

/// Each process makes the same start from the same seeds, and checks every context that it gets.
fn play(own: Team, input: &mut impl BufRead, output: &mut impl Write) -> Result<Battle, Box<dyn Error>> {
    let project = Project::bundled();
    let map = project.location("farm")?.generate(Seed(7))?;
    let mut battle = project.catalogue().battle(map, &Setup::new(Seed(1)))?;
    let mut player = battle.ai(own);
    while !battle.is_over() {
        let context = if battle.outlook().team() == own {
            let context = battle.outlook().context(player.decide(battle.outlook()));
            writeln!(output, "{}", context.to_json())?;
            context
        } else {
            let mut line = String::new();
            input.read_line(&mut line)?;
            Context::from_json(&line)?
        };
        battle.submit(context)?;
    }
    Ok(battle)
}

//! The command line: its grammar, and one function for each command.

mod args;
mod battle;
mod export;
mod generate;
mod import;
mod import_art;
mod output;
mod progress;
mod project;
mod render;
mod shoot;
mod survey;
mod survey_text;
mod tune;
mod window;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Subcommand};
use loftworks_assets::Project;
use loftworks_voxel::Seed;

pub use self::args::Args;
use self::args::Command;
pub use self::export::ExportCommand;
pub use self::import::ImportCommand;
pub use self::output::Output;
use self::output::shell_word;

pub fn run(args: Args, output: Output) -> Result<ExitCode> {
    let project = || {
        let project = Project::find(args.project.as_deref())?;
        if project.folder().is_none()
            && let Some(above) = Project::enclosing()
        {
            output.message(format_args!("Using the bundled project. For yours, pass --project {}", shell_word(&above)));
        }
        Ok::<_, loftworks_assets::Error>(project)
    };
    if let Some(word) = args.dir.as_ref().filter(|dir| !dir.exists() && dir.components().count() == 1) {
        // With folders ruled out, clap names the command that is nearest.
        let commands_only = Command::augment_subcommands(clap::Command::new("loftworks"));
        if let Err(error) = commands_only.try_get_matches_from([Path::new("loftworks"), word])
            && error.get(ContextKind::SuggestedSubcommand).is_some()
        {
            error.exit();
        }
    }
    let Some(command) = args.command else { return window::open(args.dir.or(args.project).as_deref()) };
    if let Some(dir) = args.dir {
        Args::command()
            .error(
                ErrorKind::ArgumentConflict,
                format!("to give a command a project, write `--project {}`", shell_word(&dir)),
            )
            .exit();
    }
    match command {
        Command::Check => return project::check(project(), output),
        Command::Survey(args) => return survey::survey(&project()?, &args, output),
        Command::Tune(tune) if !tune.write => return tune::tune(project()?, &tune, output),
        Command::Tune(tune) => return tune::tune(project::on_disk(args.project.as_deref())?, &tune, output),
        Command::New { folder, empty } => project::new(&folder, empty, output),
        Command::List => project::list(&project()?, output),
        Command::Bake { map, section } => {
            project::bake(project::on_disk(args.project.as_deref())?, &map, &section, output)
        }
        Command::Generate(args) => generate::generate(&project()?, &args, output),
        Command::Render(args) => render::render(&project()?, &args, output),
        Command::Trace(args) if args.openxcom => shoot::trace_as_openxcom(&project()?, &args, output),
        Command::Trace(args) => shoot::trace(&args, output),
        Command::Fire(args) => shoot::fire(&project()?, &args, output),
        Command::Damage(args) => shoot::damage(&args, output),
        Command::Play(args) => battle::play(&project()?, &args, output),
        Command::Replay(args) => battle::replay(&args, output),
        Command::Import(command) => import::import(args.project.as_deref(), &command, output),
        Command::Export(command) => export::export(&project()?, &command, output),
        Command::RestoreMod { folder } => export::restore_mod(&folder, output),
        Command::InferSupports => import::infer_supports(args.project.as_deref(), output),
        Command::Completions { shell } => completions(shell, output),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn completions(shell: clap_complete::Shell, output: Output) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "loftworks", &mut script);
    let script = String::from_utf8(script)?;
    Ok(output.result(|| serde_json::json!({ "script": script }), || script.clone())?)
}

/// The seed given, or a fresh one that is short enough to retype.
fn seed_or_random(given: Option<u64>) -> Seed {
    Seed(given.unwrap_or_else(|| fastrand::u32(..).into()))
}

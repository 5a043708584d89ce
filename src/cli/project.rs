//! `new`, `check`, `list` and `bake`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;
use loftworks_assets::{Edit, Error, Kind, Problem, Project, Severity, read_map};
use serde_json::{Value, json};

use super::args::Command;
use super::output::{Output, counted, shell_word};

pub fn new(folder: &Path, empty: bool, output: Output) -> Result<()> {
    if empty { Project::empty() } else { Project::bundled() }.save_as(folder)?;
    let mut word = shell_word(folder);
    if Command::has_subcommand(&word) {
        word.insert_str(0, "./");
    }
    output.message(format_args!("Started a project in {}. Open it with `loftworks {word}`.", folder.display()));
    Ok(output.result(|| json!({ "project": folder.display().to_string() }), String::new)?)
}

pub fn check(project: Result<Project, Error>, output: Output) -> Result<ExitCode> {
    let problems = match project {
        Err(Error::Problems(problems)) => problems,
        project => project?.catalogue().check(),
    };
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    let line = |problem: &Problem| {
        format!("{}: {problem}\n", if problem.severity == Severity::Error { "error" } else { "warning" })
    };
    output.result(|| json!({ "problems": problems }), || problems.iter().map(line).collect())?;
    output.message(format_args!("{}, {}", counted(errors, "error"), counted(problems.len() - errors, "warning")));
    if errors > 0 {
        output.message(
            "Some checks wait until every file can be read and every name is found, so check again after these.",
        );
    }
    Ok(if errors == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn list(project: &Project, output: Output) -> Result<()> {
    let catalogue = project.sound_catalogue()?;
    let kinds: [(&str, Vec<&String>); 9] = [
        ("locations", catalogue.locations().collect()),
        ("sections", catalogue.sections().collect()),
        ("prefabs", catalogue.names(Kind::Prefab).collect()),
        ("themes", catalogue.names(Kind::Theme).collect()),
        ("tiles", catalogue.tiles().collect()),
        ("shapes", catalogue.shapes().collect()),
        ("weapons", catalogue.names(Kind::Weapon).collect()),
        ("missions", catalogue.names(Kind::Mission).collect()),
        ("factions", catalogue.names(Kind::Faction).collect()),
    ];
    let paragraph = |(kind, names): &(&str, Vec<&String>)| {
        format!("{kind} ({})\n{}\n", names.len(), names.iter().map(|name| format!("  {name}\n")).collect::<String>())
    };
    Ok(output.result(
        || kinds.iter().map(|(kind, names)| (*kind, json!(names))).collect::<Value>(),
        || kinds.iter().map(paragraph).collect(),
    )?)
}

/// A project that can be changed.
pub fn on_disk(folder: Option<&Path>) -> Result<Project> {
    let project = Project::find(folder)?;
    anyhow::ensure!(
        project.folder().is_some(),
        "the bundled project cannot be changed: start one with `loftworks new DIR`, and pass `--project DIR`"
    );
    Ok(project)
}

pub fn bake(mut project: Project, map: &Path, name: &str, output: Output) -> Result<()> {
    let baked = project.catalogue().kit().bake(name, &read_map(map)?);
    let note = baked.note();
    project.apply(&Edit::AddSection(Box::new(baked.section)), None)?;
    project.sound_catalogue()?;
    project.save()?;
    if let Some(note) = note {
        output.message(note);
    }
    output.message(format_args!("Added the section `{name}`."));
    Ok(output.result(|| json!({ "section": name }), String::new)?)
}

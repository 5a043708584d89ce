//! The bare command, which opens the editor.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, anyhow};

fn no_window(reason: &str) -> anyhow::Error {
    anyhow!(
        "cannot open the editor: {reason}
Every command works without a screen, such as check, generate, survey, render, trace, play and export. For example:
  loftworks generate farm --out farm.json --png farm.png
`loftworks --help` describes them all."
    )
}

#[cfg(feature = "gui")]
pub fn open(folder: Option<&Path>) -> Result<ExitCode> {
    let project = loftworks_assets::Project::find(folder)?;
    loftworks_editor::run(project).map_err(|error| no_window(&error.to_string()))?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(not(feature = "gui"))]
pub fn open(_: Option<&Path>) -> Result<ExitCode> {
    Err(no_window("this program was built without the `gui` feature"))
}

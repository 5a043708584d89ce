//! `import`.

use std::path::Path;

use anyhow::Result;
use clap::Subcommand;

use crate::output::Output;

#[derive(Subcommand)]
pub enum Import {}

pub fn import(_project: Option<&Path>, command: &Import, _output: Output) -> Result<()> {
    match *command {}
}

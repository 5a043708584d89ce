//! `export`.

use std::path::Path;

use anyhow::Result;
use clap::Subcommand;

use crate::output::Output;

#[derive(Subcommand)]
pub enum Export {}

pub fn export(_project: Option<&Path>, command: &Export, _output: Output) -> Result<()> {
    match *command {}
}

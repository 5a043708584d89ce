//! The `loftworks` command: arguments in, one library call, results out.

mod args;
mod commands;
mod output;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let args = args::Args::parse();
    let output = output::Output { json: args.json };
    commands::run(args, output).unwrap_or_else(|error| {
        output.failure(&error);
        ExitCode::FAILURE
    })
}

//! The `loftworks` command: arguments in, one library call, results out.

mod cli;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let args = cli::Args::parse();
    let output = cli::Output { json: args.json };
    cli::run(args, output).unwrap_or_else(|error| {
        output.failure(&error);
        ExitCode::FAILURE
    })
}

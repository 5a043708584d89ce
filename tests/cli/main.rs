//! The `loftworks` command, run as users run it.

mod bad_input;
mod battles;
mod cases;
mod exchange;
mod farm;
mod kills;
mod sandbox;
mod workflow;

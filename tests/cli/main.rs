//! The `loftworks` command, run as users run it.

mod battles;
mod cases;
mod exchange;
mod farm;
mod mistakes;
mod sandbox;
mod workflow;

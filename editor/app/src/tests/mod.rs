//! Workflows, driven by clicks and keys.

mod exchange;
mod generate;
mod keeping;
mod play;
mod range;
mod rig;
mod sections;
mod shell;
mod tiles;
mod tutorial;

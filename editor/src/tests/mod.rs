//! Workflows, driven by clicks and keys.

mod entities;
mod families;
mod fields;
mod generate;
mod import_export;
mod locations;
mod openxcom;
mod painter;
mod places;
mod play;
mod prefabs;
mod random_use;
mod range;
mod saving;
mod sections;
mod shell;
mod tiles;
mod tutorial;
mod window;

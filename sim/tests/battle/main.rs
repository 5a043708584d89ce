//! The battle's rules, game mode, history and AI, on tiny scenarios drawn as text.

mod ai;
mod blasts;
mod data;
mod files;
mod fire;
mod goals;
mod history;
mod missions;
mod movement;
mod operations;
mod reactions;
mod refusals;
mod scenario;
mod sight;
mod versions;

//! The battle's rules, game mode, history and AI, on tiny scenes drawn as text.

mod ai;
mod blasts;
mod data;
mod files;
mod fire;
mod history;
mod missions;
mod movement;
mod operations;
mod reactions;
mod refusals;
mod scene;
mod sight;
mod versions;

//! The generator, judged by a checker that shares no code with it.

mod causes;
mod checker;
mod failures;
mod fixtures;
mod maps;
mod planted;
mod rules;
mod scripts;
mod sketch;
mod structure;

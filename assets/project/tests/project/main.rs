//! Projects as a designer meets them: edited, undone, saved, reloaded, recovered and checked.

mod art;
mod buildings;
mod entities;
mod entity_edits;
mod entity_maps;
mod entries;
mod families;
mod folder;
mod formats;
mod forms;
mod from_nothing;
mod incremental;
mod mutations;
mod prefab_maps;
mod prefabs;
mod problems;
mod random_edits;
mod recovery;
mod reloading;
mod renames;
mod sample;
mod saving;
mod sections;
mod shots;
mod terrain;
mod undo;

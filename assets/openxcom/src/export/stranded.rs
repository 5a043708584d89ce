//! Changes to a file that would break a terrain which uses it and is not saved with it.

use std::collections::{BTreeMap, BTreeSet};

use crate::Error;
use crate::error::FileError;
use crate::formats::Block;
use crate::origin::{Origin, Shared};
use crate::rules::{Ruleset, TerrainRule};

/// The terrains that the game will have after a save, as far as a project knows them.
pub(super) struct TerrainsAfterSave<'a> {
    terrains: Vec<TerrainRule>,
    /// The keys of those that the save writes.
    saved: BTreeSet<String>,
    origin: &'a Origin,
}

impl<'a> TerrainsAfterSave<'a> {
    /// The project may carry terrains of the game, of which the mod gives only the keys that it changes.
    pub fn new(carried: &Ruleset, of_mod: &Ruleset, saved: &Ruleset, origin: &'a Origin) -> Self {
        let mut terrains = BTreeMap::<String, TerrainRule>::new();
        for mut terrain in [carried, of_mod, saved].into_iter().flat_map(TerrainRule::all) {
            if let Some(earlier) = terrains.remove(&terrain.key())
                && terrain.sets.is_empty()
            {
                terrain.sets = earlier.sets;
            }
            terrains.insert(terrain.key(), terrain);
        }
        let saved = TerrainRule::all(saved).map(|terrain| terrain.key()).collect();
        Self { terrains: terrains.into_values().collect(), saved, origin }
    }

    /// `before` is the file as the game has it now.
    pub fn check(&self, name: &str, before: &[u8], after: &[u8]) -> Result<(), Error> {
        let extension = name.rsplit('.').next().unwrap_or_default().to_uppercase();
        let cause = match (Shared::of_file(name), extension.as_str()) {
            (Some(Shared::Set(set)), "MCD") if before.len() != after.len() => self.renumbered_by(set),
            (Some(Shared::Block(block)), "MAP") if footprint(before) != footprint(after) => {
                self.listed_at_another_size(block, footprint(after))
            }
            _ => None,
        };
        cause.map_or(Ok(()), |cause| Err(Error::file(name, cause)))
    }

    /// A set that grows or shrinks moves the numbers of the sets after it.
    fn renumbered_by(&self, set: &str) -> Option<FileError> {
        let mut stranded = Vec::new();
        for terrain in &self.terrains {
            if terrain.has_sets_after(set) && !self.saved.contains(&terrain.key()) {
                stranded.push(terrain.name.clone());
            }
        }
        if stranded.is_empty() { None } else { Some(FileError::UsersNotOpen(stranded)) }
    }

    /// Each terrain gives the sizes of its blocks, and the game refuses a file of another.
    fn listed_at_another_size(&self, block: &str, size: Option<[i32; 2]>) -> Option<FileError> {
        let users = self.origin.users(Shared::Block(block));
        let mut stranded: BTreeSet<String> = users.filter(|user| !self.saved.contains(*user)).cloned().collect();
        for terrain in &self.terrains {
            let Some(rule) = terrain.blocks.iter().find(|rule| rule.name.eq_ignore_ascii_case(block)) else { continue };
            if Some(rule.size) == size {
                stranded.remove(&terrain.key());
            } else {
                stranded.insert(terrain.key());
            }
        }
        if stranded.is_empty() { None } else { Some(FileError::SizeListedElsewhere(stranded.into_iter().collect())) }
    }
}

fn footprint(map: &[u8]) -> Option<[i32; 2]> {
    let size = Block::read(map).ok()?.size();
    Some([size.width(), size.depth()])
}

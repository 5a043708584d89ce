//! Adding tiles to a mod's sets, and the room that its terrains have for them.

use std::collections::BTreeSet;

use loftworks_assets::{Edit, Kind, Project};
use loftworks_voxel::{Orient, Side, Slot};

use super::Records;
use crate::error::FileError;
use crate::export::{GameLimit, NUMBERS, RecordDrafts, RecordMaker, TurnedTile, placed_tiles};
use crate::folders::{ModFolders, block_files};
use crate::formats::Block;
use crate::rules::{Ruleset, TerrainOwner, TerrainRule};
use crate::{Error, OpenMod, Selection, names};

/// How many of the 256 records that its blocks can hold one of a location's terrains has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordCount {
    /// Its name, after `craft` or `ufo` if it is one's.
    pub terrain: String,
    /// What the location's table calls it.
    pub key: String,
    /// In its sets.
    pub listed: usize,
    /// That a save would add, for the tiles of its blocks that its sets lack.
    pub new: usize,
}

impl RecordCount {
    /// The most that blocks can hold.
    pub const LIMIT: usize = NUMBERS;

    /// Sets may list more than that, so long as no block holds those.
    pub fn fits(&self) -> bool {
        self.new == 0 || self.listed + self.new <= Self::LIMIT
    }
}

impl Records {
    /// The key of the terrain that a location was opened on.
    fn terrain_of(&self, project: &Project, location: &str) -> Option<&String> {
        let is_it =
            |name: &str| project.catalogue().current_name(Kind::Location, name).is_ok_and(|name| name == location);
        match self.origin.given_names(project).get(location) {
            Some(&given) => self.origin.terrains.get(given),
            None => self.terrains.keys().find(|terrain| is_it(&names::plain(terrain))),
        }
    }

    /// For each terrain that a location draws from, its own first.
    pub fn counts(&self, project: &Project, location: &str) -> Vec<RecordCount> {
        let Some((own, written)) =
            self.terrain_of(project, location).zip(project.catalogue().written_location(location).ok())
        else {
            return Vec::new();
        };
        let keys: BTreeSet<&str> = written.table.iter().map(|row| row.terrain.as_str()).chain([""]).collect();
        let count = |key: &str| {
            let terrain = if key.is_empty() { own } else { key };
            let numbered: BTreeSet<TurnedTile> =
                self.numbered(project, terrain).take(NUMBERS).flatten().map(TurnedTile::unturned).collect();
            let sections = written.table.iter().filter(|row| row.terrain == key).map(|row| row.section.as_str());
            let new = placed_tiles(project, self, sections).difference(&numbered).count();
            RecordCount {
                terrain: terrain.to_owned(),
                key: key.to_owned(),
                listed: self.sets_of(terrain).map(|(_, count)| count).sum(),
                new,
            }
        };
        keys.into_iter().map(count).collect()
    }

    /// The tile of each of a terrain's records, in the order that its blocks number them.
    fn numbered<'a>(&'a self, project: &'a Project, terrain: &str) -> impl Iterator<Item = Option<&'a str>> + use<'a> {
        let names = self.sets_of(terrain).flat_map(|(set, count)| (0..count).map(|index| names::tile(set, index)));
        names.map(|name| project.catalogue().current_name(Kind::Tile, &name).ok())
    }

    /// The terrains that are not open, and whose blocks a new record in a set would renumber.
    pub fn renumbered_by(&self, source: &OpenMod, set: &str) -> Vec<(String, Selection)> {
        let is_open = |terrain: &TerrainRule| self.terrains.contains_key(&terrain.key());
        let selection = |terrain: TerrainRule| {
            let selection = if terrain.owner == TerrainOwner::Terrain {
                Selection::terrain(&terrain.name)
            } else {
                Selection::vessel(&terrain.name)
            };
            (terrain.key(), selection)
        };
        source
            .terrain_rules()
            .filter(|terrain| terrain.has_sets_after(set) && !is_open(terrain))
            .map(selection)
            .collect()
    }

    /// Gives a set records for a tile and for what it breaks and opens into, and returns the tile of the first. A tile
    /// that was made here is replaced by that in the sections. The terrains that this renumbers are opened too.
    pub fn plan_added_tile(
        &self,
        project: &Project,
        source: &OpenMod,
        tile: &str,
        set: &str,
    ) -> Result<(Edit, String), Error> {
        let catalogue = project.catalogue();
        let old = self
            .sets
            .get(&names::set(set))
            .filter(|set| set.files.is_some())
            .ok_or_else(|| Error::file(set, FileError::StandIn))?;
        let is_imported = self.find(project, tile).is_some();
        let slot = catalogue.tile(tile)?.slot;
        let orients = match slot.side() {
            Some(home) if !is_imported => vec![Orient::between(home, Side::North), Orient::between(home, Side::West)],
            _ => vec![Orient::IDENTITY],
        };
        let mut maker = RecordMaker::new(project, self, old.palette.clone(), self.templates.clone());
        let mut drafts = RecordDrafts::default();
        for orient in orients {
            drafts.add(&TurnedTile { tile: tile.to_owned(), orient }, &mut maker)?;
        }
        let mut new = old.clone();
        if !drafts.append_to(&mut new.records, &mut new.sprites, &mut maker)? {
            return Err(GameLimit::SetFull { set: old.name.clone() }.into());
        }
        let first = names::tile(set, old.records.len());

        let mut after = project.detached();
        let mut edits = Vec::new();
        let mut out_of_reach = Vec::new();
        for (terrain, selection) in self.renumbered_by(source, set) {
            match source.plan_opening(&after, &selection) {
                Ok(opening) => {
                    after.apply(&opening.edit, None)?;
                    edits.push(opening.edit);
                }
                Err(_) => out_of_reach.push(terrain),
            }
        }
        if !out_of_reach.is_empty() {
            return Err(Error::file(set, FileError::UsersOutOfReach(out_of_reach)));
        }
        Self::refuse_shared_blocks(source, &after, set)?;
        let mut own_edits = self.plan_set(project, &new)?;
        if !is_imported && !matches!(slot, Slot::East | Slot::South | Slot::West) {
            let replace =
                |kind| Edit::Replace { subject: Kind::Tile.named(tile), with: first.clone(), within: Some(kind) };
            own_edits.extend([Kind::Section, Kind::Prefab].map(replace));
        }
        let fitting = Self::of(&after)?.terrains_that_fit(&after);
        let own_edit = Edit::Many(String::new(), own_edits);
        after.apply(&own_edit, None)?;
        edits.push(own_edit);
        if let Some(terrain) = fitting.difference(&Self::of(&after)?.terrains_that_fit(&after)).next() {
            return Err(GameLimit::PushedOut { terrain: terrain.clone() }.into());
        }
        Ok((Edit::Many(format!("add {tile} to {set}"), edits), first))
    }

    /// One file cannot be renumbered for a terrain that has a set, and stay as it is for another that has not. The project has
    /// opened all that are renumbered.
    fn refuse_shared_blocks(source: &OpenMod, project: &Project, set: &str) -> Result<(), Error> {
        let records = Self::of(project)?;
        let carried = ModFolders::carried(project);
        let is_it = |own: &String| own.eq_ignore_ascii_case(set);
        let mut renumbered = BTreeSet::new();
        for terrain in TerrainRule::all(&Ruleset::read(&carried)).filter(|terrain| terrain.has_sets_after(set)) {
            let count = |name: &String| records.sets[&names::set(name)].imported.len();
            let later = terrain.sets.iter().skip_while(|own| !is_it(own)).skip(1);
            let end: usize = terrain.sets.iter().map(count).sum();
            let moved = end - later.map(count).sum::<usize>()..end;
            for rule in &terrain.blocks {
                let [map, _] = block_files(&rule.name);
                if let Some(Ok(block)) = carried.held(&map).map(Block::read)
                    && block.places().any(|place| moved.contains(&usize::from(block.get(place))))
                {
                    renumbered.insert(rule.name.to_uppercase());
                }
            }
        }
        for terrain in source.terrain_rules().filter(|terrain| !terrain.sets.iter().any(is_it)) {
            if let Some(block) = terrain.blocks.iter().find(|block| renumbered.contains(&block.name.to_uppercase())) {
                return Err(Error::file(
                    set,
                    FileError::BlockShared { block: block.name.clone(), terrain: terrain.key() },
                ));
            }
        }
        Ok(())
    }

    fn terrains_that_fit(&self, project: &Project) -> BTreeSet<String> {
        let counts = project.catalogue().locations().flat_map(|location| self.counts(project, location));
        counts.filter(RecordCount::fits).map(|count| count.terrain).collect()
    }
}

//! The records that a project's imported tiles stand for, to be read and edited whole.

mod additions;
mod edits;
mod fields;
mod voxels;

use std::collections::{BTreeMap, btree_map};

use loftworks_assets::{Kind, Project};
use loftworks_voxel::{Orient, Slot};

pub use self::additions::RecordCount;
pub(crate) use self::edits::restored_tiles;
pub use self::fields::{FieldForm, RECORD_FIELDS, RecordField};
pub use self::voxels::GameVoxels;
use crate::error::FileError;
use crate::folders::{ModFolders, ORIGINALS};
use crate::formats::{FixedSize, Record, Template, Templates};
use crate::notes::Notes;
use crate::origin::{Edition, ORIGIN, Origin, Shared};
use crate::record_set::RecordSet;
use crate::rules::{Ruleset, TerrainRule};
use crate::source::SourceReader;
use crate::{Error, names};

/// Every set that a project has of its mod.
#[derive(Debug)]
pub struct Records {
    /// By the spelling that tiles' names have.
    sets: BTreeMap<String, RecordSet>,
    /// The names of each terrain's sets, by its key.
    terrains: BTreeMap<String, Vec<String>>,
    pub(crate) templates: Templates,
    origin: Origin,
    edition: Edition,
}

/// The record of one tile.
#[derive(Clone, Copy, Debug)]
pub struct TileRecord<'a> {
    pub(crate) set: &'a RecordSet,
    /// Its position in its set.
    pub index: usize,
}

impl Records {
    /// None of them, if the project has no mod.
    pub fn of(project: &Project) -> Result<Self, Error> {
        let carried = ModFolders::carried(project);
        let rules = Ruleset::read(&carried);
        let origin = Origin::read(&carried)?.unwrap_or_default();
        let mut notes = Notes::default();
        let mut reader = SourceReader::new(&carried, &rules, &origin, &mut notes);
        let mut sets = BTreeMap::new();
        let mut terrains = BTreeMap::new();
        for terrain in TerrainRule::all(&rules) {
            let added = origin.added_sets.get(&terrain.key()).map_or(&[][..], Vec::as_slice);
            let own = [&terrain.sets, added].concat();
            for name in &own {
                if let btree_map::Entry::Vacant(entry) = sets.entry(names::set(name)) {
                    entry.insert(reader.set(name)?);
                }
            }
            terrains.insert(terrain.key(), own);
        }
        let templates = if sets.is_empty() { Templates::stand_in() } else { reader.templates()? };
        Ok(Self { sets, terrains, templates, origin, edition: carried.edition })
    }

    /// It changes whenever they would.
    pub fn stamp(project: &Project) -> u64 {
        let mut hash = xxhash_rust::xxh3::Xxh3::new();
        for file in project.files().filter(|file| file.starts_with(ORIGINALS)) {
            hash.update(file.as_bytes());
            // No edit changes a copy of the mod's own.
            if file.contains("/edited/") || file.ends_with(ORIGIN) {
                hash.update(project.bytes(file).unwrap_or_default());
            }
        }
        hash.digest()
    }

    /// A tile keeps its record when it is renamed.
    pub fn find(&self, project: &Project, tile: &str) -> Option<TileRecord<'_>> {
        let by_name = |name: &str| {
            let (set, index) = name.rsplit_once('_')?;
            let record = TileRecord { set: self.sets.get(set)?, index: index.parse().ok()? };
            let is_it = record.index < record.set.records.len() && names::tile(&record.set.name, record.index) == name;
            if is_it { Some(record) } else { None }
        };
        by_name(tile).or_else(|| {
            let earlier = project.value(&Kind::Tile.named(tile))?.get("was")?.as_array()?;
            earlier.iter().find_map(|name| by_name(name.as_str()?))
        })
    }

    fn editable(&self, project: &Project, tile: &str) -> Result<TileRecord<'_>, Error> {
        let record = self.find(project, tile).ok_or_else(|| Error::file(tile, FileError::NoRecord))?;
        if record.is_stand_in() { Err(Error::file(&record.set.name, FileError::StandIn)) } else { Ok(record) }
    }

    /// The mod's table: sixteen rows from the north, in each of which bit 15 is the west.
    pub fn templates(&self) -> &[Template] {
        self.templates.all()
    }

    /// Each of a terrain's sets, with its number of records.
    pub fn sets_of(&self, terrain: &str) -> impl Iterator<Item = (&String, usize)> + use<'_> {
        self.terrains.get(terrain).into_iter().flatten().map(|name| (name, self.sets[&names::set(name)].records.len()))
    }

    /// Those that can take more records, each with the number that it has.
    pub fn open_sets(&self) -> impl Iterator<Item = (&String, usize)> {
        self.sets.values().filter(|set| set.files.is_some()).map(|set| (&set.name, set.records.len()))
    }

    /// The mod's terrains, craft and UFOs that have a set.
    pub fn users_of_set(&self, set: &str) -> Vec<&String> {
        let lists_it = |(_, sets): &(&String, &Vec<String>)| sets.iter().any(|own| own.eq_ignore_ascii_case(set));
        let here = self.terrains.iter().filter(lists_it).map(|(terrain, _)| terrain);
        self.origin.users(Shared::Set(set)).chain(here).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// Those that lay the block which a section was imported from.
    pub fn users_of_section(&self, project: &Project, section: &str) -> Vec<&String> {
        let is_it = |name: &&String| {
            project.catalogue().current_name(Kind::Section, name).is_ok_and(|present| present == section)
        };
        let Some(imported) = self.origin.sections.values().find(is_it) else { return Vec::new() };
        // A block that has other parts in another terrain is a second section, with a number after its name.
        let stem = imported.rsplit_once('_').map_or(imported.as_str(), |(stem, _)| stem);
        let users = |block: &str| self.origin.users(Shared::Block(block)).collect::<Vec<_>>();
        let own = users(imported);
        if own.is_empty() { users(stem) } else { own }
    }

    /// The tile of a set's own that stands for one of its walls which has been turned into a slot.
    pub(crate) fn own_wall(&self, project: &Project, tile: &str, orient: Orient, slot: Slot) -> Option<String> {
        if orient == Orient::IDENTITY || !matches!(slot, Slot::West | Slot::North) {
            return None;
        }
        let found = self.find(project, tile)?;
        let index = if found.record().slot() == slot { found.index } else { found.set.other_wall(found.index)? };
        TileRecord { index, ..found }.tile(project).map(str::to_owned)
    }
}

impl<'a> TileRecord<'a> {
    pub(crate) fn record(self) -> &'a Record {
        &self.set.records[self.index]
    }

    /// The name of its set.
    pub fn set_name(self) -> &'a str {
        &self.set.name
    }

    /// The records of its set, itself too.
    pub fn siblings(self) -> impl ExactSizeIterator<Item = Self> {
        (0..self.set.records.len()).map(move |index| Self { index, ..self })
    }

    /// Whether the game's folder, which has the real one, was not given.
    pub fn is_stand_in(self) -> bool {
        self.set.files.is_none()
    }

    /// The present name of its tile.
    pub fn tile(self, project: &Project) -> Option<&str> {
        project.catalogue().current_name(Kind::Tile, &names::tile(&self.set.name, self.index)).ok()
    }

    /// What one of its fields holds.
    pub fn get(self, field: &RecordField) -> i32 {
        field.get(&self.record().bytes())
    }

    /// The number of each layer's template, from the bottom.
    pub fn layers(self) -> [u8; 12] {
        self.record().layers
    }

    /// The number of each frame's sprite.
    pub fn frames(self) -> [u8; 8] {
        self.record().frames
    }

    /// The pixels by which its sprites are drawn higher.
    pub fn raised(self) -> u8 {
        self.record().raised
    }

    /// How many sprites its set has.
    pub fn sprite_count(self) -> usize {
        self.set.sprites.count()
    }

    /// One of those, as 32x40 pixels of red, green, blue and alpha.
    pub fn sprite(self, number: u8) -> Vec<u8> {
        self.set.sprites.pixels(number).into_iter().flat_map(|colour| self.set.palette.rgba(colour)).collect()
    }
}

//! Packs new records into sets, so that all that blocks hold come within the first 256 of a terrain.
//!
//! A record dies into one of its own set, and only the last set may run past 256. So if one set cannot hold them all,
//! those that leave nothing go first, and the second has the others and then what they leave.

use std::collections::BTreeMap;

use super::records::{RecordDraft, RecordMaker};
use super::slots::TurnedTile;
use crate::Error;
use crate::formats::{FixedSize, PackedSprites, Record};

/// The records that a block can name, and that a set can hold.
pub(crate) const NUMBERS: usize = 256;

#[derive(Debug)]
pub(super) struct NewSets {
    /// The MCD, PCK and TAB of each.
    pub files: Vec<[Vec<u8>; 3]>,
    /// The position of each turned tile among the records of all of them.
    pub positions: BTreeMap<TurnedTile, usize>,
}

/// Drafts, each once however many turned tiles give it.
#[derive(Default)]
pub(crate) struct RecordDrafts {
    all: Vec<RecordDraft>,
    of: BTreeMap<TurnedTile, usize>,
}

impl RecordDrafts {
    pub fn add(&mut self, turned_tile: &TurnedTile, maker: &mut RecordMaker<'_>) -> Result<(), Error> {
        if self.of.contains_key(turned_tile) {
            return Ok(());
        }
        let draft = maker.draft(turned_tile)?;
        let position = self.all.iter().position(|known| *known == draft).unwrap_or(self.all.len());
        if position == self.all.len() {
            self.all.push(draft);
        }
        self.of.insert(turned_tile.clone(), position);
        Ok(())
    }

    /// Makes sets of the drafts, which blocks hold, and of all that they die into. `room` is how many numbers the
    /// terrain's other sets leave.
    pub(super) fn pack(
        mut self,
        room: usize,
        maker: &mut RecordMaker<'_>,
    ) -> Result<Result<NewSets, RecordOverflow>, Error> {
        let placed = self.all.len();
        if placed > room {
            return Ok(Err(RecordOverflow::Placed(placed)));
        }
        let placed_tiles = self.of.clone();
        self.add_successors(maker)?;
        if let Some(one_set) = self.sets(&[self.with_successors((0..placed).collect())], &placed_tiles) {
            return Ok(Ok(one_set));
        }
        let (plain, breakable) = (0..placed).partition(|&draft| self.successors(draft) == [None; 2]);
        let breakable = self.with_successors(breakable);
        let needed = breakable.len();
        Ok(self.sets(&[plain, breakable], &placed_tiles).ok_or(RecordOverflow::Breakable(needed)))
    }

    /// Puts the drafts, and all that they lead to, at the end of a set. False if it has no room for them.
    pub fn append_to(
        mut self,
        records: &mut Vec<Record>,
        sprites: &mut PackedSprites,
        maker: &mut RecordMaker<'_>,
    ) -> Result<bool, Error> {
        self.add_successors(maker)?;
        Ok(self.append(&Vec::from_iter(0..self.all.len()), records, sprites).is_some())
    }

    fn add_successors(&mut self, maker: &mut RecordMaker<'_>) -> Result<(), Error> {
        let mut next = 0;
        while let Some(draft) = self.all.get(next) {
            for successor in [draft.dies_into.clone(), draft.opens_into.clone()].into_iter().flatten() {
                self.add(&successor, maker)?;
            }
            next += 1;
        }
        Ok(())
    }

    /// None if one of them is too large.
    fn sets(&self, sets: &[Vec<usize>], placed_tiles: &BTreeMap<TurnedTile, usize>) -> Option<NewSets> {
        let files = sets.iter().filter(|set| !set.is_empty()).map(|set| self.files(set)).collect::<Option<_>>()?;
        let order = sets.concat();
        let mut positions = BTreeMap::new();
        for (tile, draft) in placed_tiles {
            positions.insert(tile.clone(), order.iter().position(|own| own == draft)?);
        }
        Some(NewSets { files, positions })
    }

    /// What it dies into, and what it opens into.
    fn successors(&self, draft: usize) -> [Option<usize>; 2] {
        [&self.all[draft].dies_into, &self.all[draft].opens_into]
            .map(|successor| successor.as_ref().map(|tile| self.of[tile]))
    }

    /// These drafts and then all that they die into. None dies into the first, whose number means nothing.
    fn with_successors(&self, mut set: Vec<usize>) -> Vec<usize> {
        let mut next = 0;
        while let Some(&draft) = set.get(next) {
            for successor in self.successors(draft).into_iter().flatten() {
                if !set[1..].contains(&successor) {
                    set.push(successor);
                }
            }
            next += 1;
        }
        set
    }

    /// None if it has too many records or sprites.
    fn files(&self, set: &[usize]) -> Option<[Vec<u8>; 3]> {
        let mut sprites = PackedSprites::default();
        let mut records = Vec::new();
        self.append(set, &mut records, &mut sprites)?;
        let [pck, tab] = sprites.bytes();
        Some([Record::write_all(&records), pck, tab])
    }

    fn append(&self, drafts: &[usize], records: &mut Vec<Record>, sprites: &mut PackedSprites) -> Option<()> {
        let first = records.len();
        if first + drafts.len() > NUMBERS {
            return None;
        }
        let index_of = |draft: usize| (first.max(1)..first + drafts.len()).find(|index| drafts[index - first] == draft);
        for &position in drafts {
            let draft = &self.all[position];
            let [dies_into, opens_into] =
                self.successors(position).map(|successor| successor.and_then(index_of).unwrap_or(0) as u8);
            records.push(Record {
                frames: sprites.add_all(&draft.frames)?,
                dies_into,
                opens_into,
                ..draft.record.clone()
            });
        }
        Some(())
    }
}

/// Why the records do not fit.
#[derive(Debug)]
pub(super) enum RecordOverflow {
    /// So many are held by blocks.
    Placed(usize),
    /// So many can be broken or are left by those.
    Breakable(usize),
}

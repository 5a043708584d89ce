//! Packs new records into sets, so that all that blocks hold come within the first 256 of a terrain.
//!
//! A record dies into one of its own set, and only the last set may run past 256. So if one set cannot hold them all,
//! those that leave nothing go first, and the second has the others and then what they leave.

use std::collections::BTreeMap;

use super::fold::Piece;
use super::records::{Draft, Drafting};
use crate::Error;
use crate::formats::{Record, Row, Sprites};

/// The records that a block can name, and that a set can hold.
pub(super) const NUMBERS: usize = 256;

#[derive(Debug, Default)]
pub(super) struct NewSets {
    /// The MCD, PCK and TAB of each.
    pub files: Vec<[Vec<u8>; 3]>,
    /// The position of each piece among the records of all of them.
    pub positions: BTreeMap<Piece, usize>,
}

/// Drafts, each once however many pieces give it.
#[derive(Default)]
struct Drafts {
    all: Vec<Draft>,
    of: BTreeMap<Piece, usize>,
}

impl Drafts {
    fn add(&mut self, piece: &Piece, drafting: &mut Drafting<'_>) -> Result<(), Error> {
        if !self.of.contains_key(piece) {
            let draft = drafting.draft(piece)?;
            let position = self.all.iter().position(|known| *known == draft).unwrap_or(self.all.len());
            self.all.extend((position == self.all.len()).then_some(draft));
            self.of.insert(piece.clone(), position);
        }
        Ok(())
    }

    fn successor(&self, draft: usize) -> Option<usize> {
        self.all[draft].dies_into.as_ref().map(|piece| self.of[piece])
    }

    /// These drafts and then all that they die into. None dies into the first, whose number means nothing.
    fn with_successors(&self, mut set: Vec<usize>) -> Vec<usize> {
        let mut next = 0;
        while let Some(&draft) = set.get(next) {
            set.extend(self.successor(draft).filter(|successor| !set[1..].contains(successor)));
            next += 1;
        }
        set
    }

    /// None if it has too many records or sprites.
    fn files(&self, set: &[usize]) -> Option<[Vec<u8>; 3]> {
        let mut sprites = Sprites::default();
        let record = |&position: &usize| {
            let (draft, mut record) = (&self.all[position], self.all[position].record.clone());
            record.frames.fill(sprites.add(&draft.pixels)?);
            if let Some(open) = &draft.open_pixels {
                record.frames[Record::OPEN_FRAME / 2..].fill(sprites.add(open)?);
            }
            let successor = self.successor(position).and_then(|next| set.iter().skip(1).position(|&own| own == next));
            record.dies_into = successor.map_or(Some(0), |position| u8::try_from(position + 1).ok())?;
            Some(record)
        };
        let records: Vec<Record> = set.iter().map(record).collect::<Option<_>>().filter(|_| set.len() <= NUMBERS)?;
        let [pck, tab] = sprites.bytes();
        Some([Record::write_all(&records), pck, tab])
    }
}

/// Why the records do not fit.
#[derive(Debug)]
pub(super) enum Overflow {
    /// So many are held by blocks.
    Placed(usize),
    /// So many can be broken or are left by those.
    Breakable(usize),
}

impl NewSets {
    /// `room` is how many numbers the terrain's other sets leave.
    pub fn pack<'a>(
        pieces: impl Iterator<Item = &'a Piece>,
        room: usize,
        drafting: &mut Drafting<'_>,
    ) -> Result<Result<Self, Overflow>, Error> {
        let mut drafts = Drafts::default();
        pieces.into_iter().try_for_each(|piece| drafts.add(piece, drafting))?;
        let (placed, pieces) = (drafts.all.len(), drafts.of.clone());
        if placed > room {
            return Ok(Err(Overflow::Placed(placed)));
        }
        let mut next = 0;
        while let Some(draft) = drafts.all.get(next) {
            draft.dies_into.clone().map(|piece| drafts.add(&piece, drafting)).transpose()?;
            next += 1;
        }
        let (plain, breakable): (Vec<usize>, Vec<usize>) =
            (0..placed).partition(|&draft| drafts.successor(draft).is_none());
        let breakable = drafts.with_successors(breakable);
        let needed = breakable.len();
        let pack = |sets: Vec<Vec<usize>>| {
            let files =
                sets.iter().filter(|set| !set.is_empty()).map(|set| drafts.files(set)).collect::<Option<_>>()?;
            let order = sets.concat();
            let position =
                |(piece, draft): (&Piece, &usize)| Some((piece.clone(), order.iter().position(|own| own == draft)?));
            Some(Self { files, positions: pieces.iter().filter_map(position).collect() })
        };
        let in_one = pack(vec![drafts.with_successors((0..placed).collect())]);
        Ok(in_one.or_else(|| pack(vec![plain, breakable])).ok_or(Overflow::Breakable(needed)))
    }
}

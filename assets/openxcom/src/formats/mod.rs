//! The game's binary files. Each reader takes what the game takes, and keeps the bytes that it does not understand.

mod block;
mod error;
mod mcd;
#[cfg(test)]
mod mutations;
mod palette;
mod pck;
mod rmp;
mod templates;

use std::io::Cursor;

use binrw::{BinRead, BinWrite};

pub(crate) use block::{Block, SLOTS};
pub(crate) use error::FormatError;
pub(crate) use mcd::Record;
pub(crate) use palette::GamePalette;
pub(crate) use pck::{PackedSprites, Pixels};
pub(crate) use rmp::{RouteLink, RouteNode};
pub(crate) use templates::{RecordVoxels, Template, Templates};

/// A value of a fixed size, of which a file is a plain sequence.
pub(crate) trait FixedSize: for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()> {
    const BYTES: usize;

    /// As in the game, an incomplete last row is dropped.
    fn read_all(bytes: &[u8]) -> Vec<Self> {
        bytes.chunks_exact(Self::BYTES).filter_map(|row| Self::read_le(&mut Cursor::new(row)).ok()).collect()
    }

    fn bytes(&self) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::with_capacity(Self::BYTES));
        self.write_le(&mut bytes).expect("memory takes any write");
        bytes.into_inner()
    }

    fn write_all(rows: &[Self]) -> Vec<u8> {
        rows.iter().flat_map(Self::bytes).collect()
    }
}

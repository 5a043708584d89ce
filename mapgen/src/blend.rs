//! The names of tiles in which grounds meet.
//!
//! `sand~5~rock` is a tile with the rules of `sand`, into which `rock` reaches from the north and east. As with a
//! repainted tile, its art is made from that name, so any grounds can meet and maps need know nothing of it.

use std::fmt;

/// What stands between the words of such a name.
pub const BLEND_MARK: char = '~';

/// A ground, and those that reach into it.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Blend {
    pub ground: String,
    /// Each with where it comes from: a bit for each direction, clockwise from the north.
    pub others: Vec<(u8, String)>,
}

impl Blend {
    /// None for any other name.
    pub fn parse(name: &str) -> Option<Self> {
        let (ground, rest) = name.split_once(BLEND_MARK)?;
        let words: Vec<&str> = rest.split(BLEND_MARK).collect();
        let (pairs, []) = words.as_chunks::<2>() else { return None };
        let others = pairs.iter().map(|[ways, tile]| Some((ways.parse().ok()?, (*tile).to_owned())));
        Some(Self { ground: ground.to_owned(), others: others.collect::<Option<_>>()? })
    }

    /// The names of all its grounds.
    pub fn tiles_mut(&mut self) -> impl Iterator<Item = &mut String> {
        std::iter::once(&mut self.ground).chain(self.others.iter_mut().map(|(_, tile)| tile))
    }
}

impl fmt::Display for Blend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.ground)?;
        for (ways, tile) in &self.others {
            write!(f, "{BLEND_MARK}{ways}{BLEND_MARK}{tile}")?;
        }
        Ok(())
    }
}

//! Which of a cell's eight neighbours have something, and the turn of a tile that is drawn for such a pattern.

use loftworks_voxel::{Direction, Orient, Side};

/// A bit for each [`Direction`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Surround(pub u8);

/// Roles, each with the neighbours that its unturned tile is drawn for.
pub(crate) type Patterns = [(&'static str, &'static [Direction])];

impl Surround {
    pub fn of(has: impl Fn(Direction) -> bool) -> Self {
        Self(Direction::ALL.into_iter().filter(|&way| has(way)).map(|way| 1 << way as u8).sum())
    }

    pub fn of_sides(has: impl Fn(Side) -> bool) -> Self {
        Self::of(|way| way.side().is_some_and(&has))
    }

    pub fn has(self, way: Direction) -> bool {
        self.0 & (1 << way as u8) != 0
    }

    pub fn has_side(self, side: Side) -> bool {
        self.has(side.direction())
    }

    /// Without the corners that lie beside one of its sides, and so add nothing to it.
    pub fn simplified(self) -> Self {
        let sides = self.0 & 0b0101_0101;
        Self(self.0 & !(sides.rotate_left(1) | sides.rotate_right(1)))
    }

    pub fn turned(self, orient: Orient) -> Self {
        Self::of(|way| self.has(orient.inverse().direction(way)))
    }

    /// The role that is drawn for it, and each orientation in which that tile fits.
    pub fn role_in(self, patterns: &Patterns) -> Option<(&'static str, Vec<Orient>)> {
        patterns.iter().find_map(|&(role, ways)| {
            let pattern = Self::of(|way| ways.contains(&way));
            let orients: Vec<Orient> = Orient::ALL.into_iter().filter(|&one| pattern.turned(one) == self).collect();
            if orients.is_empty() { None } else { Some((role, orients)) }
        })
    }
}

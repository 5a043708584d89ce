//! Draws a table's rows by group or position, within each one's limit.

use loftworks_voxel::Dice;

/// A row of the table, as a script sees it.
#[derive(Debug)]
pub(super) struct Piece {
    pub section: String,
    /// In modules.
    pub size: [i32; 2],
    /// The levels that it takes in a stack.
    pub height: i32,
    /// The levels that hold anything.
    pub levels: i32,
    pub groups: Vec<i32>,
}

/// What is left to draw from.
pub(super) struct Pool {
    /// Each group or position, with its weight and the draws that it has left.
    lots: Vec<(i32, u64, Option<u32>)>,
    /// The footprint wanted, if the lots are groups.
    size: Option<[i32; 2]>,
}

impl Pool {
    /// `blocks` overrides `groups`, and with neither the `usual` group is drawn from.
    pub fn new(groups: &[i32], blocks: &[i32], usual: i32, size: Option<[i32; 2]>) -> Self {
        let usual = [usual];
        let numbers = [blocks, groups].into_iter().find(|list| !list.is_empty()).unwrap_or(&usual);
        Self {
            lots: numbers.iter().map(|&number| (number, 1, None)).collect(),
            size: blocks.is_empty().then(|| size.unwrap_or([1, 1])),
        }
    }

    pub fn limited(mut self, freqs: &[u32], max_uses: &[u32]) -> Self {
        self.lots.iter_mut().zip(freqs).for_each(|(lot, &weight)| lot.1 = weight.into());
        self.lots.iter_mut().zip(max_uses).for_each(|(lot, &most)| lot.2 = (most > 0).then_some(most));
        self
    }

    /// A use is spent by the draw, whether or not the piece then fits.
    pub fn draw<'a>(&mut self, terrain: &'a [Piece], dice: &mut Dice) -> Option<&'a Piece> {
        let index =
            dice.weighted(self.lots.iter().map(|&(_, weight, left)| if left == Some(0) { 0 } else { weight }))?;
        let (number, _, left) = &mut self.lots[index];
        *left = left.map(|left| left - 1);
        match self.size {
            Some(size) => of_group(terrain, *number, size, dice),
            None => terrain.get(usize::try_from(*number).ok()?),
        }
    }
}

pub(super) fn of_group<'a>(terrain: &'a [Piece], group: i32, size: [i32; 2], dice: &mut Dice) -> Option<&'a Piece> {
    let members: Vec<&Piece> =
        terrain.iter().filter(|piece| piece.size == size && piece.groups.contains(&group)).collect();
    dice.pick(&members).copied()
}

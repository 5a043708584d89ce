//! Draws a table's rows by group or position, within each one's limit.

use loftworks_voxel::Dice;

/// A row of the table, as a script sees it.
#[derive(Debug)]
pub(super) struct ScriptRow {
    pub section: String,
    /// In modules.
    pub size: [i32; 2],
    /// The levels that it takes in a stack.
    pub height: i32,
    /// The levels that hold anything.
    pub levels: i32,
    pub groups: Vec<i32>,
}

/// A group, or a position among a terrain's rows, that can be drawn.
struct DrawOption {
    number: i32,
    weight: u64,
    /// None if there is no limit.
    uses_left: Option<u32>,
}

/// What is left to draw from.
pub(super) struct DrawPool {
    options: Vec<DrawOption>,
    /// The footprint wanted, if the options are groups.
    size: Option<[i32; 2]>,
}

impl DrawPool {
    /// `blocks` overrides `groups`, and with neither the `usual` group is drawn from.
    pub fn new(groups: &[i32], blocks: &[i32], usual: i32, size: Option<[i32; 2]>) -> Self {
        if !blocks.is_empty() {
            return Self::evenly(blocks, None);
        }
        let groups = if groups.is_empty() { &[usual] } else { groups };
        Self::evenly(groups, Some(size.unwrap_or([1, 1])))
    }

    fn evenly(numbers: &[i32], size: Option<[i32; 2]>) -> Self {
        let options = numbers.iter().map(|&number| DrawOption { number, weight: 1, uses_left: None });
        Self { options: options.collect(), size }
    }

    pub fn limited(mut self, freqs: &[u32], max_uses: &[u32]) -> Self {
        for (option, &weight) in self.options.iter_mut().zip(freqs) {
            option.weight = weight.into();
        }
        for (option, &most) in self.options.iter_mut().zip(max_uses) {
            if most > 0 {
                option.uses_left = Some(most);
            }
        }
        self
    }

    /// A use is spent by the draw, whether or not the section then fits.
    pub fn draw<'a>(&mut self, terrain: &'a [ScriptRow], dice: &mut Dice) -> Option<&'a ScriptRow> {
        let weights = self.options.iter().map(|option| if option.uses_left == Some(0) { 0 } else { option.weight });
        let index = dice.weighted(weights)?;
        let option = &mut self.options[index];
        if let Some(left) = &mut option.uses_left {
            *left -= 1;
        }
        match self.size {
            Some(size) => of_group(terrain, option.number, size, dice),
            None => terrain.get(usize::try_from(option.number).ok()?),
        }
    }
}

pub(super) fn of_group<'a>(
    terrain: &'a [ScriptRow],
    group: i32,
    size: [i32; 2],
    dice: &mut Dice,
) -> Option<&'a ScriptRow> {
    let members: Vec<&ScriptRow> =
        terrain.iter().filter(|row| row.size == size && row.groups.contains(&group)).collect();
    dice.pick(&members).copied()
}

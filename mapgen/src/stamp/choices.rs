//! Draws the tile and the turn for one place.

use loftworks_voxel::{Dice, Orient, Part, Slot, TileId, Tileset};

use crate::{Choice, Kit};

/// A tile with its variants, any of which may stand in its place.
#[derive(Debug)]
pub(crate) struct TileVariants {
    members: Vec<TileId>,
    spin: bool,
}

impl TileVariants {
    pub fn new(name: &str, kit: &Kit, tiles: &Tileset) -> Self {
        let members = kit.with_variants(name).filter_map(|name| tiles.id(name)).collect();
        Self { members, spin: kit.variety.get(name).is_some_and(|variety| variety.spin) }
    }

    pub fn of_each(names: &[String], kit: &Kit, tiles: &Tileset) -> Vec<Self> {
        names.iter().map(|name| Self::new(name, kit, tiles)).collect()
    }

    /// Rolls the variant and the turn.
    pub fn draw(&self, tiles: &Tileset, choice: &Choice, slot: Slot, dice: &mut Dice) -> Option<Part> {
        let &tile = if choice.exact { self.members.first()? } else { dice.pick(&self.members)? };
        let spins = (choice.spin || (self.spin && choice.turn.is_none() && !choice.exact)) && slot.side().is_none();
        let orient = if spins { Orient::ALL[dice.index(8)] } else { choice.orient(tiles[tile].slot, slot) };
        Some(Part::new(tile, orient))
    }
}

/// Whether something with this chance is on the map. One that is certain takes no roll.
pub(crate) fn appears(chance: u8, dice: &mut Dice) -> bool {
    chance >= 100 || dice.chance(chance.into())
}

/// A choice with its tiles looked up in one tile set.
#[derive(Debug)]
pub(crate) struct ChoiceStamp {
    pub choice: Choice,
    variants: Vec<TileVariants>,
}

impl ChoiceStamp {
    pub fn new(choice: &Choice, kit: &Kit, tiles: &Tileset) -> Self {
        Self { choice: choice.clone(), variants: TileVariants::of_each(&choice.tiles, kit, tiles) }
    }

    /// Rolls all but its chance.
    pub fn draw(&self, tiles: &Tileset, slot: Slot, dice: &mut Dice) -> Option<Part> {
        dice.pick(&self.variants)?.draw(tiles, &self.choice, slot, dice)
    }

    /// Every tile that it may give.
    pub fn tiles(&self) -> impl Iterator<Item = TileId> + Clone {
        let most = if self.choice.exact { 1 } else { usize::MAX };
        self.variants.iter().flat_map(move |variants| variants.members.iter().copied().take(most))
    }

    /// One of those, counting round.
    pub fn numbered(&self, tiles: &Tileset, slot: Slot, number: usize) -> Option<Part> {
        let tile = self.tiles().nth(number.checked_rem(self.tiles().count())?)?;
        Some(Part::new(tile, self.choice.orient(tiles[tile].slot, slot)))
    }
}

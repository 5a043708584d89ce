//! A player to measure others against, and to find holes in the rules with.

use loftworks_voxel::{Dice, Seed};

use crate::{Action, Outlook, Phase, Player};

/// The percentage of its decisions that end the turn while there is still something to do.
const END_TURN_PERCENT: u32 = 2;

/// A player that draws a unit, one of its available abilities and one of that ability's targets.
#[derive(Clone, Debug)]
pub struct RandomPlayer(Dice);

impl RandomPlayer {
    /// The seed decides all its choices.
    pub fn new(seed: Seed) -> Self {
        Self(seed.dice("random player"))
    }
}

impl Player for RandomPlayer {
    fn decide(&mut self, outlook: Outlook<'_>) -> Action {
        if outlook.game().phase != Phase::During || self.0.chance(END_TURN_PERCENT) {
            return Action::EndTurn;
        }
        let mut offers: Vec<_> = outlook.squad().flat_map(|unit| outlook.offers(unit.id)).collect();
        self.0.shuffle(&mut offers);
        for offer in offers {
            if let Some(&target) = self.0.pick(&outlook.targets(&offer)) {
                return Action::Use(offer.order(target));
            }
        }
        Action::EndTurn
    }
}

//! The first release's AI, as `build.rs` takes it from the Git history, playing under today's rules.

#[allow(dead_code, unused_imports, clippy::all, reason = "it is as it was released")]
mod released {
    include!(concat!(env!("OUT_DIR"), "/first_ai.rs"));
}

use loftworks_sim::{Action, Outlook, Player};
use loftworks_voxel::Seed;

pub struct FirstAi(released::Ai);

impl FirstAi {
    pub fn new(seed: Seed) -> Self {
        Self(released::Ai::new(seed))
    }
}

impl Player for FirstAi {
    fn decide(&mut self, outlook: Outlook<'_>) -> Action {
        released::Player::decide(&mut self.0, outlook)
    }
}

/// What it took from within its own crate, made of public calls.
mod private_then {
    use std::collections::BTreeSet;

    pub use loftworks_sim::*;
    use loftworks_voxel::Cell;

    pub mod forecast {
        use loftworks_sim::UnitType;
        use loftworks_voxel::{Stance, Weapon};

        pub fn spread_as_held(weapon: &Weapon, kind: &UnitType, stance: Stance, percent: u16) -> u16 {
            let steadiness = if stance == Stance::Kneeling { 75 } else { 100 };
            (u64::from(weapon.spread + kind.spread) * u64::from(percent) * steadiness / 10_000) as u16
        }
    }

    pub trait TakenCells {
        fn taken_cells(self) -> BTreeSet<Cell>;
    }

    impl TakenCells for Outlook<'_> {
        fn taken_cells(self) -> BTreeSet<Cell> {
            let targets = self.items().filter(|item| item.is_target()).map(|item| item.cell);
            self.squad().chain(self.enemies()).map(|unit| unit.cell).chain(targets).collect()
        }
    }

    pub trait Wants {
        fn wants(&self, team: Team, is_it: fn(&Victory) -> bool) -> bool;

        fn wants_collected(&self, team: Team) -> bool {
            self.wants(team, |victory| matches!(victory, Victory::Collected(_)))
        }

        fn wants_destroyed(&self, team: Team) -> bool {
            self.wants(team, |victory| matches!(victory, Victory::Destroyed(_)))
        }
    }

    impl Wants for Mission {
        fn wants(&self, team: Team, is_it: fn(&Victory) -> bool) -> bool {
            if team == Team::Attackers { &self.attackers_win } else { &self.defenders_win }.iter().any(is_it)
        }
    }
}

//! What a battle is fought for.

use loftworks_voxel::CollapseDamage;
use serde::{Deserialize, Serialize};

use super::{Goal, Term, Zone, number};
use crate::Team;

/// A kind of mission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Mission {
    /// Its row's number, which never changes. The lowest is played when no mission is named.
    pub id: u16,
    /// Names that it had before.
    #[serde(default)]
    pub was: Vec<String>,
    /// A sentence for menus.
    #[serde(default)]
    pub description: String,
    /// The faction that lands, and moves first.
    pub attackers: String,
    /// The faction that starts on the spawns.
    pub defenders: String,
    /// The type of each item that is put on the map's objective markers.
    #[serde(default)]
    pub items: Vec<String>,
    /// The attackers win when any of these holds.
    #[serde(default = "default_victories")]
    pub attackers_win: Vec<Victory>,
    /// The defenders win when any of these holds.
    #[serde(default = "default_victories")]
    pub defenders_win: Vec<Victory>,
    /// Who wins if both sides do so at once.
    #[serde(default)]
    pub tie: Ruling,
    /// The last round.
    #[serde(default = "number::<_, 60>")]
    pub turn_limit: u16,
    /// Who wins when it ends.
    #[serde(default)]
    pub at_limit: Ruling,
    /// From this round, each side starts its turn knowing where the other's units are.
    pub hunt_from: Option<u16>,
    /// Whether an operation's survivors are joined by recruits, up to the faction's squad.
    #[serde(default)]
    pub recruits: bool,
    /// The names or tags of the sections that a map which is made for it is to have.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<String>,
    #[serde(default, rename = "goal")]
    pub(crate) goals: Vec<Goal>,
    /// The types of those who wait by an objective marker until an attacker reaches them.
    #[serde(default)]
    pub(crate) civilians: Vec<String>,
    /// The kinds of entity at which defenders may start.
    #[serde(default)]
    pub(crate) posts: Vec<String>,
    /// Defenders may also start so many cells' walk from a spawn or a post.
    #[serde(default)]
    pub(crate) roam: u8,
    /// As far as the map has room, they start this many cells from the landing zone, and out of its sight.
    #[serde(default)]
    pub(crate) standoff: u8,
    #[serde(default = "usual_crush")]
    crush_damage: u16,
    #[serde(default = "usual_fall")]
    fall_damage: u16,
}

fn usual_crush() -> u16 {
    CollapseDamage::USUAL.crush
}

fn usual_fall() -> u16 {
    CollapseDamage::USUAL.fall
}

fn default_victories() -> Vec<Victory> {
    vec![Victory::EnemiesDown]
}

impl Mission {
    /// How many objective markers it uses: one for each item, and one for its civilians and its zone.
    #[doc(hidden)]
    pub fn objective_markers(&self) -> usize {
        let has_zone = self.goals.iter().flat_map(Goal::zones).any(|zone| *zone == Zone::Objective);
        self.items.len() + usize::from(has_zone || !self.civilians.is_empty())
    }

    /// Every name of a kind of entity in it, with the key that it is under.
    #[doc(hidden)]
    pub fn entity_kinds(&mut self) -> impl Iterator<Item = (&'static str, &mut String)> {
        let zones = self.goals.iter_mut().flat_map(Goal::entity_kinds).map(|kind| ("goal", kind));
        self.posts.iter_mut().map(|kind| ("posts", kind)).chain(zones)
    }

    /// The ways in which a side can win.
    pub(crate) fn victories(&self, team: Team) -> &[Victory] {
        match team {
            Team::Attackers => &self.attackers_win,
            Team::Defenders => &self.defenders_win,
        }
    }

    /// Whether a side has a use for collectibles, even a hidden or a later one.
    pub(crate) fn lets_collect(&self, team: Team) -> bool {
        let mut terms = self.goals.iter().filter(|goal| goal.side == team).flat_map(|goal| &goal.when);
        self.victories(team).iter().any(|victory| matches!(victory, Victory::Collected(_)))
            || terms.any(|term| matches!(term, Term::Collected(_)))
    }

    pub(crate) fn collapse_damage(&self) -> CollapseDamage {
        CollapseDamage { crush: self.crush_damage, fall: self.fall_damage }
    }
}

/// A way to win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Victory {
    /// Every enemy is down.
    EnemiesDown,
    /// This many enemies are down.
    Downed(u16),
    /// The side's units hold this many collectibles.
    Collected(u16),
    /// This many items are destroyed.
    Destroyed(u16),
}

/// Who wins a battle that the fighting did not decide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ruling {
    /// Nobody.
    #[default]
    Draw,
    /// The attackers.
    Attackers,
    /// The defenders.
    Defenders,
    /// The side with more units left, if there is one.
    MostUnits,
}

/// A kind of objective.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ItemType {
    /// Its row's number, which never changes.
    pub id: u16,
    /// Names that it had before.
    #[serde(default)]
    pub was: Vec<String>,
    /// The name of its model.
    pub art: Option<String>,
    /// With health it is a target, with a unit's body. Without, it is a collectible, which nothing harms.
    pub health: Option<std::num::NonZeroU16>,
}

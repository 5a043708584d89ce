//! How weapons and abilities are shown. The rules read none of it.

use serde::{Deserialize, Serialize};

/// The button of an ability or a weapon, and what its rounds look like.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Look {
    pub icon: Option<String>,
    /// The letter that chooses it.
    pub key: Option<char>,
    pub trail: Option<Trail>,
    /// As `#rrggbb`.
    pub colour: Option<String>,
}

/// What a round looks like in flight.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Trail {
    #[default]
    Tracer,
    Bolt,
    Beam,
    Rocket,
}

impl Look {
    /// The same, with what it leaves out taken from another.
    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        Self {
            icon: self.icon.clone().or_else(|| other.icon.clone()),
            key: self.key.or(other.key),
            trail: self.trail.or(other.trail),
            colour: self.colour.clone().or_else(|| other.colour.clone()),
        }
    }
}

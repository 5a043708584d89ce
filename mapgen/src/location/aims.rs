//! What a designer wants of a location's maps and of the battles on them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Each is the least and the most that will do.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Aims {
    pub attackers_win: Option<[u16; 2]>,
    pub first_contact: Option<[u16; 2]>,
    pub indoors: Option<[u16; 2]>,
    pub upstairs: Option<[u16; 2]>,
    pub cover: Option<[u16; 2]>,
}

/// Something that a survey measures.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    AttackersWin,
    FirstContact,
    Indoors,
    Upstairs,
    Cover,
    Rounds,
    OutOfTime,
}

impl Measure {
    pub const ALL: [Self; 7] = [
        Self::AttackersWin,
        Self::FirstContact,
        Self::Indoors,
        Self::Upstairs,
        Self::Cover,
        Self::Rounds,
        Self::OutOfTime,
    ];

    /// Whether it is a percentage, and not a number of rounds.
    pub fn is_share(self) -> bool {
        !matches!(self, Self::FirstContact | Self::Rounds)
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::AttackersWin => "Won by the attackers",
            Self::FirstContact => "Round of first contact",
            Self::Indoors => "Shots with an end indoors",
            Self::Upstairs => "Shots from upstairs",
            Self::Cover => "Ground with cover",
            Self::Rounds => "Rounds to a battle",
            Self::OutOfTime => "Ran out of time",
        })
    }
}

impl Aims {
    pub(crate) fn with_keys(self) -> [(&'static str, Measure, Option<[u16; 2]>); 5] {
        [
            ("attackers_win", Measure::AttackersWin, self.attackers_win),
            ("first_contact", Measure::FirstContact, self.first_contact),
            ("indoors", Measure::Indoors, self.indoors),
            ("upstairs", Measure::Upstairs, self.upstairs),
            ("cover", Measure::Cover, self.cover),
        ]
    }

    pub fn stated(self) -> impl Iterator<Item = (Measure, [u16; 2])> {
        self.with_keys().into_iter().filter_map(|(_, measure, range)| Some((measure, range?)))
    }

    pub fn of(self, measure: Measure) -> Option<[u16; 2]> {
        self.stated().find(|&(stated, _)| stated == measure).map(|(_, range)| range)
    }

    pub fn need_battles(self) -> bool {
        self.stated().any(|(measure, _)| measure != Measure::Cover)
    }

    /// The same, with what it leaves out taken from others.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            attackers_win: self.attackers_win.or(other.attackers_win),
            first_contact: self.first_contact.or(other.first_contact),
            indoors: self.indoors.or(other.indoors),
            upstairs: self.upstairs.or(other.upstairs),
            cover: self.cover.or(other.cover),
        }
    }
}

//! Turn-based battles on a [`Map`](loftworks_voxel::Map). It touches no file, clock or window.
//!
//! A [`Player`] reads its side's [`Outlook`] and submits a [`Context`]. The [`Battle`] checks it against the
//! [`Rulebook`], carries it out, and appends what changed to its history as [`Frame`]s.

mod ai;
mod audit;
mod battle;
mod check;
mod context;
mod debrief;
mod execute;
mod file;
mod forecast;
mod frame;
mod guide;
mod history;
mod object;
mod outlook;
mod refusal;
mod rules;
mod sight;
mod start;
mod state;
mod verify;
mod version;
mod zones;

pub use ai::{Ai, Player, RandomPlayer};
pub use audit::Violation;
pub use battle::Battle;
pub use check::Checked;
pub use context::{Action, Context, Order, Target};
pub use debrief::{Debrief, Record};
pub use file::BattleError;
pub use forecast::Forecast;
pub use frame::{Frame, Outcome};
pub use guide::Guide;
pub use history::History;
pub use object::{
    Cloud, CloudId, Contact, Ending, Game, Intel, Item, ItemId, Load, Object, ObjectId, Phase, Reason, Team, Unit,
    UnitId,
};
pub use outlook::{Offer, Outlook};
pub use refusal::Refusal;
pub use rules::{
    Ability, Armament, Condition, Cost, Effect, Faction, ItemType, Mission, RuleError, Rulebook, Ruling, Smoke,
    TargetStyle, UnitType, Victory,
};
pub use start::{Setup, SetupError};
pub use state::State;
pub use verify::Difference;

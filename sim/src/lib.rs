//! Turn-based battles on a [`Map`](loftworks_voxel::Map). It touches no file, clock or window.
//!
//! A [`Player`] reads its side's [`Outlook`] and submits a [`Context`]. The [`Battle`] checks it against the
//! [`Rulebook`], carries it out, and appends what changed to its history as [`Frame`]s.

mod ai;
mod audit;
mod battle;
mod check;
mod context;
mod course;
mod debrief;
mod doors;
mod execute;
mod file;
mod forecast;
mod frame;
mod guide;
mod history;
mod log;
mod object;
mod objectives;
mod outlook;
mod prospect;
mod refusal;
mod rules;
mod sight;
mod start;
mod state;
mod taken_cells;
mod unit_list;
mod verify;
mod version;
mod words;
mod zones;

pub use ai::{Ai, Player, RandomPlayer};
pub use audit::Violation;
pub use battle::Battle;
pub use check::Checked;
pub use context::{Action, Context, Order, Target};
#[doc(hidden)]
pub use course::{Attack, Course};
pub use debrief::{Debrief, Record};
pub use file::BattleError;
pub use forecast::Forecast;
pub use frame::{Frame, Outcome};
pub use guide::Guide;
pub use history::History;
pub use log::LogEntry;
pub use object::{
    Affliction, Cloud, CloudId, Contact, Ending, Game, GoalState, Intel, Item, ItemId, Load, Object, ObjectId, Phase,
    Reason, Team, Unit, UnitId,
};
pub use objectives::{Objective, Progress};
pub use outlook::{Offer, Outlook};
pub use prospect::{OpenLine, Prospect};
pub use refusal::Refusal;
pub use rules::{
    Ability, Armament, Condition, Cost, Effect, Faction, ItemType, Look, Mission, RuleError, Rulebook, Ruling, Smoke,
    TargetStyle, Trail, UnitType, Victory,
};
pub use start::{Setup, SetupError};
pub use state::State;
pub use verify::Difference;
#[doc(hidden)]
pub use words::words;

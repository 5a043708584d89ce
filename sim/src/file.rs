//! A battle's JSON form, one frame to a line, and the proof that its frames follow from its contexts.

use std::sync::Arc;

use loftworks_voxel::{Cell, Change, Event, Map, Step, TileId};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::start::Start;
use crate::{Battle, Frame, Object, Outcome, Refusal, State};

/// Why text is not a battle.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its case")]
pub enum BattleError {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("the battle has format {0}, and this version reads up to format {max}: update Loftworks to open it", max = Battle::FORMAT)]
    Newer(u64),
    #[error("its start state is damaged: {0}")]
    Start(String),
    #[error("frame {0} is damaged: it holds something that the battle's map or rules do not have")]
    Frame(usize),
    #[error("it has {found} frames, and says that it has {stated}")]
    Length { found: usize, stated: usize },
}

/// The first frame that is not what its context gives.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("frame {frame} does not follow from its context: {cause}")]
#[non_exhaustive]
pub struct Difference {
    /// The frame's number.
    pub frame: usize,
    /// What is wrong with it.
    pub cause: String,
}

#[derive(Deserialize)]
#[serde(expecting = "a battle")]
struct Header {
    format: std::num::NonZeroU64,
}

#[derive(Deserialize)]
struct Stored {
    start: Start,
    map: Map,
    length: usize,
    frames: Vec<Frame>,
}

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("battle data has only keys that JSON allows")
}

/// Frame 0 holds this, so that a change to the rules or the map shows there.
pub(crate) fn start_hash(start: &Start, map: &Map) -> String {
    format!("{:016x}", xxh3_64((json(start) + &map.to_json()).as_bytes()))
}

impl Battle {
    /// The format that [`Battle::to_json`] writes.
    pub const FORMAT: u64 = 1;

    /// Writes the battle, at any point, with its map and rules. Equal battles give equal bytes.
    pub fn to_json(&self) -> String {
        let (blank, frames) = (&self.history().blank, self.history().frames());
        format!(
            "{{\n\"format\": {},\n\"start\": {},\n\"map\": {},\n\"length\": {},\n\"frames\": [\n{}]\n}}\n",
            Self::FORMAT,
            json(&*blank.start),
            blank.map.to_json().trim_end(),
            frames.len(),
            frames.iter().map(json).collect::<Vec<_>>().join(",\n"),
        )
    }

    /// Reads a battle of this or any earlier format. Its frames are taken as they are stored: see [`Battle::verify`].
    pub fn from_json(text: &str) -> Result<Self, BattleError> {
        let format = serde_json::from_str::<Header>(text)?.format.get();
        if format > Self::FORMAT {
            return Err(BattleError::Newer(format));
        }
        let Stored { mut start, map, length, frames } = serde_json::from_str(text)?;
        start_fault(&mut start, &map).map_or(Ok(()), |fault| Err(BattleError::Start(fault)))?;
        let blank = State::blank(Arc::new(start), map);
        if frames.len() != length || length == 0 {
            return Err(BattleError::Length { found: frames.len(), stated: length });
        } else if let Some(index) = frames.iter().position(|frame| !fits(&blank, frame)) {
            return Err(BattleError::Frame(index));
        }
        Ok(Self::from_frames(Arc::new(blank), frames))
    }

    /// Fights the battle again from its contexts alone, and compares every frame.
    pub fn verify(&self) -> Result<(), Difference> {
        let stored = self.history().frames();
        let mut again = Self::opened(Arc::clone(&self.history().blank));
        for (index, frame) in stored.iter().enumerate() {
            let differs = |cause: &str| Difference { frame: index, cause: cause.to_owned() };
            if again.state().frames() == index {
                let refused = |refusal: Refusal| differs(&format!("the rules refuse it, because {refusal}"));
                again.submit(frame.context.clone()).map_err(refused)?;
            }
            let rebuilt = &again.history().frames()[index];
            let comparisons = [
                (index > 0 || rebuilt == frame, "the map, the rules or the starting places were changed"),
                ((&rebuilt.context, &rebuilt.reaction) == (&frame.context, &frame.reaction), "it has another cause"),
                (rebuilt.outcomes == frame.outcomes, "its rolls, hits or damage differ"),
                (rebuilt.objects == frame.objects, "its units or items differ"),
                (rebuilt.parts == frame.parts, "its changes to the map differ"),
            ];
            comparisons.iter().find(|(same, _)| !same).map_or(Ok(()), |(_, cause)| Err(differs(cause)))?;
        }
        let missing = Difference { frame: stored.len(), cause: "it is missing".into() };
        if again.state().frames() == stored.len() { Ok(()) } else { Err(missing) }
    }
}

fn start_fault(start: &mut Start, map: &Map) -> Option<String> {
    let broken_rule = start.rules.resolve().first().map(ToString::to_string);
    let rules = &start.rules;
    let mut kinds = start.recruits.iter().flatten().chain(start.veterans.iter().map(|veteran| &veteran.kind));
    let mut cells = start.zones.iter().flatten().chain(&start.objectives);
    broken_rule
        .or((!rules.missions.contains_key(&start.mission)).then(|| format!("there is no mission `{}`", start.mission)))
        .or(kinds.find(|kind| !rules.units.contains_key(*kind)).map(|kind| format!("there is no unit `{kind}`")))
        .or(cells.find(|&&cell| !map.size().contains(cell)).map(|cell| format!("cell {cell} is off the map")))
}

/// Whether a frame names only what the map and the rules have.
fn fits(blank: &State, frame: &Frame) -> bool {
    let (rules, on_map) = (blank.rules(), |cell: Cell| blank.map.size().contains(cell));
    let object_fits = |object: &Object| match object {
        Object::Unit(unit) => {
            on_map(unit.cell) && rules.units.get(&unit.kind).is_some_and(|kind| kind.weapons.len() == unit.loads.len())
        }
        Object::Item(item) => on_map(item.cell) && rules.items.contains_key(&item.kind),
        Object::Intel(intel) => intel.contacts.iter().all(|contact| on_map(contact.body.cell)),
        Object::Cloud(cloud) => cloud.centre.vector().as_i64vec3().abs().max_element() < 1 << 24,
        Object::Game(_) => true,
    };
    let is_tile = |tile: TileId| blank.map.tiles().get(tile).is_some();
    let change_fits = |change: &Change| {
        on_map(change.place.cell) && [change.before, change.after].iter().flatten().all(|part| is_tile(part.tile))
    };
    // A view draws these.
    let outcome_fits = |outcome: &Outcome| match *outcome {
        Outcome::Stepped { from, step: Step { to, .. }, .. } | Outcome::Fell { from, to, .. } => {
            on_map(from) && on_map(to)
        }
        Outcome::Impact(Event::Fell { place, part, onto, .. }) => {
            on_map(place.cell) && on_map(onto) && is_tile(part.tile)
        }
        Outcome::Impact(Event::Damaged { place, tile, .. } | Event::Rubble { place, tile }) => {
            on_map(place.cell) && is_tile(tile)
        }
        Outcome::Impact(Event::Destroyed { place, tile, into }) => {
            on_map(place.cell) && is_tile(tile) && into.is_none_or(is_tile)
        }
        _ => true,
    };
    frame.objects.iter().all(object_fits)
        && frame.parts.iter().all(change_fits)
        && frame.outcomes.iter().all(outcome_fits)
}

//! A battle's JSON form, one frame to a line.

mod start_text;

use std::sync::Arc;

use loftworks_voxel::{Cell, Change, Event, Map, Step, TileId};
use serde::{Deserialize, Serialize};

pub(crate) use start_text::StartText;

use crate::start::Start;
use crate::version::RulesVersion;
use crate::{Battle, Frame, Object, Outcome, State};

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
    #[error("the battle was played by version {0} of the rules, and this release has up to version {max}: update Loftworks to open it", max = RulesVersion::CURRENT.number())]
    NewerRules(u64),
}

/// Read alone first, since a newer battle may not parse as this one.
#[derive(Deserialize)]
#[serde(expecting = "a battle")]
struct BattleHeader {
    format: std::num::NonZeroU64,
    rules_version: Option<RulesVersion>,
}

#[derive(Deserialize)]
struct StoredBattle {
    start: Start,
    map: Map,
    length: usize,
    frames: Vec<Frame>,
}

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("battle data has only keys that JSON allows")
}

impl Battle {
    /// The format that [`Battle::to_json`] writes. A battle that began under the first rules keeps format 1.
    pub const FORMAT: u64 = 2;

    /// Writes the battle, at any point, with its map and rules. Equal battles give equal bytes.
    pub fn to_json(&self) -> String {
        let blank = &self.history().blank;
        let frames = self.history().frames();
        format!(
            "{{\n\"format\": {},\n\"rules_version\": {},\n\"start\": {},\n\"map\": {},\n\"length\": {},\n\"frames\": [\n{}]\n}}\n",
            if blank.version == RulesVersion::FIRST { 1 } else { Self::FORMAT },
            blank.version.number(),
            blank.start_text.start,
            blank.start_text.map,
            frames.len(),
            frames.iter().map(json).collect::<Vec<_>>().join(",\n"),
        )
    }

    /// Reads a battle of this or any earlier format. Its frames are taken as they are stored: see [`Battle::verify`].
    pub fn from_json(text: &str) -> Result<Self, BattleError> {
        let header: BattleHeader = serde_json::from_str(text)?;
        if header.format.get() > Self::FORMAT {
            return Err(BattleError::Newer(header.format.get()));
        }
        let version = header.rules_version.unwrap_or(RulesVersion::FIRST);
        if version > RulesVersion::CURRENT {
            return Err(BattleError::NewerRules(version.number()));
        }
        let StoredBattle { mut start, map, length, frames } = serde_json::from_str(text)?;
        if let Some(error) = start.rules.resolve().first() {
            return Err(BattleError::Start(error.to_string()));
        }
        check_start(&start, &map)?;
        if frames.len() != length || length == 0 {
            return Err(BattleError::Length { found: frames.len(), stated: length });
        }

        // If the structs give the recorded hash, they mean what was hashed, however the file spells it.
        let mut start_text = StartText::new(&start, &map);
        if frames[0].outcomes.first() != Some(&Outcome::Opened { start: start_text.hash(version) }) {
            start_text = StartText::from_file(text, &start_text)?;
        }
        let blank = State::blank(version, start, map, start_text);
        if let Some(index) = frames.iter().position(|frame| !frame_fits(&blank, frame)) {
            return Err(BattleError::Frame(index));
        }
        Ok(Self::from_frames(Arc::new(blank), frames))
    }
}

/// Refuses a start state that names what its map or rules do not have.
fn check_start(start: &Start, map: &Map) -> Result<(), BattleError> {
    if !start.rules.missions.contains_key(&start.mission) {
        return Err(BattleError::Start(format!("there is no mission `{}`", start.mission)));
    }
    let veteran_kinds = start.veterans.iter().map(|veteran| &veteran.kind);
    for kind in start.recruits.iter().flatten().chain(veteran_kinds) {
        if !start.rules.units.contains_key(kind) {
            return Err(BattleError::Start(format!("there is no unit `{kind}`")));
        }
    }
    for &cell in start
        .zones
        .iter()
        .flatten()
        .chain(&start.objectives)
        .chain(&start.civilians)
        .chain(start.places.iter().flat_map(|(_, cells)| cells))
    {
        if !map.size().contains(cell) {
            return Err(BattleError::Start(format!("cell {cell} is off the map")));
        }
    }
    Ok(())
}

/// Whether a frame names only what the map and the rules have.
fn frame_fits(blank: &State, frame: &Frame) -> bool {
    frame.objects.iter().all(|object| object_fits(blank, object))
        && frame.parts.iter().all(|change| change_fits(&blank.map, change))
        && frame.outcomes.iter().all(|outcome| outcome_fits(&blank.map, outcome))
}

fn object_fits(blank: &State, object: &Object) -> bool {
    let rules = blank.rules();
    let size = blank.map.size();
    match object {
        Object::Unit(unit) => {
            size.contains(unit.cell)
                && rules.units.get(&unit.kind).is_some_and(|kind| kind.weapons.len() == unit.loads.len())
        }
        Object::Item(item) => size.contains(item.cell) && rules.items.contains_key(&item.kind),
        Object::Intel(intel) => intel.contacts.iter().all(|contact| size.contains(contact.body.cell)),
        Object::Cloud(cloud) => cloud.centre.vector().as_i64vec3().abs().max_element() < 1 << 24,
        Object::Goal(goal) => usize::from(goal.id) < blank.mission().goals.len(),
        Object::Game(_) => true,
    }
}

fn change_fits(map: &Map, change: &Change) -> bool {
    map.size().contains(change.place.cell)
        && [change.before, change.after].iter().flatten().all(|part| map.tiles().get(part.tile).is_some())
}

/// Only the outcomes that a view draws are checked.
fn outcome_fits(map: &Map, outcome: &Outcome) -> bool {
    let on_map = |cell: Cell| map.size().contains(cell);
    let is_tile = |tile: TileId| map.tiles().get(tile).is_some();
    match *outcome {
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
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Action;

    #[test]
    fn a_battle_keeps_its_own_version_and_frame_0_depends_on_it() {
        let first = Battle::from_json(include_str!("../../tests/battle/format-1.json")).unwrap();
        let mut blank = State::clone(&first.history().blank);
        blank.version = RulesVersion::new(7);
        let mut other = Battle::opened(Arc::new(blank)).rewound(0);
        other.act(Action::EndTurn).unwrap();
        assert_eq!(other.verify(), Ok(()));
        assert!(other.to_json().contains("\"rules_version\": 7,"));

        let relabelled = other.to_json().replace("\"rules_version\": 7,", "\"rules_version\": 1,");
        assert_eq!(Battle::from_json(&relabelled).unwrap().verify().unwrap_err().frame, 0);
    }
}

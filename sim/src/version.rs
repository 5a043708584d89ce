//! The version of the rules that a battle is played by, and the keys that each version records.

use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A battle keeps the version that it began under. A rule that would change what an action does asks for it first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct RulesVersion(NonZeroU64);

/// Keys of one struct that frames hold.
struct RecordedKeys {
    /// The first version that has them.
    since: u64,
    /// The keys under which the struct appears, alone or in a list.
    under: &'static [&'static str],
    /// In the order in which they are hashed.
    keys: &'static [&'static str],
}

/// A row never changes: a new field gets a new row, with a new version. Enum variants gain no fields, so they need none.
const RECORDED: &[RecordedKeys] = &[
    RecordedKeys { since: 1, under: &["context"], keys: &["frame", "team", "action"] },
    RecordedKeys { since: 1, under: &["use", "reaction"], keys: &["unit", "ability", "weapon", "target"] },
    RecordedKeys { since: 1, under: &["game"], keys: &["phase", "round", "team", "ending", "next_id"] },
    RecordedKeys { since: 1, under: &["ending", "ended"], keys: &["winner", "reason"] },
    RecordedKeys { since: 1, under: &["intel"], keys: &["team", "contacts"] },
    RecordedKeys { since: 1, under: &["contacts"], keys: &["unit", "body", "round", "in_view"] },
    RecordedKeys { since: 1, under: &["body"], keys: &["cell", "stance"] },
    RecordedKeys {
        since: 1,
        under: &["unit"],
        keys: &["id", "kind", "team", "cell", "stance", "facing", "health", "time", "loads", "sees", "kills"],
    },
    RecordedKeys { since: 1, under: &["loads"], keys: &["ammo", "spares"] },
    RecordedKeys { since: 1, under: &["item"], keys: &["id", "kind", "cell", "health", "holder"] },
    RecordedKeys { since: 1, under: &["cloud"], keys: &["id", "centre", "radius", "turns_left"] },
    RecordedKeys { since: 1, under: &["step"], keys: &["to", "cost", "gait"] },
    RecordedKeys { since: 1, under: &["parts"], keys: &["place", "before", "after"] },
    RecordedKeys { since: 1, under: &["place"], keys: &["cell", "slot"] },
    RecordedKeys { since: 1, under: &["part", "before", "after"], keys: &["tile", "orient", "damage"] },
    RecordedKeys { since: 2, under: &["unit"], keys: &["is_unaware", "is_civilian", "is_waiting", "afflictions"] },
    RecordedKeys {
        since: 2,
        under: &["afflictions"],
        keys: &["name", "turns_left", "by", "hurt", "time", "spread", "reactions"],
    },
    RecordedKeys { since: 2, under: &["goal"], keys: &["id", "held", "is_met"] },
];

impl RulesVersion {
    /// That of a file which states none.
    pub const FIRST: Self = Self::new(1);
    /// That of new battles, and the newest that can be read.
    pub const CURRENT: Self = Self::new(2);
    /// The first in which defenders start unaware.
    pub const AWARENESS: Self = Self::new(2);

    pub const fn new(number: u64) -> Self {
        Self(NonZeroU64::new(number).expect("versions count from 1"))
    }

    pub const fn number(self) -> u64 {
        self.0.get()
    }

    /// The JSON of a value that frames hold under this key, without the fields that came after this version.
    pub fn recorded_json(self, under: &str, value: &impl Serialize) -> String {
        let value = serde_json::to_value(value).expect("battle data has only keys that JSON allows");
        self.write_recorded(under, &value)
    }

    /// Whether two such values agree in all that this version records.
    pub fn records_alike<T: PartialEq + Serialize>(self, under: &str, one: &T, other: &T) -> bool {
        one == other || self.recorded_json(under, one) == self.recorded_json(under, other)
    }

    fn write_recorded(self, under: &str, value: &Value) -> String {
        match value {
            Value::Array(items) => {
                let items: Vec<String> = items.iter().map(|item| self.write_recorded(under, item)).collect();
                format!("[{}]", items.join(","))
            }
            Value::Object(fields) => {
                let mut keys = self.keys_under(under);
                if keys.is_empty() {
                    // It is an enum's variant.
                    keys = fields.keys().map(String::as_str).collect();
                }
                let mut entries = Vec::new();
                for key in keys {
                    if let Some(field) = fields.get(key) {
                        entries.push(format!("\"{key}\":{}", self.write_recorded(key, field)));
                    }
                }
                format!("{{{}}}", entries.join(","))
            }
            _ => value.to_string(),
        }
    }

    fn keys_under(self, under: &str) -> Vec<&'static str> {
        let rows = RECORDED.iter().filter(|row| row.since <= self.number() && row.under.contains(&under));
        rows.flat_map(|row| row.keys).copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use loftworks_voxel::Event;
    use serde_json::json;

    use super::*;
    use crate::{Battle, Cloud, CloudId, Frame, Object, Outcome};

    /// The frames of a battle of each version, and one more with a cloud and a collapse, which those lack.
    fn frames() -> Vec<Frame> {
        let battle = Battle::from_json(include_str!("../tests/battle/format-1.json")).unwrap();
        let mut frames = battle.history().frames().to_vec();
        let second = Battle::from_json(include_str!("../tests/battle/format-2.json")).unwrap();
        frames.extend_from_slice(second.history().frames());
        let cloud = Cloud { id: CloudId(9), centre: [1, 2, 3].into(), radius: 2, turns_left: 4 };
        let change = frames.iter().find_map(|frame| frame.parts.first()).unwrap();
        let fell = Event::Fell { wave: 1, place: change.place, part: change.before.unwrap(), onto: change.place.cell };
        let outcomes = vec![Outcome::Impact(fell)];
        frames.push(Frame { outcomes, objects: vec![Object::Cloud(cloud)], ..frames[0].clone() });
        frames
    }

    /// Gives one more field to every struct within a value that is under the key `wanted`. Returns how many there are.
    fn add_field(value: &mut Value, under: &str, wanted: &str) -> usize {
        let mut count = 0;
        match value {
            Value::Array(items) => {
                for item in items {
                    count += add_field(item, under, wanted);
                }
            }
            Value::Object(fields) => {
                for (key, field) in fields.iter_mut() {
                    count += add_field(field, key, wanted);
                }
                if under == wanted {
                    fields.insert("morale".into(), json!(70));
                    count += 1;
                }
            }
            _ => {}
        }
        count
    }

    #[test]
    fn the_current_version_records_every_field_of_a_frame() {
        for frame in frames() {
            let recorded: Value = serde_json::from_str(&RulesVersion::CURRENT.recorded_json("frames", &frame)).unwrap();
            assert_eq!(recorded, json!(frame), "a new field needs a row of `RECORDED`, with a new version");
        }
    }

    #[test]
    fn a_field_that_any_struct_gains_later_does_not_make_frames_differ() {
        let stored = json!(frames());
        for &under in RECORDED.iter().flat_map(|row| row.under) {
            let mut rebuilt = stored.clone();
            assert!(add_field(&mut rebuilt, "frames", under) > 0, "nothing is under `{under}`");
            assert!(RulesVersion::CURRENT.records_alike("frames", &stored, &rebuilt), "{under}");
        }
    }
}

//! `MCDPatches`: changes to a set's records that are made as the game loads them.

use yaml_rust2::Yaml;

use super::yaml::{YamlNode, list, mapping, number, text};
use super::{PATCHES, Ruleset};
use crate::RulesetProblem;
use crate::formats::{FixedSize, Record};
use crate::notes::Notes;

const INDEX: &str = "MCDIndex";

#[derive(Clone, Copy)]
enum PatchValueKind {
    Byte,
    Signed,
    Flag,
    Layers,
}

struct PatchKey {
    key: &'static str,
    /// The first byte of a record that it sets.
    offset: usize,
    form: PatchValueKind,
}

const KEYS: [PatchKey; 17] = [
    PatchKey { key: "LOFTS", offset: 8, form: PatchValueKind::Layers },
    PatchKey { key: "stopLOS", offset: 31, form: PatchValueKind::Flag },
    PatchKey { key: "noFloor", offset: 32, form: PatchValueKind::Flag },
    PatchKey { key: "bigWall", offset: 33, form: PatchValueKind::Byte },
    PatchKey { key: "TUWalk", offset: 39, form: PatchValueKind::Byte },
    PatchKey { key: "TUSlide", offset: 40, form: PatchValueKind::Byte },
    PatchKey { key: "TUFly", offset: 41, form: PatchValueKind::Byte },
    PatchKey { key: "armor", offset: 42, form: PatchValueKind::Byte },
    PatchKey { key: "HEBlock", offset: 43, form: PatchValueKind::Byte },
    PatchKey { key: "deathTile", offset: 44, form: PatchValueKind::Byte },
    PatchKey { key: "flammability", offset: 45, form: PatchValueKind::Byte },
    PatchKey { key: "terrainHeight", offset: 48, form: PatchValueKind::Signed },
    PatchKey { key: "footstepSound", offset: 52, form: PatchValueKind::Byte },
    PatchKey { key: "objectType", offset: 53, form: PatchValueKind::Byte },
    PatchKey { key: "explosive", offset: 55, form: PatchValueKind::Byte },
    PatchKey { key: "fuel", offset: 57, form: PatchValueKind::Byte },
    PatchKey { key: "specialType", offset: 59, form: PatchValueKind::Byte },
];

impl PatchValueKind {
    /// The game holds these as full integers, so one that is too large for its byte is clamped.
    fn read(self, node: &YamlNode) -> Result<Vec<u8>, RulesetProblem> {
        let byte = |number: i32| number.clamp(0, 255) as u8;
        Ok(match self {
            Self::Byte => vec![byte(node.number()?)],
            Self::Signed => vec![node.number()?.clamp(-128, 127) as u8],
            Self::Flag => vec![node.flag()?.into()],
            Self::Layers => node.numbers()?.into_iter().take(12).map(byte).collect(),
        })
    }

    fn write(self, bytes: &[u8]) -> Yaml {
        match self {
            Self::Byte => number(bytes[0]),
            Self::Signed => number(bytes[0] as i8),
            Self::Flag => Yaml::Boolean(bytes[0] != 0),
            Self::Layers => Yaml::Array(bytes[..12].iter().copied().map(number).collect()),
        }
    }
}

/// Every change to one set, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct McdPatch(Vec<YamlNode>);

impl McdPatch {
    pub fn find(ruleset: &Ruleset, set: &str) -> Result<Self, RulesetProblem> {
        let changes = ruleset.find(PATCHES, set)?.map_or(Ok(&[][..]), |(_, entry)| entry.items("data"))?;
        Ok(Self(changes.to_vec()))
    }

    pub fn apply(&self, set: &str, records: &mut [Record], notes: &mut Notes) -> Result<(), RulesetProblem> {
        for change in &self.0 {
            let index = change.need(INDEX)?.number()?;
            let count = records.len();
            let record = usize::try_from(index).ok().and_then(|index| records.get_mut(index));
            let record = record
                .ok_or_else(|| change.problem(format!("`{INDEX}` is {index}, and `{set}` has {count} records")))?;
            let mut bytes = record.bytes();
            for (key, value) in change.pairs()?.into_iter().filter(|(key, _)| *key != INDEX) {
                match KEYS.iter().find(|known| known.key == key) {
                    Some(known) => {
                        let new = known.form.read(value)?;
                        bytes[known.offset..][..new.len()].copy_from_slice(&new);
                    }
                    None => notes.add("unsupported", "patch keys that the game ignores too", key),
                }
            }
            *record = Record::read_all(&bytes).remove(0);
        }
        Ok(())
    }

    /// The ruleset's entry, if there is anything in it. A change that would undo an edit is followed by another that
    /// makes it again, since the mod that the export lies over still has the first.
    pub fn to_yaml(&self, set: &str, before: &[Record], after: &[Record]) -> Option<(&'static str, Yaml)> {
        let repeats = self.0.iter().filter_map(|change| repeat_edits(change, before, after));
        let data = list(self.0.iter().filter_map(YamlNode::to_yaml).chain(repeats).collect())?;
        Some((PATCHES, mapping([("type", Some(text(set))), ("data", Some(data))])))
    }
}

/// A change that makes again the edits that this one would undo, if there are any.
fn repeat_edits(change: &YamlNode, before: &[Record], after: &[Record]) -> Option<Yaml> {
    let index = change.get(INDEX)?.number().ok()?;
    let old = before.get(index as usize)?.bytes();
    let new = after.get(index as usize)?.bytes();
    let mut edited = Vec::new();
    for &PatchKey { key, offset, form } in &KEYS {
        let value = form.write(&new[offset..]);
        if change.get(key).is_some() && value != form.write(&old[offset..]) {
            edited.push((key, Some(value)));
        }
    }
    if edited.is_empty() {
        return None;
    }
    edited.insert(0, (INDEX, Some(number(index))));
    Some(mapping(edited))
}

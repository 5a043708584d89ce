//! `MCDPatches`: changes to a set's records that are made as the game loads them.

use yaml_rust2::Yaml;

use super::yaml::{Node, mapping, number, text};
use super::{PATCHES, Ruleset};
use crate::Fault;
use crate::formats::{Record, Row};
use crate::notes::Notes;

const INDEX: &str = "MCDIndex";

#[derive(Clone, Copy)]
enum Form {
    Byte,
    Signed,
    Flag,
    Layers,
}

/// Each key, with the first byte of a record that it sets.
const FIELDS: [(&str, usize, Form); 17] = [
    ("LOFTS", 8, Form::Layers),
    ("stopLOS", 31, Form::Flag),
    ("noFloor", 32, Form::Flag),
    ("bigWall", 33, Form::Byte),
    ("TUWalk", 39, Form::Byte),
    ("TUSlide", 40, Form::Byte),
    ("TUFly", 41, Form::Byte),
    ("armor", 42, Form::Byte),
    ("HEBlock", 43, Form::Byte),
    ("deathTile", 44, Form::Byte),
    ("flammability", 45, Form::Byte),
    ("terrainHeight", 48, Form::Signed),
    ("footstepSound", 52, Form::Byte),
    ("objectType", 53, Form::Byte),
    ("explosive", 55, Form::Byte),
    ("fuel", 57, Form::Byte),
    ("specialType", 59, Form::Byte),
];

impl Form {
    /// The game holds these as full integers, so one that is too large for its byte is clamped.
    fn read(self, node: &Node) -> Result<Vec<u8>, Fault> {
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
#[derive(Debug, Default)]
pub(crate) struct Patch(Vec<Node>);

impl Patch {
    pub fn find(ruleset: &Ruleset, set: &str) -> Result<Self, Fault> {
        let changes = ruleset.find(PATCHES, set)?.map_or(Ok(&[][..]), |(_, entry)| entry.items("data"))?;
        Ok(Self(changes.to_vec()))
    }

    pub fn apply(&self, set: &str, records: &mut [Record], notes: &mut Notes) -> Result<(), Fault> {
        for change in &self.0 {
            let (index, count) = (change.need(INDEX)?.number()?, records.len());
            let record = usize::try_from(index).ok().and_then(|index| records.get_mut(index));
            let record =
                record.ok_or_else(|| change.fault(format!("`{INDEX}` is {index}, and `{set}` has {count} records")))?;
            let mut bytes = record.bytes();
            for (key, value) in change.pairs()?.into_iter().filter(|(key, _)| *key != INDEX) {
                match FIELDS.iter().find(|(known, ..)| *known == key) {
                    Some(&(_, offset, form)) => {
                        bytes[offset..].iter_mut().zip(form.read(value)?).for_each(|(old, new)| *old = new)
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
        let again = |change: &Node| {
            let index = change.get(INDEX)?.number().ok()?;
            let (old, new) = (before.get(index as usize)?.bytes(), after.get(index as usize)?.bytes());
            let edited = FIELDS.iter().filter(|(key, ..)| change.get(key).is_some()).filter_map(|&(key, at, form)| {
                Some((key, Some(form.write(&new[at..])))).filter(|(_, value)| *value != Some(form.write(&old[at..])))
            });
            let edited: Vec<_> = edited.collect();
            (!edited.is_empty()).then(|| mapping([(INDEX, Some(number(index)))].into_iter().chain(edited)))
        };
        let data: Vec<Yaml> = self.0.iter().filter_map(Node::to_yaml).chain(self.0.iter().filter_map(again)).collect();
        (!data.is_empty()).then(|| (PATCHES, mapping([("type", Some(text(set))), ("data", Some(Yaml::Array(data)))])))
    }
}

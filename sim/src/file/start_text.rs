//! A battle's `start` and `map` as text, which is what frame 0 holds the hash of.
//!
//! The text is fixed when the battle begins, and is saved again unchanged. Writing it afresh from the structs would
//! add every field that they have gained since, and so change the hash.

use std::collections::BTreeMap;

use loftworks_voxel::Map;
use serde::Deserialize;
use serde_json::value::RawValue;
use xxhash_rust::xxh3::Xxh3;

use super::json;
use crate::start::Start;
use crate::version::RulesVersion;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct StartText {
    /// On one line.
    pub start: String,
    /// With one key or entry of a list to a line.
    pub map: String,
}

#[derive(Deserialize)]
struct RawStartAndMap<'a> {
    #[serde(borrow)]
    start: &'a RawValue,
    #[serde(borrow)]
    map: &'a RawValue,
}

/// One key of an object in a file.
struct StoredField<'a> {
    key: String,
    value: &'a RawValue,
    /// The same value as the structs write it, if they do.
    written: Option<&'a RawValue>,
}

impl StartText {
    /// The text of a battle that begins now.
    pub fn new(start: &Start, map: &Map) -> Self {
        Self { start: json(start), map: map.to_json().trim_end().to_owned() }
    }

    /// The keys and values that a file holds. `written` is the text of the structs that were read from it, and gives
    /// only the order of the keys, so that a file may be indented or sorted.
    pub fn from_file(file: &str, written: &Self) -> serde_json::Result<Self> {
        let stored: RawStartAndMap<'_> = serde_json::from_str(file)?;
        Ok(Self {
            start: compact(stored.start, Some(serde_json::from_str(&written.start)?))?,
            map: map_lines(stored.map, serde_json::from_str(&written.map)?)?,
        })
    }

    /// The version is the seed, so that a change to it shows in frame 0 too.
    pub fn hash(&self, version: RulesVersion) -> String {
        let mut hasher = Xxh3::with_seed(version.number() - 1);
        for text in [&self.start, &self.map, "\n"] {
            hasher.update(text.as_bytes());
        }
        format!("{:016x}", hasher.digest())
    }
}

fn map_lines(stored: &RawValue, written: &RawValue) -> serde_json::Result<String> {
    let mut lines = Vec::new();
    for StoredField { key, value, written } in fields(stored, Some(written))? {
        let text = if key != "size" && value.get().starts_with('[') {
            let entries: Vec<String> = items(value, written)?.iter().map(|entry| format!("\n{entry}")).collect();
            format!("[{}]", entries.join(","))
        } else {
            compact(value, written)?
        };
        lines.push(format!("{}: {text}", json(&key)));
    }
    Ok(format!("{{\n{}\n}}", lines.join(",\n")))
}

/// A stored value with no spaces.
fn compact(stored: &RawValue, written: Option<&RawValue>) -> serde_json::Result<String> {
    let text = stored.get();
    if written.is_some_and(|written| written.get() == text) {
        Ok(text.to_owned())
    } else if written.is_some() && text.starts_with('[') {
        Ok(format!("[{}]", items(stored, written)?.join(",")))
    } else if written.is_some() && text.starts_with('{') {
        let mut entries = Vec::new();
        for StoredField { key, value, written } in fields(stored, written)? {
            entries.push(format!("{}:{}", json(&key), compact(value, written)?));
        }
        Ok(format!("{{{}}}", entries.join(",")))
    } else {
        // `Value` limits its own depth, which a file's unknown keys do not.
        Ok(serde_json::from_str::<serde_json::Value>(text)?.to_string())
    }
}

/// The compact text of each item of a stored list.
fn items(stored: &RawValue, written: Option<&RawValue>) -> serde_json::Result<Vec<String>> {
    let stored: Vec<&RawValue> = serde_json::from_str(stored.get())?;
    let written: Vec<&RawValue> = parse_or_empty(written);
    stored.iter().enumerate().map(|(index, item)| compact(item, written.get(index).copied())).collect()
}

/// The fields of a stored object in the order of the written one, followed by any that it lacks.
fn fields<'a>(stored: &'a RawValue, written: Option<&'a RawValue>) -> serde_json::Result<Vec<StoredField<'a>>> {
    let stored: BTreeMap<String, &RawValue> = serde_json::from_str(stored.get())?;
    let written: BTreeMap<String, &RawValue> = parse_or_empty(written);
    let mut fields = Vec::new();
    for (key, value) in stored {
        fields.push(StoredField { written: written.get(&key).copied(), key, value });
    }
    // The written values are slices of one text, so their addresses are in its order.
    fields.sort_by_key(|field| field.written.map_or(usize::MAX, |written| written.get().as_ptr().addr()));
    Ok(fields)
}

/// Empty if the structs write nothing here, or another kind of value.
fn parse_or_empty<'a, T: Deserialize<'a> + Default>(written: Option<&'a RawValue>) -> T {
    written.and_then(|written| serde_json::from_str(written.get()).ok()).unwrap_or_default()
}

//! Reads TOML into a type, and if it cannot, finds every mistake and not just the first.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use crate::Problem;

/// Each costs another reading of the file.
const MAX_MISTAKES: usize = 100;

/// After a mistake, the key or list item that holds it is taken out and the rest is read again.
pub(super) fn from_toml<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Vec<Problem>> {
    let problem = |error: &toml::de::Error| Problem::from_toml(file, text, error);
    let mut error = match toml::from_str(text) {
        Ok(value) => return Ok(value),
        Err(first) => first,
    };
    let (mut problems, mut pruned) = (Vec::new(), Vec::new());
    let Ok(mut rest) = DeTable::parse(text) else { return Err(vec![problem(&error)]) };
    for _ in 0..MAX_MISTAKES {
        let span = error.span().unwrap_or_default();
        // What is left of a table or list may lack something, which is no mistake of the writer's.
        problems.extend((!pruned.contains(&span)).then(|| problem(&error)));
        pruned.push(rest.span());
        if !prune_table(rest.get_mut(), &span, &mut pruned) {
            break;
        }
        match T::deserialize(Deserializer::from(rest.clone())) {
            Ok(_) => break,
            Err(next) => error = next,
        }
    }
    Err(problems)
}

fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Takes out the innermost entry at a span, and notes the spans of all that it was in. Returns whether there was one.
fn prune_table(table: &mut DeTable<'_>, at: &Range<usize>, pruned: &mut Vec<Range<usize>>) -> bool {
    if table.iter_mut().any(|(_, value)| prune_value(value, at, pruned)) {
        return true;
    }
    let key = table.iter().find(|(key, value)| holds(&key.span(), at) || holds(&value.span(), at));
    key.map(|(key, _)| key.clone()).and_then(|key| table.remove(&key)).is_some()
}

fn prune_value(value: &mut Spanned<DeValue<'_>>, at: &Range<usize>, pruned: &mut Vec<Range<usize>>) -> bool {
    let is_pruned = match value.get_mut() {
        DeValue::Table(table) => prune_table(table, at, pruned),
        DeValue::Array(list) => {
            list.iter_mut().any(|item| prune_value(item, at, pruned)) || {
                let count = list.len();
                *list = list.iter().filter(|item| !holds(&item.span(), at)).cloned().collect();
                list.len() < count
            }
        }
        _ => false,
    };
    pruned.extend(is_pruned.then(|| value.span()));
    is_pruned
}

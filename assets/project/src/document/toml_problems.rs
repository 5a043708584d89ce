//! Reads TOML into a type, and if it cannot, finds every problem and not just the first.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue, Deserializer};

use crate::Problem;
use crate::spelling::suggest;

/// Each costs another reading of the file.
const MAX_PROBLEMS: usize = 100;

/// After a problem, the key or list item that holds it is taken out and the rest is read again.
pub(super) fn from_toml<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Vec<Problem>> {
    let problem = |error: &toml::de::Error| problem_from(file, text, error);
    let mut error = match toml::from_str(text) {
        Ok(value) => return Ok(value),
        Err(first) => first,
    };
    let mut problems = Vec::new();
    let mut pruned = Vec::new();
    let Ok(mut rest) = DeTable::parse(text) else { return Err(vec![problem(&error)]) };
    for _ in 0..MAX_PROBLEMS {
        let span = error.span().unwrap_or_default();
        // What is left of a table or list may lack something, which is not the writer's doing.
        if !pruned.contains(&span) {
            problems.push(problem(&error));
        }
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
        DeValue::Array(list) => prune_list(list, at, pruned),
        _ => false,
    };
    if is_pruned {
        pruned.push(value.span());
    }
    is_pruned
}

fn prune_list(list: &mut DeArray<'_>, at: &Range<usize>, pruned: &mut Vec<Range<usize>>) -> bool {
    if list.iter_mut().any(|item| prune_value(item, at, pruned)) {
        return true;
    }
    let count = list.len();
    *list = list.iter().filter(|item| !holds(&item.span(), at)).cloned().collect();
    list.len() < count
}

fn problem_from(file: &str, text: &str, error: &toml::de::Error) -> Problem {
    let offset = error.span().map_or(0, |span| span.start);
    let lines_above = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let row = text.lines().nth(lines_above).unwrap_or_default();
    let mut message = in_plain_words(&error.message().trim().replace('\n', ": "));
    // Word processors and web pages put these in, and they look like what was meant.
    let looks_plain = |mark: &char| (mark.is_whitespace() && !mark.is_ascii()) || "\u{200b}‘’“”".contains(*mark);
    if let Some(mark) = row.split(" #").next().unwrap_or_default().chars().find(looks_plain) {
        message += &format!("; this line has U+{:04X}, which is not a plain space or quote", u32::from(mark));
    }
    Problem::at_line(file, lines_above + 1, row, message)
}

/// serde lists every key that it knows, and calls numbers by the names of their types.
fn in_plain_words(message: &str) -> String {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    if let Some((unknown, _)) = message.split_once(", expected")
        && unknown.starts_with("unknown")
        && let [word, known @ ..] = &quoted[..]
    {
        return format!("{unknown}; {}", suggest(word, known.iter().copied()));
    }
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return message.to_owned() };
    let least = if expected.starts_with("a nonzero") { 1 } else { 0 };
    let allowed = match expected.trim_start_matches("a nonzero ") {
        "u8" => least..=i64::from(u8::MAX),
        "u16" => least..=i64::from(u16::MAX),
        "u32" => least..=i64::from(u32::MAX),
        "i8" => i64::from(i8::MIN)..=i64::from(i8::MAX),
        "i16" => i64::from(i16::MIN)..=i64::from(i16::MAX),
        "i32" | "u64" => return format!("{found}, expected a whole number"),
        _ => return message.to_owned(),
    };
    format!("{found}, expected a whole number from {} to {}", allowed.start(), allowed.end())
}

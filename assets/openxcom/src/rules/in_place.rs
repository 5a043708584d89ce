//! Changes one entry in a ruleset's text, and leaves every other line as it is.
//!
//! The lines are found by their indents alone. So each result is read again, and kept only if it means what was wanted.

use std::ops::Range;

use yaml_rust2::Yaml;

use super::yaml::{YamlNode, emit, is_same, mapping, put};
use super::{PATCHES, Ruleset, RulesetEntry, name_key, salvage};

/// With their ends.
type Lines<'a> = [&'a [u8]];

/// The text with some keys of an entry set. If the entry cannot take them, as when others share its anchor, a second
/// entry follows it that overrides them. None if the file has no such entry, or neither way works.
pub(crate) fn set_keys(text: &[u8], section: &'static str, name: &str, wanted: &Yaml) -> Option<Vec<u8>> {
    let rules = Ruleset::of_file(text);
    let node = rules.find(section, name).ok()??.1.parts.last()?;
    let lines: Vec<&[u8]> = text.split_inclusive(|&byte| byte == b'\n').collect();
    let first = (0..node.line().min(lines.len())).rev().find(|&line| is_item(lines[line]))?;
    let depth = indent(lines[first])?;
    let entry = first..end_of(&lines, first, |line| indent(line) > Some(depth));
    let patcher = Patcher { line_end: if lines[first].ends_with(b"\r\n") { "\r\n" } else { "\n" } };

    let adds_to_another = node.get("addOnly").is_some();
    let in_place = if adds_to_another { None } else { patcher.item(&lines[entry.clone()], node, wanted, false) };
    let mut second = mapping([(name_key(section), Some(super::yaml::text(name)))]);
    for (key, value) in wanted.as_hash()? {
        put(&mut second, key.as_str()?, Some(value.clone()));
    }
    let followed = patcher.joined([lines[entry.clone()].concat(), patcher.written(&Yaml::Array(vec![second]), depth)]);
    let others = other_entries(text, section, name)?;
    for middle in in_place.into_iter().chain([followed]) {
        let new = patcher.joined([lines[..entry.start].concat(), middle, lines[entry.end..].concat()]);
        let rules = Ruleset::of_file(&new);
        let is_right = matches!(rules.find(section, name), Ok(Some((_, entry))) if holds(entry, section, wanted));
        if is_right && other_entries(&new, section, name).as_ref() == Some(&others) {
            return Some(new);
        }
    }
    None
}

/// Whether an entry has each of some keys as wanted.
pub(crate) fn holds(entry: &RulesetEntry, section: &str, wanted: &Yaml) -> bool {
    wanted.as_hash().into_iter().flatten().all(|(key, value)| {
        let own = key.as_str().and_then(|key| entry.get(key)?.to_yaml());
        match (&own, value) {
            // Patches add up, and the last has its way.
            (Some(Yaml::Array(all)), Yaml::Array(last)) if section == PATCHES => {
                all.len() >= last.len()
                    && all.iter().rev().zip(last.iter().rev()).all(|(one, other)| is_same(one, other))
            }
            _ => own.is_some_and(|own| is_same(&own, value)),
        }
    })
}

/// What all the rest of a file means.
fn other_entries(text: &[u8], section: &str, name: &str) -> Option<Vec<(String, Option<Yaml>)>> {
    let (root, _) = salvage::read("", text).ok()?;
    let mut entries = Vec::new();
    for (key, list) in root.all_pairs().ok()? {
        for item in list.items().ok()? {
            if key != section || super::named(section, item).is_none_or(|own| !own.eq_ignore_ascii_case(name)) {
                entries.push((key.to_owned(), item.bounded().ok()?.to_yaml()));
            }
        }
    }
    Some(entries)
}

/// None for a blank line or a comment.
fn indent(line: &[u8]) -> Option<usize> {
    line.iter().position(|byte| !byte.is_ascii_whitespace()).filter(|&first| line[first] != b'#')
}

fn is_item(line: &[u8]) -> bool {
    matches!(line.trim_ascii(), [b'-'] | [b'-', b' ', ..])
}

/// The line after the last that belongs with the one at `first`. Comments after that belong to what follows.
fn end_of(lines: &Lines<'_>, first: usize, belongs: impl Fn(&[u8]) -> bool) -> usize {
    let written = (first + 1..lines.len()).filter(|&line| indent(lines[line]).is_some());
    written.take_while(|&line| belongs(lines[line])).last().unwrap_or(first) + 1
}

/// A line up to its comment, and the comment with the space before it.
fn split_comment(line: &[u8]) -> (&[u8], &[u8]) {
    let line = line.trim_ascii_end();
    let hash = line.windows(2).position(|pair| pair == b" #").unwrap_or(line.len());
    line.split_at(line[..hash].trim_ascii_end().len())
}

/// Whether what follows a key or a dash leaves the value to the lines below.
fn opens_block(rest: &[u8]) -> bool {
    let rest = split_comment(rest).0.trim_ascii();
    rest.is_empty() || (rest.starts_with(b"&") && !rest.contains(&b' '))
}

/// The lines of a key and its value.
fn lines_of_key(lines: &Lines<'_>, depth: usize, key: &str) -> Option<Range<usize>> {
    let is_it = |line: &&[u8]| indent(line) == Some(depth) && line[depth..].starts_with(format!("{key}:").as_bytes());
    let first = lines.iter().position(is_it)?;
    Some(first..end_of(lines, first, |line| indent(line) > Some(depth) || is_item(line)))
}

/// With each list of numbers on one line, as modders write them.
fn compact(value: &Yaml) -> Yaml {
    let spelled = |item: &Yaml| match item {
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Real(number) => Some(number.clone()),
        _ => None,
    };
    match value {
        Yaml::Array(items) => match items.iter().map(spelled).collect::<Option<Vec<_>>>() {
            Some(numbers) => Yaml::Real(format!("[{}]", numbers.join(", "))),
            None => Yaml::Array(items.iter().map(compact).collect()),
        },
        Yaml::Hash(pairs) => Yaml::Hash(pairs.iter().map(|(key, value)| (key.clone(), compact(value))).collect()),
        scalar => scalar.clone(),
    }
}

struct Patcher {
    line_end: &'static str,
}

impl Patcher {
    fn written(&self, value: &Yaml, depth: usize) -> Vec<u8> {
        let text = emit(&compact(value));
        let line =
            |line: &[u8]| [" ".repeat(depth).as_bytes(), line.trim_ascii_end(), self.line_end.as_bytes()].concat();
        text.split_inclusive(|&byte| byte == b'\n').flat_map(line).collect()
    }

    /// A file's last line may have no end.
    fn joined(&self, pieces: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
        let mut whole = Vec::new();
        for piece in pieces.into_iter().filter(|piece| !piece.is_empty()) {
            if whole.last().is_some_and(|&byte| byte != b'\n') {
                whole.extend(self.line_end.as_bytes());
            }
            whole.extend(piece);
        }
        whole
    }

    /// An item of a list that has a key on each line. `is_whole` removes the keys that are not wanted.
    fn item(&self, lines: &Lines<'_>, old: &YamlNode, new: &Yaml, is_whole: bool) -> Option<Vec<u8>> {
        let dash = indent(lines[0])?;
        if opens_block(&lines[0][dash + 1..]) {
            return Some(self.joined([lines[0].to_vec(), self.mapping(&lines[1..], old, new, is_whole)?]));
        }
        let mut text = lines.concat();
        text[dash] = b' ';
        if !text.trim_ascii_start().first()?.is_ascii_alphabetic() {
            return None;
        }
        let lines: Vec<&[u8]> = text.split_inclusive(|&byte| byte == b'\n').collect();
        let mut patched = self.mapping(&lines, old, new, is_whole)?;
        *patched.get_mut(dash).filter(|byte| **byte == b' ')? = b'-';
        Some(patched)
    }

    fn mapping(&self, lines: &Lines<'_>, old: &YamlNode, new: &Yaml, is_whole: bool) -> Option<Vec<u8>> {
        let depth = lines.iter().find_map(|line| indent(line))?;
        let mut changes: Vec<(&str, Option<&Yaml>)> = Vec::new();
        for (key, value) in new.as_hash()? {
            if !old.get(key.as_str()?).and_then(YamlNode::to_yaml).is_some_and(|old| is_same(&old, value)) {
                changes.push((key.as_str()?, Some(value)));
            }
        }
        if is_whole {
            changes.extend(
                old.pairs().ok()?.into_iter().filter(|(key, _)| new[*key].is_badvalue()).map(|(key, _)| (key, None)),
            );
        }
        let mut text = lines.concat();
        for (key, value) in changes {
            let lines: Vec<&[u8]> = text.split_inclusive(|&byte| byte == b'\n').collect();
            let own = lines_of_key(&lines, depth, key).unwrap_or(lines.len()..lines.len());
            let pair = value.map(|value| self.pair(&lines[own.clone()], depth, key, old.get(key), value));
            text = self.joined([lines[..own.start].concat(), pair.unwrap_or_default(), lines[own.end..].concat()]);
        }
        Some(text)
    }

    /// `lines` are those that the key has now, if any.
    fn pair(&self, lines: &Lines<'_>, depth: usize, key: &str, old: Option<&YamlNode>, new: &Yaml) -> Vec<u8> {
        let mut written = self.written(&mapping([(key, Some(new.clone()))]), depth);
        let [first, below @ ..] = lines else { return written };
        let is_below = opens_block(&first[depth + key.len() + 1..]);
        let patched = match (old, new) {
            (Some(old), Yaml::Array(items)) if is_below && !items.is_empty() => self.list(below, old, items),
            (Some(old), Yaml::Hash(_)) if is_below => self.mapping(below, old, new, true),
            _ => None,
        };
        if let Some(patched) = patched {
            return self.joined([first.to_vec(), patched]);
        }
        let end = written.iter().position(|byte| matches!(byte, b'\r' | b'\n')).unwrap_or(0);
        written.splice(end..end, split_comment(first).1.iter().copied());
        written
    }

    /// An item that stays keeps its lines, and the comments above it, wherever it moves.
    fn list(&self, lines: &Lines<'_>, old: &YamlNode, new: &[Yaml]) -> Option<Vec<u8>> {
        let depth = lines.iter().find_map(|line| indent(line))?;
        let starts: Vec<usize> =
            (0..lines.len()).filter(|&line| indent(lines[line]) == Some(depth) && is_item(lines[line])).collect();
        let nodes = old.items().ok().filter(|nodes| nodes.len() == starts.len())?;
        let ends: Vec<usize> =
            starts.iter().map(|&start| end_of(lines, start, |line| indent(line) > Some(depth))).collect();
        let mut unused: Vec<Option<Yaml>> = nodes.iter().map(YamlNode::to_yaml).collect();
        let mut sources = Vec::new();
        for item in new {
            let same = unused.iter().position(|old| old.as_ref().is_some_and(|old| is_same(old, item)));
            if let Some(index) = same {
                unused[index] = None;
            }
            sources.push(same);
        }
        let mut pieces = Vec::new();
        let mut next = 0;
        for (item, source) in new.iter().zip(sources) {
            // What stands where an item has gone is taken for an edit of it.
            let is_edit = source.is_none() && unused.get(next).is_some_and(Option::is_some);
            if is_edit {
                unused[next] = None;
            }
            let written = || self.written(&Yaml::Array(vec![item.clone()]), depth);
            let index = if is_edit { Some(next) } else { source };
            let Some(index) = index else {
                pieces.push(written());
                continue;
            };
            let own = &lines[starts[index]..ends[index]];
            pieces.push(lines[index.checked_sub(1).map_or(0, |before| ends[before])..starts[index]].concat());
            pieces.push(if source.is_some() {
                own.concat()
            } else {
                self.item(own, &nodes[index], item, true).unwrap_or_else(written)
            });
            next = index + 1;
        }
        Some(self.joined(pieces))
    }
}

//! Cuts a file of many entries into a piece for each, so that an edit reads and rewrites only its own.
//!
//! A cut is made before each line that looks like an entry's header. That guess is proved by the reading: a piece that
//! was cut out of a long string or a list is not TOML alone, and then the file is one piece.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::{Body, Definition, entries};
use crate::{Problem, Value};

/// Text that is TOML by itself.
#[derive(Debug, Default)]
pub(crate) struct PieceText {
    pub text: String,
    value: OnceLock<Option<Value>>,
    head: OnceLock<Option<Value>>,
}

impl PieceText {
    pub fn new(text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { text: text.into(), ..Self::default() })
    }

    /// At least the keys that come before its first header, which in a large section are a small part of it.
    pub fn head(&self) -> Option<&Value> {
        let read = || self.text[..self.text.find("\n[")? + 1].parse().ok().map(Value::Table);
        self.head.get_or_init(read).as_ref().or_else(|| self.value())
    }

    /// As plain TOML, read on first use.
    pub fn value(&self) -> Option<&Value> {
        self.value.get_or_init(|| self.text.parse().ok().map(Value::Table)).as_ref()
    }
}

#[derive(Debug)]
pub(crate) struct Piece {
    pub text: Arc<PieceText>,
    pub definitions: Vec<Arc<Definition>>,
}

impl Piece {
    pub fn new(file: &Arc<str>, text: impl Into<String>, entries: Vec<(String, Body)>) -> Arc<Self> {
        Self::of_text(file, PieceText::new(text), entries)
    }

    pub fn of_text(file: &Arc<str>, text: Arc<PieceText>, entries: Vec<(String, Body)>) -> Arc<Self> {
        let definitions = entries.into_iter().map(|(name, body)| Definition::new(name, file, body, &text)).collect();
        Arc::new(Self { text, definitions })
    }
}

/// The pieces of a file, which are those of its last version wherever their text is the same.
pub(super) fn read(file: &Arc<str>, text: &str, earlier: &[Arc<Piece>]) -> Result<Vec<Arc<Piece>>, Vec<Problem>> {
    match read_apart(file, text, earlier) {
        Some(pieces) => pieces,
        None => Ok(vec![Piece::new(file, text, entries::read(file, text)?)]),
    }
}

/// None if it must be read whole.
fn read_apart(file: &Arc<str>, text: &str, earlier: &[Arc<Piece>]) -> Option<Result<Vec<Arc<Piece>>, Vec<Problem>>> {
    let texts = cut(text)?;
    let is_same = |(text, piece): &(&&str, &Arc<Piece>)| **text == piece.text.text;
    let front = texts.iter().zip(earlier).take_while(is_same).count();
    let back = texts[front..].iter().rev().zip(earlier[front..].iter().rev()).take_while(is_same).count();
    let replaced = &earlier[front..earlier.len() - back];
    let by_text: HashMap<&str, &Arc<Piece>> = replaced.iter().map(|piece| (piece.text.text.as_str(), piece)).collect();

    let read_one = |text: &&str| match by_text.get(text) {
        Some(piece) => Ok(Arc::clone(piece)),
        None => entries::read(file, text).map(|entries| Piece::new(file, *text, entries)),
    };
    let changed = &texts[front..texts.len() - back];
    let read: Vec<_> = changed.par_iter().with_min_len(64).map(read_one).collect();
    if let [Err(problems)] = &read[..]
        && replaced.len() == 1
        && changed[0].parse::<toml::Table>().is_ok()
        && changed[0].lines().next() == replaced[0].text.text.lines().next()
    {
        // One entry of a sound file has gone wrong, as it does at most keys while a recipe is typed.
        let above: usize = texts[..front].iter().map(|text| text.lines().count()).sum();
        return Some(Err(problems.iter().map(|one| Problem { line: one.line + above, ..one.clone() }).collect()));
    }
    let read: Vec<Arc<Piece>> = read.into_iter().collect::<Result<_, _>>().ok()?;

    let names = |pieces: &'_ [Arc<Piece>]| {
        pieces.iter().flat_map(|piece| &piece.definitions).map(|one| one.full_name()).collect::<Vec<_>>()
    };
    let has_new_names = names(&read) != names(replaced);
    let pieces = [&earlier[..front], &read, &earlier[earlier.len() - back..]].concat();
    if has_new_names {
        let mut seen = HashSet::new();
        for definition in pieces.iter().flat_map(|piece| &piece.definitions) {
            if !seen.insert((definition.table(), definition.name.as_str())) {
                return None;
            }
        }
    }
    Some(Ok(pieces))
}

/// The comments at the top, and then each entry from its header on. None if the file is not written that way.
fn cut(text: &str) -> Option<Vec<&str>> {
    let later_lines = memchr::memmem::find_iter(text.as_bytes(), "\n[").map(|end| end + 1);
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut entry: Option<&str> = None;
    for line in [0].into_iter().chain(later_lines).filter(|&line| text[line..].starts_with('[')) {
        let keys = text[line..].trim_start_matches('[').split([']', '\n']).next()?;
        if entry.is_some_and(|entry| keys.strip_prefix(entry).is_some_and(|rest| rest.starts_with('.'))) {
            continue;
        }
        if !keys.contains('.') {
            return None;
        }
        pieces.push(&text[start..line]);
        start = line;
        entry = Some(keys);
    }
    pieces.push(&text[start..]);
    let is_comment = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('#');
    if pieces[0].lines().all(is_comment) { Some(pieces) } else { None }
}

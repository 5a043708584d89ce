//! What an import or export could not carry over, gathered by cause.

use std::fmt;

use serde::Serialize;

/// How many of a note's items are printed.
const ITEMS_SHOWN: usize = 6;

/// One thing that was lost, changed or doubted, with everything that it happened to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// A word to sort by, such as `support` or `adjacency`.
    pub topic: &'static str,
    /// What happened.
    pub message: String,
    /// The tiles, blocks, keys or places concerned.
    pub items: Vec<String>,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.topic, self.message)?;
        if self.items.is_empty() {
            Ok(())
        } else {
            write!(f, ": {}", loftworks_assets::words::listed(&self.items, ITEMS_SHOWN))
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Notes(Vec<Note>);

impl Notes {
    pub fn say(&mut self, topic: &'static str, message: &str) -> &mut Note {
        let known = self.0.iter().position(|note| note.topic == topic && note.message == message);
        let index = known.unwrap_or(self.0.len());
        if known.is_none() {
            self.0.push(Note { topic, message: message.to_owned(), items: Vec::new() });
        }
        &mut self.0[index]
    }

    pub fn add(&mut self, topic: &'static str, message: &str, item: impl fmt::Display) {
        self.say(topic, message).items.push(item.to_string());
    }

    pub fn finish(mut self) -> Vec<Note> {
        for note in &mut self.0 {
            let mut seen = std::collections::BTreeSet::new();
            note.items.retain(|item| seen.insert(item.clone()));
        }
        self.0.sort_by_key(|note| note.topic);
        self.0
    }
}

//! A file while it is being edited. Only as much of it is read as TOML as the edit needs.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use toml_edit::DocumentMut;

use crate::document::{Outline, PieceText};
use crate::project::Source;

#[derive(Clone, Default)]
pub(super) struct OpenFile {
    /// None for a new file.
    source: Option<Arc<Source>>,
    /// The whole file, or a section's outline, once something has needed it.
    whole: Option<DocumentMut>,
    /// Until then, the pieces that have been edited.
    pieces: HashMap<*const PieceText, DocumentMut>,
    /// A section's new grids, which its outline has stand-ins for.
    pub added_grids: Vec<String>,
}

impl OpenFile {
    pub fn new(source: Option<Arc<Source>>) -> Self {
        Self { source, ..Self::default() }
    }

    /// Empty for any file but a section's.
    pub fn outline(&self) -> Outline {
        let section = self.source.as_ref().and_then(|source| source.definitions().next()?.section());
        section.map(|section| section.outline.clone()).unwrap_or_default()
    }

    /// As its first line ends.
    pub fn line_break(&self) -> &'static str {
        let first = self.source.as_ref().and_then(|source| source.text().split_inclusive('\n').next());
        if first.is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
    }

    /// None if it is not TOML.
    pub fn whole(&mut self) -> Option<&mut DocumentMut> {
        if self.whole.is_none() {
            self.whole = Some(self.joined_pieces().parse().ok()?);
        }
        self.whole.as_mut()
    }

    /// A document that holds at least one piece of the file.
    pub fn holding(&mut self, piece: &Arc<PieceText>) -> Option<&mut DocumentMut> {
        if self.whole.is_some() || !self.source.as_ref().is_some_and(|source| source.is_in_pieces()) {
            return self.whole();
        }
        let key = Arc::as_ptr(piece);
        if let Entry::Vacant(free) = self.pieces.entry(key) {
            free.insert(piece.text.parse().ok()?);
        }
        self.pieces.get_mut(&key)
    }

    pub fn into_text(self) -> String {
        match &self.whole {
            Some(whole) => self.outline().filled(&self.text_of(whole), &self.added_grids, self.line_break()),
            None if self.pieces.is_empty() => self.source.map_or(String::new(), |source| source.text().to_owned()),
            None => self.joined_pieces(),
        }
    }

    fn joined_pieces(&self) -> String {
        let Some(source) = &self.source else { return String::new() };
        if source.pieces().is_empty() {
            return source.text().to_owned();
        }
        let mut text = String::with_capacity(if source.is_in_pieces() { source.text().len() + 1024 } else { 0 });
        for piece in source.pieces() {
            match self.pieces.get(&Arc::as_ptr(&piece.text)) {
                Some(edited) => text += &self.text_of(edited),
                None => text += &piece.text.text,
            }
        }
        text
    }

    fn text_of(&self, document: &DocumentMut) -> String {
        let text = document.to_string();
        if self.line_break() == "\n" { text } else { text.replace("\r\n", "\n").replace('\n', "\r\n") }
    }
}

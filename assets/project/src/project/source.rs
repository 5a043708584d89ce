//! One of a project's files: what it holds, and what was read from that.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::folder::is_binary;
use crate::document::{Definition, Document, Piece};
use crate::{Problem, Value};

/// By their names from the project's folder, with `/` between folders.
pub(crate) type Sources = BTreeMap<String, Arc<Source>>;

#[derive(Debug)]
pub(crate) struct Source {
    pub contents: Contents,
    /// The last version that could be read.
    pub document: Option<Arc<Document>>,
    /// Why this version cannot be.
    pub problems: Vec<Problem>,
    value: OnceLock<Option<Value>>,
}

impl Source {
    pub fn new(file: &str, contents: Contents, earlier: Option<&Self>) -> Arc<Self> {
        let earlier = earlier.and_then(|earlier| earlier.document.as_ref());
        let read = match &contents {
            Contents::Text(text) => Document::parse(file, text, earlier.map(|earlier| &**earlier)),
            Contents::Bytes(bytes) => Document::decode(file, bytes),
        };
        let (document, problems) = match read {
            Ok(document) => (Some(Arc::new(document)), Vec::new()),
            Err(problems) => (earlier.cloned(), problems),
        };
        Arc::new(Self { contents, document, problems, value: OnceLock::new() })
    }

    /// Empty for a file that is not text.
    pub fn text(&self) -> &str {
        self.contents.text().map_or("", |text| text)
    }

    /// The whole file as plain TOML, read on first use.
    pub fn value(&self) -> Option<&Value> {
        self.value.get_or_init(|| self.contents.text()?.parse().ok().map(Value::Table)).as_ref()
    }

    pub fn pieces(&self) -> &[Arc<Piece>] {
        self.document.as_ref().map_or(&[], |document| &document.pieces)
    }

    /// Whether its text, as it is now, is that of several pieces in a row.
    pub fn is_in_pieces(&self) -> bool {
        self.problems.is_empty() && self.pieces().len() > 1
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.pieces().iter().flat_map(|piece| &piece.definitions)
    }
}

/// Bytes are art, a file that is only carried, or TOML that is not UTF-8.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[serde(try_from = "StoredContents", into = "StoredContents")]
pub(crate) enum Contents {
    Text(Arc<String>),
    Bytes(Arc<[u8]>),
}

impl Contents {
    /// As the kind that a file of this name is.
    pub fn of(file: &str, bytes: &[u8]) -> Self {
        if !is_binary(file)
            && let Ok(text) = str::from_utf8(bytes)
        {
            return Self::Text(Arc::new(text.strip_prefix('\u{feff}').unwrap_or(text).to_owned()));
        }
        Self::Bytes(bytes.into())
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    pub fn text(&self) -> Option<&Arc<String>> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl PartialEq for Contents {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.bytes(), other.bytes()) || self.bytes() == other.bytes()
    }
}

/// As a journal holds it.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredContents {
    Text(String),
    Bytes { base64: String },
}

impl From<Contents> for StoredContents {
    fn from(contents: Contents) -> Self {
        match contents {
            Contents::Text(text) => Self::Text(text.to_string()),
            Contents::Bytes(bytes) => Self::Bytes { base64: BASE64_STANDARD.encode(bytes) },
        }
    }
}

impl TryFrom<StoredContents> for Contents {
    type Error = base64::DecodeError;

    fn try_from(stored: StoredContents) -> Result<Self, Self::Error> {
        Ok(match stored {
            StoredContents::Text(text) => Self::Text(Arc::new(text)),
            StoredContents::Bytes { base64 } => Self::Bytes(BASE64_STANDARD.decode(base64)?.into()),
        })
    }
}

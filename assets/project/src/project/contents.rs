//! What one of a project's files holds, and the edits that add and remove whole files.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::disk::{MAX_FILE, is_binary, is_project_name, is_same_but_for_case};
use super::patch::Patch;
use crate::Error;
use crate::document::{MANIFEST, ORIGINALS};

/// Text is TOML; bytes are art, or a file that is only carried.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub(crate) enum Contents {
    Text(Arc<str>),
    Bytes(Arc<[u8]>),
}

impl Contents {
    /// As the kind that a file of this name is.
    pub fn of(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        if is_binary(file) {
            return Ok(Self::Bytes(bytes.into()));
        }
        let text = str::from_utf8(bytes).map_err(|_| Error::Refused(format!("{file} is not UTF-8 text")))?;
        Ok(Self::Text(text.strip_prefix('\u{feff}').unwrap_or(text).into()))
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    pub fn text(&self) -> Option<&Arc<str>> {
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
enum Stored {
    Text(String),
    Bytes { base64: String },
}

impl From<Contents> for Stored {
    fn from(contents: Contents) -> Self {
        match contents {
            Contents::Text(text) => Self::Text(text.to_string()),
            Contents::Bytes(bytes) => Self::Bytes { base64: BASE64_STANDARD.encode(bytes) },
        }
    }
}

impl TryFrom<Stored> for Contents {
    type Error = base64::DecodeError;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        Ok(match stored {
            Stored::Text(text) => Self::Text(text.into()),
            Stored::Bytes { base64 } => Self::Bytes(BASE64_STANDARD.decode(base64)?.into()),
        })
    }
}

/// Whether every system can hold a file of this name.
fn is_portable(file: &str) -> bool {
    let is_plain = |part: &str| {
        (1..=255).contains(&part.len())
            && !part.ends_with(['.', ' '])
            && !crate::words::is_device(part)
            && !part.contains(|mark: char| mark.is_control() || r#"<>:"\|?*"#.contains(mark))
    };
    file.split('/').all(is_plain)
}

/// The contents of a file that comes from outside the project's folder.
pub(super) fn admit(file: &str, bytes: &[u8]) -> Result<Contents, Error> {
    if !is_project_name(file) || !is_portable(file) {
        return Err(Error::Refused(format!(
            "`{file}` cannot be a project's file: it must have a plain name, and be TOML in one of the project's \
             folders, a .png or .vox file in `art`, or in `{ORIGINALS}`"
        )));
    }
    if bytes.len() as u64 > MAX_FILE {
        return Err(Error::TooLarge { path: file.into(), limit: MAX_FILE });
    }
    Contents::of(file, bytes)
}

impl Patch<'_> {
    pub(super) fn add_whole_file(&mut self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        let contents = admit(file, bytes)?;
        let is_inside = |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
        let is_in_the_way =
            |other: &&String| is_same_but_for_case(file, other) || is_inside(file, other) || is_inside(other, file);
        if let Some(taken) = self.present_files().find(is_in_the_way) {
            return Err(Error::Refused(format!("{taken} already exists: choose another name")));
        }
        self.put(file, Some(contents));
        Ok(())
    }

    pub(super) fn remove_whole_file(&mut self, file: &str) -> Result<(), Error> {
        if file == MANIFEST {
            return Err(Error::Refused(format!("a project needs its {MANIFEST}")));
        }
        if !self.present_files().any(|present| present == file) {
            return Err(Error::unknown("file", file, self.present_files()));
        }
        self.put(file, None);
        Ok(())
    }
}

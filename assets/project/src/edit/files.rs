//! Edits that add and remove whole files.

use super::Patch;
use crate::document::{MANIFEST, ORIGINALS};
use crate::files::{first_bad_line, is_same_but_for_case, why_not_portable};
use crate::project::{Contents, is_binary, is_project_name};
use crate::{Error, Project};

/// The contents of a file that comes from outside the project's folder.
pub(crate) fn admit(file: &str, bytes: &[u8]) -> Result<Contents, Error> {
    let refuse = |reason| Err(Error::BadFileName { file: file.to_owned(), reason });
    if !is_project_name(file) {
        return refuse(format!(
            "it must have a plain name, and be TOML in one of the project's folders, a .png or .vox file in `art`, or in \
             `{ORIGINALS}`"
        ));
    }
    if let Some(reason) = why_not_portable(file) {
        return refuse(reason);
    }
    if bytes.len() as u64 > Project::MAX_FILE {
        return Err(Error::TooLarge { path: file.into(), limit: Project::MAX_FILE });
    }
    let contents = Contents::of(file, bytes);
    if contents.text().is_none() && !is_binary(file) {
        return Err(Error::NotText { path: file.into(), line: first_bad_line(bytes) });
    }
    Ok(contents)
}

impl Patch<'_> {
    pub(super) fn add_whole_file(&mut self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        let contents = admit(file, bytes)?;
        let is_inside = |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
        let is_in_the_way =
            |other: &&String| is_same_but_for_case(file, other) || is_inside(file, other) || is_inside(other, file);
        if let Some(taken) = self.present_files().find(is_in_the_way) {
            return Err(Error::FileTaken(taken.clone()));
        }
        self.put(file, Some(contents));
        Ok(())
    }

    pub(super) fn remove_whole_file(&mut self, file: &str) -> Result<(), Error> {
        if file == MANIFEST {
            return Err(Error::NeedsManifest);
        }
        if !self.present_files().any(|present| present == file) {
            return Err(Error::unknown("file", file, self.present_files()));
        }
        self.put(file, None);
        Ok(())
    }
}

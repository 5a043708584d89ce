//! Reading and writing single files. A write replaces the file whole or not at all.

use std::borrow::Cow;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use loftworks_sim::Battle;
use loftworks_voxel::{Map, Point};
use tempfile::TempPath;

use crate::Error;

/// The largest map, battle or ray file, in bytes.
const MAX_DATA_FILE: u64 = 1 << 30;
/// What spreadsheets write in a cell that has no value.
const SHEET_ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    if fs::metadata(path).map_err(Error::io("read", path))?.len() > limit {
        return Err(Error::TooLarge { path: path.to_owned(), limit });
    }
    let text = String::from_utf8(fs::read(path).map_err(Error::io("read", path))?).map_err(|error| {
        let sound = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        Error::NotText { path: path.to_owned(), line: sound.split(|&byte| byte == b'\n').count() }
    })?;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

/// Reads any file, unless it has more bytes than the limit.
pub fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(path).map_err(Error::io("read", path))?;
    if !metadata.is_file() {
        return Err(Error::io("read", path)(std::io::Error::other("it is not a plain file")));
    }
    if metadata.len() > limit {
        return Err(Error::TooLarge { path: path.to_owned(), limit });
    }
    fs::read(path).map_err(Error::io("read", path))
}

/// Reads a map file.
pub fn read_map(path: &Path) -> Result<Map, Error> {
    let text = read_text(path, MAX_DATA_FILE)?;
    Map::from_json(&text).map_err(|cause| match Battle::from_json(&text) {
        Ok(_) => Error::Refused(format!("{} is a battle, and not a map", path.display())),
        Err(_) => Error::Map { path: path.to_owned(), cause },
    })
}

/// Writes a map file.
pub fn write_map(path: &Path, map: &Map) -> Result<(), Error> {
    write_file(path, map.to_json().as_bytes())
}

/// Reads a battle file.
pub fn read_battle(path: &Path) -> Result<Battle, Error> {
    let text = read_text(path, MAX_DATA_FILE)?;
    Battle::from_json(&text).map_err(|cause| match Map::from_json(&text) {
        Ok(_) => Error::Refused(format!("{} is a map, and not a battle", path.display())),
        Err(_) => Error::Battle { path: path.to_owned(), cause },
    })
}

/// Writes a battle file.
pub fn write_battle(path: &Path, battle: &Battle) -> Result<(), Error> {
    write_file(path, battle.to_json().as_bytes())
}

/// Reads rays: six numbers a line, in cells, parted by spaces, commas or semicolons. Between semicolons a comma
/// is a decimal mark. Blank lines and `#` comments are skipped.
pub fn read_rays(path: &Path) -> Result<Vec<[Point; 2]>, Error> {
    let text = read_text(path, MAX_DATA_FILE)?;
    let mut rays = Vec::new();
    for (line, row) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let fault = |cause| Error::Ray { path: path.to_owned(), line, cause };
        // Taken for a comment, a spreadsheet's error would drop its ray and shift every later answer.
        let comment = row.find('#').filter(|&at| !SHEET_ERRORS.iter().any(|error| row[at..].starts_with(error)));
        let numbers = &row[..comment.unwrap_or(row.len())];
        let numbers = if numbers.contains(';') { Cow::Owned(numbers.replace(',', ".")) } else { numbers.into() };
        let is_gap = |mark: char| mark.is_whitespace() || matches!(mark, ',' | ';' | '"');
        let words: Vec<&str> = numbers.split(is_gap).filter(|word| !word.is_empty()).collect();
        let point = |words| Point::from_words(words).map_err(|error| fault(error.to_string()));
        match words.len() {
            0 => {}
            6 => rays.push([point(&words[..3])?, point(&words[3..])?]),
            count => {
                return Err(fault(format!(
                    "a ray is six numbers, with a point before decimals, but this line has {count}"
                )));
            }
        }
    }
    Ok(rays)
}

/// Writes any file, replacing it whole or not at all.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    Staged::new(path, bytes)?.commit()
}

/// Writes several files, and any folders that they need: all of them or, if any step fails, none.
pub fn write_files<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<(), Error> {
    write_together(files.into_iter().map(|(path, bytes)| (path, Some(bytes))))
}

/// Writes or, with no bytes, removes several files in order. All are on disk before any is replaced, and if
/// a step fails even then, as it can while another program holds a file open, the earlier ones are taken back.
pub fn write_together<'a>(files: impl Iterator<Item = (PathBuf, Option<&'a [u8]>)>) -> Result<(), Error> {
    let stage = |(path, bytes): (PathBuf, Option<&[u8]>)| {
        let Some(bytes) = bytes else { return Ok((path, None)) };
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::io("write", &path))?;
        Staged::new(&path, bytes).map(|staged| (path, Some(staged)))
    };
    let mut done = Vec::new();
    let take_step = |(path, staged): (PathBuf, Option<Staged>)| {
        let old = path.exists().then(|| fs::read(&path)).transpose().map_err(Error::io("read", &path))?;
        match staged {
            Some(staged) => staged.commit()?,
            None if old.is_some() => fs::remove_file(&path).map_err(Error::io("remove", &path))?,
            None => {}
        }
        done.push((path, old));
        Ok(())
    };
    let result = files.map(stage).collect::<Result<Vec<_>, Error>>()?.into_iter().try_for_each(take_step);
    for (path, old) in done.into_iter().rev().filter(|_| result.is_err()) {
        match old {
            Some(old) => drop(write_file(&path, &old)),
            None => drop(fs::remove_file(&path)),
        }
    }
    result
}

/// New contents, safely on disk beside the file that they will replace.
struct Staged {
    /// Closed, since a project may have more files than can be open at once.
    file: TempPath,
    target: PathBuf,
}

impl Staged {
    fn new(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        // A link is followed, so that the file behind it is what changes.
        let target = fs::canonicalize(path).ok().filter(|_| path.is_symlink()).unwrap_or_else(|| path.to_owned());
        let stage = || {
            let existing = fs::metadata(&target).ok();
            if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
                return Err(std::io::Error::other("it is not a plain file"));
            }
            let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let mut file =
                tempfile::Builder::new().prefix(".saving-").make_in(folder, |path| fs::File::create_new(path))?;
            file.as_file_mut().write_all(bytes)?;
            existing.map_or(Ok(()), |existing| file.as_file().set_permissions(existing.permissions()))?;
            file.as_file().sync_all()?;
            Ok(file.into_temp_path())
        };
        Ok(Self { file: stage().map_err(Error::io("write", path))?, target })
    }

    fn commit(self) -> Result<(), Error> {
        self.file.persist(&self.target).map_err(|error| Error::io("write", &self.target)(error.error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A save looks at its files before it starts, so only here can a step fail after others have been taken.
    #[test]
    fn whichever_step_fails_the_earlier_ones_are_taken_back() {
        for failing in 0..=3 {
            let folder = tempfile::TempDir::new().unwrap();
            let path = |name: &str| folder.path().join(name);
            fs::create_dir(path("held")).unwrap();
            ["changed", "removed"].into_iter().for_each(|name| fs::write(path(name), "old").unwrap());
            let mut steps =
                vec![(path("added"), Some(&b"new"[..])), (path("changed"), Some(b"new")), (path("removed"), None)];
            steps.insert(failing, (path("held"), None));

            assert!(write_together(steps.into_iter()).is_err());
            assert_eq!(["changed", "removed"].map(|name| fs::read_to_string(path(name)).unwrap()), ["old"; 2]);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
        }
    }
}

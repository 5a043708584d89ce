//! Reading and writing files. A write replaces its files whole or not at all.

mod names;
mod rays;
mod replace;
mod transaction;

use std::fs;
use std::path::{Path, PathBuf};

use loftworks_sim::Battle;
use loftworks_voxel::Map;

pub use names::{behind_links, refuse_clashing_outputs, refuse_overwriting};
pub(crate) use names::{is_same_but_for_case, resolved, why_not_portable};
pub use rays::read_rays;
pub use transaction::undo_unfinished_writes;
pub(crate) use transaction::{is_left_by_a_write, write_in};

use crate::Error;

/// The largest map, battle or ray file, in bytes.
const MAX_DATA_FILE: u64 = 1 << 30;

fn check_size(path: &Path, limit: u64) -> Result<(), Error> {
    if fs::metadata(path).map_err(Error::io("read", path))?.len() > limit {
        return Err(Error::TooLarge { path: path.to_owned(), limit });
    }
    Ok(())
}

/// The line of the first byte that is not UTF-8.
pub(crate) fn first_bad_line(bytes: &[u8]) -> usize {
    let sound = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    sound.split('\n').count()
}

/// The line on which a conflict that Git left in a text begins.
pub(crate) fn conflict_line(text: &str) -> Option<usize> {
    let is_marker = |line: &str| ["<<<<<<< ", "||||||| ", ">>>>>>> "].iter().any(|marker| line.starts_with(marker));
    text.lines().position(is_marker).map(|index| index + 1)
}

pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    check_size(path, limit)?;
    let bytes = fs::read(path).map_err(Error::io("read", path))?;
    let mut text = String::from_utf8(bytes)
        .map_err(|error| Error::NotText { path: path.to_owned(), line: first_bad_line(error.as_bytes()) })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// Reads any file, unless it has more bytes than the limit.
pub fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    check_size(path, limit)?;
    if !path.is_file() {
        return Err(Error::io("read", path)(std::io::Error::other("it is not a plain file")));
    }
    fs::read(path).map_err(Error::io("read", path))
}

/// Reads a map file.
pub fn read_map(path: &Path) -> Result<Map, Error> {
    let text = read_text(path, MAX_DATA_FILE)?;
    Map::from_json(&text).map_err(|cause| {
        let path = path.to_owned();
        if let Some(line) = conflict_line(&text) {
            Error::Conflict { path, line }
        } else if Battle::from_json(&text).is_ok() {
            Error::WrongFile { path, found: "battle", wanted: "map" }
        } else {
            Error::Map { path, cause }
        }
    })
}

/// Writes a map file.
pub fn write_map(path: &Path, map: &Map) -> Result<(), Error> {
    write_file(path, map.to_json().as_bytes())
}

/// Reads a battle file.
pub fn read_battle(path: &Path) -> Result<Battle, Error> {
    let text = read_text(path, MAX_DATA_FILE)?;
    Battle::from_json(&text).map_err(|cause| {
        let path = path.to_owned();
        if let Some(line) = conflict_line(&text) {
            Error::Conflict { path, line }
        } else if Map::from_json(&text).is_ok() {
            Error::WrongFile { path, found: "map", wanted: "battle" }
        } else {
            Error::Battle { path, cause }
        }
    })
}

/// Writes a battle file.
pub fn write_battle(path: &Path, battle: &Battle) -> Result<(), Error> {
    write_file(path, battle.to_json().as_bytes())
}

/// Writes any file in a folder that exists, replacing it whole or not at all.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let whole = std::path::absolute(path).map_err(Error::io("write", path))?;
    fs::metadata(whole.parent().unwrap_or(&whole)).map_err(Error::io("write", path))?;
    write_files([(path.to_owned(), bytes)])
}

/// Writes several files, and any folders that they need: all of them or, if any step fails, none.
pub fn write_files<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<(), Error> {
    write_together(files.into_iter().map(|(path, bytes)| (path, Some(bytes))))
}

/// Writes or, with no bytes, removes several files in order. If a step fails, the earlier ones are taken back; if the
/// program is killed, the next write to the folder that they share does so.
pub fn write_together<'a>(files: impl Iterator<Item = (PathBuf, Option<&'a [u8]>)>) -> Result<(), Error> {
    let files: Vec<_> = files.collect();
    let Some((first, _)) = files.first() else { return Ok(()) };
    let holds_all = |folder: &&Path| files.iter().all(|(path, _)| path.starts_with(folder));
    let folder = first.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    write_in(folder, &files)
}

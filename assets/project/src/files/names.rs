//! Names that every system can hold, and tell apart.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use crate::Error;
use crate::words::is_device;

/// How many links in a row are followed, as on Linux.
const MAX_LINKS: usize = 40;

/// Why Windows cannot hold a file of this name, which has `/` between folders.
pub(crate) fn why_not_portable(file: &str) -> Option<String> {
    file.split('/').find_map(|part| {
        if let Some(mark) = part.chars().find(|&mark| mark.is_control() || r#"<>:"\|?*"#.contains(mark)) {
            Some(format!("Windows allows no `{}` in a file's name", mark.escape_debug()))
        } else if is_device(part) {
            Some(format!("Windows takes `{}` for a device, and cannot hold such a file", part.split('.').next()?))
        } else if part.ends_with(['.', ' ']) {
            Some("Windows allows no dot or space at the end of a file's name".into())
        } else if !(1..=255).contains(&part.len()) {
            Some("a file's name is 1 to 255 bytes long".into())
        } else {
            None
        }
    })
}

pub(crate) fn is_same_but_for_case(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

/// What a link leads to, even if nothing is there. Any other path stays as it is.
pub fn behind_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = std::fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path
}

/// One spelling of a path that need not exist.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let path = behind_links(path);
    let path = std::path::absolute(&path).unwrap_or(path);
    let mut real = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

/// Refuses outputs that Windows cannot hold, or that would overwrite an input or, on any system, each other.
pub fn refuse_clashing_outputs(outputs: &[&Path], inputs: &[PathBuf]) -> Result<(), Error> {
    let mut seen: BTreeMap<PathBuf, &Path> = BTreeMap::new();
    for &output in outputs {
        refuse_unportable(output)?;
        let caseless = PathBuf::from(resolved(output).to_string_lossy().to_lowercase());
        if let Some(earlier) = seen.insert(caseless, output) {
            return Err(Error::OutputsClash(earlier.to_owned(), output.to_owned()));
        }
    }
    for (caseless, &output) in &seen {
        if let Some(&folder) = caseless.ancestors().skip(1).find_map(|folder| seen.get(folder)) {
            return Err(Error::OutputAsFolder(folder.to_owned(), output.to_owned()));
        }
    }
    refuse_overwriting(outputs, inputs)
}

/// Refuses to replace or remove any of the inputs.
pub fn refuse_overwriting(outputs: &[&Path], inputs: &[PathBuf]) -> Result<(), Error> {
    let present: Vec<PathBuf> = outputs.iter().filter_map(|output| resolved(output).canonicalize().ok()).collect();
    if present.is_empty() {
        return Ok(());
    }
    match inputs.iter().find(|input| input.canonicalize().is_ok_and(|input| present.contains(&input))) {
        Some(input) => Err(Error::OverwritesInput(input.clone())),
        None => Ok(()),
    }
}

/// Checks the file's name, and those of the folders that would be made for it.
fn refuse_unportable(path: &Path) -> Result<(), Error> {
    let new_folders = path.ancestors().skip(1).take_while(|folder| !folder.exists());
    for name in new_folders.chain([path]).filter_map(Path::file_name) {
        if let Some(reason) = why_not_portable(&name.to_string_lossy()) {
            return Err(Error::OutputName { path: path.to_owned(), reason });
        }
    }
    Ok(())
}

//! Names that every system can hold, and tell apart.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::words::is_device;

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

/// A path with its links followed, as far as it exists.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let from = |start: &Path| {
        let rest = whole.strip_prefix(start).ok()?;
        Some(start.canonicalize().ok()?.join(rest).components().collect())
    };
    whole.ancestors().find_map(from).unwrap_or(whole)
}

/// Refuses outputs that would overwrite an input, or on any system each other.
pub(crate) fn refuse_clashing_outputs(outputs: &[&Path], inputs: &[PathBuf]) -> Result<(), Error> {
    let targets: Vec<PathBuf> = outputs.iter().map(|output| resolved(output)).collect();
    for (index, target) in targets.iter().enumerate() {
        let is_same = |earlier: &PathBuf| is_same_but_for_case(&earlier.to_string_lossy(), &target.to_string_lossy());
        if let Some(earlier) = targets[..index].iter().position(is_same) {
            return Err(Error::OutputsClash(outputs[earlier].to_owned(), outputs[index].to_owned()));
        }
    }
    if targets.iter().any(|target| target.exists())
        && let Some(input) = inputs.iter().find(|input| targets.contains(&resolved(input)))
    {
        return Err(Error::OverwritesInput(input.clone()));
    }
    Ok(())
}

//! What a release promised: its programs still compile, its seeds give the same maps, and its battles verify.

mod battles;
mod maps;
mod program;

use std::path::{Path, PathBuf};

/// The folder of each release's frozen files.
fn releases() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/promises")).unwrap();
    let releases: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    releases
}

/// The words of each line of a list, but for comments.
fn rows(list: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(list).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    let rows: Vec<Vec<String>> = lines.map(|line| line.split(' ').map(str::to_owned).collect()).collect();
    assert!(!rows.is_empty());
    rows
}

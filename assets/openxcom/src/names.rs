//! Turns the game's names into a project's, and back.

use std::collections::BTreeSet;

/// The tag of every imported tile.
pub(crate) const IMPORTED: &str = "openxcom";
/// Well inside any file system's limit, with room for a suffix.
const MAX_LETTERS: usize = 48;

fn is_plain(mark: char) -> bool {
    mark.is_alphanumeric() || matches!(mark, '_' | '-')
}

/// A name that is safe as a file's on any system.
pub(crate) fn plain(name: &str) -> String {
    name.chars().take(MAX_LETTERS).map(|mark| if is_plain(mark) { mark } else { '_' }).collect()
}

/// One spelling for a set, whatever the case, that no other set shares.
pub(crate) fn set(name: &str) -> String {
    let spell = |mark: char| if is_plain(mark) { mark.to_string() } else { format!("-x{:x}", u32::from(mark)) };
    name.to_uppercase().chars().map(spell).collect()
}

pub(crate) fn tile(set_name: &str, index: usize) -> String {
    format!("{}_{index:03}", set(set_name))
}

/// The tile that an imported door opens into.
pub(crate) fn opened(door: &str) -> String {
    format!("{door}_open")
}

/// Hands out file names that differ in more than case.
#[derive(Debug, Default)]
pub(crate) struct Unique(BTreeSet<String>);

impl Unique {
    pub fn reserve(&mut self, name: &str) -> bool {
        self.0.insert(name.to_lowercase())
    }

    pub fn take(&mut self, wanted: &str) -> String {
        let (mut name, mut number) = (plain(wanted), 1);
        while !self.reserve(&name) {
            number += 1;
            name = format!("{}_{number}", plain(wanted));
        }
        name
    }
}

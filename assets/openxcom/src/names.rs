//! Turns the game's names into a project's, and back.

use std::collections::BTreeSet;

use loftworks_assets::words::{free_name, is_device, is_plain};

/// The tag of every imported tile.
pub(crate) const IMPORTED: &str = "openxcom";
/// Well inside any file system's limit, with room for a suffix.
const MAX_LETTERS: usize = 48;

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
pub(crate) struct UniqueNames(BTreeSet<String>);

impl UniqueNames {
    pub fn reserve(&mut self, name: &str) {
        self.0.insert(name.to_lowercase());
    }

    pub fn take(&mut self, wanted: &str) -> String {
        let name = free_name(&plain(wanted), |name| is_device(name) || self.0.contains(&name.to_lowercase()));
        self.reserve(&name);
        name
    }
}

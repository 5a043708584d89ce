//! Writes a mod over an earlier export of it, and over nothing else.

use std::collections::BTreeMap;
use std::path::Path;

use loftworks_assets::{read_file, words, write_together};
use xxhash_rust::xxh3::xxh3_64;

use crate::Error;
use crate::folders::{Folders, Tree};

/// A hash and a name for each file that the last export wrote.
const RECEIPT: &str = ".loftworks-export";
const MAX_RECEIPT: u64 = 16 << 20;

fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

pub(super) fn write(files: &Tree, folder: &Path) -> Result<(), Error> {
    let present = if folder.exists() { Folders::open(&[folder])? } else { Folders::default() };
    let receipt = read_file(&folder.join(RECEIPT), MAX_RECEIPT).unwrap_or_default();
    let receipt = String::from_utf8_lossy(&receipt);
    let written: BTreeMap<String, &str> = receipt
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(hash, name)| (name.to_lowercase(), hash))
        .collect();
    let wanted: BTreeMap<String, &Vec<u8>> = files.iter().map(|(name, bytes)| (name.to_lowercase(), bytes)).collect();
    let (mut stale, mut in_the_way) = (Vec::new(), Vec::new());
    for file in present.all() {
        let (last, next) = (written.get(&file.name.to_lowercase()), wanted.get(&file.name.to_lowercase()));
        if last.is_some() || next.is_some() {
            let bytes = present.read(file)?;
            if last != Some(&&*hash(&bytes)) && next != Some(&&bytes) {
                in_the_way.push(&file.name);
            } else if !files.contains_key(&file.name) {
                stale.push((file.path.clone(), None));
            }
        }
    }
    if !in_the_way.is_empty() {
        let names = words::listed(in_the_way, 5);
        let cause = format!(
            "these are another mod's, or were changed since the last export: {names}. Move them, or choose a new folder"
        );
        return Err(Error::file(folder.display(), cause));
    }
    let receipt: String = files.iter().map(|(name, bytes)| format!("{} {name}\n", hash(bytes))).collect();
    let new = files.iter().map(|(name, bytes)| (folder.join(name), Some(&bytes[..])));
    Ok(write_together(stale.into_iter().chain(new).chain([(folder.join(RECEIPT), Some(receipt.as_bytes()))]))?)
}

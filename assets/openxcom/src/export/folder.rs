//! Writes a mod over an earlier export of it, and over nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use loftworks_assets::read_file;
use loftworks_formats::outputs::{OutputSet, WriteStep};

use super::Mod;
use crate::Error;
use crate::error::FileError;
use crate::folders::{ModFolders, fingerprint};

/// A hash and a name for each file that an export wrote.
const RECEIPT: &str = ".loftworks-export";
const MAX_RECEIPT: u64 = 16 << 20;

fn receipt_line(name: &str, bytes: &[u8]) -> String {
    format!("{} {name}\n", fingerprint(bytes))
}

/// A mod, and the folder that it is about to be written to.
pub(crate) struct FolderUpdate<'a> {
    outputs: OutputSet<'a>,
    receipt_path: PathBuf,
    /// Has the earlier export's files too, so that the next export knows both if this one is stopped.
    receipt_meanwhile: String,
    receipt: String,
}

impl<'a> FolderUpdate<'a> {
    pub fn new(made: &'a Mod, folder: &Path) -> Result<Self, Error> {
        // What is on the disk decides the steps, so a killed export is taken back first.
        loftworks_assets::undo_unfinished_writes(folder);
        let receipt_path = folder.join(RECEIPT);
        let old_receipt = read_file(&receipt_path, MAX_RECEIPT).unwrap_or_default();
        let old_receipt = String::from_utf8_lossy(&old_receipt);
        let companions = made.files().filter(|(name, _)| *name != made.ruleset);
        let outputs = OutputSet {
            main: (folder.join(&made.ruleset), &made.files[&made.ruleset]),
            companions: companions.map(|(name, bytes)| (folder.join(name), bytes)).collect(),
            stale: stale_files(made, folder, &old_receipt)?,
        };
        outputs.check_inputs(&made.inputs)?;
        let receipt: String = made.files().map(|(name, bytes)| receipt_line(name, bytes)).collect();
        Ok(Self { outputs, receipt_path, receipt_meanwhile: format!("{receipt}{old_receipt}"), receipt })
    }

    pub fn steps(&self) -> Result<Vec<WriteStep<'_>>, Error> {
        let mut steps = vec![(self.receipt_path.clone(), Some(self.receipt_meanwhile.as_bytes()))];
        steps.extend(self.outputs.steps()?);
        steps.push((self.receipt_path.clone(), Some(self.receipt.as_bytes())));
        Ok(steps)
    }
}

/// The earlier export's files that the mod lacks, rulesets first. It is an error if a file that would be replaced or
/// removed is not as an export left it.
fn stale_files(made: &Mod, folder: &Path, receipt: &str) -> Result<Vec<PathBuf>, Error> {
    let present = if folder.exists() { ModFolders::open(&[folder])? } else { ModFolders::default() };
    let receipt = receipt.to_lowercase();
    let receipt_lines: BTreeSet<&str> = receipt.lines().collect();
    let written: BTreeSet<&str> = receipt.lines().filter_map(|line| Some(line.split_once(' ')?.1)).collect();
    let wanted: BTreeMap<String, &[u8]> = made.files().map(|(name, bytes)| (name.to_lowercase(), bytes)).collect();
    let mut stale = Vec::new();
    let mut in_the_way = Vec::new();
    for file in present.all() {
        let name = file.name.to_lowercase();
        if !written.contains(name.as_str()) && !wanted.contains_key(&name) {
            continue;
        }
        let bytes = present.read(file)?;
        let is_as_written = receipt_lines.contains(receipt_line(&name, &bytes).trim_end());
        let is_as_wanted = wanted.get(&name) == Some(&&bytes[..]);
        if !is_as_written && !is_as_wanted {
            in_the_way.push(file.name.clone());
        } else if !made.files.contains_key(&file.name) {
            stale.push(file);
        }
    }
    if !in_the_way.is_empty() {
        return Err(Error::file(folder.display(), FileError::InTheWay(in_the_way)));
    }
    if let Some(other) = stale.iter().find(|file| file.is_ruleset() && !file.name.eq_ignore_ascii_case(&made.ruleset)) {
        return Err(Error::file(folder.display(), FileError::AnotherExport(other.name.clone())));
    }
    stale.sort_by_key(|file| !file.is_ruleset());
    Ok(stale.into_iter().map(|file| file.path.clone()).collect())
}

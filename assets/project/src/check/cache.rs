//! Remembers which entries have passed their checks, so that `check` after an edit looks only at what the edit reached.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Mutex;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use crate::document::Definition;
use crate::problem::RawProblem;
use crate::{Catalogue, Kind};

/// The fingerprints of the entries that had no problem when each check was last run.
#[derive(Debug, Default)]
pub(crate) struct PassedChecks(Mutex<BTreeMap<&'static str, HashSet<u128>>>);

impl Catalogue {
    /// Runs a check on each entry of a kind, but for those that passed it with all that they depend on as it is now.
    /// The check gives none if it cannot be run.
    pub(super) fn check_each(
        &self,
        check_name: &'static str,
        kind: Kind,
        check: impl Fn(&Definition) -> Option<Vec<RawProblem>> + Sync,
    ) -> Vec<RawProblem> {
        let memory = || self.passed_checks.0.lock().expect("no holder panics");
        let passed_before = memory().get(check_name).cloned().unwrap_or_default();
        let run = |definition: &Definition| {
            let fingerprint = self.fingerprint(definition);
            (fingerprint, if passed_before.contains(&fingerprint) { Some(Vec::new()) } else { check(definition) })
        };
        let definitions: Vec<&Definition> = self.index.all(kind).map(|definition| &**definition).collect();
        let results: Vec<(u128, Option<Vec<RawProblem>>)> = definitions.into_par_iter().map(run).collect();
        let passed = results
            .iter()
            .filter(|(_, problems)| problems.as_ref().is_some_and(Vec::is_empty))
            .map(|(fingerprint, _)| *fingerprint);
        memory().insert(check_name, passed.collect());
        results.into_iter().flat_map(|(_, problems)| problems.unwrap_or_default()).collect()
    }

    /// Changes whenever the entry does, or anything that it leads to by any number of references.
    fn fingerprint(&self, entry: &Definition) -> u128 {
        let mut seen = BTreeSet::from([entry.serial]);
        let mut waiting = vec![entry];
        let mut bytes = Vec::new();
        while let Some(definition) = waiting.pop() {
            bytes.extend(definition.serial.to_le_bytes());
            // Whether a heap stays a heap depends on the tiles that name it, and not on those that it names.
            if definition.tile().is_some() {
                bytes.push(self.kit().tiles[&definition.name].rubble.is_some().into());
            }
            let Some(resolution) = self.resolution(definition.table(), &definition.name) else { continue };
            for name in &resolution.looked_up {
                let found = self.index.get(name.table, &name.text);
                bytes.extend(found.map_or(u64::MAX, |found| found.serial).to_le_bytes());
                if let Some(found) = found
                    && seen.insert(found.serial)
                {
                    waiting.push(found);
                }
            }
        }
        xxh3_128(&bytes)
    }
}

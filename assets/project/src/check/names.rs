//! Names that do not lead where they seem to, here or on another system.

use std::collections::BTreeMap;

use crate::files::why_not_portable;
use crate::problem::RawProblem;
use crate::{Catalogue, Kind, Problem, Severity};

pub(super) fn files_that_other_systems_cannot_hold(catalogue: &Catalogue) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut spellings: BTreeMap<String, &str> = BTreeMap::new();
    for file in catalogue.sources.keys() {
        if let Some(reason) = why_not_portable(file) {
            problems.push(Problem::with_file(Severity::Warning, file, format!("{reason}: rename it")));
        }
        let folders = file.match_indices('/').map(|(end, _)| &file[..end]);
        for path in folders.chain([file.as_str()]) {
            let first = *spellings.entry(path.to_lowercase()).or_insert(path);
            if first != path {
                let message = format!(
                    "{path} and {first} differ only in case, so Windows and macOS cannot hold both: rename one"
                );
                problems.push(Problem::with_file(Severity::Warning, file, message));
                break;
            }
        }
    }
    problems
}

/// An earlier name leads to one entry only, so any other that lists it does so in vain.
pub(super) fn earlier_names_held_twice(catalogue: &Catalogue) -> Vec<RawProblem> {
    let mut problems = Vec::new();
    for &kind in Kind::ALL {
        for entry in catalogue.index.all(kind) {
            for (index, earlier) in entry.earlier_names().iter().enumerate() {
                let Some(holder) = catalogue.index.get(kind, earlier) else { continue };
                if holder.name != entry.name && holder.name != *earlier {
                    let message = format!("`{}` was called `{earlier}` too, and that name leads there", holder.name);
                    let problem = entry.path().key("was").index(index).warning(message);
                    problems.push(problem.with_value("Forget the name here", None));
                }
            }
        }
    }
    problems
}

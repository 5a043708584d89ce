//! Rows of a location's scatter that can do nothing.

use crate::problem::RawProblem;
use crate::{Catalogue, Kind};

pub(super) fn idle_rows(catalogue: &Catalogue) -> Vec<RawProblem> {
    let mut problems = Vec::new();
    for definition in catalogue.index.all(Kind::Location) {
        let Ok(location) = catalogue.written_location(&definition.name) else { continue };
        for (row, scatter) in location.scatter.iter().enumerate() {
            if scatter.on.is_empty() && !scatter.tiles.is_empty() {
                let message = "this scatter lays nothing, since `on` names no floor for it to go on";
                problems.push(definition.path().key("scatter").index(row).warning(message));
            }
        }
    }
    problems
}

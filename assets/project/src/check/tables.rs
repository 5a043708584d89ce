//! What a location's table and plans cannot give, as far as that is known before any map is made.

use loftworks_mapgen::{Conflict, Generator};

use crate::document::Definition;
use crate::problem::RawProblem;
use crate::{Catalogue, Edit, Kind};

/// Each trial compiles the table again.
const MOST_ROWS_TRIED: usize = 8;

pub(super) fn check(catalogue: &Catalogue, location: &Definition) -> Option<Vec<RawProblem>> {
    let generator = catalogue.location(&location.name).ok()?;
    let rows = match generator.analyse() {
        Ok(rows) => rows,
        Err(conflicts) => {
            let key = if conflicts.iter().all(is_about_deployment) { "deployment" } else { "size" };
            let message = format!("no map of this size is possible: {}", sentence(&conflicts));
            return Some(vec![location.path().key(key).error(message)]);
        }
    };
    let mut problems = Vec::new();
    for (row, conflicts) in rows {
        let problem = location.path().key("table").index(row).warning(sentence(&conflicts));
        if problems.len() < MOST_ROWS_TRIED && is_mended_by_turning(catalogue, &location.name, &generator, row) {
            let path = vec!["table".into(), row.to_string(), "rotate".into()];
            let edit = Edit::Set { subject: Kind::Location.named(&location.name), path, value: Some(true.into()) };
            problems.push(problem.with_fix("Let it turn", edit));
        } else {
            problems.push(problem.with_value("Remove the row", None));
        }
    }
    for (plan, conflicts) in generator.impossible_plans() {
        let message = format!("no map can follow this plan: {}", sentence(&conflicts));
        problems.push(location.path().key("plan").index(plan).warning(message));
    }
    Some(problems)
}

fn is_mended_by_turning(catalogue: &Catalogue, name: &str, generator: &Generator, row: usize) -> bool {
    let mut location = generator.location().clone();
    match location.table.get_mut(row) {
        Some(entry) if !entry.rotate => entry.rotate = true,
        _ => return false,
    }
    let Ok(turned) = Generator::new(name, location, catalogue.kit()) else { return false };
    turned.analyse().is_ok_and(|rows| rows.iter().all(|(other, _)| *other != row))
}

fn sentence(conflicts: &[Conflict]) -> String {
    conflicts.iter().map(Conflict::to_string).collect::<Vec<_>>().join("; ")
}

fn is_about_deployment(conflict: &Conflict) -> bool {
    matches!(
        conflict,
        Conflict::TooManyMarkersNeeded { .. }
            | Conflict::DistanceTooGreat { .. }
            | Conflict::LandingZoneTooLarge { .. }
            | Conflict::TooManyObjectives { .. }
            | Conflict::Spread { .. }
    )
}

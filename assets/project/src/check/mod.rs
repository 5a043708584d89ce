//! The deeper checks of a project: one small validator for each kind of problem, which owns its fix.

mod sections;
mod tiles;

use loftworks_mapgen::Conflict;
use loftworks_voxel::Seed;
use rayon::prelude::*;

use crate::problem::{Fault, Spot, in_order};
use crate::{Catalogue, Edit, Error, Kind, Problem, SavedShot, Stage};

impl Catalogue {
    /// Every problem in the project, errors first.
    pub fn check(&self) -> Vec<Problem> {
        let spots = |kind: Kind| {
            self.names(kind).filter_map(|name| Some((name, self.spot(&kind.named(name)).ok()?))).collect::<Vec<_>>()
        };
        let check_tile = |(name, spot): (&String, &Spot)| {
            let tile = self.tile(name).ok()?;
            Some(tiles::VALIDATORS.map(|validator| validator(self, tile, spot)))
        };
        let mut faults: Vec<Fault> =
            spots(Kind::Tile).into_par_iter().filter_map(check_tile).flatten().flatten().collect();
        // With tiles, shapes or art missing, their placeholders would be blamed for much else.
        if self.problems().is_empty() {
            let check_art =
                |(name, spot): (&String, &Spot)| tiles::art_against_shape(self, self.tile(name).ok()?, spot);
            faults.par_extend(spots(Kind::Tile).into_par_iter().filter_map(check_art));
            let check_section = |(name, spot): (&String, &Spot)| {
                let (map, section) = (self.section_map(name, Seed(0)).ok()?, &self.kit().sections[name]);
                Some(sections::VALIDATORS.map(|validator| validator(&sections::Built { section, map: &map, spot })))
            };
            faults.par_extend(spots(Kind::Section).into_par_iter().filter_map(check_section).flatten().flatten());
            let check_shot = |(name, spot): (&String, &Spot)| self.changed_shot(name, self.shot(name).ok()?, spot);
            faults.par_extend(spots(Kind::Shot).into_par_iter().filter_map(check_shot));
        }
        let mut problems = self.problems().to_vec();
        for (name, spot) in spots(Kind::Location) {
            match self.location(name) {
                Ok(generator) => faults.extend(unworkable_table(generator.analyse(), spot)),
                // A section that cannot be read would be blamed again for each name and tag that it has.
                Err(Error::Problems(found)) if self.has_read_all(Kind::Section) => problems.extend(found),
                Err(_) => {}
            }
        }
        problems.extend(self.locate(&faults));
        in_order(problems)
    }

    fn changed_shot(&self, name: &str, shot: &SavedShot, spot: &Spot) -> Option<Fault> {
        let map = match self.stage_map(&shot.stage) {
            Ok(map) => map,
            // The location's own problems are reported already.
            Err(Error::Problems(_)) => return None,
            Err(error) => return Some(self.lost_shot(name, shot, spot, &error)),
        };
        let actual = SavedShot::new(shot.stage.clone(), &map, shot.line).stopped_by;
        let expected = shot.stopped_by.as_deref().map(|tile| self.current_name(Kind::Tile, tile).unwrap_or(tile));
        let result = |tile: Option<&str>| tile.map_or("clear".into(), |tile| format!("stopped by `{tile}`"));
        let message = format!("the shot `{name}` should be {}, and is {}", result(expected), result(actual.as_deref()));
        (actual.as_deref() != expected)
            .then(|| spot.key("stopped_by").error(message).with_value("Expect the new result", actual.map(Into::into)))
    }

    fn lost_shot(&self, name: &str, shot: &SavedShot, spot: &Spot, error: &Error) -> Fault {
        let (kind, stage) = match &shot.stage {
            Stage::Tile(tile) => (Kind::Tile, tile),
            Stage::Section(section) => (Kind::Section, section),
            Stage::Location(location, ..) => (Kind::Location, location),
        };
        let fault = |cause: String| {
            let fault = spot.key(kind.key()).error(format!("the shot `{name}` cannot be fired: {cause}"));
            fault.with_fix("Remove the shot", Edit::Delete(Kind::Shot.named(name)))
        };
        match error {
            Error::Unknown { .. } => {
                fault(format!("there is no {} `{stage}`", kind.noun())).suggesting(Some(kind), stage, self.names(kind))
            }
            _ => fault(error.to_string()),
        }
    }
}

fn unworkable_table(analysis: Result<Vec<(usize, Vec<Conflict>)>, Vec<Conflict>>, spot: &Spot) -> Vec<Fault> {
    let sentence = |conflicts: &[Conflict]| conflicts.iter().map(Conflict::to_string).collect::<Vec<_>>().join("; ");
    match analysis {
        Ok(rows) => {
            let faults = rows.iter().map(|(row, conflicts)| spot.key("table").key(row).warning(sentence(conflicts)));
            faults.map(|fault| fault.with_value("Remove the row", None)).collect()
        }
        Err(conflicts) => {
            vec![spot.key("size").error(format!("no map of this size is possible: {}", sentence(&conflicts)))]
        }
    }
}

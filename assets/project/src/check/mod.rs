//! The deeper checks of a project: one small validator for each kind of problem, which owns its fix.

mod buildings;
mod cache;
mod names;
mod scatter;
mod sections;
mod shots;
mod tables;
mod tiles;

pub(crate) use self::cache::PassedChecks;
use crate::document::{MANIFEST, unknown_keys};
use crate::problem::in_order;
use crate::{Catalogue, Error, Kind, Problem, Severity};

impl Catalogue {
    /// Every problem in the project, errors first.
    pub fn check(&self) -> Vec<Problem> {
        let mut raw = self.check_each("tiles", Kind::Tile, |tile| tiles::check(self, tile));
        // With tiles, shapes or art missing, their placeholders would be blamed for much else.
        if self.problems().is_empty() {
            raw.extend(self.check_each("art", Kind::Tile, |tile| tiles::check_art(self, tile)));
            raw.extend(self.check_each("sections", Kind::Section, |section| sections::check(self, section)));
            raw.extend(self.check_each("prefabs", Kind::Prefab, |prefab| sections::check(self, prefab)));
            raw.extend(self.check_each("themes", Kind::Location, |location| sections::check_in_themes(self, location)));
            raw.extend(self.index.all(Kind::Shot).flat_map(|shot| shots::check(self, shot)));
        }
        raw.extend(names::earlier_names_held_twice(self));
        raw.extend(scatter::idle_rows(self));
        raw.extend(self.misspelt_mission_sections());
        raw.extend(self.unknown_defended_missions());
        raw.extend(self.found_in_resolving(Severity::Warning).cloned());

        let mut problems = self.problems().to_vec();
        problems.extend(self.folder_problems.iter().cloned());
        if let Some(manifest) = self.sources.get(MANIFEST).and_then(|source| source.contents.text()) {
            problems.extend(unknown_keys(manifest));
        }
        problems.extend(names::files_that_other_systems_cannot_hold(self));
        // A section that cannot be read would be blamed again for each name and tag that it has.
        if self.has_read_all(Kind::Section) && self.has_read_all(Kind::Prefab) {
            for location in self.locations() {
                if let Err(Error::Problems(found)) = self.location(location) {
                    problems.extend(found);
                }
            }
            raw.extend(self.check_each("tables", Kind::Location, |location| tables::check(self, location)));
        }
        problems.extend(self.locate(raw));
        in_order(problems)
    }
}

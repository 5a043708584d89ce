//! The problems in a location's plans, frontage, land and requirements.

use std::collections::BTreeSet;

use super::validate::LocationValidator;
use super::{Enclosure, Path, Relief};
use crate::Terrain;
use crate::deploy::ZONE_RADIUS;

/// Each plan is compiled as a table of its own.
const MAX_PLANS: usize = 32;
const MAX_REQUIRED: u32 = 1000;

impl LocationValidator<'_> {
    pub fn check_structure(&mut self) {
        let location = self.location;
        for (key, pairs) in [("must_face", &location.must_face), ("should_face", &location.should_face)] {
            for (row, [label, faced]) in pairs.iter().enumerate() {
                self.check_label(&format!("{key}.{row}"), label);
                self.check_section_word(&format!("{key}.{row}"), faced);
            }
        }
        self.check_plans();
        self.check_requirements();
        self.check_land();
        if let Some(relief) = &location.relief {
            self.check_relief(relief);
        }
        if let Some(enclosure) = &location.enclosure {
            self.check_enclosure(enclosure);
        }
    }

    fn check_section_word(&mut self, path: &str, word: &str) {
        self.check_name(path, "section or tag", word, self.section_words().iter().copied());
    }

    fn check_ground(&mut self, path: &str, family: &str) {
        let grounds = Vec::from_iter(self.kit.families_with("ground"));
        self.check_name(path, "family of ground", family, grounds.into_iter());
    }

    fn check_range(&mut self, path: &str, value: u8, most: u8) {
        if !(1..=most).contains(&value) {
            self.report(path, format!("`{}` is 1 to {most}", path.rsplit('.').next().unwrap_or(path)));
        }
    }

    fn check_plans(&mut self) {
        let plans = &self.location.plans;
        if plans.len() > MAX_PLANS {
            self.report("plan", format!("a location has at most {MAX_PLANS} plans"));
        }
        if !plans.is_empty() && plans.iter().all(|plan| plan.weight == 0) {
            self.report("plan", "every plan has a `weight` of 0, so none can be drawn");
        }
        let mut names = BTreeSet::new();
        for (index, plan) in plans.iter().enumerate().take(MAX_PLANS) {
            if !names.insert(&plan.name) {
                self.report(&format!("plan.{index}.name"), format!("an earlier plan is called `{}` too", plan.name));
            }
            self.check_border_and_lines(&format!("plan.{index}."), &plan.border, &plan.lines);
            for (row, region) in plan.regions.iter().enumerate() {
                let words = self.location.table_words(self.kit);
                self.check_name(
                    &format!("plan.{index}.region.{row}.tag"),
                    "section or tag in the table called",
                    &region.tag,
                    words.iter().copied(),
                );
            }
            for (row, limit) in plan.limits.iter().enumerate() {
                let path = format!("plan.{index}.limit.{row}");
                self.check_section_word(&format!("{path}.tag"), &limit.tag);
                self.check_limit(&path, limit);
            }
        }
    }

    fn check_requirements(&mut self) {
        let Self { location, kit, .. } = *self;
        let Some(deployment) = location.deployment else { return };
        if i32::from(deployment.spread) > ZONE_RADIUS {
            self.report("deployment.spread", format!("`spread` is at most {ZONE_RADIUS}"));
        }
        let names = location.table.iter().map(|entry| &entry.section);
        let laid = names.chain(location.overlays.iter().map(|overlay| &overlay.section));
        let sections = laid.filter_map(|name| kit.section_or_prefab(name));
        let words = sections.flat_map(|section| section.words());
        for (row, requirement) in deployment.require.iter().enumerate() {
            let path = |key: &str| format!("deployment.require.{row}.{key}");
            self.check_name(&path("in"), "section or tag in this location called", &requirement.within, words.clone());
            if requirement.count > MAX_REQUIRED {
                self.report(&path("count"), format!("`count` is at most {MAX_REQUIRED}"));
            }
        }
    }

    fn check_land(&mut self) {
        let location = self.location;
        for (row, patch) in location.patches.iter().enumerate() {
            self.check_ground(&format!("patch.{row}.ground"), &patch.ground);
            self.check_ground(&format!("patch.{row}.on"), &patch.on);
            self.check_name(&format!("patch.{row}.field"), "field", &patch.field, location.fields.keys());
        }
        for (row, way) in location.paths.iter().enumerate() {
            let path = |key: &str| format!("path.{row}.{key}");
            self.check_ground(&path("ground"), &way.ground);
            self.check_range(&path("width"), way.width, Path::MAX_WIDTH);
            self.check_percent(&path("chance"), way.chance);
            for floor in &way.to {
                self.check_tile(&path("to"), floor);
            }
            if let Some(word) = &way.within {
                self.check_section_word(&path("in"), word);
                if way.to.is_empty() {
                    self.report(&path("in"), "`in` says where the floors of `to` are roads, and there is no `to`");
                }
            }
            if let Some(doors) = &way.doors {
                self.check_section_word(&path("doors"), doors);
                if way.from.is_some() {
                    self.report(&path("from"), "a path starts at `doors` or comes `from` a side, and not both");
                }
            }
        }
    }

    fn check_relief(&mut self, relief: &Relief) {
        let Self { location, kit, .. } = *self;
        self.check_name("relief.field", "field", &relief.field, location.fields.keys());
        self.check_range("relief.levels", relief.levels, Relief::MAX_LEVELS);
        if location.module < Terrain::STEPS - 1 {
            self.report("relief", "a slope is 2 cells long, so relief needs a `module` of at least 2");
        }
        self.check_percent("relief.raised", relief.raised);
        self.check_percent("relief.cliffs", relief.cliffs);
        for word in &relief.low {
            self.check_section_word("relief.low", word);
        }
        if let Some(family) = &relief.ramps {
            self.check_ground("relief.ramps", family);
        }
        let sections = location.table_sections(kit);
        let grounds = sections.filter_map(|section| section.ground.as_ref()).chain(&location.ground);
        let mut families = grounds.filter_map(|tile| kit.families.get(kit.family_of_ground(tile)?));
        if !families.any(|family| family.tile("block").is_some()) {
            self.report("relief", "relief needs slopes and cliffs: give the sections the `ground` of a ground family");
        }
    }

    fn check_enclosure(&mut self, enclosure: &Enclosure) {
        if self.location.deployment.is_none() {
            self.report("enclosure", "routes lead from the landing zone, so `enclosure` needs a `deployment`");
        }
        if enclosure.walls.is_empty() {
            self.report("enclosure.walls", "`walls` needs the label of a closed edge");
        }
        for label in &enclosure.walls {
            self.check_label("enclosure.walls", label);
        }
        self.check_range("enclosure.routes", enclosure.routes, Enclosure::MAX_ROUTES);
        self.check_counts("enclosure", "", 0, None, enclosure.per);
    }
}

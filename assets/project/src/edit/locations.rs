//! What is done on a location's board and on its plan, as edits.

use loftworks_mapgen::{Location, Region};
use loftworks_voxel::{Side, Size};

use super::plans::Steps;
use crate::{Edit, Error, Kind, Project, Table, Value};

fn common_divisor(one: i32, other: i32) -> i32 {
    if other == 0 { one } else { common_divisor(other, one % other) }
}

/// The side of the map that a cell is within half a module of, if any.
fn side_near(location: &Location, [x, y]: [i32; 2]) -> Option<Side> {
    let distances = [y, location.size[0] - 1 - x, location.size[1] - 1 - y, x];
    let nearest = Side::ALL.into_iter().min_by_key(|&side| distances[side as usize])?;
    Some(nearest).filter(|&side| 2 * distances[side as usize] < location.module.max(1))
}

/// The modules that two cells span. It reaches as far east and south as a map can wherever it reaches this one's side.
fn region_between(location: &Location, one: [i32; 2], other: [i32; 2]) -> Region {
    let module = location.module.max(1);
    let [[left, width], [top, depth]] = [0, 1].map(|axis| {
        let [one, other] =
            [one, other].map(|cell| cell[axis].clamp(0, (location.size[axis] - 1).max(0)) / module * module);
        let [start, end] = [one.min(other), one.max(other) + module];
        [start, if end >= location.size[axis] && one != other { Size::MAX_SIDE } else { end - start }]
    });
    let is_last = |start: i32, axis: usize| start + module >= location.size[axis];
    match [left, top, width, depth] {
        [0, 0, Size::MAX_SIDE, depth] if depth == module => Region::North,
        [0, 0, width, Size::MAX_SIDE] if width == module => Region::West,
        [0, top, Size::MAX_SIDE, _] if is_last(top, 1) => Region::South,
        [left, 0, _, Size::MAX_SIDE] if is_last(left, 0) => Region::East,
        rectangle => Region::Rectangle(rectangle),
    }
}

fn region_value(region: Region) -> Value {
    Value::try_from(region).expect("a region is a word or a table")
}

#[doc(hidden)]
impl Project {
    /// The first sections of a table also give it a module and a size that they fit.
    pub fn plan_added_sections(&self, location: &str, names: &[String], may_turn: bool) -> Result<Edit, Error> {
        let written = self.catalogue().written_location(location)?;
        let subject = Kind::Location.named(location);
        let mut steps = Steps::default();
        let sections = names.iter().filter_map(|name| self.catalogue().kit().sections.get(name));
        let module = sections.flat_map(|section| section.size).fold(0, common_divisor);
        let fits = written.module > 0
            && module % written.module == 0
            && written.size.iter().all(|side| side % module.max(1) == 0);
        if written.table.is_empty() && module > 0 && !fits {
            let size = written.size.map(|side| ((side + module / 2) / module).max(1) * module);
            steps.set(&subject, &["module"], Some(module.into()));
            steps.set(&subject, &["size"], Some(size.to_vec().into()));
        }
        for (row, name) in (written.table.len()..).zip(names) {
            let mut entry = Table::from_iter([("section".to_owned(), name.as_str().into())]);
            if may_turn && written.script.is_empty() {
                entry.extend(["rotate", "mirror"].map(|key| (key.to_owned(), true.into())));
            }
            steps.set(&subject, &["table", &row.to_string()], Some(entry.into()));
        }
        Ok(steps.finish(format!("add sections to {location}")).edit)
    }

    /// A line that is dragged from a side of the map to another, or to a junction. None if it touches no side.
    pub fn plan_drawn_line(
        &self,
        location: &str,
        plan: Option<usize>,
        label: &str,
        ends: [[i32; 2]; 2],
    ) -> Option<Edit> {
        let written = self.catalogue().written_location(location).ok()?;
        let mut sides = ends.into_iter().filter_map(|cell| side_near(written, cell));
        let from = sides.next()?;
        let to = sides.next();
        let mut line =
            Table::from_iter([("label".to_owned(), label.into()), ("from".to_owned(), from.to_string().into())]);
        if to == Some(from) {
            return None;
        }
        if to != Some(from.opposite()) {
            line.insert("to".into(), to.map_or("junction".to_owned(), |side| side.to_string()).into());
        }
        line.insert("region".into(), region_value(region_between(written, ends[0], ends[1])));
        let mut steps = Steps::default();
        let subject = Kind::Location.named(location);
        match plan {
            Some(plan) => {
                let row = written.plans.get(plan)?.lines.len().to_string();
                steps.set(&subject, &["plan", &plan.to_string(), "line", &row], Some(line.into()));
            }
            None => steps.set(&subject, &["line", &written.lines.len().to_string()], Some(line.into())),
        }
        Some(steps.finish(format!("draw a line of {label}")).edit)
    }

    /// Keeps the sections with a name or tag to the modules between two cells or, with none, lets them lie anywhere.
    pub fn plan_drawn_region(
        &self,
        location: &str,
        plan: Option<usize>,
        tag: &str,
        corners: Option<[[i32; 2]; 2]>,
    ) -> Option<Edit> {
        let written = self.catalogue().written_location(location).ok()?;
        let region = corners.map(|[one, other]| region_value(region_between(written, one, other)));
        let mut steps = Steps::default();
        let subject = Kind::Location.named(location);
        if let Some(plan) = plan {
            let regions = &written.plans.get(plan)?.regions;
            let row = regions.iter().position(|region| region.tag == tag).unwrap_or(regions.len());
            let entry =
                region.map(|region| Table::from_iter([("tag".to_owned(), tag.into()), ("region".to_owned(), region)]));
            steps.set(&subject, &["plan", &plan.to_string(), "region", &row.to_string()], entry.map(Value::from));
        } else {
            let sections = &self.catalogue().kit().sections;
            for (row, entry) in written.table.iter().enumerate() {
                if sections.get(&entry.section).is_some_and(|section| section.answers_to(tag)) {
                    steps.set(&subject, &["table", &row.to_string(), "region"], region.clone());
                }
            }
        }
        Some(steps.finish(format!("set the region of {tag}")).edit)
    }
}

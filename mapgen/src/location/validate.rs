//! Finds every problem in a location that does not depend on a seed.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Side, Size};

use super::{Limit, Line, LineEnd, Location, LocationError};
use crate::prefab::MAX_EXPANSION;
use crate::scatter::{MAX_SCATTERED_PARTS, scattered_prefabs};
use crate::{Command, CommandKind, Edges, EntityQuota, Entry, Kit, Section};

/// The most rows in a table.
const MAX_ROWS: usize = 2000;
/// The most modules that a table's sections may cover between them.
const MAX_MODULES: i64 = 20_000;
/// The most commands in a script.
const MAX_COMMANDS: usize = 2000;

type HasKey = fn(&Location) -> bool;

const SOLVER_KEYS: [(&str, HasKey); 16] = [
    ("limit", |location| !location.limits.is_empty()),
    ("never_adjacent", |location| !location.never_adjacent.is_empty()),
    ("always_adjacent", |location| !location.always_adjacent.is_empty()),
    ("requires", |location| !location.requires.is_empty()),
    ("not_both", |location| !location.not_both.is_empty()),
    ("border", |location| location.border != Edges::default()),
    ("line", |location| !location.lines.is_empty()),
    ("must_face", |location| !location.must_face.is_empty()),
    ("should_face", |location| !location.should_face.is_empty()),
    ("rotate", |location| location.rotate),
    ("mirror", |location| location.mirror),
    ("plan", |location| !location.plans.is_empty()),
    ("relief", |location| location.relief.is_some()),
    ("patch", |location| !location.patches.is_empty()),
    ("path", |location| !location.paths.is_empty()),
    ("enclosure", |location| location.enclosure.is_some()),
];

impl Location {
    /// Whether a location with a script cannot have a key.
    #[doc(hidden)]
    pub fn needs_solver(key: &str) -> bool {
        SOLVER_KEYS.iter().any(|(own, _)| *own == key)
    }

    /// Why this location cannot make a map of this width and depth, if it cannot.
    pub(crate) fn size_problem(&self, [width, depth]: [i32; 2], levels: i32) -> Option<String> {
        if let Err(error) = Size::new(width, depth, levels) {
            return Some(error.to_string());
        }
        let module = self.module;
        if width % module == 0 && depth % module == 0 {
            return None;
        }
        let [across, down] = [width, depth].map(|side| ((side + module / 2) / module).max(1) * module);
        Some(format!("{width}x{depth} is not a multiple of the module, {module}: try {across}x{down}"))
    }

    pub(crate) fn validate(&self, kit: &Kit) -> Vec<LocationError> {
        let mut validator = LocationValidator { location: self, kit, problems: Vec::new() };
        if !(1..=Size::MAX_SIDE).contains(&self.module) {
            validator.report("module", format!("`module` is 1 to {} cells", Size::MAX_SIDE));
        }
        if self.table.len() > MAX_ROWS {
            validator.report("table", format!("a table has at most {MAX_ROWS} rows"));
        }
        if validator.problems.is_empty() {
            validator.check_sizes();
            validator.check_table();
            validator.check_rules();
            validator.check_border_and_lines("", &self.border, &self.lines);
            validator.check_decoration();
            validator.check_quotas();
            validator.check_aims();
            validator.check_structure();
            validator.check_script();
            validator.check_scripted_table();
        }
        validator.problems
    }
}

/// Each `path` in its methods is keys and list positions joined by dots.
pub(super) struct LocationValidator<'a> {
    pub location: &'a Location,
    pub kit: &'a Kit,
    problems: Vec<LocationError>,
}

fn problem(path: &str, message: String) -> LocationError {
    LocationError { path: path.split('.').map(str::to_owned).collect(), message, unknown: None }
}

impl<'a> LocationValidator<'a> {
    pub fn report(&mut self, path: &str, message: impl Into<String>) {
        self.problems.push(problem(path, message.into()));
    }

    fn check_aims(&mut self) {
        for (key, measure, aim) in self.location.aims.with_keys() {
            let Some([least, most]) = aim else { continue };
            if least > most {
                self.report(
                    &format!("aims.{key}"),
                    format!("an aim's least comes first, and {least} is more than {most}"),
                );
            } else if measure.is_share() && most > 100 {
                self.report(&format!("aims.{key}"), format!("`{key}` is a percentage, so it is at most 100"));
            }
        }
        for (mission, _) in self.location.defenders.iter().filter(|(_, count)| !(1..=200).contains(*count)) {
            self.report(&format!("defenders.{mission}"), "a battle has 1 to 200 defenders");
        }
    }

    pub fn check_name<'n>(
        &mut self,
        path: &str,
        kind: &str,
        name: &str,
        known: impl Iterator<Item = &'n String> + Clone,
    ) {
        if known.clone().all(|known| known != name) {
            let unknown = Some((name.to_owned(), BTreeSet::from_iter(known).into_iter().cloned().collect()));
            self.problems.push(LocationError { unknown, ..problem(path, format!("there is no {kind} `{name}`")) });
        }
    }

    pub fn check_tile(&mut self, path: &str, name: &str) {
        if self.kit.tile(name).is_none() {
            self.check_name(path, "tile", name, self.kit.tiles.keys());
        }
    }

    pub fn check_counts(&mut self, path: &str, name: &str, min: u32, max: Option<u32>, per: Option<u32>) {
        if max.is_some_and(|max| min > max) {
            self.report(&format!("{path}.min"), format!("`{name}` has a `min` above its `max`"));
        }
        if per == Some(0) {
            self.report(&format!("{path}.per"), "`per` must be at least 1");
        }
    }

    pub fn check_limit(&mut self, path: &str, limit: &Limit) {
        self.check_counts(path, &limit.tag, limit.min, limit.max, limit.per);
        if limit.per_side == Some(0) {
            self.report(&format!("{path}.per_side"), "`per_side` must be at least 1");
        } else if limit.per_side.is_some() && limit.per.is_some() {
            self.report(&format!("{path}.per_side"), "a limit has `per` or `per_side`, and not both");
        }
    }

    pub fn check_percent(&mut self, path: &str, value: u8) {
        if value > 100 {
            self.report(path, format!("a percentage is 0 to 100, not {value}"));
        }
    }

    /// Returns the section, if it exists and its size is one that a map can have.
    fn check_section(&mut self, path: &str, name: &str) -> Option<&'a Section> {
        let kit = self.kit;
        self.check_name(path, "section", name, kit.sections.keys());
        let section = kit.sections.get(name)?;
        if self.check_contents(path, section) { Some(section) } else { None }
    }

    /// Returns whether its size is one that a map can have. A prefab that cannot be placed is left out of the map.
    fn check_contents(&mut self, path: &str, section: &Section) -> bool {
        let kit = self.kit;
        let name = &section.name;
        let fits_a_map = Size::new(section.size[0], section.size[1], section.levels()).is_ok();
        if !fits_a_map {
            self.report(path, format!("section `{name}` is empty or larger than a map can be"));
        }
        for tile in section.tile_names().flat_map(|tile| kit.with_variants(tile)) {
            if kit.tile(tile).is_none() {
                self.report(path, format!("section `{name}` uses the tile `{tile}`, which does not exist"));
            }
        }
        for family in section.family_names().into_iter().filter(|family| !kit.families.contains_key(*family)) {
            self.report(path, format!("section `{name}` uses the family `{family}`, which does not exist"));
        }
        fits_a_map
    }

    fn check_prefab(&mut self, path: &str, prefab: &'a Section, limit: u64) {
        self.check_contents(path, prefab);
        if !self.kit.prefab_resolver().is_sound(prefab, limit) {
            self.report(
                path,
                format!("the prefab `{}` holds itself, or is past a limit: here, {limit} parts", prefab.name),
            );
        }
    }

    fn check_sizes(&mut self) {
        let location = self.location;
        if let Some(message) = location.size_problem(location.size, 1) {
            self.report("size", message);
        }
        let Some(max_size) = location.max_size else { return };
        if let Some(message) = location.size_problem(max_size, 1) {
            self.report("max_size", message);
        }
        if max_size[0] < location.size[0] || max_size[1] < location.size[1] {
            self.report("max_size", "`max_size` is smaller than `size`");
        }
    }

    fn check_table(&mut self) {
        let location = self.location;
        if location.table.is_empty() {
            self.report("table", "the table is empty: add a row to it for each section");
        }
        let mut modules = 0;
        for (row, entry) in location.table.iter().enumerate() {
            self.check_counts(&format!("table.{row}"), &entry.section, entry.min, entry.max, entry.per);
            if let Some(bias) = &entry.bias {
                self.check_name(&format!("table.{row}.bias"), "field", &bias.field, location.fields.keys());
            }
            let path = format!("table.{row}.section");
            if let Some(section) = self.check_section(&path, &entry.section) {
                self.check_fit_to_modules(&path, section);
                modules += i64::from(section.size[0] / location.module) * i64::from(section.size[1] / location.module);
            }
        }
        if modules > MAX_MODULES {
            let message = format!(
                "the table's sections cover {modules} modules between them, and the most is {MAX_MODULES}: use a \
                 larger `module`"
            );
            self.report("module", message);
        }
    }

    fn check_fit_to_modules(&mut self, path: &str, section: &Section) {
        let module = self.location.module;
        let name = &section.name;
        let [width, depth] = section.size;
        if width % module != 0 || depth % module != 0 {
            self.report(path, format!("`{name}` is {width}x{depth}, which is not a multiple of the module, {module}"));
            return;
        }
        for (side, length) in Side::ALL.into_iter().zip([width, depth, width, depth]) {
            let given = section.edges.side(side).len();
            let needed = (length / module) as usize;
            if given > 1 && given != needed {
                let message = format!(
                    "`{name}` has {given} labels on its {side} edge, which is {needed} modules of {module} cells long"
                );
                self.report(path, message);
            }
        }
    }

    /// The names and tags of the project's sections.
    pub fn section_words(&self) -> BTreeSet<&'a String> {
        self.kit.sections.values().flat_map(|section| section.words()).collect()
    }

    pub fn check_label(&mut self, path: &str, label: &str) {
        let labels = self.location.labels(self.kit);
        self.check_name(path, "edge in the table labelled", label, labels.iter().copied());
    }

    fn check_rules(&mut self) {
        const KIND: &str = "section or tag";
        let location = self.location;
        let words = self.section_words();
        let pair_rules = [
            ("never_adjacent", &location.never_adjacent),
            ("always_adjacent", &location.always_adjacent),
            ("requires", &location.requires),
            ("not_both", &location.not_both),
        ];
        for (key, pairs) in pair_rules {
            for (row, pair) in pairs.iter().enumerate() {
                for name in pair {
                    self.check_name(&format!("{key}.{row}"), KIND, name, words.iter().copied());
                }
            }
        }
        for (row, limit) in location.limits.iter().enumerate() {
            self.check_name(&format!("limit.{row}.tag"), KIND, &limit.tag, words.iter().copied());
        }
        for (row, overlay) in location.overlays.iter().enumerate() {
            self.check_name(&format!("overlay.{row}.on"), KIND, &overlay.on, words.iter().copied());
        }
        for (row, limit) in location.limits.iter().enumerate() {
            self.check_limit(&format!("limit.{row}"), limit);
        }
    }

    /// `within` is empty, or the path of a plan with a dot.
    pub fn check_border_and_lines(&mut self, within: &str, border: &Edges, lines: &[Line]) {
        for side in Side::ALL {
            for label in border.side(side) {
                self.check_label(&format!("{within}border.{side}"), label);
            }
        }
        for (row, line) in lines.iter().enumerate() {
            let path = |key: &str| format!("{within}line.{row}.{key}");
            self.check_label(&path("label"), &line.label);
            self.check_percent(&path("chance"), line.chance);
            self.check_percent(&path("bends"), line.bends);
            if line.every == Some(0) {
                self.report(&path("every"), "`every` must be at least 1");
            }
            if line.from.is_some() && line.from == line.to.and_then(LineEnd::side) {
                self.report(&path("to"), "a line cannot end on the side where it starts");
            }
        }
    }

    fn check_script(&mut self) {
        let location = self.location;
        if location.script.len() > MAX_COMMANDS {
            self.report("script", format!("a script has at most {MAX_COMMANDS} commands"));
        }
        let terrains: BTreeSet<&String> = location.table.iter().map(|entry| &entry.terrain).collect();
        let mut labels = BTreeSet::new();
        for (row, command) in location.script.iter().enumerate() {
            let path = |key: &str| format!("script.{row}.{key}");
            if command.label != 0 && !labels.insert(command.label) {
                self.report(&path("label"), format!("an earlier command has the label {}", command.label));
            }
            for label in command.conditionals.iter().map(|label| label.unsigned_abs()) {
                if !labels.contains(&label) {
                    self.report(&path("conditionals"), format!("no earlier command has the label {label}"));
                }
            }
            self.check_command_values(row, command);
            for name in command.terrains().filter(|name| !name.is_empty()) {
                self.check_name(&path("terrain"), "row in the table with the terrain", name, terrains.iter().copied());
            }
            for name in command.tile_names() {
                self.check_tile(&path("tunnel"), name);
            }
        }
    }

    fn check_command_values(&mut self, row: usize, command: &Command) {
        let path = |key: &str| format!("script.{row}.{key}");
        self.check_percent(&path("chance"), command.chance);
        if command.executions > Command::MAX_EXECUTIONS {
            self.report(&path("executions"), format!("`executions` is at most {}", Command::MAX_EXECUTIONS));
        }
        if command.direction.is_none() && matches!(command.action, CommandKind::AddLine | CommandKind::DigTunnel) {
            let message = format!("`{}` needs a `direction`: vertical, horizontal or both", command.action);
            self.report(&path("type"), message);
        }
        let stack = &command.vertical_levels;
        let sizes = stack.iter().filter_map(|level| level.size).chain(command.size).flatten();
        for (key, numbers) in [("rects", command.rects.concat()), ("size", sizes.collect())] {
            if numbers.iter().any(|number| !(-Size::MAX_SIDE..=Size::MAX_SIDE).contains(number)) {
                self.report(&path(key), format!("the numbers in `{key}` are at most {}", Size::MAX_SIDE));
            }
        }
        let mut heights = stack.iter().filter_map(|level| level.height).chain(command.height);
        if heights.any(|height| i32::from(height) > Size::MAX_LEVELS) {
            self.report(&path("height"), format!("a map has at most {} levels", Size::MAX_LEVELS));
        }
    }

    /// A script ignores the solver's rules, so to give both is a problem.
    fn check_scripted_table(&mut self) {
        let location = self.location;
        if location.script.is_empty() {
            return;
        }
        for (key, is_used) in SOLVER_KEYS {
            if is_used(location) {
                self.report(key, format!("a location with a script cannot have `{key}`"));
            }
        }
        let sections = location.table_sections(self.kit);
        let by_depth: BTreeMap<i32, &String> = sections.map(|one| (one.terrain.level, &one.name)).collect();
        if let [first, .., last] = Vec::from_iter(by_depth.values())[..] {
            let message = format!(
                "`{last}` is dug deeper than `{first}`, and a script does not make their ground meet: give all its \
                 sections one `terrain.level`"
            );
            self.report("table", message);
        }
        for (row, entry) in location.table.iter().enumerate() {
            let Entry { groups, terrain, height, .. } = entry.clone();
            let plain = Entry { groups, terrain, height, ..Entry::new(&entry.section) };
            if *entry != plain {
                self.report(
                    &format!("table.{row}"),
                    "with a script, a row takes only `section`, `groups`, `terrain` and `height`: set weights and \
                     limits with a command's `freqs` and `max_uses`",
                );
            }
        }
    }

    fn check_decoration(&mut self) {
        let location = self.location;
        if let Some(ground) = &location.ground {
            self.check_tile("ground", ground);
        }
        for (row, overlay) in location.overlays.iter().enumerate() {
            let path = format!("overlay.{row}.section");
            match self.kit.section_or_prefab(&overlay.section) {
                Some(prefab) if prefab.prefab.is_some() => self.check_prefab(&path, prefab, MAX_EXPANSION),
                _ => {
                    self.check_section(&path, &overlay.section);
                }
            }
            self.check_percent(&format!("overlay.{row}.chance"), overlay.chance);
        }
        for (row, scatter) in location.scatter.iter().enumerate() {
            let path = format!("scatter.{row}.tiles");
            for word in &scatter.tiles {
                let prefabs = scattered_prefabs(word, self.kit);
                if prefabs.is_empty() {
                    self.check_scattered_tile(&path, word);
                }
                for prefab in prefabs {
                    self.check_prefab(&path, prefab, MAX_SCATTERED_PARTS);
                }
            }
            for floor in &scatter.on {
                self.check_scattered_tile(&format!("scatter.{row}.on"), floor);
            }
            if let Some(field) = &scatter.field {
                self.check_name(&format!("scatter.{row}.field"), "field", field, location.fields.keys());
            }
            self.check_percent(&format!("scatter.{row}.chance"), scatter.chance);
        }
        for (name, field) in &location.fields {
            if field.scale == 0 {
                self.report(&format!("field.{name}"), "`scale` must be at least 1");
            }
        }
        if location.deployment.is_some_and(|deployment| deployment.landing == 0) {
            self.report("deployment.landing", "`landing` must be at least 1");
        }
    }

    fn check_quotas(&mut self) {
        let Self { location, kit, .. } = *self;
        let mut seen = BTreeSet::new();
        for (row, quota) in location.quotas.iter().enumerate() {
            let path = |key: &str| format!("entity.{row}.{key}");
            let name = &quota.kind;
            self.check_name(&path("kind"), "entity kind", name, kit.types.kinds.keys());
            if !seen.insert(name) {
                self.report(&path("kind"), format!("an earlier row asks for `{name}` too: keep one"));
            }
            if quota.count > EntityQuota::MAX_COUNT {
                self.report(&path("count"), format!("`count` is at most {}", EntityQuota::MAX_COUNT));
            }
            if quota.per == Some(0) {
                self.report(&path("per"), "`per` must be at least 1");
            }
            if quota.min.is_some_and(|min| min > quota.count) {
                self.report(&path("min"), "`min` is above `count`");
            }
            if let Some(most) = kit.types.kinds.get(name).and_then(|kind| kind.max_per_map)
                && u32::from(quota.count) > most
            {
                self.report(&path("count"), format!("the kind `{name}` allows at most {most} on a map"));
            }
        }
    }

    fn check_scattered_tile(&mut self, path: &str, name: &str) {
        self.check_tile(path, name);
        if self.kit.tile(name).is_some_and(|tile| tile.slot.side().is_some()) {
            self.report(path, format!("`{name}` is a wall, and only floors, objects and prefabs are scattered"));
        }
    }
}

//! Finds every mistake in a location that does not depend on a seed.

use std::collections::BTreeSet;

use loftworks_voxel::{Side, Size};

use super::{Location, LocationError};
use crate::{Action, Command, Entry, Kit, Section};

/// The most rows in a table.
const MAX_ROWS: usize = 2000;
/// The most modules that a table's sections may cover between them.
const MAX_MODULES: i64 = 20_000;
/// The most commands in a script.
const MAX_COMMANDS: usize = 2000;

struct Faults(Vec<LocationError>);

impl Faults {
    /// `path` is keys and list positions joined by dots.
    fn unless(&mut self, fine: bool, path: &str, message: impl FnOnce() -> String) {
        if !fine {
            self.0.push(LocationError {
                path: path.split('.').map(str::to_owned).collect(),
                message: message(),
                unknown: None,
            });
        }
    }

    fn unless_known<'a>(
        &mut self,
        kind: &str,
        name: &str,
        known: impl Iterator<Item = &'a String> + Clone,
        path: &str,
    ) {
        if known.clone().all(|known| known != name) {
            self.unless(false, path, || format!("there is no {kind} `{name}`"));
            let last = self.0.len() - 1;
            self.0[last].unknown = Some((name.to_owned(), known.cloned().collect()));
        }
    }

    fn limits(&mut self, name: &str, min: u32, max: Option<u32>, per: Option<u32>, path: &str) {
        self.unless(max.is_none_or(|max| min <= max), &format!("{path}.min"), || {
            format!("`{name}` has a `min` above its `max`")
        });
        self.unless(per != Some(0), &format!("{path}.per"), || "`per` must be at least 1".into());
    }

    fn percent(&mut self, value: u8, path: &str) {
        self.unless(value <= 100, path, || format!("a percentage is 0 to 100, not {value}"));
    }
}

impl Location {
    /// Why this location cannot make a map of this width and depth, if it cannot.
    pub(crate) fn size_fault(&self, [width, depth]: [i32; 2], levels: i32) -> Option<String> {
        let module = self.module;
        Size::new(width, depth, levels).err().map(|error| error.to_string()).or_else(|| {
            let nearest = |side: i32| ((side + module / 2) / module).max(1) * module;
            (width % module != 0 || depth % module != 0).then(|| {
                format!(
                    "{width}x{depth} is not a multiple of the module, {module}: try {}x{}",
                    nearest(width),
                    nearest(depth)
                )
            })
        })
    }

    pub(crate) fn validate(&self, kit: &Kit) -> Vec<LocationError> {
        let mut faults = Faults(Vec::new());
        faults.unless((1..=Size::MAX_SIDE).contains(&self.module), "module", || {
            format!("`module` is 1 to {} cells", Size::MAX_SIDE)
        });
        faults.unless(self.table.len() <= MAX_ROWS, "table", || format!("a table has at most {MAX_ROWS} rows"));
        if faults.0.is_empty() {
            self.validate_sizes(&mut faults);
            self.validate_table(kit, &mut faults);
            self.validate_rules(kit, &mut faults);
            self.validate_decoration(kit, &mut faults);
            self.validate_script(kit, &mut faults);
            self.validate_scripted_table(&mut faults);
        }
        faults.0
    }

    fn validate_sizes(&self, faults: &mut Faults) {
        for (key, size) in [("size", Some(self.size)), ("max_size", self.max_size)] {
            let fault = size.and_then(|size| self.size_fault(size, 1));
            faults.unless(fault.is_none(), key, || fault.unwrap_or_default());
        }
        let ordered = self.max_size.is_none_or(|max| max[0] >= self.size[0] && max[1] >= self.size[1]);
        faults.unless(ordered, "max_size", || "`max_size` is smaller than `size`".into());
    }

    fn validate_table(&self, kit: &Kit, faults: &mut Faults) {
        faults
            .unless(!self.table.is_empty(), "table", || "the table is empty: add a row to it for each section".into());
        let mut modules = 0;
        for (row, entry) in self.table.iter().enumerate() {
            let path = format!("table.{row}.section");
            faults.limits(&entry.section, entry.min, entry.max, entry.per, &format!("table.{row}"));
            if let Some(bias) = &entry.bias {
                faults.unless_known("field", &bias.field, self.fields.keys(), &format!("table.{row}.bias"));
            }
            let Some(section) = validate_section(kit, &entry.section, &path, faults) else { continue };
            let ([width, depth], name, module) = (section.size, &section.name, self.module);
            modules += i64::from(width / module) * i64::from(depth / module);
            let fits = width % module == 0 && depth % module == 0;
            faults.unless(fits, &path, || {
                format!("`{name}` is {width}x{depth}, which is not a multiple of the module, {module}")
            });
            for (side, length) in Side::ALL.into_iter().zip([width, depth, width, depth]).filter(|_| fits) {
                let (given, needed) = (section.edges.side(side).len(), (length / module) as usize);
                faults.unless(given <= 1 || given == needed, &path, || {
                    format!("`{name}` has {given} labels on its {side} edge, which is {needed} modules of {module} cells long")
                });
            }
        }
        faults.unless(modules <= MAX_MODULES, "module", || {
            format!("the table's sections cover {modules} modules between them, and the most is {MAX_MODULES}: use a larger `module`")
        });
    }

    fn validate_rules(&self, kit: &Kit, faults: &mut Faults) {
        let words: BTreeSet<&String> =
            kit.sections.values().flat_map(|section| section.tags.iter().chain([&section.name])).collect();
        let mut word =
            |name: &str, path: String| faults.unless_known("section or tag", name, words.iter().copied(), &path);
        let pair_rules = [
            ("never_adjacent", &self.never_adjacent),
            ("always_adjacent", &self.always_adjacent),
            ("requires", &self.requires),
            ("not_both", &self.not_both),
        ];
        for (key, pairs) in pair_rules {
            for (row, pair) in pairs.iter().enumerate() {
                pair.iter().for_each(|name| word(name, format!("{key}.{row}")));
            }
        }
        self.limits.iter().enumerate().for_each(|(row, limit)| word(&limit.tag, format!("limit.{row}.tag")));
        self.overlays.iter().enumerate().for_each(|(row, overlay)| word(&overlay.on, format!("overlay.{row}.on")));
        for (row, limit) in self.limits.iter().enumerate() {
            faults.limits(&limit.tag, limit.min, limit.max, limit.per, &format!("limit.{row}"));
        }

        let sections = self.table.iter().filter_map(|entry| kit.sections.get(&entry.section));
        let labels: BTreeSet<&String> =
            sections.flat_map(|section| Side::ALL.map(|side| section.edges.side(side))).flatten().collect();
        for side in Side::ALL {
            for label in self.border.side(side) {
                faults.unless_known(
                    "edge in the table labelled",
                    label,
                    labels.iter().copied(),
                    &format!("border.{side}"),
                );
            }
        }
        for (row, line) in self.lines.iter().enumerate() {
            faults.unless_known(
                "edge in the table labelled",
                &line.label,
                labels.iter().copied(),
                &format!("line.{row}.label"),
            );
            faults.percent(line.chance, &format!("line.{row}.chance"));
            faults.percent(line.bends, &format!("line.{row}.bends"));
            faults.unless(line.every != Some(0), &format!("line.{row}.every"), || "`every` must be at least 1".into());
            let returns = line.from.is_some() && line.from == line.to.and_then(|end| end.side());
            faults
                .unless(!returns, &format!("line.{row}.to"), || "a line cannot end on the side where it starts".into());
        }
    }

    fn validate_script(&self, kit: &Kit, faults: &mut Faults) {
        faults.unless(self.script.len() <= MAX_COMMANDS, "script", || {
            format!("a script has at most {MAX_COMMANDS} commands")
        });
        let terrains: BTreeSet<&String> = self.table.iter().map(|entry| &entry.terrain).collect();
        let mut labels = BTreeSet::new();
        for (row, command) in self.script.iter().enumerate() {
            let (path, label, action) = (|key: &str| format!("script.{row}.{key}"), command.label, command.action);
            faults.unless(label == 0 || labels.insert(label), &path("label"), || {
                format!("an earlier command has the label {label}")
            });
            for label in command.conditionals.iter().map(|label| label.unsigned_abs()) {
                faults.unless(labels.contains(&label), &path("conditionals"), || {
                    format!("no earlier command has the label {label}")
                });
            }
            faults.percent(command.chance, &path("chance"));
            faults.unless(command.executions <= Command::MAX_EXECUTIONS, &path("executions"), || {
                format!("`executions` is at most {}", Command::MAX_EXECUTIONS)
            });
            let has_course = command.direction.is_some() || !matches!(action, Action::AddLine | Action::DigTunnel);
            faults.unless(has_course, &path("type"), || {
                format!("`{action}` needs a `direction`: vertical, horizontal or both")
            });
            let storeys = || command.vertical_levels.iter();
            let sizes = storeys().filter_map(|storey| storey.size).chain(command.size).flatten();
            let is_sane = |number: i32| (-Size::MAX_SIDE..=Size::MAX_SIDE).contains(&number);
            for (key, numbers) in [("rects", command.rects.concat()), ("size", sizes.collect())] {
                faults.unless(numbers.into_iter().all(is_sane), &path(key), || {
                    format!("the numbers in `{key}` are at most {}", Size::MAX_SIDE)
                });
            }
            let mut heights = storeys().filter_map(|storey| storey.height).chain(command.height);
            faults.unless(heights.all(|height| i32::from(height) <= Size::MAX_LEVELS), &path("height"), || {
                format!("a map has at most {} levels", Size::MAX_LEVELS)
            });
            for name in command.terrains().filter(|name| !name.is_empty()) {
                faults.unless_known(
                    "row in the table with the terrain",
                    name,
                    terrains.iter().copied(),
                    &path("terrain"),
                );
            }
            for name in command.tile_names() {
                faults.unless_known("tile", name, kit.tiles.keys(), &path("tunnel"));
            }
        }
    }

    /// A script ignores the solver's rules, so to give both is a mistake.
    fn validate_scripted_table(&self, faults: &mut Faults) {
        if self.script.is_empty() {
            return;
        }
        let rules = [
            ("limit", self.limits.is_empty()),
            ("never_adjacent", self.never_adjacent.is_empty()),
            ("always_adjacent", self.always_adjacent.is_empty()),
            ("requires", self.requires.is_empty()),
            ("not_both", self.not_both.is_empty()),
            ("border", self.border == Default::default()),
            ("line", self.lines.is_empty()),
        ];
        for (key, is_unused) in rules {
            faults.unless(is_unused, key, || format!("a location with a script cannot have `{key}`"));
        }
        for (row, entry) in self.table.iter().enumerate() {
            let Entry { groups, terrain, height, .. } = entry.clone();
            let is_plain = *entry == Entry { groups, terrain, height, ..Entry::new(&entry.section) };
            faults.unless(is_plain, &format!("table.{row}"), || {
                "with a script, a row takes only `section`, `groups`, `terrain` and `height`: set weights and limits \
                 with a command's `freqs` and `max_uses`"
                    .into()
            });
        }
    }

    fn validate_decoration(&self, kit: &Kit, faults: &mut Faults) {
        if let Some(ground) = &self.ground {
            faults.unless_known("tile", ground, kit.tiles.keys(), "ground");
        }
        for (row, overlay) in self.overlays.iter().enumerate() {
            validate_section(kit, &overlay.section, &format!("overlay.{row}.section"), faults);
            faults.percent(overlay.chance, &format!("overlay.{row}.chance"));
        }
        for (row, scatter) in self.scatter.iter().enumerate() {
            for (key, names) in [("tiles", &scatter.tiles), ("on", &scatter.on)] {
                let path = format!("scatter.{row}.{key}");
                for name in names {
                    faults.unless_known("tile", name, kit.tiles.keys(), &path);
                    let is_wall = kit.tiles.get(name).is_some_and(|tile| tile.slot.side().is_some());
                    faults.unless(!is_wall, &path, || {
                        format!("`{name}` is a wall, and only floors and objects are scattered")
                    });
                }
            }
            if let Some(field) = &scatter.field {
                faults.unless_known("field", field, self.fields.keys(), &format!("scatter.{row}.field"));
            }
            faults.percent(scatter.chance, &format!("scatter.{row}.chance"));
        }
        for (name, field) in &self.fields {
            faults.unless(field.scale > 0, &format!("field.{name}"), || "`scale` must be at least 1".into());
        }
        faults.unless(self.deployment.is_none_or(|zones| zones.landing > 0), "deployment.landing", || {
            "`landing` must be at least 1".into()
        });
    }
}

fn validate_section<'kit>(kit: &'kit Kit, name: &str, path: &str, faults: &mut Faults) -> Option<&'kit Section> {
    faults.unless_known("section", name, kit.sections.keys(), path);
    let section = kit.sections.get(name)?;
    let size = Size::new(section.size[0], section.size[1], section.levels());
    faults.unless(size.is_ok(), path, || format!("section `{name}` is empty or larger than a map can be"));
    for tile in section.tile_names().flat_map(|tile| kit.with_variants(tile)) {
        faults.unless(kit.tiles.contains_key(tile), path, || {
            format!("section `{name}` uses the tile `{tile}`, which does not exist")
        });
    }
    size.is_ok().then_some(section)
}

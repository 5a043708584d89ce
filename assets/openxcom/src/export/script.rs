//! The blocks and the map script of a location. One that has weights and rules gets the script nearest to them.

use std::collections::BTreeSet;

use loftworks_mapgen::{Action, Command, Course, Entry, Kit, Location, Section};
use loftworks_voxel::{MarkerKind, Orient, Side, Slot};

use super::split;
use crate::Error;
use crate::formats::Block;
use crate::needs::BLANKS;
use crate::notes::Notes;

const LANDING_GROUP: i32 = 1;
/// A map has a large block for about this many modules, beside those that it needs.
const MODULES_PER_LARGE: u32 = 16;
/// Craft, roads and what every map needs leave about one module in this many for the small ones.
const MODULES_PER_SMALL: u32 = 4;

/// A section, turned, as one of a terrain's blocks.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub entry: Entry,
    pub orient: Orient,
}

#[derive(Debug)]
pub(super) struct Plan {
    pub rows: Vec<Row>,
    pub commands: Vec<Command>,
}

/// The sides of a section, as turned, that have this label.
fn sides_with(section: &Section, label: &str, orient: Orient) -> BTreeSet<Side> {
    let sides = Side::ALL.into_iter().filter(|&side| section.edges.side(side).iter().any(|own| own == label));
    sides.map(|side| orient.side(side)).collect()
}

fn is_small(section: &Section) -> bool {
    section.size == [Block::MODULE; 2]
}

/// Whether every floor can be walked on, since the game lands a craft on any part of a block.
fn is_dry(section: &Section, kit: &Kit) -> bool {
    let mut tiles = section.tile_names().filter_map(|name| kit.tiles.get(name));
    tiles.all(|tile| tile.slot != Slot::Floor || tile.is_passable())
}

impl Plan {
    /// `may_split` lets a table be shared out among several terrains.
    pub fn new(location: &Location, kit: &Kit, may_split: bool, notes: &mut Notes) -> Result<Self, Error> {
        let rules = [&location.never_adjacent, &location.always_adjacent, &location.requires, &location.not_both];
        for [one, other] in rules.into_iter().flatten() {
            notes.add(
                "adjacency",
                "the game has no rules between blocks, so these are lost",
                format_args!("{one} with {other}"),
            );
        }
        location.limits.iter().for_each(|limit| notes.add("generator", "limits on tags are lost", &limit.tag));
        location.overlays.iter().for_each(|one| {
            notes.add("generator", "overlays are left out, and the mission's UFO is laid instead", &one.section)
        });
        location
            .scatter
            .iter()
            .flat_map(|one| &one.tiles)
            .for_each(|tile| notes.add("generator", "scatter is left out", tile));
        location.ground.iter().filter(|tile| !tile.starts_with(BLANKS)).for_each(|tile| {
            notes.add("generator", "the game leaves scorched earth where a block has no floor, and not", tile)
        });
        if location.script.is_empty() {
            return Self::from_table(location, kit, may_split, notes);
        }
        let rows = location.table.iter().map(|entry| Row { entry: entry.clone(), orient: Orient::IDENTITY });
        Ok(Self { rows: rows.collect(), commands: location.script.clone() })
    }

    /// The keys of its lists of rows, its own first.
    pub fn terrains(&self) -> BTreeSet<&str> {
        self.rows.iter().map(|row| row.entry.terrain.as_str()).chain([""]).collect()
    }

    fn from_table(location: &Location, kit: &Kit, may_split: bool, notes: &mut Notes) -> Result<Self, Error> {
        let mut plan =
            Self { rows: Vec::new(), commands: vec![Command::new(Action::AddCraft), Command::new(Action::AddUfo)] };
        let labels: BTreeSet<&str> = location.lines.iter().map(|line| line.label.as_str()).collect();
        let is_on_line =
            |section: &Section| labels.iter().any(|label| !sides_with(section, label, Orient::IDENTITY).is_empty());
        for entry in location.table.iter().filter(|entry| entry.max != Some(0)) {
            let section = &kit.sections[&entry.section];
            let has_labels = Side::ALL.iter().any(|&side| !section.edges.side(side).is_empty());
            notes.add_if(
                has_labels,
                "adjacency",
                "the game does not match edges, so the labels are lost of",
                &section.name,
            );
            notes.add_if(
                entry.rotate || entry.mirror,
                "generator",
                "the game does not turn blocks, so these face one way",
                &section.name,
            );
            notes.add_if(
                entry.region.is_some() || entry.bias.is_some(),
                "generator",
                "regions and noise bias are lost for",
                &section.name,
            );
            if !is_on_line(section) {
                let has_landing = is_small(section)
                    && is_dry(section, kit)
                    && section.markers.iter().any(|one| one.kind == MarkerKind::Landing);
                let mut entry = entry.clone();
                entry.groups = if has_landing { vec![0, LANDING_GROUP] } else { Vec::new() };
                plan.rows.push(Row { entry, orient: Orient::IDENTITY });
            }
        }
        plan.put_landing_first(kit)?;
        let surest_first =
            location.lines.iter().rev().max_by_key(|line| line.chance).into_iter().chain(&location.lines);
        let (roads, course) =
            surest_first.into_iter().find_map(|line| road(location, kit, &line.label, &labels)).unzip();
        let fixed = 1 + roads.as_ref().map_or(0, Vec::len);
        plan.rows.splice(1..1, roads.into_iter().flatten());
        plan.commands.extend(course.map(|course| {
            let mut line = Command::new(Action::AddLine);
            line.direction = Some(course);
            line
        }));
        for entry in location
            .table
            .iter()
            .filter(|entry| entry.max != Some(0) && plan.rows.iter().all(|row| row.entry.section != entry.section))
        {
            notes.add(
                "generator",
                "the game has one kind of road, which runs straight, so these are left out",
                &entry.section,
            );
        }
        if may_split {
            split::share_out(&mut plan.rows, fixed, kit, notes);
        }
        let filling = plan.filling(location, kit);
        plan.commands.extend(filling);
        Ok(plan)
    }

    /// The emptiest of the sections marked for landing, or failing that of all.
    fn put_landing_first(&mut self, kit: &Kit) -> Result<(), Error> {
        let section = |row: usize| &kit.sections[&self.rows[row].entry.section];
        let small = (0..self.rows.len()).filter(|&row| is_small(section(row)));
        let best = small.min_by_key(|&row| (self.rows[row].entry.groups.is_empty(), section(row).parts.len()));
        let lack = "the game fills a map and lands a craft with 10x10 blocks: add such a section that is on no line";
        let mut landing = self.rows.remove(best.ok_or_else(|| Error::Limit(lack.into()))?);
        landing.entry.groups = vec![0, LANDING_GROUP];
        self.rows.insert(0, landing);
        Ok(())
    }

    /// Commands that lay what every map needs, then some large blocks, and then small ones by weight. Those of the
    /// location's own terrain come last, and fill the rest.
    fn filling(&self, location: &Location, kit: &Kit) -> Vec<Command> {
        let modules = (location.size[0] * location.size[1] / Block::MODULE.pow(2)) as u32;
        let scaled =
            |entry: &Entry, count: u32| entry.per.map_or(count, |per| count.saturating_mul(modules) / per.max(1));
        let (mut needed, mut large, mut small) = (Vec::new(), Vec::new(), Vec::new());
        for key in self.terrains().into_iter().rev() {
            let mut blank = Command::new(Action::AddBlock);
            blank.terrain.extend((!key.is_empty()).then(|| key.to_owned()));
            let mut drawn = [blank.clone(), blank.clone()];
            let entries = self.rows.iter().map(|row| &row.entry).filter(|entry| entry.terrain == key);
            let is_road = |entry: &Entry| entry.groups.iter().any(|group| Command::ROAD_GROUPS.contains(group));
            for (position, entry) in (0..).zip(entries).filter(|(_, entry)| !is_road(entry)) {
                let (least, is_small) = (scaled(entry, entry.min), is_small(&kit.sections[&entry.section]));
                if least > 0 {
                    let mut command = blank.clone();
                    (command.blocks, command.executions) = (vec![position], least);
                    needed.push((is_small, command));
                }
                let more = entry.max.map(|most| {
                    entry
                        .per
                        .map_or(most, |per| most.saturating_mul(modules).div_ceil(per.max(1)))
                        .saturating_sub(least)
                });
                if more != Some(0) && entry.weight > 0 {
                    let command = &mut drawn[usize::from(is_small)];
                    command.blocks.push(position);
                    command.freqs.push(entry.weight);
                    command.max_uses.push(more.unwrap_or(0));
                }
            }
            let [large_ones, small_ones] = drawn;
            large.extend(Some(large_ones).filter(|command| !command.blocks.is_empty()));
            small.extend(Some(small_ones).filter(|command| !command.blocks.is_empty()));
        }
        needed.sort_by_key(|(is_small, _)| *is_small);
        apportion(&mut large, modules / MODULES_PER_LARGE);
        apportion(&mut small, modules / MODULES_PER_SMALL);
        if let Some(own) = small.last_mut().filter(|command| command.terrain.is_empty()) {
            (own.action, own.executions, own.chance) = (Action::FillArea, 1, 100);
        }
        // A square left empty is fatal, so any small block may finish the job.
        let last_resort = Command::new(Action::FillArea);
        needed.into_iter().map(|(_, command)| command).chain(large).chain(small).chain([last_resort]).collect()
    }
}

/// Shares a number of executions among commands by their weights. A share below one is a chance.
fn apportion(commands: &mut [Command], executions: u32) {
    let weight = |command: &Command| command.freqs.iter().copied().map(u64::from).sum::<u64>();
    let total: u64 = commands.iter().map(weight).sum();
    for command in commands {
        let hundredths = 100 * u64::from(executions) * weight(command) / total;
        (command.executions, command.chance) =
            (((hundredths + 50) / 100).max(1) as u32, hundredths.clamp(1, 100) as u8);
    }
}

/// The straight pieces and crossings of one kind of line, in the game's road groups, and the way that they can run.
fn road(location: &Location, kit: &Kit, label: &str, labels: &BTreeSet<&str>) -> Option<(Vec<Row>, Course)> {
    let forms: [&[Side]; 3] = [&[Side::North, Side::South], &[Side::East, Side::West], &Side::ALL];
    let mut rows = Vec::new();
    for entry in location.table.iter().filter(|entry| entry.max != Some(0)) {
        let section = &kit.sections[&entry.section];
        let is_shared =
            labels.iter().any(|other| *other != label && !sides_with(section, other, Orient::IDENTITY).is_empty());
        for (form, group) in forms.into_iter().zip(Command::ROAD_GROUPS).filter(|_| is_small(section) && !is_shared) {
            let mut turns = (0..=u8::from(entry.rotate)).map(Orient::turn);
            if let Some(orient) = turns.find(|&orient| sides_with(section, label, orient).iter().eq(form)) {
                let mut entry = entry.clone();
                entry.groups = vec![group];
                rows.push(Row { entry, orient });
            }
        }
    }
    // A causeway or a bridge makes no sense without its water, if there is a plain piece to use.
    let dry: Vec<Vec<i32>> = rows
        .iter()
        .filter(|row| is_dry(&kit.sections[&row.entry.section], kit))
        .map(|row| row.entry.groups.clone())
        .collect();
    rows.retain(|row| is_dry(&kit.sections[&row.entry.section], kit) || !dry.contains(&row.entry.groups));
    let course = match Command::ROAD_GROUPS.map(|group| rows.iter().any(|row| row.entry.groups == [group])) {
        [true, true, true] => Course::Both,
        [true, ..] => Course::Vertical,
        [_, true, _] => Course::Horizontal,
        _ => return None,
    };
    Some((rows, course))
}

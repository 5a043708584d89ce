//! The blocks and the map script of a location. One that has weights and rules gets the script nearest to them.

use std::collections::BTreeSet;

use loftworks_mapgen::{Action, Command, Course, Entry, Kit, Location, Section};
use loftworks_voxel::{MarkerKind, Orient, Seed, Side, Slot};

use super::limits::GameLimit;
use super::{layouts, split};
use crate::Error;
use crate::formats::Block;
use crate::notes::Notes;

pub(super) const LANDING_GROUP: i32 = 1;
/// A map has a large block for about this many modules, beside those that it needs.
const MODULES_PER_LARGE: u32 = 16;
/// Craft, roads and what every map needs leave about one module in this many for the small ones.
const MODULES_PER_SMALL: u32 = 4;

/// A section, turned, as one of a terrain's blocks.
#[derive(Clone, Debug)]
pub(super) struct BlockRow {
    pub entry: Entry,
    pub orient: Orient,
    /// Whether it is only 10x10 cells of the section's commonest ground.
    pub is_bare: bool,
}

/// The blocks of all of a mod's terrains, and the commands that lay them.
#[derive(Debug)]
pub(super) struct TerrainScript {
    pub rows: Vec<BlockRow>,
    pub commands: Vec<Command>,
}

/// The sides of a section, as turned, that have this label.
fn sides_with(section: &Section, label: &str, orient: Orient) -> BTreeSet<Side> {
    let sides = Side::ALL.into_iter().filter(|&side| section.edges.side(side).iter().any(|own| own == label));
    sides.map(|side| orient.side(side)).collect()
}

fn has_label(section: &Section, label: &str) -> bool {
    !sides_with(section, label, Orient::IDENTITY).is_empty()
}

pub(super) fn usable_entries(location: &Location) -> impl Iterator<Item = &Entry> {
    location.table.iter().filter(|entry| entry.max != Some(0))
}

fn is_small(section: &Section) -> bool {
    section.size == [Block::MODULE; 2]
}

/// Whether every floor can be walked on, since the game lands a craft on any part of a block.
pub(super) fn is_dry(section: &Section, kit: &Kit) -> bool {
    let mut tiles = kit.own_tile_names(section).into_iter().filter_map(|name| kit.tiles.get(&name));
    tiles.all(|tile| tile.slot != Slot::Floor || tile.is_passable())
}

impl TerrainScript {
    /// `may_split` lets a table be shared out among several terrains.
    pub fn new(name: &str, location: &Location, kit: &Kit, may_split: bool, notes: &mut Notes) -> Result<Self, Error> {
        if location.script.is_empty() {
            let solved = if layouts::are_needed(location, kit) {
                layouts::script(name, location, kit, may_split, notes)
            } else {
                None
            };
            return solved.map_or_else(|| Self::from_table(location, kit, may_split, notes), Ok);
        }
        let rows = location.table.iter().map(|entry| BlockRow {
            entry: entry.clone(),
            orient: Orient::IDENTITY,
            is_bare: false,
        });
        Ok(Self { rows: rows.collect(), commands: location.script.clone() })
    }

    /// The keys of its lists of rows, its own first.
    pub fn terrains(&self) -> BTreeSet<&str> {
        self.rows.iter().map(|row| row.entry.terrain.as_str()).chain([""]).collect()
    }

    fn from_table(location: &Location, kit: &Kit, may_split: bool, notes: &mut Notes) -> Result<Self, Error> {
        // The craft always finds room beside a battleship, and a battleship may find none beside the craft.
        let commands = vec![Command::new(Action::AddUfo), Command::new(Action::AddCraft)];
        let mut script = Self { rows: Vec::new(), commands };
        let labels: BTreeSet<&str> = location.all_lines().map(|line| line.label.as_str()).collect();
        let lowest =
            usable_entries(location).map(|entry| kit.sections[&entry.section].terrain.level).min().unwrap_or(0);
        for entry in usable_entries(location) {
            let section = &kit.sections[&entry.section];
            if entry.rotate || entry.mirror {
                notes.add("generator", "the game does not turn blocks, so these face one way", &section.name);
            }
            if entry.region.is_some() || entry.bias.is_some() {
                notes.add("generator", "regions and noise bias are lost for", &section.name);
            }
            if section.terrain.level > lowest {
                let lost = "the game lays every block on level 0, so these dug ones would stand above the rest, and are left out";
                notes.add("generator", lost, &section.name);
            } else if !labels.iter().any(|label| has_label(section, label)) {
                let block = kit.flattened(section, Seed(0));
                let has_landing = is_small(&block)
                    && is_dry(&block, kit)
                    && block.markers.iter().any(|one| one.kind == MarkerKind::Landing);
                let mut entry = entry.clone();
                entry.groups = if has_landing { vec![0, LANDING_GROUP] } else { Vec::new() };
                script.rows.push(BlockRow { entry, orient: Orient::IDENTITY, is_bare: false });
            }
        }
        script.put_landing_first(kit)?;

        // The landing block and the roads must be in the location's own terrain.
        let mut own_rows = 1;
        if let Some((roads, course)) = surest_road(location, kit, &labels) {
            own_rows += roads.len();
            script.rows.splice(1..1, roads);
            let mut line = Command::new(Action::AddLine);
            line.direction = Some(course);
            script.commands.push(line);
        }
        for entry in usable_entries(location).filter(|entry| kit.sections[&entry.section].terrain.level == lowest) {
            if script.rows.iter().all(|row| row.entry.section != entry.section) {
                let lost = "the game has one kind of road, which runs straight, so these are left out";
                notes.add("generator", lost, &entry.section);
            }
        }
        if may_split {
            split::share_out(&mut script.rows, own_rows, kit, notes);
        }
        let filling = script.filling(location, kit);
        script.commands.extend(filling);
        Ok(script)
    }

    /// The emptiest of the sections marked for landing, or failing that of all.
    fn put_landing_first(&mut self, kit: &Kit) -> Result<(), Error> {
        let section = |row: usize| &kit.sections[&self.rows[row].entry.section];
        let small = (0..self.rows.len()).filter(|&row| is_small(section(row)));
        let best = small.min_by_key(|&row| {
            (self.rows[row].entry.groups.is_empty(), kit.flattened(section(row), Seed(0)).parts.len())
        });
        let mut landing = self.rows.remove(best.ok_or(GameLimit::NoSmallSection)?);
        landing.entry.groups = vec![0, LANDING_GROUP];
        self.rows.insert(0, landing);
        Ok(())
    }

    /// Commands that lay what every map needs, then some large blocks, and then small ones by weight. Those of the
    /// location's own terrain come last, and fill the rest.
    fn filling(&self, location: &Location, kit: &Kit) -> Vec<Command> {
        let modules = (location.size[0] * location.size[1] / Block::MODULE.pow(2)) as u32;
        let mut needed = Vec::new();
        let mut large = Vec::new();
        let mut small = Vec::new();
        for key in self.terrains().into_iter().rev() {
            let mut add_block = Command::new(Action::AddBlock);
            if !key.is_empty() {
                add_block.terrain.push(key.to_owned());
            }
            let mut add_large = add_block.clone();
            let mut add_small = add_block.clone();
            let entries = self.rows.iter().map(|row| &row.entry).filter(|entry| entry.terrain == key);
            let is_road = |entry: &Entry| entry.groups.iter().any(|group| Command::ROAD_GROUPS.contains(group));
            for (position, entry) in (0..).zip(entries).filter(|(_, entry)| !is_road(entry)) {
                let is_small = is_small(&kit.sections[&entry.section]);
                let (least, most) = counts(entry, modules);
                if least > 0 {
                    let mut command = add_block.clone();
                    command.blocks = vec![position];
                    command.executions = least;
                    needed.push((is_small, command));
                }
                let more = most.map(|most| most.saturating_sub(least));
                if more != Some(0) && entry.weight > 0 {
                    let command = if is_small { &mut add_small } else { &mut add_large };
                    command.blocks.push(position);
                    command.freqs.push(entry.weight);
                    command.max_uses.push(more.unwrap_or(0));
                }
            }
            if !add_large.blocks.is_empty() {
                large.push(add_large);
            }
            if !add_small.blocks.is_empty() {
                small.push(add_small);
            }
        }
        needed.sort_by_key(|(is_small, _)| *is_small);
        apportion(&mut large, modules / MODULES_PER_LARGE);
        apportion(&mut small, modules / MODULES_PER_SMALL);
        if let Some(own) = small.last_mut().filter(|command| command.terrain.is_empty()) {
            own.action = Action::FillArea;
            own.executions = 1;
            own.chance = 100;
        }
        // A module left empty is fatal, so any small block may finish the job.
        let last_resort = Command::new(Action::FillArea);
        needed.into_iter().map(|(_, command)| command).chain(large).chain(small).chain([last_resort]).collect()
    }
}

/// The fewest and the most of a row on a map of so many modules.
fn counts(entry: &Entry, modules: u32) -> (u32, Option<u32>) {
    let Some(per) = entry.per else { return (entry.min, entry.max) };
    let least = entry.min.saturating_mul(modules) / per.max(1);
    (least, entry.max.map(|most| most.saturating_mul(modules).div_ceil(per.max(1))))
}

/// Shares a number of executions among commands by their weights. A share below one is a chance.
fn apportion(commands: &mut [Command], executions: u32) {
    let weight = |command: &Command| command.freqs.iter().copied().map(u64::from).sum::<u64>();
    let total: u64 = commands.iter().map(weight).sum();
    for command in commands {
        let hundredths = 100 * u64::from(executions) * weight(command) / total;
        command.executions = ((hundredths + 50) / 100).max(1) as u32;
        command.chance = hundredths.clamp(1, 100) as u8;
    }
}

/// The road of the line with the highest chance, or failing that of the first line that has one.
fn surest_road(location: &Location, kit: &Kit, labels: &BTreeSet<&str>) -> Option<(Vec<BlockRow>, Course)> {
    let surest = location.all_lines().min_by_key(|line| std::cmp::Reverse(line.chance))?;
    std::iter::once(surest).chain(location.all_lines()).find_map(|line| road(location, kit, &line.label, labels))
}

/// The straight pieces and crossings of one kind of line, in the game's road groups, and the way that they can run.
fn road(location: &Location, kit: &Kit, label: &str, labels: &BTreeSet<&str>) -> Option<(Vec<BlockRow>, Course)> {
    let forms: [&[Side]; 3] = [&[Side::North, Side::South], &[Side::East, Side::West], &Side::ALL];
    let mut rows = Vec::new();
    for entry in usable_entries(location) {
        let section = &kit.sections[&entry.section];
        let is_on_other_line = labels.iter().any(|&other| other != label && has_label(section, other));
        if is_on_other_line || !is_small(section) {
            continue;
        }
        let turns: &[Orient] = if entry.rotate { &[Orient::IDENTITY, Orient::turn(1)] } else { &[Orient::IDENTITY] };
        for (form, group) in forms.into_iter().zip(Command::ROAD_GROUPS) {
            if let Some(&orient) = turns.iter().find(|&&orient| sides_with(section, label, orient).iter().eq(form)) {
                let mut entry = entry.clone();
                entry.groups = vec![group];
                rows.push(BlockRow { entry, orient, is_bare: false });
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

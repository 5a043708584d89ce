//! A script made ready to run, and what is known of it beforehand.

use std::collections::BTreeMap;

use super::pool::ScriptRow;
use super::{Command, CommandKind};
use crate::{Kit, Location};

/// The height of the game's usual mission.
const USUAL_LEVELS: i32 = 4;

/// A location's script, with its table sorted into terrains.
#[derive(Debug)]
pub(crate) struct CompiledScript {
    pub(super) commands: Vec<Command>,
    pub(super) terrains: BTreeMap<String, Vec<ScriptRow>>,
    pub(super) module_size: i32,
    /// The levels that a stack fills unless it is told otherwise.
    pub(super) levels: i32,
}

impl CompiledScript {
    /// None if the location has no script. It must have been validated.
    pub fn new(location: &Location, kit: &Kit) -> Option<Self> {
        if location.script.is_empty() {
            return None;
        }
        let mut terrains = BTreeMap::<String, Vec<ScriptRow>>::new();
        for entry in &location.table {
            let section = &kit.sections[&entry.section];
            terrains.entry(entry.terrain.clone()).or_default().push(ScriptRow {
                section: entry.section.clone(),
                size: section.size.map(|cells| cells / location.module),
                height: entry.height.map_or(section.levels(), i32::from),
                levels: section.levels(),
                groups: if entry.groups.is_empty() { vec![0] } else { entry.groups.clone() },
            });
        }
        let asked = location.script.iter().filter_map(|command| command.height).map(i32::from);
        let levels = terrains.values().flatten().map(|row| row.height).chain(asked).fold(USUAL_LEVELS, i32::max);
        let levels = location.levels.map_or(levels, |own| i32::from(own).clamp(1, loftworks_voxel::Size::MAX_LEVELS));
        Some(Self { commands: location.script.clone(), terrains, module_size: location.module, levels })
    }

    pub(super) fn terrain(&self, name: &str) -> &[ScriptRow] {
        self.terrains.get(name).map_or(&[], Vec::as_slice)
    }

    /// The most cells that a map can be wide and deep, if it starts at this size.
    pub fn largest_size(&self, [mut width, mut depth]: [i32; 2]) -> [i32; 2] {
        let resizes = self.commands.iter().filter(|command| command.action == CommandKind::Resize);
        for [across, down] in resizes.filter_map(|command| command.size) {
            width = width.max(across * self.module_size);
            depth = depth.max(down * self.module_size);
        }
        [width, depth]
    }

    /// Whether it may keep ground for a craft, all of which can be landed on.
    pub fn has_craft(&self) -> bool {
        self.commands.iter().any(|command| command.action == CommandKind::AddCraft)
    }

    /// A number of markers that no map of this size exceeds, given how many each section has.
    pub fn most_markers(&self, size: [i32; 2], count: impl Fn(&str) -> u64) -> u64 {
        let modules: u64 = size.iter().map(|&cells| (cells / self.module_size) as u64).product();
        let mut on_ground = 0;
        let mut richest = 0;
        for row in self.terrains.values().flatten() {
            let markers = count(&row.section);
            on_ground = on_ground.max(markers * modules / (row.size[0] * row.size[1]) as u64);
            richest = richest.max(markers);
        }
        if richest > 0 && self.commands.iter().any(|command| !command.vertical_levels.is_empty()) {
            return u64::MAX;
        }
        let with_vessel = self.commands.iter().filter(|command| command.vessel.is_some());
        let vessels: u64 = with_vessel.map(|command| u64::from(command.executions)).sum();
        on_ground + vessels * richest
    }
}

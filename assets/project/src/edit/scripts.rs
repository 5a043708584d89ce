//! Edits of a location's script, and of the rows that it names by their positions.

use loftworks_mapgen::{Command, Location};

use super::plans::Steps;
use crate::{Edit, Error, Kind, Project, Subject, Value};

/// Writes the lists of a command that differ from those of its earlier version.
fn set_lists(steps: &mut Steps, subject: &Subject, position: usize, old: &Command, new: &Command) {
    let position = position.to_string();
    let mut set = |inner: &[&str], old: Value, new: Value| {
        if old != new {
            let is_empty = new.as_array().is_some_and(Vec::is_empty);
            steps.set(subject, &[&["script", &position], inner].concat(), if is_empty { None } else { Some(new) });
        }
    };
    set(&["blocks"], old.blocks.clone().into(), new.blocks.clone().into());
    set(&["groups"], old.groups.clone().into(), new.groups.clone().into());
    set(&["freqs"], old.freqs.clone().into(), new.freqs.clone().into());
    set(&["max_uses"], old.max_uses.clone().into(), new.max_uses.clone().into());
    set(&["chance"], i64::from(old.chance).into(), i64::from(new.chance).into());
    for (level, (old, new)) in old.vertical_levels.iter().zip(&new.vertical_levels).enumerate() {
        set(&["vertical_levels", &level.to_string(), "blocks"], old.blocks.clone().into(), new.blocks.clone().into());
    }
}

/// Takes a block out of a command's draw, with its weight and its limit.
fn drop_block(command: &mut Command, block: i32) {
    while let Some(index) = command.blocks.iter().position(|&listed| listed == block) {
        command.blocks.remove(index);
        for beside in [&mut command.freqs, &mut command.max_uses] {
            if index < beside.len() {
                beside.remove(index);
            }
        }
    }
}

fn close_gap(blocks: &mut [i32], removed: i32) {
    for block in blocks.iter_mut().filter(|block| **block > removed) {
        *block -= 1;
    }
}

/// The command once the row at a position among a terrain's is gone.
fn follow_removal(command: &mut Command, terrain: &str, block: i32) {
    let own = command.terrain.first().cloned().unwrap_or_default();
    let mut is_emptied = false;
    if own == terrain && !command.blocks.is_empty() {
        drop_block(command, block);
        close_gap(&mut command.blocks, block);
        is_emptied = command.blocks.is_empty();
    }
    for level in &mut command.vertical_levels {
        if level.terrain.as_ref().unwrap_or(&own) == terrain && !level.blocks.is_empty() {
            level.blocks.retain(|&listed| listed != block);
            close_gap(&mut level.blocks, block);
            is_emptied |= level.blocks.is_empty();
        }
    }
    // With no blocks it would draw from a group. It stays, since others may ask for its label.
    if is_emptied {
        command.chance = 0;
    }
}

fn command_at(location: &Location, position: usize) -> Result<&Command, Error> {
    location.script.get(position).ok_or_else(|| Error::unknown("command", &position.to_string(), [].iter()))
}

#[doc(hidden)]
impl Project {
    /// The script goes on naming the sections that it did.
    pub fn plan_removed_rows(&self, location: &str, rows: &[usize]) -> Result<Edit, Error> {
        let written = self.catalogue().written_location(location)?;
        let subject = Kind::Location.named(location);
        let mut script = written.script.clone();
        let mut steps = Steps::default();
        for (row, entry) in written.table.iter().enumerate().rev().filter(|(row, _)| rows.contains(row)) {
            let block = written.table[..row].iter().filter(|earlier| earlier.terrain == entry.terrain).count();
            for command in &mut script {
                follow_removal(command, &entry.terrain, block as i32);
            }
            steps.set(&subject, &["table", &row.to_string()], None);
        }
        for (position, (old, new)) in written.script.iter().zip(&script).enumerate() {
            set_lists(&mut steps, &subject, position, old, new);
        }
        Ok(steps.finish(format!("remove sections from {location}")).edit)
    }

    /// Adds a block to those that a command draws from, in place of any groups, or takes it out again.
    pub fn plan_toggled_block(&self, location: &str, position: usize, block: i32) -> Result<Edit, Error> {
        let old = command_at(self.catalogue().written_location(location)?, position)?;
        let mut new = old.clone();
        if old.blocks.contains(&block) {
            drop_block(&mut new, block);
        } else {
            if old.blocks.is_empty() {
                new.groups.clear();
                new.freqs.clear();
                new.max_uses.clear();
            }
            new.blocks.push(block);
        }
        let mut steps = Steps::default();
        set_lists(&mut steps, &Kind::Location.named(location), position, old, &new);
        Ok(steps.finish(format!("choose the blocks of command {}", position + 1)).edit)
    }

    /// Afterwards the command is at `to`.
    pub fn plan_moved_command(&self, location: &str, from: usize, to: usize) -> Result<Edit, Error> {
        let written = self.catalogue().written_location(location)?;
        command_at(written, from.max(to))?;
        let subject = Kind::Location.named(location);
        let script = self.value(&subject).and_then(|entry| entry.get("script")?.as_array());
        let mut commands = script.cloned().unwrap_or_default();
        if from.max(to) < commands.len() {
            let moved = commands.remove(from);
            commands.insert(to, moved);
        }
        Ok(Edit::Many(format!("move command {}", from + 1), vec![Edit::set(subject, "script", commands)]))
    }

    /// Puts a command into a location's script, before the one at a position.
    pub fn plan_added_command(&self, location: &str, position: usize, command: toml::Table) -> Result<Edit, Error> {
        let subject = Kind::Location.named(self.catalogue().current_name(Kind::Location, location)?);
        let mut commands =
            self.value(&subject).and_then(|entry| entry.get("script")?.as_array()).cloned().unwrap_or_default();
        commands.insert(position.min(commands.len()), command.into());
        Ok(Edit::Many("add a command".into(), vec![Edit::set(subject, "script", commands)]))
    }
}

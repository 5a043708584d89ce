//! Turns the keys that were pressed into commands.

use egui::{Event, Key, KeyboardShortcut, Popup};

use super::{Command, CommandEntry, Menu, TABLE, ctrl, key};
use crate::workspaces::WorkspaceKind;

/// Keys that work besides those that the menus show.
const SECOND_SHORTCUTS: [(Option<KeyboardShortcut>, Command); 3] =
    [(ctrl(Key::Y), Command::Redo), (key(Key::Plus), Command::ZoomIn), (ctrl(Key::K), Command::Palette)];

impl Command {
    /// The commands whose keys were pressed. A focused field or an open list keeps all keys but those of files.
    pub fn pressed(context: &egui::Context, space: WorkspaceKind, had_focus: bool) -> Vec<Self> {
        let is_typing = had_focus || Popup::is_any_open(context);
        let is_active =
            |entry: &CommandEntry| entry.is_for(space) && (!is_typing || matches!(entry.menu, Menu::File | Menu::Help));
        let mut commands = Vec::new();
        let mut other_events = Vec::new();
        for event in context.input_mut(|input| std::mem::take(&mut input.events)) {
            match commands_for(&event).into_iter().find(|command| is_active(command.entry())) {
                Some(command) => commands.push(command),
                None => other_events.push(event),
            }
        }
        context.input_mut(|input| input.events = other_events);
        if !commands.is_empty() {
            Popup::close_all(context);
        }
        commands
    }
}

/// What an event can mean in any workspace, the best match first.
fn commands_for(event: &Event) -> Vec<Command> {
    match *event {
        Event::Key { key, modifiers, pressed: true, .. } => {
            let mut matches: Vec<(KeyboardShortcut, Command)> = TABLE
                .iter()
                .map(|entry| (entry.shortcut, entry.command))
                .chain(SECOND_SHORTCUTS)
                .filter_map(|(shortcut, command)| Some((shortcut?, command)))
                .filter(|(shortcut, _)| shortcut.logical_key == key && modifiers.matches_logically(shortcut.modifiers))
                .collect();
            // egui lets Ctrl+Z match Ctrl+Shift+Z, so the longer ones go first.
            matches.sort_by_key(|(shortcut, _)| !shortcut.modifiers.shift);
            matches.into_iter().map(|(_, command)| command).collect()
        }
        // The window system reports these three by their meaning, not by their keys.
        Event::Cut => vec![Command::Cut],
        Event::Copy => vec![Command::Copy],
        Event::Paste(_) => vec![Command::Paste],
        _ => Vec::new(),
    }
}

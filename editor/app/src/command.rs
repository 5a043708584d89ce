//! The one table behind menus, buttons, keys and the list of shortcuts.

use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Open,
    Save,
    SaveAs,
    Reload,
    SaveMap,
    SavePicture,
    Quit,
    Undo,
    Redo,
    ShowGenerate,
    ShowRange,
    TurnLeft,
    TurnRight,
    LevelUp,
    LevelDown,
    ZoomIn,
    ZoomOut,
    Fit,
    ToggleShapes,
    ToggleShadows,
    ToggleMarkers,
    ToggleProblems,
    Generate,
    NewSeed,
    Pin,
    Bake,
    Fire,
    Restore,
    RaiseLine,
    LowerLine,
    Shortcuts,
}

pub struct Entry {
    pub command: Command,
    pub menu: &'static str,
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
    pub tooltip: &'static str,
}

pub const MENUS: [&str; 6] = ["File", "Edit", "View", "Map", "Shot", "Help"];

const fn entry(
    command: Command,
    menu: &'static str,
    label: &'static str,
    shortcut: Option<KeyboardShortcut>,
    tooltip: &'static str,
) -> Entry {
    Entry { command, menu, label, shortcut, tooltip }
}

const fn key(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::NONE, key))
}

const fn ctrl(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
}

const fn ctrl_shift(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key))
}

/// In the order of [`Command`].
#[rustfmt::skip]
pub const TABLE: [Entry; 31] = [
    entry(Command::Open, "File", "Open project…", ctrl(Key::O), "Open the project in another folder"),
    entry(Command::Save, "File", "Save", ctrl(Key::S), "Write the files that changed"),
    entry(Command::SaveAs, "File", "Save project as…", ctrl_shift(Key::S), "Write the whole project to a new folder"),
    entry(Command::Reload, "File", "Reload files", key(Key::F5), "Take in files changed by other programs"),
    entry(Command::SaveMap, "File", "Save map…", None, "Write the map as it is shown to a JSON file"),
    entry(Command::SavePicture, "File", "Save picture…", None, "Write the whole map as it is shown to a PNG file"),
    entry(Command::Quit, "File", "Quit", ctrl(Key::Q), "Close the editor"),
    entry(Command::Undo, "Edit", "Undo", ctrl(Key::Z), "Take back the last edit"),
    entry(Command::Redo, "Edit", "Redo", ctrl_shift(Key::Z), "Make the edit again"),
    entry(Command::ShowGenerate, "View", "Generator", key(Key::Num1), "Generate maps and pick their parts"),
    entry(Command::ShowRange, "View", "Range", key(Key::Num2), "Test shots and weapons on the map"),
    entry(Command::TurnLeft, "View", "Turn left", key(Key::Q), "Turn the map anticlockwise"),
    entry(Command::TurnRight, "View", "Turn right", key(Key::E), "Turn the map clockwise"),
    entry(Command::LevelUp, "View", "Level up", key(Key::PageUp), "Show one more level"),
    entry(Command::LevelDown, "View", "Level down", key(Key::PageDown), "Cut away the top level"),
    entry(Command::ZoomIn, "View", "Zoom in", key(Key::Equals), "Look closer"),
    entry(Command::ZoomOut, "View", "Zoom out", key(Key::Minus), "Look from further away"),
    entry(Command::Fit, "View", "Fit", key(Key::Home), "Show the whole map"),
    entry(Command::ToggleShapes, "View", "Shapes", key(Key::V), "Show line-of-fire shapes over the art"),
    entry(Command::ToggleShadows, "View", "Shadows", None, "Let parts shade each other"),
    entry(Command::ToggleMarkers, "View", "Markers", key(Key::M), "Show the landing zone, spawns and objectives"),
    entry(Command::ToggleProblems, "View", "Problems", key(Key::F8), "Check the project and list its problems"),
    entry(Command::Generate, "Map", "Generate", key(Key::G), "Make the map for this location, seed and size"),
    entry(Command::NewSeed, "Map", "New seed", key(Key::N), "Make another map, keeping any pinned sections"),
    entry(Command::Pin, "Map", "Pin section", key(Key::P), "Keep the picked part's section on the next map, or let it go"),
    entry(Command::Bake, "Map", "Bake into section…", None, "Add this whole map to the project as one section"),
    entry(Command::Fire, "Shot", "Fire", key(Key::F), "Fire the weapon at a scratch copy of the map"),
    entry(Command::Restore, "Shot", "Restore", key(Key::R), "Put back everything that was shot"),
    entry(Command::RaiseLine, "Shot", "Raise line", key(Key::CloseBracket), "Move both ends of the shot up one voxel"),
    entry(Command::LowerLine, "Shot", "Lower line", key(Key::OpenBracket), "Move both ends of the shot down one voxel"),
    entry(Command::Shortcuts, "Help", "Keys and mouse", key(Key::F1), "List the shortcuts"),
];

impl Command {
    pub fn entry(self) -> &'static Entry {
        &TABLE[self as usize]
    }

    /// The commands whose keys were pressed. While text is typed, plain keys and undo belong to the text.
    pub fn pressed(context: &egui::Context) -> Vec<Self> {
        let typing = context.text_edit_focused();
        let mut shortcuts: Vec<_> = TABLE.iter().filter_map(|entry| Some((entry.shortcut?, entry.command))).collect();
        shortcuts.extend(
            [(ctrl(Key::Y), Self::Redo), (key(Key::Plus), Self::ZoomIn)]
                .into_iter()
                .filter_map(|(shortcut, command)| Some((shortcut?, command))),
        );
        shortcuts.retain(|(shortcut, command)| {
            !typing || (shortcut.modifiers.command && !matches!(command, Self::Undo | Self::Redo))
        });
        // egui lets Ctrl+Z match Ctrl+Shift+Z, so the longer ones go first.
        shortcuts.sort_by_key(|(shortcut, _)| !shortcut.modifiers.shift);
        let presses = |(shortcut, command): (KeyboardShortcut, Self)| {
            std::iter::repeat_n(
                command,
                context.input_mut(|input| input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key)),
            )
        };
        shortcuts.into_iter().flat_map(presses).collect()
    }
}

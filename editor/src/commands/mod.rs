//! The one table behind menus, buttons, keys, the palette and the list of shortcuts.

mod run;

use egui::{Event, Key, KeyboardShortcut, Modifiers};

use crate::workspaces::WorkspaceKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    /// Within File.
    Import,
    /// Within File.
    Export,
    Edit,
    View,
    /// Shown, and given keys, only in its workspace.
    Own(WorkspaceKind),
    Help,
}

impl Menu {
    pub fn title(self) -> &'static str {
        match self {
            Self::File => "File",
            Self::Import => "Import",
            Self::Export => "Export",
            Self::Edit => "Edit",
            Self::View => "View",
            Self::Own(WorkspaceKind::Tiles) => "Tile",
            Self::Own(WorkspaceKind::Sections) => "Draw",
            Self::Own(WorkspaceKind::Generate) => "Map",
            Self::Own(WorkspaceKind::Range) => "Shot",
            Self::Own(WorkspaceKind::Play) => "Battle",
            Self::Help => "Help",
        }
    }
}

pub struct Entry {
    pub command: Command,
    pub menu: Menu,
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
    pub tooltip: &'static str,
}

/// Whether a command can be run now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ready,
    /// Ready, and what it switches is on.
    On,
    Refused(&'static str),
}

impl Status {
    pub fn switch(is_on: bool) -> Self {
        if is_on { Self::On } else { Self::Ready }
    }

    pub fn when(is_ready: bool, otherwise: &'static str) -> Self {
        if is_ready { Self::Ready } else { Self::Refused(otherwise) }
    }

    pub fn refusal(self) -> Option<&'static str> {
        if let Self::Refused(reason) = self { Some(reason) } else { None }
    }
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

macro_rules! commands {
    ($($menu:expr => { $($name:ident: $label:literal, $shortcut:expr, $tooltip:literal;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($($name,)*)* }

        pub const TABLE: &[Entry] = &[$($(
            Entry { command: Command::$name, menu: $menu, label: $label, shortcut: $shortcut, tooltip: $tooltip },
        )*)*];
    };
}

commands! {
    Menu::File => {
        NewProject: "New project…", ctrl_shift(Key::N), "Start a project in a new folder";
        Open: "Open project…", ctrl(Key::O), "Open the project in another folder";
        Save: "Save", ctrl(Key::S), "Write the files that changed";
        SaveAs: "Save project as…", ctrl_shift(Key::S), "Write the whole project to a new folder";
        Reload: "Reload files", ctrl(Key::R), "Take in files changed by other programs, which also happens by itself";
        OpenMap: "Open map…", None, "Look at, shoot at or play a map file";
        SaveMap: "Save map…", None, "Write the map as it is shown to a JSON file";
        SavePicture: "Save picture…", None, "Write the whole map as it is shown to a PNG file";
        OpenBattle: "Open battle…", None, "Replay a saved battle, or play on from it";
        SaveBattle: "Save battle…", None, "Write the battle so far to a JSON file";
        Quit: "Quit", ctrl(Key::Q), "Close the editor";
    }
    Menu::Import => {
        ImportArt: "Import art…", ctrl(Key::I), "Make tiles of a PNG sprite sheet or a MagicaVoxel file";
        ImportOpenxcom: "Import an OpenXcom terrain…", None, "Make a project of a terrain in the game or a mod";
        InferSupports: "Infer supports", None, "Let imported tiles, which come in anchored, stand on each other and fall";
    }
    Menu::Export => {
        ExportGame: "Export for a game…", None, "Write the map as a sprite atlas and JSON, with all the rules' data";
        ExportTiled: "Export to Tiled…", None, "Write the map as an isometric .tmx file, which Godot, Unity and Bevy import";
        ExportGltf: "Export to glTF…", None, "Write the map as a 3D scene, with collision meshes and markers";
        ExportVox: "Export to MagicaVoxel…", None, "Write the map's art as voxels";
        ExportOpenxcom: "Export an OpenXcom mod…", None, "Write the location in Generate as a terrain with its map script";
    }
    Menu::Edit => {
        Undo: "Undo", ctrl(Key::Z), "Take back the last edit";
        Redo: "Redo", ctrl_shift(Key::Z), "Make the edit again";
        New: "New…", ctrl(Key::N), "Add a tile, section or location";
        Duplicate: "Duplicate…", ctrl(Key::D), "Add a copy under another name";
        Rename: "Rename…", key(Key::F2), "Give it another name; everything that uses it follows";
        Delete: "Delete…", None, "Remove it from the project, after seeing what uses it";
        Turn: "Turn", key(Key::R), "Turn the brush, selection, shape or model clockwise";
        Mirror: "Mirror", key(Key::X), "Mirror the brush, selection, shape or model";
        Cancel: "Let go", key(Key::Escape), "Drop the stroke, selection or aim";
    }
    Menu::View => {
        ShowTiles: "Tiles", key(Key::Num1), "Make tiles, with their art, shapes and destruction";
        ShowSections: "Sections", key(Key::Num2), "Build sections by hand";
        ShowGenerate: "Generate", key(Key::Num3), "Stitch sections into missions";
        ShowRange: "Range", key(Key::Num4), "Test shots and weapons";
        ShowPlay: "Play", key(Key::Num5), "Go to the battle";
        Fight: "Play this map", key(Key::F5), "Fight on the map that is shown, or come back from the battle";
        TestFire: "Test-fire at this", key(Key::T), "Put the tile, section or map on the range";
        TurnLeft: "Turn left", key(Key::Q), "Turn the view anticlockwise";
        TurnRight: "Turn right", key(Key::E), "Turn the view clockwise";
        LevelUp: "Level up", key(Key::PageUp), "Go up a level";
        LevelDown: "Level down", key(Key::PageDown), "Go down a level, and cut away what is above";
        ZoomIn: "Zoom in", key(Key::Equals), "Look closer";
        ZoomOut: "Zoom out", key(Key::Minus), "Look from further away";
        Fit: "Fit", key(Key::Home), "Show the whole map";
        ToggleShapes: "Shapes", key(Key::V), "Show line-of-fire shapes over the art";
        ToggleShadows: "Shadows", None, "Let parts shade each other";
        ToggleNearWalls: "Near walls", key(Key::H), "Show the walls that face you, or look in past them";
        ToggleMarkers: "Markers", None, "Show the landing zone, spawns and objectives";
        ToggleProblems: "Problems", key(Key::F8), "List what is wrong with the project";
    }
    Menu::Own(WorkspaceKind::Tiles) => {
        FitShapes: "Fit shape to art", key(Key::F), "Give each selected tile the shape that suits its art best";
        DeriveDamage: "Add damaged stage", None, "Put a battered copy of the tile next in its destruction chain";
    }
    Menu::Own(WorkspaceKind::Sections) => {
        Brush: "Brush", key(Key::B), "Paint the chosen tile; a wall goes on the nearest edge";
        Line: "Line", key(Key::L), "Drag a straight run of the chosen tile";
        Rectangle: "Rectangle", key(Key::U), "Drag a block of floors or objects, or a ring of walls";
        Fill: "Fill", key(Key::F), "Replace all that is joined and alike, up to the walls";
        Room: "Room", key(Key::O), "Drag walls, floor and roof at once";
        Eraser: "Eraser", key(Key::D), "Remove parts; the right button does so with any tool";
        Eyedropper: "Eyedropper", key(Key::I), "Take a part's tile for the brush; Alt does so with any tool";
        Select: "Select", key(Key::S), "Drag a box to copy, turn or clear, and drag inside it to move it";
        Marker: "Marker", key(Key::M), "Mark where units start and objectives lie";
        ToggleCutaway: "Cutaway", key(Key::C), "Hide the levels above the one being drawn";
        SelectAll: "Select all", ctrl(Key::A), "Select the whole section";
        Cut: "Cut", ctrl(Key::X), "Copy the selection and clear it";
        Copy: "Copy", ctrl(Key::C), "Copy the selection";
        Paste: "Paste", ctrl(Key::V), "Stamp what was copied, in any section";
        Clear: "Clear", key(Key::Delete), "Empty the selection";
        ShowInMap: "Show a map with it", None, "Find a seed whose map has this section";
    }
    Menu::Own(WorkspaceKind::Generate) => {
        Generate: "Make map", key(Key::G), "Make the map for this location, seed and size";
        NewSeed: "New seed", key(Key::N), "Make another map, keeping any pinned sections";
        Pin: "Pin section", key(Key::P), "Keep the picked part's section on the next map, or let it go";
        StepBack: "Step back", key(Key::OpenBracket), "Show the solver one step earlier";
        StepOn: "Step on", key(Key::CloseBracket), "Show the solver one step later";
        Bake: "Bake into section…", None, "Add this whole map to the project as one section";
    }
    Menu::Own(WorkspaceKind::Range) => {
        Fire: "Fire", key(Key::F), "Fire the weapon at a scratch copy of the map";
        Restore: "Restore", key(Key::Backspace), "Put back everything that was shot";
        RaiseLine: "Raise line", key(Key::CloseBracket), "Move both ends of the shot up one voxel";
        LowerLine: "Lower line", key(Key::OpenBracket), "Move both ends of the shot down one voxel";
        SaveShot: "Save shot…", None, "Keep this shot and its result, so that a change to it becomes a problem";
    }
    Menu::Own(WorkspaceKind::Play) => {
        EndTurn: "End turn", key(Key::Enter), "Hand over to the other side";
        NextUnit: "Next unit", key(Key::N), "Select the next unit that is up";
        Pause: "Pause", key(Key::P), "Hold the playback, or let it run";
        Skip: "Skip", key(Key::End), "Jump to the present";
        PlayOn: "Play on from here", None, "Drop all that follows this moment, and fight on";
        Restart: "Restart", None, "Fight on this map again, with the project's rules as they are now";
        NextMission: "Next mission", None, "Take the survivors on to a newly generated map";
        Concede: "Concede", None, "Give the battle up";
    }
    Menu::Help => {
        Palette: "Find anything…", ctrl(Key::P), "Search the commands, tiles, sections and rules";
        Shortcuts: "Keys and mouse", key(Key::F1), "List the shortcuts";
    }
}

impl Entry {
    pub fn is_for(&self, space: WorkspaceKind) -> bool {
        !matches!(self.menu, Menu::Own(own) if own != space)
    }

    pub fn keys(&self, context: &egui::Context) -> String {
        self.shortcut.map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default()
    }
}

impl Command {
    pub fn entry(self) -> &'static Entry {
        &TABLE[self as usize]
    }

    /// The commands whose keys were pressed. A focused field or an open list keeps all keys but those of files.
    pub fn pressed(context: &egui::Context, space: WorkspaceKind, had_focus: bool) -> Vec<Self> {
        let is_typing = had_focus || egui::Popup::is_any_open(context);
        let is_heard =
            |entry: &Entry| entry.is_for(space) && (!is_typing || matches!(entry.menu, Menu::File | Menu::Help));
        let others = [(ctrl(Key::Y), Self::Redo), (key(Key::Plus), Self::ZoomIn), (ctrl(Key::K), Self::Palette)];
        let all = TABLE.iter().map(|entry| (entry.shortcut, entry.command)).chain(others);
        let heard = all.filter(|(_, command)| is_heard(command.entry()));
        let mut shortcuts: Vec<_> = heard.filter_map(|(shortcut, command)| Some((shortcut?, command))).collect();
        // egui lets Ctrl+Z match Ctrl+Shift+Z, so the longer ones go first.
        shortcuts.sort_by_key(|(shortcut, _)| !shortcut.modifiers.shift);
        let mut commands = Vec::new();
        context.input_mut(|input| {
            input.events.retain(|event| {
                let command = match *event {
                    Event::Key { key, modifiers, pressed: true, .. } => {
                        let matches = |keys: &KeyboardShortcut| {
                            keys.logical_key == key && modifiers.matches_logically(keys.modifiers)
                        };
                        shortcuts.iter().find(|(keys, _)| matches(keys)).map(|&(_, command)| command)
                    }
                    // The window system reports these three by their meaning, not by their keys.
                    Event::Cut => Some(Self::Cut),
                    Event::Copy => Some(Self::Copy),
                    Event::Paste(_) => Some(Self::Paste),
                    _ => None,
                };
                command.filter(|command| is_heard(command.entry())).map(|command| commands.push(command)).is_none()
            });
        });
        if !commands.is_empty() {
            egui::Popup::close_all(context);
        }
        commands
    }
}

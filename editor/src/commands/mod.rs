//! The one table behind menus, buttons, keys, the palette and the list of shortcuts.

mod icons;
mod keys;
mod run;

use std::sync::LazyLock;

use egui::{Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

use crate::tools::ToolId;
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
    /// In no menu or list: only a dialog or another command runs it.
    Unlisted,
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
            Self::Own(WorkspaceKind::Data) => "Data",
            Self::Own(WorkspaceKind::Mod) => "Mod",
            Self::Help => "Help",
            Self::Unlisted => "",
        }
    }
}

#[derive(Clone, Copy)]
pub struct CommandEntry {
    pub command: Command,
    pub menu: Menu,
    pub label: &'static str,
    pub icon: Option<Icon>,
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
        pub enum Command {
            $($($name,)*)*
            /// Chooses a drawing tool.
            Tool(ToolId),
        }

        const FIXED_ENTRIES: &[CommandEntry] = &[$($(
            CommandEntry { command: Command::$name, menu: $menu, label: $label, icon: icons::of(Command::$name), shortcut: $shortcut, tooltip: $tooltip },
        )*)*];
    };
}

commands! {
    Menu::File => {
        StartPage: "Start page", None, "Recent projects, and ways to begin";
        NewProject: "New project…", ctrl_shift(Key::N), "Start a project in a new folder";
        Open: "Open project…", ctrl(Key::O), "Open the project in another folder";
        Save: "Save", ctrl(Key::S), "Write the files that changed";
        SaveAs: "Save project as…", ctrl_shift(Key::S), "Write the whole project to a new folder";
        Reload: "Reload files", ctrl(Key::R), "Take in files changed by other programs, which also happens by itself";
        OpenMap: "Open map…", None, "Look at, shoot at or play a map file";
        SaveMap: "Save map…", None, "Write the map as it is shown to a JSON file";
        SavePicture: "Save picture…", None, "Write the whole map as it is shown to a PNG file";
        OpenBattle: "Open battle…", None, "Replay a saved battle, or play on from it";
        OpenLesson: "Open battle as a lesson…", None, "Play a saved battle again, with only its recorded moves accepted";
        SaveBattle: "Save battle…", None, "Write the battle so far to a JSON file";
        Quit: "Quit", ctrl(Key::Q), "Close the editor";
    }
    Menu::Import => {
        ImportArt: "Import art…", ctrl(Key::I), "Make tiles of PNG, Aseprite or MagicaVoxel files";
        Borrow: "Borrow trees and props…", ctrl_shift(Key::I), "Copy prefabs and tiles from the bundled world, which are free to ship";
        LevelHeight: "Level height…", None, "Draw levels as high as your own sprites do, so that they meet";
        ImportOpenxcom: "Open an OpenXcom mod…", None, "Make a project in which to edit the terrains, missions, craft and UFOs of a mod";
        InferSupports: "Infer supports", None, "Let imported tiles, which come in anchored, stand on each other and fall";
    }
    Menu::Export => {
        ExportProject: "Export the project…", None, "Write all that a game needs to generate and draw maps as it runs";
        ExportGame: "Export for a game…", None, "Write the map as a sprite atlas and JSON, with all the rules' data";
        ExportTiled: "Export to Tiled…", None, "Write the map as an isometric .tmx file, which Godot, Unity and Bevy import";
        ExportGltf: "Export to glTF…", None, "Write the map as a 3D scene, with collision meshes and markers";
        ExportVox: "Export to MagicaVoxel…", None, "Write the map's art as voxels";
        ExportOpenxcom: "Export an OpenXcom mod…", None, "Write the location in Generate as a terrain with its map script";
        SaveIntoMod: "Save into the mod…", None, "Write your edits into the mod that they came from";
        RestoreMod: "Take back a save into a mod…", None, "Put back the files that the last save into a mod replaced";
    }
    Menu::Edit => {
        Undo: "Undo", ctrl(Key::Z), "Take back the last edit";
        Redo: "Redo", ctrl_shift(Key::Z), "Make the edit again";
        New: "New…", ctrl(Key::N), "Add a tile, section, prefab or location";
        NewFamily: "New family…", ctrl_shift(Key::F), "Add all the tiles that one material gives";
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
        ShowData: "Data", key(Key::Num6), "Your game's entities, properties and tables, and the battle's weapons and units";
        ShowMod: "Mod", key(Key::Num7), "Browse the OpenXcom mod, and open more of it";
        Fight: "Play this map", key(Key::F5), "Fight on the map that is shown, or come back from the battle";
        TestFire: "Test-fire at this", key(Key::T), "Put the tile, prefab, section or map on the range";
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
        ToggleMarkers: "Entities", None, "Show the entities, with the landing zone, spawns and objectives";
        ToggleSidePanels: "Only the map", key(Key::F4), "Put the side panels away, or bring them back";
        ToggleProblems: "Problems", key(Key::F8), "List what is wrong with the project";
    }
    Menu::Own(WorkspaceKind::Tiles) => {
        FitShapes: "Fit shape to art", key(Key::F), "Give each selected tile the shape that suits its art best";
        DeriveDamage: "Add damaged stage", None, "Add the next of cracked, broken and rubble to the end of the chain";
        CompleteChains: "Add all stages", None, "Give each selected tile the damaged stages that it lacks";
        DeriveTile: "Make a tile like this…", None, "Add a tile that follows this one, and states only what differs";
        AddToSet: "Add to a set…", None, "Give one of the OpenXcom mod's sets a record for this tile";
    }
    Menu::Own(WorkspaceKind::Sections) => {
        ToggleCutaway: "Cutaway", key(Key::C), "Hide the levels above the one being drawn";
        ToggleTopDown: "Top-down", key(Key::G), "Look straight down, as on a plan";
        SelectAll: "Select all", ctrl(Key::A), "Select all that is not locked or hidden";
        Cut: "Cut", ctrl(Key::X), "Copy the selection and clear it";
        Copy: "Copy", ctrl(Key::C), "Copy the selection";
        Paste: "Paste", ctrl(Key::V), "Stamp what was copied, in any section";
        Clear: "Clear", key(Key::Delete), "Remove what is selected";
        MakePrefab: "Make prefab", key(Key::P), "Turn the selection into one thing that can be placed anywhere";
        EditInPlace: "Edit in place", key(Key::Enter), "Draw in the selected prefab, among its surroundings; every copy follows";
        LeavePrefab: "Leave the prefab", None, "Go back to what holds the prefab; Escape does so too";
        Explode: "Explode", ctrl(Key::B), "Turn the selected prefabs and buildings into plain parts";
        ExplodeTerrain: "Explode the terrain", None, "Turn all the painted and raised ground into plain parts, with the buildings on it";
        Shuffle: "Shuffle", key(Key::N), "Show another draw among the prefabs and their themes";
        ShowInMap: "Show a map with it", None, "Find a seed whose map has this section";
    }
    Menu::Own(WorkspaceKind::Generate) => {
        Generate: "Make map", key(Key::G), "Make the map for this location, seed and size";
        NewSeed: "New seed", key(Key::N), "Make another map, keeping any pinned sections";
        Pin: "Pin section", key(Key::P), "Keep the picked part's section on the next map, or let it go";
        StepBack: "Step back", key(Key::OpenBracket), "Show the solver one step earlier";
        StepOn: "Step on", key(Key::CloseBracket), "Show the solver one step later";
        Study: "Battles", key(Key::B), "Fight on this map many times, and draw the routes, the kills and the ground that mattered";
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
        NextTarget: "Next target", key(Key::Period), "Look at the next enemy in view";
        Attack: "Fire at it", key(Key::F), "Use the chosen order, or else the usual shot, on the marked enemy";
        Pause: "Pause", key(Key::P), "Hold the playback, or let it run";
        Skip: "Skip", key(Key::End), "Jump to the present";
        PlayOn: "Play on from here", None, "Drop all that follows this moment, and fight on";
        Restart: "Restart", None, "Fight on this map again, with the project's rules as they are now";
        NextMission: "Next mission", None, "Take the survivors on to a newly generated map";
        ShowMove: "Show me", key(Key::Slash), "Make the lesson's next move";
        LeaveLesson: "Play on freely", None, "Leave the lesson, and fight on from here";
        Concede: "Concede", None, "Give the battle up";
    }
    Menu::Help => {
        Palette: "Find anything…", ctrl(Key::P), "Search the commands, tiles, prefabs, sections and rules";
        Tutorial: "Tutorial", None, "Go from an empty project to a battle, step by step";
        ShortLesson: "A short lesson in battle", None, "Play a small battle, move by move";
        Shortcuts: "Keys and mouse", key(Key::F1), "List the shortcuts";
    }
    Menu::Unlisted => {
        DropBattle: "Drop the battle", None, "Go on with what was waiting for the unsaved battle";
    }
}

/// Every command, in the order of the menus. The tools open the Draw menu.
pub static TABLE: LazyLock<Vec<CommandEntry>> = LazyLock::new(|| {
    let draw_menu = FIXED_ENTRIES.iter().take_while(|entry| entry.menu != Menu::Own(WorkspaceKind::Sections)).count();
    let (before, after) = FIXED_ENTRIES.split_at(draw_menu);
    let tools: Vec<CommandEntry> = ToolId::ALL.iter().map(|&id| CommandEntry::for_tool(id)).collect();
    [before, &tools, after].concat()
});

impl CommandEntry {
    fn for_tool(id: ToolId) -> Self {
        let command = Command::Tool(id);
        match id.create().button() {
            Some(button) => Self {
                command,
                menu: Menu::Own(WorkspaceKind::Sections),
                label: button.label,
                icon: Some(button.icon),
                shortcut: button.key.and_then(key),
                tooltip: button.tooltip,
            },
            None => Self { command, menu: Menu::Unlisted, label: "", icon: None, shortcut: None, tooltip: "" },
        }
    }

    /// Whether the toolbar of Sections has it.
    pub fn is_tool(&self) -> bool {
        matches!(self.command, Command::Tool(_)) && self.menu != Menu::Unlisted
    }

    pub fn is_for(&self, space: WorkspaceKind) -> bool {
        !matches!(self.menu, Menu::Own(own) if own != space)
    }

    pub fn keys(&self, context: &egui::Context) -> String {
        self.shortcut.map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default()
    }
}

impl Command {
    /// Its position in [`TABLE`].
    pub fn index(self) -> usize {
        TABLE
            .iter()
            .position(|entry| entry.command == self)
            .expect("the table is made from the lists of commands and tools")
    }

    pub fn entry(self) -> &'static CommandEntry {
        &TABLE[self.index()]
    }
}

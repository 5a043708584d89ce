//! Map scripts: commands that lay a table's sections in order, with no backtracking, as OpenXcom's do.

mod compiled;
mod grid;
mod plan;
mod pool;
mod run;
mod stack;

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use compiled::CompiledScript;
pub(crate) use plan::BuildPlan;

use crate::location::{always, is_default, one};

/// What a command does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CommandKind {
    /// Draws one section and lays it where there is room.
    AddBlock,
    /// Draws and lays sections until one does not fit.
    FillArea,
    /// Lays a straight road across the whole map.
    AddLine,
    /// Reserves the landing zone.
    AddCraft,
    /// Reserves room for a `vessel` and lays it there.
    AddUfo,
    /// Cuts openings between the sections that are in place.
    DigTunnel,
    /// Succeeds if a section lies in the rectangles.
    CheckBlock,
    /// Takes sections up again.
    RemoveBlock,
    /// Changes the map's size, before anything is laid.
    Resize,
}

impl fmt::Display for CommandKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Which way a road or tunnel runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Course {
    /// North to south.
    Vertical,
    /// West to east.
    Horizontal,
    /// One of each.
    Both,
}

/// One step of a map script. Positions and sizes count modules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Command {
    /// What it does.
    #[serde(rename = "type")]
    pub action: CommandKind,
    /// A number above 0 under which its success is recorded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: u32,
    /// Labels that must have succeeded or, with a minus sign, failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conditionals: Vec<i32>,
    /// The percentage of maps on which it runs.
    #[serde(default = "always", skip_serializing_if = "equals::<_, 100>")]
    pub chance: u8,
    /// How many times it runs.
    #[serde(default = "one", skip_serializing_if = "equals::<_, 1>")]
    pub executions: u32,
    /// Where it acts: x, y, width and depth. For a tunnel, the first is the opening, in cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rects: Vec<[i32; 4]>,
    /// The footprint of the sections drawn from `groups`; one module if none. For `resize`, the map's, where 0 keeps a side.
    pub size: Option<[i32; 2]>,
    /// The levels that its stack fills. For `resize`, the map's.
    pub height: Option<u8>,
    /// The groups to draw from; if none, 0, or 1 under a craft or UFO.
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<i32>,
    /// Positions among the terrain's rows, to draw from in place of groups.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocks: Vec<i32>,
    /// The weight of each group or block; 1 where the list runs out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub freqs: Vec<u32>,
    /// How often each may be drawn; 0 is no limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_uses: Vec<u32>,
    /// The table's terrains to draw from, one at random for each execution. An empty name is the location's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terrain: Vec<String>,
    /// Which way a road or tunnel runs.
    pub direction: Option<Course>,
    /// The groups of a road's north-south pieces, east-west pieces and crossings, if not 3, 2 and 4.
    pub road_groups: Option<[i32; 3]>,
    /// The table's terrain whose sections are the craft or UFO.
    pub vessel: Option<String>,
    /// The group of that terrain's sections from which the vessel is drawn; with none, from them all.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub vessel_group: Option<i32>,
    /// Whether it is an error if a craft or UFO finds no room, or a road finds no piece.
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: bool,
    /// What a tunnel is cut with.
    pub tunnel: Option<Tunnel>,
    /// What is stacked on each section that it lays.
    #[serde(default, skip_serializing_if = "is_default")]
    pub vertical_levels: Vec<StackLevel>,
}

fn equals<T: Copy + Into<u32>, const USUAL: u32>(value: &T) -> bool {
    (*value).into() == USUAL
}

impl Command {
    /// The groups of north-south pieces, east-west pieces and crossings that roads usually have.
    pub const ROAD_GROUPS: [i32; 3] = [3, 2, 4];
    /// The most executions.
    pub const MAX_EXECUTIONS: u32 = 10_000;

    /// A command that always runs, once, on the whole map.
    pub fn new(action: CommandKind) -> Self {
        Self {
            action,
            label: 0,
            conditionals: Vec::new(),
            chance: 100,
            executions: 1,
            rects: Vec::new(),
            size: None,
            height: None,
            groups: Vec::new(),
            blocks: Vec::new(),
            freqs: Vec::new(),
            max_uses: Vec::new(),
            terrain: Vec::new(),
            direction: None,
            road_groups: None,
            vessel: None,
            vessel_group: None,
            required: false,
            tunnel: None,
            vertical_levels: Vec::new(),
        }
    }

    /// The names of the terrains that it draws from.
    pub fn terrains(&self) -> impl Iterator<Item = &String> {
        let stacked = self.vertical_levels.iter().filter_map(|level| level.terrain.as_ref());
        self.terrain.iter().chain(stacked).chain(&self.vessel)
    }

    /// The names of the tiles that it lays itself.
    pub fn tile_names(&self) -> impl Iterator<Item = &String> {
        let tiles = self.tunnel.iter().flat_map(|dug| [&dug.floor, &dug.west_wall, &dug.north_wall, &dug.corner]);
        tiles.flatten()
    }
}

/// The level of a tunnel, and the tiles that finish its openings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tunnel {
    /// The level that is cut.
    pub level: u8,
    /// Laid in each opening.
    pub floor: Option<String>,
    /// Lines an opening to the south.
    pub west_wall: Option<String>,
    /// Lines an opening to the east.
    pub north_wall: Option<String>,
    /// Closes the corner in the neighbouring section.
    pub corner: Option<String>,
}

/// What a level is for in a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum StackLevelKind {
    /// The lowest, used once.
    Ground,
    /// Used in turn with the others, while they fit.
    Middle,
    /// The highest, used once.
    Ceiling,
    /// A gap.
    Empty,
    /// Takes no height, so the next is laid over it.
    Decoration,
    /// Where the craft or UFO stands.
    Craft,
    /// Where the road runs.
    Line,
}

/// One kind of level in a stack of sections.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct StackLevel {
    /// What it is for in the stack.
    #[serde(rename = "type")]
    pub kind: StackLevelKind,
    /// As for a command.
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<i32>,
    /// As for a command.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocks: Vec<i32>,
    /// Its footprint, if not the command's.
    pub size: Option<[i32; 2]>,
    /// The levels that it takes, if not its section's.
    pub height: Option<u8>,
    /// How often one stack may use it; 0 is no limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_repeats: u32,
    /// Its terrain, if not the command's.
    pub terrain: Option<String>,
}

impl StackLevel {
    /// A level drawn from group 0.
    pub fn new(kind: StackLevelKind) -> Self {
        Self { kind, groups: Vec::new(), blocks: Vec::new(), size: None, height: None, max_repeats: 0, terrain: None }
    }
}

//! Stitches hand-made sections into missions by location tables and adjacency rules, checks that
//! they can be played, and explains why when they cannot be made. It touches no file, clock or window.

mod bake;
mod blend;
mod building;
mod deploy;
mod derived;
mod entities;
mod failure;
mod family;
mod field;
mod footprint;
mod generator;
mod kit;
mod layout;
mod location;
mod neighbours;
mod overlay;
mod prefab;
mod request;
mod routes;
mod scatter;
mod script;
mod section;
mod share_causes;
mod sketch;
mod stamp;
mod surround;
mod survey;
mod terrain;
mod theme;

#[doc(hidden)]
pub use bake::BakedMap;
#[doc(hidden)]
pub use blend::{BLEND_MARK, Blend};
#[doc(hidden)]
pub use building::{Building, BuildingRoom, Opening, Ridge, RoofForm, Stairs, WallKind};
#[doc(hidden)]
pub use derived::{Shortfall, ShortfallKind};
#[doc(hidden)]
pub use entities::{EntityNames, EntityPlacement, EntityQuota};
#[doc(hidden)]
pub use failure::Remedy;
pub use failure::{Conflict, Failure, Rejection, Verdict};
#[doc(hidden)]
pub use family::FamilyTiles;
pub use generator::{Generated, Generator, draw_location};
pub use kit::{Kit, Variety};
pub use layout::SolverStep;
#[doc(hidden)]
pub use location::{Aims, Enclosure, Measure, Patch, Path, Plan, PlanRegion, Relief, Requirement, Requirements};
pub use location::{
    Bias, Deployment, Entry, Field, Limit, Line, LineEnd, Location, LocationError, Overlay, Region, Scatter,
};
#[doc(hidden)]
pub use prefab::{
    PlacementProblem, PlacementProblemKind, PrefabKind, PrefabPlacement, PrefabResolver, ResolvedPlacements,
};
pub use request::{Cancel, Request};
pub use script::{Command, CommandKind, Course, StackLevel, StackLevelKind, Tunnel};
// Other names for the same types.
#[doc(hidden)]
pub use script::{CommandKind as Action, StackLevel as Storey, StackLevelKind as StoreyKind};
pub use section::{Choice, Edges, Section};
#[doc(hidden)]
pub use sketch::{CellBox, Clip, EntityOwner, Room, Selection, Sketch, SketchChanges, SketchPreview};
#[doc(hidden)]
pub use stamp::Variation;
#[doc(hidden)]
pub use survey::cover_density;
pub use survey::{Extreme, Range, Share, Survey, SurveyFailure};
#[doc(hidden)]
pub use terrain::{Column, Sculpt, Terrain};
#[doc(hidden)]
pub use theme::{REPAINT_MARK, Theme};

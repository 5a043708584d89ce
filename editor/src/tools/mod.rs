//! The drawing tools of the Sections workspace. A new tool is a file in this folder and a line in the list below.

mod area;
mod brush_options;
mod building_panel;
mod context;
mod family_list;
mod handles;
mod kind_list;
mod open_section;
mod selection;
mod stroke;
mod toolbox;

use egui::{Color32, Key, Ui};
use loftworks_assets::Catalogue;
use loftworks_mapgen::{Choice, PrefabPlacement};
use loftworks_render::Tint;
use loftworks_voxel::{Orient, Place, Slot};
use lucide_icons::Icon;

pub use self::context::{DrawingState, Hover, PickedBrush, ToolContext};
pub use self::handles::{handle_areas, paint_handles};
pub use self::open_section::{OpenSection, SectionSource};
pub use self::selection::only_placement;
pub use self::stroke::{CellEdge, ToolStroke};
pub use self::toolbox::Toolbox;
use crate::commands::Status;
use crate::context::WorkspaceContext;
use crate::viewport::MapPainter;

/// Declares each tool's module, and gives the tool an id.
macro_rules! tools {
    ($($id:ident: $module:ident::$tool:ident,)*) => {
        $(mod $module;)*

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ToolId { $($id,)* }

        impl ToolId {
            pub const ALL: &[Self] = &[$(Self::$id,)*];

            pub fn create(self) -> Box<dyn Tool> {
                match self { $(Self::$id => Box::<$module::$tool>::default(),)* }
            }
        }
    };
}

// In the order of the toolbar and the Draw menu.
tools! {
    Ground: ground::GroundTool,
    Height: height::HeightTool,
    Building: building::BuildingTool,
    Brush: brush::BrushTool,
    Line: line::LineTool,
    Rectangle: rectangle::RectangleTool,
    Fill: fill::FillTool,
    Eraser: eraser::EraserTool,
    Eyedropper: eyedropper::EyedropperTool,
    Select: select::SelectTool,
    Entity: entity::EntityTool,
    Routes: routes::RoutesTool,
    Edges: edges::EdgesTool,
    Paste: paste::PasteTool,
    Prefab: prefab::PrefabTool,
}

/// A preview of more parts is not shown, which keeps the frame short. A tool need not list more than one past it.
pub const MAX_PREVIEW_PARTS: usize = 400;

/// How the toolbar, the Draw menu, the palette and the list of keys offer a tool.
pub struct ToolButton {
    pub label: &'static str,
    pub icon: Icon,
    pub key: Option<Key>,
    pub tooltip: &'static str,
}

/// One way to work on a section with the pointer. All but the first two methods have a default.
pub trait Tool {
    /// None for a tool that only a command switches to.
    fn button(&self) -> Option<ToolButton>;

    /// The button has come up. Committing the section here makes the stroke one step of undo.
    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>);

    /// The button has gone down.
    fn press(&mut self, _stroke: &ToolStroke, _cx: &mut ToolContext<'_, '_>) {}

    /// Runs in every frame of a stroke, the first and the last too.
    fn drag(&mut self, _stroke: &ToolStroke, _cx: &mut ToolContext<'_, '_>) {}

    /// The parts that releasing the button would put in, which are shown as ghosts. It runs in every frame.
    fn preview(&self, _stroke: &ToolStroke, _cx: &ToolContext<'_, '_>) -> Vec<(Place, Choice)> {
        Vec::new()
    }

    /// The same for prefabs.
    fn preview_prefabs(&self, _stroke: &ToolStroke, _cx: &ToolContext<'_, '_>) -> Vec<PrefabPlacement> {
        Vec::new()
    }

    /// Outlines what the pointer or the stroke covers.
    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, _cx: &ToolContext<'_, '_>) {
        painter.plot(stroke.end.cell, [1, 1], Color32::WHITE, "");
    }

    /// What it shows for as long as it is chosen, wherever the pointer is.
    fn paint_over(&self, _painter: &MapPainter, _cx: &ToolContext<'_, '_>) {}

    /// The colour that it gives the part under the pointer.
    fn hover_tint(&self) -> Option<Tint> {
        None
    }

    /// The panel above the library.
    fn options(&mut self, ui: &mut Ui, state: &mut DrawingState, cx: &mut WorkspaceContext<'_>) {
        brush_options::show(ui, state, cx);
    }

    /// More of that panel, for a tool that fills it and changes the section from there.
    fn section_options(&mut self, _ui: &mut Ui, _cx: &mut ToolContext<'_, '_>) {}

    /// Whether a stroke goes up and down with the ground, and does not stay on the level where it began.
    fn follows_the_ground(&self) -> bool {
        false
    }

    /// Whether it works on the ground, whichever level is being drawn.
    fn draws_on_the_ground(&self) -> bool {
        false
    }

    /// Whether the cutaway is off when it is chosen.
    fn shows_roofs(&self) -> bool {
        false
    }

    /// Whether its options take the place of the library.
    fn fills_panel(&self) -> bool {
        false
    }

    /// Whether it works on the selection, which is dropped when any other tool is chosen.
    fn uses_selection(&self) -> bool {
        false
    }

    /// Offers it a tile for this slot that has become the brush. If it has no use for it, the Brush tool takes over.
    fn accept_tile(&mut self, _choice: &Choice, _slot: Slot) -> bool {
        false
    }

    /// Whether, with a wall for a brush, pointing at a standing wall means that wall and not the floor behind it.
    fn snaps_to_walls(&self) -> bool {
        false
    }

    /// Whether it has its own use for the right button, which otherwise erases.
    fn uses_right_button(&self) -> bool {
        false
    }

    /// Whether Turn and Mirror have something to work on.
    fn orient_status(&self, state: &DrawingState) -> Status {
        Status::when(state.brush.is_some(), "Choose a tile first")
    }

    /// Turn or Mirror was run.
    fn orient(&mut self, orient: Orient, cx: &mut ToolContext<'_, '_>) {
        cx.state.orient_brush(orient, cx.kit());
    }

    /// Lets go of whatever the project has lost.
    fn project_changed(&mut self, _catalogue: &Catalogue) {}
}

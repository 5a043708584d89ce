//! Selecting a box of cells, and moving, turning, copying and pasting what is in it.

use glam::IVec3;
use loftworks_mapgen::{CellBox, Clip};
use loftworks_voxel::{Cell, Orient};

use super::Sections;
use super::stroke::{Aim, Tool};
use crate::commands::Command;
use crate::context::WorkspaceContext;

/// The corner that puts a copy's middle on a cell.
pub fn centred(clip: &Clip, cell: Cell) -> Cell {
    cell + -(clip.block_at(cell).extent() - 1).with_z(0) / 2
}

impl Sections {
    /// A selection takes this level and all above it, as they stand on it; with Shift, this level alone.
    pub(super) fn dragged_box(&self, [start, end]: [Aim; 2]) -> CellBox {
        let plan = CellBox::between(start.cell, end.cell);
        let parts = self.sketch.iter().flat_map(|sketch| sketch.map().parts());
        let above =
            parts.map(|(place, _)| place.cell).filter(|cell| plan.contains(Cell::new(cell.x, cell.y, self.level)));
        let top = above.map(|cell| cell.z).max().unwrap_or(0).max(self.level);
        CellBox::between(start.cell, Cell::new(end.cell.x, end.cell.y, top))
    }

    /// Where a drag that began inside the selection takes it.
    pub(super) fn moved_selection(&self, [start, end]: [Aim; 2]) -> Option<CellBox> {
        let selection = self.selection.filter(|selection| selection.contains(start.cell) && start.cell != end.cell)?;
        self.kept_inside(selection.corner() + (end.cell.vector() - start.cell.vector()), selection.extent())
    }

    /// The nearest box that lies within the section, so that nothing is cut off.
    fn kept_inside(&self, corner: Cell, extent: IVec3) -> Option<CellBox> {
        let room = self.sketch.as_ref()?.map().size().vector() - extent;
        let corner = Cell::new(0, 0, 0) + corner.vector().min(room).max(IVec3::ZERO);
        (room.min_element() >= 0).then(|| CellBox::between(corner, corner + (extent - 1)))
    }

    pub(super) fn finish_selecting(&mut self, ends @ [start, end]: [Aim; 2], cx: &mut WorkspaceContext<'_>) {
        match self.moved_selection(ends) {
            Some(to) => self.shift(Orient::IDENTITY, to, "move", cx),
            None if cx.egui.input(|input| input.modifiers.shift) => {
                self.selection = Some(CellBox::between(start.cell, end.cell))
            }
            None => self.selection = Some(self.dragged_box(ends)),
        }
    }

    pub(super) fn orient_selection(&mut self, orient: Orient, cx: &mut WorkspaceContext<'_>) {
        let Some(from) = self.selection else { return };
        let extent = orient.extent(from.extent().truncate()).extend(from.extent().z);
        match self.kept_inside(from.corner() + (from.extent() - extent) / 2, extent) {
            Some(to) => self.shift(orient, to, if orient.mirrored() { "mirror" } else { "turn" }, cx),
            None => cx.report_error("Turned, the selection would not fit in the section"),
        }
    }

    fn shift(&mut self, orient: Orient, to: CellBox, verb: &str, cx: &mut WorkspaceContext<'_>) {
        let (kit, Some(sketch), Some(from)) = (cx.catalogue().kit(), &mut self.sketch, self.selection.replace(to))
        else {
            return;
        };
        let clip = sketch.copy(from).oriented(orient, kit);
        sketch.clear(from, kit);
        sketch.paste(&clip, to.corner(), kit);
        self.commit(cx, verb);
    }

    pub(super) fn paste(&mut self, cell: Cell, cx: &mut WorkspaceContext<'_>) {
        let Some(clip) = self.clipboard.clone() else { return };
        // The sketch must be tall enough for all of the copy.
        let level = std::mem::replace(&mut self.level, cell.z + clip.block_at(cell).extent().z);
        self.reload(cx);
        self.level = level;
        self.sketch.iter_mut().for_each(|sketch| sketch.paste(&clip, centred(&clip, cell), cx.catalogue().kit()));
        self.commit(cx, "paste");
    }

    pub(super) fn run_on_selection(&mut self, command: Command, cx: &mut WorkspaceContext<'_>) {
        let Some(sketch) = &mut self.sketch else { return };
        if let (Command::Copy | Command::Cut, Some(block)) = (command, self.selection) {
            self.clipboard = Some(sketch.copy(block));
            // The window system reports Ctrl+V only while its own clipboard holds text.
            cx.egui.copy_text(format!("{} cells of a section", block.extent().element_product()));
        }
        match (command, self.selection) {
            (Command::Cut | Command::Clear, Some(block)) => {
                sketch.clear(block, cx.catalogue().kit());
                self.commit(cx, "clear");
            }
            (Command::Paste, _) => (self.tool, self.selection) = (Tool::Paste, None),
            (Command::SelectAll, _) => {
                let origin = Cell::new(0, 0, 0);
                (self.tool, self.selection) =
                    (Tool::Select, Some(CellBox::between(origin, origin + (sketch.map().size().vector() - 1))));
            }
            (Command::Cancel, _) => self.selection = None,
            _ => {}
        }
    }
}

//! Paints a grid of voxels, in slices or in the isometric view: a tile's shape, or its coloured model.

mod iso;
mod slices;

use std::collections::HashSet;

use egui::{PointerButton, Response, Ui};
use glam::IVec3;
use loftworks_assets::Model;
use loftworks_voxel::{Orient, Shape};

/// None is an empty voxel.
pub type VoxelColour = Option<[u8; 3]>;

const SHAPE_COLOUR: [u8; 3] = [255, 181, 71];

#[derive(Clone, Copy)]
pub enum Grid<'a> {
    /// With the voxels that the art contradicts.
    Shape(Shape, Shape),
    Model(&'a Model),
}

impl Grid<'_> {
    fn size(self) -> IVec3 {
        if let Self::Model(_) = self { Model::SIZE } else { IVec3::splat(4) }
    }

    fn contains(self, voxel: IVec3) -> bool {
        voxel.cmpge(IVec3::ZERO).all() && voxel.cmplt(self.size()).all()
    }

    fn get(self, voxel: IVec3) -> VoxelColour {
        if !self.contains(voxel) {
            return None;
        }
        match self {
            Self::Shape(shape, _) if shape.contains(voxel) => Some(SHAPE_COLOUR),
            Self::Shape(..) => None,
            Self::Model(model) => model.colour(voxel),
        }
    }

    fn contradicts_art(self, voxel: IVec3) -> bool {
        matches!(self, Self::Shape(_, wrong) if wrong.contains(voxel))
    }
}

/// What the left button does to a model. The right one always erases, and Alt takes a colour.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum PaintMode {
    #[default]
    Add,
    Recolour,
    Erase,
}

/// A drag in progress.
struct VoxelStroke {
    /// What it lays down.
    colour: VoxelColour,
    /// The voxels that it has changed.
    voxels: HashSet<IVec3>,
}

pub struct VoxelPainter {
    pub colour: [u8; 3],
    pub mode: PaintMode,
    /// How the isometric view is turned.
    pub turn: Orient,
    stroke: Option<VoxelStroke>,
}

impl Default for VoxelPainter {
    fn default() -> Self {
        Self { colour: [176, 92, 64], mode: PaintMode::Add, turn: Orient::IDENTITY, stroke: None }
    }
}

impl VoxelPainter {
    /// The stroke that has just ended, so that it is one edit. Call it after drawing.
    pub fn finish(&mut self, ui: &Ui) -> Option<Vec<(IVec3, VoxelColour)>> {
        if ui.input(|input| input.pointer.any_down()) {
            return None;
        }
        let stroke = self.stroke.take()?;
        if stroke.voxels.is_empty() {
            return None;
        }
        let mut changes: Vec<_> = stroke.voxels.iter().map(|&voxel| (voxel, stroke.colour)).collect();
        changes.sort_by_key(|(voxel, _)| [voxel.z, voxel.y, voxel.x]);
        Some(changes)
    }

    /// The same for a shape, giving the new one.
    pub fn finish_shape(&mut self, ui: &Ui, mut shape: Shape) -> Option<Shape> {
        for (voxel, colour) in self.finish(ui)? {
            shape = shape.with(voxel, colour.is_some());
        }
        Some(shape)
    }

    /// A voxel with the stroke in progress over it.
    fn shown_colour(&self, grid: Grid<'_>, voxel: IVec3) -> VoxelColour {
        match &self.stroke {
            Some(stroke) if stroke.voxels.contains(&voxel) => stroke.colour,
            _ => grid.get(voxel),
        }
    }

    /// Does nothing if one has begun.
    fn begin_stroke(&mut self, grid: Grid<'_>, erases: bool) {
        if self.stroke.is_some() {
            return;
        }
        let colour = match grid {
            Grid::Shape(..) if !erases => Some(SHAPE_COLOUR),
            Grid::Model(_) if !erases && self.mode != PaintMode::Erase => Some(self.colour),
            _ => None,
        };
        self.stroke = Some(VoxelStroke { colour, voxels: HashSet::new() });
    }

    fn recolours(&self, grid: Grid<'_>) -> bool {
        matches!(grid, Grid::Model(_)) && self.mode == PaintMode::Recolour
    }

    fn paint_voxel(&mut self, grid: Grid<'_>, voxel: IVec3) {
        let old = grid.get(voxel);
        let can_change = grid.contains(voxel) && (old.is_some() || !self.recolours(grid));
        if let Some(stroke) = &mut self.stroke
            && can_change
            && stroke.colour != old
        {
            stroke.voxels.insert(voxel);
        }
    }
}

/// The button that is held on a control or has clicked it.
fn pressed_button(response: &Response) -> Option<PointerButton> {
    if !(response.is_pointer_button_down_on() || response.clicked() || response.secondary_clicked()) {
        return None;
    }
    let is_right = response.secondary_clicked() || response.ctx.input(|input| input.pointer.secondary_down());
    Some(if is_right { PointerButton::Secondary } else { PointerButton::Primary })
}

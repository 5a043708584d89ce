//! Paints a grid of voxels, in slices or in the isometric view: a tile's shape, or its coloured model.

mod iso;
mod slices;

use std::collections::HashMap;

use egui::Ui;
use glam::IVec3;
use loftworks_assets::Model;
use loftworks_voxel::{Orient, Shape};

/// None is an empty voxel.
pub type Ink = Option<[u8; 3]>;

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

    fn get(self, voxel: IVec3) -> Ink {
        match self {
            _ if !self.contains(voxel) => None,
            Self::Shape(shape, _) => shape.contains(voxel).then_some(SHAPE_COLOUR),
            Self::Model(model) => model.colour(voxel),
        }
    }

    fn is_doubted(self, voxel: IVec3) -> bool {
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

pub struct VoxelPainter {
    pub colour: [u8; 3],
    pub mode: PaintMode,
    /// How the isometric view is turned.
    pub turn: Orient,
    /// What the drag in progress lays down, and where it has been.
    ink: Option<Ink>,
    stroke: HashMap<IVec3, Ink>,
}

impl Default for VoxelPainter {
    fn default() -> Self {
        Self { colour: [176, 92, 64], mode: PaintMode::Add, turn: Orient::IDENTITY, ink: None, stroke: HashMap::new() }
    }
}

impl VoxelPainter {
    /// The stroke that has just ended, so that it is one edit. Call it after drawing.
    pub fn finish(&mut self, ui: &Ui) -> Option<Vec<(IVec3, Ink)>> {
        self.ink.take_if(|_| !ui.input(|input| input.pointer.any_down()))?;
        let mut stroke: Vec<_> = self.stroke.drain().collect();
        stroke.sort_by_key(|(voxel, _)| [voxel.z, voxel.y, voxel.x]);
        (!stroke.is_empty()).then_some(stroke)
    }

    /// The same for a shape, giving the new one.
    pub fn finish_shape(&mut self, ui: &Ui, shape: Shape) -> Option<Shape> {
        Some(self.finish(ui)?.into_iter().fold(shape, |shape, (voxel, ink)| shape.with(voxel, ink.is_some())))
    }

    fn shown(&self, grid: Grid<'_>, voxel: IVec3) -> Ink {
        self.stroke.get(&voxel).copied().unwrap_or_else(|| grid.get(voxel))
    }

    fn begin(&mut self, grid: Grid<'_>, erases: bool) {
        let (colour, mode) =
            if let Grid::Model(_) = grid { (self.colour, self.mode) } else { (SHAPE_COLOUR, PaintMode::Add) };
        self.ink.get_or_insert((!erases && mode != PaintMode::Erase).then_some(colour));
    }

    fn recolours(&self, grid: Grid<'_>) -> bool {
        matches!(grid, Grid::Model(_)) && self.mode == PaintMode::Recolour
    }

    fn dab(&mut self, grid: Grid<'_>, voxel: IVec3) {
        let is_open = grid.contains(voxel) && (grid.get(voxel).is_some() || !self.recolours(grid));
        if let Some(ink) = self.ink.filter(|&ink| is_open && ink != grid.get(voxel)) {
            self.stroke.insert(voxel, ink);
        }
    }
}

/// Whether a button is held on a control or has clicked it, and if so whether it is the right one.
fn press(response: &egui::Response) -> Option<bool> {
    let is_right = response.secondary_clicked() || response.ctx.input(|input| input.pointer.secondary_down());
    (response.is_pointer_button_down_on() || response.clicked() || response.secondary_clicked()).then_some(is_right)
}

//! The voxels that the painter works on.

use glam::IVec3;
use loftworks_assets::{Model, PrefabModel};
use loftworks_voxel::Shape;

pub const SHAPE_COLOUR: [u8; 3] = [255, 181, 71];

#[derive(Clone, Copy)]
pub enum Grid<'a> {
    /// With the voxels that the art contradicts.
    Shape(Shape, Shape),
    Model(&'a Model),
    Prefab(&'a PrefabModel),
}

impl Grid<'_> {
    pub fn size(self) -> IVec3 {
        match self {
            Self::Shape(..) => IVec3::splat(4),
            Self::Model(_) => Model::SIZE,
            Self::Prefab(prefab) => prefab.size,
        }
    }

    /// The art voxels in one of its own.
    pub fn voxel_size(self) -> IVec3 {
        if self.is_shape() { Model::BLOCK } else { IVec3::ONE }
    }

    pub fn is_shape(self) -> bool {
        matches!(self, Self::Shape(..))
    }

    pub fn contains(self, voxel: IVec3) -> bool {
        voxel.cmpge(IVec3::ZERO).all() && voxel.cmplt(self.size()).all()
    }

    /// None for an empty voxel.
    pub fn get(self, voxel: IVec3) -> Option<[u8; 3]> {
        match self {
            Self::Shape(shape, _) if self.contains(voxel) && shape.contains(voxel) => Some(SHAPE_COLOUR),
            Self::Shape(..) => None,
            Self::Model(model) => model.colour(voxel),
            Self::Prefab(prefab) => prefab.voxels.get(&voxel).map(|(colour, _)| *colour),
        }
    }

    /// In no order.
    pub fn filled(self) -> Vec<IVec3> {
        match self {
            Self::Shape(shape, _) => shape.voxels().collect(),
            Self::Model(model) => model.voxels().map(|(voxel, _)| voxel).collect(),
            Self::Prefab(prefab) => prefab.voxels.keys().copied().collect(),
        }
    }

    /// The voxels of a shape that the art contradicts.
    pub fn wrong(self) -> Shape {
        if let Self::Shape(_, wrong) = self { wrong } else { Shape::EMPTY }
    }

    pub fn contradicts_art(self, voxel: IVec3) -> bool {
        self.is_shape() && self.contains(voxel) && self.wrong().contains(voxel)
    }
}

//! One object of a scene, and how it is cut into cells.

use std::collections::{BTreeMap, HashSet};

use glam::IVec3;

use crate::model::{Model, Speck};

/// The positions among an object's voxels of those in each cell.
type ByCell = BTreeMap<[i32; 3], Vec<u32>>;

/// One model where the scene puts it, or the whole scene as one.
#[derive(Debug, Default)]
pub struct VoxObject {
    pub(super) name: Option<String>,
    /// The corners of the model's canvas, with y running south.
    pub(super) canvas: [IVec3; 2],
    pub(super) voxels: Vec<(IVec3, Speck)>,
    pub(super) is_later_frame: bool,
    /// By how far it is moved.
    pub(super) by_cell: elsa::sync::FrozenMap<IVec3, Box<ByCell>>,
}

impl VoxObject {
    /// Its name in the scene.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Whether it is only a later frame of the first object's animation.
    pub fn is_later_frame(&self) -> bool {
        self.is_later_frame
    }

    /// The canvas's point that lies on the north-west corner of cell 0,0,0. A canvas smaller than a cell is
    /// centred, unless it is a thin wall, which goes against the north or west side.
    fn origin(&self) -> IVec3 {
        let size = self.canvas[1] - self.canvas[0];
        let is_wall = size.x.min(size.y) <= Model::BLOCK.x && size.x.max(size.y) >= Model::SIZE.x;
        let spare = (Model::SIZE - size).max(IVec3::ZERO).with_z(0);
        self.canvas[0] - if is_wall { IVec3::ZERO } else { spare / 2 }
    }

    /// The move that centres what is drawn on as few cells as it needs. It is none where the canvas seems meant.
    pub fn tightening(&self) -> IVec3 {
        let origin = self.origin();
        let corners = self.voxels.iter().map(|(voxel, _)| [voxel - origin; 2]);
        let Some([low, last]) = corners.reduce(|[low, last], [voxel, _]| [low.min(voxel), last.max(voxel)]) else {
            return IVec3::ZERO;
        };
        let size = last - low + 1;
        let needed = (size + Model::SIZE - 1) / Model::SIZE;
        let taken = last.div_euclid(Model::SIZE) - low.div_euclid(Model::SIZE) + 1;
        let canvas = (self.canvas[1] - self.canvas[0]).truncate();
        let is_astray = canvas.max_element() > Model::SIZE.x && canvas % Model::SIZE.x != glam::IVec2::ZERO;
        if needed == taken && !(is_astray && needed == IVec3::ONE) {
            return IVec3::ZERO;
        }
        ((needed * Model::SIZE - size) / 2).with_z(0) - low
    }

    /// The percentage of the larger one's voxels that both have, in the same colour and place on their canvases.
    pub fn likeness(&self, other: &Self) -> usize {
        let own: HashSet<_> = self.voxels.iter().map(|(voxel, speck)| (voxel - self.canvas[0], speck.colour)).collect();
        let is_shared = |(voxel, speck): &&(IVec3, Speck)| own.contains(&(voxel - other.canvas[0], speck.colour));
        100 * other.voxels.iter().filter(is_shared).count() / self.voxels.len().max(other.voxels.len()).max(1)
    }

    /// Whether two lie in the same place in their scenes.
    pub fn is_where(&self, other: &Self) -> bool {
        self.canvas == other.canvas
    }

    /// What it has in each cell that it fills.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (IVec3, Model)> {
        self.cells_moved(IVec3::ZERO)
    }

    /// The same after a move.
    pub fn cells_moved(&self, shift: IVec3) -> impl ExactSizeIterator<Item = (IVec3, Model)> {
        self.sorted(shift).keys().map(move |&cell| (cell.into(), self.cut(cell.into(), shift)))
    }

    fn sorted(&self, shift: IVec3) -> &ByCell {
        if let Some(known) = self.by_cell.get(&shift) {
            return known;
        }
        let origin = self.origin() - shift;
        let mut cells = ByCell::new();
        for (index, (voxel, _)) in (0..).zip(&self.voxels) {
            cells.entry((voxel - origin).div_euclid(Model::SIZE).to_array()).or_default().push(index);
        }
        self.by_cell.insert(shift, Box::new(cells))
    }

    pub(super) fn cut(&self, cell: IVec3, shift: IVec3) -> Model {
        let corner = self.origin() - shift + cell * Model::SIZE;
        let mut model = Model::empty();
        for &index in self.sorted(shift).get(&cell.to_array()).into_iter().flatten() {
            let (voxel, speck) = self.voxels[index as usize];
            model.set(voxel - corner, Some(speck));
        }
        model
    }
}

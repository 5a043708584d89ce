//! A tile's 16x16x24 coloured voxels.

use glam::{I8Vec3, IVec3, Vec2, Vec3};
use loftworks_voxel::{Orient, Shape};

/// One filled art voxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Speck {
    pub colour: [u8; 3],
    /// The way that the surface which it is part of faces, in hundredths; 0 on flat faces.
    normal: I8Vec3,
    /// Whether it ignores the light.
    pub glows: bool,
}

impl Speck {
    pub fn new(colour: [u8; 3], normal: Vec3, glows: bool) -> Self {
        Self { colour, normal: (normal * 100.0).round().as_i8vec3(), glows }
    }

    pub fn normal(self) -> Vec3 {
        self.normal.as_vec3() / 100.0
    }

    pub fn is_flat(self) -> bool {
        self.normal == I8Vec3::ZERO
    }
}

/// A tile's art as coloured voxels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Model(Vec<Option<Speck>>);

impl Model {
    /// A cell's extent in art voxels.
    pub const SIZE: IVec3 = IVec3::new(16, 16, 24);

    /// A model with nothing in it.
    pub fn empty() -> Self {
        Self(vec![None; Self::SIZE.element_product() as usize])
    }

    /// Neighbouring blocks differ a little, so that they can be counted.
    pub(super) fn from_shape(shape: Shape, colour: [u8; 3]) -> Self {
        let mut model = Self::empty();
        for block in shape.voxels() {
            let colour = colour.map(|channel| if block.element_sum() % 2 == 0 { channel } else { channel / 5 * 4 });
            for voxel in Self::voxels_in(block) {
                model.paint(voxel, Some(colour));
            }
        }
        model
    }

    /// The colour of a voxel, if it is filled.
    pub fn colour(&self, voxel: IVec3) -> Option<[u8; 3]> {
        self.get(voxel).map(|speck| speck.colour)
    }

    /// Whether a voxel gives its own light.
    #[doc(hidden)]
    pub fn glows(&self, voxel: IVec3) -> bool {
        self.get(voxel).is_some_and(|speck| speck.glows)
    }

    /// Fills a voxel with a flat colour, or clears it. One outside the cell is ignored.
    pub fn paint(&mut self, voxel: IVec3, colour: Option<[u8; 3]>) {
        self.set(voxel, colour.map(|colour| Speck::new(colour, Vec3::ZERO, false)));
    }

    /// Fills a voxel with a colour that ignores the light.
    #[doc(hidden)]
    pub fn light(&mut self, voxel: IVec3, colour: [u8; 3]) {
        self.set(voxel, Some(Speck::new(colour, Vec3::ZERO, true)));
    }

    fn index(voxel: IVec3) -> Option<usize> {
        if voxel.as_uvec3().cmpge(Self::SIZE.as_uvec3()).any() {
            return None;
        }
        Some(((voxel.z * Self::SIZE.y + voxel.y) * Self::SIZE.x + voxel.x) as usize)
    }

    pub(super) fn get(&self, voxel: IVec3) -> Option<Speck> {
        self.0[Self::index(voxel)?]
    }

    pub(super) fn set(&mut self, voxel: IVec3, speck: Option<Speck>) {
        if let Some(index) = Self::index(voxel) {
            self.0[index] = speck;
        }
    }

    /// The voxels of the cell from `low` up to but not including `high`.
    pub fn voxels_between(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
        let low = low.max(IVec3::ZERO);
        let high = high.min(Self::SIZE);
        (low.z..high.z)
            .flat_map(move |z| (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| IVec3::new(x, y, z))))
    }

    pub(super) fn voxels_in(block: IVec3) -> impl Iterator<Item = IVec3> {
        Self::voxels_between(block * Self::BLOCK, (block + 1) * Self::BLOCK)
    }

    pub(super) fn specks(&self) -> impl Iterator<Item = (IVec3, Speck)> {
        let voxel = |index: i32| {
            IVec3::new(index % Self::SIZE.x, index / Self::SIZE.x % Self::SIZE.y, index / (Self::SIZE.x * Self::SIZE.y))
        };
        (0..).zip(&self.0).filter_map(move |(index, speck)| speck.map(|speck| (voxel(index), speck)))
    }

    /// The filled voxels, each with its colour.
    pub fn voxels(&self) -> impl Iterator<Item = (IVec3, [u8; 3])> {
        self.specks().map(|(voxel, speck)| (voxel, speck.colour))
    }

    /// The height above which it is empty.
    pub(super) fn top(&self) -> i32 {
        self.0.iter().rposition(Option::is_some).map_or(0, |index| index as i32 / (Self::SIZE.x * Self::SIZE.y) + 1)
    }

    /// Each voxel takes the one that lands nearest, or failing that one that lands a little off, so that thin parts stay whole.
    pub(super) fn turned_an_eighth(&self) -> Self {
        let middle = Self::SIZE.truncate().as_vec2() / 2.0;
        let turn = Vec2::splat(std::f32::consts::FRAC_1_SQRT_2);
        let mut turned = Self::empty();
        for voxel in Self::voxels_between(IVec3::ZERO, Self::SIZE) {
            let source = |nudge: Vec2| {
                let from =
                    (turn * Vec2::new(1.0, -1.0)).rotate(voxel.truncate().as_vec2() + 0.5 + nudge - middle) + middle;
                self.get(from.floor().as_ivec2().extend(voxel.z))
            };
            let speck = [Vec2::ZERO, Vec2::splat(0.25), Vec2::splat(-0.25)].into_iter().find_map(source);
            let normal = |speck: Speck| turn.rotate(speck.normal().truncate()).extend(speck.normal().z);
            turned.set(voxel, speck.map(|speck| Speck::new(speck.colour, normal(speck), speck.glows)));
        }
        turned
    }

    /// The model turned or mirrored within its cell.
    pub fn turned(&self, orient: Orient) -> Self {
        let mut turned = Self::empty();
        for (voxel, speck) in self.specks() {
            let normal = orient.vector(speck.normal.as_ivec3()).as_i8vec3();
            turned.set(orient.square(voxel, Self::SIZE.truncate()), Some(Speck { normal, ..speck }));
        }
        turned
    }
}

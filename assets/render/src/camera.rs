//! Where things land on the screen.

use glam::{IVec2, IVec3, Vec2, Vec3};
use loftworks_assets::{Art, LevelHeight, Model, Sprite};
use loftworks_voxel::{Cell, Orient, Point, Size};

/// A block of pixels, from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The top left pixel.
    pub min: IVec2,
    /// Just past the bottom right pixel.
    pub max: IVec2,
}

impl Rect {
    /// The block with this corner and size.
    pub fn at(min: IVec2, size: IVec2) -> Self {
        Self { min, max: min + size }
    }

    /// Width and height.
    pub fn size(self) -> IVec2 {
        self.max - self.min
    }

    /// Whether two blocks share a pixel.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    pub(crate) fn contains(self, pixel: IVec2) -> bool {
        self.overlaps(Self::at(pixel, IVec2::ONE))
    }
}

/// How a map is looked at. Pixel 0,0 is the far corner of the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Camera {
    /// How the map is turned before it is drawn.
    pub turn: Orient,
    /// Pixels for each art voxel, 1 to 8.
    pub zoom: u8,
    /// The highest level drawn.
    pub top_level: i32,
    /// Whether it looks straight down, with pixel 0,0 at the top left.
    #[doc(hidden)]
    pub is_top_down: bool,
    /// A scene gives it that of its project.
    #[doc(hidden)]
    pub level_height: LevelHeight,
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(Orient::IDENTITY, 1)
    }
}

impl Camera {
    /// One that shows every level.
    pub const fn new(turn: Orient, zoom: u8) -> Self {
        Self { turn, zoom, top_level: Size::MAX_LEVELS, is_top_down: false, level_height: LevelHeight::USUAL }
    }

    /// The same with the levels above this one cut away.
    #[must_use]
    pub const fn up_to(self, top_level: i32) -> Self {
        Self { top_level, ..self }
    }

    /// The pixels that a map can cover.
    pub fn bounds(self, size: Size) -> Rect {
        let extent = self.extent(size);
        if self.is_top_down {
            return Rect::at(IVec2::ZERO, extent * self.cell_frame());
        }
        let top = self.rise() * (size.levels() - 1) + self.rise().max(Model::SIZE.z * self.scale());
        Rect {
            min: IVec2::new(-16 * extent.y * self.scale(), -top),
            max: IVec2::new(16 * extent.x, 8 * extent.element_sum()) * self.scale(),
        }
    }

    /// The pixels that one cell's sprites can cover.
    pub fn cell_bounds(self, size: Size, cell: Cell) -> Rect {
        Rect::at(self.sprite_corner(self.turn.square(cell.vector(), size.vector().truncate())), self.cell_frame())
    }

    /// The pixels that can change with one cell's parts, shadows included.
    pub fn shaded_bounds(self, size: Size, cell: Cell) -> Rect {
        let own = self.cell_bounds(size, cell);
        if self.is_top_down {
            return own;
        }
        let margin = 8;
        // A shadow reaches as far to the right as its caster is high, and as far down as the ground.
        let reach = IVec2::new((cell.z + 1) * Model::SIZE.z, cell.z * (Model::SIZE.z + self.level_height.headroom()));
        Rect { min: own.min - margin * self.scale(), max: own.max + (reach + margin) * self.scale() }
    }

    /// Where a point of the world lands.
    pub fn project(self, size: Size, point: Point) -> Vec2 {
        let Vec3 { x, y, z } = self.turned(size, point).as_vec3() / Cell::ART_VOXEL as f32;
        let unzoomed =
            if self.is_top_down { Vec2::new(x, y) } else { Vec2::new(x - y, (x + y) / 2.0 - z * self.stretch()) };
        unzoomed * self.scale() as f32
    }

    /// The point at a height, in world units, that lands on a pixel.
    pub fn unproject(self, size: Size, pixel: Vec2, height: i32) -> Point {
        let screen = pixel / self.scale() as f32 * Cell::ART_VOXEL as f32;
        let half_sum = screen.y + height as f32 * self.stretch();
        let slanted = Vec2::new(half_sum + screen.x / 2.0, half_sum - screen.x / 2.0);
        let turned = if self.is_top_down { screen } else { slanted }.round().as_ivec2().extend(height);
        self.turn.inverse().point(turned, self.extent(size) * Cell::UNITS.truncate()).into()
    }

    pub(crate) fn scale(self) -> i32 {
        self.zoom.clamp(1, Sprite::MAX_ZOOM).into()
    }

    /// The pixels between one level and the next.
    pub(crate) fn rise(self) -> i32 {
        self.level_height.rise(self.scale())
    }

    fn stretch(self) -> f32 {
        self.level_height.stretch(self.scale())
    }

    /// The size of a cell's sprites.
    pub(crate) fn cell_frame(self) -> IVec2 {
        self.scale() * if self.is_top_down { Model::SIZE.truncate() } else { Sprite::SIZE }
    }

    /// Some art as it sees it, given the orientation after its own turn.
    pub(crate) fn sprite(self, art: &Art, orient: Orient) -> &Sprite {
        if self.is_top_down {
            art.sprite_from_above(orient, self.zoom)
        } else {
            art.sprite_at(orient, self.zoom, self.level_height)
        }
    }

    /// How much each axis counts towards nearness.
    pub(crate) fn nearness_weights(self) -> IVec3 {
        if self.is_top_down { IVec3::Z } else { IVec3::ONE }
    }

    /// A point of the world after turning, in world units.
    pub(crate) fn turned(self, size: Size, point: Point) -> IVec3 {
        self.turn.point(point.vector(), (size.vector() * Cell::UNITS).truncate())
    }

    /// The map's width and depth after turning.
    pub(crate) fn extent(self, size: Size) -> IVec2 {
        self.turn.extent(size.vector().truncate())
    }

    /// The top left pixel of the sprites of a cell, given after turning.
    pub(crate) fn sprite_corner(self, turned: IVec3) -> IVec2 {
        let IVec3 { x, y, .. } = turned * Model::SIZE;
        if self.is_top_down {
            return IVec2::new(x, y) * self.scale();
        }
        (IVec2::new(x - y, (x + y) / 2) - Sprite::ORIGIN) * self.scale() - IVec2::Y * turned.z * self.rise()
    }
}

//! Cuts a sprite that is larger than a cell into the tiles of one whole prefab.
//!
//! The cells on the two near faces share the picture out between them, in strips half a cell wide and bands a level
//! high, so that what stands beside or behind it is painted in the right order.

use glam::{IVec2, IVec3, Vec2, Vec3};
use loftworks_assets::{Bulk, Cut, Sheet};
use loftworks_mapgen::{CellBox, Choice, PrefabKind, Section};
use loftworks_voxel::{Cell, Orient, Shape, Slot};
use toml_edit::{Array, InlineTable};

use super::sheet::pair;
use super::tiles::{NewArt, NewTiles};

/// A level's height, as a share of a cell's width.
const LEVEL: f32 = 0.75;

pub(super) struct LargeSprite<'a> {
    sheet: &'a Sheet,
    file: &'a str,
    /// The top left pixel of the unturned sprite.
    corner: IVec2,
    /// The quarter turns and top left pixels of the others.
    facings: Vec<(u8, IVec2)>,
    /// Its anchor is in the middle of the nearest cell.
    cut: Cut,
    /// The cells along each side.
    side: i32,
    levels: i32,
}

/// Part of a sprite, in the sprite's own pixels.
struct Piece {
    low: IVec2,
    high: IVec2,
    /// The middle of its cell's floor.
    anchor: IVec2,
}

impl<'a> LargeSprite<'a> {
    /// None if what is drawn fits in about one cell.
    pub fn new(sheet: &'a Sheet, file: &'a str, corner: IVec2, facings: Vec<(u8, IVec2)>, cut: Cut) -> Option<Self> {
        let mut sprite = Self { sheet, file, corner, facings, cut, side: 1, levels: 1 };
        let (low, high) = sprite.filled_box(IVec2::ZERO, cut.size, corner)?;
        let cell_width = cut.cell_width as f32;
        sprite.side = (((high.x - low.x) as f32 / cell_width).round() as i32).max(1);
        // The far corner of its top is the highest point of the picture.
        let ground_depth = (2 * sprite.side - 1) as f32 / 4.0;
        let height = (cut.anchor.y - low.y) as f32 / cell_width - ground_depth;
        sprite.levels = ((height / LEVEL).round() as i32).max(1);
        if sprite.side > 1 || sprite.levels > 1 { Some(sprite) } else { None }
    }

    fn alpha(&self, pixel: IVec2, corner: IVec2) -> u8 {
        if pixel.min_element() < 0 || pixel.cmpge(self.cut.size).any() {
            return 0;
        }
        let on_sheet = corner + pixel;
        self.sheet.rgba()[(on_sheet.y * self.sheet.size().x + on_sheet.x) as usize * 4 + 3]
    }

    /// The corners of what is drawn in part of a sprite.
    fn filled_box(&self, low: IVec2, high: IVec2, corner: IVec2) -> Option<(IVec2, IVec2)> {
        let pixels = (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| IVec2::new(x, y)));
        let filled = pixels.filter(|&pixel| self.alpha(pixel, corner) > 0).map(|pixel| (pixel, pixel + 1));
        filled.reduce(|(low, high), (start, end)| (low.min(start), high.max(end)))
    }

    /// Where a point lands, given in cells from the prefab's lowest north-west corner.
    fn pixel_of(&self, point: Vec3) -> IVec2 {
        let Vec3 { x, y, z } = point - Vec2::splat(self.side as f32 - 0.5).extend(0.0);
        let offset = Vec2::new((x - y) / 2.0, (x + y) / 4.0 - z * LEVEL) * self.cut.cell_width as f32;
        self.cut.anchor + offset.round().as_ivec2()
    }

    /// The voxels that the sprite could be a picture of, if it is the same from all four sides.
    fn shape_of(&self, cell: IVec3) -> Shape {
        let plan = IVec2::splat(4 * self.side);
        let is_covered = |voxel: IVec3| self.alpha(self.pixel_of((voxel.as_vec3() + 0.5) / 4.0), self.corner) >= 128;
        let is_solid = |local: &IVec3| (0..4).all(|turn| is_covered(Orient::turn(turn).square(cell * 4 + local, plan)));
        Shape::FULL.voxels().filter(is_solid).collect()
    }

    /// A cell that is behind the others shows one pixel, which they paint over.
    fn piece_of(&self, cell: IVec3) -> Piece {
        let last = self.side - 1;
        let anchor = self.pixel_of(cell.as_vec3() + Vec3::new(0.5, 0.5, 0.0));
        if cell.x < last && cell.y < last {
            let low = anchor.clamp(IVec2::ZERO, self.cut.size - 1);
            return Piece { low, high: low + 1, anchor };
        }
        let column = |step: i32| self.pixel_of(cell.as_vec3() + Vec3::new(0.5 + step as f32, 0.5, 0.0)).x;
        let row = |level: i32| self.pixel_of(cell.with_z(level).as_vec3() + Vec3::new(0.75, 0.75, 0.0)).y;
        let mut low = IVec2::new(column(if cell.y == last { -1 } else { 0 }), row(cell.z + 1));
        let mut high = IVec2::new(column(if cell.x == last { 1 } else { 0 }), row(cell.z));
        // The outermost take whatever hangs over.
        if cell.x == 0 && cell.y == last {
            low.x = 0;
        }
        if cell.y == 0 && cell.x == last {
            high.x = self.cut.size.x;
        }
        if cell.z == self.levels - 1 {
            low.y = 0;
        }
        if cell.z == 0 {
            high.y = self.cut.size.y;
        }
        let low = low.clamp(IVec2::ZERO, self.cut.size - 1);
        Piece { low, high: high.clamp(low + 1, self.cut.size), anchor }
    }

    fn entry_of(&self, cell: IVec3) -> InlineTable {
        let add_piece = |entry: &mut InlineTable, piece: Piece, corner: IVec2| {
            entry.insert("at", pair(corner + piece.low));
            entry.insert("size", pair(piece.high - piece.low));
            entry.insert("anchor", pair(piece.anchor - piece.low));
        };
        let mut entry = InlineTable::from_iter([("file", self.file)]);
        add_piece(&mut entry, self.piece_of(cell), self.corner);
        entry.insert("cell_width", i64::from(self.cut.cell_width).into());
        let mut facings = Array::new();
        for &(turn, corner) in &self.facings {
            let mut facing = InlineTable::from_iter([("turn", i64::from(turn))]);
            add_piece(&mut facing, self.piece_of(Orient::turn(turn).square(cell, IVec2::splat(self.side))), corner);
            facings.push(facing);
        }
        if !facings.is_empty() {
            entry.insert("facings", facings.into());
        }
        entry
    }

    /// Adds a tile for each cell in which anything is drawn or solid.
    pub fn into_prefab(self, name: &str, tiles: &mut NewTiles<'_>) -> Section {
        let mut prefab = Section::new(name, [self.side; 2]);
        prefab.prefab = Some(PrefabKind::Whole { health: None });
        for cell in
            CellBox::between(Cell::new(0, 0, 0), Cell::new(self.side - 1, self.side - 1, self.levels - 1)).cells()
        {
            let shape = self.shape_of(cell.vector());
            let is_drawn = [(0, self.corner)].iter().chain(&self.facings).any(|&(turn, corner)| {
                let piece = self.piece_of(Orient::turn(turn).square(cell.vector(), IVec2::splat(self.side)));
                self.filled_box(piece.low, piece.high, corner).is_some()
            });
            if !is_drawn && shape.is_empty() {
                continue;
            }
            let stem = format!("{name}_{}_{}_{}", cell.x, cell.y, cell.z);
            let tile =
                tiles.add(&stem, Slot::Object, &Bulk::of_shape(shape), NewArt::Sprite(self.entry_of(cell.vector())));
            tiles.make_fragment(&tile, Some(self.side - 1));
            prefab.put(cell.at(Slot::Object), Choice::tile(tile));
        }
        prefab
    }
}

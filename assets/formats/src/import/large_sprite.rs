//! Cuts a sprite that is larger than a cell into the tiles of one whole prefab.
//!
//! The cells on the two near faces share the picture out between them, in strips half a cell wide and bands a level
//! high, so that what stands beside or behind it is painted in the right order.

use glam::{IVec2, IVec3, Vec2, Vec3};
use loftworks_assets::{Bulk, Cut, LevelHeight};
use loftworks_mapgen::{CellBox, Choice, PrefabKind, Section};
use loftworks_voxel::{Cell, Orient, Shape, Size, Slot};
use toml_edit::{Array, InlineTable};

use super::pictures::Picture;
use super::sheet::pair;
use super::sprite_tiles::sheet_entry;
use super::sprites::Frame;
use super::tiles::{NewArt, NewTiles};

/// The share of a level by which a sprite may stick out of its top one.
const OVERHANG: f32 = 0.3;

pub(super) struct LargeSprite<'a> {
    pictures: &'a [Picture],
    files: &'a [String],
    /// For each quarter turn. One that the pictures lack is the unturned one, so that the pieces still join up.
    frames: [&'a Frame; 4],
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
    pub fn new(pictures: &'a [Picture], files: &'a [String], frames: &'a [Frame]) -> Option<Self> {
        let cut = frames[0].cut;
        let frames =
            [0, 1, 2, 3].map(|turn| frames.iter().find(|one| one.turn == turn && one.cut == cut).unwrap_or(&frames[0]));
        let mut sprite = Self { pictures, files, frames, cut, side: 1, levels: 1 };
        let (low, high) = sprite.filled_box(IVec2::ZERO, cut.size, frames[0])?;
        let cell_width = cut.cell_width as f32;
        sprite.side = (((high.x - low.x) as f32 / cell_width).round() as i32).max(1);
        // The far corner of its top is the highest point of the picture.
        let ground_depth = (2 * sprite.side - 1) as f32 / 4.0;
        let height = (cut.anchor.y - low.y) as f32 / cell_width - ground_depth;
        sprite.levels = ((height / sprite.level() - OVERHANG).ceil() as i32).clamp(1, Size::MAX_LEVELS);
        if sprite.side > 1 || sprite.levels > 1 { Some(sprite) } else { None }
    }

    /// A level's height, as a share of a cell's width.
    fn level(&self) -> f32 {
        self.cut.level.at_width(LevelHeight::CELL_WIDTH) as f32 / LevelHeight::CELL_WIDTH as f32
    }

    fn alpha(&self, pixel: IVec2, frame: &Frame) -> u8 {
        if pixel.min_element() < 0 || pixel.cmpge(self.cut.size).any() {
            return 0;
        }
        self.pictures[frame.picture].sheet.pixel(frame.at + pixel, self.cut.key)[3]
    }

    /// The corners of what is drawn in part of a sprite.
    fn filled_box(&self, low: IVec2, high: IVec2, frame: &Frame) -> Option<(IVec2, IVec2)> {
        let pixels = (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| IVec2::new(x, y)));
        let filled = pixels.filter(|&pixel| self.alpha(pixel, frame) > 0).map(|pixel| (pixel, pixel + 1));
        filled.reduce(|(low, high), (start, end)| (low.min(start), high.max(end)))
    }

    /// Where a point lands, given in cells from the prefab's lowest north-west corner.
    fn pixel_of(&self, point: Vec3) -> IVec2 {
        let Vec3 { x, y, z } = point - Vec2::splat(self.side as f32 - 0.5).extend(0.0);
        let offset = Vec2::new((x - y) / 2.0, (x + y) / 4.0 - z * self.level()) * self.cut.cell_width as f32;
        self.cut.anchor + offset.round().as_ivec2()
    }

    /// The voxels that the sprite could be a picture of, if it is the same from all four sides.
    fn shape_of(&self, cell: IVec3) -> Shape {
        let plan = IVec2::splat(4 * self.side);
        let is_covered = |voxel: IVec3| self.alpha(self.pixel_of((voxel.as_vec3() + 0.5) / 4.0), self.frames[0]) >= 128;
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
        let file = |frame: &Frame| self.files[frame.picture].as_str();
        let mut entry = sheet_entry(file(self.frames[0]), self.cut);
        add_piece(&mut entry, self.piece_of(cell), self.frames[0].at);
        let mut facings = Array::new();
        for (turn, frame) in (0..).zip(self.frames).skip(1) {
            let mut facing = InlineTable::from_iter([("turn", i64::from(turn))]);
            if file(frame) != file(self.frames[0]) {
                facing.insert("file", file(frame).into());
            }
            add_piece(&mut facing, self.piece_of(Orient::turn(turn).square(cell, IVec2::splat(self.side))), frame.at);
            facings.push(facing);
        }
        entry.insert("facings", facings.into());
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
            let is_drawn = (0..).zip(self.frames).any(|(turn, frame)| {
                let piece = self.piece_of(Orient::turn(turn).square(cell.vector(), IVec2::splat(self.side)));
                self.filled_box(piece.low, piece.high, frame).is_some()
            });
            if !is_drawn && shape.is_empty() {
                continue;
            }
            let stem = format!("{name}_{}_{}_{}", cell.x, cell.y, cell.z);
            let tile =
                tiles.add(&stem, Slot::Object, &Bulk::of_shape(shape), NewArt::Sprite(self.entry_of(cell.vector())));
            tiles.make_fragment(&tile, self.side - 1);
            prefab.put(cell.at(Slot::Object), Choice::tile(tile));
        }
        prefab
    }
}

//! A map with its art and a camera, drawn to any block of pixels.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{IVec2, IVec3};
use loftworks_assets::{Art, Model, Sprite};
use loftworks_voxel::{Cell, Map, Orient, Place, Shape, Slot, TileId};
use rayon::prelude::*;

use crate::{Camera, Decoration, Figure, Looks, Picture, PictureError, Raster, Rect, shadow};

/// The side of the blocks in which a whole picture is drawn: small enough for their buffers to stay in the cache.
const BLOCK: i32 = 256;
const SHAPE_STRENGTH: u8 = 200;

/// A colour mixed into a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tint {
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// From 0, none, to 255, only this colour.
    pub strength: u8,
}

impl Tint {
    /// So much of a colour.
    pub const fn new(colour: [u8; 3], strength: u8) -> Self {
        Self { colour, strength }
    }
}

/// A part as the camera sees it.
#[derive(Clone, Copy)]
pub(crate) struct SeenPart {
    pub place: Place,
    pub tile: TileId,
    /// Its own orientation, and then the camera's turn.
    pub orient: Orient,
}

/// Everything that decides the pixels.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Scene<'a> {
    /// What is drawn.
    pub map: &'a Map,
    /// The looks of that map's tiles.
    pub looks: &'a Looks,
    /// From where.
    pub camera: Camera,
    /// Whether parts shade each other.
    pub shadows: bool,
    /// Whether shapes are shown over the art.
    pub shapes: bool,
    /// Whether the walls on the near sides of their cells are drawn.
    pub near_walls: bool,
    /// What stands among the parts.
    pub figures: &'a [Figure],
    /// Colours to mix into some parts.
    pub tints: Option<&'a (dyn Fn(Place) -> Option<Tint> + Sync)>,
    /// Which parts are left out.
    #[doc(hidden)]
    pub is_hidden: Option<&'a (dyn Fn(Place) -> bool + Sync)>,
    /// They must have been made for its camera.
    #[doc(hidden)]
    pub decorations: &'a [Decoration],
}

impl<'a> Scene<'a> {
    /// The plain art of a map.
    pub fn new(map: &'a Map, looks: &'a Looks, camera: Camera) -> Self {
        Self {
            map,
            looks,
            camera: Camera { level_height: looks.level_height(), ..camera },
            shadows: false,
            shapes: false,
            near_walls: true,
            figures: &[],
            tints: None,
            is_hidden: None,
            decorations: &[],
        }
    }

    /// Draws one block of pixels. Blocks drawn apart join up exactly.
    pub fn draw(&self, rect: Rect) -> Raster {
        let mut raster = self.paint(rect, &self.looks.art, |_| true);
        if self.shadows && !self.camera.is_top_down {
            shadow::shade(self, &mut raster);
        }
        if self.shapes {
            // The ground's plain floors would hide nothing and cover everything.
            let is_ground = |part: SeenPart| {
                let is_ground_floor = part.place.cell.z == 0 && part.place.slot == Slot::Floor;
                is_ground_floor && self.map.tiles()[part.tile].shape == Shape::layer(0)
            };
            raster.overlay(&self.paint(rect, &self.looks.shapes, |part| !is_ground(part)), SHAPE_STRENGTH);
        }
        if let Some(tints) = self.tints {
            raster.tint(tints);
        }
        let camera = self.camera;
        let size = self.map.size();
        let shown =
            self.figures.iter().filter(|figure| figure.is_shown(camera) && figure.bounds(camera, size).overlaps(rect));
        let mut shown: Vec<&Figure> = shown.collect();
        for decoration in self.decorations.iter().filter(|decoration| decoration.bounds().overlaps(rect)) {
            decoration.draw_line(&mut raster);
            shown.extend(decoration.as_figure());
        }
        shown.sort_by_key(|figure| figure.nearness(camera, size));
        for figure in shown {
            raster.draw_figure(
                figure,
                figure.sprite(camera),
                figure.bounds(camera, size).min,
                figure.nearness(camera, size),
            );
        }
        raster
    }

    /// The nearest of the figures that have a silhouette and cover a pixel, as its position among all.
    pub fn pick_figure(&self, pixel: IVec2) -> Option<usize> {
        let camera = self.camera;
        let size = self.map.size();
        let outlined = self.figures.iter().enumerate().filter(|(_, figure)| figure.silhouette.is_some());
        let covering = outlined.filter(|(_, figure)| figure.is_shown(camera) && figure.covers(camera, size, pixel));
        covering.max_by_key(|(_, figure)| figure.nearness(camera, size)).map(|(index, _)| index)
    }

    /// The part that is drawn on a pixel.
    pub fn pick(&self, pixel: IVec2) -> Option<Place> {
        self.paint(Rect::at(pixel, IVec2::ONE), &self.looks.art, |_| true).part_at(pixel)
    }

    /// The pixels that the map can cover, with any sprites that stick out of it.
    pub fn bounds(&self) -> Rect {
        let camera = self.camera;
        let size = self.map.size();
        let mut bounds = camera.bounds(size);
        if self.looks.overhang != [IVec2::ZERO; 2] && !camera.is_top_down {
            for (part, art) in self.shown() {
                let sprite = camera.sprite(art, part.orient);
                let corner = camera.cell_bounds(size, part.place.cell).min + sprite.offset();
                bounds = Rect { min: bounds.min.min(corner), max: bounds.max.max(corner + sprite.size()) };
            }
        }
        bounds
    }

    /// The tiles that have no sprite for some angle at which they are seen, so that another stands in for it.
    pub fn stand_ins(&self) -> BTreeSet<&str> {
        let lacking = self.shown().filter(|(part, art)| art.lacks_sprite(part.orient));
        lacking.filter_map(|(part, _)| Some(self.map.tile(part.place)?.name.as_str())).collect()
    }

    /// Each part with its art.
    fn shown(&self) -> impl Iterator<Item = (SeenPart, &Art)> {
        let parts = self.map.parts().filter(|(place, _)| self.levels().contains(&place.cell.z));
        parts.filter_map(|(place, part)| {
            let seen = SeenPart { place, tile: part.tile, orient: part.orient.then(self.camera.turn) };
            Some((seen, self.art(part.tile)?))
        })
    }

    /// Draws the whole map, on all cores.
    pub fn picture(&self) -> Result<Picture, PictureError> {
        let bounds = self.bounds();
        let mut picture = Picture::new(bounds.size())?;
        let width = bounds.size().x;
        picture.bands_mut(BLOCK).enumerate().for_each(|(band, pixels)| {
            for left in (0..width).step_by(BLOCK as usize) {
                let size = IVec2::new(BLOCK.min(width - left), pixels.len() as i32 / width);
                let raster = self.draw(Rect::at(bounds.min + IVec2::new(left, band as i32 * BLOCK), size));
                let colours = raster.into_plain_colours();
                for (row, drawn) in pixels.chunks_mut(width as usize).zip(colours.chunks(size.x as usize)) {
                    row[left as usize..][..drawn.len()].copy_from_slice(drawn);
                }
            }
        });
        Ok(picture)
    }

    fn paint(&self, rect: Rect, art: &[Arc<Art>], is_wanted: impl Fn(SeenPart) -> bool) -> Raster {
        let mut raster = Raster::new(rect);
        let paint_cell = |turned: IVec3| {
            for part in self.parts_at(turned).filter(|&part| is_wanted(part)) {
                if let Some(art) = art.get(part.tile.index()) {
                    self.paint_part(&mut raster, part, art, turned);
                }
            }
        };
        if self.camera.is_top_down {
            self.visit_from_above(rect, paint_cell);
        } else {
            self.visit_far_to_near(rect, paint_cell);
        }
        raster
    }

    /// Visits the turned cells that can cover some pixels, level by level.
    fn visit_from_above(&self, rect: Rect, mut visit: impl FnMut(IVec3)) {
        let first = rect.min.div_euclid(self.camera.cell_frame());
        let last = (rect.max - 1).div_euclid(self.camera.cell_frame());
        for z in self.levels() {
            for y in first.y..=last.y {
                for x in first.x..=last.x {
                    visit(IVec3::new(x, y, z));
                }
            }
        }
    }

    /// The same from a corner, where each level is painted from far to near.
    fn visit_far_to_near(&self, rect: Rect, mut visit: impl FnMut(IVec3)) {
        let last_row = self.camera.extent(self.map.size()).element_sum() - 2;
        let scale = IVec2::splat(self.camera.scale());
        let [before, after] = self.looks.overhang;
        let low = rect.min.div_euclid(scale) - after;
        let high = (rect.max - 1).div_euclid(scale) + before;
        for z in self.levels() {
            // A sprite is two columns of 16 pixels wide, and five rows of 8 tall.
            // A cell's row is x + y, and its column is x - y.
            let lift = z * self.camera.rise();
            let first = (low.y + lift / scale.y).div_euclid(8) - 1;
            let last = (high.y + (lift + scale.y - 1) / scale.y).div_euclid(8) + 3;
            let rows = first.max(0)..=last.min(last_row);
            for row in rows {
                for column in low.x.div_euclid(16)..=high.x.div_euclid(16) + 1 {
                    if (row + column) % 2 == 0 {
                        visit(IVec3::new((row + column) / 2, (row - column) / 2, z));
                    }
                }
            }
        }
    }

    fn paint_part(&self, raster: &mut Raster, part: SeenPart, art: &Art, turned: IVec3) {
        let cell_nearness = turned.dot(Model::SIZE * self.camera.nearness_weights()) * Sprite::NEARNESS_STEPS;
        // Where an object's surface lies in a wall's, the wall shows.
        let nearness = if part.place.slot.side().is_some() { cell_nearness + 1 } else { cell_nearness };
        raster.draw(self.camera.sprite(art, part.orient), self.camera.sprite_corner(turned), nearness, part.place);
    }

    pub(crate) fn levels(&self) -> RangeInclusive<i32> {
        0..=self.camera.top_level.min(self.map.size().levels() - 1)
    }

    /// The parts of a cell that is given after turning.
    pub(crate) fn parts_at(&self, turned: IVec3) -> impl Iterator<Item = SeenPart> {
        let turn = self.camera.turn;
        let cell = Cell::from(turn.inverse().square(turned, self.camera.extent(self.map.size())));
        // In the order of the slots as they are seen, which decides between flat sprites, and walls that overlap.
        let mut parts = [None; Slot::ALL.len()];
        for (slot, tile, orient) in self.map.tiles_in(cell) {
            let seen = turn.slot(slot);
            let is_shown = self.near_walls || self.camera.is_top_down || !matches!(seen, Slot::East | Slot::South);
            if is_shown && !self.is_hidden.is_some_and(|is_hidden| is_hidden(cell.at(slot))) {
                parts[seen as usize] = Some(SeenPart { place: cell.at(slot), tile, orient: orient.then(turn) });
            }
        }
        Sprite::ORDER.into_iter().filter_map(move |seen| parts[seen as usize])
    }

    pub(crate) fn art(&self, tile: TileId) -> Option<&Art> {
        self.looks.art.get(tile.index()).map(|art| &**art)
    }
}

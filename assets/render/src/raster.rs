//! Colour, depth and part buffers for a block of pixels.

use glam::IVec2;
use loftworks_assets::Sprite;
use loftworks_voxel::Place;

use crate::{Figure, Picture, Rect, Tint};

pub(crate) const NOTHING: i32 = 0;
const SILHOUETTE_STRENGTH: u8 = 110;

/// A drawn block of pixels, which knows the part that each one shows.
#[derive(Clone, Debug)]
pub struct Raster {
    pub(crate) rect: Rect,
    pub(crate) colours: Vec<[u8; 4]>,
    /// x + y + z of the point shown, after turning, in [`Sprite::NEARNESS_STEPS`].
    pub(crate) nearness: Vec<i32>,
    /// Positions in `places`.
    owners: Vec<u32>,
    places: Vec<Place>,
}

impl Raster {
    pub(crate) fn new(rect: Rect) -> Self {
        let pixels = rect.size().max(IVec2::ZERO).element_product() as usize;
        Self {
            rect,
            colours: vec![[0; 4]; pixels],
            nearness: vec![NOTHING; pixels],
            owners: vec![0; pixels],
            places: Vec::new(),
        }
    }

    /// Red, green, blue and alpha, row by row, with the colours multiplied by alpha.
    pub fn rgba(&self) -> &[u8] {
        self.colours.as_flattened()
    }

    /// The part that a pixel shows.
    pub fn part_at(&self, pixel: IVec2) -> Option<Place> {
        let index = self.index(pixel)?;
        if self.nearness[index] == NOTHING { None } else { Some(self.places[self.owners[index] as usize]) }
    }

    /// A pixel's position in each buffer, if it is in the block.
    fn index(&self, pixel: IVec2) -> Option<usize> {
        if !self.rect.contains(pixel) {
            return None;
        }
        let offset = pixel - self.rect.min;
        Some((offset.y * self.rect.size().x + offset.x) as usize)
    }

    /// Its colours alone.
    pub fn into_picture(self) -> Picture {
        Picture::from_pixels(self.rect.size(), self.into_plain_colours())
    }

    /// The colours as files hold them: not multiplied by alpha.
    pub(crate) fn into_plain_colours(mut self) -> Vec<[u8; 4]> {
        for [colour @ .., alpha] in self.colours.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | u8::MAX)) {
            let alpha = u16::from(*alpha);
            *colour = colour.map(|channel| ((u16::from(channel) * 255 + alpha / 2) / alpha).min(255) as u8);
        }
        self.colours
    }

    /// Draws a sprite where it is at least as near as what is there, or a flat one over it all. `corner` is that
    /// of its cell's frame, and `base` the nearness of the cell's far corner.
    pub(crate) fn draw(&mut self, sprite: &Sprite, corner: IVec2, base: i32, place: Place) {
        let offset = corner + sprite.offset() - self.rect.min;
        let size = self.rect.size();
        let owner = self.places.len() as u32;
        self.places.push(place);
        for y in (-offset.y).max(0)..(size.y - offset.y).min(sprite.size().y) {
            let (first, pixels) = sprite.row(y);
            let left = offset.x + first;
            let start = left.max(0);
            let end = (left + pixels.len() as i32).min(size.x);
            if start >= end {
                continue;
            }
            let row = (offset.y + y) * size.x;
            let target = (row + start) as usize..(row + end) as usize;
            let target = RasterRow {
                colours: &mut self.colours[target.clone()],
                nearness: &mut self.nearness[target.clone()],
                owners: &mut self.owners[target],
            };
            let visible = (start - left) as usize..(end - left) as usize;
            match sprite.flat_row(y) {
                Some(alphas) => target.draw_flat(&pixels[visible.clone()], &alphas[visible], base, owner),
                None => target.draw_nearer(&pixels[visible], base, owner),
            }
        }
    }

    /// Draws a figure over the finished parts. It owns no pixel, so picking sees through it.
    pub(crate) fn draw_figure(&mut self, figure: &Figure, sprite: &Sprite, corner: IVec2, base: i32) {
        let offset = corner - self.rect.min;
        let size = self.rect.size();
        for y in (-offset.y).max(0)..(size.y - offset.y).min(sprite.size().y) {
            let (first, pixels) = sprite.row(y);
            let filled = (offset.x + first..).zip(pixels).filter(|(x, pixel)| (0..size.x).contains(x) && pixel[3] != 0);
            for (x, &[red, green, blue, nearness]) in filled {
                let index = ((offset.y + y) * size.x + x) as usize;
                let own = base + i32::from(nearness);
                let colour = &mut self.colours[index];
                if own >= self.nearness[index] || self.nearness[index] == NOTHING {
                    *colour = blend(*colour, [red, green, blue, 255], figure.opacity);
                } else if let Some([red, green, blue]) = figure.silhouette {
                    *colour = blend(*colour, [red, green, blue, 255], SILHOUETTE_STRENGTH);
                }
            }
        }
    }

    /// Mixes a colour into one pixel, with one strength in front of the parts and another behind them.
    pub(crate) fn draw_pixel(
        &mut self,
        pixel: IVec2,
        nearness: i32,
        [red, green, blue]: [u8; 3],
        [shown, hidden]: [u8; 2],
    ) {
        let Some(index) = self.index(pixel) else { return };
        let strength = if nearness >= self.nearness[index] { shown } else { hidden };
        self.colours[index] = blend(self.colours[index], [red, green, blue, 255], strength);
    }

    pub(crate) fn tint(&mut self, tint_of: impl Fn(Place) -> Option<Tint>) {
        let tints: Vec<Option<Tint>> = self.places.iter().map(|&place| tint_of(place)).collect();
        for ((colour, &owner), &nearness) in self.colours.iter_mut().zip(&self.owners).zip(&self.nearness) {
            // A pixel that only a shape covers has a colour, but no owner.
            if nearness != NOTHING
                && let Some(Tint { colour: [red, green, blue], strength }) = tints[owner as usize]
            {
                *colour = blend(*colour, [red, green, blue, 255], strength);
            }
        }
    }

    /// Lays another frame of the same pixels over this one, and fades what that does not cover.
    pub(crate) fn overlay(&mut self, over: &Self, strength: u8) {
        for (colour, &over) in self.colours.iter_mut().zip(&over.colours) {
            *colour = match (colour[3], over[3]) {
                (0, _) => over,
                (_, 0) => blend(*colour, [40, 44, 52, 255], 90),
                _ => blend(*colour, over, strength),
            };
        }
    }
}

/// The same run of pixels in each of a raster's buffers.
struct RasterRow<'a> {
    colours: &'a mut [[u8; 4]],
    nearness: &'a mut [i32],
    owners: &'a mut [u32],
}

impl RasterRow<'_> {
    /// Written without branches, so that it compiles to vector instructions.
    fn draw_nearer(self, pixels: &[[u8; 4]], base: i32, owner: u32) {
        let buffers = self.colours.iter_mut().zip(self.nearness).zip(self.owners);
        for (((colour, nearness), shown), &pixel) in buffers.zip(pixels) {
            let packed = u32::from_le_bytes(pixel);
            let own = base + (packed >> 24) as i32;
            let wins = (own > base) & (own >= *nearness);
            *colour = if wins { packed | 0xff00_0000 } else { u32::from_le_bytes(*colour) }.to_le_bytes();
            *nearness = if wins { own } else { *nearness };
            *shown = if wins { owner } else { *shown };
        }
    }

    fn draw_flat(self, pixels: &[[u8; 4]], alphas: &[u8], base: i32, owner: u32) {
        for (x, (&[red, green, blue, own], &alpha)) in pixels.iter().zip(alphas).enumerate() {
            if alpha == 0 {
                continue;
            }
            // A faint pixel, such as a painted shadow, leaves what shows through it to be picked.
            if alpha >= 128 || self.nearness[x] == NOTHING {
                self.nearness[x] = base + i32::from(own);
                self.owners[x] = owner;
            }
            self.colours[x] = blend(self.colours[x], [red, green, blue, 255], alpha);
        }
    }
}

fn blend(under: [u8; 4], over: [u8; 4], strength: u8) -> [u8; 4] {
    let strength = u16::from(strength);
    std::array::from_fn(|channel| {
        ((u16::from(under[channel]) * (255 - strength) + u16::from(over[channel]) * strength) / 255) as u8
    })
}

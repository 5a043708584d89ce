//! The map as cached textures, so that panning draws only what comes into view and painting only what changes.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use egui::{Color32, ColorImage, Painter, Pos2, TextureHandle};
use glam::IVec2;
use loftworks_render::{Camera, Rect, Scene};
use rayon::prelude::*;

use super::view::Projection;
use crate::textures::SPRITE_FILTER;

const SIDE: i32 = 128;
/// After this long a frame is shown with holes in it, and the rest follows.
const PATIENCE: Duration = Duration::from_millis(60);
/// The time in each frame for chunks that are not yet in view.
const FORESIGHT: Duration = Duration::from_micros(1200);
/// Chunks this far out of view are drawn ahead, and those a little further are kept.
const AHEAD: i32 = 2;
const KEPT: i32 = 5;

struct Chunk {
    texture: TextureHandle,
    /// The pixels that are out of date.
    stale: Option<Rect>,
}

#[derive(Default)]
pub struct Chunks {
    camera: Option<Camera>,
    drawn: HashMap<IVec2, Chunk>,
}

impl Chunks {
    pub fn spoil_all(&mut self) {
        self.drawn.iter_mut().for_each(|(&position, chunk)| chunk.stale = Some(pixels(position)));
    }

    pub fn spoil(&mut self, rect: Rect) {
        for position in
            positions(rect.min.div_euclid(IVec2::splat(SIDE)), (rect.max - 1).div_euclid(IVec2::splat(SIDE)))
        {
            if let Some(Chunk { stale, .. }) = self.drawn.get_mut(&position) {
                let (whole, old) = (pixels(position), stale.unwrap_or(rect));
                *stale =
                    Some(Rect { min: rect.min.min(old.min).max(whole.min), max: rect.max.max(old.max).min(whole.max) });
            }
        }
    }

    /// Forgets everything if the camera has changed.
    pub fn aim(&mut self, camera: Camera) {
        if self.camera.replace(camera) != Some(camera) {
            self.drawn.clear();
        }
    }

    pub fn paint(&mut self, painter: &Painter, scene: &Scene<'_>, projection: Projection) {
        let corners = [painter.clip_rect().min, painter.clip_rect().max];
        let [first, last] = corners.map(|corner| projection.to_pixel(corner).div_euclid(IVec2::splat(SIDE)));
        let distance = |position: IVec2| (first - position).max(position - last).max_element().max(0);
        let bounds = scene.looks.widened(scene.camera.bounds(projection.size), scene.camera);
        self.drawn.retain(|&position, _| bounds.overlaps(pixels(position)) && distance(position) <= KEPT);

        let near = positions(first - AHEAD, last + AHEAD).filter(|&position| bounds.overlaps(pixels(position)));
        let due =
            |position| Some((position, self.drawn.get(&position).map_or(Some(pixels(position)), |chunk| chunk.stale)?));
        let mut wanted: Vec<(IVec2, Rect)> = near.filter_map(due).collect();
        wanted.sort_by_key(|&(position, _)| (distance(position), (2 * position - first - last).length_squared()));
        let (in_view, ahead) = wanted.split_at(wanted.partition_point(|&(position, _)| distance(position) == 0));

        let draw = |&(_, rect): &(IVec2, Rect)| {
            ColorImage::from_rgba_premultiplied(
                rect.size().to_array().map(|side| side as usize),
                scene.draw(rect).rgba(),
            )
        };
        let start = Instant::now();
        for batch in in_view.chunks(8 * rayon::current_num_threads()).take_while(|_| start.elapsed() < PATIENCE) {
            let images: Vec<ColorImage> = batch.par_iter().with_min_len(4).map(draw).collect();
            batch.iter().zip(images).for_each(|(&work, image)| self.store(painter.ctx(), work, image));
        }
        for work in ahead.iter().take_while(|_| start.elapsed() < FORESIGHT) {
            self.store(painter.ctx(), *work, draw(work));
        }
        if !wanted.is_empty() {
            painter.ctx().request_repaint();
        }
        let whole = egui::Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
        for (&position, chunk) in self.drawn.iter().filter(|(position, _)| distance(**position) == 0) {
            painter.image(chunk.texture.id(), projection.rect(pixels(position)), whole, Color32::WHITE);
        }
    }

    fn store(&mut self, context: &egui::Context, (position, rect): (IVec2, Rect), image: ColorImage) {
        if let Some(chunk) = self.drawn.get_mut(&position) {
            let offset = (rect.min - pixels(position).min).to_array().map(|side| side as usize);
            chunk.texture.set_partial(offset, image, SPRITE_FILTER);
            chunk.stale = None;
        } else {
            self.drawn
                .insert(position, Chunk { texture: context.load_texture("chunk", image, SPRITE_FILTER), stale: None });
        }
    }
}

fn positions(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

fn pixels(position: IVec2) -> Rect {
    Rect::at(position * SIDE, IVec2::splat(SIDE))
}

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
const VISIBLE_BUDGET: Duration = Duration::from_millis(60);
/// The time in each frame for chunks that are not yet in view.
const AHEAD_BUDGET: Duration = Duration::from_micros(1000);
/// Chunks this far out of view are drawn ahead, and those a little further are kept.
const AHEAD: i32 = 2;
const KEPT: i32 = 5;

struct Chunk {
    texture: TextureHandle,
    /// The pixels that are out of date.
    stale: Option<Rect>,
}

/// Pixels of a chunk that have to be drawn.
#[derive(Clone, Copy)]
struct PendingChunk {
    position: IVec2,
    rect: Rect,
}

impl PendingChunk {
    fn draw(self, scene: &Scene<'_>) -> ColorImage {
        let size = self.rect.size().to_array().map(|side| side as usize);
        ColorImage::from_rgba_premultiplied(size, scene.draw(self.rect).rgba())
    }
}

#[derive(Default)]
pub struct Chunks {
    camera: Option<Camera>,
    /// The pixel in the middle of the view, a frame ago.
    middle: IVec2,
    drawn: HashMap<IVec2, Chunk>,
}

impl Chunks {
    pub fn invalidate_all(&mut self) {
        for (&position, chunk) in &mut self.drawn {
            chunk.stale = Some(pixels(position));
        }
    }

    pub fn invalidate(&mut self, rect: Rect) {
        for position in positions(position_of(rect.min), position_of(rect.max - 1)) {
            if let Some(chunk) = self.drawn.get_mut(&position) {
                let whole = pixels(position);
                let old = chunk.stale.unwrap_or(rect);
                let min = rect.min.min(old.min).max(whole.min);
                let max = rect.max.max(old.max).min(whole.max);
                chunk.stale = Some(Rect { min, max });
            }
        }
    }

    /// Forgets everything if the camera has changed.
    pub fn set_camera(&mut self, camera: Camera) {
        if self.camera != Some(camera) {
            self.camera = Some(camera);
            self.drawn.clear();
        }
    }

    pub fn paint(&mut self, painter: &Painter, scene: &Scene<'_>, projection: Projection) {
        let first = position_of(projection.to_pixel(painter.clip_rect().min));
        let last = position_of(projection.to_pixel(painter.clip_rect().max));
        let distance = |position: IVec2| (first - position).max(position - last).max_element().max(0);
        let bounds = scene.looks.widened(scene.camera.bounds(projection.size), scene.camera);
        self.drawn.retain(|&position, _| bounds.overlaps(pixels(position)) && distance(position) <= KEPT);

        let near = positions(first - AHEAD, last + AHEAD).filter(|&position| bounds.overlaps(pixels(position)));
        let mut pending: Vec<PendingChunk> = near.filter_map(|position| self.pending(position)).collect();
        // Those in view go from the middle outwards, and the rest in the order in which a pan will reach them.
        let middle = projection.to_pixel(painter.clip_rect().center());
        let heading = (middle - std::mem::replace(&mut self.middle, middle)).as_vec2().normalize_or_zero();
        pending.sort_by_cached_key(|chunk| {
            let outside = chunk.position - chunk.position.clamp(first, last);
            let is_on_the_way = outside.as_vec2().dot(heading) > 0.3;
            (
                outside != IVec2::ZERO,
                !is_on_the_way,
                distance(chunk.position),
                (2 * chunk.position - first - last).length_squared(),
            )
        });
        let (in_view, ahead) = pending.split_at(pending.partition_point(|chunk| distance(chunk.position) == 0));
        self.draw(painter.ctx(), scene, in_view, ahead);
        if !pending.is_empty() {
            painter.ctx().request_repaint();
        }

        let whole = egui::Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
        for (&position, chunk) in &self.drawn {
            if distance(position) == 0 {
                painter.image(chunk.texture.id(), projection.rect(pixels(position)), whole, Color32::WHITE);
            }
        }
    }

    fn pending(&self, position: IVec2) -> Option<PendingChunk> {
        let rect = match self.drawn.get(&position) {
            Some(chunk) => chunk.stale?,
            None => pixels(position),
        };
        Some(PendingChunk { position, rect })
    }

    /// Draws as many as there is time for.
    fn draw(&mut self, context: &egui::Context, scene: &Scene<'_>, in_view: &[PendingChunk], ahead: &[PendingChunk]) {
        let start = Instant::now();
        for batch in in_view.chunks(8 * rayon::current_num_threads()) {
            if start.elapsed() >= VISIBLE_BUDGET {
                break;
            }
            let images: Vec<ColorImage> = batch.par_iter().with_min_len(4).map(|chunk| chunk.draw(scene)).collect();
            for (&chunk, image) in batch.iter().zip(images) {
                self.store(context, chunk, image);
            }
        }
        // One other thread takes every second chunk. It is not the pool's, whose threads may be deep in a long job.
        let draw_alternate_chunks = |first: usize| {
            let chunks = ahead.iter().skip(first).step_by(2).take_while(|_| start.elapsed() < AHEAD_BUDGET);
            chunks.map(|&chunk| (chunk, chunk.draw(scene))).collect::<Vec<_>>()
        };
        let mut others = Vec::new();
        let own = std::thread::scope(|scope| {
            if ahead.len() > 1 {
                scope.spawn(|| others = draw_alternate_chunks(1));
            }
            draw_alternate_chunks(0)
        });
        for (chunk, image) in own.into_iter().chain(others) {
            self.store(context, chunk, image);
        }
    }

    fn store(&mut self, context: &egui::Context, pending: PendingChunk, image: ColorImage) {
        if let Some(chunk) = self.drawn.get_mut(&pending.position) {
            let offset = (pending.rect.min - pixels(pending.position).min).to_array().map(|side| side as usize);
            chunk.texture.set_partial(offset, image, SPRITE_FILTER);
            chunk.stale = None;
        } else {
            let texture = context.load_texture("chunk", image, SPRITE_FILTER);
            self.drawn.insert(pending.position, Chunk { texture, stale: None });
        }
    }
}

/// The chunk that a pixel lies in.
fn position_of(pixel: IVec2) -> IVec2 {
    pixel.div_euclid(IVec2::splat(SIDE))
}

fn positions(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

fn pixels(position: IVec2) -> Rect {
    Rect::at(position * SIDE, IVec2::splat(SIDE))
}

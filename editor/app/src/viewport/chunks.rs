//! The map as cached textures, so that panning draws only what comes into view.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use egui::{Color32, ColorImage, Painter, Pos2, TextureHandle};
use glam::IVec2;
use loftworks_render::{Camera, Rect, Scene};
use rayon::prelude::*;

use super::view::Lens;

const SIDE: i32 = 192;
/// After this long a frame is shown as it is, and the rest follows.
const PATIENCE: Duration = Duration::from_millis(60);
/// Chunks this far out of view are drawn ahead, one a frame, and those a little further are kept.
const AHEAD: i32 = 1;
const KEPT: i32 = 3;

/// What a chunk's pixels depend on beside the camera: the session's revision, shadows and shapes.
type Edition = (u64, bool, bool);

#[derive(Default)]
pub struct Chunks {
    camera: Option<Camera>,
    drawn: HashMap<IVec2, (Edition, TextureHandle)>,
}

impl Chunks {
    pub fn paint(&mut self, painter: &Painter, scene: &Scene<'_>, lens: Lens, revision: u64) {
        if self.camera.replace(scene.camera) != Some(scene.camera) {
            self.drawn.clear();
        }
        let edition = (revision, scene.shadows, scene.shapes);
        let [first, last] = [painter.clip_rect().min, painter.clip_rect().max]
            .map(|corner| lens.to_pixel(corner).div_euclid(IVec2::splat(SIDE)));
        let is_within =
            |chunk: IVec2, margin: i32| chunk.cmpge(first - margin).all() && chunk.cmple(last + margin).all();
        let bounds = scene.camera.bounds(lens.size);
        self.drawn.retain(|&chunk, (drawn, _)| {
            bounds.overlaps(pixels(chunk)) && is_within(chunk, if *drawn == edition { KEPT } else { 0 })
        });

        let near = (first.y - AHEAD..=last.y + AHEAD)
            .flat_map(|y| (first.x - AHEAD..=last.x + AHEAD).map(move |x| IVec2::new(x, y)));
        let mut wanted: Vec<IVec2> = near
            .filter(|&chunk| {
                bounds.overlaps(pixels(chunk)) && self.drawn.get(&chunk).is_none_or(|(drawn, _)| *drawn != edition)
            })
            .collect();
        wanted.sort_by_key(|&chunk| (!is_within(chunk, 0), (2 * chunk - first - last).length_squared()));
        let due = wanted.iter().filter(|&&chunk| is_within(chunk, 0)).count().max(1).min(wanted.len());

        let start = Instant::now();
        for batch in wanted[..due].chunks(4 * rayon::current_num_threads()).take_while(|_| start.elapsed() < PATIENCE) {
            let draw = |&chunk: &IVec2| {
                ColorImage::from_rgba_premultiplied([SIDE as usize; 2], scene.draw(pixels(chunk)).rgba())
            };
            for (&chunk, image) in batch.iter().zip(batch.par_iter().map(draw).collect::<Vec<_>>()) {
                self.drawn.insert(chunk, (edition, painter.ctx().load_texture("chunk", image, super::SPRITE_FILTER)));
            }
        }
        if !wanted.is_empty() {
            painter.ctx().request_repaint();
        }
        for (&chunk, (_, texture)) in self.drawn.iter().filter(|(chunk, _)| is_within(**chunk, 0)) {
            painter.image(
                texture.id(),
                lens.rect(pixels(chunk)),
                egui::Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)),
                Color32::WHITE,
            );
        }
    }
}

fn pixels(chunk: IVec2) -> Rect {
    Rect::at(chunk * SIDE, IVec2::splat(SIDE))
}

//! A volley played back over the map: tracers, blasts and falling parts.

use std::collections::HashMap;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, TextureHandle, Vec2};
use loftworks_assets::Catalogue;
use loftworks_voxel::{Cell, Event, Map, Orient, TileId};

use super::view::Lens;
use crate::range::Volley;

/// In seconds.
const FADE: f32 = 0.7;
const WAVE_DELAY: f32 = 0.2;
const FALL_ONE_LEVEL: f32 = 0.4;
const FLASH: Color32 = Color32::from_rgb(255, 236, 170);
const FLAME: Color32 = Color32::from_rgb(255, 140, 40);

#[derive(Default)]
pub struct Effects {
    /// The sprites of the parts that are falling.
    sprites: HashMap<(TileId, Orient), TextureHandle>,
}

impl Effects {
    pub fn paint(&mut self, painter: &Painter, lens: Lens, map: &Map, catalogue: &Catalogue, volley: &Volley) {
        let age = (painter.ctx().input(|input| input.time) - volley.time) as f32;
        let left = (1.0 - age / FADE).max(0.0);
        let mut is_moving = left > 0.0;
        for event in &volley.events {
            match *event {
                Event::Shot { from, to } if left > 0.0 => drop(
                    painter
                        .line_segment([lens.point(from), lens.point(to)], Stroke::new(3.0, FLASH.gamma_multiply(left))),
                ),
                // The arc stays, since it says why a grenade went where it did.
                Event::Thrown { ref path } => painter.extend(Shape::dotted_line(
                    &path.iter().map(|&point| lens.point(point)).collect::<Vec<_>>(),
                    FLASH,
                    7.0,
                    1.5,
                )),
                Event::Blast { centre, radius } if left > 0.0 => {
                    let reach = f32::from(radius) * 22.0 * lens.voxel() * (1.0 - left * left * left);
                    painter.add(Shape::ellipse_filled(
                        lens.point(centre),
                        Vec2::new(reach, reach * 0.6),
                        FLAME.gamma_multiply(left * 0.6),
                    ));
                    painter.circle_filled(lens.point(centre), reach * 0.45, FLASH.gamma_multiply(left));
                }
                Event::Fell { wave, place, part, onto } => {
                    let falling_for = (age - wave as f32 * WAVE_DELAY).max(0.0);
                    let levels = (falling_for / FALL_ONE_LEVEL).powi(2);
                    let art = map.tiles().get(part.tile).and_then(|tile| catalogue.art(&tile.name));
                    let Some(art) = art
                        .filter(|_| levels <= (place.cell.z - onto.z) as f32 && place.cell.z <= lens.camera.top_level)
                    else {
                        continue;
                    };
                    is_moving = true;
                    let orient = part.orient.then(lens.camera.turn);
                    let texture = self
                        .sprites
                        .entry((part.tile, orient))
                        .or_insert_with(|| super::sprite_texture(painter.ctx(), art.sprite(orient, lens.camera.zoom)));
                    let rect = lens
                        .rect(lens.camera.cell_bounds(lens.size, place.cell))
                        .translate(Vec2::Y * levels * Cell::HEIGHT as f32 * lens.voxel());
                    painter.image(
                        texture.id(),
                        rect,
                        Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)),
                        Color32::WHITE,
                    );
                }
                _ => {}
            }
        }
        if is_moving { painter.ctx().request_repaint() } else { self.sprites.clear() }
    }
}

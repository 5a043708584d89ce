//! Textures of tiles, shapes and sections, kept while they are in use.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{ColorImage, Image, TextureFilter, TextureHandle, TextureOptions, Vec2};
use glam::IVec2;
use loftworks_assets::{Art, Catalogue, Sprite};
use loftworks_mapgen::Section;
use loftworks_render::{Camera, Looks, Picture, Scene};
use loftworks_voxel::{Orient, Seed, Shape, Tile};

/// The art's address, its turn and the zoom.
type SpriteKey = (usize, Orient, u8);

/// Sharp when enlarged, and smooth when shrunk.
pub const SPRITE_FILTER: TextureOptions = TextureOptions {
    minification: TextureFilter::Linear,
    mipmap_mode: Some(TextureFilter::Linear),
    ..TextureOptions::NEAREST
};
/// What has not been shown for this many frames is let go.
const KEPT_FRAMES: u64 = 600;
const THUMBNAIL: IVec2 = IVec2::new(256, 200);
/// A larger section has no thumbnail, since drawing one would hold the window up.
const THUMBNAIL_CELLS: i32 = 100 * 100;

pub fn texture(context: &egui::Context, picture: &Picture) -> TextureHandle {
    let size = picture.size().to_array().map(|side| side as usize);
    context.load_texture("picture", ColorImage::from_rgba_premultiplied(size, picture.rgba()), TextureOptions::LINEAR)
}

struct Thumbnail {
    section: Arc<Section>,
    art: Vec<Option<Arc<Art>>>,
    revision: u64,
    texture: Option<TextureHandle>,
}

#[derive(Default)]
pub struct Textures {
    frame: u64,
    /// By the art's address, which its `Arc` keeps from being used again.
    sprites: HashMap<SpriteKey, (Arc<Art>, TextureHandle, u64)>,
    blocks: HashMap<(Shape, [u8; 3]), Arc<Art>>,
    thumbnails: HashMap<(String, Orient), Thumbnail>,
    /// One thumbnail is drawn in a frame.
    has_drawn: bool,
}

impl Textures {
    pub fn next_frame(&mut self) {
        (self.frame, self.has_drawn) = (self.frame + 1, false);
        if self.frame.is_multiple_of(KEPT_FRAMES) {
            self.sprites.retain(|_, (.., used)| *used + KEPT_FRAMES > self.frame);
            self.blocks.retain(|_, art| Arc::strong_count(art) > 1);
        }
    }

    /// A sprite so many points to an art voxel, baked for the screen's density.
    pub fn sprite(&mut self, context: &egui::Context, art: &Arc<Art>, orient: Orient, scale: f32) -> Image<'static> {
        let zoom = (scale * context.pixels_per_point()).ceil().min(Sprite::MAX_ZOOM.into()) as u8;
        let load = || {
            let sprite = art.sprite(orient, zoom);
            let image = ColorImage::from_rgba_premultiplied(
                sprite.size().to_array().map(|side| side as usize),
                &sprite.to_rgba(),
            );
            (Arc::clone(art), context.load_texture("sprite", image, SPRITE_FILTER), 0)
        };
        let (_, texture, used) = self.sprites.entry((Arc::as_ptr(art).addr(), orient, zoom)).or_insert_with(load);
        *used = self.frame;
        Image::new((texture.id(), Vec2::from(Sprite::SIZE.as_vec2().to_array()) * scale))
    }

    pub fn blocks(&mut self, shape: Shape, colour: [u8; 3]) -> Arc<Art> {
        Arc::clone(self.blocks.entry((shape, colour)).or_insert_with(|| Arc::new(Art::from_shape(shape, colour))))
    }

    /// A tile's art or, if it has none, its shape.
    pub fn art(&mut self, catalogue: &Catalogue, tile: &Tile) -> Arc<Art> {
        catalogue.art(&tile.name).cloned().unwrap_or_else(|| self.blocks(tile.shape, Looks::shape_colour(tile)))
    }

    pub fn tile(
        &mut self,
        context: &egui::Context,
        catalogue: &Catalogue,
        name: &str,
        scale: f32,
    ) -> Option<Image<'static>> {
        let art = self.art(catalogue, catalogue.tile(name).ok()?);
        Some(self.sprite(context, &art, Orient::IDENTITY, scale))
    }

    /// A section's thumbnail. It may be missing or out of date for a few frames.
    pub fn section(
        &mut self,
        context: &egui::Context,
        (catalogue, revision): (&Catalogue, u64),
        name: &str,
        turn: Orient,
    ) -> Option<&TextureHandle> {
        let (section, key) = (catalogue.kit().sections.get(name)?, (name.to_owned(), turn));
        let art = || section.tile_names().map(|tile| catalogue.art(tile).cloned()).collect::<Vec<_>>();
        let address = |art: &Option<Arc<Art>>| art.as_ref().map(Arc::as_ptr);
        let is_current = |old: &Thumbnail| {
            old.revision == revision
                || (old.section == *section && old.art.iter().map(address).eq(art().iter().map(address)))
        };
        match self.thumbnails.get_mut(&key).filter(|old| is_current(old)) {
            Some(current) => current.revision = revision,
            None if std::mem::replace(&mut self.has_drawn, true) => context.request_repaint(),
            None => {
                let texture = draw_section(catalogue, section, turn).map(|picture| texture(context, &picture));
                self.thumbnails
                    .insert(key.clone(), Thumbnail { section: Arc::clone(section), art: art(), revision, texture });
            }
        }
        self.thumbnails.get(&key)?.texture.as_ref()
    }
}

fn draw_section(catalogue: &Catalogue, section: &Section, turn: Orient) -> Option<Picture> {
    let is_small = section.size[0] * section.size[1] <= THUMBNAIL_CELLS;
    let map = is_small.then(|| catalogue.section_map(&section.name, Seed(0)).ok())??;
    let looks = Looks::new(map.tiles(), catalogue);
    Some(Scene::new(&map, &looks, Camera::new(turn, 1)).picture().ok()?.shrunk_to(THUMBNAIL))
}

//! Textures of tiles, shapes and sections, kept while they are in use.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{ColorImage, Image, TextureFilter, TextureHandle, TextureOptions, Vec2};
use glam::IVec2;
use loftworks_assets::{Art, Catalogue, Sprite, Subject};
use loftworks_mapgen::{Section, Theme};
use loftworks_render::{Camera, Looks, Picture, Scene};
use loftworks_voxel::{Orient, Seed, Shape, Tile};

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
/// A prefab whose width and depth come to no more is drawn twice as sharp.
const SMALL_SIDES: i32 = 6;

pub fn texture(context: &egui::Context, picture: &Picture) -> TextureHandle {
    let size = picture.size().to_array().map(|side| side as usize);
    context.load_texture("picture", ColorImage::from_rgba_premultiplied(size, picture.rgba()), TextureOptions::LINEAR)
}

#[derive(PartialEq, Eq, Hash)]
struct SpriteKey {
    art_address: usize,
    orient: Orient,
    zoom: u8,
}

struct SpriteTexture {
    /// Keeps the art's address from being used again.
    _art: Arc<Art>,
    texture: TextureHandle,
    last_used_frame: u64,
}

struct Thumbnail {
    sources: ThumbnailSources,
    revision: u64,
    texture: Option<TextureHandle>,
}

/// All that a thumbnail is drawn from.
#[derive(PartialEq)]
struct ThumbnailSources {
    /// The section, and the prefabs in it.
    sections: Vec<Arc<Section>>,
    art: Vec<Option<Arc<Art>>>,
    themes: Vec<Option<Theme>>,
}

impl ThumbnailSources {
    fn new(section: &Arc<Section>, catalogue: &Catalogue) -> Self {
        let kit = catalogue.kit();
        let sections: Vec<_> = [section].into_iter().chain(kit.prefabs_within(section)).cloned().collect();
        let art = sections.iter().flat_map(|one| one.tile_names()).map(|tile| catalogue.art(tile).cloned()).collect();
        let placed = sections.iter().flat_map(|one| &one.placed).flat_map(|placement| &placement.themes);
        let themes = sections.iter().flat_map(|one| &one.themes).chain(placed);
        let themes = themes.map(|theme| kit.themes.get(theme).cloned()).collect();
        Self { sections, art, themes }
    }
}

#[derive(Default)]
pub struct Textures {
    frame: u64,
    sprites: HashMap<SpriteKey, SpriteTexture>,
    blocks: HashMap<(Shape, [u8; 3]), Arc<Art>>,
    thumbnails: HashMap<(Subject, Orient), Thumbnail>,
    /// One thumbnail is drawn in a frame.
    has_drawn_thumbnail: bool,
}

impl Textures {
    pub fn next_frame(&mut self) {
        self.frame += 1;
        self.has_drawn_thumbnail = false;
        if self.frame.is_multiple_of(KEPT_FRAMES) {
            self.sprites.retain(|_, sprite| sprite.last_used_frame + KEPT_FRAMES > self.frame);
            self.blocks.retain(|_, art| Arc::strong_count(art) > 1);
        }
    }

    /// A sprite so many points to an art voxel, baked for the screen's density.
    pub fn sprite(&mut self, context: &egui::Context, art: &Arc<Art>, orient: Orient, scale: f32) -> Image<'static> {
        let zoom = (scale * context.pixels_per_point()).ceil().min(Sprite::MAX_ZOOM.into()) as u8;
        let key = SpriteKey { art_address: Arc::as_ptr(art).addr(), orient, zoom };
        let cached = self.sprites.entry(key).or_insert_with(|| {
            let sprite = art.sprite(orient, zoom);
            let size = sprite.size().to_array().map(|side| side as usize);
            let image = ColorImage::from_rgba_premultiplied(size, &sprite.to_rgba());
            let texture = context.load_texture("sprite", image, SPRITE_FILTER);
            SpriteTexture { _art: Arc::clone(art), texture, last_used_frame: 0 }
        });
        cached.last_used_frame = self.frame;
        Image::new((cached.texture.id(), Vec2::from(Sprite::SIZE.as_vec2().to_array()) * scale))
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

    /// A section's or a prefab's thumbnail. It may be missing or out of date for a few frames.
    pub fn section(
        &mut self,
        context: &egui::Context,
        catalogue: &Catalogue,
        revision: u64,
        subject: &Subject,
        turn: Orient,
    ) -> Option<&TextureHandle> {
        let section = catalogue.drawn(subject)?;
        let key = (subject.clone(), turn);
        if let Some(thumbnail) = self.thumbnails.get_mut(&key)
            && (thumbnail.revision == revision || thumbnail.sources == ThumbnailSources::new(section, catalogue))
        {
            thumbnail.revision = revision;
        } else if self.has_drawn_thumbnail {
            context.request_repaint();
        } else {
            self.has_drawn_thumbnail = true;
            let texture = draw_section(catalogue, section, turn).map(|picture| texture(context, &picture));
            let sources = ThumbnailSources::new(section, catalogue);
            self.thumbnails.insert(key.clone(), Thumbnail { sources, revision, texture });
        }
        self.thumbnails.get(&key)?.texture.as_ref()
    }
}

fn draw_section(catalogue: &Catalogue, section: &Section, turn: Orient) -> Option<Picture> {
    if section.size[0] * section.size[1] > THUMBNAIL_CELLS {
        return None;
    }
    let map = catalogue.drawn_map(&Subject::of_section(section), None, Seed(0)).ok()?;
    let looks = Looks::new(map.tiles(), catalogue);
    let zoom = if section.size[0] + section.size[1] <= SMALL_SIDES { 2 } else { 1 };
    Some(Scene::new(&map, &looks, Camera::new(turn, zoom)).picture().ok()?.shrunk_to(THUMBNAIL))
}

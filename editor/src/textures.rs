//! Textures of tiles, shapes and sections, kept while they are in use.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{ColorImage, Image, Rect, TextureFilter, TextureHandle, TextureOptions, Ui, Vec2};
use glam::IVec2;
use loftworks_assets::{Art, Catalogue, Kind, LevelHeight, Project, Sprite, Subject};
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
    level_height: LevelHeight,
}

struct SpriteTexture {
    /// Keeps the art's address from being used again.
    _art: Arc<Art>,
    texture: TextureHandle,
    /// What the texture covers, in cells' frames from the corner of its own.
    covered: Rect,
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
    level_height: LevelHeight,
}

impl ThumbnailSources {
    fn new(section: &Arc<Section>, catalogue: &Catalogue) -> Self {
        let kit = catalogue.kit();
        let sections: Vec<_> = [section].into_iter().chain(kit.prefabs_within(section)).cloned().collect();
        let art =
            sections.iter().flat_map(|one| kit.own_tile_names(one)).map(|tile| catalogue.art(&tile).cloned()).collect();
        let placed = sections.iter().flat_map(|one| &one.placed).flat_map(|placement| &placement.themes);
        let themes = sections.iter().flat_map(|one| &one.themes).chain(placed);
        let themes = themes.map(|theme| kit.themes.get(theme).cloned()).collect();
        Self { sections, art, themes, level_height: catalogue.level_height() }
    }
}

#[derive(Default)]
pub struct Textures {
    frame: u64,
    level_height: LevelHeight,
    sprites: HashMap<SpriteKey, SpriteTexture>,
    blocks: HashMap<(Shape, [u8; 3]), Arc<Art>>,
    thumbnails: HashMap<(Subject, Orient), Thumbnail>,
    /// Those of paints and models, each with the revision that it is of.
    previews: HashMap<Subject, (u64, Option<Arc<Art>>)>,
    /// One thumbnail is drawn in a frame.
    has_drawn_thumbnail: bool,
}

impl Textures {
    pub fn next_frame(&mut self, catalogue: &Catalogue) {
        self.level_height = catalogue.level_height();
        self.frame += 1;
        self.has_drawn_thumbnail = false;
        if self.frame.is_multiple_of(KEPT_FRAMES) {
            self.sprites.retain(|_, sprite| sprite.last_used_frame + KEPT_FRAMES > self.frame);
            self.blocks.retain(|_, art| Arc::strong_count(art) > 1);
        }
    }

    /// A sprite in a cell's frame, so many points to an art voxel. One that sticks out of that is shrunk to fit.
    pub fn sprite(&mut self, context: &egui::Context, art: &Arc<Art>, orient: Orient, scale: f32) -> Image<'static> {
        let texture = self.baked(context, art, orient, scale).texture.id();
        Image::new((texture, Vec2::from(Sprite::SIZE.as_vec2().to_array()) * scale))
    }

    /// Paints a sprite at its true size, given where its cell's frame is.
    pub fn paint_sprite(&mut self, ui: &Ui, art: &Arc<Art>, orient: Orient, frame: Rect) {
        let baked = self.baked(ui.ctx(), art, orient, frame.width() / Sprite::SIZE.x as f32);
        let rect = Rect::from_min_max(
            frame.lerp_inside(baked.covered.min.to_vec2()),
            frame.lerp_inside(baked.covered.max.to_vec2()),
        );
        Image::new((baked.texture.id(), rect.size())).paint_at(ui, rect);
    }

    /// For the screen's density, and padded to the proportions of a cell's frame.
    fn baked(&mut self, context: &egui::Context, art: &Arc<Art>, orient: Orient, scale: f32) -> &SpriteTexture {
        let zoom = (scale * context.pixels_per_point()).ceil().clamp(1.0, Sprite::MAX_ZOOM.into()) as u8;
        let level_height = self.level_height;
        let key = SpriteKey { art_address: Arc::as_ptr(art).addr(), orient, zoom, level_height };
        let cached = self.sprites.entry(key).or_insert_with(|| {
            let sprite = art.sprite_at(orient, zoom, level_height);
            let steps = (sprite.size() + IVec2::new(3, 4)) / IVec2::new(4, 5);
            let size = steps.max_element() * IVec2::new(4, 5);
            let inset = (size - sprite.size()) / IVec2::new(2, 1);
            let mut rgba = vec![0; 4 * size.element_product() as usize];
            for (y, row) in (inset.y..).zip(sprite.to_rgba().chunks(4 * sprite.size().x as usize)) {
                rgba[4 * (y * size.x + inset.x) as usize..][..row.len()].copy_from_slice(row);
            }
            let image = ColorImage::from_rgba_unmultiplied(size.as_usizevec2().into(), &rgba);
            let share = |pixel: IVec2| (pixel.as_vec2() / (Sprite::SIZE * i32::from(zoom)).as_vec2()).to_array().into();
            let corner = sprite.offset() - inset;
            let covered = Rect::from_min_max(share(corner), share(corner + size));
            let texture = context.load_texture("sprite", image, SPRITE_FILTER);
            SpriteTexture { _art: Arc::clone(art), texture, covered, last_used_frame: 0 }
        });
        cached.last_used_frame = self.frame;
        cached
    }

    pub fn blocks(&mut self, shape: Shape, colour: [u8; 3]) -> Arc<Art> {
        Arc::clone(self.blocks.entry((shape, colour)).or_insert_with(|| Arc::new(Art::from_shape(shape, colour))))
    }

    /// A paint's swatch, or what a model draws.
    pub fn preview(&mut self, project: &Project, revision: u64, subject: &Subject) -> Option<Arc<Art>> {
        let known = self.previews.get(subject);
        if let Some((_, art)) = known.filter(|(own, _)| *own == revision) {
            return art.clone();
        }
        let art = match subject.kind {
            Kind::Paint => project.catalogue().swatch(&subject.name),
            _ => project.catalogue().preview(subject, project.value(subject)?.get("recipe")?.as_str()?),
        };
        let art = art.map(|art| art.or_equal(known.and_then(|(_, earlier)| earlier.as_ref())));
        self.previews.insert(subject.clone(), (revision, art.clone()));
        art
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

/// A small scene that is made of a family's tiles.
pub fn family_sample(catalogue: &Catalogue, family: &str, zoom: u8) -> Option<Picture> {
    let map = catalogue.family_sample(family)?;
    let looks = Looks::new(map.tiles(), catalogue);
    let mut scene = Scene::new(&map, &looks, Camera::new(Orient::IDENTITY, zoom));
    scene.shadows = true;
    Some(scene.picture().ok()?.trimmed())
}

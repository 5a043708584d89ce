//! Contact sheets: many small pictures in a grid, each with a caption.

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_6X10};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point};
use embedded_graphics::text::{Alignment, Text};
use glam::IVec2;
use image::{Rgba, imageops};
use loftworks_assets::{BattleSurvey, Catalogue, Sprite};
use loftworks_voxel::{Cell, Map, Orient, Part, Size, Tile, Tileset};

use crate::{Camera, Heat, Looks, Picture, PictureError, Scene};

const BACKGROUND: Rgba<u8> = Rgba([30, 33, 40, 255]);
const CAPTION_COLOUR: Rgba<u8> = Rgba([214, 218, 226, 255]);
const CAPTION_HEIGHT: i32 = 18;
const MAP_THUMBNAIL: IVec2 = IVec2::new(480, 270);

/// Captioned maps side by side, each shrunk to one size.
pub fn map_sheet(
    maps: impl IntoIterator<Item = (String, Map)>,
    catalogue: &Catalogue,
) -> Result<Picture, PictureError> {
    let mut entries = Vec::new();
    for (caption, map) in maps {
        let looks = Looks::new(map.tiles(), catalogue);
        let picture = Scene { shadows: true, ..Scene::new(&map, &looks, Camera::default()) }.picture()?;
        entries.push((caption, picture.shrunk_to(MAP_THUMBNAIL)));
    }
    sheet(entries, MAP_THUMBNAIL + 8)
}

/// The sections in which units went down, deadliest first, each with its cells coloured by how many did.
pub fn heat_sheet(survey: &BattleSurvey, catalogue: &Catalogue) -> Result<Picture, PictureError> {
    let mut entries = Vec::new();
    for (name, cells) in survey.deadliest() {
        if let Some(picture) = Heat::new(cells).picture(catalogue, name) {
            entries.push((format!("{name}: {} down", cells.len()), picture.shrunk_to(MAP_THUMBNAIL)));
        }
    }
    sheet(entries, MAP_THUMBNAIL + 8)
}

/// Tiles side by side under their names, each beside its shape.
pub fn tile_sheet<'a>(
    tiles: impl IntoIterator<Item = &'a Tile>,
    catalogue: &Catalogue,
    camera: Camera,
) -> Result<Picture, PictureError> {
    let mut largest = Sprite::SIZE * camera.scale();
    let mut entries = Vec::new();
    for tile in tiles {
        let Some(map) = map_of(tile) else { continue };
        let looks = Looks::new(map.tiles(), catalogue);
        let scene = Scene::new(&map, &looks, camera);
        let size = scene.bounds().size();
        largest = largest.max(size);
        let mut pair = Picture::new(size * IVec2::new(2, 1))?;
        imageops::overlay(&mut pair.0, &scene.picture()?.0, 0, 0);
        imageops::overlay(&mut pair.0, &Scene { shapes: true, ..scene }.picture()?.0, size.x.into(), 0);
        entries.push((tile.name.clone(), pair));
    }
    sheet(entries, IVec2::new((2 * largest.x + 12).max(140), largest.y + 4))
}

/// One cell with a tile in it. The copy names no other tile, so that it makes a tileset alone.
fn map_of(tile: &Tile) -> Option<Map> {
    let mut alone = Tile::new(&tile.name, tile.slot, tile.shape);
    alone.see_through = tile.see_through;
    alone.foliage = tile.foliage;
    let tiles = Tileset::new(vec![alone]).ok()?;
    let part = Part::new(tiles.id(&tile.name)?, Orient::IDENTITY);
    let mut map = Map::new(Size::new(1, 1, 1).ok()?, tiles);
    map.set(Cell::default().at(tile.slot), Some(part));
    Some(map)
}

pub(crate) fn sheet(entries: Vec<(String, Picture)>, frame: IVec2) -> Result<Picture, PictureError> {
    let count = entries.len().max(1) as i32;
    let pitch = frame + IVec2::new(0, CAPTION_HEIGHT);
    let columns = ((count as f32 * 1.6 * pitch.y as f32 / pitch.x as f32).sqrt().ceil() as i32).min(count);
    let mut sheet = Picture::new(pitch * IVec2::new(columns, (count + columns - 1) / columns))?;
    for pixel in sheet.0.pixels_mut() {
        *pixel = BACKGROUND;
    }
    for (index, (caption, picture)) in (0..).zip(entries) {
        let corner = pitch * IVec2::new(index % columns, index / columns);
        let inset = corner + (frame - picture.size()) / 2;
        imageops::overlay(&mut sheet.0, &picture.0, inset.x.into(), inset.y.into());
        let baseline = Point::new(corner.x + frame.x / 2, corner.y + frame.y + 9);
        let style = MonoTextStyle::new(&FONT_6X10, BinaryColor::On);
        let text = Text::with_alignment(&caption, baseline, style, Alignment::Center);
        let Ok(_) = text.draw(&mut CaptionTarget(&mut sheet, CAPTION_COLOUR));
    }
    Ok(sheet)
}

/// Writes a few words on a dark patch, with their middle at a pixel.
pub(crate) fn label(picture: &mut Picture, centre: IVec2, text: &str, [red, green, blue]: [u8; 3]) {
    let width = 6 * text.chars().count() as i32 + 6;
    let patch = image::RgbaImage::from_pixel(width as u32, 13, BACKGROUND);
    imageops::overlay(&mut picture.0, &patch, (centre.x - width / 2).into(), (centre.y - 6).into());
    let style = MonoTextStyle::new(&FONT_6X10, BinaryColor::On);
    let text = Text::with_alignment(text, Point::new(centre.x, centre.y + 3), style, Alignment::Center);
    let Ok(_) = text.draw(&mut CaptionTarget(picture, Rgba([red, green, blue, 255])));
}

/// Lets the font crate write on a picture.
struct CaptionTarget<'a>(&'a mut Picture, Rgba<u8>);

impl OriginDimensions for CaptionTarget<'_> {
    fn size(&self) -> embedded_graphics::prelude::Size {
        self.0.0.dimensions().into()
    }
}

impl DrawTarget for CaptionTarget<'_> {
    type Color = BinaryColor;
    type Error = std::convert::Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, pixels: I) -> Result<(), Self::Error> {
        for Pixel(point, _) in pixels {
            if let Some(pixel) = self.0.0.get_pixel_mut_checked(point.x as u32, point.y as u32) {
                *pixel = self.1;
            }
        }
        Ok(())
    }
}

//! All that a game needs to generate and draw at run time: the project, sprites, and meshes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::IVec2;
use image::{RgbaImage, imageops};
use loftworks_assets::progress::TaskSteps;
use loftworks_assets::{Art, Catalogue, Error, Kind, Project, Sprite, words};
use loftworks_render::Looks;
use loftworks_voxel::{Orient, Seed, Tile};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::encode::{encode, write_png};
use super::{ExportError, Exported, gltf, losses, packing, picture_of, zoom_for};

const FORMAT: u32 = 1;
const PACK: &str = "project.loft";
const INDEX: &str = "sprites.json";
const MESHES: &str = "tiles.glb";
/// A page is at least this many pixels a side, which every graphics card takes.
const PAGE: i32 = 2048;
/// In all the sprites' whole frames. Baking so many takes about 3 GB.
const MAX_PIXELS: usize = 1 << 29;
/// Of each location, to find the repainted and blended tiles that its maps have.
const SEEDS: u64 = 8;

#[derive(Serialize)]
struct SpriteIndex<'a> {
    format: u32,
    zoom: i32,
    pages: Vec<String>,
    east: [i32; 2],
    south: [i32; 2],
    up: [i32; 2],
    /// For each orientation: the page, the rectangle there, and where that goes from the cell's lowest north-west corner.
    tiles: BTreeMap<&'a str, Vec<[i32; 7]>>,
}

/// A sprite with nothing clear round it.
struct TrimmedSprite {
    picture: RgbaImage,
    offset: IVec2,
}

impl TrimmedSprite {
    fn new(sprite: &Sprite, zoom: i32) -> Self {
        let whole = picture_of(sprite);
        let drawn = || whole.enumerate_pixels().filter(|pixel| pixel.2[3] > 0).map(|(x, y, _)| glam::UVec2::new(x, y));
        let low = drawn().reduce(glam::UVec2::min).unwrap_or_default();
        let extent = drawn().reduce(glam::UVec2::max).map_or(glam::UVec2::ZERO, |high| high + 1 - low);
        let picture = imageops::crop_imm(&whole, low.x, low.y, extent.x, extent.y).to_image();
        Self { picture, offset: sprite.offset() + low.as_ivec2() - Sprite::ORIGIN * zoom }
    }

    fn size(&self) -> IVec2 {
        glam::UVec2::from(self.picture.dimensions()).as_ivec2()
    }
}

/// The project's own tiles, and those that some maps of each location have. A location that makes none is noted.
fn all_tiles(catalogue: &Catalogue, notes: &mut Vec<String>) -> Result<BTreeMap<String, Tile>, Error> {
    let mut tiles = catalogue.kit().tiles.clone();
    let mut barren = BTreeSet::new();
    let steps = TaskSteps::of("Looking for repainted tiles", catalogue.locations().count());
    for location in catalogue.locations() {
        steps.take();
        let generator = catalogue.location(location)?;
        let maps: Vec<_> = (0..SEEDS).into_par_iter().filter_map(|seed| generator.generate(Seed(seed)).ok()).collect();
        if maps.is_empty() {
            barren.insert(location);
        }
        for (_, tile) in maps.iter().flat_map(|map| map.tiles().iter()) {
            tiles.entry(tile.name.clone()).or_insert_with(|| tile.clone());
        }
    }
    if !barren.is_empty() {
        notes.push(format!("These locations made no map: {}.", words::listed(barren, 5)));
    }
    Ok(tiles)
}

fn page_name(page: usize) -> String {
    format!("sprites-{page}.png")
}

/// The pages of the export that is in a folder. None if it has no index.
fn written_pages(folder: &Path) -> Option<Vec<PathBuf>> {
    #[derive(Deserialize)]
    struct Pages {
        pages: Vec<String>,
    }
    let Pages { pages } = serde_json::from_slice(&std::fs::read(folder.join(INDEX)).ok()?).ok()?;
    Some((0..pages.len()).map(|page| folder.join(page_name(page))).collect())
}

/// The highest at which so many tiles are within the limit.
fn highest_zoom(tiles: usize) -> Result<u8, ExportError> {
    let limit = MAX_PIXELS / (Sprite::SIZE.element_product() as usize * Orient::ALL.len());
    match (limit / tiles.max(1)).isqrt() {
        0 => Err(ExportError::TooManyTiles { count: tiles, limit }),
        zoom => Ok(zoom.min(Sprite::MAX_ZOOM.into()) as u8),
    }
}

/// The files for a folder. With no `zoom`, sprites are as sharp as the project's own, or as near to that as fits.
pub fn export_project(project: &Project, folder: &Path, zoom: Option<u8>) -> Result<Exported, Error> {
    let catalogue = project.sound_catalogue()?;
    let mut notes = Vec::new();
    let tiles = all_tiles(catalogue, &mut notes)?;
    let arts: Vec<Arc<Art>> = tiles.values().map(|tile| Looks::art_or_shape(tile, catalogue)).collect();
    let drawn: Vec<(&Tile, &Art)> = tiles.values().zip(arts.iter().map(|art| &**art)).collect();
    let widest = arts.iter().filter_map(|art| art.cell_width()).max();
    let highest = highest_zoom(drawn.len())?;
    let zoom = match zoom.map(|zoom| zoom.clamp(1, Sprite::MAX_ZOOM)) {
        Some(zoom) if zoom > highest => return Err(ExportError::TooManyPixels { zoom, highest }.into()),
        Some(zoom) => zoom,
        None => {
            let zoom = zoom_for(widest).min(highest);
            notes.extend(losses::shrunk(widest, zoom.into()));
            zoom
        }
    };
    notes.extend(losses::of_library(&drawn));

    let mut exported = Exported::of([(folder.join(PACK), project.to_pack()?)]);
    for (name, bytes) in sprites(&drawn, catalogue, zoom.into())? {
        exported.files.push((folder.join(name), bytes));
    }
    exported.files.push((folder.join(MESHES), gltf::library(&drawn, catalogue.level_height())?));
    exported.notes = notes;
    exported.stale = written_pages(folder).unwrap_or_default();
    exported.stale.retain(|page| page.is_file() && exported.files.iter().all(|(path, _)| path != page));
    Ok(exported)
}

/// The same when `earlier` was exported there last. If only where known tiles lie has changed, the slow files
/// are left as they are, so long as they are all there.
#[doc(hidden)]
pub fn export_project_again(
    project: &Project,
    earlier: &Project,
    folder: &Path,
    zoom: Option<u8>,
) -> Result<Exported, Error> {
    let lays_tiles = |file: &str| {
        [Kind::Section, Kind::Location, Kind::Shot].iter().any(|kind| file.starts_with(&format!("{}/", kind.folder())))
    };
    let has_changed = |file: &str| project.bytes(file) != earlier.bytes(file);
    let is_whole = folder.join(MESHES).is_file()
        && written_pages(folder).is_some_and(|pages| pages.iter().all(|page| page.is_file()));
    if !is_whole || project.files().chain(earlier.files()).any(|file| !lays_tiles(file) && has_changed(file)) {
        return export_project(project, folder, zoom);
    }
    // A section may have taken up a theme or a ground whose tiles have no sprites yet.
    let drawn = all_tiles(earlier.catalogue(), &mut Vec::new())?;
    if all_tiles(project.sound_catalogue()?, &mut Vec::new())?.keys().any(|name| !drawn.contains_key(name)) {
        return export_project(project, folder, zoom);
    }
    Ok(Exported::of([(folder.join(PACK), project.to_pack()?)]))
}

fn sprites(drawn: &[(&Tile, &Art)], catalogue: &Catalogue, zoom: i32) -> Result<Vec<(String, Vec<u8>)>, ExportError> {
    let level = catalogue.level_height();
    let turned = |(_, art): &(&Tile, &Art)| {
        Orient::ALL.map(|orient| TrimmedSprite::new(art.sprite_at(orient, zoom as u8, level), zoom))
    };
    let steps = TaskSteps::of("Drawing the sprites", drawn.len());
    let all: Vec<[TrimmedSprite; 8]> = drawn.par_iter().inspect(|_| steps.take()).map(turned).collect();
    let mut numbers: HashMap<&RgbaImage, usize> = HashMap::new();
    let mut distinct: Vec<&TrimmedSprite> = Vec::new();
    for sprite in all.as_flattened() {
        numbers.entry(&sprite.picture).or_insert_with(|| {
            distinct.push(sprite);
            distinct.len() - 1
        });
    }
    // A clear pixel between them keeps a filtered sprite from taking its neighbour's edge.
    let sizes: Vec<IVec2> = distinct.iter().map(|sprite| sprite.size() + 1).collect();
    let side = sizes.iter().map(|size| (size.max_element() as u32).next_power_of_two() as i32).fold(PAGE, i32::max);
    let (corners, length) = packing::in_rows(&sizes, side, side);
    let page = |page: i32| {
        let size = IVec2::new(side, (length - page * side).min(side));
        let mut picture = RgbaImage::new(size.x as u32, size.y as u32);
        for (sprite, corner) in distinct.iter().zip(&corners).filter(|(_, corner)| corner.y / side == page) {
            imageops::replace(&mut picture, &sprite.picture, corner.x.into(), (corner.y % side).into());
        }
        Ok((page_name(page as usize), encode(|out| write_png(out, size, [&picture]))?))
    };
    let mut files: Vec<(String, Vec<u8>)> =
        (0..(length + side - 1) / side).into_par_iter().map(page).collect::<Result<_, ExportError>>()?;

    let place = |sprite: &TrimmedSprite| {
        let corner = corners[numbers[&sprite.picture]];
        let size = sprite.size();
        [corner.y / side, corner.x, corner.y % side, size.x, size.y, sprite.offset.x, sprite.offset.y]
    };
    let index = SpriteIndex {
        format: FORMAT,
        zoom,
        pages: files.iter().map(|(name, _)| name.clone()).collect(),
        east: [16 * zoom, 8 * zoom],
        south: [-16 * zoom, 8 * zoom],
        up: [0, -level.rise(zoom)],
        tiles: drawn
            .iter()
            .zip(&all)
            .map(|((tile, _), sprites)| (tile.name.as_str(), sprites.iter().map(place).collect()))
            .collect(),
    };
    files.push((INDEX.into(), encode(|out| Ok(serde_json::to_writer(out, &index)?))?));
    Ok(files)
}

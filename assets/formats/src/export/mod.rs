//! Writes a map, with its art, for other programs.

mod atlas;
mod encode;
mod error;
mod game;
mod gltf;
mod losses;
mod packing;
mod project;
mod tiled;
mod vox;
mod xml;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use loftworks_assets::{Art, Catalogue, Error, Project, Sprite};
use loftworks_render::Looks;
use loftworks_voxel::{Cell, Group, Map, Orient, Part, Place, TileId};

use self::error::ExportError;
use self::gltf::Meshes;
pub use self::project::{export_project, export_project_again};
use crate::outputs::{OutputSet, project_files};

/// The largest texture that most graphics cards take.
const MAX_TEXTURE_SIDE: i32 = 16_384;

/// A form in which a map leaves Loftworks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Export {
    /// A folder with a sprite atlas, all the rules' data as JSON, and its schema.
    Game,
    /// An isometric `.tmx` map, with its tile set's picture beside it.
    Tiled,
    /// A `.glb` scene of a few merged meshes.
    Gltf,
    /// A MagicaVoxel `.vox` scene.
    Vox,
    /// A `.glb` scene with a node for each part, for a game that breaks them.
    GltfParts,
}

/// The files of an export, not yet written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exported {
    /// Each path with its contents. The first is the main file, which leads a reader to the rest.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// What does not come out as it is in Loftworks.
    pub notes: Vec<String>,
    /// The files of an earlier export that it removes.
    stale: Vec<PathBuf>,
}

impl Export {
    /// The usual extension of its path; none if that is a folder.
    pub const fn extension(self) -> Option<&'static str> {
        match self {
            Self::Game => None,
            Self::Tiled => Some("tmx"),
            Self::Gltf | Self::GltfParts => Some("glb"),
            Self::Vox => Some("vox"),
        }
    }

    /// Makes the files for a map that is to be written to `out`.
    pub fn files(self, map: &Map, catalogue: &Catalogue, out: &Path) -> Result<Exported, Error> {
        self.files_at_zoom(map, catalogue, out, None)
    }

    /// The same with sprites at a zoom of 1 to 8. With none, they are as sharp as the map's own sprites.
    pub fn files_at_zoom(
        self,
        map: &Map,
        catalogue: &Catalogue,
        out: &Path,
        zoom: Option<u8>,
    ) -> Result<Exported, Error> {
        let zoom = zoom.map(|zoom| zoom.clamp(1, Sprite::MAX_ZOOM));
        let source = MapWithArt { zoom, ..MapWithArt::new(map, catalogue) };
        let mut exported = match self {
            Self::Game => game::export(&source, out),
            Self::Tiled => tiled::export(&source, out),
            Self::Gltf => gltf::export(&source, out, Meshes::Merged),
            Self::GltfParts => gltf::export(&source, out, Meshes::OneForEachPart),
            Self::Vox => vox::export(&source, out),
        }?;
        exported.notes.extend(losses::notes(self, &source));
        Ok(exported)
    }

    /// The keys of the tile fields that it writes. The others are reported wherever a tile uses them.
    fn written_fields(self) -> &'static [&'static str] {
        match self {
            Self::Game => game::FIELDS,
            Self::Tiled => tiled::FIELDS,
            Self::Gltf => gltf::FIELDS,
            Self::GltfParts => gltf::PART_FIELDS,
            Self::Vox => vox::FIELDS,
        }
    }

    fn written_tiles(self, source: &MapWithArt<'_>) -> BTreeSet<TileId> {
        match self {
            Self::Game => source.map.tiles().iter().map(|(id, _)| id).collect(),
            Self::Tiled => tiled::sprites(source).into_iter().map(|(id, _)| id).collect(),
            Self::Gltf | Self::GltfParts | Self::Vox => source.used_tiles(),
        }
    }
}

impl Exported {
    /// Writes every file, or leaves what was there before. If the program is killed meanwhile, the main file is missing
    /// or has its own companions. Paths that clash, or that Windows cannot hold, are refused.
    pub fn write(&self) -> Result<(), Error> {
        match self.outputs() {
            Some(outputs) => outputs.write(),
            None => Ok(()),
        }
    }

    /// Refuses an export that would replace the map's file or one of the project's.
    #[doc(hidden)]
    pub fn check_inputs(&self, project: &Project, map_file: Option<&Path>) -> Result<(), Error> {
        let Some(outputs) = self.outputs() else { return Ok(()) };
        let mut inputs = project_files(project);
        if let Some(map_file) = map_file {
            inputs.push(map_file.to_owned());
        }
        outputs.check_inputs(&inputs)
    }

    /// None if it has no files.
    #[doc(hidden)]
    pub fn outputs(&self) -> Option<OutputSet<'_>> {
        let ((main, bytes), companions) = self.files.split_first()?;
        let companions = companions.iter().map(|(path, bytes)| (path.clone(), &bytes[..])).collect();
        Some(OutputSet { main: (main.clone(), bytes), companions, stale: self.stale.clone() })
    }

    fn of(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        Self { files: files.into_iter().collect(), ..Self::default() }
    }
}

/// What every export is made from.
struct MapWithArt<'a> {
    map: &'a Map,
    catalogue: &'a Catalogue,
    looks: Looks,
    /// Each tile on the map, in each of the ways that it is turned.
    used: BTreeSet<(TileId, Orient)>,
    zoom: Option<u8>,
}

impl<'a> MapWithArt<'a> {
    fn new(map: &'a Map, catalogue: &'a Catalogue) -> Self {
        // Collecting would first list every part.
        let mut used = BTreeSet::new();
        for (_, part) in map.parts() {
            used.insert((part.tile, part.orient));
        }
        Self { map, catalogue, looks: Looks::new(map.tiles(), catalogue), used, zoom: None }
    }

    fn art(&self, tile: TileId) -> &Art {
        self.looks.art(tile).expect("the looks are those of the map's tiles")
    }

    /// The most pixels that any of its flat sprites gives to a cell's width.
    fn widest_cell(&self) -> Option<i32> {
        self.used.iter().filter_map(|&(tile, _)| self.art(tile).cell_width()).max()
    }

    fn own_zoom(&self) -> u8 {
        zoom_for(self.widest_cell())
    }

    fn used_tiles(&self) -> BTreeSet<TileId> {
        self.used.iter().map(|&(tile, _)| tile).collect()
    }
}

/// The least zoom that keeps every pixel of sprites that draw a cell so wide, or else the sharpest. Models need only 1.
fn zoom_for(cell_width: Option<i32>) -> u8 {
    let zoom = (cell_width.unwrap_or(1) + Sprite::SIZE.x - 1) / Sprite::SIZE.x;
    zoom.clamp(1, Sprite::MAX_ZOOM.into()) as u8
}

fn picture_of(sprite: &Sprite) -> RgbaImage {
    let size = sprite.size().as_uvec2();
    RgbaImage::from_raw(size.x, size.y, sprite.to_rgba()).expect("a sprite fills its size")
}

/// The groups that have not been broken, each with its number.
fn whole_groups(map: &Map) -> impl Iterator<Item = (usize, &Group)> {
    let is_whole =
        |(_, group): &(usize, &Group)| group.parts.first().is_some_and(|&(place, _)| map.group_at(place).is_some());
    map.groups().iter().enumerate().filter(is_whole)
}

/// A level's parts from far to near, and then by slot: the order in which sprites are painted.
fn parts_in_draw_order(map: &Map, level: i32) -> impl Iterator<Item = (Place, Part)> {
    let width = map.size().width();
    let depth = map.size().depth();
    let diagonal = move |sum: i32| {
        let columns = (sum - depth + 1).max(0)..width.min(sum + 1);
        columns.map(move |x| Cell::new(x, sum - x, level))
    };
    let cells = (0..width + depth - 1).flat_map(diagonal).filter(|&cell| map.tiles_in(cell).next().is_some());
    let places = cells.flat_map(|cell| Sprite::ORDER.map(|slot| cell.at(slot)));
    places.filter_map(|place| Some((place, map.part(place)?)))
}

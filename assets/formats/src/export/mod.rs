//! Writes a map, with its art, for other programs.

mod atlas;
mod game;
mod gltf;
mod tiled;
mod vox;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use loftworks_assets::{Art, Catalogue, Error, Sprite, words, write_files};
use loftworks_render::Looks;
use loftworks_voxel::{Map, Orient, Part, Place, TileId};

/// A form in which a map leaves Loftworks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Export {
    /// A folder with a sprite atlas, all the rules' data as JSON, and its schema.
    Game,
    /// An isometric `.tmx` map, with its tile set's picture beside it.
    Tiled,
    /// A `.glb` scene.
    Gltf,
    /// A MagicaVoxel `.vox` scene.
    Vox,
}

/// The files of an export, not yet written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exported {
    /// Each path with its contents.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// What does not come out as it is in Loftworks.
    pub notes: Vec<String>,
}

impl Export {
    /// The usual extension of its path; none if that is a folder.
    pub const fn extension(self) -> Option<&'static str> {
        match self {
            Self::Game => None,
            Self::Tiled => Some("tmx"),
            Self::Gltf => Some("glb"),
            Self::Vox => Some("vox"),
        }
    }

    /// Makes the files for a map that is to be written to `out`.
    pub fn files(self, map: &Map, catalogue: &Catalogue, out: &Path) -> Result<Exported, Error> {
        let looks = Looks::new(map.tiles(), catalogue);
        let subject = Subject { map, catalogue, looks: &looks };
        let mut exported = match self {
            Self::Game => game::export(subject, out),
            Self::Tiled => tiled::export(subject, out),
            Self::Gltf => gltf::export(subject, out),
            Self::Vox => vox::export(subject, out),
        }?;
        let used = subject.used();
        let mut note = |why: &str, applies: &dyn Fn(TileId, Orient) -> bool| {
            let tiles = used.iter().filter(|&&(tile, orient)| applies(tile, orient));
            let names: BTreeSet<&str> = tiles.map(|&(tile, _)| map.tiles()[tile].name.as_str()).collect();
            let listed = words::listed(&names, 5);
            exported.notes.extend((!names.is_empty()).then(|| format!("Drawn as shapes, {why}: {listed}.")));
        };
        note("since the project has no art for them", &|tile, _| catalogue.art(&map.tiles()[tile].name).is_none());
        match self {
            Self::Game | Self::Tiled => {
                note("for want of a turned sprite", &|tile, turn| subject.art(tile).lacks_sprite(turn))
            }
            Self::Gltf | Self::Vox => note("since their art is flat", &|tile, _| subject.art(tile).is_only_flat()),
        }
        Ok(exported)
    }
}

impl Exported {
    /// Writes every file, or leaves what was there before.
    pub fn write(&self) -> Result<(), Error> {
        write_files(self.files.iter().map(|(path, bytes)| (path.clone(), &bytes[..])))
    }

    fn of(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        Self { files: files.into_iter().collect(), notes: Vec::new() }
    }
}

/// What every export is made from.
#[derive(Clone, Copy)]
struct Subject<'a> {
    map: &'a Map,
    catalogue: &'a Catalogue,
    looks: &'a Looks,
}

impl<'a> Subject<'a> {
    fn art(self, tile: TileId) -> &'a Art {
        self.looks.art(tile).expect("the looks are those of the map's tiles")
    }

    /// Each tile on the map, in each of the ways that it is turned.
    fn used(self) -> BTreeSet<(TileId, Orient)> {
        self.map.parts().map(|(_, part)| (part.tile, part.orient)).collect()
    }

    /// By level, then far to near, then slot: the order in which sprites are painted.
    fn parts_in_draw_order(self) -> Vec<(Place, Part)> {
        let mut parts: Vec<_> = self.map.parts().collect();
        parts.sort_by_key(|(Place { cell, slot }, _)| {
            (cell.z, cell.x + cell.y, cell.x, Sprite::ORDER.iter().position(|other| other == slot))
        });
        parts
    }
}

fn cannot_encode(cause: impl std::fmt::Display) -> Error {
    Error::Refused(format!("the export cannot be encoded: {cause}"))
}

fn to_png(picture: &image::RgbaImage) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    picture.write_with_encoder(image::codecs::png::PngEncoder::new(&mut bytes)).map_err(cannot_encode)?;
    Ok(bytes)
}

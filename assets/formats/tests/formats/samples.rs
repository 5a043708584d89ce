//! Files and maps for the tests, made on the spot.

use std::io::Cursor;
use std::sync::LazyLock;

use glam::IVec2;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use loftworks_assets::Project;
use loftworks_formats::{ArtFile, Import};
use loftworks_voxel::{Cell, Map, Marker, MarkerKind, Orient, Part, Placement, Seed, Size, Slot};

pub static BUNDLED: LazyLock<Project> = LazyLock::new(Project::bundled);

/// Quotes, markup, spaces and other scripts.
pub const AWKWARD: &str = "a \"b\" <c> & 'd' стена 壁";

pub fn generated(location: &str) -> Map {
    BUNDLED.location(location).unwrap().generate(Seed(3)).unwrap()
}

pub fn art_file(name: &str, bytes: &[u8]) -> ArtFile {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    ArtFile::read(&folder.path().join(name)).unwrap()
}

pub fn apply(project: &mut Project, import: &Import) {
    project.apply(&import.edit, None).unwrap();
    assert_eq!(project.catalogue().problems(), []);
}

pub fn png(picture: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn row_of(sprites: &[RgbaImage], margin: u32, spacing: u32) -> RgbaImage {
    let (width, height) = sprites[0].dimensions();
    let mut sheet =
        RgbaImage::new(2 * margin + (width + spacing) * sprites.len() as u32 - spacing, 2 * margin + height);
    for (column, sprite) in (0..).zip(sprites) {
        image::imageops::replace(&mut sheet, sprite, (margin + column * (width + spacing)).into(), margin.into());
    }
    sheet
}

/// A project and a small map of it: a red pole in the north-west of its cell, under an awkward name, and a flat
/// sprite that is wider and taller than its cell.
pub fn awkward() -> (Project, Map) {
    let tiles = format!(
        "[tile.{AWKWARD:?}]\nslot = 'object'\nshape = 'pole'\nart = 'box 0..4 0..8 0..24 #ff0000'\n\
         [tile.tree]\nslot = 'object'\nshape = 'pole'\nsprite = {{ file = 'art/tree.png', at = [0, 0], size = [48, 70] }}\n\
         [tile.ground]\nslot = 'floor'\nshape = 'pole'\nart = 'box 0..16 0..16 0..1 #408040'\n"
    );
    let shapes = "[shape.pole]\nvoxels = '''\n#... #... #... #...\n#... #... #... #...\n.... .... .... ....\n.... .... .... ....\n'''";
    let tree = png(RgbaImage::from_fn(48, 70, |x, y| Rgba([x as u8 * 5, y as u8 * 3, 90, 255])));
    let files: [(&str, &[u8]); 4] = [
        ("loftworks.toml", b"format = 1"),
        ("tiles/all.toml", tiles.as_bytes()),
        ("shapes/all.toml", shapes.as_bytes()),
        ("art/tree.png", &tree),
    ];
    let project = Project::from_files(files).unwrap();
    let tiles = project.sound_catalogue().unwrap().kit().tileset([AWKWARD, "tree", "ground"]).unwrap();
    let mut map = Map::new(Size::new(8, 6, 2).unwrap(), tiles.clone());
    let part = |name: &str, orient| Some(Part::new(tiles.id(name).unwrap(), orient));
    for (x, orient) in (0..).zip(Orient::ALL) {
        for y in 0..6 {
            map.set(Cell::new(x, y, 0).at(Slot::Floor), part("ground", Orient::IDENTITY));
        }
        map.set(Cell::new(x, 5, 0).at(Slot::Object), part(AWKWARD, orient));
    }
    map.set(Cell::new(3, 2, 0).at(Slot::Object), part("tree", Orient::IDENTITY));
    map.markers.push(Marker::new(MarkerKind::Spawn, Cell::new(2, 3, 0)));
    map.layout.push(Placement::new(AWKWARD, IVec2::ZERO.into(), Orient::IDENTITY));
    (project, map)
}

//! Slicing PNG sheets.

use glam::IVec2;
use image::{DynamicImage, Rgba, RgbaImage};
use loftworks_assets::{Edit, Project, TileTemplate};
use loftworks_formats::{ArtFile, Cutting, Import, Slicing};
use loftworks_voxel::{Orient, Shape, Slot};

use crate::samples::{apply, art_file, png, row_of};

/// A floor, a north wall, a west wall and a block, as the templates draw them.
pub fn drawn(zoom: u8) -> Vec<RgbaImage> {
    let mut project = Project::empty();
    for (name, template) in
        [("floor", TileTemplate::Floor), ("wall", TileTemplate::Wall), ("block", TileTemplate::Block)]
    {
        project.apply(&Edit::NewTile { name: name.into(), template, colour: [170, 90, 60] }, None).unwrap();
    }
    let sprite = |tile, turn| {
        let sprite = project.catalogue().art(tile).unwrap().sprite(Orient::turn(turn), zoom);
        RgbaImage::from_raw(sprite.size().x as u32, sprite.size().y as u32, sprite.to_rgba()).unwrap()
    };
    vec![sprite("floor", 0), sprite("wall", 0), sprite("wall", 3), sprite("block", 0)]
}

fn sliced(project: &Project, art: &ArtFile, slicing: &Slicing) -> Result<Import, loftworks_assets::Error> {
    Import::new(project, art, Cutting::Sheet(*slicing))
}

fn imported(sheet: Vec<u8>, slicing: &Slicing) -> (Project, Import) {
    let mut project = Project::empty();
    let import = sliced(&project, &art_file("My tiles.PNG", &sheet), slicing).unwrap();
    apply(&mut project, &import);
    (project, import)
}

pub fn shown(project: &Project, tile: &str, turn: u8, zoom: u8) -> Vec<u8> {
    project.catalogue().art(tile).unwrap().sprite(Orient::turn(turn), zoom).to_rgba()
}

#[test]
fn sprites_are_cut_past_margins_and_spacing_at_any_size_and_drawn_untouched() {
    for zoom in [1, 2, 4] {
        let sprites = drawn(zoom);
        let mut slicing = Slicing::default();
        slicing.size *= i32::from(zoom);
        slicing.margin = 3;
        slicing.spacing = 2;
        let (project, import) = imported(png(row_of(&sprites, 3, 2)), &slicing);
        assert_eq!(import.tiles, ["My_tiles_01_01", "My_tiles_01_02", "My_tiles_01_03", "My_tiles_01_04"]);
        assert_eq!(import.skipped, [""; 0]);
        for (tile, sprite) in import.tiles.iter().zip(sprites) {
            assert!(shown(&project, tile, 0, zoom) == sprite.into_raw(), "{tile} at zoom {zoom}");
        }
    }
}

#[test]
fn slots_and_shapes_follow_the_outlines() {
    let (project, import) = imported(png(row_of(&drawn(1), 0, 0)), &Slicing::default());
    let tiles: Vec<_> = import.tiles.iter().map(|name| project.catalogue().tile(name).unwrap()).collect();
    assert_eq!(
        tiles.iter().map(|tile| tile.slot).collect::<Vec<_>>(),
        [Slot::Floor, Slot::North, Slot::West, Slot::Object]
    );
    let wall: Shape = Shape::FULL.voxels().filter(|voxel| voxel.y == 0).collect();
    assert_eq!([tiles[0].shape, tiles[1].shape, tiles[2].shape], [Shape::layer(0), wall, Orient::turn(3).shape(wall)]);
    assert!((tiles[3].shape & Shape::layer(3)).is_empty() && !(tiles[3].shape & Shape::layer(1)).is_empty());
}

#[test]
fn grey_deep_and_indexed_pictures_read_as_their_colours() {
    let grey = RgbaImage::from_fn(32, 40, |x, y| {
        if y < 20 { Rgba([0; 4]) } else { Rgba([x as u8 * 8, x as u8 * 8, x as u8 * 8, 255]) }
    });
    let picture = DynamicImage::from(grey.clone());
    let mut indexed = Vec::new();
    let mut encoder = png::Encoder::new(&mut indexed, 32, 40);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette((0..=32).flat_map(|index: u8| [index.saturating_sub(1) * 8; 3]).collect::<Vec<_>>());
    encoder.set_trns(vec![0]);
    let indices: Vec<u8> = grey.enumerate_pixels().map(|(x, y, _)| if y < 20 { 0 } else { x as u8 + 1 }).collect();
    encoder.write_header().unwrap().write_image_data(&indices).unwrap();
    for bytes in [png(picture.to_luma_alpha8()), png(picture.to_luma_alpha16()), png(picture.to_rgba16()), indexed] {
        let (project, import) = imported(bytes, &Slicing::default());
        assert!(shown(&project, &import.tiles[0], 0, 1) == *grey.as_raw());
    }
}

#[test]
fn a_tall_sprite_stands_on_its_anchor() {
    let tall = RgbaImage::from_pixel(32, 90, Rgba([9, 99, 9, 255]));
    let mut slicing = Slicing::default();
    slicing.size.y = 90;
    for (anchor, top) in [(None, -50), (Some(IVec2::new(16, 70)), -38)] {
        slicing.anchor = anchor;
        let (project, import) = imported(png(tall.clone()), &slicing);
        assert_eq!(
            project.catalogue().art(&import.tiles[0]).unwrap().sprite(Orient::IDENTITY, 1).offset(),
            IVec2::new(0, top)
        );
    }
}

#[test]
fn facings_show_one_tile_from_its_other_sides() {
    let sprites = drawn(1);
    let mut slicing = Slicing::default();
    slicing.facings = 2;
    let (project, import) = imported(png(row_of(&sprites, 0, 0)), &slicing);
    assert_eq!(import.tiles, ["My_tiles_01_01", "My_tiles_01_03"]);
    assert!(shown(&project, &import.tiles[1], 1, 1) == *sprites[3].as_raw());
    assert!(!project.catalogue().art(&import.tiles[1]).unwrap().lacks_sprite(Orient::turn(2)));
}

#[test]
fn widening_a_sheet_changes_no_tile_and_adds_only_the_new_sprites() {
    let sprites = drawn(1);
    let (mut project, first) = imported(png(row_of(&sprites[..2], 0, 0)), &Slicing::default());
    let before = project.text("tiles/My_tiles.toml").unwrap().to_owned();
    let mut wider = art_file("my TILES.png", &png(row_of(&sprites, 0, 0)));
    let refusal = sliced(&project, &wider, &Slicing::default()).unwrap_err().to_string();
    assert!(refusal.contains("has a different art/My_tiles.png"), "{refusal}");
    wider.replace = true;
    let second = sliced(&project, &wider, &Slicing::default()).unwrap();
    apply(&mut project, &second);
    assert_eq!(second.tiles, ["my_TILES_01_03", "my_TILES_01_04"]);
    assert_eq!(project.text("tiles/My_tiles.toml"), Some(&*before));
    assert!(shown(&project, &first.tiles[1], 0, 1) == *sprites[1].as_raw());
    project.undo();
    assert_eq!(project.catalogue().tiles().count(), 2);
}

#[test]
fn what_cannot_be_sliced_is_refused_with_the_file_and_the_cause() {
    let slicing = |size: [i32; 2]| {
        let mut slicing = Slicing::default();
        slicing.size = size.into();
        slicing
    };
    let cases = [
        (b"GIF89a".to_vec(), slicing([32, 40]), "not a readable PNG"),
        (png(RgbaImage::new(64, 40)), slicing([32, 40]), "every sprite is blank"),
        (png(RgbaImage::new(30, 40)), slicing([32, 40]), "holds no 32x40 sprite"),
        (png(RgbaImage::new(64, 40)), slicing([0, 0]), "8 to 512 pixels"),
        (png(RgbaImage::new(800, 800)), slicing([8, 8]), "the limit is 4096"),
    ];
    for (bytes, slicing, cause) in cases {
        let message = sliced(&Project::empty(), &art_file("odd.png", &bytes), &slicing).unwrap_err().to_string();
        assert!(message.contains("odd.png") && message.contains(cause), "{message}");
    }
}

//! Folders of pictures, and what is guessed of them.

use glam::IVec2;
use image::{Rgba, RgbaImage, imageops};
use loftworks_assets::{Error, NewFamily, Project, Starter};
use loftworks_formats::{Export, Import, SpriteImport, SpriteOptions, SpriteUse};
use loftworks_voxel::{Cell, Map, Orient, Part, Size, Slot};

use crate::samples::{apply, art_file, png, row_of};
use crate::sheets::{drawn, shown};

fn read(project: &Project, files: &[(&str, Vec<u8>)]) -> Result<SpriteImport, Error> {
    let folder = tempfile::tempdir().unwrap();
    let pack = folder.path().join("pack");
    std::fs::create_dir(&pack).unwrap();
    for (name, bytes) in files {
        std::fs::write(pack.join(name), bytes).unwrap();
    }
    let mut import = SpriteImport::read(project, &[pack])?;
    import.cut_by_guess(SpriteOptions { key: import.likely_key(), ..import.options() })?;
    Ok(import)
}

fn guessed(files: &[(&str, Vec<u8>)]) -> SpriteImport {
    read(&Project::empty(), files).unwrap()
}

fn added(import: &SpriteImport) -> (Project, Import) {
    let mut project = Project::empty();
    let import = import.import(&project).unwrap();
    apply(&mut project, &import);
    (project, import)
}

/// A block that fills a cell 256 pixels wide, with upright edges of this height, on a canvas of 256x512.
fn cube(height: i32) -> RgbaImage {
    RgbaImage::from_fn(256, 512, |x, y| {
        let slant = (2 * x as i32 - 255).abs() / 4;
        let is_inside = (512 - 128 - height + slant..512 - slant).contains(&(y as i32));
        Rgba(if is_inside { [200 - x as u8 / 2, 120, 60, 255] } else { [0; 4] })
    })
}

/// A floor whose corners, clockwise from the top, are blue where this says so and otherwise green.
fn floor(is_blue: [bool; 4]) -> RgbaImage {
    RgbaImage::from_fn(64, 32, |x, y| {
        let across = 2 * x as i32 - 63;
        let down = 2 * (2 * y as i32 - 31);
        let corner = match (across.abs() > down.abs(), across > 0, down > 0) {
            (false, _, false) => 0,
            (true, true, _) => 1,
            (false, _, true) => 2,
            (true, false, _) => 3,
        };
        let colour = if is_blue[corner] { [30, 60, 200, 255] } else { [40, 160, 50, 255] };
        Rgba(if across.abs() + down.abs() <= 66 { colour } else { [0; 4] })
    })
}

#[test]
fn four_files_with_a_long_name_are_one_tile_with_four_facings() {
    let sprites = [90, 110, 130, 150].map(cube);
    let names = ["N", "E", "S", "W"].map(|side| format!("castleWallBrokenRight_{side}.png"));
    let files: Vec<_> = names.iter().zip(&sprites).map(|(name, sprite)| (name.as_str(), png(sprite.clone()))).collect();
    let import = guessed(&files);
    assert_eq!(Vec::from_iter(import.sprites.iter().map(|sprite| sprite.facings())), [4]);

    let (project, import) = added(&import);
    assert_eq!(import.tiles, ["castleWallBrokenRight"]);
    let solid = |turn| shown(&project, &import.tiles[0], turn, 8).chunks(4).filter(|pixel| pixel[3] > 0).count();
    assert_eq!([0, 1, 2, 3].map(solid), sprites.map(|sprite| sprite.pixels().filter(|pixel| pixel[3] > 0).count()));
}

#[test]
fn one_large_sprite_is_one_tile_whose_height_becomes_the_level_s() {
    let mut import = guessed(&[("cube.png", png(cube(156)))]);
    assert_eq!(import.sprites.len(), 1);
    let height = import.likely_level_height().unwrap();
    assert!((154..=158).contains(&height), "{height}");
    import.cut(SpriteOptions { level_height: Some(height), ..import.options() }).unwrap();
    assert_eq!(added(&import).0.catalogue().level_height().at_width(256), height);
}

#[test]
fn an_export_keeps_a_sprite_s_own_pixels() {
    let (project, import) = added(&guessed(&[("cube.png", png(cube(192)))]));
    let tiles = project.catalogue().kit().tileset([import.tiles[0].as_str()]).unwrap();
    let mut map = Map::new(Size::new(1, 1, 1).unwrap(), tiles.clone());
    map.set(Cell::new(0, 0, 0).at(Slot::Object), Some(Part::new(tiles.id("cube").unwrap(), Orient::IDENTITY)));
    let files = Export::Tiled.files(&map, project.catalogue(), "out.tmx".as_ref()).unwrap().files;
    assert!(files.iter().any(|(_, bytes)| String::from_utf8_lossy(bytes).contains("tilewidth=\"256\"")));
}

#[test]
fn the_grid_and_the_colour_key_of_a_sheet_are_guessed() {
    let sprites = drawn(2);
    let mut sheet = RgbaImage::from_pixel(256, 80, Rgba([255, 0, 255, 255]));
    imageops::overlay(&mut sheet, &row_of(&sprites, 0, 0), 0, 0);
    let import = guessed(&[("keyed.png", png(sheet))]);
    assert_eq!((import.options().size, import.options().key), (Some(IVec2::new(64, 80)), Some([255, 0, 255])));
    let uses = Vec::from_iter(import.sprites.iter().map(|sprite| sprite.used_as));
    assert_eq!(uses, [SpriteUse::Ground, SpriteUse::Wall, SpriteUse::Wall, SpriteUse::Object]);

    let (project, import) = added(&import);
    assert!(shown(&project, &import.tiles[1], 0, 2) == *sprites[1].as_raw());
}

#[test]
fn a_wall_with_one_facing_shows_its_mirror_image_and_an_object_itself() {
    let sprites = drawn(1);
    let (project, _) = added(&guessed(&[("wall.png", png(sprites[1].clone())), ("box.png", png(sprites[3].clone()))]));
    assert!(shown(&project, "wall", 3, 1) == imageops::flip_horizontal(&sprites[1]).into_raw());
    for turn in 0..4 {
        assert!(shown(&project, "box", turn, 1) == *sprites[3].as_raw(), "turn {turn}");
    }
}

#[test]
fn a_wall_stands_on_the_side_that_the_designer_gives_it() {
    let mut import = guessed(&[("wall.png", png(drawn(1)[1].clone()))]);
    import.sprites[0].way = Some(2);
    assert_eq!(added(&import).0.catalogue().tile("wall_01_01").unwrap().slot, Slot::South);
}

#[test]
fn ground_cannot_be_shot_away_and_walls_get_stages_that_differ() {
    let sprites = drawn(2);
    let mut import = guessed(&[("paving.png", png(sprites[0].clone())), ("wall.png", png(sprites[1].clone()))]);
    import.adds_damage = true;
    let (project, _) = added(&import);
    let paving = project.catalogue().tile("paving").unwrap();
    assert_eq!((paving.slot, paving.health), (Slot::Floor, None));

    let looks = ["wall", "wall_cracked", "wall_broken", "wall_rubble"].map(|tile| shown(&project, tile, 0, 2));
    assert!(looks.windows(2).all(|pair| pair[0] != pair[1]));
    assert_eq!(project.catalogue().check(), []);
}

#[test]
fn sprites_that_are_marked_as_edges_get_their_roles_and_turns_from_their_colours() {
    let corners = [[false; 4], [true; 4], [true, false, false, true], [false, true, true, true]];
    let names = ["a_grass.png", "b_water.png", "c.png", "d.png"];
    let files: Vec<_> = names.into_iter().zip(corners.map(|corners| png(floor(corners)))).collect();
    let mut import = guessed(&files);
    for sprite in &mut import.sprites[2..] {
        sprite.used_as = SpriteUse::GroundEdge;
    }
    let names = |import: &SpriteImport| {
        Vec::from_iter(import.ways().iter().flatten().map(|&way| SpriteUse::GroundEdge.ways()[way]))
    };
    assert_eq!(names(&import), ["edge E", "nook NW"]);
    import.sprites[3].way = Some(9);
    assert_eq!(names(&import), ["edge E", "corner NE"]);
    let (project, _) = added(&import);
    assert_eq!(Vec::from_iter(project.catalogue().kit().families_with("ground")), ["a_grass", "b_water"]);
    assert_eq!(project.catalogue().usual_ground(), Some("a_grass"));
    let roles = Vec::from_iter(project.catalogue().members("b_water").into_iter().map(|(role, _)| role));
    assert_eq!(roles, ["corner", "edge", "ground"]);
}

#[test]
fn edges_keep_their_own_sprites_when_the_unturned_one_is_missing() {
    let corners = [[false; 4], [true; 4], [true, false, false, true], [true, true, false, false]];
    let names = ["a_grass.png", "b_water.png", "c.png", "d.png"];
    let files: Vec<_> = names.into_iter().zip(corners.map(|corners| png(floor(corners)))).collect();
    let mut import = guessed(&files);
    for sprite in &mut import.sprites[2..] {
        sprite.used_as = SpriteUse::GroundEdge;
    }
    let (project, _) = added(&import);
    assert!(shown(&project, "b_water_edge", 1, 2) != shown(&project, "b_water_edge", 2, 2));
}

#[test]
fn a_picture_that_cannot_be_read_is_named_and_stops_the_import() {
    let whole = png(cube(100));
    for (name, bytes) in [("torn.png", whole[..whole.len() / 2].to_vec()), ("torn.aseprite", vec![7; 300])] {
        let error = read(&Project::empty(), &[("good.png", whole.clone()), (name, bytes)]).err().unwrap();
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[test]
fn an_aseprite_file_of_too_many_pixels_is_refused_before_it_is_drawn() {
    const FRAMES: u16 = 300;
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let mut bytes = words(&[0, 0, 0xA5E0, FRAMES, 4096, 4096, 32]);
    bytes.resize(128, 0);
    bytes.extend(words(&[16, 0, 0xF1FA, 0, 100, 0, 0, 0]).repeat(FRAMES.into()));
    let error = read(&Project::empty(), &[("big.aseprite", bytes)]).err().unwrap().to_string();
    assert!(error.contains("big.aseprite") && error.contains("16"), "{error}");
}

#[test]
fn a_texture_becomes_the_paint_of_a_family() {
    let mut project = Project::empty();
    let family = NewFamily::of(Starter::plain(&[]), &project);
    let error = Import::family(&project, &family, Some(&art_file("torn.png", b"\x89PNG"))).unwrap_err();
    assert!(error.to_string().contains("torn.png"), "{error}");

    let texture = RgbaImage::from_fn(16, 16, |x, _| Rgba(if x < 8 { [220, 0, 0, 255] } else { [0, 0, 220, 255] }));
    let import = Import::family(&project, &family, Some(&art_file("halves.png", &png(texture)))).unwrap();
    apply(&mut project, &import);
    let floor = project.catalogue().art("stone_rubble").unwrap().model();
    assert!(floor.voxels().any(|(_, [red, _, blue])| red > 100 && blue < 30));
    assert!(floor.voxels().any(|(_, [red, _, blue])| blue > 100 && red < 30));
}

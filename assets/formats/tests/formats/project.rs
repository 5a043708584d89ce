//! The export of a whole project, read back as a game would.

use std::collections::BTreeMap;
use std::path::Path;

use image::{RgbaImage, imageops};
use loftworks_assets::{Project, Sprite};
use loftworks_formats::export_project;
use loftworks_render::Camera;
use loftworks_voxel::Seed;
use serde_json::Value;

use crate::exports::likeness;
use crate::samples::{BUNDLED, awkward};

fn exported(project: &Project, zoom: Option<u8>) -> BTreeMap<String, Vec<u8>> {
    let files = export_project(project, Path::new(""), zoom).unwrap().files;
    files.into_iter().map(|(path, bytes)| (path.display().to_string(), bytes)).collect()
}

#[test]
fn a_game_makes_the_same_map_from_the_export_and_has_the_sprites_and_meshes_to_draw_it() {
    let files = exported(&BUNDLED, None);
    let project = Project::from_pack(&files["project.loft"]).unwrap();
    let map = project.location("city").unwrap().generate(Seed(3)).unwrap();
    assert!(map == BUNDLED.location("city").unwrap().generate(Seed(3)).unwrap());

    let index: Value = serde_json::from_slice(&files["sprites.json"]).unwrap();
    let page = |name: &Value| image::load_from_memory(&files[name.as_str().unwrap()]).unwrap().into_rgba8();
    let pages: Vec<RgbaImage> = index["pages"].as_array().unwrap().iter().map(page).collect();
    let bounds = Camera::default().bounds(map.size());
    let mut picture = RgbaImage::new(bounds.size().x as u32, bounds.size().y as u32);
    let mut parts: Vec<_> = map.parts().collect();
    parts.sort_by_key(|(place, _)| {
        (place.cell.z, place.cell.x + place.cell.y, Sprite::ORDER.iter().position(|&slot| slot == place.slot))
    });
    for (place, part) in parts {
        let sprite = &index["tiles"][&map.tiles()[part.tile].name][usize::from(part.orient.number())];
        let [page, x, y, width, height, right, down] = serde_json::from_value::<[i32; 7]>(sprite.clone()).unwrap();
        let step = |key: &str| glam::IVec2::from(serde_json::from_value::<[i32; 2]>(index[key].clone()).unwrap());
        let at = step("east") * place.cell.x + step("south") * place.cell.y + step("up") * place.cell.z - bounds.min;
        let sprite = imageops::crop_imm(&pages[page as usize], x as u32, y as u32, width as u32, height as u32);
        imageops::overlay(&mut picture, &*sprite, (at.x + right).into(), (at.y + down).into());
    }
    assert!(likeness(&map, &BUNDLED, &picture) > 0.95);

    let library = gltf::Gltf::from_slice(&files["tiles.glb"]).unwrap();
    let meshes: Vec<&str> =
        library.nodes().filter(|node| node.mesh().is_some()).filter_map(|node| node.name()).collect();
    let has_voxels =
        |name: &&String| BUNDLED.catalogue().art(name).is_none_or(|art| art.model().voxels().next().is_some());
    assert_eq!(BUNDLED.catalogue().tiles().filter(has_voxels).find(|name| !meshes.contains(&name.as_str())), None);
}

#[test]
fn the_zoom_is_as_asked_and_a_damaged_or_later_pack_is_refused_with_the_reason() {
    let files = exported(&awkward().0, Some(3));
    assert_eq!(serde_json::from_slice::<Value>(&files["sprites.json"]).unwrap()["east"], serde_json::json!([48, 24]));
    let pack = &files["project.loft"];
    for length in 0..pack.len() {
        assert!(Project::from_pack(&pack[..length]).is_err());
    }
    assert!(Project::from_pack(b"format = 1").unwrap_err().to_string().contains("no packed project"));
}

#[test]
fn exporting_again_draws_again_only_if_a_tile_may_have_changed() {
    use loftworks_assets::{Edit, Kind};
    let mut earlier = crate::field_changes::sample_project();
    let red = b"theme.red = { id = 2, paints = { '#c0c0c0' = '#c02020' } }";
    earlier.apply(&Edit::AddFile { file: "rules/red.toml".into(), bytes: red.to_vec().into() }, None).unwrap();
    let folder = tempfile::tempdir().unwrap();
    export_project(&earlier, folder.path(), None).unwrap().write().unwrap();
    let count_after = |edit: Edit| {
        let mut project = earlier.detached();
        project.apply(&edit, None).unwrap();
        loftworks_formats::export_project_again(&project, &earlier, folder.path(), None).unwrap().files.len()
    };
    assert_eq!(count_after(Edit::set(Kind::Location.named("park"), "size", vec![30, 30])), 1);
    let repainted = Edit::AddFile {
        file: "locations/beach.toml".into(),
        bytes: b"module = 10\nsize = [20, 20]\nthemes = ['red']\ntable = [{ section = 'yard' }]".to_vec().into(),
    };
    assert_eq!(count_after(repainted), 4);
    assert_eq!(count_after(Edit::set(Kind::Tile.named("kerb"), "art", "box 0..16 0..4 0..9 #c0c0c0")), 4);
    std::fs::remove_file(folder.path().join("sprites-0.png")).unwrap();
    assert_eq!(count_after(Edit::set(Kind::Location.named("park"), "size", vec![30, 30])), 4);
}

#[test]
fn the_pages_that_an_earlier_export_had_and_this_one_has_not_are_removed() {
    let folder = tempfile::tempdir().unwrap();
    let pages = ["sprites-0.png", "sprites-1.png", "sprites-2.png"].map(|page| folder.path().join(page));
    for page in &pages {
        std::fs::write(page, "old").unwrap();
    }
    std::fs::write(folder.path().join("sprites.json"), r#"{"pages": ["sprites-0.png", "sprites-1.png"]}"#).unwrap();
    export_project(&crate::field_changes::sample_project(), folder.path(), None).unwrap().write().unwrap();
    assert_eq!(pages.map(|page| page.exists()), [true, false, true]);
}

#[test]
fn a_sharp_sprite_is_shrunk_and_named_where_a_zoom_that_is_asked_for_is_refused() {
    let shapes = format!("[shape.none]\nvoxels = '''\n{}'''", ".... .... .... ....\n".repeat(4));
    let mut tiles = String::new();
    for number in 0..820 {
        tiles += &format!("tile.blank_{number} = {{ slot = 'object', shape = 'none' }}\n");
    }
    tiles += "tile.sign = { slot = 'object', shape = 'none', sprite = { file = 'art/sign.png', at = [0, 0], size = [256, 320], cell_width = 256 } }";
    let sign = crate::samples::png(RgbaImage::from_pixel(256, 320, image::Rgba([200; 4])));
    let files =
        [("shapes/all.toml", shapes.into_bytes()), ("tiles/all.toml", tiles.into_bytes()), ("art/sign.png", sign)];
    let mut project = Project::empty();
    for (file, bytes) in files {
        project.apply(&loftworks_assets::Edit::AddFile { file: file.into(), bytes: bytes.into() }, None).unwrap();
    }
    let refusal = export_project(&project, Path::new(""), Some(8)).unwrap_err().to_string();
    assert!(refusal.contains("the highest that fits is 7"), "{refusal}");
    let notes = export_project(&project, Path::new(""), None).unwrap().notes.join(" ");
    assert!(notes.contains("256 pixels wide are shrunk to 224") && notes.contains("art is flat: sign"), "{notes}");
}

#[test]
fn a_pack_of_format_1_holds_its_project_and_the_sprite_index_keeps_its_keys() {
    let project = Project::from_pack(include_bytes!("pack-1.loft")).unwrap();
    let source =
        Project::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../project/tests/formats/project-1")).unwrap();
    assert!(project.files().count() > 3 && project.files().all(|file| project.bytes(file) == source.bytes(file)));
    let frozen: Value = serde_json::from_str(include_str!("sprites-1.json")).unwrap();
    let index: Value = serde_json::from_slice(&exported(&project, Some(1))["sprites.json"]).unwrap();
    for key in ["format", "zoom", "pages", "east", "south", "up"] {
        assert_eq!(index[key], frozen[key], "{key}");
    }
    for (tile, sprites) in frozen["tiles"].as_object().unwrap() {
        assert_eq!(index["tiles"][tile][7].as_array().map(Vec::len), sprites[7].as_array().map(Vec::len));
    }
}

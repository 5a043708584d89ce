//! Each export, read back as its consumer would.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use glam::{I64Vec3, IVec3, Vec3};
use image::RgbaImage;
use loftworks_assets::{Model, Project, VoxScene};
use loftworks_formats::Export;
use loftworks_render::{Camera, Looks, Scene};
use loftworks_voxel::{Map, Size, Tileset};
use serde_json::Value;

use crate::samples::{AWKWARD, BUNDLED, awkward, generated};

pub const ALL: [Export; 5] = [Export::Game, Export::Tiled, Export::Gltf, Export::GltfParts, Export::Vox];

const VOXEL_UNITS: I64Vec3 = I64Vec3::new(64, 64, 96);

fn files(export: Export, project: &Project, map: &Map) -> Vec<Vec<u8>> {
    let exported = export.files(map, project.catalogue(), Path::new("out")).unwrap();
    exported.files.into_iter().map(|(_, bytes)| bytes).collect()
}

fn triple(value: &Value) -> I64Vec3 {
    [0, 1, 2].map(|axis| value[axis].as_i64().unwrap_or(0)).into()
}

/// The share of the pixels drawn in either picture that are the same in both.
pub fn likeness(map: &Map, project: &Project, other: &RgbaImage) -> f64 {
    let picture = Scene::new(map, &Looks::new(map.tiles(), project.catalogue()), Camera::default()).picture().unwrap();
    assert_eq!(picture.size().as_uvec2(), other.dimensions().into());
    let pairs = picture.rgba().as_chunks::<4>().0.iter().zip(other.pixels());
    let drawn = pairs.filter(|(ours, theirs)| ours[3] != 0 || theirs[3] != 0);
    drawn.clone().filter(|(ours, theirs)| **ours == theirs.0).count() as f64 / drawn.count() as f64
}

/// How far along a ray it first touches a voxel: the ray rule, written from the schema's words alone.
fn touch(voxel: [i64; 3], from: I64Vec3, to: I64Vec3) -> Option<f64> {
    let direction = to - from;
    let mut enter = 0.0f64;
    let mut leave = 1.0f64;
    for axis in 0..3 {
        let ends = [0, 1].map(|far| (voxel[axis] + far) * VOXEL_UNITS[axis] - from[axis]);
        if direction[axis] != 0 {
            let [one, other] = ends.map(|end| end as f64 / direction[axis] as f64);
            enter = enter.max(one.min(other));
            leave = leave.min(one.max(other));
        } else if ends[0] > 0 || ends[1] < 0 {
            return None;
        }
    }
    if enter <= leave && enter < 1.0 && leave > 0.0 { Some(enter.abs()) } else { None }
}

fn first_touched(solids: &BTreeSet<[i64; 3]>, from: I64Vec3, to: I64Vec3) -> Option<[i64; 3]> {
    let low = from.min(to) / VOXEL_UNITS - 1;
    let high = from.max(to) / VOXEL_UNITS + 1;
    let near = (low.x..=high.x).flat_map(|x| solids.range([x, low.y, 0]..[x, high.y + 1, 0]));
    let touched = near.filter_map(|&voxel| Some((touch(voxel, from, to)?, voxel)));
    touched.min_by_key(|&(t, [x, y, z])| (t.to_bits(), z, y, x)).map(|(_, voxel)| voxel)
}

#[test]
fn a_port_that_reads_only_the_game_export_passes_its_rays_and_paints_the_same_picture() {
    let map = generated("farm");
    let files = files(Export::Game, &BUNDLED, &map);
    let game: Value = serde_json::from_slice(&files[0]).unwrap();
    let parts = game["parts"].as_array().unwrap();
    let rays = game["rays"].as_array().unwrap();
    let look = |part: &Value, key: &str| game["tiles"][part["tile"].as_u64().unwrap() as usize][key].clone();
    let turned = |part: &Value, key: &str| look(part, key)[part["orient"].as_u64().unwrap() as usize].clone();
    for (answer, flag) in [("shot", "stops_shots"), ("sight", "stops_sight")] {
        let mut solids = BTreeSet::new();
        for part in parts.iter().filter(|part| look(part, flag) == true) {
            let shape = u64::from_str_radix(turned(part, "shapes").as_str().unwrap(), 16).unwrap();
            let bits = (0..64).filter(|bit| shape >> bit & 1 == 1);
            solids.extend(
                bits.map(|bit| (triple(&part["cell"]) * 4 + I64Vec3::new(bit % 4, bit / 4 % 4, bit / 16)).to_array()),
            );
        }
        for ray in rays {
            let expected = ray[answer].get("voxel").map(|voxel| triple(voxel).to_array());
            assert_eq!(first_touched(&solids, triple(&ray["from"]), triple(&ray["to"])), expected, "{ray}");
        }
        assert!((100..rays.len() - 100).contains(&rays.iter().filter(|ray| ray[answer].is_null()).count()));
    }

    let atlas = image::load_from_memory(&files[2]).unwrap().into_rgba8();
    let bounds = Camera::default().bounds(map.size());
    let mut picture = RgbaImage::new(bounds.size().x as u32, bounds.size().y as u32);
    let frame = triple(&game["atlas"]["frame"]);
    let [origin, east, south, up] = ["origin", "east", "south", "up"].map(|key| triple(&game["atlas"][key]));
    for part in parts {
        let cell = triple(&part["cell"]);
        let corner = triple(&turned(part, "sprites"));
        let at = east * cell.x + south * cell.y + up * cell.z - origin - bounds.min.extend(0).as_i64vec3();
        let sprite =
            image::imageops::crop_imm(&atlas, corner.x as u32, corner.y as u32, frame.x as u32, frame.y as u32);
        image::imageops::overlay(&mut picture, &*sprite, at.x, at.y);
    }
    assert!(likeness(&map, &BUNDLED, &picture) > 0.95);
}

#[test]
fn the_schema_names_just_the_keys_that_the_game_export_has() {
    let files = files(Export::Game, &BUNDLED, &generated("port"));
    let [game, schema] = [0, 1].map(|index| serde_json::from_slice::<Value>(&files[index]).unwrap());
    let keys = |value: &Value| value.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();
    assert_eq!(keys(&game), keys(&schema["properties"]));
    for (list, definition) in [("tiles", "Tile"), ("parts", "Part"), ("markers", "Marker"), ("rays", "Ray")] {
        assert_eq!(keys(&game[list][0]), keys(&schema["$defs"][definition]["properties"]));
    }
}

#[test]
fn the_game_export_keeps_every_key_of_format_1_with_its_type() {
    let (project, map) = awkward();
    let now: Value = serde_json::from_slice(&files(Export::Game, &project, &map)[1]).unwrap();
    let first: Value = serde_json::from_str(include_str!("game-1.schema.json")).unwrap();
    let definitions = first["$defs"].as_object().unwrap().iter().map(|(name, old)| (old, &now["$defs"][name]));
    for (old, new) in definitions.chain([(&first, &now)]) {
        for (key, old) in old["properties"].as_object().unwrap() {
            let new = &new["properties"][key];
            assert!(
                !new.is_null() && ["type", "$ref", "anyOf", "items"].iter().all(|part| old[part] == new[part]),
                "{key}"
            );
        }
    }
}

#[test]
fn the_vox_export_is_the_map_voxel_for_voxel_in_models_within_the_limit() {
    let map = generated("hive");
    let bytes = files(Export::Vox, &BUNDLED, &map).remove(0);
    let file = dot_vox::load_bytes(&bytes).unwrap();
    assert!(
        file.models.len() >= 9
            && file.models.iter().all(|model| model.size.x.max(model.size.y).max(model.size.z) <= 256)
    );
    let scene = VoxScene::from_bytes(&bytes).unwrap();
    let mut error = 0;
    let mut count = 0;
    for (cell, model) in scene.joined().cells().step_by(7) {
        let parts = map.tiles_in(cell.into());
        let turned = parts
            .map(|(_, tile, orient)| BUNDLED.catalogue().art(&map.tiles()[tile].name).unwrap().model().turned(orient));
        let expected: BTreeMap<_, _> = turned
            .flat_map(|one| one.voxels().collect::<Vec<_>>())
            .map(|(at, colour)| (at.to_array(), colour))
            .collect();
        assert_eq!(model.voxels().count(), expected.len(), "{cell}");
        for (at, colour) in model.voxels() {
            error += colour
                .iter()
                .zip(expected[&at.to_array()])
                .map(|(one, other)| u64::from(one.abs_diff(other)))
                .sum::<u64>();
            count += 3;
        }
    }
    assert!(error < 6 * count, "a channel is {} off on average", error / count);
}

#[test]
fn gltf_instances_stand_where_their_parts_do_with_faces_merged_and_outward() {
    let (project, map) = awkward();
    let file = gltf::Gltf::from_slice(&files(Export::GltfParts, &project, &map)[0]).unwrap();
    let poles: Vec<_> = file.nodes().filter(|node| node.name().unwrap().starts_with(AWKWARD)).collect();
    assert_eq!(poles.len(), 2 * 8);
    assert_eq!(
        poles.iter().map(|node| node.mesh().unwrap().index()).collect::<BTreeSet<_>>().len(),
        2 + 8,
        "the art and its mirror image, and a collider for each orientation"
    );
    assert!(file.nodes().all(|node| node.transform().decomposed().2 == [1.0; 3]));
    for node in poles {
        let primitive = node.mesh().unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|_| file.blob.as_deref());
        let corners: Vec<Vec3> = reader.read_positions().unwrap().map(Vec3::from).collect();
        assert_eq!(corners.len(), 6 * 4);
        for (face, normal) in corners.chunks(4).zip(reader.read_normals().unwrap().step_by(4)) {
            assert!((face[1] - face[0]).cross(face[2] - face[0]).dot(normal.into()) > 0.0);
        }
        let matrix = glam::Mat4::from_cols_array_2d(&node.transform().matrix());
        let middle = matrix.transform_point3(corners.iter().sum::<Vec3>() / 24.0);
        let cell = IVec3::new(middle.x as i32, middle.z as i32, 0);
        let shape = map.shape(loftworks_voxel::Cell::from(cell).at(loftworks_voxel::Slot::Object));
        let expected = shape.voxels().map(|voxel| (cell * 4 + voxel).as_vec3() + 0.5).sum::<Vec3>() / 8.0
            * Model::BLOCK.as_vec3()
            / 16.0;
        assert!(middle.distance(Vec3::new(expected.x, expected.z, expected.y)) < 1e-4, "{middle} for {expected}");
    }
    let spawn = file.nodes().find(|node| node.name() == Some("spawn 2 3 0 any")).unwrap();
    assert_eq!(spawn.transform().decomposed().0, [2.5, 0.0, 3.5]);
}

#[test]
fn a_farms_gltf_is_a_few_meshes_with_its_glow_and_without_the_faces_that_touch() {
    let map = generated("farm");
    let [merged, parts] = [Export::Gltf, Export::GltfParts]
        .map(|export| gltf::Gltf::from_slice(&files(export, &BUNDLED, &map)[0]).unwrap());
    let shown = |file: &gltf::Gltf| -> Vec<usize> {
        let primitives = file.nodes().filter_map(|node| node.mesh()?.primitives().next());
        primitives
            .filter(|primitive| primitive.material().name() == Some("Art"))
            .map(|primitive| primitive.indices().unwrap().count())
            .collect()
    };
    assert!(merged.nodes().filter(|node| node.mesh().is_some()).count() <= 200 && shown(&parts).len() > 3000);
    assert!(shown(&merged).iter().sum::<usize>() < shown(&parts).iter().sum::<usize>());
    assert!(merged.materials().next().unwrap().emissive_texture().is_some());
}

#[test]
fn tiled_is_told_the_next_ids_and_has_a_shape_for_what_stops_walkers() {
    let tmx = String::from_utf8(files(Export::Tiled, &BUNDLED, &generated("farm")).remove(0)).unwrap();
    let numbers = |before: &str| {
        Vec::from_iter(tmx.split(before).skip(1).map(|rest| rest.split('"').next().unwrap().parse::<usize>().unwrap()))
    };
    assert_eq!(numbers("nextobjectid=\"")[0], numbers("<object id=\"").into_iter().max().unwrap() + 1);
    assert!(numbers("nextlayerid=\"")[0] > numbers("<objectgroup id=\"").into_iter().max().unwrap());
    assert!(
        tmx.contains(r#"<grid orientation="isometric" width="32" height="16"/>"#)
            && tmx.contains(r#"<object id="1" x="0" y="0" width="16" height="4"/>"#)
    );
}

#[test]
fn awkward_names_survive_as_text() {
    let (project, map) = awkward();
    let game: Value = serde_json::from_slice(&files(Export::Game, &project, &map)[0]).unwrap();
    assert!(game["tiles"].as_array().unwrap().iter().any(|tile| tile["name"] == AWKWARD));
    let tmx = files(Export::Tiled, &project, &map).remove(0);
    let mut reader = quick_xml::Reader::from_str(str::from_utf8(&tmx).unwrap());
    let mut found = 0;
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Eof => break,
            quick_xml::events::Event::Start(tag) | quick_xml::events::Event::Empty(tag) => {
                let text = |raw: &[u8]| quick_xml::escape::unescape(str::from_utf8(raw).unwrap()).unwrap().into_owned();
                found += tag.attributes().filter(|one| text(&one.as_ref().unwrap().value) == AWKWARD).count();
            }
            _ => {}
        }
    }
    assert_eq!(found, 8 + 1, "one for each orientation, and the section");
}

#[test]
fn an_empty_map_exports_and_flat_or_missing_art_is_reported() {
    let (project, map) = awkward();
    for export in ALL {
        assert!(!files(export, &project, &Map::new(Size::new(1, 1, 1).unwrap(), Tileset::default()))[0].is_empty());
        let notes = export.files(&map, Project::empty().catalogue(), Path::new("out")).unwrap().notes;
        assert!(notes.iter().any(|note| note.contains("no art") && note.contains("ground")), "{notes:?}");
    }
    let notes = Export::Vox.files(&map, project.catalogue(), Path::new("out")).unwrap().notes;
    assert!(notes.contains(&"Drawn as shapes, since their art is flat: tree.".to_owned()), "{notes:?}");
}

//! Importing MagicaVoxel files.

use std::ops::Range;

use dot_vox::{Color, Dict, DotVoxData, Frame, Layer, SceneNode, ShapeModel, Size, Voxel};
use glam::IVec3;
use loftworks_assets::{Edit, Kind, Project, VoxScene};
use loftworks_formats::{ArtFile, Cutting, Import};
use loftworks_voxel::{Seed, Slot};

use crate::samples::{apply, art_file};

fn dict(pairs: &[(&str, &str)]) -> Dict {
    pairs.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// Palette entry `i` is the colour i,7,9.
fn model([x, y, z]: [u8; 3], fill: impl Fn([u8; 3]) -> Option<u8>) -> dot_vox::Model {
    let all = (0..z).flat_map(|z| (0..y).flat_map(move |y| (0..x).map(move |x| [x, y, z])));
    let voxels = all.filter_map(|[x, y, z]| Some(Voxel { x, y, z, i: fill([x, y, z])? })).collect();
    dot_vox::Model { size: Size { x: x.into(), y: y.into(), z: z.into() }, voxels }
}

type Pairs = &'static [(&'static str, &'static str)];

const HIDDEN_LAYER: u32 = 1;

/// A model in a scene.
#[derive(Clone, Copy)]
struct SceneObject {
    model: u32,
    attributes: Pairs,
    frame: Pairs,
    layer: u32,
}

/// The first model, unnamed, unmoved and visible.
const PLAIN: SceneObject = SceneObject { model: 0, attributes: &[], frame: &[], layer: 0 };

fn scene(models: Vec<dot_vox::Model>, root: &[(&str, &str)], objects: &[SceneObject]) -> DotVoxData {
    let transform = |attributes, frame, child, layer_id| SceneNode::Transform {
        attributes: dict(attributes),
        frames: vec![Frame::new(dict(frame))],
        child,
        layer_id,
    };
    let children = (0..objects.len() as u32).map(|index| 2 + 2 * index).collect();
    let mut scenes = vec![transform(&[], root, 1, u32::MAX), SceneNode::Group { attributes: dict(&[]), children }];
    for &SceneObject { model: model_id, attributes, frame, layer } in objects {
        let shape =
            SceneNode::Shape { attributes: dict(&[]), models: vec![ShapeModel { model_id, attributes: dict(&[]) }] };
        scenes.extend([transform(attributes, frame, scenes.len() as u32 + 1, layer), shape]);
    }
    if objects.is_empty() {
        scenes.clear();
    }
    DotVoxData {
        version: 150,
        index_map: dot_vox::DEFAULT_INDEX_MAP.to_vec(),
        models,
        palette: (0..=255).map(|r| Color { r, g: 7, b: 9, a: 255 }).collect(),
        materials: Vec::new(),
        scenes,
        layers: [&[][..], &[("_name", "guides"), ("_hidden", "1")]]
            .map(|pairs| Layer { attributes: dict(pairs) })
            .into(),
    }
}

fn bytes(file: &DotVoxData) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.write_vox(&mut bytes).unwrap();
    bytes
}

fn cut_up(project: &Project, art: &ArtFile, as_one: bool) -> Result<Import, loftworks_assets::Error> {
    Import::new(project, art, if as_one { Cutting::VoxScene } else { Cutting::VoxObjects })
}

fn imported(file: &DotVoxData, as_one: bool) -> (Project, Import) {
    let mut project = Project::empty();
    let import = cut_up(&project, &art_file("kit.vox", &bytes(file)), as_one).unwrap();
    apply(&mut project, &import);
    (project, import)
}

fn voxels(project: &Project, tile: &str) -> Vec<(IVec3, [u8; 3])> {
    project.catalogue().art(tile).unwrap().model().voxels().collect()
}

fn one_voxel(position: [u8; 3], colour: u8) -> dot_vox::Model {
    model([16, 16, 24], |at| if at == position { Some(colour) } else { None })
}

/// One voxel, at the east end of the north side, which is the file's highest y.
fn marked() -> dot_vox::Model {
    one_voxel([14, 15, 2], 40)
}

#[test]
fn several_instanced_and_turned_objects_all_arrive_and_hidden_ones_are_named() {
    let objects = [
        SceneObject { attributes: &[("_name", "post")], ..PLAIN },
        // A quarter turn clockwise from above: x takes y, and y takes -x.
        SceneObject { attributes: &[("_name", "turned")], frame: &[("_r", "33"), ("_t", "40 0 0")], ..PLAIN },
        SceneObject { attributes: &[("_name", "copy")], frame: &[("_t", "-70 3 9")], ..PLAIN },
        SceneObject { model: 1, attributes: &[("_name", "a crate!")], ..PLAIN },
        SceneObject { model: 1, attributes: &[("_name", "ruler")], layer: HIDDEN_LAYER, ..PLAIN },
        SceneObject { model: 1, attributes: &[("_name", "spare"), ("_hidden", "1")], ..PLAIN },
    ];
    let (project, import) = imported(&scene(vec![marked(), model([8, 8, 8], |_| Some(200))], &[], &objects), false);
    assert_eq!(import.tiles, ["kit_post", "kit_turned", "kit_a_crate"]);
    assert_eq!(voxels(&project, "kit_post"), [(IVec3::new(14, 0, 2), [40, 7, 9])]);
    assert_eq!(voxels(&project, "kit_turned"), [(IVec3::new(15, 14, 2), [40, 7, 9])]);
    let centred = voxels(&project, "kit_a_crate");
    assert_eq!((centred.len(), centred[0]), (512, (IVec3::new(4, 4, 0), [200, 7, 9])));
    let skipped =
        ["the hidden layer `guides`", "the hidden object `spare`", "cells that repeat another, and share its tile: 1"];
    assert_eq!(import.skipped, skipped);
}

#[test]
fn models_with_no_scene_get_slots_from_their_form() {
    let models = [[16, 16, 1], [16, 2, 24], [3, 16, 24], [5, 5, 9]].map(|size| model(size, |_| Some(1)));
    let (project, import) = imported(&scene(models.into(), &[], &[]), false);
    let slots: Vec<Slot> = import.tiles.iter().map(|tile| project.catalogue().tile(tile).unwrap().slot).collect();
    assert_eq!(slots, [Slot::Floor, Slot::North, Slot::West, Slot::Object]);
}

#[test]
fn a_large_model_is_cut_into_tiles_that_a_prefab_puts_together_whole() {
    let house = model([40, 20, 30], |[x, y, z]| Some(x + y + z));
    let (project, import) = imported(&scene(vec![house], &[], &[PLAIN]), false);
    assert_eq!((import.tiles.len(), &import.sections[..]), (3 * 2 * 2, &["kit".to_owned()][..]));
    assert_eq!(import.prefabs, ["kit"]);
    assert!(import.tiles.iter().all(|tile| project.catalogue().is_piece(tile)));
    let map = project.catalogue().section_map("kit", Seed(0)).unwrap();
    assert_eq!(map.groups()[0].parts.len(), 3 * 2 * 2);
    assert!(map.floating().is_empty() && map.tiles().iter().all(|(_, tile)| !tile.anchored));
    let mut count = 0;
    for (place, _) in map.parts() {
        for (voxel, colour) in voxels(&project, &map.tile(place).unwrap().name) {
            let at = place.cell.vector() * IVec3::new(16, 16, 24) + voxel;
            assert_eq!(i32::from(colour[0]), at.x + (19 - at.y) + at.z);
            count += 1;
        }
    }
    assert_eq!(count, 40 * 20 * 30);
}

#[test]
fn a_prefab_follows_its_model_as_that_grows_and_shrinks() {
    let van = |cells: u8| scene(vec![model([16 * cells, 16, 24], |[x, ..]| Some(x))], &[], &[PLAIN]);
    let (mut project, _) = imported(&van(2), false);
    for cells in [3, 2] {
        let mut file = art_file("kit.vox", &bytes(&van(cells)));
        file.replace = true;
        let import = cut_up(&project, &file, false).unwrap();
        project.apply(&import.edit, None).unwrap();
        assert_eq!(project.catalogue().kit().prefabs.len(), 1);
        let map = project.catalogue().section_map("kit", Seed(0)).unwrap();
        assert_eq!(map.groups()[0].parts.len(), usize::from(cells));
    }
}

#[test]
fn a_model_that_grows_west_and_back_loses_no_voxel_and_keeps_its_health() {
    let bar = |span: &Range<u8>| {
        let is_inside = |[x, y, z]: [u8; 3]| span.contains(&x) && y < 16 && z < 10;
        scene(vec![model([48, 16, 24], |at| if is_inside(at) { Some(at[0]) } else { None })], &[], &[PLAIN])
    };
    let (mut project, _) = imported(&bar(&(12..42)), false);
    project.apply(&Edit::set(Kind::Prefab.named("kit"), "health", 77), None).unwrap();
    for span in [2..42, 2..27, 12..42] {
        let mut file = art_file("kit.vox", &bytes(&bar(&span)));
        file.replace = true;
        let import = cut_up(&project, &file, false).unwrap();
        apply(&mut project, &import);
        let map = project.catalogue().section_map("kit", Seed(0)).unwrap();
        let mut colours = Vec::new();
        for (_, part) in map.parts() {
            let voxels = voxels(&project, &map.tiles()[part.tile].name);
            colours.extend(voxels.iter().filter(|(at, _)| at.y == 0 && at.z == 0).map(|(_, colour)| colour[0]));
        }
        assert_eq!(colours, Vec::from_iter(span));
        assert_eq!(map.groups()[0].health, Some(77));
    }
}

#[test]
fn a_whole_scene_keeps_its_objects_where_nested_transforms_put_them() {
    let objects = [PLAIN, SceneObject { frame: &[("_t", "32 0 0")], ..PLAIN }];
    let (project, import) = imported(&scene(vec![marked()], &[("_r", "33")], &objects), true);
    let map = project.catalogue().section_map(&import.sections[0], Seed(0)).unwrap();
    // East of the first, and the pair turned clockwise, is south of it.
    assert_eq!(
        map.parts().map(|(place, _)| place.cell.vector().to_array()).collect::<Vec<_>>(),
        [[0, 0, 0], [0, 2, 0]]
    );
    assert_eq!(import.tiles.len(), 1);
}

#[test]
fn saving_the_file_again_redraws_its_tiles_and_a_second_import_adds_nothing() {
    let (mut project, import) = imported(&scene(vec![marked()], &[], &[]), false);
    let folder = tempfile::tempdir().unwrap();
    project.save_as(folder.path()).unwrap();
    let repainted = bytes(&scene(vec![one_voxel([0, 0, 0], 3)], &[], &[]));
    std::fs::write(folder.path().join(&import.file), &repainted).unwrap();
    assert!(project.reload().unwrap());
    assert_eq!(voxels(&project, "kit"), [(IVec3::new(0, 15, 0), [3, 7, 9])]);
    assert_eq!(cut_up(&project, &art_file("kit.vox", &repainted), false).unwrap().tiles, [""; 0]);
}

#[test]
fn a_small_model_on_a_large_canvas_is_one_tile() {
    let is_inside = |at: [u8; 3]| at[..2].iter().all(|axis| (15..25).contains(axis)) && at[2] < 10;
    let small = model([40; 3], |at| if is_inside(at) { Some(1) } else { None });
    let (project, import) = imported(&scene(vec![small], &[], &[PLAIN]), false);
    assert_eq!(import.tiles, ["kit"]);
    assert_eq!(voxels(&project, "kit").len(), 1000);
}

#[test]
fn an_old_animation_is_one_tile_and_its_other_frames_are_listed() {
    let mut file = bytes(&scene([1, 2, 3].map(|colour| one_voxel([0; 3], colour)).into(), &[], &[]));
    let pack = [*b"PACK", 4_u32.to_le_bytes(), [0; 4], 3_u32.to_le_bytes()].concat();
    file.splice(20..20, pack);
    let children = (file.len() as u32 - 20).to_le_bytes();
    file[16..20].copy_from_slice(&children);
    let import = cut_up(&Project::empty(), &art_file("flag.vox", &file), false).unwrap();
    assert_eq!(import.tiles, ["flag"]);
    assert!(import.skipped.concat().contains("frame"), "{:?}", import.skipped);
}

#[test]
fn replacing_a_file_keeps_each_tile_on_its_own_object() {
    let kit = |colours: [u8; 3]| {
        let models = colours.map(|colour| model([colour; 3], move |_| Some(colour)));
        let frames: [Pairs; 3] = [&[("_t", "0 0 0")], &[("_t", "40 0 0")], &[("_t", "80 0 0")]];
        scene(models.into(), &[], &[0, 1, 2].map(|model| SceneObject { model, frame: frames[model as usize], ..PLAIN }))
    };
    let (mut project, first) = imported(&kit([4, 6, 8]), false);
    let mut edited = art_file("kit.vox", &bytes(&kit([6, 8, 10])));
    edited.replace = true;
    let second = cut_up(&project, &edited, false).unwrap();
    apply(&mut project, &second);

    let colours = first.tiles.iter().chain(&second.tiles).map(|tile| voxels(&project, tile)[0].1[0]);
    assert_eq!(Vec::from_iter(colours), [4, 6, 8, 10]);
    assert!(second.skipped.iter().any(|note| note.contains("missing") && note.contains(&first.tiles[0])));
}

#[test]
fn damaged_files_are_refused_or_read_and_never_panic() {
    let sound = scene(
        vec![marked(), model([3, 3, 3], |_| Some(1))],
        &[],
        &[SceneObject { frame: &[("_r", "33"), ("_t", "1 2 3")], ..PLAIN }, SceneObject { model: 1, ..PLAIN }],
    );
    let mut looped = scene(vec![marked()], &[], &[PLAIN]);
    looped.scenes[1] = SceneNode::Group { attributes: dict(&[]), children: vec![0, 0] };
    assert!(VoxScene::from_bytes(&bytes(&looped)).unwrap_err().to_string().contains("holds itself"));
    let sound = bytes(&sound);
    let mut dice = Seed(9).dice("mutants");
    assert!(VoxScene::from_bytes(&sound[..sound.len() - 5]).unwrap_err().to_string().contains("cut short"));
    let mut refused = 0;
    for _ in 0..3000 {
        let mut mutant = sound.clone();
        for _ in 0..dice.between(1, 4) {
            // The palette is most of the file, and any bytes make one.
            mutant[dice.index(520)] = [0, 1, 127, 255, b'9', b'-'][dice.index(6)];
        }
        match VoxScene::from_bytes(&mutant) {
            Ok(scene) => assert!(scene.joined().cells().len() <= 28),
            Err(_) => refused += 1,
        }
    }
    assert!((500..2900).contains(&refused), "{refused}");
}

#[test]
fn a_tile_keeps_its_object_when_others_have_numbers_for_names_or_are_hidden() {
    let models = || vec![marked(), one_voxel([0, 0, 0], 3)];
    let first = SceneObject { attributes: &[("_name", "2")], ..PLAIN };
    let second = SceneObject { model: 1, attributes: &[("_name", "1")], ..PLAIN };
    let file = |layer| scene(models(), &[], &[SceneObject { layer, ..first }, second]);
    let (mut project, import) = imported(&file(0), false);
    let colour = |project: &Project| voxels(project, &import.tiles[1])[0].1;
    assert_eq!(colour(&project), [3, 7, 9]);
    let mut hidden = art_file("kit.vox", &bytes(&file(HIDDEN_LAYER)));
    hidden.replace = true;
    let again = cut_up(&project, &hidden, false).unwrap();
    apply(&mut project, &again);
    assert_eq!((colour(&project), voxels(&project, &import.tiles[0])), ([3, 7, 9], Vec::new()));
}

//! What other programs make of the exports. `.ci/run` installs them and runs these.

use std::path::Path;
use std::process::Command;

use loftworks_assets::Project;
use loftworks_formats::Export;
use loftworks_render::Camera;
use loftworks_voxel::{Map, Size, Tileset};

use serde_json::{Value, json};

use crate::entities::{NOTE, with_entities};
use crate::exports::likeness;
use crate::samples::{BUNDLED, awkward, generated};

fn for_each_sample(export: Export, judge: impl Fn(&Project, &Map, &Path)) {
    let folder = tempfile::tempdir().unwrap();
    let (awkward_project, awkward_map) = awkward();
    let mut samples =
        Vec::from(["farm", "port", "city", "hive", "outpost"].map(|location| (&*BUNDLED, generated(location))));
    samples.push((&awkward_project, awkward_map));
    let (entity_project, entity_map) = with_entities();
    samples.push((&entity_project, entity_map));
    if export == Export::Gltf {
        samples.push((&BUNDLED, Map::new(Size::new(2, 2, 1).unwrap(), Tileset::default())));
    }
    for (project, map) in samples {
        let path = folder.path().join("Tom & 'Jerry' карта").with_extension(export.extension().unwrap());
        export.files(&map, project.catalogue(), &path).unwrap().write().unwrap();
        judge(project, &map, &path);
    }
}

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
#[ignore = "needs Tiled's tmxrasterizer"]
fn tiled_draws_the_map_as_loftworks_does() {
    for_each_sample(Export::Tiled, |project, map, path| {
        let picture = path.with_extension("png");
        run(Command::new("tmxrasterizer")
            .env("QT_QPA_PLATFORM", "offscreen")
            .env("LC_ALL", "C.UTF-8")
            .arg("--no-smoothing")
            .args([path, &picture]));
        // The layers' offsets leave an empty margin on the right.
        let width = Camera::default().bounds(map.size()).size().x as u32;
        let share = likeness(map, project, &image::open(picture).unwrap().crop_imm(0, 0, width, u32::MAX).into_rgba8());
        println!("{:.2}% of the drawn pixels are equal", 100.0 * share);
        assert!(share >= 0.95);
    });
}

#[test]
#[ignore = "needs Tiled"]
fn tiled_reads_each_entity_with_its_types_and_its_text() {
    let folder = tempfile::tempdir().unwrap();
    let (project, map) = with_entities();
    let path = folder.path().join("map.tmx");
    Export::Tiled.files(&map, project.catalogue(), &path).unwrap().write().unwrap();
    let copy = path.with_extension("json");
    run(Command::new("tiled").env("QT_QPA_PLATFORM", "offscreen").args(["--export-map", "json"]).args([&path, &copy]));
    let read: Value = serde_json::from_slice(&std::fs::read(copy).unwrap()).unwrap();
    let layer = read["layers"].as_array().unwrap().iter().find(|layer| layer["name"] == "Level 0 entities").unwrap();
    let object = |id: u32| layer["objects"].as_array().unwrap().iter().find(|object| object["id"] == id).unwrap();
    let has = |id: u32, property: Value| object(id)["properties"].as_array().unwrap().contains(&property);
    assert_eq!(object(1)["name"], "safe");
    assert!(has(1, json!({ "name": "note", "type": "string", "value": NOTE })), "{}", object(1));
    assert!(has(1, json!({ "name": "coins", "type": "int", "value": 3 })));
    assert!(has(1, json!({ "name": "glow", "type": "color", "value": "#ff102030" })));
    assert!(has(2, json!({ "name": "watches[0]", "type": "object", "value": 1 })));
    assert_eq!(object(3)["polyline"][2], json!({ "x": 32, "y": 32 }));
}

#[test]
#[ignore = "needs node, and the gltf-validator package on NODE_PATH"]
fn the_khronos_validator_finds_no_error_or_warning() {
    let script = "require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[1])))
        .then(({ issues }) => { console.log(issues.messages); process.exit(issues.numErrors + issues.numWarnings ? 1 : 0) })";
    for_each_sample(Export::Gltf, |_, _, path| run(Command::new("node").args(["-e", script]).arg(path)));
}

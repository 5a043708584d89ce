//! Each export beside the map's own JSON and PNG, and OpenXcom imports beside reading the same files.
//! The imports are of bundled locations exported as mods, and of the mod whose folders `LOFTWORKS_BENCH_MOD` lists.

mod common;

use std::hint::black_box;
use std::path::Path;

use common::race;
use loftworks_assets::Project;
use loftworks_formats::Export;
use loftworks_openxcom::{OpenMod, Selection};
use loftworks_render::{Camera, Looks, Scene};
use loftworks_voxel::Map;

fn main() {
    println!("| Map | game | tiled | gltf | vox | Its own JSON and PNG |\n|---|---|---|---|---|---|");
    for (location, side) in [("farm", 60), ("city", 60), ("city", 120), ("city", 240)] {
        exports(&common::map(&Project::bundled(), location, side, 1), location);
    }
    println!("\n| Terrain | Blocks | Import and save | Copying its files |\n|---|---|---|---|");
    let folder = tempfile::tempdir().unwrap();
    loftworks_openxcom::export(&Project::bundled(), "farm", &[] as &[&Path]).unwrap().write(folder.path()).unwrap();
    imports(folder.path());
    if let Some(folder) = std::env::var_os("LOFTWORKS_BENCH_MOD") {
        let folders: Vec<_> = std::env::split_paths(&folder).collect();
        whole_mod(&folders);
    }
}

/// Each starts from a project just opened, so it pays for baking the art.
fn exports(map: &Map, location: &str) {
    let folder = tempfile::tempdir().unwrap();
    let export = |format: Export| {
        let path = folder.path().join(format!("{format:?}"));
        move || format.files(map, Project::bundled().catalogue(), &path).unwrap().write().unwrap()
    };
    let mut own = || {
        let looks = Looks::new(map.tiles(), Project::bundled().catalogue());
        black_box((map.to_json(), Scene::new(map, &looks, Camera::default()).picture().unwrap().to_png().unwrap()));
    };
    let [mut game, mut tiled, mut gltf, mut vox] = [Export::Game, Export::Tiled, Export::Gltf, Export::Vox].map(export);
    let times = race(3, [&mut game, &mut tiled, &mut gltf, &mut vox, &mut own]);
    println!("| {location} {} | {} |", map.size(), times.map(|seconds| format!("{:.0} ms", seconds * 1e3)).join(" | "));
}

/// Opening a mod, and then each of its terrains in an empty project, beside reading its rulesets' bytes.
fn whole_mod(folders: &[std::path::PathBuf]) {
    let rulesets = folders.iter().flat_map(walkdir::WalkDir::new).flatten().map(walkdir::DirEntry::into_path);
    let rulesets: Vec<_> = rulesets.filter(|path| path.extension().is_some_and(|ending| ending == "rul")).collect();
    let mut read = || _ = black_box(rulesets.iter().map(|path| std::fs::read(path).unwrap().len()).sum::<usize>());
    let mut open = || _ = black_box(OpenMod::read(folders).unwrap().contents().unwrap().terrains.len());
    let [open, read] = race(3, [&mut open, &mut read]).map(|seconds| seconds * 1e3);
    println!("\nThe mod opens in {open:.0} ms, and its rulesets are read in {read:.0} ms.");

    let source = OpenMod::read(folders).unwrap();
    let mut times = Vec::new();
    for terrain in source.contents().unwrap().terrains.into_iter().filter(|terrain| terrain.is_ready()) {
        let mut project = source.new_project().unwrap();
        let start = std::time::Instant::now();
        let opening = source.plan_opening(&project, &Selection::terrain(&terrain.name)).unwrap();
        project.apply(&opening.edit, None).unwrap();
        times.push((start.elapsed().as_millis(), terrain.name.clone()));
    }
    times.sort();
    let over = times.iter().filter(|(time, _)| *time > 1000).count();
    println!(
        "Its {} terrains take {} ms at the median, and {over} take over a second.",
        times.len(),
        times[times.len() / 2].0
    );
    println!("The slowest: {:?}", &times[times.len().saturating_sub(5)..]);
}

fn imports(folder: &Path) {
    for terrain in loftworks_openxcom::terrains(&[folder]).unwrap().into_iter().filter(|terrain| terrain.is_ready()) {
        let project = loftworks_openxcom::import(&[folder], &terrain.name).unwrap().project;
        let mut import = || {
            let out = tempfile::tempdir().unwrap();
            loftworks_openxcom::import(&[folder], &terrain.name).unwrap().project.save_as(out.path()).unwrap();
        };
        let mut copy = || {
            let out = tempfile::tempdir().unwrap();
            let originals = project.files().filter(|file| file.starts_with("originals"));
            loftworks_assets::write_files(originals.map(|file| (out.path().join(file), project.bytes(file).unwrap())))
                .unwrap();
        };
        let [import, copy] = race(3, [&mut import, &mut copy]).map(|seconds| seconds * 1e3);
        println!("| {} | {} | {import:.0} ms | {copy:.0} ms |", terrain.name, terrain.blocks);
    }
}

//! The X-Com Files' terrains, which cannot be shipped. `LOFTWORKS_TEST_MODS` is a folder that holds the mod as
//! `xcomfiles`, and reference drawings of its blocks as `pictures/TERRAIN-BLOCK.png`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::{IVec3, Vec3};
use loftworks_mapgen::Request;
use loftworks_render::{Camera, Looks, Scene};
use loftworks_sim::Setup;
use loftworks_voxel::{Body, Cell, Map, Medium, Point, Seed};

use super::{differences, exported};
use crate::formats::RecordVoxels;
use crate::{Imported, OpenMod, Selection, import, infer_supports, names};
use rayon::prelude::*;

const TERRAINS: [&str; 9] =
    ["POLAR", "FOREST", "RURAL", "PORTTFTD", "COMRCURBAN", "WHITEBASE", "PINKCAVE", "URBAN", "CORP_STANDARD"];

fn kept(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("LOFTWORKS_TEST_MODS").expect("LOFTWORKS_TEST_MODS is not set")).join(name)
}

fn imported(terrain: &str) -> Imported {
    import(&[kept("xcomfiles")], terrain).unwrap()
}

#[test]
#[ignore = "needs LOFTWORKS_TEST_MODS"]
fn blocks_look_as_another_reader_draws_them() {
    let pictures: Vec<PathBuf> = kept("pictures").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!pictures.is_empty());
    for path in pictures {
        let (terrain, block) = path.file_stem().unwrap().to_str().unwrap().split_once('-').unwrap();
        let project = imported(terrain).project;
        let theirs = image::open(&path).unwrap().into_rgba8();
        let map = project.catalogue().section_map(block, Seed(0)).unwrap();
        let ours =
            Scene::new(&map, &Looks::new(map.tiles(), project.catalogue()), Camera::default()).picture().unwrap();
        // Both end at the block's near corner, and theirs is cropped to what is drawn.
        let rows = ours.rgba().as_chunks::<4>().0.rchunks(ours.size().x as usize).zip(theirs.rows().rev());
        let pairs = rows.flat_map(|(ours, theirs)| ours.iter().zip(theirs));
        let drawn: Vec<_> = pairs.filter(|(ours, theirs)| ours[3] != 0 || theirs[3] != 0).collect();
        let same = drawn.iter().filter(|(ours, theirs)| **ours == theirs.0).count();
        let all = drawn.len();
        println!("{terrain} {block}: {:.2}% of the drawn pixels are equal", 100.0 * same as f64 / all as f64);
        assert!(same * 100 >= all * 97);
    }
}

/// Steps along a ray through the original voxels, a quarter of one at a time.
fn is_stopped(map: &Map, solids: &BTreeMap<String, RecordVoxels>, from: Point, to: Point) -> bool {
    let [from, to] = [from, to].map(|point| point.vector().as_vec3() / Vec3::new(16.0, 16.0, 32.0));
    let steps = (from.distance(to) * 4.0) as u32;
    let extent = IVec3::new(16, 16, 12);
    (1..steps).map(|step| from.lerp(to, step as f32 / steps as f32).floor().as_ivec3()).any(|voxel| {
        let at = voxel.rem_euclid(extent);
        map.tiles_in(voxel.div_euclid(extent).into()).any(|(_, tile, _)| {
            solids.get(&map.tiles()[tile].name).is_some_and(|solid| solid.contains(at.x, at.y, at.z))
        })
    })
}

#[test]
#[ignore = "needs LOFTWORKS_TEST_MODS"]
fn shapes_stop_the_rays_that_the_original_voxels_do() {
    const RAYS: u32 = 6000;
    let mut misses = Vec::new();
    for terrain in TERRAINS {
        let source = super::read(&kept("xcomfiles"), terrain);
        let records =
            source.sets.values().flat_map(|set| set.records.iter().enumerate().map(move |record| (set, record)));
        let solids = records
            .map(|(set, (index, record))| (names::tile(&set.name, index), source.templates.solid(record.layers)))
            .collect();
        let generator = imported(terrain).project.location(terrain).unwrap();
        let mut dice = Seed(4).dice("rays");
        let mut leaks = 0;
        let mut extra = 0;
        for map in (0..3).map(|seed| generator.generate(Seed(seed)).unwrap()) {
            let ground: Vec<Cell> = map.size().cells().filter(|&cell| map.can_stand(cell)).collect();
            let mut traced = 0;
            while traced < RAYS / 3 {
                let one = *dice.pick(&ground).unwrap();
                let other = *dice.pick(&ground).unwrap();
                let point = dice.index(Body::POINTS);
                if one == other || one.plan_distance_squared(other) > 400 {
                    continue;
                }
                traced += 1;
                let eyes = map.eyes(Body::standing(one));
                let body = map.body_points(Body::standing(other))[point];
                let ours = map.blocked(Medium::Shot, eyes, body);
                let theirs = is_stopped(&map, &solids, eyes, body);
                if theirs && !ours {
                    leaks += 1;
                } else if ours && !theirs {
                    extra += 1;
                }
            }
        }
        let [agreeing, leaking] = [RAYS - leaks - extra, leaks].map(|count| 100.0 * f64::from(count) / f64::from(RAYS));
        println!("{terrain}: {agreeing:.1}% agree, and {leaking:.1}% pass where the original stops them");
        if agreeing < 90.0 || leaking > 3.0 {
            misses.push(terrain);
        }
    }
    assert_eq!(misses, [""; 0]);
}

#[test]
#[ignore = "needs LOFTWORKS_TEST_MODS"]
fn every_terrain_checks_fills_its_maps_and_is_fought_over() {
    for terrain in TERRAINS {
        let project = imported(terrain).project;
        // A few blocks have steps that lead nowhere, and are warned of.
        let mut problems = project.catalogue().check();
        problems.retain(|problem| !problem.message.contains("leads nowhere"));
        assert_eq!(problems, [], "{terrain}");
        let generator = project.location(terrain).unwrap();
        let survey = generator.survey(&Request::new(Seed(0)), 100, || ());
        assert_eq!(survey.failed.first().map(|one| one.failure.to_string()), None);
        let mut battle =
            project.catalogue().battle(generator.generate(Seed(0)).unwrap(), &Setup::new(Seed(0))).unwrap();
        battle.play_by_ai();
        let fallen = battle.state().units().filter(|unit| !unit.is_up()).count();
        println!("{terrain}: {} layouts, {fallen} units fell", survey.distinct_layouts);
        assert!(fallen > 0);
    }
}

#[test]
#[ignore = "needs LOFTWORKS_TEST_MODS"]
fn every_terrain_goes_back_byte_for_byte() {
    for terrain in TERRAINS {
        let made = exported(&imported(terrain).project, terrain);
        assert_eq!(differences(&made, &kept("xcomfiles")).into_keys().collect::<Vec<_>>(), [""; 0], "{terrain}");
        let out = tempfile::tempdir().unwrap();
        made.write(out.path()).unwrap();
        let [before, after] = [imported(terrain), import(&[out.path()], terrain).unwrap()]
            .map(|one| one.project.location(terrain).unwrap());
        assert_eq!(before.location(), after.location());
    }
}

#[test]
#[ignore = "needs LOFTWORKS_TEST_MODS"]
fn nothing_falls_unprovoked_under_inferred_supports() {
    for terrain in TERRAINS {
        let mut project = imported(terrain).project;
        let supports = infer_supports(&project).unwrap();
        println!("{terrain}: {supports}");
        assert!(supports.freed > 2 * supports.anchored.len());
        project.apply(&supports.edit, None).unwrap();
        let catalogue = project.catalogue();
        let generator = project.location(terrain).unwrap();
        assert!(catalogue.sections().all(|name| catalogue.section_map(name, Seed(0)).unwrap().floating().is_empty()));
        for made in (100..140).map(|seed| generator.run(&Request::new(Seed(seed))).unwrap()) {
            assert!(
                made.map.floating().is_empty() && !made.rejections.contains(&loftworks_mapgen::Rejection::Floating),
                "{terrain}"
            );
        }
    }
}

/// Over the game's own rulesets, if those are beside the mod as `xcom1`.
#[test]
#[ignore = "needs LOFTWORKS_TEST_MODS"]
fn every_mission_and_vessel_opens_at_its_size_and_saves_no_change() {
    let folders: Vec<PathBuf> = ["xcom1", "xcomfiles"].map(kept).into_iter().filter(|folder| folder.is_dir()).collect();
    let source = OpenMod::read(&folders).unwrap();
    let contents = source.contents().unwrap();
    let ready =
        |list: &[crate::Terrain]| Vec::from_iter(list.iter().filter(|one| one.is_ready()).map(|one| one.name.clone()));
    let mission = |name: String| {
        let terrain = Some("FOREST".to_owned()).filter(|_| source.terrains_of(&name).is_empty());
        Selection { terrain, ..Selection::deployment(name) }
    };
    let mut selections: Vec<Selection> = ready(&contents.deployments).into_iter().map(mission).collect();
    selections.extend(ready(&contents.vessels).into_iter().map(Selection::vessel));
    selections.extend(ready(&contents.terrains).into_iter().map(Selection::terrain));
    selections.retain(|selection| source.outline(selection).terrain.is_ready());
    assert!(selections.len() >= TERRAINS.len());
    let empty = source.new_project().unwrap();
    selections.par_iter().for_each(|selection| {
        let mut project = empty.detached();
        let opening = source.plan_opening(&project, selection).unwrap();
        project.apply(&opening.edit, None).unwrap();
        let written = project.catalogue().written_location(&opening.location).unwrap();
        assert!(
            source
                .outline(selection)
                .size
                .is_none_or(|size| size[..2].iter().zip(written.size).all(|(side, own)| side / 10 * 10 == own))
        );
        let made = project.location(&opening.location).map_err(|error| error.to_string());
        let failure =
            made.and_then(|generator| generator.generate(Seed(1)).map_err(|failure| failure.to_string())).err();
        println!("{selection:?}: {}", failure.unwrap_or_else(|| "generates".into()));
        let changes = exported(&project, &opening.location).only_changes();
        let changed: Vec<_> = changes
            .files()
            .filter(|(name, bytes)| *name != "metadata.yml" && !(name.ends_with(".rul") && bytes.len() < 10))
            .collect();
        assert!(
            changed.is_empty(),
            "{selection:?}: {:?}",
            changed
                .iter()
                .map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes[..bytes.len().min(300)])))
                .collect::<Vec<_>>()
        );
    });
}

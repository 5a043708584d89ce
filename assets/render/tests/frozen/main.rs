//! Renders of the frozen project in `project/`, held to the files in `pictures/`. They guard the baker and the renderer.
//!
//! A failure names the file where the new picture was written. To change the look on purpose, look at that file and
//! copy it over the one in `pictures/`. A new test fails in the same way until its picture is copied there.

use std::path::{Path, PathBuf};

use glam::IVec3;
use image::RgbaImage;
use loftworks_assets::Project;
use loftworks_render::{Camera, Figure, Looks, Picture, Scene, tile_sheet};
use loftworks_voxel::{Cell, Map, Orient, Seed};

/// Light is worked out in floats and then cut to a byte, so another CPU's last bit can move a channel by one step.
const ROUNDING_STEP: u8 = 1;
/// That happens only to a value on the very edge of a step, whereas another light moves most pixels.
const ROUNDED_PERCENT: usize = 1;

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen").join(name)
}

fn project() -> Project {
    let project = Project::open(&frozen("project")).unwrap();
    assert_eq!(project.catalogue().problems(), []);
    project
}

fn yard(project: &Project) -> (Map, Looks) {
    let map = project.catalogue().section_map("yard", Seed(0)).unwrap();
    let looks = Looks::new(map.tiles(), project.catalogue());
    (map, looks)
}

/// How a picture differs from the expected one by more than rounding, if it does.
fn difference(picture: &Picture, expected: &RgbaImage) -> Option<String> {
    let size = picture.size().as_uvec2();
    if (size.x, size.y) != expected.dimensions() {
        return Some(format!("it is {}x{} pixels, not {}x{}", size.x, size.y, expected.width(), expected.height()));
    }
    let background = expected.get_pixel(0, 0);
    let mut visible = 0;
    let mut differing = 0;
    let mut largest_step = 0;
    for (pixel, expected) in picture.rgba().as_chunks::<4>().0.iter().zip(expected.pixels()) {
        let step = (0..4).map(|channel| pixel[channel].abs_diff(expected[channel])).max().unwrap();
        largest_step = largest_step.max(step);
        if step > 0 {
            differing += 1;
        }
        if expected != background {
            visible += 1;
        }
    }
    if largest_step <= ROUNDING_STEP && differing * 100 <= visible * ROUNDED_PERCENT {
        return None;
    }
    Some(format!("{differing} of {visible} pixels differ, by up to {largest_step} in a channel"))
}

/// Compares every picture before it fails, so that one run writes all the new ones.
#[track_caller]
fn assert_unchanged(pictures: &[(String, Picture)]) {
    let mut reports = Vec::new();
    for (name, picture) in pictures {
        let expected = frozen(&format!("pictures/{name}.png"));
        let difference = match image::open(&expected) {
            Ok(image) => difference(picture, &image.into_rgba8()),
            Err(error) => Some(error.to_string()),
        };
        if let Some(difference) = difference {
            let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("new-pictures");
            let written = folder.join(format!("{name}.png"));
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(&written, picture.to_png().unwrap()).unwrap();
            reports.push(format!("{}: {difference}. The new picture is {}", expected.display(), written.display()));
        }
    }
    assert!(reports.is_empty(), "{}", reports.join("\n"));
}

#[test]
fn every_recipe_step_paint_and_art_file_is_baked_as_before() {
    let project = project();
    let catalogue = project.catalogue();
    let tiles = catalogue.kit().tiles.values();
    let sheet = tile_sheet(tiles, catalogue, Camera::new(Orient::IDENTITY, 2)).unwrap();
    assert_unchanged(&[("tiles".into(), sheet)]);
}

#[test]
fn a_section_and_its_shadows_look_as_before_from_every_side() {
    let (map, looks) = yard(&project());
    let pictures = [0, 1, 2, 3].map(|turn| {
        let mut scene = Scene::new(&map, &looks, Camera::new(Orient::turn(turn), 1));
        scene.shadows = true;
        (format!("turn-{turn}"), scene.picture().unwrap())
    });
    assert_unchanged(&pictures);
}

#[test]
fn shapes_over_the_art_look_as_before() {
    let (map, looks) = yard(&project());
    let mut scene = Scene::new(&map, &looks, Camera::default());
    scene.shapes = true;
    assert_unchanged(&[("shapes".into(), scene.picture().unwrap())]);
}

#[test]
fn a_cutaway_with_a_plain_a_faint_and_a_hidden_figure_looks_as_before() {
    let project = project();
    let (map, looks) = yard(&project);
    let art = project.catalogue().art("walker").unwrap();
    let plain = Figure::new(art, Orient::turn(2), Cell::new(1, 2, 0).point_at(1) + IVec3::X * 100);
    let mut faint = Figure::new(art, Orient::turn(1), Cell::new(3, 1, 0).point_at(1));
    faint.opacity = 150;
    let mut behind_a_wall = Figure::new(art, Orient::IDENTITY, Cell::new(1, 0, 0).point_at(2));
    behind_a_wall.silhouette = Some([90, 220, 255]);
    let figures = [plain, faint, behind_a_wall];

    let mut scene = Scene::new(&map, &looks, Camera::new(Orient::IDENTITY, 2).up_to(0));
    scene.shadows = true;
    scene.figures = &figures;
    assert_unchanged(&[("cutaway".into(), scene.picture().unwrap())]);
}

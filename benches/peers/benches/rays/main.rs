//! Sight rays beside Embree, parry3d and the plain walk; and what damage and a large map cost.

#[path = "../common/mod.rs"]
mod common;
mod embree;
#[path = "../../../../voxel/src/ray/occluders/mod.rs"]
mod occluders;
mod viewsheds;

use std::collections::BTreeSet;
use std::hint::black_box;

use common::race;
use embree::Embree;
use loftworks_assets::Project;
use loftworks_voxel::*;
use parry3d::query::{Ray, RayCast};
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const RAYS: usize = 200_000;
/// The slow contenders trace this share of the rays.
const SLOW_SHARE: usize = 10;
const RADIUS: u16 = 20;
const OBSERVERS: usize = 150;

fn main() {
    let project = Project::bundled();
    println!("Millions of rays a second on one thread; 60x60 maps.\n");
    println!(
        "| Map | Rays | Blocked | Batch | One by one | Four lanes | Plain walk | Embree, single | Packets | Streams | parry3d | Batch to Embree's best | One by one to single | Embree agrees |"
    );
    println!("{}|", "|---".repeat(14));
    let mut viewshed_rows = Vec::new();
    for location in ["farm", "city"] {
        let map = common::map(&project, location, 60, 1);
        let solid = solid_voxels(&map);
        let mut dice = Seed(1).dice("rays");
        let footings: Vec<Cell> = map.size().cells().filter(|&cell| map.can_stand(cell)).collect();
        let mut pairs = Vec::new();
        for index in 0..RAYS {
            let eyes = map.eyes(random_body(&footings, &mut dice));
            let points = map.body_points(random_body(&footings, &mut dice));
            pairs.push([eyes, points[index % Body::POINTS]]);
        }
        let mut observers = Vec::new();
        let mut fans = Vec::new();
        for _ in 0..OBSERVERS {
            let observer = random_body(&footings, &mut dice);
            observers.push(observer);
            for cell in map.footings_near(observer.cell, RADIUS) {
                fans.push([map.eyes(observer), map.chest(Body::standing(cell))]);
            }
        }
        let embree = Embree::new(&solid);
        compare(&map, &solid, &embree, &pairs, &format!("{location} | random eye to body"));
        compare(&map, &solid, &embree, &fans, &format!("{location} | all within {RADIUS} of an eye"));
        viewshed_rows.push(viewsheds::compare(location, &map, &embree, &observers));
    }
    println!("\nWhole symmetric viewsheds of radius {RADIUS}, up to 21 rays a cell.\n");
    println!("| Map | Batch and cache | Loftworks | Embree | Ratio | Embree agrees |\n|---|---|---|---|---|---|");
    println!("{}", viewshed_rows.join("\n"));
    destruction(&project);
    memory(&project);
}

fn random_body(footings: &[Cell], dice: &mut Dice) -> Body {
    Body::standing(*dice.pick(footings).unwrap())
}

fn solid_voxels(map: &Map) -> BTreeSet<[i32; 3]> {
    let opaque = map.parts().filter(|(_, part)| map.tiles()[part.tile].stops(Medium::Sight));
    opaque
        .flat_map(|(place, _)| map.shape(place).voxels().map(move |local| Voxel::in_cell(place.cell, local).into()))
        .collect()
}

fn compare(map: &Map, solid: &BTreeSet<[i32; 3]>, embree: &Embree, rays: &[[Point; 2]], title: &str) {
    let coordinates: Vec<_> = solid.iter().map(|&voxel| voxel.into()).collect();
    let parry = parry3d::shape::Voxels::new(Voxel::UNITS.as_vec3().to_array().into(), &coordinates);
    let parry_ray = |from: Point, to: Point| {
        Ray::new(from.vector().as_vec3().to_array().into(), (to - from).as_vec3().to_array().into())
    };
    fn count(rays: &[[Point; 2]], blocked: impl Fn(Point, Point) -> bool) {
        black_box(rays.iter().filter(|&&[from, to]| blocked(from, to)).count());
    }
    let few: Vec<_> = rays.iter().copied().step_by(SLOW_SHARE).collect();
    let mut answers = vec![false; rays.len()];
    let seconds = race(
        7,
        [
            &mut || _ = black_box(map.count_blocked(Medium::Sight, rays)),
            &mut || count(rays, |from, to| map.blocked(Medium::Sight, from, to)),
            &mut || Walker::Portable.find_blocked(map, Medium::Sight, rays, &mut answers),
            &mut || count(rays, |from, to| embree.blocked(from, to)),
            &mut || _ = black_box(embree.count_by_packets(rays, false)),
            &mut || _ = black_box(embree.count_by_packets(rays, true)),
            &mut || _ = black_box(embree.count_by_streams(rays, false)),
            &mut || _ = black_box(embree.count_by_streams(rays, true)),
            &mut || count(&few, |from, to| Walker::Reference.blocked(map, Medium::Sight, from, to)),
            &mut || count(&few, |from, to| parry.intersects_local_ray(&parry_ray(from, to), 1.0)),
        ],
    );
    let speed = |index: usize, traced: usize| traced as f64 / seconds[index] / 1e6;
    let [batch, alone, portable, single, packets, coherent_packets, streams, coherent_streams] =
        std::array::from_fn(|index| speed(index, rays.len()));
    let [plain, parry] = [8, 9].map(|index| speed(index, few.len()));
    let (packets, streams) = (packets.max(coherent_packets), streams.max(coherent_streams));
    let singly = rays.iter().filter(|&&[from, to]| embree.blocked(from, to)).count();
    for together in [embree.count_by_packets(rays, true), embree.count_by_streams(rays, true)] {
        assert!(together.abs_diff(singly) < rays.len() / 100, "Embree's calls must do the same work");
    }

    let reference = |&[from, to]: &[Point; 2]| Walker::Reference.blocked(map, Medium::Sight, from, to);
    assert_eq!(map.count_blocked(Medium::Sight, rays), rays.iter().filter(|ray| reference(ray)).count());
    let percent = |test: &dyn Fn(&[Point; 2]) -> bool| {
        100.0 * rays.iter().filter(|ray| test(ray)).count() as f64 / rays.len() as f64
    };
    let blocked = percent(&reference);
    let agreement = percent(&|ray| reference(ray) == embree.blocked(ray[0], ray[1]));
    println!(
        "| {title} | {blocked:.0}% | {batch:.1} | {alone:.1} | {portable:.1} | {plain:.2} | {single:.1} | {packets:.1} | {streams:.1} | {parry:.2} | {:.2}x | {:.2}x | {agreement:.1}% |",
        batch / single.max(packets).max(streams),
        alone / single
    );
}

/// A map of copies of another, so that the same work can be timed at two sizes.
fn tiled(map: &Map, copies: i32, side: i32, levels: i32) -> Map {
    let mut large = Map::new(Size::new(side, side, levels).unwrap(), map.tiles().clone());
    for (place, part) in map.parts() {
        for copy in 0..copies * copies {
            large.set(
                (place.cell + glam::IVec3::new(copy % copies, copy / copies, 0) * map.size().vector()).at(place.slot),
                Some(part),
            );
        }
    }
    large
}

fn destruction(project: &Project) {
    let small = common::map(project, "city", 50, 1);
    let mut large = tiled(&small, 10, 500, small.size().levels());
    let mut dice = Seed(1).dice("parts");
    let walls: Vec<Place> = small.parts().map(|(place, _)| place).filter(|place| place.slot.side().is_some()).collect();
    let mut victims = Vec::new();
    for _ in 0..500 {
        victims.push(*dice.pick(&walls).unwrap());
    }
    let mut scattered = Vec::new();
    for place in &victims {
        let copy = glam::IVec3::new(dice.between(0, 9), dice.between(0, 9), 0);
        scattered.push((place.cell + copy * 50).at(place.slot));
    }
    let mut small = small.clone();
    let [small, large] = race(7, [&mut || destroy(&mut small, &victims), &mut || destroy(&mut large, &scattered)])
        .map(|seconds| seconds * 1e6 / victims.len() as f64);
    println!(
        "\nDestroy a wall, settle and trace again: {small:.0} µs on 50x50, {large:.0} µs on 500x500, {:.2}x.",
        large / small
    );
}

/// Removes each part, settles the map, traces through the gap and puts everything back.
fn destroy(map: &mut Map, places: &[Place]) {
    for &place in places {
        let aftermath = map.impact().remove(place).finish();
        let middle = place.cell.point_at(15);
        black_box(map.trace(middle + glam::IVec3::new(-900, -700, 0), middle + glam::IVec3::new(900, 700, 0)));
        for change in &aftermath.changes {
            map.set(change.place, change.before);
        }
    }
}

fn memory(project: &Project) {
    let source = common::map(project, "city", 50, 1);
    let before = MEMORY.current_usage();
    let map = tiled(&source, 10, 500, 8);
    println!(
        "A 500x500x8 map of {} parts takes {:.1} MB.",
        map.parts().count(),
        (MEMORY.current_usage() - before) as f64 / 1e6
    );
}

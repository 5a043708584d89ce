//! Layout beside ghx_proc_gen, and what whole missions cost as they grow.

#[allow(dead_code, reason = "it makes maps of its own")]
mod common;

use std::hint::black_box;
use std::sync::Arc;

use common::race;
use ghx_proc_gen::generator::RngMode;
use ghx_proc_gen::generator::builder::GeneratorBuilder;
use ghx_proc_gen::generator::model::ModelCollection;
use ghx_proc_gen::generator::rules::RulesBuilder;
use ghx_proc_gen::generator::socket::{SocketCollection, SocketsCartesian2D};
use ghx_proc_gen::ghx_grid::cartesian::coordinates::Cartesian2D;
use ghx_proc_gen::ghx_grid::cartesian::grid::CartesianGrid;
use loftworks_assets::Project;
use loftworks_mapgen::{Edges, Entry, Generator, Kit, Location, Request, Section};
use loftworks_voxel::Seed;
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const SECTIONS: usize = 40;
const LABELS: usize = 3;

fn main() {
    layouts();
    let project = Project::bundled();
    println!(
        "\n| Location | Checked 50x50 | 150x150 | 450x500 | Time, 10x area | Peak memory, 10x area |\n|---|---|---|---|---|---|"
    );
    for location in
        project.catalogue().locations().filter(|name| project.location(name).unwrap().location().table.len() > 1)
    {
        missions(&project, location);
    }
}

/// Both solvers get the same 40 of the 81 ways to put three labels on four edges.
fn layouts() {
    let mut edges: Vec<[usize; 4]> =
        (0..LABELS.pow(4)).map(|number| [0, 1, 2, 3].map(|side| number / LABELS.pow(side) % LABELS)).collect();
    Seed(1).dice("edges").shuffle(&mut edges);
    edges.truncate(SECTIONS);

    let (mut kit, mut location) = (Kit::default(), Location::new(1, [6, 6]));
    let (mut sockets, mut models) = (SocketCollection::new(), ModelCollection::<Cartesian2D>::new());
    let socket: [_; LABELS] = std::array::from_fn(|_| sockets.create());
    socket.iter().for_each(|&socket| _ = sockets.add_connection(socket, [socket]));
    for (index, labels) in edges.iter().enumerate() {
        let mut section = Section::new(format!("section_{index}"), [1, 1]);
        let [north, east, south, west] = labels.map(|label| vec![label.to_string()]);
        section.edges = Edges { north, east, south, west };
        location.table.push(Entry::new(&section.name));
        kit.add_section(section);
        let [y_pos, x_pos, y_neg, x_neg] = labels.map(|label| socket[label]);
        models.create(SocketsCartesian2D::Simple { x_pos, x_neg, y_pos, y_neg });
    }
    let generator = Generator::new("bench", location, &kit).unwrap();
    let rules = Arc::new(RulesBuilder::new_cartesian_2d(models, sockets).build().unwrap());

    println!("| Modules | Loftworks | ghx_proc_gen | Ratio | ghx_proc_gen's failures |\n|---|---|---|---|---|");
    for (side, seeds) in [(6, 300), (32, 20), (128, 2)] {
        let mut failures = 0;
        let seconds = race(
            3,
            [
                &mut || {
                    (0..seeds).for_each(|seed| {
                        _ = black_box(generator.lay_out(&Request::new(Seed(seed)).sized(Some([side; 2]))).unwrap())
                    })
                },
                &mut || {
                    let solve = |&seed: &u64| {
                        let grid = CartesianGrid::new_cartesian_2d(side as u32, side as u32, false, false);
                        GeneratorBuilder::new()
                            .with_shared_rules(Arc::clone(&rules))
                            .with_grid(grid)
                            .with_rng(RngMode::Seeded(seed))
                            .build()
                            .unwrap()
                            .generate_grid()
                            .is_err()
                    };
                    failures = (0..seeds).filter(solve).count();
                },
            ],
        );
        let [ours, theirs] = seconds.map(|seconds| seconds * 1e3 / seeds as f64);
        println!("| {side}x{side} | {ours:.3} ms | {theirs:.3} ms | {:.1}x | {failures} of {seeds} |", theirs / ours);
    }
}

fn missions(project: &Project, location: &str) {
    let generator = project.location(location).unwrap();
    let generate = |size, seeds| {
        (0..seeds).for_each(|seed| _ = black_box(generator.run(&Request::new(Seed(seed)).sized(Some(size))).unwrap()))
    };
    // The two that are compared cover equal areas, since a shorter run is likelier to find the machine quiet.
    let sizes = [([50, 50], 100), ([150, 150], 30), ([450, 500], 3)];
    let [mut small, mut medium, mut large] = sizes.map(|(size, seeds)| move || generate(size, seeds));
    let seconds = race(9, [&mut small, &mut medium, &mut large]);
    let [small, medium, large] = std::array::from_fn(|index| seconds[index] * 1e3 / sizes[index].1 as f64);
    let [lesser, greater] = [sizes[1].0, sizes[2].0].map(|size| {
        MEMORY.reset_peak_usage();
        let before = MEMORY.current_usage();
        generate(size, 1);
        (MEMORY.peak_usage() - before) as f64
    });
    println!(
        "| {location} | {small:.1} ms | {medium:.1} ms | {large:.0} ms | {:.1}x | {:.1}x |",
        large / medium,
        greater / lesser
    );
}

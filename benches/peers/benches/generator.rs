//! Layout beside ghx_proc_gen, and what whole missions cost as they grow.

#[allow(dead_code, reason = "it makes maps of its own")]
mod common;

use std::hint::black_box;
use std::sync::Arc;

use common::race;
use ghx_proc_gen::generator::RngMode;
use ghx_proc_gen::generator::builder::GeneratorBuilder;
use ghx_proc_gen::generator::model::ModelCollection;
use ghx_proc_gen::generator::rules::{Rules, RulesBuilder};
use ghx_proc_gen::generator::socket::{SocketCollection, SocketsCartesian2D};
use ghx_proc_gen::ghx_grid::cartesian::coordinates::Cartesian2D;
use ghx_proc_gen::ghx_grid::cartesian::grid::CartesianGrid;
use loftworks_assets::Project;
use loftworks_mapgen::{Edges, Entry, Generator, Kit, Location, Request, Section};
use loftworks_voxel::Seed;
use peak_alloc::PeakAlloc;
use rayon::prelude::*;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const SECTIONS: usize = 40;
const LABELS: usize = 3;

/// Words after `--` choose among its parts.
fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen = |part: &str| words.is_empty() || words.iter().any(|word| word == part);
    let project = Project::bundled();
    let catalogue = project.catalogue();
    let locations = || catalogue.locations().filter(|name| project.location(name).unwrap().location().table.len() > 1);
    if is_chosen("layouts") {
        layouts();
    }
    if is_chosen("missions") {
        println!("\n| Location | Checked 50x50 | 150x150 | 450x500 | Time, 10x area | Peak memory, 10x area |");
        println!("|---|---|---|---|---|---|");
        for location in locations() {
            missions(&project, location);
        }
    }
    if is_chosen("failures") {
        println!("\n| Location | Mission | Size | Seeds | Failed | Attempts rejected for each map |");
        println!("|---|---|---|---|---|---|");
        for location in locations() {
            failures(&project, location, None, &[[50, 50]], 10_000);
            let sizes = Vec::from_iter((3..=8).flat_map(|width| (3..=8).map(move |depth| [10 * width, 10 * depth])));
            for mission in [None, Some("recover")] {
                failures(&project, location, mission, &sizes, 25);
            }
        }
    }
}

/// So many seeds at each size, on all cores.
fn failures(project: &Project, location: &str, mission: Option<&str>, sizes: &[[i32; 2]], seeds: u64) {
    let generator = project.catalogue().mission_location(location, mission).unwrap();
    let requests: Vec<_> =
        sizes.iter().flat_map(|&size| (0..seeds).map(move |seed| Request::new(Seed(seed)).sized(Some(size)))).collect();
    let count = |request| {
        generator.run(request).inspect_err(|failure| eprintln!("{failure}")).ok().map(|made| made.rejections.len())
    };
    let rejections: Vec<usize> = requests.par_iter().filter_map(count).collect();
    println!(
        "| {location} | {} | {} | {} | {} | {:.2} |",
        mission.unwrap_or("any"),
        if let [[width, depth]] = sizes { format!("{width}x{depth}") } else { format!("{} sizes", sizes.len()) },
        requests.len(),
        requests.len() - rejections.len(),
        rejections.iter().sum::<usize>() as f64 / rejections.len() as f64
    );
}

/// Both solvers get the same 40 of the 81 ways to put three labels on four edges.
fn layouts() {
    let mut edges: Vec<[usize; 4]> =
        (0..LABELS.pow(4)).map(|number| [0, 1, 2, 3].map(|side| number / LABELS.pow(side) % LABELS)).collect();
    Seed(1).dice("edges").shuffle(&mut edges);
    edges.truncate(SECTIONS);

    let generator = our_generator(&edges);
    let rules = their_rules(&edges);

    println!("| Modules | Loftworks | ghx_proc_gen | Ratio | ghx_proc_gen's failures |\n|---|---|---|---|---|");
    for (side, seeds) in [(6, 300), (32, 20), (128, 2)] {
        let mut failures = 0;
        let mut ours = || {
            for seed in 0..seeds {
                black_box(generator.lay_out(&Request::new(Seed(seed)).sized(Some([side; 2]))).unwrap());
            }
        };
        let mut theirs = || failures = (0..seeds).filter(|&seed| !they_solve(&rules, side as u32, seed)).count();
        let [ours, theirs] = race(3, [&mut ours, &mut theirs]).map(|seconds| seconds * 1e3 / seeds as f64);
        println!("| {side}x{side} | {ours:.3} ms | {theirs:.3} ms | {:.1}x | {failures} of {seeds} |", theirs / ours);
    }
}

fn our_generator(edges: &[[usize; 4]]) -> Generator {
    let mut kit = Kit::default();
    let mut location = Location::new(1, [6, 6]);
    for (index, labels) in edges.iter().enumerate() {
        let mut section = Section::new(format!("section_{index}"), [1, 1]);
        let [north, east, south, west] = labels.map(|label| vec![label.to_string()]);
        section.edges = Edges { north, east, south, west };
        location.table.push(Entry::new(&section.name));
        kit.add_section(section);
    }
    Generator::new("bench", location, &kit).unwrap()
}

fn their_rules(edges: &[[usize; 4]]) -> Arc<Rules<Cartesian2D>> {
    let mut sockets = SocketCollection::new();
    let mut socket_of_label = Vec::new();
    for _ in 0..LABELS {
        let socket = sockets.create();
        sockets.add_connection(socket, [socket]);
        socket_of_label.push(socket);
    }
    let mut models = ModelCollection::<Cartesian2D>::new();
    for labels in edges {
        let [y_pos, x_pos, y_neg, x_neg] = labels.map(|label| socket_of_label[label]);
        models.create(SocketsCartesian2D::Simple { x_pos, x_neg, y_pos, y_neg });
    }
    Arc::new(RulesBuilder::new_cartesian_2d(models, sockets).build().unwrap())
}

fn they_solve(rules: &Arc<Rules<Cartesian2D>>, side: u32, seed: u64) -> bool {
    let grid = CartesianGrid::new_cartesian_2d(side, side, false, false);
    let builder = GeneratorBuilder::new().with_shared_rules(Arc::clone(rules)).with_grid(grid);
    builder.with_rng(RngMode::Seeded(seed)).build().unwrap().generate_grid().is_ok()
}

/// Maps of one size, from the first seeds.
#[derive(Clone, Copy)]
struct MapBatch {
    size: [i32; 2],
    seeds: u64,
}

const SMALL: MapBatch = MapBatch { size: [50, 50], seeds: 100 };
// The two that are compared cover equal areas, since a shorter run is likelier to find the machine quiet.
const MEDIUM: MapBatch = MapBatch { size: [150, 150], seeds: 30 };
const LARGE: MapBatch = MapBatch { size: [450, 500], seeds: 3 };

impl MapBatch {
    fn generate(self, generator: &Generator) {
        for seed in 0..self.seeds {
            black_box(generator.run(&Request::new(Seed(seed)).sized(Some(self.size))).unwrap());
        }
    }

    fn milliseconds_each(self, seconds: f64) -> f64 {
        seconds * 1e3 / self.seeds as f64
    }

    /// The most bytes that one map takes while it is generated.
    fn peak_memory(self, generator: &Generator) -> f64 {
        MEMORY.reset_peak_usage();
        let before = MEMORY.current_usage();
        Self { seeds: 1, ..self }.generate(generator);
        (MEMORY.peak_usage() - before) as f64
    }
}

fn missions(project: &Project, location: &str) {
    let generator = project.location(location).unwrap();
    let seconds = race(
        5,
        [&mut || SMALL.generate(&generator), &mut || MEDIUM.generate(&generator), &mut || LARGE.generate(&generator)],
    );
    let small = SMALL.milliseconds_each(seconds[0]);
    let medium = MEDIUM.milliseconds_each(seconds[1]);
    let large = LARGE.milliseconds_each(seconds[2]);
    let medium_memory = MEDIUM.peak_memory(&generator);
    let large_memory = LARGE.peak_memory(&generator);
    println!(
        "| {location} | {small:.1} ms | {medium:.1} ms | {large:.0} ms | {:.1}x | {:.1}x |",
        large / medium,
        large_memory / medium_memory
    );
}

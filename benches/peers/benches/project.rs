//! What opening and editing a project costs, for the bundled one and for one of 2,000 tiles and 500 sections.

#[allow(dead_code, reason = "it needs no maps")]
mod common;

use std::hint::black_box;
use std::path::Path;

use common::race;
use loftworks_assets::{Edit, Kind, Project};
use loftworks_mapgen::Choice;
use loftworks_voxel::{Cell, Shape, Slot};

const TILES: usize = 2000;
const SECTIONS: usize = 500;

fn main() {
    println!("| Project | Open | Section edit | Shape edit | Tile field | Paint | Rename | First check |");
    println!("|---|---|---|---|---|---|---|---|");
    for mut project in [Project::bundled(), large()] {
        let folder = tempfile::TempDir::new().unwrap();
        project.save_as(folder.path()).unwrap();
        measure(folder.path());
    }
}

/// The bundled project, with copies of its files of tiles and its sections until it is large enough.
fn large() -> Project {
    let bundled = Project::bundled();
    let text = |file: &str| bundled.text(file).unwrap();
    let copies = |folder: &'static str| {
        let files: Vec<&String> = bundled.files().filter(|file| file.starts_with(folder)).collect();
        let copy = move |(n, file): (usize, &String)| {
            (format!("{folder}/copy_{n}.toml"), text(file).replace("[tile.", &format!("[tile.copy_{n}_")))
        };
        files.into_iter().cycle().enumerate().map(copy)
    };
    let mut files: Vec<(String, String)> = bundled.files().map(|file| (file.clone(), text(file).into())).collect();
    files.extend(copies("sections").take(SECTIONS - bundled.catalogue().sections().count()));
    let mut tiles = bundled.catalogue().tiles().count();
    files.extend(copies("tiles").take_while(|(_, text)| {
        let is_needed = tiles < TILES;
        tiles += text.matches("[tile.").count();
        is_needed
    }));
    Project::from_texts(files.iter().map(|(file, text)| (file.as_str(), text.as_str())))
}

fn measure(folder: &Path) {
    let open = || Project::open(folder).unwrap();
    let [opening] = race(5, [&mut || drop(black_box(open()))]);
    let mut project = open();
    let catalogue = project.sound_catalogue().unwrap().clone();
    let [checking] = race(1, [&mut || drop(black_box(catalogue.check()))]);

    let wall = Kind::Tile.named("brick_wall");
    // Each round differs from the last, since an edit that changes nothing costs less.
    let mut edit = |edit: &dyn Fn(i32) -> Edit| {
        let mut edits = (0..20).map(edit).collect::<Vec<_>>().into_iter();
        race(edits.len(), [&mut || project.apply(&edits.next().unwrap(), None).unwrap()])[0]
    };
    let edits = [
        edit(&|round| {
            let mut section = (*catalogue.kit().sections["farmhouse"]).clone();
            section.put(Cell::new(round % 2, 0, 1).at(Slot::North), Choice::tile(&wall.name));
            Edit::Section(section.into())
        }),
        edit(&|round| Edit::Shape { name: "wall".into(), shape: Shape::from_bits(1 << round) }),
        edit(&|round| Edit::set(wall.clone(), "health", round + 1)),
        edit(&|round| Edit::Paint { tile: wall.name.clone(), voxels: vec![([0, 8, round].into(), Some([9; 3]))] }),
        edit(&|round| {
            let name = |round| if round % 2 == 0 { "brick_wall" } else { "clay_wall" };
            Edit::Rename { subject: Kind::Tile.named(name(round)), name: name(round + 1).into() }
        }),
    ];
    let times = [&[opening][..], &edits, &[checking]].concat();
    let cells: String = times.iter().map(|seconds| format!(" {:.1} ms |", seconds * 1e3)).collect();
    println!("| {} tiles, {} sections |{cells}", catalogue.tiles().count(), catalogue.sections().count());
}

//! What opening, editing and checking a project costs, from the bundled one up to one of 10,000 tiles.

#[allow(dead_code, reason = "it needs no maps")]
mod common;
#[path = "common/large.rs"]
mod large;

use std::hint::black_box;
use std::path::Path;

use common::race;
use loftworks_assets::{Edit, Kind, Project};
use loftworks_mapgen::Choice;
use loftworks_voxel::{Cell, Shape, Slot};

const ROUNDS: i32 = 20;

fn main() {
    println!(
        "| Tiles | Files of tiles | Sections | Open | Section | Shape | Tile field | Paint | Rename | First check | Next |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|---|");
    let largest = large::project(10_000, 500);
    let in_one_file = large::with_tiles_in_one_file(&largest);
    for mut project in [Project::bundled(), large::project(2000, 500), largest, in_one_file] {
        let folder = tempfile::TempDir::new().unwrap();
        project.save_as(folder.path()).unwrap();
        measure(folder.path());
    }
    missing_names();
}

/// The best of some rounds. Each differs from the last, since an edit that changes nothing costs less.
fn time_edits(project: &mut Project, edit: impl Fn(i32) -> Edit) -> f64 {
    let mut edits = (0..ROUNDS).map(edit).collect::<Vec<_>>().into_iter();
    race(edits.len(), [&mut || project.apply(&edits.next().unwrap(), None).unwrap()])[0]
}

fn time_check(project: &Project) -> f64 {
    let mut check = || {
        black_box(project.catalogue().check());
    };
    race(1, [&mut check])[0]
}

fn measure(folder: &Path) {
    let mut open = || {
        black_box(Project::open(folder).unwrap());
    };
    let mut times = race(5, [&mut open]).to_vec();
    let mut project = Project::open(folder).unwrap();
    let catalogue = project.sound_catalogue().unwrap().clone();
    let first_check = time_check(&project);
    let wall = Kind::Tile.named("brick_wall");
    project.apply(&Edit::set(wall.clone(), "health", 99), None).unwrap();
    let next_check = time_check(&project);

    times.push(time_edits(&mut project, |round| {
        let mut section = (*catalogue.kit().sections["farmhouse"]).clone();
        section.put(Cell::new(round % 2, 0, 1).at(Slot::North), Choice::tile(&wall.name));
        Edit::Section(section.into())
    }));
    times.push(time_edits(&mut project, |round| Edit::Shape {
        name: "wall".into(),
        shape: Shape::from_bits(1 << round),
    }));
    times.push(time_edits(&mut project, |round| Edit::set(wall.clone(), "health", round + 1)));
    times.push(time_edits(&mut project, |round| Edit::Paint {
        tile: wall.name.clone(),
        voxels: vec![([0, 8, round].into(), Some([9; 3]))],
    }));
    times.push(time_edits(&mut project, |round| {
        let name = |round| if round % 2 == 0 { "brick_wall" } else { "clay_wall" };
        Edit::Rename { subject: Kind::Tile.named(name(round)), name: name(round + 1).into() }
    }));
    times.extend([first_check, next_check]);

    let cells: String = times.iter().map(|seconds| format!(" {:.1} ms |", seconds * 1e3)).collect();
    let tile_files = project.files().filter(|file| file.starts_with("tiles/")).count();
    println!("| {} | {tile_files} | {} |{cells}", catalogue.tiles().count(), catalogue.sections().count());
}

/// Opening and checking 8,000 tiles, beside the same with 1,700 names that lead nowhere, each of which gets a suggestion.
fn missing_names() {
    let sound = large::project(8000, 500);
    let texts = |misspelt: usize| {
        let mut left = misspelt;
        let mut files = Vec::new();
        for file in sound.files() {
            let text = sound.text(file).unwrap();
            files.push((file.clone(), text.replacen("\ndestroyed = \"", "\ndestroyed = \"x", left)));
            left = left.saturating_sub(text.matches("\ndestroyed = \"").count());
        }
        assert_eq!(left, 0);
        files
    };
    let [mut without, mut with] = [0, 1700].map(texts).map(|files| {
        move || {
            black_box(Project::from_files(files.iter().cloned()).unwrap().catalogue().check());
        }
    });
    let [without, with] = race(3, [&mut without, &mut with]).map(|seconds| seconds * 1e3);
    println!("\nOpening and checking 8,000 tiles: {without:.0} ms, and {with:.0} ms with 1,700 missing names.");
}

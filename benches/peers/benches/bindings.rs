//! The same batch of rays in Rust, through the C library and in a browser. Run `bindings/check` first.

mod common;

use std::hint::black_box;
use std::path::Path;

use common::race;
use libloading::{Library, Symbol, library_filename};
use loftworks_assets::Project;
use loftworks_voxel::{Body, Cell, Medium, Point, Seed, Walker};

const RAYS: usize = 200_000;
const SIGHT: i32 = 1;

type Load = unsafe extern "C" fn(*const u8, i32) -> i32;
type Blocked = unsafe extern "C" fn(i32, i32, *const i32, i32, *mut u8) -> i32;

fn main() {
    let built = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/bindings");
    let map = common::map(&Project::bundled(), "farm", 60, 1);
    let footings: Vec<Cell> = map.size().cells().filter(|&cell| map.can_stand(cell)).collect();
    let mut dice = Seed(1).dice("rays");
    let mut body = || Body::standing(*dice.pick(&footings).unwrap());
    let rays: Vec<[Point; 2]> =
        (0..RAYS).map(|index| [map.eyes(body()), map.body_points(body())[index % Body::POINTS]]).collect();
    let numbers: Vec<i32> = rays.iter().flatten().flat_map(|&point| <[i32; 3]>::from(point)).collect();
    let (file, stopped) = (map.to_json(), map.count_blocked(Medium::Sight, &rays));

    // SAFETY: the types are those of loftworks.h, and each array is as long as its count.
    let [rust, c, alone, portable] = unsafe {
        let library = Library::new(built.join("c").join(library_filename("loftworks_c"))).unwrap();
        let load: Symbol<'_, Load> = library.get(b"lw_map_load").unwrap();
        let blocked: Symbol<'_, Blocked> = library.get(b"lw_map_blocked").unwrap();
        let handle = load(file.as_ptr(), file.len() as i32);
        let (mut answers, mut others, mut bytes) = (vec![false; RAYS], vec![false; RAYS], vec![0; RAYS]);
        race(
            25,
            [
                &mut || map.find_blocked(Medium::Sight, &rays, &mut answers),
                &mut || {
                    assert_eq!(
                        blocked(handle, SIGHT, numbers.as_ptr(), RAYS as i32, bytes.as_mut_ptr()),
                        stopped as i32
                    )
                },
                &mut || _ = black_box(rays.iter().filter(|&&[from, to]| map.blocked(Medium::Sight, from, to)).count()),
                &mut || Walker::Portable.find_blocked(&map, Medium::Sight, &rays, &mut others),
            ],
        )
    };

    let folder = built.join("run");
    std::fs::write(folder.join("rays.json"), file).unwrap();
    std::fs::write(
        folder.join("rays.bin"),
        numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>(),
    )
    .unwrap();
    let output = std::process::Command::new("node").arg("speed.js").current_dir(folder).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let (first, missions) =
        text.split_once('\n').unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let (seconds, stopped_in_browser) = first.split_once(' ').unwrap();
    assert_eq!(stopped_in_browser.parse(), Ok(stopped));

    println!("| Caller | Millions of rays a second | To Rust's batch |\n|---|---|---|");
    let rows = [
        ("Rust, a batch", rust),
        ("C", c),
        ("Rust, one by one", alone),
        ("Rust, a batch in four lanes", portable),
        ("Chromium", seconds.parse().unwrap()),
    ];
    for (caller, seconds) in rows {
        println!("| {caller} | {:.1} | {:.0}% |", RAYS as f64 / seconds / 1e6, 100.0 * rust / seconds);
    }
    println!("\nMissions in Chromium: the first, and the median and slowest of the next 100.\n{missions}");
}

//! The interface as C calls it, beside the library.
#![allow(clippy::undocumented_unsafe_blocks, reason = "every array here is as long as its count")]

use std::collections::BTreeSet;
use std::ffi::CString;
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use loftworks_assets::Project;
use loftworks_sim::Setup;
use loftworks_voxel::{Body, Cell, Map, Medium, Point, Seed, Stance};
use serde_json::{Value, json};

use crate::battles::*;
use crate::call::{LW_FAILED, call, lw_error};
use crate::handles::{change, lw_free};
use crate::impacts::*;
use crate::maps::*;
use crate::projects::*;
use crate::rays::*;
use crate::reading::*;
use crate::sight::*;
use crate::walking::*;

static PROJECT: LazyLock<i32> = LazyLock::new(|| {
    let pack = Project::bundled().to_pack().unwrap();
    passed(unsafe { lw_project_load(pack.as_ptr(), pack.len() as i32) })
});

fn message() -> String {
    let mut bytes = vec![0; unsafe { lw_error(null_mut(), 0) } as usize];
    unsafe { lw_error(bytes.as_mut_ptr(), bytes.len() as i32) };
    String::from_utf8(bytes).unwrap()
}

#[track_caller]
fn passed(result: i32) -> i32 {
    assert_ne!(result, LW_FAILED, "{}", message());
    result
}

#[track_caller]
fn assert_fails(result: i32, words: &str) {
    assert_eq!(result, LW_FAILED);
    assert!(message().contains(words), "{}", message());
}

fn text_of(answer: i32) -> String {
    let mut bytes = vec![0; passed(unsafe { lw_read_bytes(passed(answer), null_mut(), 0) }) as usize];
    unsafe { lw_read_bytes(answer, bytes.as_mut_ptr(), bytes.len() as i32) };
    passed(lw_free(answer));
    String::from_utf8(bytes).unwrap()
}

fn json_of(answer: i32) -> Value {
    serde_json::from_str(&text_of(answer)).unwrap()
}

fn rows<const N: usize>(read: impl Fn(*mut i32, i32) -> i32) -> Vec<[i32; N]> {
    let mut rows = vec![[0; N]; passed(read(null_mut(), 0)) as usize];
    read(rows.as_mut_ptr().cast(), rows.len() as i32);
    rows
}

fn parts(handle: i32) -> Vec<PartRow> {
    rows(|out, capacity| unsafe { lw_read_parts(handle, out, capacity) })
}

fn farm() -> (i32, Map) {
    let handle = passed(unsafe { lw_map_generate(*PROJECT, c"farm".as_ptr(), null(), 7, 0, 0) });
    (handle, Project::bundled().location("farm").unwrap().generate(Seed(7)).unwrap())
}

#[test]
fn the_header_is_what_the_source_says() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let mut made = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut made);
    let path = folder.join("c/loftworks.h");
    if std::env::var_os("LOFTWORKS_WRITE_HEADER").is_some() {
        std::fs::write(&path, &made).unwrap();
    }
    let kept = std::fs::read_to_string(path).unwrap();
    assert!(kept.lines().eq(str::from_utf8(&made).unwrap().lines()), "run this test with LOFTWORKS_WRITE_HEADER=1");
}

#[test]
fn a_map_and_its_rays_are_the_librarys() {
    let (handle, map) = farm();
    assert_eq!(text_of(lw_save(handle)), map.to_json());
    let mut random = fastrand::Rng::with_seed(1);
    let mut point = || [random.i32(0..12_000), random.i32(0..12_000), random.i32(0..1000)];
    let rays: Vec<[[i32; 3]; 2]> = (0..1000).map(|_| [point(), point()]).collect();
    let (mut blocked, mut hits) = (vec![9; 1000], vec![[9; 8]; 1000]);
    let stopped = unsafe { lw_map_blocked(handle, LW_SIGHT, rays.as_ptr().cast(), 1000, blocked.as_mut_ptr()) };
    assert_eq!(
        unsafe { lw_map_trace(handle, LW_SIGHT, rays.as_ptr().cast(), 1000, hits.as_mut_ptr().cast()) },
        stopped
    );
    assert!((100..900).contains(&stopped));
    let description = json_of(lw_describe(handle));
    for ((ray, blocked), row) in rays.iter().zip(blocked).zip(hits) {
        let hit = map.trace_as(Medium::Sight, ray[0].into(), ray[1].into());
        assert_eq!(blocked, u8::from(hit.is_some()));
        match hit {
            None => assert_eq!(row, [-1; 8]),
            Some(hit) => {
                assert_eq!(
                    (Point::new(row[0], row[1], row[2]), Cell::new(row[3], row[4], row[5])),
                    (hit.point, hit.cell)
                );
                assert_eq!(description["tiles"][row[7] as usize]["name"], hit.tile.name);
            }
        }
    }
    assert_eq!([LW_CELL_WIDTH, LW_CELL_WIDTH, LW_CELL_HEIGHT], Cell::UNITS.to_array());
}

#[test]
fn sight_and_walking_are_the_librarys() {
    let (handle, map) = farm();
    let start = map.markers[0].cell;
    let (cell, body) = (<[i32; 3]>::from(start), [start.x, start.y, start.z, 1]);
    let seen: Vec<[i32; 3]> = rows(|out, room| unsafe { lw_map_viewshed(handle, body.as_ptr(), 9, 0, out, room) });
    let expected = map.viewshed(Body::new(start, Stance::Kneeling), 9, Stance::Standing);
    assert!(seen.len() > 5 && seen.iter().map(|&cell| Cell::from(cell)).eq(expected));
    let other = [seen[0][0], seen[0][1], seen[0][2], 0];
    assert_eq!(unsafe { lw_map_sees(handle, body.as_ptr(), other.as_ptr()) }, 1);

    let reached: Vec<[i32; 4]> =
        rows(|out, room| unsafe { lw_map_reach(handle, cell.as_ptr(), 60, null(), 0, out, room) });
    let furthest = reached.iter().max_by_key(|row| row[3]).unwrap();
    let path = |taken: &[i32]| {
        rows::<5>(|out, room| unsafe {
            lw_map_path(handle, cell.as_ptr(), furthest.as_ptr(), taken.as_ptr(), taken.len() as i32 / 3, out, room)
        })
    };
    let direct = path(&[]);
    assert_eq!((direct[0], &direct[direct.len() - 1][..4]), ([start.x, start.y, start.z, 0, 0], &furthest[..]));
    assert!(path(&direct[2][..3]).iter().all(|step| step[..3] != direct[2][..3]));
}

#[test]
fn the_changes_of_a_blast_bring_the_old_parts_up_to_date() {
    let (handle, _) = farm();
    let by_place = |rows: Vec<PartRow>| rows.into_iter().map(|row| (row[..4].to_vec(), row[4..7].to_vec()));
    let mut known: std::collections::BTreeMap<_, _> = by_place(parts(handle)).collect();
    let wall = parts(handle).into_iter().find(|row| row[3] == 1 && row[2] == 1).unwrap();
    let centre = <[i32; 3]>::from(Cell::new(wall[0], wall[1], 1).point_at(12));
    let answer =
        passed(unsafe { lw_map_explode(handle, centre.as_ptr(), 300, 5, 0, [wall[0], wall[1], 1, 0].as_ptr(), 1) });
    assert!(parts(answer).len() > 20);
    known.extend(by_place(parts(answer)));
    known.retain(|_, part| part[0] != -1);
    assert_eq!(known, by_place(parts(handle)).collect());
    let events = text_of(answer);
    assert!(events.contains("destroyed") && events.contains("hurt"));
}

#[test]
fn a_door_opens() {
    let (handle, map) = farm();
    let (door, _) = map.parts().find(|(_, part)| map.tiles()[part.tile].opens.is_some()).unwrap();
    let opened =
        parts(passed(unsafe { lw_map_open_doors(handle, <[i32; 3]>::from(door.cell).as_ptr(), door.slot as i32) }));
    assert_eq!(
        json_of(lw_describe(handle))["tiles"][opened[0][4] as usize]["name"],
        json!(map.tile(door).unwrap().opens)
    );
}

fn add_keys(path: &str, value: &Value, keys: &mut BTreeSet<String>) {
    // Under these the keys are the project's own names.
    const NAMED: [&str; 5] = ["weapons", "damage_types", "values", "properties", "takes"];
    for item in value.as_array().into_iter().flatten() {
        add_keys(path, item, keys);
    }
    for (key, inner) in value.as_object().into_iter().flatten() {
        keys.insert(format!("{path}.{key}"));
        if !NAMED.contains(&key.as_str()) {
            add_keys(&format!("{path}.{key}"), inner, keys);
        }
    }
}

#[test]
fn version_1_keeps_every_declaration_and_every_key() {
    let header: String = include_str!("../c/loftworks.h")
        .lines()
        .filter(|line| !line.starts_with("//"))
        .map(|line| if line.starts_with('#') { format!("{line};") } else { format!("{line} ") })
        .collect();
    let declarations = header.split(';').map(|one| one.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut present: BTreeSet<String> = declarations.filter(|one| one.contains("LW_") || one.contains("lw_")).collect();

    // The bundled world may change, so the samples are of a frozen one.
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let pack = Project::open(&folder.join("../tests/promises/release-1/project")).unwrap().to_pack().unwrap();
    let project = passed(unsafe { lw_project_load(pack.as_ptr(), pack.len() as i32) });
    let map = passed(unsafe { lw_map_generate(project, c"village".as_ptr(), null(), 1, 0, 0) });
    let battle = passed(unsafe { lw_battle_start(project, map, 1, null(), null(), null()) });
    let check = json_of(unsafe { lw_battle_check(battle, c"\"end_turn\"".as_ptr()) });
    let context = CString::new(check["context"].to_string()).unwrap();
    let frames = json_of(unsafe { lw_battle_submit(battle, context.as_ptr()) });
    let outlook = json_of(lw_battle_outlook(battle, lw_battle_turn(battle)));
    let offers = json_of(lw_battle_offers(battle, outlook["squad"][0]["id"].as_i64().unwrap() as i32));
    let events = json_of(unsafe { lw_map_explode(map, [3200, 3200, 100].as_ptr(), 900, 20, 0, null(), 0) });
    let samples = [
        ("project", json_of(lw_describe(project))),
        ("battle", json_of(lw_describe(battle))),
        ("check", check),
        ("frames", frames),
        ("outlook", outlook),
        ("offers", offers),
        ("events", events),
    ];
    for (name, sample) in samples {
        add_keys(name, &sample, &mut present);
    }

    let promised = std::fs::read_to_string(folder.join("tests/version-1.txt")).unwrap();
    let lost: Vec<&str> = promised.lines().filter(|line| !present.contains(*line)).collect();
    assert!(lost.is_empty() && promised.lines().count() > 100, "{lost:#?}");
}

#[test]
fn a_battle_by_contexts_ends_as_the_librarys_does() {
    let (handle, map) = farm();
    let battle = passed(unsafe { lw_battle_start(*PROJECT, handle, 1, null(), null(), null()) });
    let check =
        |action: Value| json_of(unsafe { lw_battle_check(battle, CString::new(action.to_string()).unwrap().as_ptr()) });
    let unit = json_of(lw_battle_outlook(battle, 0))["squad"][0]["id"].clone();
    assert!(check(json!({ "deploy": [unit, [-5, 0, 0]] }))["refusal"].is_string());
    assert_eq!(check(json!("end_turn"))["context"]["team"], "attackers");
    assert!(json_of(lw_battle_offers(battle, unit.as_i64().unwrap() as i32))[0]["ability"].is_string());
    while passed(lw_battle_turn(battle)) != 2 {
        let context = text_of(lw_battle_suggest(battle));
        assert_eq!(text_of(lw_battle_suggest(battle)), context);
        let context = CString::new(context).unwrap();
        lw_free(passed(unsafe { lw_battle_submit(battle, context.as_ptr()) }));
        assert_eq!(unsafe { lw_battle_submit(battle, context.as_ptr()) }, LW_FAILED);
    }
    let mut expected = Project::bundled().catalogue().battle(map, &Setup::new(Seed(1))).unwrap();
    expected.play_by_ai();
    let file = text_of(lw_save(battle));
    assert!(file == expected.to_json());
    let loaded = passed(unsafe { lw_battle_load(file.as_ptr(), file.len() as i32) });
    assert_eq!(json_of(lw_describe(loaded))["hash"], expected.state().hash());
    assert_fails(
        unsafe { lw_map_damage(loaded, [1, 1, 0].as_ptr(), 0, 5, -1, null(), 0) },
        "is a battle, and this needs a map",
    );
}

#[test]
fn bad_handles_and_inputs_fail_with_the_cause() {
    let (map, _) = farm();
    let mut out = [0; 8];
    let out = out.as_mut_ptr();
    unsafe {
        assert_fails(lw_describe(0), "no handle 0");
        assert_fails(lw_save(*PROJECT), "is a project");
        assert_fails(lw_project_load(b"no".as_ptr(), 2), "project");
        assert_fails(lw_project_load(null(), 2), "null");
        assert_fails(lw_map_load(b"\xff".as_ptr(), 1), "UTF-8");
        assert_fails(lw_map_generate(*PROJECT, c"fram".as_ptr(), null(), 1, 0, 0), "farm");
        assert_fails(lw_map_trace(map, 2, out, 1, out), "a medium is from 0 to 1, not 2");
        assert_fails(lw_map_trace(map, 0, out, -1, out), "below 0");
        assert_fails(lw_map_trace(map, 0, [i32::MIN; 6].as_ptr(), 1, out), "the limit is");
        assert_fails(lw_map_cover(map, [500, 0, 0].as_ptr(), 0), "outside the map");
        assert_fails(lw_map_fire(map, *PROJECT, null(), out, out, 0, null(), 0), "null");
        assert_fails(lw_sprite(*PROJECT, map, 0, 0, 99, out), "a zoom is from 1");
    }
    assert_eq!(lw_free(map), 0);
    assert_fails(lw_free(map), "freed");
}

#[test]
fn a_panic_stops_at_the_interface_and_spoils_only_its_object() {
    let (spoilt, _) = farm();
    assert_fails(call(|| change(spoilt, |_| panic!("out of order"))), "a fault in Loftworks: out of order");
    assert_fails(lw_save(spoilt), "half changed");
    assert_eq!(lw_free(spoilt), 0);
    passed(lw_describe(*PROJECT));
}

#[test]
fn no_numbers_cause_a_fault() {
    let (map, _) = farm();
    let mut random = fastrand::Rng::with_seed(5);
    let mut number = || match random.u8(..10) {
        0 => random.choice([i32::MIN, i32::MAX, -1, 500_000_000, -500_000_000, 65_535]).unwrap(),
        1 | 2 => random.i32(0..50),
        _ => random.i32(0..2),
    };
    let mut out = [0; 16];
    let out = out.as_mut_ptr();
    for _ in 0..300 {
        let numbers: [i32; 12] = std::array::from_fn(|_| number());
        let (one, other, [.., a, b, c]) = (numbers.as_ptr(), numbers[4..].as_ptr(), numbers);
        let calls: [&dyn Fn() -> i32; 12] = unsafe {
            [
                &|| lw_map_trace(map, a, one, 2, out),
                &|| lw_map_body(map, one, out),
                &|| lw_map_sees(map, one, other),
                &|| lw_map_viewshed(map, one, a, b, out, 5),
                &|| lw_map_exposure(map, one, other),
                &|| lw_map_cover(map, one, a),
                &|| lw_map_path(map, one, other, one, 4, out, 3),
                &|| lw_map_reach(map, one, a, other, 1, out, 4),
                &|| lw_map_fire(map, *PROJECT, c"grenade".as_ptr(), one, other, 1, null(), 0),
                &|| lw_map_damage(map, one, a, b, c, null(), 0),
                &|| lw_map_explode(map, one, a, b, c, null(), 0),
                &|| lw_sprite(*PROJECT, map, a, b, c, out),
            ]
        };
        for (index, call) in calls.iter().enumerate() {
            assert!(
                call() != LW_FAILED || !message().contains("fault"),
                "call {index} with {numbers:?}: {}",
                message()
            );
        }
    }
}

//! Inputs whose answers were computed by another implementation.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_assets::{Project, read_map};
use loftworks_voxel::{Cell, Place, Seed, Side, Slot};
use serde_json::Value;

use crate::sandbox::{Sandbox, assert_mentions, kept};

#[test]
fn rays_stop_where_the_exact_answers_say() {
    let sandbox = Sandbox::copy_of("cases/rays");
    let (traced, expected) = (sandbox.run("trace map.json --rays rays.txt"), sandbox.read("expected.txt"));
    let hits = traced["hits"].as_array().unwrap();
    assert_eq!(hits.len(), expected.lines().count());
    for (line, (hit, expected)) in (1..).zip(hits.iter().zip(expected.lines())) {
        match expected.parse::<f64>() {
            Ok(t) => assert!((hit["t"].as_f64().unwrap() - t).abs() < 1e-8, "line {line}: {hit}, not {t}"),
            Err(_) => assert!(hit.is_null(), "line {line}: {hit}, not clear"),
        }
    }
    let counted = sandbox.run("trace map.json --rays rays.txt --count");
    assert_eq!(counted["blocked"], expected.lines().filter(|line| *line != "clear").count());
}

#[test]
fn exactly_the_expected_parts_fall() {
    let place = |entry: &Value| {
        let (x, y, z, slot): (i32, i32, i32, Slot) = serde_json::from_value(entry.clone()).unwrap();
        Cell::new(x, y, z).at(slot)
    };
    for case in 1..=3 {
        let sandbox = Sandbox::copy_of(&format!("cases/collapse/{case}"));
        let places = |file: &str| -> BTreeSet<Place> {
            read_map(&sandbox.path(file)).unwrap().parts().map(|(place, _)| place).collect()
        };
        for removal in serde_json::from_str::<Vec<Value>>(&sandbox.read("expected.json")).unwrap() {
            let removed = place(&removal["remove"]);
            sandbox.run(&format!("damage map.json --part {removed} --out after.json"));
            let gone: BTreeSet<Place> =
                removal["falls"].as_array().unwrap().iter().map(place).chain([removed]).collect();
            assert_eq!(places("after.json"), &places("map.json") - &gone, "case {case}, without {removed}");
        }
    }
}

#[test]
fn loose_and_tight_tables_keep_every_rule() {
    for case in ["loose", "tight"] {
        let project = Project::open(&kept("cases/tables").join(case)).unwrap();
        let (generator, kit) = (project.location("test").unwrap(), project.catalogue().kit());
        let location = generator.location();
        for seed in 0..40 {
            let layout = generator.generate(Seed(seed)).unwrap().layout;
            assert_eq!(layout.len() as i32, location.size[0] * location.size[1] / location.module.pow(2));
            for entry in &location.table {
                let uses: Vec<_> = layout.iter().filter(|laid| laid.section == entry.section).collect();
                assert!((entry.min..=entry.max.unwrap_or(u32::MAX)).contains(&(uses.len() as u32)));
                assert!(entry.rotate || uses.iter().all(|laid| laid.orient.quarters() == 0));
            }
            let by_corner: BTreeMap<_, _> = layout.iter().map(|laid| (laid.at, laid)).collect();
            for (laid, side) in layout.iter().flat_map(|laid| Side::ALL.map(|side| (laid, side))) {
                let step = side.offset() * location.module;
                let Some(&other) = by_corner.get(&[laid.at[0] + step.x, laid.at[1] + step.y]) else { continue };
                let labels = [(laid, side), (other, side.opposite())]
                    .map(|(laid, side)| kit.sections[&laid.section].edges.label(laid.orient.inverse().side(side), 0));
                assert!(labels[0] == labels[1] || labels.contains(&None), "{case}, seed {seed}: {labels:?}");
                assert!(!location.never_adjacent.contains(&[laid.section.clone(), other.section.clone()]));
            }
        }
    }
}

#[test]
fn impossible_tables_name_their_sections_and_labels() {
    for (case, words) in [("too-few", ["meadow", "15", "16"]), ("open-edge", ["jetty", "water", "edge"])] {
        let sandbox = Sandbox::copy_of(&format!("cases/tables/{case}"));
        let said = sandbox.fail("generate test --seed 5 --out map.json", 1);
        assert_mentions(&said, &words);
        assert_mentions(&said, &["impossible", "seed 5"]);
        assert!(!sandbox.path("map.json").exists());
    }
}

//! Inputs whose answers were computed by another implementation.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, IVec3};
use loftworks_assets::{Project, read_map};
use loftworks_voxel::{Cell, Place, Seed, Side, Slot};
use serde_json::Value;

use crate::sandbox::{Sandbox, assert_mentions, kept};

#[test]
fn rays_stop_where_the_exact_answers_say() {
    let sandbox = Sandbox::copy_of("cases/rays");
    let traced = sandbox.run("trace map.json --rays rays.txt");
    let expected = sandbox.read("expected.txt");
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
        let generator = project.location("test").unwrap();
        let kit = project.catalogue().kit();
        let location = generator.location();
        for seed in 0..40 {
            let layout = generator.generate(Seed(seed)).unwrap().layout;
            for entry in &location.table {
                let uses: Vec<_> = layout.iter().filter(|laid| laid.section == entry.section).collect();
                assert!((entry.min..=entry.max.unwrap_or(u32::MAX)).contains(&(uses.len() as u32)));
                assert!(entry.rotate || uses.iter().all(|laid| laid.orient.quarters() == 0));
            }
            // Each module of the map, with its section and where it lies in that section before turning.
            let mut modules = BTreeMap::new();
            for laid in &layout {
                let extent = IVec2::from(kit.sections[&laid.section].size) / location.module;
                for own in (0..extent.element_product()).map(|at| IVec3::new(at % extent.x, at / extent.x, 0)) {
                    let at = IVec2::from(laid.at) / location.module + laid.orient.square(own, extent).truncate();
                    assert!(at.min_element() >= 0 && (at * location.module).cmplt(location.size.into()).all());
                    assert!(modules.insert(at.to_array(), (laid, own)).is_none(), "{case}, seed {seed}: overlap");
                }
            }
            assert_eq!(modules.len() as i32, location.size[0] * location.size[1] / location.module.pow(2));
            for ((&at, &one), side) in modules.iter().flat_map(|module| Side::ALL.map(|side| (module, side))) {
                let beside = modules.get(&(IVec2::from(at) + side.offset().truncate()).to_array());
                let Some(&other) = beside.filter(|other| other.0 != one.0) else { continue };
                let labels = [(one, side), (other, side.opposite())].map(|((laid, own), side)| {
                    let side = laid.orient.inverse().side(side);
                    let along = if side.offset().x == 0 { own.x } else { own.y };
                    kit.sections[&laid.section].edges.label(side, along as usize)
                });
                assert!(labels[0] == labels[1] || labels.contains(&None), "{case}, seed {seed}: {labels:?}");
                assert!(!location.never_adjacent.contains(&[one.0.section.clone(), other.0.section.clone()]));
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

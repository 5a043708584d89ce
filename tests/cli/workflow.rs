//! Each command doing its job.

use loftworks_assets::read_map;
use loftworks_voxel::{Map, Place};
use serde_json::json;

use crate::sandbox::{Sandbox, assert_mentions};

/// Writes `map.json`, for the first seed whose themes leave a plain brick wall.
fn map_with_a_brick_wall(sandbox: &Sandbox) -> (Map, Place) {
    for seed in 0..50 {
        sandbox.run(&format!("generate farm --seed {seed} --out map.json"));
        let map = read_map(&sandbox.path("map.json")).unwrap();
        let wall = map.parts().map(|(place, _)| place).find(|&place| map.tile(place).unwrap().name == "brick_wall");
        if let Some(wall) = wall {
            return (map, wall);
        }
    }
    panic!("no farm has a brick wall");
}

#[test]
fn a_new_project_is_clean_and_generates_what_the_bundled_one_does() {
    let sandbox = Sandbox::new();
    sandbox.run("new game");
    assert_eq!(sandbox.run("check --project game")["problems"], json!([]));
    assert_eq!(sandbox.run("list --project game"), sandbox.run("list"));
    sandbox.run("generate farm --seed 3 --out bundled.json");
    sandbox.run("generate farm --seed 3 --out own.json --project game");
    assert_eq!(sandbox.read("own.json"), sandbox.read("bundled.json"));
}

#[test]
#[cfg(unix)]
fn the_hint_that_opens_a_new_project_can_be_pasted() {
    let sandbox = Sandbox::new();
    for (folder, word) in [("my-game", "my-game"), ("my game", "'my game'"), ("jo's", r"'jo'\''s'"), ("play", "./play")]
    {
        let said = sandbox.command("new --empty").arg(folder).assert().success().get_output().stderr.clone();
        assert_mentions(&String::from_utf8(said).unwrap(), &[&format!("`loftworks {word}`")]);
    }
}

#[test]
fn an_empty_project_is_clean_and_says_that_it_has_no_location() {
    let sandbox = Sandbox::new();
    sandbox.run("new . --empty");
    assert_eq!(sandbox.run("check")["problems"], json!([]));
    assert_eq!(sandbox.run("list")["tiles"], json!([]));
    assert_mentions(&sandbox.fail("generate --out map.json", 1), &["no location"]);
}

#[test]
fn one_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let [one, many] = ["1", "5"].map(|threads| {
        let run =
            |line| sandbox.command(line).env("RAYON_NUM_THREADS", threads).assert().success().get_output().clone();
        run("generate farm --seed 18446744073709551615 --out map.json --png map.png");
        let survey = run("survey farm --seeds 6 --json").stdout;
        (sandbox.read("map.json"), std::fs::read(sandbox.path("map.png")).unwrap(), survey)
    });
    assert!(one == many);
}

#[test]
fn a_drawn_location_and_seed_are_printed_and_repeat_the_map() {
    let sandbox = Sandbox::new();
    let drawn = sandbox.run("generate --out drawn.json");
    sandbox.run(&format!("generate {} --seed {} --out again.json", drawn["location"].as_str().unwrap(), drawn["seed"]));
    assert_eq!(sandbox.read("drawn.json"), sandbox.read("again.json"));
}

#[test]
fn a_picture_has_a_clear_background_and_grows_with_the_zoom() {
    let sandbox = Sandbox::new();
    let [small, large] = [1, 3].map(|zoom| {
        sandbox.run(&format!("render --section farmhouse --zoom {zoom} --out house.png"));
        image::open(sandbox.path("house.png")).unwrap().into_rgba8()
    });
    assert_eq!(large.dimensions(), (3 * small.width(), 3 * small.height()));
    assert_eq!([small[(0, 0)][3], small[(small.width() / 2, small.height() - 20)][3]], [0, 255]);
}

#[test]
fn damage_is_remembered_and_runs_down_the_chain() {
    let sandbox = Sandbox::new();
    let (map, wall) = map_with_a_brick_wall(&sandbox);
    let health = map.tile(wall).unwrap().health.unwrap();
    let after = |amount: u32| {
        sandbox.run(&format!("damage map.json --part {wall} --amount {amount} --out map.json"));
        read_map(&sandbox.path("map.json")).unwrap().tile(wall).unwrap().name.clone()
    };
    assert_eq!([after(health - 1), after(1)], ["brick_wall", "brick_wall_cracked"]);
}

#[test]
fn a_rocket_changes_the_map_in_the_same_way_for_one_seed() {
    let sandbox = Sandbox::new();
    let (map, wall) = map_with_a_brick_wall(&sandbox);
    let from = wall.cell.point_at(15);
    let to = wall.cell.beside(wall.slot.side().unwrap()).point_at(15);
    for out in ["one.json", "two.json"] {
        sandbox.run(&format!("fire map.json --from {from} --to {to} --weapon rocket --seed 4 --out {out}"));
    }
    assert_eq!(sandbox.read("one.json"), sandbox.read("two.json"));
    let after = read_map(&sandbox.path("one.json")).unwrap();
    assert_ne!(after.tile(wall), map.tile(wall));
    assert_eq!(after.floating(), []);
}

#[test]
fn a_pinned_section_survives_a_reroll_and_a_baked_map_draws_the_same() {
    let sandbox = Sandbox::new();
    sandbox.run("new .");
    let layout = sandbox.run("generate farm --seed 1 --out a.json")["layout"].clone();
    let house = layout.as_array().unwrap().iter().find(|laid| laid["section"] == "cottage").unwrap();
    let pin = format!("{},{}", house["at"][0], house["at"][1]);
    let rerolled =
        sandbox.run(&format!("generate --reroll a.json --pin {pin} --seed 2 --out b.json"))["layout"].clone();
    assert!(rerolled != layout && rerolled.as_array().unwrap().contains(house));

    sandbox.run("bake b.json --section kept");
    sandbox.run("render --section kept --out section.png");
    sandbox.run("render b.json --out map.png");
    let [section, map] = ["section.png", "map.png"].map(|file| image::open(sandbox.path(file)).unwrap().into_rgba8());
    let drawn = |picture: &image::RgbaImage| picture.pixels().filter(|pixel| pixel[3] > 0).copied().collect::<Vec<_>>();
    assert!(drawn(&section) == drawn(&map));
}

#[test]
fn a_survey_can_be_split_between_jobs() {
    let sandbox = Sandbox::new();
    let whole = sandbox.run("survey farm --seeds 8 --png sheet.png");
    assert_eq!((&whole["seeds"], &whole["failed"], &whole["distinct_layouts"]), (&json!(8), &json!([]), &json!(8)));
    assert!(image::open(sandbox.path("sheet.png")).is_ok());
    let halves = [0, 4].map(|first| sandbox.run(&format!("survey farm --seeds 4 --first-seed {first}")));
    for (index, section) in whole["sections"].as_array().unwrap().iter().enumerate() {
        let counts = halves.iter().map(|half| half["sections"][index]["count"].as_u64().unwrap());
        assert_eq!(section["count"], counts.sum::<u64>());
    }
}

#[test]
fn the_final_map_keeps_its_layout_and_moves_its_starts() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("survey hive_heart --seeds 8")["distinct_layouts"], 1);
    let starts = [0, 1, 2, 3].map(|seed| {
        sandbox.run(&format!("generate hive_heart --seed {seed} --out map.json"));
        read_map(&sandbox.path("map.json")).unwrap().markers.clone()
    });
    assert!(starts.iter().any(|markers| *markers != starts[0]));
}

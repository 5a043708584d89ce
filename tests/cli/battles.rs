//! `play`, `replay` and the battles of `survey`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_mentions};

/// A sandbox with `map.json` and a battle on it in `battle.json`, and what `play` said.
fn played() -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    sandbox.run("generate farm --seed 1 --out map.json");
    let summary = sandbox.run("play map.json --seed 1 --out battle.json");
    (sandbox, summary)
}

#[test]
fn play_fights_to_the_end_and_replay_arrives_at_the_same_hash() {
    let (sandbox, summary) = played();
    assert!(["attackers", "defenders", "draw"].contains(&summary["outcome"].as_str().unwrap()));
    assert!((1..60).contains(&summary["turns"].as_u64().unwrap()));
    assert_eq!(sandbox.run("replay battle.json --verify")["hash"], summary["hash"]);
    assert_mentions(&sandbox.fail("replay battle.json", 0), &["round 1: the attackers", "is spotted", "is down"]);
}

#[test]
fn the_seed_decides_the_battle_file() {
    let (sandbox, summary) = played();
    sandbox.run("play map.json --seed 1 --out again.json");
    assert!(sandbox.read("again.json") == sandbox.read("battle.json"));
    assert_ne!(sandbox.run("play map.json --seed 2 --out other.json")["hash"], summary["hash"]);
}

#[test]
fn verify_names_the_first_frame_that_was_tampered_with() {
    let (sandbox, _) = played();
    let mut file: Value = serde_json::from_str(&sandbox.read("battle.json")).unwrap();
    let mut forged = Vec::new();
    for (index, frame) in file["frames"].as_array_mut().unwrap().iter_mut().enumerate() {
        for hurt in frame["outcomes"].as_array_mut().unwrap().iter_mut().filter_map(|outcome| outcome.get_mut("hurt")) {
            hurt["amount"] = json!(999);
            forged.push(index);
        }
    }
    assert!(forged.first() < forged.last());
    sandbox.write("battle.json", file.to_string());
    let said = sandbox.fail("replay battle.json --verify", 1);
    assert_mentions(&said, &["battle.json", &format!("frame {} does not follow", forged[0])]);
}

#[test]
fn a_battle_replays_in_a_project_that_has_none_of_its_content() {
    let (sandbox, summary) = played();
    sandbox.run("new bare --empty");
    assert_eq!(sandbox.run("--project bare replay battle.json --verify")["hash"], summary["hash"]);
}

#[test]
fn play_after_a_battle_goes_on_with_its_operation() {
    let (sandbox, _) = played();
    let next = sandbox.run("play map.json --seed 2 --mission destroy --after battle.json --out next.json");
    assert_eq!((&next["mission"], &next["earlier_missions"]), (&json!("destroy"), &json!(1)));
    assert_eq!(sandbox.run("replay next.json --verify")["hash"], next["hash"]);
}

#[test]
fn a_wrong_name_or_file_is_explained_and_writes_nothing() {
    let (sandbox, _) = played();
    assert_mentions(&sandbox.fail("play map.json --mission recovr --out no.json", 1), &["recovr", "recover"]);
    assert_mentions(&sandbox.fail("play map.json --defenders elves --out no.json", 1), &["faction", "elves"]);
    assert_mentions(&sandbox.fail("replay map.json --verify", 1), &["map.json"]);
    assert!(!sandbox.path("no.json").exists());
}

#[test]
fn survey_adds_win_rates_and_a_heat_map_when_asked() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("survey farm --seeds 1")["battles"], Value::Null);
    let battles = &sandbox.run("survey farm --seeds 3 --heat heat.png")["battles"];
    let counts = ["attackers", "defenders", "draws"].map(|key| battles[key].as_u64().unwrap());
    assert_eq!((counts.iter().sum::<u64>(), &battles["battles"]), (3, &json!(3)));
    assert!(image::open(sandbox.path("heat.png")).unwrap().width() > 100);
    let table = sandbox.fail("survey farm --seeds 2 --mission recover", 0);
    assert_mentions(&table, &["2 battles of `recover`", "%  won by the attackers", "Units down, by section"]);
}

#[test]
fn survey_sets_a_run_beside_the_last_and_studies_one_map() {
    let sandbox = Sandbox::new();
    let first = sandbox.run("survey farm --seeds 6 --size 30x30 --findings findings.png");
    assert_eq!(first["figures"]["battles"], 6);
    sandbox.write("last.json", first.to_string());
    assert_mentions(
        &sandbox.fail("survey farm --seeds 6 --size 30x30 --against last.json", 0),
        &["Before", "Round of first contact"],
    );
    let frozen = include_str!("survey-1.json");
    sandbox.write("frozen.json", frozen);
    assert_mentions(&sandbox.fail("survey farm --seeds 1 --size 30x30 --against frozen.json", 0), &["Before"]);
    sandbox.write("newer.json", frozen.replace(r#""format":1"#, r#""format":2"#));
    assert_mentions(&sandbox.fail("survey farm --seeds 1 --against newer.json", 1), &["newer.json", "update"]);
    sandbox.write("other.json", "{}");
    assert_mentions(
        &sandbox.fail("survey farm --seeds 1 --against other.json", 1),
        &["other.json", "--battles --json"],
    );

    sandbox.run("generate farm --seed 1 --size 30x30 --out map.json");
    let study = sandbox.run("survey --map map.json --seeds 3 --heat study.png");
    assert!(study["battles"] == 3 && !study["killing_lines"].as_array().unwrap().is_empty());
    assert!(image::open(sandbox.path("study.png")).unwrap().width() > 900);
}

#[test]
fn a_missed_aim_exits_with_1_and_tune_writes_only_what_meets_it() {
    let sandbox = Sandbox::new();
    sandbox.run("new game");
    let file = "game/locations/hive_heart.toml";
    let aimed = sandbox.read(file).replacen("module = ", "aims = { cover = [0, 1] }\nmodule = ", 1);
    sandbox.write(file, &aimed);
    assert_mentions(
        &sandbox.fail("survey hive_heart --seeds 2 --project game", 1),
        &["Ground with cover", "misses the aim of 0 to 1%"],
    );
    assert_mentions(
        &sandbox.fail("tune hive_heart --seeds 10 --write --project game", 1),
        &["cannot be reached", "Nothing was written"],
    );
    assert_eq!(sandbox.read(file), aimed);
    let tuned = sandbox.run("tune hive_heart --seeds 30 --attackers-win 0-25 --cover 0-100 --write --project game");
    assert_eq!(
        (&tuned["is_written"], &tuned["changes"][0]["path"]),
        (&json!(true), &json!(["defenders", "eliminate"]))
    );
    assert!(tuned["before"].as_f64() > Some(25.0) && tuned["after"].as_f64() <= Some(25.0));
    assert!(sandbox.read(file).contains(&format!("eliminate = {}", tuned["changes"][0]["to"])));
}

//! Battles from other releases, whose rules and structs are not this one's.

use loftworks_sim::{Battle, BattleError};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::scenario::fought;

/// Keys with defaults: of three kinds of row, of a struct within a row, and of the map.
const LATER_KEYS: [&str; 5] =
    [r#","quiet":false"#, r#","armour":0"#, r#","hunt_from":null"#, r#","percent":0"#, ",\n\"damage\": []"];

fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    text.split_once(before).unwrap().1.split_once(after).unwrap().0
}

/// The `start` and `map` of a file, as they are hashed.
fn hashed_text(file: &str) -> String {
    format!("{}{}\n", between(file, "\n\"start\": ", ",\n"), between(file, "\n\"map\": ", ",\n\"length\""))
}

/// The file that a release would write whose structs lack the [`LATER_KEYS`].
fn from_earlier_release(battle: &Battle) -> String {
    let mut file = battle.to_json();
    for key in LATER_KEYS {
        assert!(file.contains(key), "{key}");
        file = file.replace(key, "");
    }
    let version: u64 = between(&file, "\"rules_version\": ", ",").parse().unwrap();
    let hash = format!("{:016x}", xxh3_64_with_seed(hashed_text(&file).as_bytes(), version - 1));
    file.replace(between(&file, r#"{"opened":{"start":""#, "\""), &hash)
}

fn frame_that_differs(file: &str) -> Option<usize> {
    Battle::from_json(file).unwrap().verify().err().map(|difference| difference.frame)
}

#[test]
fn a_battle_from_before_fields_were_added_verifies_and_still_does_when_played_on_and_saved() {
    let old = from_earlier_release(&fought(1).rewound(20));
    let mut battle = Battle::from_json(&old).unwrap();
    assert_eq!((battle.verify(), battle.is_over()), (Ok(()), false));
    battle.play_by_ai();
    let saved = battle.to_json();
    assert_eq!(hashed_text(&saved), hashed_text(&old));
    assert_eq!(frame_that_differs(&saved), None);
    assert_eq!(frame_that_differs(&battle.rewound(5).to_json()), None);
}

#[test]
fn spacing_line_ends_and_the_order_of_keys_do_not_matter() {
    for file in [fought(1).to_json(), from_earlier_release(&fought(1))] {
        let sorted: Value = serde_json::from_str(&file).unwrap();
        for respelt in [file.replace('\n', " \r\n"), sorted.to_string(), format!("{sorted:#}")] {
            let battle = Battle::from_json(&respelt).unwrap();
            assert_eq!(battle.verify(), Ok(()));
            assert_eq!(hashed_text(&battle.to_json()), hashed_text(&file));
        }
    }
}

#[test]
fn changing_adding_or_removing_a_key_of_an_old_battle_shows_in_frame_0_even_after_saving() {
    let old = from_earlier_release(&fought(1));
    let forgeries = [
        (r#""magazine":6"#, r#""magazine":7"#),
        (r#""sight":20"#, r#""sight":20,"armour":5"#),
        (r#","quiet":true"#, ""),
        (r#""span":3"#, r#""span":4"#),
        (r#""span":3"#, r#""span":3,"anchored":true"#),
        (r#","see_through":true"#, ""),
        ("[0,0,0,\"floor\",0,0],\n", ""),
    ];
    for (right, wrong) in forgeries {
        let forged = old.replacen(right, wrong, 1);
        assert_eq!(frame_that_differs(&forged), Some(0), "{right}");
        assert_eq!(frame_that_differs(&Battle::from_json(&forged).unwrap().to_json()), Some(0), "{right}");
    }
}

#[test]
fn a_recorded_key_that_is_taken_out_of_a_frame_is_missed() {
    let file: Value = serde_json::from_str(&fought(1).to_json()).unwrap();
    for key in ["parts", "reaction"] {
        let frame = file["frames"].as_array().unwrap().iter().position(|frame| frame.get(key).is_some()).unwrap();
        let mut forged = file.clone();
        forged["frames"][frame].as_object_mut().unwrap().remove(key);
        assert_eq!(frame_that_differs(&forged.to_string()), Some(frame), "{key}");
    }
}

#[test]
fn a_battle_that_states_no_version_is_saved_as_version_1_and_otherwise_unchanged() {
    let frozen = include_str!("format-1.json").replace("\r\n", "\n");
    let saved = Battle::from_json(&frozen).unwrap().to_json();
    assert_eq!(saved, frozen.replacen("\"start\": ", "\"rules_version\": 1,\n\"start\": ", 1));
}

#[test]
fn a_newer_version_is_refused_with_advice_whatever_else_the_file_holds() {
    let error = Battle::from_json(r#"{"format": 1, "rules_version": 99, "start": "new"}"#).unwrap_err();
    assert!(matches!(error, BattleError::NewerRules(99)) && error.to_string().contains("update Loftworks"), "{error}");
}

#[test]
fn a_version_that_is_no_counting_number_is_refused() {
    let mut file: Value = serde_json::from_str(&fought(1).rewound(0).to_json()).unwrap();
    for version in [json!(0), json!(-1), json!(1.5), json!("1")] {
        file["rules_version"] = version;
        assert!(matches!(Battle::from_json(&file.to_string()), Err(BattleError::Json(_))));
    }
}

#[test]
fn a_context_of_each_kind_is_read_and_written_as_it_was_released() {
    for line in include_str!("contexts-1.jsonl").lines() {
        assert_eq!(loftworks_sim::Context::from_json(line).unwrap().to_json(), line);
    }
}

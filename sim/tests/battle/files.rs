//! Saving, loading and verifying.

use loftworks_sim::{Battle, BattleError, Player, RandomPlayer};
use loftworks_voxel::Seed;
use serde_json::{Value, json};

use crate::scenario::fought;

fn edited(battle: &Battle, edit: impl FnOnce(&mut Value)) -> Result<Battle, BattleError> {
    let mut file = serde_json::from_str(&battle.to_json()).unwrap();
    edit(&mut file);
    Battle::from_json(&file.to_string())
}

/// The JSON pointer of every number within a value.
fn numbers(value: &Value, at: &str) -> Vec<String> {
    let within = |key: &dyn std::fmt::Display, value| numbers(value, &format!("{at}/{key}"));
    match value {
        Value::Number(_) => vec![at.to_owned()],
        Value::Array(items) => items.iter().enumerate().flat_map(|(index, item)| within(&index, item)).collect(),
        Value::Object(fields) => fields.iter().flat_map(|(key, field)| within(key, field)).collect(),
        _ => Vec::new(),
    }
}

fn raise(file: &mut Value, pointer: &str, by: i64) {
    let number = file.pointer_mut(pointer).unwrap();
    *number = json!(number.as_i64().unwrap() + by);
}

/// The file is never written again: if this fails, a change to the rules has made old battles fail to verify.
#[test]
fn a_frozen_battle_of_format_1_loads_and_verifies() {
    let battle = Battle::from_json(include_str!("format-1.json")).unwrap();
    assert_eq!((battle.verify(), battle.audit()), (Ok(()), Ok(())));
    assert_eq!((battle.is_over(), &*battle.state().hash()), (true, "c41848fd315d0b5a"));
}

#[test]
fn a_battle_saved_midway_loads_and_goes_on_as_if_it_had_never_stopped() {
    let whole = fought(1);
    let half = whole.rewound(whole.state().frames() / 2);
    let mut loaded = Battle::from_json(&half.to_json()).unwrap();
    assert!(loaded.state() == half.state() && !loaded.is_over());
    for context in whole.history().contexts().filter(|context| context.frame >= half.state().frames()) {
        loaded.submit(context.clone()).unwrap();
    }
    assert_eq!(loaded.to_json(), whole.to_json());
}

#[test]
fn verifying_finds_the_frame_that_was_tampered_with_whichever_it_is() {
    let battle = fought(1);
    let file: Value = serde_json::from_str(&battle.to_json()).unwrap();
    let mut dice = Seed(1).dice("tampering");
    let mut found = 0;
    for frame in 0..battle.state().frames() {
        let mut results = numbers(&file["frames"][frame], &format!("/frames/{frame}"));
        results.retain(|pointer| !pointer.contains("/context/action"));
        let pointer = dice.pick(&results).unwrap();
        // Some changes put a cell off the map, which loading already refuses.
        if let Ok(tampered) = edited(&battle, |file| raise(file, pointer, 1)) {
            assert_eq!(tampered.verify().map_err(|difference| difference.frame), Err(frame), "{pointer}");
            found += 1;
        }
    }
    assert!(found > battle.state().frames() / 2);
}

#[test]
fn verifying_names_the_first_of_two_forged_frames() {
    let forge = |file: &mut Value| {
        file["frames"][9]["outcomes"] = json!([]);
        file["frames"][5]["outcomes"] = json!([]);
    };
    assert_eq!(edited(&fought(1), forge).unwrap().verify().unwrap_err().frame, 5);
}

#[test]
fn a_forged_context_is_found_with_the_rules_reason() {
    let forged = edited(&fought(1), |file| file["frames"][3]["context"]["team"] = json!("defenders")).unwrap();
    let difference = forged.verify().unwrap_err();
    assert_eq!(difference.frame, 3);
    assert!(difference.cause.contains("it is the turn of the attackers"), "{difference}");
}

#[test]
fn a_change_to_the_seed_the_rules_or_the_map_shows_in_frame_0() {
    for pointer in ["/start/seed", "/start/rules/weapon/rifle/weapon/power", "/map/tiles/1/health"] {
        let tampered = edited(&fought(1), |file| raise(file, pointer, 1)).unwrap();
        assert_eq!(tampered.verify().unwrap_err().frame, 0, "{pointer}");
    }
}

#[test]
fn a_file_that_is_cut_short_newer_or_inconsistent_is_refused_with_its_cause() {
    let battle = fought(1);
    let error = |edit: fn(&mut Value)| edited(&battle, edit).unwrap_err();
    assert!(matches!(Battle::from_json(&battle.to_json()[..999]), Err(BattleError::Json(_))));
    assert!(matches!(error(|file| file["format"] = json!(3)), BattleError::Newer(3)));
    assert!(matches!(error(|file| file["frames"].as_array_mut().unwrap().truncate(9)), BattleError::Length { .. }));
    assert!(matches!(error(|file| file["start"]["mission"] = json!("picnic")), BattleError::Start(_)));
    assert!(matches!(error(|file| raise(file, "/frames/0/objects/3/unit/cell/0", 99)), BattleError::Frame(0)));
}

#[test]
fn a_damaged_file_that_still_loads_can_be_verified_and_played_to_an_end() {
    let battle = fought(1).rewound(30);
    let file: Value = serde_json::from_str(&battle.to_json()).unwrap();
    let pointers = [numbers(&file["start"], "/start"), numbers(&file["frames"], "/frames")].concat();
    let mut dice = Seed(1).dice("damage");
    for _ in 0..150 {
        let pointer = dice.pick(&pointers).unwrap();
        let by = *dice.pick(&[-1, 2, 200, 65_000, 2_000_000_000]).unwrap();
        let Ok(mut damaged) = edited(&battle, |file| raise(file, pointer, by)) else { continue };
        assert!(damaged.verify().is_err(), "{pointer}");
        let players: [&mut dyn Player; 2] =
            [&mut damaged.ai(damaged.outlook().team()), &mut RandomPlayer::new(Seed(1))];
        assert_eq!(damaged.play_out(players), Ok(()), "{pointer}");
    }
}

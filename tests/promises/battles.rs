//! An old battle verifies.

use loftworks::read_battle;
use loftworks::sim::Battle;

use crate::{releases, rows};

#[test]
fn frozen_battles_verify_and_end_as_they_did_even_after_being_saved_again() {
    for release in releases() {
        for row in rows(&release.join("battles.txt")) {
            let [file, hash] = &row[..] else { panic!("{row:?}") };
            let frozen = read_battle(&release.join(file)).unwrap();
            let saved_again = Battle::from_json(&frozen.to_json()).unwrap();
            for battle in [frozen, saved_again] {
                assert_eq!(battle.verify().map_err(|difference| difference.to_string()), Ok(()), "{file}");
                assert_eq!(&battle.state().hash().to_string(), hash, "{file}");
            }
        }
    }
}

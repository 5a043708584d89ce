//! Writes a section's `[[place]]` rows, leaving alone those that have not changed.

use loftworks_mapgen::PrefabPlacement;
use toml_edit::{InlineTable, Value};

use super::patch::Patch;
use crate::{Error, Subject};

impl Patch<'_> {
    pub(super) fn set_placements(
        &mut self,
        subject: &Subject,
        old: &[PrefabPlacement],
        new: &[PrefabPlacement],
    ) -> Result<(), Error> {
        let changed: Vec<usize> = (0..old.len().min(new.len())).filter(|&index| old[index] != new[index]).collect();
        let is_same_list = changed.len() <= 1 || changed.iter().all(|&index| old[index].any == new[index].any);
        if old.len() == new.len() && is_same_list {
            for index in changed {
                self.change_placement(subject, index, &row(&old[index]), &row(&new[index]))?;
            }
            return Ok(());
        }
        let mut kept = 0;
        for placement in old {
            if new.get(kept) == Some(placement) {
                kept += 1;
            } else {
                self.set(subject, &["place", &kept.to_string()], None)?;
            }
        }
        for (index, placement) in new.iter().enumerate().skip(kept) {
            self.set(subject, &["place", &index.to_string()], Some(row(placement).into()))?;
        }
        if new.is_empty() {
            self.set(subject, &["place"], None)?;
        }
        Ok(())
    }

    /// Key by key, so that the row keeps its comments.
    fn change_placement(
        &mut self,
        subject: &Subject,
        index: usize,
        old: &InlineTable,
        new: &InlineTable,
    ) -> Result<(), Error> {
        for key in ["any", "at", "turn", "mirror", "chance", "themes"] {
            if old.get(key).map(Value::to_string) != new.get(key).map(Value::to_string) {
                self.set(subject, &["place", &index.to_string(), key], new.get(key).cloned())?;
            }
        }
        Ok(())
    }
}

fn row(placement: &PrefabPlacement) -> InlineTable {
    let mut row = InlineTable::new();
    row.insert("any", placement.any.iter().collect());
    row.insert("at", placement.at.vector().to_array().map(i64::from).into_iter().collect());
    if placement.orient.quarters() > 0 {
        row.insert("turn", i64::from(placement.orient.quarters()).into());
    }
    if placement.orient.mirrored() {
        row.insert("mirror", true.into());
    }
    if placement.chance < 100 {
        row.insert("chance", i64::from(placement.chance).into());
    }
    if !placement.themes.is_empty() {
        row.insert("themes", placement.themes.iter().collect());
    }
    row
}

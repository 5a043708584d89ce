//! Writes a section's rows of one kind, leaving alone those that have not changed, with their comments.

use toml_edit::{InlineTable, Value};

use super::patch::Patch;
use crate::{Error, Subject};

/// Something that a section's file holds as one of a list of tables.
pub(super) trait Row: PartialEq {
    /// The name of the list.
    const KEY: &'static str;

    fn to_table(&self) -> InlineTable;

    /// Whether it may be the other, changed.
    fn is_like(&self, other: &Self) -> bool;

    /// Whether it surely is.
    fn is_in_place_of(&self, other: &Self) -> bool;
}

impl Patch<'_> {
    pub(super) fn set_rows<T: Row>(&mut self, subject: &Subject, old: &[T], new: &[T]) -> Result<(), Error> {
        let mut kept = 0;
        for (index, row) in old.iter().enumerate() {
            let path = [T::KEY.to_owned(), kept.to_string()];
            let has_spare_rows = old.len() - index > new.len() - kept;
            match new.get(kept) {
                Some(wanted) if wanted == row => {}
                Some(wanted) if wanted.is_in_place_of(row) || (!has_spare_rows && wanted.is_like(row)) => {
                    self.change_keys(subject, &path, &row.to_table(), &wanted.to_table())?;
                }
                Some(wanted) if !has_spare_rows => self.set(subject, &path, Some(wanted.to_table().into()))?,
                _ => {
                    self.set(subject, &path, None)?;
                    continue;
                }
            }
            kept += 1;
        }
        for (index, row) in new.iter().enumerate().skip(kept) {
            self.set(subject, &[T::KEY, &index.to_string()], Some(row.to_table().into()))?;
        }
        if new.is_empty() && !old.is_empty() {
            self.set(subject, &[T::KEY], None)?;
        }
        Ok(())
    }

    fn change_keys(
        &mut self,
        subject: &Subject,
        path: &[String],
        old: &InlineTable,
        new: &InlineTable,
    ) -> Result<(), Error> {
        let removed = old.iter().filter(|(key, _)| !new.contains_key(key));
        for (key, _) in new.iter().chain(removed) {
            if old.get(key).map(Value::to_string) != new.get(key).map(Value::to_string) {
                self.set(subject, &[path, &[key.to_owned()]].concat(), new.get(key).cloned())?;
            }
        }
        Ok(())
    }
}

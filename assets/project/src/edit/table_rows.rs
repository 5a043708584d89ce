//! Adds, renames, moves and removes the rows of a designer's table. A row keeps its id through all of it.

use loftworks_voxel::FieldValue;

use super::plans::{Plan, Steps, check_part_name, read};
use crate::document::TableEntry;
use crate::project::WrittenValue;
use crate::{Edit, Error, Kind, Project, Value};

#[doc(hidden)]
impl Project {
    pub fn plan_new_row(&self, table: &str, name: &str) -> Result<Edit, Error> {
        let entry = self.table_entry(table)?;
        check_part_name(name, entry.rows.iter().any(|row| row.name == name))?;
        let row = toml::Table::from_iter([
            ("id".to_owned(), i64::from(entry.free_id()).into()),
            ("name".to_owned(), name.into()),
        ]);
        let mut steps = Steps::default();
        steps.set(&Kind::Table.named(table), &["rows", &entry.rows.len().to_string()], Some(row.into()));
        Ok(steps.finish(format!("add {name} to {table}")).edit)
    }

    /// Values follow, and the old name goes on leading to the row.
    pub fn plan_row_rename(&self, table: &str, old: &str, new: &str) -> Result<Edit, Error> {
        let entry = self.table_entry(table)?;
        let position = row_position(entry, old)?;
        check_part_name(new, entry.rows.iter().any(|row| row.name == new))?;
        let subject = Kind::Table.named(table);
        let mut steps = Steps::default();
        for (index, row) in entry.rows.iter().enumerate() {
            let mut was: Vec<&str> =
                row.was.iter().map(String::as_str).filter(|&name| name != old && name != new).collect();
            if index == position {
                was.push(old);
            }
            if was != row.was {
                steps.set(&subject, &["rows", &index.to_string(), "was"], Some(was.into()));
            }
        }
        steps.set(&subject, &["rows", &position.to_string(), "name"], Some(new.into()));
        for written in self.values_from(table) {
            for (path, name) in written.names() {
                // A value that holds the new name as another row's earlier one must not come to mean this row.
                let Some(row) = entry.row(name).filter(|row| row.name == old || name == new) else { continue };
                steps.set(&written.owner, &path, Some(if row.name == old { new } else { &row.name }.into()));
            }
        }
        Ok(steps.finish(format!("rename {old} to {new}")).edit)
    }

    pub fn plan_row_move(&self, table: &str, name: &str, to: usize) -> Result<Edit, Error> {
        let subject = Kind::Table.named(table);
        let from = row_position(self.table_entry(table)?, name)?;
        let written = self.value(&subject).and_then(|entry| entry.get("rows")?.as_array());
        let mut rows: Vec<Value> = written.cloned().unwrap_or_default();
        if from < rows.len() {
            let row = rows.remove(from);
            rows.insert(to.min(rows.len()), row);
        }
        Ok(Edit::Many(format!("move {name}"), vec![Edit::set(subject, "rows", rows)]))
    }

    pub fn plan_row_removal(&self, table: &str, name: &str) -> Result<Plan, Error> {
        let entry = self.table_entry(table)?;
        let mut steps = Steps::default();
        steps.set(&Kind::Table.named(table), &["rows", &row_position(entry, name)?.to_string()], None);
        // A game may have stored its id, so no later row is to have that.
        steps.set(&Kind::Table.named(table), &["next_id"], Some(i64::from(entry.free_id()).into()));
        let is_the_row =
            |item: &FieldValue| item.as_text().and_then(|text| entry.row(text)).is_some_and(|row| row.name == name);
        for written in self.values_from(table) {
            let value = read(&written);
            if value.items().iter().any(is_the_row) {
                let rest = value.with_items(|item| if is_the_row(item) { None } else { Some(item.clone()) });
                steps.replace(self, &written, Some(&rest).filter(|rest| **rest != FieldValue::Nothing));
            }
        }
        Ok(steps.finish(format!("remove {name} from {table}")))
    }

    pub(super) fn table_entry(&self, table: &str) -> Result<&TableEntry, Error> {
        Ok(self.catalogue().index.find(Kind::Table, table)?.rows().expect("the table holds tables"))
    }

    fn values_from(&self, table: &str) -> impl Iterator<Item = WrittenValue<'_>> {
        self.written_values().into_iter().filter(move |written| {
            written.declaration.field_type(self.catalogue()).is_some_and(|field| field.table.as_deref() == Some(table))
        })
    }
}

fn row_position(entry: &TableEntry, name: &str) -> Result<usize, Error> {
    let position = entry.rows.iter().position(|row| row.name == name);
    position.ok_or_else(|| Error::unknown("row", name, entry.rows.iter().map(|row| &row.name)))
}

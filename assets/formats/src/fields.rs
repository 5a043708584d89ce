//! Which fields of an entry an export leaves behind. Each export states the keys that it writes, and the schema gives
//! the rest, so a new field is reported as lost until an export writes it.

use loftworks_assets::{Field, Input, Kind};

/// A field that an export does not write.
#[derive(Clone, Copy, Debug)]
pub struct UnwrittenField {
    /// Its key in the entry.
    pub key: &'static str,
    /// Its key within that field's table, if the rest of the table is written.
    pub inner_key: Option<&'static str>,
    /// What the schema says of it.
    pub field: &'static Field,
}

impl std::fmt::Display for UnwrittenField {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.inner_key {
            Some(inner_key) => write!(f, "`{}.{inner_key}`", self.key),
            None => write!(f, "`{}`", self.key),
        }
    }
}

/// A kind's fields that are neither written nor only for the editor. `written` may name one key of a table, as in
/// `explosive.power`.
pub fn unwritten(kind: Kind, written: &[&str]) -> Vec<UnwrittenField> {
    let mut found = Vec::new();
    for field in kind.fields() {
        let key = field.key;
        if written.contains(&key) || field.is_editor_only {
            continue;
        }
        let written_inside: Vec<&str> =
            written.iter().filter_map(|path| path.strip_prefix(key)?.strip_prefix('.')).collect();
        match field.input {
            Input::Table(inner_fields) if !written_inside.is_empty() => {
                for inner in inner_fields.iter().filter(|inner| !written_inside.contains(&inner.key)) {
                    found.push(UnwrittenField { key, inner_key: Some(inner.key), field: inner });
                }
            }
            _ => found.push(UnwrittenField { key, inner_key: None, field }),
        }
    }
    found
}

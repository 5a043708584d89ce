//! Sets and removes values inside a TOML document, keeping the comments and layout round them.

use toml_edit::{ArrayOfTables, InlineTable, Item, Key, TableLike, Value};

use super::lists;

/// Text of several lines is written as it looks.
pub(super) fn text(text: &str) -> Value {
    let literal = (text.contains('\n') && !text.contains("'''")).then(|| format!("'''\n{text}'''").parse().ok());
    literal.flatten().unwrap_or_else(|| text.into())
}

pub(super) fn from_plain(value: &toml::Value) -> Value {
    match value {
        toml::Value::String(string) => text(string),
        toml::Value::Integer(number) => (*number).into(),
        toml::Value::Float(number) => (*number).into(),
        toml::Value::Boolean(flag) => (*flag).into(),
        toml::Value::Datetime(moment) => moment.to_string().into(),
        toml::Value::Array(items) => items.iter().map(from_plain).collect(),
        toml::Value::Table(table) => table.iter().map(|(key, value)| (key, from_plain(value))).collect(),
    }
}

/// What a path of keys and list positions leads to.
pub(super) fn find<'a>(item: &'a mut Item, path: &[impl AsRef<str>]) -> Option<&'a mut Item> {
    path.iter().try_fold(item, |item, key| match item.is_table_like() {
        true => item.as_table_like_mut()?.get_mut(key.as_ref()),
        false => item.get_mut(key.as_ref().parse::<usize>().ok()?),
    })
}

/// A list's position one past its end appends. In a file's `top` table, a new list of tables gets `[[headers]]`.
pub(super) fn set(item: &mut Item, path: &[&str], value: Option<Value>, top: bool) -> Option<()> {
    let (key, rest) = path.split_first()?;
    let index = key.parse::<usize>().ok().filter(|_| !item.is_table_like());
    if let Some(next) = rest.first() {
        let is_list = next.parse::<usize>().is_ok();
        let inner = match (index, item) {
            (Some(index), item) => item.get_mut(index)?,
            (None, item) if value.is_none() && item.get(key).is_none() => return Some(()),
            (None, item) => item.as_table_like_mut()?.entry(key).or_insert_with(|| match is_list {
                true if top && rest.len() == 1 && value.as_ref().is_some_and(Value::is_inline_table) => {
                    toml_edit::array()
                }
                true => toml_edit::value(toml_edit::Array::new()),
                false => toml_edit::value(InlineTable::new()),
            }),
        };
        return set(inner, rest, value, false);
    }
    match (item, index, value) {
        (Item::ArrayOfTables(rows), Some(index), value) if index <= rows.len() => match value {
            Some(Value::InlineTable(row)) => set_row(rows, index, row),
            None if index < rows.len() => drop(rows.remove(index)),
            _ => return None,
        },
        (Item::Value(Value::Array(items)), Some(index), value) if index <= items.len() => {
            match (index < items.len(), value) {
                (true, Some(value)) => assign(items.get_mut(index)?, value),
                (false, Some(value)) => lists::insert(items, index, value),
                (true, None) => lists::remove(items, index),
                (false, None) => return None,
            }
        }
        // Some lists may be written as their only item.
        (item @ Item::Value(Value::String(_)), Some(_), value) => {
            let mut only = item.as_value()?.clone();
            let decor = std::mem::take(only.decor_mut());
            let mut list = Value::from_iter([only]);
            *list.decor_mut() = decor;
            *item = Item::Value(list);
            return set(item, path, value, false);
        }
        (item, None, value) => {
            let table = item.as_table_like_mut()?;
            let length = table.len();
            match value {
                Some(value) => set_key(table, key, value, top),
                None => remove_key(table, key),
            }
            let is_reshaped = table.len() != length;
            item.as_inline_table_mut().filter(|_| is_reshaped).into_iter().for_each(InlineTable::fmt);
        }
        _ => return None,
    }
    Some(())
}

fn is_list_of_tables(value: &Value) -> bool {
    value.as_array().is_some_and(|rows| !rows.is_empty() && rows.iter().all(Value::is_inline_table))
}

fn set_key(table: &mut dyn TableLike, key: &str, value: Value, top: bool) {
    let is_rows = is_list_of_tables(&value);
    match (table.get_mut(key), value) {
        (Some(Item::Value(old)), new) => assign(old, new),
        (Some(Item::Table(old)), Value::InlineTable(new)) => set_keys(old, new),
        (Some(Item::ArrayOfTables(rows)), Value::Array(new)) if is_rows => {
            (new.len()..rows.len()).rev().for_each(|index| drop(rows.remove(index)));
            for (index, row) in new.iter().filter_map(Value::as_inline_table).enumerate() {
                set_row(rows, index, row.clone());
            }
        }
        (_, new) => {
            let mut item = Item::Value(new);
            if top && is_rows {
                item = item.into_array_of_tables().map_or_else(|item| item, Item::ArrayOfTables);
            }
            // A header's key is spaced differently from a value's.
            table.remove(key);
            table.insert(key, item);
        }
    }
}

/// Rewrites only what differs.
fn assign(old: &mut Value, new: Value) {
    match (old, new) {
        (old, new) if is_same(old, &new) => {}
        (Value::InlineTable(old), Value::InlineTable(new)) => {
            let is_reshaped = old.len() != new.len() || new.iter().any(|(key, _)| !old.contains_key(key));
            set_keys(old, new);
            is_reshaped.then(|| old.fmt());
        }
        (Value::Array(old), Value::Array(new)) => {
            let mut new: Vec<Value> = new.into_iter().collect();
            let ends = (1..=old.len().min(new.len())).map(|back| (old.len() - back, new.len() - back));
            let kept = ends.take_while(|&(at, to)| old.get(at).is_some_and(|old| is_same(old, &new[to]))).count();
            new.truncate(new.len() - kept);
            let changed = old.len() - kept;
            (new.len()..changed).rev().for_each(|index| lists::remove(old, index));
            for (index, value) in new.into_iter().enumerate() {
                match old.get_mut(index).filter(|_| index < changed) {
                    Some(item) => assign(item, value),
                    None => lists::insert(old, index, value),
                }
            }
        }
        (old, mut new) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

fn set_keys(table: &mut dyn TableLike, new: InlineTable) {
    let gone: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).filter(|key| !new.contains_key(key)).collect();
    gone.iter().for_each(|key| remove_key(table, key));
    new.into_iter().for_each(|(key, value)| set_key(table, &key, value, false));
}

fn set_row(rows: &mut ArrayOfTables, index: usize, row: InlineTable) {
    match rows.get_mut(index) {
        Some(old) => set_keys(old, row),
        None => rows.push(row.into_table()),
    }
}

/// Whether two values mean the same, however they are spelt.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::String(one), Value::String(other)) => one.value() == other.value(),
        (Value::Integer(one), Value::Integer(other)) => one.value() == other.value(),
        (Value::Float(one), Value::Float(other)) => one.value() == other.value(),
        (Value::Boolean(one), Value::Boolean(other)) => one.value() == other.value(),
        (Value::InlineTable(one), Value::InlineTable(other)) => {
            one.len() == other.len()
                && one.iter().all(|(key, one)| other.get(key).is_some_and(|other| is_same(one, other)))
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_same(one, other))
        }
        _ => false,
    }
}

/// Comments above the key pass to the next one, since they may be a file's or a group's heading.
fn remove_key(table: &mut dyn TableLike, key: &str) {
    let above = |key: &str| table.key(key)?.leaf_decor().prefix()?.as_str().map(str::to_owned);
    let next = table.iter().skip_while(|(other, _)| *other != key).skip(1).find(|(_, item)| item.is_value());
    let moved = above(key)
        .filter(|above| above.contains('#'))
        .zip(next)
        .map(|(comments, (next, _))| (next.to_owned(), comments + above(next).unwrap_or_default().trim_start()));
    table.remove(key);
    if let Some((next, comments)) = moved {
        table.key_mut(&next).into_iter().for_each(|mut next| next.leaf_decor_mut().set_prefix(comments.as_str()));
    }
}

/// Renames a key where it stands. If the table has the new key already, that one stays.
pub(super) fn rename_key(table: &mut dyn TableLike, old: &str, new: &str) {
    let later = table.iter().map(|(key, _)| key).skip_while(|key| *key != old);
    let keys: Vec<Key> = later.filter_map(|key| table.key(key).cloned()).collect();
    for key in keys {
        let item = table.remove(key.get()).unwrap_or_default();
        let key = if key.get() == old { Key::new(new).with_leaf_decor(key.leaf_decor().clone()) } else { key };
        table.entry_format(&key).or_insert(item);
    }
}

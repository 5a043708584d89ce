//! Sets and removes values inside a TOML document, keeping the comments and layout round them.

use toml_edit::{Array, ArrayOfTables, InlineTable, Item, Key, Table, TableLike, Value};

use super::lists;
use crate::problem::PathStep;

/// Whether a table is a whole file, in which a new list of tables gets `[[headers]]`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Top,
    Inner,
}

/// Text of several lines is written as it looks.
pub(super) fn text(text: &str) -> Value {
    if text.contains('\n')
        && !text.contains("'''")
        && let Ok(literal) = format!("'''\n{text}'''").parse()
    {
        return literal;
    }
    text.into()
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

/// What a path leads to.
pub(super) fn find<'a>(item: &'a mut Item, path: &[PathStep]) -> Option<&'a mut Item> {
    path.iter().try_fold(item, |item, step| match step {
        PathStep::Key(key) => item.as_table_like_mut()?.get_mut(key),
        PathStep::Index(index) => item.get_mut(*index),
    })
}

/// Sets or removes what a path leads to; none if it leads nowhere. A list's position one past its end appends.
pub(super) fn set(item: &mut Item, path: &[PathStep], value: Option<Value>, depth: Depth) -> Option<()> {
    match path {
        [] => None,
        [PathStep::Index(index)] => set_item(item, *index, value),
        [PathStep::Key(key)] => {
            let table = item.as_table_like_mut()?;
            let length = table.len();
            match value {
                Some(value) => set_key(table, key, value, depth),
                None => remove_key(table, key),
            }
            if table.len() != length
                && let Some(inline) = item.as_inline_table_mut()
            {
                inline.fmt();
            }
            Some(())
        }
        [PathStep::Index(index), rest @ ..] => set(item.get_mut(*index)?, rest, value, Depth::Inner),
        [PathStep::Key(key), rest @ ..] => {
            if value.is_none() && item.get(key).is_none() {
                return Some(());
            }
            let is_row = depth == Depth::Top && value.as_ref().is_some_and(Value::is_inline_table);
            let has_own_lines = item.as_table().is_some_and(|table| !table.is_dotted());
            let inner = item.as_table_like_mut()?.entry(key).or_insert_with(|| match rest {
                // Tables within tables would make one long line.
                [PathStep::Key(_), PathStep::Key(_), ..] if has_own_lines => {
                    let mut dotted = toml_edit::Table::new();
                    dotted.set_dotted(true);
                    Item::Table(dotted)
                }
                [PathStep::Index(_)] if is_row => toml_edit::array(),
                [PathStep::Index(_), ..] => toml_edit::value(Array::new()),
                _ => toml_edit::value(InlineTable::new()),
            });
            set(inner, rest, value, Depth::Inner)
        }
    }
}

/// As [`set`], but a list of tables that the change leaves on one long line gets a line for each.
pub(super) fn set_and_wrap(item: &mut Item, path: &[PathStep], value: Option<Value>, depth: Depth) -> Option<()> {
    let before = outermost_list(item, path).and_then(|list| lists::line_of_tables(list));
    set(item, path, value, depth)?;
    if let Some(list) = outermost_list(item, path)
        && lists::line_of_tables(list) != before
    {
        lists::spread_if_long(list);
    }
    Some(())
}

/// The list that a path leads to or through, if its key starts a line.
fn outermost_list<'a>(item: &'a mut Item, path: &[PathStep]) -> Option<&'a mut Array> {
    if item.is_value() {
        return item.as_array_mut();
    }
    let (step, rest) = path.split_first()?;
    outermost_list(find(item, std::slice::from_ref(step))?, rest)
}

fn set_item(list: &mut Item, index: usize, value: Option<Value>) -> Option<()> {
    // Some lists may be written as their only item.
    if let Item::Value(only @ Value::String(_)) = list {
        let decor = std::mem::take(only.decor_mut());
        *only = Value::from_iter([only.clone()]);
        *only.decor_mut() = decor;
    }
    match (list, value) {
        (Item::ArrayOfTables(rows), Some(Value::InlineTable(row))) if index <= rows.len() => set_row(rows, index, row),
        (Item::ArrayOfTables(rows), None) if index < rows.len() => {
            rows.remove(index);
        }
        (Item::Value(Value::Array(items)), Some(value)) if index == items.len() => lists::insert(items, index, value),
        (Item::Value(Value::Array(items)), Some(value)) => assign(items.get_mut(index)?, value),
        (Item::Value(Value::Array(items)), None) if index < items.len() => lists::remove(items, index),
        _ => return None,
    }
    Some(())
}

fn is_list_of_tables(value: &Value) -> bool {
    value.as_array().is_some_and(|rows| !rows.is_empty() && rows.iter().all(Value::is_inline_table))
}

fn set_key(table: &mut dyn TableLike, key: &str, value: Value, depth: Depth) {
    let is_rows = is_list_of_tables(&value);
    match (table.get_mut(key), value) {
        (Some(Item::Value(old)), new) => assign(old, new),
        (Some(Item::Table(old)), Value::InlineTable(new)) => set_keys(old, new),
        (Some(Item::ArrayOfTables(rows)), Value::Array(new)) if is_rows => {
            arrange_rows(rows, &new);
            for (index, row) in new.iter().filter_map(Value::as_inline_table).enumerate() {
                set_row(rows, index, row.clone());
            }
        }
        (_, new) => {
            let mut item = Item::Value(new);
            if depth == Depth::Top && is_rows {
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
            if is_reshaped {
                old.fmt();
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            let mut new: Vec<Value> = new.into_iter().collect();
            let ends = (1..=old.len().min(new.len())).map(|back| (old.len() - back, new.len() - back));
            let kept = ends.take_while(|&(at, to)| old.get(at).is_some_and(|old| is_same(old, &new[to]))).count();
            new.truncate(new.len() - kept);
            let changed = old.len() - kept;
            for index in (new.len()..changed).rev() {
                lists::remove(old, index);
            }
            for (index, value) in new.into_iter().enumerate() {
                match old.get_mut(index) {
                    Some(item) if index < changed => assign(item, value),
                    _ => lists::insert(old, index, value),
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
    for key in &gone {
        remove_key(table, key);
    }
    for (key, value) in new {
        set_key(table, &key, value, Depth::Inner);
    }
}

/// Leaves a row for each of some new ones. One that has only moved is put in its new place, with its comments.
fn arrange_rows(rows: &mut ArrayOfTables, new: &Array) {
    let old: Vec<Value> = rows.iter().map(|row| row.clone().into_inline_table().into()).collect();
    let mut unused: Vec<usize> = (0..old.len()).collect();
    let mut sources = vec![None; new.len()];
    if old.len() == new.len() {
        for (index, row) in new.iter().enumerate() {
            sources[index] = unused.extract_if(.., |&mut at| at == index && is_same(&old[at], row)).next();
        }
    }
    for (source, row) in sources.iter_mut().zip(new).filter(|(source, _)| source.is_none()) {
        *source = unused.extract_if(.., |&mut at| is_same(&old[at], row)).next();
    }
    // The rest have been edited, in order.
    for (source, at) in sources.iter_mut().filter(|source| source.is_none()).zip(unused) {
        *source = Some(at);
    }

    let is_reordered = !sources.iter().map(|source| source.unwrap_or(usize::MAX)).is_sorted();
    let start = rows.get(0).and_then(Table::position);
    let mut arranged = ArrayOfTables::new();
    for source in sources {
        let mut row = source.and_then(|at| rows.get(at)).cloned().unwrap_or_default();
        if is_reordered {
            put_at(&mut row, start);
        }
        arranged.push(row);
    }
    *rows = arranged;
}

/// Headers are written in the order of their positions, and those with the same one in the order of their lists.
fn put_at(table: &mut Table, position: Option<isize>) {
    table.set_position(position);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => put_at(inner, position),
            Item::ArrayOfTables(rows) => {
                for inner in rows.iter_mut() {
                    put_at(inner, position);
                }
            }
            _ => {}
        }
    }
}

fn set_row(rows: &mut ArrayOfTables, index: usize, row: InlineTable) {
    match rows.get_mut(index) {
        Some(old) => set_keys(old, row),
        None => rows.push(row.into_table()),
    }
}

/// Whether two values mean the same, however they are spelt.
pub(super) fn is_same(one: &Value, other: &Value) -> bool {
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
    if let Some((next, comments)) = moved
        && let Some(mut next) = table.key_mut(&next)
    {
        next.leaf_decor_mut().set_prefix(comments);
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

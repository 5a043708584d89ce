//! Adds and removes a list's items, keeping its layout and each comment with its item.
//!
//! A comment at the end of an item's line is stored in the gap before the next item, or before the closing bracket.

use toml_edit::{Array, RawString, Value};

/// The most characters of tables that an edit leaves on one line.
const MAX_LINE: usize = 100;

/// The text of a list's items, if they are tables and all on one line.
pub(super) fn line_of_tables(items: &Array) -> Option<String> {
    let mut line = String::new();
    for item in items {
        let text = item.as_inline_table()?.to_string();
        if text.contains('\n') {
            return None;
        }
        line += &text;
    }
    let has_break_at_end = items.trailing().as_str().is_some_and(|end| end.contains('\n'));
    if has_break_at_end { None } else { Some(line) }
}

/// Gives each table of a long line a line of its own.
pub(super) fn spread_if_long(items: &mut Array) {
    if line_of_tables(items).is_some_and(|line| line.chars().count() > MAX_LINE) {
        spread(items);
    }
}

/// One item to a line.
pub(super) fn spread(items: &mut Array) {
    for item in items.iter_mut() {
        item.decor_mut().set_prefix("\n    ");
        item.decor_mut().set_suffix("");
    }
    items.set_trailing_comma(true);
    items.set_trailing("\n");
}

/// The gap before a position, as the end of the previous line and the rest.
fn gap(items: &Array, index: usize) -> (String, String) {
    let raw = items.get(index).map_or(Some(items.trailing()), |item| item.decor().prefix());
    let usual = if (1..items.len()).contains(&index) { " " } else { "" };
    let text = raw.and_then(RawString::as_str).unwrap_or(usual);
    let (line_end, rest) = text.split_at(text.find('\n').unwrap_or(0));
    (line_end.to_owned(), rest.to_owned())
}

fn set_gap(items: &mut Array, index: usize, text: String) {
    match items.get_mut(index) {
        Some(item) => item.decor_mut().set_prefix(text),
        None => items.set_trailing(text),
    }
}

/// With no comma after the last item, the gap before the bracket is stored in that item.
fn loosen_end(items: &mut Array) {
    if items.trailing_comma() {
        return;
    }
    let Some(last) = items.iter_mut().last() else { return };
    let after = last.decor().suffix().and_then(RawString::as_str).unwrap_or_default().to_owned();
    last.decor_mut().set_suffix("");
    items.set_trailing(after + items.trailing().as_str().unwrap_or_default());
}

pub(super) fn remove(items: &mut Array, index: usize) {
    loosen_end(items);
    let (before_end, before) = gap(items, index);
    let (after_end, after) = gap(items, index + 1);
    items.remove(index);
    let joined = match (before.contains('\n'), after.contains('\n')) {
        (true, true) => before_end + &after,
        (false, true) => after_end + &after,
        (false, false) if index == items.len() => after,
        (_, false) => before_end + &before,
    };
    set_gap(items, index, joined);
}

pub(super) fn insert(items: &mut Array, index: usize, value: Value) {
    loosen_end(items);
    let (line_end, next) = gap(items, index);
    let (_, previous) = gap(items, index.saturating_sub(1));
    let indent = previous.rfind('\n').map(|start| &previous[start..]);
    let is_first = index == 0;
    items.insert_formatted(index, value);
    if let Some(indent) = indent
        && next.contains('\n')
    {
        set_gap(items, index, line_end + indent);
        set_gap(items, index + 1, next);
    } else if is_first && items.len() > 1 {
        set_gap(items, 0, next);
        set_gap(items, 1, " ".into());
    } else {
        set_gap(items, index, if is_first { "" } else { " " }.into());
    }
}

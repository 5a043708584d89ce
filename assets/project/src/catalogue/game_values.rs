//! Holds the values of fields and properties to their types, and follows the rows and entities that they name.

use std::collections::BTreeMap;

use loftworks_voxel::{FieldType, FieldValue, Misfit, ValueType, Values};

use super::game_types;
use super::resolver::Resolver;
use crate::Kind;
use crate::document::Definition;
use crate::edit::{converted, to_plain};
use crate::problem::{KeyPath, RawProblem};

/// The kind of each of a section's entities that has a name, by that name.
pub(super) type Targets<'a> = BTreeMap<&'a str, &'a str>;

/// Reports what is wrong with a value. Returns it anew if any row in it has been renamed.
pub(super) fn check(
    resolver: &mut Resolver<'_>,
    field: &FieldType,
    written: &FieldValue,
    targets: &Targets<'_>,
    at: &dyn Fn() -> KeyPath,
) -> Option<FieldValue> {
    if let Err(misfit) = field.fit(written) {
        resolver.report(misfit_problem(field, written, misfit, &at()));
        return None;
    }
    if !matches!(field.holds, ValueType::Row | ValueType::Entity) {
        return None;
    }
    let mut position = 0;
    let present = written.with_items(|item| {
        let index = position;
        position += 1;
        let at = || if matches!(written, FieldValue::List(_)) { at().index(index) } else { at() };
        let mut present = None;
        match (item.as_text().filter(|name| !name.is_empty()), &field.table) {
            (Some(name), Some(table)) => present = follow_row(resolver, table, name, at),
            (Some(name), None) if field.holds == ValueType::Entity => follow_link(resolver, field, name, targets, at),
            _ => {}
        }
        Some(present.map_or_else(|| item.clone(), FieldValue::from))
    });
    if present == *written { None } else { Some(present) }
}

/// The row's present name.
fn follow_row<'a>(resolver: &mut Resolver<'a>, table: &str, name: &str, at: impl Fn() -> KeyPath) -> Option<&'a str> {
    if let Some(kind) = Kind::of_table(table) {
        return Some(&resolver.follow(kind, name, at)?.name);
    }
    let entry = resolver.get(Kind::Table, table)?.rows()?;
    let row = entry.row(name);
    if row.is_none() {
        let problem = at().error(format!("the table `{table}` has no row `{name}`"));
        resolver.report(problem.with_nearest(name, entry.rows.iter().map(|row| row.name.as_str()), "Remove it"));
    }
    Some(&row?.name)
}

fn follow_link(
    resolver: &mut Resolver<'_>,
    field: &FieldType,
    name: &str,
    targets: &Targets<'_>,
    at: impl Fn() -> KeyPath,
) {
    let is_allowed = |kind: &str| field.kind.as_ref().is_none_or(|wanted| wanted == kind);
    match (targets.get(name), &field.kind) {
        (None, _) => {
            let allowed = targets.iter().filter(|(_, kind)| is_allowed(kind)).map(|(&name, _)| name);
            let problem = at().error(format!("no entity in this file is called `{name}`"));
            resolver.report(problem.with_nearest(name, allowed, "Remove the link"));
        }
        (Some(kind), Some(wanted)) if !is_allowed(kind) => {
            let problem =
                at().error(format!("`{name}` is of the kind `{kind}`, and this must lead to the kind `{wanted}`"));
            resolver.report(problem.with_value("Remove the link", None));
        }
        _ => {}
    }
}

fn misfit_problem(field: &FieldType, written: &FieldValue, misfit: Misfit, at: &KeyPath) -> RawProblem {
    let shown = to_plain(written);
    let message = match misfit {
        Misfit::TooLong => {
            format!(
                "a text has at most {} bytes, and a list at most {} items",
                FieldType::MAX_TEXT,
                FieldType::MAX_ITEMS
            )
        }
        Misfit::OutOfRange => {
            let [least, most] = field.range();
            format!("{shown} is out of range: this takes {least} to {most}")
        }
        _ => format!("{shown} is of the wrong type: this takes {}", wanted(field)),
    };
    // Whether a name leads anywhere is another question, so none is offered.
    match converted(written, field, |_| false).filter(|value| !value.items().is_empty()) {
        Some(value) => at.error(message).with_value(&format!("Use {}", to_plain(&value)), Some(to_plain(&value))),
        None => at.error(message).with_value("Use the default", None),
    }
}

fn wanted(field: &FieldType) -> String {
    let item = match field.holds {
        ValueType::Int => "a whole number",
        ValueType::Float => "a number",
        ValueType::Flag => "true or false",
        ValueType::Colour => "a colour such as \"#ffd27f\"",
        ValueType::Row => "the name of a row, in quotes",
        ValueType::Entity => "the name of an entity, in quotes",
        _ => "text in quotes",
    };
    if field.list { format!("a list, each item {item}") } else { item.to_owned() }
}

/// The properties of a tile, prefab, section or location, under their present names and each with its type. Those that
/// are not declared for it are reported, and left out.
pub(super) fn properties(
    resolver: &mut Resolver<'_>,
    owner: &Definition,
    written: &Values,
    targets: &Targets<'_>,
) -> Vec<(String, FieldType, FieldValue)> {
    let mut found: Vec<(String, FieldType, FieldValue)> = Vec::new();
    for (name, value) in written {
        let at = || owner.path().key("properties").key(name);
        let Some(property) = resolver.follow(Kind::Property, name, at) else { continue };
        let Some(row) = property.property() else { continue };
        let refusal = match owner.table().kind() {
            Some(kind) if !row.may_go_on(kind) => Some(format!("the property `{name}` is not for a {}", kind.noun())),
            _ if found.iter().any(|(other, ..)| *other == property.name) => {
                Some(format!("the property `{}` is given twice, once by an earlier name", property.name))
            }
            _ => None,
        };
        if let Some(message) = refusal {
            resolver.report(at().error(message).with_value("Remove it", None));
            continue;
        }
        let field = resolver.quietly(|resolver| game_types::field_type(resolver, row, &property.path()));
        let present = check(resolver, &field, value, targets, &at).unwrap_or_else(|| value.clone());
        found.push((property.name.clone(), field, present));
    }
    found
}

/// The same as a map has them, for a tile or a location.
pub(super) fn fitted_properties(resolver: &mut Resolver<'_>, owner: &Definition, written: &Values) -> Values {
    let found = properties(resolver, owner, written, &Targets::new());
    found.into_iter().map(|(name, field, value)| (name, field.fit_or_default(Some(&value)))).collect()
}

//! Resolves the rows that declare a game's own data: kinds of entity, properties and tables.

use std::collections::BTreeMap;

use loftworks_voxel::{EntityKind, FieldType, FieldValue, TableRow, ValueType};

use super::game_values::{self, Targets};
use super::resolver::Resolver;
use crate::document::{Definition, ICONS, KindRow, TableEntry, TypeRow, why_reserved};
use crate::problem::KeyPath;
use crate::{Edit, Kind, words};

/// For kinds that name no colour, by their ids.
const COLOURS: [&str; 8] = ["#e8705f", "#f2c14e", "#5fb3e8", "#e8e8f0", "#c78bf0", "#f09a4f", "#5fd6c4", "#f08bc0"];

pub(super) fn entity_kind(resolver: &mut Resolver<'_>, definition: &Definition, row: &KindRow) -> EntityKind {
    let at = definition.path();
    report_reserved_name(resolver, Kind::Entity, definition);
    let mut kind = EntityKind::default();
    kind.id = row.id;
    kind.form = row.form;
    kind.keeps_clear = row.keeps_clear;
    kind.help.clone_from(&row.help);
    kind.model.clone_from(&row.model);
    kind.max_per_section = row.max_per_section;
    kind.max_per_map = row.max_per_map;
    kind.colour = COLOURS[usize::from(row.id) % COLOURS.len()].to_owned();
    if let Some(written) = &row.colour {
        match FieldValue::from(written.as_str()).as_colour() {
            Some(colour) => kind.colour = FieldValue::of_colour(colour).to_string(),
            None => {
                let problem = at.key("colour").error(format!("`{written}` is not a colour: write one as #rrggbb"));
                resolver.report(problem.with_value("Use the usual colour", None));
            }
        }
    }
    match &row.icon {
        Some(icon) if !ICONS.contains(&icon.as_str()) => {
            let problem = at.key("icon").warning(format!("there is no icon `{icon}`"));
            resolver.report(problem.with_nearest(icon, ICONS.iter().copied(), "Use no icon"));
        }
        icon => kind.icon.clone_from(icon),
    }
    for (name, field) in &row.fields {
        kind.fields.insert(name.clone(), field_type(resolver, field, &at.key("fields").key(name)));
    }
    kind
}

pub(super) fn field_type(resolver: &mut Resolver<'_>, row: &TypeRow, at: &KeyPath) -> FieldType {
    let holds = row.r#type;
    let mut field = FieldType::new(holds);
    field.list = row.list;
    field.help.clone_from(&row.help);
    field.drawn = row.drawn;
    if holds.is_number() {
        field.min = bound(resolver, row.min.as_ref(), &at.key("min"));
        field.max = bound(resolver, row.max.as_ref(), &at.key("max"));
        let [least, most] = [&field.min, &field.max].map(|bound| bound.as_ref().and_then(FieldValue::as_float));
        if least.zip(most).is_some_and(|(least, most)| least > most) {
            resolver.report(at.key("max").error("`max` is below `min`").with_value("Remove the limit", None));
        }
    }
    if holds == ValueType::Row {
        field.table = table_name(resolver, row.table.as_deref(), at);
    }
    if holds == ValueType::Entity
        && let Some(kind) = &row.kind
    {
        field.kind = resolver.follow(Kind::Entity, kind, || at.key("kind")).map(|kind| kind.name.clone());
    }
    report_ignored_keys(resolver, row, at);
    field.default = field.blank();
    if holds != ValueType::Entity
        && let Some(written) = &row.default
    {
        let present = game_values::check(resolver, &field, written, &Targets::new(), &|| at.key("default"));
        field.default = field.fit_or_default(Some(present.as_ref().unwrap_or(written)));
    }
    field
}

fn bound(resolver: &mut Resolver<'_>, written: Option<&FieldValue>, at: &KeyPath) -> Option<FieldValue> {
    let written = written?;
    if written.as_float().is_some_and(|number| number.abs() <= FieldType::MAX_NUMBER as f64) {
        return Some(written.clone());
    }
    let message = format!("this must be a number within {} of 0", FieldType::MAX_NUMBER);
    resolver.report(at.error(message).with_value("Remove the limit", None));
    None
}

fn table_name(resolver: &mut Resolver<'_>, written: Option<&str>, at: &KeyPath) -> Option<String> {
    let Some(written) = written else {
        let problem = at.key("type").error("a `row` needs a `table` to be a row of");
        resolver.report(problem.with_value("Make it text", Some("text".into())));
        return None;
    };
    if Kind::of_table(written).is_some() {
        return Some(written.to_owned());
    }
    resolver.follow(Kind::Table, written, || at.key("table")).map(|table| table.name.clone())
}

fn report_ignored_keys(resolver: &mut Resolver<'_>, row: &TypeRow, at: &KeyPath) {
    let holds = row.r#type;
    let ignored = [
        ("min", row.min.is_some() && !holds.is_number()),
        ("max", row.max.is_some() && !holds.is_number()),
        ("table", row.table.is_some() && holds != ValueType::Row),
        ("kind", row.kind.is_some() && holds != ValueType::Entity),
        ("default", row.default.is_some() && holds == ValueType::Entity),
    ];
    for (key, _) in ignored.into_iter().filter(|&(_, is_ignored)| is_ignored) {
        let problem = at.key(key).warning(format!("`{key}` does nothing for the type `{}`", holds.name()));
        resolver.report(problem.with_value("Remove it", None));
    }
}

/// Of rows with one name, the first counts.
pub(super) fn table(resolver: &mut Resolver<'_>, definition: &Definition, entry: &TableEntry) -> Vec<TableRow> {
    report_reserved_name(resolver, Kind::Table, definition);
    let mut rows = Vec::new();
    let mut by_name = BTreeMap::new();
    let mut by_id = BTreeMap::new();
    for (index, row) in entry.rows.iter().enumerate() {
        let at = || definition.path().key("rows").index(index);
        if row.name.is_empty() {
            resolver.report(at().error("a row needs a name").with_value("Remove the row", None));
            continue;
        }
        if by_name.insert(&row.name, index).is_some() {
            let problem = at().error(format!("an earlier row is called `{}` too", row.name));
            resolver.report(problem.with_value("Remove the row", None));
            continue;
        }
        if let Some(other) = by_id.insert(row.id, &row.name) {
            let problem = at().key("id").error(format!("the row `{other}` has the id {} too", row.id));
            resolver.report(problem.with_value("Give it a free id", Some(i64::from(entry.free_id()).into())));
        }
        rows.push(TableRow::new(&row.name, row.id));
    }
    rows
}

fn report_reserved_name(resolver: &mut Resolver<'_>, kind: Kind, definition: &Definition) {
    let Some(reason) = why_reserved(kind, &definition.name) else { return };
    let name = words::free_name(&format!("own_{}", definition.name), |name| resolver.get(kind, name).is_some());
    let label = format!("Call it {name}");
    let edit = Edit::Rename { subject: kind.named(&definition.name), name };
    resolver.report(definition.path().error(format!("this name is taken: {reason}")).with_fix(&label, edit));
}

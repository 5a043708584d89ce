//! The classes and enums of a map's entities, in the form that Tiled's Custom Types Editor imports.

use std::collections::BTreeSet;

use loftworks_voxel::{FieldType, FieldValue, ValueType};
use serde_json::{Value, json};

use super::properties::{colour_text, enum_name, type_name};
use crate::export::MapWithArt;

pub(super) fn custom_types(source: &MapWithArt<'_>) -> Vec<Value> {
    let types = source.map.data_types();
    let fields = types.kinds.values().flat_map(|kind| kind.fields.values()).chain(types.properties.values());
    let tables: BTreeSet<&String> = fields.filter_map(|field| field.table.as_ref()).collect();
    let mut custom = Vec::new();
    for table in tables {
        let rows = match types.tables.get(table) {
            Some(rows) => rows.iter().map(|row| &row.name).collect(),
            None => source.catalogue.row_names(table),
        };
        custom.push(json!({
            "id": custom.len() + 1, "name": enum_name(table), "type": "enum",
            "storageType": "string", "values": rows, "valuesAsFlags": false,
        }));
    }
    for (name, kind) in &types.kinds {
        let members: Vec<Value> =
            kind.fields.iter().filter(|(_, field)| !field.list).map(|(name, field)| member(name, field)).collect();
        custom.push(json!({
            "id": custom.len() + 1, "name": name, "type": "class",
            "color": colour_text(&kind.colour), "useAs": ["object"], "members": members,
        }));
    }
    custom
}

fn member(name: &str, field: &FieldType) -> Value {
    let value = match (field.holds, &field.default) {
        (ValueType::Entity, _) => json!(0),
        (ValueType::Colour, FieldValue::Text(colour)) => json!(colour_text(colour)),
        (_, FieldValue::Nothing) => json!(""),
        (_, default) => json!(default),
    };
    let mut member = json!({ "name": name, "type": type_name(field.holds), "value": value });
    if let Some(table) = &field.table {
        member["propertyType"] = enum_name(table).into();
    }
    member
}

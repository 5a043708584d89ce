//! A game's own data in `game.json`. Its comments are the descriptions in the schema, which also gets the map's types.

use std::collections::BTreeMap;

use loftworks_voxel::{DataTypes, Entity, FieldType, FieldValue, PlacedSection, ValueType, Values};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

pub(super) type AnyValues = BTreeMap<String, Value>;

/// One of the game's own things, of a kind that the designer declared.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Entity")]
pub(in crate::export) struct GameEntity<'a> {
    /// No other entity of this map has the same. References hold it.
    id: u32,
    /// A key of `types.kinds`.
    kind: &'a str,
    /// What it is called in its section. Each copy of that section has the same.
    name: Option<&'a str>,
    /// Its cell: for a box the lowest north-west one, and for a path the first.
    at: [i32; 3],
    /// north, north_east, east and so on.
    facing: &'static str,
    /// A box's width, depth and levels.
    size: Option<[i32; 3]>,
    /// A path's cells after the first.
    path: Vec<[i32; 3]>,
    /// A value for each field of its kind.
    #[schemars(with = "AnyValues")]
    values: &'a Values,
}

impl<'a> GameEntity<'a> {
    pub fn new(entity: &'a Entity) -> Self {
        Self {
            id: entity.id.0,
            kind: &entity.kind,
            name: entity.name.as_deref(),
            at: entity.at.into(),
            facing: entity.facing.name(),
            size: entity.size,
            path: entity.path.iter().map(|&cell| cell.into()).collect(),
            values: &entity.values,
        }
    }
}

/// One copy of a section or prefab that has properties.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Placed")]
pub(in crate::export) struct GamePlaced<'a> {
    name: &'a str,
    prefab: bool,
    /// Its lowest north-west cell, after turning.
    at: [i32; 3],
    /// Its width, depth and levels, after turning.
    size: [i32; 3],
    orient: u8,
    #[schemars(with = "AnyValues")]
    properties: &'a Values,
}

impl<'a> GamePlaced<'a> {
    pub fn new(placed: &'a PlacedSection) -> Self {
        let PlacedSection { name, properties, .. } = placed;
        let orient = placed.orient.number();
        Self { name, prefab: placed.prefab, at: placed.at.into(), size: placed.size, orient, properties }
    }
}

/// Makes the schema hold each entity's values, and each property, to its declared type.
pub(super) fn add_types(schema: &mut Value, types: &DataTypes) {
    let mut by_kind = Vec::new();
    for (name, kind) in &types.kinds {
        let required: Vec<&String> = kind.fields.keys().collect();
        let values =
            json!({ "description": kind.help, "properties": fields_schema(&kind.fields, types), "required": required });
        by_kind.push(json!({
            "if": { "properties": { "kind": { "const": name } } },
            "then": { "properties": { "values": values } },
        }));
    }
    if !by_kind.is_empty() {
        schema["$defs"]["Entity"]["allOf"] = by_kind.into();
    }
    let properties = fields_schema(&types.properties, types);
    for holder in ["Tile", "Placed"] {
        schema["$defs"][holder]["properties"]["properties"]["properties"] = properties.clone();
    }
    schema["properties"]["properties"]["properties"] = properties;
}

fn fields_schema(fields: &BTreeMap<String, FieldType>, types: &DataTypes) -> Value {
    let mut schemas = serde_json::Map::new();
    for (name, field) in fields {
        let item = item_schema(field, types);
        let mut schema = if field.list { json!({ "type": "array", "items": item }) } else { item };
        schema["default"] = json!(field.default);
        if !field.help.is_empty() {
            schema["description"] = field.help.as_str().into();
        }
        schemas.insert(name.clone(), schema);
    }
    schemas.into()
}

fn item_schema(field: &FieldType, types: &DataTypes) -> Value {
    let [least, most] = field.range().map(|bound| field.nearest_number(bound));
    match (field.holds, field.table.as_ref().and_then(|table| types.tables.get(table))) {
        (ValueType::Int, _) => json!({ "type": "integer", "minimum": least, "maximum": most }),
        (ValueType::Float, _) => json!({ "type": "number", "minimum": least, "maximum": most }),
        (ValueType::Flag, _) => json!({ "type": "boolean" }),
        (ValueType::Colour, _) => json!({ "type": "string", "pattern": "^#[0-9a-f]{6}$" }),
        (ValueType::Entity, _) => json!({ "type": ["integer", "null"] }),
        (ValueType::Row, Some(rows)) => {
            let names = rows.iter().map(|row| FieldValue::from(row.name.as_str()));
            json!({ "enum": names.chain([FieldValue::Nothing]).collect::<Vec<_>>() })
        }
        (ValueType::Row, None) => json!({ "type": ["string", "null"] }),
        _ => json!({ "type": "string" }),
    }
}

//! A game's own fields and properties as Tiled's typed properties.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use loftworks_assets::words;
use loftworks_voxel::{FieldType, FieldValue, Map, ValueType, Values};

use super::TmxWriter;
use crate::export::xml::is_unwritable;

/// The names that the export's own properties have taken.
pub(super) const MAP_KEYS: &[&str] = &["levels", "location", "seed"];
#[rustfmt::skip]
pub(super) const TILE_KEYS: &[&str] = &[
    "name", "orient", "slot", "shape", "stops_shots", "stops_sight", "health", "destroyed", "opens", "blast_power",
    "blast_radius", "supportive", "span", "anchored", "passable", "cost", "height", "ladder",
];

/// Goes before the name of a property that is one of those.
const OWN: &str = "own:";

pub(super) fn type_name(holds: ValueType) -> &'static str {
    match holds {
        ValueType::Int => "int",
        ValueType::Float => "float",
        ValueType::Flag => "bool",
        ValueType::Colour => "color",
        ValueType::Entity => "object",
        _ => "string",
    }
}

/// Tiled has one list of names for classes and enums, and a kind of entity may be called as a table is.
pub(super) fn enum_name(table: &str) -> String {
    format!("{table} row")
}

/// With its alpha first.
pub(super) fn colour_text(colour: &str) -> String {
    colour.replacen('#', "#ff", 1)
}

impl TmxWriter<'_> {
    /// Those of a tile, a section or the map.
    pub(super) fn own_properties(&mut self, values: &Values, taken: &[&str]) -> io::Result<()> {
        self.values(values, &self.map.data_types().properties, taken)
    }

    /// Tiled has no lists, so each item is a property: `name[0]`, `name[1]` and so on.
    pub(super) fn values(
        &mut self,
        values: &Values,
        types: &BTreeMap<String, FieldType>,
        taken: &[&str],
    ) -> io::Result<()> {
        for (name, value) in values {
            let field = types.get(name);
            let name = if taken.contains(&name.as_str()) { format!("{OWN}{name}") } else { name.clone() };
            if let FieldValue::List(items) = value {
                for (index, item) in items.iter().enumerate() {
                    self.value(&format!("{name}[{index}]"), item, field)?;
                }
            } else {
                self.value(&name, value, field)?;
            }
        }
        Ok(())
    }

    fn value(&mut self, name: &str, value: &FieldValue, field: Option<&FieldType>) -> io::Result<()> {
        let holds = field.map_or(ValueType::Text, |field| field.holds);
        let text = match (holds, value) {
            (ValueType::Entity, _) => value.as_entity().map_or(0, |id| self.object_id(id)).to_string(),
            (ValueType::Colour, FieldValue::Text(colour)) => colour_text(colour),
            (_, FieldValue::Nothing) => String::new(),
            _ => value.to_string(),
        };
        match field.and_then(|field| field.table.as_deref()) {
            Some(table) => {
                self.xml.empty("property", &[("name", &name), ("propertytype", &enum_name(table)), ("value", &text)])
            }
            None => self.property(name, type_name(holds), text),
        }
    }
}

pub(super) fn notes(map: &Map) -> Vec<String> {
    let mut renamed = BTreeSet::new();
    let mut all: Vec<&Values> = vec![map.properties()];
    renamed.extend(map.properties().keys().filter(|name| MAP_KEYS.contains(&name.as_str())));
    for (_, tile) in map.tiles().iter() {
        renamed.extend(tile.properties.keys().filter(|name| TILE_KEYS.contains(&name.as_str())));
        all.push(&tile.properties);
    }
    all.extend(map.entities().iter().map(|entity| &entity.values));
    all.extend(map.placed_sections().iter().map(|placed| &placed.properties));
    let is_spoilt = |value: &FieldValue| {
        value.items().iter().filter_map(FieldValue::as_text).any(|text| text.contains(is_unwritable))
    };
    let spoilt: BTreeSet<&String> =
        all.into_iter().flatten().filter(|(_, value)| is_spoilt(value)).map(|(name, _)| name).collect();
    let mut notes = Vec::new();
    if !renamed.is_empty() {
        let names = words::listed(renamed, usize::MAX);
        notes.push(format!("The export uses these names itself, so yours have `{OWN}` before them: {names}."));
    }
    if !spoilt.is_empty() {
        let names = words::listed(spoilt, usize::MAX);
        notes.push(format!("XML cannot hold control characters, so they are replaced in: {names}."));
    }
    notes
}

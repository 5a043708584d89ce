//! Turns a field's value into TOML, or into the nearest value of another type.

use loftworks_voxel::{FieldType, FieldValue, ValueType};

use crate::Value;

/// A value as a project's file has it.
#[doc(hidden)]
pub fn to_plain(value: &FieldValue) -> Value {
    match value {
        FieldValue::Flag(flag) => (*flag).into(),
        FieldValue::Int(number) => (*number).into(),
        FieldValue::Float(number) => (*number).into(),
        FieldValue::Text(text) => text.as_str().into(),
        FieldValue::List(items) => Value::Array(items.iter().map(to_plain).collect()),
        _ => "".into(),
    }
}

/// None if nothing of the value can be kept. `is_known` says whether a name is that of a row or entity that fits.
pub(crate) fn converted(value: &FieldValue, field: &FieldType, is_known: impl Fn(&str) -> bool) -> Option<FieldValue> {
    let mut items = value.items().iter().filter_map(|item| converted_item(item, field, &is_known));
    let value = if field.list { FieldValue::List(items.take(FieldType::MAX_ITEMS).collect()) } else { items.next()? };
    field.fit(&value).ok()
}

fn converted_item(item: &FieldValue, field: &FieldType, is_known: impl Fn(&str) -> bool) -> Option<FieldValue> {
    let text = item.to_string();
    match field.holds {
        ValueType::Int | ValueType::Float => {
            let number = item.as_flag().map(f64::from).or_else(|| text.trim().parse().ok())?;
            if number.is_finite() { Some(field.nearest_number(number)) } else { None }
        }
        ValueType::Flag => match text.trim().to_lowercase().as_str() {
            "true" | "yes" | "1" => Some(true.into()),
            "false" | "no" | "0" => Some(false.into()),
            _ => None,
        },
        ValueType::Colour => {
            let digits = text.trim().trim_start_matches('#');
            FieldValue::Text(format!("#{digits}")).as_colour().map(FieldValue::of_colour)
        }
        ValueType::Row | ValueType::Entity if !is_known(&text) => None,
        _ => Some(FieldValue::Text(text)),
    }
}

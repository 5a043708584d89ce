//! The type of a field or property, and which values fit it.

use serde::{Deserialize, Serialize};

use super::FieldValue;
use crate::tile::is_default;

/// What one value of a field is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ValueType {
    /// A whole number.
    Int,
    /// Any number.
    #[serde(alias = "number")]
    Float,
    /// Any text.
    #[serde(alias = "string")]
    Text,
    /// True or false.
    #[serde(alias = "bool")]
    Flag,
    /// `#rrggbb`.
    #[serde(alias = "color")]
    Colour,
    /// The name of a row of a table.
    Row,
    /// The id of another entity.
    Entity,
}

impl ValueType {
    /// Every type.
    pub const ALL: &[Self] = &[Self::Int, Self::Float, Self::Text, Self::Flag, Self::Colour, Self::Row, Self::Entity];

    /// The name used in files.
    pub const fn name(self) -> &'static str {
        ["int", "float", "text", "flag", "colour", "row", "entity"][self as usize]
    }

    /// Whether it has a range.
    pub const fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }
}

/// A field of a kind of entity, or a property, as the designer declared it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FieldType {
    /// What each of its values is.
    #[serde(rename = "type")]
    pub holds: ValueType,
    /// Whether it holds a list of them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub list: bool,
    /// The table whose rows it names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub table: Option<String>,
    /// The only kind of entity that it may lead to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Option<String>,
    /// The least number.
    #[serde(default, skip_serializing_if = "is_default")]
    pub min: Option<FieldValue>,
    /// The greatest number.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max: Option<FieldValue>,
    /// What it holds until it is set.
    #[serde(default)]
    pub default: FieldValue,
    /// A sentence on what it is for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// Whether the editor draws it: a number as a ring, a colour on the entity, and anything else as a label.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub drawn: bool,
}

/// Why a value does not fit a type.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Misfit {
    WrongType,
    OutOfRange,
    TooLong,
}

impl FieldType {
    /// The furthest that a number may be from 0, so that every engine's whole numbers hold it.
    pub const MAX_NUMBER: i64 = i32::MAX as i64;
    /// The most bytes of one text.
    pub const MAX_TEXT: usize = 10_000;
    /// The most items in a list.
    pub const MAX_ITEMS: usize = 1000;

    /// One value with no range, and the plainest default.
    pub fn new(holds: ValueType) -> Self {
        let mut field = Self {
            holds,
            list: false,
            table: None,
            kind: None,
            min: None,
            max: None,
            default: FieldValue::Nothing,
            help: String::new(),
            drawn: false,
        };
        field.default = field.blank();
        field
    }

    /// The least and the greatest number that it takes.
    pub fn range(&self) -> [f64; 2] {
        let limit = Self::MAX_NUMBER as f64;
        let bound = |bound: &Option<FieldValue>| Some(bound.as_ref()?.as_float()?.clamp(-limit, limit));
        let least = bound(&self.min).unwrap_or(-limit);
        let most = bound(&self.max).unwrap_or(limit);
        let [least, most] = if self.holds == ValueType::Int { [least.ceil(), most.floor()] } else { [least, most] };
        [least, most.max(least)]
    }

    /// The default of a field that was given none.
    #[doc(hidden)]
    pub fn blank(&self) -> FieldValue {
        if self.list { FieldValue::List(Vec::new()) } else { self.blank_item() }
    }

    /// The same for one item of a list.
    #[doc(hidden)]
    pub fn blank_item(&self) -> FieldValue {
        match self.holds {
            ValueType::Int | ValueType::Float => self.nearest_number(0.0),
            ValueType::Text => "".into(),
            ValueType::Flag => false.into(),
            ValueType::Colour => FieldValue::of_colour([u8::MAX; 3]),
            ValueType::Row | ValueType::Entity => FieldValue::Nothing,
        }
    }

    /// The number of its sort, within its range, that is nearest to another.
    #[doc(hidden)]
    pub fn nearest_number(&self, number: f64) -> FieldValue {
        let [least, most] = self.range();
        let number = number.clamp(least, most);
        if self.holds == ValueType::Int { FieldValue::Int(number.round() as i64) } else { FieldValue::Float(number) }
    }

    /// A value as a project writes it, in the one form that a map has. References are still names, and are not
    /// followed. An empty name is no row, or no entity.
    #[doc(hidden)]
    pub fn fit(&self, value: &FieldValue) -> Result<FieldValue, Misfit> {
        if !self.list {
            return self.fit_item(value);
        }
        if value.items().len() > Self::MAX_ITEMS {
            return Err(Misfit::TooLong);
        }
        let mut items = Vec::new();
        for item in value.items() {
            items.extend_from_slice(self.fit_item(item)?.items());
        }
        Ok(FieldValue::List(items))
    }

    fn fit_item(&self, value: &FieldValue) -> Result<FieldValue, Misfit> {
        match (self.holds, value) {
            (_, FieldValue::Text(text)) if text.len() > Self::MAX_TEXT => Err(Misfit::TooLong),
            (ValueType::Int, FieldValue::Float(number)) if number.fract() != 0.0 => Err(Misfit::WrongType),
            (ValueType::Int | ValueType::Float, _) => {
                let number = value.as_float().ok_or(Misfit::WrongType)?;
                let nearest = self.nearest_number(number);
                if nearest.as_float() == Some(number) { Ok(nearest) } else { Err(Misfit::OutOfRange) }
            }
            (ValueType::Colour, _) => value.as_colour().map(FieldValue::of_colour).ok_or(Misfit::WrongType),
            (ValueType::Row | ValueType::Entity, FieldValue::Nothing) => Ok(FieldValue::Nothing),
            (ValueType::Row | ValueType::Entity, FieldValue::Text(name)) if name.is_empty() => Ok(FieldValue::Nothing),
            (ValueType::Text | ValueType::Row | ValueType::Entity, FieldValue::Text(_))
            | (ValueType::Flag, FieldValue::Flag(_)) => Ok(value.clone()),
            _ => Err(Misfit::WrongType),
        }
    }

    /// What a map gets for a value that may be missing, or may not fit.
    #[doc(hidden)]
    pub fn fit_or_default(&self, value: Option<&FieldValue>) -> FieldValue {
        value.and_then(|value| self.fit(value).ok()).unwrap_or_else(|| self.default.clone())
    }
}

//! What a field of an entity, or a property, holds.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::EntityId;

/// Values by the names of their fields or properties.
pub type Values = BTreeMap<String, FieldValue>;

/// A value, just as JSON has it. Its [`FieldType`](super::FieldType) says what it means.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum FieldValue {
    /// No row, or no entity.
    #[default]
    Nothing,
    /// True or false.
    Flag(bool),
    /// A whole number, or the id of an entity.
    Int(i64),
    /// A finite number.
    Float(f64),
    /// Text, the name of a row, or a colour as `#rrggbb`.
    Text(String),
    /// Any number of one of the others.
    List(Vec<FieldValue>),
}

/// No file can hold a number that differs from itself.
impl Eq for FieldValue {}

impl FieldValue {
    /// It, if it is a flag.
    pub fn as_flag(&self) -> Option<bool> {
        if let Self::Flag(flag) = *self { Some(flag) } else { None }
    }

    /// It, if it is a whole number.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = *self { Some(number) } else { None }
    }

    /// It, if it is a number of either sort.
    pub fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// It, if it is text or the name of a row.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Its red, green and blue, if it is a colour.
    pub fn as_colour(&self) -> Option<[u8; 3]> {
        read_colour(self.as_text()?)
    }

    /// The entity that it leads to, if it is a reference on a map.
    pub fn as_entity(&self) -> Option<EntityId> {
        self.as_int()?.try_into().ok().map(EntityId)
    }

    /// A list's items. Any other value is its own only item, and nothing has none.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Nothing => &[],
            Self::List(items) => items,
            only => std::slice::from_ref(only),
        }
    }

    /// The value for a colour.
    pub fn of_colour([red, green, blue]: [u8; 3]) -> Self {
        Self::Text(format!("#{red:02x}{green:02x}{blue:02x}"))
    }

    /// The same with each of its items replaced, or dropped.
    #[doc(hidden)]
    #[must_use]
    pub fn with_items(&self, mut new: impl FnMut(&Self) -> Option<Self>) -> Self {
        match self {
            Self::Nothing => Self::Nothing,
            Self::List(items) => Self::List(items.iter().filter_map(new).collect()),
            only => new(only).unwrap_or_default(),
        }
    }
}

pub(super) fn read_colour(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#')?;
    if digits.len() != 6 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    let [_, colour @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(colour)
}

impl From<bool> for FieldValue {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<i64> for FieldValue {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<&str> for FieldValue {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// For people: text has no quotes, and a list has only commas.
impl fmt::Display for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("none"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Float(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) => items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ").fmt(f),
        }
    }
}

struct ValueVisitor;

impl<'de> de::Visitor<'de> for ValueVisitor {
    type Value = FieldValue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, text in quotes, true or false, or a list of these")
    }

    fn visit_unit<E>(self) -> Result<FieldValue, E> {
        Ok(FieldValue::Nothing)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<FieldValue, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<FieldValue, E> {
        Ok(number.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<FieldValue, E> {
        i64::try_from(number).map(FieldValue::Int).map_err(|_| E::custom(format!("{number} is too large")))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<FieldValue, E> {
        if number.is_finite() { Ok(FieldValue::Float(number)) } else { Err(E::custom("a number must be finite")) }
    }

    fn visit_str<E>(self, text: &str) -> Result<FieldValue, E> {
        Ok(text.into())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<FieldValue, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(FieldValue::List)
    }
}

impl<'de> Deserialize<'de> for FieldValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

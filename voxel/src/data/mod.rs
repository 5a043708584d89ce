//! A game's own data: entities, properties, and the types of their values. No rule here reads any of it.

mod entity;
mod field_type;
mod types;
mod value;

pub use entity::{Entity, EntityId};
pub use field_type::{FieldType, Misfit, ValueType};
pub use types::{DataTypes, EntityForm, EntityKind, TableRow};
pub use value::{FieldValue, Values};

//! Controls that more than one workspace uses.

pub mod declarations;
pub mod edge_labels;
pub mod entries;
pub mod families;
pub mod form;
pub mod inspector;
pub mod library;
pub mod number_field;
pub mod painter;
pub mod picker;
pub mod properties;
pub mod recipe_editor;
pub mod study_view;
pub mod value_field;
pub mod word_field;

//! Art in and maps out.

mod entities;
mod exports;
mod field_changes;
mod groups;
mod judges;
mod limits;
mod lost_fields;
mod outputs;
mod project;
mod samples;
mod sheets;
mod sprites;
mod vox;

//! Art in and maps out.

mod exports;
mod judges;
mod samples;
mod sheets;
mod vox;

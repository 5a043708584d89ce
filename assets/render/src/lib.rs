//! Draws maps on the CPU: the same pixels for the window, for PNG files and for picking.

mod baking;
mod camera;
mod decoration;
mod figure;
mod heat;
mod looks;
mod picture;
mod raster;
mod scene;
mod shadow;
mod sheet;
mod shooter_view;
#[doc(hidden)]
#[allow(missing_docs, reason = "it serves the window and the command line")]
pub mod study;

#[doc(hidden)]
pub use baking::SpritesToBake;
pub use camera::{Camera, Rect};
#[doc(hidden)]
pub use decoration::Decoration;
pub use figure::Figure;
pub use heat::Heat;
pub use looks::Looks;
pub use picture::{Picture, PictureError};
pub use raster::Raster;
pub use scene::{Scene, Tint};
pub use sheet::{heat_sheet, map_sheet, tile_sheet};

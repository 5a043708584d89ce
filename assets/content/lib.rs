//! The bundled world: this folder is a project, and its files are built into the program.

use include_dir::{Dir, include_dir};

static FOLDERS: [(&str, Dir<'_>); 7] = [
    ("art", include_dir!("$CARGO_MANIFEST_DIR/art")),
    ("locations", include_dir!("$CARGO_MANIFEST_DIR/locations")),
    ("prefabs", include_dir!("$CARGO_MANIFEST_DIR/prefabs")),
    ("rules", include_dir!("$CARGO_MANIFEST_DIR/rules")),
    ("sections", include_dir!("$CARGO_MANIFEST_DIR/sections")),
    ("shapes", include_dir!("$CARGO_MANIFEST_DIR/shapes")),
    ("tiles", include_dir!("$CARGO_MANIFEST_DIR/tiles")),
];

/// Each file's name, with `/` after its folder, and its bytes.
#[doc(hidden)]
pub fn files() -> Vec<(String, &'static [u8])> {
    let mut files = vec![("loftworks.toml".to_owned(), &include_bytes!("loftworks.toml")[..])];
    for (name, folder) in &FOLDERS {
        for file in folder.files() {
            files.push((format!("{name}/{}", file.path().display()), file.contents()));
        }
    }
    files
}

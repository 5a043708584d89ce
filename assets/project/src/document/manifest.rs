//! `loftworks.toml`, which marks a folder as a project and gives its format.

use serde::Deserialize;

use super::toml_problems::from_toml;
use crate::error::CONFLICT;
use crate::files::conflict_line;
use crate::problem::{KeyPath, LineFinder};
use crate::{ArtError, LevelHeight, Problem, Severity, Value};

pub(crate) const MANIFEST: &str = "loftworks.toml";
/// The project format that this version writes.
pub(crate) const FORMAT: u64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    #[expect(dead_code, reason = "`check_format` reads it")]
    format: u64,
    #[serde(default)]
    #[expect(dead_code, reason = "`level_height` reads it")]
    art: Option<ArtScale>,
}

#[derive(Deserialize)]
#[serde(try_from = "ArtPixels")]
struct ArtScale(LevelHeight);

/// How the project's own sprites draw a cell.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ArtPixels {
    cell_width: i32,
    level_height: i32,
}

impl TryFrom<ArtPixels> for ArtScale {
    type Error = ArtError;

    fn try_from(pixels: ArtPixels) -> Result<Self, ArtError> {
        LevelHeight::new(pixels.level_height, pixels.cell_width).map(Self)
    }
}

/// The usual one, if the manifest has none that reads.
pub(crate) fn level_height(manifest: Option<&Value>) -> LevelHeight {
    let scale = manifest.and_then(|manifest| manifest.get("art")?.clone().try_into::<ArtScale>().ok());
    scale.map_or(LevelHeight::USUAL, |scale| scale.0)
}

/// Other keys are let through, since a newer format may have them and its number is the better message.
#[derive(Deserialize)]
struct FormatOnly {
    format: u64,
}

/// Refuses a project whose format is in doubt, or is not one that this version reads.
pub(crate) fn check_format(text: &str) -> Result<(), Vec<Problem>> {
    let format = match (from_toml::<FormatOnly>(MANIFEST, text), conflict_line(text)) {
        (Ok(manifest), _) => manifest.format,
        (Err(_), Some(line)) => return Err(vec![Problem::at_line(MANIFEST, line, "", CONFLICT.into())]),
        // The strict reading also says which key may have been meant for `format`.
        (Err(problems), None) => return Err(from_toml::<Manifest>(MANIFEST, text).err().unwrap_or(problems)),
    };
    if format == FORMAT {
        return Ok(());
    }
    let advice = if format > FORMAT { ": update Loftworks to open it" } else { "" };
    let message = format!("the project has format {format}, and this version reads format {FORMAT}{advice}");
    Err(vec![LineFinder::new(text, 0).locate(KeyPath::file(MANIFEST).key("format").error(message))])
}

/// Version 0.1 let any key through, so one that means nothing must not stop a project.
pub(crate) fn unknown_keys(text: &str) -> Vec<Problem> {
    if check_format(text).is_err() {
        return Vec::new();
    }
    let problems = from_toml::<Manifest>(MANIFEST, text).err().unwrap_or_default();
    problems.into_iter().map(|problem| Problem { severity: Severity::Warning, ..problem }).collect()
}

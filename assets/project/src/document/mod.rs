//! A project's files, each read alone. Names in them are not followed here.

mod buildings;
mod definition;
mod entities;
mod entries;
mod game_data;
mod grids;
mod manifest;
mod pieces;
mod placements;
mod rules;
mod section;
mod terrain;
mod tile;
mod toml_problems;

use std::sync::Arc;

pub(crate) use definition::{Body, Definition, Derivation, Name, NameTable, value_at};
pub(crate) use entries::{ModelEntry, ShapeEntry};
pub use game_data::ICONS;
pub(crate) use game_data::{KindRow, TableEntry, TypeRow, why_reserved};
pub(crate) use grids::{EMPTY, FACINGS, Grid, MARKERS, Outline, grid_rows};
pub(crate) use manifest::{FORMAT, MANIFEST, check_format, level_height, unknown_keys};
pub(crate) use pieces::{Piece, PieceText};
pub(crate) use rules::{BlastEntry, DamageTypeRow, MaterialRow, RulesFile, ThemeRow, WeaponRow};
pub(crate) use section::{SectionDocument, SectionFile};
pub(crate) use terrain::HEIGHT_RADIX;
pub(crate) use tile::{SpriteEntry, TileEntry};

use self::toml_problems::from_toml;
use crate::error::{CONFLICT, NOT_TEXT};
use crate::files::{conflict_line, first_bad_line};
use crate::{Problem, Severity, Sheet, VoxScene};

/// The folders that hold a project's other files.
pub(crate) const FOLDERS: [&str; 8] = ["art", "locations", "prefabs", "rules", "sections", "shapes", "shots", "tiles"];
/// The folder of files that a project only carries, such as those that it was imported from.
pub(crate) const ORIGINALS: &str = "originals";

/// What one file defines.
#[derive(Debug, Default)]
pub(crate) struct Document {
    /// If there are several, the file is their texts in order.
    pub pieces: Vec<Arc<Piece>>,
}

/// The folder that a file's kind is known by.
pub(crate) fn folder_of(file: &str) -> &str {
    file.split('/').next().unwrap_or_default()
}

/// The name of the section, prefab or location in a file.
pub(crate) fn name_of(file: &str) -> &str {
    let name = file.rsplit('/').next().unwrap_or_default();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub(crate) fn has_extension(file: &str, wanted: &str) -> bool {
    std::path::Path::new(file).extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

impl Document {
    fn of_one(file: &str, text: impl Into<String>, name: &str, body: Body) -> Self {
        Self { pieces: vec![Piece::new(&file.into(), text, vec![(name.to_owned(), body)])] }
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.pieces.iter().flat_map(|piece| &piece.definitions)
    }

    /// Reads a file that is not text.
    pub fn decode(file: &str, bytes: &[u8]) -> Result<Self, Vec<Problem>> {
        if folder_of(file) == ORIGINALS {
            return Ok(Self::default());
        }
        if has_extension(file, "toml") {
            let line = first_bad_line(bytes);
            let row = String::from_utf8_lossy(bytes.split(|&byte| byte == b'\n').nth(line - 1).unwrap_or_default());
            return Err(vec![Problem::at_line(file, line, &row, NOT_TEXT.into())]);
        }
        let body = if has_extension(file, "vox") {
            VoxScene::from_bytes(bytes).map(Box::new).map(Body::Scene)
        } else {
            Sheet::from_png(bytes).map(Body::Sheet)
        };
        match body {
            Ok(body) => Ok(Self::of_one(file, "", file, body)),
            Err(error) => Err(vec![Problem::with_file(Severity::Error, file, error)]),
        }
    }

    /// Reads a TOML file, taking from its last version whatever has not changed.
    pub fn parse(file: &str, text: &Arc<String>, earlier: Option<&Self>) -> Result<Self, Vec<Problem>> {
        Self::parse_by_folder(file, text, earlier).map_err(|problems| match conflict_line(text) {
            Some(line) => {
                vec![Problem::at_line(file, line, text.lines().nth(line - 1).unwrap_or_default(), CONFLICT.into())]
            }
            None => problems,
        })
    }

    fn parse_by_folder(file: &str, text: &Arc<String>, earlier: Option<&Self>) -> Result<Self, Vec<Problem>> {
        match folder_of(file) {
            MANIFEST => check_format(text).map(|()| Self::default()),
            "sections" | "prefabs" => {
                let earlier = earlier.and_then(|earlier| earlier.definitions().next());
                let section = SectionDocument::read(file, text, earlier.and_then(|earlier| earlier.section()))?;
                // Most strokes change only grids, so the outline's plain TOML need not be read again.
                let same = earlier
                    .map(|earlier| Arc::clone(&earlier.piece))
                    .filter(|piece| piece.text == section.outline.text);
                let outline = same.unwrap_or_else(|| PieceText::new(section.outline.text.clone()));
                let entries = vec![(name_of(file).to_owned(), Body::Section(section))];
                Ok(Self { pieces: vec![Piece::of_text(&file.into(), outline, entries)] })
            }
            "locations" => Ok(Self::of_one(file, text.as_str(), name_of(file), Body::Location(from_toml(file, text)?))),
            _ => {
                let earlier = earlier.map_or(&[][..], |earlier| &earlier.pieces);
                Ok(Self { pieces: pieces::read(&file.into(), text, earlier)? })
            }
        }
    }
}

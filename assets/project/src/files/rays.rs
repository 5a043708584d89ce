//! Files of rays, as people and spreadsheets write them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use loftworks_voxel::Point;

use super::{MAX_DATA_FILE, check_size};
use crate::Error;

/// What spreadsheets write in a cell that has no value.
const SHEET_ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// Reads rays: six numbers a line, in cells, parted by spaces, commas or semicolons. Between semicolons a comma
/// is a decimal mark. Blank lines and `#` comments are skipped.
pub fn read_rays(path: &Path) -> Result<Vec<[Point; 2]>, Error> {
    check_size(path, MAX_DATA_FILE)?;
    let file = BufReader::new(File::open(path).map_err(Error::io("read", path))?);
    let mut rays = Vec::new();
    let mut line = 0;
    for bytes in file.split(b'\n') {
        let bytes = bytes.map_err(Error::io("read", path))?;
        let text = str::from_utf8(&bytes).map_err(|_| Error::NotText { path: path.to_owned(), line: line + 1 })?;
        let text = text.trim_start_matches('\u{feff}');
        for row in text.strip_suffix('\r').unwrap_or(text).split('\r') {
            line += 1;
            rays.extend(read_ray(row).map_err(|cause| Error::Ray { path: path.to_owned(), line, cause })?);
        }
    }
    Ok(rays)
}

fn read_ray(row: &str) -> Result<Option<[Point; 2]>, String> {
    // Taken for a comment, a spreadsheet's error would drop its ray and shift every later answer.
    let comment = row.find('#').filter(|&at| !SHEET_ERRORS.iter().any(|error| row[at..].starts_with(error)));
    let numbers = &row[..comment.unwrap_or(row.len())];
    let numbers = if numbers.contains(';') { Cow::Owned(numbers.replace(',', ".")) } else { numbers.into() };
    let is_gap = |mark: char| mark.is_whitespace() || matches!(mark, ',' | ';' | '"');
    let words = numbers.split(is_gap).filter(|word| !word.is_empty());
    // One more than a ray has is enough to tell, however long the line is.
    let first: Vec<&str> = words.clone().take(7).collect();
    let point = |words| Point::from_words(words).map_err(|error| error.to_string());
    match first.len() {
        0 => Ok(None),
        6 => Ok(Some([point(&first[..3])?, point(&first[3..])?])),
        _ => Err(format!("a ray is six numbers, with a point before decimals, but this line has {}", words.count())),
    }
}

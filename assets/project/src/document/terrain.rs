//! A section's `[terrain]`: a legend of families, and a grid each for grounds, lines and heights.

use std::collections::BTreeMap;
use std::sync::Arc;

use loftworks_mapgen::{Column, Terrain};

use super::grids::{checked_rows, checked_symbols};
use crate::Input::{Keyed, Name, Number, Text};
use crate::Kind;
use crate::problem::{KeyPath, RawProblem};
use crate::schema::declare_fields;

/// Heights are written as one digit each.
pub(crate) const HEIGHT_RADIX: u32 = Terrain::MAX_HEIGHT as u32 + 1;
const MAX_LEVEL: i32 = Terrain::MAX_HEIGHT / Terrain::STEPS;

const MAX_BURIED_CELLS: i64 = 1 << 20;

declare_fields! {
    #[derive(Default)]
    struct TerrainTable {
        level: i32 = usual(Number(0, MAX_LEVEL as i64, 0));
        legend: BTreeMap<String, String> = usual(Keyed(&Text, &Name(Kind::Family)));
        grounds: Option<String> = optional("", Text);
        lines: Option<String> = optional("", Text);
        heights: Option<String> = optional("", Text);
    }
}

/// Each symbol of a grid but the empty one, read. Spaces and blank lines mean nothing.
fn read_grid<T>(
    text: Option<&String>,
    [width, depth]: [i32; 2],
    at: &KeyPath,
    read: impl Fn(char) -> Result<T, String>,
) -> Result<BTreeMap<Column, T>, RawProblem> {
    let Some(text) = text else { return Ok(BTreeMap::new()) };
    let rows = checked_rows(text, depth).map_err(|message| at.error(message))?;
    let mut values = Vec::new();
    for (y, (line, row)) in (0..).zip(rows) {
        let problem = |message: String| at.row(line).error(message);
        for (x, mark) in checked_symbols(row, width).map_err(problem)? {
            values.push(([x, y], read(mark).map_err(problem)?));
        }
    }
    Ok(values.into_iter().collect())
}

impl TerrainTable {
    pub fn to_terrain(&self, size: [i32; 2], at: &KeyPath) -> Result<Terrain, RawProblem> {
        if !(0..=MAX_LEVEL).contains(&self.level) {
            return Err(at.key("level").error(format!("the ground's `level` is 0 to {MAX_LEVEL}")));
        }
        if i64::from(size[0]) * i64::from(size[1]) * i64::from(self.level) > MAX_BURIED_CELLS {
            return Err(at
                .key("level")
                .error(format!("at most {MAX_BURIED_CELLS} cells can lie under a section's ground")));
        }
        let mut legend: BTreeMap<char, Arc<str>> = BTreeMap::new();
        for (key, family) in &self.legend {
            let symbol =
                super::section::read_symbol(key).map_err(|message| at.key("legend").key(key).error(message))?;
            legend.insert(symbol, family.as_str().into());
        }
        let family = |mark: char| {
            let unknown = || format!("`{mark}` is not in the terrain's legend; add it, or write `.` for nothing");
            legend.get(&mark).cloned().ok_or_else(unknown)
        };
        let height = |mark: char| {
            let unknown = || format!("`{mark}` is not a height: write 0 to 9, a to z, or `.` for the usual one");
            mark.to_digit(HEIGHT_RADIX).ok_or_else(unknown)
        };

        let mut terrain = Terrain::on_level(self.level);
        terrain.grounds = read_grid(self.grounds.as_ref(), size, &at.key("grounds"), family)?;
        terrain.lines = read_grid(self.lines.as_ref(), size, &at.key("lines"), family)?;
        for (column, height) in read_grid(self.heights.as_ref(), size, &at.key("heights"), height)? {
            terrain.set_height(column, height as i32);
        }
        Ok(terrain)
    }
}

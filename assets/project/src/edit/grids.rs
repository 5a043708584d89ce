//! Writes symbols into a section's text grids, keeping their spacing.

use std::collections::BTreeMap;

use loftworks_voxel::Cell;
use toml_edit::{InlineTable, Item, Value};

use super::patch::Patch;
use crate::document::{EMPTY, Grid, grid_rows};
use crate::{Error, Subject};

/// By row and column.
type Symbols = BTreeMap<[i32; 2], char>;

pub(super) struct GridChanges {
    pub size: [i32; 2],
    /// Whether the old grids are of another size, and so are dropped.
    pub starts_afresh: bool,
    /// By level and grid.
    pub symbols: BTreeMap<(usize, Grid), Symbols>,
}

impl GridChanges {
    pub fn set(&mut self, cell: Cell, grid: Grid, old: char, new: char) {
        let symbols = self.symbols.entry((cell.z as usize, grid)).or_default();
        if old != new || self.starts_afresh {
            symbols.insert([cell.y, cell.x], new);
        } else {
            symbols.remove(&[cell.y, cell.x]);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Cell, Grid, char)> {
        self.symbols.iter().flat_map(|(&(z, grid), symbols)| {
            symbols.iter().map(move |(&[y, x], &symbol)| (Cell::new(x, y, z as i32), grid, symbol))
        })
    }
}

impl Patch<'_> {
    /// The levels are those that hold anything, before and after. Empty ones above stay unless there are fewer after.
    pub(super) fn write_grids(
        &mut self,
        subject: &Subject,
        changes: GridChanges,
        levels_before: usize,
        levels_after: usize,
    ) -> Result<(), Error> {
        let entry = self.entry(subject)?;
        let written = (0..).take_while(|&z: &usize| entry.get("level").and_then(|all| all.get(z)).is_some()).count();
        let levels = if levels_after < levels_before { levels_after } else { levels_after.max(written) };
        for z in (levels..written).rev() {
            self.set(subject, &["level", &z.to_string()], None)?;
        }
        for z in written..levels {
            self.set(subject, &["level", &z.to_string()], Some(InlineTable::new().into()))?;
        }

        for z in 0..levels {
            for grid in Grid::all() {
                match changes.symbols.get(&(z, grid)).filter(|symbols| !symbols.is_empty()) {
                    Some(symbols) => self.write_grid(subject, z, grid, symbols, &changes)?,
                    None if changes.starts_afresh => self.set(subject, &["level", &z.to_string(), grid.key()], None)?,
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn write_grid(
        &mut self,
        subject: &Subject,
        z: usize,
        grid: Grid,
        symbols: &Symbols,
        changes: &GridChanges,
    ) -> Result<(), Error> {
        let written = self.entry(subject)?.get("level").and_then(|all| all.get(z)?.get(grid.key()));
        let written = written.and_then(Item::as_str).map(str::to_owned);
        let file = self.open(&self.file_of(subject)?)?;
        let outline = file.outline();
        let text = match written {
            Some(written) if !changes.starts_afresh => with_symbols(outline.grid(&written), symbols),
            _ => {
                let [width, depth] = changes.size;
                let row = format!("{}{}", EMPTY.to_string().repeat(width as usize), file.line_break());
                with_symbols(&row.repeat(depth as usize), symbols)
            }
        };

        let has_any = symbols.values().any(|&symbol| symbol != EMPTY)
            || text.contains(|mark: char| mark != EMPTY && !mark.is_whitespace());
        let value: Option<Value> = if !has_any {
            None
        } else if text.contains('\'') {
            // Three in a row would end a literal string.
            Some(super::values::text(&text))
        } else {
            file.added_grids.push(text);
            outline.stand_in(file.added_grids.len() - 1).parse().ok()
        };
        self.set(subject, &["level", &z.to_string(), grid.key()], value)
    }
}

/// A grid's text with some of its symbols replaced. Those outside it are left out.
pub(super) fn with_symbols(grid: &str, symbols: &Symbols) -> String {
    let mut text = String::with_capacity(grid.len());
    let mut copied = 0;
    for (y, (_, row)) in (0..).zip(grid_rows(grid)) {
        let mut changes = symbols.range([y, 0]..[y + 1, 0]).peekable();
        if changes.peek().is_none() {
            continue;
        }
        let row_start = row.as_ptr().addr() - grid.as_ptr().addr();
        for (x, (offset, old)) in (0..).zip(row.char_indices().filter(|(_, mark)| !mark.is_whitespace())) {
            if let Some((_, &new)) = changes.next_if(|(at, _)| **at == [y, x]) {
                text += &grid[copied..row_start + offset];
                text.push(new);
                copied = row_start + offset + old.len_utf8();
            }
        }
    }
    text + &grid[copied..]
}

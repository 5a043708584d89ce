//! Writes a section's terrain, keeping its legend's symbols and its grids' spacing.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_mapgen::{Column, Terrain};
use toml_edit::Item;

use super::grids::with_symbols;
use super::patch::Patch;
use super::sections::symbols_for;
use crate::document::{EMPTY, HEIGHT_RADIX, grid_rows};
use crate::{Error, Kind, Subject};

impl Patch<'_> {
    pub(super) fn set_terrain(&mut self, subject: &Subject, terrain: &Terrain, size: [i32; 2]) -> Result<(), Error> {
        if terrain.is_empty() {
            return self.set(subject, &["terrain"], None);
        }
        self.entry(subject)?["terrain"].or_insert(toml_edit::table());
        let level = Some(i64::from(terrain.level)).filter(|&level| level != 0);
        self.set(subject, &["terrain", "level"], level.map(Into::into))?;

        let legend = self.set_terrain_legend(subject, terrain)?;
        for (key, layer) in [("grounds", &terrain.grounds), ("lines", &terrain.lines)] {
            self.set_terrain_grid(subject, key, layer.iter().map(|(&at, name)| (at, legend[&**name])).collect(), size)?;
        }
        let digit = |at: Column| Some((at, char::from_digit(terrain.height(at) as u32, HEIGHT_RADIX)?));
        self.set_terrain_grid(subject, "heights", terrain.reshaped_columns().filter_map(digit).collect(), size)
    }

    /// Returns each family's symbol.
    fn set_terrain_legend<'t>(
        &mut self,
        subject: &Subject,
        terrain: &'t Terrain,
    ) -> Result<BTreeMap<&'t str, char>, Error> {
        let catalogue = self.project.catalogue();
        let document = catalogue.index.exact(subject.kind, &subject.name).and_then(|entry| entry.section());
        let families: BTreeSet<&str> = terrain.families().collect();
        let mut legend = BTreeMap::new();
        for (key, written) in document.into_iter().flat_map(|document| &document.terrain_legend) {
            let present = catalogue.current_name(Kind::Family, written).unwrap_or(written);
            match families.get(present).zip(key.chars().next()) {
                Some((&family, symbol)) if !legend.contains_key(family) => {
                    legend.insert(family, symbol);
                }
                _ => self.set(subject, &["terrain", "legend", key], None)?,
            }
        }
        for family in families {
            if !legend.contains_key(family) {
                let symbol =
                    symbols_for(family).find(|symbol| legend.values().all(|used| used != symbol)).unwrap_or(EMPTY);
                self.set(subject, &["terrain", "legend", &symbol.to_string()], Some(family.into()))?;
                legend.insert(family, symbol);
            }
        }
        if legend.is_empty() {
            self.set(subject, &["terrain", "legend"], None)?;
        }
        Ok(legend)
    }

    fn set_terrain_grid(
        &mut self,
        subject: &Subject,
        key: &str,
        symbols: BTreeMap<Column, char>,
        [width, depth]: [i32; 2],
    ) -> Result<(), Error> {
        if symbols.is_empty() {
            return self.set(subject, &["terrain", key], None);
        }
        let fits = |grid: &&str| {
            let is_whole = |row: &str| row.chars().filter(|mark| !mark.is_whitespace()).count() == width as usize;
            grid_rows(grid).count() == depth as usize && grid_rows(grid).all(|(_, row)| is_whole(row))
        };
        let written = self.entry(subject)?["terrain"].get(key).and_then(Item::as_str).filter(fits);
        let blank = match written {
            Some(grid) => grid.chars().map(|mark| if mark.is_whitespace() { mark } else { EMPTY }).collect(),
            None => format!("{}\n", EMPTY.to_string().repeat(width as usize)).repeat(depth as usize),
        };
        let grid = with_symbols(&blank, &symbols.into_iter().map(|([x, y], symbol)| ([y, x], symbol)).collect());
        self.set(subject, &["terrain", key], Some(super::values::text(&grid)))
    }
}

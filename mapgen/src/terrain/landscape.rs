//! The ground of a whole map, which is derived at once so that it blends across the seams between sections.

use std::collections::BTreeSet;

use loftworks_voxel::{Cell, Map, Seed, Size, Tile};

use super::field::{FieldColumn, GroundField};
use super::{Column, Terrain};
use crate::field::SeededNoise;
use crate::footprint::footprint;
use crate::stamp::{ChoiceStamp, StampFrame};
use crate::{Kit, Patch, Section};

pub(crate) struct Landscape<'a> {
    pub(super) kit: &'a Kit,
    pub(super) field: GroundField,
}

impl<'a> Landscape<'a> {
    /// `ground` lies wherever no section has any.
    pub fn new(size: Size, ground: Option<&str>, kit: &'a Kit) -> Self {
        let size = [size.width(), size.depth()];
        let mut field = GroundField::new([[0, 0], size]);
        let base = ground.map(|tile| field.kind_of_tile(tile, None, kit));
        for at in footprint([0, 0], size) {
            *field.at_mut(at) = FieldColumn { base, ground: base, ..FieldColumn::default() };
        }
        Self { kit, field }
    }

    /// Takes a section's terrain as it lies. Where that has no kind, the earlier one stays, as under an overlay.
    pub fn add(&mut self, section: &Section, frame: StampFrame, theme: Option<&str>) {
        let kit = self.kit;
        let base = section.ground.as_ref().map(|tile| self.field.kind_of_tile(tile, theme, kit));
        for ([x, y], own) in self.field.columns_of(section.site(), base, theme, [[0, 0], section.size], kit) {
            let cell = frame.cell(Cell::new(x, y, 0));
            let column = self.field.at_mut([cell.x, cell.y]);
            *column = FieldColumn {
                base: own.base.or(column.base),
                ground: own.ground.or(column.ground),
                line: own.line,
                height: own.height + cell.z * Terrain::STEPS,
            };
        }
    }

    /// The level of a column's floor.
    pub fn level(&self, at: Column) -> i32 {
        self.field.at(at).level()
    }

    /// The cell on top of a column's ground.
    pub(super) fn surface(&self, at @ [x, y]: Column) -> Cell {
        Cell::new(x, y, self.level(at))
    }

    pub(super) fn is_water(&self, at: Column) -> bool {
        let kind = self.field.at(at).ground.map(|kind| &self.field.kinds[kind]);
        kind.and_then(|kind| kind.tiles(self.kit)).is_some_and(|family| family.is_water)
    }

    pub(super) fn has_line(&self, at: Column) -> bool {
        self.field.at(at).line.is_some()
    }

    pub fn paint_patch(&mut self, patch: &Patch, noise: SeededNoise) {
        let kind = self.field.kind_of_family(&patch.ground, None, self.kit);
        let is_under: Vec<bool> = self.field.kinds.iter().map(|kind| kind.family.as_ref() == Some(&patch.on)).collect();
        for at @ [x, y] in footprint([0, 0], self.field.window()[1]) {
            let column = self.field.at_mut(at);
            if column.ground.is_some_and(|ground| is_under[ground]) && noise.at(x, y) > patch.above.into() {
                column.ground = kind;
            }
        }
    }

    /// Fills the places that the sections have left empty.
    pub fn lay(&self, map: &mut Map, seed: Seed) {
        let derived = self.field.parts(self.field.window(), true, self.kit);
        add_tiles(map, derived.tile_names(), self.kit);
        let stamps: Vec<ChoiceStamp> =
            derived.choices.iter().map(|choice| ChoiceStamp::new(choice, self.kit, map.tiles())).collect();
        let mut dice = seed.dice("ground");
        for &(place, choice) in &derived.parts {
            // Every place takes its roll, so that what one section holds changes no other's ground.
            let part = stamps[choice].draw(map.tiles(), place.slot, &mut dice);
            if map.tile(place).is_none() {
                map.set(place, part);
            }
        }
    }

    /// Applies a map's theme to the tiles that its ground has added to the first `known`.
    pub fn apply_theme(&self, map: &mut Map, theme: &str, known: usize) {
        let added = map.tiles().iter().skip(known);
        let themed: Vec<_> = added.map(|(id, tile)| (id, self.kit.themed(&tile.name, theme))).collect();
        add_tiles(map, themed.iter().map(|(_, name)| name.as_str()), self.kit);
        let swaps = themed.iter().filter_map(|(old, new)| Some((*old, map.tiles().id(new)?))).collect();
        map.swap_tiles(&swaps);
    }
}

/// Past a map's limit of tiles none is added, and their parts are left out.
fn add_tiles<'a>(map: &mut Map, names: impl Iterator<Item = &'a str>, kit: &'a Kit) {
    let is_new = |name: &str| map.tiles().id(name).is_none();
    let names: BTreeSet<&str> = names.flat_map(|name| kit.with_variants(name)).filter(|name| is_new(name)).collect();
    let tiles = kit.tileset(names);
    let tiles = tiles.iter().flat_map(|tiles| tiles.iter()).map(|(_, tile)| tile);
    let added: Vec<Tile> = tiles.filter(|tile| is_new(&tile.name)).cloned().collect();
    if !added.is_empty() {
        let _ = map.add_tiles(added);
    }
}

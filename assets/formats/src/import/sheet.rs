//! Slices a PNG sheet into tiles.

use glam::IVec2;
use loftworks_assets::{Bulk, Cut, Edit, Error, Project, Sheet, Sprite};
use loftworks_voxel::Slot;
use toml_edit::{Array, InlineTable, Value};

use super::large_sprite::LargeSprite;
use super::tiles::{NewArt, NewTiles};
use super::{ArtFile, Import, ImportError};

const MAX_SPRITES: i32 = 4096;

/// How sprites lie on a sheet, in its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slicing {
    /// Each sprite's width and height.
    pub size: IVec2,
    /// The gap at the sheet's left and top.
    pub margin: i32,
    /// The gap between sprites.
    pub spacing: i32,
    /// The point of a sprite that lies on the middle of the cell's floor, if it does not stand on its bottom edge.
    pub anchor: Option<IVec2>,
    /// How wide a cell is drawn, if not as wide as a sprite.
    pub cell_width: Option<i32>,
    /// The slot of every tile, or none to judge each by its outline.
    pub slot: Option<Slot>,
    /// How many sprites in a row, 1 to 4, show one tile, each a quarter turn clockwise from the last.
    pub facings: u8,
}

impl Default for Slicing {
    fn default() -> Self {
        Self { size: Sprite::SIZE, margin: 0, spacing: 0, anchor: None, cell_width: None, slot: None, facings: 1 }
    }
}

impl Slicing {
    /// How each sprite is cut and stood on its cell.
    #[doc(hidden)]
    pub fn cut(&self) -> Cut {
        let mut cut = Cut::new(self.size, self.cell_width.unwrap_or(self.size.x));
        cut.anchor = self.anchor.unwrap_or(cut.anchor);
        cut
    }

    /// How many columns and rows of whole sprites a sheet of this size holds.
    pub fn grid(&self, sheet: IVec2) -> Result<IVec2, Error> {
        self.cut().check()?;
        if !(1..=4).contains(&self.facings) {
            return Err(ImportError::Facings(self.facings).into());
        }
        let gaps = 0..=Sheet::MAX_SIDE as i32;
        if !gaps.contains(&self.margin) || !gaps.contains(&self.spacing) {
            return Err(ImportError::Gaps { limit: Sheet::MAX_SIDE }.into());
        }
        let grid = (sheet - self.margin + self.spacing).max(IVec2::ZERO) / (self.size + self.spacing);
        match grid.element_product() {
            0 => Err(ImportError::NoSprite { sheet, sprite: self.size }.into()),
            1..=MAX_SPRITES => Ok(grid),
            count => Err(ImportError::TooManySprites { count, limit: MAX_SPRITES }.into()),
        }
    }

    /// The top left pixel of the sprite in a column and row.
    pub fn corner(&self, position: IVec2) -> IVec2 {
        position * (self.size + self.spacing) + self.margin
    }

    /// The quarter turns and top left pixels of the sprites that show one tile turned, but for blank ones.
    fn facing_corners(&self, sheet: &Sheet, position: IVec2, columns: i32) -> Vec<(u8, IVec2)> {
        let turns = (1..self.facings).filter(|&turn| position.x + i32::from(turn) < columns);
        let corners = turns.map(|turn| (turn, self.corner(position + IVec2::X * i32::from(turn))));
        corners.filter(|&(_, at)| sheet.cut(at, self.cut()).is_ok_and(|sprite| !sprite.is_blank())).collect()
    }

    /// The `sprite` of a tile whose unturned sprite is in this column and row.
    fn entry(&self, file: &str, sheet: &Sheet, position: IVec2, columns: i32) -> InlineTable {
        let cut = self.cut();
        let mut entry = InlineTable::from_iter([("file", file.into()), ("at", pair(self.corner(position)))]);
        if cut.size != Sprite::SIZE || cut.cell_width != Sprite::SIZE.x {
            entry.insert("size", pair(cut.size));
            entry.insert("cell_width", i64::from(cut.cell_width).into());
        }
        if let Some(anchor) = self.anchor {
            entry.insert("anchor", pair(anchor));
        }
        let facing =
            |(turn, at): (u8, IVec2)| InlineTable::from_iter([("turn", i64::from(turn).into()), ("at", pair(at))]);
        let facings: Vec<InlineTable> = self.facing_corners(sheet, position, columns).into_iter().map(facing).collect();
        if !facings.is_empty() {
            entry.insert("facings", Array::from_iter(facings).into());
        }
        entry
    }
}

pub(super) fn pair(pair: IVec2) -> Value {
    Array::from_iter(pair.to_array().map(i64::from)).into()
}

impl ArtFile {
    /// The file as a picture.
    #[doc(hidden)]
    pub fn sheet(&self) -> Result<Sheet, Error> {
        Sheet::from_png(&self.bytes).map_err(|error| self.error(error))
    }
}

impl Import {
    /// A tile for each sprite that is not blank and that no tile shows yet, named by its row and column.
    pub(super) fn sheet(project: &Project, art: &ArtFile, slicing: &Slicing) -> Result<Self, Error> {
        let sheet = art.sheet()?;
        let grid = slicing.grid(sheet.size()).map_err(|error| art.error(error))?;
        let (file, mut edits) = art.copy_into(project, "png")?;
        let shown = project.catalogue().sprites_on(&file);
        let mut tiles = NewTiles::new(project, &art.name);
        let mut prefabs = Vec::new();
        let mut blank = 0;
        let mut known = 0;
        for row in 0..grid.y {
            for column in (0..grid.x).step_by(slicing.facings.into()) {
                let position = IVec2::new(column, row);
                let at = slicing.corner(position);
                let front = sheet.cut(at, slicing.cut())?;
                if front.is_blank() {
                    blank += 1;
                } else if shown.contains(&[at, slicing.size]) {
                    known += 1;
                } else {
                    let entry = slicing.entry(&file, &sheet, position, grid.x);
                    let slot = slicing.slot.unwrap_or_else(|| front.likely_slot());
                    let name = format!("{}_{:02}_{:02}", art.name, row + 1, column + 1);
                    let name = tiles.add(&name, slot, &Bulk::of_shape(front.traced(slot)), NewArt::Sprite(entry));
                    let facings = slicing.facing_corners(&sheet, position, grid.x);
                    if slot == Slot::Object
                        && let Some(large) = LargeSprite::new(&sheet, &file, at, facings, slicing.cut())
                    {
                        let is_alone = grid.y == 1 && grid.x <= slicing.facings.into();
                        let stem = if is_alone { art.name.clone() } else { format!("{name}_whole") };
                        // The library offers the prefab, in place of the one tile that hangs over its cell.
                        tiles.set_flag(&name, "fragment");
                        prefabs.push(large.into_prefab(&tiles.prefab_name(&stem, &prefabs), &mut tiles));
                    }
                }
            }
        }
        if tiles.count() == 0 && known == 0 {
            return Err(art.error(ImportError::AllBlank));
        }
        let spare = (sheet.size() - slicing.corner(grid) - slicing.margin).max(IVec2::ZERO);
        let skipped = [
            (blank, "blank sprites"),
            (known, "sprites that tiles already show"),
            (spare.x, "pixel columns at the right, too few for a sprite"),
            (spare.y, "pixel rows at the bottom, too few for a sprite"),
        ];
        let skipped = skipped.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what}: {count}"));
        let names = tiles.names();
        edits.extend(tiles.into_edits());
        let prefab_names = prefabs.iter().map(|prefab| prefab.name.clone()).collect();
        edits.extend(prefabs.into_iter().map(|prefab| Edit::AddSection(prefab.into())));
        let edit = Edit::Many(format!("Import {}", art.name), edits);
        Ok(Self { edit, file, tiles: names, prefabs: prefab_names, sections: Vec::new(), skipped: skipped.collect() })
    }
}

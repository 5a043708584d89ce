//! Slices a PNG sheet into tiles.

use glam::IVec2;
use loftworks_assets::{Bulk, Cut, Edit, Error, Project, Sheet, Sprite};
use loftworks_voxel::Slot;
use toml_edit::{Array, InlineTable, value};

use super::tiles::NewTiles;
use super::{ArtFile, Import};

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
        let refuse = |message: String| Err(Error::Refused(message));
        if !(1..=4).contains(&self.facings) {
            return refuse(format!("a tile has 1 to 4 facings, not {}", self.facings));
        }
        if ![self.margin, self.spacing].iter().all(|gap| (0..=Sheet::MAX_SIDE as i32).contains(gap)) {
            return refuse(format!("the margin and the spacing are 0 to {} pixels", Sheet::MAX_SIDE));
        }
        let grid = (sheet - self.margin + self.spacing).max(IVec2::ZERO) / (self.size + self.spacing);
        match grid.element_product() {
            0 => refuse(format!("a {}x{} sheet holds no {}x{} sprite", sheet.x, sheet.y, self.size.x, self.size.y)),
            count if count > MAX_SPRITES => {
                refuse(format!("that makes {count} sprites, and the limit is {MAX_SPRITES}"))
            }
            _ => Ok(grid),
        }
    }

    /// The top left pixel of the sprite in a column and row.
    pub fn corner(&self, square: IVec2) -> IVec2 {
        square * (self.size + self.spacing) + self.margin
    }

    fn entry(&self, file: &str, at: IVec2, facings: &[(i32, IVec2)]) -> InlineTable {
        let pair = |pair: IVec2| toml_edit::Value::from(Array::from_iter(pair.to_array().map(i64::from)));
        let (cut, mut entry) = (self.cut(), InlineTable::from_iter([("file", file.into()), ("at", pair(at))]));
        if (cut.size, cut.cell_width) != (Sprite::SIZE, Sprite::SIZE.x) {
            entry.extend([("size", pair(cut.size)), ("cell_width", i64::from(cut.cell_width).into())]);
        }
        entry.extend(self.anchor.map(|anchor| ("anchor", pair(anchor))));
        let facing =
            |&(turn, at): &(i32, IVec2)| InlineTable::from_iter([("turn", i64::from(turn).into()), ("at", pair(at))]);
        entry.extend((!facings.is_empty()).then(|| ("facings", facings.iter().map(facing).collect::<Array>())));
        entry
    }
}

impl ArtFile {
    /// The file as a picture.
    #[doc(hidden)]
    pub fn sheet(&self) -> Result<Sheet, Error> {
        Sheet::from_png(&self.bytes).map_err(|error| self.fault(error))
    }
}

impl Import {
    /// A tile for each sprite that is not blank and that no tile shows yet, named by its row and column.
    pub(super) fn sheet(project: &Project, art: &ArtFile, slicing: &Slicing) -> Result<Self, Error> {
        let sheet = art.sheet()?;
        let grid = slicing.grid(sheet.size()).map_err(|error| art.fault(error))?;
        let (file, mut edits) = art.admit(project, "png")?;
        let shown = project.catalogue().sprites_on(&file);
        let (mut tiles, mut blank, mut known) = (NewTiles::new(project, &art.name), 0, 0);
        let firsts = |row| (0..grid.x).step_by(slicing.facings.into()).map(move |column| IVec2::new(column, row));
        for square in (0..grid.y).flat_map(firsts) {
            let at = slicing.corner(square);
            let front = sheet.cut(at, slicing.cut())?;
            if front.is_blank() {
                blank += 1;
            } else if shown.contains(&[at, slicing.size]) {
                known += 1;
            } else {
                let turns = 1..i32::from(slicing.facings).min(grid.x - square.x);
                let facings = turns.map(|turn| (turn, slicing.corner(square + IVec2::X * turn)));
                let is_drawn = |&(_, at): &(i32, IVec2)| sheet.cut(at, slicing.cut()).is_ok_and(|cut| !cut.is_blank());
                let entry = slicing.entry(&file, at, &facings.filter(is_drawn).collect::<Vec<_>>());
                let slot = slicing.slot.unwrap_or_else(|| front.likely_slot());
                let name = format!("{}_{:02}_{:02}", art.name, square.y + 1, square.x + 1);
                tiles.add(&name, slot, &Bulk::of_shape(front.traced(slot)), ("sprite", value(entry)));
            }
        }
        if tiles.names().is_empty() && known == 0 {
            return Err(art.fault("every sprite is blank: check the size, margin and spacing"));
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
        let edit = Edit::Many(format!("Import {}", art.name), edits);
        Ok(Self { edit, file, tiles: names, sections: Vec::new(), skipped: skipped.collect() })
    }
}

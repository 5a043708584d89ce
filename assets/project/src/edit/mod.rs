//! Every change that can be made to a project.

mod art;
mod borrowing;
mod buildings;
mod conversion;
mod damage;
mod entities;
mod entries;
mod files;
mod grids;
mod inheritance;
mod labels;
mod lists;
mod locations;
mod open_file;
mod painting;
mod patch;
mod placements;
mod plans;
mod rows;
mod scripts;
mod sections;
mod table_rows;
mod templates;
mod terrain;
mod values;

use std::sync::Arc;

use glam::IVec3;
use loftworks_mapgen::{Failure, Section, SketchChanges};
use loftworks_voxel::{Orient, Shape};

pub(crate) use self::conversion::converted;
pub use self::conversion::to_plain;
pub(crate) use self::files::admit;
pub(crate) use self::patch::Patch;
pub use self::plans::{Loss, Plan};
pub use self::templates::TileTemplate;
use self::values::from_plain;
use crate::{Error, Kind, SavedShot, Subject, Value};

/// A change to a project.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are explained with their edit")]
pub enum Edit {
    /// Sets what a path of keys and list positions leads to within an entry, or with no value removes it.
    /// The position after a list's last appends.
    Set { subject: Subject, path: Vec<String>, value: Option<Value> },
    /// Adds an entry whose required fields have their usual values.
    Create(Subject),
    /// Adds a copy of an entry.
    Duplicate { subject: Subject, name: String },
    /// Renames an entry. References follow, and maps and battles that hold the old name keep working.
    Rename { subject: Subject, name: String },
    /// Removes an entry. References to it stay, and recover if it returns.
    Delete(Subject),
    /// Makes every reference to an entry name another; `within` keeps that to entries of one kind.
    Replace { subject: Subject, with: String, within: Option<Kind> },
    /// Sets the voxels of a shape, for every tile that uses it. A new name adds a shape.
    Shape { name: String, shape: Shape },
    /// Gives a tile these voxels as a new shape, which it alone uses.
    OwnShape { tile: String, shape: Shape },
    /// Adds a tile, with any others that it needs, such as a door's open state.
    NewTile { name: String, template: TileTemplate, colour: [u8; 3] },
    /// Colours or clears voxels of a tile's model, by steps at the end of its recipe.
    Paint { tile: String, voxels: Vec<(IVec3, Option<[u8; 3]>)> },
    /// Turns or mirrors a tile's model.
    TurnArt { tile: String, orient: Orient },
    /// Adds the next damaged stage to the end of a tile's destruction chain.
    DeriveDamage { tile: String },
    /// Sets a section's size, edges and contents.
    Section(Box<Section>),
    /// Adds a section, whose name must be new.
    AddSection(Box<Section>),
    /// Adds the one-module section that a failure asks for, to the project and to its location's table.
    AddWantedSection { name: String, failure: Box<Failure> },
    /// Adds a shot for `check` to run.
    SaveShot { name: String, shot: SavedShot },
    /// Adds the bundled weapons, units, missions and their art, to a project that has no rules.
    AddStandardRules,
    /// Adds a whole file, whose name must be new: TOML, art, or anything in `originals`.
    AddFile { file: String, bytes: Arc<[u8]> },
    /// Removes a whole file.
    RemoveFile(String),
    /// Several edits as one step, under a label. Each sees those before it, and if one is refused, all are.
    Many(String, Vec<Edit>),
    /// Changes some of the contents of a section or prefab, at a cost in step with how much.
    #[doc(hidden)]
    Draw { subject: Subject, changes: SketchChanges },
    /// Renames the last key of a path within an entry.
    #[doc(hidden)]
    RenameKey { subject: Subject, path: Vec<String>, name: String },
    /// Adds an entry with these keys.
    #[doc(hidden)]
    Add { subject: Subject, entry: Value },
    /// Fills voxels of a tile, a model or a prefab, each with a paint's name or `#rrggbb`, or clears them.
    #[doc(hidden)]
    PaintVoxels { subject: Subject, voxels: Vec<(IVec3, Option<String>)> },
    /// Gives each of these tiles every damaged stage that its chain lacks.
    #[doc(hidden)]
    CompleteChains(Vec<String>),
    /// Draws levels as high as art does that has these sizes, in pixels.
    #[doc(hidden)]
    LevelHeight { height: i32, cell_width: i32 },
}

impl Edit {
    /// Sets one key of an entry.
    pub fn set(subject: Subject, key: &str, value: impl Into<Value>) -> Self {
        Self::Set { subject, path: vec![key.to_owned()], value: Some(value.into()) }
    }

    /// Removes one key of an entry.
    pub fn unset(subject: Subject, key: &str) -> Self {
        Self::Set { subject, path: vec![key.to_owned()], value: None }
    }

    /// The edits that it is made of, in order.
    pub(crate) fn steps(&self) -> Vec<&Self> {
        if let Self::Many(_, edits) = self { edits.iter().flat_map(Self::steps).collect() } else { vec![self] }
    }

    /// The entries whose fields it sets.
    pub(crate) fn subjects_set(&self) -> Vec<Subject> {
        let subject = |step: &Self| if let Self::Set { subject, .. } = step { Some(subject.clone()) } else { None };
        self.steps().into_iter().filter_map(subject).collect()
    }

    /// Whether it reads nothing but the text that it patches. Such edits can share a patch, and the rest need
    /// a catalogue that knows what came before them.
    fn is_local(&self) -> bool {
        matches!(
            self,
            Self::Set { .. }
                | Self::RenameKey { .. }
                | Self::Delete(_)
                | Self::Shape { .. }
                | Self::OwnShape { .. }
                | Self::Paint { .. }
                | Self::TurnArt { .. }
                | Self::Add { .. }
        )
    }

    /// Whether it can share a patch with the edit after it.
    pub(crate) fn goes_with(&self, next: &Self) -> bool {
        let is_whole = |edit: &Self| matches!(edit, Self::AddFile { .. } | Self::RemoveFile(_));
        (self.is_local() && next.is_local()) || (is_whole(self) && is_whole(next))
    }
}

impl Patch<'_> {
    pub(crate) fn edit(&mut self, edit: &Edit) -> Result<(), Error> {
        match edit {
            Edit::Set { subject, path, value } => self.set(subject, path, value.as_ref().map(from_plain)),
            Edit::RenameKey { subject, path, name } => self.rename_key(subject, path, name),
            Edit::Create(subject) => self.create(subject),
            Edit::Duplicate { subject, name } => self.duplicate(subject, name),
            Edit::Rename { subject, name } => self.rename(subject, name),
            Edit::Delete(subject) => self.delete(subject),
            Edit::Add { subject, entry } => self.add_plain(subject, entry),
            Edit::PaintVoxels { subject, voxels } => self.paint(subject, voxels),
            Edit::LevelHeight { height, cell_width } => self.set_level_height(*height, *cell_width),
            Edit::Replace { subject, with, within } => {
                self.repoint(subject, with, within.as_ref().map_or(Kind::ALL, std::slice::from_ref))
            }
            Edit::Shape { name, shape } => self.set_shape(name, *shape),
            Edit::OwnShape { tile, shape } => {
                let name = self.free_name(Kind::Shape, tile);
                self.set_shape(&name, *shape)?;
                self.set(&Kind::Tile.named(tile), &["shape"], Some(name.into()))
            }
            Edit::NewTile { name, template, colour } => self.new_tile(name, *template, *colour),
            Edit::Paint { tile, voxels } => {
                let voxels: Vec<_> =
                    voxels.iter().map(|&(voxel, colour)| (voxel, colour.map(crate::words::hex))).collect();
                self.paint(&Kind::Tile.named(tile), &voxels)
            }
            Edit::TurnArt { tile, orient } => self.turn_art(&Kind::Tile.named(tile), *orient),
            Edit::DeriveDamage { tile } => self.add_stages(tile, 1),
            Edit::CompleteChains(tiles) => {
                for tile in tiles.iter().filter(|tile| self.project.catalogue().next_stage(tile).is_some()) {
                    self.add_stages(tile, usize::MAX)?;
                }
                Ok(())
            }
            Edit::Section(section) => self.set_section(section),
            Edit::Draw { subject, changes } => self.draw(subject, changes),
            Edit::AddSection(section) => self.add_section(section),
            Edit::AddWantedSection { name, failure } => self.add_wanted_section(name, failure),
            Edit::SaveShot { name, shot } => self.save_shot(name, shot),
            Edit::AddStandardRules => self.add_standard_rules(),
            Edit::AddFile { file, bytes } => self.add_whole_file(file, bytes),
            Edit::RemoveFile(file) => self.remove_whole_file(file),
            Edit::Many(_, edits) => {
                for edit in edits {
                    self.edit(edit)?;
                }
                Ok(())
            }
        }
    }
}

//! Cuts the objects of a MagicaVoxel file into tiles.

use std::collections::{BTreeMap, HashMap};

use glam::IVec3;
use loftworks_assets::words::free_name;
use loftworks_assets::{Edit, Error, Kind, Model, Project, VoxObject, VoxScene};
use loftworks_mapgen::{Choice, PrefabKind, PrefabPlacement, Section};
use loftworks_voxel::{Cell, Place, Size, Slot};

use super::tiles::{NewArt, NewTiles};
use super::vox_changes::{VoxChanges, earlier_shift};
use super::{ArtFile, Import, ImportError, plain_name};

const MAX_CELLS: usize = 2048;
/// The bytes of an object's name that go into its tiles' names.
const MAX_LABEL: usize = 20;
/// The most cells that a model fills if it is taken for one object.
const MAX_WHOLE: usize = 24;
/// The furthest cell that a recipe can name.
const MAX_REACH: i32 = 256;

/// A floor is low and wide, and a wall is a strip along one side.
fn likely_slot(model: &Model) -> Slot {
    let mut low = Model::SIZE;
    let mut high = IVec3::ZERO;
    for (voxel, _) in model.voxels() {
        low = low.min(voxel);
        high = high.max(voxel + 1);
    }
    let wide = (high - low).cmpgt(Model::SIZE * 3 / 4);
    let far = Model::SIZE - Model::BLOCK;
    if wide.x && wide.y && high.z <= Model::BLOCK.z {
        Slot::Floor
    } else if wide.x && high.y <= Model::BLOCK.y {
        Slot::North
    } else if wide.x && low.y >= far.y {
        Slot::South
    } else if wide.y && high.x <= Model::BLOCK.x {
        Slot::West
    } else if wide.y && low.x >= far.x {
        Slot::East
    } else {
        Slot::Object
    }
}

impl Import {
    /// A tile for each cell of each visible object, or with `as_one` of the scene as it stands.
    /// Cells that look the same share a tile, and whatever fills several gets a prefab, and a section that holds it.
    pub(super) fn vox(project: &Project, art: &ArtFile, as_one: bool) -> Result<Self, Error> {
        let scene = VoxScene::from_bytes(&art.bytes).map_err(|error| art.error(error))?;
        let (file, mut edits) = art.copy_into(project, "vox")?;
        let changes = if edits.is_empty() { VoxChanges::default() } else { VoxChanges::new(project, &file, &scene) };
        let mut project = project.detached();
        project.apply(&Edit::Many(String::new(), changes.edits.clone()), None)?;
        let project = &project;
        edits.extend(changes.edits);

        let own = scene.objects().iter().enumerate().filter(|(_, object)| !object.is_later_frame());
        let mut objects: Vec<(Option<usize>, &VoxObject)> = own.map(|(index, object)| (Some(index), object)).collect();
        if as_one && objects.len() == scene.objects().len() {
            objects = vec![(None, scene.joined())];
        }
        let shift_of = |&(index, object): &(Option<usize>, &VoxObject)| {
            let handle = index.map(|index| scene.handle(index));
            let tightening = || Some(object.tightening()).filter(|shift| shift.abs().max_element() <= MAX_REACH);
            earlier_shift(project, &file, handle.as_deref()).or_else(tightening).unwrap_or_default()
        };
        let shifts: Vec<IVec3> = objects.iter().map(shift_of).collect();
        let mut skipped: Vec<String> = scene.skipped().cloned().chain(changes.note).collect();
        match objects.iter().zip(&shifts).map(|((_, object), &shift)| object.cells_moved(shift).len()).sum() {
            0 if skipped.is_empty() => return Err(art.error(ImportError::NoVoxels)),
            0 => return Err(art.error(ImportError::OnlySkippedVoxels { skipped })),
            1..=MAX_CELLS => {}
            count => return Err(art.error(ImportError::TooManyCells { count, limit: MAX_CELLS })),
        }

        let mut cutter = ObjectCutter::new(project, &art.name, &file);
        for (&(index, object), shift) in objects.iter().zip(shifts) {
            let handle = index.map(|index| scene.handle(index));
            let earlier = index.and_then(|index| changes.earlier_handles.get(index)?.clone());
            // A new object must not take the number of one that was there before.
            let is_renumbered = art.replace && !changes.earlier_handles.is_empty() && earlier.is_none();
            let is_taken = |number: &usize| {
                let name = format!("{}_{number}", art.name);
                [Kind::Tile, Kind::Prefab].iter().any(|kind| project.catalogue().has(&kind.named(&name)))
            };
            let free = || (index? + 1..).find(|number| !is_taken(number)).map(|number| number.to_string());
            let number = if is_renumbered { free() } else { earlier.or(handle.clone()) };
            let label = object.name().map(plain_name).filter(|name| !name.is_empty()).or(number);
            let name = match label {
                Some(label) if objects.len() > 1 => {
                    format!("{}_{}", art.name, &label[..label.floor_char_boundary(MAX_LABEL)])
                }
                _ => art.name.clone(),
            };
            cutter.add_object(&name, handle.as_deref(), object, shift).map_err(|error| art.error(error))?;
        }
        if cutter.repeated > 0 {
            skipped.push(format!("cells that repeat another, and share its tile: {}", cutter.repeated));
        }
        if cutter.known > 0 {
            skipped.push(format!("cells that tiles already show: {}", cutter.known));
        }
        let tiles = cutter.tiles.names();
        let sections = cutter.sections.iter().map(|section| section.name.clone()).collect();
        let prefabs = cutter.prefabs.iter().map(|prefab| prefab.name.clone()).collect();
        edits.extend(cutter.tiles.into_edits());
        edits.extend(cutter.prefabs.into_iter().chain(cutter.sections).map(|section| Edit::AddSection(section.into())));
        edits.extend(cutter.recut.into_iter().map(|section| Edit::Section(section.into())));
        Ok(Self { edit: Edit::Many(format!("Import {}", art.name), edits), file, tiles, prefabs, sections, skipped })
    }
}

/// Gathers the tiles, prefabs and sections of one file's objects.
struct ObjectCutter<'a> {
    project: &'a Project,
    /// The project's name for the file.
    file: &'a str,
    /// The tag of its tiles.
    family: &'a str,
    tiles: NewTiles<'a>,
    prefabs: Vec<Section>,
    sections: Vec<Section>,
    /// Those that the project has already, as they must become.
    recut: Vec<Section>,
    /// The name and slot of the tile that shows each cell's voxels.
    made: HashMap<Model, (String, Slot)>,
    /// How many cells look like an earlier one.
    repeated: usize,
    /// How many cells the project has a tile for already.
    known: usize,
}

impl<'a> ObjectCutter<'a> {
    fn new(project: &'a Project, family: &'a str, file: &'a str) -> Self {
        let tiles = NewTiles::new(project, family);
        Self {
            project,
            file,
            family,
            recut: Vec::new(),
            tiles,
            prefabs: Vec::new(),
            sections: Vec::new(),
            made: HashMap::new(),
            repeated: 0,
            known: 0,
        }
    }

    /// `handle` is the word by which a recipe picks the object.
    fn add_object(
        &mut self,
        name: &str,
        handle: Option<&str>,
        object: &VoxObject,
        shift: IVec3,
    ) -> Result<(), ImportError> {
        let is_cut = object.cells_moved(shift).len() > 1;
        let tiles_before = self.tiles.count();
        // The move of an earlier import is kept, so a model that has grown may reach west, north or below its first cell.
        let first = object.cells_moved(shift).fold(IVec3::ZERO, |first, (cell, _)| first.min(cell));
        let mut parts = Vec::new();
        for (cell, model) in object.cells_moved(shift) {
            let in_prefab = cell - first;
            if in_prefab.max(-cell).max_element() > MAX_REACH || in_prefab.z >= Size::MAX_LEVELS {
                return Err(ImportError::TooLarge { side: MAX_REACH, levels: Size::MAX_LEVELS });
            }
            let mut step = format!("vox {}", self.file);
            if let Some(handle) = handle {
                step += &format!(" object={handle}");
            }
            if cell != IVec3::ZERO {
                step += &format!(" cell={},{},{}", cell.x, cell.y, cell.z);
            }
            if shift != IVec3::ZERO {
                step += &format!(" move={},{},{}", shift.x, shift.y, shift.z);
            }
            let IVec3 { x, y, z } = in_prefab;
            let tile_name = if is_cut { format!("{name}_{x}_{y}_{z}") } else { name.to_owned() };
            let (tile, slot) = self.tile_for(&tile_name, step, model);
            parts.push((Cell::from(in_prefab).at(slot), tile));
        }
        if let Some(earlier) = self.earlier_prefab(name) {
            let prefab = self.prefab_of(name, parts);
            self.recut(earlier, prefab);
        } else if is_cut && self.tiles.count() > tiles_before {
            let prefab = self.prefab_of(name, parts);
            self.add_section(name, &prefab);
            self.prefabs.push(prefab);
        }
        Ok(())
    }

    /// The prefab that an earlier import of this file made for an object, if it still holds nothing else.
    fn earlier_prefab(&self, name: &str) -> Option<&'a Section> {
        let catalogue = self.project.catalogue();
        let prefab = catalogue.kit().prefabs.get(name)?;
        let is_of_file = |tile: &str| catalogue.tags(tile).iter().any(|tag| tag == self.family);
        let is_as_imported = prefab.placed.is_empty()
            && prefab.markers.is_empty()
            && prefab.entities.is_empty()
            && prefab.tile_names().all(is_of_file);
        if is_as_imported && !prefab.parts.is_empty() { Some(prefab) } else { None }
    }

    /// Gives a prefab, and the section that was made to hold it, the tiles that show its object now.
    fn recut(&mut self, earlier: &Section, prefab: Section) {
        let tiles_by_place = |section: &Section| -> BTreeMap<Place, Vec<String>> {
            section.parts.iter().map(|&(place, choice)| (place, section.choices[choice].tiles.clone())).collect()
        };
        if tiles_by_place(earlier) == tiles_by_place(&prefab) {
            return;
        }
        if let Some(holder) = self.project.catalogue().kit().sections.get(&earlier.name)
            && holder.size == earlier.size
            && holder.parts.is_empty()
        {
            let mut holder = Section::clone(holder);
            holder.size = prefab.size;
            self.recut.push(holder);
        }
        let mut recut = earlier.clone();
        // What the designer has set stays, unless the prefab has become too large for one object, or small enough.
        if (earlier.parts.len() <= MAX_WHOLE) != (prefab.parts.len() <= MAX_WHOLE) {
            recut.prefab = prefab.prefab;
        }
        recut.size = prefab.size;
        recut.choices = prefab.choices;
        recut.parts = prefab.parts;
        self.recut.push(recut);
    }

    /// The tile that shows one cell, which is added under this name if there is none.
    fn tile_for(&mut self, name: &str, step: String, model: Model) -> (String, Slot) {
        let tile = if let Some(tile) = self.project.catalogue().tile_drawn_by(&step) {
            self.known += 1;
            (tile.name.clone(), tile.slot)
        } else if let Some(twin) = self.made.get(&model) {
            self.repeated += 1;
            twin.clone()
        } else {
            let slot = likely_slot(&model);
            (self.tiles.add(name, slot, &model.bulk(slot), NewArt::Recipe(step)), slot)
        };
        self.made.entry(model).or_insert(tile).clone()
    }

    /// What is about as large as a bus is one object, and a building is not.
    fn prefab_of(&mut self, name: &str, parts: Vec<(Place, String)>) -> Section {
        let extent = parts.iter().fold(IVec3::ONE, |extent, (place, _)| extent.max(place.cell.vector() + 1));
        let is_whole = parts.len() <= MAX_WHOLE;
        let mut prefab = Section::new(self.tiles.prefab_name(name, &self.prefabs), [extent.x, extent.y]);
        prefab.prefab = Some(if is_whole { PrefabKind::Whole { health: None } } else { PrefabKind::Loose });
        for (place, tile) in parts {
            self.tiles.make_fragment(&tile, extent.truncate().max_element() - 1);
            prefab.put(place, Choice::tile(tile));
        }
        prefab
    }

    fn add_section(&mut self, name: &str, prefab: &Section) {
        let is_taken = |name: &str| {
            self.project.catalogue().has(&Kind::Section.named(name))
                || self.sections.iter().any(|other| other.name == name)
        };
        let mut section = Section::new(free_name(name, is_taken), prefab.size);
        section.placed.push(PrefabPlacement::new(&prefab.name, Cell::new(0, 0, 0)));
        self.sections.push(section);
    }
}

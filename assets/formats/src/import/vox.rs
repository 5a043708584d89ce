//! Cuts the objects of a MagicaVoxel file into tiles.

use std::collections::HashMap;

use glam::IVec3;
use loftworks_assets::words::free_name;
use loftworks_assets::{Edit, Error, Kind, Model, Project, VoxObject, VoxScene};
use loftworks_mapgen::{Choice, Section};
use loftworks_voxel::{Cell, Size, Slot};
use toml_edit::value;

use super::tiles::NewTiles;
use super::{ArtFile, Import, plain_name};

const MAX_CELLS: usize = 2048;
/// The furthest cell that a recipe can name.
const MAX_REACH: i32 = 256;

/// A floor is low and wide, and a wall is a strip along one side.
fn likely_slot(model: &Model) -> Slot {
    let widen = |(low, high): (IVec3, IVec3), (voxel, _)| (low.min(voxel), high.max(voxel + 1));
    let (low, high) = model.voxels().fold((Model::SIZE, IVec3::ZERO), widen);
    let (wide, far) = ((high - low).cmpgt(Model::SIZE * 3 / 4), Model::SIZE - Model::BLOCK);
    let slots = [
        (Slot::Floor, wide.x && wide.y && high.z <= Model::BLOCK.z),
        (Slot::North, wide.x && high.y <= Model::BLOCK.y),
        (Slot::South, wide.x && low.y >= far.y),
        (Slot::West, wide.y && high.x <= Model::BLOCK.x),
        (Slot::East, wide.y && low.x >= far.x),
    ];
    slots.into_iter().find(|(_, fits)| *fits).map_or(Slot::Object, |(slot, _)| slot)
}

impl Import {
    /// A tile for each cell of each visible object, or with `as_one` of the scene as it stands.
    /// Cells that look the same share a tile, and whatever fills several gets a section.
    pub(super) fn vox(project: &Project, art: &ArtFile, as_one: bool) -> Result<Self, Error> {
        let scene = VoxScene::from_bytes(&art.bytes).map_err(|error| art.fault(error))?;
        let (file, mut edits) = art.admit(project, "vox")?;
        let objects: Vec<(Option<String>, &VoxObject)> = if as_one {
            vec![(None, scene.joined())]
        } else {
            scene.objects().iter().enumerate().map(|(index, object)| (Some(scene.handle(index)), object)).collect()
        };
        let mut skipped: Vec<String> = scene.skipped().cloned().collect();
        match objects.iter().map(|(_, object)| object.cells().len()).sum() {
            0 if skipped.is_empty() => return Err(art.fault("it has no voxels")),
            0 => return Err(art.fault(format!("it has no voxels outside {}", skipped.join(" and ")))),
            cells if cells > MAX_CELLS => {
                return Err(art.fault(format!("it fills {cells} cells, and the limit is {MAX_CELLS}")));
            }
            _ => {}
        }
        let catalogue = project.catalogue();
        let (mut tiles, mut sections) = (NewTiles::new(project, &art.name), Vec::<Section>::new());
        let mut made: HashMap<Model, (String, Slot)> = HashMap::new();
        let (mut repeated, mut known) = (0, 0);
        for (handle, object) in &objects {
            let label = object.name().map(plain_name).filter(|name| !name.is_empty()).or(handle.clone());
            let label = label.filter(|_| objects.len() > 1);
            let name = label.map_or_else(|| art.name.clone(), |label| format!("{}_{label}", art.name));
            let (is_cut, tiles_before) = (object.cells().len() > 1, tiles.names().len());
            let mut parts = Vec::new();
            for (cell, model) in object.cells() {
                if cell.max_element() > MAX_REACH || cell.z >= Size::MAX_LEVELS {
                    return Err(
                        art.fault(format!("the limit is {MAX_REACH} cells a side and {} high", Size::MAX_LEVELS))
                    );
                }
                let mut step = format!("vox {file}");
                step.extend(handle.as_ref().map(|handle| format!(" object={handle}")));
                step.extend((cell != IVec3::ZERO).then(|| format!(" cell={},{},{}", cell.x, cell.y, cell.z)));
                let (tile, slot) = if let Some(tile) = catalogue.tile_drawn_by(&step) {
                    known += 1;
                    made.entry(model).or_insert((tile.name.clone(), tile.slot)).clone()
                } else if let Some(twin) = made.get(&model) {
                    repeated += 1;
                    twin.clone()
                } else {
                    let name = if is_cut { format!("{name}_{}_{}_{}", cell.x, cell.y, cell.z) } else { name.clone() };
                    let slot = likely_slot(&model);
                    let tile = tiles.add(&name, slot, &model.bulk(slot), ("art", value(step)));
                    made.entry(model).or_insert((tile, slot)).clone()
                };
                parts.push((Cell::from(cell).at(slot), tile));
            }
            if is_cut && tiles.names().len() > tiles_before {
                let is_taken = |name: &str| {
                    catalogue.has(&Kind::Section.named(name)) || sections.iter().any(|other| other.name == name)
                };
                let extent = parts.iter().fold(IVec3::ONE, |extent, (place, _)| extent.max(place.cell.vector() + 1));
                let mut section = Section::new(free_name(&name, is_taken), [extent.x, extent.y]);
                parts.into_iter().for_each(|(place, tile)| section.put(place, Choice::tile(tile)));
                sections.push(section);
            }
        }
        let counts =
            [(repeated, "cells that repeat another, and share its tile"), (known, "cells that tiles already show")];
        skipped.extend(counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what}: {count}")));
        let (names, section_names) = (tiles.names(), sections.iter().map(|section| section.name.clone()).collect());
        edits.extend(tiles.into_edits());
        edits.extend(sections.into_iter().map(|section| Edit::AddSection(section.into())));
        let edit = Edit::Many(format!("Import {}", art.name), edits);
        Ok(Self { edit, file, tiles: names, sections: section_names, skipped })
    }
}

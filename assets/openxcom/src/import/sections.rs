//! Blocks as sections, and their nodes as markers.

use std::collections::BTreeMap;

use loftworks_mapgen::{Choice, Entry, Kit, Section};
use loftworks_voxel::{Cell, Marker, MarkerKind, Place, Seed, Slot};

use super::BARRIER;
use crate::formats::Record;
use crate::names::{self, UniqueNames};
use crate::notes::Notes;
use crate::rules::TerrainOwner;
use crate::source::{BlockFiles, RecordSet, TerrainFiles};

/// The positions of a terrain among those needed, and of a block among its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockOrigin {
    pub terrain: usize,
    pub block: usize,
}

/// Adds a section for each block of each terrain, and returns the rows of the location's table.
pub(super) fn convert(source: &TerrainFiles, kit: &mut Kit, notes: &mut Notes) -> Vec<(Entry, BlockOrigin)> {
    let mut rows = Vec::new();
    let mut unique = UniqueNames::default();
    for (position, terrain) in source.needs.terrains.iter().enumerate() {
        let records: Vec<_> = source.records(terrain).take(usize::from(u8::MAX) + 1).collect();
        let mut made: BTreeMap<String, String> = BTreeMap::new();
        for (block, rule) in terrain.blocks.iter().enumerate() {
            let files = source.block(rule);
            let caseless = rule.name.to_lowercase();
            if !made.contains_key(&caseless) {
                let name = unique.take(&rule.name);
                add_section(&name, files, &records, terrain.owner, kit, notes);
                made.insert(caseless.clone(), name);
            }
            let name = &made[&caseless];
            let mut entry = Entry::new(name.clone());
            entry.groups = rule.groups.clone();
            entry.terrain = source.needs.key(position);
            let levels = files.cells.size().levels();
            if levels != kit.sections[name].levels() {
                entry.height = Some(levels as u8);
            }
            rows.push((entry, BlockOrigin { terrain: position, block }));
        }
    }
    rows
}

fn add_section(
    name: &str,
    files: &BlockFiles,
    records: &[(&RecordSet, usize)],
    owner: TerrainOwner,
    kit: &mut Kit,
    notes: &mut Notes,
) {
    let size = files.cells.size();
    let mut parts: BTreeMap<Place, Choice> = BTreeMap::new();
    let mut starts = Vec::new();
    for place in files.cells.places() {
        let number = usize::from(files.cells.get(place));
        let Some(&(set, index)) = records.get(number) else {
            notes.add("blocks", "parts past the terrain's last record are left empty in", name);
            continue;
        };
        if number == 0 {
            continue;
        }
        let record = &set.records[index];
        let slot =
            if place.slot == Slot::Object && !record.bars().is_empty() { record.tile_slot() } else { place.slot };
        let choice = Choice::tile(names::tile(&set.name, index)).facing(Default::default(), record.tile_slot(), slot);
        parts.insert(place.cell.at(slot), choice);
        // The object comes last in its cell, so real walls are there already.
        if place.slot == Slot::Object {
            for side in record.bars() {
                parts.entry(place.cell.at(side.slot())).or_insert_with(|| Choice::tile(BARRIER));
            }
        }
        if owner == TerrainOwner::Craft && slot == Slot::Floor && record.special == Record::START_POINT {
            starts.push(place.cell);
        }
    }
    let mut section = Section::new(name, [size.width(), size.depth()]);
    for (place, choice) in parts {
        section.put(place, choice);
    }
    kit.add_section(section.clone());

    let Some(map) = kit.section_map(name, &mut Seed(0).dice("import")) else { return };
    let mut markers = node_markers(files);
    markers.extend(starts.into_iter().map(|cell| (cell, MarkerKind::Landing)));
    let is_outside = files.nodes.iter().any(|node| !size.contains(node.cell(size.levels())));
    if is_outside {
        notes.add("nodes", "nodes outside the block are ignored in", name);
    }
    if markers.keys().any(|&cell| !map.can_stand(cell)) {
        notes.add("nodes", "spawn nodes where no walker can stand get no marker in", name);
    }
    section.markers = markers
        .into_iter()
        .filter(|&(cell, _)| map.can_stand(cell))
        .map(|(cell, kind)| Marker::new(kind, cell))
        .collect();
    kit.add_section(section);
}

/// Where a block's walkers spawn.
fn node_markers(files: &BlockFiles) -> BTreeMap<Cell, MarkerKind> {
    let size = files.cells.size();
    let walkers = files.nodes.iter().filter(|node| !node.is_for_flyers());
    walkers
        .filter_map(|node| Some((node.cell(size.levels()), node.marker()?)))
        .filter(|&(cell, _)| size.contains(cell))
        .collect()
}

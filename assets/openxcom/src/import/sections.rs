//! Blocks as sections, and their nodes as entities and markers.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_mapgen::{Choice, Entry, Kit, Section};
use loftworks_voxel::{Marker, MarkerKind, Place, Seed, Slot};

use super::BARRIER;
use crate::folders::fingerprint;
use crate::formats::Record;
use crate::names::{self, UniqueNames};
use crate::notes::Notes;
use crate::origin::Edition;
use crate::record_set::RecordSet;
use crate::routes;
use crate::rules::TerrainOwner;
use crate::source::{BlockFiles, TerrainFiles};

/// The positions of a terrain among those needed, and of a block among its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockOrigin {
    pub terrain: usize,
    pub block: usize,
}

/// Names sections, so that a block is one section wherever it has the same parts.
pub(crate) struct SectionNames {
    /// By the fingerprint of a block's name and parts.
    pub known: BTreeMap<String, String>,
    pub unique: UniqueNames,
}

impl SectionNames {
    fn of(&mut self, block: &str, identity: String) -> String {
        self.known.entry(identity).or_insert_with(|| self.unique.take(block)).clone()
    }
}

/// What tells one section of a block from another.
fn identity(block: &str, files: &BlockFiles, records: &[(&RecordSet, usize)], owner: TerrainOwner) -> String {
    let numbers: BTreeSet<u8> =
        files.cells.places().map(|place| files.cells.get(place)).filter(|&number| number > 0).collect();
    let tiles = numbers
        .into_iter()
        .map(|number| records.get(usize::from(number)).map(|&(set, index)| names::tile(&set.name, index)));
    let tiles: Vec<String> = tiles.map(Option::unwrap_or_default).collect();
    fingerprint(format!("{} {} {}", block.to_lowercase(), owner == TerrainOwner::Craft, tiles.join(" ")).as_bytes())
}

/// Adds a section for each block of each terrain, and returns the rows of the location's table.
pub(super) fn convert(
    source: &TerrainFiles,
    kit: &mut Kit,
    section_names: &mut SectionNames,
    notes: &mut Notes,
) -> Vec<(Entry, BlockOrigin)> {
    let mut rows = Vec::new();
    for (position, terrain) in source.needs.terrains.iter().enumerate() {
        let records: Vec<_> = source.imported_records(terrain).take(usize::from(u8::MAX) + 1).collect();
        for (block, rule) in terrain.blocks.iter().enumerate() {
            let files = source.block(rule);
            let identity = match source.edition {
                Edition::First => format!("{position} {}", rule.name.to_lowercase()),
                Edition::Present => identity(&rule.name, files, &records, terrain.owner),
            };
            let name = &section_names.of(&rule.name, identity);
            if !kit.sections.contains_key(name) {
                add_section(name, files, &records, terrain.owner, source.edition, kit, notes);
            }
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
    edition: Edition,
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
        let record = &set.imported[index];
        let slot =
            if place.slot == Slot::Object && !record.bars().is_empty() { record.tile_slot() } else { place.slot };
        let choice = Choice::tile(names::tile(&set.name, index)).facing(Default::default(), record.tile_slot(), slot);
        parts.insert(place.cell.at(slot), choice);
        // The object comes last in its cell, so real walls are there already.
        if place.slot == Slot::Object {
            for side in if edition == Edition::First { record.bars() } else { record.bars_as_object() } {
                parts.entry(place.cell.at(side.slot())).or_insert_with(|| Choice::tile(BARRIER));
            }
        }
        // In a wall's slot it bars by its cost, as any wall does, though its tile lets walkers by.
        if let Some(side) = place.slot.side()
            && edition == Edition::Present
            && record.tile_slot() == Slot::Object
            && !record.bars().is_empty()
            && record.costs[0] == Record::NEVER
            && size.contains(place.cell.beside(side))
        {
            parts.entry(place.cell.beside(side).at(side.opposite().slot())).or_insert_with(|| Choice::tile(BARRIER));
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
    let mut markers = routes::Routes::read(&files.nodes, size).markers();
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
    if edition == Edition::Present {
        section.entities = routes::entities(&files.nodes, size);
    }
    kit.add_section(section);
}

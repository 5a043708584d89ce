//! Blocks as sections, and their nodes as markers.

use std::collections::BTreeMap;

use loftworks_mapgen::{Choice, Entry, Kit, Section};
use loftworks_voxel::{Cell, Marker, MarkerKind, Place, Seed, Slot};

use super::BARRIER;
use crate::formats::Record;
use crate::names::{self, Unique};
use crate::notes::Notes;
use crate::rules::Home;
use crate::source::{BlockFiles, Set, Source};

/// The positions of a terrain among those needed, and of a block among its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub terrain: usize,
    pub block: usize,
}

/// Adds a section for each block of each terrain, and returns the rows of the location's table.
pub(super) fn convert(source: &Source, kit: &mut Kit, notes: &mut Notes) -> Vec<(Entry, Origin)> {
    let (mut rows, mut unique) = (Vec::new(), Unique::default());
    for (position, terrain) in source.needs.terrains.iter().enumerate() {
        let records: Vec<_> = source.records(terrain).take(usize::from(u8::MAX) + 1).collect();
        let mut made: BTreeMap<String, String> = BTreeMap::new();
        for (block, rule) in terrain.blocks.iter().enumerate() {
            let files = source.block(rule);
            let name = made.entry(rule.name.to_lowercase()).or_insert_with(|| {
                let name = unique.take(&rule.name);
                add_section(&name, files, &records, terrain.home, kit, notes);
                name
            });
            let mut entry = Entry::new(name.clone());
            (entry.groups, entry.terrain) = (rule.groups.clone(), source.needs.key(position));
            let levels = files.cells.size().levels();
            entry.height = (levels != kit.sections[name].levels()).then_some(levels as u8);
            rows.push((entry, Origin { terrain: position, block }));
        }
    }
    rows
}

fn add_section(
    name: &str,
    files: &BlockFiles,
    records: &[(&Set, usize)],
    home: Home,
    kit: &mut Kit,
    notes: &mut Notes,
) {
    let (size, mut parts) = (files.cells.size(), BTreeMap::<Place, Choice>::new());
    let mut starts = Vec::new();
    for place in files.cells.places() {
        let number = usize::from(files.cells.get(place));
        notes.add_if(number >= records.len(), "blocks", "parts past the terrain's last record are left empty in", name);
        let Some(&(set, index)) = records.get(number).filter(|_| number != 0) else { continue };
        let record = &set.records[index];
        let slot =
            if place.slot == Slot::Object && !record.bars().is_empty() { record.tile_slot() } else { place.slot };
        let choice = Choice::tile(names::tile(&set.name, index)).facing(Default::default(), record.tile_slot(), slot);
        parts.insert(place.cell.at(slot), choice);
        // The object comes last in its cell, so real walls are there already.
        for side in record.bars().iter().filter(|_| place.slot == Slot::Object) {
            parts.entry(place.cell.at(side.slot())).or_insert_with(|| Choice::tile(BARRIER));
        }
        starts.extend(
            (home == Home::Craft && slot == Slot::Floor && record.special == Record::START_POINT).then_some(place.cell),
        );
    }
    let mut section = Section::new(name, [size.width(), size.depth()]);
    parts.into_iter().for_each(|(place, choice)| section.put(place, choice));
    kit.add_section(section.clone());

    let Some(map) = kit.section_map(name, &mut Seed(0).dice("import")) else { return };
    let mut markers = node_markers(files);
    markers.extend(starts.into_iter().map(|cell| (cell, MarkerKind::Landing)));
    let is_outside = files.nodes.iter().any(|node| !size.contains(node.cell(size.levels())));
    notes.add_if(is_outside, "nodes", "nodes outside the block are ignored in", name);
    notes.add_if(
        markers.keys().any(|&cell| !map.can_stand(cell)),
        "nodes",
        "spawn nodes where no walker can stand get no marker in",
        name,
    );
    section.markers = markers
        .into_iter()
        .filter(|&(cell, _)| map.can_stand(cell))
        .map(|(cell, kind)| Marker::new(kind, cell))
        .collect();
    kit.add_section(section);
}

/// Where a block's walkers spawn.
fn node_markers(files: &BlockFiles) -> BTreeMap<Cell, MarkerKind> {
    let (size, walkers) = (files.cells.size(), files.nodes.iter().filter(|node| !node.is_for_flyers()));
    walkers
        .filter_map(|node| Some((node.cell(size.levels()), node.marker()?)))
        .filter(|&(cell, _)| size.contains(cell))
        .collect()
}

//! Whole imports and exports. They live inside the crate to make and read the game's files with its own formats.

mod engine_rules;
mod exports;
#[path = "../../../formats/tests/formats/field_changes.rs"]
mod field_changes;
mod imports;
mod into_mod;
mod lost_fields;
mod many_saves;
mod outputs;
mod real_mod;
mod records;
mod routes;
mod sample;
mod scripts;
mod whole_mod;

use std::collections::BTreeMap;
use std::path::Path;

use loftworks_assets::Project;

use crate::folders::ModFolders;
use crate::formats::Block;
use crate::notes::Notes;
use crate::origin::Origin;
use crate::rules::Ruleset;
use crate::source::{SourceReader, TerrainFiles};
use crate::{Mod, Note, Selection, export};

const NO_FOLDERS: &[&Path] = &[];

fn exported(project: &Project, location: &str) -> Mod {
    export(project, location, NO_FOLDERS).unwrap()
}

fn has_note(notes: &[Note], words: &str, item: &str) -> bool {
    notes.iter().any(|note| note.to_string().contains(words) && note.items.iter().any(|own| own.contains(item)))
}

/// For each binary file of a mod that is not as in a folder, the positions of the bytes that differ.
fn differences(made: &Mod, folder: &Path) -> BTreeMap<String, Vec<usize>> {
    let folders = ModFolders::open(&[folder]).unwrap();
    let differ = |(name, new): (&str, &[u8])| {
        let old = folders.find(name).map(|file| folders.read(file).unwrap()).unwrap_or_default();
        let positions: Vec<usize> = (0..old.len().max(new.len())).filter(|&at| old.get(at) != new.get(at)).collect();
        if positions.is_empty() { None } else { Some((name.to_owned(), positions)) }
    };
    made.files().filter(|(name, _)| !name.ends_with(".rul") && !name.ends_with(".yml")).filter_map(differ).collect()
}

fn read(folder: &Path, terrain: &str) -> TerrainFiles {
    let folders = ModFolders::open(&[folder]).unwrap();
    SourceReader::new(&folders, &Ruleset::read(&folders), &Origin::default(), &mut Notes::default())
        .terrain(&Selection::terrain(terrain))
        .unwrap()
}

/// The rules by which the game refuses a terrain, or reads past the end of something.
fn assert_loads(folder: &Path, terrain: &str) {
    let source = read(folder, terrain);
    for set in source.sets.values() {
        for record in &set.records {
            assert!(record.armour > 0 && record.home < 4, "{record:?}");
            assert!(usize::from(record.dies_into.max(record.opens_into)) < set.records.len(), "{record:?}");
            assert!(record.frames.iter().all(|&frame| usize::from(frame) < set.sprites.count()), "{record:?}");
            assert!(record.layers.iter().all(|&layer| source.templates.has(layer)), "{record:?}");
        }
    }
    for (terrain, rule) in source.needs.terrains.iter().flat_map(|one| one.blocks.iter().map(move |rule| (one, rule))) {
        let records = source.imported_records(terrain).count();
        let block = source.block(rule);
        let size = block.cells.size();
        assert_eq!((rule.size, block.cells.surplus_cells()), ([size.width(), size.depth()], 0));
        assert_eq!(Block::check_sides(rule.size), Ok(()));
        assert!(block.cells.places().all(|place| usize::from(block.cells.get(place)) < records));
        for node in &block.nodes {
            assert!(size.contains(node.cell(size.levels())));
            assert!(node.links.iter().all(|link| link.target > 250 || usize::from(link.target) < block.nodes.len()));
        }
    }
}

//! The hash by which a map's origin tells whether its content has changed.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::sync::Arc;

use loftworks_voxel::{DataTypes, Tileset};
use xxhash_rust::xxh3::Xxh3;

use crate::stamp::StampBuilder;
use crate::{Kit, Location, Section};

/// A hash of all that a location's maps depend on. Prefabs, themes, types and families add nothing where there are none.
pub(super) fn content_hash(
    location: &Location,
    sections: &BTreeMap<&String, &Arc<Section>>,
    tiles: &Tileset,
    kit: &Kit,
    builder: &StampBuilder<'_>,
    types: &DataTypes,
) -> String {
    const ONLY_JSON_KEYS: &str = "content has only keys that JSON allows";
    let sections: BTreeMap<&String, &Section> = sections.iter().map(|(&name, &section)| (name, &**section)).collect();
    let rules: Vec<_> = tiles.iter().map(|(_, tile)| (tile, kit.variety.get(&tile.name))).collect();
    let prefabs: Vec<&Section> = builder.prefabs_used().collect();
    let themes: Vec<_> = builder.themes_used.iter().filter_map(|name| kit.themes.get_key_value(name)).collect();

    let mut hasher = BufWriter::new(Xxh3::new());
    serde_json::to_writer(&mut hasher, &(location, &sections, rules)).expect(ONLY_JSON_KEYS);
    if !prefabs.is_empty() || !themes.is_empty() {
        serde_json::to_writer(&mut hasher, &(prefabs, themes)).expect(ONLY_JSON_KEYS);
    }
    if !types.is_empty() {
        serde_json::to_writer(&mut hasher, types).expect(ONLY_JSON_KEYS);
    }
    let mut named: Vec<&str> = sections.values().flat_map(|section| section.family_names()).collect();
    for prefab in builder.prefabs_used() {
        named.extend(prefab.family_names());
    }
    let grounds = sections.values().filter_map(|section| section.ground.as_ref()).chain(&location.ground);
    named.extend(grounds.filter_map(|tile| kit.family_of_ground(tile)).map(String::as_str));
    named.extend(location.family_names().map(String::as_str));
    let styles: Vec<_> = named.iter().filter_map(|&name| kit.families.get(name)).collect();
    named.extend(styles.iter().flat_map(|style| [&style.flooring, &style.roofing]).flatten().map(String::as_str));
    if !named.is_empty() {
        let families: BTreeMap<_, _> = named.into_iter().filter_map(|name| kit.families.get_key_value(name)).collect();
        serde_json::to_writer(&mut hasher, &families).expect(ONLY_JSON_KEYS);
    }
    hasher.flush().expect("a hasher takes all that it is given");
    format!("{:016x}", hasher.get_ref().digest())
}

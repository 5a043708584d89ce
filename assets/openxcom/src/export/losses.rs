//! The notes on what the game has no way to hold.
//!
//! Each list here has the fields that are written, or whose loss has a note of its own. Any other field of the schema
//! is reported wherever it is used.

use loftworks_assets::{Input, Kind, Presence, Project, Subject, Value};
use loftworks_formats::fields::{UnwrittenField, unwritten};
use loftworks_mapgen::Location;
use loftworks_voxel::{Side, Slot, Tile};

use super::script::usable_entries;
use crate::formats::Record;
use crate::import::ImportedTile;
use crate::needs::BLANKS;
use crate::notes::Notes;

/// Of any tile that has a record.
#[rustfmt::skip]
const TILE_FIELDS: &[&str] = &[
    "shape", "sprite", "health", "destroyed", "explosive.power", "height", "passable", "cost", "ladder", "material",
    "foliage", "see_through",
];
/// Of a tile whose record is made here, as well.
const NEW_TILE_FIELDS: &[&str] = &["art", "slot", "opens"];
/// Of an imported tile that has no record, such as an open door.
const RECORDLESS_TILE_FIELDS: &[&str] = &["shape", "sprite", "health"];
const SECTION_FIELDS: &[&str] =
    &["size", "ground", "legend", "level", "edges", "place", "themes", "terrain", "building"];
const PREFAB_FIELDS: &[&str] =
    &["size", "ground", "legend", "level", "edges", "place", "themes", "whole", "health", "terrain", "building"];
#[rustfmt::skip]
const LOCATION_FIELDS: &[&str] = &[
    "description", "module", "table", "script", "limit", "never_adjacent", "always_adjacent", "requires", "not_both",
    "overlay", "scatter", "ground",
];
/// Of a location whose script is made from its table, as well.
const UNSCRIPTED_LOCATION_FIELDS: &[&str] = &["line"];

pub(super) fn of_location(project: &Project, name: &str, location: &Location, has_deployment: bool, notes: &mut Notes) {
    let pair_rules = [
        ("never_adjacent", &location.never_adjacent),
        ("always_adjacent", &location.always_adjacent),
        ("requires", &location.requires),
        ("not_both", &location.not_both),
    ];
    for (key, pairs) in pair_rules {
        let message = format!("the game has no rules between blocks, so `{key}` is lost for");
        for [one, other] in pairs {
            notes.add("adjacency", &message, format_args!("{one} with {other}"));
        }
    }
    for limit in &location.limits {
        notes.add("generator", "a `limit` on a tag is lost, for", &limit.tag);
    }
    for overlay in &location.overlays {
        notes.add("generator", "each `overlay` is left out, and the mission's UFO is laid instead", &overlay.section);
    }
    for tile in location.scatter.iter().flat_map(|scatter| &scatter.tiles) {
        notes.add("generator", "`scatter` is left out", tile);
    }
    if let Some(tile) = &location.ground
        && !tile.starts_with(BLANKS)
    {
        notes.add("generator", "the game leaves scorched earth where a block has no floor, and not the `ground`", tile);
    }
    let mut written = LOCATION_FIELDS.to_vec();
    if has_deployment {
        written.extend(["size", "levels", "deployment"]);
    }
    if location.script.is_empty() {
        written.extend(UNSCRIPTED_LOCATION_FIELDS);
    }
    note_used_fields(project, &Kind::Location.named(name), &written, notes);

    for entry in usable_entries(location) {
        let section = &project.catalogue().kit().sections[&entry.section];
        if Side::ALL.iter().any(|&side| !section.edges.side(side).is_empty()) {
            notes.add("adjacency", "the game does not match `edges`, so the labels are lost of", &section.name);
        }
        let has_only_nodes = section.entities.iter().all(|placed| placed.entity.kind == crate::routes::NODE);
        let written = [SECTION_FIELDS, if has_only_nodes { &["entity"] } else { &[] }].concat();
        note_used_fields(project, &Kind::Section.named(&section.name), &written, notes);
        if section.markers.iter().any(|marker| marker.facing.is_some()) {
            notes.add("fields", "the game turns its own units, so the markers' `facing` is lost in", &section.name);
        }
        for prefab in project.catalogue().kit().prefabs_within(section) {
            note_used_fields(project, &Kind::Prefab.named(&prefab.name), PREFAB_FIELDS, notes);
        }
    }
}

/// For a tile whose record is made here.
pub(super) fn of_new_tile(project: &Project, tile: &Tile, notes: &mut Notes) {
    note_tile_rules(tile, notes);
    note_used_fields(project, &Kind::Tile.named(&tile.name), &[TILE_FIELDS, NEW_TILE_FIELDS].concat(), notes);
}

/// Its record goes back as it came, so only an edit can be lost.
pub(super) fn of_imported_tile(
    project: &Project,
    imported: &ImportedTile,
    tile: &Tile,
    has_record: bool,
    notes: &mut Notes,
) {
    if has_record {
        note_tile_rules(tile, notes);
    }
    let Some(entry) = project.value(&Kind::Tile.named(&tile.name)) else { return };
    let mut written = if has_record { TILE_FIELDS } else { RECORDLESS_TILE_FIELDS }.to_vec();
    // A sprite is drawn in place of a recipe.
    if entry.get("sprite").is_none() {
        written.push("art");
    }
    let imported_entry = Value::Table(imported.entry_value("", ""));
    for field in unwritten(Kind::Tile, &written) {
        let before = used_value(&imported_entry, field).map(|value| with_current_name(project, field, value));
        if before.as_ref() != used_value(entry, field) {
            notes.add("edits", &format!("an edit of {field} is not written back, for"), &tile.name);
        }
    }
}

/// The rules that the game holds only in part, or turns into others.
fn note_tile_rules(tile: &Tile, notes: &mut Notes) {
    let name = &tile.name;
    if !tile.anchored {
        notes.add("support", "nothing falls in the game, so support is lost for", name);
    }
    if !tile.takes.is_empty() {
        notes.add("tiles", "the game has no `material`, so all damage counts the same for", name);
    }
    if tile.health.is_some_and(|health| health >= Record::NEVER.into()) {
        notes.add("tiles", "armour ends at 254, so it is less than the `health` of", name);
    }
    if tile.ladder && tile.slot != Slot::Floor {
        notes.add("tiles", "only OXCE has ladders that are no lifts, and they cannot be destroyed", name);
    }
    if tile.foliage {
        notes.add("tiles", "`foliage` hides nobody in the game, and so does not in", name);
    }
    if tile.see_through {
        notes.add("tiles", "what stops shots in the game hides units too, so `see_through` is lost for", name);
    }
}

fn note_used_fields(project: &Project, subject: &Subject, written: &[&str], notes: &mut Notes) {
    let Some(entry) = project.value(subject) else { return };
    for field in unwritten(subject.kind, written) {
        if used_value(entry, field).is_some() {
            notes.add("fields", &format!("a {}'s {field} is not carried, for", subject.kind.noun()), &subject.name);
        }
    }
}

/// What an entry has in a field, unless that means the same as leaving it out.
fn used_value(entry: &Value, unwritten: UnwrittenField) -> Option<&Value> {
    let mut value = entry.get(unwritten.key)?;
    if let Some(inner_key) = unwritten.inner_key {
        value = value.get(inner_key)?;
    }
    let is_usual = match (value, unwritten.field.input) {
        (Value::Boolean(flag), _) => !flag,
        (Value::Integer(number), Input::Number(_, _, usual)) => *number == usual,
        _ => is_blank(value),
    };
    if is_usual && unwritten.field.presence == Presence::Usual { None } else { Some(value) }
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Table(table) => table.values().all(is_blank),
        _ => false,
    }
}

/// Renaming what a field names is no edit of the field.
fn with_current_name(project: &Project, unwritten: UnwrittenField, value: &Value) -> Value {
    match (unwritten.field.input, value) {
        (Input::Name(kind), Value::String(name)) => project.catalogue().current_name(kind, name).unwrap_or(name).into(),
        _ => value.clone(),
    }
}

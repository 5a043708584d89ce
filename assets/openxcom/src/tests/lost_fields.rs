//! An export writes every field of a tile, a section and a location, or reports that it does not.

use loftworks_assets::{Edit, Kind, Project, Subject};

use super::field_changes::{ExportResult, sample_project, silently_lost};
use super::sample::{self, DOOR, GRASS, tile};
use super::{NO_FOLDERS, exported};
use crate::{Note, export, names};

/// `untried` are fields that cannot be changed alone in this entry.
fn assert_nothing_is_silently_lost(project: &Project, location: &str, subject: &Subject, untried: &[&str]) {
    let result = |project: &Project| {
        let made = export(project, location, NO_FOLDERS).ok()?;
        let report = made.notes.iter().map(Note::to_string).collect();
        Some(ExportResult { bytes: made.files().map(|(_, bytes)| bytes.to_vec()).collect(), report })
    };
    let editor_only = subject.kind.fields().iter().filter(|field| field.is_editor_only).map(|field| field.key);
    let exempt: Vec<&str> = editor_only.chain(untried.iter().copied()).collect();
    assert_eq!(silently_lost(project, subject, &exempt, result), [""; 0], "of {subject}");
}

#[test]
fn every_field_of_a_new_tile_is_written_or_reported() {
    assert_nothing_is_silently_lost(&sample_project(), "park", &Kind::Tile.named("kerb"), &[]);
}

#[test]
fn every_edit_of_an_imported_tile_is_written_or_reported() {
    let (_folder, mut imported) = sample::imported();
    imported.project.apply(&loftworks_assets::Edit::Create(Kind::Property.named("noise")), None).unwrap();
    for name in [tile(GRASS), names::opened(&tile(DOOR))] {
        assert_nothing_is_silently_lost(&imported.project, "YARD", &Kind::Tile.named(name), &[]);
    }
}

#[test]
fn every_field_of_a_section_is_written_or_reported() {
    // Grids must match the size, so that is tried on a section with none.
    assert_nothing_is_silently_lost(&sample_project(), "park", &Kind::Section.named("yard"), &["size"]);
    assert_nothing_is_silently_lost(&sample_project(), "park", &Kind::Section.named("lawn"), &["legend", "level"]);
}

#[test]
fn every_field_of_a_location_is_written_or_reported() {
    assert_nothing_is_silently_lost(&sample_project(), "park", &Kind::Location.named("park"), &[]);
}

#[test]
fn a_report_names_only_what_the_exported_tiles_use() {
    let mut project = sample_project();
    let lost = |project: &Project| -> Vec<String> {
        exported(project, "park")
            .notes
            .iter()
            .filter(|note| note.topic == "fields" && !note.items.iter().any(|item| item == "sand"))
            .map(Note::to_string)
            .collect()
    };
    project.apply(&Edit::set(Kind::Tile.named("gap"), "span", 2), None).unwrap();
    project.apply(&Edit::set(Kind::Tile.named("kerb"), "supportive", false), None).unwrap();
    let size = "fields: a location's `size` is not carried, for: park";
    let noise = "fields: a location's `field` is not carried, for: park";
    assert_eq!(lost(&project), [size, noise]);
    project.apply(&Edit::set(Kind::Tile.named("kerb"), "span", 2), None).unwrap();
    assert_eq!(lost(&project), [size, noise, "fields: a tile's `span` is not carried, for: kerb"]);
}

#[test]
fn renaming_a_doors_open_tile_is_no_lost_edit() {
    let (_folder, mut imported) = sample::imported();
    let subject = Kind::Tile.named(names::opened(&tile(DOOR)));
    imported.project.apply(&Edit::Rename { subject, name: "ajar".into() }, None).unwrap();
    assert!(exported(&imported.project, "YARD").notes.iter().all(|note| note.topic != "edits"));
}

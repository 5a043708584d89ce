//! Each export writes every field of a tile, or reports that it does not.

use std::path::Path;

use loftworks_assets::{Edit, Kind, Project};
use loftworks_formats::Export;
use loftworks_voxel::{Cell, Map, Orient, Part, Size};

use crate::exports::ALL;
use crate::field_changes::{ExportResult, sample_project, silently_lost};

/// A map that has every tile, so that naming one from another adds nothing, and one part, which is a kerb.
fn kerb_map(project: &Project) -> Map {
    let catalogue = project.catalogue();
    let tiles = catalogue.kit().tileset(catalogue.tiles().map(String::as_str)).unwrap();
    let kerb = tiles.id("kerb").unwrap();
    let mut map = Map::new(Size::new(1, 1, 1).unwrap(), tiles.clone());
    map.set(Cell::new(0, 0, 0).at(tiles[kerb].slot), Some(Part::new(kerb, Orient::IDENTITY)));
    map
}

fn of_no_use_to_a_map() -> Vec<&'static str> {
    let fields = Kind::Tile.fields().iter().filter(|field| field.is_editor_only || field.is_generator_only);
    fields.map(|field| field.key).collect()
}

fn exported(export: Export, project: &Project) -> ExportResult {
    let exported = export.files(&kerb_map(project), project.catalogue(), Path::new("out")).unwrap();
    ExportResult {
        bytes: exported.files.into_iter().map(|(_, bytes)| bytes).collect(),
        report: exported.notes.concat(),
    }
}

#[test]
fn every_field_of_a_tile_is_written_or_reported() {
    let exempt = of_no_use_to_a_map();
    for export in ALL {
        let kerb = Kind::Tile.named("kerb");
        let lost = silently_lost(&sample_project(), &kerb, &exempt, |project| Some(exported(export, project)));
        assert_eq!(lost, [""; 0], "{export:?} neither writes nor reports these");
    }
}

#[test]
fn a_field_that_is_dropped_with_no_report_is_found() {
    let exempt = of_no_use_to_a_map();
    let unreported =
        |project: &Project| Some(ExportResult { report: String::new(), ..exported(Export::Tiled, project) });
    let lost = silently_lost(&sample_project(), &Kind::Tile.named("kerb"), &exempt, unreported);
    for field in ["material", "explosive.damage_type"] {
        assert!(lost.iter().any(|lost| lost == field), "{lost:?}");
    }
}

#[test]
fn a_report_names_only_what_the_exported_tiles_use() {
    let mut project = sample_project();
    project.apply(&Edit::set(Kind::Tile.named("tar"), "material", "wood"), None).unwrap();
    let reports = ALL.map(|export| exported(export, &project).report);
    let lost = |fields: &str| format!("These fields of its tiles are not carried: {fields}.");
    assert_eq!(
        reports,
        [String::new(), String::new(), lost("`slot`, `health`"), lost("`health`"), lost("`shape`, `slot`, `health`")]
    );
}

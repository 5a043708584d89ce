//! Importing the sample mod.

use loftworks_assets::Severity;
use loftworks_voxel::{Cell, Gait, MarkerKind, Seed, Shape, Slot};

use super::has_note;
use super::sample::{self, BARREL, DOOR, GRASS, HULL, RUBBLE, STEP, WALL, WINDOW, tile, write};
use crate::{Error, import, infer_supports, terrains};

#[test]
fn records_keep_their_chains_blasts_costs_and_heights_after_patches() {
    let (_folder, imported) = sample::imported();
    let get = |record| imported.project.catalogue().tile(&tile(record)).unwrap();
    assert_eq!((get(WALL).health, &get(WALL).destroyed), (Some(70), &Some(tile(RUBBLE))));
    assert_eq!(get(BARREL).explosive.map(|blast| (blast.power, blast.radius)), Some((55, 5)));
    assert_eq!((get(GRASS).walking_cost(), get(STEP).height, get(HULL).slot), (6, 8, Slot::East));
    assert!(imported.project.catalogue().kit().tiles.values().all(|tile| tile.anchored));
    let errors = imported.project.catalogue().check().into_iter().filter(|problem| problem.severity == Severity::Error);
    assert_eq!(errors.collect::<Vec<_>>(), []);
}

#[test]
fn thin_floors_and_walls_survive_and_windows_stay_open() {
    let (_folder, imported) = sample::imported();
    let shape = |record| imported.project.catalogue().tile(&tile(record)).unwrap().shape;
    let wall: Shape = Shape::FULL.voxels().filter(|voxel| voxel.y == 0).collect();
    assert_eq!([GRASS, WALL, WINDOW].map(shape), [Shape::layer(0), wall, wall & !Shape::layer(2)]);
}

#[test]
fn units_use_doors_and_lifts_and_spawn_at_nodes() {
    let (_folder, imported) = sample::imported();
    let mut hut = imported.project.catalogue().section_map("hut", Seed(0)).unwrap();
    let gait = |map: &loftworks_voxel::Map, from: [i32; 3], to: [i32; 3]| {
        map.steps(from.into()).into_iter().find(|step| step.to == to.into()).map(|step| step.gait)
    };
    assert_eq!(gait(&hut, [4, 3, 0], [4, 4, 0]), Some(Gait::Door));
    assert_eq!(gait(&hut, [3, 5, 0], [4, 5, 0]), Some(Gait::Door));
    assert_eq!(gait(&hut, [5, 5, 0], [5, 5, 1]), Some(Gait::Climb));
    assert_eq!((gait(&hut, [4, 4, 0], [5, 4, 0]), gait(&hut, [5, 4, 0], [6, 4, 0])), (Some(Gait::Walk), None));
    let [outside, inside] = [3, 4].map(|y| Cell::new(4, y, 0).point_at(12));
    assert_eq!(hut.trace(outside, inside).unwrap().tile.name, tile(DOOR));
    hut.open_doors(Cell::new(4, 4, 0), loftworks_voxel::Side::North);
    assert!(hut.trace(outside, inside).is_none());
    assert_eq!(gait(&hut, [4, 3, 0], [4, 4, 0]), Some(Gait::Walk));
    let markers: Vec<_> = hut.markers.iter().map(|marker| (marker.kind, marker.cell)).collect();
    assert_eq!(markers, [0, 1].map(|z| (MarkerKind::Spawn, Cell::new(4, 5, z))));
}

#[test]
fn its_script_or_the_built_in_one_makes_maps_with_a_landing_zone() {
    let folder = sample::folder();
    for (terrain, huts) in [("YARD", 12..25), ("BARE", 0..1)] {
        let imported = import(&[folder.path()], terrain).unwrap();
        let map = imported.project.location(terrain).unwrap().generate(Seed(1)).unwrap();
        assert!(huts.contains(&map.layout.iter().filter(|placement| placement.section == "hut").count()));
        assert!(map.markers.iter().filter(|marker| marker.kind == MarkerKind::Landing).count() >= 8);
        assert_eq!(has_note(&imported.notes, "stand-in", "map script DEFAULT"), terrain == "BARE");
    }
}

#[test]
fn every_quirk_and_stand_in_is_reported() {
    let (_folder, imported) = sample::imported();
    let expected = [
        ("stand-in", "BLANKS.MCD"),
        ("stand-in", "PALETTES.DAT"),
        ("past the terrain's last record", "hut"),
        ("nodes outside the block", "hut"),
        ("past the set's end", "YARD_006"),
        ("have no effect here", "music"),
    ];
    for (words, item) in expected {
        assert!(has_note(&imported.notes, words, item), "{words}: {item} in {:#?}", imported.notes);
    }
}

#[test]
fn every_missing_file_is_named_and_an_earlier_folder_can_supply_it() {
    let folder = sample::folder();
    let game = tempfile::tempdir().unwrap();
    let message = import(&[folder.path()], "PARTIAL").unwrap_err().to_string();
    for file in ["ROADS.MCD", "ROADS.PCK", "ROADS.TAB", "STREET.MAP", "STREET.RMP", "the original game's folder"] {
        assert!(message.contains(file), "{message}");
    }
    let ready = |folders: &[&std::path::Path]| {
        terrains(folders).unwrap().iter().map(|one| (one.name.clone(), one.is_ready())).collect::<Vec<_>>()
    };
    assert_eq!(ready(&[folder.path()]), [("BARE".into(), true), ("YARD".into(), true), ("PARTIAL".into(), false)]);
    let copies = [
        ("TERRAIN/YARD.mcd", "terrain/roads.mcd"),
        ("TERRAIN/yard.PCK", "terrain/roads.pck"),
        ("TERRAIN/YARD.TAB", "terrain/roads.tab"),
        ("maps/flat.map", "MAPS/STREET.MAP"),
        ("ROUTES/FLAT.RMP", "ROUTES/STREET.RMP"),
    ];
    for (from, to) in copies {
        write(game.path(), to, std::fs::read(folder.path().join(from)).unwrap());
    }
    write(game.path(), "MAPS/HUT.MAP", "overlaid, and never read");
    assert!(["PARTIAL", "YARD"].iter().all(|terrain| import(&[game.path(), folder.path()], terrain).is_ok()));
    assert!(import(&[folder.path(), game.path()], "YARD").unwrap_err().to_string().contains("HUT.MAP"));
    assert!(import(&[folder.path()], "YRAD").unwrap_err().to_string().contains("did you mean `YARD`"));
}

#[test]
fn a_problem_elsewhere_stops_only_the_terrain_that_has_it() {
    let folder = sample::folder();
    let broken = "  - name: BROKEN\n    mapBlocks: [{ name: A\n  - name: BARE";
    write(folder.path(), "Ruleset/yard.rul", sample::RULESET.replace("  - name: BARE", broken));
    write(folder.path(), "Ruleset/items.rul", "items:\n\t- type: [unclosed\n");
    let imported = import(&[folder.path()], "YARD").unwrap();
    assert!(has_note(&imported.notes, "cannot be read", "yard.rul"), "{:?}", imported.notes);
    assert!(matches!(import(&[folder.path()], "BROKEN"), Err(Error::Ruleset(problem)) if problem.line >= 9));
}

#[test]
fn a_merge_key_brings_in_the_keys_that_an_entry_lacks() {
    let folder = sample::folder();
    let merged = sample::RULESET.replace("  - name: YARD", "  - &yard\n    name: YARD");
    write(
        folder.path(),
        "Ruleset/yard.rul",
        merged.replace("  - name: BARE", "  - { <<: *yard, name: COPY }\n  - name: BARE"),
    );
    let copy = import(&[folder.path()], "COPY").unwrap();
    assert_eq!(copy.project.catalogue().sections().collect::<Vec<_>>(), ["FLAT", "hut"]);
}

#[test]
fn an_alias_with_no_anchor_is_reported_at_its_own_line() {
    let folder = sample::folder();
    write(folder.path(), "Ruleset/yard.rul", sample::RULESET.replace("[*flat]", "[*falt]"));
    let Err(Error::Ruleset(problem)) = import(&[folder.path()], "BARE") else { panic!("BARE needs the alias") };
    assert_eq!((problem.line, problem.cause.contains("`*falt`")), (11, true), "{problem}");
}

#[test]
fn no_name_in_a_ruleset_leads_out_of_the_folders() {
    let folder = sample::folder();
    for name in ["../../secret", "/etc/secret", "C:secret", "..\\secret", "a/../../secret"] {
        write(folder.path(), "Ruleset/yard.rul", sample::RULESET.replace("name: hut", &format!("name: '{name}'")));
        assert!(
            import(&[folder.path()], "YARD").unwrap_err().to_string().contains("inside the mod's folder"),
            "{name}"
        );
    }
    write(folder.path(), "Ruleset/yard.rul", sample::RULESET.replace("name: BARE", "name: '../up: \"x\"'"));
    let imported = import(&[folder.path()], "../up: \"x\"").unwrap();
    let made = super::exported(&imported.project, &imported.location);
    assert!(
        imported
            .project
            .files()
            .map(String::as_str)
            .chain(made.files().map(|(name, _)| name))
            .all(|file| !file.contains(".."))
    );
}

#[test]
fn inferred_supports_hold_everything_up_until_it_is_shot_away() {
    let (_folder, mut imported) = sample::imported();
    let supports = infer_supports(&imported.project).unwrap();
    assert_eq!(supports.anchored, [""; 0]);
    imported.project.apply(&supports.edit, None).unwrap();
    let mut hut = imported.project.catalogue().section_map("hut", Seed(0)).unwrap();
    assert_eq!(hut.floating(), []);
    let walls: Vec<_> = hut.parts().map(|(place, _)| place).filter(|place| place.slot.side().is_some()).collect();
    let mut impact = hut.impact();
    for wall in walls {
        impact = impact.remove(wall);
    }
    impact.finish();
    assert!(hut.parts().all(|(place, _)| place.cell.z == 0));
    assert_eq!(infer_supports(&imported.project).unwrap().freed, 0);
}

//! Rules of the game's own loader and generator that an import or an export must keep.

use loftworks_assets::{Edit, Kind, Project};
use loftworks_voxel::Cell;

use super::sample::{self, BARREL, STEP, WALL, tile};
use super::{differences, exported, has_note};
use crate::formats::PackedSprites;
use crate::{Imported, Mod, import};

fn with_rules(change: impl Fn(&str) -> String) -> Imported {
    let folder = sample::folder();
    sample::write(folder.path(), "Ruleset/yard.rul", change(sample::RULESET));
    import(&[folder.path()], "YARD").unwrap()
}

fn rules(made: &Mod) -> &str {
    str::from_utf8(made.files().find(|(name, _)| name.ends_with(".rul")).unwrap().1).unwrap()
}

#[test]
fn sound_numbers_are_not_copied_into_another_mod() {
    let imported = with_rules(|rules| rules.replace("music: [GMTACTIC]", "ambience: 1203"));
    assert!(!rules(&exported(&imported.project, "YARD")).contains("ambience"));
}

#[test]
fn the_table_of_a_single_sprite_has_four_bytes() {
    let mut sprites = PackedSprites::default();
    sprites.add(&PackedSprites::BLANK);
    assert_eq!(sprites.bytes()[1], [0; 4]);
}

#[test]
fn an_edited_script_takes_its_place_in_the_list_that_wins_and_a_tunnel_has_data() {
    let mut project = with_rules(|rules| rules.replace("script: YARD", "mapScripts: [YARD, OTHER]")).project;
    let path = ["script", "3"].map(String::from).into();
    let tunnel = toml::from_str("type = 'dig_tunnel'\ndirection = 'both'").unwrap();
    project.apply(&Edit::Set { subject: Kind::Location.named("YARD"), path, value: Some(tunnel) }, None).unwrap();
    let made = exported(&project, "YARD");
    assert!(
        rules(&made).contains("- YARD_SCRIPT\n      - OTHER") && rules(&made).contains("tunnelData"),
        "{}",
        rules(&made)
    );
}

#[test]
fn a_tagged_list_of_blocks_replaces_and_an_empty_list_of_groups_is_no_group() {
    let later = "  - name: YARD\r\n    mapBlocks: !add [{ name: hut, groups: [] }, { name: FLAT, groups: [0, 1] }]\r\nmapScripts:";
    let project = with_rules(|rules| rules.replace("mapScripts:", later)).project;
    let map = project.location("YARD").unwrap().generate(loftworks_voxel::Seed(1)).unwrap();
    assert_eq!(project.catalogue().written_location("YARD").unwrap().table.len(), 2);
    assert!(map.layout.iter().all(|placement| placement.section == "FLAT"));
}

#[test]
fn a_level_of_a_stack_needs_a_type_and_may_have_no_height() {
    let stacked = "executions: 12, verticalLevels: [{ type: ground, size: [2, 2, 0] }, { blocks: 1 }] }";
    let project = with_rules(|rules| rules.replace("executions: 12 }", stacked)).project;
    let levels = &project.catalogue().written_location("YARD").unwrap().script[1].vertical_levels;
    assert_eq!(levels.iter().map(|level| (level.size, level.height)).collect::<Vec<_>>(), [(None, Some(0))]);
}

#[test]
fn a_lift_on_a_wall_is_a_ladder_and_a_diagonal_wall_bars_by_its_cost_in_all_but_the_first_edition() {
    let folder = sample::folder();
    let mut records = std::fs::read(folder.path().join("TERRAIN/YARD.mcd")).unwrap();
    for (record, offset, value) in [(WALL, 34, 1), (STEP, 33, 2), (BARREL, 33, 2)] {
        records[usize::from(record) * 62 + offset] = value;
    }
    sample::write(folder.path(), "TERRAIN/YARD.mcd", records);
    let project = import(&[folder.path()], "YARD").unwrap().project;
    let get = |record| project.catalogue().tile(&tile(record)).unwrap();
    assert_eq!((get(WALL).ladder, get(STEP).is_passable(), get(BARREL).is_passable()), (true, true, false));

    let files = project.files().filter(|file| !file.ends_with("import.lock"));
    let mut first = Project::from_files(files.map(|file| (file.as_str(), project.bytes(file).unwrap()))).unwrap();
    for (record, key) in [(WALL, "ladder"), (STEP, "passable")] {
        first.apply(&Edit::set(Kind::Tile.named(tile(record)), key, false), None).unwrap();
    }
    for project in [&project, &first] {
        assert!(differences(&exported(project, "YARD"), folder.path()).is_empty());
    }
}

#[test]
fn a_high_location_begins_with_a_resize_lays_the_ufo_first_and_keeps_its_ladders() {
    let made = exported(&Project::bundled(), "city");
    let kinds: Vec<&str> = rules(&made).lines().filter_map(|line| line.strip_prefix("      - type: ")).collect();
    assert_eq!(kinds[..3], ["resize", "addUFO", "addCraft"]);
    let out = tempfile::tempdir().unwrap();
    made.write(out.path()).unwrap();
    let again = import(&[out.path()], "CITY").unwrap().project;
    // Its ladder passes two hatches, one over the other.
    let station = again.catalogue().sections().find(|name| name.ends_with("FIRE_STATION")).unwrap();
    let map = again.catalogue().section_map(station, loftworks_voxel::Seed(0)).unwrap();
    let ground = map.connected(Cell::new(0, 9, 0));
    assert!(map.markers.iter().any(|marker| marker.cell.z > 1));
    assert!(map.markers.iter().all(|marker| ground.contains(marker.cell)));
}

#[test]
fn a_location_of_tunnels_goes_out_as_whole_layouts_in_which_every_spawn_can_be_reached() {
    let out = tempfile::tempdir().unwrap();
    exported(&Project::bundled(), "hive").write(out.path()).unwrap();
    let hive = import(&[out.path()], "HIVE").unwrap().project.location("HIVE").unwrap();
    let mut layouts = std::collections::BTreeSet::new();
    for seed in 0..8 {
        let map = hive.generate(loftworks_voxel::Seed(seed)).unwrap();
        let ground = map.connected(map.markers[0].cell);
        assert!(map.markers.iter().all(|marker| ground.contains(marker.cell)), "seed {seed}");
        layouts.insert(map.layout[0].section.clone());
    }
    assert!(layouts.len() > 1);
}

#[test]
fn a_name_that_the_game_has_is_reported() {
    let mut project = super::field_changes::sample_project();
    project.apply(&Edit::Rename { subject: Kind::Location.named("park"), name: "forest".into() }, None).unwrap();
    assert!(has_note(&exported(&project, "forest").notes, "replaces the blocks", "FOREST"));
}

#[test]
fn a_script_that_leaves_a_hole_is_reported() {
    let mut project =
        with_rules(|rules| rules.replace("type: fillArea", "{ type: fillArea, groups: 9 }").replace("12", "0")).project;
    project.apply(&Edit::set(Kind::Location.named("YARD"), "size", vec![50, 50]), None).unwrap();
    let notes = exported(&project, "YARD").notes;
    assert!(notes.iter().any(|note| note.message.starts_with("the script fails on")), "{notes:?}");
}

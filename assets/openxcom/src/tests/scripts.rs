//! Scripts fail where the game's do, and go on naming the same blocks through edits.

use loftworks_assets::Project;
use loftworks_mapgen::Action;
use loftworks_voxel::{Cell, Seed, Slot};

use super::has_note;
use super::into_mod::{commented, save, set};
use super::sample::{self, RUBBLE, WALL};
use crate::import::import_selection;
use crate::{Selection, changes, import};

fn mission(commands: &str, more: &str) -> Project {
    let folder = commented("\n");
    let rules = format!(
        "mapScripts: [{{ type: OWN, commands: [{commands}, {{ type: fillArea }}] }}]
alienDeployments: [{{ type: STR_OWN, width: 20, length: 10, height: 4, script: OWN, terrains: [YARD] }}]\n{more}"
    );
    sample::write(folder.path(), "Ruleset/own.rul", rules);
    import_selection(&[folder.path()], &Selection::deployment("STR_OWN")).unwrap().project
}

#[test]
fn a_road_with_no_pieces_and_a_craft_with_no_room_are_errors_unless_the_craft_has_a_label() {
    let failure = |commands| {
        mission(commands, "").location("STR_OWN").unwrap().generate(Seed(0)).err().map(|failure| failure.to_string())
    };
    assert!(failure("{ type: addLine, direction: V }").unwrap().contains("no section of one module in group 3"));
    assert!(failure("{ type: addCraft }").unwrap().contains("no room"));
    assert_eq!(failure("{ type: addCraft, label: 1 }"), None);
}

#[test]
fn a_vessel_is_drawn_from_group_0_and_a_tunnel_is_cut_with_its_own_terrains_sets() {
    let more = "ufos: [{ type: TWO, battlescapeTerrainData: { name: TWO, mapDataSets: [BLANKS, YARD], mapBlocks: [{ name: hut, groups: 2 }, { name: FLAT }] } }]
terrains: [{ name: OTHER, mapDataSets: [YARD], mapBlocks: [{ name: FLAT }] }]";
    let tunnel = "{ type: digTunnel, direction: H, terrain: OTHER, tunnelData: { MCDReplacements: [{ type: floor, set: 0, entry: 8 }] } }";
    let project =
        mission(&format!("{{ type: addUFO, UFOName: TWO }}, {{ type: fillArea, blocks: 0 }}, {tunnel}"), more);
    for seed in 0..8 {
        let map = project.location("STR_OWN").unwrap().generate(Seed(seed)).unwrap();
        assert!(map.layout.iter().all(|placement| placement.section == "FLAT"));
    }
    assert_eq!(
        project.catalogue().written_location("STR_OWN").unwrap().script[2].tile_names().collect::<Vec<_>>(),
        ["YARD_008"]
    );
}

#[test]
fn a_big_wall_bars_by_the_slot_that_it_is_in() {
    let folder = sample::folder();
    let mut records = std::fs::read(folder.path().join("TERRAIN/YARD.mcd")).unwrap();
    // A floor's record that bars the north, and an impassable object that bars the west.
    for (record, offset, value) in [(RUBBLE, 53, 0), (RUBBLE, 33, 5), (WALL, 53, 3), (WALL, 33, 4)] {
        records[usize::from(record) * 62 + offset] = value;
    }
    sample::write(folder.path(), "TERRAIN/YARD.mcd", records);
    let mut flat = crate::formats::Block::read(&std::fs::read(folder.path().join("maps/flat.map")).unwrap()).unwrap();
    flat.set(Cell::new(2, 2, 0).at(Slot::Object), RUBBLE + 2);
    flat.set(Cell::new(6, 2, 0).at(Slot::North), WALL + 2);
    sample::write(folder.path(), "maps/flat.map", flat.bytes());
    let map = import(&[folder.path()], "YARD").unwrap().project.catalogue().section_map("FLAT", Seed(0)).unwrap();
    let can_step =
        |[x, y]: [i32; 2], to: [i32; 2]| map.steps(Cell::new(x, y, 0)).iter().any(|step| [step.to.x, step.to.y] == to);
    assert_eq!([can_step([2, 1], [2, 2]), can_step([6, 1], [6, 2]), can_step([5, 2], [6, 2])], [false, false, true]);
}

#[test]
fn commands_are_moved_and_their_blocks_follow_the_table() {
    let (_folder, mut imported) = sample::imported();
    let project = &mut imported.project;
    let script = |project: &Project| project.catalogue().written_location("YARD").unwrap().script.clone();
    project.apply(&project.plan_toggled_block("YARD", 1, 0).unwrap(), None).unwrap();
    set(project, "YARD", &["script", "1", "freqs"], vec![7, 2]);
    project.apply(&project.plan_moved_command("YARD", 1, 0).unwrap(), None).unwrap();
    assert_eq!(
        script(project).iter().map(|command| command.action).collect::<Vec<_>>(),
        [Action::AddBlock, Action::AddCraft, Action::FillArea]
    );
    for (row, blocks, freqs, chance) in [(0, vec![0], vec![7], 100), (0, vec![], vec![], 0)] {
        project.apply(&project.plan_removed_rows("YARD", &[row]).unwrap(), None).unwrap();
        let command = script(project).remove(0);
        assert_eq!((command.blocks, command.freqs, command.chance), (blocks, freqs, chance));
    }
}

#[test]
fn an_edited_script_takes_no_name_that_the_mod_has() {
    let folder = commented("\n");
    let rules = "terrains:
  - { name: FOO, script: FOO_SCRIPT, mapDataSets: [BLANKS, YARD], mapBlocks: [{ name: FLAT }] }
  - { name: BAR, script: FOO_SCRIPT, mapDataSets: [BLANKS, YARD], mapBlocks: [{ name: FLAT }] }
  - { name: BAZ, script: FOO_SCRIPT_2, mapDataSets: [BLANKS, YARD], mapBlocks: [{ name: FLAT }] }
mapScripts:
  - { type: FOO_SCRIPT, commands: [{ type: addBlock, executions: 2 }, { type: fillArea }] }
  - { type: FOO_SCRIPT_2, commands: [{ type: addBlock, executions: 3 }, { type: fillArea }] }";
    sample::write(folder.path(), "Ruleset/more.rul", rules);
    let mut project = import(&[folder.path()], "FOO").unwrap().project;
    set(&mut project, "FOO", &["script", "0", "executions"], 4);
    save(&project, "FOO", &folder);
    let executions = |terrain: &str| {
        let project = import(&[folder.path()], terrain).unwrap().project;
        project.catalogue().written_location(terrain).unwrap().script[0].executions
    };
    assert_eq!(["FOO", "BAR", "BAZ"].map(executions), [4, 2, 3]);
}

#[test]
fn removing_a_block_names_the_other_scripts_that_count_on_its_position() {
    let folder = commented("\n");
    let rules = "alienDeployments:
  - { type: STR_ON_IT, width: 20, length: 20, height: 4, script: BY_NUMBER, terrains: [YARD] }
  - { type: STR_ELSEWHERE, width: 20, length: 20, height: 4, script: UNRELATED, terrains: [BARE] }
mapScripts:
  - { type: BY_NUMBER, commands: [{ type: fillArea, blocks: 1 }] }
  - { type: UNRELATED, commands: [{ type: fillArea, blocks: 0 }] }
  - { type: BORROWING, commands: [{ type: fillArea, terrain: YARD, blocks: [0, 1] }] }";
    sample::write(folder.path(), "Ruleset/more.rul", rules);
    let mut project = import(&[folder.path()], "YARD").unwrap().project;
    let notes = |project: &Project| changes(project, "YARD", folder.path()).unwrap().notes;
    project.apply(&project.plan_removed_rows("YARD", &[0]).unwrap(), None).unwrap();
    assert_eq!(notes(&project)[0].items, ["BORROWING", "BY_NUMBER"]);
    assert!(has_note(&notes(&project), "YARD from number 0 on have moved", "BY_NUMBER"));
    save(&project, "YARD", &folder);
    assert!(!has_note(&notes(&project), "have moved", "BY_NUMBER"));
}

//! A project that is saved into its mod, and then goes on: with undo, deletions, renames and more terrains.

use loftworks_assets::{Edit, Kind, Project, TileTemplate};
use tempfile::TempDir;

use super::into_mod::{add_shed, commented, put, save, set};
use super::records::with_a_later_set;
use super::sample::{self, BARREL, tile};
use super::whole_mod::opened;
use super::{has_note, read};
use crate::{Error, OpenMod, Records, Selection, changes, import};

fn project_of(folder: &TempDir, selections: &[Selection]) -> Project {
    opened(&OpenMod::read(&[folder.path()]).unwrap(), selections)
}

/// Reads the mod as it is now.
fn open_more(project: &mut Project, folder: &TempDir, selection: &Selection) -> Result<(), Error> {
    let opening = OpenMod::read(&[folder.path()])?.plan_opening(project, selection)?;
    project.apply(&opening.edit, None)?;
    Ok(())
}

fn refusal(project: &Project, location: &str, folder: &TempDir) -> String {
    changes(project, location, folder.path()).unwrap_err().to_string()
}

fn executions(folder: &TempDir, terrain: &str, command: usize) -> u32 {
    let project = import(&[folder.path()], terrain).unwrap().project;
    project.catalogue().written_location(terrain).unwrap().script[command].executions
}

#[test]
fn what_a_save_added_keeps_its_names_when_more_is_opened() {
    let folder = commented("\n");
    let mut project = project_of(&folder, &[Selection::terrain("BARE")]);
    add_shed(&mut project, "BARE", "1");
    set(&mut project, "BARE", &["script", "1", "executions"], 2);
    let saved = save(&project, "BARE", &folder);
    for new in ["maps/SHED.MAP", "TERRAIN/BARE_TILES.MCD", "Ruleset/BARE_SCRIPT_mapScripts.rul"] {
        assert!(saved.iter().any(|name| name == new), "{saved:?}");
    }
    open_more(&mut project, &folder, &Selection::vessel("SAUCER")).unwrap();
    assert_eq!(save(&project, "BARE", &folder), [""; 0]);
}

#[test]
fn a_set_that_a_save_made_stays_as_it_is_once_another_terrain_has_it() {
    let folder = commented("\n");
    let mut project = project_of(&folder, &["YARD", "TWIN"].map(Selection::terrain));
    add_shed(&mut project, "YARD", "2");
    save(&project, "YARD", &folder);
    let chest = read(folder.path(), "YARD").sets["YARD_TILES"].records.clone();
    let added = OpenMod::read(&[folder.path()]).unwrap().plan_added_set(&project, "TWIN", "YARD_TILES").unwrap();
    let anvil = Edit::NewTile { name: "anvil".into(), template: TileTemplate::Block, colour: [9; 3] };
    project.apply(&Edit::Many(String::new(), vec![added, anvil]), None).unwrap();
    put(&mut project, "hut", "anvil");
    save(&project, "YARD", &folder);
    assert_eq!(read(folder.path(), "TWIN").sets["YARD_TILES"].records, chest);
}

#[test]
fn blocks_that_a_save_renumbered_are_not_read_by_the_set_as_it_was() {
    let folder = with_a_later_set();
    let source = OpenMod::read(&[folder.path()]).unwrap();
    let mut project = opened(&source, &[Selection::terrain("YARD")]);
    let (edit, _) = Records::of(&project).unwrap().plan_added_tile(&project, &source, &tile(BARREL), "YARD").unwrap();
    project.apply(&edit, None).unwrap();
    save(&project, "YARD", &folder);
    project.undo();
    let long = Selection::terrain("LONG");
    let error = open_more(&mut project, &folder, &long).unwrap_err().to_string();
    assert!(error.contains("the blocks of LONG would be misread"), "{error}");
    crate::restore(folder.path()).unwrap();
    open_more(&mut project, &folder, &long).unwrap();
}

#[test]
fn a_set_of_the_game_does_not_grow_under_a_terrain_of_the_game_that_is_not_saved() {
    let game = with_a_later_set();
    let own = tempfile::tempdir().unwrap();
    sample::write(own.path(), "Ruleset/own.rul", "terrains: [{ name: LONG, music: [OWN] }, { name: YARD }]");
    let source = OpenMod::read(&[game.path(), own.path()]).unwrap();
    let mut project = opened(&source, &[Selection::terrain("YARD")]);
    let (edit, _) = Records::of(&project).unwrap().plan_added_tile(&project, &source, &tile(BARREL), "YARD").unwrap();
    project.apply(&edit, None).unwrap();
    assert!(changes(&project, "YARD", own.path()).unwrap().files().any(|(name, _)| name == "MAPS/PIPED.MAP"));
    project.apply(&Edit::Delete(Kind::Location.named("LONG")), None).unwrap();
    assert!(refusal(&project, "YARD", &own).contains("renumbers the blocks of LONG"));
}

#[test]
fn a_shared_block_changes_size_only_with_every_terrain_that_lists_it() {
    let folder = commented("\n");
    let mut project = project_of(&folder, &[Selection::terrain("YARD")]);
    let mut flat = (*project.catalogue().kit().sections["FLAT"]).clone();
    flat.size = [20, 10];
    project.apply(&Edit::Section(flat.into()), None).unwrap();
    let error = refusal(&project, "YARD", &folder);
    assert!(error.contains("the game would refuse it in BARE, TWIN"), "{error}");
    for terrain in ["BARE", "TWIN"] {
        open_more(&mut project, &folder, &Selection::terrain(terrain)).unwrap();
    }
    save(&project, "YARD", &folder);
    assert_eq!(
        ["YARD", "BARE", "TWIN"].map(|terrain| read(folder.path(), terrain).own().blocks[0].size),
        [[20, 10]; 3]
    );
}

#[test]
fn a_location_that_takes_the_name_of_a_deleted_one_is_saved_into_its_own_terrain() {
    let folder = commented("\n");
    let mut project = project_of(&folder, &["BARE", "YARD"].map(Selection::terrain));
    project.apply(&Edit::Delete(Kind::Location.named("BARE")), None).unwrap();
    project.apply(&Edit::Rename { subject: Kind::Location.named("YARD"), name: "BARE".into() }, None).unwrap();
    assert_eq!(crate::opened_locations(&project), [("BARE".to_owned(), Selection::terrain("YARD"))]);
    assert_eq!(save(&project, "BARE", &folder), [""; 0]);
    project.apply(&Edit::Rename { subject: Kind::Location.named("BARE"), name: "farm".into() }, None).unwrap();
    assert_eq!(crate::opened_locations(&project), [("farm".to_owned(), Selection::terrain("YARD"))]);
}

#[test]
fn a_script_that_a_save_gave_a_terrain_is_taken_back_and_the_report_says_so() {
    let folder = commented("\n");
    let usual = executions(&folder, "BARE", 1);
    let mut project = project_of(&folder, &[Selection::terrain("BARE")]);
    set(&mut project, "BARE", &["script", "1", "executions"], 2);
    put(&mut project, "FLAT", &tile(BARREL));
    save(&project, "BARE", &folder);
    project.undo();
    project.undo();
    let notes = changes(&project, "BARE", folder.path()).unwrap().notes;
    assert!(["maps/flat.map", "`script` of BARE"].iter().all(|item| has_note(&notes, "go back to", item)), "{notes:?}");
    save(&project, "BARE", &folder);
    assert_eq!((executions(&folder, "BARE", 1), save(&project, "BARE", &folder)), (usual, vec![]));
}

#[test]
fn terrains_that_saves_took_off_a_shared_script_do_not_come_to_edit_it() {
    let folder = commented("\n");
    let rules = "terrains:
  - { name: FOO, script: BOTH, mapDataSets: [BLANKS, YARD], mapBlocks: [{ name: FLAT }] }
  - { name: BAR, script: BOTH, mapDataSets: [BLANKS, YARD], mapBlocks: [{ name: FLAT }] }
mapScripts: [{ type: BOTH, commands: [{ type: addBlock, executions: 2 }, { type: fillArea }] }]
alienDeployments: [{ type: STR_FOO, width: 30, length: 30, height: 4, terrains: [FOO] }]";
    sample::write(folder.path(), "Ruleset/more.rul", rules);
    let mut project = project_of(&folder, &["FOO", "BAR"].map(Selection::terrain));
    set(&mut project, "FOO", &["script", "0", "executions"], 3);
    set(&mut project, "BAR", &["script", "0", "executions"], 4);
    save(&project, "FOO", &folder);
    open_more(&mut project, &folder, &Selection::deployment("STR_FOO")).unwrap();
    assert_eq!(save(&project, "FOO", &folder), [""; 0]);
    assert_eq!(["FOO", "BAR"].map(|terrain| executions(&folder, terrain, 0)), [3, 4]);
}

#[test]
fn a_script_is_not_saved_with_block_numbers_that_another_location_has_moved() {
    let folder = commented("\n");
    let mut project = project_of(&folder, &[Selection::terrain("YARD"), Selection::deployment("STR_RAID")]);
    project.apply(&project.plan_removed_rows("YARD", &[0]).unwrap(), None).unwrap();
    project.apply(&project.plan_toggled_block("STR_RAID", 1, 1).unwrap(), None).unwrap();
    assert!(refusal(&project, "YARD", &folder).contains("which `YARD` has changed"));
    project.apply(&project.plan_removed_rows("STR_RAID", &[0]).unwrap(), None).unwrap();
    save(&project, "YARD", &folder);
    assert_eq!(read(folder.path(), "YARD").own().blocks.len(), 1);
}

#[test]
fn removing_a_block_of_a_terrain_that_is_opened_as_blocks_leaves_its_script() {
    let folder = commented("\n");
    let rules = "terrains:
  - { name: PIECES, mapDataSets: [BLANKS, YARD], mapBlocks: [{ name: hut, groups: 7 }, { name: FLAT, groups: 7 }] }";
    sample::write(folder.path(), "Ruleset/more.rul", rules);
    let mut project = project_of(&folder, &[Selection::terrain("PIECES")]);
    project.apply(&project.plan_removed_rows("PIECES", &[0]).unwrap(), None).unwrap();
    assert_eq!(save(&project, "PIECES", &folder), ["Ruleset/more.rul"]);
    assert_eq!(read(folder.path(), "PIECES").own().scripts().unwrap(), ["DEFAULT"]);
    set(&mut project, "PIECES", &["script", "0", "executions"], 25);
    save(&project, "PIECES", &folder);
    assert_eq!(read(folder.path(), "PIECES").own().scripts().unwrap(), ["PIECES_SCRIPT"]);
}

#[test]
fn a_mission_that_is_opened_after_its_terrain_has_changed_in_the_mod_says_so() {
    let folder = commented("\n");
    let rules =
        "alienDeployments: [{ type: STR_HUTS, width: 20, length: 20, height: 4, script: HUTS, terrains: [YARD] }]
mapScripts: [{ type: HUTS, commands: [{ type: fillArea, blocks: 1 }] }]";
    sample::write(folder.path(), "Ruleset/more.rul", rules);
    let mut project = project_of(&folder, &[Selection::terrain("YARD")]);
    let is_in_doubt = |project: &Project| {
        let opening =
            OpenMod::read(&[folder.path()]).unwrap().plan_opening(project, &Selection::deployment("STR_HUTS"));
        has_note(&opening.unwrap().notes, "as they were first imported", "YARD in `terrains`")
    };
    assert!(!is_in_doubt(&project));
    project.apply(&project.plan_removed_rows("YARD", &[0]).unwrap(), None).unwrap();
    save(&project, "YARD", &folder);
    assert!(is_in_doubt(&project));
}

#[test]
fn a_missions_table_is_its_terrains_and_deleting_the_mission_names_the_script_that_it_leaves() {
    let folder = commented("\n");
    let mut project = project_of(&folder, &[Selection::terrain("YARD"), Selection::deployment("STR_RAID")]);
    let notes = |project: &Project| changes(project, "YARD", folder.path()).unwrap().notes;
    add_shed(&mut project, "STR_RAID", "3");
    project.apply(&project.plan_toggled_block("STR_RAID", 1, 2).unwrap(), None).unwrap();
    assert!(has_note(&notes(&project), "the list of blocks is the terrain's", "YARD"));
    save(&project, "YARD", &folder);

    set(&mut project, "YARD", &["table", "1", "groups"], vec![5]);
    assert!(refusal(&project, "YARD", &folder).contains("Only one of their tables has SHED"));
    project.undo();
    project.apply(&Edit::Delete(Kind::Location.named("STR_RAID")), None).unwrap();
    assert!(has_note(&notes(&project), "from number 2 on have moved", "RAID"));
    assert!(has_note(&notes(&project), "has them no more", "maps/SHED.MAP"));
}

#[test]
fn a_new_tile_in_a_shared_block_names_the_terrains_that_lack_it() {
    let folder = commented("\n");
    let mut project = project_of(&folder, &[Selection::terrain("YARD")]);
    let is_warned = |project: &Project| {
        has_note(&changes(project, "YARD", folder.path()).unwrap().notes, "It has new tiles", "TWIN")
    };
    add_shed(&mut project, "YARD", "2");
    put(&mut project, "FLAT", &tile(BARREL));
    assert!(!is_warned(&project));
    put(&mut project, "FLAT", "chest");
    assert!(is_warned(&project));
}

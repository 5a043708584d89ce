//! Saving into the mod that a project came from, and taking that back.

use std::collections::BTreeMap;
use std::path::Path;

use loftworks_assets::{Edit, Kind, Project, TileTemplate, Value, write_together};
use loftworks_mapgen::{Choice, Section};
use loftworks_voxel::{Cell, Slot};
use tempfile::TempDir;

use super::sample::{self, BARREL, GRASS, WALL, tile};
use super::{assert_loads, exported, has_note};
use crate::import::import_selection;
use crate::{Selection, changes, import, restore};

const RULES: &str = "# Ours.
terrains:
  - name: YARD   # the first
    script: YARD
    mapDataSets:
      - BLANKS
      # The grass and the hut.
      - YARD
    mapBlocks:
    - &flat
      name: FLAT
      groups: [0, 1]   # craft land here
    - name: hut   # with a lift
      groups: 0

  # It shares the flat.
  - name: BARE
    mapDataSets: &sets [BLANKS, YARD]
    mapBlocks: &blocks
      - *flat
  - name: TWIN
    mapDataSets: *sets
    mapBlocks: *blocks
mapScripts:
  - type: YARD
    commands:
      - type: addCraft
      - type: addBlock   # huts
        blocks: 1
        executions: 12   # plenty
      - type: fillArea
  - type: RAID
    commands: [{ type: addUFO }, { type: fillArea }]
ufos:
  - type: SAUCER
    battlescapeTerrainData: { name: DISC, mapDataSets: [BLANKS, YARD], mapBlocks: [{ name: hut }] }
alienDeployments:
  - type: STR_RAID
    width: 30   # narrow
    length: 40
    height: 6
    script: RAID
    customUfo: SAUCER
    terrains: [YARD]";

pub(super) fn commented(line_end: &str) -> TempDir {
    let folder = sample::folder();
    sample::write(folder.path(), "Ruleset/yard.rul", RULES.replace('\n', line_end));
    folder
}

pub(super) fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(|entry| (entry.path().display().to_string(), std::fs::read(entry.path()).unwrap())).collect()
}

pub(super) fn rules(folder: &TempDir) -> String {
    std::fs::read_to_string(folder.path().join("Ruleset/yard.rul")).unwrap()
}

pub(super) fn set(project: &mut Project, location: &str, path: &[&str], value: impl Into<Value>) {
    let path = path.iter().map(|&key| key.to_owned()).collect();
    project
        .apply(&Edit::Set { subject: Kind::Location.named(location), path, value: Some(value.into()) }, None)
        .unwrap();
}

pub(super) fn put(project: &mut Project, section: &str, tile: &str) {
    let mut section = (*project.catalogue().kit().sections[section]).clone();
    section.put(Cell::new(2, 0, 0).at(Slot::Object), Choice::tile(tile));
    project.apply(&Edit::Section(section.into()), None).unwrap();
}

/// A block with a tile of its own, as the row at a position.
pub(super) fn add_shed(project: &mut Project, location: &str, row: &str) {
    let mut shed = Section::new("shed", [10, 10]);
    shed.ground = Some(tile(GRASS));
    let chest = Edit::NewTile { name: "chest".into(), template: TileTemplate::Block, colour: [150, 110, 60] };
    project.apply(&Edit::Many("Shed".into(), vec![chest, Edit::AddSection(shed.into())]), None).unwrap();
    put(project, "shed", "chest");
    set(project, location, &["table", row], toml::Table::from_iter([("section".to_owned(), "shed".into())]));
}

pub(super) fn save(project: &Project, location: &str, folder: &TempDir) -> Vec<String> {
    let changes = changes(project, location, folder.path()).unwrap();
    changes.write().unwrap();
    changes.files().map(|(name, _)| name.to_owned()).collect()
}

#[test]
fn only_what_changed_is_written_and_each_save_can_be_taken_back() {
    let folder = commented("\n");
    let untouched = contents(folder.path());
    let mut project = import(&[folder.path()], "YARD").unwrap().project;
    assert_eq!((save(&project, "YARD", &folder), contents(folder.path()) == untouched), (vec![], true));

    put(&mut project, "FLAT", &tile(BARREL));
    assert!(has_note(&changes(&project, "YARD", folder.path()).unwrap().notes, "laid by others", "TWIN"));
    assert_eq!(save(&project, "YARD", &folder), ["maps/flat.map"]);
    let once = contents(folder.path());
    project.undo();
    project.apply(&Edit::set(Kind::Tile.named(tile(WALL)), "health", 99), None).unwrap();
    assert_eq!(save(&project, "YARD", &folder), ["TERRAIN/YARD.mcd", "maps/flat.map"]);

    for earlier in [once, untouched] {
        restore(folder.path()).unwrap();
        assert!(contents(folder.path()) == earlier);
    }
    assert!(restore(folder.path()).unwrap_err().to_string().contains("no backup"));
}

#[test]
fn a_ruleset_is_patched_in_place_with_its_comments_anchors_and_line_ends() {
    for line_end in ["\n", "\r\n"] {
        let folder = commented(line_end);
        let mut project = import(&[folder.path()], "YARD").unwrap().project;
        add_shed(&mut project, "YARD", "2");
        set(&mut project, "YARD", &["script", "1", "executions"], 3);
        set(&mut project, "YARD", &["table", "1", "groups"], vec![0, 5]);
        assert!(save(&project, "YARD", &folder).contains(&"maps/SHED.MAP".to_owned()));
        let wanted = RULES
            .replace("      - YARD\n", "      - YARD\n      - YARD_TILES\n")
            .replace("      groups: 0\n", "      groups: [0, 5]\n    - name: SHED\n      width: 10\n      length: 10\n")
            .replace("blocks: 1\n", "blocks: [1]\n")
            .replace("executions: 12", "executions: 3");
        assert_eq!(rules(&folder), wanted.replace('\n', line_end));

        // The second save knows the first.
        set(&mut project, "YARD", &["script", "1", "executions"], 4);
        assert_eq!(save(&project, "YARD", &folder), ["Ruleset/yard.rul"]);
        let again = import(&[folder.path()], "YARD").unwrap().project;
        assert_eq!(again.catalogue().written_location("YARD").unwrap().script[1].executions, 4);
    }
}

#[test]
fn what_shares_an_anchor_or_a_script_with_the_edited_entry_stays_as_it_was() {
    let folder = commented("\n");
    let mut project = import(&[folder.path()], "BARE").unwrap().project;
    add_shed(&mut project, "BARE", "1");
    set(&mut project, "BARE", &["script", "1", "executions"], 2);
    save(&project, "BARE", &folder);
    let opened = |terrain: &str| {
        let project = import(&[folder.path()], terrain).unwrap().project;
        let location = project.catalogue().written_location(terrain).unwrap().clone();
        (location.table.len(), location.script[1].executions)
    };
    assert_eq!([opened("BARE"), opened("TWIN")], [(2, 2), (1, 3)]);
    assert!(rules(&folder).contains("mapBlocks: *blocks"));
}

#[test]
fn a_file_or_an_entry_that_has_changed_since_the_import_is_a_clash() {
    let folder = commented("\n");
    let mut project = import(&[folder.path()], "YARD").unwrap().project;
    put(&mut project, "hut", &tile(BARREL));
    set(&mut project, "YARD", &["script", "1", "executions"], 3);
    // A change elsewhere in the ruleset, or to a file that is not to be written, is none.
    sample::write(folder.path(), "Ruleset/yard.rul", RULES.replace("width: 30", "width: 20"));
    sample::write(folder.path(), "ROUTES/FLAT.RMP", [0; 24]);
    let planned = changes(&project, "YARD", folder.path()).unwrap();
    assert_eq!(planned.files().len(), 2);

    sample::write(folder.path(), "maps/HUT.MAP", [10, 10, 1]);
    sample::write(folder.path(), "Ruleset/yard.rul", RULES.replace("executions: 12", "executions: 7"));
    let before = contents(folder.path());
    assert!(planned.write().unwrap_err().to_string().contains("maps/HUT.MAP"));
    let refusal = changes(&project, "YARD", folder.path()).unwrap_err().to_string();
    assert!(refusal.contains("maps/HUT.MAP") && refusal.contains("`YARD` in Ruleset/yard.rul"), "{refusal}");
    assert!(contents(folder.path()) == before);

    let other = tempfile::tempdir().unwrap();
    assert!(changes(&project, "YARD", other.path()).unwrap_err().to_string().contains("not the mod"));
}

#[test]
fn a_save_of_another_project_is_a_clash_and_a_later_change_stops_a_restore() {
    let folder = commented("\n");
    let homes = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [one, other] = [(0, BARREL), (1, sample::STEP)].map(|(home, record)| {
        let mut project = import(&[folder.path()], "YARD").unwrap().project;
        project.save_as(homes[home].path()).unwrap();
        put(&mut project, "hut", &tile(record));
        project
    });
    save(&one, "YARD", &folder);
    assert!(changes(&other, "YARD", folder.path()).unwrap_err().to_string().contains("maps/HUT.MAP"));
    sample::write(folder.path(), "maps/HUT.MAP", [10, 10, 1]);
    assert!(restore(folder.path()).unwrap_err().to_string().contains("changed since the save"));
}

#[test]
fn stopped_after_any_step_the_mod_loads_and_can_be_restored() {
    for taken in 0.. {
        let folder = commented("\n");
        // The sample's hut is at fault on purpose.
        sample::write(
            folder.path(),
            "Ruleset/yard.rul",
            "terrains:\n  - name: BARE\n    mapDataSets: [BLANKS, YARD]\n    mapBlocks: [{ name: FLAT }]\n",
        );
        let mut records = std::fs::read(folder.path().join("TERRAIN/YARD.mcd")).unwrap();
        records[usize::from(BARREL) * 62 + 44] = 0;
        sample::write(folder.path(), "TERRAIN/YARD.mcd", records);
        let untouched = contents(folder.path());
        let mut project = import(&[folder.path()], "BARE").unwrap().project;
        add_shed(&mut project, "BARE", "1");
        put(&mut project, "FLAT", "chest");
        let steps = changes(&project, "BARE", folder.path()).unwrap().steps().unwrap();
        for (path, bytes) in &steps[..taken] {
            write_together([(path.clone(), Some(&bytes[..]))].into_iter()).unwrap();
        }
        assert_loads(folder.path(), "BARE");
        let _ = restore(folder.path());
        assert!(untouched.iter().all(|(path, bytes)| std::fs::read(path).unwrap() == *bytes), "after {taken} steps");
        if taken == steps.len() {
            break;
        }
    }
}

#[test]
fn a_deployment_gives_its_size_script_and_ufo_and_takes_its_edits() {
    let folder = commented("\n");
    let imported = import_selection(&[folder.path()], &Selection::deployment("STR_RAID")).unwrap();
    let mut project = imported.project;
    let map = project.location("STR_RAID").unwrap().generate(loftworks_voxel::Seed(1)).unwrap();
    assert_eq!((imported.location.as_str(), map.size().width(), map.size().depth()), ("STR_RAID", 30, 40));
    assert!(map.layout.iter().any(|placement| placement.section == "hut" && placement.overlay), "{:?}", map.layout);
    assert_eq!(save(&project, "STR_RAID", &folder), [""; 0]);

    set(&mut project, "STR_RAID", &["size"], vec![50, 40]);
    set(&mut project, "STR_RAID", &["script", "0", "chance"], 50);
    save(&project, "STR_RAID", &folder);
    let text = rules(&folder);
    assert!(
        text.contains("width: 50   # narrow") && text.contains("executionChances: 50") && !text.contains("UFOName"),
        "{text}"
    );
}

#[test]
fn a_vessel_opens_by_itself_and_a_submod_can_hold_only_what_differs() {
    let folder = commented("\n");
    let mut project = import_selection(&[folder.path()], &Selection::vessel("SAUCER")).unwrap().project;
    let map = project.location("SAUCER").unwrap().generate(loftworks_voxel::Seed(1)).unwrap();
    assert_eq!((map.layout.len(), map.layout[0].section.as_str()), (1, "hut"));
    put(&mut project, "hut", &tile(BARREL));
    let made = exported(&project, "SAUCER").only_changes();
    assert_eq!(
        made.files().map(|(name, _)| name).collect::<Vec<_>>(),
        ["MAPS/HUT.MAP", "Ruleset/SAUCER.rul", "metadata.yml"]
    );
    assert!(has_note(&made.notes, "laid by others", "YARD"));
    let missing = import_selection(&[folder.path()], &Selection::vessel("SAUCR")).unwrap_err().to_string();
    assert!(missing.contains("did you mean `SAUCER`"), "{missing}");
}

#[test]
fn a_backup_of_format_1_is_restored_and_none_leads_out_of_the_mod() {
    let folder = tempfile::tempdir().unwrap();
    let frozen = include_str!("../../tests/backup-1.toml");
    sample::write(folder.path(), "MAPS/HUT.MAP", "");
    sample::write(folder.path(), ".loftworks-backups/1/MAPS/HUT.MAP.bak", "old");
    sample::write(folder.path(), ".loftworks-backups/1/backup.toml", frozen.replace("MAPS/", "../"));
    assert!(restore(folder.path()).unwrap_err().to_string().contains("inside the mod's folder"));
    sample::write(folder.path(), ".loftworks-backups/1/backup.toml", frozen);
    assert_eq!(restore(folder.path()).unwrap(), ["MAPS/HUT.MAP"]);
    assert_eq!(contents(folder.path()).into_values().collect::<Vec<_>>(), [b"old"]);
}

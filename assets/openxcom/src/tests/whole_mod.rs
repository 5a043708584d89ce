//! Several terrains, missions and vessels of one mod in one project.

use loftworks_assets::{Edit, Kind, Project};
use loftworks_voxel::Seed;

use super::has_note;
use super::into_mod::{commented, contents, put, rules, save, set};
use super::sample::{self, BARREL, GRASS, STEP, tile};
use crate::{OpenMod, Records, Selection, changes_of, import, import_into};

pub(super) fn opened(source: &OpenMod, selections: &[Selection]) -> Project {
    let mut project = source.new_project().unwrap();
    for selection in selections {
        project.apply(&source.plan_opening(&project, selection).unwrap().edit, None).unwrap();
    }
    project
}

#[test]
fn sets_and_blocks_exist_once_and_know_who_uses_them() {
    let folder = commented("\n");
    let source = OpenMod::read(&[folder.path()]).unwrap();
    let all = [
        Selection::terrain("YARD"),
        Selection::terrain("TWIN"),
        Selection::deployment("STR_RAID"),
        Selection::vessel("SAUCER"),
        Selection::terrain("YARD"),
    ];
    let mut project = opened(&source, &all);
    let catalogue = project.catalogue();
    assert_eq!(catalogue.locations().collect::<Vec<_>>(), ["SAUCER", "STR_RAID", "TWIN", "YARD"]);
    assert_eq!(catalogue.sections().collect::<Vec<_>>(), ["FLAT", "hut"]);
    assert_eq!(catalogue.check(), []);
    let records = Records::of(&project).unwrap();
    assert_eq!(records.users_of_section(&project, "hut"), ["YARD", "ufo SAUCER"]);
    assert_eq!(records.users_of_set("YARD"), ["BARE", "TWIN", "YARD", "ufo SAUCER"]);

    let locations: Vec<String> = catalogue.locations().cloned().collect();
    let planned = |project: &Project| changes_of(project, None, &locations[0], folder.path());
    assert_eq!(planned(&project).unwrap().files().len(), 0);
    put(&mut project, "hut", &tile(BARREL));
    set(&mut project, "YARD", &["table", "1", "groups"], vec![0, 5]);
    assert_eq!(
        planned(&project).unwrap().files().map(|(name, _)| name).collect::<Vec<_>>(),
        ["Ruleset/yard.rul", "maps/HUT.MAP"]
    );
    set(&mut project, "STR_RAID", &["table", "1", "groups"], vec![0, 6]);
    assert!(planned(&project).unwrap_err().to_string().contains("`STR_RAID` and `YARD` both have it"));
}

#[test]
fn what_is_opened_after_a_save_shares_the_edits_and_is_no_clash() {
    let folder = commented("\n");
    let home = tempfile::tempdir().unwrap();
    let mut project = import_into(&[folder.path()], &Selection::terrain("YARD"), home.path()).unwrap().project;
    put(&mut project, "FLAT", &tile(BARREL));
    project.save().unwrap();
    save(&project, "YARD", &folder);
    let mut project = import_into(&[folder.path()], &Selection::terrain("TWIN"), home.path()).unwrap().project;
    assert_eq!((project.catalogue().sections().count(), save(&project, "TWIN", &folder)), (2, vec![]));
    put(&mut project, "FLAT", &tile(STEP));
    assert_eq!(save(&project, "TWIN", &folder), ["maps/flat.map"]);
}

#[test]
fn a_block_that_has_other_parts_in_another_terrain_is_another_section() {
    let folder = commented("\n");
    sample::write(
        folder.path(),
        "Ruleset/more.rul",
        "terrains: [{ name: SHIFTED, mapDataSets: [YARD], mapBlocks: [{ name: FLAT }] }]",
    );
    let project = opened(&OpenMod::read(&[folder.path()]).unwrap(), &["BARE", "SHIFTED"].map(Selection::terrain));
    let floor = |section: &str| project.catalogue().kit().sections[section].tile_names().next().unwrap().to_owned();
    assert_eq!([floor("FLAT"), floor("FLAT_2")], [tile(GRASS), tile(GRASS + 2)]);
}

#[test]
fn terrains_whose_long_names_begin_alike_are_both_saved() {
    let folder = commented("\n");
    let stem = "N".repeat(48);
    let names = ["A", "B"].map(|end| format!("{stem}{end}"));
    let [one, other] = names
        .each_ref()
        .map(|name| format!("{{ name: {name}, mapDataSets: [BLANKS, YARD], mapBlocks: [{{ name: FLAT }}] }}"));
    sample::write(folder.path(), "Ruleset/more.rul", format!("terrains: [{one}, {other}]"));
    let project = opened(&OpenMod::read(&[folder.path()]).unwrap(), &names.map(Selection::terrain));
    assert_eq!(save(&project, &format!("{stem}_2"), &folder), [""; 0]);
}

#[test]
fn a_terrain_with_no_script_takes_its_missions_and_one_that_makes_no_map_opens_as_blocks() {
    let folder = commented("\n");
    let more = "terrains:
  - { name: CAVE, script: NOWHERE, mapDataSets: [BLANKS, YARD], mapBlocks: [{ name: FLAT }] }
  - { name: PIECES, mapDataSets: [BLANKS, YARD], mapBlocks: [{ name: hut, groups: 7 }] }
alienDeployments: [{ type: STR_CAVE, width: 60, length: 20, height: 4, script: RAID, terrains: [CAVE] }]";
    sample::write(folder.path(), "Ruleset/more.rul", more);
    let untouched = contents(folder.path());
    for (terrain, width) in [("CAVE", 60), ("PIECES", 10)] {
        let imported = import(&[folder.path()], terrain).unwrap();
        assert_eq!(imported.project.location(terrain).unwrap().generate(Seed(1)).unwrap().size().width(), width);
        assert_eq!(imported.project.catalogue().check(), []);
        assert_eq!(imported.notes.iter().any(|note| note.message.contains("opened as blocks")), terrain == "PIECES");
        save(&imported.project, terrain, &folder);
        assert!(contents(folder.path()) == untouched);
    }
}

#[test]
fn a_set_is_added_to_a_terrain_and_its_tiles_need_no_new_records() {
    let folder = commented("\n");
    for (from, to) in [("YARD.mcd", "MORE.MCD"), ("yard.PCK", "MORE.PCK"), ("YARD.TAB", "MORE.TAB")] {
        std::fs::copy(folder.path().join("TERRAIN").join(from), folder.path().join("TERRAIN").join(to)).unwrap();
    }
    let source = OpenMod::read(&[folder.path()]).unwrap();
    let mut project = opened(&source, &[Selection::terrain("YARD")]);
    project.apply(&source.plan_added_set(&project, "YARD", "MORE").unwrap(), None).unwrap();
    assert!(source.plan_added_set(&project, "YARD", "more").is_err());
    put(&mut project, "hut", "MORE_006");
    let count = Records::of(&project).unwrap().counts(&project, "YARD").remove(0);
    assert_eq!((count.listed, count.new), (24, 0));
    assert_eq!(save(&project, "YARD", &folder), ["Ruleset/yard.rul", "maps/HUT.MAP"]);
    assert!(rules(&folder).contains("- YARD\n      - MORE\n"));
    assert!(
        import(&[folder.path()], "YARD").unwrap().project.catalogue().kit().sections["hut"]
            .tile_names()
            .any(|tile| tile == "MORE_006")
    );
}

#[test]
fn a_terrain_under_the_sea_is_drawn_in_the_palette_of_its_depth() {
    let folder = sample::folder();
    for depth in 0..4 {
        let colours: Vec<u8> = (0..=255).flat_map(|index| [index, 0, 60 * depth]).collect();
        let chunks = [b"FORM\0\0\0\0PBM BMHD\0\0\0\x03abc\0CMAP\0\0\x03\0", &colours[..]].concat();
        sample::write(folder.path(), &format!("UFOGRAPH/D{depth}.LBM"), chunks);
    }
    // That game's file has no palette for battles.
    sample::write(folder.path(), "GEODATA/PALETTES.DAT", [0; 2322]);
    for (depth, blue) in [("[0, 0]", 0), ("[2, 3]", 120)] {
        sample::write(
            folder.path(),
            "Ruleset/yard.rul",
            sample::RULESET.replace("music: [GMTACTIC]", &format!("depth: {depth}")),
        );
        let imported = import(&[folder.path()], "YARD").unwrap();
        let pixels = imported.project.catalogue().art(&tile(GRASS)).unwrap().sprite(Default::default(), 1).to_rgba();
        assert!(
            pixels.as_chunks::<4>().0.contains(&[2, 0, blue, 255])
                && !has_note(&imported.notes, "stand-in", "PALETTES")
        );
        assert_eq!(save(&imported.project, "YARD", &folder), [""; 0]);
    }
    sample::write(folder.path(), "UFOGRAPH/D2.LBM", b"FORM\0\0\0\0PBM CMAP\xff\xff\xff\xff");
    assert!(
        import(&[folder.path()], "YARD").unwrap_err().to_string().contains("D2.LBM: it is a picture with no palette")
    );
}

#[test]
fn a_new_block_starts_on_the_terrains_usual_ground_and_renamed_routes_are_refused() {
    let (folder, mut imported) = sample::imported();
    assert_eq!(imported.project.catalogue().ground_beside("hut"), Some(&*tile(GRASS)));
    imported
        .project
        .apply(&Edit::Rename { subject: Kind::Entity.named(crate::NODE), name: "post".into() }, None)
        .unwrap();
    assert!(
        crate::changes(&imported.project, "YARD", folder.path())
            .unwrap_err()
            .to_string()
            .contains("must keep their names")
    );
}

#[test]
fn tiles_that_were_deleted_from_a_set_come_back_with_its_next_terrain() {
    let folder = commented("\n");
    let shifted = "terrains: [{ name: SHIFTED, mapDataSets: [YARD], mapBlocks: [{ name: FLAT }] }]";
    sample::write(folder.path(), "Ruleset/more.rul", shifted);
    let source = OpenMod::read(&[folder.path()]).unwrap();
    let mut project = opened(&source, &[Selection::terrain("SHIFTED")]);
    for record in [GRASS, BARREL] {
        project.apply(&Edit::Delete(Kind::Tile.named(tile(record))), None).unwrap();
    }
    project.apply(&source.plan_opening(&project, &Selection::terrain("YARD")).unwrap().edit, None).unwrap();
    assert_eq!(project.catalogue().problems(), []);
    assert_eq!(save(&project, "YARD", &folder), [""; 0]);
}

//! Editing records whole, adding them to sets, and shooting through their voxels.

use std::collections::BTreeSet;

use loftworks_assets::{Edit, Kind, Project, TileTemplate};
use loftworks_mapgen::Choice;
use loftworks_voxel::{Cell, FinerShapes, Point, Seed, Slot};

use super::into_mod::{commented, put, save};
use super::sample::{self, BARREL, DOOR, STEP, SWUNG, WALL, WINDOW, tile};
use super::whole_mod::opened;
use super::{differences, exported, read};
use crate::formats::{FixedSize, PackedSprites, Record};
use crate::{FieldForm, OpenMod, RECORD_FIELDS, Records, Selection, import};

fn set_field(project: &mut Project, records: &[u8], label: &str, value: i32) {
    let field = RECORD_FIELDS.iter().find(|field| field.label == label).unwrap();
    let tiles: Vec<String> = records.iter().map(|&record| tile(record)).collect();
    project.apply(&Records::of(project).unwrap().plan_field(project, &tiles, field, value).unwrap(), None).unwrap();
}

#[test]
fn each_field_changes_its_own_byte_and_together_they_cover_the_record() {
    let (folder, mut imported) = sample::imported();
    let mut covered: BTreeSet<usize> = (0..20).chain(22..30).collect();
    for field in RECORD_FIELDS {
        let value = if field.form == FieldForm::Wide { 0x202 } else { 2 };
        set_field(&mut imported.project, &[STEP], field.label, value);
        let made = exported(&imported.project, "YARD");
        let mut changed = differences(&made, folder.path());
        let bytes = changed.remove("TERRAIN/YARD.mcd").unwrap_or_default();
        assert!(
            changed.is_empty() && bytes.len() == 1 + usize::from(value > 255),
            "{}: {bytes:?} {changed:?}",
            field.label
        );
        assert!(made.notes.iter().all(|note| note.topic != "edits"), "{:?}", made.notes);
        covered.extend(bytes.iter().map(|at| at - 62 * usize::from(STEP)));
        imported.project.undo();
    }
    assert_eq!(covered, (0..62).collect());
}

#[test]
fn tiles_follow_their_records_and_an_edit_outlasts_the_mods_patch() {
    let (folder, mut imported) = sample::imported();
    let project = &mut imported.project;
    set_field(project, &[WALL, BARREL], "Armour", 33);
    set_field(project, &[WINDOW], "Sliding", 1);
    set_field(project, &[DOOR], "Hinged", 0);
    set_field(project, &[WALL], "Slot", 1);
    let catalogue = project.catalogue();
    assert_eq!([WALL, BARREL].map(|record| catalogue.tile(&tile(record)).unwrap().health), [Some(33); 2]);
    assert_eq!([WINDOW, DOOR].map(|record| catalogue.tile(&format!("{}_open", tile(record))).is_ok()), [true, false]);
    assert_eq!(catalogue.check(), []);
    assert_eq!(save(project, "YARD", &folder), ["TERRAIN/YARD.mcd", "Ruleset/yard.rul"]);
    assert_eq!(read(folder.path(), "YARD").sets["YARD"].records[usize::from(WALL)].armour, 33);
    let dies_into = RECORD_FIELDS.iter().find(|field| field.label == "Dies into").unwrap();
    assert!(
        Records::of(project)
            .unwrap()
            .plan_field(project, &[tile(WALL)], dies_into, 11)
            .unwrap_err()
            .to_string()
            .contains("from 0 to 10")
    );
}

#[test]
fn a_template_or_a_frame_is_picked_and_shots_meet_the_games_own_voxels() {
    let (folder, mut imported) = sample::imported();
    let project = &mut imported.project;
    // Three voxels behind the face of a wall that is two thick, and so within its 4x4x4 shape.
    let [from, to] = [3, 7].map(|x| Point::new(x * 256, 6 * 256 + 40, 100));
    let stopped = |project: &Project| {
        let map = project.catalogue().section_map("hut", Seed(0)).unwrap();
        let hit = Records::of(project).unwrap().voxels(project, &map).unwrap().first_hit(&map, from, to);
        (hit.map(|(place, point)| (place, point.x / 16)), map.trace(from, to).is_some())
    };
    assert_eq!(stopped(project), (None, true));
    let records = Records::of(project).unwrap();
    project.apply(&records.plan_template(project, &[tile(WALL)], &[3].into(), 6).unwrap(), None).unwrap();
    assert_eq!(stopped(project).0, Some((Cell::new(4, 6, 0).at(Slot::North), 64)));
    project
        .apply(&Records::of(project).unwrap().plan_sprite(project, &[tile(WALL)], &[0, 5].into(), 3).unwrap(), None)
        .unwrap();
    let changed = differences(&exported(project, "YARD"), folder.path());
    assert_eq!(changed, [("TERRAIN/YARD.mcd".to_owned(), vec![62, 67, 73])].into());
}

#[test]
fn a_line_steps_aside_before_it_steps_on_so_it_slips_through_no_corner() {
    let (_folder, imported) = sample::imported();
    let project = &imported.project;
    let map = project.catalogue().section_map("hut", Seed(0)).unwrap();
    let voxels = Records::of(project).unwrap().voxels(project, &map).unwrap();
    let hit = |from: [i32; 3], to: [i32; 3]| {
        let [from, to] = [from, to].map(|[x, y, z]| Point::new(16 * x, 16 * y, 16 * z));
        voxels.first_hit(&map, from, to).map(|(_, point)| (point.vector() / 16).to_array())
    };
    // The wall's west end is at x = 64, and its last row at y = 97.
    assert_eq!([hit([63, 97, 9], [64, 98, 9]), hit([64, 98, 9], [63, 97, 9])], [None, Some([64, 97, 9])]);
    assert_eq!(hit([8, 8, 500], [8, 8, -9]), Some([8, 8, 1]));
}

#[test]
fn a_wall_that_is_turned_becomes_the_sets_own_and_needs_no_record() {
    let folder = sample::folder();
    let source = read(folder.path(), "YARD");
    let mut sprites = source.sets["YARD"].sprites.clone();
    let wall = sprites.pixels(WALL);
    sprites.replace(SWUNG, &std::array::from_fn(|at| wall[at / 32 * 32 + 31 - at % 32]));
    for (file, bytes) in ["TERRAIN/yard.PCK", "TERRAIN/YARD.TAB"].into_iter().zip(sprites.bytes()) {
        sample::write(folder.path(), file, bytes);
    }
    let mut project = import(&[folder.path()], "YARD").unwrap().project;
    let mut flat = (*project.catalogue().kit().sections["FLAT"]).clone();
    for slot in [Slot::North, Slot::East, Slot::South, Slot::West] {
        flat.put(Cell::new(2, 2, 0).at(slot), Choice::tile(tile(WALL)));
    }
    project.apply(&Edit::Section(flat.into()), None).unwrap();
    assert_eq!(Records::of(&project).unwrap().counts(&project, "YARD")[0].new, 0);
    assert_eq!(save(&project, "YARD", &folder), ["maps/flat.map"]);
    let source = read(folder.path(), "YARD");
    let places = [([2, 2, 0], Slot::North), ([2, 3, 0], Slot::North), ([2, 2, 0], Slot::West), ([3, 2, 0], Slot::West)];
    let cells = &source.block(&source.own().blocks[0]).cells;
    assert_eq!(places.map(|(cell, slot)| cells.get(Cell::from(cell).at(slot)) - 2), [WALL, WALL, SWUNG, SWUNG]);
}

/// LONG has a second set after YARD, and a block that holds its barrel.
pub(super) fn with_a_later_set() -> tempfile::TempDir {
    let folder = commented("\n");
    let mut sprites = PackedSprites::default();
    let frames = [1, 2, 1, 2, 1, 2, 1, 2].map(|colour| sprites.add(&[colour; _]).unwrap());
    let pipe =
        Record { frames, dies_into: 1, fuel: 9, light: 4, layers: [5; 12], minimap: 77, ..Record::new(Slot::Object) };
    let [pck, tab] = sprites.bytes();
    let mut block = std::fs::read(folder.path().join("maps/flat.map")).unwrap();
    block[6] = 13;
    let rules = "terrains:\n  - name: LONG\n    mapDataSets: [BLANKS, YARD, PIPES]\n    mapBlocks: [{ name: PIPED }]\n";
    let records = Record::write_all(&[pipe, Record::new(Slot::Object)]);
    let files = [
        ("TERRAIN/PIPES.MCD", records),
        ("TERRAIN/PIPES.PCK", pck),
        ("TERRAIN/PIPES.TAB", tab),
        ("maps/PIPED.MAP", block),
        ("ROUTES/PIPED.RMP", Vec::new()),
        ("Ruleset/long.rul", rules.into()),
    ];
    for (file, bytes) in files {
        sample::write(folder.path(), file, bytes);
    }
    folder
}

#[test]
fn a_tile_of_another_terrains_set_is_copied_whole() {
    let folder = with_a_later_set();
    let mut project = opened(&OpenMod::read(&[folder.path()]).unwrap(), &["YARD", "LONG"].map(Selection::terrain));
    put(&mut project, "hut", "PIPES_000");
    assert_eq!(Records::of(&project).unwrap().counts(&project, "YARD")[0].new, 1);
    save(&project, "YARD", &folder);
    let [copy, original] = [("YARD", "YARD_TILES"), ("LONG", "PIPES")]
        .map(|(terrain, set)| read(folder.path(), terrain).sets[set].clone());
    assert_eq!((&copy.records[0], copy.sprites.pixels(1)), (&original.records[0], [2; _]));
}

#[test]
fn a_tile_is_added_to_a_set_and_the_blocks_of_its_other_users_are_renumbered() {
    let folder = with_a_later_set();
    let source = OpenMod::read(&[folder.path()]).unwrap();
    let mut project = opened(&source, &[Selection::terrain("YARD")]);
    project
        .apply(&Edit::NewTile { name: "chest".into(), template: TileTemplate::Block, colour: [150, 110, 60] }, None)
        .unwrap();
    put(&mut project, "hut", "chest");
    let (edit, added) = Records::of(&project).unwrap().plan_added_tile(&project, &source, "chest", "YARD").unwrap();
    project.apply(&edit, None).unwrap();
    assert_eq!((added.as_str(), project.catalogue().check()), ("YARD_011", vec![]));
    let saved = save(&project, "YARD", &folder);
    assert_eq!(saved, ["TERRAIN/yard.PCK", "TERRAIN/YARD.TAB", "TERRAIN/YARD.mcd", "maps/HUT.MAP", "maps/PIPED.MAP"]);
    for (terrain, block, wanted) in [("YARD", "hut", "YARD_011"), ("LONG", "PIPED", "PIPES_000")] {
        let again = import(&[folder.path()], terrain).unwrap().project;
        assert!(again.catalogue().kit().sections[block].tile_names().any(|tile| tile == wanted), "{wanted}");
    }

    std::fs::remove_file(folder.path().join("maps/PIPED.MAP")).unwrap();
    let source = OpenMod::read(&[folder.path()]).unwrap();
    let project = opened(&source, &[Selection::terrain("YARD")]);
    let refusal = Records::of(&project).unwrap().plan_added_tile(&project, &source, &tile(BARREL), "YARD").unwrap_err();
    assert!(refusal.to_string().contains("renumber the blocks of LONG"), "{refusal}");
}

#[test]
fn a_set_does_not_change_length_under_a_terrain_that_is_not_saved_with_it() {
    let folder = with_a_later_set();
    let source = OpenMod::read(&[folder.path()]).unwrap();
    let mut project = opened(&source, &[Selection::terrain("YARD")]);
    let refusal = |project: &Project| crate::changes(project, "YARD", folder.path()).unwrap_err().to_string();
    let (edit, _) = Records::of(&project).unwrap().plan_added_tile(&project, &source, &tile(BARREL), "YARD").unwrap();
    project.apply(&edit, None).unwrap();
    project.apply(&Edit::Delete(Kind::Location.named("LONG")), None).unwrap();
    assert!(refusal(&project).contains("renumbers the blocks of LONG"));
    project.undo();
    save(&project, "YARD", &folder);
    project.undo();
    assert!(refusal(&project).contains("renumbers the blocks of LONG"));
}

#[test]
fn a_new_block_in_two_terrains_is_a_file_for_each_and_either_saves_both() {
    let folder = with_a_later_set();
    let mut project = opened(&OpenMod::read(&[folder.path()]).unwrap(), &["YARD", "LONG"].map(Selection::terrain));
    super::into_mod::add_shed(&mut project, "YARD", "0");
    let rows = project.catalogue().written_location("LONG").unwrap().table.len().to_string();
    super::into_mod::set(
        &mut project,
        "LONG",
        &["table", &rows],
        toml::Table::from_iter([("section".to_owned(), "shed".into())]),
    );
    let saved = save(&project, "LONG", &folder);
    assert!(
        ["maps/YARD_SHED.MAP", "maps/LONG_SHED.MAP"].iter().all(|file| saved.iter().any(|name| name == file)),
        "{saved:?}"
    );
    assert_eq!(save(&project, "YARD", &folder), [""; 0]);
}

#[test]
fn a_duplicate_of_an_imported_tile_keeps_every_field_of_its_record_but_those_that_are_edited() {
    let folder = with_a_later_set();
    let mut project = opened(&OpenMod::read(&[folder.path()]).unwrap(), &[Selection::terrain("LONG")]);
    let copy = Edit::Duplicate { subject: Kind::Tile.named("PIPES_000"), name: "tough".into() };
    project
        .apply(&Edit::Many(String::new(), vec![copy, Edit::set(Kind::Tile.named("tough"), "health", 99)]), None)
        .unwrap();
    put(&mut project, "PIPED", "tough");
    save(&project, "LONG", &folder);
    let sets = read(folder.path(), "LONG").sets;
    assert_eq!(
        sets["LONG_TILES"].records[0],
        crate::formats::Record { armour: 99, ..sets["PIPES"].records[0].clone() }
    );
}

#[test]
fn a_set_does_not_grow_under_a_block_that_a_terrain_without_it_lays() {
    let folder = with_a_later_set();
    let other = "terrains: [{ name: NIGHT, mapDataSets: [BLANKS, DARK, PIPES], mapBlocks: [{ name: piped }] }]";
    sample::write(folder.path(), "Ruleset/night.rul", other);
    let source = OpenMod::read(&[folder.path()]).unwrap();
    let project = opened(&source, &[Selection::terrain("YARD")]);
    let refusal = Records::of(&project).unwrap().plan_added_tile(&project, &source, &tile(BARREL), "YARD").unwrap_err();
    assert!(refusal.to_string().contains("the block piped, which NIGHT lays too"), "{refusal}");

    // A block with no part of a later set keeps its numbers.
    std::fs::copy(folder.path().join("maps/flat.map"), folder.path().join("maps/PIPED.MAP")).unwrap();
    Records::of(&project).unwrap().plan_added_tile(&project, &source, &tile(BARREL), "YARD").unwrap();
}

#[test]
fn a_record_or_a_sprite_is_not_given_by_its_number_to_tiles_of_several_sets() {
    let folder = with_a_later_set();
    let project = opened(&OpenMod::read(&[folder.path()]).unwrap(), &[Selection::terrain("LONG")]);
    let records = Records::of(&project).unwrap();
    let tiles = [tile(WALL), "PIPES_000".to_owned()];
    let dies_into = RECORD_FIELDS.iter().find(|field| field.label == "Dies into").unwrap();
    for planned in
        [records.plan_field(&project, &tiles, dies_into, 1), records.plan_sprite(&project, &tiles, &[0].into(), 1)]
    {
        assert!(planned.unwrap_err().to_string().contains("several sets"));
    }
    records.plan_field(&project, &tiles, dies_into, 0).unwrap();
}

#[test]
fn a_designers_own_picture_is_not_taken_for_the_sets_sheet() {
    let (folder, mut imported) = sample::imported();
    let project = &mut imported.project;
    let mut mine = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(32, 40, image::Rgba([9; 4])).write_to(&mut mine, image::ImageFormat::Png).unwrap();
    let mine = mine.into_inner();
    let own = Kind::Tile.named(tile(sample::GRASS));
    let sprite = toml::toml! { file = "art/mine.png" at = [0, 0] };
    let add = Edit::AddFile { file: "art/mine.png".into(), bytes: mine.as_slice().into() };
    project.apply(&Edit::Many(String::new(), vec![add, Edit::set(own.clone(), "sprite", sprite)]), None).unwrap();

    let picked = Records::of(project).unwrap().plan_sprite(project, &[tile(WALL)], &[0].into(), 3).unwrap();
    project.apply(&picked, None).unwrap();
    set_field(project, &[sample::GRASS], "Drawn higher", 4);
    assert_eq!(project.bytes("art/mine.png"), Some(&mine[..]));
    assert_eq!(project.catalogue().sheet_of(&own.name).unwrap(), "art/mine.png");
    assert_eq!(project.catalogue().sheet_of(&tile(WALL)).unwrap(), "art/openxcom/YARD.png");
    let before = read(folder.path(), "YARD").sets["YARD"].sprites.pixels(3);
    save(project, "YARD", &folder);
    let set = &read(folder.path(), "YARD").sets["YARD"];
    assert_eq!(set.sprites.pixels(set.records[usize::from(WALL)].frames[0]), before);
}

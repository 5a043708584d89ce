//! Exporting the sample mod after edits, and bundled locations.

use std::collections::BTreeMap;

use loftworks_assets::{Edit, Kind, Project, TileTemplate};
use loftworks_mapgen::{Choice, Section};
use loftworks_voxel::{Cell, Marker, MarkerKind, Seed, Shape, Slot};

use super::sample::{self, BARREL, GRASS, WALL, WINDOW, tile};
use super::{NO_FOLDERS, assert_loads, differences, exported, has_note};
use crate::{Error, Imported, export, import};

fn edit_hut(project: &Project, change: impl FnOnce(&mut Section)) -> Edit {
    let mut hut = (*project.catalogue().kit().sections["hut"]).clone();
    change(&mut hut);
    Edit::Section(hut.into())
}

/// The bytes that an edit changes, and the export imported again.
fn after(edit: impl FnOnce(&Project) -> Edit) -> (BTreeMap<String, Vec<usize>>, Imported) {
    let (folder, mut imported) = sample::imported();
    let out = tempfile::tempdir().unwrap();
    imported.project.apply(&edit(&imported.project), None).unwrap();
    let made = exported(&imported.project, "YARD");
    made.write(out.path()).unwrap();
    (differences(&made, folder.path()), import(&[out.path()], "YARD").unwrap())
}

fn only(file: &str, positions: impl IntoIterator<Item = usize>) -> BTreeMap<String, Vec<usize>> {
    [(file.to_owned(), positions.into_iter().collect())].into()
}

#[test]
fn a_prefab_goes_out_as_its_parts_in_its_theme_and_the_report_says_so() {
    let with_lawn = |lawn: &str| {
        let sample = super::field_changes::sample_project();
        let others = sample.files().filter(|file| *file != "sections/lawn.toml");
        let files = others.map(|file| (file.as_str(), sample.bytes(file).unwrap()));
        let lawn = format!("size = [10, 10]\nground = 'grass'\n{lawn}");
        let own: [(&str, &[u8]); 2] =
            [("sections/lawn.toml", lawn.as_bytes()), ("prefabs/tuft.toml", b"size = [1, 1]\nground = 'grass'")];
        exported(&Project::from_files(files.chain(own)).unwrap(), "park")
    };
    let placed = with_lawn("[[place]]\nany = 'tuft'\nat = [0, 0]\nthemes = 'paved'");
    let grid = format!("t.........\n{}", "..........\n".repeat(9));
    let painted = with_lawn(&format!("legend = {{ t = 'tar' }}\n[[level]]\nfloor = '''\n{grid}'''"));
    assert!(placed.files().eq(painted.files()) && !placed.files().eq(with_lawn("").files()));
    assert!(has_note(&placed.notes, "rolled once and becomes parts", "lawn"));
}

#[test]
fn an_unedited_import_goes_back_byte_for_byte_even_after_a_save_and_renames() {
    let (folder, mut imported) = sample::imported();
    let saved = tempfile::tempdir().unwrap();
    for (subject, name) in [(Kind::Tile.named(tile(WALL)), "brick"), (Kind::Location.named("YARD"), "court")] {
        imported.project.apply(&Edit::Rename { subject, name: name.into() }, None).unwrap();
    }
    imported.project.save_as(saved.path()).unwrap();
    let made = exported(&Project::open(saved.path()).unwrap(), "court");
    assert_eq!(differences(&made, folder.path()), BTreeMap::new());
    let names: Vec<&str> = made.files().map(|(name, _)| name).collect();
    assert!(
        ["MAPS/HUT.MAP", "MAPS/flat.map", "ROUTES/FLAT.RMP", "TERRAIN/yard.PCK"]
            .iter()
            .all(|name| names.contains(name))
    );
    let rules = str::from_utf8(made.files().find(|(name, _)| name.ends_with(".rul")).unwrap().1).unwrap();
    assert!(rules.contains("GMTACTIC") && rules.contains("revealedFloors"), "{rules}");
}

/// Edits are found by importing again, so a change to how records become tiles would be taken for one.
#[test]
fn an_import_saved_in_each_format_still_goes_back_byte_for_byte() {
    for frozen in ["tests/imported-1", "tests/imported-2"] {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(frozen);
        let made = exported(&Project::open(&folder).unwrap(), "YARD");
        assert_eq!(differences(&made, &folder.join("originals/openxcom")), BTreeMap::new());
        assert!(made.files().len() > 8 && made.notes.iter().all(|note| note.topic != "edits"));
    }
}

#[test]
fn an_edited_tile_changes_only_its_own_bytes() {
    let record = |index: u8| usize::from(index) * 62;
    let (changed, again) = after(|_| Edit::set(Kind::Tile.named(tile(WALL)), "health", 99));
    assert_eq!(changed, only("TERRAIN/YARD.mcd", [record(WALL) + 42]));
    assert_eq!(
        again.project.catalogue().tile(&tile(WALL)).unwrap().health,
        Some(99),
        "the mod's patch must not undo it"
    );

    let wall: Shape = Shape::FULL.voxels().filter(|voxel| voxel.y == 0).collect();
    let (changed, again) = after(|_| Edit::OwnShape { tile: tile(WINDOW), shape: wall });
    assert_eq!(changed, only("TERRAIN/YARD.mcd", record(WINDOW) + 14..record(WINDOW) + 17));
    assert_eq!(again.project.catalogue().tile(&tile(WINDOW)).unwrap().shape, wall);
}

#[test]
fn an_edit_of_a_shape_leaves_the_templates_of_what_it_does_not_touch() {
    let (changed, _) = after(|project| {
        let shape = project.catalogue().tile(&tile(BARREL)).unwrap().shape;
        let corner = Shape::from_iter([glam::IVec3::ZERO]);
        assert!((shape & corner).is_empty());
        Edit::OwnShape { tile: tile(BARREL), shape: shape | corner }
    });
    assert_eq!(changed, BTreeMap::new(), "no template is nearer to the disc with a corner than the disc");
}

#[test]
fn a_moved_part_or_marker_changes_only_its_own_bytes() {
    let (changed, _) = after(|project| {
        edit_hut(project, |hut| hut.put(Cell::new(2, 0, 0).at(Slot::Object), Choice::tile(tile(BARREL))))
    });
    assert_eq!(changed, only("MAPS/HUT.MAP", [3 + 4 * (2 * 100 + 2) + 3]));
    let (changed, _) = after(|project| edit_hut(project, |hut| hut.markers.truncate(1)));
    assert_eq!(changed, only("ROUTES/HUT.RMP", [24 + 23]));
    let spawn = Marker::new(MarkerKind::Spawn, Cell::new(1, 1, 0));
    let (_, again) = after(|project| edit_hut(project, |hut| hut.markers.push(spawn)));
    assert!(again.project.catalogue().kit().sections["hut"].markers.contains(&spawn));
}

#[test]
fn a_repainted_sprite_changes_only_the_sprites() {
    let (changed, again) = after(|project| {
        let file = "art/openxcom/YARD.png";
        let mut sheet = image::load_from_memory(project.bytes(file).unwrap()).unwrap().into_rgba8();
        sheet.put_pixel(5, 5, image::Rgba([0; 4]));
        let mut bytes = std::io::Cursor::new(Vec::new());
        sheet.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        let add = Edit::AddFile { file: file.into(), bytes: bytes.into_inner().into() };
        Edit::Many("Repaint".into(), vec![Edit::RemoveFile(file.into()), add])
    });
    assert_eq!(changed.keys().collect::<Vec<_>>(), ["TERRAIN/YARD.TAB", "TERRAIN/yard.PCK"]);
    let pixels = |project: &Project, record| {
        project.catalogue().art(&tile(record)).unwrap().sprite(Default::default(), 1).to_rgba()
    };
    let original = sample::imported().1.project;
    let pairs = pixels(&original, GRASS).into_iter().zip(pixels(&again.project, GRASS));
    assert!((1..=4).contains(&pairs.filter(|(old, new)| old != new).count()));
    assert!(pixels(&original, WALL) == pixels(&again.project, WALL));
}

#[test]
fn a_new_tile_in_an_imported_block_gets_a_set_of_its_own_and_an_east_wall_moves_next_door() {
    let (changed, again) = after(|project| {
        let fence = Edit::NewTile { name: "fence".into(), template: TileTemplate::LowWall, colour: [150, 110, 60] };
        Edit::Many(
            "Fence".into(),
            vec![fence, edit_hut(project, |hut| hut.put(Cell::new(1, 1, 0).at(Slot::East), Choice::tile("fence")))],
        )
    });
    assert_eq!(changed.keys().filter(|file| !file.contains("YARD_TILES")).collect::<Vec<_>>(), ["MAPS/HUT.MAP"]);
    let hut = again.project.catalogue().section_map("hut", Seed(0)).unwrap();
    let [low, high] =
        [9, 20].map(|height| hut.trace(Cell::new(1, 1, 0).point_at(height), Cell::new(3, 1, 0).point_at(height)));
    assert_eq!((low.map(|hit| hit.place()), high), (Some(Cell::new(2, 1, 0).at(Slot::West)), None));
}

#[test]
fn the_games_palette_recolours_nothing_that_was_imported_without_one() {
    let (folder, imported) = sample::imported();
    let game = tempfile::tempdir().unwrap();
    sample::write(game.path(), "GEODATA/PALETTES.DAT", (0..3870).map(|at| (at % 61) as u8).collect::<Vec<_>>());
    assert_eq!(
        differences(&export(&imported.project, "YARD", &[game.path()]).unwrap(), folder.path()),
        BTreeMap::new()
    );
}

#[test]
fn a_block_that_loses_its_top_keeps_every_node_inside() {
    let (_, again) = after(|project| {
        let lowered = edit_hut(project, |hut| {
            hut.parts.retain(|(place, _)| place.cell.z == 0);
            hut.markers.truncate(1);
        });
        let path = ["table", "1", "height"].map(String::from).into();
        Edit::Many(
            "Lower".into(),
            vec![lowered, Edit::Set { subject: Kind::Location.named("YARD"), path, value: None }],
        )
    });
    assert!(!has_note(&again.notes, "nodes outside", "hut"));
    assert_eq!(again.project.catalogue().kit().sections["hut"].markers.len(), 1);
}

#[test]
fn an_edited_script_gets_a_name_of_its_own() {
    let path = ["script", "1", "executions"].map(String::from).into();
    let (changed, again) = after(|_| Edit::Set { subject: Kind::Location.named("YARD"), path, value: Some(3.into()) });
    assert_eq!(changed, BTreeMap::new());
    assert_eq!(again.project.catalogue().written_location("YARD").unwrap().script[1].executions, 3);
    assert!(
        String::from_utf8_lossy(again.project.bytes("originals/openxcom/Ruleset/YARD.rul").unwrap())
            .contains("YARD_SCRIPT")
    );
}

#[test]
fn bundled_locations_become_mods_that_load_read_back_and_make_maps() {
    let project = Project::bundled();
    for location in ["farm", "port", "city", "hive", "outpost"] {
        let made = exported(&project, location);
        let out = tempfile::tempdir().unwrap();
        made.write(out.path()).unwrap();
        assert_loads(out.path(), &made.terrain);
        assert!(made.files().all(|(name, _)| !name.starts_with("GEODATA")), "it would replace the game's table");
        assert!(["support", "adjacency"].iter().all(|topic| made.notes.iter().any(|note| note.topic == *topic)));
        let again = import(&[out.path()], &made.terrain).unwrap();
        assert!(!has_note(&again.notes, "no size was found", ""), "{location}: {:?}", again.notes);
        let map = again.project.location(&made.terrain).unwrap().generate(Seed(1)).unwrap();
        assert!(map.markers.iter().any(|marker| marker.kind == MarkerKind::Spawn));
    }
}

#[test]
fn too_many_records_is_an_error_that_says_what_to_cut() {
    let tile = |index| {
        format!(
            "[tile.t{index}]\nslot = 'floor'\nshape = 'flat'\nhealth = {}\ncost = {}\n",
            index % 100 + 1,
            index / 100 + 1
        )
    };
    let tiles: String = (0..300).map(tile).collect();
    let mut section = Section::new("mosaic", [20, 20]);
    for index in 0..300 {
        section.put(Cell::new(index % 20, index / 20, 0).at(Slot::Floor), Choice::tile(format!("t{index}")));
    }
    let mut project = Project::from_texts([
        ("loftworks.toml", "format = 1"),
        ("shapes/all.toml", &*format!("[shape.flat]\nvoxels = '''\n{}'''", Shape::layer(0).to_grid())),
        ("tiles/all.toml", &tiles),
        ("sections/lawn.toml", "size = [10, 10]\nground = 't0'"),
        ("locations/park.toml", "module = 10\nsize = [40, 40]\ntable = [{ section = 'lawn' }, { section = 'mosaic' }]"),
    ]);
    project.apply(&Edit::AddSection(section.into()), None).unwrap();
    let Err(Error::Limit(message)) = export(&project, "park", NO_FOLDERS) else { panic!("it must not fit") };
    assert!(message.contains("300") && message.contains("254") && message.contains("mosaic (300)"), "{message}");
}

#[test]
fn an_export_replaces_its_own_folder_and_no_other_mods() {
    let (folder, imported) = sample::imported();
    let out = tempfile::tempdir().unwrap();
    let made = exported(&imported.project, "YARD");
    made.write(out.path()).unwrap();
    made.write(out.path()).unwrap();
    let refusal = exported(&super::field_changes::sample_project(), "park").write(out.path()).unwrap_err().to_string();
    assert!(refusal.contains("another location, Ruleset/YARD.rul"), "{refusal}");
    sample::write(out.path(), "metadata.yml", "author: me");
    for (folder, file) in [(out.path(), "metadata.yml"), (folder.path(), "yard.rul")] {
        let refusal = made.write(folder).unwrap_err().to_string();
        assert!(refusal.contains("another mod's, or were changed") && refusal.contains(file), "{refusal}");
    }
    assert_eq!(std::fs::read(out.path().join("metadata.yml")).unwrap(), b"author: me");
}

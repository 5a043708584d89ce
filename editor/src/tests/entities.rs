use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2};
use loftworks_assets::{Edit, Kind};
use loftworks_voxel::{Cell, Direction, Entity, FieldValue, Slot};

use super::window::{TestWindow, hamlet, with};

const KINDS: &str = "
    [entity]
    lamp = { id = 1, fields.radius = { type = 'int', default = 3, max = 20 } }
    patrol = { id = 2, form = 'path' }
    switch = { id = 3, max_per_section = 1, fields.lights = { type = 'entity', kind = 'lamp', list = true } }
    zone = { id = 4, form = 'box' }";

/// The empty field, with the Entity tool.
fn field() -> TestWindow {
    let kinds = Edit::AddFile { file: "rules/game.toml".into(), bytes: KINDS.as_bytes().into() };
    let mut window = TestWindow::new(with(hamlet(), kinds));
    window.go_to("field");
    window.key(Key::M);
    window
}

fn entities(window: &TestWindow) -> Vec<Entity> {
    window.catalogue().kit().sections["field"].entities.iter().map(|placed| placed.entity.clone()).collect()
}

fn badge(window: &mut TestWindow, index: usize) -> Pos2 {
    let editor = window.editor();
    editor.spaces.get(editor.preferences.space).viewport().unwrap().entities.badge_of(index).unwrap()
}

fn drag(window: &mut TestWindow, from: Pos2, to: Pos2) {
    window.drag_with(PointerButton::Primary, from, to);
}

fn ground(window: &mut TestWindow, [x, y]: [i32; 2]) -> Pos2 {
    window.at(Cell::new(x, y, 0).point_at(2))
}

fn two_lamps() -> TestWindow {
    let mut window = field();
    window.click("lamp");
    window.click_cell([2, 2, 0], Slot::Floor);
    window.click_cell([6, 2, 0], Slot::Floor);
    window
}

#[test]
fn a_point_is_placed_turned_moved_and_removed_with_the_pointer() {
    let mut window = field();
    window.click("lamp");
    window.drag_cells([2, 2, 0], [5, 2, 0], Slot::Floor);
    assert_eq!((entities(&window)[0].at, entities(&window)[0].facing), (Cell::new(2, 2, 0), Direction::East));

    let handle = window.at(Cell::new(2, 2, 0).point_at(2) + glam::IVec3::X * 200);
    let south = ground(&mut window, [2, 6]);
    drag(&mut window, handle, south);
    assert_eq!(entities(&window)[0].facing, Direction::South);
    window.key(Key::R);
    assert_eq!(entities(&window)[0].facing, Direction::West);

    let from = badge(&mut window, 0);
    let way = ground(&mut window, [5, 4]) - ground(&mut window, [2, 2]);
    drag(&mut window, from, from + way);
    assert_eq!(entities(&window).iter().map(|entity| entity.at).collect::<Vec<_>>(), [Cell::new(5, 4, 0)]);

    let badge = badge(&mut window, 0);
    window.drag_with(PointerButton::Secondary, badge, badge);
    assert_eq!(entities(&window), []);
    window.ctrl(Key::Z);
    assert_eq!(entities(&window).len(), 1);
}

#[test]
fn a_box_is_dragged_out_and_resized_by_a_corner() {
    let mut window = field();
    window.click("zone");
    window.drag_cells([4, 3, 0], [2, 2, 0], Slot::Floor);
    assert_eq!((entities(&window)[0].at, entities(&window)[0].size), (Cell::new(2, 2, 0), Some([3, 2, 1])));
    let [from, to] = [[5, 4], [8, 7]].map(|[x, y]| window.at(Cell::new(x, y, 0).corner() + glam::IVec3::Z * 32));
    drag(&mut window, from, to);
    window.fill_in("Zone levels", "2");
    let from = badge(&mut window, 0);
    let way = ground(&mut window, [2, 3]) - ground(&mut window, [3, 3]);
    drag(&mut window, from, from + way);
    assert_eq!((entities(&window)[0].at, entities(&window)[0].size), (Cell::new(1, 2, 0), Some([6, 5, 2])));
}

#[test]
fn a_path_is_clicked_out_and_its_points_are_moved_added_and_removed() {
    let mut window = field();
    let points = |window: &TestWindow| entities(window)[0].points().map(|cell| [cell.x, cell.y]).collect::<Vec<_>>();
    window.click("patrol");
    for [x, y] in [[1, 1], [7, 1], [7, 7], [7, 7]] {
        window.click_cell([x, y, 0], Slot::Floor);
    }
    assert_eq!(points(&window), [[1, 1], [7, 1], [7, 7]]);
    for (from, to) in [([7, 7], [8, 8]), ([4, 1], [4, 3])] {
        let [from, to] = [from, to].map(|cell| ground(&mut window, cell));
        drag(&mut window, from, to);
    }
    let corner = ground(&mut window, [7, 1]);
    window.drag_with(PointerButton::Secondary, corner, corner);
    assert_eq!((entities(&window).len(), points(&window)), (1, vec![[1, 1], [4, 3], [8, 8]]));
}

#[test]
fn a_link_is_dragged_or_picked_and_goes_when_its_end_does() {
    let mut window = two_lamps();
    let lights = |window: &TestWindow| entities(window).last().unwrap().values["lights"].to_string();
    window.click("switch");
    window.click_cell([4, 7, 0], Slot::Floor);
    let handle = badge(&mut window, 2) + Vec2::X * 24.0;
    let lamp = badge(&mut window, 1);
    drag(&mut window, handle, lamp);
    window.pick("Add to Lights", "2,2");
    assert_eq!(lights(&window), "lamp_2, lamp");

    window.click_cell([8, 8, 0], Slot::Floor);
    window.expect("allows 1 in a section");
    window.click_at(lamp);
    window.click("Entity name");
    window.write("porch");
    let other = badge(&mut window, 0);
    window.click_at(other);
    assert_eq!(lights(&window), "porch, lamp");
    window.click_at(lamp);
    window.key(Key::Delete);
    window.expect("That cut 1 link");
    assert_eq!(lights(&window), "lamp");
    assert_eq!(window.catalogue().problems(), []);
}

#[test]
fn the_inspector_edits_many_and_a_change_of_type_asks_first_and_is_undone() {
    let mut window = two_lamps();
    let radii =
        |window: &TestWindow| entities(window).iter().map(|lamp| lamp.value("radius").cloned()).collect::<Vec<_>>();
    let first = badge(&mut window, 0);
    window.harness.event(Event::ModifiersChanged(Modifiers::SHIFT));
    window.click_at(first);
    window.harness.event(Event::ModifiersChanged(Modifiers::NONE));
    window.expect("2 × lamp");
    window.click("Radius");
    window.ctrl(Key::A);
    window.type_keys("12\n");
    assert_eq!(radii(&window), [Some(12.into()), Some(12.into())]);

    window.click("Edit its kind");
    window.pick("Type of radius", "flag");
    window.expect("changes or loses 3 values");
    window.click("Go ahead");
    assert_eq!(radii(&window), [None, None]);
    window.ctrl(Key::Z);
    assert_eq!(radii(&window), [Some(12.into()), Some(12.into())]);
}

#[test]
fn a_marker_is_placed_by_the_same_tool_and_has_a_facing() {
    let mut window = field();
    let facing = |window: &TestWindow| window.catalogue().kit().sections["field"].markers[0].facing;
    window.click("spawn");
    window.click_cell([3, 3, 0], Slot::Floor);
    assert_eq!(facing(&window), None);
    window.click_cell([3, 3, 0], Slot::Floor);
    window.pick("Facing", "south-west");
    assert_eq!(facing(&window), Some(Direction::SouthWest));
}

#[test]
fn a_table_a_kind_and_a_property_are_made_key_by_key_and_the_list_finds_what_was_placed() {
    let mut window = TestWindow::new(hamlet());
    window.key(Key::Num6);
    window.click("Tables");
    window.click("New table…");
    window.enter("tier");
    window.click("New row");
    window.type_keys("common\nrare!\n");
    assert_eq!(window.text_in("New row"), "rare!");
    window.fill_in("New row", "rare");
    window.click("Entity kinds");
    window.click("New entity kind…");
    window.write("chest");
    window.click("Point");
    window.key(Key::Enter);
    window.click("New field…");
    window.write("loot");
    window.pick("Type of the new one", "row of tier");
    window.click("Add");
    window.click("Colour");
    window.ctrl(Key::A);
    window.type_keys("#33AA55\n");
    assert_eq!(window.catalogue().data_types().kinds["chest"].colour, "#33aa55");
    assert!(
        window
            .project()
            .text("rules/game.toml")
            .unwrap()
            .contains("\nfields.loot = { type = \"row\", table = \"tier\" }\n")
    );

    window.go_to("field");
    window.key(Key::M);
    window.click("chest");
    window.click_cell([4, 4, 0], Slot::Floor);
    window.pick("Loot", "rare");
    window.go_to("tier");
    window.fill_in("Row rare", "epic");
    window.click("Up epic");
    assert_eq!(entities(&window)[0].values["loot"], "epic".into());

    window.go_to("grass");
    window.click("New property…");
    window.write("footstep");
    window.pick("Type of the new one", "text");
    window.click("Add");
    window.click("Footstep");
    window.type_keys("soft \"hush\"");
    assert_eq!(window.tile("grass").properties["footstep"], FieldValue::from("soft \"hush\""));
    assert_eq!(window.catalogue().properties_for(Kind::Section).count(), 0);

    window.click("Data");
    window.click("Find an entity");
    window.fill_in("Find by name, kind, section or value", "epic");
    window.click("chest in field at 4,4,0");
    window.expect("Edit its kind");
}

#[test]
fn a_kind_can_be_drawn_as_one_of_the_tiles() {
    let mut window = two_lamps();
    let models = |window: &mut TestWindow| {
        let editor = window.editor();
        editor.spaces.get(editor.preferences.space).viewport().unwrap().entities.decorations().len()
    };
    assert_eq!(models(&mut window), 0);
    window.click("Edit its kind");
    window.pick("Model", "crate");
    window.click("Sections");
    assert_eq!(models(&mut window), 2);
}

#[test]
fn the_list_of_a_kind_leads_to_each_of_its_entities() {
    let mut window = TestWindow::new(loftworks_assets::Project::bundled());
    window.go_to("guard_post");
    window.photograph("data");
    window.fill_in("Find by name, kind, section or value", "track_yard");
    window.click_containing("guard_post in track_yard");
    window.key(Key::M);
    window.expect("Edit its kind");
    window.photograph("entities");
}

#[test]
fn a_box_is_dragged_up_a_cliff_and_keeps_covering_the_ground_as_that_changes() {
    let mut window = field();
    let cliff = |window: &mut TestWindow, from, to| {
        window.key(Key::K);
        window.click("Cliff");
        window.click("Box");
        window.drag_cells(from, to, Slot::Floor);
    };
    cliff(&mut window, [0, 0, 0], [9, 2, 0]);
    window.key(Key::M);
    window.click("zone");
    window.drag_cells([8, 6, 0], [7, 1, 1], Slot::Floor);
    let extent = |window: &TestWindow| (entities(window)[0].at, entities(window)[0].size.unwrap());
    assert_eq!(extent(&window), (Cell::new(7, 1, 0), [2, 6, 2]));

    cliff(&mut window, [6, 0, 1], [7, 1, 1]);
    assert_eq!(extent(&window), (Cell::new(7, 1, 0), [2, 6, 3]));
}

#[test]
fn a_deleted_kind_comes_back_in_the_form_that_its_entities_have() {
    let mut window = field();
    window.click("zone");
    window.drag_cells([2, 2, 0], [4, 3, 0], Slot::Floor);
    let project = with(window.project().detached(), Edit::Delete(Kind::Entity.named("zone")));
    let fix = project.catalogue().problems()[0].fix.clone().unwrap();
    assert_eq!(with(project, fix.edit).catalogue().problems(), []);
}

#[test]
fn a_space_in_a_name_or_a_label_is_stored_as_an_underscore() {
    let mut window = two_lamps();
    window.fill_in("Entity name", "east gate");
    assert_eq!(entities(&window)[1].name.as_deref(), Some("east_gate"));

    window.key(Key::Escape);
    window.pick("Edge north 0", "high ridge");
    let edges = &window.catalogue().kit().sections["field"].edges;
    assert_eq!(edges.north, ["high_ridge"]);
}

#[test]
fn a_save_says_that_a_refused_name_or_number_is_not_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = two_lamps();
    window.editor().save_as(&folder.path().join("lamps"), None).unwrap();
    window.fill_in("Entity name", "porch");
    let first = badge(&mut window, 0);
    window.click_at(first);
    for (field, refused, mended) in [("Entity name", "porch", "gate"), ("Entity chance", "120", "20")] {
        window.click(field);
        window.write(refused);
        window.ctrl(Key::S);
        window.expect(&format!("The text \"{refused}\" has a problem"));
        window.click("Close");

        window.click(field);
        window.write(mended);
        window.ctrl(Key::S);
        assert!(!window.sees("Saved, except") && !window.project().has_unsaved_changes());
    }
    assert_eq!(entities(&window)[0].name.as_deref(), Some("gate"));
}

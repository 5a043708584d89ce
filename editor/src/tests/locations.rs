//! The location editor: its board, its plan and its tabs, and the Edges tool.

use egui::{Key, Modifiers, PointerButton};
use loftworks_assets::{Edit, Kind, NewFamily, Project, Starter};
use loftworks_mapgen::{Location, Region, Section};
use loftworks_voxel::{Side, Slot};

use super::window::{TestWindow, hamlet, with};

fn location(window: &TestWindow, name: &str) -> Location {
    window.catalogue().written_location(name).unwrap().clone()
}

#[test]
fn a_whole_table_is_added_in_four_actions_and_limited_in_three() {
    let mut window = TestWindow::new(Project::bundled());
    window.ctrl(Key::N);
    window.enter("desert");
    window.click("Add sections…");
    window.type_keys("outpost");
    assert_eq!(window.text_in("Search the sections"), "outpost");
    window.click("Choose all these");
    window.click("Add");
    let rows = location(&window, "desert").table.len();
    assert!(rows >= 20, "{rows}");

    window.click("Table");
    window.click("Select all");
    window.fill_in("outpost_adobe_court weight", "7");
    window.click("outpost_adobe_court max");
    assert!(
        location(&window, "desert").table.iter().all(|row| (row.weight, row.max, row.rotate) == (7, Some(1), true))
    );
    window.key(Key::Enter);
    window.ctrl(Key::Z);
    assert!(location(&window, "desert").table.iter().all(|row| row.max.is_none()));
}

#[test]
fn the_first_sections_of_a_table_give_it_a_size_that_they_fit() {
    let mut mill = Section::new("mill", [20, 20]);
    mill.ground = Some("grass".into());
    let mut window = TestWindow::new(with(hamlet(), Edit::AddSection(mill.into())));
    window.ctrl(Key::N);
    window.enter("valley");
    window.click("Add sections…");
    window.click("section mill");
    window.click("Add");
    assert_eq!(window.map().layout.len(), 9);
}

#[test]
fn a_row_s_form_has_only_the_keys_that_apply_and_changes_all_that_are_selected() {
    let mut window = TestWindow::new(hamlet());
    window.click("Table");
    window.click("row field");
    window.click_holding(Modifiers::COMMAND, "row yard");
    assert_eq!(["Table 0 per", "Add to Table 0 groups"].map(|field| window.sees(field)), [false; 2]);
    window.click("Table 0 max");
    window.click("Table 0 per");
    assert!(location(&window, "hamlet").table.iter().all(|row| row.per == Some(25)));
}

#[test]
fn a_card_s_menu_removes_its_row_from_the_table() {
    let mut window = TestWindow::new(hamlet());
    window.click("Table");
    let card = window.node("row field").rect().center_top() + egui::Vec2::Y * 30.0;
    window.drag_with(egui::PointerButton::Secondary, card, card);
    window.click_containing("Remove from the table");
    let sections: Vec<String> = location(&window, "hamlet").table.into_iter().map(|row| row.section).collect();
    assert!(sections.contains(&"yard".to_owned()) && !sections.contains(&"field".to_owned()), "{sections:?}");
}

#[test]
fn edges_are_painted_on_the_section_and_a_line_and_a_region_are_drawn_on_the_plan() {
    let mut window = TestWindow::new(hamlet());
    window.go_to("yard");
    window.key(Key::W);
    window.pick("New label…", "road");
    for cell in [[5, 0, 0], [5, 9, 0], [0, 5, 0]] {
        window.click_cell(cell, Slot::Floor);
    }
    let west = window.over([0, 5, 0], Slot::Floor);
    window.drag_with(PointerButton::Secondary, west, west);
    let edges = &window.catalogue().kit().sections["yard"].edges;
    assert_eq!(Side::ALL.map(|side| edges.side(side).join("")), ["road", "", "road", ""]);

    window.key(Key::Num3);
    window.click("Plans");
    window.click("New plan");
    let sheet = window.node("The plan").rect();
    let at = |x: f32, y: f32| sheet.lerp_inside([x, y]);
    window.drag_with(PointerButton::Primary, at(0.85, 0.04), at(0.85, 0.96));
    let yards = window.map().layout.into_iter().filter(|placement| placement.section == "yard");
    assert_eq!(Vec::from_iter(yards.map(|placement| placement.at)), [[20, 0], [20, 10], [20, 20]]);

    window.click("Region");
    window.pick("Region's sections", "field");
    window.drag_with(PointerButton::Primary, at(0.1, 0.1), at(0.5, 0.9));
    assert_eq!(location(&window, "hamlet").plans[0].regions[0].region, Region::Rectangle([0, 0, 20, 1024]));
    window.drag_with(PointerButton::Secondary, at(0.2, 0.5), at(0.2, 0.5));
    assert_eq!(location(&window, "hamlet").plans[0].regions, []);
}

#[test]
fn any_location_follows_the_seed() {
    let twin = Edit::Duplicate { subject: Kind::Location.named("hamlet"), name: "twin".into() };
    let mut window = TestWindow::new(with(hamlet(), twin));
    window.pick("Location", "Any location");
    let mut drawn = std::collections::BTreeSet::new();
    for seed in 0..12 {
        window.fill_in("Seed", &seed.to_string());
        let origin = window.map().origin.unwrap();
        assert_eq!(window.catalogue().draw_location(origin.seed).unwrap(), origin.location);
        drawn.insert(origin.location);
    }
    assert_eq!(drawn.len(), 2);
}

#[test]
fn one_click_gives_a_location_its_relief() {
    let mut project = Project::empty();
    let grass = NewFamily::of(Starter::named("grass").unwrap(), &project).edit(&project);
    let mut lawn = Section::new("lawn", [10, 10]);
    lawn.ground = Some("grass".into());
    project = with(with(project, grass), Edit::AddSection(lawn.into()));
    project = with(project, Edit::Create(Kind::Location.named("downs")));
    let table = project.plan_added_sections("downs", &["lawn".into()], true).unwrap();
    let mut window = TestWindow::new(with(project, table));
    window.click("Land");
    window.click("Relief");
    assert_eq!(window.map().layout.iter().filter(|placement| placement.level == 1).count(), 10);
}

#[test]
fn a_limit_can_be_typed_as_soon_as_it_is_clicked() {
    let mut window = TestWindow::new(hamlet());
    window.click("Table");
    window.click("yard max");
    window.enter("3");
    assert_eq!(window.catalogue().written_location("hamlet").unwrap().table[1].max, Some(3));
}

#[test]
fn a_limit_that_is_typed_replaces_the_first_that_was_offered() {
    let mut window = TestWindow::new(hamlet());
    window.click("Table");
    window.click("yard max");
    window.type_keys("20");
    assert_eq!(location(&window, "hamlet").table[1].max, Some(20));
}

#[test]
fn a_scatter_with_nothing_to_go_on_is_a_problem() {
    let row: loftworks_assets::Table = "tiles = ['crate']\non = []".parse().unwrap();
    let mut window =
        TestWindow::new(super::window::with(hamlet(), Edit::set(Kind::Location.named("hamlet"), "scatter", vec![row])));
    window.settle_checks();
    window.key(Key::F8);
    window.expect("this scatter lays nothing");
}

#[test]
fn a_location_that_is_made_from_a_section_has_that_section() {
    let mut window = TestWindow::new(with(hamlet(), Edit::Delete(Kind::Location.named("hamlet"))));
    window.go_to("yard");
    window.click("New location…");
    window.enter("old town");
    let table = &window.catalogue().written_location("old_town").unwrap().table;
    assert_eq!(Vec::from_iter(table.iter().map(|entry| entry.section.as_str())), ["yard"]);
}

#[test]
fn a_refused_change_to_the_table_is_shown_and_does_not_bring_back_a_removed_row() {
    let mut window = TestWindow::new(hamlet());
    window.click("Table");
    window.click("field max");
    window.key(Key::Escape);
    window.fill_in("field min", "3");
    window.expect("Not applied yet. Field has a min above its max.");
    window.click("One map");
    window.click_containing("Not applied:");
    window.expect("Not applied yet");

    let card = window.node("row yard").rect().center_top() + egui::Vec2::Y * 30.0;
    window.drag_with(PointerButton::Secondary, card, card);
    window.click_containing("Remove from the table");
    window.expect("what was not applied there is gone");
    window.fill_in("field max", "9");
    let rows: Vec<_> = location(&window, "hamlet").table.into_iter().map(|row| (row.section, row.max)).collect();
    assert_eq!(rows, [("field".to_owned(), Some(9))]);
}

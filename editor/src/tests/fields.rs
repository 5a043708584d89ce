//! Every kind of field keeps what is typed, key by key and through states that do not read, until it can be applied.

use egui::{Key, Modifiers};
use loftworks_assets::{Edit, Kind, Project, Value};

use super::window::{TestWindow, hamlet, with};

fn written(window: &TestWindow, kind: Kind, name: &str, key: &str) -> Option<Value> {
    window.project().value(&kind.named(name)).unwrap().get(key).cloned()
}

/// Puts the focus in a field, and selects all that it holds.
fn focus(window: &mut TestWindow, field: &str) {
    window.click(field);
    window.chord(Modifiers::COMMAND, Key::A);
}

fn on_the_walls_recipe(project: Project) -> TestWindow {
    let mut window = TestWindow::new(project);
    window.go_to("wall");
    window.click("Recipe");
    focus(&mut window, "Recipe text");
    window
}

#[test]
fn a_recipe_keeps_every_key_and_is_applied_whenever_it_reads() {
    let recipe = "ball 4..12 4..12 0..8 #aa5522\ncut box 0..16 0..16 0..2";
    let mut window = on_the_walls_recipe(hamlet());
    let before = written(&window, Kind::Tile, "wall", "art");
    let mut unreadable = 0;
    for (index, key) in recipe.char_indices() {
        window.type_keys(&key.to_string());
        let typed = &recipe[..=index];
        assert_eq!(window.text_in("Recipe text"), typed);
        let is_applied = written(&window, Kind::Tile, "wall", "art") == Some(typed.into());
        assert_ne!(is_applied, window.sees("Not applied yet"), "{typed}");
        if !is_applied {
            unreadable += 1;
        }
    }
    assert!(unreadable > 30 && written(&window, Kind::Tile, "wall", "art") == Some(recipe.into()));

    window.key(Key::Escape);
    window.ctrl(Key::Z);
    assert_eq!(written(&window, Kind::Tile, "wall", "art"), before);
}

#[test]
fn a_recipe_that_does_not_read_outlives_leaving_it_and_is_never_called_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut project = hamlet();
    project.save_as(folder.path()).unwrap();
    let mut window = on_the_walls_recipe(project);
    window.type_keys("ball 4");
    window.ctrl(Key::S);
    window.expect("the art of the tile wall has a problem, and is not in the project");
    window.click("Close");

    window.go_to("yard");
    window.ctrl(Key::Q);
    window.expect("Leave this behind?");
    window.click("Cancel");
    window.click("Not applied: tile wall");
    assert_eq!(window.text_in("Recipe text"), "ball 4");
    window.expect("needs a y range");
    window.click("Discard what I entered");
    assert_eq!(Some(window.text_in("Recipe text").into()), written(&window, Kind::Tile, "wall", "art"));
}

#[test]
fn a_number_keeps_text_that_is_no_number_or_out_of_range_until_it_is_mended_or_dropped() {
    let mut window = TestWindow::new(hamlet());
    window.go_to("planks");
    let span = window.tile("planks").span;
    for wrong in ["-", "x2", "9"] {
        focus(&mut window, "Span");
        window.type_keys(wrong);
        window.key(Key::Enter);
        assert_eq!((window.text_in("Span").as_str(), window.tile("planks").span), (wrong, span));
        window.expect("a whole number from 0 to 8");
    }
    focus(&mut window, "Span");
    window.type_keys("7");
    assert_eq!(window.tile("planks").span, 7);
    window.type_keys("7");
    assert_eq!((window.text_in("Span").as_str(), window.tile("planks").span), ("77", 7));
    window.key(Key::Escape);
    assert_eq!((window.text_in("Span"), window.tile("planks").span), (span.to_string(), span));
}

#[test]
fn a_number_that_is_still_being_typed_is_saved_and_stays_with_its_own_tile() {
    let folder = tempfile::tempdir().unwrap();
    let mut project = hamlet();
    project.save_as(folder.path()).unwrap();
    let mut window = TestWindow::new(project);
    window.go_to("wall");
    let other = window.tile("crate").health;
    focus(&mut window, "Health");
    window.type_keys("123");
    window.click("tile crate");
    assert_eq!((window.tile("wall").health, window.tile("crate").health), (Some(123), other));

    window.go_to("yard");
    focus(&mut window, "Width");
    window.type_keys("20");
    window.ctrl(Key::S);
    assert_eq!(Project::open(folder.path()).unwrap().catalogue().kit().sections["yard"].size, [20, 10]);
    assert_eq!(window.parts("yard").len(), 3, "a width of 2 on the way would have cut the walls off");
}

#[test]
fn two_fields_that_only_make_sense_together_are_applied_together() {
    let mut window =
        TestWindow::new(with(hamlet(), Edit::set(Kind::Location.named("hamlet"), "max_size", vec![30, 30])));
    focus(&mut window, "Size 0");
    window.type_keys("40\n");
    window.expect("Max size is smaller than size");
    assert_eq!(window.catalogue().written_location("hamlet").unwrap().size, [30, 30]);

    focus(&mut window, "Max size 0");
    window.type_keys("50\n");
    let location = window.catalogue().written_location("hamlet").unwrap();
    assert_eq!((location.size, location.max_size), ([40, 30], Some([50, 30])));
    assert!(!window.sees("Not applied"));
}

#[test]
fn plain_text_and_a_seed_keep_every_key() {
    let mut window = TestWindow::new(hamlet());
    let text = "It's '''odd''' \\ \"é\"\nand long ";
    focus(&mut window, "Description");
    window.type_keys(text);
    assert_eq!(window.text_in("Description"), text);
    assert_eq!(written(&window, Kind::Location, "hamlet", "description"), Some(text.into()));

    focus(&mut window, "Seed");
    window.type_keys("18446744073709551615x\n");
    window.settle();
    assert_eq!(window.text_in("Seed"), "18446744073709551615x");
    assert_eq!(window.map().origin.unwrap().seed.0, u64::MAX);
}

#[test]
fn a_name_in_a_dialog_stays_while_it_is_refused() {
    let mut window = TestWindow::new(hamlet());
    window.go_to("yard");
    window.key(Key::F2);
    window.type_keys("con\n");
    window.settle();
    window.expect("Windows takes con for a device");
    assert_eq!(window.text_in("Name"), "con");
}

/// The project has no sheet, material, damage type, field or edge label for any of these to name.
#[test]
fn no_click_that_adds_something_to_a_form_leaves_the_project_with_an_error() {
    let tile = ["Sprite", "Material", "Explosive", "Destroyed"].map(|field| ("wall", None, field));
    let table = ["Max size"].map(|field| ("hamlet", None, field));
    let rules = [("Battle", "Deployment"), ("Land", "Ground"), ("Land", "Relief")]
        .map(|(tab, field)| ("hamlet", Some(tab), field));
    for (entry, tab, button) in tile.into_iter().chain(table).chain(rules) {
        let mut window =
            TestWindow::new(with(hamlet(), Edit::set(Kind::Location.named("hamlet"), "size", vec![60, 60])));
        window.go_to(entry);
        if let Some(tab) = tab {
            window.click(tab);
        }
        window.click(button);
        window.key(Key::Enter);
        assert_eq!(window.catalogue().problems(), [], "{button}");
        assert!(window.catalogue().location("hamlet").is_ok(), "{button}");
    }

    let mut window = TestWindow::new(hamlet());
    window.click("Data");
    window.click("Weapons");
    window.ctrl(Key::N);
    window.click("Add");
    window.expect("This needs a damage type");
    assert_eq!(window.catalogue().problems(), []);
}

#[test]
fn a_goal_that_is_renamed_keeps_those_that_come_after_it() {
    let mut window = TestWindow::new(with(hamlet(), Edit::AddStandardRules));
    window.go_to("hold");
    window.click_containing("Goal (2)");
    window.click_containing("enter the marked ground");
    window.fill_in("Goal 0 name", "arrive");
    let goals = window.project().value(&Kind::Mission.named("hold")).unwrap()["goal"].clone();
    assert_eq!([goals[0]["name"].as_str(), goals[1]["after"].as_str()], [Some("arrive"); 2]);
}

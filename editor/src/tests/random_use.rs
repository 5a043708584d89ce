//! A hand that clicks, drags and types at random.

use egui::{Key, PointerButton, Pos2};
use loftworks_assets::{Edit, Project};
use loftworks_voxel::Slot;

use super::window::{TestWindow, hamlet, with};
use crate::action::EditorAction;
use crate::commands::{Command, Menu, TABLE};
use crate::tools::ToolId;
use crate::workspaces::WorkspaceKind;

/// `LOFTWORKS_TEST_SEEDS` asks for more.
const SEEDS: u64 = 2;
const KEYS: [Key; 15] = [
    Key::F4,
    Key::Equals,
    Key::Minus,
    Key::R,
    Key::X,
    Key::Q,
    Key::P,
    Key::G,
    Key::C,
    Key::N,
    Key::Delete,
    Key::Enter,
    Key::Escape,
    Key::PageUp,
    Key::PageDown,
];
const WORDS: [&str; 6] = ["7\n", "0\n", "-1\n", "99999\n", "é x\n", "wall\n"];

fn furnished() -> TestWindow {
    let mut window = TestWindow::new(with(hamlet(), Edit::AddStandardRules));
    for family in ["Water", "Brick", "Slate"] {
        super::families::add_family(&mut window, family);
    }
    window
}

fn files(project: &Project) -> Vec<u8> {
    project.to_pack().unwrap()
}

fn run(window: &mut TestWindow, command: Command) {
    window.editor().services.queue.push(EditorAction::Run(command));
    window.harness.run_steps(2);
}

/// Below the menus, whose dialogs write files.
fn anywhere(random: &mut fastrand::Rng) -> Pos2 {
    Pos2::new(random.f32() * 1440.0, 50.0 + random.f32() * 810.0)
}

fn act(
    window: &mut TestWindow,
    random: &mut fastrand::Rng,
    mut spot: impl FnMut(&mut TestWindow, &mut fastrand::Rng) -> Pos2,
) {
    let button = if random.u8(..5) == 0 { PointerButton::Secondary } else { PointerButton::Primary };
    match random.u8(..10) {
        0 | 1 => window.harness.key_press(random.choice(KEYS).unwrap()),
        2 => window.type_keys(random.choice(WORDS).unwrap()),
        choice => {
            let from = if choice < 5 { anywhere(random) } else { spot(window, random) };
            let to = if choice < 7 { from } else { spot(window, random) };
            window.button(button, from, true);
            window.button(button, to, false);
        }
    }
    window.harness.run_steps(2);
}

fn close_dialogs(window: &mut TestWindow) {
    window.editor().answer(Vec::new());
    egui::Popup::close_all(&window.harness.ctx);
}

#[test]
fn random_use_of_every_tool_and_workspace_never_panics_and_can_all_be_undone() {
    let seeds = std::env::var("LOFTWORKS_TEST_SEEDS").map_or(SEEDS, |count| count.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        let mut random = fastrand::Rng::with_seed(seed);
        let mut window = furnished();
        let before = files(window.project());
        window.go_to("yard");
        window.click("tile brick_wall");
        for entry in TABLE.iter().filter(|entry| entry.is_tool()) {
            close_dialogs(&mut window);
            run(&mut window, Command::ShowSections);
            run(&mut window, entry.command);
            for _ in 0..8 {
                act(&mut window, &mut random, |window, random| {
                    let editor = window.editor();
                    if editor
                        .spaces
                        .get(editor.preferences.space)
                        .viewport()
                        .is_none_or(|viewport| viewport.projection.is_none())
                    {
                        return anywhere(random);
                    }
                    window.over([random.i32(-1..11), random.i32(-1..11), 0], Slot::ALL[random.usize(..6)])
                });
            }
        }
        for (space, tab) in WorkspaceKind::TABS {
            close_dialogs(&mut window);
            run(&mut window, Command::Tool(ToolId::Select));
            run(&mut window, tab);
            for _ in 0..12 {
                act(&mut window, &mut random, |_, random| anywhere(random));
                if let Some(entry) =
                    random.choice(TABLE.iter().filter(|entry| entry.menu == Menu::Own(space)).collect::<Vec<_>>())
                {
                    run(&mut window, entry.command);
                }
            }
        }
        close_dialogs(&mut window);
        assert!(files(window.project()) != before, "the hand must make some edit");
        let mut has_been_as_before = false;
        while window.project().undo_label().is_some() && !has_been_as_before {
            window.editor().services.project.undo();
            has_been_as_before = files(window.project()) == before;
        }
        assert!(has_been_as_before, "seed {seed}");
    }
}

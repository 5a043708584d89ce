//! What panels ask for, and the editor does between frames.

use egui::{Button, Ui};
use loftworks_assets::{Edit, Gesture};
use loftworks_voxel::Place;

use crate::command::Command;
use crate::generation::Form;
use crate::overlay::Overlay;
use crate::range::Setup;
use crate::session::Session;

pub enum Action {
    Run(Command),
    Edit(Edit, Option<Gesture>),
    Pick(Option<Place>),
    /// Inspects a tile that need not be on the map.
    Inspect(String),
    SetForm(Form),
    CancelGeneration,
    ClearPins,
    /// Shows the map after this many of the solver's steps, or finished.
    Replay(Option<usize>),
    SetRange(Setup),
    SetOverlay(Overlay),
}

/// What a panel gets: the session to read, and a queue to write.
pub struct Desk<'a> {
    pub session: &'a Session,
    pub queue: &'a mut Vec<Action>,
}

impl Desk<'_> {
    pub fn ask(&mut self, action: Action) {
        self.queue.push(action);
    }

    pub fn button(&mut self, ui: &mut Ui, command: Command) {
        self.custom_button(ui, command, Button::new(command.entry().label));
    }

    /// The reason why a command is refused is also its disabled button's tooltip.
    pub fn custom_button(&mut self, ui: &mut Ui, command: Command, button: Button<'_>) {
        let (entry, refusal) = (command.entry(), self.session.refusal(command));
        let keys =
            entry.shortcut.map(|shortcut| format!(" ({})", ui.ctx().format_shortcut(&shortcut))).unwrap_or_default();
        let response = ui.add_enabled(refusal.is_none(), button).on_hover_text(format!("{}{keys}", entry.tooltip));
        if response.on_disabled_hover_text(refusal.unwrap_or_default()).clicked() {
            self.ask(Action::Run(command));
        }
    }
}

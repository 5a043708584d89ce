//! The red bar under the menus, which stays for as long as work is at risk.

use egui::{Align, Color32, Label, Layout, Panel, RichText, Ui};

use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::theme;

pub struct Warning {
    pub text: String,
    /// The label of a button that saves.
    pub button: Option<&'static str>,
}

impl Warning {
    pub fn show(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        Panel::top("warning").frame(theme::padded().fill(theme::ALARM)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if let Some(label) = self.button
                        && ui.add(theme::primary(label)).clicked()
                    {
                        cx.ask(EditorAction::Save(None));
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(
                            Label::new(RichText::new(self.text.replace('\n', " ")).color(Color32::WHITE)).truncate(),
                        );
                    });
                });
            });
        });
    }
}

//! The buttons that steer a viewport.

use egui::{Button, Popup, Ui};

use super::Viewport;
use super::view::ZOOMS;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;

fn percent(zoom: f32) -> String {
    format!("{:.0}%", 100.0 * zoom)
}

impl Viewport {
    /// `level` is shown in place of the top one.
    pub fn bar(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, level: Option<i32>, switches: &[Command]) {
        let top = self.view.top_level.min(self.size.map_or(0, |size| size.levels() - 1));
        cx.icon_button(ui, Command::TurnLeft);
        cx.icon_button(ui, Command::TurnRight);
        theme::divider(ui);
        cx.icon_button(ui, Command::LevelDown);
        ui.label(format!("Level {}", level.unwrap_or(top)));
        cx.icon_button(ui, Command::LevelUp);
        theme::divider(ui);
        cx.icon_button(ui, Command::ZoomOut);
        self.zoom_menu(ui);
        cx.icon_button(ui, Command::ZoomIn);
        cx.icon_button(ui, Command::Fit);
        theme::divider(ui);
        for &switch in switches {
            cx.icon_button(ui, switch);
        }
        cx.icon_button(ui, Command::ToggleSidePanels);
    }

    fn zoom_menu(&mut self, ui: &mut Ui) {
        let shown = percent(self.view.zoom());
        let padding = std::mem::take(&mut ui.spacing_mut().button_padding);
        let button = ui.add(Button::new(&shown).frame_when_inactive(false).min_size([42.0, 28.0].into()));
        ui.spacing_mut().button_padding = padding;
        let button = theme::named(button, &format!("Zoom {shown}")).on_hover_text("Choose a zoom");
        Popup::menu(&button).show(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (step, &zoom) in ZOOMS.iter().enumerate().rev() {
                if ui.add(Button::selectable(percent(zoom) == shown, percent(zoom))).clicked() {
                    self.stop_gliding();
                    self.view.zoom_to(step);
                }
            }
        });
    }
}

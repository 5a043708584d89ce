//! The Loftworks window. Workspaces read the project and queue actions; the editor applies them between frames.

mod action;
mod app;
mod commands;
mod context;
mod dialog;
mod drafts;
mod import_export;
mod imported_mod;
mod jobs;
mod open_and_close;
mod output_files;
mod recovery;
mod saving;
mod shell;
#[cfg(test)]
mod tests;
mod textures;
mod theme;
mod tools;
mod viewport;
mod watcher;
mod widgets;
mod workspaces;

use egui::{Vec2, ViewportCommand};
use loftworks_assets::Project;

#[doc(hidden)]
pub use app::Editor;

const NAME: &str = "Loftworks";
const LEAST_SIZE: Vec2 = Vec2::new(1000.0, 600.0);
/// Room for the title bar and for the desktop's own bars, whose sizes a program is not told.
const SCREEN_MARGIN: Vec2 = Vec2::new(0.0, 110.0);

/// Why the window did not open.
#[derive(Debug)]
pub struct WindowError(eframe::Error);

impl std::fmt::Display for WindowError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => {
                f.write_str("there is no screen to open it on")
            }
            ref error => write!(f, "the screen has no OpenGL that it can use ({error})"),
        }
    }
}

impl std::error::Error for WindowError {}

/// Opens the editor on a project, and returns when it is closed.
pub fn run(project: Project) -> Result<(), WindowError> {
    let viewport = egui::ViewportBuilder::default()
        .with_title(NAME)
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size(LEAST_SIZE);
    let start = |creation: &eframe::CreationContext<'_>| {
        let preferences = creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY));
        let journals = eframe::storage_dir(NAME).map(|folder| folder.join("unsaved"));
        let mut editor = Editor::resume(&creation.egui_ctx, project, preferences.unwrap_or_default(), journals);
        editor.shows_start = editor.project().folder().is_none();
        Ok(Box::new(editor) as _)
    };
    eframe::run_native(NAME, eframe::NativeOptions { viewport, ..Default::default() }, Box::new(start))
        .map_err(WindowError)
}

/// Shrinks a window whose status bar would be off the screen, as one that was left on a larger screen may be.
fn fit_to_screen(context: &egui::Context) {
    let window = context.input(|input| input.viewport().clone());
    let Some(screen) = window.monitor_size else { return };
    if window.maximized == Some(true) || window.fullscreen == Some(true) {
        return;
    }
    let size = context.viewport_rect().size();
    let fitted = size.min(screen - SCREEN_MARGIN).max(LEAST_SIZE.min(screen));
    if fitted != size {
        context.send_viewport_cmd(ViewportCommand::InnerSize(fitted));
        context.send_viewport_cmd(ViewportCommand::OuterPosition(((screen - fitted) * Vec2::new(0.5, 0.3)).to_pos2()));
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        if ui.ctx().cumulative_frame_nr() == 1 {
            fit_to_screen(ui.ctx());
        }
        self.show(ui);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, eframe::APP_KEY, &self.preferences);
    }
}

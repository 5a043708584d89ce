//! The Loftworks window. Workspaces read the project and queue actions; the editor applies them between frames.

mod action;
mod app;
mod commands;
mod context;
mod dialog;
mod import_export;
mod jobs;
mod project_files;
mod recovery;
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

use loftworks_assets::Project;

#[doc(hidden)]
pub use app::Editor;

const NAME: &str = "Loftworks";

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
        .with_min_inner_size([1000.0, 600.0]);
    let start = |creation: &eframe::CreationContext<'_>| {
        let preferences = creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY));
        let journals = eframe::storage_dir(NAME).map(|folder| folder.join("unsaved"));
        Ok(Box::new(Editor::resume(&creation.egui_ctx, project, preferences.unwrap_or_default(), journals)) as _)
    };
    eframe::run_native(NAME, eframe::NativeOptions { viewport, ..Default::default() }, Box::new(start))
        .map_err(WindowError)
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, eframe::APP_KEY, &self.preferences);
    }
}

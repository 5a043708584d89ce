//! The Loftworks window. Panels read the session and queue actions; the editor applies them between frames.

mod action;
mod command;
mod dialog;
mod editor;
mod generation;
mod overlay;
mod panels;
mod range;
mod session;
#[cfg(test)]
mod tests;
mod theme;
mod viewport;

use loftworks_assets::Project;

pub use editor::Editor;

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
        .with_title("Loftworks")
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([1000.0, 600.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native("Loftworks", options, Box::new(|_| Ok(Box::new(Editor::new(project))))).map_err(WindowError)
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

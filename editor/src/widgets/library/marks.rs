//! A project's favourite and recent tiles. They are the designer's own, so they are kept with the window's settings.

use egui::Id;
use loftworks_assets::Project;
use serde::{Deserialize, Serialize};

const MOST_RECENT: usize = 24;

/// Tiles and prefabs share one set of names.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    pub favourites: Vec<String>,
    /// The latest first.
    pub recent: Vec<String>,
}

fn id(project: &Project) -> Id {
    Id::unique("library marks").with(project.folder().map(|folder| std::path::absolute(folder).ok()))
}

impl Marks {
    pub fn load(context: &egui::Context, project: &Project) -> Self {
        context.data_mut(|data| data.get_persisted(id(project))).unwrap_or_default()
    }

    pub fn store(self, context: &egui::Context, project: &Project) {
        context.data_mut(|data| data.insert_persisted(id(project), self));
    }

    pub fn toggle_favourite(&mut self, name: &str) {
        match self.favourites.iter().position(|other| other == name) {
            Some(index) => drop(self.favourites.remove(index)),
            None => self.favourites.push(name.to_owned()),
        }
    }

    pub fn note_use(&mut self, name: &str) {
        self.recent.retain(|other| other != name);
        self.recent.insert(0, name.to_owned());
        self.recent.truncate(MOST_RECENT);
    }
}

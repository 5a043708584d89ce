//! The OpenXcom mod that the project came from: its records, and its folders once they are asked for.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::Arc;

use loftworks_assets::Project;
use loftworks_openxcom::{Contents, OpenMod, Records, TileRecord, is_imported, source_folders};

use crate::jobs::{Job, Jobs, finished};
use crate::theme;

/// Whether a project has a mod, and no location yet.
pub fn is_bare_mod(project: &Project) -> bool {
    is_imported(project) && project.catalogue().locations().next().is_none()
}

/// A mod's folders as they were read.
pub struct ModListing {
    pub source: Arc<OpenMod>,
    pub contents: Contents,
}

#[derive(Default)]
pub struct ImportedMod {
    /// None for a project that has no mod.
    records: Option<Result<Arc<Records>, String>>,
    /// The revision that those are of, and what they were read from.
    seen: Option<(u64, u64)>,
    folders: Vec<PathBuf>,
    is_wanted: Cell<bool>,
    job: Option<Job<Result<ModListing, String>>>,
    listing: Option<Result<ModListing, String>>,
}

impl ImportedMod {
    pub fn follow(&mut self, project: &Project, revision: u64, jobs: &Jobs) {
        if self.seen.is_none_or(|(seen, _)| seen != revision) {
            let stamp = Records::stamp(project);
            if self.seen.replace((revision, stamp)).is_none_or(|(_, old)| old != stamp) {
                self.records = if is_imported(project) {
                    Some(Records::of(project).map(Arc::new).map_err(theme::sentence))
                } else {
                    None
                };
                let folders = source_folders(project);
                if folders != self.folders {
                    self.folders = folders;
                    self.read_again();
                }
            }
        }
        self.listing = finished(&mut self.job).or(self.listing.take());
        if self.is_wanted.take() && self.listing.is_none() && self.job.is_none() {
            let folders = self.folders.clone();
            let read = move |_: &_| {
                let source = OpenMod::read(&folders).map_err(theme::sentence)?;
                Ok(ModListing { contents: source.contents().map_err(theme::sentence)?, source: Arc::new(source) })
            };
            self.job = Some(jobs.start(Some("Reading the mod"), 0, read));
        }
    }

    pub fn read_again(&mut self) {
        self.job = None;
        self.listing = None;
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub fn records(&self) -> Option<&Arc<Records>> {
        self.records.as_ref()?.as_ref().ok()
    }

    /// Why the project's copies of the mod's files cannot be read.
    pub fn fault(&self) -> Option<&String> {
        self.records.as_ref()?.as_ref().err()
    }

    /// One that can be edited.
    pub fn record(&self, project: &Project, tile: &str) -> Option<TileRecord<'_>> {
        self.records()?.find(project, tile).filter(|record| !record.is_stand_in())
    }

    /// None while the folders are being read, which asking begins.
    pub fn listing(&self, egui: &egui::Context) -> Option<&Result<ModListing, String>> {
        if self.listing.is_none() && self.job.is_none() {
            self.is_wanted.set(true);
            egui.request_repaint();
        }
        self.listing.as_ref()
    }
}

//! Work that the designer waits for: it runs in the background, behind a dialog that can stop it.

use anyhow::{Context, Result};
use egui::Ui;
use loftworks_assets::progress::{Task, Watcher};
use loftworks_assets::{Error, Project};
use loftworks_mapgen::Cancel;

use crate::app::Editor;
use crate::dialog::Dialog;
use crate::jobs::{self, Job};
use crate::theme;

type Finish = Box<dyn FnOnce(&mut Editor) -> Result<()> + Send>;

pub(crate) struct ModalJob {
    job: Option<Job<Finish>>,
    /// The dialog whose answer began it, which comes back if it fails or is stopped.
    pub asked: Option<Dialog>,
}

fn show_task(ui: &mut Ui, Task { name, done, total }: Task) {
    ui.horizontal(|ui| {
        ui.spinner();
        if total > 0 {
            ui.label(format!("{name}: {} of {total}", done.min(total)));
        }
    });
    theme::progress_bar(ui, done as f32 / total.max(1) as f32);
}

impl Editor {
    /// `work` only reads a copy of the project. Whatever edits or writes belongs in `finish`, which runs between
    /// frames, so a modal job that is stopped leaves no trace.
    pub(crate) fn start_modal_job<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Project) -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) -> Result<()> + Send + 'static,
    ) {
        let project = self.services.project.detached();
        let cancel = Cancel::default();
        let progress = Watcher::stopped_by(cancel.clone());
        let watched = progress.clone();
        let job = self.services.jobs.start_stopped_by(cancel, Some(label), 0, move |_| -> Finish {
            let result = jobs::on_own_threads(|| watched.watch(|| work(&project)));
            Box::new(move |editor| finish(editor, result.ok_or(Error::Stopped)??))
        });
        self.modal_job = Some(ModalJob { job: Some(job), asked: None });
        let waiting = Dialog::new(label, "Nothing is changed or written until this is done.").ignoring_stray_clicks();
        self.dialog = Some(waiting.body(move |ui, _| show_task(ui, progress.task())).way_out(Some("Stop")));
    }

    pub(crate) fn end_modal_job_if_done(&mut self) {
        let Some(modal_job) = &mut self.modal_job else { return };
        // Ending would take away a question that has been put meanwhile.
        if self.dialog.as_ref().is_some_and(|dialog| dialog.covered.is_some()) {
            return;
        }
        let finish = jobs::finished(&mut modal_job.job);
        let Some(ModalJob { asked, .. }) = self.modal_job.take_if(|modal_job| modal_job.job.is_none()) else { return };
        self.dialog = None;
        let finish = finish.context("the work broke off, and nothing was changed");
        if let Err(error) = finish.and_then(|finish| finish(self)) {
            self.refuse(asked, error);
        }
    }
}

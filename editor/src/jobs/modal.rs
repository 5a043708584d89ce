//! Work that the designer waits for: it runs in the background, behind a dialog that can stop it.

use loftworks_assets::{Error, Project};

use crate::app::Editor;
use crate::dialog::Dialog;
use crate::jobs::{self, Job};

type Ending = Box<dyn FnOnce(&mut Editor) -> Result<(), Error> + Send>;

pub(crate) struct ModalJob {
    job: Option<Job<Ending>>,
    /// The dialog whose answer began it, which comes back if it fails.
    pub asked: Option<Dialog>,
}

impl Editor {
    /// `work` only reads a copy of the project. Whatever edits or writes belongs in `ending`, which runs between
    /// frames, so a modal job that is stopped leaves no trace.
    pub(crate) fn start_modal_job<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Project) -> Result<T, Error> + Send + 'static,
        ending: impl FnOnce(&mut Self, T) -> Result<(), Error> + Send + 'static,
    ) {
        let project = self.services.project.detached();
        let job = self.services.jobs.start(Some(label), 0, move |_| -> Ending {
            let result = jobs::on_own_threads(|| work(&project));
            Box::new(move |editor| ending(editor, result?))
        });
        self.modal_job = Some(ModalJob { job: Some(job), asked: None });
        let waiting = Dialog::new(label, "Nothing is changed or written until this is done.");
        self.dialog = Some(waiting.body(|ui, _| _ = ui.spinner()).way_out(Some("Stop")));
    }

    pub(crate) fn end_modal_job_if_done(&mut self) {
        let Some(modal_job) = &mut self.modal_job else { return };
        let ending = jobs::finished(&mut modal_job.job);
        let Some(ModalJob { asked, .. }) = self.modal_job.take_if(|modal_job| modal_job.job.is_none()) else { return };
        self.dialog = None;
        let ending = ending.ok_or_else(|| Error::Refused("the work broke off, and nothing was changed".into()));
        if let Err(error) = ending.and_then(|ending| ending(self)) {
            self.refuse(asked, error);
        }
    }
}

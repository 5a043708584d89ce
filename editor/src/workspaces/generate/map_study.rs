//! Many battles on the map that is shown.

use std::sync::Arc;

use egui::Ui;

use super::Generate;
use crate::context::WorkspaceContext;
use crate::jobs;
use crate::theme;
use crate::widgets::study_view::StudyView;

const BATTLES: u64 = 60;

impl Generate {
    pub(super) fn toggle_study(&mut self, cx: &WorkspaceContext<'_>) {
        if self.study.is_some() || self.study_job.is_some() {
            return self.drop_study();
        }
        let Some(map) = self.made().and_then(|report| report.map.clone()) else { return };
        let catalogue = Arc::clone(cx.catalogue());
        let setup = self.asked.setup();
        self.study_job = Some(cx.jobs.start(Some("Fighting"), BATTLES, move |progress| {
            jobs::on_own_threads(|| catalogue.study_map(&map, &setup, BATTLES, &progress.cancel, &|| progress.tick()))
        }));
    }

    pub(super) fn drop_study(&mut self) {
        self.study_job = None;
        if self.study.take().is_some() {
            self.viewport.view.top_level = loftworks_voxel::Size::MAX_LEVELS;
            self.viewport.redraw();
        }
    }

    pub(super) fn take_study(&mut self, cx: &mut WorkspaceContext<'_>) {
        match jobs::finished(&mut self.study_job) {
            Some(Ok(study)) => {
                self.viewport.view.top_level = study.highest_ground;
                self.viewport.fly_to_overview();
                self.study = Some(StudyView::new(study));
            }
            Some(Err(loftworks_assets::Error::Stopped)) | None => {}
            Some(Err(error)) => cx.report_error(error),
        }
    }

    pub(super) fn study_panel(&mut self, ui: &mut Ui) {
        let Some(view) = &mut self.study else { return };
        theme::heading(ui, &format!("{} on this map", theme::counted(view.study.battles, "battle")));
        if let Some(won) = view.study.attackers_win {
            ui.label(format!("The attackers win {}", won.written(true)));
        }
        if let Some(round) = view.study.first_contact {
            ui.label(format!("First contact in round {}", round.written(false)));
        }
        view.legend(ui, &mut self.viewport);
    }
}

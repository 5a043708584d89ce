//! How many of the records that OpenXcom allows a location's terrains have.

use egui::{Sense, Ui, Vec2};
use loftworks_openxcom::RecordCount;

use crate::context::WorkspaceContext;
use crate::jobs::BackgroundValue;
use crate::theme;

#[derive(Default)]
pub struct RecordCounts(BackgroundValue<(String, u64), Vec<RecordCount>>);

impl RecordCounts {
    /// They may be an edit behind.
    pub fn of(&mut self, location: &str, cx: &WorkspaceContext<'_>) -> &[RecordCount] {
        let Some(records) = cx.imported_mod.records() else { return &[] };
        let start = || {
            let records = records.clone();
            let project = cx.project.detached();
            let location = location.to_owned();
            move || records.counts(&project, &location)
        };
        let counts = self.0.get((location.to_owned(), cx.revision), cx.jobs, start);
        counts.filter(|((known, _), _)| known == location).map_or(&[], |(_, counts)| counts)
    }
}

pub fn show(ui: &mut Ui, count: &RecordCount) {
    let total = count.listed + count.new;
    let colour = if count.fits() { theme::GOOD } else { theme::BAD };
    let new = if count.new > 0 { format!(", {} of them new", count.new) } else { String::new() };
    ui.label(format!("{}: {total} of {} records{new}", count.terrain, RecordCount::LIMIT));
    let (bar, _) = ui.allocate_exact_size(Vec2::new(ui.available_width(), 6.0), Sense::hover());
    theme::gauge(ui.painter(), bar, total as f32 / RecordCount::LIMIT as f32, colour);
    theme::note_if(ui, !count.fits(), "The game's blocks cannot hold so many. Use fewer new or turned tiles.");
}

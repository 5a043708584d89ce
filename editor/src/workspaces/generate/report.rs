//! The right panel of Generate: why there is no map, or what was picked on it.

use egui::{RichText, Ui};
use loftworks_assets::{Edit, Kind, Subject};
use loftworks_mapgen::{Conflict, Failure, Remedy};
use loftworks_voxel::Cell;

use super::{Generate, shown_map};
use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::dialog::{Dialog, Wanted};
use crate::theme;
use crate::widgets::{entries, inspector};

impl Generate {
    pub(super) fn report_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        self.study_panel(ui);
        let Some(Ok(report)) = &self.report else { return };
        if let Err(failure) = &report.outcome {
            failure_card(ui, cx, failure);
        }
        let Some((place, map)) = self.picked.zip(shown_map(&self.replay, report)) else {
            return;
        };
        if let Some((placement, cell)) = report.generator.source_of(map, place.cell) {
            theme::heading(ui, "Picked section");
            ui.label(RichText::new(theme::words(&placement.section)).size(16.0));
            ui.horizontal(|ui| {
                cx.button(ui, Command::Pin);
                if ui.button("Open in Sections").clicked() {
                    cx.ask(open_at(cx, &placement.section, cell));
                }
            });
        }
        inspector::show(ui, cx, &mut self.painter, map, place);
    }
}

/// An overlay may be a prefab.
fn open_at(cx: &WorkspaceContext<'_>, section: &str, cell: Cell) -> EditorAction {
    let found = cx.catalogue().kit().section_or_prefab(section);
    EditorAction::Reveal(
        found.map_or_else(|| Kind::Section.named(section), |found| Subject::of_section(found)),
        Some(cell),
    )
}

pub fn failure_card(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, failure: &Failure) {
    theme::heading(ui, "No map");
    theme::card(ui, theme::BAD, |ui| {
        // The seed is on show already, and the content's hash is for reports.
        let headline = failure.headline();
        let short = headline.split(" (seed ").next().unwrap_or_default();
        ui.colored_label(theme::BAD, theme::message(short)).on_hover_text(&headline);
        for conflict in &failure.conflicts {
            ui.label(theme::message(conflict));
            if let Conflict::NoMarkers { kind } = conflict {
                let name = theme::words(kind.name());
                theme::note(
                    ui,
                    format!("In Sections, press M for the Entity tool, choose {name}, and click the ground."),
                );
            }
        }
        for remedy in failure.remedies() {
            remedy_button(ui, cx, failure, remedy);
        }
    });
}

fn remedy_button(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, failure: &Failure, remedy: &Remedy) {
    let allow = |row: &usize, key: &str| Edit::Set {
        subject: Kind::Location.named(&failure.origin.location),
        path: vec!["table".into(), row.to_string(), key.into()],
        value: Some(true.into()),
    };
    let (label, action) = match remedy {
        Remedy::AllowRotate { row, section } => {
            (format!("Let {section} turn"), EditorAction::Edit(allow(row, "rotate"), None))
        }
        Remedy::AllowMirror { row, section } => {
            (format!("Let {section} be mirrored"), EditorAction::Edit(allow(row, "mirror"), None))
        }
        Remedy::OpenSection { section, cell } => (format!("Open {section} there"), open_at(cx, section, *cell)),
        _ => {
            ui.colored_label(theme::ACCENT, theme::message(remedy));
            ("Create that section…".into(), EditorAction::Ask(Box::new(wanted_section_dialog(cx, failure))))
        }
    };
    if ui.add(theme::primary(&theme::spaced(&label)).wrap()).clicked() {
        cx.ask(action);
    }
}

fn wanted_section_dialog(cx: &WorkspaceContext<'_>, failure: &Failure) -> Dialog {
    let failure = Box::new(failure.clone());
    Dialog::new("Create the missing section", "It gets the edges that are wanted, and joins this location's table.")
        .field(Wanted::Name, &entries::free_name(cx.project, Kind::Section, "missing_piece"))
        .answer("Add", move |name| {
            let edit = Edit::AddWantedSection { name: name.into(), failure: failure.clone() };
            entries::then_reveal(edit, Kind::Section.named(name))
        })
}

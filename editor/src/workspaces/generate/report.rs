//! The right panel of Generate: why there is no map, or what was picked on it.

use egui::{RichText, Ui};
use loftworks_assets::{Edit, Kind};
use loftworks_mapgen::Failure;

use super::Generate;
use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::dialog::{Dialog, Wanted};
use crate::theme;
use crate::widgets::{entries, inspector};

impl Generate {
    pub(super) fn report_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(Ok(report)) = &self.report else { return };
        if let Err(failure) = &report.outcome {
            failure_card(ui, cx, failure);
        }
        let Some((place, map)) = self.picked.zip(self.replay.as_ref().map(|(_, map)| map).or(report.map.as_deref()))
        else {
            return;
        };
        if let Some((placement, cell)) = report.generator.source_of(map, place.cell) {
            theme::heading(ui, "Picked section");
            ui.label(RichText::new(&placement.section).size(16.0));
            ui.horizontal(|ui| {
                cx.button(ui, Command::Pin);
                if ui.button("Open in Sections").clicked() {
                    cx.ask(EditorAction::Reveal(Kind::Section.named(&placement.section), Some(cell)));
                }
            });
        }
        inspector::show(ui, cx, &mut self.painter, map, place);
    }
}

fn failure_card(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, failure: &Failure) {
    theme::heading(ui, "No map");
    theme::card(ui, theme::BAD, |ui| {
        ui.colored_label(theme::BAD, theme::sentence(failure.headline()));
        failure.conflicts.iter().for_each(|conflict| _ = ui.label(theme::sentence(conflict)));
        failure.remedy().into_iter().for_each(|remedy| _ = ui.colored_label(theme::ACCENT, theme::sentence(remedy)));
        if failure.wanted.is_some() && ui.add(theme::primary("Create that section…")).clicked() {
            let (failure, name) =
                (Box::new(failure.clone()), entries::free_name(cx.project, Kind::Section, "missing_piece"));
            let dialog = Dialog::new(
                "Create the missing section",
                "It gets the edges that are wanted, and joins this location's table.",
            );
            cx.open(dialog.field(Wanted::Name, &name).answer("Add", move |name| {
                entries::then_reveal(
                    Edit::AddWantedSection { name: name.into(), failure: failure.clone() },
                    Kind::Section.named(name),
                )
            }));
        }
    });
}

//! Goes into a prefab where it lies, and back out to what holds it.

use egui::{Panel, RichText, Ui};
use loftworks_assets::{Kind, Subject};
use loftworks_mapgen::{Selection, SketchPreview};
use loftworks_voxel::Orient;

use super::Sections;
use crate::commands::{Command, Status};
use crate::context::WorkspaceContext;
use crate::theme;
use crate::tools::only_placement;

/// What holds the prefab that is being drawn, as it was left.
pub struct Host {
    pub subject: Subject,
    /// The position of the prefab's placement.
    pub placement: usize,
    /// How the prefab is turned in it.
    orient: Orient,
    preview: SketchPreview,
    level: i32,
}

impl Sections {
    pub(super) fn edit_in_place_status(&self) -> Status {
        let shown = only_placement(&self.state).and_then(|index| self.section.as_ref()?.sketch().prefab_shown(index));
        Status::when(shown.is_some(), "Select one prefab first")
    }

    pub(super) fn enter_prefab(&mut self, cx: &WorkspaceContext<'_>) {
        let Some(placement) = only_placement(&self.state) else { return };
        let Some(sketch) = self.section.as_ref().map(|section| section.sketch()) else { return };
        let Some((prefab, theme)) = sketch.prefab_shown(placement) else { return };
        let Some(subject) = self.subject.replace(Kind::Prefab.named(prefab)) else { return };
        let orient = sketch.placed()[placement].orient;
        let own_preview = SketchPreview { theme: theme.map(str::to_owned), seed: self.preview.seed };
        let preview = std::mem::replace(&mut self.preview, own_preview);
        self.hosts.push(Host { subject, placement, orient, preview, level: self.state.level });
        self.state.selection = Selection::default();
        self.reload(cx);
        self.viewport.follow_turned_map(orient.inverse());
        self.state.level = self.section.as_ref().map_or(0, |section| section.plot().corner().z);
    }

    /// Returns whether there was anything to go back to.
    pub(super) fn leave_prefab(&mut self, cx: &WorkspaceContext<'_>) -> bool {
        let Some(Host { subject, placement, orient, preview, level }) = self.hosts.pop() else { return false };
        self.subject = Some(subject);
        self.preview = preview;
        self.state.level = level;
        self.section = None;
        self.reload(cx);
        self.viewport.follow_turned_map(orient);
        let mut selection = Selection::default();
        selection.placements.insert(placement);
        self.toolbox.select(selection, &mut self.state);
        true
    }

    /// Whether the prefab still lies where it was entered, which an undo or another program may have changed.
    pub(super) fn is_still_in_place(&self, cx: &WorkspaceContext<'_>) -> bool {
        let Some(host) = self.hosts.last() else { return true };
        let catalogue = cx.catalogue();
        let placement = catalogue.drawn(&host.subject).and_then(|section| section.placed.get(host.placement));
        let prefab = self.subject.as_ref().and_then(|subject| catalogue.drawn(subject));
        placement.zip(prefab).is_some_and(|(placement, prefab)| {
            placement.orient == host.orient && placement.any.iter().any(|word| prefab.answers_to(word))
        })
    }

    pub(super) fn in_place_bar(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(subject) = &self.subject else { return };
        if self.hosts.is_empty() {
            return;
        }
        Panel::top("in place").frame(theme::padded().fill(theme::CONTROL)).show(ui, |ui| {
            ui.horizontal(|ui| {
                cx.custom_button(ui, Command::LeavePrefab, theme::primary("Done"));
                let hosts: Vec<String> = self.hosts.iter().map(|host| theme::words(&host.subject.name)).collect();
                ui.label(RichText::new(format!("{} >", hosts.join(" > "))).color(theme::FAINT));
                ui.label(RichText::new(theme::words(&subject.name)).color(theme::FRIEND));
                theme::note(ui, "Every copy follows what you draw in the blue box. Size, on the right, makes room.");
            });
        });
    }
}

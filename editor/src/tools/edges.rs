//! Paints labels on a section's edges, one module at a time.

use std::collections::BTreeSet;

use egui::{Button, Color32, Key, RichText, Ui};
use loftworks_assets::{Edit, Input, Kind, Vocabulary};
use loftworks_mapgen::Section;
use loftworks_voxel::Side;
use lucide_icons::Icon;

use super::{DrawingState, Tool, ToolButton, ToolContext, ToolStroke};
use crate::commands::Status;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::MapPainter;
use crate::widgets::edge_labels::{labels, paint_band, set_labels};
use crate::widgets::picker;

#[derive(Default)]
pub struct EdgesTool {
    label: String,
    /// Each side and module that the stroke has passed.
    passed: BTreeSet<(Side, usize)>,
}

/// None for a prefab, which has no edges.
fn section_of<'a>(cx: &ToolContext<'_, 'a>) -> Option<&'a Section> {
    if cx.section.is_prefab() {
        return None;
    }
    cx.workspace.catalogue().kit().sections.get(cx.section.sketch().name()).map(|section| &**section)
}

/// The side that the pointer is nearest to, and the module along it.
fn edge_under(stroke: &ToolStroke, cx: &ToolContext<'_, '_>, section: &Section) -> (Side, usize) {
    let at = cx.section.sketch().column_of(stroke.end.cell);
    let [px, py] = cx.section.sketch().column_of(stroke.end.pointed);
    let distances = [py, section.size[0] - 1 - px, section.size[1] - 1 - py, px];
    let nearest = |side: &Side| (distances[*side as usize], *side != stroke.end.side);
    let side = Side::ALL.into_iter().min_by_key(nearest).unwrap_or(Side::North);
    let axis = usize::from(side.offset().y == 0);
    let count = labels(cx.workspace.catalogue(), section, side).len();
    (side, (at[axis] * count as i32 / section.size[axis]) as usize)
}

impl Tool for EdgesTool {
    fn button(&self) -> Option<ToolButton> {
        let tooltip = "Paint labels on the section's edges; two edges that meet must have the same one";
        Some(ToolButton { label: "Edges", icon: Icon::SquareDashed, key: Some(Key::W), tooltip })
    }

    fn press(&mut self, _: &ToolStroke, _: &mut ToolContext<'_, '_>) {
        self.passed.clear();
    }

    fn drag(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        self.passed.extend(section_of(cx).map(|section| edge_under(stroke, cx, section)));
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let passed = std::mem::take(&mut self.passed);
        let Some(section) = section_of(cx) else { return cx.tell("Only a section has edges") };
        if self.label.is_empty() && !stroke.is_right_button {
            return cx.tell("Choose a label first, or type a new one");
        }
        let mut edits = Vec::new();
        for side in Side::ALL.into_iter().filter(|side| passed.iter().any(|(own, _)| own == side)) {
            let mut labels = labels(cx.workspace.catalogue(), section, side);
            for &(_, index) in passed.iter().filter(|(own, _)| *own == side) {
                labels[index] = if stroke.is_right_button { "" } else { &self.label };
            }
            edits.push(set_labels(section, side, &labels));
        }
        cx.workspace.edit(Edit::Many("paint edges".into(), edits));
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) {
        let Some(section) = section_of(cx) else { return };
        let colour = if self.label.is_empty() || stroke.is_right_button {
            Color32::WHITE
        } else {
            theme::label_colour(&self.label)
        };
        for &(side, index) in self.passed.iter().chain([&edge_under(stroke, cx, section)]) {
            let count = labels(cx.workspace.catalogue(), section, side).len();
            paint_band(painter, section, side, [index, count], colour);
        }
    }

    fn options(&mut self, ui: &mut Ui, _: &mut DrawingState, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Edges");
        theme::note(
            ui,
            "Click or drag along the section's sides. The right button clears a label, so that the edge fits anything.",
        );
        let input = Input::Word(Vocabulary::Label);
        let owner = Kind::Section.named("");
        if let Some(label) = picker::list(&ui.button("New label…"), cx, input, &owner) {
            self.label = label;
        }
        let mut all = BTreeSet::from_iter(cx.project.choices(input, &owner));
        if !self.label.is_empty() {
            all.insert(self.label.clone());
        }
        theme::scrolling(ui, "labels", |ui| {
            ui.horizontal_wrapped(|ui| {
                for label in all {
                    let chip = Button::new(RichText::new(theme::spaced(&label)).color(theme::label_colour(&label)));
                    let chip = ui.add(chip.selected(label == self.label).wrap_mode(egui::TextWrapMode::Extend));
                    if theme::named(chip, &format!("label {label}")).clicked() {
                        self.label = label;
                    }
                }
            });
        });
    }

    fn fills_panel(&self) -> bool {
        true
    }

    fn uses_right_button(&self) -> bool {
        true
    }

    fn orient_status(&self, _: &DrawingState) -> Status {
        Status::Refused("An edge does not turn")
    }
}

//! A section's edge labels, and the sections that may lie against each.

use egui::{Button, Ui};
use glam::IVec3;
use loftworks_assets::{Catalogue, Edit, Input, Kind, Value, Vocabulary};
use loftworks_mapgen::Section;
use loftworks_voxel::{Cell, Side};

use super::Sections;
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::MapPainter;
use crate::widgets::picker;

const UNLABELLED: &str = "(any)";
const NEIGHBOURS_SHOWN: usize = 18;

/// The side of the squares that its labels go by: that of a location that uses it.
pub fn module(catalogue: &Catalogue, section: &Section) -> i32 {
    let [width, depth] = section.size;
    let fallback = if width % 10 == 0 && depth % 10 == 0 { 10 } else { width.min(depth) };
    catalogue.locations_with(&section.name).next().map_or(fallback, |(_, location)| location.module).max(1)
}

/// The label of each module along a side.
fn labels(section: &Section, side: Side, module: i32) -> Vec<&str> {
    let length = section.size[usize::from(side.offset().x != 0)];
    (0..(length / module).max(1) as usize).map(|index| section.edges.label(side, index).unwrap_or_default()).collect()
}

impl Sections {
    pub(super) fn edge_rows(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
        let (subject, module) = (Kind::Section.named(&section.name), module(cx.catalogue(), section));
        theme::heading(ui, "Edges");
        for side in Side::ALL {
            let mut labels = labels(section, side, module);
            let pick = |ui: &mut Ui| {
                let picked = labels.iter().enumerate().filter_map(|(index, label)| {
                    let button = picker::button(
                        ui,
                        &format!("Edge {side} {index}"),
                        if label.is_empty() { UNLABELLED } else { label },
                    );
                    if button.hovered() {
                        self.edge = (side, index);
                    }
                    let (project, input) = (cx.project, Input::Word(Vocabulary::Label));
                    Some((
                        index,
                        picker::among(&button, cx, input, || {
                            [vec![UNLABELLED.into()], project.choices(input, &subject)].concat()
                        })?,
                    ))
                });
                picked.last()
            };
            let picked = theme::row(
                ui,
                &theme::sentence(side),
                "Edges that meet must have the same label, or one of them none",
                |ui| ui.horizontal_wrapped(pick).inner,
            );
            let Some((index, label)) = picked else { continue };
            labels[index] = if label == UNLABELLED { "" } else { &label };
            let value = match labels.as_slice() {
                all if all.iter().all(|label| label.is_empty()) => None,
                [only] => Some(Value::from(*only)),
                all => Some(all.to_vec().into()),
            };
            cx.edit(Edit::Set { subject: subject.clone(), path: vec!["edges".into(), side.to_string()], value });
        }
        self.neighbours(ui, cx, section);
    }

    fn neighbours(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
        let (catalogue, (side, index)) = (cx.catalogue(), self.edge);
        let Some((name, location)) = catalogue.locations_with(&section.name).next() else { return };
        let neighbours = location.neighbours(catalogue.kit(), section, side, index);
        theme::note(ui, format!("In {name}, {} can lie to the {side}.", theme::counted(neighbours.len(), "section")));
        egui::ScrollArea::horizontal().id_salt("neighbours").show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.set_height(72.0);
                for (other, orient) in neighbours.into_iter().take(NEIGHBOURS_SHOWN) {
                    let Some(picture) =
                        cx.thumbnail(&other.name, orient.then(self.viewport.view.camera().turn), [84.0, 60.0])
                    else {
                        continue;
                    };
                    let card = theme::named(
                        ui.add(Button::new(picture).fill(theme::CARD)),
                        &format!("neighbour {}", other.name),
                    );
                    if card.on_hover_text(&other.name).clicked() {
                        cx.ask(EditorAction::Reveal(Kind::Section.named(&other.name), None));
                    }
                }
            })
        });
    }

    /// Names each side and its labels, just outside the section.
    pub(super) fn paint_edges(&self, map_painter: &MapPainter, cx: &WorkspaceContext<'_>) {
        let Some(section) = self.name.as_ref().and_then(|name| cx.catalogue().kit().sections.get(name)) else {
            return;
        };
        let extent = IVec3::new(section.size[0], section.size[1], 0) * Cell::UNITS;
        for side in Side::ALL {
            let (labels, out) = (labels(section, side, module(cx.catalogue(), section)), side.offset());
            let along = IVec3::new(out.y.abs(), out.x.abs(), 0);
            for (index, label) in (0..).zip(&labels) {
                let middle = extent * along * (2 * index + 1) / (2 * labels.len() as i32)
                    + extent * out.max(IVec3::ZERO)
                    + out * Cell::UNITS.x;
                let text = if label.is_empty() { side.to_string() } else { format!("{side}: {label}") };
                // On a far side it goes above the walls.
                let is_far = map_painter.projection.camera.turn.vector(out).element_sum() < 0;
                map_painter.label(
                    map_painter.projection.point(Cell::new(0, 0, self.level + i32::from(is_far)).corner() + middle),
                    &text,
                    if label.is_empty() { theme::FAINT } else { theme::ACCENT },
                );
            }
        }
    }
}

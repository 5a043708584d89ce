//! A section's edge labels, and the sections that may lie against each.

use egui::{Button, ScrollArea, Ui};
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

/// The size of the modules that its labels go by: that of a location that uses it.
pub fn module_size(catalogue: &Catalogue, section: &Section) -> i32 {
    let [width, depth] = section.size;
    let fallback = if width % 10 == 0 && depth % 10 == 0 { 10 } else { width.min(depth) };
    catalogue.locations_with(&section.name).next().map_or(fallback, |(_, location)| location.module).max(1)
}

/// The label of each module along a side, which is empty if it has none.
fn labels<'a>(catalogue: &Catalogue, section: &'a Section, side: Side) -> Vec<&'a str> {
    let [width, depth] = section.size;
    let length = if matches!(side, Side::North | Side::South) { width } else { depth };
    let modules = (length / module_size(catalogue, section)).max(1) as usize;
    (0..modules).map(|index| section.edges.label(side, index).unwrap_or_default()).collect()
}

fn set_labels(section: &Section, side: Side, labels: &[&str]) -> Edit {
    let value = if labels.iter().all(|label| label.is_empty()) {
        None
    } else if let [only] = labels {
        Some(Value::from(*only))
    } else {
        Some(labels.to_vec().into())
    };
    Edit::Set { subject: Kind::Section.named(&section.name), path: vec!["edges".into(), side.to_string()], value }
}

impl Sections {
    pub(super) fn edge_rows(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
        theme::heading(ui, "Edges");
        for side in Side::ALL {
            let help = "Edges that meet must have the same label, or one of them none";
            theme::row(ui, &theme::sentence(side), help, |ui| {
                ui.horizontal_wrapped(|ui| self.label_pickers(ui, cx, section, side));
            });
        }
        self.neighbours(ui, cx, section);
    }

    fn label_pickers(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section, side: Side) {
        let project = cx.project;
        let input = Input::Word(Vocabulary::Label);
        let choices =
            || [vec![UNLABELLED.into()], project.choices(input, &Kind::Section.named(&section.name))].concat();
        let labels = labels(cx.catalogue(), section, side);
        for (index, label) in labels.iter().enumerate() {
            let shown = if label.is_empty() { UNLABELLED } else { label };
            let button = picker::button(ui, &format!("Edge {side} {index}"), shown);
            if button.hovered() {
                self.edge = (side, index);
            }
            if let Some(picked) = picker::among(&button, cx, input, choices) {
                let mut labels = labels.clone();
                labels[index] = if picked == UNLABELLED { "" } else { &picked };
                cx.edit(set_labels(section, side, &labels));
            }
        }
    }

    fn neighbours(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
        let catalogue = cx.catalogue();
        let (side, index) = self.edge;
        let Some((name, location)) = catalogue.locations_with(&section.name).next() else { return };
        let neighbours = location.neighbours(catalogue.kit(), section, side, index);
        theme::note(ui, format!("In {name}, {} can lie to the {side}.", theme::counted(neighbours.len(), "section")));
        ScrollArea::horizontal().id_salt("neighbours").show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.set_height(72.0);
                for (other, orient) in neighbours.into_iter().take(NEIGHBOURS_SHOWN) {
                    let turn = orient.then(self.state.view_turn);
                    let Some(picture) = cx.thumbnail(&Kind::Section.named(&other.name), turn, [84.0, 60.0]) else {
                        continue;
                    };
                    let card = ui.add(Button::new(picture).fill(theme::CARD));
                    if theme::named(card, &format!("neighbour {}", other.name)).on_hover_text(&other.name).clicked() {
                        cx.ask(EditorAction::Reveal(Kind::Section.named(&other.name), None));
                    }
                }
            })
        });
    }
}

/// Names each side and its labels, just outside the section.
pub fn paint_labels(painter: &MapPainter, catalogue: &Catalogue, section: &str, level: i32) {
    let Some(section) = catalogue.kit().sections.get(section) else { return };
    let extent = IVec3::new(section.size[0], section.size[1], 0) * Cell::UNITS;
    for side in Side::ALL {
        let labels = labels(catalogue, section, side);
        let outwards = side.offset();
        let along = IVec3::new(outwards.y.abs(), outwards.x.abs(), 0);
        // On a far side they go above the walls.
        let is_far = painter.projection.camera.turn.vector(outwards).element_sum() < 0;
        let origin = Cell::new(0, 0, if is_far { level + 1 } else { level }).corner();
        let side_start = origin + extent * outwards.max(IVec3::ZERO) + outwards * Cell::UNITS.x;
        for (index, label) in (0..).zip(&labels) {
            let middle = side_start + extent * along * (2 * index + 1) / (2 * labels.len() as i32);
            let position = painter.projection.point(middle);
            if label.is_empty() {
                painter.label(position, &side.to_string(), theme::FAINT);
            } else {
                painter.label(position, &format!("{side}: {label}"), theme::ACCENT);
            }
        }
    }
}

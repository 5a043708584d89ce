//! A section's edge labels, and the sections that may lie against each.

use egui::{Button, ScrollArea, Ui};
use loftworks_assets::{Input, Kind, Vocabulary};
use loftworks_mapgen::Section;
use loftworks_voxel::Side;

use super::Sections;
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::edge_labels::{labels, set_labels};
use crate::widgets::picker;

const UNLABELLED: &str = "(any)";
const NEIGHBOURS_SHOWN: usize = 18;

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
        let name = loftworks_sim::words(name);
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
                    let card = theme::named(card, &format!("neighbour {}", other.name));
                    if card.on_hover_text(theme::words(&other.name)).clicked() {
                        cx.ask(EditorAction::Reveal(Kind::Section.named(&other.name), None));
                    }
                }
            })
        });
    }
}

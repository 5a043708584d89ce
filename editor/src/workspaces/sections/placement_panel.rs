//! The card of the selected prefab: what its placement may draw, how often, and the prefab's own health.

use egui::{Button, Label, RichText, Ui};
use loftworks_assets::{Field, Input, Kind, Subject, Vocabulary};
use loftworks_mapgen::PrefabKind;

use super::Sections;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::tools::only_placement;
use crate::widgets::number_field::NumberField;
use crate::widgets::{entries, form, picker};

impl Sections {
    pub(super) fn placement_card(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(index) = only_placement(&self.state) else { return };
        let Some(section) = &mut self.section else { return };
        let Some(mut placement) = section.sketch().placed().get(index).cloned() else { return };
        let shown = section.sketch().prefab_shown(index).map(|(name, _)| Kind::Prefab.named(name));

        theme::heading(ui, "Selected prefab");
        theme::card(ui, theme::FRIEND, |ui| {
            let name = shown.as_ref().map_or("Nothing can be placed here", |prefab| &prefab.name);
            ui.add(Label::new(RichText::new(theme::words(name)).size(16.0)).truncate());
            theme::row(ui, "Draws", "Prefabs or their tags; each map gets one of them", |ui| {
                words(ui, cx, "Draws", Input::Word(Vocabulary::PrefabOrTag), &mut placement.any, 1);
            });
            theme::row(ui, "Chance", "The percentage of maps that have it", |ui| {
                NumberField::new("Placement chance", 1..=100).suffix("%").when_done().edit(ui, &mut placement.chance);
            });
            theme::row(ui, "Themes", "One is drawn for this copy, in place of the prefab's own", |ui| {
                words(ui, cx, "Placement themes", Input::Name(Kind::Theme), &mut placement.themes, 0);
            });
            let Some(prefab) = &shown else { return };
            health_fields(ui, cx, prefab);
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                ui.spacing_mut().button_padding.x = 7.0;
                cx.button(ui, Command::EditInPlace);
                cx.button(ui, Command::Explode);
                if theme::named(ui.button("Rename"), "Rename the prefab").clicked() {
                    cx.open(entries::rename_from_afar(prefab));
                }
            });
        });

        if placement != section.sketch().placed()[index] {
            let mut placed = section.sketch().placed().to_vec();
            placed[index] = placement;
            section.set_placed(placed, cx.catalogue().kit());
            section.commit("change a placement", Vec::new(), cx);
        }
    }
}

/// Whether a prefab is one object and, if it is, its health.
pub(super) fn health_fields(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, prefab: &Subject) {
    let is_whole = cx.catalogue().drawn(prefab).is_some_and(|drawn| drawn.prefab != Some(PrefabKind::Loose));
    let has_health = cx.project.form_fields(prefab).is_some_and(|value| value.get("health").is_some());
    let is_shown = |field: &Field| field.key == "whole" || (field.key == "health" && (is_whole || has_health));
    form::show(ui, cx, std::slice::from_ref(prefab), is_shown);
}

/// A list of words, of which at least `least` must stay.
fn words(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, name: &str, input: Input, words: &mut Vec<String>, least: usize) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        let mut removed = None;
        for (index, word) in words.iter().enumerate() {
            if words.len() <= least {
                ui.add(Label::new(theme::spaced(word)).truncate());
            } else if ui
                .add(Button::new(format!("{} ×", theme::spaced(word))).wrap_mode(egui::TextWrapMode::Extend))
                .clicked()
            {
                removed = Some(index);
            }
        }
        if let Some(index) = removed {
            words.remove(index);
        }
        let adder = theme::named(ui.button("+"), &format!("Add to {name}"));
        if let Some(word) = picker::list(&adder, cx, input, &Kind::Prefab.named(""))
            && !words.contains(&word)
        {
            words.push(word);
        }
    });
}

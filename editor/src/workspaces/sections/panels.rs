//! The panels beside a section: the tool's options and the library, and the section's own fields.

use std::collections::BTreeSet;

use egui::{Button, RichText, Ui};
use loftworks_assets::{Edit, Input, Kind, Subject};
use loftworks_mapgen::{Choice, PrefabPlacement, Section};
use loftworks_voxel::Cell;

use super::placement_panel::health_fields;
use super::{Sections, entity_panel, layer_panel};
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::tools::ToolContext;
use crate::widgets::{entries, form, number_field, picker, properties, record_counts};
use crate::workspaces::used_by;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum PanelTab {
    #[default]
    Fields,
    Themes,
    Layers,
}

impl Sections {
    pub(super) fn brush_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        if self.toolbox.fills_panel() {
            self.toolbox.options(ui, &mut self.state, cx);
            if let Some(section) = &mut self.section {
                self.toolbox.section_options(ui, &mut ToolContext { section, state: &mut self.state, workspace: cx });
            }
            return;
        }
        ui.vertical(|ui| {
            // Of one height, so that the library does not move under the pointer.
            ui.set_height(132.0);
            self.toolbox.options(ui, &mut self.state, cx);
        });
        let places_prefabs = self.toolbox.places_prefabs();
        let is_in_brush = |entry: &Subject| match (entry.kind, &self.state.brush, &self.state.prefab_brush) {
            (Kind::Tile, Some(brush), _) => !places_prefabs && brush.tiles.contains(&entry.name),
            (Kind::Prefab, _, Some(brush)) => places_prefabs && brush.any.contains(&entry.name),
            _ => false,
        };
        let Some(Subject { kind, name }) = self.library.show(ui, cx, is_in_brush) else { return };
        let adds = ui.input(|input| input.modifiers.command);
        if kind == Kind::Prefab {
            return match &mut self.state.prefab_brush {
                Some(brush) if adds && places_prefabs && !brush.any.contains(&name) => brush.any.push(name),
                _ => self.toolbox.set_prefab_brush(PrefabPlacement::new(name, Cell::new(0, 0, 0)), &mut self.state),
            };
        }
        let kit = cx.catalogue().kit();
        let fits_brush = kit.tiles.get(&name).map(|tile| tile.slot) == self.state.brush_slot(kit);
        match &mut self.state.brush {
            Some(brush) if adds && fits_brush && !places_prefabs => brush.tiles.push(name),
            _ => self.toolbox.set_brush(Choice::tile(name), &mut self.state, kit),
        }
    }

    pub(super) fn section_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(subject) = self.subject.clone() else { return };
        self.chooser(ui, cx, &subject);
        entries::buttons(ui, cx);
        let Some(section) = cx.catalogue().drawn(&subject) else { return };
        self.block_card(ui, cx, &subject.name);
        self.placement_card(ui, cx);
        entity_panel::show(ui, cx, section, &self.state.selection);
        ui.add_space(4.0);
        let layers = if self.layers.untouchable().is_empty() { "Layers" } else { "Layers •" };
        let tabs = [(PanelTab::Fields, "Fields"), (PanelTab::Themes, "Themes"), (PanelTab::Layers, layers)];
        theme::choose(ui, &mut self.tab, &tabs);
        match self.tab {
            PanelTab::Fields => self.fields(ui, cx, section),
            PanelTab::Themes => self.theme_panel(ui, cx, section),
            PanelTab::Layers => {
                let levels = self.section.as_ref().map_or(1, |open| open.map().size().levels());
                layer_panel::show(ui, &mut self.layers, levels);
            }
        }
    }

    /// For a block of an OpenXcom terrain: the room that it has for records, and who else lays it.
    fn block_card(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &str) {
        let Some(records) = cx.imported_mod.records() else { return };
        let Some((location, _)) = cx.catalogue().locations_with(section).next() else { return };
        let row = cx
            .catalogue()
            .written_location(location)
            .ok()
            .and_then(|written| written.table.iter().find(|row| row.section == section));
        let mut counts = self.record_counts.of(location, cx).iter();
        let Some(count) = counts.find(|count| row.is_some_and(|row| row.terrain == count.key)) else { return };
        record_counts::show(ui, count);
        let mut others = records.users_of_section(cx.project, section);
        others.retain(|user| **user != count.terrain);
        theme::note_if(ui, !others.is_empty(), &format!("Also laid by {}.", theme::listed(others)));
    }

    /// The name of what is open, which lists others of its kind, beside a list of the other kind.
    fn chooser(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject) {
        let (other_kind, others) =
            if subject.kind == Kind::Prefab { (Kind::Section, "Sections") } else { (Kind::Prefab, "Prefabs") };
        let list_name = |kind: Kind| format!("{} to edit", theme::sentence(kind.noun()));
        theme::heading(ui, subject.kind.noun());
        let row = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let button = theme::named(
                ui.add(Button::new(others).right_text("▾").min_size([0.0, 30.0].into())),
                &list_name(other_kind),
            );
            let other = picker::list(&button, cx, Input::Name(other_kind), subject).map(|name| other_kind.named(name));
            let name = Button::new(RichText::new(theme::words(&subject.name)).size(16.0)).right_text("▾").truncate();
            let button =
                theme::named(ui.add(name.min_size([ui.available_width(), 30.0].into())), &list_name(subject.kind));
            picker::list(&button, cx, Input::Name(subject.kind), subject).map(|name| subject.kind.named(name)).or(other)
        };
        let right_to_left = egui::Layout::right_to_left(egui::Align::Center);
        if let Some(chosen) = ui.allocate_ui_with_layout([ui.available_width(), 30.0].into(), right_to_left, row).inner
        {
            self.open(chosen, None, cx);
        }
    }

    fn fields(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
        let subject = Subject::of_section(section);
        self.size_row(ui, cx, section);
        form::show(ui, cx, std::slice::from_ref(&subject), |field| !["themes", "whole", "health"].contains(&field.key));
        if subject.kind == Kind::Section {
            self.replace_row(ui, cx, section);
            self.edge_rows(ui, cx, section);
            properties::show(ui, cx, std::slice::from_ref(&subject));
            return locations(ui, cx, section);
        }
        health_fields(ui, cx, &subject);
        self.replace_row(ui, cx, section);
        properties::show(ui, cx, std::slice::from_ref(&subject));
        used_by(ui, cx, &subject, "Nothing yet. Place it in a section, or scatter it in a location.");
        ui.horizontal(|ui| {
            cx.custom_button(ui, Command::TestFire, Button::new("Test-fire"));
            if ui.button("Paint its model").on_hover_text("Paint its voxels across all its cells").clicked() {
                cx.ask(crate::action::EditorAction::PaintPrefab(subject.clone()));
            }
        });
    }

    fn size_row(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
        let mut size = section.size;
        let help = "It grows and is cut at its east and south";
        if theme::row(ui, "Size", help, |ui| number_field::size_field(ui, &mut size))
            && let Some(open) = &self.section
        {
            open.resize(size, crate::widgets::edge_labels::module_size(cx.catalogue(), section), cx);
        }
    }

    fn replace_row(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
        let new = self.state.brush.as_ref().and_then(|brush| brush.tiles.first());
        theme::row(ui, "Replace", "Swaps a tile for the brush's, here or in all sections and prefabs", |ui| {
            ui.add_enabled_ui(new.is_some(), |ui| {
                let new = new.map_or("", String::as_str);
                if let Some(old) = tile_to_replace(ui, cx, "Here", section, new) {
                    let mut section = section.clone();
                    section.replace_tile(&old, new);
                    cx.edit(Edit::Many(format!("replace {old} with {new}"), vec![Edit::Section(Box::new(section))]));
                }
                if let Some(old) = tile_to_replace(ui, cx, "In all", section, new) {
                    let replace = |kind| Edit::Replace {
                        subject: Kind::Tile.named(&old),
                        with: new.to_owned(),
                        within: Some(kind),
                    };
                    cx.edit(Edit::Many(
                        format!("replace {old} with {new}"),
                        vec![replace(Kind::Section), replace(Kind::Prefab)],
                    ));
                }
            });
        });
    }
}

/// A list of the tiles that a section uses.
fn tile_to_replace(
    ui: &mut Ui,
    cx: &mut WorkspaceContext<'_>,
    label: &str,
    section: &Section,
    new: &str,
) -> Option<String> {
    let button = picker::button(ui, &format!("Replace {label}"), label)
        .on_disabled_hover_text("Choose the new tile as the brush first")
        .on_hover_text(format!("Pick the tile that becomes {new}"));
    let used = || section.tile_names().collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect();
    let old = picker::among(&button, cx, Input::Name(Kind::Tile), used);
    if new.is_empty() { None } else { old }
}

fn locations(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
    let catalogue = cx.catalogue();
    let users: Vec<_> = catalogue.locations_with(&section.name).map(|(name, _)| Kind::Location.named(name)).collect();
    theme::heading(ui, "Locations");
    if users.is_empty() {
        theme::note(ui, "It is in no location's table, so no map has it yet.");
    }
    entries::links(ui, cx, &users);
    ui.horizontal_wrapped(|ui| {
        let others =
            || catalogue.locations().filter(|&name| users.iter().all(|user| user.name != *name)).cloned().collect();
        if catalogue.locations().next().is_none() {
            if ui.button("New location…").clicked() {
                cx.open(entries::location_with(&section.name, cx.project));
            }
            return cx.custom_button(ui, Command::TestFire, Button::new("Test-fire"));
        }
        let button = picker::button(ui, "Add to location", "Add to");
        if let Some(location) = picker::among(&button, cx, Input::Name(Kind::Location), others) {
            cx.edit_or_report(cx.project.plan_added_sections(&location, std::slice::from_ref(&section.name), false));
        }
        cx.button(ui, Command::ShowInMap);
        cx.custom_button(ui, Command::TestFire, Button::new("Test-fire"));
    });
}

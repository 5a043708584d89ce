//! The panels beside a section: the tool's options and the library, and the section's own fields.

use std::collections::BTreeSet;

use egui::{Button, RichText, Ui};
use loftworks_assets::{Edit, Input, Kind, Value};
use loftworks_mapgen::{Choice, Section};

use super::Sections;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::{entries, form, number_field, picker};

impl Sections {
    pub(super) fn brush_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        ui.vertical(|ui| {
            // Of one height, so that the library does not move under the pointer.
            ui.set_height(132.0);
            self.toolbox.options(ui, &mut self.state, cx);
        });
        let is_in_brush = |tile: &String| self.state.brush.as_ref().is_some_and(|brush| brush.tiles.contains(tile));
        let Some(tile) = self.library.show(ui, cx, is_in_brush) else { return };
        let kit = cx.catalogue().kit();
        let fits_brush = kit.tiles.get(&tile).map(|tile| tile.slot) == self.state.brush_slot(kit);
        let adds_to_brush = fits_brush && ui.input(|input| input.modifiers.command);
        match &mut self.state.brush {
            Some(brush) if adds_to_brush => brush.tiles.push(tile),
            _ => self.toolbox.set_brush(Choice::tile(tile), &mut self.state, kit),
        }
    }

    pub(super) fn section_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let name = self.name.clone().unwrap_or_default();
        let subject = Kind::Section.named(&name);
        theme::heading(ui, "Section");
        let chooser = Button::new(RichText::new(&name).size(16.0))
            .right_text("▾")
            .truncate()
            .min_size([ui.available_width(), 30.0].into());
        let chooser = theme::named(ui.add(chooser), "Section to edit");
        if let Some(other) = picker::list(&chooser, cx, Input::Name(Kind::Section), &subject) {
            self.open(&other, None, cx);
        }
        entries::buttons(ui, cx);
        let Some(section) = cx.catalogue().kit().sections.get(&name) else { return };
        self.size_row(ui, cx, section);
        form::show(ui, cx, &[subject], |_| true);
        self.replace_row(ui, cx, section);
        self.edge_rows(ui, cx, section);
        locations(ui, cx, section);
    }

    fn size_row(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
        let mut size = section.size;
        let help = "It grows and is cut at its east and south";
        if theme::row(ui, "Size", help, |ui| number_field::size_field(ui, &mut size))
            && let Some(open) = &self.section
        {
            open.resize(size, super::edges::module_size(cx.catalogue(), section), cx);
        }
    }

    fn replace_row(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
        let new = self.state.brush.as_ref().and_then(|brush| brush.tiles.first());
        theme::row(ui, "Replace", "Swaps a tile for the brush's, in this section or in all of them", |ui| {
            ui.add_enabled_ui(new.is_some(), |ui| {
                let new = new.map_or("", String::as_str);
                if let Some(old) = tile_to_replace(ui, cx, "Here", section, new) {
                    let mut section = section.clone();
                    section.replace_tile(&old, new);
                    cx.edit(Edit::Many(format!("replace {old} with {new}"), vec![Edit::Section(Box::new(section))]));
                }
                if let Some(old) = tile_to_replace(ui, cx, "In all", section, new) {
                    let subject = Kind::Tile.named(old);
                    cx.edit(Edit::Replace { subject, with: new.to_owned(), within: Some(Kind::Section) });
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
        let button = picker::button(ui, "Add to location", "Add to");
        if let Some(location) = picker::among(&button, cx, Input::Name(Kind::Location), others) {
            add_to_location(&section.name, &location, cx);
        }
        cx.button(ui, Command::ShowInMap);
        cx.custom_button(ui, Command::TestFire, Button::new("Test-fire"));
    });
}

fn add_to_location(section: &str, location: &str, cx: &mut WorkspaceContext<'_>) {
    let rows = cx.catalogue().written_location(location).map_or(0, |written| written.table.len());
    let row = Value::Table([("section".to_owned(), section.into())].into_iter().collect());
    let path = vec!["table".into(), rows.to_string()];
    let edit = Edit::Set { subject: Kind::Location.named(location), path, value: Some(row) };
    cx.edit(Edit::Many(format!("add {section} to {location}"), vec![edit]));
}

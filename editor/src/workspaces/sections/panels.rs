//! The panels beside a section: the brush and its tool's options, and the section's own fields.

use std::collections::BTreeSet;

use egui::{Button, Checkbox, DragValue, Ui};
use loftworks_assets::{Edit, Input, Kind, Value};
use loftworks_mapgen::{Choice, Section};
use loftworks_voxel::{MarkerKind, Slot};

use super::Sections;
use super::stroke::{self, Tool};
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::{entries, form, picker};

const TILES: Input = Input::Name(Kind::Tile);

impl Sections {
    pub(super) fn brush_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        ui.vertical(|ui| {
            // Of one height, so that the library does not move under the pointer.
            ui.set_height(132.0);
            match self.tool {
                Tool::Room => self.room_options(ui, cx),
                Tool::Marker => self.marker_options(ui),
                Tool::Select | Tool::Paste => {
                    theme::heading(ui, "Selection");
                    cx.buttons(ui, &[Command::Cut, Command::Copy, Command::Paste, Command::Clear]);
                    theme::note(
                        ui,
                        "A box takes the levels above too; with Shift, this one alone. Drag inside it to move it.",
                    );
                }
                _ => self.brush_options(ui, cx),
            }
        });
        let Some(tile) =
            self.library.show(ui, cx, |tile| self.brush.as_ref().is_some_and(|brush| brush.tiles.contains(tile)))
        else {
            return;
        };
        let kit = cx.catalogue().kit();
        let is_alike = |brush: &Choice| kit.tiles.get(&tile).is_some_and(|tile| tile.slot == stroke::home(brush, kit));
        match self.brush.as_mut().filter(|brush| ui.input(|input| input.modifiers.command) && is_alike(brush)) {
            Some(brush) => brush.tiles.push(tile),
            None => self.take_brush(Choice::tile(tile), cx),
        }
    }

    fn brush_options(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Brush");
        let catalogue = cx.catalogue();
        let Some((tile, brush)) =
            self.brush.as_mut().and_then(|brush| Some((catalogue.tile(brush.tiles.first()?).ok()?, brush)))
        else {
            return theme::note(
                ui,
                "Choose a tile below, or take one from the section with Alt and a click. Ctrl and a click adds a tile to draw among at random.",
            );
        };
        ui.horizontal(|ui| {
            let art = cx.textures.art(catalogue, tile);
            ui.add(cx.textures.sprite(
                cx.egui,
                &art,
                brush.orient(tile.slot, tile.slot).then(self.viewport.view.camera().turn),
                2.0,
            ));
            ui.vertical(|ui| {
                ui.add(egui::Label::new(brush.tiles.join(" or ")).truncate());
                let chance = DragValue::new(&mut brush.chance).range(1..=100).prefix("on ").suffix("% of maps");
                theme::named(ui.add(chance), "Chance").on_hover_text("Below 100, the part is there on only some maps");
                ui.add_enabled(tile.slot.side().is_none(), Checkbox::new(&mut brush.spin, "Turn at random"));
            });
        });
    }

    fn room_options(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Room");
        let tiles = &cx.catalogue().kit().tiles;
        for (label, choice) in
            [("Wall", &mut self.room.wall), ("Floor", &mut self.room.floor), ("Roof", &mut self.room.roof)]
        {
            theme::row(ui, label, "", |ui| {
                let button = picker::button(
                    ui,
                    &format!("Room {label}"),
                    choice.as_ref().and_then(|choice| choice.tiles.first()).map_or("none", String::as_str),
                );
                let fits = |slot: Slot| if label == "Wall" { slot.side().is_some() } else { slot == Slot::Floor };
                let names = tiles.values().filter(|tile| fits(tile.slot)).map(|tile| tile.name.clone());
                if let Some(tile) =
                    picker::among(&button, cx, TILES, || std::iter::once("(none)".into()).chain(names).collect())
                {
                    *choice = tiles.contains_key(&tile).then(|| Choice::tile(tile));
                }
            });
        }
    }

    fn marker_options(&mut self, ui: &mut Ui) {
        theme::heading(ui, "Marker");
        theme::choose(
            ui,
            &mut self.marker,
            &[(MarkerKind::Landing, "Landing"), (MarkerKind::Spawn, "Spawn"), (MarkerKind::Objective, "Objective")],
        );
        theme::note(ui, "Attackers start on landing cells, and defenders on spawns. The right button clears a marker.");
    }

    pub(super) fn section_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let name = self.name.clone().unwrap_or_default();
        theme::heading(ui, "Section");
        let chooser = Button::new(egui::RichText::new(&name).size(16.0))
            .right_text("▾")
            .truncate()
            .min_size([ui.available_width(), 30.0].into());
        if let Some(other) = picker::list(
            &theme::named(ui.add(chooser), "Section to edit"),
            cx,
            Input::Name(Kind::Section),
            &Kind::Section.named(&name),
        ) {
            self.open(&other, None, cx);
        }
        entries::buttons(ui, cx);
        let Some(section) = cx.catalogue().kit().sections.get(&name) else { return };
        self.size_row(ui, cx, section);
        form::show(ui, cx, &[Kind::Section.named(&name)], |_| true);
        self.replace_row(ui, cx, section);
        self.edge_rows(ui, cx, section);
        locations(ui, cx, section);
    }

    fn size_row(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
        let mut size = self.new_size.unwrap_or(section.size);
        let is_settled =
            theme::row(ui, "Size", "It grows and is cut at its east and south", |ui| theme::size_field(ui, &mut size));
        self.new_size =
            (!is_settled && size != section.size && ui.input(|input| input.pointer.any_down())).then_some(size);
        if let Some(sketch) = self.sketch.as_ref().filter(|_| is_settled && size != section.size) {
            let resized = sketch.resized(size, super::edges::module(cx.catalogue(), section));
            cx.edit(Edit::Many(format!("resize {}", section.name), vec![Edit::Section(Box::new(resized))]));
        }
    }

    fn replace_row(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
        let new = self.brush.as_ref().and_then(|brush| brush.tiles.first());
        theme::row(ui, "Replace", "Swaps a tile for the brush's, in this section or in all of them", |ui| {
            ui.add_enabled_ui(new.is_some(), |ui| {
                for (label, is_everywhere) in [("Here", false), ("In all", true)] {
                    let button = picker::button(ui, &format!("Replace {label}"), label)
                        .on_disabled_hover_text("Choose the new tile as the brush first");
                    let button =
                        button.on_hover_text(format!("Pick the tile that becomes {}", new.map_or("", String::as_str)));
                    let used =
                        || section.tile_names().collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect();
                    let Some((old, new)) = picker::among(&button, cx, TILES, used).zip(new) else { continue };
                    if is_everywhere {
                        cx.edit(Edit::Replace {
                            subject: Kind::Tile.named(old),
                            with: new.clone(),
                            within: Some(Kind::Section),
                        });
                    } else {
                        let mut section = section.clone();
                        section.replace_tile(&old, new);
                        cx.edit(Edit::Many(
                            format!("replace {old} with {new}"),
                            vec![Edit::Section(Box::new(section))],
                        ));
                    }
                }
            });
        });
    }
}

fn locations(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
    let catalogue = cx.catalogue();
    let hosts: Vec<_> = catalogue.locations_with(&section.name).map(|(name, _)| Kind::Location.named(name)).collect();
    theme::heading(ui, "Locations");
    theme::note_if(ui, hosts.is_empty(), "It is in no location's table, so no map has it yet.");
    entries::links(ui, cx, &hosts);
    ui.horizontal_wrapped(|ui| {
        let others =
            || catalogue.locations().filter(|&name| hosts.iter().all(|host| host.name != *name)).cloned().collect();
        if let Some(location) =
            picker::among(&picker::button(ui, "Add to location", "Add to"), cx, Input::Name(Kind::Location), others)
        {
            let rows = catalogue.written_location(&location).map_or(0, |written| written.table.len());
            let row = Value::Table([("section".to_owned(), section.name.as_str().into())].into_iter().collect());
            let edit = Edit::Set {
                subject: Kind::Location.named(&location),
                path: vec!["table".into(), rows.to_string()],
                value: Some(row),
            };
            cx.edit(Edit::Many(format!("add {} to {location}", section.name), vec![edit]));
        }
        cx.button(ui, Command::ShowInMap);
        cx.custom_button(ui, Command::TestFire, Button::new("Test-fire"));
    });
}

//! What the chosen terrain, mission or vessel is made of, and who else uses each part.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Label, RichText, Ui, Vec2};
use loftworks_assets::{Input, Kind};
use loftworks_openxcom::{Outline, Selection};

use super::{ModBrowser, Shelf};
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::imported_mod::ModListing;
use crate::theme;
use crate::widgets::section_cards::{card_grid, section_card};
use crate::widgets::{picker, record_counts};

const CARD: Vec2 = Vec2::new(143.0, 112.0);

/// A name, or the words for none.
fn name_row(
    ui: &mut Ui,
    cx: &mut WorkspaceContext<'_>,
    label: &str,
    none: &str,
    name: &mut Option<String>,
    names: impl FnOnce() -> Vec<String>,
) {
    theme::row(ui, label, "", |ui| {
        let button = picker::button(ui, label, name.as_deref().unwrap_or(none));
        if let Some(picked) = picker::among(&button, cx, Input::Value, || [vec![none.to_owned()], names()].concat()) {
            *name = Some(picked).filter(|picked| picked != none);
        }
    });
}

fn mission_rows(
    ui: &mut Ui,
    cx: &mut WorkspaceContext<'_>,
    chosen: &mut Selection,
    listing: &ModListing,
    shelf: Shelf,
) {
    let source = &listing.source;
    if let Some(deployment) = chosen.deployment.as_ref().filter(|_| shelf == Shelf::Missions) {
        let own = source.terrains_of(deployment);
        let all = || listing.contents.terrains.iter().map(|terrain| terrain.name.clone()).collect();
        let none = own.first().map_or("Choose one", String::as_str);
        name_row(ui, cx, "Terrain", none, &mut chosen.terrain, || {
            if own.is_empty() {
                all()
            } else {
                Vec::from_iter(BTreeSet::from_iter(own.iter().filter(|name| *name != none).cloned()))
            }
        });
    }
    if shelf != Shelf::Vessels {
        name_row(ui, cx, "Craft", "A landing zone", &mut chosen.craft, || {
            source.craft().into_iter().cloned().collect()
        });
        name_row(ui, cx, "UFO", "The mission's own, if any", &mut chosen.ufo, || {
            source.ufos().into_iter().cloned().collect()
        });
    }
}

fn sharing(users: &[String]) -> String {
    if users.is_empty() { "Only here".into() } else { format!("Also in {}", theme::listed(users)) }
}

fn shared_row(ui: &mut Ui, name: &str, users: &[String]) {
    ui.horizontal(|ui| {
        ui.allocate_ui(Vec2::new(260.0, 18.0), |ui| {
            ui.set_width(260.0);
            ui.add(Label::new(name).truncate());
        });
        ui.add(Label::new(RichText::new(sharing(users)).small().weak()).truncate());
    });
}

impl ModBrowser {
    pub(super) fn details(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, listing: &ModListing) {
        let Some(mut chosen) = self.chosen.clone() else { return };
        ui.add_space(6.0);
        ui.heading(self.shelf.name_in(&chosen).map_or("", String::as_str));
        mission_rows(ui, cx, &mut chosen, listing, self.shelf);
        self.chosen = Some(chosen.clone());
        let known = self.outline.take().filter(|(known, _)| *known == chosen);
        let outline = known.map_or_else(|| listing.source.outline(&chosen), |(_, outline)| outline);
        let is_same = |known: &Selection| {
            let mut known = known.clone();
            // A terrain with no script of its own was opened on a mission's.
            if chosen.deployment.is_none() && outline.size.is_some() {
                known.deployment = None;
            }
            known == chosen
        };
        let location = self.opened.iter().find(|(_, known)| is_same(known)).map(|(name, _)| name.clone());

        let size =
            outline.size.map(|[width, length, height]| format!("{width} × {length} cells, and {height} levels. "));
        let script = outline.script.as_ref().map(|script| format!("Laid by the script {script}."));
        theme::note(ui, size.unwrap_or_default() + &script.unwrap_or_default());
        let label = if location.is_some() { "Show its map" } else { "Open it" };
        if ui.add_enabled(outline.terrain.is_ready(), theme::primary(label)).clicked() {
            cx.ask(match &location {
                Some(location) => EditorAction::Reveal(Kind::Location.named(location), None),
                None => EditorAction::OpenFromMod(Arc::clone(&listing.source), chosen.clone()),
            });
        }
        if let Some(problem) = &outline.terrain.fault {
            ui.colored_label(theme::BAD, problem);
        }
        for lack in outline.terrain.lacks.iter().filter(|lack| !lack.has_stand_in) {
            theme::note(ui, format!("Lacks {lack}"));
        }
        match &location {
            Some(location) => self.opened_parts(ui, cx, listing, location),
            None => unopened_parts(ui, &outline),
        }
        self.outline = Some((chosen, outline));
    }

    fn opened_parts(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, listing: &ModListing, location: &str) {
        let Some((records, written)) = cx.imported_mod.records().zip(cx.catalogue().written_location(location).ok())
        else {
            return;
        };
        if let Some((_, lines)) = self.notes.as_ref().filter(|(known, lines)| known == location && !lines.is_empty()) {
            ui.collapsing(theme::counted(lines.len(), "note"), |ui| {
                for line in lines {
                    theme::note(ui, line);
                }
            });
        }
        for count in self.counts.of(location, cx) {
            ui.add_space(10.0);
            record_counts::show(ui, count);
            let others = |users: Vec<&String>| {
                users.into_iter().filter(|user| **user != count.terrain).cloned().collect::<Vec<_>>()
            };
            for (set, size) in records.sets_of(&count.terrain) {
                shared_row(
                    ui,
                    &format!("{set}  ·  {}", theme::counted(size, "record")),
                    &others(records.users_of_set(set)),
                );
            }
            let button = picker::button(ui, &format!("Add a set to {}", count.terrain), "Add a set");
            if let Some(set) = picker::among(&button, cx, Input::Value, || listing.source.sets()) {
                cx.edit_or_report(listing.source.plan_added_set(cx.project, &count.terrain, &set));
            }
            let rows: Vec<&String> =
                written.table.iter().filter(|row| row.terrain == count.key).map(|row| &row.section).collect();
            card_grid(ui, rows.len(), CARD, |ui, index, rect| {
                let name = rows[index];
                let card = section_card(ui, cx, rect, name, &format!("{index} {name}"), false);
                crate::widgets::entries::context_menu(&card, cx, &Kind::Section.named(name));
                if card
                    .on_hover_ui(|ui| theme::note(ui, sharing(&others(records.users_of_section(cx.project, name)))))
                    .clicked()
                {
                    cx.ask(EditorAction::Reveal(Kind::Section.named(name), None));
                }
            });
        }
    }
}

fn unopened_parts(ui: &mut Ui, outline: &Outline) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 18.0;
    for (noun, parts) in
        [("set", &outline.sets), ("block", &outline.blocks)].into_iter().filter(|(_, parts)| !parts.is_empty())
    {
        theme::heading(ui, &theme::counted(parts.len(), noun));
        for (name, users) in parts {
            shared_row(ui, name, users);
        }
    }
}

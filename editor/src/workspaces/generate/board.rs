//! A location's table as a board of pictures, on which weights and limits are changed in place.

use std::collections::BTreeSet;

use egui::{Button, CentralPanel, Label, Panel, Rect, Ui, UiBuilder, Vec2};
use loftworks_assets::{Kind, Subject, Value};
use loftworks_mapgen::{Entry, Location};
use lucide_icons::Icon;

use super::section_chooser;
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::number_field::NumberField;
use crate::widgets::section_cards::{card_back, card_grid, paint_picture};
use crate::widgets::{entries, form};

const REMOVE: &str = "Remove from the table";
const CARD: Vec2 = Vec2::new(186.0, 204.0);
const PICTURE: Vec2 = Vec2::new(174.0, 108.0);

#[derive(Default)]
pub struct Board {
    /// Rows of the table.
    selected: BTreeSet<usize>,
    search: String,
}

impl Board {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// `notice` comes first in the side panel.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        name: &str,
        notice: impl FnOnce(&mut Ui, &mut WorkspaceContext<'_>),
    ) {
        let Ok(location) = cx.catalogue().written_location(name) else { return };
        let subject = Kind::Location.named(name);
        self.selected.retain(|&row| row < location.table.len());
        let sections = &cx.catalogue().kit().sections;
        let is_sought = |entry: &Entry| {
            let tags = sections.get(&entry.section).map(|section| section.tags.join(" ")).unwrap_or_default();
            theme::matches(&self.search, &format!("{} {tags}", entry.section))
        };
        let rows: Vec<usize> = (0..location.table.len()).filter(|&row| is_sought(&location.table[row])).collect();

        theme::side_panel(Panel::right("rows"), 270.0).show(ui, |ui| {
            theme::scrolling(ui, "rows", |ui| {
                notice(ui, cx);
                self.selection_panel(ui, cx, &subject, location);
            });
        });
        CentralPanel::no_frame().frame(theme::padded().fill(theme::BACKDROP)).show(ui, |ui| {
            ui.horizontal(|ui| {
                if ui.add(theme::primary("Add sections…")).clicked() {
                    cx.open(section_chooser::dialog(name));
                }
                if ui.add_enabled(!rows.is_empty(), Button::new("Select all")).clicked() {
                    self.selected = rows.iter().copied().collect();
                }
                theme::search_field(ui, &mut self.search, "Search by name or tag");
            });
            theme::note_if(
                ui,
                location.table.is_empty(),
                "The table is empty. Add the sections that its maps are made of.",
            );
            theme::scrolling(ui, "board", |ui| {
                card_grid(ui, rows.len(), CARD, |ui, index, rect| {
                    self.card(ui, cx, &subject, location, rows[index], rect)
                });
            });
        });
    }

    fn selection_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, location: &Location) {
        let rows = Vec::from_iter(self.selected.iter().copied());
        let Some(first) = rows.first().map(|&row| &location.table[row]) else {
            theme::heading(ui, "Table");
            form::draft_card(ui, cx, subject, "table");
            return theme::note(
                ui,
                "Weight is how often a section is drawn, and the two numbers under it are the fewest and the most on a \
                 map. Click a picture for more. Ctrl adds to the selection, and a change then goes to all of it.",
            );
        };
        theme::heading(
            ui,
            &if rows.len() == 1 { theme::words(&first.section) } else { theme::counted(rows.len(), "section") },
        );
        form::show_rows(ui, cx, subject, "table", &rows, |field| field.key != "section" || rows.len() == 1);
        ui.horizontal_wrapped(|ui| {
            if rows.len() == 1 && ui.button("Open in Sections").clicked() {
                cx.ask(EditorAction::Reveal(Kind::Section.named(&first.section), None));
            }
            if ui.button(REMOVE).clicked() {
                self.remove(cx, subject, &rows);
            }
        });
    }

    fn remove(&mut self, cx: &mut WorkspaceContext<'_>, location: &Subject, rows: &[usize]) {
        cx.edit_or_report(cx.project.plan_removed_rows(&location.name, rows));
        self.selected.clear();
    }

    fn card(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        subject: &Subject,
        location: &Location,
        row: usize,
        rect: Rect,
    ) {
        let entry = &location.table[row];
        let is_selected = self.selected.contains(&row);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(rect.shrink(6.0)).id_salt(row));
        let card = card_back(&ui, rect, &format!("row {}", entry.section), is_selected);
        let rows: Vec<usize> = if is_selected { self.selected.iter().copied().collect() } else { vec![row] };
        if !cx.is_read_only {
            card.context_menu(|ui| {
                if cx.menu_choice(ui, Some(Icon::ListMinus), REMOVE) {
                    self.remove(cx, subject, &rows);
                }
                entries::menu_choices(ui, cx, &Kind::Section.named(&entry.section));
            });
        }
        if card.clicked() {
            if !ui.input(|input| input.modifiers.command || input.modifiers.shift) {
                self.selected.clear();
            }
            if !self.selected.remove(&row) {
                self.selected.insert(row);
            }
        }
        paint_picture(&ui, cx, &entry.section, Rect::from_min_size(ui.max_rect().min, PICTURE));
        ui.add_space(PICTURE.y + 2.0);
        ui.spacing_mut().item_spacing = Vec2::splat(3.0);
        ui.spacing_mut().button_padding = Vec2::new(5.0, 2.0);
        ui.spacing_mut().interact_size = Vec2::new(34.0, 22.0);
        ui.add(Label::new(theme::words(&entry.section)).truncate().selectable(false));
        if !location.script.is_empty() {
            return theme::note(
                &mut ui,
                format!("Groups: {}", if entry.groups.is_empty() { "0".into() } else { theme::listed(&entry.groups) }),
            );
        }

        let mut set = |key: &str, value: Option<Value>, gesture| {
            form::set_in_rows(cx, subject, "table", &rows, (key, value), gesture)
        };
        let number = |ui: &mut Ui, key: &str, value: u32| {
            let change = NumberField::new(&format!("{} {key}", entry.section), 0..=1000).show(ui, value)?;
            Some((Some(i64::from(change.value).into()), Some(change.gesture)))
        };
        ui.horizontal(|ui| {
            theme::note(ui, "Weight");
            if let Some((value, gesture)) = number(ui, "weight", entry.weight) {
                set("weight", value, gesture);
            }
            for (key, label, is_on) in [("rotate", "Turn", entry.rotate), ("mirror", "Mirror", entry.mirror)] {
                let button = ui.add(Button::new(egui::RichText::new(label).small()).selected(is_on));
                if theme::named(button, &format!("{} {key}", entry.section)).clicked() {
                    set(key, (!is_on).then(|| true.into()), None);
                }
            }
        });
        ui.horizontal(|ui| {
            if let Some((value, gesture)) = number(ui, "min", entry.min) {
                set("min", value, gesture);
            }
            theme::note(ui, "to");
            match entry.max {
                Some(max) => {
                    if let Some((value, gesture)) = number(ui, "max", max) {
                        set("max", value, gesture);
                    }
                }
                None => {
                    let button =
                        theme::named(ui.button("any"), &format!("{} max", entry.section)).on_hover_text("Set a limit");
                    if button.clicked() {
                        // The number takes the button's place and id, and must get the keys.
                        button.request_focus();
                        set("max", Some(i64::from(entry.min.max(1)).into()), None);
                    }
                }
            }
            theme::note(ui, entry.per.map_or("on a map".to_owned(), |per| format!("in {per} modules")));
        });
    }
}

//! The question that adds many sections to a location's table at once.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use egui::{ScrollArea, Ui, Vec2};
use loftworks_assets::Edit;

use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::dialog::Dialog;
use crate::theme;
use crate::widgets::section_cards::{card_grid, section_card};

const CARD: Vec2 = Vec2::new(143.0, 112.0);

#[derive(Default)]
struct SectionChooser {
    search: String,
    chosen: BTreeSet<String>,
    stay_as_drawn: bool,
    /// What the choice comes to.
    edit: Option<Edit>,
}

impl SectionChooser {
    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, location: &str) {
        let catalogue = cx.catalogue();
        let table = catalogue.written_location(location).map_or(&[][..], |written| &written.table);
        let mut names = Vec::new();
        for (name, section) in &catalogue.kit().sections {
            let is_sought = theme::matches(&self.search, &format!("{name} {}", section.tags.join(" ")));
            if is_sought && table.iter().all(|entry| entry.section != *name) {
                names.push(name);
            }
        }
        ui.horizontal(|ui| {
            if ui.button("Choose all these").clicked() {
                self.chosen.extend(names.iter().map(|&name| name.clone()));
            }
            theme::search_field(ui, &mut self.search, "Search the sections");
        });
        let height = (ui.ctx().content_rect().height() - 300.0).clamp(160.0, 480.0);
        egui::Frame::new().fill(theme::BACKDROP).corner_radius(4).inner_margin(4).show(ui, |ui| {
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
                theme::note_if(ui, names.is_empty(), "There is no other section. They are drawn in Sections.");
                card_grid(ui, names.len(), CARD, |ui, index, rect| {
                    let name = names[index];
                    if section_card(ui, cx, rect, name, name, self.chosen.contains(name)).clicked()
                        && !self.chosen.remove(name)
                    {
                        self.chosen.insert(name.clone());
                    }
                });
            });
        });
        ui.horizontal(|ui| {
            let mut may_turn = !self.stay_as_drawn;
            ui.checkbox(&mut may_turn, "They may be turned and mirrored");
            self.stay_as_drawn = !may_turn;
            theme::note(ui, format!("{} chosen", self.chosen.len()));
        });
        let chosen = Vec::from_iter(self.chosen.iter().cloned());
        self.edit =
            cx.project.plan_added_sections(location, &chosen, !self.stay_as_drawn).ok().filter(|_| !chosen.is_empty());
    }
}

pub fn dialog(location: &str) -> Dialog {
    let chooser = Rc::new(RefCell::new(SectionChooser::default()));
    let shown = Rc::clone(&chooser);
    let name = location.to_owned();
    Dialog::new(format!("Add sections to {}", theme::spaced(location)), "Click each one that its maps may have.")
        .wide()
        .body(move |ui, cx| shown.borrow_mut().show(ui, cx, &name))
        .answer("Add", move |_| {
            let edit = chooser.borrow().edit.clone();
            vec![edit.map_or_else(
                || EditorAction::Refuse("Choose a section first".into()),
                |edit| EditorAction::Edit(edit, None),
            )]
        })
}

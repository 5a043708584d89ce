//! The Data workspace: a game's own kinds of entity, properties and tables, and the rows that a battle goes by.

mod declaration;
mod entity_kind;
mod entity_list;
mod table;

use egui::{Button, CentralPanel, Panel, Ui};
use loftworks_assets::{Declaration, Edit, Kind, Project, Subject};

use self::entity_list::EntityList;
use super::{SharedMap, Workspace, used_by};
use crate::commands::{Command, Status};
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::{entries, form};

const FORM_WIDTH: f32 = 520.0;

pub struct Data {
    /// Its name is empty if its kind has no entries.
    row: Subject,
    /// Whether the list of every entity is on show, in place of the row.
    lists_entities: bool,
    search: String,
    all_entities: EntityList,
    entities_of_kind: EntityList,
}

impl Default for Data {
    fn default() -> Self {
        Self {
            row: Kind::Entity.named(""),
            lists_entities: false,
            search: String::new(),
            all_entities: EntityList::default(),
            entities_of_kind: EntityList::default(),
        }
    }
}

fn plural(kind: Kind) -> String {
    match kind.noun().strip_suffix('y') {
        Some(stem) => theme::sentence(format!("{stem}ies")),
        None => theme::sentence(format!("{}s", kind.noun())),
    }
}

fn advice(kind: Kind) -> &'static str {
    match kind {
        Kind::Entity => {
            "An entity is your game's own thing on a map: a lamp, a patrol, a trigger. Its kind gives it fields."
        }
        Kind::Property => "A property is your game's own value on tiles, prefabs, sections or locations.",
        Kind::Table => "A table is your own list, such as loot tiers or footstep sounds. Its rows fill drop-downs.",
        _ => "Battles go by these. The standard rules are a whole set to start from.",
    }
}

/// A line of a list, which is lit if it is the chosen one.
fn list_button(ui: &mut Ui, label: &str, detail: &str, is_chosen: bool) -> egui::Response {
    let button =
        Button::selectable(is_chosen, theme::words(label)).right_text(egui::RichText::new(detail).weak()).truncate();
    theme::named(ui.add(button.min_size([ui.available_width(), 26.0].into())), label)
}

impl Data {
    pub fn open(&mut self, subject: &Subject) {
        self.row = subject.clone();
        self.lists_entities = false;
        self.search.clear();
    }

    fn kinds(&mut self, ui: &mut Ui, cx: &WorkspaceContext<'_>) {
        for (title, kinds) in [("Your game", Kind::OF_GAME), ("Battle", Kind::OF_BATTLE)] {
            theme::heading(ui, title);
            ui.spacing_mut().item_spacing.y = 1.0;
            for &kind in kinds {
                let count = cx.catalogue().names(kind).count().to_string();
                if list_button(ui, &plural(kind), &count, !self.lists_entities && self.row.kind == kind).clicked() {
                    self.open(&kind.named(cx.catalogue().names(kind).next().cloned().unwrap_or_default()));
                }
            }
            if kinds == Kind::OF_GAME {
                self.lists_entities |= list_button(ui, "Find an entity", "", self.lists_entities).clicked();
            }
            ui.add_space(8.0);
        }
    }

    fn names(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, &plural(self.row.kind));
        entries::buttons(ui, cx);
        theme::search_field(ui, &mut self.search, "Search");
        let catalogue = cx.catalogue();
        theme::scrolling(ui, "names", |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for name in catalogue.names(self.row.kind).filter(|name| theme::matches(&self.search, name)) {
                let button = list_button(ui, name, "", *name == self.row.name);
                entries::context_menu(&button, cx, &self.row.kind.named(name));
                if button.clicked() {
                    self.row.name.clone_from(name);
                }
            }
        });
    }

    fn form(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let row = &self.row;
        ui.set_max_width(FORM_WIDTH.min(ui.available_width()));
        ui.add(egui::Label::new(egui::RichText::new(theme::words(&row.name)).size(20.0)).truncate());
        match row.kind {
            Kind::Entity => return entity_kind::show(ui, cx, row),
            Kind::Property => declaration::property(ui, cx, &Declaration::Property(row.name.clone())),
            Kind::Table => table::show(ui, cx, &row.name),
            _ => form::show(ui, cx, std::slice::from_ref(row), |_| true),
        }
        used_by(ui, cx, row, "Nothing yet.");
    }

    fn empty_state(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let kind = self.row.kind;
        let lacks_rules = Kind::OF_BATTLE.iter().all(|&kind| cx.catalogue().names(kind).next().is_none());
        theme::empty_state(ui, &format!("No {} yet", plural(kind).to_lowercase()), advice(kind), |ui| {
            if !lacks_rules || !Kind::OF_BATTLE.contains(&kind) {
                cx.custom_button(ui, Command::New, theme::primary(&format!("New {}…", kind.noun())));
            } else if ui.add(theme::primary("Add the standard rules")).clicked() {
                cx.edit(Edit::AddStandardRules);
            }
        });
    }
}

impl Workspace for Data {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        if !catalogue.has(&self.row) {
            let first = catalogue.names(self.row.kind).next().map_or("", String::as_str);
            self.row.name = catalogue.current_name(self.row.kind, &self.row.name).unwrap_or(first).to_owned();
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        theme::side_panel(Panel::left("data kinds"), 190.0)
            .show(ui, |ui| theme::scrolling(ui, "kinds", |ui| self.kinds(ui, cx)));
        let page = CentralPanel::default().frame(theme::padded().fill(theme::PANEL));
        if self.lists_entities {
            page.show(ui, |ui| self.all_entities.show(ui, cx, None));
            return;
        }
        if self.row.name.is_empty() {
            return self.empty_state(ui, cx);
        }
        theme::side_panel(Panel::left("data names"), 286.0).show(ui, |ui| self.names(ui, cx));
        if self.row.kind == Kind::Entity {
            let list = |ui: &mut Ui| self.entities_of_kind.show(ui, cx, Some(&self.row.name));
            theme::side_panel(Panel::right("data entities"), 340.0).show(ui, list);
        }
        page.show(ui, |ui| ui.push_id(&self.row, |ui| theme::scrolling(ui, "row", |ui| self.form(ui, cx))));
    }

    fn status(&self, _: Command, _: &Project) -> Option<Status> {
        None
    }

    fn run(&mut self, _: Command, _: &mut WorkspaceContext<'_>) {}

    fn kind(&self) -> Option<Kind> {
        Some(if self.lists_entities { Kind::Entity } else { self.row.kind })
    }

    fn subjects(&self) -> Vec<Subject> {
        if self.lists_entities || self.row.name.is_empty() { Vec::new() } else { vec![self.row.clone()] }
    }

    fn shared_map(&self, _: &Project) -> Option<SharedMap> {
        None
    }
}

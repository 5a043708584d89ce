//! Finds any entity in the project, by its kind, its name, where it is or what it holds.

use egui::{Button, RichText, ScrollArea, Ui};
use loftworks_assets::{Catalogue, Subject};

use crate::action::EditorAction;
use crate::context::{SeenRevision, WorkspaceContext};
use crate::theme;
use crate::viewport::paint_badge;

const ROW_HEIGHT: f32 = 28.0;

struct ListedEntity {
    owner: Subject,
    index: usize,
    kind: String,
    /// Its name, or else its kind.
    title: String,
    place: String,
    /// Those that were set.
    values: String,
}

#[derive(Default)]
pub struct EntityList {
    search: String,
    seen: SeenRevision,
    /// The kind that it is kept to.
    kind: Option<String>,
    found: Vec<ListedEntity>,
}

impl EntityList {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, kind: Option<&String>) {
        theme::heading(ui, if kind.is_some() { "Where it is placed" } else { "Entities in every section and prefab" });
        let is_searched = theme::search_field(ui, &mut self.search, "Find by name, kind, section or value").changed();
        if self.seen.catch_up(cx) || is_searched || self.kind.as_ref() != kind {
            self.kind = kind.cloned();
            self.find(cx.catalogue());
        }
        match self.found.len() {
            0 if self.search.is_empty() => {
                theme::note(ui, "None yet. Place one in Sections, with the Entity tool (M).")
            }
            count => theme::note(ui, format!("{count} found")),
        }
        let kinds = &cx.catalogue().data_types().kinds;
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, self.found.len(), |ui, rows| {
            for listed in &self.found[rows] {
                let detail = if kind.is_some() {
                    listed.place.clone()
                } else {
                    format!("{}     {}", listed.place, listed.values)
                };
                let words = (
                    "      ",
                    theme::words(&listed.title),
                    RichText::new(theme::shortened(&theme::spaced(&detail), 160)).weak(),
                    egui::Atom::grow(),
                );
                let button = Button::new(words).frame_when_inactive(false).wrap_mode(egui::TextWrapMode::Extend);
                let button = ui.add(button.min_size([ui.available_width(), ROW_HEIGHT].into()));
                if let Some(kind) = kinds.get(&listed.kind) {
                    let centre = button.rect.left_center() + egui::vec2(16.0, 0.0);
                    paint_badge(ui.painter(), centre, &listed.kind, kind, theme::rgb(kind.rgb()));
                }
                if theme::named(button, &format!("{} {}", listed.title, listed.place)).clicked() {
                    cx.ask(EditorAction::RevealEntity(listed.owner.clone(), listed.index));
                }
            }
        });
    }

    fn find(&mut self, catalogue: &Catalogue) {
        self.found.clear();
        let kit = catalogue.kit();
        for section in kit.sections.values().chain(kit.prefabs.values()) {
            for (index, entity) in section.entities.iter().map(|placed| &placed.entity).enumerate() {
                if self.kind.as_ref().is_some_and(|kind| *kind != entity.kind) {
                    continue;
                }
                let title = entity.name.as_ref().unwrap_or(&entity.kind).clone();
                let place = format!("in {} at {}", section.name, entity.at);
                let values: Vec<String> = entity.values.iter().map(|(name, value)| format!("{name} {value}")).collect();
                let values = values.join(" · ");
                if theme::matches(&self.search, &format!("{title} {} {place} {values}", entity.kind)) {
                    let owner = Subject::of_section(section);
                    self.found.push(ListedEntity { owner, index, kind: entity.kind.clone(), title, place, values });
                }
            }
        }
    }
}

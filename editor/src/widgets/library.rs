//! The project's tiles and prefabs as a grid of pictures, narrowed by a search and a tag.

use egui::accesskit::Role;
use egui::{Align2, Button, FontId, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use loftworks_assets::{Catalogue, Input, Kind, Subject, Vocabulary};
use loftworks_voxel::{Orient, Slot};

use super::picker;
use crate::context::WorkspaceContext;
use crate::theme;

const CARD: Vec2 = Vec2::new(82.0, 108.0);
const ANY_TAG: &str = "any tag";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Shelf {
    #[default]
    All,
    Floors,
    Walls,
    Objects,
    Prefabs,
}

impl Shelf {
    const NAMES: [(Self, &str); 5] = [
        (Self::All, "All"),
        (Self::Floors, "Floors"),
        (Self::Walls, "Walls"),
        (Self::Objects, "Objects"),
        (Self::Prefabs, "Prefabs"),
    ];

    fn of(slot: Slot) -> Self {
        match slot {
            Slot::Floor => Self::Floors,
            Slot::Object => Self::Objects,
            _ => Self::Walls,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Listed<'a> {
    pub kind: Kind,
    pub name: &'a String,
}

#[derive(Default)]
pub struct Library {
    offers_prefabs: bool,
    search: String,
    tag: Option<String>,
    shelf: Shelf,
    /// Whether fragments of prefabs and damaged stages are listed.
    shows_pieces: bool,
    /// An entry to scroll to.
    sought: Option<Subject>,
}

impl Library {
    pub fn with_prefabs() -> Self {
        Self { offers_prefabs: true, ..Self::default() }
    }

    /// Brings a tile or a prefab into view, dropping any filter that hides it.
    pub fn seek(&mut self, subject: Subject) {
        self.sought = Some(subject);
    }

    fn fits(&self, name: &str, tags: &[String]) -> bool {
        self.tag.as_ref().is_none_or(|tag| tags.contains(tag))
            && (self.search.is_empty() || theme::matches(&self.search, &format!("{name} {}", tags.join(" "))))
    }

    fn has_tile(&self, name: &str, catalogue: &Catalogue) -> bool {
        let is_on_shelf =
            self.shelf == Shelf::All || catalogue.tile(name).is_ok_and(|tile| Shelf::of(tile.slot) == self.shelf);
        let is_filtered = self.tag.is_some() || !self.search.is_empty();
        is_on_shelf && (!is_filtered || self.fits(name, catalogue.tags(name)))
    }

    /// In order of name.
    pub fn listed<'a>(&self, catalogue: &'a Catalogue) -> Vec<Listed<'a>> {
        let mut listed = Vec::new();
        for (name, is_piece) in catalogue.tiles_and_pieces() {
            let is_wanted = !is_piece || self.shows_pieces || *name == self.search.trim();
            if is_wanted && self.has_tile(name, catalogue) {
                listed.push(Listed { kind: Kind::Tile, name });
            }
        }
        if self.offers_prefabs && matches!(self.shelf, Shelf::All | Shelf::Prefabs) {
            let prefabs = catalogue.kit().prefabs.iter().filter(|(name, prefab)| self.fits(name, &prefab.tags));
            listed.extend(prefabs.map(|(name, _)| Listed { kind: Kind::Prefab, name }));
            listed.sort_by_key(|entry| entry.name);
        }
        listed
    }

    /// Returns the entry that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        is_selected: impl Fn(Listed<'_>) -> bool,
    ) -> Option<Subject> {
        self.filters(ui, cx);
        let catalogue = cx.catalogue();
        let sought = self.sought.take();
        let is_sought =
            |entry: &Listed<'_>| sought.as_ref().is_some_and(|one| one.kind == entry.kind && one.name == *entry.name);
        let mut listed = self.listed(catalogue);
        if let Some(sought) = &sought
            && !listed.iter().any(is_sought)
        {
            let shows_pieces = self.shows_pieces || (sought.kind == Kind::Tile && catalogue.is_piece(&sought.name));
            *self = Self { offers_prefabs: self.offers_prefabs, shows_pieces, ..Self::default() };
            listed = self.listed(catalogue);
        }
        if listed.is_empty() {
            theme::note(ui, self.advice_for_nothing(catalogue));
        }
        let columns = ((ui.available_width() / CARD.x) as usize).max(1);
        let size = Vec2::new(ui.available_width() / columns as f32, CARD.y);
        let mut clicked = None;
        ScrollArea::vertical().id_salt("library").auto_shrink(false).show_viewport(ui, |ui, seen| {
            let origin = ui.max_rect().min;
            let frame = |index: usize| {
                Rect::from_min_size(origin + size * Vec2::new((index % columns) as f32, (index / columns) as f32), size)
            };
            ui.set_height(size.y * listed.len().div_ceil(columns) as f32);
            if sought.is_some()
                && let Some(index) = listed.iter().position(is_sought)
            {
                ui.scroll_to_rect_animation(frame(index), None, egui::style::ScrollAnimation::none());
            }
            let [first, end] = [seen.min.y / size.y, seen.max.y / size.y + 1.0].map(|row| row as usize * columns);
            for (index, &entry) in listed.iter().enumerate().take(end).skip(first) {
                let subject = entry.kind.named(entry.name);
                if card(ui, cx, frame(index).shrink(2.0), &subject, is_selected(entry)) {
                    clicked = Some(subject);
                }
            }
        });
        clicked
    }

    fn advice_for_nothing(&self, catalogue: &Catalogue) -> &'static str {
        if self.shelf == Shelf::Prefabs && catalogue.kit().prefabs.is_empty() {
            "No prefabs yet. Select some parts and press P."
        } else if !self.shows_pieces && catalogue.tiles().any(|tile| self.has_tile(tile, catalogue)) {
            "Only fragments and damaged stages fit that. Pieces shows them."
        } else {
            "Nothing fits that."
        }
    }

    fn filters(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 6.0;
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let pieces = ui.add(Button::new("Pieces").selected(self.shows_pieces));
                if pieces.on_hover_text("Also list damaged stages, and the fragments of prefabs").clicked() {
                    self.shows_pieces = !self.shows_pieces;
                }
                self.tag_picker(ui, cx);
                theme::search_field(ui, &mut self.search, "Search");
            })
        });
        let shelves = if self.offers_prefabs { &Shelf::NAMES[..] } else { &Shelf::NAMES[..4] };
        ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            theme::choose(ui, &mut self.shelf, shelves);
        });
    }

    fn tag_picker(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let button = picker::button(ui, "Tag", self.tag.as_deref().unwrap_or("Tag"));
        let project = cx.project;
        let tags = || {
            let mut tags = project.choices(Input::Word(Vocabulary::TileTag), &Kind::Tile.named(""));
            if self.offers_prefabs {
                tags.extend(project.choices(Input::Word(Vocabulary::SectionTag), &Kind::Prefab.named("")));
                tags.sort();
                tags.dedup();
            }
            [vec![ANY_TAG.into()], tags].concat()
        };
        if let Some(tag) = picker::among(&button, cx, Input::Choice(&[]), tags) {
            self.tag = Some(tag).filter(|tag| tag != ANY_TAG);
        }
    }
}

/// Returns whether it was clicked.
fn card(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, rect: Rect, subject: &Subject, is_selected: bool) -> bool {
    let response = ui.interact(rect, ui.make_persistent_id(subject), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, subject.to_string()));
    let rim = if is_selected { Stroke::new(1.5, theme::ACCENT) } else { Stroke::NONE };
    let fill = if response.hovered() || is_selected { theme::CONTROL } else { theme::CARD };
    ui.painter().rect(rect, 4, fill, rim, StrokeKind::Inside);
    let top = rect.center_top() + Vec2::Y * 3.0;
    if subject.kind == Kind::Tile {
        if let Some(picture) = cx.textures.tile(cx.egui, cx.project.catalogue(), &subject.name, 2.0) {
            picture.paint_at(ui, Align2::CENTER_TOP.anchor_size(top, Vec2::new(64.0, 80.0)));
        }
    } else {
        let room = Vec2::new(rect.width() - 4.0, 80.0);
        if let Some(picture) = cx.thumbnail(subject, Orient::IDENTITY, room.into()) {
            let size = picture.calc_size(room, picture.size());
            picture.paint_at(ui, Rect::from_center_size(top + Vec2::Y * room.y / 2.0, size));
        }
    }
    let colour = if subject.kind == Kind::Tile { theme::TEXT } else { theme::FRIEND };
    let mut name = egui::text::LayoutJob::simple_singleline(subject.name.clone(), FontId::proportional(11.0), colour);
    name.wrap = egui::text::TextWrapping::truncate_at_width(rect.width() - 4.0);
    let galley = ui.painter().layout_job(name);
    let corner = Align2::CENTER_BOTTOM.anchor_size(rect.center_bottom() - Vec2::Y * 4.0, galley.size()).min;
    ui.painter().galley(corner, galley, colour);
    response.on_hover_text(theme::sentence(subject)).clicked()
}

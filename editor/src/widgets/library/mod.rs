//! The project's tiles and prefabs, or its families, paints or models, as a grid of pictures in groups.

pub mod card;
mod filter;
mod marks;

use std::collections::BTreeSet;
use std::ops::Range;

use egui::accesskit::Role;
use egui::{Align2, Button, FontId, Rect, ScrollArea, Sense, Ui, Vec2, WidgetInfo};
use loftworks_assets::{Catalogue, Input, Kind, Subject, Vocabulary};

use self::card::CardClick;
use self::filter::{Filter, Group, Grouping, Shelf};
use self::marks::Marks;
use super::picker;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;

const ANY_TAG: &str = "any tag";
const TITLE_HEIGHT: f32 = 26.0;
const SHELVES: [(Shelf, &str); 5] = [
    (Shelf::All, "All"),
    (Shelf::Floors, "Floors"),
    (Shelf::Walls, "Walls"),
    (Shelf::Objects, "Objects"),
    (Shelf::Prefabs, "Prefabs"),
];

/// A group's title, or some of its entries side by side.
struct Row {
    group: usize,
    cards: Option<Range<usize>>,
    top: f32,
    height: f32,
}

pub struct Library {
    kind: Kind,
    filter: Filter,
    groups: Vec<Group>,
    /// What those were listed for, with the project's revision.
    /// For each card of each group, so that no frame has to break every name into lines.
    card_heights: Vec<Vec<f32>>,
    listed_for: Option<(Filter, Marks, u64)>,
    folded: BTreeSet<String>,
    /// An entry to scroll to.
    sought: Option<Subject>,
}

impl Default for Library {
    fn default() -> Self {
        Self::of(Kind::Tile)
    }
}

impl Library {
    /// That of tiles has the prefabs too.
    pub fn of(kind: Kind) -> Self {
        Self {
            kind,
            filter: Filter::default(),
            groups: Vec::new(),
            card_heights: Vec::new(),
            listed_for: None,
            folded: BTreeSet::new(),
            sought: None,
        }
    }

    /// That of tiles, open at its prefabs.
    pub fn of_prefabs() -> Self {
        Self { filter: Filter { shelf: Shelf::Prefabs, ..Filter::default() }, ..Self::default() }
    }

    /// Brings an entry into view, dropping any filter that hides it.
    pub fn seek(&mut self, subject: Subject) {
        self.sought = Some(subject);
    }

    /// In the order in which they were last shown.
    pub fn listed(&self) -> impl Iterator<Item = &Subject> {
        self.groups.iter().flat_map(|(_, subjects)| subjects)
    }

    /// During a drag, edits come too fast to list thousands of tiles after each.
    fn list(&mut self, ui: &Ui, cx: &WorkspaceContext<'_>, marks: &Marks) {
        let is_dragging = ui.input(|input| input.pointer.is_decidedly_dragging());
        let is_marked = matches!(self.filter.shelf, Shelf::Favourites | Shelf::Recent);
        let is_listed = |(filter, old_marks, revision): &(Filter, Marks, u64)| {
            *filter == self.filter && (!is_marked || old_marks == marks) && (*revision == cx.revision || is_dragging)
        };
        if !self.listed_for.as_ref().is_some_and(is_listed) {
            self.groups = self.filter.groups(cx.catalogue(), self.kind, marks);
            let heights = |subjects: &[Subject]| subjects.iter().map(|subject| card::height(&subject.name)).collect();
            self.card_heights = self.groups.iter().map(|(_, subjects)| heights(subjects)).collect();
            self.listed_for = Some((self.filter.clone(), marks.clone(), cx.revision));
        }
    }

    fn rows(&self, columns: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut top = 0.0;
        let mut add = |group: usize, cards: Option<Range<usize>>, height: f32| {
            rows.push(Row { group, cards, top, height });
            top += height;
        };
        for (group, (title, subjects)) in self.groups.iter().enumerate() {
            if !title.is_empty() {
                add(group, None, TITLE_HEIGHT);
            }
            if self.folded.contains(title) {
                continue;
            }
            for (index, cards) in subjects.chunks(columns).enumerate() {
                let height =
                    self.card_heights[group][index * columns..][..cards.len()].iter().copied().fold(0.0, f32::max);
                add(group, Some(index * columns..index * columns + cards.len()), height);
            }
        }
        rows
    }

    /// Returns the entry that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        is_selected: impl Fn(&Subject) -> bool,
    ) -> Option<Subject> {
        self.filters(ui, cx);
        let mut marks = Marks::load(cx.egui, cx.project);
        self.list(ui, cx, &marks);
        let sought = self.sought.take();
        if let Some(sought) = &sought {
            if !self.listed().any(|subject| subject == sought) {
                let shows_pieces =
                    self.filter.shows_pieces || (sought.kind == Kind::Tile && cx.catalogue().is_piece(&sought.name));
                self.filter = Filter { shows_pieces, grouping: self.filter.grouping, ..Filter::default() };
                self.list(ui, cx, &marks);
            }
            self.folded.retain(|title| !self.groups.iter().any(|group| group.0 == *title && group.1.contains(sought)));
        }
        if self.listed().next().is_none() {
            theme::note(ui, self.advice_for_nothing(cx.catalogue(), &marks));
            if self.kind == Kind::Tile && !cx.is_read_only {
                cx.button(ui, Command::Borrow);
            }
        }
        let grid = |ui: &mut Ui, seen: Rect| self.grid(ui, cx, seen, sought.as_ref(), &marks, is_selected);
        let scrolled = ScrollArea::vertical().id_salt("library").auto_shrink(false).show_viewport(ui, grid);
        let (subject, click) = scrolled.inner?;
        if click == CardClick::Star {
            marks.toggle_favourite(&subject.name);
        } else if self.kind == Kind::Tile && self.filter.shelf != Shelf::Recent {
            // On that shelf the cards would move under the pointer.
            marks.note_use(&subject.name);
        }
        marks.store(cx.egui, cx.project);
        if click == CardClick::Card { Some(subject) } else { None }
    }

    fn grid(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        seen: Rect,
        sought: Option<&Subject>,
        marks: &Marks,
        is_selected: impl Fn(&Subject) -> bool,
    ) -> Option<(Subject, CardClick)> {
        let width = ui.available_width();
        let columns = ((width / card::WIDTH) as usize).max(1);
        let rows = self.rows(columns);
        let origin = ui.max_rect().min;
        ui.set_height(rows.last().map_or(0.0, |last| last.top + last.height));
        let mut clicked = None;
        for row in rows {
            let rect = Rect::from_min_size(origin + Vec2::Y * row.top, Vec2::new(width, row.height));
            let (title, subjects) = &self.groups[row.group];
            let cards = row.cards.clone().map_or(&[][..], |cards| &subjects[cards]);
            if sought.is_some_and(|sought| cards.contains(sought)) {
                ui.scroll_to_rect_animation(rect, None, egui::style::ScrollAnimation::none());
            }
            if row.top > seen.max.y || row.top + row.height < seen.min.y {
                continue;
            }
            if row.cards.is_none()
                && title_row(ui, rect, title, subjects.len(), self.folded.contains(title))
                && !self.folded.remove(title)
            {
                self.folded.insert(title.clone());
            }
            for (column, subject) in cards.iter().enumerate() {
                let size = Vec2::new(width / columns as f32, row.height);
                let frame = Rect::from_min_size(rect.min + Vec2::X * size.x * column as f32, size).shrink(2.0);
                let is_favourite =
                    if self.kind == Kind::Tile { Some(marks.favourites.contains(&subject.name)) } else { None };
                if let Some(click) = card::show(ui, cx, frame, subject, is_selected(subject), is_favourite) {
                    clicked = Some((subject.clone(), click));
                }
            }
        }
        clicked
    }

    fn advice_for_nothing(&self, catalogue: &Catalogue, marks: &Marks) -> &'static str {
        let has_pieces =
            || !Filter { shows_pieces: true, ..self.filter.clone() }.groups(catalogue, self.kind, marks).is_empty();
        match self.filter.shelf {
            _ if self.kind != Kind::Tile => "There is none. New adds one.",
            Shelf::Prefabs if catalogue.kit().prefabs.is_empty() => "No prefabs yet. Select some parts and press P.",
            Shelf::Favourites if marks.favourites.is_empty() => "No favourites yet. Click the star on a picture.",
            Shelf::Recent if marks.recent.is_empty() => "What you choose here is listed, the latest first.",
            Shelf::Favourites | Shelf::Recent => "Nothing fits that.",
            _ if has_pieces() => "Only fragments and damaged stages fit that. Pieces shows them.",
            _ => "Nothing fits that.",
        }
    }

    fn filters(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        if self.kind != Kind::Tile {
            theme::search_field(ui, &mut self.filter.search, "Search");
            return;
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = Vec2::new(3.0, 4.0);
            ui.spacing_mut().button_padding.x = 5.0;
            ui.horizontal(|ui| {
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    let pieces = ui.add(Button::new("Pieces").selected(self.filter.shows_pieces));
                    if pieces.on_hover_text("Also list damaged stages, and the fragments of prefabs").clicked() {
                        self.filter.shows_pieces = !self.filter.shows_pieces;
                    }
                    self.tag_picker(ui, cx);
                    theme::search_field(ui, &mut self.filter.search, "Search");
                })
            });
            theme::choose(ui, &mut self.filter.shelf, &SHELVES);
            ui.horizontal(|ui| {
                for (shelf, label) in [(Shelf::Favourites, "Favourites"), (Shelf::Recent, "Recent")] {
                    if ui.add(Button::new(label).selected(self.filter.shelf == shelf)).clicked() {
                        self.filter.shelf = if self.filter.shelf == shelf { Shelf::All } else { shelf };
                    }
                }
                self.grouping_picker(ui, cx);
            });
        });
    }

    fn grouping_picker(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let button = picker::button(ui, "Grouping", Grouping::ALL[self.filter.grouping as usize].1);
        let labels = || Grouping::ALL.map(|(_, label)| label.to_owned()).into();
        if let Some(picked) = picker::among(&button, cx, Input::Choice(&[]), labels) {
            self.filter.grouping =
                Grouping::ALL.into_iter().find(|one| one.1 == picked).map_or(Grouping::Name, |one| one.0);
        }
    }

    fn tag_picker(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let button = picker::button(ui, "Tag", self.filter.tag.as_deref().unwrap_or("Tag"));
        let project = cx.project;
        let tags = || {
            let mut tags = project.choices(Input::Word(Vocabulary::TileTag), &Kind::Tile.named(""));
            tags.extend(project.choices(Input::Word(Vocabulary::SectionTag), &Kind::Prefab.named("")));
            tags.sort();
            tags.dedup();
            [vec![ANY_TAG.into()], tags].concat()
        };
        if let Some(tag) = picker::among(&button, cx, Input::Choice(&[]), tags) {
            self.filter.tag = Some(tag).filter(|tag| tag != ANY_TAG);
        }
    }
}

/// Returns whether it was clicked.
fn title_row(ui: &mut Ui, rect: Rect, title: &str, count: usize, is_folded: bool) -> bool {
    let response = ui.interact(rect, ui.make_persistent_id(("group", title)), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, !is_folded, format!("Group {title}")));
    let colour = if response.hovered() { theme::TEXT } else { theme::FAINT };
    let text = format!("{} {}  ·  {count}", if is_folded { "▸" } else { "▾" }, theme::words(title));
    ui.painter_at(rect).text(
        rect.left_center() + Vec2::new(3.0, 1.0),
        Align2::LEFT_CENTER,
        text,
        FontId::proportional(13.0),
        colour,
    );
    response.clicked()
}

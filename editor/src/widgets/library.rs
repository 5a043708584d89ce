//! The project's tiles as a grid of pictures, narrowed by a search and a tag.

use egui::accesskit::Role;
use egui::{Align2, FontId, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use loftworks_assets::{Catalogue, Input, Kind, Vocabulary};
use loftworks_voxel::Slot;

use super::picker;
use crate::context::WorkspaceContext;
use crate::theme;

const CARD: Vec2 = Vec2::new(82.0, 108.0);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum SlotFilter {
    #[default]
    All,
    Floors,
    Walls,
    Objects,
}

impl SlotFilter {
    fn of(slot: Slot) -> Self {
        match slot {
            Slot::Floor => Self::Floors,
            Slot::Object => Self::Objects,
            _ => Self::Walls,
        }
    }
}

#[derive(Default)]
pub struct Library {
    search: String,
    tag: Option<String>,
    slots: SlotFilter,
    /// A tile to scroll to.
    sought: Option<String>,
}

impl Library {
    /// Brings a tile into view, dropping any filter that hides it.
    pub fn seek(&mut self, tile: &str) {
        self.sought = Some(tile.to_owned());
    }

    pub fn listed<'a>(&self, catalogue: &'a Catalogue) -> Vec<&'a String> {
        let is_listed = |name: &&String| {
            let tags = || catalogue.tags(name);
            self.tag.as_ref().is_none_or(|tag| tags().contains(tag))
                && (self.slots == SlotFilter::All
                    || catalogue.tile(name).is_ok_and(|tile| SlotFilter::of(tile.slot) == self.slots))
                && (self.search.is_empty() || theme::matches(&self.search, &format!("{name} {}", tags().join(" "))))
        };
        catalogue.tiles().filter(is_listed).collect()
    }

    /// Returns the tile that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        is_selected: impl Fn(&String) -> bool,
    ) -> Option<String> {
        self.filters(ui, cx);
        let catalogue = cx.catalogue();
        let sought = self.sought.take();
        if sought.as_ref().is_some_and(|tile| !self.listed(catalogue).contains(&tile)) {
            *self = Self::default();
        }
        let listed = self.listed(catalogue);
        theme::note_if(ui, listed.is_empty(), "No tile fits that.");
        let columns = ((ui.available_width() / CARD.x) as usize).max(1);
        let size = Vec2::new(ui.available_width() / columns as f32, CARD.y);
        let mut clicked = None;
        ScrollArea::vertical().id_salt("library").auto_shrink(false).show_viewport(ui, |ui, seen| {
            let origin = ui.max_rect().min;
            let card = |index: usize| {
                Rect::from_min_size(origin + size * Vec2::new((index % columns) as f32, (index / columns) as f32), size)
            };
            ui.set_height(size.y * listed.len().div_ceil(columns) as f32);
            if let Some(index) = listed.iter().position(|&tile| Some(tile) == sought.as_ref()) {
                ui.scroll_to_rect_animation(card(index), None, egui::style::ScrollAnimation::none());
            }
            let [first, end] = [seen.min.y / size.y, seen.max.y / size.y + 1.0].map(|row| row as usize * columns);
            for (index, &tile) in listed.iter().enumerate().take(end).skip(first) {
                if tile_card(ui, cx, card(index).shrink(2.0), tile, is_selected(tile)) {
                    clicked = Some(tile.clone());
                }
            }
        });
        clicked
    }

    fn filters(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let button = picker::button(ui, "Tag", self.tag.as_deref().unwrap_or("any tag"));
                let project = cx.project;
                let tags = || {
                    [vec!["any tag".into()], project.choices(Input::Word(Vocabulary::TileTag), &Kind::Tile.named(""))]
                        .concat()
                };
                if let Some(tag) = picker::among(&button, cx, Input::Choice(&[]), tags) {
                    self.tag = Some(tag).filter(|tag| tag != "any tag");
                }
                theme::search_field(ui, &mut self.search, "Search tiles");
            })
        });
        theme::choose(
            ui,
            &mut self.slots,
            &[
                (SlotFilter::All, "All"),
                (SlotFilter::Floors, "Floors"),
                (SlotFilter::Walls, "Walls"),
                (SlotFilter::Objects, "Objects"),
            ],
        );
    }
}

fn tile_card(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, rect: Rect, tile: &str, is_selected: bool) -> bool {
    let response = ui.interact(rect, ui.make_persistent_id(tile), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, format!("tile {tile}")));
    let rim = if is_selected { Stroke::new(1.5, theme::ACCENT) } else { Stroke::NONE };
    ui.painter().rect(
        rect,
        4,
        if response.hovered() || is_selected { theme::CONTROL } else { theme::CARD },
        rim,
        StrokeKind::Inside,
    );
    if let Some(picture) = cx.textures.tile(cx.egui, cx.project.catalogue(), tile, 2.0) {
        picture.paint_at(ui, Align2::CENTER_TOP.anchor_size(rect.center_top() + Vec2::Y * 3.0, Vec2::new(64.0, 80.0)));
    }
    let mut name = egui::text::LayoutJob::simple_singleline(tile.to_owned(), FontId::proportional(11.0), theme::TEXT);
    name.wrap = egui::text::TextWrapping::truncate_at_width(rect.width() - 4.0);
    let galley = ui.painter().layout_job(name);
    ui.painter().galley(
        Align2::CENTER_BOTTOM.anchor_size(rect.center_bottom() - Vec2::Y * 4.0, galley.size()).min,
        galley,
        theme::TEXT,
    );
    response.on_hover_text(tile).clicked()
}

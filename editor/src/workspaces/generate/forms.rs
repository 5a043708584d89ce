//! The left panel of Generate: which map to make, and the forms behind it.

use egui::{Button, Checkbox, RichText, Ui};
use loftworks_assets::{Input, Kind};
use loftworks_voxel::Seed;

use super::Generate;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::number_field::{NumberField, size_field};
use crate::widgets::{entries, form, picker, properties};

/// The fields of the first tab. The rest are rules.
const TABLE_FIELDS: [&str; 5] = ["description", "module", "size", "max_size", "table"];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Table,
    Rules,
}

impl Generate {
    pub(super) fn forms(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        self.request_form(ui, cx);
        ui.separator();
        theme::choose(ui, &mut self.tab, &[(Tab::Table, "Table"), (Tab::Rules, "Rules")]);
        let location = [Kind::Location.named(&self.asked.location)];
        ui.push_id((self.tab as u8, &self.asked.location.clone()), |ui| {
            theme::scrolling(ui, "form", |ui| match self.tab {
                Tab::Table => {
                    entries::buttons(ui, cx);
                    form::show(ui, cx, &location, |field| TABLE_FIELDS.contains(&field.key));
                }
                Tab::Rules => {
                    form::show(ui, cx, &location, |field| !TABLE_FIELDS.contains(&field.key));
                    properties::show(ui, cx, &location);
                }
            })
        });
    }

    fn request_form(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Location");
        let chooser = Button::new(RichText::new(&self.asked.location).size(16.0))
            .right_text("▾")
            .truncate()
            .min_size([ui.available_width(), 30.0].into());
        if let Some(name) = picker::list(
            &theme::named(ui.add(chooser), "Location"),
            cx,
            Input::Name(Kind::Location),
            &Kind::Location.named(""),
        ) {
            self.choose(&name);
        }
        theme::row(ui, "Seed", "The same seed always gives the same map", |ui| {
            if let Some(change) = NumberField::new("Seed", 0..=u64::MAX).typed_only().show(ui, self.asked.seed.0) {
                self.asked.reroll(Seed(change.value));
            }
            cx.custom_button(ui, Command::NewSeed, theme::primary("New seed"));
        });
        theme::row(ui, "Map size", "In cells; unticked, the location draws its own", |ui| self.size_field(ui));
        if !self.asked.pins.is_empty() {
            theme::row(ui, "Pinned", "These sections stay when the seed changes", |ui| {
                ui.label(theme::counted(self.asked.pins.len(), "section"));
                if ui.button("Unpin all").clicked() {
                    self.asked.pins.clear();
                }
            });
        }
        ui.horizontal(|ui| {
            cx.custom_button(ui, Command::TestFire, Button::new("Test-fire"));
            cx.button(ui, Command::Fight);
            cx.custom_button(ui, Command::Bake, Button::new("Bake…"));
        });
    }

    fn size_field(&mut self, ui: &mut Ui) {
        let mut is_own = self.asked.size.is_some();
        let mut size = self.asked.size.or(self.made().map(|report| report.size)).unwrap_or([50, 50]);
        if theme::named(ui.add(Checkbox::without_text(&mut is_own)), "Own size").changed() {
            self.asked.unpin();
            self.asked.size = if is_own { Some(size) } else { None };
        }
        if size_field(ui, &mut size) {
            self.asked.unpin();
            self.asked.size = Some(size);
        }
    }
}

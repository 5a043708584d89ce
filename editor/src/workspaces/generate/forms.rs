//! The left panel of Generate: which map to make, and the forms behind it.

use egui::{Button, Checkbox, RichText, Ui};
use loftworks_assets::{Edit, Input, Kind};
use loftworks_voxel::Seed;

use super::Generate;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::number_field::{NumberField, size_field};
use crate::widgets::{entries, form, picker};

/// The fields of the first tab. The rest are rules.
const TABLE_FIELDS: [&str; 5] = ["description", "module", "size", "max_size", "table"];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Table,
    Rules,
    Data,
}

impl Generate {
    pub(super) fn forms(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        self.request_form(ui, cx);
        ui.separator();
        theme::choose(
            ui,
            &mut self.tab,
            &[(Tab::Table, "Table"), (Tab::Rules, "Rules"), (Tab::Data, "Weapons and units")],
        );
        let location = [Kind::Location.named(&self.asked.location)];
        ui.push_id((self.tab as u8, &self.asked.location.clone()), |ui| {
            theme::scrolling(ui, "form", |ui| match self.tab {
                Tab::Table => {
                    entries::buttons(ui, cx);
                    form::show(ui, cx, &location, |field| TABLE_FIELDS.contains(&field.key));
                }
                Tab::Rules => form::show(ui, cx, &location, |field| !TABLE_FIELDS.contains(&field.key)),
                Tab::Data => self.data_rows(ui, cx),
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

    fn data_rows(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        if catalogue.rulebook().missions.is_empty()
            && catalogue.rulebook().weapons.is_empty()
            && ui.add(theme::primary("Add the standard rules")).clicked()
        {
            cx.edit(Edit::AddStandardRules);
        }
        let mut row = self.row.take().unwrap_or_else(|| Kind::Weapon.named(""));
        // Themes are edited in Sections, where they can be seen.
        let kinds = Kind::ROWS.iter().copied().filter(|&kind| kind != Kind::Theme);
        let nouns: Vec<String> = kinds.clone().map(|kind| theme::sentence(kind.noun())).collect();
        theme::choose(ui, &mut row.kind, &kinds.zip(nouns.iter().map(String::as_str)).collect::<Vec<_>>());
        if !catalogue.has(&row) {
            row.name = catalogue.names(row.kind).next().cloned().unwrap_or_default();
        }
        theme::heading(ui, row.kind.noun());
        if !row.name.is_empty() {
            row.name = picker::entry(ui, cx, row.kind, "Row", &row.name).unwrap_or(row.name);
        }
        entries::buttons(ui, cx);
        ui.push_id(&row, |ui| form::show(ui, cx, std::slice::from_ref(&row), |_| true));
        self.row = Some(row);
    }
}

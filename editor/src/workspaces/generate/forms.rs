//! The left panel of Generate: which map to make, and the forms behind it.

use egui::{Button, Checkbox, RichText, TextEdit, Ui};
use loftworks_assets::{Edit, Input, Kind};
use loftworks_voxel::Seed;

use super::Generate;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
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
        self.order_form(ui, cx);
        ui.separator();
        theme::choose(
            ui,
            &mut self.tab,
            &[(Tab::Table, "Table"), (Tab::Rules, "Rules"), (Tab::Data, "Weapons and units")],
        );
        let location = [Kind::Location.named(&self.order.location)];
        ui.push_id((self.tab as u8, &self.order.location.clone()), |ui| {
            theme::scrolling(ui, "form", |ui| match self.tab {
                Tab::Table => {
                    entries::buttons(ui, cx);
                    form::show(ui, cx, &location, |key| TABLE_FIELDS.contains(&key));
                }
                Tab::Rules => form::show(ui, cx, &location, |key| !TABLE_FIELDS.contains(&key)),
                Tab::Data => self.data_rows(ui, cx),
            })
        });
    }

    fn order_form(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Location");
        let chooser = Button::new(RichText::new(&self.order.location).size(16.0))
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
            seed_field(ui, self.order.seed).into_iter().for_each(|seed| self.order.reroll(seed));
            cx.custom_button(ui, Command::NewSeed, theme::primary("New seed"));
        });
        theme::row(ui, "Map size", "In cells; unticked, the location draws its own", |ui| self.size_field(ui));
        if !self.order.pins.is_empty() {
            theme::row(ui, "Pinned", "These sections stay when the seed changes", |ui| {
                ui.label(theme::counted(self.order.pins.len(), "section"));
                if ui.button("Unpin all").clicked() {
                    self.order.pins.clear();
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
        let (draft, made) = (ui.make_persistent_id("draft"), self.made().map_or([50, 50], |report| report.size));
        let mut is_own = self.order.size.is_some();
        let mut size = ui.data_mut(|data| data.remove_temp(draft)).unwrap_or(self.order.size.unwrap_or(made));
        let is_ticked = theme::named(ui.add(Checkbox::without_text(&mut is_own)), "Own size").changed();
        if theme::size_field(ui, &mut size) || is_ticked {
            self.order.unpin();
            self.order.size = (is_own || !is_ticked).then_some(size);
        } else if ui.input(|input| input.pointer.any_down()) {
            ui.data_mut(|data| data.insert_temp(draft, size));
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
        let nouns: Vec<String> = Kind::ROWS.iter().map(|kind| theme::sentence(kind.noun())).collect();
        theme::choose(
            ui,
            &mut row.kind,
            &Kind::ROWS.iter().copied().zip(nouns.iter().map(String::as_str)).collect::<Vec<_>>(),
        );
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

/// Text, since no number control holds every seed. Returns a new one as soon as it is typed.
fn seed_field(ui: &mut Ui, seed: Seed) -> Option<Seed> {
    let id = ui.make_persistent_id("seed");
    let draft = ui.data(|data| data.get_temp::<String>(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text = draft.unwrap_or_else(|| seed.to_string());
    let colour = if text.trim().parse::<u64>().is_ok() { theme::TEXT } else { theme::BAD };
    let response = theme::named(
        ui.add(TextEdit::singleline(&mut text).id(id).text_color(colour).desired_width(84.0).margin([6, 4])),
        "Seed",
    );
    let typed = text.trim().parse().ok().map(Seed);
    ui.data_mut(|data| data.insert_temp(id, text));
    typed.filter(|_| response.changed())
}

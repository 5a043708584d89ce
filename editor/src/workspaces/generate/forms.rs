//! The left panel of Generate: which map to make, and the forms behind it.

use egui::{Button, Checkbox, RichText, Ui};
use loftworks_assets::{Input, Kind};
use loftworks_voxel::Seed;

use super::{Generate, Page};
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::number_field::{NumberField, size_field};
use crate::widgets::{entries, form, picker, properties};

const ANY_LOCATION: &str = "Any location";
const ANY_MISSION: &str = "any";

const BASIC_KEYS: &[&str] = &["description", "weight", "module", "size", "max_size", "levels"];
pub const PLAN_KEYS: &[&str] = &["line", "border", "rotate", "mirror"];
const LAND_KEYS: &[&str] = &["field", "relief", "patch", "path", "scatter", "ground", "themes"];
const BATTLE_KEYS: &[&str] = &["deployment", "defenders", "aims", "entity"];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Basics,
    Plans,
    Rules,
    Land,
    Battle,
}

/// A key that no other tab has is a rule. The table and the plans have editors of their own.
fn tab_of(key: &str) -> Option<Tab> {
    if matches!(key, "table" | "plan") {
        return None;
    }
    let tabs = [(Tab::Basics, BASIC_KEYS), (Tab::Plans, PLAN_KEYS), (Tab::Land, LAND_KEYS), (Tab::Battle, BATTLE_KEYS)];
    Some(tabs.into_iter().find(|(_, keys)| keys.contains(&key)).map_or(Tab::Rules, |(tab, _)| tab))
}

impl Generate {
    /// Turns to where one of the location's fields is edited.
    pub fn show_field(&mut self, key: &str) {
        match tab_of(key) {
            Some(tab) => self.tab = tab,
            None if key == "table" => self.page = Page::Table,
            None => self.tab = Tab::Plans,
        }
    }

    pub(super) fn forms(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        self.request_form(ui, cx);
        ui.separator();
        let tabs = [
            (Tab::Basics, "Basics"),
            (Tab::Plans, "Plans"),
            (Tab::Rules, "Rules"),
            (Tab::Land, "Land"),
            (Tab::Battle, "Battle"),
        ];
        ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 7.0;
            theme::choose(ui, &mut self.tab, &tabs)
        });
        let location = [Kind::Location.named(&self.asked.location)];
        ui.push_id((self.tab as u8, &self.asked.location.clone()), |ui| {
            theme::scrolling(ui, "form", |ui| {
                match self.tab {
                    Tab::Plans => return self.plan_view.show(ui, cx, &location[0]),
                    Tab::Basics => entries::buttons(ui, cx),
                    Tab::Rules | Tab::Land | Tab::Battle => {}
                }
                form::show(ui, cx, &location, |field| tab_of(field.key) == Some(self.tab));
                if self.tab == Tab::Basics {
                    properties::show(ui, cx, &location);
                }
            })
        });
        self.asked.plan = self.plan_view.plan.filter(|_| self.tab == Tab::Plans);
    }

    fn request_form(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Location");
        let name =
            if self.draws_location { format!("Any: {}", self.asked.location) } else { self.asked.location.clone() };
        let chooser = Button::new(RichText::new(theme::words(&name)).size(16.0))
            .right_text("▾")
            .truncate()
            .min_size([ui.available_width(), 30.0].into());
        let catalogue = cx.catalogue();
        let names = || catalogue.locations().cloned().chain([ANY_LOCATION.to_owned()]).collect();
        if let Some(name) =
            picker::among(&theme::named(ui.add(chooser), "Location"), cx, Input::Name(Kind::Location), names)
        {
            self.draws_location = name == ANY_LOCATION;
            if !self.draws_location {
                self.choose(&name);
            }
        }
        theme::row(ui, "Seed", "The same seed always gives the same map", |ui| {
            if let Some(change) = NumberField::new("Seed", 0..=u64::MAX).typed_only().show(ui, self.asked.seed.0) {
                self.asked.reroll(Seed(change.value));
            }
            cx.custom_button(ui, Command::NewSeed, theme::primary("New seed"));
        });
        theme::row(ui, "Try a size", "In cells, for this map only; unticked, the location draws its own", |ui| {
            self.size_field(ui)
        });
        let missions = &catalogue.rulebook().missions;
        if missions.len() > 1 || missions.values().any(|mission| !mission.sections.is_empty()) {
            theme::row(
                ui,
                "Mission",
                "The map gets the sections that this mission type asks for, and battles on it are of this type",
                |ui| {
                    let button =
                        picker::button(ui, "For the mission", self.asked.mission.as_deref().unwrap_or(ANY_MISSION));
                    let names = || [ANY_MISSION.to_owned()].into_iter().chain(missions.keys().cloned()).collect();
                    if let Some(name) = picker::among(&button, cx, Input::Value, names) {
                        self.asked.mission = Some(name).filter(|name| missions.contains_key(name));
                    }
                },
            );
        }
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

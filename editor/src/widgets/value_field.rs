//! The control for a value of one of the designer's own fields or properties.

use egui::{Button, Checkbox, RichText, Ui};
use loftworks_assets::{Gesture, Input, Kind};
use loftworks_mapgen::{EntityNames, EntityPlacement};
use loftworks_voxel::{FieldType, FieldValue, ValueType};

use super::number_field::NumberField;
use super::word_field::WordField;
use super::{form, picker};
use crate::context::WorkspaceContext;
use crate::theme;

/// The choice in a drop-down that empties it. No name has brackets.
const NOTHING: &str = "(none)";

pub struct ValueField<'a> {
    /// What screen readers call it.
    pub name: &'a str,
    pub field: &'a FieldType,
    /// What a reference may lead to. Those with no name are offered under [`link_names`].
    pub entities: &'a [EntityPlacement],
}

pub struct ValueChange {
    /// None goes back to the default.
    pub value: Option<FieldValue>,
    pub gesture: Option<Gesture>,
}

impl ValueChange {
    fn to(value: FieldValue) -> Self {
        Self { value: Some(value), gesture: None }
    }

    fn during(value: FieldValue, gesture: Gesture) -> Self {
        Self { value: Some(value), gesture: Some(gesture) }
    }
}

/// The name of each entity or, if it has none, the one that a link to it gives it.
pub fn link_names(entities: &[EntityPlacement]) -> Vec<String> {
    let mut names = EntityNames::of(entities);
    entities
        .iter()
        .map(|placed| placed.entity.name.clone().unwrap_or_else(|| names.claim(&placed.entity.kind)))
        .collect()
}

/// Gives their [`link_names`] to the entities that a reference leads to.
pub fn name_targets(entities: &mut [EntityPlacement], reference: &FieldValue) {
    let names = link_names(entities);
    for (placed, name) in entities.iter_mut().zip(names) {
        if reference.items().iter().any(|item| item.as_text() == Some(&name)) {
            placed.entity.name = Some(name);
        }
    }
}

/// A swatch that opens a picker, beside the same as text.
pub fn colour_field(ui: &mut Ui, name: &str, value: &FieldValue) -> Option<ValueChange> {
    let mut colour = value.as_colour().unwrap_or([u8::MAX; 3]);
    let swatch = theme::named(ui.color_edit_button_srgb(&mut colour), &format!("Pick {name}"));
    if let Some(typed) = hex_field(ui, name, colour) {
        return Some(ValueChange::to(FieldValue::of_colour(typed)));
    }
    if !swatch.changed() {
        return None;
    }
    Some(ValueChange::during(FieldValue::of_colour(colour), super::drag_gesture(ui, swatch.id)))
}

/// Returns a colour that was typed.
pub fn hex_field(ui: &mut Ui, name: &str, colour: [u8; 3]) -> Option<[u8; 3]> {
    let read = |text: &str| {
        let colour = FieldValue::Text(format!("#{}", text.trim_start_matches('#'))).as_colour();
        colour.ok_or_else(|| "type six hex digits, such as #ffd27f".to_owned())
    };
    WordField { name, hint: "#rrggbb", width: 66.0 }.show(ui, &loftworks_assets::words::hex(colour), read)
}

impl ValueField<'_> {
    /// A labelled row for what one or more owners have, where none is the default.
    pub fn row(
        &self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        values: &[Option<&FieldValue>],
    ) -> Option<ValueChange> {
        let shown = |value: &Option<&FieldValue>| self.field.fit_or_default(*value);
        let first = shown(values.first()?);
        let varies = values[1..].iter().any(|other| shown(other) != first);
        let is_set = values.iter().any(Option::is_some);
        theme::row(ui, &theme::words(self.name), &self.field.help, |ui| {
            let mut change = None;
            ui.allocate_ui([(ui.available_width() - 30.0).max(60.0), 0.0].into(), |ui| {
                ui.vertical(|ui| {
                    change = self.show(ui, cx, &first);
                    theme::note_if(ui, varies, "varies");
                });
            });
            let label = format!("Reset {}", self.name);
            let reset = ui.add_visible(is_set, Button::new("↺").frame_when_inactive(false).small());
            let default = theme::shortened(&self.field.default.to_string(), 40);
            if theme::named(reset, &label).on_hover_text(format!("Back to the default: {default}")).clicked() {
                change = Some(ValueChange { value: None, gesture: None });
            }
            change
        })
    }

    /// The value must fit the field.
    pub fn show(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, value: &FieldValue) -> Option<ValueChange> {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        let name = theme::words(self.name);
        if !self.field.list {
            return ui.horizontal(|ui| self.item(ui, cx, &name, value)).inner;
        }
        let mut items = value.items().to_vec();
        let mut change = None;
        for (index, item) in items.iter().enumerate() {
            let name = format!("{name} {}", index + 1);
            ui.push_id(index, |ui| {
                ui.horizontal(|ui| {
                    let remove = ui.add(Button::new("×").frame_when_inactive(false).small());
                    if theme::named(remove, &format!("Remove {name}")).clicked() {
                        change = Some((index, ValueChange::to(FieldValue::Nothing)));
                    }
                    if let Some(own) = self.item(ui, cx, &name, item) {
                        change = Some((index, own));
                    }
                })
            });
        }
        let adder = ui.add_enabled(items.len() < FieldType::MAX_ITEMS, Button::new("Add"));
        let adder = theme::named(adder, &format!("Add to {name}"));
        let added = match self.field.holds {
            ValueType::Row | ValueType::Entity => self.pick(&adder, cx, false),
            _ if adder.clicked() => Some(self.field.blank_item()),
            _ => None,
        };
        let (index, change) = change.or(added.map(|item| (items.len(), ValueChange::to(item))))?;
        items.splice(index..(index + 1).min(items.len()), change.value?.items().to_vec());
        Some(ValueChange { value: Some(FieldValue::List(items)), ..change })
    }

    fn item(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, name: &str, value: &FieldValue) -> Option<ValueChange> {
        let [least, most] = self.field.range();
        match self.field.holds {
            ValueType::Int => {
                let change = NumberField::new(name, least as i64..=most as i64).show(ui, value.as_int()?)?;
                Some(ValueChange::during(change.value.into(), change.gesture))
            }
            ValueType::Float => {
                let change = NumberField::new(name, least..=most).show(ui, value.as_float()?)?;
                Some(ValueChange::during(FieldValue::Float(change.value), change.gesture))
            }
            ValueType::Flag => {
                let mut is_on = value.as_flag()?;
                let is_changed = theme::named(ui.add(Checkbox::without_text(&mut is_on)), name).changed();
                if is_changed { Some(ValueChange::to(is_on.into())) } else { None }
            }
            ValueType::Colour => colour_field(ui, name, value),
            ValueType::Row | ValueType::Entity => {
                let text = match value.as_text() {
                    Some(text) => RichText::new(text),
                    None => RichText::new("none").italics().color(theme::FAINT),
                };
                let button = theme::named(ui.add(Button::new(text).right_text("▾").truncate()), name);
                self.pick(&button, cx, value.as_text().is_some()).map(ValueChange::to)
            }
            _ => {
                // No character has more than four bytes.
                let limit = FieldType::MAX_TEXT / 4;
                let (text, gesture) =
                    form::text_box(ui, name, value.as_text()?, |edit| edit.desired_rows(1).char_limit(limit))?;
                Some(ValueChange::during(FieldValue::Text(text), gesture))
            }
        }
    }

    fn pick(&self, button: &egui::Response, cx: &mut WorkspaceContext<'_>, offers_nothing: bool) -> Option<FieldValue> {
        let catalogue = cx.catalogue();
        let table = self.field.table.as_deref();
        let choices = || {
            let mut choices = match table {
                Some(table) => catalogue.row_names(table).into_iter().cloned().collect(),
                None => self.targets(),
            };
            if offers_nothing {
                choices.push(NOTHING.to_owned());
            }
            choices
        };
        let input = table.and_then(Kind::of_table).map_or(Input::Value, Input::Name);
        let picked = picker::among(button, cx, input, choices)?;
        let name = if table.is_some() { &picked } else { picked.rsplit_once(" (").map_or(&*picked, |(name, _)| name) };
        Some(if picked == NOTHING { FieldValue::Nothing } else { name.into() })
    }

    /// Each with its cell.
    fn targets(&self) -> Vec<String> {
        let named = self.entities.iter().map(|placed| &placed.entity).zip(link_names(self.entities));
        let allowed = named.filter(|(entity, _)| self.field.kind.as_ref().is_none_or(|kind| *kind == entity.kind));
        allowed.map(|(entity, name)| format!("{name} ({})", entity.at)).collect()
    }
}

/// A swatch that opens a chooser. Returns the new `#rrggbb`, and a gesture that lasts as long as one drag in it.
pub fn colour_button(ui: &mut Ui, name: &str, word: &str) -> Option<(String, Gesture)> {
    let mut colour = loftworks_assets::words::colour(word).unwrap_or_default();
    let chooser = |ui: &mut Ui| {
        ui.spacing_mut().interact_size.x = 26.0;
        theme::named(ui.color_edit_button_srgb(&mut colour), name).on_hover_text(word)
    };
    let response = ui.scope(chooser).inner;
    let new = loftworks_assets::words::hex(colour);
    if response.changed() && new != word { Some((new, super::drag_gesture(ui, response.id))) } else { None }
}

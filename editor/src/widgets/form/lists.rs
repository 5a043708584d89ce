//! The controls for fields that hold several values, to which more can be added.

use egui::{Button, Ui};
use loftworks_assets::{Field, Input, Presence, Value};

use super::{FoldStyle, Form, items};
use crate::theme;
use crate::widgets::value_field;

impl Form<'_, '_> {
    /// A few colours or numbers on one line.
    pub(super) fn short_list(&mut self, ui: &mut Ui, item: Input, values: &[Value]) {
        for (index, value) in values.iter().enumerate() {
            self.within(ui, index, |form, ui| match value.as_str() {
                Some(colour) => {
                    if let Some((colour, gesture)) = value_field::colour_button(ui, &form.name(), colour) {
                        form.set_during(Some(colour.into()), Some(gesture));
                    }
                }
                None => form.input(ui, item, Some(value)),
            });
        }
        if theme::named(ui.button("+"), &format!("Add to {}", self.name())).on_hover_text("Add one").clicked() {
            self.set_inner(values.len(), values.last().cloned().unwrap_or_else(|| self.starter(item)));
        }
        if !values.is_empty()
            && theme::named(ui.button("−"), &format!("Take from {}", self.name()))
                .on_hover_text("Remove the last")
                .clicked()
        {
            self.within(ui, values.len() - 1, |form, _| form.set(None));
        }
    }

    /// A list of words.
    pub(super) fn chips(&mut self, ui: &mut Ui, item: Input, words: &[Value]) {
        for (index, word) in words.iter().enumerate() {
            let label = format!("{} ×", word.as_str().unwrap_or_default());
            let chip = Button::new(theme::spaced(&label)).wrap_mode(egui::TextWrapMode::Extend);
            if theme::named(ui.add(chip), &label).on_hover_text("Remove").clicked() {
                self.toggle_word(words, word, Some(index));
            }
        }
        let adder = theme::named(ui.button("+"), &format!("Add to {}", self.name()));
        if let Some(word) = self.pick(&adder, item) {
            self.toggle_word(words, &word.into(), None);
        }
    }

    pub(super) fn rows(&mut self, ui: &mut Ui, item: Input, rows: &[Value]) {
        ui.spacing_mut().item_spacing.y = 3.0;
        for (index, row) in rows.iter().enumerate() {
            self.within(ui, index, |form, ui| {
                if let Input::Table(fields) = item {
                    let title = Some(summary(fields, row)).filter(|title| !title.is_empty());
                    // A last row with only what it must have is waiting to be filled in.
                    let is_bare =
                        fields.iter().all(|field| field.presence == Presence::Required || row.get(field.key).is_none());
                    let is_new = is_bare && index + 1 == rows.len();
                    let style = FoldStyle { starts_open: is_new, is_removable: true };
                    form.fold(ui, title.as_deref().unwrap_or("New"), "", style, |form, ui| {
                        form.input(ui, item, Some(row))
                    });
                } else {
                    ui.horizontal_wrapped(|ui| {
                        form.remove_button(ui);
                        form.input(ui, item, Some(row));
                    });
                }
            });
        }
        // Clear of the crosses, or a second click would remove the row that the first had added.
        let indent = if matches!(item, Input::Table(_)) { 0.0 } else { 30.0 };
        let adder = ui.horizontal(|ui| {
            ui.add_space(indent);
            ui.button("Add…")
        });
        let adder = theme::named(adder.inner, &format!("Add to {}", self.name()));
        if let Some(row) = self.start(&adder, item) {
            self.set_inner(rows.len(), row);
        }
    }

    pub(super) fn keyed(&mut self, ui: &mut Ui, key: Input, item: Input, value: Option<&Value>) {
        if let Some(table) = value.and_then(Value::as_table) {
            for (name, value) in table {
                self.within(ui, name.as_str(), |form, ui| {
                    let style = FoldStyle { starts_open: true, is_removable: true };
                    form.fold(ui, name, "", style, |form, ui| form.input(ui, item, Some(value)));
                });
            }
        }
        let adder = theme::named(ui.button("Add…"), &format!("Add to {}", self.name()));
        if let Some(name) = self.pick(&adder, key)
            && value.is_none_or(|table| table.get(&name).is_none())
        {
            self.set_inner(name.as_str(), self.starter(item));
        }
    }
}

/// A folded row: what it is about, and its numbers.
fn summary(fields: &[Field], row: &Value) -> String {
    let mut present = fields.iter().filter_map(|field| Some((field.key, row.get(field.key)?)));
    let about: Vec<&str> = items(present.next().map(|(_, value)| value)).iter().filter_map(Value::as_str).collect();
    let mut line = about.join(", ");
    for (key, value) in present {
        if let Some(number) = value.as_integer() {
            line += &format!("  ·  {} {number}", theme::spaced(key));
        }
    }
    line
}

//! A line of text that is applied on Enter, or on leaving it. What cannot be applied stays, marked, with the reason.

use egui::{Key, TextEdit, Ui};

use super::refusal;
use crate::theme;

pub struct WordField<'a> {
    /// What screen readers call it.
    pub name: &'a str,
    /// What it shows while it is empty.
    pub hint: &'a str,
    pub width: f32,
}

/// What has been typed in place of a value. If something else changes that value, the text is dropped.
#[derive(Clone)]
struct Entered {
    text: String,
    in_place_of: String,
    refusal: Option<String>,
    shown_in_pass: u64,
}

fn is_leaving(input: &egui::InputState, field: egui::Rect) -> bool {
    input.pointer.any_pressed() && input.pointer.interact_pos().is_some_and(|position| !field.contains(position))
}

impl WordField<'_> {
    /// For a name, in which a space is stored as `_`.
    pub fn show_name<T>(self, ui: &mut Ui, name: &str, read: impl Fn(&str) -> Result<T, String>) -> Option<T> {
        self.show(ui, name, |typed| read(&theme::unspaced(typed)))
    }

    /// `read` is given the text, trimmed, whenever that has changed.
    pub fn show<T>(self, ui: &mut Ui, value: &str, read: impl Fn(&str) -> Result<T, String>) -> Option<T> {
        let id = ui.make_persistent_id(self.name);
        let entered: Option<Entered> = ui.data(|data| data.get_temp(id));
        let untouched =
            || Entered { text: value.to_owned(), in_place_of: value.to_owned(), refusal: None, shown_in_pass: 0 };
        let pass = ui.ctx().cumulative_pass_nr();
        // What went out of sight half typed must not be applied when it comes back.
        let entered = entered.filter(|entered| entered.refusal.is_some() || entered.shown_in_pass + 1 >= pass);
        let mut entered = entered.filter(|entered| entered.in_place_of == value).unwrap_or_else(untouched);
        let colour = if entered.refusal.is_some() { theme::BAD } else { theme::TEXT };
        let edit =
            TextEdit::singleline(&mut entered.text).id(id).hint_text(self.hint).text_color(colour).margin([6, 4]);
        let response = theme::named(ui.add(edit.desired_width(self.width)), self.name);
        ui.data_mut(|data| data.remove::<Entered>(id));
        let text = entered.text.trim();
        let is_dropped = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
        if is_dropped || entered.text == value || (text == value && !response.has_focus()) {
            return None;
        }
        if response.changed() {
            entered.refusal = if text == value { None } else { read(text).err() };
        }
        // A click elsewhere may take the field away before it loses the focus.
        let is_left = !response.has_focus() || ui.input(|input| is_leaving(input, response.rect));
        match &entered.refusal {
            Some(reason) => {
                refusal::explain(&response, reason);
                refusal::note(ui.ctx(), text);
            }
            None if is_left => return read(text).ok(),
            None => {}
        }
        entered.shown_in_pass = pass;
        ui.data_mut(|data| data.insert_temp(id, entered));
        None
    }
}

//! A number that can be dragged or typed. What is typed stays, marked, until it reads or Escape drops it.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use egui::emath::Numeric;
use egui::text::{CCursor, CCursorRange};
use egui::{DragValue, Id, Key, Response, TextEdit, TextStyle, Ui};
use loftworks_assets::Gesture;

use super::refusal;
use crate::theme;

pub struct NumberField<'a, T> {
    /// What screen readers call it.
    name: &'a str,
    range: RangeInclusive<T>,
    suffix: &'a str,
    waits_until_done: bool,
    is_draggable: bool,
}

pub struct NumberChange<T> {
    pub value: T,
    /// The same throughout one drag or one spell of typing.
    pub gesture: Gesture,
}

/// What the field shows in place of its value.
#[derive(Clone)]
struct Entered<T> {
    text: String,
    /// What Escape goes back to.
    original: T,
    /// The value when it was last shown. If something else changes that, the text is dropped.
    known: T,
    gesture: Gesture,
}

impl<'a, T: Numeric + Display + FromStr + Send + Sync> NumberField<'a, T> {
    pub fn new(name: &'a str, range: RangeInclusive<T>) -> Self {
        Self { name, range, suffix: "", waits_until_done: false, is_draggable: true }
    }

    pub fn suffix(self, suffix: &'a str) -> Self {
        Self { suffix, ..self }
    }

    /// For a value whose steps on the way would do harm: it changes only on letting go, Enter, or leaving the field.
    pub fn when_done(self) -> Self {
        Self { waits_until_done: true, ..self }
    }

    pub fn typed_only(self) -> Self {
        Self { is_draggable: false, ..self }
    }

    /// Returns whether it changed.
    pub fn edit(self, ui: &mut Ui, value: &mut T) -> bool {
        let Some(change) = self.show(ui, *value) else { return false };
        *value = change.value;
        true
    }

    pub fn show(self, ui: &mut Ui, value: T) -> Option<NumberChange<T>> {
        // Each way of showing it takes this id, so the focus passes from one to the other.
        let id = ui.next_auto_id();
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let entered: Option<Entered<T>> = ui.data(|data| data.get_temp(id));
        let entered = entered.filter(|entered| has_focus || entered.known == value);
        ui.data_mut(|data| data.remove::<Entered<T>>(id));
        let change = if has_focus || entered.is_some() || !self.is_draggable {
            self.show_text(ui, id, value, entered)
        } else {
            self.show_button(ui, id, value)
        };
        change.filter(|change| change.value != value)
    }

    #[expect(clippy::disallowed_methods, reason = "this is the field that the rest must use")]
    fn show_button(&self, ui: &mut Ui, id: Id, value: T) -> Option<NumberChange<T>> {
        let dragged_to = id.with("dragged to");
        let mut number = ui.data(|data| data.get_temp(dragged_to)).unwrap_or(value);
        let button = DragValue::new(&mut number).range(self.range.clone()).clamp_existing_to_range(false);
        let response = theme::named(
            ui.add(button.speed(if T::INTEGRAL { 0.15 } else { 0.02 }).suffix(self.suffix).update_while_editing(false)),
            self.name,
        );
        if response.dragged() && self.waits_until_done {
            ui.data_mut(|data| data.insert_temp(dragged_to, number));
            return None;
        }
        ui.data_mut(|data| data.remove::<T>(dragged_to));
        Some(NumberChange { value: number, gesture: super::drag_gesture(ui, id) })
    }

    fn show_text(&self, ui: &mut Ui, id: Id, value: T, entered: Option<Entered<T>>) -> Option<NumberChange<T>> {
        if entered.is_none() && self.is_draggable {
            // However it got the focus, typing replaces the number.
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(value.to_string().len()))));
            state.store(ui.ctx(), id);
        }
        let mut entered = entered.unwrap_or_else(|| Entered {
            text: value.to_string(),
            original: value,
            known: value,
            gesture: Gesture(id.with(ui.ctx().cumulative_frame_nr()).value()),
        });
        let response = self.text_box(ui, id, &mut entered.text);
        let gesture = entered.gesture;
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            return Some(NumberChange { value: entered.original, gesture });
        }

        let typed = self.read(&entered.text);
        if typed.is_none() {
            let noun = if T::INTEGRAL { "whole number" } else { "number" };
            let advice = format!("Type a {noun} from {} to {}", self.range.start(), self.range.end());
            refusal::explain(&response, &advice);
            // A seed, which is only typed, is no part of the project.
            if self.is_draggable {
                refusal::note(ui.ctx(), &entered.text);
            }
        }
        let is_due = if self.waits_until_done { !response.has_focus() } else { response.changed() };
        let change = match typed {
            Some(value) if is_due => Some(NumberChange { value, gesture }),
            _ => None,
        };
        if response.has_focus() || typed.is_none() {
            entered.known = change.as_ref().map_or(value, |change| change.value);
            ui.data_mut(|data| data.insert_temp(id, entered));
        }
        change
    }

    fn text_box(&self, ui: &mut Ui, id: Id, text: &mut String) -> Response {
        let colour = if self.read(text).is_some() { theme::TEXT } else { theme::BAD };
        let width = if self.is_draggable { ui.spacing().interact_size.x } else { 84.0 };
        let field = TextEdit::singleline(text).id(id).font(TextStyle::Button).text_color(colour).margin([6, 4]);
        theme::named(ui.add(field.desired_width(width).clip_text(!self.is_draggable)), self.name)
    }

    fn read(&self, text: &str) -> Option<T> {
        text.trim().parse().ok().filter(|number| self.range.contains(number))
    }
}

/// A width and a depth in cells. Returns whether the designer has just finished changing one.
pub fn size_field(ui: &mut Ui, size: &mut [i32; 2]) -> bool {
    let mut is_changed = false;
    for (side, name) in size.iter_mut().zip(["Width", "Depth"]) {
        is_changed |= NumberField::new(name, 1..=loftworks_voxel::Size::MAX_SIDE).when_done().edit(ui, side);
    }
    is_changed
}

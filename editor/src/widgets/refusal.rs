//! Text that a field shows and cannot apply. Saving and closing ask for it, since the project does not hold it.

use egui::{Context, Id, Response, RichText};

use crate::theme;

#[derive(Clone)]
struct Refusal {
    text: String,
    shown_in_pass: u64,
}

fn id() -> Id {
    Id::unique("refused text")
}

/// Gives the reason beside the field.
pub fn explain(field: &Response, reason: &str) {
    field.show_tooltip_text(RichText::new(theme::message(reason)).color(theme::BAD));
}

/// For a field of the project, in each frame that it shows the text.
pub fn note(context: &Context, text: &str) {
    if !text.trim().is_empty() {
        let refusal = Refusal { text: text.to_owned(), shown_in_pass: context.cumulative_pass_nr() };
        context.data_mut(|data| data.insert_temp(id(), refusal));
    }
}

/// A sentence on the text, if a field on show has one.
pub fn describe(context: &Context) -> Option<String> {
    let refusal: Refusal = context.data(|data| data.get_temp(id()))?;
    if refusal.shown_in_pass + 1 < context.cumulative_pass_nr() {
        return None;
    }
    Some(format!("The text \"{}\" has a problem, and is not in the project.", refusal.text))
}

//! The box that a form's text is typed in.

use egui::{TextEdit, Ui};
use loftworks_assets::Gesture;

use crate::theme;

/// A box of text that shows just what is typed while it has the focus, however the project writes that down.
/// Returns the new text, and a gesture that lasts as long as the focus.
pub fn text_box(
    ui: &mut Ui,
    name: &str,
    value: &str,
    style: impl FnOnce(TextEdit<'_>) -> TextEdit<'_>,
) -> Option<(String, Gesture)> {
    let id = ui.make_persistent_id(name);
    let typed: Option<(String, Gesture)> = ui.data(|data| data.get_temp(id));
    let (mut text, gesture) = match typed {
        Some(typed) if ui.memory(|memory| memory.has_focus(id)) => typed,
        _ => (value.replace("\r\n", "\n"), Gesture(id.with(ui.ctx().cumulative_frame_nr()).value())),
    };
    let response =
        theme::named(ui.add(style(TextEdit::multiline(&mut text)).id(id).desired_width(f32::INFINITY)), name);
    ui.data_mut(|data| data.insert_temp(id, (text.clone(), gesture)));
    if response.changed() { Some((text, gesture)) } else { None }
}

//! Controls that more than one workspace uses.

pub mod declarations;
pub mod edge_labels;
pub mod entries;
pub mod families;
pub mod form;
pub mod inspector;
pub mod library;
pub mod number_field;
pub mod painter;
pub mod picker;
pub mod properties;
pub mod recipe_editor;
pub mod record_counts;
pub mod refusal;
pub mod section_cards;
pub mod study_view;
pub mod value_field;
pub mod word_field;

/// A gesture that lasts for as long as the button is held on a control.
pub fn drag_gesture(ui: &egui::Ui, control: egui::Id) -> loftworks_assets::Gesture {
    let pressed_at = ui.input(|input| input.pointer.press_start_time().map(f64::to_bits));
    loftworks_assets::Gesture(control.with(pressed_at).value())
}

//! Colours, spacing and the small widgets that every panel shares.

use egui::{Color32, CornerRadius, FontId, Frame, RichText, Stroke, TextStyle, Ui, Vec2};

pub const BACKDROP: Color32 = Color32::from_rgb(20, 23, 29);
pub const PANEL: Color32 = Color32::from_rgb(31, 35, 44);
pub const CARD: Color32 = Color32::from_rgb(24, 27, 35);
pub const CONTROL: Color32 = Color32::from_rgb(48, 54, 68);
pub const TEXT: Color32 = Color32::from_rgb(226, 230, 238);
pub const FAINT: Color32 = Color32::from_rgb(150, 159, 177);
pub const ACCENT: Color32 = Color32::from_rgb(255, 181, 71);
pub const GOOD: Color32 = Color32::from_rgb(122, 222, 140);
pub const BAD: Color32 = Color32::from_rgb(255, 110, 100);
pub const FRIEND: Color32 = Color32::from_rgb(96, 184, 255);

pub fn install(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        for (text, size) in
            [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Small, 12.0), (TextStyle::Heading, 19.0)]
        {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = Vec2::new(7.0, 6.0);
        style.spacing.button_padding = Vec2::new(9.0, 4.0);
        style.spacing.interact_size.y = 24.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, BACKDROP);
        visuals.weak_text_color = Some(FAINT);
        visuals.selection.bg_fill = Color32::from_rgb(112, 80, 32);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 226, 170));
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = CONTROL;
        let hovered = Color32::from_rgb(66, 74, 92);
        for (state, fill) in [
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.hovered, hovered),
            (&mut widgets.active, hovered),
            (&mut widgets.open, hovered),
        ] {
            (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color, state.corner_radius) =
                (fill, fill, TEXT, CornerRadius::same(4));
        }
    });
}

pub fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title.to_uppercase()).small().extra_letter_spacing(1.2).color(ACCENT));
}

pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().color(FAINT));
}

/// A box with a coloured rim, for a result.
pub fn card(ui: &mut Ui, rim: Color32, contents: impl FnOnce(&mut Ui)) {
    Frame::new().fill(CARD).stroke(Stroke::new(1.0, rim.gamma_multiply(0.6))).corner_radius(5).inner_margin(9).show(
        ui,
        |ui| {
            ui.set_width(ui.available_width());
            contents(ui);
        },
    );
}

/// The button for a panel's main job.
pub fn primary(label: &str) -> egui::Button<'static> {
    egui::Button::new(RichText::new(label).color(Color32::BLACK)).fill(ACCENT)
}

/// A row of buttons of which one is on. Returns the one clicked.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, current: T, options: &[(T, &str)]) -> Option<T> {
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(3.0);
        options
            .iter()
            .filter(|&&(value, label)| ui.add(egui::Button::new(label).selected(value == current)).clicked())
            .last()
            .map(|&(value, _)| value)
    };
    ui.horizontal_wrapped(buttons).inner
}

/// A labelled drop-down of names. Returns the one chosen.
pub fn drop_down<'a>(
    ui: &mut Ui,
    label: &str,
    current: &str,
    names: impl Iterator<Item = &'a String>,
) -> Option<String> {
    let row = |ui: &mut Ui| {
        let label_id = ui.label(label).id;
        let list = egui::ComboBox::from_id_salt(label)
            .selected_text(current)
            .width(ui.available_width())
            .height(420.0)
            .truncate();
        let shown = list.show_ui(ui, |ui| {
            names.filter(|name| ui.selectable_label(*name == current, *name).clicked()).last().cloned()
        });
        shown.response.labelled_by(label_id);
        shown.inner.flatten()
    };
    ui.horizontal(row).inner
}

/// "1 part", "2 parts".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A sentence with a capital letter.
pub fn sentence(text: impl ToString) -> String {
    let text = text.to_string();
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

//! Colours, spacing and the small widgets that every panel shares.

use egui::{
    Color32, CornerRadius, FontId, Frame, Painter, Panel, Rect, Response, RichText, ScrollArea, Sense, Stroke,
    TextEdit, TextStyle, Ui, Vec2,
};
pub use loftworks_assets::words::counted;

pub const BACKDROP: Color32 = Color32::from_rgb(20, 23, 29);
pub const PANEL: Color32 = Color32::from_rgb(31, 35, 44);
pub const CARD: Color32 = Color32::from_rgb(24, 27, 35);
pub const CONTROL: Color32 = Color32::from_rgb(48, 54, 68);
pub const TEXT: Color32 = Color32::from_rgb(226, 230, 238);
pub const FAINT: Color32 = Color32::from_rgb(150, 159, 177);
pub const ACCENT: Color32 = Color32::from_rgb(255, 181, 71);
pub const GOOD: Color32 = Color32::from_rgb(122, 222, 140);
pub const BAD: Color32 = Color32::from_rgb(255, 110, 100);
pub const ALARM: Color32 = Color32::from_rgb(150, 38, 34);
pub const FRIEND: Color32 = Color32::from_rgb(96, 184, 255);

const LABEL_WIDTH: f32 = 84.0;
const ICONS: &str = "icons";

pub fn install(context: &egui::Context) {
    // The proportional font has no arrows, and the monospace one does.
    let mut fonts = egui::FontDefinitions::default();
    let monospace = fonts.families.get(&egui::FontFamily::Monospace).and_then(|family| family.first()).cloned();
    fonts.families.entry(egui::FontFamily::Proportional).or_default().extend(monospace);
    // The icons are a family of their own, since the entities' symbols use the same private code points.
    fonts.font_data.insert(ICONS.into(), egui::FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES).into());
    fonts.families.insert(egui::FontFamily::Name(ICONS.into()), vec![ICONS.into()]);
    context.set_fonts(fonts);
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
        style.spacing.indent = 14.0;

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = BACKDROP;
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
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.fg_stroke.color = TEXT;
            state.corner_radius = CornerRadius::same(4);
        }
    });
}

/// An icon as text. In the frame that installs the fonts there are none yet.
pub fn icon(context: &egui::Context, icon: lucide_icons::Icon, size: f32) -> RichText {
    let family = egui::FontFamily::Name(ICONS.into());
    if !context.fonts(|fonts| fonts.definitions().families.contains_key(&family)) {
        return RichText::new("");
    }
    RichText::new(char::from(icon)).font(FontId::new(size, family))
}

/// A thin line between a toolbar's groups.
pub fn divider(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(9.0).shrink(3.0));
}

pub fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title.to_uppercase()).small().extra_letter_spacing(1.2).color(ACCENT));
}

pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().color(FAINT));
}

/// A few words between a row's controls, level with them.
pub fn aside(ui: &mut Ui, text: &str) {
    ui.horizontal(|ui| note(ui, text));
}

/// A box with a coloured rim, for a result.
pub fn card(ui: &mut Ui, rim: Color32, contents: impl FnOnce(&mut Ui)) {
    Frame::new().fill(CARD).stroke(Stroke::new(1.0, rim.gamma_multiply(0.6))).corner_radius(5).inner_margin(9).show(
        ui,
        |ui| {
            // A text field would be as dark as the card.
            ui.visuals_mut().text_edit_bg_color = Some(CONTROL.lerp_to_gamma(CARD, 0.4));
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
        let mut clicked = None;
        for &(value, label) in options {
            if ui.add(egui::Button::new(label).selected(value == current)).clicked() {
                clicked = Some(value);
            }
        }
        clicked
    };
    ui.horizontal_wrapped(buttons).inner
}

/// The same, setting a value. Returns whether it changed.
pub fn choose<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str)]) -> bool {
    choice(ui, *value, options).is_some_and(|chosen| std::mem::replace(value, chosen) != chosen)
}

/// The same with pictures, each named in its tooltip.
pub fn choose_by_icon<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str, lucide_icons::Icon)]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for &(option, label, picture) in options {
            let button = egui::Button::new(icon(ui.ctx(), picture, 17.0)).selected(option == *value);
            if named(ui.add(button), label).on_hover_text(label).clicked() {
                *value = option;
            }
        }
    });
}

/// A label in a column of its own, and controls beside it.
pub fn row<T>(ui: &mut Ui, label: &str, help: &str, controls: impl FnOnce(&mut Ui) -> T) -> T {
    let line = |ui: &mut Ui| {
        let (rect, response) =
            ui.allocate_exact_size(Vec2::new(LABEL_WIDTH, ui.spacing().interact_size.y), Sense::hover());
        let galley = ui.painter().layout(label.to_owned(), FontId::proportional(13.0), FAINT, LABEL_WIDTH);
        ui.painter().galley(rect.left_center() - Vec2::Y * galley.size().y / 2.0, galley, FAINT);
        if !help.is_empty() {
            response.on_hover_text(help);
        }
        ui.push_id(label, controls).inner
    };
    ui.horizontal_top(line).inner
}

/// Gives a control that shows no label of its own a name for screen readers.
pub fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// With a lens before it and, once it has text, a cross that empties it.
pub fn search_field(ui: &mut Ui, text: &mut String, name: &str) -> Response {
    let margin = egui::Margin { left: 26, right: if text.is_empty() { 6 } else { 24 }, top: 4, bottom: 4 };
    let id = ui.next_auto_id();
    // In a dialog no key is a shortcut, so typing can only be meant for its search.
    let is_free = ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer() == Some(ui.layer_id()));
    if is_free && ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Text(_)))) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let field = TextEdit::singleline(text).hint_text(name).desired_width(f32::INFINITY).margin(margin);
    let mut response = named(ui.add(field), name);
    if !response.has_focus() {
        // Some pages are as dark as the field.
        ui.painter().rect_stroke(response.rect, 4, Stroke::new(1.0, CONTROL), egui::StrokeKind::Inside);
    }
    let paint_icon = |middle: egui::Pos2, picture: lucide_icons::Icon, colour: Color32| {
        let text = egui::WidgetText::from(icon(ui.ctx(), picture, 13.0).color(colour));
        let galley = text.into_galley(ui, Some(egui::TextWrapMode::Extend), f32::INFINITY, egui::TextStyle::Body);
        ui.painter().galley(middle - galley.size() / 2.0, galley, colour);
    };
    paint_icon(response.rect.left_center() + Vec2::X * 13.0, lucide_icons::Icon::Search, FAINT);
    if !text.is_empty() {
        let corner = Rect::from_center_size(response.rect.right_center() - Vec2::X * 12.0, Vec2::splat(20.0));
        let cross = ui.interact(corner, response.id.with("clear"), Sense::CLICK);
        cross.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, "Clear the search"));
        paint_icon(corner.center(), lucide_icons::Icon::X, if cross.hovered() { TEXT } else { FAINT });
        if cross.clicked() {
            text.clear();
            response.mark_changed();
        }
    }
    response
}

/// Whether every word of a search is in a text, whatever the case.
pub fn matches(search: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

pub fn padded() -> Frame {
    Frame::new().fill(PANEL).inner_margin([12, 6])
}

/// A panel at the side of a workspace, whose width is remembered.
pub fn side_panel(panel: Panel, width: f32) -> Panel {
    panel.frame(padded()).resizable(true).default_size(width).size_range(width - 20.0..=2.0 * width)
}

pub fn toolbar(ui: &mut Ui, id: &'static str, contents: impl FnOnce(&mut Ui)) {
    Panel::top(id).frame(padded().fill(CARD)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().interact_size.y = 28.0;
        ui.horizontal_wrapped(contents)
    });
}

pub fn scrolling(ui: &mut Ui, id: &'static str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
        // Room for the scroll bar, which floats.
        ui.set_max_width(ui.available_width() - 6.0);
        contents(ui);
    });
}

/// What stands in the middle of a workspace that has nothing to show yet.
pub fn empty_state(ui: &mut Ui, title: &str, advice: &str, buttons: impl FnOnce(&mut Ui)) {
    egui::CentralPanel::no_frame().show(ui, |ui| {
        ui.painter().rect_filled(ui.max_rect(), 0, BACKDROP);
        ui.vertical_centered(|ui| {
            ui.add_space(ui.available_height() * 0.36);
            ui.heading(title);
            ui.label(RichText::new(advice).color(FAINT));
            ui.add_space(8.0);
            buttons(ui);
        });
    });
}

/// A bar filled from 0 to 1.
pub fn gauge(painter: &Painter, rect: Rect, share: f32, colour: Color32) {
    painter.rect_filled(rect, 1, Color32::from_black_alpha(170));
    painter.rect_filled(rect.with_max_x(rect.min.x + rect.width() * share.clamp(0.0, 1.0)), 1, colour);
}

/// `share` is from 0 to 1.
pub fn progress_bar(ui: &mut Ui, share: f32) {
    ui.add(egui::ProgressBar::new(share).desired_height(8.0).fill(ACCENT));
}

/// The colour that always goes with an edge's label or a tag.
pub fn label_colour(label: &str) -> Color32 {
    let hue = loftworks_voxel::Seed(0).dice(label).below(360) as f32 / 360.0;
    egui::ecolor::HsvaGamma { h: hue, s: 0.55, v: 1.0, a: 1.0 }.into()
}

pub fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn channels(colour: Color32) -> [u8; 3] {
    [colour.r(), colour.g(), colour.b()]
}

/// A tile's name, with any themes that repaint it, or grounds that it meets, in words.
pub fn tile_name(name: &str) -> String {
    if let Some(blend) = loftworks_mapgen::Blend::parse(name) {
        return format!(
            "{} beside {}",
            tile_name(&blend.ground),
            listed(blend.others.iter().map(|(_, tile)| tile_name(tile)))
        );
    }
    match name.split_once(loftworks_mapgen::REPAINT_MARK) {
        Some((tile, themes)) => format!("{tile} ({})", themes.replace(loftworks_mapgen::REPAINT_MARK, ", ")),
        None => name.to_owned(),
    }
}

/// A name from a file, as words within a sentence. A path or a file's name stays, and so does a name in capitals, which is
/// a mod's.
pub fn spaced(name: &str) -> String {
    let words: Vec<&str> = name.split(' ').collect();
    let has_slash = |word: &&str| word.contains(['/', '\\']);
    // A path may have spaces in it.
    let path = words.iter().position(has_slash).zip(words.iter().rposition(has_slash));
    let mut shown = Vec::new();
    for (index, word) in words.into_iter().enumerate() {
        let is_in_path = path.is_some_and(|(first, last)| (first..=last).contains(&index));
        let is_file = word.split('.').skip(1).any(|extension| extension.starts_with(char::is_alphabetic));
        let is_kept = is_in_path || is_file || !word.contains(char::is_lowercase);
        shown.push(if is_kept { word.to_owned() } else { word.replace('_', " ") });
    }
    shown.join(" ")
}

/// A library's message, with its names in words and without the marks round them. Lines after the first quote a file.
pub fn in_words(text: impl ToString) -> String {
    let text = text.to_string();
    let (first, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
    spaced(first).replace('`', "") + rest
}

/// The same as a sentence of its own.
pub fn message(text: impl ToString) -> String {
    sentence(in_words(text))
}

/// What is typed for a name, as a file spells it.
pub fn unspaced(typed: &str) -> String {
    typed.split_whitespace().collect::<Vec<_>>().join("_")
}

/// A name from a file, as words with a capital letter.
pub fn words(name: &str) -> String {
    sentence(spaced(name))
}

/// Such as "South wall of cell 16,15,2".
pub fn place_name(place: loftworks_voxel::Place) -> String {
    let noun = if place.slot.side().is_some() { " wall" } else { "" };
    sentence(format!("{}{noun} of cell {}", place.slot, place.cell))
}

/// A sentence with a capital letter, unless that would misspell a path or a name.
pub fn sentence(text: impl ToString) -> String {
    let text = text.to_string();
    let opens_with_a_name = text.split(' ').next().is_some_and(|word| word.contains(['/', '\\', '.', '_']));
    if opens_with_a_name {
        return text;
    }
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// The first few of some names, as part of a sentence.
pub fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    loftworks_assets::words::listed(names, 6)
}

pub fn note_if(ui: &mut Ui, is_due: bool, text: &str) {
    if is_due {
        note(ui, text);
    }
}

/// Some ready colours, and a button for any other.
pub fn swatches(ui: &mut Ui, colour: &mut [u8; 3]) {
    const READY: [(&str, [u8; 3]); 10] = [
        ("Grass", [122, 150, 84]),
        ("Leaf", [58, 104, 62]),
        ("Sand", [208, 182, 128]),
        ("Wood", [146, 104, 62]),
        ("Brick", [176, 92, 64]),
        ("Plaster", [226, 218, 198]),
        ("Stone", [142, 142, 146]),
        ("Slate", [70, 78, 94]),
        ("Water", [72, 128, 176]),
        ("Brass", [222, 176, 62]),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(3.0);
        ui.color_edit_button_srgb(colour);
        if let Some(typed) = crate::widgets::value_field::hex_field(ui, "Hex colour", *colour) {
            *colour = typed;
        }
        for (name, ready) in READY {
            let rim = Stroke::new(2.0, if *colour == ready { TEXT } else { PANEL });
            if named(ui.add(egui::Button::new("").fill(rgb(ready)).stroke(rim).min_size(Vec2::splat(22.0))), name)
                .on_hover_text(name)
                .clicked()
            {
                *colour = ready;
            }
        }
    });
}

/// On one line, and cut to so many characters.
pub fn shortened(text: &str, most: usize) -> String {
    let mut line: String = text.chars().take(most).map(|mark| if mark.is_control() { ' ' } else { mark }).collect();
    if text.chars().nth(most).is_some() {
        line.push('…');
    }
    line
}

/// Paints a picture in the middle of an area, shrunk if it must be.
pub fn paint_fitted(ui: &Ui, picture: &egui::TextureHandle, area: Rect) {
    let scale = (area.size() / picture.resolution_vec2()).min_elem().min(1.0);
    egui::Image::new(picture)
        .paint_at(ui, Rect::from_center_size(area.center().round(), picture.resolution_vec2() * scale));
}

#[cfg(test)]
mod tests {
    use super::message;

    #[test]
    fn a_message_has_its_names_in_words_but_not_its_paths_or_quoted_lines() {
        assert_eq!(message("`ridge_road` needs `BARN_012`"), "Ridge road needs BARN_012");
        assert_eq!(message("wrote old_farm to my_map.json"), "Wrote old farm to my_map.json");
        assert_eq!(message(r"wrote a_b to C:\My old_games dir\a_b"), r"Wrote a b to C:\My old_games dir\a_b");
        assert_eq!(message("no `a_b`\n 2 | must_face = 1"), "No a b\n 2 | must_face = 1");
    }
}

//! A recipe's text, with its words in colour, its mistakes underlined, and a list of what may be typed next.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{
    Area, Button, Color32, FontId, Frame, Id, Key, Modifiers, Order, Pos2, RichText, Stroke, TextBuffer, TextEdit,
    TextFormat, Ui,
};
use loftworks_assets::{Catalogue, Gesture, RecipeMistake, STEPS, Typing, WordKind, recipe_words, words};

use crate::theme;

const MOST_CHOICES: usize = 8;

/// What is kept from frame to frame while it has the focus.
#[derive(Clone)]
struct Editing {
    text: String,
    gesture: Gesture,
    /// In bytes.
    cursor: usize,
    /// The position in the list of choices, which is open while a key has just been typed.
    chosen: Option<usize>,
}

pub struct RecipeEdit {
    /// The new text, and a gesture that lasts as long as the focus.
    pub change: Option<(String, Gesture)>,
    /// The line that the cursor is on.
    pub row: Option<usize>,
}

fn colour_of(kind: WordKind) -> Color32 {
    match kind {
        WordKind::Step | WordKind::Solid => theme::ACCENT,
        WordKind::Numbers => theme::TEXT,
        WordKind::Paint => theme::GOOD,
        WordKind::Model | WordKind::File => theme::FRIEND,
        WordKind::Option => Color32::from_rgb(200, 160, 240),
        WordKind::Comment => theme::FAINT,
    }
}

fn highlighted(text: &str, mistakes: &[RecipeMistake], width: f32) -> LayoutJob {
    let plain = TextFormat::simple(FontId::monospace(12.5), theme::TEXT);
    let mut job = LayoutJob::default();
    job.wrap.max_width = width;
    let mut end = 0;
    for (span, kind) in recipe_words(text) {
        job.append(&text[end..span.start], 0.0, plain.clone());
        let mut format = TextFormat { color: colour_of(kind), ..plain.clone() };
        if kind == WordKind::Paint
            && let Some(colour) = words::colour(&text[span.clone()])
        {
            format.background = theme::rgb(colour);
            format.color = if format.background.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE };
        }
        if mistakes.iter().any(|mistake| mistake.span.start < span.end && span.start < mistake.span.end) {
            format = TextFormat { color: theme::BAD, underline: Stroke::new(1.5, theme::BAD), ..plain.clone() };
        }
        end = span.end;
        job.append(&text[span], 0.0, format);
    }
    job.append(&text[end..], 0.0, plain);
    job
}

/// The bytes of the word that is being typed, and what it may become.
fn choices<'a>(catalogue: &'a Catalogue, before_cursor: &str) -> (Range<usize>, Vec<&'a str>) {
    let typing = Typing::at_end_of(before_cursor);
    let typed = &before_cursor[typing.word.clone()];
    let mut choices: Vec<&str> = typing.choices.into_iter().chain(catalogue.recipe_names(typing.kind)).collect();
    choices.retain(|choice| choice.contains(typed) && *choice != typed);
    choices.sort_by_key(|choice| !choice.starts_with(typed));
    choices.truncate(if typed.is_empty() && typing.kind == WordKind::Step { 0 } else { MOST_CHOICES });
    (typing.word, choices)
}

impl Editing {
    fn complete(&mut self, ui: &Ui, id: Id, word: Range<usize>, choice: &str) {
        let ending = if choice.contains('=') { "" } else { " " };
        self.text.replace_range(word.clone(), &format!("{choice}{ending}"));
        self.cursor = word.start + choice.len() + ending.len();
        self.chosen = None;
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.text[..self.cursor].chars().count()))));
        state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
    }

    /// Tab takes a choice, and the arrows move among them. Returns whether one was taken.
    fn take_keys(&mut self, ui: &Ui, id: Id, catalogue: &Catalogue) -> bool {
        let (word, choices) = choices(catalogue, &self.text[..self.cursor]);
        let Some(chosen) = self.chosen.filter(|_| !choices.is_empty()) else { return false };
        let is_pressed = |key: Key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step =
            usize::from(is_pressed(Key::ArrowDown)) + usize::from(is_pressed(Key::ArrowUp)) * (choices.len() - 1);
        self.chosen = Some((chosen + step) % choices.len());
        let is_taken = is_pressed(Key::Tab);
        if is_taken {
            self.complete(ui, id, word, choices[chosen % choices.len()]);
        }
        is_taken
    }

    /// Returns whether one was clicked.
    fn list_choices(&mut self, ui: &Ui, id: Id, catalogue: &Catalogue, corner: Pos2) -> bool {
        let (word, choices) = choices(catalogue, &self.text[..self.cursor]);
        let Some(chosen) = self.chosen.filter(|_| !choices.is_empty()) else { return false };
        let rows = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut clicked = None;
            for (index, choice) in choices.into_iter().enumerate() {
                let swatch = catalogue.paint_colour(choice).map(theme::rgb).unwrap_or_default();
                let help = STEPS.iter().find(|step| step.word == choice).map_or("", |step| step.help);
                let label = (RichText::new("  ").background_color(swatch), RichText::new(choice).monospace());
                let row = Button::selectable(index == chosen, label)
                    .right_text(RichText::new(help).small().color(theme::FAINT));
                let row =
                    theme::named(ui.add(row.wrap_mode(egui::TextWrapMode::Extend)), &format!("Complete {choice}"));
                // The text loses the focus as the button goes down, and the list would go with it.
                if row.contains_pointer() && ui.input(|input| input.pointer.primary_pressed()) {
                    clicked = Some(choice);
                }
            }
            theme::note(ui, "Tab takes it.");
            clicked
        };
        let list = Area::new(id.with("choices")).order(Order::Foreground).fixed_pos(corner);
        let clicked = list.show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, rows).inner).inner;
        if let Some(choice) = clicked {
            self.complete(ui, id, word, choice);
        }
        clicked.is_some()
    }
}

/// While it has the focus it shows just what is typed, however the project writes that down.
pub fn show(ui: &mut Ui, catalogue: &Catalogue, value: &str, mistakes: &[RecipeMistake]) -> RecipeEdit {
    let id = ui.make_persistent_id("recipe");
    let mut editing = match ui.data(|data| data.get_temp::<Editing>(id)) {
        Some(editing) if ui.memory(|memory| memory.has_focus(id)) => editing,
        _ => {
            let gesture = Gesture(id.with(ui.ctx().cumulative_frame_nr()).value());
            Editing { text: value.replace("\r\n", "\n"), gesture, cursor: 0, chosen: None }
        }
    };
    let mut is_changed = editing.take_keys(ui, id, catalogue);
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let mistakes = if text.as_str() == value { mistakes } else { &[] };
        ui.painter().layout_job(highlighted(text.as_str(), mistakes, width))
    };
    let field =
        TextEdit::multiline(&mut editing.text).id(id).code_editor().desired_rows(12).desired_width(f32::INFINITY);
    let output = field.layouter(&mut layouter).show(ui);
    let response = theme::named(output.response.response.clone(), "Recipe text");
    let mut row = None;
    if let Some(range) = output
        .cursor_range
        .or(output.state.cursor.char_range())
        .filter(|_| response.has_focus() || editing.chosen.is_some())
    {
        let bytes = editing.text.char_indices().nth(range.primary.index.0).map_or(editing.text.len(), |(at, _)| at);
        if response.changed() {
            editing.chosen = Some(0);
        } else if bytes != editing.cursor {
            editing.chosen = None;
        }
        editing.cursor = bytes;
        row = Some(editing.text[..bytes].matches('\n').count());
        let corner = output.galley_pos + output.galley.pos_from_cursor(range.primary).left_bottom().to_vec2();
        is_changed |= editing.list_choices(ui, id, catalogue, corner + egui::vec2(0.0, 4.0));
        if let Some(step) = Typing::at_end_of(&editing.text[..editing.cursor]).step {
            theme::note(ui, format!("{} {}: {}.", step.word, step.arguments, step.help.to_lowercase()));
        }
    }
    let change = if is_changed || response.changed() { Some((editing.text.clone(), editing.gesture)) } else { None };
    editing.cursor = editing.text.floor_char_boundary(editing.cursor);
    ui.data_mut(|data| data.insert_temp(id, editing));
    RecipeEdit { change, row }
}

//! A drop-down list that can be searched, fed by the project's own data.

use egui::{Button, Key, Popup, PopupCloseBehavior, Response, ScrollArea, Ui};
use loftworks_assets::{Input, Kind, Subject, Vocabulary};
use loftworks_voxel::{Direction, Orient};

use crate::context::WorkspaceContext;
use crate::theme;

const WIDTH: f32 = 250.0;

/// A button that shows `current`, and is known to screen readers as `name`.
pub fn button(ui: &mut Ui, name: &str, current: &str) -> Response {
    theme::named(ui.add(Button::new(theme::spaced(current)).right_text("▾").truncate()), name)
}

/// Picks an entry of a kind.
pub fn entry(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, kind: Kind, name: &str, current: &str) -> Option<String> {
    list(&button(ui, name, current), cx, Input::Name(kind), &kind.named(current))
}

/// Picks one of the eight ways or, if that is offered, none.
pub fn facing(
    ui: &mut Ui,
    cx: &mut WorkspaceContext<'_>,
    name: &str,
    current: Option<Direction>,
    offers_none: bool,
) -> Option<Option<Direction>> {
    let in_words = |facing: Option<Direction>| facing.map_or("any way".to_owned(), |way| way.name().replace('_', "-"));
    let all = || Direction::ALL.map(Some).into_iter().chain([None].into_iter().filter(|_| offers_none));
    let picked = among(&button(ui, name, &in_words(current)), cx, Input::Value, || all().map(in_words).collect())?;
    all().find(|&facing| in_words(facing) == picked)
}

/// What is picked from the list that a button opens. An `Input::Word` may also be a new word.
pub fn list(button: &Response, cx: &mut WorkspaceContext<'_>, input: Input, owner: &Subject) -> Option<String> {
    let project = cx.project;
    among(button, cx, input, || project.choices(input, owner))
}

/// The same for the field that some keys lead to, which is offered only the tiles that suit it.
pub fn fitting(
    button: &Response,
    cx: &mut WorkspaceContext<'_>,
    input: Input,
    owner: &Subject,
    path: &[String],
) -> Option<String> {
    let project = cx.project;
    among(button, cx, input, || project.fitting_choices(input, owner, path))
}

pub fn among(
    button: &Response,
    cx: &mut WorkspaceContext<'_>,
    input: Input,
    choices: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    let popup = Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let contents = |ui: &mut Ui| {
        ui.set_width(WIDTH);
        let mut choices = choices();
        let takes_new = takes_new_words(input);
        let takes_colours = input == Input::Word(Vocabulary::Paint);
        let mut search = String::new();
        if !button.clicked() {
            search = ui.data(|data| data.get_temp(button.id)).unwrap_or_default();
        }
        let mut picked = None;
        // Even a short list takes the keys, or typing a name would run shortcuts behind it.
        if takes_new || takes_colours || !choices.is_empty() {
            theme::search_field(
                ui,
                &mut search,
                match (takes_new, takes_colours) {
                    (true, _) => "Search, or type a new word",
                    (_, true) => "Search, or type #rrggbb",
                    _ => "Search",
                },
            )
            .request_focus();
            choices.retain(|choice| theme::matches(&search, choice));
            let word = word_typed(search.trim(), input, &choices);
            let is_known = choices.contains(&word);
            let is_colour = takes_colours && loftworks_assets::words::colour(&word).is_some();
            let is_new = (takes_new || is_colour) && !is_known && !word.is_empty();
            if ui.input(|input| input.key_pressed(Key::Enter)) {
                picked = if is_known || is_new { Some(word.clone()) } else { choices.first().cloned() };
            }
            if is_new && ui.button(format!("Add \"{}\"", search.trim())).clicked() {
                picked = Some(word);
            }
            ui.data_mut(|data| data.insert_temp(button.id, search));
        }
        if choices.is_empty() && !takes_new {
            let advice = match input {
                Input::Word(Vocabulary::Sheet) => {
                    "The project has no sprite sheet. File > Import > Import art adds one."
                }
                _ => "There is none to choose.",
            };
            theme::note(ui, advice);
        }
        let picked = rows(ui, cx, input, &choices).or(picked);
        if picked.is_some() {
            ui.close();
        }
        picked
    };
    popup.show(contents)?.inner
}

/// The choice that is shown as what was typed, or else a new word as a file spells it.
fn word_typed(typed: &str, input: Input, choices: &[String]) -> String {
    if input == Input::Text || choices.iter().any(|choice| choice == typed) {
        return typed.to_owned();
    }
    let known = choices.iter().find(|choice| theme::unspaced(choice) == theme::unspaced(typed));
    known.cloned().unwrap_or_else(|| theme::unspaced(typed))
}

fn takes_new_words(input: Input) -> bool {
    use Vocabulary::{Field, Label, SectionOrTag, SectionTag, TileTag};
    matches!(input, Input::Text | Input::Word(SectionOrTag | SectionTag | TileTag | Label | Field))
}

/// The kinds of entry with pictures that a word may name, the likeliest first.
fn pictured_kinds(input: Input) -> &'static [Kind] {
    match input {
        Input::Name(Kind::Tile | Kind::Model) => &[Kind::Tile],
        Input::Name(Kind::Section) => &[Kind::Section],
        Input::Name(Kind::Family) => &[Kind::Family],
        Input::Name(Kind::Prefab) | Input::Word(Vocabulary::PrefabOrTag) => &[Kind::Prefab],
        Input::Word(Vocabulary::TileOrPrefab) => &[Kind::Tile, Kind::Prefab],
        Input::Word(Vocabulary::SectionOrPrefab) => &[Kind::Section, Kind::Prefab],
        _ => &[],
    }
}

fn rows(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, input: Input, choices: &[String]) -> Option<String> {
    let kinds = pictured_kinds(input);
    let height: f32 = match kinds {
        [] => 24.0,
        [Kind::Tile | Kind::Family, ..] => 40.0,
        _ => 56.0,
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().button_padding.y = 0.0;
    let most = (height * choices.len() as f32).min(400.0);
    let mut picked = None;
    ScrollArea::vertical().min_scrolled_height(most).max_height(most).show_rows(
        ui,
        height,
        choices.len(),
        |ui, rows| {
            for choice in &choices[rows] {
                let subject = kinds.iter().map(|kind| kind.named(choice)).find(|subject| cx.catalogue().has(subject));
                let picture = subject.and_then(|subject| match subject.kind {
                    Kind::Tile | Kind::Family => cx.picture(&subject, 1.0),
                    _ => cx.thumbnail(&subject, Orient::IDENTITY, [height * 1.35, height]),
                });
                let colour =
                    if input == Input::Word(Vocabulary::Paint) { cx.catalogue().paint_colour(choice) } else { None };
                // Recipes name paints and models, so those are shown as they are typed.
                let is_typed = matches!(input, Input::Word(Vocabulary::Paint) | Input::Name(Kind::Paint | Kind::Model));
                let label = if is_typed { choice.clone() } else { theme::spaced(choice) };
                let row = match (picture, colour) {
                    (Some(picture), _) => Button::new((picture, label, egui::Atom::grow())),
                    (None, Some(colour)) => {
                        let swatch = egui::RichText::new("    ").background_color(theme::rgb(colour));
                        Button::new((swatch, label, egui::Atom::grow()))
                    }
                    (None, None) => Button::new((label, egui::Atom::grow())),
                };
                let row = ui.add(row.frame_when_inactive(false).truncate().min_size([WIDTH, height].into()));
                if theme::named(row, choice).clicked() {
                    picked = Some(choice.clone());
                }
            }
        },
    );
    picked
}

//! A form for any entry, built from the fields that its kind has.

mod changes;
mod lists;
mod text_box;

use egui::collapsing_header::CollapsingState;
use egui::{Button, Checkbox, Label, RichText, Ui};
use loftworks_assets::{
    Edit, Field, Gesture, Input, Kind, Presence, Subject, Table, Value, Vocabulary, to_plain, words,
};

use self::changes::Inner;
pub use self::changes::draft_card;
pub use self::text_box::text_box;
use super::number_field::NumberField;
use super::{picker, value_field};
use crate::context::WorkspaceContext;
use crate::theme;

const NEW_FIELD_SCALE: i64 = 40;

/// Shows those fields of the first subject that `is_shown` picks. A change goes to them all.
pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subjects: &[Subject], is_shown: impl Fn(&Field) -> bool) {
    let Some(first) = subjects.first().filter(|first| cx.project.form_fields(first).is_some()) else { return };
    for field in first.kind.fields().iter().filter(|field| !field.help.is_empty() && is_shown(field)) {
        let mut form = Form { cx, subjects, key: field.key, path: Vec::new(), twins: &[] };
        if !form.applies() {
            continue;
        }
        let value = form.shown();
        let varies = subjects[1..].iter().any(|other| form.cx.drafts.value(form.cx.project, other, field.key) != value);
        ui.push_id((first, field.key), |ui| {
            form.field(ui, field, value, varies);
            draft_card(ui, form.cx, first, field.key);
        });
    }
}

/// Shows the fields that `is_shown` picks of some rows of a list of tables. It shows the first, and changes them all.
pub fn show_rows(
    ui: &mut Ui,
    cx: &mut WorkspaceContext<'_>,
    subject: &Subject,
    key: &'static str,
    rows: &[usize],
    is_shown: impl Fn(&Field) -> bool,
) {
    let list = subject.kind.fields().iter().find(|field| field.key == key).map(|field| field.input);
    let (Some(Input::List(Input::Table(fields))), [first, twins @ ..]) = (list, rows) else { return };
    let subjects = std::slice::from_ref(subject);
    let mut form = Form { cx, subjects, key, path: vec![Inner::Index(*first)], twins };
    let all = items(form.shown());
    ui.push_id((subject, key, first), |ui| {
        for field in fields.iter().filter(|field| !field.help.is_empty() && is_shown(field)) {
            let value_in = |row: &usize| all.get(*row)?.get(field.key);
            let varies = twins.iter().any(|row| value_in(row) != value_in(first));
            form.inner_field(ui, field, value_in(first), varies);
        }
        draft_card(ui, form.cx, subject, key);
    });
}

/// Sets one key in some rows of a list of tables, as a form would.
pub fn set_in_rows(
    cx: &mut WorkspaceContext<'_>,
    subject: &Subject,
    key: &'static str,
    rows: &[usize],
    (inner, value): (&str, Option<Value>),
    gesture: Option<Gesture>,
) {
    let [first, twins @ ..] = rows else { return };
    let subjects = std::slice::from_ref(subject);
    Form { cx, subjects, key, path: vec![Inner::Index(*first), inner.into()], twins }.set_during(value, gesture);
}

/// Shows every field, each under the heading of its group.
pub fn show_in_groups(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subjects: &[Subject]) {
    let Some(first) = subjects.first() else { return };
    let mut groups = vec![""];
    for field in first.kind.fields() {
        if !groups.contains(&field.group) {
            groups.push(field.group);
        }
    }
    for group in groups {
        if !group.is_empty() {
            theme::heading(ui, group);
        }
        show(ui, cx, subjects, |field| field.group == group);
    }
}

/// One field of a form.
struct Form<'a, 'cx> {
    cx: &'a mut WorkspaceContext<'cx>,
    subjects: &'a [Subject],
    key: &'static str,
    /// From the field to the control that is being drawn.
    path: Vec<Inner>,
    /// Other rows of the field, which are changed as the one at the start of the path is.
    twins: &'a [usize],
}

#[derive(Clone, Copy)]
struct FoldStyle {
    starts_open: bool,
    is_removable: bool,
}

/// Some lists may be written as their only item.
fn items(value: Option<&Value>) -> &[Value] {
    value.map_or(&[], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
}

/// Whether it needs rows of its own, and not just a place beside its label.
fn is_tall(input: Input) -> bool {
    match input {
        Input::List(item) => {
            !matches!(item, Input::Name(_) | Input::Word(_) | Input::Choice(_) | Input::Colour | Input::Number(..))
        }
        other => matches!(other, Input::Table(_) | Input::Keyed(..)),
    }
}

impl<'cx> Form<'_, 'cx> {
    /// The whole field.
    fn shown(&self) -> Option<&'cx Value> {
        self.cx.drafts.value(self.cx.project, &self.subjects[0], self.key)
    }

    /// Whether the control that is being drawn would have any effect.
    fn applies(&self) -> bool {
        let Some(entry) = self.cx.project.form_fields(&self.subjects[0]) else { return true };
        let holder = match self.path.split_last() {
            Some((_, steps)) => changes::inner(self.shown(), steps),
            None => Some(entry),
        };
        let words = self.words();
        self.subjects[0].kind.key_applies(entry, &Vec::from_iter(words.iter().map(String::as_str)), holder)
    }

    fn inner_field(&mut self, ui: &mut Ui, field: &Field, value: Option<&Value>, varies: bool) {
        self.within(ui, field.key, |form, ui| {
            if field.presence == Presence::Required || form.applies() {
                form.field(ui, field, value, varies);
            }
        });
    }

    fn within(&mut self, ui: &mut Ui, step: impl Into<Inner>, contents: impl FnOnce(&mut Self, &mut Ui)) {
        let step = step.into();
        self.path.push(step.clone());
        ui.push_id(step, |ui| contents(self, ui));
        self.path.pop();
    }

    /// Sets what is one step inside the control that is being drawn.
    fn set_inner(&mut self, step: impl Into<Inner>, value: Value) {
        self.path.push(step.into());
        self.set(Some(value));
        self.path.pop();
    }

    /// What screen readers call the control.
    fn name(&self) -> String {
        theme::words(&self.words().join(" "))
    }

    fn pick(&mut self, button: &egui::Response, input: Input) -> Option<String> {
        let path = self.words();
        let word = picker::fitting(button, self.cx, input, &self.subjects[0], &path)?;
        if input == Input::Word(Vocabulary::Field) {
            self.add_noise_field(&word);
        }
        Some(word)
    }

    /// To name a noise field is to have one.
    fn add_noise_field(&mut self, name: &str) {
        let subject = &self.subjects[0];
        if self.cx.project.choices(Input::Word(Vocabulary::Field), subject).iter().all(|known| known != name) {
            let value = Some(Table::from_iter([("scale".to_owned(), NEW_FIELD_SCALE.into())]).into());
            self.cx.edit(Edit::Set { subject: subject.clone(), path: vec!["field".into(), name.into()], value });
        }
    }

    /// A paint, or a plain colour in its place.
    fn paint(&mut self, ui: &mut Ui, input: Input, word: &str) {
        let colour = self.cx.catalogue().paint_colour(word).map(words::hex).unwrap_or_default();
        if let Some((colour, gesture)) = value_field::colour_button(ui, &format!("{} colour", self.name()), &colour) {
            self.set_during(Some(colour.into()), Some(gesture));
        }
        let button = picker::button(ui, &self.name(), word);
        if let Some(word) = self.pick(&button, input) {
            self.set(Some(word.into()));
        }
    }

    fn starter(&self, input: Input) -> Value {
        self.cx.project.starter(input, &self.subjects[0])
    }

    fn remove_button(&mut self, ui: &mut Ui) {
        let label = format!("Remove {}", self.name());
        if theme::named(ui.add(Button::new("×").frame_when_inactive(false)), &label).on_hover_text(label).clicked() {
            self.set(None);
        }
    }

    fn field(&mut self, ui: &mut Ui, field: &Field, value: Option<&Value>, varies: bool) {
        let label = theme::words(field.key);
        let is_optional = matches!(field.presence, Presence::Optional(_));
        if let (Presence::Optional(without), None) = (field.presence, value) {
            theme::row(ui, &label, field.help, |ui| {
                self.absent(ui, field.input, without);
                theme::note_if(ui, varies, "varies");
            });
        } else if is_tall(field.input) {
            let title = match field.input {
                Input::List(_) => format!("{label} ({})", items(value).len()),
                _ => label,
            };
            let starts_open = is_optional || matches!(field.key, "effects" | "cost" | "takes" | "when" | "then");
            let style = FoldStyle { starts_open, is_removable: is_optional };
            self.fold(ui, &title, field.help, style, |form, ui| {
                theme::note_if(ui, form.subjects[0].kind == Kind::Location, field.help);
                form.input(ui, field.input, value);
            });
        } else {
            theme::row(ui, &label, field.help, |ui| {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
                    if is_optional && matches!(field.input, Input::Name(_)) {
                        // A long name is cut short, so that the cross stays beside it.
                        let room = egui::vec2(ui.available_size_before_wrap().x - 30.0, ui.spacing().interact_size.y);
                        ui.allocate_ui(room, |ui| self.input(ui, field.input, value));
                    } else {
                        self.input(ui, field.input, value);
                    }
                    if is_optional {
                        self.remove_button(ui);
                    }
                    theme::note_if(ui, varies, "varies");
                })
            });
        }
    }

    /// An optional field that is left out.
    fn absent(&mut self, ui: &mut Ui, input: Input, without: &str) {
        let button = Button::new(RichText::new(without).italics().color(theme::FAINT));
        let button = theme::named(ui.add(button), &self.name());
        let value = match input {
            // A plain colour is a better start than none, in a project that has no paints yet.
            Input::Word(Vocabulary::Paint) if button.clicked() => Some(self.starter(Input::Colour)),
            Input::Word(Vocabulary::Paint) => None,
            Input::Name(_) | Input::Word(_) | Input::Choice(_) => self.pick(&button, input).map(Value::from),
            _ => self.start(&button, input),
        };
        if value.is_some() {
            self.set(value);
        }
    }

    /// The value that a button adds. A table that is about something starts by asking what.
    fn start(&mut self, button: &egui::Response, input: Input) -> Option<Value> {
        if let Input::Pair(label @ Input::Word(_), faced) = input {
            let kit = self.cx.catalogue().kit();
            let road =
                self.cx.catalogue().written_location(&self.subjects[0].name).ok().and_then(|one| one.likely_road(kit));
            let faced = road.map_or_else(|| self.starter(*faced), |[_, word]| word.into());
            return Some(vec![self.pick(button, *label)?.into(), faced].into());
        }
        let Input::Table([first @ Field { input: Input::Name(_) | Input::Word(_), .. }, ..]) = input else {
            return if button.clicked() { Some(self.starter(input)) } else { None };
        };
        let is_first_field = first.input == Input::Word(Vocabulary::Field) && self.starter(first.input) == "".into();
        let word = if is_first_field {
            if !button.clicked() {
                return None;
            }
            let name = self.key.to_owned();
            self.add_noise_field(&name);
            name
        } else {
            self.pick(button, first.input)?
        };
        let mut table = self.starter(input);
        table.as_table_mut()?.insert(first.key.into(), word.into());
        Some(table)
    }

    fn fold(&mut self, ui: &mut Ui, title: &str, help: &str, style: FoldStyle, body: impl FnOnce(&mut Self, &mut Ui)) {
        let mut is_clicked = false;
        let state = CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id("fold"), style.starts_open);
        let mut header = state.show_header(ui, |ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if style.is_removable {
                    self.remove_button(ui);
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    let label = Label::new(theme::spaced(title)).truncate().sense(egui::Sense::click());
                    let label = theme::named(ui.add(label), title);
                    is_clicked = if help.is_empty() { label } else { label.on_hover_text(help) }.clicked();
                });
            });
        });
        if is_clicked {
            header.toggle();
        }
        header.body(|ui| body(self, ui));
    }

    fn input(&mut self, ui: &mut Ui, input: Input, value: Option<&Value>) {
        let name = self.name();
        match input {
            Input::Flag => {
                let mut is_on = value.and_then(Value::as_bool).unwrap_or_default();
                if theme::named(ui.add(Checkbox::without_text(&mut is_on)), &name).changed() {
                    self.set(Some(is_on.into()));
                }
            }
            Input::Number(least, most, usual) => {
                let is_share =
                    self.words().last().is_some_and(|key| matches!(&key[..], "chance" | "raised" | "cliffs"));
                let field = NumberField::new(&name, least..=most).suffix(if is_share { "%" } else { "" });
                self.number(ui, field, value, usual);
            }
            Input::Word(Vocabulary::Paint) => self.paint(ui, input, value.and_then(Value::as_str).unwrap_or_default()),
            Input::Name(_) | Input::Word(_) | Input::Choice(_) => {
                let shown = value.map_or_else(|| self.starter(input), Value::clone);
                let button = picker::button(ui, &name, shown.as_str().unwrap_or_default());
                if let Some(word) = self.pick(&button, input) {
                    self.set(Some(word.into()));
                }
            }
            Input::List(item) if is_tall(input) => self.rows(ui, *item, items(value)),
            Input::List(item @ (Input::Colour | Input::Number(..))) => self.short_list(ui, *item, items(value)),
            Input::List(item) => self.chips(ui, *item, items(value)),
            Input::Tuple(item, length) => {
                for index in 0..length {
                    self.within(ui, index, |form, ui| form.input(ui, *item, items(value).get(index)));
                }
            }
            Input::Pair(first, second) => {
                for (index, item) in [first, second].into_iter().enumerate() {
                    let value = items(value).get(index);
                    self.within(ui, index, |form, ui| match *item {
                        // The two limit each other, so the first digit of a refused number must not be applied.
                        Input::Number(least, most, usual) => {
                            form.number(ui, NumberField::new(&form.name(), least..=most).when_done(), value, usual);
                        }
                        other => form.input(ui, other, value),
                    });
                }
            }
            Input::Table(fields) => {
                for field in fields.iter().filter(|field| !field.help.is_empty()) {
                    self.inner_field(ui, field, value.and_then(|table| table.get(field.key)), false);
                }
            }
            Input::Colour => {
                let colour = value.and_then(Value::as_str).unwrap_or_default().into();
                if let Some(change) = value_field::colour_field(ui, &name, &colour) {
                    self.set_during(change.value.as_ref().map(to_plain), change.gesture);
                }
            }
            Input::Keyed(key, item) => self.keyed(ui, *key, *item, value),
            Input::Variant(words, fields) => self.variant(ui, words, fields, value),
            _ => {
                let text = value.and_then(Value::as_str).unwrap_or_default();
                let is_name = matches!(self.path.last(), Some(Inner::Key(key)) if key == "name");
                if let Some((text, gesture)) = text_box(ui, &name, text, |edit| {
                    if is_name { edit.desired_rows(1).return_key(None) } else { edit.desired_rows(1) }
                }) {
                    self.set_during(Some(text.into()), Some(gesture));
                }
            }
        }
    }

    fn number(&mut self, ui: &mut Ui, field: NumberField<'_, i64>, value: Option<&Value>, usual: i64) {
        if let Some(change) = field.show(ui, value.and_then(Value::as_integer).unwrap_or(usual)) {
            self.set_during(Some(change.value.into()), Some(change.gesture));
        }
    }

    fn variant(
        &mut self,
        ui: &mut Ui,
        words: &'static [&'static str],
        fields: &'static [Field],
        value: Option<&Value>,
    ) {
        let held = fields.iter().find_map(|field| Some((field, value?.get(field.key)?)));
        let current = held.map(|(field, _)| field.key).or(value.and_then(Value::as_str)).unwrap_or_default();
        ui.vertical(|ui| {
            let all = || words.iter().copied().chain(fields.iter().map(|field| field.key)).map(str::to_owned).collect();
            let button = picker::button(ui, &self.name(), current);
            if let Some(word) = picker::among(&button, self.cx, Input::Choice(words), all) {
                self.set(Some(match fields.iter().find(|field| field.key == word) {
                    Some(field) => self.starter(Input::Table(std::slice::from_ref(field))),
                    None => word.into(),
                }));
            }
            let Some((field, inner)) = held else { return };
            self.within(ui, field.key, |form, ui| {
                if is_tall(field.input) {
                    form.input(ui, field.input, Some(inner));
                } else {
                    let row = ui.horizontal_wrapped(|ui| form.input(ui, field.input, Some(inner)));
                    row.response.on_hover_text(field.help);
                }
            });
        });
    }
}

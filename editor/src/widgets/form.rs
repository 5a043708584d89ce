//! A form for any entry, built from the fields that its kind has.

use egui::collapsing_header::CollapsingState;
use egui::{Button, Checkbox, DragValue, Id, Response, RichText, TextEdit, Ui};
use loftworks_assets::{Edit, Field, Gesture, Input, Presence, Subject, Value};

use super::picker;
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::theme;

/// Shows the fields of the first subject that `is_shown` names. A change goes to them all.
pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subjects: &[Subject], is_shown: impl Fn(&str) -> bool) {
    let Some((first, value)) = subjects.first().and_then(|first| Some((first, cx.project.value(first)?))) else {
        return;
    };
    let mut form = Form { cx, subjects, path: Vec::new() };
    for field in first.kind.fields().iter().filter(|field| is_shown(field.key)) {
        form.field(ui, field, value.get(field.key));
    }
}

struct Form<'a, 'cx> {
    cx: &'a mut WorkspaceContext<'cx>,
    subjects: &'a [Subject],
    /// From the entry to the control that is being drawn.
    path: Vec<String>,
}

/// Some lists may be written as their only item.
fn items(value: Option<&Value>) -> &[Value] {
    value.map_or(&[], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
}

fn remover(ui: &mut Ui, name: &str) -> bool {
    let label = format!("Remove {name}");
    theme::named(ui.add(Button::new("×").frame_when_inactive(false)), &label).on_hover_text(label).clicked()
}

/// Whether it needs rows of its own, and not just a place beside its label.
fn is_tall(input: Input) -> bool {
    match input {
        Input::List(item) => !matches!(item, Input::Name(_) | Input::Word(_) | Input::Choice(_)),
        other => matches!(other, Input::Table(_) | Input::Keyed(..)),
    }
}

impl Form<'_, '_> {
    fn within<T>(&mut self, ui: &mut Ui, key: impl ToString, contents: impl FnOnce(&mut Self, &mut Ui) -> T) -> T {
        self.path.push(key.to_string());
        let result = ui.push_id(key.to_string(), |ui| contents(self, ui)).inner;
        self.path.pop();
        result
    }

    /// What screen readers call the control.
    fn name(&self) -> String {
        theme::words(&self.path.join(" "))
    }

    fn starter(&self, input: Input) -> Value {
        self.cx.project.starter(input, &self.subjects[0])
    }

    fn set(&mut self, value: Option<Value>) {
        self.set_in(None, value, None);
    }

    /// Sets the value at the path, or under one more key.
    fn set_in(&mut self, key: Option<String>, value: Option<Value>, gesture: Option<Gesture>) {
        let path: Vec<String> = self.path.iter().cloned().chain(key).collect();
        let top = |subject| self.cx.project.value(subject)?.get(&path[0]);
        let mut edits = Vec::new();
        for subject in self.subjects {
            // Half a table would not read, so the others first get the one on show.
            if let (None, Some(whole), 2..) = (top(subject), top(&self.subjects[0]), path.len()) {
                edits.push(Edit::set(subject.clone(), &path[0], whole.clone()));
            }
            edits.push(Edit::Set { subject: subject.clone(), path: path.clone(), value: value.clone() });
        }
        self.apply(edits, gesture);
    }

    fn apply(&mut self, mut edits: Vec<Edit>, gesture: Option<Gesture>) {
        let label = format!(
            "set {} of {}",
            self.name().to_lowercase(),
            theme::counted(self.subjects.len(), self.subjects[0].kind.noun())
        );
        let edit = if edits.len() == 1 { edits.remove(0) } else { Edit::Many(label, edits) };
        self.cx.ask(EditorAction::Edit(edit, gesture));
    }

    fn field(&mut self, ui: &mut Ui, field: &Field, value: Option<&Value>) {
        if field.help.is_empty() {
            return;
        }
        let of = |subject| self.cx.project.value(subject)?.get(field.key);
        let differs = self.path.is_empty() && self.subjects.iter().any(|subject| of(subject) != value);
        let label = theme::words(field.key);
        self.within(ui, field.key, |form, ui| {
            let is_optional = matches!(field.presence, Presence::Optional(_));
            if let (Presence::Optional(without), None) = (field.presence, value) {
                theme::row(ui, &label, field.help, |ui| form.absent(ui, field.input, without, differs));
            } else if is_tall(field.input) {
                let title = match field.input {
                    Input::List(_) => format!("{label} ({})", items(value).len()),
                    _ => label,
                };
                let is_open = is_optional || matches!(field.key, "table" | "effects" | "cost" | "takes");
                form.fold(ui, &title, field.help, (is_open, is_optional), |form, ui| {
                    form.input(ui, field.input, value)
                });
            } else {
                theme::row(ui, &label, field.help, |ui| {
                    ui.horizontal_wrapped(|ui| {
                        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
                        form.input(ui, field.input, value);
                        if is_optional && remover(ui, &form.name()) {
                            form.set(None);
                        }
                        theme::note_if(ui, differs, "varies");
                    })
                });
            }
        });
    }

    /// An optional field that is left out.
    fn absent(&mut self, ui: &mut Ui, input: Input, without: &str, differs: bool) {
        let button =
            theme::named(ui.add(Button::new(RichText::new(without).italics().color(theme::FAINT))), &self.name());
        let value = match input {
            Input::Name(_) | Input::Word(_) | Input::Choice(_) => {
                picker::list(&button, self.cx, input, &self.subjects[0]).map(Value::from)
            }
            _ => button.clicked().then(|| self.starter(input)),
        };
        value.into_iter().for_each(|value| self.set(Some(value)));
        theme::note_if(ui, differs, "varies");
    }

    fn fold(
        &mut self,
        ui: &mut Ui,
        title: &str,
        help: &str,
        (is_open, is_removable): (bool, bool),
        body: impl FnOnce(&mut Self, &mut Ui),
    ) {
        let mut is_clicked = false;
        let mut header = CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id("fold"), is_open)
            .show_header(ui, |ui| {
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    if is_removable && remover(ui, &self.name()) {
                        self.set(None);
                    }
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        let label = ui.add(egui::Label::new(title).truncate().sense(egui::Sense::click()));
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
        let (name, text) = (self.name(), value.and_then(Value::as_str).unwrap_or_default());
        match input {
            Input::Flag => {
                let mut is_on = value.and_then(Value::as_bool).unwrap_or_default();
                if theme::named(ui.add(Checkbox::without_text(&mut is_on)), &name).changed() {
                    self.set(Some(is_on.into()));
                }
            }
            Input::Number(least, most, usual) => {
                let mut number = value.and_then(Value::as_integer).unwrap_or(usual);
                let control = DragValue::new(&mut number)
                    .range(least..=most)
                    .clamp_existing_to_range(false)
                    .speed(0.15)
                    .update_while_editing(false);
                let response = theme::named(ui.add(control), &name);
                if response.changed() {
                    self.set_in(None, Some(number.into()), response.dragged().then(|| gesture(&response)));
                }
            }
            Input::Name(_) | Input::Word(_) | Input::Choice(_) => {
                let shown = value.map_or_else(|| self.starter(input), Value::clone);
                let button = picker::button(ui, &name, shown.as_str().unwrap_or_default());
                picker::list(&button, self.cx, input, &self.subjects[0])
                    .into_iter()
                    .for_each(|word| self.set(Some(word.into())));
            }
            Input::List(item) if is_tall(input) => self.rows(ui, *item, items(value)),
            Input::List(item) => self.chips(ui, *item, items(value)),
            Input::Tuple(item, length) => {
                (0..length).for_each(|index| {
                    self.within(ui, index, |form, ui| form.input(ui, *item, items(value).get(index)))
                });
            }
            Input::Table(fields) => {
                fields.iter().for_each(|field| self.field(ui, field, value.and_then(|table| table.get(field.key))))
            }
            Input::Keyed(key, item) => self.keyed(ui, *key, *item, value),
            Input::Variant(words, fields) => self.variant(ui, words, fields, value),
            _ => {
                let mut text = text.to_owned();
                let response = theme::named(
                    ui.add(TextEdit::multiline(&mut text).desired_rows(1).desired_width(f32::INFINITY)),
                    &name,
                );
                if response.changed() {
                    self.set_in(None, Some(text.into()), Some(Gesture(response.id.value())));
                }
            }
        }
    }

    /// A list of words. With several subjects, a word joins or leaves the list of each.
    fn chips(&mut self, ui: &mut Ui, item: Input, words: &[Value]) {
        let (project, is_alone) = (self.cx.project, self.subjects.len() == 1);
        let held = |subject| items(project.value(subject).and_then(|value| value.get(&self.path[0])));
        let lists: Vec<(&Subject, &[Value])> =
            self.subjects.iter().map(|subject| (subject, if is_alone { words } else { held(subject) })).collect();
        let at = |subject: &Subject, index: usize, value| Edit::Set {
            subject: subject.clone(),
            path: [self.path.clone(), vec![index.to_string()]].concat(),
            value,
        };
        let mut edits = Vec::new();
        for (index, word) in words.iter().enumerate() {
            if ui
                .add(
                    Button::new(format!("{} ×", word.as_str().unwrap_or_default()))
                        .wrap_mode(egui::TextWrapMode::Extend),
                )
                .on_hover_text("Remove")
                .clicked()
            {
                let position =
                    |list: &[Value]| if is_alone { Some(index) } else { list.iter().position(|other| other == word) };
                edits.extend(lists.iter().filter_map(|(subject, list)| Some(at(subject, position(list)?, None))));
            }
        }
        let adder = theme::named(ui.button("+"), &format!("Add to {}", self.name()));
        if let Some(word) = picker::list(&adder, self.cx, item, &self.subjects[0]).map(Value::from) {
            let lacking = lists.iter().filter(|(_, list)| is_alone || !list.contains(&word));
            edits.extend(lacking.map(|(subject, list)| at(subject, list.len(), Some(word.clone()))));
        }
        if !edits.is_empty() {
            self.apply(edits, None);
        }
    }

    fn rows(&mut self, ui: &mut Ui, item: Input, rows: &[Value]) {
        ui.spacing_mut().item_spacing.y = 3.0;
        for (index, row) in rows.iter().enumerate() {
            self.within(ui, index, |form, ui| match item {
                Input::Table(fields) => {
                    form.fold(ui, &summary(fields, row), "", (false, true), |form, ui| form.input(ui, item, Some(row)))
                }
                _ => {
                    ui.horizontal_top(|ui| {
                        if remover(ui, &form.name()) {
                            form.set(None);
                        }
                        form.input(ui, item, Some(row));
                    });
                }
            });
        }
        let adder = theme::named(ui.button("Add…"), &format!("Add to {}", self.name()));
        let mut row = self.starter(item);
        // A row that is about something starts by asking what.
        let is_added = match (item, row.as_table_mut()) {
            (Input::Table([first @ Field { input: Input::Name(_) | Input::Word(_), .. }, ..]), Some(row)) => {
                let word = picker::list(&adder, self.cx, first.input, &self.subjects[0]);
                word.map(|word| row.insert(first.key.into(), word.into())).is_some()
            }
            _ => adder.clicked(),
        };
        if is_added {
            self.set_in(Some(rows.len().to_string()), Some(row), None);
        }
    }

    fn keyed(&mut self, ui: &mut Ui, key: Input, item: Input, value: Option<&Value>) {
        for (name, value) in value.and_then(Value::as_table).into_iter().flatten() {
            self.within(ui, name, |form, ui| {
                form.fold(ui, name, "", (true, true), |form, ui| form.input(ui, item, Some(value)))
            });
        }
        let adder = theme::named(ui.button("Add…"), &format!("Add to {}", self.name()));
        let name = picker::list(&adder, self.cx, key, &self.subjects[0]);
        if let Some(name) = name.filter(|name| value.is_none_or(|table| table.get(name).is_none())) {
            self.set_in(Some(name), Some(self.starter(item)), None);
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
            if let Some(word) =
                picker::among(&picker::button(ui, &self.name(), current), self.cx, Input::Choice(words), all)
            {
                let field = fields.iter().find(|field| field.key == word);
                self.set(Some(
                    field.map_or(word.into(), |field| self.starter(Input::Table(std::slice::from_ref(field)))),
                ));
            }
            if let Some((field, inner)) = held {
                self.within(ui, field.key, |form, ui| match is_tall(field.input) {
                    true => form.input(ui, field.input, Some(inner)),
                    false => {
                        _ = ui
                            .horizontal_wrapped(|ui| form.input(ui, field.input, Some(inner)))
                            .response
                            .on_hover_text(field.help)
                    }
                });
            }
        });
    }
}

/// One drag is one step of undo.
fn gesture(response: &Response) -> Gesture {
    Gesture(
        Id::unique((response.id, response.ctx.input(|input| input.pointer.press_start_time().map(f64::to_bits))))
            .value(),
    )
}

/// A folded row: what it is about, and its numbers.
fn summary(fields: &[Field], row: &Value) -> String {
    let mut present = fields.iter().filter_map(|field| Some((field.key, row.get(field.key)?)));
    let about =
        items(present.next().map(|(_, value)| value)).iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ");
    present
        .filter_map(|(key, value)| Some(format!("  ·  {key} {}", value.as_integer()?)))
        .fold(about, |line, more| line + &more)
}

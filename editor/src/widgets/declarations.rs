//! The questions for declaring a kind of entity, a field or a property, and for a change that would lose values.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use egui::{Grid, Label, RichText, Ui};
use loftworks_assets::{Declaration, Edit, Error, Input, Kind, Plan, Project};
use loftworks_voxel::{EntityForm, FieldType, ValueType};

use super::entries::{NAMING, free_name};
use super::picker;
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::dialog::{Dialog, Wanted};
use crate::theme;

pub const FORMS: [(EntityForm, &str); 3] =
    [(EntityForm::Point, "Point"), (EntityForm::Box, "Box"), (EntityForm::Path, "Path")];
pub const FORM_HELP: &str = "A point is one cell, a box is a zone of cells, and a path is cells in order";

const PLAIN_TYPES: [(ValueType, &str); 6] = [
    (ValueType::Int, "whole number"),
    (ValueType::Float, "number"),
    (ValueType::Text, "text"),
    (ValueType::Flag, "flag"),
    (ValueType::Colour, "colour"),
    (ValueType::Entity, "link to an entity"),
];
const ROW_OF: &str = "row of ";
const LOSSES_SHOWN: usize = 12;

pub fn type_in_words(field: &FieldType) -> String {
    match PLAIN_TYPES.iter().find(|&&(holds, _)| holds == field.holds) {
        Some(&(_, words)) => words.to_owned(),
        None => format!("{ROW_OF}{}", field.table.as_deref().unwrap_or("no table")),
    }
}

/// A drop-down of types, in which each table is one, and a tick for a list. Returns the field with what was chosen.
pub fn type_picker(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, name: &str, field: &FieldType) -> Option<FieldType> {
    let catalogue = cx.catalogue();
    let choices = || {
        let tables = catalogue
            .names(Kind::Table)
            .map(String::as_str)
            .chain(Kind::tables().filter(|&kind| catalogue.names(kind).next().is_some()).map(|kind| kind.key()));
        let plain = PLAIN_TYPES.iter().map(|&(_, words)| words.to_owned());
        plain.chain(tables.map(|table| format!("{ROW_OF}{table}"))).collect()
    };
    let mut new = field.clone();
    let button = picker::button(ui, &format!("Type of {name}"), &type_in_words(field));
    if let Some(picked) = picker::among(&button, cx, Input::Value, choices) {
        new.holds = PLAIN_TYPES.iter().find(|(_, words)| *words == picked).map_or(ValueType::Row, |&(holds, _)| holds);
        new.table = picked.strip_prefix(ROW_OF).map(str::to_owned);
    }
    theme::named(ui.checkbox(&mut new.list, "List"), &format!("List of {name}"))
        .on_hover_text("It holds any number of them");
    if new == *field { None } else { Some(new) }
}

/// Makes an edit, or says why there is none.
pub fn action(edit: Result<Edit, Error>) -> EditorAction {
    match edit {
        Ok(edit) => EditorAction::Edit(edit, None),
        Err(error) => EditorAction::Refuse(error.to_string()),
    }
}

/// `reveals` goes on to its form.
pub fn new_kind(project: &Project, reveals: bool) -> Dialog {
    let chosen = Rc::new(Cell::new(EntityForm::Point));
    let shared = Rc::clone(&chosen);
    let body = move |ui: &mut Ui, _: &mut WorkspaceContext<'_>| {
        if let Some(form) = theme::row(ui, "Form", FORM_HELP, |ui| theme::choice(ui, shared.get(), &FORMS)) {
            shared.set(form);
        }
    };
    let dialog = Dialog::new("New entity kind", format!("A lamp, a patrol or a trigger, say. {NAMING}"));
    dialog.field(Wanted::Name, &free_name(project, Kind::Entity, "new_kind")).body(body).answer("Add", move |name| {
        let subject = Kind::Entity.named(name);
        let edits = vec![Edit::Create(subject.clone()), Edit::set(subject.clone(), "form", chosen.get().name())];
        let mut actions = vec![EditorAction::Edit(Edit::Many(format!("add {subject}"), edits), None)];
        if reveals {
            actions.push(EditorAction::Reveal(subject, None));
        }
        actions
    })
}

/// Asks for a name and a type.
fn typed_dialog(
    title: &str,
    suggestion: &str,
    answer: impl Fn(&str, &FieldType) -> Vec<EditorAction> + 'static,
) -> Dialog {
    let chosen = Rc::new(RefCell::new(FieldType::new(ValueType::Int)));
    let shared = Rc::clone(&chosen);
    let body = move |ui: &mut Ui, cx: &mut WorkspaceContext<'_>| {
        let picked = theme::row(ui, "Type", "", |ui| type_picker(ui, cx, "the new one", &shared.borrow()));
        theme::note(ui, "For a drop-down of your own words, add a table in Data, and choose a row of that.");
        if let Some(field) = picked {
            shared.replace(field);
        }
    };
    let dialog = Dialog::new(title, NAMING).field(Wanted::Name, suggestion);
    dialog.body(body).answer("Add", move |name| answer(name, &chosen.borrow()))
}

pub fn new_field(kind: &str, project: &Project) -> Dialog {
    let fields = project.catalogue().data_types().kinds.get(kind).map(|kind| &kind.fields);
    let suggestion =
        loftworks_assets::words::free_name("new_field", |name| fields.is_some_and(|all| all.contains_key(name)));
    let project = project.detached();
    let kind = kind.to_owned();
    typed_dialog(&format!("New field of {kind}"), &suggestion, move |name, field| {
        vec![action(project.plan_declaration(&Declaration::Field { kind: kind.clone(), name: name.into() }, field))]
    })
}

/// One that is asked for beside an entry goes on just that kind of entry, and stays there.
pub fn new_property(on: Option<Kind>, project: &Project) -> Dialog {
    let suggestion = free_name(project, Kind::Property, "new_property");
    let project = project.detached();
    typed_dialog("New property", &suggestion, move |name, field| {
        let subject = Kind::Property.named(name);
        let declared = project.plan_declaration(&Declaration::Property(name.into()), field);
        match on {
            Some(kind) if field.holds == ValueType::Entity && !kind.is_drawn() => {
                vec![EditorAction::Refuse(format!("a {} has no entities to link to", kind.noun()))]
            }
            Some(kind) => {
                let keep = Edit::set(subject.clone(), "on", vec![kind.key()]);
                vec![action(declared.map(|edit| Edit::Many(format!("add {subject}"), vec![edit, keep])))]
            }
            None => vec![action(declared), EditorAction::Reveal(subject, None)],
        }
    })
}

/// Carries out a plan: at once if it loses nothing, and otherwise after listing what it would.
pub fn carry_out(cx: &mut WorkspaceContext<'_>, question: &str, plan: Plan) {
    if plan.losses.is_empty() {
        cx.edit(plan.edit);
    } else {
        cx.open(confirmation(question, plan));
    }
}

pub fn confirmation(question: &str, Plan { edit, losses, .. }: Plan) -> Dialog {
    let explanation = match losses.len() {
        0 => "No value is lost. Undo brings it back.".to_owned(),
        count => format!("This changes or loses {}. Undo brings them back.", theme::counted(count, "value")),
    };
    let body = move |ui: &mut Ui, _: &mut WorkspaceContext<'_>| {
        Grid::new("losses").spacing([14.0, 2.0]).min_row_height(18.0).show(ui, |ui| {
            for loss in losses.iter().take(LOSSES_SHOWN) {
                let was = theme::shortened(&loss.was, 18);
                let change = match &loss.becomes {
                    Some(new) => {
                        RichText::new(format!("{was} becomes {}", theme::shortened(new, 18))).color(theme::ACCENT)
                    }
                    None => RichText::new(format!("{was} is lost")).color(theme::BAD),
                };
                ui.add(
                    Label::new(RichText::new(theme::shortened(&theme::words(&loss.owner.name), 24)).small()).extend(),
                );
                ui.add(
                    Label::new(RichText::new(theme::shortened(&theme::spaced(&loss.place), 40)).small().weak())
                        .extend(),
                );
                ui.add(Label::new(change.small()).extend());
                ui.end_row();
            }
        });
        if losses.len() > LOSSES_SHOWN {
            theme::note(ui, format!("and {} more", losses.len() - LOSSES_SHOWN));
        }
    };
    Dialog::new(question, explanation)
        .body(body)
        .answer("Go ahead", move |_| vec![EditorAction::Edit(edit.clone(), None)])
}

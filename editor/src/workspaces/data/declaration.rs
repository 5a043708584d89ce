//! The form for what a field or a property holds.

use egui::{Checkbox, Ui};
use loftworks_assets::{Declaration, Edit, Gesture, Input, Kind, Value, to_plain};
use loftworks_voxel::{FieldType, FieldValue, ValueType};

use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::declarations::{carry_out, type_in_words, type_picker};
use crate::widgets::value_field::ValueField;
use crate::widgets::word_field::WordField;
use crate::widgets::{form, picker};

/// The choice of kind that allows every one.
const ANY_KIND: &str = "(any kind)";

pub fn property(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, declaration: &Declaration) {
    let Some(field) = declaration.field_type(cx.catalogue()) else { return };
    let name = declaration.name();
    show(ui, cx, declaration, field);
    let catalogue = cx.catalogue();
    let has_it = |kind: &Kind| catalogue.properties_for(*kind).any(|(own, _)| own == name);
    let holders: Vec<Kind> = Kind::WITH_PROPERTIES.iter().copied().filter(has_it).collect();
    theme::row(ui, "Goes on", "Where its row is offered", |ui| {
        for &kind in Kind::WITH_PROPERTIES {
            let mut is_on = holders.contains(&kind);
            let is_the_last = is_on && holders.len() == 1;
            let is_possible = kind.is_drawn() || field.holds != ValueType::Entity;
            let tick =
                ui.add_enabled(is_possible && !is_the_last, Checkbox::new(&mut is_on, format!("{}s", kind.noun())));
            let reason = if is_possible { "It must go on something" } else { "These have no entities to link to" };
            if tick.on_disabled_hover_text(reason).changed() {
                let is_kept = |other: &Kind| if *other == kind { is_on } else { holders.contains(other) };
                let kinds: Vec<Kind> = Kind::WITH_PROPERTIES.iter().copied().filter(is_kept).collect();
                carry_out(
                    cx,
                    &format!("Take {name} off every {}?", kind.noun()),
                    cx.project.plan_holders(name, &kinds),
                );
            }
        }
    });
}

pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, declaration: &Declaration, field: &FieldType) {
    let name = declaration.name();
    let mut retyped = theme::row(ui, "Type", "", |ui| type_picker(ui, cx, name, field));
    if field.holds.is_number() {
        retyped = retyped.or(theme::row(ui, "Range", "Leave either empty for no limit", |ui| range(ui, name, field)));
    }
    if field.holds == ValueType::Entity {
        retyped = retyped.or(theme::row(ui, "Leads to", "An entity of the same section or prefab", |ui| {
            target(ui, cx, name, field)
        }));
    } else {
        let name = format!("default of {name}");
        let control = |ui: &mut Ui| ValueField { name: &name, field, entities: &[] }.show(ui, cx, &field.default);
        if let Some(change) =
            theme::row(ui, "Default", "What it holds until it is set", |ui| ui.vertical(control).inner)
        {
            set(cx, declaration, "default", change.value.as_ref().map(to_plain), change.gesture);
        }
    }
    if let Some(new) = retyped {
        let list = if new.list { ", as a list" } else { "" };
        carry_out(
            cx,
            &format!("Change {name} to {}{list}?", type_in_words(&new)),
            cx.project.plan_retype(declaration, &new),
        );
    }
    let help = |ui: &mut Ui| form::text_box(ui, &format!("Help of {name}"), &field.help, |edit| edit.desired_rows(1));
    if let Some((text, gesture)) = theme::row(ui, "Help", "Its tooltip", help) {
        set(cx, declaration, "help", if text.is_empty() { None } else { Some(text.into()) }, Some(gesture));
    }
}

/// Whether and how a field of an entity is drawn on the map.
pub fn drawn_row(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, declaration: &Declaration, field: &FieldType) {
    let how = match field.holds {
        ValueType::Entity => return,
        ValueType::Int | ValueType::Float => "As a ring of so many cells",
        ValueType::Colour => "As the entity's colour",
        _ => "As a label",
    };
    let mut is_drawn = field.drawn;
    let tick = |ui: &mut Ui| theme::named(ui.checkbox(&mut is_drawn, how), &format!("Draw {}", declaration.name()));
    if theme::row(ui, "On the map", "", tick).changed() {
        set(cx, declaration, "drawn", if is_drawn { Some(true.into()) } else { None }, None);
    }
}

fn set(
    cx: &mut WorkspaceContext<'_>,
    declaration: &Declaration,
    key: &str,
    value: Option<Value>,
    gesture: Option<Gesture>,
) {
    let path = [declaration.path(), vec![key.to_owned()]].concat();
    cx.ask(EditorAction::Edit(Edit::Set { subject: declaration.subject(), path, value }, gesture));
}

fn range(ui: &mut Ui, name: &str, field: &FieldType) -> Option<FieldType> {
    let mut below_max = FieldType::new(field.holds);
    below_max.max.clone_from(&field.max);
    let mut above_min = FieldType::new(field.holds);
    above_min.min.clone_from(&field.min);
    let min = bound(ui, &format!("Least {name}"), field.min.as_ref(), &below_max);
    ui.horizontal(|ui| ui.label("to"));
    let max = bound(ui, &format!("Most {name}"), field.max.as_ref(), &above_min);
    if min.is_none() && max.is_none() {
        return None;
    }
    let mut new = field.clone();
    new.min = min.unwrap_or(new.min);
    new.max = max.unwrap_or(new.max);
    Some(new)
}

/// Returns the new limit, if it has changed. It must fit `allowed`.
fn bound(ui: &mut Ui, name: &str, value: Option<&FieldValue>, allowed: &FieldType) -> Option<Option<FieldValue>> {
    let read = |text: &str| {
        if text.is_empty() {
            return Ok(None);
        }
        let number = text.parse().ok().and_then(|number| allowed.fit(&FieldValue::Float(number)).ok());
        let [least, most] = allowed.range();
        let noun = if allowed.holds == ValueType::Int { "whole number" } else { "number" };
        number.map(Some).ok_or_else(|| format!("type a {noun} from {least} to {most}, or nothing"))
    };
    WordField { name, hint: "no limit", width: 70.0 }.show(
        ui,
        &value.map(ToString::to_string).unwrap_or_default(),
        read,
    )
}

fn target(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, name: &str, field: &FieldType) -> Option<FieldType> {
    let catalogue = cx.catalogue();
    let button = picker::button(ui, &format!("Kind of {name}"), field.kind.as_deref().unwrap_or("any kind"));
    let choices = || catalogue.names(Kind::Entity).cloned().chain([ANY_KIND.to_owned()]).collect();
    let mut new = field.clone();
    new.kind = Some(picker::among(&button, cx, Input::Value, choices)?).filter(|kind| kind != ANY_KIND);
    Some(new)
}

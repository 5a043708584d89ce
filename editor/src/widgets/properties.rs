//! The designer's own properties of tiles, prefabs, sections or locations.

use egui::Ui;
use loftworks_assets::{Edit, Kind, Subject, to_plain};
use loftworks_mapgen::SketchChanges;
use loftworks_voxel::{FieldType, FieldValue, ValueType, Values};

use super::declarations;
use super::value_field::{ValueChange, ValueField, name_targets};
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::theme;

/// The subjects are of one kind, and a change goes to them all.
pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subjects: &[Subject]) {
    let Some(first) = subjects.first() else { return };
    let catalogue = cx.catalogue();
    let written: Vec<Option<&Values>> = subjects.iter().map(|subject| catalogue.properties_of(subject)).collect();
    let entities = catalogue.drawn(first).map_or(&[][..], |section| &section.entities);
    theme::heading(ui, "Properties");
    for (name, field) in catalogue.properties_for(first.kind) {
        let values: Vec<Option<&FieldValue>> = written.iter().map(|values| (*values)?.get(name)).collect();
        let row = |ui: &mut Ui| ValueField { name, field, entities }.row(ui, cx, &values);
        if let Some(change) = ui.push_id((first, "property", name), row).inner {
            set(cx, subjects, name, field, change);
        }
    }
    let button = ui.button("New property…").on_hover_text("A value of your game's own, which maps and exports carry");
    if button.clicked() {
        cx.open(declarations::new_property(Some(first.kind), cx.project));
    }
}

fn set(cx: &mut WorkspaceContext<'_>, subjects: &[Subject], name: &str, field: &FieldType, change: ValueChange) {
    let mut edits = Vec::new();
    for subject in subjects {
        let catalogue = cx.catalogue();
        if field.holds == ValueType::Entity
            && let Some((section, value)) = catalogue.drawn(subject).zip(change.value.as_ref())
        {
            let mut changes = SketchChanges::default();
            name_targets(changes.entities.insert(section.entities.clone()), value);
            edits.push(Edit::Draw { subject: subject.clone(), changes });
        }
        let written = cx.project.form_value(subject).and_then(|entry| entry.get("properties")?.as_table());
        // It may be written under an earlier name.
        let is_its_key =
            |key: &&String| catalogue.current_name(Kind::Property, key).is_ok_and(|present| present == name);
        let key = written.and_then(|table| table.keys().find(is_its_key));
        let is_the_last = change.value.is_none() && key.is_some() && written.is_some_and(|table| table.len() == 1);
        let mut path = vec!["properties".to_owned()];
        if !is_the_last {
            path.push(key.map_or(name, String::as_str).to_owned());
        }
        edits.push(Edit::Set { subject: subject.clone(), path, value: change.value.as_ref().map(to_plain) });
    }
    let owners = match subjects {
        [only] => only.name.clone(),
        _ => theme::counted(subjects.len(), subjects[0].kind.noun()),
    };
    cx.ask(EditorAction::Edit(Edit::Many(format!("set {name} of {owners}"), edits), change.gesture));
}

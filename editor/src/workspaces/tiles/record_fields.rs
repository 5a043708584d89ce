//! The form of the OpenXcom records that the selected tiles stand for. A change goes to them all.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use egui::{Checkbox, Ui};
use loftworks_assets::{Gesture, Input, Kind};
use loftworks_openxcom::{FieldForm, RECORD_FIELDS, RecordField, Records, TileRecord};

use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::dialog::Dialog;
use crate::theme;
use crate::widgets::number_field::NumberField;
use crate::widgets::picker;

const NOTHING: &str = "nothing";

pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, records: &Records, tiles: &[String]) {
    let found: Vec<TileRecord<'_>> = tiles.iter().filter_map(|tile| records.find(cx.project, tile)).collect();
    let Some(&first) = found.first() else { return };
    let users = records.users_of_set(first.set_name());
    let whole = theme::counted(first.siblings().len(), "record");
    theme::note(
        ui,
        format!(
            "Record {} of the set {}, which has {whole} and is in {}.",
            first.index,
            first.set_name(),
            theme::listed(users)
        ),
    );
    for group in RECORD_FIELDS.chunk_by(|one, next| one.group == next.group) {
        theme::heading(ui, group[0].group);
        for field in group {
            theme::row(ui, field.label, &format!("{} ({})", field.help, field.game_name), |ui| {
                if let Some((value, gesture)) = control(ui, cx, first, field) {
                    match records.plan_field(cx.project, tiles, field, value) {
                        Ok(edit) => cx.ask(EditorAction::Edit(edit, gesture)),
                        Err(error) => cx.report_error(error),
                    }
                }
                theme::note_if(ui, found.iter().any(|other| other.get(field) != first.get(field)), "varies");
            });
        }
    }
}

fn control(
    ui: &mut Ui,
    cx: &mut WorkspaceContext<'_>,
    record: TileRecord<'_>,
    field: &RecordField,
) -> Option<(i32, Option<Gesture>)> {
    let value = record.get(field);
    let [least, most] = field.range();
    let number = |ui: &mut Ui| {
        NumberField::new(field.label, least..=most).show(ui, value).map(|change| (change.value, Some(change.gesture)))
    };
    match field.form {
        FieldForm::Flag => {
            let mut is_on = value != 0;
            let is_changed = theme::named(ui.add(Checkbox::without_text(&mut is_on)), field.label).changed();
            if is_changed { Some((is_on.into(), None)) } else { None }
        }
        FieldForm::Choice(names) => {
            let name = names.get(value as usize).filter(|name| !name.is_empty()).unwrap_or(&"another");
            let typed = number(ui);
            let button = picker::button(ui, &format!("{} by name", field.label), name);
            let choices = || names.iter().filter(|name| !name.is_empty()).map(|&name| name.to_owned()).collect();
            let picked = picker::among(&button, cx, Input::Value, choices)
                .and_then(|picked| names.iter().position(|name| *name == picked));
            picked.map(|position| (position as i32, None)).or(typed)
        }
        FieldForm::Record => {
            let project = cx.project;
            let name_of =
                |sibling: TileRecord<'_>| if sibling.index == 0 { Some(NOTHING) } else { sibling.tile(project) };
            let shown = record
                .siblings()
                .nth(value as usize)
                .and_then(name_of)
                .map_or(format!("{value}, which the set lacks"), str::to_owned);
            let choices = || record.siblings().take(256).filter_map(name_of).map(str::to_owned).collect();
            let picked = picker::among(&picker::button(ui, field.label, &shown), cx, Input::Name(Kind::Tile), choices)?;
            Some((record.siblings().position(|sibling| name_of(sibling) == Some(&picked))? as i32, None))
        }
        FieldForm::Byte | FieldForm::Signed | FieldForm::Wide => number(ui),
    }
}

/// Asks which set is to have a record for a tile.
pub fn add_to_set(tile: String) -> Dialog {
    let answer: Rc<RefCell<Option<EditorAction>>> = Rc::default();
    let given = Rc::clone(&answer);
    let mut chosen: Option<String> = None;
    let mut renumbered = None;
    let title = format!("Add {tile} to a set");
    let body = move |ui: &mut Ui, cx: &mut WorkspaceContext<'_>| {
        let Some(records) = cx.imported_mod.records() else { return };
        let source = match cx.imported_mod.listing(cx.egui) {
            Some(Ok(listing)) => &listing.source,
            Some(Err(error)) => return theme::note(ui, error),
            None => return theme::note(ui, "Reading the mod…"),
        };
        egui::ScrollArea::vertical().max_height(260.0).auto_shrink([false, true]).show(ui, |ui| {
            for (set, size) in records.open_sets() {
                let users = theme::counted(records.users_of_set(set).len(), "terrain");
                let button = egui::Button::selectable(chosen.as_ref() == Some(set), set)
                    .right_text(format!("{}, in {users}", theme::counted(size, "record")));
                if theme::named(ui.add(button.min_size([ui.available_width(), 0.0].into())), set).clicked() {
                    chosen = Some(set.clone());
                    renumbered = Some(records.renumbered_by(source, set));
                }
            }
        });
        if let Some(others) = renumbered.as_ref().filter(|others| !others.is_empty()) {
            let names = theme::listed(others.iter().map(|(terrain, _)| terrain));
            ui.colored_label(
                theme::ACCENT,
                format!("This renumbers the blocks of {names}, which will be opened so that they are saved too."),
            );
        }
        *given.borrow_mut() = chosen.clone().map(|set| EditorAction::AddTileToSet {
            source: Arc::clone(source),
            tile: tile.clone(),
            set,
        });
    };
    Dialog::new(title, "It gets records at the set's end, with all that it breaks or opens into. A wall gets a north one and a west one.")
        .body(body)
        .answer("Add", move |_| vec![answer.take().unwrap_or_else(|| EditorAction::Refuse("Choose a set first".into()))])
}

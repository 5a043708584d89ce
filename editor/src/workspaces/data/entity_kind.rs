//! The form for a kind of entity: how it looks, and its fields.

use egui::{Button, Ui};
use loftworks_assets::{Declaration, Edit, ICONS, Subject, to_plain};
use loftworks_voxel::{EntityKind, FieldType};

use super::declaration;
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{paint_badge, paint_icon};
use crate::widgets::declarations::{self, FORM_HELP, FORMS, carry_out};
use crate::widgets::word_field::WordField;
use crate::widgets::{form, value_field};

pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject) {
    let name = &subject.name;
    let Some(kind) = cx.catalogue().data_types().kinds.get(name) else { return };
    form::show(ui, cx, std::slice::from_ref(subject), |field| field.key == "help");
    if let Some(form) = theme::row(ui, "Form", FORM_HELP, |ui| theme::choice(ui, kind.form, &FORMS)) {
        carry_out(cx, &format!("Make every {name} a {}?", form.name()), cx.project.plan_form(name, form));
    }
    theme::row(ui, "Colour", "What the editor draws it in", |ui| {
        if let Some(change) = value_field::colour_field(ui, "Colour", &kind.colour.as_str().into()) {
            let edit = Edit::Set {
                subject: subject.clone(),
                path: vec!["colour".into()],
                value: change.value.as_ref().map(to_plain),
            };
            cx.ask(EditorAction::Edit(edit, change.gesture));
        }
        let (_, rect) = ui.allocate_space(egui::Vec2::splat(ui.spacing().interact_size.y));
        paint_badge(ui.painter(), rect.center(), name, kind, theme::rgb(kind.rgb()));
    });
    theme::row(ui, "Icon", "With none, its badge has its first letter", |ui| icons(ui, cx, subject, kind));
    form::show(ui, cx, std::slice::from_ref(subject), |field| !["help", "colour"].contains(&field.key));
    theme::heading(ui, "Fields");
    if ui.button("New field…").clicked() {
        cx.open(declarations::new_field(name, cx.project));
    }
    for (field_name, field) in &kind.fields {
        let declaration = Declaration::Field { kind: name.clone(), name: field_name.clone() };
        ui.push_id(field_name, |ui| {
            theme::card(ui, theme::CONTROL, |ui| field_card(ui, cx, &declaration, field, kind))
        });
    }
    theme::note_if(ui, kind.fields.is_empty(), "A field is a value that each entity of this kind has.");
}

fn icons(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, kind: &EntityKind) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        ui.spacing_mut().button_padding.x = 0.0;
        for &icon in ICONS {
            let is_chosen = kind.icon.as_deref() == Some(icon);
            let button =
                theme::named(ui.add_sized([26.0, 26.0], Button::new("").selected(is_chosen)), &format!("Icon {icon}"));
            paint_icon(ui.painter(), button.rect.center(), icon, theme::TEXT);
            if button.on_hover_text(icon).clicked() {
                let subject = subject.clone();
                cx.edit(if is_chosen { Edit::unset(subject, "icon") } else { Edit::set(subject, "icon", icon) });
            }
        }
    });
}

fn field_card(
    ui: &mut Ui,
    cx: &mut WorkspaceContext<'_>,
    declaration: &Declaration,
    field: &FieldType,
    kind: &EntityKind,
) {
    let name = declaration.name();
    theme::row(ui, "Name", "Every value of it follows a new name", |ui| {
        let read = |new: &str| {
            if kind.fields.contains_key(new) {
                return Err("another field has that name".to_owned());
            }
            cx.project.plan_rename(declaration, new).map_err(|error| error.to_string())
        };
        if let Some(edit) =
            (WordField { name: &format!("Name of {name}"), hint: "", width: 200.0 }).show_name(ui, name, read)
        {
            cx.edit(edit);
        }
        if theme::named(ui.button("Remove"), &format!("Remove {name}")).clicked() {
            carry_out(cx, &format!("Remove the field {name}?"), cx.project.plan_removal(declaration));
        }
    });
    declaration::show(ui, cx, declaration, field);
    declaration::drawn_row(ui, cx, declaration, field);
}

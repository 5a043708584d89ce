//! The rows of one of the designer's tables.

use egui::{Button, Key, Ui};

use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::declarations::{action, carry_out};
use crate::widgets::word_field::WordField;

const NAME_WIDTH: f32 = 240.0;

pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, table: &str) {
    let project = cx.project;
    let Some(rows) = cx.catalogue().data_types().tables.get(table) else { return };
    theme::note(
        ui,
        "Give a field or a property the type \"row of\" this table, and it has these as a drop-down. Values follow a row when it is renamed or moved.",
    );
    theme::heading(ui, "Rows");
    for (index, row) in rows.iter().enumerate() {
        let name = &row.name;
        let line = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let read = |new: &str| project.plan_row_rename(table, name, new).map_err(|error| error.to_string());
            if let Some(edit) =
                (WordField { name: &format!("Row {name}"), hint: "", width: NAME_WIDTH }).show_name(ui, name, read)
            {
                cx.edit(edit);
            }
            for (label, to) in [("Up", index.checked_sub(1)), ("Down", Some(index + 1).filter(|to| *to < rows.len()))] {
                let button = theme::named(ui.add_enabled(to.is_some(), Button::new(label)), &format!("{label} {name}"));
                if let Some(to) = to
                    && button.clicked()
                {
                    cx.ask(action(project.plan_row_move(table, name, to)));
                }
            }
            if theme::named(ui.button("Remove"), &format!("Remove {name}")).clicked() {
                match project.plan_row_removal(table, name) {
                    Ok(plan) => carry_out(cx, &format!("Remove the row {name}?"), plan),
                    Err(error) => cx.report_error(error),
                }
            }
        };
        ui.push_id(name, |ui| ui.horizontal(line));
    }
    let read = |name: &str| project.plan_new_row(table, name).map_err(|error| error.to_string());
    let id = ui.make_persistent_id("New row");
    if let Some(edit) = (WordField { name: "New row", hint: "Type a new row, and press Enter", width: NAME_WIDTH })
        .show_name(ui, "", read)
    {
        cx.edit(edit);
        // Rows come several at a time.
        if ui.input(|input| input.key_pressed(Key::Enter)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
    }
}

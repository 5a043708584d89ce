//! The recipe of a tile or a model, which goes into the project whenever it reads.

use std::sync::Arc;

use egui::{RichText, Ui};
use loftworks_assets::{Art, Edit, Kind, RecipeMistake, STEPS, Subject, Value};

use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::drafts::FieldChange;
use crate::theme;
use crate::widgets::recipe_editor;

/// What is worked out from the text, and kept until that or the project changes.
#[derive(Default)]
pub struct RecipePane {
    read_for: Option<(Subject, String, u64)>,
    mistakes: Vec<RecipeMistake>,
    lit: Option<(usize, Option<Arc<Art>>)>,
}

impl RecipePane {
    /// Returns the art with the cursor's step lit, if that draws anything.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject) -> Option<Arc<Art>> {
        let key = if subject.kind == Kind::Model { "recipe" } else { "art" };
        let catalogue = cx.catalogue();
        let text =
            cx.drafts.value(cx.project, subject, key).and_then(Value::as_str).unwrap_or_default().replace("\r\n", "\n");
        let read_for = Some((subject.clone(), text.clone(), cx.revision));
        if self.read_for != read_for {
            *self = Self { read_for, mistakes: catalogue.recipe_mistakes(subject, &text), lit: None };
        }
        theme::heading(ui, "Recipe");
        let edit = ui.push_id(subject, |ui| recipe_editor::show(ui, catalogue, &text, &self.mistakes)).inner;
        if let Some((text, gesture)) = edit.change {
            cx.ask(EditorAction::ChangeField(Box::new(FieldChange {
                subjects: vec![subject.clone()],
                key,
                value: Some(text.as_str().into()),
                edit: Edit::set(subject.clone(), key, text),
                gesture: Some(gesture),
                may_break: true,
            })));
        }
        if cx.drafts.get(subject).is_some_and(|draft| draft.last_key == key) {
            crate::widgets::form::draft_card(ui, cx, subject, key);
        } else {
            for mistake in &self.mistakes {
                ui.colored_label(theme::BAD, theme::sentence(&mistake.message));
            }
        }
        theme::note_if(ui, text.contains('$'), "$paint and $trim are the family's paints, and $wall is its wall.");
        ui.collapsing("Steps", |ui| {
            theme::note(ui, "One to a line. X, Y and Z are ranges such as 0..16; a cell is 16 by 16, and 24 high.");
            for step in STEPS {
                ui.label(RichText::new(format!("{} {}", step.word, step.arguments)).monospace().size(12.0))
                    .on_hover_text(step.help);
            }
        });
        let row = edit.row?;
        if self.lit.as_ref().is_none_or(|(own, _)| *own != row) {
            self.lit = Some((row, catalogue.preview_of_step(subject, &text, row).map(Arc::new)));
        }
        self.lit.as_ref()?.1.clone()
    }
}

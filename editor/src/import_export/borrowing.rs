//! Choosing trees, props and other tiles of the bundled world by their pictures.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use egui::Ui;
use loftworks_assets::{Project, Subject};

use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::dialog::Dialog;
use crate::textures::Textures;
use crate::theme;
use crate::widgets::library::Library;

pub fn dialog() -> Dialog {
    let lender = Rc::new(Project::bundled());
    let chosen = Rc::new(RefCell::new(BTreeSet::<Subject>::new()));
    let shown = Rc::clone(&lender);
    let marked = Rc::clone(&chosen);
    let mut library = Library::of_prefabs();
    let mut textures = Textures::default();
    let body = move |ui: &mut Ui, cx: &mut WorkspaceContext<'_>| {
        textures.next_frame(shown.catalogue());
        let lent = &mut WorkspaceContext {
            project: &shown,
            revision: 0,
            textures: &mut textures,
            queue: &mut Vec::new(),
            is_read_only: true,
            ..*cx
        };
        let mut marked = marked.borrow_mut();
        let height = (ui.ctx().content_rect().height() - 260.0).min(560.0);
        let clicked = ui.allocate_ui([ui.available_width(), height].into(), |ui| {
            library.show(ui, lent, |subject| marked.contains(subject))
        });
        if let Some(subject) = clicked.inner
            && !marked.remove(&subject)
        {
            marked.insert(subject);
        }
        theme::note(
            ui,
            match marked.len() {
                0 => "Click what you want. Each comes with its art and its damaged stages.".to_owned(),
                _ => format!("Chosen: {}.", theme::listed(marked.iter().map(|subject| theme::spaced(&subject.name)))),
            },
        );
    };
    Dialog::for_command(Command::Borrow).wide().body(body).answer("Add them", move |_| {
        match Vec::from_iter(chosen.borrow().iter().cloned()) {
            wanted if wanted.is_empty() => vec![EditorAction::Refuse("click a picture first".into())],
            wanted => vec![EditorAction::Borrow(Rc::clone(&lender), wanted)],
        }
    })
}

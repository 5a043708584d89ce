//! The questions for adding, copying, renaming and deleting an entry of any kind.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

use egui::{Response, Ui};
use loftworks_assets::{Declaration, Edit, Kind, Project, Subject, TileTemplate};
use loftworks_mapgen::{PrefabKind, Section};
use loftworks_voxel::Tile;
use lucide_icons::Icon;

use super::declarations;
use super::number_field::size_field;
use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::dialog::{Dialog, Wanted};
use crate::theme;

pub const NAMING: &str = "A name has letters, digits, spaces and -.";

/// A name that nothing of its kind has yet.
pub fn free_name(project: &Project, kind: Kind, stem: &str) -> String {
    let rivals: &[Kind] = match kind {
        Kind::Prefab => &[Kind::Prefab, Kind::Tile, Kind::Section],
        Kind::Tile => &[Kind::Tile, Kind::Prefab],
        _ => &[kind],
    };
    loftworks_assets::words::free_name(stem, |name| {
        rivals.iter().any(|rival| project.catalogue().has(&rival.named(name)))
    })
}

/// One row, in the narrowest panel.
pub fn buttons(ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        cx.pictured_button(ui, Command::New, "New", |button| button.min_size([0.0, 28.0].into()));
        for command in [Command::Duplicate, Command::Rename, Command::Delete] {
            cx.icon_button(ui, command);
        }
    });
}

/// What the right button offers for an entry, wherever it is pictured or listed.
pub fn context_menu(response: &Response, cx: &mut WorkspaceContext<'_>, subject: &Subject) {
    if !cx.is_read_only {
        response.context_menu(|ui| menu_choices(ui, cx, subject));
    }
}

pub fn menu_choices(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject) {
    ui.spacing_mut().item_spacing.y = 1.0;
    if cx.menu_choice(ui, Some(Icon::SquarePen), &format!("Edit {subject}")) {
        cx.ask(EditorAction::Reveal(subject.clone(), None));
    }
    if subject.kind == Kind::Section
        && cx.menu_choice(ui, Command::ShowGenerate.entry().icon, Command::ShowInMap.entry().label)
    {
        cx.ask(EditorAction::ShowInMap(subject.name.clone()));
    }
    ui.separator();
    let is_chosen = |ui: &mut Ui, command: Command| cx.menu_choice(ui, command.entry().icon, command.entry().label);
    let [duplicates, renames, deletes] =
        [Command::Duplicate, Command::Rename, Command::Delete].map(|command| is_chosen(ui, command));
    if duplicates {
        cx.open(duplicate(subject, cx.project));
    } else if renames {
        cx.open(rename_from_afar(subject));
    } else if deletes {
        cx.open(delete(vec![subject.clone()], cx.project));
    }
}

/// The line of a map's menu that leads to the tile of a part.
pub fn edit_tile_choice(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: Option<&Tile>) {
    if let Some(tile) = tile.and_then(|tile| cx.catalogue().tile(&tile.name).ok())
        && cx.menu_choice(ui, Command::ShowTiles.entry().icon, &format!("Edit tile {}", tile.name))
    {
        cx.ask(EditorAction::Reveal(Kind::Tile.named(&tile.name), None));
    }
}

/// Makes an edit, and then goes to the entry that it made.
pub fn then_reveal(edit: Edit, subject: Subject) -> Vec<EditorAction> {
    vec![EditorAction::Edit(edit, None), EditorAction::Reveal(subject, None)]
}

pub fn create(kind: Kind, project: &Project) -> Dialog {
    let name = free_name(project, kind, &format!("new_{}", kind.noun().replace(' ', "_")));
    let dialog = Dialog::new(format!("New {}", kind.noun()), NAMING).field(Wanted::Name, &name);
    match kind {
        Kind::Tile => create_tile(dialog),
        Kind::Family => super::families::create(project, None),
        Kind::Entity => declarations::new_kind(project, true),
        Kind::Property => declarations::new_property(None, project),
        Kind::Section => section_beside("", project),
        Kind::Prefab => {
            let mut blank = Section::new("", [3, 3]);
            blank.prefab = Some(PrefabKind::Loose);
            create_section(dialog, blank, "In cells")
        }
        _ => dialog.answer("Add", move |name| {
            let subject = kind.named(name);
            vec![EditorAction::EditUnlessItBreaks(Edit::Create(subject.clone())), EditorAction::Reveal(subject, None)]
        }),
    }
}

/// A new section, on the ground of the location that another is in.
pub fn section_beside(other: &str, project: &Project) -> Dialog {
    let dialog =
        Dialog::new("New section", NAMING).field(Wanted::Name, &free_name(project, Kind::Section, "new_section"));
    let mut blank = Section::new("", [10, 10]);
    blank.ground = project.catalogue().ground_beside(other).map(str::to_owned);
    create_section(dialog, blank, "In cells; a location needs multiples of its module")
}

/// A new location, with one section in its table.
pub fn location_with(section: &str, project: &Project) -> Dialog {
    let suggestion = free_name(project, Kind::Location, "new_location");
    let sections = [section.to_owned()];
    let project = project.detached();
    Dialog::new("New location", NAMING).field(Wanted::Name, &suggestion).answer("Add", move |name| {
        let subject = Kind::Location.named(name);
        let create = Edit::Create(subject.clone());
        let mut project = project.detached();
        match project.apply(&create, None).and_then(|_| project.plan_added_sections(name, &sections, true)) {
            Ok(add) => then_reveal(Edit::Many(format!("add {subject}"), vec![create, add]), subject),
            Err(error) => vec![EditorAction::Refuse(error.to_string())],
        }
    })
}

fn create_tile(dialog: Dialog) -> Dialog {
    let chosen = Rc::new(Cell::new((TileTemplate::Floor, [122, 150, 84])));
    let shared = Rc::clone(&chosen);
    let body = move |ui: &mut Ui, _: &mut WorkspaceContext<'_>| {
        let (mut template, mut colour) = shared.get();
        theme::row(ui, "Start as", "Its shape, art and flags, all of which can be changed", |ui| {
            let names: Vec<String> = TileTemplate::ALL.iter().map(|(_, name)| theme::words(name)).collect();
            let options = TileTemplate::ALL.iter().zip(&names).map(|(&(template, _), name)| (template, name.as_str()));
            theme::choose(ui, &mut template, &options.collect::<Vec<_>>())
        });
        theme::row(ui, "Colour", "", |ui| theme::swatches(ui, &mut colour));
        shared.set((template, colour));
    };
    dialog.body(body).answer("Add", move |name| {
        let (template, colour) = chosen.get();
        then_reveal(Edit::NewTile { name: name.into(), template, colour }, Kind::Tile.named(name))
    })
}

fn create_section(dialog: Dialog, blank: Section, size_help: &'static str) -> Dialog {
    let chosen = Rc::new(Cell::new(blank.size));
    let shared = Rc::clone(&chosen);
    let body = move |ui: &mut Ui, _: &mut WorkspaceContext<'_>| {
        let mut size = shared.get();
        theme::row(ui, "Size", size_help, |ui| size_field(ui, &mut size));
        shared.set(size);
    };
    dialog.body(body).answer("Add", move |name| {
        let mut section = blank.clone();
        section.name = name.into();
        section.size = chosen.get();
        let subject = Subject::of_section(&section);
        then_reveal(Edit::AddSection(Box::new(section)), subject)
    })
}

pub fn duplicate(subject: &Subject, project: &Project) -> Dialog {
    let subject = subject.clone();
    Dialog::new(format!("Duplicate {subject}"), NAMING)
        .field(Wanted::Name, &free_name(project, subject.kind, &subject.name))
        .answer("Duplicate", move |name| {
            then_reveal(Edit::Duplicate { subject: subject.clone(), name: name.into() }, subject.kind.named(name))
        })
}

pub fn rename(subject: &Subject) -> Dialog {
    let old = subject.clone();
    rename_dialog(subject).answer("Rename", move |name| {
        then_reveal(Edit::Rename { subject: old.clone(), name: name.into() }, old.kind.named(name))
    })
}

/// The same for an entry that is not on show, and is not to be.
pub fn rename_from_afar(subject: &Subject) -> Dialog {
    let old = subject.clone();
    rename_dialog(subject).answer("Rename", move |name| {
        vec![EditorAction::Edit(Edit::Rename { subject: old.clone(), name: name.into() }, None)]
    })
}

fn rename_dialog(subject: &Subject) -> Dialog {
    Dialog::new(format!("Rename {subject}"), "Everything that uses it follows, and saved maps and battles still open.")
        .field(Wanted::Name, &subject.name)
}

pub fn delete(subjects: Vec<Subject>, project: &Project) -> Dialog {
    if let [only @ Subject { kind: Kind::Property, name }] = &subjects[..] {
        return declarations::confirmation(
            &format!("Delete {only}?"),
            project.plan_removal(&Declaration::Property(name.clone())),
        );
    }
    let users: BTreeSet<Subject> =
        subjects.iter().flat_map(|subject| project.users(subject)).filter(|user| !subjects.contains(user)).collect();
    let what = match subjects.as_slice() {
        [only] => only.to_string(),
        many => theme::counted(many.len(), many.first().map_or("entry", |first| first.kind.noun())),
    };
    let explanation = match users.len() {
        0 => "Nothing else uses it. Undo brings it back.".to_owned(),
        _ => format!(
            "Used by {}. They keep the name, and Problems lists them until it is back or replaced.",
            theme::listed(&users)
        ),
    };
    let edit = Edit::Many(format!("delete {what}"), subjects.into_iter().map(Edit::Delete).collect());
    Dialog::new(format!("Delete {what}?"), explanation)
        .answer("Delete", move |_| vec![EditorAction::Edit(edit.clone(), None)])
}

/// Names that lead to their entries.
pub fn links(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subjects: &[Subject]) {
    const SHOWN: usize = 12;
    let row = egui::vec2(ui.available_width(), 16.0);
    ui.allocate_ui_with_layout(row, egui::Layout::left_to_right(egui::Align::Center).with_main_wrap(true), |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(14.0, 1.0);
        for subject in subjects.iter().take(SHOWN) {
            let link = egui::Label::new(egui::RichText::new(theme::words(&subject.name)).small().color(theme::FRIEND))
                .extend()
                .sense(egui::Sense::click());
            if ui
                .add(link)
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .on_hover_text(theme::spaced(&format!("Go to {subject}")))
                .clicked()
            {
                cx.ask(EditorAction::Reveal(subject.clone(), None));
            }
        }
        if subjects.len() > SHOWN {
            theme::note(ui, format!("and {} more", subjects.len() - SHOWN));
        }
    });
}

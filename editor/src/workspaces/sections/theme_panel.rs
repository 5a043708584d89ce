//! The panel that gives a section its themes, previews each, and edits the one on show.

use std::collections::BTreeSet;

use egui::{Button, Label, RichText, Ui};
use loftworks_assets::{Catalogue, Edit, Gesture, Input, Kind, Subject, Value, Vocabulary};
use loftworks_mapgen::{Section, Theme};

use super::Sections;
use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::dialog::{Dialog, Wanted};
use crate::theme;
use crate::widgets::{entries, form, picker};
use crate::workspaces::used_by;

/// The theme with no swaps that a section gets with its first, so that it still comes out as it is drawn.
const AS_DRAWN: &str = "as_drawn";
const FIRST_COLOUR: &str = "#4878b0";

impl Sections {
    pub(super) fn theme_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section) {
        let subject = Subject::of_section(section);
        ui.add_space(6.0);
        theme::note(ui, format!("A theme swaps tiles or paints. Each copy of this {} draws one.", subject.kind.noun()));
        form::show(ui, cx, std::slice::from_ref(&subject), |field| field.key == "themes");
        ui.horizontal(|ui| {
            if ui.button("New theme…").clicked() {
                cx.open(new_theme_dialog(section, cx));
            }
            cx.button(ui, Command::Shuffle);
        });

        theme::heading(ui, "Preview");
        let own = section.themes.iter().filter(|name| *name != AS_DRAWN);
        let other = self.preview.theme.iter().filter(|name| *name == AS_DRAWN || !section.themes.contains(name));
        let mut options = vec![(None, "As drawn")];
        options.extend(own.chain(other).map(|name| (Some(name.as_str()), name.as_str())));
        let chosen = theme::choice(ui, self.preview.theme.as_deref(), &options).map(|name| name.map(str::to_owned));
        let any = picker::entry(ui, cx, Kind::Theme, "Preview any theme", "Any theme");
        if let Some(name) = chosen.or(any.map(Some)) {
            self.preview.theme = name;
        }

        if let Some((name, swaps)) =
            self.preview.theme.as_ref().and_then(|name| cx.catalogue().kit().themes.get_key_value(name))
        {
            ui.push_id(name, |ui| theme_editor(ui, cx, &Kind::Theme.named(name), swaps, section));
        }
    }
}

fn new_theme_dialog(section: &Section, cx: &WorkspaceContext<'_>) -> Dialog {
    let subject = Subject::of_section(section);
    let mut themes = section.themes.clone();
    let mut edits = Vec::new();
    if themes.is_empty() {
        themes.push(AS_DRAWN.to_owned());
        if !cx.catalogue().has(&Kind::Theme.named(AS_DRAWN)) {
            edits.push(Edit::Create(Kind::Theme.named(AS_DRAWN)));
        }
    }
    Dialog::new("New theme", format!("It joins the themes of {}, and any other can use it too.", section.name))
        .field(Wanted::Name, &entries::free_name(cx.project, Kind::Theme, "new_theme"))
        .answer("Add", move |name| {
            let with_new: Vec<&str> = themes.iter().map(String::as_str).chain([name]).collect();
            let own = [Edit::Create(Kind::Theme.named(name)), Edit::set(subject.clone(), "themes", with_new)];
            entries::then_reveal(
                Edit::Many(format!("add theme {name}"), [&edits[..], &own].concat()),
                Kind::Theme.named(name),
            )
        })
}

fn theme_editor(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, swaps: &Theme, section: &Section) {
    let catalogue = cx.catalogue();
    theme::heading(ui, "Theme");
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            if theme::named(ui.button("Delete"), "Delete the theme").clicked() {
                cx.open(entries::delete(vec![subject.clone()], cx.project));
            }
            if theme::named(ui.button("Rename"), "Rename the theme").clicked() {
                cx.open(entries::rename(subject));
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(Label::new(RichText::new(theme::words(&subject.name)).size(16.0)).truncate());
            });
        });
    });
    for (old, new) in written_swaps(cx, subject, "families") {
        family_row(ui, cx, subject, old, new);
    }
    for (old, new) in written_swaps(cx, subject, "swap") {
        tile_row(ui, cx, subject, old, new);
    }
    for (old, new) in written_swaps(cx, subject, "paints") {
        paint_row(ui, cx, subject, old, new);
    }

    ui.horizontal_wrapped(|ui| {
        let kit = catalogue.kit();
        let families = || {
            let tiles = tiles_in(section, catalogue);
            let used = kit.families.iter().filter(|(_, family)| family.tiles.values().any(|tile| tiles.contains(tile)));
            used.map(|(name, _)| name.clone()).collect()
        };
        let button =
            picker::button(ui, "Swap a family", "Swap a family").on_hover_text("A building's style, or a ground");
        if let Some(old) = picker::among(&button, cx, Input::Name(Kind::Family), families) {
            set_swap(cx, subject, ["families", &old], Some(&old), None);
        }
        let unswapped =
            || tiles_in(section, catalogue).into_iter().filter(|tile| !swaps.tiles.contains_key(tile)).collect();
        let button = picker::button(ui, "Swap a tile", "Swap a tile");
        if let Some(old) = picker::among(&button, cx, Input::Name(Kind::Tile), unswapped) {
            set_swap(cx, subject, ["swap", &old], Some(&old), None);
        }
        let button = picker::button(ui, "Swap a paint", "Swap a paint");
        if let Some(old) =
            picker::among(&button, cx, Input::Word(Vocabulary::Paint), || paints_in(section, swaps, catalogue))
        {
            set_swap(cx, subject, ["paints", &old], Some(FIRST_COLOUR), None);
        }
    });
    used_by(ui, cx, subject, "Nothing yet. Add it to the themes above.");
}

/// As the file has them, with any that have a problem.
fn written_swaps<'a>(cx: &WorkspaceContext<'a>, subject: &Subject, key: &str) -> Vec<(&'a str, &'a str)> {
    let table = cx.project.form_value(subject).and_then(|row| row.get(key)).and_then(Value::as_table);
    table.into_iter().flatten().filter_map(|(old, new)| Some((old.as_str(), new.as_str()?))).collect()
}

/// Those of its prefabs too.
fn tiles_in(section: &Section, catalogue: &Catalogue) -> BTreeSet<String> {
    let kit = catalogue.kit();
    let prefabs = kit.prefabs_within(section);
    let names = prefabs.iter().flat_map(|prefab| kit.own_tile_names(prefab)).chain(kit.own_tile_names(section));
    names.map(|name| kit.unpainted(&name).to_owned()).collect()
}

/// Those that are not swapped yet, with the ones that cover most tiles first.
fn paints_in(section: &Section, swaps: &Theme, catalogue: &Catalogue) -> Vec<String> {
    let tiles = tiles_in(section, catalogue);
    let swapped = tiles.iter().map(|tile| swaps.tiles.get(tile).unwrap_or(tile));
    let uses: Vec<&String> = swapped.filter_map(|tile| catalogue.kit().paints.get(tile)).flatten().collect();
    let distinct: BTreeSet<&String> = uses.iter().copied().filter(|paint| !swaps.paints.contains_key(*paint)).collect();
    let mut paints: Vec<String> = distinct.into_iter().cloned().collect();
    paints.sort_by_cached_key(|paint| std::cmp::Reverse(uses.iter().filter(|used| **used == paint).count()));
    paints
}

fn set_swap(
    cx: &mut WorkspaceContext<'_>,
    subject: &Subject,
    path: [&str; 2],
    new: Option<&str>,
    gesture: Option<Gesture>,
) {
    let edit =
        Edit::Set { subject: subject.clone(), path: path.map(str::to_owned).into(), value: new.map(Value::from) };
    cx.ask(EditorAction::Edit(Edit::Many(format!("change theme {}", subject.name), vec![edit]), gesture));
}

/// What is swapped, an arrow, `new` and a button that drops the swap.
fn swap_row(ui: &mut Ui, old: &str, new: impl FnOnce(&mut Ui)) -> bool {
    let line = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let left = egui::Layout::left_to_right(egui::Align::Center);
        ui.allocate_ui_with_layout([98.0, 24.0].into(), left, |ui| {
            ui.set_width(98.0);
            ui.add(Label::new(RichText::new(old).small()).truncate());
        });
        theme::note(ui, "→");
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let label = format!("Drop the swap of {old}");
            let is_dropped = theme::named(ui.add(Button::new("×").frame_when_inactive(false)), &label).clicked();
            ui.with_layout(left, new);
            is_dropped
        })
        .inner
    };
    ui.push_id(old, |ui| ui.horizontal(line).inner).inner
}

/// It offers the families that have the main role of the old one.
fn family_row(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, old: &str, new: &str) {
    let kit = cx.catalogue().kit();
    let has = |role: &&str| kit.families.get(old).is_some_and(|family| family.tile(role).is_some());
    let role = ["wall", "roof_flat", "ground", "line"].into_iter().find(has).unwrap_or("floor");
    let is_dropped = swap_row(ui, old, |ui| {
        let button = picker::button(ui, &format!("Family for {old}"), new);
        if let Some(family) =
            picker::among(&button, cx, Input::Name(Kind::Family), || kit.families_with(role).cloned().collect())
        {
            set_swap(cx, subject, ["families", old], Some(&family), None);
        }
    });
    if is_dropped {
        set_swap(cx, subject, ["families", old], None, None);
    }
}

fn tile_row(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, old: &str, new: &str) {
    let catalogue = cx.catalogue();
    let slot = catalogue.tile(old).ok().map(|tile| tile.slot);
    let is_dropped = swap_row(ui, old, |ui| {
        let fits = |name: &&String| !catalogue.is_piece(name) || catalogue.is_piece(old);
        let in_slot = |name: &&String| catalogue.tile(name).is_ok_and(|tile| slot.is_none_or(|slot| tile.slot == slot));
        let tiles = || catalogue.tiles().filter(fits).filter(in_slot).cloned().collect();
        let button = picker::button(ui, &format!("Tile for {old}"), new);
        if let Some(tile) = picker::among(&button, cx, Input::Name(Kind::Tile), tiles) {
            set_swap(cx, subject, ["swap", old], Some(&tile), None);
        }
    });
    if is_dropped {
        set_swap(cx, subject, ["swap", old], None, None);
    }
}

fn paint_row(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, old: &str, new: &str) {
    let is_dropped = swap_row(ui, old, |ui| {
        let mut colour = cx.catalogue().paint_colour(new).unwrap_or_default();
        ui.spacing_mut().interact_size.x = 24.0;
        let swatch = theme::named(ui.color_edit_button_srgb(&mut colour), &format!("Colour for {old}"));
        if swatch.changed() {
            let [red, green, blue] = colour;
            let pressed_at = ui.input(|input| input.pointer.press_start_time().map(f64::to_bits));
            let gesture = Gesture(swatch.id.with(pressed_at).value());
            set_swap(cx, subject, ["paints", old], Some(&format!("#{red:02x}{green:02x}{blue:02x}")), Some(gesture));
        }
        let button = picker::button(ui, &format!("Paint for {old}"), new);
        if let Some(paint) = picker::list(&button, cx, Input::Word(Vocabulary::Paint), subject) {
            set_swap(cx, subject, ["paints", old], Some(&paint), None);
        }
    });
    if is_dropped {
        set_swap(cx, subject, ["paints", old], None, None);
    }
}

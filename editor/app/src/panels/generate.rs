//! The generator's form, and what came of it.

use egui::{Button, DragValue, Key, Slider, TextEdit, Ui};
use loftworks_mapgen::{Failure, Rejection, Verdict};
use loftworks_voxel::{MarkerKind, Size};

use crate::action::{Action, Desk};
use crate::command::Command;
use crate::theme::{self, counted, sentence};
use crate::viewport::marker_colour;

pub fn generate(ui: &mut Ui, desk: &mut Desk<'_>) {
    let generation = &desk.session.generation;
    form(ui, desk);
    ui.horizontal(|ui| {
        desk.custom_button(ui, Command::Generate, theme::primary("Generate"));
        desk.button(ui, Command::NewSeed);
        if generation.is_busy() && ui.button("Stop").clicked() {
            desk.ask(Action::CancelGeneration);
        }
    });
    let Some(report) = &generation.report else { return };
    ui.add_space(4.0);
    match &report.outcome {
        Ok(rejections) => success(ui, desk, rejections),
        Err(failure) => self::failure(ui, failure),
    }
    pins(ui, desk);

    if !report.steps.is_empty() {
        theme::heading(ui, "Solver");
        let mut step = generation.replay.unwrap_or(report.steps.len());
        ui.spacing_mut().slider_width = 150.0;
        if ui.add(Slider::new(&mut step, 0..=report.steps.len()).text("Step")).changed() {
            desk.ask(Action::Replay((step < report.steps.len()).then_some(step)));
        }
        theme::note(ui, "Drag back to watch the sections being fitted.");
    }
    theme::heading(ui, "Keep it");
    ui.horizontal_wrapped(|ui| {
        [Command::SaveMap, Command::SavePicture, Command::Bake].into_iter().for_each(|command| desk.button(ui, command))
    });
}

fn form(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (catalogue, before) = (desk.session.catalogue(), &desk.session.generation.form);
    let (mut form, mut is_complete) = (before.clone(), false);
    theme::heading(ui, "Mission");
    if let Some(location) = theme::drop_down(ui, "Location", &form.location, catalogue.locations()) {
        (form.location, form.size, is_complete) = (location, None, true);
    }
    let generator = catalogue.location(&form.location).ok();
    let location = generator.as_ref().map(|generator| generator.location());
    location
        .iter()
        .filter(|location| !location.description.is_empty())
        .for_each(|location| theme::note(ui, &location.description));

    ui.horizontal(|ui| {
        let label = ui.label("Seed");
        let field = ui
            .add(TextEdit::singleline(&mut form.seed).desired_width(ui.available_width()).margin([6, 4]))
            .labelled_by(label.id);
        is_complete |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    });
    if let Some(location) = location {
        let report = desk.session.generation.report.as_ref().filter(|report| report.generator.name() == form.location);
        let shown = form.size.or(report.map(|report| report.size)).unwrap_or(location.size);
        let mut size = shown;
        ui.horizontal(|ui| {
            for (side, name) in size.iter_mut().zip(["Width", "Depth"]) {
                let label = ui.label(name);
                let field = ui
                    .add(
                        DragValue::new(side)
                            .range(location.module..=Size::MAX_SIDE)
                            .speed(0.5)
                            .update_while_editing(false),
                    )
                    .labelled_by(label.id);
                is_complete |= field.drag_stopped() || field.lost_focus();
                *side = ((*side + location.module / 2) / location.module).min(Size::MAX_SIDE / location.module)
                    * location.module;
            }
        });
        form.size = form.size.filter(|_| size == shown).or((size != shown).then_some(size));
    }
    if form != *before {
        desk.ask(Action::SetForm(form));
    }
    if is_complete {
        desk.ask(Action::Run(Command::Generate));
    }
}

fn success(ui: &mut Ui, desk: &Desk<'_>, rejections: &[Rejection]) {
    let Some(map) = desk.session.map() else { return };
    theme::card(ui, theme::CONTROL, |ui| {
        ui.label(format!("{} cells, {}", map.size(), counted(map.layout.len(), "section")));
        for (kind, noun) in [
            (MarkerKind::Landing, "landing place"),
            (MarkerKind::Spawn, "enemy spawn"),
            (MarkerKind::Objective, "objective"),
        ] {
            let count = map.markers.iter().filter(|marker| marker.kind == kind).count();
            if count > 0 {
                ui.colored_label(marker_colour(kind), counted(count, noun));
            }
        }
        if let Some(last) = rejections.last() {
            theme::note(
                ui,
                format!("{} thrown away first, the last because {last}.", counted(rejections.len(), "attempt")),
            );
        }
    });
}

fn failure(ui: &mut Ui, failure: &Failure) {
    theme::card(ui, theme::BAD, |ui| {
        let verdict = match failure.verdict {
            Verdict::Impossible => "Impossible at this size, on any seed",
            _ => "Gave up on this seed",
        };
        ui.colored_label(theme::BAD, verdict);
        failure.at.iter().for_each(|[x, y]| theme::note(ui, format!("Stuck at cell {x},{y}, marked on the map.")));
        failure.conflicts.iter().for_each(|conflict| drop(ui.label(sentence(conflict) + ".")));
        failure.remedy().into_iter().for_each(|remedy| drop(ui.colored_label(theme::GOOD, sentence(remedy) + ".")));
    });
}

fn pins(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (pins, picked) = (&desk.session.generation.pins, desk.session.picked_section());
    theme::heading(ui, "Pins");
    theme::note(ui, "Pinned sections stay put when the rest is rerolled.");
    for pin in pins {
        ui.label(format!("{} at {},{}", pin.section, pin.at[0], pin.at[1]));
    }
    ui.horizontal_wrapped(|ui| {
        let label = picked.map_or("Pin section".into(), |picked| {
            format!("{} {}", if pins.contains(picked) { "Unpin" } else { "Pin" }, picked.section)
        });
        desk.custom_button(ui, Command::Pin, Button::new(label));
        if !pins.is_empty() && ui.button("Unpin all").clicked() {
            desk.ask(Action::ClearPins);
        }
    });
}

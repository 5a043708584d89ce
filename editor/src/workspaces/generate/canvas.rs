//! The generated map, with its markers, entities, pins and where a failure points.

use std::collections::HashMap;

use egui::{Button, Panel, Slider, Ui};
use loftworks_assets::Kind;
use loftworks_mapgen::{Remedy, SolverStep};
use loftworks_render::Tint;
use loftworks_voxel::{Cell, Place, Placement, Slot};

use super::{Generate, shown_map};
use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{Layer, LayerSet, MapPainter, PICKED, anchor, marker_colour};
use crate::widgets::entries;

impl Generate {
    pub(super) fn canvas(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let report = match &self.report {
            Some(Ok(report)) => report,
            Some(Err(_))
                if cx.catalogue().written_location(&self.asked.location).is_ok_and(|one| one.table.is_empty()) =>
            {
                let advice = "A location's table lists the sections that its maps are made of.";
                return theme::empty_state(ui, "This location has no sections yet", advice, |ui| {
                    if ui.add(theme::primary("Add sections…")).clicked() {
                        cx.open(super::section_chooser::dialog(&self.asked.location));
                    }
                });
            }
            Some(Err(error)) => {
                return theme::empty_state(ui, "This location cannot make maps yet", error, |ui| {
                    cx.button(ui, Command::ToggleProblems)
                });
            }
            None => return theme::empty_state(ui, "", "", |_| {}),
        };
        let Some(map) = shown_map(&self.replay, report) else {
            return theme::empty_state(ui, "No map", "The panel on the right says why.", |_| {});
        };
        let frame = self.viewport.open(ui, cx, map, true);
        let mut hidden = LayerSet::default();
        hidden.set(Layer::Entities, self.study.is_some());
        self.viewport.hide(&hidden);
        self.viewport.show_entities(&frame, map, cx);
        let entity = frame.pointer.and_then(|position| self.viewport.entities.entity_at(position, |_| true));
        if frame.response.clicked() || frame.response.secondary_clicked() {
            self.picked = entity.map(|index| map.entities()[index].at.at(Slot::Floor)).or(frame.hovered);
        }
        self.viewport.highlight(self.picked.map(|place| (place, PICKED)));
        let markers = if self.viewport.view.markers { &map.markers[..] } else { &[] };
        let floors: HashMap<Place, Tint> = markers
            .iter()
            .map(|marker| (marker.cell.at(Slot::Floor), Tint::new(theme::channels(marker_colour(marker.kind)), 150)))
            .collect();
        if let Some(study) = &mut self.study {
            study.update(map, &mut self.viewport);
        }
        let study = self.study.as_ref();
        self.viewport.show_lines(&frame, study.map_or(&[], |study| &study.lines));
        self.viewport.paint(&frame, map, Vec::new(), &|place| {
            study.and_then(|study| study.tint(place)).or(floors.get(&place).copied())
        });

        for marker in markers.iter().filter(|marker| marker.cell.z <= self.viewport.view.top_level) {
            if let Some(facing) = marker.facing {
                frame.map_painter.facing(anchor(map, marker.cell), facing, marker_colour(marker.kind));
            }
        }
        match study {
            Some(study) => study.paint_marks(&frame.map_painter, map),
            None => self.viewport.entities.paint(&frame.map_painter, map, &[], entity, Vec::new()),
        }
        self.paint_sections(&frame.map_painter);
        // The report opens with the same click, which gives the canvas another id.
        egui::Popup::context_menu(&frame.response).id(egui::Id::unique("map menu")).show(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            entries::edit_tile_choice(ui, cx, self.picked.and_then(|place| map.tile(place)));
            if let Some(Placement { section, .. }) = self.picked_section()
                && cx.menu_choice(ui, Command::ShowSections.entry().icon, &format!("Edit section {section}"))
            {
                cx.ask(EditorAction::Reveal(Kind::Section.named(section), None));
            }
            ui.separator();
            for command in [Command::Pin, Command::NewSeed, Command::TestFire, Command::Fight] {
                cx.menu_item(ui, command, command.entry().label);
            }
        });
        match (entity, frame.hovered) {
            (Some(index), _) => frame.name_entity(map, &map.entities()[index]),
            (None, Some(_)) => frame.name_hovered(map),
            (None, None) => frame
                .map_painter
                .footnote("Drag to pan, and scroll to zoom. Click a part to edit its tile or pin its section."),
        }
    }

    fn paint_sections(&self, map_painter: &MapPainter) {
        let Some(report) = self.made() else { return };
        let plot =
            |[x, y]: [i32; 2], extent, colour, label: &str| map_painter.plot(Cell::new(x, y, 0), extent, colour, label);
        let outline = |placement: &Placement, colour, label: &str| {
            if let Some(extent) = report.generator.extent(placement) {
                map_painter.plot(Cell::new(placement.at[0], placement.at[1], placement.level), extent, colour, label);
            }
        };
        if let Some(picked) = self.picked_section().filter(|picked| self.asked.pin_of(picked).is_none()) {
            outline(picked, theme::TEXT, &theme::words(&picked.section));
        }
        let layout = report.map.iter().flat_map(|map| &map.layout);
        for (index, pin) in self.asked.pins.iter().enumerate() {
            let pin = layout.clone().find(|laid| self.asked.pin_of(laid) == Some(index)).unwrap_or(pin);
            outline(pin, theme::ACCENT, &format!("{} (pinned)", theme::words(&pin.section)));
        }
        if report.outcome.is_err() || self.replay.is_some() {
            plot([0, 0], report.size, theme::FAINT, "");
        }
        match self.replay.as_ref().and_then(|replay| report.steps.get(replay.steps.checked_sub(1)?)) {
            Some(SolverStep::Laid(laid)) => {
                outline(laid, theme::GOOD, &format!("lays {}", loftworks_sim::words(&laid.section)))
            }
            Some(SolverStep::Lifted(lifted)) => {
                outline(lifted, theme::BAD, &format!("takes back {}", loftworks_sim::words(&lifted.section)))
            }
            Some(_) => map_painter.banner("Starts again", theme::BAD),
            None => {}
        }
        if self.replay.is_none()
            && let Err(failure) = &report.outcome
            && let Some(at) = failure.at
        {
            match failure.remedies().first() {
                Some(Remedy::OpenSection { section, .. }) => plot(at, [1, 1], theme::BAD, &theme::words(section)),
                _ => {
                    let module = report.generator.location().module;
                    plot(at.map(|cell| cell / module * module), [module; 2], theme::BAD, "stuck here");
                }
            }
        }
    }

    pub(super) fn solver_bar(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(report) = self.made().filter(|report| report.map.is_some()) else { return };
        let mut shown = self.steps_shown();
        let steps = report.steps.len();
        let rejections = report.outcome.as_ref().ok().filter(|rejections| !rejections.is_empty());
        let plan = report.plan.as_ref().map(|plan| format!("{}  ·  ", theme::words(plan))).unwrap_or_default();
        let size = format!("{plan}{} × {} cells", report.size[0], report.size[1]);
        let bar = |ui: &mut Ui| {
            theme::note(ui, "Solver");
            cx.custom_button(ui, Command::StepBack, Button::new("◂"));
            cx.custom_button(ui, Command::StepOn, Button::new("▸"));
            ui.spacing_mut().slider_width = (ui.available_width() - 480.0).clamp(60.0, 320.0);
            let is_moved =
                theme::named(ui.add(Slider::new(&mut shown, 0..=steps).show_value(false)), "Solver step").changed();
            theme::note(ui, format!("step {shown} of {steps}"));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                theme::note(ui, size);
                if !report.warnings.is_empty() {
                    let count = format!("{}  ·", theme::counted(report.warnings.len(), "warning"));
                    let warnings: Vec<String> = report.warnings.iter().map(theme::message).collect();
                    ui.label(egui::RichText::new(count).small().color(theme::ACCENT))
                        .on_hover_text(warnings.join("\n"));
                }
                if let Some(rejections) = rejections {
                    let text =
                        egui::RichText::new(format!("{} thrown away  ·", theme::counted(rejections.len(), "attempt")))
                            .small()
                            .weak();
                    ui.label(text).on_hover_text(theme::message(theme::listed(rejections)));
                }
            });
            is_moved
        };
        if Panel::bottom("solver")
            .frame(theme::padded().fill(theme::CARD))
            .show(ui, |ui| ui.horizontal(bar).inner)
            .inner
        {
            self.replay_to(shown, cx);
        }
    }
}

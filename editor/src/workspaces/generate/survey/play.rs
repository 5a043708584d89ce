//! What a survey's battles say: the figures beside the last run's, the findings, and where units fell.

use egui::{Button, Grid, Image, Label, RichText, TextureHandle, Ui, Vec2};
use loftworks_assets::survey::{Figures, Finding};
use loftworks_mapgen::Aims;

use super::Destination;
use crate::theme;

/// The least width of a finding's card.
const CARD: f32 = 300.0;

pub fn measures(ui: &mut Ui, figures: &Figures, last: Option<&Figures>, aims: Aims) {
    theme::heading(ui, &format!("{} of {}", theme::counted(figures.battles, "battle"), theme::words(&figures.mission)));
    let verdicts = figures.verdicts(aims);
    Grid::new("measures").spacing([16.0, 2.0]).min_row_height(20.0).show(ui, |ui| {
        for (measure, now) in &figures.measures {
            ui.label(measure.to_string());
            ui.label(RichText::new(now.written(measure.is_share())).strong())
                .on_hover_text("The true figure lies within this margin 19 times in 20");
            match last.and_then(|last| last.measures.get(measure)) {
                Some(&last) if now.differs_from(last) => {
                    ui.colored_label(theme::ACCENT, format!("changed from {}", last.written(measure.is_share())));
                }
                Some(last) => theme::note(ui, format!("was {}", last.written(measure.is_share()))),
                None => theme::note(ui, ""),
            }
            if let Some(verdict) = verdicts.iter().find(|verdict| verdict.measure == *measure) {
                let (word, colour) = if verdict.is_met { ("meets", theme::GOOD) } else { ("misses", theme::BAD) };
                ui.colored_label(colour, format!("{word} {}", verdict.written_aim()))
                    .on_hover_text(verdict.to_string());
            }
            ui.end_row();
        }
    });
}

pub fn findings(ui: &mut Ui, findings: &[Finding], pictures: &[TextureHandle], opened: &mut Option<Destination>) {
    theme::heading(ui, "Findings");
    theme::note(
        ui,
        if findings.is_empty() {
            "None. A fault is listed only if a second set of seeds shows it too, and more seeds find smaller ones."
        } else {
            "Each held on fresh seeds too. A click goes to the place."
        },
    );
    let count = ((ui.available_width() / CARD) as usize).max(1);
    for (findings, pictures) in findings.chunks(count).zip(pictures.chunks(count)) {
        ui.columns(count, |columns| {
            for (ui, (finding, picture)) in columns.iter_mut().zip(findings.iter().zip(pictures)) {
                ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                    let image = Image::new(picture)
                        .fit_to_exact_size(Vec2::new(ui.available_width(), f32::INFINITY))
                        .corner_radius(4);
                    let text = theme::sentence(&finding.text);
                    let button = theme::named(ui.add(Button::image(image).frame(false)), &format!("Go to: {text}"));
                    if button
                        .on_hover_cursor(egui::CursorIcon::PointingHand)
                        .on_hover_text(format!("Open seed {} there", finding.seed))
                        .clicked()
                    {
                        *opened = Some(Destination { seed: finding.seed, cell: Some(finding.cell) });
                    }
                    ui.add(Label::new(text).wrap());
                    theme::note(ui, finding.advice);
                });
            }
        });
        ui.add_space(6.0);
    }
}

pub fn heat(ui: &mut Ui, heat: &[(String, TextureHandle)]) {
    if heat.is_empty() {
        return;
    }
    theme::heading(ui, "Where units fell");
    for row in heat.chunks(3) {
        ui.columns(3, |columns| {
            for (ui, (caption, texture)) in columns.iter_mut().zip(row) {
                ui.vertical_centered(|ui| {
                    ui.add_sized(
                        [ui.available_width(), 150.0],
                        Image::new(texture).fit_to_exact_size(Vec2::new(ui.available_width(), 150.0)),
                    );
                    theme::note(ui, caption);
                });
            }
        });
    }
}

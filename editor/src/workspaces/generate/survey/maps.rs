//! What a survey says of the maps themselves. A click on any figure opens the seed behind it.

use egui::{Button, Grid, Rect, RichText, Sense, Ui, Vec2};
use loftworks_assets::survey::{Figures, SectionFigures};
use loftworks_mapgen::{Range, Share, Survey};
use loftworks_voxel::Seed;

use crate::theme;

const BAR: Vec2 = Vec2::new(110.0, 12.0);

pub fn headline(ui: &mut Ui, survey: &Survey) {
    let made = survey.seeds - survey.failed.len() as u64;
    ui.add_space(4.0);
    ui.heading(format!(
        "{made} of {} seeds gave a map, in {}",
        survey.seeds,
        theme::counted(survey.distinct_layouts, "different layout")
    ));
}

pub fn ranges(ui: &mut Ui, survey: &Survey, opened: &mut Option<Seed>) {
    theme::heading(ui, "The maps, from least to most");
    Grid::new("ranges").show(ui, |ui| {
        let measures = [
            ("Ground with cover, %", &survey.cover_density),
            ("Usual sight line, cells", &survey.usual_sight_line),
            ("Walk between the sides, cells", &survey.walking_distance),
            ("Off the commonest level, %", &survey.off_level),
        ];
        for (name, range) in measures {
            if let Some(range) = range {
                spread(ui, name, range, opened);
            }
        }
    });
    let shares = [
        (survey.fronts_facing, "of fronts face as they are asked to"),
        (survey.commonest_lines, "of maps have the commonest run of lines"),
    ];
    for (share, what) in shares.into_iter().filter_map(|(share, what)| Some((share?, what))) {
        theme::note(ui, format!("{share:.0}% {what}"));
    }
    if !survey.failed.is_empty() {
        theme::heading(ui, "Seeds with no map");
        ui.horizontal_wrapped(|ui| {
            for failed in survey.failed.iter().take(40) {
                link(ui, &failed.seed.to_string(), Some(failed.seed), opened);
            }
        });
    }
}

pub fn making(ui: &mut Ui, survey: &Survey) {
    if !survey.plans.is_empty() {
        theme::heading(ui, "Plans");
        for (plan, count) in &survey.plans {
            ui.label(format!("{count} × {}", theme::words(plan)));
        }
    }
    if !survey.rejections.is_empty() {
        theme::heading(ui, "Attempts thrown away");
        for (cause, count) in &survey.rejections {
            ui.label(format!("{count} × {cause}"));
        }
    }
}

pub fn sections(
    ui: &mut Ui,
    shares: &[Share],
    figures: Option<&Figures>,
    last: Option<&Figures>,
    opened: &mut Option<Seed>,
) {
    theme::heading(ui, "Sections");
    let most = shares.iter().map(|share| share.actual).fold(1.0, f64::max) * 1.25;
    ui.spacing_mut().button_padding = Vec2::new(2.0, 0.0);
    ui.spacing_mut().interact_size.y = 18.0;
    Grid::new("shares").striped(true).spacing([12.0, 2.0]).show(ui, |ui| {
        let battle_titles = if figures.is_some() { &["Down for each", "Points to attackers"][..] } else { &[] };
        for title in ["", "Share, with a mark at its weight", "On maps"]
            .iter()
            .chain(battle_titles)
            .chain(&["Beside its weight"])
        {
            theme::note(ui, *title);
        }
        ui.end_row();
        for share in shares {
            link(ui, &theme::words(&share.section), share.seed, opened);
            let (rect, response) = bar(ui, share.actual / most, theme::ACCENT);
            tick(ui, rect, (share.weight / most).min(1.0));
            if response
                .on_hover_text(format!(
                    "{:.1}% of the sections laid, with {:.1}% of the weight",
                    share.actual, share.weight
                ))
                .clicked()
            {
                *opened = share.seed;
            }
            theme::note(ui, format!("{:.0}%", share.maps));
            if let Some(figures) = figures {
                battle_cells(ui, figures.section(&share.section), last.and_then(|last| last.section(&share.section)));
            }
            theme::note(ui, theme::message(share.cause.as_deref().unwrap_or_default()));
            ui.end_row();
        }
    });
}

/// What chance could explain is faint.
fn battle_cells(ui: &mut Ui, now: Option<&SectionFigures>, last: Option<&SectionFigures>) {
    let deaths = now.map(|now| now.deaths_per_placement);
    let written = deaths.map(|deaths| deaths.written(false)).unwrap_or_default();
    match last.map(|last| last.deaths_per_placement).filter(|&last| deaths.is_some_and(|now| now.differs_from(last))) {
        Some(last) => {
            ui.label(RichText::new(format!("{written}, was {:.1}", last.value)).small().color(theme::ACCENT));
        }
        None => theme::note(ui, written),
    }
    let colour = if now.is_some_and(SectionFigures::has_real_effect) { theme::ACCENT } else { theme::FAINT };
    let effect = now.map(SectionFigures::written_effect).filter(|effect| !effect.is_empty());
    ui.label(RichText::new(effect.as_deref().unwrap_or("too few maps differ")).small().color(colour)).on_hover_text(
        "What one more of it adds to the attackers' percentage. It is bright if that is more than chance",
    );
}

fn link(ui: &mut Ui, text: &str, seed: Option<Seed>, opened: &mut Option<Seed>) {
    let button = Button::new(RichText::new(text).color(if seed.is_some() { theme::FRIEND } else { theme::BAD }))
        .frame_when_inactive(false);
    if ui
        .add(button)
        .on_hover_text(seed.map_or("It never appeared".into(), |seed| format!("Open seed {seed}")))
        .clicked()
    {
        *opened = seed;
    }
}

fn bar(ui: &mut Ui, share: f64, colour: egui::Color32) -> (Rect, egui::Response) {
    let (rect, response) = ui.allocate_exact_size(BAR, Sense::click());
    theme::gauge(ui.painter(), rect, share as f32, colour);
    (rect, response)
}

fn tick(ui: &Ui, rect: Rect, share: f64) {
    ui.painter().vline(rect.lerp_inside([share as f32, 0.0]).x, rect.y_range().expand(2.0), (2.0, theme::TEXT));
}

fn spread(ui: &mut Ui, name: &str, Range { min, mean, max, .. }: &Range, opened: &mut Option<Seed>) {
    ui.label(name);
    link(ui, &format!("{:.1}", min.value), Some(min.seed), opened);
    let (rect, response) = bar(ui, 1.0, theme::CONTROL);
    tick(ui, rect, (mean - min.value) / (max.value - min.value).max(f64::EPSILON));
    response.on_hover_text(format!("The mean is {mean:.1}"));
    link(ui, &format!("{:.1}", max.value), Some(max.seed), opened);
    ui.end_row();
}

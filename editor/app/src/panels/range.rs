//! The range: the test shot's settings, its result, weapons and overlays.

use egui::Ui;
use loftworks_voxel::{Cell, Event, LineOfFire, Map, Stance, Weapon};

use crate::action::{Action, Desk};
use crate::command::Command;
use crate::overlay::Overlay;
use crate::range::{Aim, Setup, Tool};
use crate::theme::{self, counted};

const EVENTS_LISTED: usize = 3;

pub fn range(ui: &mut Ui, desk: &mut Desk<'_>) {
    let session = desk.session;
    let Some(map) = session.map() else { return theme::note(ui, "Generate a map to shoot at first.") };
    let mut setup = session.range.clone();
    theme::heading(ui, "A click places the");
    setup.tool = theme::choice(
        ui,
        setup.tool,
        &[(Tool::Shooter, "Shooter"), (Tool::Target, "Target"), (Tool::Pick, "Pick only")],
    )
    .unwrap_or(setup.tool);
    ui.horizontal(|ui| {
        for (stance, label) in
            [(&mut setup.shooter_stance, "Shooter kneels"), (&mut setup.target_stance, "Target kneels")]
        {
            let mut kneels = *stance == Stance::Kneeling;
            ui.checkbox(&mut kneels, label);
            *stance = if kneels { Stance::Kneeling } else { Stance::Standing };
        }
    });
    setup.aim =
        theme::choice(ui, setup.aim, &[(Aim::Head, "Aim at head"), (Aim::Chest, "Aim at chest")]).unwrap_or(setup.aim);
    ui.horizontal(|ui| {
        desk.button(ui, Command::LowerLine);
        desk.button(ui, Command::RaiseLine);
        if setup.lift != 0 {
            theme::note(ui, format!("{:+} voxel{}", setup.lift, if setup.lift.abs() == 1 { "" } else { "s" }));
        }
    });

    theme::heading(ui, "Line of fire");
    result(ui, desk, map, &setup);

    theme::heading(ui, "Live fire");
    setup.weapon =
        theme::drop_down(ui, "Weapon", &setup.weapon, session.catalogue().names(loftworks_assets::Kind::Weapon))
            .unwrap_or(setup.weapon);
    session.catalogue().weapon(&setup.weapon).into_iter().for_each(|weapon| theme::note(ui, summary(weapon)));
    ui.horizontal(|ui| {
        desk.custom_button(ui, Command::Fire, theme::primary("Fire"));
        desk.button(ui, Command::Restore);
    });
    session.volley.iter().for_each(|volley| log(ui, map, &volley.events));

    theme::heading(ui, "Overlay");
    theme::choice(ui, session.overlay, &Overlay::ALL)
        .into_iter()
        .for_each(|overlay| desk.ask(Action::SetOverlay(overlay)));
    theme::note(ui, &session.findings.caption);
    if setup != session.range {
        desk.queue.insert(0, Action::SetRange(setup));
    }
}

fn result(ui: &mut Ui, desk: &mut Desk<'_>, map: &Map, setup: &Setup) {
    let Some([from, to]) = setup.line(map) else {
        let next = if setup.shooter.is_none() {
            "Click the map where the shooter stands."
        } else {
            "Click the ground for a target unit, or a wall or object to aim at it."
        };
        return theme::card(ui, theme::CONTROL, |ui| drop(ui.label(next)));
    };
    let (hit, length) = (map.trace(from, to), from.distance(to) as f64 / f64::from(Cell::UNITS.x));
    theme::card(ui, if hit.is_some() { theme::BAD } else { theme::GOOD }, |ui| {
        if let Some(hit) = hit {
            let voxel = hit.voxel.local();
            ui.colored_label(theme::BAD, format!("Stopped by {}", hit.tile.name));
            ui.label(format!("Voxel {},{},{} of cell {}, {}", voxel.x, voxel.y, voxel.z, hit.cell, hit.slot));
            theme::note(ui, format!("After {:.1} of {length:.1} cells", hit.t * length));
            if ui.button("Edit this tile").clicked() {
                desk.ask(Action::Pick(Some(hit.place())));
            }
        } else {
            ui.colored_label(theme::GOOD, "Clear shot");
            theme::note(ui, format!("{length:.1} cells"));
        }
        let units = setup.shooter(map).zip(setup.target_unit(map));
        units.into_iter().for_each(|(shooter, target)| {
            theme::note(
                ui,
                match map.line_of_fire(shooter, target) {
                    LineOfFire::Clear(exposure) => {
                        format!("They see each other; {}% of the target is exposed.", exposure.percent())
                    }
                    LineOfFire::SeenButNoShot(_) => "They see each other, but there is no shot.".into(),
                    _ => "They cannot see each other.".into(),
                },
            );
        });
    });
}

fn summary(weapon: &Weapon) -> String {
    let rounds = format!("{} of power {}", counted(weapon.rounds.into(), "round"), weapon.power);
    let blast = weapon
        .blast
        .map(|blast| format!("; blast {} over {}", blast.power, counted(blast.radius.into(), "cell")))
        .unwrap_or_default();
    format!("{}, range {}{blast}", if weapon.thrown { "Thrown" } else { &rounds }, weapon.range)
}

fn log(ui: &mut Ui, map: &Map, events: &[Event]) {
    let count = |test: fn(&Event) -> bool| events.iter().filter(|event| test(event)).count();
    let damaged = count(|event| matches!(event, Event::Damaged { .. }));
    let destroyed = count(|event| matches!(event, Event::Destroyed { .. }));
    let fell = count(|event| matches!(event, Event::Fell { .. }));
    theme::card(ui, theme::CONTROL, |ui| {
        ui.label(format!("{damaged} damaged, {destroyed} destroyed, {fell} fell"));
        let harm: u32 =
            events.iter().map(|event| if let Event::Hurt { amount, .. } = event { *amount } else { 0 }).sum();
        if harm > 0 {
            ui.colored_label(theme::BAD, format!("The target took {harm} damage"));
        }
        let on_parts = events.iter().filter(|event| matches!(event, Event::Damaged { .. } | Event::Destroyed { .. }));
        on_parts.take(EVENTS_LISTED).for_each(|event| theme::note(ui, event.describe(map.tiles())));
    });
}

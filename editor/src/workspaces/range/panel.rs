//! The panels beside the range: how the shot is set up, and what comes of it.

use std::collections::BTreeMap;

use egui::{Button, Image, Label, RichText, Ui};
use glam::{IVec2, IVec3};
use loftworks_assets::{Edit, Kind, Stage};
use loftworks_voxel::{Cell, Event, Hit, Map, Place, Stance, TileId, Tileset};

use super::overlay::RangeOverlay;
use super::shot::{ShotAnalysis, TRIALS};
use super::{ClickMode, Range, shown_map, tile_in_words};
use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::{entries, picker};
use crate::workspaces::Workspace;

const STANCES: [(Stance, &str); 2] = [(Stance::Standing, "Standing"), (Stance::Kneeling, "Kneeling")];
const EVENTS_SHOWN: usize = 6;

impl Range {
    pub(super) fn shot_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        self.stage_row(ui, cx);
        theme::heading(ui, "Shot");
        theme::row(ui, "A click", "Units can also be dragged, and the right button picks a part", |ui| {
            theme::choose(
                ui,
                &mut self.click_mode,
                &[(ClickMode::Shooter, "Shooter"), (ClickMode::Target, "Target"), (ClickMode::Pick, "Pick")],
            )
        });
        theme::row(ui, "Shooter is", "", |ui| theme::choose(ui, &mut self.shot.shooter_stance, &STANCES));
        theme::row(ui, "Target is", "", |ui| theme::choose(ui, &mut self.shot.target_stance, &STANCES));
        theme::row(ui, "Aim at", "", |ui| {
            theme::choose(ui, &mut self.shot.aims_at_chest, &[(false, "Head"), (true, "Chest")])
        });
        theme::row(ui, "Line", "Moves both ends by a voxel", |ui| {
            cx.custom_button(ui, Command::LowerLine, Button::new("Lower"));
            cx.custom_button(ui, Command::RaiseLine, Button::new("Raise"));
            if self.shot.lift != 0 {
                ui.label(format!("{:+}", self.shot.lift));
            }
        });
        theme::row(ui, "Weapon", "", |ui| self.weapon_picker(ui, cx));
        ui.horizontal(|ui| {
            cx.custom_button(ui, Command::Fire, theme::primary("Fire").min_size([84.0, 0.0].into()));
            cx.button(ui, Command::Restore);
            cx.button(ui, Command::SaveShot);
        });
        self.aftermath(ui);
        theme::heading(ui, "Overlay");
        theme::choose(ui, &mut self.overlay, &RangeOverlay::ALL);
        if let Some(result) = &self.overlay_result {
            theme::note(ui, &result.caption);
        }
        saved_shots(ui, cx);
    }

    fn weapon_picker(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        if self.shot.weapon.is_empty() {
            if ui.button("Add the standard rules").clicked() {
                cx.edit(Edit::AddStandardRules);
            }
            return;
        }
        if let Some(weapon) = picker::entry(ui, cx, Kind::Weapon, "Weapon", &self.shot.weapon) {
            self.shot.weapon = weapon;
        }
        if ui.button("Edit").clicked() {
            cx.ask(EditorAction::Reveal(Kind::Weapon.named(&self.shot.weapon), None));
        }
    }

    fn stage_row(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "On the range");
        let name = match self.shared_map.as_ref().and_then(|shared_map| shared_map.stage.as_ref()) {
            Some(Stage::Tile(name) | Stage::Section(name) | Stage::Prefab(name)) => theme::words(name),
            Some(Stage::Location(name, seed, _)) => format!("{}, seed {seed}", theme::words(name)),
            _ => "A map".into(),
        };
        ui.add(Label::new(RichText::new(name).size(16.0)).truncate());
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 6.0;
            let tile = picker::entry(ui, cx, Kind::Tile, "Tile to fire at", "Tile").map(Stage::Tile);
            let prefab = picker::entry(ui, cx, Kind::Prefab, "Prefab to fire at", "Prefab").map(Stage::Prefab);
            let section = picker::entry(ui, cx, Kind::Section, "Section to fire at", "Section").map(Stage::Section);
            let seed =
                self.offered.as_ref().and_then(|map| map.origin.as_ref()).map(|origin| origin.seed).unwrap_or_default();
            let map = picker::entry(ui, cx, Kind::Location, "Location to fire at", "Map")
                .map(|name| Stage::Location(name, seed, None));
            if let Some(stage) = tile.or(prefab).or(section).or(map) {
                cx.ask(EditorAction::TestFire(stage));
            }
        });
    }

    fn aftermath(&self, ui: &mut Ui) {
        let Some(volley) = &self.volley else { return };
        let Some(map) = self.map() else { return };
        let destroyed = volley.events.iter().filter(|event| matches!(event, Event::Destroyed { .. })).count();
        let fell = volley.events.iter().filter(|event| matches!(event, Event::Fell { .. })).count();
        theme::card(ui, theme::ACCENT, |ui| {
            ui.label(format!("{} destroyed, {fell} fell", theme::counted(destroyed, "part")));
            let effects =
                volley.events.iter().filter(|event| !matches!(event, Event::Shot { .. } | Event::Thrown { .. }));
            for event in effects.take(EVENTS_SHOWN) {
                theme::note(ui, theme::sentence(event_in_words(event, map.tiles())));
                if let Event::Damaged { place, .. } = *event
                    && let Some((group, part)) = map.group_at(place).zip(map.part(place))
                    && let Some(health) = group.health
                {
                    let left = health.saturating_sub(part.damage);
                    let name = loftworks_sim::words(&group.name);
                    theme::note(ui, format!("The whole {name} has {left} of {health} health left"));
                }
            }
        });
    }

    pub(super) fn result_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Line of fire");
        let Some(map) = shown_map(&self.scratch, &self.shared_map) else { return };
        let Some([from, to]) = self.shot.line(map, false) else {
            return theme::note(
                ui,
                "Place a shooter and a target to see what stops the shot. The right button picks a part to edit.",
            );
        };
        theme::note_if(ui, self.game_voxels.is_some(), "As OpenXcom traces it, through its own voxels.");
        let hit = self.obstacle(map, [from, to]).and_then(|(place, point)| Some((place, point, map.tile(place)?)));
        theme::card(ui, if hit.is_some() { theme::BAD } else { theme::GOOD }, |ui| {
            // Of one height, so that the shape below stays under the pointer when an edit changes the result.
            ui.set_height(72.0);
            let Some((place, point, tile)) = hit else {
                ui.colored_label(theme::GOOD, "Clear");
                let cells = from.distance(to) as f64 / f64::from(Cell::UNITS.x);
                return theme::note(ui, format!("Nothing is in the way for {cells:.1} cells."));
            };
            let headline = format!("Stopped by {}", tile_in_words(&tile.name));
            ui.add(Label::new(RichText::new(headline).color(theme::BAD)).truncate());
            let shape_hit = map.trace(from, to).filter(|_| self.game_voxels.is_none());
            let own = shape_hit.map_or(
                (point.vector() - place.cell.corner().vector()) / Cell::ART_VOXEL / IVec3::new(1, 1, 2),
                |hit| voxel_of_shape(map, hit),
            );
            theme::note(ui, format!("Cell {}, {}; its voxel {},{},{}", place.cell, place.slot, own.x, own.y, own.z));
            ui.horizontal(|ui| {
                if shape_hit.is_some() && ui.button("Edit its shape").clicked() {
                    self.picked = Some(place);
                }
                // A repainted or blended tile is edited as the one that it is made from.
                if let Ok(source) = cx.catalogue().tile(&tile.name)
                    && ui.button("Go to its tile").clicked()
                {
                    cx.ask(EditorAction::Reveal(Kind::Tile.named(&source.name), None));
                }
            });
        });
        let Some(analysis) = &self.analysis else { return };
        let view = ui.add(Image::new(&analysis.shooter_view).corner_radius(4).max_width(ui.available_width()));
        for stroke in [(3.0, theme::BACKDROP), (1.5, theme::TEXT)] {
            ui.painter().circle_stroke(view.rect.center(), 5.0, stroke);
        }
        view.on_hover_text("What the shooter sees");
        if !analysis.trials.is_empty() {
            ui.checkbox(&mut self.shows_spread, "Show the spread of 1,000 shots");
            ui.add(Label::new(RichText::new(spread_summary(analysis, map)).small().weak()).truncate());
        }
    }
}

fn saved_shots(ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
    let saved: Vec<_> = cx.catalogue().names(Kind::Shot).map(|name| Kind::Shot.named(name)).collect();
    if !saved.is_empty() {
        theme::heading(ui, "Saved shots");
    }
    for shot in saved {
        ui.horizontal(|ui| {
            let delete = theme::named(ui.add(Button::new("×").frame_when_inactive(false)), &format!("Delete {shot}"));
            if delete.on_hover_text("Delete it").clicked() {
                cx.edit(Edit::Delete(shot.clone()));
            }
            entries::links(ui, cx, &[shot]);
        });
    }
}

/// [`Event::describe`] writes tiles and places as the command line takes them. This writes them to be read.
fn event_in_words(event: &Event, tiles: &Tileset) -> String {
    let name = |id: TileId| tiles.get(id).map_or_else(|| "a part".to_owned(), |tile| tile_in_words(&tile.name));
    let part_at = |id: TileId, place: Place| format!("{} (cell {}, {})", name(id), place.cell, place.slot);
    match *event {
        Event::Damaged { place, tile, amount } => format!("{} took {amount} damage", part_at(tile, place)),
        Event::Destroyed { place, tile, into: Some(into) } => format!("{} became {}", part_at(tile, place), name(into)),
        Event::Destroyed { place, tile, into: None } => format!("{} was destroyed", part_at(tile, place)),
        Event::Fell { wave, place, ref part, .. } => format!("{} fell in wave {wave}", part_at(part.tile, place)),
        Event::Rubble { place, tile } => format!("{} was left", part_at(tile, place)),
        _ => event.describe(tiles),
    }
}

/// The voxel that was hit, as it lies in the tile's shape before the part is turned.
fn voxel_of_shape(map: &Map, hit: Hit<'_>) -> IVec3 {
    match map.part(hit.place()) {
        Some(part) => part.orient.inverse().square(hit.voxel.local(), IVec2::splat(4)),
        None => hit.voxel.local(),
    }
}

fn spread_summary(analysis: &ShotAnalysis, map: &Map) -> String {
    let mut stops: BTreeMap<&str, usize> = BTreeMap::new();
    for tile in analysis.trials.iter().filter_map(|trial| map.tile(trial.obstacle?)) {
        *stops.entry(&tile.name).or_default() += 1;
    }
    let percent = |count: usize| count as f32 * 100.0 / TRIALS as f32;
    let hits = analysis.trials.iter().filter(|trial| trial.hits).count();
    let mut summary = format!("{:.0}% hit", percent(hits));
    if let Some((tile, count)) = stops.into_iter().max_by_key(|&(_, count)| count) {
        summary += &format!("; {} stops {:.0}%", tile_in_words(tile), percent(count));
    }
    summary
}

//! A family's page: a scene made of it, its members, and its material.

use egui::{Button, Panel, Rect, TextureHandle, Ui, Vec2};
use loftworks_assets::{Edit, Kind, Subject, Value};

use super::canvas::stage;
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::widgets::library::card;
use crate::widgets::{entries, form};
use crate::{textures, theme};

#[derive(Default)]
pub struct FamilyPage {
    /// With the family, the revision and the zoom that it is of.
    sample: Option<((String, u64, u8), Option<TextureHandle>)>,
}

impl FamilyPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, family: &str) {
        Panel::bottom("members").frame(theme::padded()).show(ui, |ui| members(ui, cx, family));
        stage(ui, "Change the material on the right, or click a member to change that alone", |ui, area| {
            let zoom = (area.size() / Vec2::new(200.0, 170.0)).min_elem().clamp(1.0, 4.0) as u8;
            let key = (family.to_owned(), cx.revision, zoom);
            if self.sample.as_ref().is_none_or(|(own, _)| *own != key) {
                let picture = textures::family_sample(cx.catalogue(), family, zoom);
                self.sample = Some((key, picture.map(|picture| textures::texture(cx.egui, &picture))));
            }
            if let Some((_, Some(picture))) = &self.sample {
                theme::paint_fitted(ui, picture, area);
            }
        });
    }
}

fn members(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, family: &str) {
    let catalogue = cx.catalogue();
    let mut members = catalogue.members(family);
    let count = members.len();
    members.retain(|(_, tile)| !catalogue.is_piece(tile));
    theme::heading(
        ui,
        &format!("{}, and {} stages and pieces", theme::counted(members.len(), "member"), count - members.len()),
    );
    let height = members.iter().map(|(_, tile)| card::height(tile)).fold(90.0, f32::max);
    egui::ScrollArea::horizontal().id_salt("members").show(ui, |ui| {
        let (area, _) =
            ui.allocate_exact_size(Vec2::new(88.0 * members.len() as f32, height + 8.0), egui::Sense::hover());
        for (index, (_, tile)) in members.into_iter().enumerate() {
            let rect = Rect::from_min_size(area.min + Vec2::X * 88.0 * index as f32, Vec2::new(84.0, height));
            let tile = Kind::Tile.named(tile);
            if ui.is_rect_visible(rect) && card::show(ui, cx, rect, &tile, false, None).is_some() {
                cx.ask(EditorAction::Reveal(tile, None));
            }
        }
    });
}

/// Its own fields, but for those of the sets that it does not make, with its main paint's among them.
pub fn fields(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, family: &Subject) {
    let subjects = std::slice::from_ref(family);
    let keys = cx.project.value(family);
    let makes =
        |set: &str| keys.and_then(|keys| keys.get("makes")?.as_array()).is_some_and(|sets| sets.contains(&set.into()));
    form::show(ui, cx, subjects, |field| field.group.is_empty());
    let paint = keys.and_then(|keys| keys.get("paint")).and_then(Value::as_str).map(|name| Kind::Paint.named(name));
    if let Some(paint) = paint.filter(|paint| cx.catalogue().has(paint)) {
        theme::heading(ui, "Its paint");
        super::paint::fields(ui, cx, &paint);
    }
    let members = cx.catalogue().kit().families.get(&family.name);
    let has = |role: &str| members.is_some_and(|members| members.tile(role).is_some());
    let is_built = makes("walls") || makes("floors") || makes("roofs");
    let is_used = |key: &str| match key {
        "door" => makes("walls") || makes("floors"),
        "shutters" | "inside" | "plinth" | "posts" => makes("walls"),
        "floor" => makes("floors"),
        "ridge" => makes("roofs"),
        "growth" | "rock" => makes("ground"),
        _ => true,
    };
    for (group, is_shown) in [
        ("Walls, floors and roofs", is_built),
        ("As a style of building", has("wall")),
        ("Ground", has("ground")),
        ("Members", true),
    ] {
        if is_shown {
            theme::heading(ui, group);
            form::show(ui, cx, subjects, |field| field.group == group && is_used(field.key));
        }
    }
}

/// Says where a tile gets its fields from, and offers to take back each one in which it differs.
pub fn membership(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: &Subject) {
    let membership = cx.catalogue().membership(&tile.name);
    if membership.family.is_none() && membership.overrides.is_empty() {
        return;
    }
    theme::card(ui, theme::FRIEND, |ui| {
        if let Some((family, role)) = membership.family {
            theme::note(ui, format!("It is the {} of the family", role.replace('_', " ")));
            entries::links(ui, cx, &[Kind::Family.named(family)]);
        }
        if membership.overrides.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(3.0);
            theme::aside(ui, "Its own:");
            for (key, inherited) in membership.overrides {
                let chip =
                    Button::new(format!("{} ×", key.replace('_', " "))).small().wrap_mode(egui::TextWrapMode::Extend);
                if theme::named(ui.add(chip), &format!("Inherit {key}")).on_hover_text("Inherit it again").clicked() {
                    cx.edit(Edit::Set { subject: tile.clone(), path: vec![key.clone()], value: inherited.cloned() });
                }
            }
        });
    });
}

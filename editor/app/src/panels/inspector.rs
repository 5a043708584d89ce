//! The picked part's tile: its shape, flags, support and destruction chain.

use std::sync::Arc;

use egui::{Button, Color32, DragValue, Image, RichText, Slider, TextureHandle, Ui, Vec2};
use loftworks_assets::{Art, Edit, Gesture, Kind, Sprite, Value};
use loftworks_render::Looks;
use loftworks_voxel::{Orient, Shape, Tile};

use super::shape_grid::ShapeGrid;
use crate::action::{Action, Desk};
use crate::theme::{self, counted};
use crate::viewport::sprite_texture;

type TileField = (&'static str, Option<Value>);

const STAGES_SHOWN: usize = 10;
const DEFAULT_HEALTH: u32 = 50;

#[derive(Default)]
pub struct Inspector {
    grid: ShapeGrid,
    /// The art of the shape last shown.
    blocks: Option<(Shape, [u8; 3], Arc<Art>)>,
    /// Pictures drawn this frame and last frame; the rest are let go.
    pictures: [Vec<(Arc<Art>, TextureHandle)>; 2],
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        self.pictures = [Vec::new(), std::mem::take(&mut self.pictures[0])];
        let catalogue = desk.session.catalogue();
        theme::heading(ui, "Tile");
        let Some(name) = &desk.session.inspected else {
            return theme::note(
                ui,
                "Click any floor, wall or object on the map to edit its line-of-fire shape and how it is held up. In the range, right-click.",
            );
        };
        let (Ok(tile), Ok(shape_name)) = (catalogue.tile(name), catalogue.shape_name(name)) else {
            return drop(ui.colored_label(
                theme::BAD,
                format!("The project has no tile `{name}`. Its parts keep their places until it returns."),
            ));
        };
        ui.heading(name);
        self.portrait(ui, desk, tile);
        self.shape(ui, desk, tile, shape_name);
        support(ui, desk, tile);
        self.damage(ui, desk, tile);
    }

    fn picture(&mut self, ui: &Ui, art: &Arc<Art>, zoom: f32) -> Image<'static> {
        let known = self
            .pictures
            .iter()
            .flatten()
            .find(|(known, _)| Arc::ptr_eq(known, art))
            .map(|(_, texture)| texture.clone());
        let texture = known.unwrap_or_else(|| sprite_texture(ui.ctx(), art.sprite(Orient::IDENTITY, 6)));
        self.pictures[0].push((Arc::clone(art), texture.clone()));
        Image::new((texture.id(), Vec2::from(Sprite::SIZE.as_vec2().to_array()) * zoom))
    }

    fn portrait(&mut self, ui: &mut Ui, desk: &Desk<'_>, tile: &Tile) {
        let colour = Looks::shape_colour(tile);
        let kept = self.blocks.take().filter(|blocks| (blocks.0, blocks.1) == (tile.shape, colour));
        let blocks = Arc::clone(
            &self
                .blocks
                .insert(kept.unwrap_or_else(|| (tile.shape, colour, Arc::new(Art::from_shape(tile.shape, colour)))))
                .2,
        );
        theme::card(ui, theme::CONTROL, |ui| {
            ui.horizontal(|ui| {
                ui.add_space(20.0);
                ui.add(
                    self.picture(ui, desk.session.catalogue().art(&tile.name).unwrap_or(&blocks), 3.0)
                        .alt_text("Its art"),
                );
                ui.add_space(14.0);
                ui.add(self.picture(ui, &blocks, 3.0).alt_text("Its shape"));
            });
        });
        if let Some((place, part)) =
            desk.session.picked.and_then(|place| Some((place, desk.session.map()?.part(place)?)))
        {
            let damage = if part.damage > 0 { format!(", {} damage taken", part.damage) } else { String::new() };
            theme::note(ui, format!("Picked at cell {}, {}{damage}", place.cell, place.slot));
        }
    }

    fn shape(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, tile: &Tile, name: &str) {
        let (session, catalogue) = (desk.session, desk.session.catalogue());
        theme::heading(ui, "Line-of-fire shape");
        theme::drop_down(ui, "Shape", name, catalogue.shapes())
            .into_iter()
            .for_each(|shape| set(desk, tile, ("shape", Some(shape.into())), None));

        // The shot's voxel is on the map, and the grid shows the tile unturned.
        let struck = session.map().and_then(|map| {
            let [from, to] = session.range.line(map)?;
            let hit = map.trace(from, to).filter(|hit| hit.tile.name == tile.name)?;
            Some(map.part(hit.place())?.orient.inverse().square(hit.voxel.local(), glam::IVec2::splat(4)))
        });
        let [red, green, blue] = Looks::shape_colour(tile);
        if let Some((shape, gesture)) = self.grid.show(ui, tile.shape, Color32::from_rgb(red, green, blue), struck) {
            desk.ask(Action::Edit(Edit::Shape { name: name.to_owned(), shape }, Some(gesture)));
        }
        theme::note(ui, "Seen from above, north up. Click or drag to paint.");

        let others: Vec<&str> =
            catalogue.shape_users(name).filter(|user| **user != tile.name).map(String::as_str).collect();
        if !others.is_empty() {
            ui.horizontal(|ui| {
                if ui.button("Make unique").on_hover_text("Give this tile its own copy of the shape").clicked() {
                    desk.ask(Action::Edit(Edit::OwnShape { tile: tile.name.clone(), shape: tile.shape }, None));
                }
                ui.label(
                    RichText::new(format!("Shared with {}", counted(others.len(), "other tile")))
                        .small()
                        .color(theme::ACCENT),
                )
                .on_hover_text(others.join(", "));
            });
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            flag(
                ui,
                desk,
                tile,
                (tile.see_through, |on: bool| ("see_through", Some(on.into()))),
                "See-through",
                "Stops shots but not sight, as glass does",
            );
            flag(
                ui,
                desk,
                tile,
                (tile.foliage, |on: bool| ("foliage", Some(on.into()))),
                "Foliage",
                "Stops sight but not shots",
            );
            flag(
                ui,
                desk,
                tile,
                (tile.opening, |on: bool| ("opening", Some(on.into()))),
                "Opening",
                "Its gaps are meant, so they are not leaks",
            );
        });
    }

    fn damage(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, tile: &Tile) {
        let catalogue = desk.session.catalogue();
        theme::heading(ui, "Destruction");
        ui.horizontal(|ui| {
            let breakable = |on: bool| ("health", on.then_some(DEFAULT_HEALTH.into()));
            flag(
                ui,
                desk,
                tile,
                (tile.health.is_some(), breakable),
                "Breakable",
                "Without health a tile is invulnerable",
            );
            if let Some(mut health) = tile.health {
                let label = ui.label("Health");
                let response = ui
                    .add(
                        DragValue::new(&mut health)
                            .range(1..=100_000)
                            .clamp_existing_to_range(false)
                            .update_while_editing(false),
                    )
                    .labelled_by(label.id);
                if response.changed() {
                    set(desk, tile, ("health", Some(health.into())), drag_gesture(ui));
                }
            }
        });
        let next = |stage: &&Tile| catalogue.tile(stage.destroyed.as_ref()?).ok().filter(|next| next.name != tile.name);
        let stages: Vec<&Tile> = std::iter::successors(Some(tile), next).skip(1).take(STAGES_SHOWN).collect();
        match (tile.health, stages.is_empty()) {
            (None, _) => return,
            (_, true) => return theme::note(ui, "Nothing is left when it is destroyed."),
            _ => theme::note(ui, "It breaks into these, in turn:"),
        }
        ui.horizontal_wrapped(|ui| {
            for stage in stages {
                let button = catalogue.art(&stage.name).map_or_else(
                    || Button::new(&stage.name),
                    |art| Button::new(self.picture(ui, art, 1.5).alt_text(&stage.name)),
                );
                if ui.add(button.fill(theme::CARD)).on_hover_text(&stage.name).clicked() {
                    desk.ask(Action::Inspect(stage.name.clone()));
                }
            }
        });
    }
}

fn support(ui: &mut Ui, desk: &mut Desk<'_>, tile: &Tile) {
    theme::heading(ui, "Support");
    ui.horizontal(|ui| {
        flag(
            ui,
            desk,
            tile,
            (tile.supportive, |on: bool| ("supportive", Some(on.into()))),
            "Supportive",
            "Carries what is on it or beside it",
        );
        flag(
            ui,
            desk,
            tile,
            (tile.anchored, |on: bool| ("anchored", Some(on.into()))),
            "Anchored",
            "Stands with no support",
        );
    });
    let mut span = tile.span;
    ui.spacing_mut().slider_width = 160.0;
    if ui
        .add(Slider::new(&mut span, 0..=Tile::MAX_SPAN).text("Span"))
        .on_hover_text("How many columns it may reach out from its support")
        .changed()
    {
        set(desk, tile, ("span", Some(span.into())), drag_gesture(ui));
    }
    if desk.session.floating > 0 {
        ui.colored_label(
            theme::BAD,
            format!("{} on this map would have no support.", counted(desk.session.floating, "part")),
        );
    }
}

/// One drag of a number is one undo step, known by when it began.
fn drag_gesture(ui: &Ui) -> Option<Gesture> {
    ui.input(|input| input.pointer.press_start_time()).map(|time| Gesture(!time.to_bits()))
}

fn flag(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    tile: &Tile,
    (mut value, field): (bool, impl Fn(bool) -> TileField),
    label: &str,
    tooltip: &str,
) {
    if ui.checkbox(&mut value, label).on_hover_text(tooltip).changed() {
        set(desk, tile, field(value), None);
    }
}

fn set(desk: &mut Desk<'_>, tile: &Tile, field: TileField, gesture: Option<Gesture>) {
    desk.ask(Action::Edit(
        Edit::Set { subject: Kind::Tile.named(&tile.name), path: vec![field.0.into()], value: field.1 },
        gesture,
    ));
}

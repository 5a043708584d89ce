//! The map in the middle of the window, and what the pointer does on it.

mod chunks;
mod effects;
mod marks;
mod view;

use egui::{
    Align2, ColorImage, FontId, Key, PointerButton, Pos2, Response, Sense, TextureFilter, TextureHandle,
    TextureOptions, Ui, WidgetInfo,
};
use glam::Vec2;
use loftworks_assets::Sprite;
use loftworks_render::{Scene, Tint};
use loftworks_voxel::{Cell, Map, Place, Voxel};

pub use marks::marker_colour;
pub use view::{Lens, View};

use self::chunks::Chunks;
use self::effects::Effects;
use self::marks::Marks;
use crate::action::{Action, Desk};
use crate::range::{Setup, Target, Tool};
use crate::session::Workspace;
use crate::theme;

const PICKED: Tint = Tint { colour: [255, 225, 140], strength: 120 };
/// Points a second.
const KEY_PAN_SPEED: f32 = 900.0;
/// How far a touchpad scrolls for one step of zoom, in points.
const SCROLL_PER_ZOOM: f32 = 40.0;
const SPRITE_FILTER: TextureOptions = TextureOptions {
    minification: TextureFilter::Linear,
    mipmap_mode: Some(TextureFilter::Linear),
    ..TextureOptions::NEAREST
};

pub fn sprite_texture(context: &egui::Context, sprite: &Sprite) -> TextureHandle {
    let size = sprite.size().to_array().map(|side| side as usize);
    context.load_texture("sprite", ColorImage::from_rgba_premultiplied(size, &sprite.to_rgba()), SPRITE_FILTER)
}

#[derive(Default)]
pub struct Viewport {
    pub hovered: Option<Place>,
    /// How the last frame was laid out.
    pub lens: Option<Lens>,
    pixels: Vec2,
    chunks: Chunks,
    effects: Effects,
    /// The end of the test shot that is being dragged.
    held: Option<Tool>,
    /// Scrolling that has not yet come to a step of zoom.
    scrolled: f32,
}

impl Viewport {
    /// Its size in screen pixels.
    pub fn pixels(&self) -> Vec2 {
        self.pixels
    }

    /// Returns the view as this frame's panning and zooming leave it.
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) -> View {
        let (session, mut view) = (desk.session, desk.session.view);
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "The map"));
        painter.rect_filled(response.rect, 0, theme::BACKDROP);
        self.pixels = Vec2::new(response.rect.width(), response.rect.height()) * ui.pixels_per_point();
        let Some(map) = session.map() else {
            let hint = match session.catalogue().locations().next() {
                _ if session.generation.is_busy() => "Generating…",
                Some(_) => "No map yet. Choose a location and press Generate.",
                None => "This project has no locations yet.\nAdd a file to its locations folder, and it appears here.",
            };
            painter.text(response.rect.center(), Align2::CENTER_CENTER, hint, FontId::proportional(16.0), theme::FAINT);
            return view;
        };

        self.steer(ui, &response, &mut view, desk, map);
        let lens = *self.lens.insert(view.lens(response.rect, ui.pixels_per_point(), map.size()));
        let Some(mut scene) = session.scene(lens.camera) else { return view };
        let (picked, findings) = (session.picked, &session.findings);
        let tints = move |place| if Some(place) == picked { Some(PICKED) } else { findings.tint(place) };
        scene.tints = Some(&tints);
        self.chunks.paint(&painter, &scene, lens, session.revision);
        self.point(&response, desk, &scene, lens);

        let marks = Marks { painter: &painter, lens, session, map };
        match session.workspace {
            Workspace::Generate => marks.generator(),
            Workspace::Range => {
                session
                    .volley
                    .iter()
                    .for_each(|volley| self.effects.paint(&painter, lens, map, session.catalogue(), volley));
                marks.range();
            }
        }
        view
    }

    fn steer(&mut self, ui: &Ui, response: &Response, view: &mut View, desk: &Desk<'_>, map: &Map) {
        if response.drag_started() {
            let grip = ui.input(|input| input.pointer.press_origin()).zip(self.lens);
            let in_range = desk.session.workspace == Workspace::Range && response.dragged_by(PointerButton::Primary);
            self.held =
                grip.filter(|_| in_range).and_then(|(position, lens)| end_at(&desk.session.range, map, lens, position));
        }
        self.held = self.held.filter(|_| response.dragged());
        let mut movement = if self.held.is_none() { response.drag_delta() } else { egui::Vec2::ZERO };
        if ui.memory(|memory| memory.focused().is_none_or(|focused| focused == response.id)) {
            let axis = |towards, away| {
                ui.input(|input| {
                    f32::from(i8::from(input.key_down(towards)) - i8::from(input.key_down(away)))
                        * input.stable_dt.min(0.05)
                })
            };
            let keys = egui::Vec2::new(axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowUp, Key::ArrowDown))
                * KEY_PAN_SPEED;
            if keys != egui::Vec2::ZERO {
                movement += keys;
                ui.ctx().request_repaint();
            }
        }
        view.pan(Vec2::new(movement.x, movement.y) * ui.pixels_per_point(), map.size());

        let Some(pointer) = response.hover_pos() else { return };
        let notches = |event: &egui::Event| match *event {
            egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } => delta.y / SCROLL_PER_ZOOM,
            egui::Event::MouseWheel { delta, .. } => delta.y,
            _ => 0.0,
        };
        self.scrolled += ui.input(|input| input.events.iter().map(notches).sum::<f32>());
        let anchor = (pointer - response.rect.center()) * ui.pixels_per_point();
        if self.scrolled.abs() >= 1.0 {
            view.zoom_by(std::mem::take(&mut self.scrolled) as isize, Vec2::new(anchor.x, anchor.y));
            // The view bar shows the zoom, and has been drawn already.
            ui.ctx().request_repaint();
        }
    }

    fn point(&mut self, response: &Response, desk: &mut Desk<'_>, scene: &Scene<'_>, lens: Lens) {
        let position = response.interact_pointer_pos().or(response.hover_pos());
        self.hovered = position.and_then(|position| scene.pick(lens.to_pixel(position)));
        let setup = &desk.session.range;
        let tool = if desk.session.workspace == Workspace::Range { setup.tool } else { Tool::Pick };
        let clicked = response.clicked().then_some(tool).or(response.secondary_clicked().then_some(Tool::Pick));
        let moved = match (self.held.or(clicked), self.hovered.zip(position)) {
            (Some(Tool::Pick), _) => return desk.ask(Action::Pick(self.hovered)),
            (Some(Tool::Shooter), Some((place, _))) => {
                let Some(cell) = footing(scene.map, place) else { return };
                Setup {
                    shooter: Some(cell),
                    tool: if self.held.is_some() { tool } else { Tool::Target },
                    ..setup.clone()
                }
            }
            (Some(Tool::Target), Some((place, position))) => {
                Setup { target: Some(target(scene.map, lens, place, position)), ..setup.clone() }
            }
            _ => return,
        };
        if moved != *setup {
            desk.ask(Action::SetRange(moved));
        }
    }
}

/// The end of the test shot that lies under the pointer.
fn end_at(setup: &Setup, map: &Map, lens: Lens, position: Pos2) -> Option<Tool> {
    let target = setup.target_unit(map).map(|body| map.chest(body)).or(setup.line(map).map(|[_, to]| to));
    let ends = [(Tool::Target, target), (Tool::Shooter, setup.shooter(map).map(|body| map.chest(body)))];
    ends.into_iter()
        .find(|(_, end)| end.is_some_and(|end| lens.point(end).distance(position) < 8.0 + 10.0 * lens.voxel()))
        .map(|(tool, _)| tool)
}

/// Where a unit stands when put on a part: in its cell, on top of it, or on the ground below.
fn footing(map: &Map, place: Place) -> Option<Cell> {
    [place.cell, place.cell.above(), map.resting_cell(place.cell)].into_iter().find(|&cell| map.can_stand(cell))
}

/// A unit, for anything that is walked on; otherwise the part's voxel nearest to the pointer.
fn target(map: &Map, lens: Lens, place: Place, position: Pos2) -> Target {
    let is_ground = place.slot.side().is_none() && map.can_stand(place.cell);
    let spots = map.shape(place).voxels().map(|local| Voxel::in_cell(place.cell, local).centre());
    let nearest = spots.min_by(|&one, &other| {
        lens.point(one).distance_sq(position).total_cmp(&lens.point(other).distance_sq(position))
    });
    nearest.filter(|_| !is_ground).map_or(Target::Unit(map.resting_cell(place.cell)), Target::Spot)
}

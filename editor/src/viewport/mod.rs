//! A map in the middle of a workspace, which can be panned, zoomed, turned and pointed at.

mod baker;
mod bar;
mod chunks;
mod entities;
mod frame;
mod framing;
mod layers;
mod lines;
mod map_painter;
mod steering;
pub mod units;
mod view;
mod volley;

use egui::accesskit::Role;
use egui::{Key, PointerButton, Sense, Ui, WidgetInfo};
use glam::Vec2;
use loftworks_assets::Catalogue;
use loftworks_render::{Decoration, Figure, Looks, Scene, Tint};
use loftworks_voxel::{Cell, Map, Orient, Place, Size};

pub use entities::{EntityOverlay, anchor, foot_of, paint_badge, paint_icon};
pub use frame::ViewportFrame;
pub use framing::FirstView;
pub use layers::{Layer, LayerSet, Layers};
pub use lines::MapLine;
pub use map_painter::{MapPainter, marker_colour};
pub use view::{Projection, View};
pub use volley::{RoundLook, Volley};

use self::baker::Baker;
use self::chunks::Chunks;
use self::framing::{Framing, Glide};
use self::lines::Lines;
use crate::commands::{Command, Status};
use crate::context::WorkspaceContext;
use crate::theme;

pub const PICKED: Tint = Tint::new([255, 225, 140], 120);
pub const DIMMED: Tint = Tint::new([12, 14, 30], 130);
/// When more change, it is quicker to draw the whole view again.
const MOST_DECORATIONS_REDRAWN: usize = 300;

#[derive(Default)]
pub struct Viewport {
    pub view: View,
    /// How the last frame was laid out.
    pub projection: Option<Projection>,
    /// Empty unless [`Viewport::show_entities`] is called in each frame.
    pub entities: EntityOverlay,
    looks: Looks,
    size: Option<Size>,
    framings: Vec<Framing>,
    glide: Option<Glide>,
    /// Where it was last drawn.
    area: Option<egui::Rect>,
    lines: Lines,
    chunks: Chunks,
    baker: Baker,
    /// The figures and the view that the chunks were drawn with.
    figures: Vec<Figure>,
    drawn_view: View,
    /// One part that is tinted whatever else is.
    highlight: Option<(Place, Tint)>,
    hidden: LayerSet,
    /// Scrolling that has not yet come to a step of zoom.
    scrolled: f32,
}

impl Viewport {
    /// Takes a new map. One of another size is framed afresh.
    pub fn show_map(&mut self, map: &Map, catalogue: &Catalogue, first_view: FirstView) {
        let size = map.size();
        if self.size.is_none_or(|old| old.width() != size.width() || old.depth() != size.depth()) {
            self.framings = vec![first_view.framing()];
        }
        self.size = Some(size);
        self.update_art(map, catalogue);
        self.redraw();
        self.baker.forget();
    }

    /// Takes a map that may be much like the last, and draws again only what differs.
    pub fn replace_map(&mut self, old: Option<&Map>, new: &Map, catalogue: &Catalogue, first_view: FirstView) {
        let Some(old) =
            old.filter(|old| old.size() == new.size() && old.layout == new.layout && old.markers == new.markers)
        else {
            return self.show_map(new, catalogue, first_view);
        };
        self.size = Some(new.size());
        self.update_art(new, catalogue);
        self.redraw_cells(new.size().cells().filter(|&cell| !old.tiles_in(cell).eq(new.tiles_in(cell))));
    }

    /// Follows a map that has gained or lost levels.
    pub fn resize(&mut self, size: Size) {
        if self.size.replace(size) != Some(size) {
            self.redraw();
        }
    }

    pub fn hide(&mut self, hidden: &LayerSet) {
        if self.hidden != *hidden {
            self.hidden.clone_from(hidden);
            self.redraw();
        }
    }

    /// Goes on showing the same picture, of a map that has been turned.
    pub fn follow_turned_map(&mut self, turn: Orient) {
        self.view.undo_turn_of_map(turn);
        self.framings.clear();
        self.redraw();
    }

    /// The part under the pointer, looking through those that are ignored.
    pub fn pick(&self, frame: &ViewportFrame, map: &Map, is_ignored: &(dyn Fn(Place) -> bool + Sync)) -> Option<Place> {
        let mut scene = self.scene(map);
        scene.is_hidden = Some(is_ignored);
        scene.pick(frame.map_painter.projection.to_pixel(frame.pointer?))
    }

    pub fn highlight(&mut self, highlight: Option<(Place, Tint)>) {
        let old = std::mem::replace(&mut self.highlight, highlight);
        if old != highlight {
            self.redraw_cells([old, highlight].into_iter().flatten().map(|(place, _)| place.cell));
        }
    }

    /// Takes the project's art as it is now.
    pub fn update_art(&mut self, map: &Map, catalogue: &Catalogue) {
        let looks = Looks::new(map.tiles(), catalogue);
        if !looks.extends(&self.looks) {
            self.baker.forget();
            self.redraw();
        }
        self.view.level_height = looks.level_height();
        self.looks = looks;
    }

    /// Looks from where another viewport does, if it shows as large a map.
    pub fn follow(&mut self, other: &Self) {
        if self.size == other.size {
            self.view = other.view;
            self.framings = other.framings.clone();
        }
    }

    pub fn looks(&self) -> &Looks {
        &self.looks
    }

    pub fn redraw(&mut self) {
        self.chunks.invalidate_all();
    }

    pub fn redraw_cells(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let Some(size) = self.size else { return };
        let camera = self.view.camera();
        self.chunks.set_camera(camera);
        for cell in cells {
            self.chunks.invalidate(self.looks.widened(camera.shaded_bounds(size, cell), camera));
        }
    }

    /// The map as the view shows it, with no figures or tints.
    pub fn scene<'a>(&'a self, map: &'a Map) -> Scene<'a> {
        scene(self.view, &self.looks, map)
    }

    pub fn status(&self, command: Command) -> Option<Status> {
        let top = self.size?.levels() - 1;
        Some(match command {
            Command::TurnLeft | Command::TurnRight | Command::ZoomIn | Command::ZoomOut | Command::Fit => Status::Ready,
            Command::LevelUp => Status::when(self.view.top_level < top, "Every level is shown"),
            Command::LevelDown => Status::when(self.view.top_level.min(top) > 0, "Only the ground level is shown"),
            Command::ToggleShapes => Status::switch(self.view.shapes),
            Command::ToggleShadows => Status::switch(self.view.shadows),
            Command::ToggleNearWalls => Status::switch(self.view.near_walls),
            Command::ToggleMarkers => Status::switch(self.view.markers),
            _ => return None,
        })
    }

    pub fn run(&mut self, command: Command) {
        let Some(size) = self.size else { return };
        self.stop_gliding();
        let view = &mut self.view;
        match command {
            Command::TurnLeft => view.turn_by(3, size),
            Command::TurnRight => view.turn_by(1, size),
            Command::LevelUp => view.change_level(1, size),
            Command::LevelDown => view.change_level(-1, size),
            Command::ZoomIn => view.zoom_by(1, Vec2::ZERO),
            Command::ZoomOut => view.zoom_by(-1, Vec2::ZERO),
            Command::Fit => self.fit(0.0),
            Command::ToggleShapes => view.shapes = !view.shapes,
            Command::ToggleShadows => view.shadows = !view.shadows,
            Command::ToggleNearWalls => view.near_walls = !view.near_walls,
            Command::ToggleMarkers => view.markers = !view.markers,
            _ => {}
        }
    }

    /// Takes the rest of the space and this frame's panning and zooming. The middle button and Space always pan.
    pub fn open(&mut self, ui: &mut Ui, cx: &WorkspaceContext<'_>, map: &Map, left_button_pans: bool) -> ViewportFrame {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The map"));
        painter.rect_filled(response.rect, 0, theme::BACKDROP);
        let area = response.rect;
        let density = ui.pixels_per_point();
        let size = map.size();
        self.apply_framings(ui.ctx(), area, size);
        let holds_space = ui.input(|input| input.key_down(Key::Space));
        let is_panning = response.dragged_by(PointerButton::Middle)
            || (response.dragged_by(PointerButton::Primary) && (left_button_pans || holds_space));
        self.pan(ui, &response, is_panning, size);
        self.zoom(ui, &response);
        self.baker.follow(&scene(self.view, &self.looks, map), cx.jobs);

        let projection = self.view.projection(area, density, size);
        self.projection = Some(projection);
        let pointer =
            if is_panning || holds_space { None } else { response.interact_pointer_pos().or(response.hover_pos()) };
        let hovered = pointer.and_then(|position| self.scene(map).pick(projection.to_pixel(position)));
        ViewportFrame { response, map_painter: MapPainter { painter, projection }, pointer, hovered }
    }

    pub fn paint(
        &mut self,
        frame: &ViewportFrame,
        map: &Map,
        figures: Vec<Figure>,
        tints: &(dyn Fn(Place) -> Option<Tint> + Sync),
    ) {
        self.paint_without(frame, map, figures, tints, &|_| false);
    }

    /// The same without some parts. It must be told to redraw when they are others.
    pub fn paint_without(
        &mut self,
        frame: &ViewportFrame,
        map: &Map,
        figures: Vec<Figure>,
        tints: &(dyn Fn(Place) -> Option<Tint> + Sync),
        is_left_out: &(dyn Fn(Place) -> bool + Sync),
    ) {
        let projection = frame.map_painter.projection;
        self.chunks.set_camera(projection.camera);
        if !self.view.has_same_switches(self.drawn_view) {
            self.redraw();
        }
        self.drawn_view = self.view;
        self.set_figures(figures, projection);

        let highlight = self.highlight;
        let tint_of = |place| match highlight {
            Some((highlighted, tint)) if highlighted == place => Some(tint),
            _ => tints(place),
        };
        let mut scene = scene(self.view, &self.looks, map);
        scene.camera = projection.camera;
        let both;
        scene.decorations = if self.lines.decorations.is_empty() {
            self.entities.decorations()
        } else {
            both = [self.entities.decorations(), &self.lines.decorations].concat();
            &both
        };
        scene.figures = &self.figures;
        scene.tints = Some(&tint_of);
        let hides_layers = !self.hidden.is_empty();
        let is_hidden = |place| is_left_out(place) || (hides_layers && self.hidden.has_part(place));
        scene.is_hidden = Some(&is_hidden);
        self.chunks.paint(&frame.map_painter.painter, &scene, projection);
    }

    /// Brings the entities up to date with the map and the view. It comes between [`Viewport::open`] and painting.
    pub fn show_entities(&mut self, frame: &ViewportFrame, map: &Map, cx: &WorkspaceContext<'_>) {
        let projection = frame.map_painter.projection;
        let mut hidden = self.hidden.clone();
        if !self.view.markers {
            hidden.set(Layer::Entities, true);
        }
        self.chunks.set_camera(projection.camera);
        if let Some(old) = self.entities.follow(map, projection.camera, &hidden, cx.catalogue(), cx.revision) {
            invalidate_decorations(&mut self.chunks, &old, self.entities.decorations());
        }
        self.entities.find_in_view(projection, frame.response.rect);
    }

    /// Redraws where a figure has come, gone or changed.
    fn set_figures(&mut self, figures: Vec<Figure>, projection: Projection) {
        for index in 0..self.figures.len().max(figures.len()) {
            let old = self.figures.get(index);
            let new = figures.get(index);
            if old != new {
                for figure in [old, new].into_iter().flatten() {
                    self.chunks.invalidate(figure.bounds(projection.camera, projection.size));
                }
            }
        }
        self.figures = figures;
    }

    /// The position among last frame's figures of the outlined one under the pointer.
    pub fn figure_under(&self, frame: &ViewportFrame, map: &Map) -> Option<usize> {
        let mut scene = self.scene(map);
        scene.figures = &self.figures;
        scene.pick_figure(frame.map_painter.projection.to_pixel(frame.pointer?))
    }
}

fn invalidate_decorations(chunks: &mut Chunks, old: &[Decoration], new: &[Decoration]) {
    let changed = changed_decorations(old, new);
    if changed.iter().any(|list| list.len() > MOST_DECORATIONS_REDRAWN) {
        chunks.invalidate_all();
    } else {
        for decoration in changed.into_iter().flatten() {
            chunks.invalidate(decoration.bounds());
        }
    }
}

/// What is left of each list without the start and the end that they share.
fn changed_decorations<'a>(old: &'a [Decoration], new: &'a [Decoration]) -> [&'a [Decoration]; 2] {
    let is_same = |(one, other): &(&Decoration, &Decoration)| one == other;
    let front = old.iter().zip(new).take_while(is_same).count();
    let back = old[front..].iter().rev().zip(new[front..].iter().rev()).take_while(is_same).count();
    [&old[front..old.len() - back], &new[front..new.len() - back]]
}

fn scene<'a>(view: View, looks: &'a Looks, map: &'a Map) -> Scene<'a> {
    let mut scene = Scene::new(map, looks, view.camera());
    scene.shadows = view.shadows;
    scene.shapes = view.shapes;
    scene.near_walls = view.near_walls;
    scene
}

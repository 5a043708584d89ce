//! An OpenXcom record's twelve templates over its animated sprite, with the mod's templates and sprites to pick from.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use egui::accesskit::Role;
use egui::{
    Color32, ColorImage, Mesh, Modifiers, Panel, Pos2, Rect, Response, Sense, Stroke, StrokeKind, TextureHandle, Ui,
    Vec2,
};
use loftworks_openxcom::{Records, TileRecord};

use super::canvas::stage;
use crate::context::WorkspaceContext;
use crate::textures::SPRITE_FILTER;
use crate::theme;

const SPRITE: Vec2 = Vec2::new(32.0, 40.0);
const TEMPLATE: Vec2 = Vec2::splat(32.0);
/// The game shows each frame for so many seconds.
const FRAME_TIME: f64 = 0.1;

#[derive(Clone, Copy, Default, PartialEq)]
enum RecordTab {
    #[default]
    Templates,
    Frames,
}

#[derive(Default)]
pub struct RecordView {
    tab: RecordTab,
    /// The layers or the frames that a pick goes to.
    selected: BTreeSet<usize>,
    hides_voxels: bool,
    sprites: SpriteTextures,
}

/// By their pixels.
#[derive(Default)]
struct SpriteTextures(HashMap<Vec<u8>, TextureHandle>);

/// A record's layers or frames, over the pictures that they can be given.
struct Picker {
    own_heading: &'static str,
    own_noun: &'static str,
    own_size: Vec2,
    choice_heading: &'static str,
    choice_noun: &'static str,
    choice_size: Vec2,
}

const TEMPLATE_PICKER: Picker = Picker {
    own_heading: "Layers, from the floor up",
    own_noun: "layer",
    own_size: TEMPLATE,
    choice_heading: "The mod's templates",
    choice_noun: "template",
    choice_size: TEMPLATE,
};

const SPRITE_PICKER: Picker = Picker {
    own_heading: "Frames",
    own_noun: "frame",
    own_size: Vec2::new(SPRITE.x * 1.6, SPRITE.y * 1.6),
    choice_heading: "The set's sprites",
    choice_noun: "sprite",
    choice_size: SPRITE,
};

impl Picker {
    /// `numbers` has each layer's or frame's picture, of `choices` in all. Returns the picture that was clicked.
    fn show(
        &self,
        ui: &mut Ui,
        selected: &mut BTreeSet<usize>,
        numbers: &[u8],
        choices: usize,
        mut paint: impl FnMut(&Ui, Rect, u8),
    ) -> Option<u8> {
        let Self { own_noun, choice_noun, .. } = *self;
        theme::heading(ui, self.own_heading);
        ui.horizontal_wrapped(|ui| {
            for (position, &number) in numbers.iter().enumerate() {
                let name = format!("{} {}: {choice_noun} {number}", theme::sentence(own_noun), position + 1);
                let is_selected = selected.contains(&position);
                if swatch(ui, self.own_size, name, is_selected, |ui, rect| paint(ui, rect, number)).clicked() {
                    select(selected, position, ui.input(|input| input.modifiers));
                }
            }
        });
        theme::heading(ui, self.choice_heading);
        theme::note(ui, format!("Select {own_noun}s, with Ctrl or Shift for several, and then click a {choice_noun}."));
        let mut clicked = None;
        theme::scrolling(ui, choice_noun, |ui| {
            ui.add_enabled_ui(!selected.is_empty(), |ui| {
                ui.horizontal_wrapped(|ui| {
                    for number in (0..=u8::MAX).take(choices) {
                        let name = format!("{} {number}", theme::sentence(choice_noun));
                        let is_used = selected.iter().any(|&position| numbers[position] == number);
                        if swatch(ui, self.choice_size, name, is_used, |ui, rect| paint(ui, rect, number)).clicked() {
                            clicked = Some(number);
                        }
                    }
                })
            });
        });
        clicked
    }
}

/// Ctrl adds or drops one, and Shift takes all up to it.
fn select(selected: &mut BTreeSet<usize>, position: usize, modifiers: Modifiers) {
    match selected.first().copied() {
        Some(first) if modifiers.shift => selected.extend(first.min(position)..=first.max(position)),
        _ if modifiers.command => *selected = &*selected ^ &BTreeSet::from([position]),
        _ => *selected = BTreeSet::from([position]),
    }
}

/// A small picture that can be clicked.
fn swatch(ui: &mut Ui, size: Vec2, name: String, is_marked: bool, paint: impl FnOnce(&Ui, Rect)) -> Response {
    let (rect, response) = ui.allocate_exact_size(size + Vec2::splat(4.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(Role::Button, true, is_marked, &name));
    if ui.is_rect_visible(rect) {
        let rim = if is_marked {
            theme::ACCENT
        } else if response.hovered() {
            theme::FAINT
        } else {
            theme::CONTROL
        };
        ui.painter().rect(rect, 2, theme::BACKDROP, Stroke::new(1.0, rim), StrokeKind::Inside);
        paint(ui, rect.shrink(2.0));
    }
    response.on_hover_text(name)
}

fn is_solid(template: &[u16; 16], x: usize, y: usize) -> bool {
    x < 16 && template.get(y).is_some_and(|row| row >> (15 - x) & 1 != 0)
}

fn solid_voxels(template: &[u16; 16]) -> impl Iterator<Item = (usize, usize)> {
    (0..16).flat_map(|y| (0..16).map(move |x| (x, y))).filter(|&(x, y)| is_solid(template, x, y))
}

/// From above, with north at the top.
fn paint_template(ui: &Ui, rect: Rect, template: &[u16; 16]) {
    let voxel = rect.size() / 16.0;
    let mut mesh = Mesh::default();
    for (x, y) in solid_voxels(template) {
        mesh.add_colored_rect(
            Rect::from_min_size(rect.min + voxel * Vec2::new(x as f32, y as f32), voxel),
            theme::TEXT,
        );
    }
    ui.painter().add(mesh);
}

/// The faces of a record's voxels that can be seen. `corner` is where the cell's lowest north-west corner is drawn.
fn voxel_mesh(layers: &[[u16; 16]; 12], corner: Pos2, scale: f32, is_lit: impl Fn(usize) -> bool) -> Mesh {
    let mut mesh = Mesh::default();
    for (layer, template) in layers.iter().enumerate() {
        let colour = if is_lit(layer) { theme::ACCENT.gamma_multiply(0.8) } else { theme::FRIEND.gamma_multiply(0.4) };
        for (x, y) in solid_voxels(template) {
            let is_covered = layers.get(layer + 1).is_some_and(|above| is_solid(above, x, y));
            let faces = [
                (is_covered, 1.0, [[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]]),
                (is_solid(template, x, y + 1), 0.75, [[0, 1, 0], [1, 1, 0], [1, 1, 1], [0, 1, 1]]),
                (is_solid(template, x + 1, y), 0.55, [[1, 0, 0], [1, 1, 0], [1, 1, 1], [1, 0, 1]]),
            ];
            for (_, light, corners) in faces.into_iter().filter(|(is_hidden, ..)| !is_hidden) {
                let first = mesh.vertices.len() as u32;
                for [east, south, up] in corners {
                    let [x, y, z] = [x + east, y + south, 2 * (layer + up)].map(|voxels| voxels as f32);
                    mesh.colored_vertex(
                        corner + Vec2::new(x - y, (x + y) / 2.0 - z) * scale,
                        colour * Color32::from_gray((255.0 * light) as u8),
                    );
                }
                mesh.add_triangle(first, first + 1, first + 2);
                mesh.add_triangle(first, first + 2, first + 3);
            }
        }
    }
    mesh
}

/// An empty one, if the mod has none of that number.
fn template_numbered(records: &Records, number: u8) -> [u16; 16] {
    records.templates().get(usize::from(number)).copied().unwrap_or_default()
}

impl SpriteTextures {
    fn paint(&mut self, ui: &Ui, rect: Rect, record: TileRecord<'_>, number: u8) {
        if self.0.len() > 1000 {
            self.0.clear();
        }
        let texture = self.0.entry(record.sprite(number)).or_insert_with_key(|rgba| {
            ui.ctx().load_texture("record", ColorImage::from_rgba_unmultiplied([32, 40], rgba), SPRITE_FILTER)
        });
        egui::Image::new(&*texture).paint_at(ui, rect);
    }
}

impl RecordView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        records: &Records,
        record: TileRecord<'_>,
        tiles: &[String],
    ) {
        let panel = Panel::right("record parts").frame(theme::padded().fill(theme::CARD));
        panel.resizable(false).exact_size(262.0).show(ui, |ui| self.pickers(ui, cx, records, record, tiles));
        let layers = record.layers().map(|number| template_numbered(records, number));
        let frames = record.frames();
        if frames.iter().any(|&frame| frame != frames[0]) {
            cx.egui.request_repaint_after(Duration::from_secs_f64(FRAME_TIME));
        }
        let frame = frames[(cx.now() / FRAME_TIME) as usize % frames.len()];
        stage(ui, "The game's own 16 × 16 × 12 voxels, which stop its shots", |ui, area| {
            let raised = f32::from(record.raised());
            let whole = SPRITE + Vec2::Y * raised;
            let scale = ((area.size() - Vec2::splat(24.0)) / whole).min_elem().floor().max(1.0);
            let top = Rect::from_center_size(area.center(), whole * scale).min.round();
            self.sprites.paint(ui, Rect::from_min_size(top, SPRITE * scale), record, frame);
            if self.tab == RecordTab::Templates && !self.hides_voxels {
                let corner = top + Vec2::new(16.0, 24.0 + raised) * scale;
                ui.painter().add(voxel_mesh(&layers, corner, scale, |layer| self.selected.contains(&layer)));
            }
        });
    }

    fn pickers(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        records: &Records,
        record: TileRecord<'_>,
        tiles: &[String],
    ) {
        if theme::choose(ui, &mut self.tab, &[(RecordTab::Templates, "Templates"), (RecordTab::Frames, "Frames")]) {
            self.selected.clear();
        }
        ui.spacing_mut().item_spacing = Vec2::splat(3.0);
        match self.tab {
            RecordTab::Templates => {
                ui.checkbox(&mut self.hides_voxels, "Hide the voxels");
                let paint =
                    |ui: &Ui, rect: Rect, number: u8| paint_template(ui, rect, &template_numbered(records, number));
                let choices = records.templates().len();
                if let Some(number) = TEMPLATE_PICKER.show(ui, &mut self.selected, &record.layers(), choices, paint) {
                    cx.edit_or_report(records.plan_template(cx.project, tiles, &self.selected, number));
                }
            }
            RecordTab::Frames => {
                let paint = |ui: &Ui, rect: Rect, number: u8| self.sprites.paint(ui, rect, record, number);
                let choices = record.sprite_count();
                if let Some(number) = SPRITE_PICKER.show(ui, &mut self.selected, &record.frames(), choices, paint) {
                    cx.edit_or_report(records.plan_sprite(cx.project, tiles, &self.selected, number));
                }
            }
        }
    }
}

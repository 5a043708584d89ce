//! Sprites as they lie on their sheets, to be marked as walls, floors or a ground's edges by dragging over them.

use std::collections::HashMap;

use egui::accesskit::Role;
use egui::{
    Align2, Button, Color32, ColorImage, FontId, Pos2, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind,
    TextureHandle, Ui, Vec2, WidgetInfo,
};
use glam::IVec2;
use loftworks_assets::Sheet;
use loftworks_formats::{SpriteImport, SpriteUse};

use crate::textures::SPRITE_FILTER;
use crate::theme;

const USES: [(SpriteUse, &str, Color32); 8] = [
    (SpriteUse::Ground, "Ground", theme::GOOD),
    (SpriteUse::GroundEdge, "Ground's edge", Color32::from_rgb(110, 225, 215)),
    (SpriteUse::UpperFloor, "Upper floor", Color32::from_rgb(190, 170, 235)),
    (SpriteUse::Wall, "Wall", theme::ACCENT),
    (SpriteUse::Window, "Window", theme::FRIEND),
    (SpriteUse::Doorway, "Doorway", Color32::from_rgb(240, 140, 190)),
    (SpriteUse::Object, "Object", theme::TEXT),
    (SpriteUse::Nothing, "Skip", theme::BAD),
];
/// The room for a picture that is one sprite, and how wide its cell is shown.
const FRAME: Vec2 = Vec2::new(86.0, 112.0);
const CELL_WIDTH: f32 = 72.0;

pub struct SpriteBoard {
    brush: SpriteUse,
    /// What the designer has said of the sprite at a pixel of a picture, which outlasts cutting again.
    marks: HashMap<(usize, IVec2), (SpriteUse, Option<usize>)>,
    textures: HashMap<(usize, Option<[u8; 3]>), TextureHandle>,
    /// For each sprite, the way in which it lies.
    ways: Vec<Option<usize>>,
    /// The sprite whose ways the right button has asked for.
    asked: Option<usize>,
    is_new: bool,
    /// What is said of the sprite under the pointer.
    pointed: String,
    /// On the board, which may scroll meanwhile.
    drag_start: Option<Vec2>,
}

impl Default for SpriteBoard {
    fn default() -> Self {
        Self {
            brush: SpriteUse::Ground,
            marks: HashMap::new(),
            textures: HashMap::new(),
            ways: Vec::new(),
            asked: None,
            is_new: true,
            pointed: String::new(),
            drag_start: None,
        }
    }
}

fn vector(pixels: IVec2) -> Vec2 {
    pixels.as_vec2().to_array().into()
}

/// A sheet that is too large for a texture is shown by every few pixels.
fn load(context: &egui::Context, sheet: &Sheet, key: Option<[u8; 3]>) -> TextureHandle {
    let most = context.input(|input| input.max_texture_side) as i32;
    let step = (sheet.size().max_element() + most - 1) / most;
    let size = (sheet.size() + step - 1) / step;
    let pixels = (0..size.y).flat_map(|y| (0..size.x).flat_map(move |x| sheet.pixel(IVec2::new(x, y) * step, key)));
    let image = ColorImage::from_rgba_unmultiplied(size.as_usizevec2().into(), &pixels.collect::<Vec<u8>>());
    context.load_texture("sheet", image, SPRITE_FILTER)
}

/// Where things lie on the board.
struct Layout {
    /// Each picture that is shown, with where all of it would be, and the part of the board that it is cut to.
    pictures: Vec<(usize, Rect, Rect)>,
    /// For each sprite, its frame, the middle of its floor, and its cell's width.
    sprites: Vec<(Rect, Pos2, f32)>,
    height: f32,
}

impl Layout {
    fn new(import: &SpriteImport, width: f32) -> Self {
        let sizes: Vec<Vec2> = import.sheets().map(|(_, sheet)| vector(sheet.size())).collect();
        let mut layout = Self { pictures: Vec::new(), sprites: Vec::new(), height: 0.0 };
        if import.sprites.is_empty() {
            layout.add_sheet(0, sizes[0], (width / sizes[0].x).min(1.0));
        }
        let columns = (width / FRAME.x) as usize;
        for (index, sprite) in import.sprites.iter().enumerate() {
            let (picture, at, cut) = sprite.front();
            if import.options().size.is_some() {
                let scale = (width / sizes[picture].x).min(FRAME.x / cut.size.x as f32).min(3.0);
                if layout.pictures.last().is_none_or(|last| last.0 != picture) {
                    layout.add_sheet(picture, sizes[picture], scale);
                }
                let corner = layout.pictures.last().map_or(Pos2::ZERO, |last| last.1.min) + vector(at) * scale;
                let frame = Rect::from_min_size(corner, vector(cut.size) * scale);
                layout.sprites.push((frame, corner + vector(cut.anchor) * scale, cut.cell_width as f32 * scale));
            } else {
                let frame = Rect::from_min_size(
                    (FRAME * Vec2::new((index % columns) as f32, (index / columns) as f32)).to_pos2(),
                    FRAME,
                );
                let drawn = sprite.cutout().trimmed();
                let scale =
                    (CELL_WIDTH / cut.cell_width.max(drawn.size.x) as f32).min(74.0 / drawn.anchor.y.max(1) as f32);
                let middle = frame.center_bottom() - Vec2::Y * 34.0;
                layout.pictures.push((
                    picture,
                    Rect::from_min_size(middle - vector(cut.anchor) * scale, sizes[picture] * scale),
                    frame,
                ));
                layout.sprites.push((frame, middle, cut.cell_width as f32 * scale));
                layout.height = frame.max.y;
            }
        }
        layout
    }

    fn add_sheet(&mut self, picture: usize, size: Vec2, scale: f32) {
        let rect = Rect::from_min_size(Pos2::new(0.0, self.height), size * scale);
        self.pictures.push((picture, rect, rect));
        self.height = rect.max.y + 8.0;
    }
}

impl SpriteBoard {
    /// Marks the sprites of a new cutting as the old ones were.
    pub fn follow(&mut self, import: &mut SpriteImport) {
        for sprite in &mut import.sprites {
            let (picture, at, _) = sprite.front();
            (sprite.used_as, sprite.way) = self.marks.get(&(picture, at)).copied().unwrap_or((sprite.used_as, None));
        }
        self.ways = import.ways();
    }

    pub fn show(&mut self, ui: &mut Ui, import: &mut SpriteImport) {
        theme::row(
            ui,
            "Mark as",
            "Mark a ground's plain sprites as ground, and those between two grounds as its edges",
            |ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                for (used_as, label, colour) in USES {
                    if ui.add(Button::new(RichText::new(label).color(colour)).selected(self.brush == used_as)).clicked()
                    {
                        self.brush = used_as;
                    }
                }
            },
        );
        let height = (ui.ctx().content_rect().height() - 360.0).clamp(160.0, 520.0);
        egui::Frame::new().fill(theme::BACKDROP).corner_radius(4).inner_margin(4).show(ui, |ui| {
            let mut area = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
            if std::mem::take(&mut self.is_new) {
                area = area.vertical_scroll_offset(0.0);
                self.follow(import);
            }
            area.show(ui, |ui| self.board(ui, import));
        });
    }

    fn board(&mut self, ui: &mut Ui, import: &mut SpriteImport) {
        let layout = Layout::new(import, ui.available_width() - 8.0);
        let (area, response) =
            ui.allocate_exact_size(Vec2::new(ui.available_width(), layout.height), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The sprites"));
        let origin = area.min.to_vec2();
        let pointer = response.interact_pointer_pos().map(|pointer| pointer - origin);
        if response.secondary_clicked() {
            self.asked = layout.sprites.iter().position(|(frame, ..)| pointer.is_some_and(|at| frame.contains(at)));
        }
        let is_right_button = ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released());
        let pointer = if is_right_button { None } else { pointer };
        if let Some(pointer) = pointer {
            self.drag_start.get_or_insert(pointer.to_vec2());
        }
        let dragged = self.drag_start.zip(pointer).map(|(start, pointer)| Rect::from_two_pos(start.to_pos2(), pointer));

        self.pointed.clear();
        let key = import.options().key;
        for &(picture, whole, shown) in
            layout.pictures.iter().filter(|(.., shown)| ui.is_rect_visible(shown.translate(origin)))
        {
            let Some((_, sheet)) = import.sheets().nth(picture) else { continue };
            let texture = self.textures.entry((picture, key)).or_insert_with(|| load(ui.ctx(), sheet, key));
            let all = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
            ui.painter_at(shown.translate(origin)).image(texture.id(), whole.translate(origin), all, Color32::WHITE);
        }
        for (index, &(frame, middle, cell_width)) in layout.sprites.iter().enumerate() {
            let sprite = &import.sprites[index];
            if ui.is_rect_visible(frame.translate(origin)) {
                let used_as =
                    if dragged.is_some_and(|dragged| dragged.intersects(frame)) { self.brush } else { sprite.used_as };
                let name = import.name_of(sprite);
                let node = ui.interact(frame.translate(origin), response.id.with(index), Sense::hover());
                node.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("sprite {name}")));
                self.paint_sprite(ui, index, frame.translate(origin), used_as);
                if node.contains_pointer() {
                    let floor = [[-0.5, 0.0], [0.0, -0.25], [0.5, 0.0], [0.0, 0.25]]
                        .map(|corner| middle + origin + Vec2::from(corner) * cell_width);
                    ui.painter().add(egui::Shape::closed_line(floor.into(), Stroke::new(1.0, theme::FRIEND)));
                    self.pointed = format!("{name}, with {}", theme::counted(sprite.facings(), "facing"));
                }
            }
        }

        if let Some(dragged) = dragged
            && (response.clicked() || response.drag_stopped())
        {
            for (sprite, _) in
                import.sprites.iter().zip(&layout.sprites).filter(|(_, (frame, ..))| dragged.intersects(*frame))
            {
                let (picture, at, _) = sprite.front();
                self.marks.insert((picture, at), (self.brush, None));
            }
            self.follow(import);
        }
        if !response.is_pointer_button_down_on() {
            self.drag_start = None;
        }
        response.context_menu(|ui| self.offer_ways(ui, import));
    }

    fn offer_ways(&mut self, ui: &mut Ui, import: &mut SpriteImport) {
        let Some((index, sprite)) = self.asked.and_then(|index| Some((index, import.sprites.get(index)?))) else {
            return ui.close();
        };
        let used_as = sprite.used_as;
        let (picture, at, _) = sprite.front();
        theme::aside(
            ui,
            match used_as {
                SpriteUse::GroundEdge => "Where it has the first ground. North is up and to the right",
                _ if used_as.ways().is_empty() => "Only a wall or an edge has a side",
                _ => "The side that it stands on. North is up and to the right",
            },
        );
        for (row, ways) in used_as.ways().chunks(4).enumerate() {
            ui.horizontal(|ui| {
                for (way, name) in (4 * row..).zip(ways) {
                    if ui.add(Button::new(theme::sentence(name)).selected(self.ways[index] == Some(way))).clicked() {
                        self.marks.insert((picture, at), (used_as, Some(way)));
                        self.follow(import);
                    }
                }
            });
        }
    }

    /// The name of the sprite under the pointer, or else what can be done.
    pub fn hint(&self) -> &str {
        if self.pointed.is_empty() {
            "Drag over sprites to say what they are. The right button corrects the side of a wall or an edge."
        } else {
            &self.pointed
        }
    }

    fn paint_sprite(&self, ui: &Ui, index: usize, frame: Rect, used_as: SpriteUse) {
        let painter = ui.painter_at(frame);
        let (_, label, colour) = USES[used_as as usize];
        let fill =
            if used_as == SpriteUse::Nothing { theme::BACKDROP.gamma_multiply(0.8) } else { Color32::TRANSPARENT };
        painter.rect(frame.shrink(1.0), 3, fill, Stroke::new(1.0, colour.gamma_multiply(0.6)), StrokeKind::Inside);
        let way = self.ways.get(index).copied().flatten().and_then(|way| used_as.ways().get(way));
        let caption = match way {
            Some(way) if used_as == SpriteUse::GroundEdge => (*way).to_owned(),
            Some(side) => format!("{label} {}", side[..1].to_uppercase()),
            None if used_as == SpriteUse::GroundEdge => "which edge?".to_owned(),
            None => label.to_owned(),
        };
        let text = painter.layout_no_wrap(theme::sentence(caption), FontId::proportional(10.5), colour);
        let rect = Align2::CENTER_BOTTOM.anchor_size(frame.center_bottom() - Vec2::Y * 2.0, text.size());
        painter.rect_filled(rect.expand2(Vec2::new(3.0, 0.0)), 2, theme::BACKDROP.gamma_multiply(0.85));
        painter.galley(rect.min, text, colour);
    }
}

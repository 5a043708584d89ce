//! The middle of the Tiles workspace, where a shape or a model is painted, or a recipe written.

use egui::{CentralPanel, Frame, Panel, Slider, Ui};
use glam::IVec3;
use loftworks_assets::{Edit, Kind, Model, Suggestion, Value};
use loftworks_voxel::{Orient, Shape, Tile};

use super::fitting;
use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::drafts::FieldChange;
use crate::theme;
use crate::widgets::painter::{Grid, PaintMode, VoxelPainter};
use crate::widgets::{form, inspector};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CanvasMode {
    #[default]
    Shape,
    Model,
    Recipe,
}

/// What is slow to work out about the tile on show.
struct ShapeFit {
    tile: String,
    suggestions: Vec<Suggestion>,
    wrong: Shape,
}

#[derive(Default)]
pub struct TileCanvas {
    pub mode: CanvasMode,
    painter: VoxelPainter,
    hides_art: bool,
    /// The level of the model that the slice shows.
    level: i32,
    cuts_away: bool,
    shape_fit: Option<ShapeFit>,
}

impl TileCanvas {
    pub fn forget_shape_fit(&mut self) {
        self.shape_fit = None;
    }

    pub fn change_view(&mut self, command: Command) {
        match command {
            Command::TurnLeft => self.painter.turn = self.painter.turn.then(Orient::turn(3)),
            Command::TurnRight => self.painter.turn = self.painter.turn.then(Orient::turn(1)),
            Command::LevelUp => self.level = (self.level + 1).min(Model::SIZE.z - 1),
            _ => self.level = (self.level - 1).max(0),
        }
    }

    pub fn orient(&self, cx: &mut WorkspaceContext<'_>, tile: &str, orient: Orient) {
        match (self.mode, cx.catalogue().tile(tile)) {
            (CanvasMode::Shape, Ok(old)) => inspector::reshape(cx, tile, orient.shape(old.shape)),
            _ => cx.edit(Edit::TurnArt { tile: tile.into(), orient }),
        }
    }

    pub fn toolbar(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: &Tile) {
        theme::toolbar(ui, "tile tools", |ui| {
            theme::choose(
                ui,
                &mut self.mode,
                &[(CanvasMode::Shape, "Shape"), (CanvasMode::Model, "Model"), (CanvasMode::Recipe, "Recipe")],
            );
            ui.add_space(10.0);
            cx.button(ui, Command::Turn);
            cx.button(ui, Command::Mirror);
            for (label, is_solid) in [("Fill", true), ("Empty", false)] {
                let help = if self.mode == CanvasMode::Shape {
                    "Every voxel of the shape"
                } else {
                    "The level that the slice shows"
                };
                if self.mode != CanvasMode::Recipe && ui.button(label).on_hover_text(help).clicked() {
                    self.fill(cx, tile, is_solid);
                }
            }
            ui.add_space(10.0);
            cx.button(ui, Command::TurnLeft);
            cx.button(ui, Command::TurnRight);
            ui.add_space(10.0);
            cx.custom_button(ui, Command::TestFire, egui::Button::new("Test-fire"));
        });
    }

    fn fill(&self, cx: &mut WorkspaceContext<'_>, tile: &Tile, is_solid: bool) {
        if self.mode == CanvasMode::Shape {
            return inspector::reshape(cx, &tile.name, if is_solid { Shape::FULL } else { Shape::EMPTY });
        }
        let level = Model::voxels_between(IVec3::Z * self.level, Model::SIZE.with_z(self.level + 1));
        let colour = if is_solid { Some(self.painter.colour) } else { None };
        cx.edit(Edit::Paint { tile: tile.name.clone(), voxels: level.map(|voxel| (voxel, colour)).collect() });
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: &Tile, selected: &[String]) {
        let catalogue = cx.catalogue();
        let art = cx.textures.art(catalogue, tile);
        self.shape_fit.take_if(|shape_fit| shape_fit.tile != tile.name);
        let shape_fit = self.shape_fit.take().unwrap_or_else(|| ShapeFit {
            tile: tile.name.clone(),
            suggestions: catalogue.suggest_shapes(&tile.name),
            wrong: catalogue.disagreement(&tile.name).unwrap_or(Shape::EMPTY),
        });
        let grid = if self.mode == CanvasMode::Shape {
            Grid::Shape(tile.shape, shape_fit.wrong)
        } else {
            Grid::Model(art.model())
        };
        let controls = |ui: &mut Ui| match self.mode {
            CanvasMode::Shape => self.shape_controls(ui, cx, tile, grid, &shape_fit, selected),
            CanvasMode::Model => self.model_controls(ui, grid),
            CanvasMode::Recipe => recipe(ui, cx, &tile.name),
        };
        let width = (ui.available_width() * 0.45).clamp(230.0, 380.0).floor();
        let side =
            Panel::right("canvas controls").frame(theme::padded().fill(theme::CARD)).resizable(false).exact_size(width);
        side.show(ui, |ui| theme::scrolling(ui, "controls", controls));
        CentralPanel::no_frame().frame(Frame::new().fill(theme::BACKDROP)).show(ui, |ui| {
            let area = ui.max_rect();
            if self.mode == CanvasMode::Recipe {
                let scale = (area.size() / egui::vec2(36.0, 44.0)).min_elem().floor();
                ui.put(area, cx.textures.sprite(cx.egui, &art, self.painter.turn, scale));
                return;
            }
            let under =
                if self.mode == CanvasMode::Shape && !self.hides_art { catalogue.art(&tile.name) } else { None };
            let top = if self.mode == CanvasMode::Model && self.cuts_away { self.level } else { i32::MAX };
            self.painter.iso(ui, cx, area.with_max_y(area.max.y - 24.0), grid, under, top);
            let hint = "Left button adds, right button removes";
            let hint =
                ui.painter().layout(hint.into(), egui::FontId::proportional(12.0), theme::FAINT, area.width() - 12.0);
            let corner = area.center_bottom() - egui::vec2(hint.size().x / 2.0, hint.size().y + 7.0);
            ui.painter().galley(corner, hint, theme::FAINT);
        });
        if self.mode == CanvasMode::Shape {
            if let Some(shape) = self.painter.finish_shape(ui, tile.shape) {
                inspector::reshape(cx, &tile.name, shape);
            }
        } else if let Some(voxels) = self.painter.finish(ui) {
            cx.edit(Edit::Paint { tile: tile.name.clone(), voxels });
        }
        self.shape_fit = Some(shape_fit);
    }

    fn shape_controls(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        tile: &Tile,
        grid: Grid<'_>,
        shape_fit: &ShapeFit,
        selected: &[String],
    ) {
        theme::heading(ui, "Slices, from above");
        self.painter.shape_slices(ui, grid, ((ui.available_width() - 3.0 * ui.spacing().item_spacing.x) / 4.0).floor());
        if !shape_fit.wrong.is_empty() {
            let text = format!(
                "The art disagrees in {}, marked red.",
                theme::counted(shape_fit.wrong.count() as usize, "voxel")
            );
            ui.label(egui::RichText::new(text).small().color(theme::BAD));
        }
        ui.checkbox(&mut self.hides_art, "Hide the art");
        inspector::sharing(ui, cx, &tile.name, true);
        fitting::show(ui, cx, tile, &shape_fit.suggestions, selected);
    }

    fn model_controls(&mut self, ui: &mut Ui, grid: Grid<'_>) {
        theme::heading(ui, "Brush");
        theme::choose(
            ui,
            &mut self.painter.mode,
            &[(PaintMode::Add, "Add"), (PaintMode::Recolour, "Recolour"), (PaintMode::Erase, "Erase")],
        );
        theme::swatches(ui, &mut self.painter.colour);
        theme::note(ui, "Alt and a click takes a colour from the model.");
        theme::heading(ui, "Slice, from above");
        ui.horizontal_wrapped(|ui| {
            theme::named(ui.add(Slider::new(&mut self.level, 0..=Model::SIZE.z - 1).show_value(false)), "Level");
            ui.label(format!("Level {}", self.level));
            ui.checkbox(&mut self.cuts_away, "Cut away");
        });
        self.painter.slice(ui, grid, self.level, (ui.available_width() / 16.0).floor() * 16.0);
    }
}

/// The text goes into the project whenever it reads, even if it names a paint or a model that is still to be made.
fn recipe(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: &str) {
    let subject = Kind::Tile.named(tile);
    let text = cx.drafts.value(cx.project, &subject, "art").and_then(Value::as_str).unwrap_or_default();
    theme::heading(ui, "Recipe");
    let typed =
        ui.push_id(tile, |ui| form::text_box(ui, "Recipe text", text, |edit| edit.code_editor().desired_rows(12)));
    if let Some((text, gesture)) = typed.inner {
        cx.ask(EditorAction::ChangeField(Box::new(FieldChange {
            subjects: vec![subject.clone()],
            key: "art",
            value: Some(text.as_str().into()),
            edit: Edit::set(subject.clone(), "art", text),
            gesture: Some(gesture),
            may_break: true,
        })));
    }
    form::draft_card(ui, cx, &subject, "art");
    if cx.drafts.get(&subject).is_none() {
        for problem in cx.catalogue().problems_of(&subject) {
            ui.colored_label(theme::BAD, theme::sentence(&problem.message));
        }
    }
    theme::note(
        ui,
        "One step on each line, such as `box 0..16 0..4 0..24 #a0522d`. Painting the model adds steps at the end.",
    );
}

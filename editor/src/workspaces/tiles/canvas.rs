//! The middle of the Tiles workspace, where a shape or a model is painted, or a recipe written.

use egui::{CentralPanel, Frame, Panel, Slider, TextEdit, Ui};
use glam::IVec3;
use loftworks_assets::{Edit, Kind, Model, Suggestion, Value};
use loftworks_voxel::{Orient, Shape, Tile};

use super::fitting;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::inspector;
use crate::widgets::painter::{Grid, PaintMode, VoxelPainter};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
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
    pub mode: Mode,
    painter: VoxelPainter,
    hides_art: bool,
    /// The level of the model that the slice shows.
    level: i32,
    cuts_away: bool,
    shape_fit: Option<ShapeFit>,
}

impl TileCanvas {
    pub fn forget(&mut self) {
        self.shape_fit = None;
    }

    pub fn steer(&mut self, command: Command) {
        match command {
            Command::TurnLeft => self.painter.turn = self.painter.turn.then(Orient::turn(3)),
            Command::TurnRight => self.painter.turn = self.painter.turn.then(Orient::turn(1)),
            Command::LevelUp => self.level = (self.level + 1).min(Model::SIZE.z - 1),
            _ => self.level = (self.level - 1).max(0),
        }
    }

    pub fn orient(&self, cx: &mut WorkspaceContext<'_>, tile: &str, orient: Orient) {
        match (self.mode, cx.catalogue().tile(tile)) {
            (Mode::Shape, Ok(old)) => inspector::reshape(cx, tile, orient.shape(old.shape)),
            _ => cx.edit(Edit::TurnArt { tile: tile.into(), orient }),
        }
    }

    pub fn toolbar(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: &Tile) {
        theme::toolbar(ui, "tile tools", |ui| {
            theme::choose(
                ui,
                &mut self.mode,
                &[(Mode::Shape, "Shape"), (Mode::Model, "Model"), (Mode::Recipe, "Recipe")],
            );
            ui.add_space(10.0);
            cx.button(ui, Command::Turn);
            cx.button(ui, Command::Mirror);
            for (label, is_solid) in [("Fill", true), ("Empty", false)] {
                let help = if self.mode == Mode::Shape {
                    "Every voxel of the shape"
                } else {
                    "The level that the slice shows"
                };
                if self.mode != Mode::Recipe && ui.button(label).on_hover_text(help).clicked() {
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
        if self.mode == Mode::Shape {
            return inspector::reshape(cx, &tile.name, if is_solid { Shape::FULL } else { Shape::EMPTY });
        }
        let level = Model::voxels_between(IVec3::Z * self.level, Model::SIZE.with_z(self.level + 1));
        cx.edit(Edit::Paint {
            tile: tile.name.clone(),
            voxels: level.map(|voxel| (voxel, is_solid.then_some(self.painter.colour))).collect(),
        });
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: &Tile, selected: &[String]) {
        let (catalogue, art) = (cx.catalogue(), cx.textures.art(cx.catalogue(), tile));
        self.shape_fit.take_if(|shape_fit| shape_fit.tile != tile.name);
        let shape_fit = self.shape_fit.take().unwrap_or_else(|| ShapeFit {
            tile: tile.name.clone(),
            suggestions: catalogue.suggest_shapes(&tile.name),
            wrong: catalogue.disagreement(&tile.name).unwrap_or(Shape::EMPTY),
        });
        let grid =
            if self.mode == Mode::Shape { Grid::Shape(tile.shape, shape_fit.wrong) } else { Grid::Model(art.model()) };
        let controls = |ui: &mut Ui| match self.mode {
            Mode::Shape => self.shape_controls(ui, cx, tile, grid, (&shape_fit, selected)),
            Mode::Model => self.model_controls(ui, grid),
            Mode::Recipe => recipe(ui, cx, &tile.name),
        };
        let width = (ui.available_width() * 0.45).clamp(230.0, 380.0).floor();
        let side =
            Panel::right("canvas controls").frame(theme::padded().fill(theme::CARD)).resizable(false).exact_size(width);
        side.show(ui, |ui| theme::scrolling(ui, "controls", controls));
        CentralPanel::no_frame().frame(Frame::new().fill(theme::BACKDROP)).show(ui, |ui| {
            let area = ui.max_rect();
            if self.mode == Mode::Recipe {
                let scale = (area.size() / egui::vec2(36.0, 44.0)).min_elem().floor();
                ui.put(area, cx.textures.sprite(cx.egui, &art, self.painter.turn, scale));
                return;
            }
            let under = catalogue.art(&tile.name).filter(|_| self.mode == Mode::Shape && !self.hides_art);
            let top = if self.mode == Mode::Model && self.cuts_away { self.level } else { i32::MAX };
            self.painter.iso(ui, cx, area.with_max_y(area.max.y - 24.0), grid, under, top);
            let hint = "Left button adds, right button removes";
            let hint =
                ui.painter().layout(hint.into(), egui::FontId::proportional(12.0), theme::FAINT, area.width() - 12.0);
            let corner = area.center_bottom() - egui::vec2(hint.size().x / 2.0, hint.size().y + 7.0);
            ui.painter().galley(corner, hint, theme::FAINT);
        });
        if self.mode == Mode::Shape {
            self.painter
                .finish_shape(ui, tile.shape)
                .into_iter()
                .for_each(|shape| inspector::reshape(cx, &tile.name, shape));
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
        (shape_fit, selected): (&ShapeFit, &[String]),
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
            ui.add(Slider::new(&mut self.level, 0..=Model::SIZE.z - 1).text("Level"));
            ui.checkbox(&mut self.cuts_away, "Cut away");
        });
        self.painter.slice(ui, grid, self.level, (ui.available_width() / 16.0).floor() * 16.0);
    }
}

/// The text goes into the project as it is typed, so that none is lost; a mistake shows until it is mended.
fn recipe(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, tile: &str) {
    let subject = Kind::Tile.named(tile);
    let written = cx.project.value(&subject).and_then(|tile| tile.get("art")).and_then(Value::as_str);
    let mut text = written.unwrap_or_default().to_owned();
    theme::heading(ui, "Recipe");
    let field = TextEdit::multiline(&mut text).code_editor().desired_rows(12).desired_width(f32::INFINITY);
    let response = theme::named(ui.add(field), "Recipe text");
    if response.changed() {
        let gesture = loftworks_assets::Gesture(response.id.with(tile).value());
        cx.ask(crate::action::EditorAction::Edit(Edit::set(subject.clone(), "art", text), Some(gesture)));
    }
    for problem in cx.catalogue().problems().iter().filter(|problem| problem.subject.as_ref() == Some(&subject)) {
        ui.colored_label(theme::BAD, theme::sentence(&problem.message));
    }
    theme::note(ui, "One step on each line. Painting the model adds steps at the end.");
}

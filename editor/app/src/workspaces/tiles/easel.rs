//! The middle of the Tiles workspace, where a shape or a model is painted, or a recipe written.

use egui::{CentralPanel, Frame, Panel, Slider, TextEdit, Ui};
use glam::IVec3;
use loftworks_assets::{Edit, Kind, Model, Suggestion, Value};
use loftworks_voxel::{Orient, Shape, Tile};

use super::fitting;
use crate::command::Command;
use crate::desk::Desk;
use crate::theme;
use crate::widgets::inspector;
use crate::widgets::painter::{Grid, Nib, VoxelPainter};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Shape,
    Model,
    Recipe,
}

/// What is slow to work out about the tile on show.
struct Study {
    tile: String,
    suggestions: Vec<Suggestion>,
    wrong: Shape,
}

#[derive(Default)]
pub struct Easel {
    pub mode: Mode,
    painter: VoxelPainter,
    hides_art: bool,
    /// The level of the model that the slice shows.
    level: i32,
    cuts_away: bool,
    study: Option<Study>,
}

impl Easel {
    pub fn forget(&mut self) {
        self.study = None;
    }

    pub fn steer(&mut self, command: Command) {
        match command {
            Command::TurnLeft => self.painter.turn = self.painter.turn.then(Orient::turn(3)),
            Command::TurnRight => self.painter.turn = self.painter.turn.then(Orient::turn(1)),
            Command::LevelUp => self.level = (self.level + 1).min(Model::SIZE.z - 1),
            _ => self.level = (self.level - 1).max(0),
        }
    }

    pub fn orient(&self, desk: &mut Desk<'_>, tile: &str, orient: Orient) {
        match (self.mode, desk.catalogue().tile(tile)) {
            (Mode::Shape, Ok(old)) => inspector::reshape(desk, tile, orient.shape(old.shape)),
            _ => desk.edit(Edit::TurnArt { tile: tile.into(), orient }),
        }
    }

    pub fn toolbar(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, tile: &Tile) {
        theme::toolbar(ui, "tile tools", |ui| {
            theme::choose(
                ui,
                &mut self.mode,
                &[(Mode::Shape, "Shape"), (Mode::Model, "Model"), (Mode::Recipe, "Recipe")],
            );
            ui.add_space(10.0);
            desk.button(ui, Command::Turn);
            desk.button(ui, Command::Mirror);
            for (label, is_solid) in [("Fill", true), ("Empty", false)] {
                let help = if self.mode == Mode::Shape {
                    "Every voxel of the shape"
                } else {
                    "The level that the slice shows"
                };
                if self.mode != Mode::Recipe && ui.button(label).on_hover_text(help).clicked() {
                    self.fill(desk, tile, is_solid);
                }
            }
            ui.add_space(10.0);
            desk.button(ui, Command::TurnLeft);
            desk.button(ui, Command::TurnRight);
            ui.add_space(10.0);
            desk.custom_button(ui, Command::TestFire, egui::Button::new("Test-fire"));
        });
    }

    fn fill(&self, desk: &mut Desk<'_>, tile: &Tile, is_solid: bool) {
        if self.mode == Mode::Shape {
            return inspector::reshape(desk, &tile.name, if is_solid { Shape::FULL } else { Shape::EMPTY });
        }
        let level = Model::voxels_between(IVec3::Z * self.level, Model::SIZE.with_z(self.level + 1));
        desk.edit(Edit::Paint {
            tile: tile.name.clone(),
            voxels: level.map(|voxel| (voxel, is_solid.then_some(self.painter.colour))).collect(),
        });
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, tile: &Tile, selected: &[String]) {
        let (catalogue, art) = (desk.catalogue(), desk.pictures.art(desk.catalogue(), tile));
        self.study.take_if(|study| study.tile != tile.name);
        let study = self.study.take().unwrap_or_else(|| Study {
            tile: tile.name.clone(),
            suggestions: catalogue.suggest_shapes(&tile.name),
            wrong: catalogue.disagreement(&tile.name).unwrap_or(Shape::EMPTY),
        });
        let grid =
            if self.mode == Mode::Shape { Grid::Shape(tile.shape, study.wrong) } else { Grid::Model(art.model()) };
        let controls = |ui: &mut Ui| match self.mode {
            Mode::Shape => self.shape_controls(ui, desk, tile, grid, (&study, selected)),
            Mode::Model => self.model_controls(ui, grid),
            Mode::Recipe => recipe(ui, desk, &tile.name),
        };
        let width = (ui.available_width() * 0.45).clamp(230.0, 380.0).floor();
        let side =
            Panel::right("easel controls").frame(theme::padded().fill(theme::CARD)).resizable(false).exact_size(width);
        side.show(ui, |ui| theme::scrolling(ui, "controls", controls));
        CentralPanel::no_frame().frame(Frame::new().fill(theme::BACKDROP)).show(ui, |ui| {
            let area = ui.max_rect();
            if self.mode == Mode::Recipe {
                let scale = (area.size() / egui::vec2(36.0, 44.0)).min_elem().floor();
                ui.put(area, desk.pictures.sprite(desk.context, &art, self.painter.turn, scale));
                return;
            }
            let under = catalogue.art(&tile.name).filter(|_| self.mode == Mode::Shape && !self.hides_art);
            let top = if self.mode == Mode::Model && self.cuts_away { self.level } else { i32::MAX };
            self.painter.iso(ui, desk, area.with_max_y(area.max.y - 24.0), grid, under, top);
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
                .for_each(|shape| inspector::reshape(desk, &tile.name, shape));
        } else if let Some(voxels) = self.painter.finish(ui) {
            desk.edit(Edit::Paint { tile: tile.name.clone(), voxels });
        }
        self.study = Some(study);
    }

    fn shape_controls(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk<'_>,
        tile: &Tile,
        grid: Grid<'_>,
        (study, selected): (&Study, &[String]),
    ) {
        theme::heading(ui, "Slices, from above");
        self.painter.shape_slices(ui, grid, ((ui.available_width() - 3.0 * ui.spacing().item_spacing.x) / 4.0).floor());
        if !study.wrong.is_empty() {
            let text =
                format!("The art disagrees in {}, marked red.", theme::counted(study.wrong.count() as usize, "voxel"));
            ui.label(egui::RichText::new(text).small().color(theme::BAD));
        }
        ui.checkbox(&mut self.hides_art, "Hide the art");
        inspector::sharing(ui, desk, &tile.name, true);
        fitting::show(ui, desk, tile, &study.suggestions, selected);
    }

    fn model_controls(&mut self, ui: &mut Ui, grid: Grid<'_>) {
        theme::heading(ui, "Brush");
        theme::choose(
            ui,
            &mut self.painter.nib,
            &[(Nib::Add, "Add"), (Nib::Recolour, "Recolour"), (Nib::Erase, "Erase")],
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
fn recipe(ui: &mut Ui, desk: &mut Desk<'_>, tile: &str) {
    let subject = Kind::Tile.named(tile);
    let written = desk.project.value(&subject).and_then(|tile| tile.get("art")).and_then(Value::as_str);
    let mut text = written.unwrap_or_default().to_owned();
    theme::heading(ui, "Recipe");
    let field = TextEdit::multiline(&mut text).code_editor().desired_rows(12).desired_width(f32::INFINITY);
    let response = theme::named(ui.add(field), "Recipe text");
    if response.changed() {
        let gesture = loftworks_assets::Gesture(response.id.with(tile).value());
        desk.ask(crate::desk::Action::Edit(Edit::set(subject.clone(), "art", text), Some(gesture)));
    }
    for problem in desk.catalogue().problems().iter().filter(|problem| problem.subject.as_ref() == Some(&subject)) {
        ui.colored_label(theme::BAD, theme::sentence(&problem.message));
    }
    theme::note(ui, "One step on each line. Painting the model adds steps at the end.");
}

//! The middle of the Tiles workspace, where a shape or a model is painted, or a recipe written.

use std::sync::Arc;

use egui::{CentralPanel, Frame, Panel, Ui};
use loftworks_assets::{Art, Edit, Kind, PrefabModel, Subject, Suggestion};
use loftworks_voxel::{Orient, Shape, Tile};

use super::fitting;
use super::model_controls::ModelControls;
use super::recipe::RecipePane;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::inspector;
use crate::widgets::painter::{Grid, PaintTool, VoxelPainter};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CanvasMode {
    #[default]
    Shape,
    Model,
    Recipe,
}

/// What is slow to work out about the entry on show.
struct Studied {
    subject: Subject,
    revision: u64,
    suggestions: Vec<Suggestion>,
    wrong: Shape,
    prefab: Option<PrefabModel>,
}

/// It shows a tile, a model or a prefab.
#[derive(Default)]
pub struct TileCanvas {
    pub mode: CanvasMode,
    pub painter: VoxelPainter,
    pub controls: ModelControls,
    recipe: RecipePane,
    hides_art: bool,
    studied: Option<Studied>,
}

fn modes(kind: Kind) -> &'static [(CanvasMode, &'static str)] {
    const ALL: [(CanvasMode, &str); 3] =
        [(CanvasMode::Shape, "Shape"), (CanvasMode::Model, "Model"), (CanvasMode::Recipe, "Recipe")];
    match kind {
        Kind::Tile => &ALL,
        Kind::Model => &ALL[1..],
        _ => &ALL[1..2],
    }
}

impl TileCanvas {
    /// The chosen one, unless that kind of entry has none such.
    pub fn mode_for(&self, kind: Kind) -> CanvasMode {
        if modes(kind).iter().any(|(mode, _)| *mode == self.mode) { self.mode } else { CanvasMode::Model }
    }

    pub fn orient(&self, cx: &mut WorkspaceContext<'_>, tile: &str, orient: Orient) {
        match (self.mode, cx.catalogue().tile(tile)) {
            (CanvasMode::Shape, Ok(old)) => inspector::reshape(cx, tile, orient.shape(old.shape)),
            _ => cx.edit(Edit::TurnArt { tile: tile.into(), orient }),
        }
    }

    pub fn toolbar(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject) {
        theme::toolbar(ui, "tile tools", |ui| {
            let mode = self.mode_for(subject.kind);
            self.mode = theme::choice(ui, mode, modes(subject.kind)).unwrap_or(self.mode);
            theme::divider(ui);
            if subject.kind == Kind::Tile {
                cx.icon_button(ui, Command::Turn);
                cx.icon_button(ui, Command::Mirror);
            }
            for (label, shape) in [("Fill", Shape::FULL), ("Empty", Shape::EMPTY)] {
                if mode == CanvasMode::Shape && ui.button(label).on_hover_text("Every voxel of the shape").clicked() {
                    inspector::reshape(cx, &subject.name, shape);
                }
            }
            theme::divider(ui);
            cx.icon_button(ui, Command::TurnLeft);
            cx.icon_button(ui, Command::TurnRight);
            if subject.kind != Kind::Model {
                theme::divider(ui);
                cx.icon_button(ui, Command::TestFire);
            }
        });
    }

    fn study(&mut self, cx: &WorkspaceContext<'_>, subject: &Subject) -> Studied {
        let catalogue = cx.catalogue();
        match self.studied.take() {
            Some(known) if known.subject == *subject && known.revision == cx.revision => return known,
            Some(known) if known.subject != *subject => self.painter.let_go(),
            _ => {}
        }
        let tile = if subject.kind == Kind::Tile { subject.name.as_str() } else { "" };
        Studied {
            subject: subject.clone(),
            revision: cx.revision,
            suggestions: catalogue.suggest_shapes(tile),
            wrong: catalogue.disagreement(tile).unwrap_or(Shape::EMPTY),
            prefab: if subject.kind == Kind::Prefab { catalogue.prefab_model(&subject.name) } else { None },
        }
    }

    /// `selected` are the tiles that a change of shape goes to.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, selected: &[String]) {
        let studied = self.study(cx, subject);
        let catalogue = cx.catalogue();
        let tile = catalogue.tile(&subject.name).ok().filter(|_| subject.kind == Kind::Tile);
        let art = match tile {
            Some(tile) => Some(cx.textures.art(catalogue, tile)),
            None if subject.kind == Kind::Model => cx.textures.preview(cx.project, cx.revision, subject),
            None => None,
        };
        match (self.mode_for(subject.kind), tile, &art, &studied.prefab) {
            (CanvasMode::Shape, Some(tile), ..) => self.shape(ui, cx, tile, &studied, selected),
            (CanvasMode::Recipe, _, Some(art), _) => self.recipe(ui, cx, subject, art),
            (_, _, Some(art), _) => self.model(ui, cx, subject, Grid::Model(art.model())),
            (.., Some(prefab)) => self.model(ui, cx, subject, Grid::Prefab(prefab)),
            _ => {
                let advice =
                    format!("A prefab of up to {} cells a side can be painted as one model.", PrefabModel::MAX_SIDE);
                theme::empty_state(ui, "This is too large", &advice, |_| {});
            }
        }
        self.studied = Some(studied);
    }

    fn shape(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        tile: &Tile,
        studied: &Studied,
        selected: &[String],
    ) {
        let grid = Grid::Shape(tile.shape, studied.wrong);
        side_panel(ui, 0.45, |ui| {
            theme::heading(ui, "Slices, from above");
            let side = ((ui.available_width() - 3.0 * ui.spacing().item_spacing.x) / 4.0).floor();
            self.painter.shape_slices(ui, grid, side);
            if !studied.wrong.is_empty() {
                let text = format!(
                    "The art disagrees in {}, marked red.",
                    theme::counted(studied.wrong.count() as usize, "voxel")
                );
                ui.label(egui::RichText::new(text).small().color(theme::BAD));
            }
            ui.checkbox(&mut self.hides_art, "Hide the art");
            inspector::sharing(ui, cx, &tile.name, true);
            fitting::show(ui, cx, tile, &studied.suggestions, selected);
        });
        let under = cx.catalogue().art(&tile.name).filter(|_| !self.hides_art);
        stage(ui, "Left button adds, right button removes", |ui, area| {
            self.painter.iso(ui, cx, area, grid, under, i32::MAX)
        });
        if let Some(shape) = self.painter.finish_shape(ui, tile.shape) {
            inspector::reshape(cx, &tile.name, shape);
        }
    }

    fn model(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, grid: Grid<'_>) {
        let mut changes = None;
        side_panel(ui, 0.45, |ui| changes = self.controls.show(ui, cx, &mut self.painter, grid));
        let hint = PaintTool::ALL[self.painter.tool as usize].2;
        stage(ui, hint, |ui, area| self.painter.iso(ui, cx, area, grid, None, self.controls.top()));
        if let Some(voxels) = changes.or_else(|| self.painter.finish(ui)) {
            cx.edit(Edit::PaintVoxels { subject: subject.clone(), voxels });
        }
    }

    fn recipe(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, art: &Arc<Art>) {
        let mut lit = None;
        side_panel(ui, 0.6, |ui| lit = self.recipe.show(ui, cx, subject));
        let hint = if lit.is_some() { "What this line draws is lit, and what it removes is red" } else { "" };
        stage(ui, hint, |ui, area| {
            let scale = (area.size() / egui::vec2(36.0, 44.0)).min_elem().floor();
            ui.put(area, cx.textures.sprite(cx.egui, lit.as_ref().unwrap_or(art), self.painter.turn, scale));
        });
    }
}

fn side_panel(ui: &mut Ui, share: f32, contents: impl FnOnce(&mut Ui)) {
    let width = (ui.available_width() * share).clamp(230.0, 850.0 * share).floor();
    let side =
        Panel::right("canvas controls").frame(theme::padded().fill(theme::CARD)).resizable(false).exact_size(width);
    side.show(ui, |ui| theme::scrolling(ui, "controls", contents));
}

/// The middle, over a line of advice.
pub fn stage(ui: &mut Ui, hint: &str, contents: impl FnOnce(&mut Ui, egui::Rect)) {
    CentralPanel::no_frame().frame(Frame::new().fill(theme::BACKDROP)).show(ui, |ui| {
        let area = ui.max_rect();
        contents(ui, area.with_max_y(area.max.y - 24.0));
        let hint =
            ui.painter().layout(hint.into(), egui::FontId::proportional(12.0), theme::FAINT, area.width() - 12.0);
        let corner = area.center_bottom() - egui::vec2(hint.size().x / 2.0, hint.size().y + 7.0);
        ui.painter().galley(corner, hint, theme::FAINT);
    });
}

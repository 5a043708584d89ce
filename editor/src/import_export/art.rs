//! Importing a PNG sheet or a `.vox` file.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use egui::{Checkbox, ColorImage, Rect, Sense, Stroke, StrokeKind, TextureHandle, Ui, Vec2};
use glam::IVec2;
use loftworks_assets::{Kind, Sheet};
use loftworks_formats::{ArtFile, Cutting, Import, Slicing};
use loftworks_voxel::Slot;

use crate::action::EditorAction;
use crate::app::Editor;
use crate::dialog::{Dialog, Wanted};
use crate::textures::SPRITE_FILTER;
use crate::theme;
use crate::widgets::number_field::NumberField;

const PREVIEW_HEIGHT: f32 = 190.0;

pub fn choose_file() -> Dialog {
    Dialog::new(
        "Import art",
        "A PNG sprite sheet or a MagicaVoxel .vox file. Either can also be dropped on the window.",
    )
    .field(Wanted::FileToRead(&["png", "vox"]), "tiles.png")
    .answer("Next…", |path| vec![EditorAction::OpenArt(path.into())])
}

pub fn options(path: &Path, context: &egui::Context) -> Result<Dialog> {
    let art = ArtFile::read(path)?;
    let is_vox = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vox"));
    let preview = if is_vox { None } else { Some(SheetPreview::new(&art.sheet()?, context)) };
    let cutting = if is_vox { Cutting::VoxObjects } else { Cutting::Sheet(Slicing::default()) };
    let chosen = Rc::new(Cell::new((cutting, false)));
    let dialog = if is_vox {
        let explanation = "Each object becomes a tile. One larger than 16x16x24 is cut up, and gets a section.";
        Dialog::new("Import voxel models", explanation)
    } else {
        Dialog::new(
            "Slice a sprite sheet",
            "Each sprite becomes a tile, with a slot and a shape judged from its outline.",
        )
    };
    let edited = Rc::clone(&chosen);
    let dialog = dialog.field(Wanted::Name, &art.name).body(move |ui, _| {
        let (mut cutting, mut replace) = edited.get();
        match &mut cutting {
            Cutting::Sheet(slicing) => {
                slicing_fields(ui, slicing);
                if let Some(preview) = &preview {
                    preview.show(ui, slicing);
                }
            }
            _ => {
                let options = [(Cutting::VoxObjects, "Each object alone"), (Cutting::VoxScene, "The scene as one")];
                theme::choose(ui, &mut cutting, &options);
            }
        }
        ui.checkbox(&mut replace, "Replace the project's art of this name, and keep its tiles");
        edited.set((cutting, replace));
    });
    Ok(dialog.answer("Add tiles", move |name| {
        let (cutting, replace) = chosen.get();
        let mut art = art.clone();
        art.name = name.to_owned();
        art.replace = replace;
        vec![EditorAction::ImportArt(art, cutting)]
    }))
}

fn pixels(ui: &mut Ui, value: &mut i32, name: &str, least: i32) {
    NumberField::new(name, least..=Sheet::MAX_SIDE as i32).edit(ui, value);
}

fn slicing_fields(ui: &mut Ui, slicing: &mut Slicing) {
    theme::row(ui, "Sprite size", "Each sprite's width and height, in pixels", |ui| {
        pixels(ui, &mut slicing.size.x, "Sprite width", 1);
        pixels(ui, &mut slicing.size.y, "Sprite height", 1);
        theme::aside(ui, "with a margin of");
        pixels(ui, &mut slicing.margin, "Margin", 0);
        theme::aside(ui, "and spacing of");
        pixels(ui, &mut slicing.spacing, "Spacing", 0);
    });
    theme::row(ui, "Placing", "How wide a cell is drawn, and the pixel that lies on the middle of its floor", |ui| {
        let mut is_usual = slicing.anchor.is_none();
        ui.add(Checkbox::new(&mut is_usual, "Fills its cell"));
        let mut cut = slicing.cut();
        ui.add_enabled_ui(!is_usual, |ui| {
            theme::aside(ui, "cell width");
            pixels(ui, &mut cut.cell_width, "Cell width", 1);
            theme::aside(ui, "anchor");
            pixels(ui, &mut cut.anchor.x, "Anchor x", -(Sheet::MAX_SIDE as i32));
            pixels(ui, &mut cut.anchor.y, "Anchor y", -(Sheet::MAX_SIDE as i32));
        });
        slicing.anchor = if is_usual { None } else { Some(cut.anchor) };
        slicing.cell_width = if is_usual { None } else { Some(cut.cell_width) };
    });
    theme::row(ui, "Slot", "Where the tiles go in a cell", |ui| {
        let slots = [
            (None, "By outline"),
            (Some(Slot::Floor), "Floor"),
            (Some(Slot::North), "North wall"),
            (Some(Slot::West), "West wall"),
            (Some(Slot::Object), "Object"),
        ];
        theme::choose(ui, &mut slicing.slot, &slots);
    });
    theme::row(
        ui,
        "Facings",
        "Sprites in a row that show one tile, each a quarter turn clockwise from the last",
        |ui| {
            theme::choose(ui, &mut slicing.facings, &[(1, "One"), (2, "Two"), (4, "Four")]);
        },
    );
}

struct SheetPreview {
    texture: TextureHandle,
    size: IVec2,
}

impl SheetPreview {
    /// A sheet that is too large for a texture is shown by every few pixels.
    fn new(sheet: &Sheet, context: &egui::Context) -> Self {
        let size = sheet.size().as_usizevec2();
        let most = context.input(|input| input.max_texture_side);
        let step = size.max_element().div_ceil(most).max(1);
        let rows = sheet.rgba().as_chunks::<4>().0.chunks(size.x).step_by(step);
        let rgba: Vec<u8> = rows.flat_map(|row| row.iter().step_by(step)).flatten().copied().collect();
        let image = ColorImage::from_rgba_unmultiplied(size.to_array().map(|side| side.div_ceil(step)), &rgba);
        Self { texture: context.load_texture("sheet", image, SPRITE_FILTER), size: sheet.size() }
    }

    /// The sheet with each sprite's frame, and the floor of its cell.
    fn show(&self, ui: &mut Ui, slicing: &Slicing) {
        let (area, _) = ui.allocate_exact_size(Vec2::new(ui.available_width(), PREVIEW_HEIGHT), Sense::hover());
        let painter = ui.painter_at(area);
        let vector = |pixels: IVec2| Vec2::new(pixels.x as f32, pixels.y as f32);
        let scale = ((area.size() - Vec2::splat(12.0)) / vector(self.size)).min_elem().min(4.0);
        let scale = if scale > 1.0 { scale.floor() } else { scale };
        let shown = Rect::from_center_size(area.center(), vector(self.size) * scale);
        painter.rect_filled(area, 4.0, theme::BACKDROP);
        egui::Image::new(&self.texture).paint_at(ui, shown);
        let (grid, cut) = match slicing.grid(self.size) {
            Ok(grid) => (grid, slicing.cut()),
            Err(error) => {
                ui.colored_label(theme::BAD, theme::sentence(error));
                return;
            }
        };
        for sprite in (0..grid.y).flat_map(|y| (0..grid.x).map(move |x| IVec2::new(x, y))) {
            let frame =
                Rect::from_min_size(shown.min + vector(slicing.corner(sprite)) * scale, vector(cut.size) * scale);
            painter.rect_stroke(frame, 0.0, Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.7)), StrokeKind::Inside);
            let middle = frame.min + vector(cut.anchor) * scale;
            let half = cut.cell_width as f32 * scale / 2.0;
            let floor =
                [[-1.0, 0.0], [0.0, -0.5], [1.0, 0.0], [0.0, 0.5]].map(|corner| middle + Vec2::from(corner) * half);
            painter.add(egui::Shape::closed_line(floor.into(), Stroke::new(1.0, theme::FRIEND.gamma_multiply(0.7))));
        }
        let [columns, rows] =
            [(grid.x, "column"), (grid.y, "row")].map(|(count, noun)| theme::counted(count as usize, noun));
        theme::note(
            ui,
            format!(
                "{columns} and {rows} on a sheet of {}x{} pixels. Blank sprites are skipped.",
                self.size.x, self.size.y
            ),
        );
    }
}

impl Editor {
    pub(crate) fn import_art(&mut self, art: ArtFile, cutting: Cutting) {
        self.start_modal_job(
            "Importing the art",
            move |project| Ok(Import::new(project, &art, cutting)?),
            Self::add_art,
        );
    }

    fn add_art(&mut self, import: Import) -> Result<()> {
        self.services.project.apply(&import.edit, None)?;
        self.changed();
        let prefab = import.prefabs.first().map(|name| Kind::Prefab.named(name));
        if let Some(first) = prefab.or_else(|| Some(Kind::Tile.named(import.tiles.first()?))) {
            self.preferences.space = self.spaces.reveal(&first, None, &mut self.services.context());
        }
        let summary = format!(
            "Added {}. To change the art, edit the project's {}",
            theme::counted(import.tiles.len(), "tile"),
            import.file
        );
        let prefabs = import.prefabs.iter().map(|name| format!("The prefab {name} puts its pieces together."));
        self.conclude(
            "Art imported",
            summary,
            prefabs.chain(import.skipped.iter().map(|what| format!("Skipped {what}."))).collect(),
        );
        Ok(())
    }
}

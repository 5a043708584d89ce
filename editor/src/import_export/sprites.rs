//! The question for pictures: how they are cut, and what each sprite is.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use egui::{Checkbox, Ui};
use glam::IVec2;
use loftworks_assets::{Error, Project, Sheet, Sprite};
use loftworks_formats::{SpriteImport, SpriteOptions};

use super::sprite_board::SpriteBoard;
use crate::action::EditorAction;
use crate::dialog::{Dialog, Wanted};
use crate::theme;
use crate::widgets::number_field::NumberField;

struct SpriteQuestion {
    import: SpriteImport,
    /// As they are shown, which may not have worked.
    options: SpriteOptions,
    failure: Option<String>,
    likely_level_height: Option<i32>,
    board: SpriteBoard,
}

fn pixels(ui: &mut Ui, value: &mut i32, name: &str, least: i32) {
    NumberField::new(name, least..=Sheet::MAX_SIDE as i32).when_done().edit(ui, value);
}

/// A tick that gives an option a first value, and the controls for it while it has one.
fn optional<T: Copy>(
    ui: &mut Ui,
    label: &str,
    option: &mut Option<T>,
    first: T,
    controls: impl FnOnce(&mut Ui, &mut T),
) {
    let mut is_on = option.is_some();
    ui.add(Checkbox::new(&mut is_on, label));
    let mut value = option.unwrap_or(first);
    ui.add_enabled_ui(is_on, |ui| controls(ui, &mut value));
    *option = if is_on { Some(value) } else { None };
}

impl SpriteQuestion {
    fn fields(&mut self, ui: &mut Ui, project: &Project) {
        let options = &mut self.options;
        let import = &self.import;
        theme::row(ui, "Cutting", "Without a grid, each picture is one sprite", |ui| {
            let [mut margin, mut spacing] = [options.margin, options.spacing];
            let mut facings = options.facings;
            let had_grid = options.size.is_some();
            optional(ui, "A grid of", &mut options.size, Sprite::SIZE, |ui, size| {
                pixels(ui, &mut size.x, "Sprite width", 1);
                pixels(ui, &mut size.y, "Sprite height", 1);
                theme::aside(ui, "margin");
                pixels(ui, &mut margin, "Margin", 0);
                theme::aside(ui, "spacing");
                pixels(ui, &mut spacing, "Spacing", 0);
                theme::aside(ui, "facings in a row");
                theme::choose(ui, &mut facings, &[(1, "One"), (2, "Two"), (4, "Four")]);
            });
            *options = SpriteOptions { margin, spacing, facings, ..*options };
            if options.size != import.options().size
                && (had_grid != options.size.is_some() || import.options().cell_width == options.cell_width)
            {
                options.cell_width = None;
                options.anchor = None;
            }
        });
        let front = import.sprites.first().map(|sprite| sprite.front().2);
        theme::row(
            ui,
            "Placing",
            "How wide a cell is drawn, and the pixel that lies on the middle of its floor",
            |ui| {
                optional(ui, "Cell width", &mut options.cell_width, import.cell_width(), |ui, width| {
                    pixels(ui, width, "Cell's width", 8)
                });
                optional(
                    ui,
                    "Anchor",
                    &mut options.anchor,
                    front.map_or(IVec2::ZERO, |cut| cut.anchor),
                    |ui, anchor| {
                        pixels(ui, &mut anchor.x, "Anchor x", -(Sheet::MAX_SIDE as i32));
                        pixels(ui, &mut anchor.y, "Anchor y", -(Sheet::MAX_SIDE as i32));
                    },
                );
                let corner = import.sheets().next().map_or([0; 4], |(_, sheet)| sheet.pixel(IVec2::ZERO, None));
                optional(ui, "Colour key", &mut options.key, [corner[0], corner[1], corner[2]], |ui, key| {
                    theme::named(ui.color_edit_button_srgb(key), "The key's colour");
                });
                let present = project.catalogue().level_height().at_width(import.cell_width());
                let first = self.likely_level_height.unwrap_or(present);
                optional(ui, "Set the project's level height", &mut options.level_height, first, |ui, height| {
                    pixels(ui, height, "Level height", 2);
                });
            },
        );
    }

    fn show(&mut self, ui: &mut Ui, project: &Project) {
        let before = self.options;
        self.fields(ui, project);
        if self.options != before {
            self.failure = self.import.cut(self.options).err().map(theme::sentence);
            self.likely_level_height = self.import.likely_level_height();
            self.board.follow(&mut self.import);
        }
        self.board.show(ui, &mut self.import);
        match &self.failure {
            Some(failure) => {
                ui.colored_label(theme::BAD, failure);
            }
            None => theme::note(
                ui,
                format!("{}. {}", theme::counted(self.import.sprites.len(), "sprite"), self.board.hint()),
            ),
        }
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.import.adds_damage, "Add cracked, broken and rubble stages");
            ui.checkbox(&mut self.import.replace, "Replace the project's art of this name, and keep its tiles");
        });
    }
}

/// `only` is the file, if there is just one, which may be a texture instead.
pub fn dialog(mut import: SpriteImport, failure: Option<Error>, only: Option<PathBuf>, project: &Project) -> Dialog {
    let likely_level_height = import.likely_level_height();
    // The first art of a project sets its scale. Later art may only be told to.
    if likely_level_height.is_some() && project.catalogue().tiles().next().is_none() {
        let _ = import.cut(SpriteOptions { level_height: likely_level_height, ..import.options() });
    }
    let mut dialog = Dialog::new(
        "Import sprites",
        "Each sprite becomes a tile. What it is has been guessed from its outline and its name.",
    )
    .wide()
    .field(Wanted::Name, &import.name);
    let options = SpriteOptions { key: import.options().key.or(import.likely_key()), ..import.options() };
    let failure = failure.map(theme::sentence);
    let question = Rc::new(RefCell::new(SpriteQuestion {
        options,
        failure,
        likely_level_height,
        import,
        board: SpriteBoard::default(),
    }));
    let asked = Rc::clone(&question);
    dialog = dialog.body(move |ui, cx| asked.borrow_mut().show(ui, cx.project)).answer("Add tiles", move |name| {
        let question = question.borrow();
        let mut import = question.import.clone();
        import.name = name.to_owned();
        vec![question.failure.clone().map_or(EditorAction::ImportSprites(Box::new(import)), EditorAction::Refuse)]
    });
    match only.filter(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))) {
        Some(file) => dialog.answer("Use as a texture…", move |_| vec![EditorAction::OpenTexture(file.clone())]),
        None => dialog,
    }
}

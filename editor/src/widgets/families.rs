//! The question for a new family: a ready-made material, and what to make of it.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use egui::{Button, TextEdit, Ui, Vec2};
use loftworks_assets::{Catalogue, Input, Kind, NewFamily, Project, Starter, Surface, TileSet, Vocabulary};
use loftworks_formats::{ArtFile, Import};

use super::picker;
use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::dialog::{self, Dialog, Wanted};
use crate::theme;

const PREVIEW: Vec2 = Vec2::new(330.0, 300.0);

#[derive(Clone, Copy, PartialEq, Eq)]
enum MadeOf {
    Starter,
    Colour,
    Paint,
    Picture,
}

#[derive(Clone, PartialEq)]
struct Answers {
    family: NewFamily,
    made_of: MadeOf,
    colour: [u8; 3],
    paint: String,
    picture: String,
}

struct FamilyQuestion {
    answers: Answers,
    /// Until then the name follows the starter.
    is_named: bool,
    /// A project with every starter, for their pictures.
    gallery: Arc<Catalogue>,
    trial: Option<(Answers, Trial)>,
}

/// What some answers would add, with its picture, or why they cannot.
type Trial = Result<(Import, Option<egui::TextureHandle>), String>;

impl Answers {
    fn plan(&self, project: &Project) -> anyhow::Result<Import> {
        let mut family = self.family.clone();
        family.name = theme::unspaced(&family.name);
        anyhow::ensure!(!family.makes.is_empty(), "choose something for it to make");
        let mut texture = None;
        match self.made_of {
            MadeOf::Starter => {}
            MadeOf::Colour => family.surface = Surface::Colour(self.colour),
            MadeOf::Paint => {
                anyhow::ensure!(!self.paint.is_empty(), "choose a paint");
                family.surface = Surface::Paint(self.paint.clone());
            }
            MadeOf::Picture => {
                anyhow::ensure!(!dialog::typed(&self.picture).is_empty(), "choose a seamless PNG picture");
                texture = Some(ArtFile::read(dialog::typed(&self.picture).as_ref())?);
            }
        }
        Ok(Import::family(project, &family, texture.as_ref())?)
    }
}

impl FamilyQuestion {
    fn starters(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        ui.spacing_mut().item_spacing = Vec2::splat(3.0);
        ui.spacing_mut().button_padding = Vec2::splat(3.0);
        for starter in Starter::all() {
            let tile = self.gallery.emblem(&starter.name.to_lowercase());
            let picture = tile.and_then(|tile| cx.textures.tile(cx.egui, &self.gallery, tile, 1.0));
            let button = Button::opt_image_and_text(picture, Some(starter.name.as_str().into()));
            let button = button.selected(starter == self.answers.family.starter).min_size([106.0, 46.0].into());
            if theme::named(ui.add(button), &starter.name).clicked() {
                let mut family = NewFamily::of(starter, cx.project);
                if self.is_named {
                    family.name.clone_from(&self.answers.family.name);
                }
                self.answers.family = family;
            }
        }
    }

    fn fields(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let answers = &mut self.answers;
        theme::row(ui, "Name", "What its tiles' names start with", |ui| {
            let field = TextEdit::singleline(&mut answers.family.name).desired_width(200.0).margin([6, 4]);
            self.is_named |= theme::named(ui.add(field), "Name").changed();
        });
        let sets = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(3.0);
            for set in TileSet::ALL {
                let makes = &mut answers.family.makes;
                let is_on = makes.contains(&set);
                let button = ui.add(Button::new(theme::sentence(set.name())).selected(is_on));
                if theme::named(button, &format!("Makes {}", set.name())).clicked() {
                    // Only walls, floors and roofs go together.
                    let is_built = |set: TileSet| !set.is_terrain() && !set.is_line();
                    makes.retain(|other| *other != set && (is_on || (is_built(*other) && is_built(set))));
                    if !is_on {
                        makes.push(set);
                    }
                    makes.sort();
                }
            }
        };
        theme::row(ui, "Makes", "The sets of tiles that it gives", |ui| ui.horizontal_wrapped(sets));
        let ways = [
            (MadeOf::Starter, "As it is"),
            (MadeOf::Colour, "A colour"),
            (MadeOf::Paint, "A paint"),
            (MadeOf::Picture, "A picture"),
        ];
        theme::row(ui, "Made of", "", |ui| theme::choose(ui, &mut answers.made_of, &ways));
        theme::row(ui, "", "", |ui| match answers.made_of {
            MadeOf::Starter => theme::aside(ui, "Every colour can be changed afterwards."),
            MadeOf::Colour => theme::swatches(ui, &mut answers.colour),
            MadeOf::Paint => {
                let button =
                    picker::button(ui, "Paint", if answers.paint.is_empty() { "Choose" } else { &answers.paint });
                if let Some(paint) = picker::list(&button, cx, Input::Word(Vocabulary::Paint), &Kind::Family.named(""))
                {
                    answers.paint = paint;
                }
            }
            MadeOf::Picture => {
                theme::named(
                    ui.add(TextEdit::singleline(&mut answers.picture).desired_width(330.0).margin([6, 4])),
                    "Picture",
                );
                if ui.button("Browse…").clicked()
                    && let Some(path) = dialog::browse(Wanted::FileToRead(&["png"]), &answers.picture)
                {
                    answers.picture = path.display().to_string();
                }
            }
        });
    }

    fn try_out(&mut self, cx: &WorkspaceContext<'_>) {
        if self.trial.as_ref().is_some_and(|(tried, _)| *tried == self.answers) {
            return;
        }
        let tried = self.answers.plan(cx.project).and_then(|import| {
            let mut project = cx.project.detached();
            project.apply(&import.edit, None)?;
            let picture =
                crate::textures::family_sample(project.catalogue(), &theme::unspaced(&self.answers.family.name), 2);
            Ok((import, picture.map(|picture| crate::textures::texture(cx.egui, &picture))))
        });
        self.trial = Some((self.answers.clone(), tried.map_err(|error| theme::sentence(error).replace('`', "\""))));
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        ui.horizontal_top(|ui| {
            let left = Vec2::new(ui.available_width() - PREVIEW.x - 14.0, PREVIEW.y);
            ui.allocate_ui_with_layout(left, egui::Layout::top_down(egui::Align::Min), |ui| {
                ui.set_width(left.x);
                ui.horizontal_wrapped(|ui| self.starters(ui, cx));
                ui.add_space(8.0);
                self.fields(ui, cx);
            });
            self.try_out(cx);
            ui.vertical(|ui| {
                let (area, _) = ui.allocate_exact_size(PREVIEW, egui::Sense::hover());
                ui.painter().rect_filled(area, 4, theme::BACKDROP);
                match self.trial.as_ref().map(|(_, tried)| tried) {
                    Some(Ok((import, picture))) => {
                        if let Some(picture) = picture {
                            theme::paint_fitted(ui, picture, area.shrink(6.0));
                        }
                        theme::note(
                            ui,
                            format!("{}, with their damaged stages.", theme::counted(import.tiles.len(), "tile")),
                        );
                    }
                    Some(Err(reason)) => {
                        ui.colored_label(theme::BAD, reason);
                    }
                    None => {}
                }
            });
        });
    }
}

/// With a picture, it starts as made of that.
pub fn create(project: &Project, picture: Option<PathBuf>) -> Dialog {
    dialog(project, &Starter::all()[0], picture, true)
}

/// The same from a tool that needs a set, which stays in the designer's hand.
pub fn create_in_passing(project: &Project, makes: TileSet) -> Dialog {
    let starter = Starter::all().iter().find(|starter| starter.makes.contains(&makes));
    dialog(project, starter.unwrap_or(&Starter::all()[0]), None, false)
}

fn dialog(project: &Project, starter: &'static Starter, picture: Option<PathBuf>, goes_to_it: bool) -> Dialog {
    let mut gallery = Project::empty();
    let starters = Starter::all().iter().map(|starter| NewFamily::of(starter, &gallery).edit(&gallery)).collect();
    gallery.apply(&loftworks_assets::Edit::Many(String::new(), starters), None).expect("the starters are tested");
    let mut answers = Answers {
        family: NewFamily::of(starter, project),
        made_of: if picture.is_some() { MadeOf::Picture } else { MadeOf::Starter },
        colour: [208, 182, 128],
        paint: String::new(),
        picture: picture.as_ref().map(|path| path.display().to_string()).unwrap_or_default(),
    };
    let name = picture.and_then(|path| ArtFile::read(&path).ok()).map(|art| art.name);
    let is_named = name.is_some();
    answers.family.name = name.unwrap_or(answers.family.name);
    let question = Rc::new(RefCell::new(FamilyQuestion {
        answers,
        is_named,
        gallery: Arc::clone(gallery.catalogue()),
        trial: None,
    }));
    let asked = Rc::clone(&question);
    let dialog = Dialog::new("New family", "One material gives a whole set of tiles, which follow it when it changes.")
        .wide()
        .answered_by_enter();
    let adds = move |goes_to_it: bool| match &question.borrow().trial {
        Some((answers, Ok((import, _)))) if !goes_to_it => vec![
            EditorAction::Edit(import.edit.clone(), None),
            EditorAction::Tell(format!("Added the family {}", theme::spaced(&answers.family.name))),
        ],
        Some((answers, Ok((import, _)))) => {
            super::entries::then_reveal(import.edit.clone(), Kind::Family.named(theme::unspaced(&answers.family.name)))
        }
        Some((_, Err(_))) => {
            vec![EditorAction::Refuse("it cannot be added yet: the line under its picture says why".into())]
        }
        None => Vec::new(),
    };
    let adds_last = adds.clone();
    dialog.body(move |ui, cx| asked.borrow_mut().show(ui, cx)).answer("Add", move |_| adds_last(goes_to_it)).answer(
        "Add, and make another",
        move |_| {
            let mut actions = adds(false);
            // Before the message, which a command would take down.
            actions.insert(actions.len().min(1), EditorAction::Run(Command::NewFamily));
            actions
        },
    )
}

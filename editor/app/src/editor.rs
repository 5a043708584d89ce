//! The editor: lays out the panels, and applies what they ask for.

use std::path::Path;

use egui::{CentralPanel, Frame, Panel, ScrollArea, Ui, ViewportCommand};
use loftworks_assets::{Edit, Project, write_file, write_map};
use loftworks_mapgen::Section;
use loftworks_voxel::Map;

use crate::action::{Action, Desk};
use crate::command::Command;
use crate::dialog::{Answer, Dialog, Errand, Question};
use crate::overlay::Overlay;
use crate::panels::{self, Inspector};
use crate::session::{Session, Workspace};
use crate::theme;
use crate::viewport::Viewport;

/// The seed of the first map, so that the editor always opens on the same one.
const FIRST_SEED: u64 = 7;

/// The whole window.
pub struct Editor {
    pub(crate) session: Session,
    pub(crate) viewport: Viewport,
    inspector: Inspector,
    dialog: Option<Dialog>,
    title: String,
    is_closing: bool,
}

impl Editor {
    /// An editor that starts by generating a map of the project's weightiest location.
    pub fn new(project: Project) -> Self {
        let mut editor = Self::idle(project);
        if !editor.session.catalogue().problems().is_empty() {
            editor.session.check();
        }
        if editor.session.refusal(Command::Generate).is_none() {
            editor.session.generate();
        }
        editor
    }

    /// An editor that shows this map.
    pub fn showing(project: Project, map: Map) -> Self {
        let mut editor = Self::idle(project);
        editor.session.show_map(Some(map));
        editor
    }

    fn idle(project: Project) -> Self {
        let mut session = Session::new(project);
        session.generation.form.location = session.catalogue().main_location().unwrap_or_default().to_owned();
        session.generation.form.seed = FIRST_SEED.to_string();
        Self {
            session,
            viewport: Viewport::default(),
            inspector: Inspector::default(),
            dialog: None,
            title: String::new(),
            is_closing: false,
        }
    }

    /// Runs one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        if self.title.is_empty() {
            theme::install(&context);
        }
        let mut queue: Vec<Action> = self.listen(&context).into_iter().map(Action::Run).collect();
        self.lay_out(ui, &mut queue);
        if let Some(answer) = self.dialog.as_mut().and_then(|dialog| dialog.show(&context)) {
            self.answer(answer, &context);
        }
        if !queue.is_empty() || self.session.generation.is_busy() {
            context.request_repaint();
        }
        queue.into_iter().for_each(|action| self.apply(action, &context));

        let title = format!("{} - Loftworks", panels::project_title(&self.session.project));
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Takes in what happened outside the panels, and returns the commands that it calls for.
    fn listen(&mut self, context: &egui::Context) -> Vec<Command> {
        if let Some(map) = self.session.generation.poll() {
            self.session.show_map(map);
        }
        if context.input(|input| input.viewport().close_requested())
            && !self.is_closing
            && self.session.project.has_unsaved_changes()
        {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialog = Some(Dialog::new(Question::Unsaved(Errand::Quit), ""));
        }
        // Coming back from a text editor is when files have most likely changed.
        if context.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            self.reload();
        }
        if self.dialog.is_some() { Vec::new() } else { Command::pressed(context) }
    }

    fn lay_out(&mut self, ui: &mut Ui, queue: &mut Vec<Action>) {
        let desk = &mut Desk { session: &self.session, queue };
        let padded = Frame::new().fill(theme::PANEL).inner_margin([12, 6]);
        Panel::top("menu").frame(padded).show(ui, |ui| panels::menu_bar(ui, desk));
        Panel::bottom("status").frame(padded).show(ui, |ui| panels::status_bar(ui, desk, self.viewport.hovered));
        Panel::left("workspace").frame(padded).exact_size(280.0).resizable(false).show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| match desk.session.workspace {
                Workspace::Generate => panels::generate(ui, desk),
                Workspace::Range => panels::range(ui, desk),
            });
        });
        Panel::right("inspector").frame(padded).exact_size(304.0).resizable(false).show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| self.inspector.show(ui, desk));
        });
        if let Some(problems) = &desk.session.problems {
            Panel::bottom("problems")
                .frame(padded)
                .resizable(true)
                .default_size(170.0)
                .show(ui, |ui| panels::problems(ui, problems));
        }
        Panel::top("view").frame(padded.fill(theme::CARD)).show(ui, |ui| panels::view_bar(ui, desk));
        let view = CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, desk)).inner;
        self.session.view = view;
    }

    fn apply(&mut self, action: Action, context: &egui::Context) {
        let session = &mut self.session;
        match action {
            Action::Run(command) => match session.refusal(command) {
                Some(reason) => session.tell(reason),
                None => self.run(command, context),
            },
            Action::Edit(edit, gesture) => match session.project.apply(&edit, gesture) {
                Ok(()) => {
                    session.notice = None;
                    session.project_changed();
                }
                Err(error) => session.complain(error),
            },
            Action::Pick(place) => session.pick(place),
            Action::Inspect(tile) => {
                session.pick(None);
                session.inspected = Some(tile);
            }
            Action::SetForm(form) => {
                let generation = &mut session.generation;
                if (&form.location, form.size) != (&generation.form.location, generation.form.size) {
                    generation.pins.clear();
                }
                generation.form = form;
            }
            Action::CancelGeneration => {
                session.generation.cancel();
                session.tell("Generation was cancelled");
            }
            Action::ClearPins => session.generation.pins.clear(),
            Action::Replay(steps) => session.replay(steps),
            Action::SetRange(setup) => {
                session.range = setup;
                if matches!(session.overlay, Overlay::Viewshed | Overlay::Walkable) {
                    session.repaint();
                }
            }
            Action::SetOverlay(overlay) => {
                session.overlay = overlay;
                session.repaint();
            }
        }
    }

    fn run(&mut self, command: Command, context: &egui::Context) {
        let session = &mut self.session;
        let size = session.map().map(Map::size);
        let stem = format!("{}_{}", session.generation.form.location, session.generation.form.seed.trim());
        match command {
            Command::Open => self.guard(Errand::Open, context),
            Command::Quit => self.guard(Errand::Quit, context),
            Command::Save => self.save(None, context),
            Command::SaveAs => self.dialog = Some(Dialog::new(Question::SaveAs(None), "my-project")),
            Command::SaveMap => self.dialog = Some(Dialog::new(Question::SaveMap, &format!("{stem}.json"))),
            Command::SavePicture => self.dialog = Some(Dialog::new(Question::SavePicture, &format!("{stem}.png"))),
            Command::Bake => self.dialog = Some(Dialog::new(Question::Bake, &stem)),
            Command::Shortcuts => self.dialog = Some(Dialog::new(Question::Shortcuts, "")),
            Command::Reload => {
                session.tell("No files have changed");
                self.reload();
            }
            Command::Undo => {
                session.tell(format!("Undid: {}", session.project.undo_label().unwrap_or_default()));
                session.project.undo();
                session.project_changed();
            }
            Command::Redo => {
                session.tell(format!("Redid: {}", session.project.redo_label().unwrap_or_default()));
                session.project.redo();
                session.project_changed();
            }
            Command::ShowGenerate | Command::ShowRange => {
                session.workspace = if command == Command::ShowRange { Workspace::Range } else { Workspace::Generate };
                if session.generation.replay.is_some() {
                    session.replay(None);
                }
                session.repaint();
            }
            Command::TurnLeft => session.view.turn_by(3, size),
            Command::TurnRight => session.view.turn_by(1, size),
            Command::LevelUp => session.view.change_level(1, size),
            Command::LevelDown => session.view.change_level(-1, size),
            Command::ZoomIn => session.view.zoom_by(1, glam::Vec2::ZERO),
            Command::ZoomOut => session.view.zoom_by(-1, glam::Vec2::ZERO),
            Command::Fit => size.into_iter().for_each(|size| session.view.fit(size, self.viewport.pixels())),
            Command::ToggleShapes => session.view.shapes ^= true,
            Command::ToggleShadows => session.view.shadows ^= true,
            Command::ToggleMarkers => session.view.markers ^= true,
            Command::ToggleProblems if session.problems.is_some() => session.problems = None,
            Command::ToggleProblems => session.check(),
            Command::Generate => session.generate(),
            Command::NewSeed => {
                session.generation.form.seed = fastrand::u32(..1_000_000).to_string();
                session.generate();
            }
            Command::Pin => {
                session.picked_section().cloned().into_iter().for_each(|section| session.generation.toggle_pin(section))
            }
            Command::Fire => session.fire(context.input(|input| input.time)),
            Command::Restore => session.restore(),
            Command::RaiseLine => session.range.lift = (session.range.lift + 1).min(8),
            Command::LowerLine => session.range.lift = (session.range.lift - 1).max(-8),
        }
    }

    fn reload(&mut self) {
        let session = &mut self.session;
        match session.project.reload() {
            Ok(false) => {}
            Ok(true) => {
                session.project_changed();
                if session.generation.form.location.is_empty() {
                    session.generation.form.location =
                        session.catalogue().main_location().unwrap_or_default().to_owned();
                }
                session.tell("Reloaded the files that changed");
                if !session.catalogue().problems().is_empty() {
                    session.check();
                } else if session.refusal(Command::Generate).is_none() {
                    session.generate();
                }
            }
            Err(error) => session.complain(error),
        }
    }

    /// Asks about unsaved changes before something that would lose them.
    fn guard(&mut self, errand: Errand, context: &egui::Context) {
        if self.session.project.has_unsaved_changes() {
            self.dialog = Some(Dialog::new(Question::Unsaved(errand), ""));
        } else {
            self.go_on(Some(errand), context);
        }
    }

    fn go_on(&mut self, errand: Option<Errand>, context: &egui::Context) {
        self.dialog = (errand == Some(Errand::Open)).then(|| Dialog::new(Question::Open, ""));
        if errand == Some(Errand::Quit) {
            self.is_closing = true;
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn save(&mut self, then: Option<Errand>, context: &egui::Context) {
        let saved = self.session.project.save();
        match saved {
            Ok(()) => {
                self.session.tell("Saved");
                self.go_on(then, context);
            }
            Err(error) => {
                let mut dialog = Dialog::new(Question::SaveAs(then), "my-project");
                dialog.error = self.session.project.folder().map(|_| theme::sentence(error));
                self.dialog = Some(dialog);
            }
        }
    }

    fn answer(&mut self, answer: Answer, context: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        match (dialog.question, answer) {
            (Question::Unsaved(errand), Answer::Yes) => self.save(Some(errand), context),
            (Question::Unsaved(errand), Answer::No) => self.go_on(Some(errand), context),
            (question, Answer::Yes) => {
                if let Err(error) = self.carry_out(question, dialog.text.trim(), context) {
                    dialog.error = Some(theme::sentence(error));
                    self.dialog = Some(dialog);
                }
            }
            (_, Answer::No | Answer::Cancel) => {}
        }
        context.request_repaint();
    }

    fn carry_out(
        &mut self,
        question: Question,
        text: &str,
        context: &egui::Context,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let (session, path) = (&mut self.session, Path::new(text));
        match (question, session.scene(session.view.camera())) {
            (Question::Open, _) => *self = Self::new(Project::open(path)?),
            (Question::SaveAs(then), _) => {
                session.project.save_as(path)?;
                session.tell(format!("Saved the project in {text}"));
                self.go_on(then, context);
            }
            (Question::SaveMap, Some(scene)) => {
                write_map(path, scene.map)?;
                session.tell(format!("Wrote {text}"));
            }
            (Question::SavePicture, Some(scene)) => {
                write_file(path, &scene.picture()?.to_png()?)?;
                session.tell(format!("Wrote {text}"));
            }
            (Question::Bake, Some(scene)) => {
                let edit = Edit::AddSection(Box::new(Section::from_map(text, scene.map)));
                session.project.apply(&edit, None)?;
                session.project_changed();
                session.tell(format!("Added the section {text}. Saving writes it to sections/{text}.toml"));
            }
            _ => {}
        }
        Ok(())
    }
}

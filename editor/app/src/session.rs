//! Everything that the panels show: the project, the map, what is picked and the test shot.

use loftworks_assets::{Catalogue, Error, Problem, Project};
use loftworks_render::{Camera, Looks, Scene};
use loftworks_voxel::{Map, Place, Placement, Seed};

use crate::command::Command;
use crate::generation::Generation;
use crate::overlay::{Findings, Overlay};
use crate::range::{Setup, Volley};
use crate::theme::sentence;
use crate::viewport::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workspace {
    Generate,
    Range,
}

/// A line for the status bar.
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

pub struct Session {
    pub project: Project,
    pub workspace: Workspace,
    pub generation: Generation,
    pub view: View,
    pub picked: Option<Place>,
    /// The tile in the inspector.
    pub inspected: Option<String>,
    pub range: Setup,
    pub volley: Option<Volley>,
    pub overlay: Overlay,
    pub findings: Findings,
    /// The result of a full check, while its panel is open.
    pub problems: Option<Vec<Problem>>,
    pub notice: Option<Notice>,
    pub looks: Looks,
    /// How many of the map's parts have no support.
    pub floating: usize,
    /// Goes up whenever the map's pixels may have changed.
    pub revision: u64,
    generated: Option<Map>,
    /// A damaged copy, or a step of the solver, shown in the generated map's place.
    scratch: Option<Map>,
    volleys_fired: u64,
}

impl Session {
    pub fn new(project: Project) -> Self {
        Self {
            project,
            workspace: Workspace::Generate,
            generation: Generation::default(),
            view: View::default(),
            picked: None,
            inspected: None,
            range: Setup::default(),
            volley: None,
            overlay: Overlay::None,
            findings: Findings::default(),
            problems: None,
            notice: None,
            looks: Looks::default(),
            floating: 0,
            revision: 0,
            generated: None,
            scratch: None,
            volleys_fired: 0,
        }
    }

    pub fn catalogue(&self) -> &Catalogue {
        self.project.catalogue()
    }

    pub fn map(&self) -> Option<&Map> {
        self.scratch.as_ref().or(self.generated.as_ref())
    }

    pub fn is_damaged(&self) -> bool {
        self.scratch.is_some() && self.generation.replay.is_none()
    }

    /// The map as the view shows it, without tints.
    pub fn scene(&self, camera: Camera) -> Option<Scene<'_>> {
        let mut scene = Scene::new(self.map()?, &self.looks, camera);
        (scene.shadows, scene.shapes) = (self.view.shadows, self.view.shapes);
        Some(scene)
    }

    pub fn picked_section(&self) -> Option<&Placement> {
        let cell = self.picked?.cell;
        self.generation.report.as_ref()?.generator.section_at(self.map()?, [cell.x, cell.y])
    }

    /// Why a command cannot be run now, if it cannot.
    pub fn refusal(&self, command: Command) -> Option<&'static str> {
        use Command::*;
        let levels = self.map().map_or(1, |map| map.size().levels());
        let line = || self.map().and_then(|map| self.range.line(map)).filter(|[from, to]| from != to);
        Some(match command {
            Undo if self.project.undo_label().is_none() => "There is nothing to undo",
            Redo if self.project.redo_label().is_none() => "There is nothing to redo",
            Reload if self.project.folder().is_none() => "The bundled project has no files to reload",
            SaveMap | SavePicture | Bake | Fit if self.map().is_none() => "Generate a map first",
            Generate | NewSeed if self.catalogue().locations().next().is_none() => "The project has no locations",
            Generate if self.generation.form.seed().is_none() => "A seed is a whole number from 0 up",
            Pin if self.picked_section().is_none() => "Click a part of a section first",
            LevelUp if self.view.top_level >= levels - 1 => "Every level is shown",
            LevelDown if self.view.top_level.min(levels - 1) == 0 => "Only the ground level is shown",
            Fire | RaiseLine | LowerLine if self.workspace != Workspace::Range || line().is_none() => {
                "Place a shooter and a target in the range first"
            }
            Fire if self.catalogue().weapon(&self.range.weapon).is_err() => {
                "The project has no weapons: add one to a file in `rules`"
            }
            Restore if !self.is_damaged() => "Nothing has been shot",
            _ => return None,
        })
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: false });
    }

    pub fn complain(&mut self, error: impl ToString) {
        self.notice = Some(Notice { text: sentence(error), is_error: true });
    }

    pub fn generate(&mut self) {
        self.notice = None;
        if let Err(error) = self.generation.start(self.project.catalogue()) {
            if matches!(error, Error::Problems(_)) {
                self.check();
            }
            self.complain(error);
        }
    }

    pub fn check(&mut self) {
        self.problems = Some(self.catalogue().check());
    }

    pub fn show_map(&mut self, map: Option<Map>) {
        if map.as_ref().map(Map::size) != self.generated.as_ref().map(Map::size) {
            map.iter().for_each(|map| self.view.centre_on(map.size()));
            (self.range.shooter, self.range.target, self.range.tool) = Default::default();
        }
        (self.generated, self.scratch, self.volley, self.picked) = (map, None, None, None);
        // An edit may have come while the map was being made.
        self.project_changed();
    }

    /// Brings the maps, their art and the forms up to date with the project.
    pub fn project_changed(&mut self) {
        let catalogue = self.project.catalogue().clone();
        let refreshed = [&mut self.generated, &mut self.scratch]
            .into_iter()
            .flatten()
            .try_for_each(|map| catalogue.refresh(map).map(|fresh| *map = fresh));
        if let Err(error) = refreshed {
            self.complain(error);
        }
        if catalogue.weapon(&self.range.weapon).is_err() {
            self.range.weapon = {
                let guns = catalogue
                    .names(loftworks_assets::Kind::Weapon)
                    .filter(|name| catalogue.weapon(name).is_ok_and(|weapon| !weapon.thrown));
                guns.chain(catalogue.names(loftworks_assets::Kind::Weapon)).next().cloned().unwrap_or_default()
            };
        }
        self.floating = self.generated.as_ref().map_or(0, |map| map.floating().len());
        if self.problems.is_some() {
            self.check();
        }
        self.map_changed();
    }

    fn map_changed(&mut self) {
        self.looks = self.map().map(|map| Looks::new(map.tiles(), self.catalogue())).unwrap_or_default();
        self.picked = self.picked.filter(|&place| self.map().is_some_and(|map| map.part(place).is_some()));
        self.repaint();
    }

    /// Works the overlay out again, and has the map redrawn.
    pub fn repaint(&mut self) {
        let overlay = if self.workspace == Workspace::Range { self.overlay } else { Overlay::None };
        self.findings =
            self.map().map(|map| Findings::new(overlay, map, self.picked, self.range.shooter(map))).unwrap_or_default();
        self.revision += 1;
    }

    pub fn pick(&mut self, place: Option<Place>) {
        self.picked = place;
        self.inspected = place.and_then(|place| Some(self.map()?.tile(place)?.name.clone()));
        self.repaint();
    }

    pub fn replay(&mut self, steps: Option<usize>) {
        self.generation.replay = steps;
        self.scratch = steps.and_then(|steps| self.generation.map_at(steps));
        self.volley = None;
        self.map_changed();
    }

    pub fn fire(&mut self, time: f64) {
        let (Some(map), Ok(weapon)) = (self.map(), self.catalogue().weapon(&self.range.weapon).cloned()) else {
            return;
        };
        let Some([from, to]) = self.range.line(map) else { return };
        let bodies = self.range.target_unit(map).into_iter().collect();
        let Some(mut map) = self.scratch.take().or_else(|| self.generated.clone()) else { return };
        self.volleys_fired += 1;
        let aftermath = map
            .impact()
            .with_bodies(bodies)
            .fire(&weapon, from, to, &mut Seed(self.volleys_fired).dice("fire"))
            .finish();
        (self.scratch, self.volley) = (Some(map), Some(Volley { events: aftermath.events, time }));
        self.map_changed();
    }

    pub fn restore(&mut self) {
        self.replay(None);
    }
}

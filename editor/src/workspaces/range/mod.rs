//! The Range workspace: test shots at a scratch copy of a tile, a section or a map.

mod canvas;
mod overlay;
mod panel;
mod shot;

use std::cmp::Reverse;
use std::sync::Arc;

use egui::{CentralPanel, Panel, Ui};
use loftworks_assets::{Edit, Kind, Project, SavedShot, Stage};
use loftworks_openxcom::GameVoxels;
use loftworks_voxel::{FinerShapes, Map, Place, Point, Seed, Weapon};

use self::overlay::{OverlayResult, RangeOverlay};
use self::shot::{ShotAnalysis, TestShot};
use super::{SharedMap, Workspace};
use crate::action::EditorAction;
use crate::commands::{Command, Status};
use crate::context::{SeenRevision, WorkspaceContext};
use crate::dialog::{Dialog, Wanted};
use crate::theme;
use crate::viewport::{FirstView, RoundLook, Viewport, Volley};
use crate::widgets::painter::VoxelPainter;
use crate::widgets::{entries, inspector};

/// What a click on the map does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ClickMode {
    #[default]
    Shooter,
    Target,
    Pick,
}

#[derive(Default)]
pub struct Range {
    /// The map undamaged.
    shared_map: Option<SharedMap>,
    /// The last map that Generate made, so that each is taken only once.
    offered: Option<Arc<Map>>,
    /// The map as the shots so far have left it, if they have changed it.
    scratch: Option<Map>,
    /// What shots meet on a map of OpenXcom's tiles.
    game_voxels: Option<GameVoxels>,
    seen: SeenRevision,
    viewport: Viewport,
    click_mode: ClickMode,
    /// The end of the shot that is being dragged.
    dragged_end: Option<ClickMode>,
    shot: TestShot,
    /// These two are dropped when the map changes, and worked out again when what they depend on does.
    analysis: Option<ShotAnalysis>,
    overlay_result: Option<OverlayResult>,
    overlay: RangeOverlay,
    shows_spread: bool,
    picked: Option<Place>,
    painter: VoxelPainter,
    volley: Option<Volley>,
    /// It seeds the next.
    volleys_fired: u64,
}

fn location_and_seed(map: &Map) -> Option<(&String, Seed)> {
    map.origin.as_ref().map(|origin| (&origin.location, origin.seed))
}

/// The damaged copy if there is one, and otherwise the map itself.
fn shown_map<'a>(scratch: &'a Option<Map>, shared_map: &'a Option<SharedMap>) -> Option<&'a Map> {
    scratch.as_ref().or(shared_map.as_ref().map(|shared_map| &*shared_map.map))
}

fn game_voxels(map: &Map, cx: &WorkspaceContext<'_>) -> Option<GameVoxels> {
    cx.imported_mod.records()?.voxels(cx.project, map)
}

fn finer(game_voxels: &Option<GameVoxels>) -> Option<&dyn FinerShapes> {
    game_voxels.as_ref().map(|voxels| voxels as _)
}

/// A tile's name within a sentence.
fn tile_in_words(name: &str) -> String {
    loftworks_sim::words(&theme::tile_name(name))
}

impl Range {
    /// The part that stops a line, and where.
    fn obstacle(&self, map: &Map, [from, to]: [Point; 2]) -> Option<(Place, Point)> {
        match &self.game_voxels {
            Some(voxels) => voxels.first_hit(map, from, to),
            None => map.trace(from, to).map(|hit| (hit.place(), hit.point)),
        }
    }

    /// Follows Generate's map, unless a tile, a section or a file was put here.
    pub fn offer(&mut self, generated: SharedMap, generate: &Viewport, cx: &WorkspaceContext<'_>) {
        let last = self.offered.replace(Arc::clone(&generated.map));
        if last.as_ref().is_some_and(|last| Arc::ptr_eq(last, &generated.map)) {
            return;
        }
        let is_another_mission = last.is_some_and(|last| location_and_seed(&last) != location_and_seed(&generated.map));
        let follows = self.shared_map.as_ref().is_none_or(|own| {
            let is_generated = !matches!(own.stage, Some(Stage::Tile(_) | Stage::Section(_) | Stage::Prefab(_)))
                && own.map.origin.is_some();
            let was_just_loaded = Arc::ptr_eq(&own.map, &generated.map);
            (is_generated && is_another_mission) || was_just_loaded
        });
        if follows {
            self.load(generated, cx);
            self.viewport.follow(generate);
        }
    }

    pub fn load(&mut self, shared_map: SharedMap, cx: &WorkspaceContext<'_>) {
        self.viewport.show_map(&shared_map.map, cx.catalogue(), FirstView::Close);
        let is_same_stage = |old: &SharedMap| old.stage == shared_map.stage && old.map.size() == shared_map.map.size();
        if !self.shared_map.as_ref().is_some_and(is_same_stage) {
            self.shot.set_up(&shared_map, cx.catalogue());
            self.picked = None;
            self.click_mode = if self.shot.shooter.is_some() { ClickMode::Target } else { ClickMode::Shooter };
        }
        self.game_voxels = game_voxels(&shared_map.map, cx);
        self.shared_map = Some(shared_map);
        self.seen = SeenRevision::default();
        self.restore();
    }

    /// Puts back everything that was shot.
    fn restore(&mut self) {
        self.scratch = None;
        self.volley = None;
        self.viewport.redraw();
        self.drop_analyses();
    }

    pub fn open_shot(&mut self, name: &str, cx: &mut WorkspaceContext<'_>) {
        let catalogue = cx.catalogue();
        match catalogue.shot(name).and_then(|saved| Ok((saved, catalogue.stage_map(&saved.stage)?))) {
            Ok((saved, map)) => {
                self.load(SharedMap { map: Arc::new(map), stage: Some(saved.stage.clone()) }, cx);
                self.shot.set_line(saved.line);
                self.viewport.keep_in_view(saved.line[0].cell());
            }
            Err(error) => cx.report_error(error),
        }
    }

    fn drop_analyses(&mut self) {
        self.analysis = None;
        self.overlay_result = None;
    }

    /// Takes the project's tiles as they are now. A tile or a section is laid out afresh, and damage stays.
    fn refresh(&mut self, cx: &mut WorkspaceContext<'_>) -> Result<(), loftworks_assets::Error> {
        let Some(shared_map) = &self.shared_map else { return Ok(()) };
        let catalogue = cx.catalogue();
        let laid_out = match &shared_map.stage {
            None | Some(Stage::Location(..)) => None,
            Some(stage) => catalogue.stage_map(stage).ok(),
        };
        let whole = match laid_out {
            Some(map) => Arc::new(map),
            None => Arc::new(catalogue.refresh(&shared_map.map)?),
        };
        let scratch = self.scratch.as_ref().map(|scratch| catalogue.refresh(scratch)).transpose()?;
        self.viewport.replace_map(
            Some(self.scratch.as_ref().unwrap_or(&shared_map.map)),
            scratch.as_ref().unwrap_or(&whole),
            catalogue,
            FirstView::Close,
        );
        self.game_voxels = game_voxels(scratch.as_ref().unwrap_or(&whole), cx);
        self.shared_map = Some(SharedMap { map: whole, stage: shared_map.stage.clone() });
        self.scratch = scratch;
        self.drop_analyses();
        Ok(())
    }

    fn weapon<'a>(&self, project: &'a Project) -> Option<&'a Weapon> {
        project.catalogue().weapon(&self.shot.weapon).ok()
    }

    fn fire(&mut self, cx: &WorkspaceContext<'_>) {
        let Some(weapon) = self.weapon(cx.project) else { return };
        let Some(shared_map) = &self.shared_map else { return };
        let map = self.scratch.get_or_insert_with(|| Map::clone(&shared_map.map));
        let Some([from, aim]) = self.shot.line(map, weapon.thrown) else { return };
        let bodies = self.shot.target_unit(map).as_slice().to_vec();
        self.volleys_fired += 1;
        let aftermath = map
            .impact()
            .with_finer_shapes(finer(&self.game_voxels))
            .with_bodies(bodies)
            .fire(weapon, from, aim, &mut Seed(self.volleys_fired).dice("range"))
            .finish();
        self.viewport.redraw_cells(aftermath.changes.iter().map(|change| change.place.cell));
        let look = cx.catalogue().rulebook().weapons.get(&weapon.name).map(|armament| armament.look.clone());
        let look = RoundLook::new(&look.unwrap_or_default());
        self.volley = Some(Volley::new(aftermath.events, cx.now(), look, self.viewport.looks()));
        self.drop_analyses();
    }

    fn save_shot_dialog(&self, project: &Project) -> Option<Dialog> {
        let SharedMap { map, stage } = self.shared_map.as_ref()?;
        let shot = SavedShot::new(stage.clone()?, map, self.shot.line(map, false)?);
        let result = shot
            .stopped_by
            .as_ref()
            .map_or("gets through".into(), |tile| format!("is stopped by {}", tile_in_words(tile)));
        let dialog =
            Dialog::new("Save shot", format!("This line {result}. From now on, any other result is a problem."));
        Some(dialog.field(Wanted::Name, &entries::free_name(project, Kind::Shot, "shot")).answer(
            "Save shot",
            move |name| {
                vec![
                    EditorAction::Edit(Edit::SaveShot { name: name.into(), shot: shot.clone() }, None),
                    EditorAction::Tell(format!("The shot {name} is checked from now on")),
                ]
            },
        ))
    }
}

impl Workspace for Range {
    fn update(&mut self, cx: &mut WorkspaceContext<'_>) {
        if self.seen.catch_up(cx) {
            if let Err(error) = self.refresh(cx) {
                cx.report_error(error);
            }
            if self.weapon(cx.project).is_none() {
                let weapons = cx.catalogue().rulebook().weapons.iter();
                let steadiest = weapons.min_by_key(|(_, armament)| {
                    let weapon = &armament.weapon;
                    (
                        weapon.power == 0,
                        weapon.thrown,
                        weapon.blast.is_some(),
                        Reverse(weapon.range.min(20)),
                        weapon.spread,
                    )
                });
                self.shot.weapon = steadiest.map(|(name, _)| name.clone()).unwrap_or_default();
            }
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        if self.shared_map.is_none() {
            let advice = "Press T on a tile, a prefab, a section or a generated map to put it here.";
            return theme::empty_state(ui, "Nothing to shoot at", advice, |ui| cx.button(ui, Command::OpenMap));
        }
        if cx.shows_side_panels() {
            theme::side_panel(Panel::left("shot"), 310.0)
                .show(ui, |ui| theme::scrolling(ui, "shot", |ui| self.shot_panel(ui, cx)));
            theme::side_panel(Panel::right("result"), 290.0).show(ui, |ui| {
                theme::scrolling(ui, "result", |ui| {
                    self.result_panel(ui, cx);
                    if let Some(place) = self.picked
                        && let Some(map) = shown_map(&self.scratch, &self.shared_map)
                    {
                        inspector::show(ui, cx, &mut self.painter, map, place);
                    }
                })
            });
        }
        theme::toolbar(ui, "range tools", |ui| {
            self.viewport.bar(ui, cx, None, &[Command::ToggleNearWalls, Command::ToggleShapes])
        });
        CentralPanel::no_frame().show(ui, |ui| self.canvas(ui, cx));
    }

    fn status(&self, command: Command, project: &Project) -> Option<Status> {
        let is_aimed = self.map().is_some_and(|map| self.shot.line(map, false).is_some());
        Some(match command {
            Command::Fire | Command::RaiseLine | Command::LowerLine | Command::SaveShot if !is_aimed => {
                Status::Refused("Place the shooter and the target first")
            }
            Command::Fire => Status::when(self.weapon(project).is_some(), "The project has no weapons"),
            Command::Restore => Status::when(self.scratch.is_some(), "Nothing has been shot"),
            Command::SaveShot if self.game_voxels.is_some() => {
                Status::Refused("Saved shots go by 4x4x4 shapes, and these by the game's voxels")
            }
            Command::SaveShot if self.scratch.is_some() => Status::Refused("Restore the map first"),
            Command::SaveShot => Status::when(
                self.shared_map.as_ref()?.stage.is_some(),
                "A pinned or opened map cannot be made again; bake it into a section",
            ),
            Command::RaiseLine | Command::LowerLine | Command::Cancel => Status::Ready,
            _ => return None,
        })
    }

    fn run(&mut self, command: Command, cx: &mut WorkspaceContext<'_>) {
        match command {
            Command::Fire => self.fire(cx),
            Command::Restore => self.restore(),
            Command::RaiseLine => self.shot.lift += 1,
            Command::LowerLine => self.shot.lift -= 1,
            Command::SaveShot => {
                if let Some(dialog) = self.save_shot_dialog(cx.project) {
                    cx.open(dialog);
                }
            }
            _ => self.picked = None,
        }
    }

    fn viewport(&mut self) -> Option<&mut Viewport> {
        if self.shared_map.is_some() { Some(&mut self.viewport) } else { None }
    }

    fn map(&self) -> Option<&Map> {
        shown_map(&self.scratch, &self.shared_map)
    }

    fn shared_map(&self, _: &Project) -> Option<SharedMap> {
        match &self.scratch {
            Some(scratch) => Some(SharedMap { map: Arc::new(scratch.clone()), stage: None }),
            None => self.shared_map.clone(),
        }
    }
}

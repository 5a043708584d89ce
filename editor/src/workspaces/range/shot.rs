//! The test shot: who stands where, and what becomes of the line between them.

use egui::TextureHandle;
use glam::{IVec2, IVec3};
use loftworks_assets::{Catalogue, Stage};
use loftworks_render::Scene;
use loftworks_voxel::{Body, Cell, FinerShapes, Map, Point, Side, Stance, Trial, Voxel, Weapon};

use crate::textures;
use crate::workspaces::SharedMap;

pub const TRIALS: usize = 1000;
const SHOOTER_VIEW_SIZE: IVec2 = IVec2::new(266, 170);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShotEnd {
    Unit(Cell),
    /// A spot on a wall or object, or an end of a saved line.
    Spot(Point),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestShot {
    pub shooter: Option<ShotEnd>,
    pub shooter_stance: Stance,
    pub target: Option<ShotEnd>,
    pub target_stance: Stance,
    pub aims_at_chest: bool,
    /// How many voxels both ends are moved up.
    pub lift: i32,
    pub weapon: String,
}

/// Units stand on whatever is left under them.
fn body(end: Option<ShotEnd>, stance: Stance, map: &Map) -> Option<Body> {
    match end? {
        ShotEnd::Unit(cell) => Some(Body::new(map.resting_cell(cell), stance)),
        ShotEnd::Spot(_) => None,
    }
}

impl TestShot {
    /// A lone tile or prefab gets a unit on either side of it; anything else waits for clicks.
    pub fn set_up(&mut self, shared_map: &SharedMap, catalogue: &Catalogue) {
        self.shooter = None;
        self.target = None;
        self.lift = 0;
        let side = match &shared_map.stage {
            Some(Stage::Tile(tile)) => catalogue.tile(tile).ok().and_then(|tile| tile.slot.side()),
            Some(Stage::Prefab(_)) => None,
            _ => return,
        };
        let across = side.unwrap_or(Side::North).offset().abs();
        let last = (shared_map.map.size().vector() - 1).with_z(0);
        let middle = last / 2 * (IVec3::ONE - across);
        self.shooter = Some(ShotEnd::Unit(Cell::from(middle + last * across)));
        self.target = Some(ShotEnd::Unit(Cell::from(middle)));
    }

    pub fn set_line(&mut self, [from, to]: [Point; 2]) {
        self.shooter = Some(ShotEnd::Spot(from));
        self.target = Some(ShotEnd::Spot(to));
        self.lift = 0;
    }

    pub fn shooter(&self, map: &Map) -> Option<Body> {
        body(self.shooter, self.shooter_stance, map)
    }

    pub fn target_unit(&self, map: &Map) -> Option<Body> {
        body(self.target, self.target_stance, map)
    }

    /// From the muzzle to the point aimed at. What is thrown is aimed at a unit's feet.
    pub fn line(&self, map: &Map, is_thrown: bool) -> Option<[Point; 2]> {
        let from = if let ShotEnd::Spot(point) = self.shooter? { point } else { map.muzzle(self.shooter(map)?) };
        let to = match self.target? {
            ShotEnd::Spot(point) => point,
            ShotEnd::Unit(_) if is_thrown => map.landing_point(self.target_unit(map)?.cell),
            ShotEnd::Unit(_) if self.aims_at_chest => map.chest(self.target_unit(map)?),
            ShotEnd::Unit(_) => map.eyes(self.target_unit(map)?),
        };
        Some([from, to].map(|end| end + IVec3::Z * Voxel::UNITS.z * self.lift))
    }
}

/// What is too slow to work out in every frame.
pub struct ShotAnalysis {
    pub shot: TestShot,
    pub trials: Vec<Trial>,
    pub shooter_view: TextureHandle,
}

impl ShotAnalysis {
    pub fn new(
        shot: &TestShot,
        scene: &Scene<'_>,
        finer: Option<&dyn FinerShapes>,
        weapon: Option<&Weapon>,
        context: &egui::Context,
    ) -> Option<Self> {
        let map = scene.map;
        let target = shot.target_unit(map);
        let line = shot.line(map, weapon.is_some_and(|weapon| weapon.thrown))?;
        let trials = weapon.map(|weapon| map.spread_among(finer, weapon, line, target, TRIALS)).unwrap_or_default();
        Some(Self {
            shot: shot.clone(),
            trials,
            shooter_view: textures::texture(context, &scene.eye_view(line, target, SHOOTER_VIEW_SIZE)),
        })
    }
}

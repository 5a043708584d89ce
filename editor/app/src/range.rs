//! The test shot: who stands where, and what stops the line between them.

use glam::IVec3;
use loftworks_voxel::{Body, Cell, Event, Map, Point, Stance, Voxel};

/// What a click on the map does in the range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Shooter,
    Target,
    Pick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Unit(Cell),
    /// A spot on a wall or object.
    Spot(Point),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aim {
    #[default]
    Head,
    Chest,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    pub tool: Tool,
    pub shooter: Option<Cell>,
    pub shooter_stance: Stance,
    pub target: Option<Target>,
    pub target_stance: Stance,
    pub aim: Aim,
    /// How many voxels both ends are moved up.
    pub lift: i32,
    pub weapon: String,
}

impl Setup {
    /// Units stand on whatever is left under them.
    pub fn shooter(&self, map: &Map) -> Option<Body> {
        self.shooter.map(|cell| Body::new(map.resting_cell(cell), self.shooter_stance))
    }

    pub fn target_unit(&self, map: &Map) -> Option<Body> {
        if let Some(Target::Unit(cell)) = self.target {
            Some(Body::new(map.resting_cell(cell), self.target_stance))
        } else {
            None
        }
    }

    /// From the muzzle to the point aimed at.
    pub fn line(&self, map: &Map) -> Option<[Point; 2]> {
        let to = match (self.target?, self.aim) {
            (Target::Spot(point), _) => point,
            (Target::Unit(_), Aim::Head) => map.eyes(self.target_unit(map)?),
            (Target::Unit(_), Aim::Chest) => map.chest(self.target_unit(map)?),
        };
        Some([map.muzzle(self.shooter(map)?), to].map(|end| end + IVec3::Z * Voxel::UNITS.z * self.lift))
    }
}

/// The last weapon fired.
pub struct Volley {
    pub events: Vec<Event>,
    /// When, by the window's clock.
    pub time: f64,
}

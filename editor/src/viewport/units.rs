//! How units are put on a map.

use egui::Color32;
use loftworks_assets::Pose;
use loftworks_render::Figure;
use loftworks_sim::Team;
use loftworks_voxel::{Cell, Map, Point, Stance};

use crate::theme;

pub fn colour(team: Team) -> Color32 {
    if team == Team::Attackers { theme::FRIEND } else { theme::BAD }
}

pub fn pose(stance: Stance) -> Pose {
    if stance == Stance::Kneeling { Pose::Kneeling } else { Pose::Standing }
}

pub fn feet(map: &Map, cell: Cell) -> Point {
    cell.point_at(map.standing_height(cell))
}

/// Makes a figure show through walls in its side's colour.
pub fn outlined(mut figure: Figure, team: Team) -> Figure {
    figure.silhouette = Some(theme::channels(colour(team)));
    figure
}

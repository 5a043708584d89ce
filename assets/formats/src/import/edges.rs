//! Works out from their colours which grounds an edge sprite lies between, and which way it faces.

use glam::{IVec2, Vec2, Vec3};
use loftworks_assets::Cutout;

use super::{SpriteImport, SpriteUse};

/// Grounds whose colours are nearer than this are one ground, drawn several times.
const SAME_GROUND: f32 = 24.0;
/// North-west first and then clockwise, as they lie on the screen from a floor's middle, in cell widths.
const CORNERS: [Vec2; 4] = [Vec2::new(0.0, -0.17), Vec2::new(0.34, 0.0), Vec2::new(0.0, 0.17), Vec2::new(-0.34, 0.0)];

/// An edge sprite as a member of a family. Sprites are given by their positions in the import.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Edge {
    pub sprite: usize,
    pub ground: usize,
    pub beside: usize,
    /// Among [`SpriteUse::ways`].
    pub way: usize,
}

impl Edge {
    pub fn role(self) -> &'static str {
        ["nook", "edge", "corner"][self.way / 4]
    }

    pub fn turn(self) -> u8 {
        (self.way % 4) as u8
    }
}

/// The mean colour of a patch of a floor's top.
fn colour_at(sprite: &Cutout, offset: Vec2, radius: f32) -> Vec3 {
    let cut = sprite.trimmed();
    let width = cut.cell_width as f32;
    // A thick floor's top lies above its anchor.
    let thickness =
        (0..cut.size.y).filter(|&y| sprite.get(IVec2::new(cut.cell_width / 32, y))[3] >= 128).count() as f32;
    let middle = cut.anchor.as_vec2() - Vec2::Y * (thickness - width / 32.0 - 1.0).max(0.0) + offset * width;
    let reach = (Vec2::new(radius, radius / 2.0) * width).ceil().as_ivec2();
    let mut sum = glam::Vec4::ZERO;
    for y in -reach.y..reach.y {
        for x in -reach.x..reach.x {
            let [red, green, blue, alpha] = sprite.get(middle.as_ivec2() + IVec2::new(x, y)).map(f32::from);
            sum += Vec3::new(red, green, blue).extend(1.0) * alpha;
        }
    }
    sum.truncate() / sum.w.max(1.0)
}

impl SpriteImport {
    /// The sprites of each ground, with its colour.
    pub(super) fn grounds(&self) -> Vec<(Vec3, Vec<usize>)> {
        let mut grounds: Vec<(Vec3, Vec<usize>)> = Vec::new();
        for (index, sprite) in self.sprites.iter().enumerate().filter(|(_, sprite)| sprite.used_as == SpriteUse::Ground)
        {
            let colour = colour_at(sprite.cutout(), Vec2::ZERO, 0.2);
            match grounds.iter_mut().find(|(other, _)| other.distance(colour) < SAME_GROUND) {
                Some((_, sprites)) => sprites.push(index),
                None => grounds.push((colour, vec![index])),
            }
        }
        grounds
    }

    /// The edge sprites that show two grounds in a way that a family has a role for. The ground that comes first
    /// is the one beside.
    pub(super) fn edges(&self) -> Vec<Edge> {
        let grounds = self.grounds();
        let edge = |sprite: usize| {
            let nearest = |corner: Vec2| {
                let colour = colour_at(self.sprites[sprite].cutout(), corner, 0.05);
                let nearest =
                    grounds.iter().min_by(|one, other| one.0.distance(colour).total_cmp(&other.0.distance(colour)));
                nearest.map(|(_, sprites)| sprites[0])
            };
            let corners: Vec<usize> = CORNERS.into_iter().map(nearest).collect::<Option<_>>()?;
            let chosen = self.sprites[sprite].way.filter(|&way| way < SpriteUse::GroundEdge.ways().len());
            let mut pair = [*corners.iter().min()?, *corners.iter().max()?];
            if pair[0] == pair[1] {
                // Its colours show one ground, so it is an edge only if the designer says which way it lies.
                chosen?;
                pair[1] = grounds.iter().map(|(_, sprites)| sprites[0]).find(|&other| other != pair[0])?;
                pair.sort_unstable();
            }
            let [beside, ground] = pair;
            // Unturned, the ground beside is in the north-west, and for a wider role on one or both sides of that.
            let patterns = [[true, false, false, false], [true, true, false, false], [true, true, false, true]];
            let shows = |way: &usize| (0..4).all(|at| (corners[(at + way) % 4] == beside) == patterns[way / 4][at]);
            Some(Edge { sprite, ground, beside, way: chosen.or((0..4 * patterns.len()).find(shows))? })
        };
        (0..self.sprites.len())
            .filter(|&index| self.sprites[index].used_as == SpriteUse::GroundEdge)
            .filter_map(edge)
            .collect()
    }
}

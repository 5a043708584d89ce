//! The painter's part of a recipe: plain boxes under a heading, which are gathered anew after each stroke
//! so that the recipe does not grow with the time spent painting.

use std::collections::BTreeMap;

use glam::IVec3;

use crate::Model;

const HEADING: &str = "# Painted voxels\n";

/// With a paint's name or `#rrggbb`, or none if it is cleared.
pub(super) type PaintedVoxel = (IVec3, Option<String>);
type PaintedVoxels = BTreeMap<[i32; 3], Option<String>>;

/// A recipe, which is empty or ends its last line, with some voxels painted over it.
pub(super) fn painted(recipe: &str, voxels: &[PaintedVoxel]) -> String {
    let earlier = recipe.rsplit_once(HEADING).and_then(|(drawn, steps)| Some((drawn, read(steps)?)));
    let (drawn, mut painted) = earlier.unwrap_or((recipe, PaintedVoxels::new()));
    painted.extend(
        voxels.iter().filter(|(voxel, _)| is_inside(*voxel)).map(|(voxel, paint)| (voxel.to_array(), paint.clone())),
    );
    if painted.is_empty() { recipe.to_owned() } else { format!("{drawn}{HEADING}{}", write(painted)) }
}

fn is_inside(voxel: IVec3) -> bool {
    voxel.cmpge(IVec3::ZERO).all() && voxel.cmplt(Model::SIZE).all()
}

/// None if someone has written anything else among the steps.
fn read(steps: &str) -> Option<PaintedVoxels> {
    let mut painted = PaintedVoxels::new();
    for step in steps.lines() {
        let (ranges, colour) = match step.split_whitespace().collect::<Vec<_>>()[..] {
            ["cut", "box", x, y, z] => ([x, y, z], None),
            ["box", x, y, z, colour, "grain=0"] if colour.starts_with('#') => ([x, y, z], Some(colour.to_owned())),
            ["box", x, y, z, paint] if !paint.starts_with('#') => ([x, y, z], Some(paint.to_owned())),
            _ => return None,
        };
        let [x, y, z] = ranges.map(|word| loftworks_art::range(word).ok());
        let low = IVec3::new(x?.0, y?.0, z?.0);
        let high = IVec3::new(x?.1, y?.1, z?.1);
        if !is_inside(low) || !is_inside(high - 1) {
            return None;
        }
        painted.extend(Model::voxels_between(low, high).map(|voxel| (voxel.into(), colour.clone())));
    }
    Some(painted)
}

fn write(mut painted: PaintedVoxels) -> String {
    let mut steps = String::new();
    while let Some((first, colour)) = painted.pop_first() {
        let low = IVec3::from(first);
        let mut high = low + 1;
        for axis in IVec3::AXES {
            let next_slab = |high: IVec3| Model::voxels_between(low + (high - low) * axis, high + axis);
            while is_inside(high - 1 + axis)
                && next_slab(high).all(|voxel| painted.get(&voxel.to_array()) == Some(&colour))
            {
                high += axis;
            }
        }
        for voxel in Model::voxels_between(low, high) {
            painted.remove(&voxel.to_array());
        }
        let [x, y, z] = [0, 1, 2].map(|axis| match high[axis] - low[axis] {
            1 => low[axis].to_string(),
            _ => format!("{}..{}", low[axis], high[axis]),
        });
        steps += &match colour {
            Some(colour) if colour.starts_with('#') => format!("box {x} {y} {z} {colour} grain=0\n"),
            Some(paint) => format!("box {x} {y} {z} {paint}\n"),
            None => format!("cut box {x} {y} {z}\n"),
        };
    }
    steps
}

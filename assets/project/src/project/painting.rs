//! The painter's part of a recipe: plain boxes under a heading, which are gathered anew after each stroke
//! so that the recipe does not grow with the time spent painting.

use std::collections::BTreeMap;

use glam::IVec3;

use crate::Model;

const HEADING: &str = "# Painted voxels\n";

/// A colour, or none for a voxel that is cleared.
type Dab = Option<[u8; 3]>;
type Canvas = BTreeMap<[i32; 3], Dab>;

pub(super) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A recipe, which is empty or ends its last line, with some voxels painted over it.
pub(super) fn painted(recipe: &str, voxels: &[(IVec3, Dab)]) -> String {
    let earlier = recipe.rsplit_once(HEADING).and_then(|(drawn, steps)| Some((drawn, read(steps)?)));
    let (drawn, mut canvas) = earlier.unwrap_or((recipe, Canvas::new()));
    canvas.extend(voxels.iter().filter(|(voxel, _)| is_inside(*voxel)).map(|&(voxel, dab)| (voxel.into(), dab)));
    if canvas.is_empty() { recipe.to_owned() } else { format!("{drawn}{HEADING}{}", write(canvas)) }
}

fn is_inside(voxel: IVec3) -> bool {
    voxel.cmpge(IVec3::ZERO).all() && voxel.cmplt(Model::SIZE).all()
}

/// None if someone has written anything else among the steps.
fn read(steps: &str) -> Option<Canvas> {
    let mut canvas = Canvas::new();
    for step in steps.lines() {
        let (ranges, dab) = match step.split_whitespace().collect::<Vec<_>>()[..] {
            ["cut", "box", x, y, z] => ([x, y, z], None),
            ["box", x, y, z, colour, "grain=0"] => {
                let [_, colour @ ..] = u32::from_str_radix(colour.strip_prefix('#')?, 16).ok()?.to_be_bytes();
                ([x, y, z], Some(colour))
            }
            _ => return None,
        };
        let [x, y, z] = ranges.map(|word| crate::art::range(word).ok());
        let (low, high) = (IVec3::new(x?.0, y?.0, z?.0), IVec3::new(x?.1, y?.1, z?.1));
        (is_inside(low) && is_inside(high - 1)).then_some(())?;
        canvas.extend(Model::voxels_between(low, high).map(|voxel| (voxel.into(), dab)));
    }
    Some(canvas)
}

fn write(mut canvas: Canvas) -> String {
    let mut steps = String::new();
    while let Some((&first, &dab)) = canvas.first_key_value() {
        let (low, mut high) = (IVec3::from(first), IVec3::from(first) + 1);
        for axis in IVec3::AXES {
            let next_slab = |high: IVec3| Model::voxels_between(low + (high - low) * axis, high + axis);
            while is_inside(high - 1 + axis) && next_slab(high).all(|voxel| canvas.get(&voxel.to_array()) == Some(&dab))
            {
                high += axis;
            }
        }
        Model::voxels_between(low, high).for_each(|voxel| _ = canvas.remove(&voxel.to_array()));
        let [x, y, z] = [0, 1, 2].map(|axis| match high[axis] - low[axis] {
            1 => low[axis].to_string(),
            _ => format!("{}..{}", low[axis], high[axis]),
        });
        steps += &match dab {
            Some(colour) => format!("box {x} {y} {z} {} grain=0\n", hex(colour)),
            None => format!("cut box {x} {y} {z}\n"),
        };
    }
    steps
}

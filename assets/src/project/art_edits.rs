//! Edits that write recipe steps: painting, turning, and damaged stages.

use std::collections::BTreeMap;

use glam::IVec3;
use loftworks_voxel::{Orient, Shape, Slot};

use super::patch::{self, Patch};
use crate::{Error, Kind};

/// The health that a tile is given when it first gets a damaged stage.
const FIRST_HEALTH: u32 = 50;
/// The voxels that a breach opens in a wall on the north side.
const BREACH: Shape = Shape::from_bits(0x000f_0006_0006_0000);

pub(super) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Patch<'_> {
    fn add_steps(&mut self, tile: &str, steps: &str) -> Result<(), Error> {
        let subject = Kind::Tile.named(tile);
        let old = self.entry(&subject)?.get("art").and_then(|art| art.as_str()).unwrap_or_default().trim_end();
        let recipe = format!("{old}{}{steps}", if old.is_empty() { "" } else { "\n" });
        self.set(&subject, &["art"], Some(patch::text(&recipe)))
    }

    /// Voxels of one colour are gathered into boxes, so that a stroke is a few steps.
    pub(super) fn paint(&mut self, tile: &str, voxels: &[(IVec3, Option<[u8; 3]>)]) -> Result<(), Error> {
        let mut left: BTreeMap<[i32; 3], _> = voxels.iter().map(|&(voxel, colour)| (voxel.into(), colour)).collect();
        let mut steps = String::new();
        while let Some((&first, &colour)) = left.first_key_value() {
            let (low, mut high) = (IVec3::from(first), IVec3::from(first) + 1);
            for axis in IVec3::AXES {
                while crate::Model::voxels_between(low, high + axis).count()
                    > crate::Model::voxels_between(low, high).count()
                    && crate::Model::voxels_between(low, high + axis)
                        .all(|voxel| left.get(&voxel.to_array()) == Some(&colour))
                {
                    high += axis;
                }
            }
            left.retain(|&voxel, _| !(low.cmple(voxel.into()).all() && high.cmpgt(voxel.into()).all()));
            let [x, y, z] = [0, 1, 2].map(|axis| match high[axis] - low[axis] {
                1 => low[axis].to_string(),
                _ => format!("{}..{}", low[axis], high[axis]),
            });
            steps += &colour.map_or_else(
                || format!("cut box {x} {y} {z}\n"),
                |colour| format!("box {x} {y} {z} {}\n", hex(colour)),
            );
        }
        self.add_steps(tile, &steps)
    }

    pub(super) fn turn_art(&mut self, tile: &str, orient: Orient) -> Result<(), Error> {
        self.add_steps(tile, &format!("turn {}{}\n", orient.quarters(), if orient.mirrored() { " mirror" } else { "" }))
    }

    /// The first stage is cracked and chipped. A stage of a stage is also holed, if it is a wall.
    pub(super) fn derive_damage(&mut self, name: &str) -> Result<(), Error> {
        let catalogue = self.project.catalogue();
        let (tile, whole) = (catalogue.tile(name)?, Kind::Tile.named(name));
        let is_stage = catalogue.kit().tiles.values().any(|other| other.destroyed.as_deref() == Some(name));
        let stem =
            name.strip_suffix("_damaged").map_or_else(|| format!("{name}_damaged"), |stem| format!("{stem}_broken"));
        let stage = Kind::Tile.named(self.free_name(Kind::Tile, &stem));
        self.edit(&crate::Edit::Duplicate { subject: whole.clone(), name: stage.name.clone() })?;

        let health = tile.health.unwrap_or(FIRST_HEALTH);
        self.set(&whole, &["health"], Some(i64::from(health).into()))?;
        self.set(&whole, &["destroyed"], Some(stage.name.as_str().into()))?;
        self.set(&stage, &["health"], Some(i64::from(health.div_ceil(2)).into()))?;
        ["variants", "explosive", "art"].iter().try_for_each(|key| self.set(&stage, &[key], None))?;
        let is_holed =
            is_stage && tile.slot == Slot::North && tile.opens.is_none() && !(tile.shape & BREACH).is_empty();
        if is_holed {
            let holed = tile.shape & !BREACH;
            let known = catalogue.shapes().find(|shape| catalogue.shape(shape).is_ok_and(|known| known == holed));
            let shape = known.cloned().unwrap_or_else(|| self.free_name(Kind::Shape, &stage.name));
            self.set_shape(&shape, holed)?;
            self.set(&stage, &["shape"], Some(shape.into()))?;
            self.set(&stage, &["opening"], Some(true.into()))?;
        }
        if catalogue.art(name).is_none() {
            return Ok(());
        }
        let seed = stage.name.len();
        let scars = match tile.slot {
            Slot::Floor => {
                "tint line 1,3,1 9,8,1 #2a2521\ntint line 9,8,1 14,6,1 #2a2521\ntint line 9,8,1 7,15,1 #2a2521\n"
            }
            _ if is_holed => "cut box 4..12 0..16 6..24 rough=1\ncut box 0..16 0..16 18..24 rough=2\n",
            _ => {
                "tint box 3 0..16 12..23 #2a2521\ntint box 4..9 0..16 12 #2a2521\ntint box 9 0..16 5..12 #2a2521\ntint box 9..13 0..16 5 #2a2521\ncut ball 10..19 -8..24 20..28 rough=1\n"
            }
        };
        self.add_steps(
            &stage.name,
            &format!("use {name}\n{scars}tint box 0..16 0..16 0..24 #39322c fill=7 seed={seed}\n"),
        )
    }
}

//! Edits that write recipe steps: painting, turning, and damaged stages.

use glam::IVec3;
use loftworks_voxel::{Orient, Shape, Slot};

use super::painting::painted;
use super::patch::Patch;
use super::values;
use crate::{Error, Kind};

/// The health that a tile is given when it first gets a damaged stage.
const FIRST_HEALTH: u32 = 50;
/// The voxels that a breach opens in a wall on the north side.
const BREACH: Shape = Shape::from_bits(0x000f_0006_0006_0000);

fn turn_step(orient: Orient) -> String {
    format!("turn {}{}\n", orient.quarters(), if orient.mirrored() { " mirror" } else { "" })
}

impl Patch<'_> {
    /// `change` is given the recipe with each line ended.
    fn change_recipe(&mut self, tile: &str, change: impl FnOnce(&str) -> String) -> Result<(), Error> {
        let subject = Kind::Tile.named(tile);
        let old = self.entry(&subject)?.get("art").and_then(|art| art.as_str()).unwrap_or_default();
        let old: String = old.trim_end().lines().flat_map(|line| [line, "\n"]).collect();
        let new = change(&old);
        if new == old { Ok(()) } else { self.set(&subject, &["art"], Some(values::text(&new))) }
    }

    pub(super) fn paint(&mut self, tile: &str, voxels: &[(IVec3, Option<[u8; 3]>)]) -> Result<(), Error> {
        self.change_recipe(tile, |recipe| painted(recipe, voxels))
    }

    /// Turns in a row become one step, or none.
    pub(super) fn turn_art(&mut self, tile: &str, orient: Orient) -> Result<(), Error> {
        self.change_recipe(tile, |recipe| {
            let last = |earlier: Orient| {
                let rest = recipe.strip_suffix(&turn_step(earlier)).filter(|rest| rest.ends_with('\n'))?;
                Some((rest, earlier.then(orient)))
            };
            match Orient::ALL.into_iter().find_map(last).unwrap_or((recipe, orient)) {
                (rest @ "", _) | (rest, Orient::IDENTITY) => rest.to_owned(),
                (rest, orient) => format!("{rest}{}", turn_step(orient)),
            }
        })
    }

    /// The first stage is cracked and chipped. A stage of a stage is also holed, if it is a wall.
    pub(super) fn derive_damage(&mut self, name: &str) -> Result<(), Error> {
        let catalogue = self.project.catalogue();
        let tile = catalogue.tile(name)?;
        let whole = Kind::Tile.named(name);
        let is_stage = catalogue.kit().tiles.values().any(|other| other.destroyed.as_deref() == Some(name));
        let stem =
            name.strip_suffix("_damaged").map_or_else(|| format!("{name}_damaged"), |stem| format!("{stem}_broken"));
        let stage = Kind::Tile.named(self.free_name(Kind::Tile, &stem));
        self.duplicate(&whole, &stage.name)?;

        let health = tile.health.unwrap_or(FIRST_HEALTH);
        self.set(&whole, &["health"], Some(i64::from(health).into()))?;
        self.set(&whole, &["destroyed"], Some(stage.name.as_str().into()))?;
        self.set(&stage, &["health"], Some(i64::from(health.div_ceil(2)).into()))?;
        for key in ["variants", "explosive", "art"] {
            self.set(&stage, &[key], None)?;
        }
        let is_holed =
            is_stage && tile.slot == Slot::North && tile.opens.is_none() && !(tile.shape & BREACH).is_empty();
        if is_holed {
            let holed = tile.shape & !BREACH;
            let known = catalogue.shapes().find(|shape| catalogue.shape(shape).is_ok_and(|known| known == holed));
            let shape = known.cloned().unwrap_or_else(|| self.free_name(Kind::Shape, &stage.name));
            if known.is_none() {
                self.set_shape(&shape, holed)?;
            }
            self.set(&stage, &["shape"], Some(shape.into()))?;
            self.set(&stage, &["opening"], Some(true.into()))?;
        }
        if catalogue.art(name).is_none_or(|art| art.is_only_flat()) {
            return Ok(());
        }
        let seed = stage.name.len();
        let scars = match tile.slot {
            Slot::Floor => {
                "tint line 1,3,0 9,8,0 #2a2521 repeat=2 step=0,0,1\n\
                 tint line 9,8,0 14,6,0 #2a2521 repeat=2 step=0,0,1\n\
                 tint line 9,8,0 7,15,0 #2a2521 repeat=2 step=0,0,1\n"
            }
            Slot::North if is_holed => "cut box 4..12 0..16 6..24 rough=1\ncut box 0..16 0..16 18..24 rough=2\n",
            _ => {
                "tint box 3 0..16 12..23 #2a2521\ntint box 4..9 0..16 12 #2a2521\n\
                 tint box 9 0..16 5..12 #2a2521\ntint box 9..13 0..16 5 #2a2521\n\
                 cut ball 10..19 -8..24 20..28 rough=1\n"
            }
        };
        self.change_recipe(&stage.name, |_| {
            format!("use {name}\n{scars}tint box 0..16 0..16 0..24 #39322c fill=7 seed={seed}\n")
        })
    }
}

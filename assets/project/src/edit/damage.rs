//! Adds the next stage to the end of a tile's destruction chain.

use loftworks_art::{Art, Wear};
use loftworks_voxel::{Shape, Slot, Tile};

use super::patch::Patch;
use crate::family::standard_shape;
use crate::{Catalogue, Error, Kind, Subject, Table, Value};

/// The health that a tile is given when it first gets a damaged stage.
const FIRST_HEALTH: u32 = 50;

impl Catalogue {
    /// The last tile of the chain that one starts, and the wear of the stage that would follow it.
    /// None if the chain is complete, or loops.
    #[doc(hidden)]
    pub fn next_stage(&self, tile: &str) -> Option<(&Tile, Wear)> {
        let next = |stage: &&Tile| self.tile(stage.destroyed.as_ref()?).ok();
        let last = std::iter::successors(self.tile(tile).ok(), next).take(64).last()?;
        let entry = self.index.exact(Kind::Tile, &last.name)?.tile()?;
        let is_ground = last.slot == Slot::Floor && last.span == 0;
        let is_heap = last.slot == Slot::Object && last.is_passable() && last.name != tile;
        let wear = match entry.wear {
            _ if last.destroyed.is_some() || is_heap => return None,
            None if is_ground => Wear::Scorched,
            None => Wear::Cracked,
            Some(wear) => following(wear)?,
        };
        Some((last, wear))
    }
}

/// What is left of a shape when its tile is broken.
fn broken_shape(tile: &Tile, art: Option<&Art>) -> Shape {
    if tile.slot == Slot::Floor {
        return tile.shape;
    }
    if let Some(art) = art.filter(|art| !art.is_only_flat()) {
        let bulk = art.model().worn(Wear::Broken, tile.slot).bulk(tile.slot);
        return bulk.traced();
    }
    let layers = tile.shape.voxels().map(|voxel| voxel.z + 1).max().unwrap_or(0);
    let along =
        |voxel: &glam::IVec3| if tile.slot.side().is_some_and(|side| side.offset().x == 0) { voxel.x } else { voxel.y };
    let stands = |voxel: &glam::IVec3| match tile.slot {
        Slot::Object => 2 * voxel.z < layers,
        _ => voxel.z == 0 || (4 * voxel.z < 3 * layers && matches!(along(voxel), 0 | 3)),
    };
    tile.shape.voxels().filter(stands).collect()
}

fn following(wear: Wear) -> Option<Wear> {
    match wear {
        Wear::Cracked => Some(Wear::Broken),
        Wear::Broken | Wear::Holed => Some(Wear::Rubble),
        Wear::Scorched | Wear::Rubble => None,
    }
}

impl Patch<'_> {
    /// Up to so many of cracked, broken and rubble, in turn. Ground is scorched instead.
    pub(super) fn add_stages(&mut self, name: &str, most: usize) -> Result<(), Error> {
        let catalogue = self.project.catalogue();
        catalogue.tile(name)?;
        let complete = || Error::Refused(format!("the destruction chain of `{name}` is complete"));
        let (last, first_wear) = catalogue.next_stage(name).ok_or_else(complete)?;
        let stem =
            ["_cracked", "_broken"].iter().find_map(|suffix| last.name.strip_suffix(suffix)).unwrap_or(&last.name);
        let mut earlier = Kind::Tile.named(&last.name);
        // Two tiles that are given stages together may share the end of a chain.
        if self.present(&earlier, "destroyed")?.is_some() {
            return Ok(());
        }
        let mut health = last.health.unwrap_or(FIRST_HEALTH);
        for wear in std::iter::successors(Some(first_wear), |&wear| following(wear)).take(most) {
            let word = ["cracked", "broken", "holed", "scorched", "rubble"][wear as usize];
            let stage = Kind::Tile.named(self.free_name(Kind::Tile, &format!("{stem}_{word}")));
            let mut keys = self.stage_keys(last, wear, &stage)?;
            keys.extend([("like".into(), last.name.as_str().into()), ("wear".into(), word.into())]);
            self.add_plain(&stage, &keys.into())?;
            self.set(&earlier, &["health"], Some(i64::from(health).into()))?;
            self.set(&earlier, &["destroyed"], Some(stage.name.as_str().into()))?;
            if earlier.name != last.name {
                self.set_written(&earlier, &["without", "0"], None)?;
            }
            health = (u64::from(health) * 3).div_ceil(5) as u32;
            if following(wear).is_some() {
                self.set(&stage, &["health"], Some(i64::from(health).into()))?;
            }
            earlier = stage;
        }
        Ok(())
    }

    /// How a stage differs from the tile that it is like. The first key that it is without is `destroyed`.
    fn stage_keys(&mut self, whole: &Tile, wear: Wear, stage: &Subject) -> Result<Table, Error> {
        let mut keys: Vec<(&str, Value)> = Vec::new();
        let mut lost = vec!["explosive"];
        if wear == Wear::Rubble {
            let floor = self.shape_named(standard_shape("floor").unwrap_or_default(), "floor")?;
            keys.extend([("slot", "object".into()), ("shape", floor.into()), ("height", 3.into()), ("cost", 2.into())]);
            lost.extend(["opens", "supportive", "span", "passable", "ladder", "see_through", "foliage", "anchored"]);
        } else if wear == Wear::Broken && whole.slot != Slot::Floor {
            let art = self.project.catalogue().art(&whole.name);
            let shape = self.shape_named(broken_shape(whole, art.map(|art| &**art)), &stage.name)?;
            keys.push(("shape", shape.into()));
            if whole.slot.side().is_some() {
                keys.push(("opening", true.into()));
            }
            lost.extend(["opens", "supportive"]);
        }
        let stated = self.project.value(&Kind::Tile.named(&whole.name));
        lost.retain(|key| stated.is_some_and(|keys| keys.get(key).is_some()));
        lost.insert(0, "destroyed");
        if following(wear).is_none() {
            lost.push("health");
        }
        keys.push(("without", lost.into()));
        Ok(keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// The name of a shape with these voxels, which is added under this name or the next free one if there is none.
    pub(super) fn shape_named(&mut self, shape: Shape, stem: &str) -> Result<String, Error> {
        let catalogue = self.project.catalogue();
        if let Some(known) = catalogue.shapes().find(|name| catalogue.shape(name).is_ok_and(|known| known == shape)) {
            return Ok(known.clone());
        }
        if let Some(added) = self.added_shapes.get(&shape) {
            return Ok(added.clone());
        }
        let name = self.free_name(Kind::Shape, stem);
        self.added_shapes.insert(shape, name.clone());
        self.set_shape(&name, shape)?;
        Ok(name)
    }
}

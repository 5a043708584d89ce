//! What a location needs if its ground is laid as one landscape, and not section by section.

use std::collections::BTreeSet;
use std::sync::Arc;

use loftworks_voxel::{Map, Orient, Placement, Seed};

use super::{Generator, UnlaidPaths};
use crate::deploy::LaidSection;
use crate::field::SeededNoise;
use crate::stamp::{StampBuilder, TileNames};
use crate::terrain::Landscape;
use crate::{FamilyTiles, Kit, Location, Path, Section, Terrain};

#[derive(Debug)]
pub(super) struct Landscaping {
    /// Without its sections and prefabs. Any grounds may meet at a seam, so tiles are looked up for each map.
    pub kit: Kit,
    /// The families of the location's grounds and lines.
    families: BTreeSet<String>,
    /// The deepest that any overlay is dug, in levels.
    overlay_depth: i32,
    /// The same for any section, and the levels of the relief.
    depth: i32,
    /// The most levels that any ground rises above the usual.
    rise: i32,
}

impl Landscaping {
    /// None if a script may stack its sections, or if nothing shapes its ground and no two have two families' grounds.
    pub fn new(location: &Location, sections: &[&Arc<Section>], kit: &Kit) -> Option<Self> {
        let grounds = sections.iter().filter_map(|section| section.ground.as_ref()).chain(&location.ground);
        let grounds = BTreeSet::from_iter(grounds.filter_map(|tile| kit.family_of_ground(tile)));
        let is_shaped = location.relief.is_some() || location.family_names().next().is_some();
        let is_plain = !is_shaped && grounds.len() < 2 && sections.iter().all(|section| section.terrain.is_empty());
        if !location.script.is_empty() || is_plain {
            return None;
        }
        let painted = sections.iter().flat_map(|section| section.terrain.families());
        let families = grounds.into_iter().chain(location.family_names()).map(String::as_str).chain(painted);
        let overlays = location.overlays.iter().filter_map(|overlay| kit.section_or_prefab(&overlay.section));
        let rise = |terrain: &Terrain| terrain.greatest_height() / Terrain::STEPS - terrain.level;
        Some(Self {
            kit: Kit { sections: Default::default(), prefabs: Default::default(), ..kit.clone() },
            families: BTreeSet::from_iter(families).into_iter().map(str::to_owned).collect(),
            overlay_depth: overlays.map(|overlay| overlay.terrain.level).fold(0, i32::max),
            depth: sections.iter().map(|section| section.terrain.level).fold(0, i32::max)
                + location.relief.as_ref().map_or(0, |relief| relief.levels.into()),
            rise: sections.iter().map(|section| rise(&section.terrain)).fold(0, i32::max),
        })
    }

    pub fn families(&self) -> impl Iterator<Item = &FamilyTiles> {
        self.families.iter().filter_map(|name| self.kit.families.get(name))
    }

    /// Every tile of those families, in each of some sections' themes too.
    pub fn tile_names(&self, sections: &[&Arc<Section>], builder: &mut StampBuilder<'_>) -> TileNames {
        let tiles = self.families().flat_map(|family| family.tiles.values());
        let mut names: TileNames = tiles.flat_map(|tile| self.kit.with_variants(tile)).map(str::to_owned).collect();
        let themes = BTreeSet::from_iter(sections.iter().flat_map(|section| section.themes.iter().cloned()));
        names.extend(builder.themed(&names, &Vec::from_iter(themes)));
        names
    }

    /// The levels that a map needs, given those of its tallest section above its own ground and of what is laid on any.
    pub fn map_levels(&self, sections: i32, laid: i32) -> i32 {
        self.depth + sections.max(self.rise + laid)
    }
}

impl Generator {
    /// Raises each section until its ground is level with that of the one which is dug deepest.
    pub(super) fn made_flush(&self, mut layout: Vec<Placement>) -> Vec<Placement> {
        let Some(landscaping) = &self.landscaping else { return layout };
        let depth = |placement: &Placement| self.stamps[&placement.section].section().terrain.level;
        let deepest = layout.iter().map(depth).fold(landscaping.overlay_depth, i32::max);
        for placement in &mut layout {
            placement.level = deepest - depth(placement);
        }
        layout
    }

    /// Joins the levels of the relief, and then paints patches and paths. Gives the paths that lay nothing.
    pub(super) fn shape_land(
        &self,
        landscape: &mut Landscape<'_>,
        map: &mut Map,
        laid: &[LaidSection<'_>],
        turn: Orient,
        seed: Seed,
    ) -> UnlaidPaths {
        let location = self.location();
        if let Some(relief) = &location.relief {
            landscape.raise_banks(map, relief, &self.terraces(&map.layout, map.size()), seed);
        }
        for patch in &location.patches {
            landscape.paint_patch(patch, SeededNoise::new(&patch.field, location.fields[&patch.field], seed));
        }
        let mut unlaid = UnlaidPaths::new();
        for (number, path) in (0..).zip(&location.paths) {
            let path = Path { from: path.from.map(|side| turn.side(side)), ..path.clone() };
            if let Err(cause) = landscape.lay_path(map, &path, laid, &mut seed.derive(number).dice("path")) {
                unlaid.insert(number as usize, cause);
            }
        }
        unlaid
    }
}

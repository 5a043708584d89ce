//! Turns a layout into a map: its sections, overlays, land, scatter, entities, theme and deployment.

use std::sync::Arc;

use loftworks_voxel::{Cell, Map, Orient, Part, Placement, Seed, Size, Slot};

use super::blame::RejectedMap;
use super::{Generator, UnlaidPaths};
use crate::deploy::{LaidSection, deploy};
use crate::entities::thin_out;
use crate::failure::{Explanation, RejectedAttempt};
use crate::footprint::footprint;
use crate::scatter::scatter_all;
use crate::script::BuildPlan;
use crate::stamp::Draws;
use crate::terrain::Landscape;
use crate::{Conflict, Rejection, overlay};

impl Generator {
    /// Some of the location's sections on an otherwise empty map, to show a failure or a step of the solver.
    pub fn preview(&self, layout: &[Placement], [width, depth]: [i32; 2], seed: Seed) -> Option<Map> {
        let known = layout.iter().filter(|placement| self.stamps.contains_key(&placement.section));
        let plan = BuildPlan::of([width, depth], self.made_flush(known.cloned().collect()));
        let size = Size::new(width, depth, self.levels).ok()?;
        let mut landscape = self.landscape(size);
        let mut map = self.stamp(&plan, size, seed, landscape.as_mut());
        if let Some(landscape) = &landscape {
            landscape.lay(&mut map, seed);
        }
        self.finish(&mut map, seed, landscape.as_ref());
        Some(map)
    }

    fn laid_sections(&self, layout: &[Placement]) -> Vec<LaidSection<'_>> {
        let laid = |placement: &Placement| {
            let stamp = &self.stamps[&placement.section];
            let corner = Cell::new(placement.at[0], placement.at[1], placement.level + stamp.section().terrain.level);
            LaidSection {
                section: stamp.section(),
                corner,
                extent: stamp.extent(placement.orient),
                is_overlay: placement.overlay,
            }
        };
        layout.iter().map(laid).collect()
    }

    fn landscape(&self, size: Size) -> Option<Landscape<'_>> {
        Some(Landscape::new(size, self.location().ground.as_deref(), &self.landscaping.as_ref()?.kit))
    }

    fn stamp(&self, plan: &BuildPlan, size: Size, seed: Seed, landscape: Option<&mut Landscape<'_>>) -> Map {
        let mut map = Map::new(size, self.tiles.clone());
        let data = map.data_mut();
        data.types = Arc::clone(&self.types);
        data.properties.clone_from(&self.properties);
        plan.build(&mut map, &self.stamps, seed, landscape);
        if let Some(ground) = self.location().ground.as_ref().and_then(|name| self.tiles.id(name))
            && self.landscaping.is_none()
        {
            for [x, y] in footprint([0, 0], [size.width(), size.depth()]) {
                let place = Cell::new(x, y, 0).at(Slot::Floor);
                if map.tile(place).is_none() {
                    map.set(place, Some(Part::new(ground, Orient::IDENTITY)));
                }
            }
        }
        plan.mark_landing(&mut map);
        map
    }

    /// Applies the theme of the whole map, and settles its groups and its tiles.
    fn finish(&self, map: &mut Map, seed: Seed, landscape: Option<&Landscape<'_>>) {
        map.regroup();
        if let Some(theme) = Draws::Random(seed).pick("theme", &self.themes) {
            map.swap_tiles(&theme.swaps);
            if let Some(landscape) = landscape {
                landscape.apply_theme(map, &theme.name, self.tiles.iter().len());
            }
        }
        if self.has_spare_tiles {
            map.drop_unused_tiles();
        }
    }

    pub(super) fn build(
        &self,
        plan: &BuildPlan,
        size: Size,
        seed: Seed,
    ) -> Result<(Map, UnlaidPaths), RejectedAttempt> {
        let mut landscape = self.landscape(size);
        let mut map = self.stamp(plan, size, seed, landscape.as_mut());
        match self.decorate_and_deploy(&mut map, plan.turn, seed, landscape) {
            Ok(unlaid_paths) => Ok((map, unlaid_paths)),
            Err(mut attempt) => {
                attempt.explanation.partial = map.layout;
                Err(attempt)
            }
        }
    }

    fn decorate_and_deploy(
        &self,
        map: &mut Map,
        turn: Orient,
        seed: Seed,
        mut landscape: Option<Landscape<'_>>,
    ) -> Result<UnlaidPaths, RejectedAttempt> {
        let location = self.location();
        if let Err(overlay) = overlay::lay_all(
            &location.overlays,
            &self.stamps,
            map,
            turn,
            &mut seed.dice("overlays"),
            landscape.as_mut(),
        ) {
            let conflict = Conflict::NoFreeHost { overlay: overlay.section.clone(), on: overlay.on.clone() };
            let region = overlay.region.map(|region| Conflict::Region { section: overlay.section.clone(), region });
            let explanation = Explanation::of([conflict].into_iter().chain(region).collect());
            return Err(RejectedAttempt { cause: Rejection::NoHost, explanation });
        }
        let laid = self.laid_sections(&map.layout);
        let mut unlaid_paths = UnlaidPaths::new();
        if let Some(landscape) = &mut landscape {
            unlaid_paths = self.shape_land(landscape, map, &laid, turn, seed);
            landscape.lay(map, seed);
        }
        scatter_all(&self.scatters, map, seed, landscape.as_ref());
        if map.entities().len() + map.placed_sections().len() > Map::MAX_ENTITIES {
            let explanation = Explanation::of(vec![Conflict::TooManyEntities { most: Map::MAX_ENTITIES }]);
            return Err(RejectedAttempt { cause: Rejection::TooManyEntities, explanation });
        }
        if let Err(conflict) = thin_out(map, location, seed) {
            return Err(RejectedAttempt {
                cause: Rejection::TooFewEntities,
                explanation: Explanation::of(vec![conflict]),
            });
        }
        self.finish(map, seed, landscape.as_ref());
        if let Some(deployment) = location.deployment {
            deploy(map, location, deployment, &laid, &mut seed.dice("deployment"))
                .map_err(|unplayable| RejectedMap { generator: self, map, deployment }.explain(unplayable))?;
        }
        Ok(unlaid_paths)
    }
}

//! Which level each section of a layout lies on.

use std::collections::BTreeMap;

use loftworks_voxel::{Placement, Seed, Side, Size};

use super::Generator;
use crate::field::SeededNoise;
use crate::footprint::{beside, footprint};
use crate::terrain::Terraces;

impl Generator {
    /// The modules that a section covers.
    fn modules_of(&self, placement: &Placement) -> impl Iterator<Item = [i32; 2]> + use<> {
        let in_modules = |cells: [i32; 2]| cells.map(|cells| cells / self.location().module);
        footprint(in_modules(placement.at), in_modules(self.stamps[&placement.section].extent(placement.orient)))
    }

    /// Makes a layout flush, and then raises the sections where the relief's field is highest. Two that touch are at
    /// most a level apart.
    pub(super) fn set_on_levels(&self, layout: Vec<Placement>, seed: Seed) -> Vec<Placement> {
        let mut layout = self.made_flush(layout);
        let location = self.location();
        let Some(relief) = &location.relief else { return layout };
        let noise = SeededNoise::new(&relief.field, location.fields[&relief.field], seed);
        let mut highest_first: Vec<usize> = (0..layout.len()).collect();
        highest_first.retain(|&index| {
            !relief.low.iter().any(|word| self.stamps[&layout[index].section].section().answers_to(word))
        });
        highest_first.sort_by_cached_key(|&index| {
            let Placement { at: [x, y], section, orient, .. } = &layout[index];
            let [width, depth] = self.stamps[section].extent(*orient);
            -noise.at(x + width / 2, y + depth / 2)
        });

        let area: usize = layout.iter().map(|placement| self.modules_of(placement).count()).sum();
        let raised = (area * usize::from(relief.raised) + 50) / 100;
        let mut rises = vec![0; layout.len()];
        let mut covered = 0;
        for index in highest_first {
            rises[index] = (raised.saturating_sub(covered) * usize::from(relief.levels)).div_ceil(raised.max(1)) as i32;
            covered += self.modules_of(&layout[index]).count();
        }

        let owners = layout
            .iter()
            .enumerate()
            .flat_map(|(index, placement)| self.modules_of(placement).map(move |at| (at, index)));
        let owners: BTreeMap<[i32; 2], usize> = owners.collect();
        for _ in 1..relief.levels {
            for (&at, &own) in &owners {
                for other in Side::ALL.iter().filter_map(|&side| owners.get(&beside(at, side))) {
                    rises[own] = rises[own].min(rises[*other] + 1);
                }
            }
        }
        for (placement, rise) in layout.iter_mut().zip(rises) {
            placement.level += rise;
        }
        layout
    }

    pub(super) fn terraces(&self, layout: &[Placement], size: Size) -> Terraces {
        let location = self.location();
        let mut terraces = Terraces::new([size.width(), size.depth()], location.module);
        for placement in layout.iter().filter(|placement| !placement.overlay) {
            let section = self.stamps[&placement.section].section();
            let has_way = |side: Side| {
                let labels = section.edges.side(placement.orient.inverse().side(side));
                let fronts = location.front_rules().map(|[label, _]| label);
                location.all_lines().map(|line| &line.label).chain(fronts).any(|label| labels.contains(label))
            };
            for at in self.modules_of(placement) {
                terraces.set(at, placement.level + section.terrain.level, Side::ALL.map(has_way));
            }
        }
        terraces
    }
}

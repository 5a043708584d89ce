//! What may lie beside a section.

use loftworks_voxel::{Orient, Side};

use crate::{Kit, Location, Section};

impl Location {
    /// The table's sections that may touch one module of a side of an unturned section, each in the first
    /// orientation that fits.
    pub fn neighbours<'a>(
        &self,
        kit: &'a Kit,
        section: &Section,
        side: Side,
        module: usize,
    ) -> Vec<(&'a Section, Orient)> {
        let label = section.edges.label(side, module);
        let mut found: Vec<(&Section, Orient)> = Vec::new();
        for (entry, other) in self.table.iter().filter_map(|entry| Some((entry, &**kit.sections.get(&entry.section)?)))
        {
            let is_forbidden = self.never_adjacent.iter().any(|[one, two]| {
                (section.answers_to(one) && other.answers_to(two)) || (section.answers_to(two) && other.answers_to(one))
            });
            let fits = |orient: &Orient| {
                let facing = other.edges.side(orient.inverse().side(side.opposite()));
                let is_allowed = (entry.rotate || orient.quarters() == 0) && (entry.mirror || !orient.mirrored());
                is_allowed
                    && label.is_none_or(|label| {
                        facing.is_empty() || facing.iter().any(|other| other.is_empty() || other == label)
                    })
            };
            if !is_forbidden && found.iter().all(|(known, _)| known.name != other.name) {
                found.extend(Orient::ALL.into_iter().find(fits).map(|orient| (other, orient)));
            }
        }
        found
    }
}

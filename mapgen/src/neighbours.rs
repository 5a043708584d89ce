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
        for entry in &self.table {
            let Some(other) = kit.sections.get(&entry.section) else { continue };
            let is_listed = found.iter().any(|(known, _)| known.name == other.name);
            if is_listed || self.rule_against_touching(section, other).is_some() {
                continue;
            }
            let faced =
                || self.must_face.iter().filter(|[front, _]| Some(front.as_str()) == label).map(|[_, word]| word);
            if faced().count() > 0 && !faced().any(|word| section.answers_to(word) || other.answers_to(word)) {
                continue;
            }
            let fits = |orient: &Orient| can_meet(label, other.edges.side(orient.inverse().side(side.opposite())));
            if let Some(orient) = entry.orients().find(fits) {
                found.push((other, orient));
            }
        }
        found
    }

    /// The `never_adjacent` pair that keeps two sections apart, if there is one.
    pub(crate) fn rule_against_touching(&self, one: &Section, other: &Section) -> Option<&[String; 2]> {
        self.never_adjacent.iter().find(|[first, second]| {
            (one.answers_to(first) && other.answers_to(second)) || (one.answers_to(second) && other.answers_to(first))
        })
    }
}

/// Whether an edge can lie against some module of a side with these labels.
fn can_meet(label: Option<&str>, facing: &[String]) -> bool {
    let Some(label) = label else { return true };
    facing.is_empty() || facing.iter().any(|other| other.is_empty() || other == label)
}

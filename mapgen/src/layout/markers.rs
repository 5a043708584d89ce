//! The most markers that any layout of a table can hold.

use loftworks_voxel::MarkerKind;

use super::constraints::Constraints;
use super::options::ModuleOptions;

/// What one row can add to a map.
struct RowSupply {
    row: usize,
    markers: u64,
    area: u64,
    most_uses: u64,
}

impl Constraints<'_> {
    /// A number of markers that no layout exceeds, by the area of the map and the limits on rows and tags.
    pub fn most_markers(&self, options: &ModuleOptions<'_>, kind: MarkerKind) -> u64 {
        let mut supplies = Vec::new();
        for (row, most_uses) in self.most_by_row(options).into_iter().enumerate() {
            let markers = self.table.sections[row].marked_cells(kind).count() as u64;
            if markers > 0 && most_uses > 0 {
                supplies.push(RowSupply { row, markers, area: self.table.area(row), most_uses });
            }
        }
        supplies.sort_by(|one, other| (other.markers * one.area).cmp(&(one.markers * other.area)));

        let counts = &self.table.counts;
        let mut most = self.markers_when_filled(supplies.iter());
        for group in self.table.sections.len()..counts.groups.len() {
            let (inside, outside): (Vec<_>, Vec<_>) =
                supplies.iter().partition(|supply| counts.holds(group, supply.row));
            let richest = inside.iter().map(|supply| supply.markers).max().unwrap_or(0);
            most = most.min(self.most(group) * richest + self.markers_when_filled(outside.into_iter()));
        }
        most
    }

    /// Fills the map in order, as though a section could be cut to fit. The densest must come first.
    fn markers_when_filled<'a>(&self, supplies: impl Iterator<Item = &'a RowSupply>) -> u64 {
        let mut free = self.area();
        let mut markers = 0;
        for supply in supplies {
            let covered = free.min(supply.most_uses * supply.area);
            markers += covered * supply.markers / supply.area;
            free -= covered;
        }
        markers
    }
}

//! What can be known about a table before solving it.

use std::collections::BTreeMap;

use loftworks_voxel::Side;

use super::bits;
use super::constraints::Constraints;
use super::counts::UNLIMITED;
use super::options::ModuleOptions;
use super::table::{LayoutPiece, ModuleEdge};
use crate::Conflict;

impl Constraints<'_> {
    /// The map's area in modules.
    pub fn area(&self) -> u64 {
        self.grid.module_count() as u64
    }

    /// The most of a row that can be packed in. Each covers its share of a lattice as coarse as its size.
    fn room_for(&self, row: usize) -> u64 {
        let location = &self.table.location;
        let [width, depth] = self.table.sections[row].size.map(|side| side / location.module);
        let [across, down] = if location.table[row].rotate { [width.min(depth); 2] } else { [width, depth] };
        let lattice = (self.grid.width / across) * (self.grid.depth / down) / ((width / across) * (depth / down));
        (lattice as u64).min(self.area() / self.table.area(row))
    }

    /// The most of a group that its limit, its area and a ban on touching itself allow.
    pub fn most(&self, group: usize) -> u64 {
        let rows = &self.table.counts.groups[group].rows;
        let by_area = rows.iter().map(|&row| self.room_for(row)).sum::<u64>().min(self.area());
        let by_distance = if self.keeps_apart(group).is_some() { self.area().div_ceil(2) } else { UNLIMITED };
        self.bounds[group].max.min(by_area).min(by_distance)
    }

    /// The rule that keeps all of a group from touching each other, so that at best they make a chequerboard.
    fn keeps_apart(&self, group: usize) -> Option<&[String; 2]> {
        let rows = &self.table.counts.groups[group].rows;
        let all_called = |word: &String| rows.iter().all(|&row| self.table.sections[row].answers_to(word));
        self.table.location.never_adjacent.iter().find(|pair| pair.iter().all(all_called))
    }

    /// For each row, the most that can be on the map.
    pub fn most_by_row(&self, options: &ModuleOptions<'_>) -> Vec<u64> {
        let counts = &self.table.counts;
        let most = |row: usize| counts.of_row[row].iter().map(|&group| self.most(group)).min().unwrap_or(0);
        self.table
            .rows()
            .map(|row| if options.has_room_for(&counts.groups[row].states) { most(row) } else { 0 })
            .collect()
    }

    /// For each group, its minimum, raised to what the other rows' limits leave it to fill.
    pub fn implied_minimums(&self) -> Vec<u64> {
        let fills = |row: usize| self.most(row) * self.table.area(row);
        let spare = self.table.rows().map(fills).sum::<u64>().saturating_sub(self.area());
        let mut minimums: Vec<u64> = self.bounds.iter().map(|bounds| bounds.min).collect();
        for row in self.table.rows() {
            let implied = fills(row).saturating_sub(spare).div_ceil(self.table.area(row));
            minimums[row] = minimums[row].max(implied);
        }
        minimums
    }

    /// Reasons, from counts and sizes alone, why no layout can exist with these options.
    pub fn impossibilities(&self, options: &ModuleOptions<'_>) -> Vec<Conflict> {
        let most = self.most_by_row(options);
        let checks =
            [Self::unmet_minimums, Self::too_many, Self::too_few, Self::sizes_do_not_add_up, Self::unmatched_edges];
        checks.into_iter().map(|check| check(self, &most)).find(|conflicts| !conflicts.is_empty()).unwrap_or_default()
    }

    fn unmet_minimums(&self, most: &[u64]) -> Vec<Conflict> {
        let counts = &self.table.counts;
        let from_rows = |group: usize| counts.groups[group].rows.iter().map(|&row| self.bounds[row].min).sum::<u64>();
        let certain: Vec<u64> =
            self.bounds.iter().enumerate().map(|(group, bounds)| bounds.min.max(from_rows(group))).collect();
        let mut conflicts = Vec::new();
        for (index, group) in counts.groups.iter().enumerate() {
            let least = certain[index].max(counts.least(index, &self.bounds, &certain));
            let possible = group.rows.iter().map(|&row| most[row]).sum::<u64>().min(self.most(index));
            if least > possible {
                conflicts.push(Conflict::Counts { name: group.name.clone(), least, most: possible });
                conflicts.extend(counts.demands_for(index, &certain));
                if let Some(pair) = self.keeps_apart(index) {
                    conflicts.push(Conflict::never_adjacent(pair));
                }
                conflicts.extend(group.rows.iter().filter(|&&row| most[row] == 0).flat_map(|&row| self.obstacles(row)));
                return conflicts;
            }
        }
        let clashes = counts.not_both.iter().filter(|pair| pair.iter().all(|&group| certain[group] > 0));
        clashes.map(|&pair| counts.not_both_conflict(pair)).collect()
    }

    /// The modules that the rows' minimums cover.
    fn required_area(&self) -> u64 {
        self.table.rows().map(|row| self.bounds[row].min * self.table.area(row)).sum()
    }

    fn too_many(&self, _: &[u64]) -> Vec<Conflict> {
        let needed = self.required_area();
        if needed <= self.area() {
            return Vec::new();
        }
        let required = self.table.rows().filter(|&row| self.bounds[row].min > 0);
        let least = required.map(|row| (self.table.name(row), self.bounds[row].min)).collect();
        vec![Conflict::TooMany { places: self.area(), needed, least }]
    }

    /// Tries the rows' own limits, then each tag's limit in place of its rows'.
    fn too_few(&self, most: &[u64]) -> Vec<Conflict> {
        let table = self.table;
        let total: u64 = table.rows().map(|row| self.fillable_area(row, most)).sum();
        if total < self.area() {
            let limits = table.rows().map(|row| (row, most[row])).collect();
            return self.explain_too_few(total, limits, most);
        }
        for tag in most.len()..table.counts.groups.len() {
            let tagged = &table.counts.groups[tag].rows;
            let by_own_limits: u64 = tagged.iter().map(|&row| self.fillable_area(row, most)).sum();
            let by_tag_limit = self.most(tag) * tagged.iter().map(|&row| table.area(row)).max().unwrap_or(0);
            let filled = total - by_own_limits + by_tag_limit;
            if filled < self.area() {
                let untagged = table.rows().filter(|row| !tagged.contains(row));
                let mut limits: Vec<(usize, u64)> = untagged.map(|row| (row, most[row])).collect();
                limits.push((tag, self.most(tag)));
                return self.explain_too_few(filled, limits, most);
            }
        }
        Vec::new()
    }

    /// A row that stops only for want of room is not what is in short supply, so it counts as filling the map.
    fn fillable_area(&self, row: usize, most: &[u64]) -> u64 {
        if most[row] == self.room_for(row).max(1) && most[row] < self.bounds[row].max {
            self.area()
        } else {
            most[row] * self.table.area(row)
        }
    }

    /// `limits` are the groups that fall short between them, each with its most uses.
    fn explain_too_few(&self, filled: u64, limits: Vec<(usize, u64)>, most: &[u64]) -> Vec<Conflict> {
        let groups = &self.table.counts.groups;
        let named = limits.iter().map(|&(group, uses)| (groups[group].name.clone(), uses)).collect();
        let mut conflicts = vec![Conflict::TooFew { places: self.area(), filled, most: named }];
        for (group, uses) in limits {
            if uses < self.bounds[group].max
                && let Some(pair) = self.keeps_apart(group)
            {
                conflicts.push(Conflict::never_adjacent(pair));
            }
        }
        conflicts.extend(self.table.rows().filter(|&row| most[row] == 0).flat_map(|row| self.obstacles(row)));
        conflicts
    }

    fn sizes_do_not_add_up(&self, most: &[u64]) -> Vec<Conflict> {
        let table = self.table;
        if self.table.rows().any(|row| table.area(row) == 1 && most[row] >= self.area()) {
            return Vec::new();
        }
        let lengths = |axis: usize| table.pieces.iter().map(move |piece| (piece.extent[axis] as u64, most[piece.row]));
        let optional_areas = table.rows().map(|row| (table.area(row), most[row] - self.bounds[row].min));
        let (what, total) = if !adds_up(self.grid.width as u64, lengths(0)) {
            ("width", self.grid.width as u64)
        } else if !adds_up(self.grid.depth as u64, lengths(1)) {
            ("depth", self.grid.depth as u64)
        } else if !adds_up(self.area() - self.required_area(), optional_areas) {
            ("area", self.area())
        } else {
            return Vec::new();
        };
        let sections = table.rows().filter(|&row| most[row] > 0).map(|row| table.name(row)).collect();
        vec![Conflict::Sizes { what: what.into(), modules: total, sections }]
    }

    /// Required sections that need more edges of a label than the others, and the map's border, can offer.
    fn unmatched_edges(&self, most: &[u64]) -> Vec<Conflict> {
        let table = self.table;
        let border = 2 * (self.grid.width + self.grid.depth) as u64;
        for row in table.rows().filter(|&row| self.bounds[row].min > 0) {
            let min = self.bounds[row].min;
            for (index, label) in table.labels.iter().enumerate() {
                let own = ModuleEdge::Label(index);
                let needed = min * self.count_edges(row, &[own]);
                if needed <= border {
                    continue;
                }
                let partners = table.rows().filter(|&other| table.forbidden_pair(row, other).is_none());
                let offered: u64 =
                    partners.map(|other| most[other] * self.count_edges(other, &[own, ModuleEdge::Any])).sum();
                if needed > border + offered {
                    let mut conflicts = vec![
                        Conflict::Unplaced { name: table.name(row), min },
                        Conflict::Edge { section: table.name(row), label: label.clone() },
                    ];
                    conflicts.extend(self.obstacles(row));
                    return conflicts;
                }
            }
        }
        Vec::new()
    }

    /// How many edges of a row's section are one of these.
    fn count_edges(&self, row: usize, wanted: &[ModuleEdge]) -> u64 {
        let Some(piece) = self.table.pieces.iter().find(|piece| piece.row == row) else { return 0 };
        let edges = self.table.states[piece.states.clone()].iter().flat_map(|state| state.edges);
        edges.filter(|edge| wanted.contains(edge)).count() as u64
    }

    /// The edges of a row that no section may lie against, in any of its turns.
    pub fn unmet_edges(&self, row: usize) -> Vec<Conflict> {
        let table = self.table;
        let usable = table.states_where(|state| self.may_use(state.row));
        let mut pieces = table.pieces.iter().filter(|piece| piece.row == row);
        let Some(first) = pieces.next() else { return Vec::new() };
        let mut unmet = self.unmet_edges_of(first, &usable);
        for piece in pieces {
            let also_unmet = self.unmet_edges_of(piece, &usable);
            unmet.retain(|(_, label)| also_unmet.iter().any(|(_, other)| other == label));
        }
        unmet.sort();
        unmet.dedup();
        unmet
            .into_iter()
            .map(|(side, label)| Conflict::UnmetEdge { section: table.name(row), side, label: label.clone() })
            .collect()
    }

    /// The labels of a piece that none of the `usable` states accepts, each with its side before turning.
    fn unmet_edges_of(&self, piece: &LayoutPiece, usable: &[u64]) -> Vec<(Side, &String)> {
        let table = self.table;
        let mut unmet = Vec::new();
        for state in piece.states.clone() {
            for side in Side::ALL {
                if let Some(label) = table.label(table.states[state].edges[side as usize])
                    && !bits::overlap(table.accepts(state, side), usable)
                {
                    unmet.push((piece.orients[0].inverse().side(side), label));
                }
            }
        }
        unmet
    }

    /// The rules that can keep a row off the map.
    pub fn obstacles(&self, row: usize) -> Vec<Conflict> {
        let table = self.table;
        let section = table.name(row);
        if !self.has_space_for(row) {
            return vec![Conflict::TooLarge { section }];
        }
        let mut conflicts: Vec<Conflict> = table.frontage_conflicts(row).chain(self.unmet_edges(row)).collect();
        if let Some(region) = table.location.table[row].region {
            conflicts.push(Conflict::Region { section, region });
        }
        for pair in &table.location.never_adjacent {
            if pair.iter().any(|word| table.sections[row].answers_to(word)) {
                conflicts.push(Conflict::never_adjacent(pair));
            }
        }
        for &pair in &table.counts.not_both {
            if pair.iter().any(|&group| table.counts.holds(group, row)) {
                conflicts.push(table.counts.not_both_conflict(pair));
            }
        }
        conflicts
    }

    /// Rows that can never appear and edges that nothing meets, each with its row.
    pub fn row_warnings(&self, options: &ModuleOptions<'_>) -> Vec<(usize, Vec<Conflict>)> {
        let most = self.most_by_row(options);
        let mut warnings = Vec::new();
        for row in self.table.rows() {
            let mut conflicts = Vec::new();
            if most[row] > 0 {
                conflicts = self.unmet_edges(row);
                // An edge that the border asks for needs nothing else to meet it.
                conflicts.retain(|edge| !matches!(edge, Conflict::UnmetEdge { label, .. } if self.is_on_border(label)));
            } else if self.bounds[row].max > 0 {
                conflicts.push(Conflict::NeverAppears { section: self.table.name(row) });
                conflicts.extend(self.obstacles(row));
            }
            if !conflicts.is_empty() {
                warnings.push((row, conflicts));
            }
        }
        warnings
    }

    fn is_on_border(&self, label: &String) -> bool {
        Side::ALL.iter().any(|&side| self.table.location.border.side(side).contains(label))
    }
}

/// Whether some of the sizes, each used at most its count, add up to the total.
fn adds_up(total: u64, sizes: impl Iterator<Item = (u64, u64)>) -> bool {
    let mut counts = BTreeMap::new();
    for (size, count) in sizes {
        *counts.entry(size as usize).or_insert(0) += count;
    }
    // For each sum that can be made, how many of the current size are left after making it.
    let mut left: Vec<Option<u64>> = vec![None; total as usize + 1];
    left[0] = Some(0);
    for (size, count) in counts {
        for sum in 0..left.len() {
            if left[sum].is_some() {
                left[sum] = Some(count);
            } else if sum >= size
                && let Some(before) = left[sum - size]
            {
                left[sum] = before.checked_sub(1);
            }
        }
    }
    left[total as usize].is_some()
}

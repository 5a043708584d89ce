//! What can be known about a table before solving it.

use loftworks_voxel::Side;

use super::bits;
use super::board::Board;
use super::counts::UNLIMITED;
use super::puzzle::Puzzle;
use super::table::Face;
use crate::Conflict;

impl Puzzle<'_> {
    fn rows(&self) -> std::ops::Range<usize> {
        0..self.table.sections.len()
    }

    fn places(&self) -> u64 {
        self.grid.squares() as u64
    }

    /// The most of a row that can be packed in. Each covers its share of a lattice as coarse as its size.
    fn room_for(&self, row: usize) -> u64 {
        let location = &self.table.location;
        let [width, depth] = self.table.sections[row].size.map(|side| side / location.module);
        let [across, down] = if location.table[row].rotate { [width.min(depth); 2] } else { [width, depth] };
        let lattice = (self.grid.width / across) * (self.grid.depth / down) / ((width / across) * (depth / down));
        (lattice as u64).min(self.places() / self.table.area(row))
    }

    /// The most of a group that its limit, its area and a ban on touching itself allow.
    fn most(&self, group: usize) -> u64 {
        let rows = &self.table.counts.groups[group].rows;
        let by_area = rows.iter().map(|&row| self.room_for(row)).sum::<u64>().min(self.places());
        let by_distance = if self.keeps_apart(group).is_some() { self.places().div_ceil(2) } else { UNLIMITED };
        self.bounds[group].max.min(by_area).min(by_distance)
    }

    /// The rule that keeps all of a group from touching each other, so that at best they make a chequerboard.
    fn keeps_apart(&self, group: usize) -> Option<&[String; 2]> {
        let rows = &self.table.counts.groups[group].rows;
        let all_called = |word: &String| rows.iter().all(|&row| self.table.sections[row].answers_to(word));
        self.table.location.never_adjacent.iter().find(|pair| pair.iter().all(all_called))
    }

    /// For each row, the most that can be on the board.
    fn most_by_row(&self, board: &Board<'_>) -> Vec<u64> {
        let counts = &self.table.counts;
        let most = |row: usize| counts.of_row[row].iter().map(|&group| self.most(group)).min().unwrap_or(0);
        self.rows().map(|row| if board.has_room_for(&counts.groups[row].states) { most(row) } else { 0 }).collect()
    }

    /// For each group, its minimum, raised to what the other rows' limits leave it to fill.
    pub fn implied_minimums(&self) -> Vec<u64> {
        let fills = |row: usize| self.most(row) * self.table.area(row);
        let spare = self.rows().map(fills).sum::<u64>().saturating_sub(self.places());
        let implied = |group: usize| {
            if self.rows().contains(&group) {
                fills(group).saturating_sub(spare).div_ceil(self.table.area(group))
            } else {
                0
            }
        };
        self.bounds.iter().enumerate().map(|(group, bounds)| bounds.min.max(implied(group))).collect()
    }

    /// Reasons, from counts and sizes alone, why no layout can exist on a board.
    pub fn impossibilities(&self, board: &Board<'_>) -> Vec<Conflict> {
        let most = self.most_by_row(board);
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
                let demands = counts.requires.iter().filter(|&&[first, second]| second == index && certain[first] > 0);
                conflicts.extend(
                    demands.map(|&pair| counts.names(pair)).map(|(first, second)| Conflict::Requires { first, second }),
                );
                conflicts.extend(
                    self.keeps_apart(index).cloned().map(|[first, second]| Conflict::NeverAdjacent { first, second }),
                );
                conflicts.extend(group.rows.iter().filter(|&&row| most[row] == 0).flat_map(|&row| self.obstacles(row)));
                return conflicts;
            }
        }
        let clashes = counts.not_both.iter().filter(|pair| pair.iter().all(|&group| certain[group] > 0));
        clashes.map(|&pair| counts.names(pair)).map(|(first, second)| Conflict::NotBoth { first, second }).collect()
    }

    fn too_many(&self, _: &[u64]) -> Vec<Conflict> {
        let needed = self.rows().map(|row| self.bounds[row].min * self.table.area(row)).sum();
        let least = || {
            self.rows()
                .filter(|&row| self.bounds[row].min > 0)
                .map(|row| (self.table.name(row), self.bounds[row].min))
                .collect()
        };
        (needed > self.places())
            .then(|| Conflict::TooMany { places: self.places(), needed, least: least() })
            .into_iter()
            .collect()
    }

    /// Tries the rows' own limits, then each tag's limit in place of its rows'.
    fn too_few(&self, most: &[u64]) -> Vec<Conflict> {
        let (table, groups) = (self.table, &self.table.counts.groups);
        let fills = |row: usize| most[row] * table.area(row);
        // A row that stops only for want of room is not what is in short supply.
        let supply = |row: usize| {
            if most[row] == self.room_for(row).max(1) && most[row] < self.bounds[row].max {
                self.places()
            } else {
                fills(row)
            }
        };
        let total: u64 = self.rows().map(supply).sum();
        for tag in [None].into_iter().chain((most.len()..groups.len()).map(Some)) {
            let pooled: &[usize] = tag.map_or(&[], |tag| &groups[tag].rows);
            let pool =
                tag.map_or(0, |tag| self.most(tag) * pooled.iter().map(|&row| table.area(row)).max().unwrap_or(0));
            let filled = total - pooled.iter().map(|&row| supply(row)).sum::<u64>() + pool;
            if filled < self.places() {
                let limiting: Vec<(usize, u64)> = self
                    .rows()
                    .filter(|row| !pooled.contains(row))
                    .map(|row| (row, most[row]))
                    .chain(tag.map(|tag| (tag, self.most(tag))))
                    .collect();
                let most_uses = limiting.iter().map(|&(group, most)| (groups[group].name.clone(), most)).collect();
                let mut conflicts = vec![Conflict::TooFew { places: self.places(), filled, most: most_uses }];
                let apart = limiting
                    .iter()
                    .filter(|&&(group, most)| most < self.bounds[group].max)
                    .filter_map(|&(group, _)| self.keeps_apart(group));
                conflicts.extend(apart.cloned().map(|[first, second]| Conflict::NeverAdjacent { first, second }));
                conflicts.extend(self.rows().filter(|&row| most[row] == 0).flat_map(|row| self.obstacles(row)));
                return conflicts;
            }
        }
        Vec::new()
    }

    fn sizes_do_not_add_up(&self, most: &[u64]) -> Vec<Conflict> {
        let table = self.table;
        if self.rows().any(|row| table.area(row) == 1 && most[row] >= self.places()) {
            return Vec::new();
        }
        let extents =
            |axis: usize| table.pieces.iter().map(|piece| (piece.extent[axis] as u64, most[piece.row])).collect();
        let required: u64 = self.rows().map(|row| self.bounds[row].min * table.area(row)).sum();
        let optional = self.rows().map(|row| (table.area(row), most[row] - self.bounds[row].min)).collect();
        let sums: [(_, _, _, Vec<_>); 3] = [
            ("width", self.grid.width as u64, 0, extents(0)),
            ("depth", self.grid.depth as u64, 0, extents(1)),
            ("area", self.places(), required, optional),
        ];
        let sections: Vec<String> = self.rows().filter(|&row| most[row] > 0).map(|row| table.name(row)).collect();
        let failing = sums.into_iter().filter(|(_, total, given, sizes)| !adds_up(total - given, sizes));
        failing
            .map(|(what, modules, ..)| Conflict::Sizes { what: what.into(), modules, sections: sections.clone() })
            .take(1)
            .collect()
    }

    /// Required sections that need more edges of a label than the others, and the map's border, can offer.
    fn unmatched_edges(&self, most: &[u64]) -> Vec<Conflict> {
        let table = self.table;
        let edges = |row: usize, test: &dyn Fn(Face) -> bool| {
            let piece = table.pieces.iter().find(|piece| piece.row == row);
            piece.map_or(0, |piece| {
                table.states[piece.states.clone()]
                    .iter()
                    .flat_map(|state| state.faces)
                    .filter(|&face| test(face))
                    .count() as u64
            })
        };
        let border = 2 * (self.grid.width + self.grid.depth) as u64;
        for row in self.rows().filter(|&row| self.bounds[row].min > 0) {
            for (index, label) in table.labels.iter().enumerate() {
                let own = Face::Label(index);
                let needed = self.bounds[row].min * edges(row, &|face| face == own);
                if needed <= border {
                    continue;
                }
                let meets = |face| face == own || face == Face::Any;
                let partners = self.rows().filter(|&other| table.forbidden_pair(row, other).is_none());
                if needed > border + partners.map(|other| most[other] * edges(other, &meets)).sum::<u64>() {
                    let unplaced = Conflict::Unplaced { name: table.name(row), min: self.bounds[row].min };
                    return [unplaced, Conflict::Edge { section: table.name(row), label: label.clone() }]
                        .into_iter()
                        .chain(self.obstacles(row))
                        .collect();
                }
            }
        }
        Vec::new()
    }

    /// The edges of a row that no section may lie against, in any of its turns.
    pub fn unmet_edges(&self, row: usize) -> Vec<Conflict> {
        let table = self.table;
        let pieces: Vec<_> = table.pieces.iter().filter(|piece| piece.row == row).collect();
        let usable = table.states_where(|state| self.may_use(state.row));
        let unmet_in = |piece: &super::table::Piece| {
            let sides = piece.states.clone().flat_map(|state| Side::ALL.map(|side| (state, side)));
            let unmet = sides.filter(|&(state, side)| !bits::meet(table.accepts(state, side), &usable));
            let unturned = |side| piece.orients[0].inverse().side(side);
            unmet
                .filter_map(|(state, side)| {
                    Some((unturned(side), table.label(table.states[state].faces[side as usize])?))
                })
                .collect::<Vec<_>>()
        };
        let mut unmet = pieces.first().map(|piece| unmet_in(piece)).unwrap_or_default();
        unmet.retain(|(_, label)| pieces.iter().all(|piece| unmet_in(piece).iter().any(|(_, other)| other == label)));
        unmet.sort();
        unmet.dedup();
        unmet
            .into_iter()
            .map(|(side, label)| Conflict::UnmetEdge { section: table.name(row), side, label: label.clone() })
            .collect()
    }

    /// The rules that can keep a row off the map.
    pub fn obstacles(&self, row: usize) -> Vec<Conflict> {
        let (table, section) = (self.table, self.table.name(row));
        if !self.has_space_for(row) {
            return vec![Conflict::TooLarge { section }];
        }
        let mut conflicts = self.unmet_edges(row);
        conflicts.extend(table.location.table[row].region.map(|region| Conflict::Region { section, region }));
        let banned = table
            .location
            .never_adjacent
            .iter()
            .filter(|pair| pair.iter().any(|word| table.sections[row].answers_to(word)));
        conflicts.extend(banned.cloned().map(|[first, second]| Conflict::NeverAdjacent { first, second }));
        let exclusive =
            table.counts.not_both.iter().filter(|pair| pair.iter().any(|&group| table.counts.holds(group, row)));
        conflicts.extend(
            exclusive.map(|&pair| table.counts.names(pair)).map(|(first, second)| Conflict::NotBoth { first, second }),
        );
        conflicts
    }

    /// Rows that can never appear and edges that nothing meets, each with its row.
    pub fn oddities(&self, board: &Board<'_>) -> Vec<(usize, Vec<Conflict>)> {
        let most = self.most_by_row(board);
        let odd = |row: usize| match most[row] {
            0 if self.bounds[row].max > 0 => [Conflict::NeverAppears { section: self.table.name(row) }]
                .into_iter()
                .chain(self.obstacles(row))
                .collect(),
            0 => Vec::new(),
            // An edge that the border asks for needs nothing else to meet it.
            _ => {
                let on_border = |label: &String| {
                    Side::ALL.iter().any(|&side| self.table.location.border.side(side).contains(label))
                };
                self.unmet_edges(row)
                    .into_iter()
                    .filter(|edge| !matches!(edge, Conflict::UnmetEdge { label, .. } if on_border(label)))
                    .collect()
            }
        };
        self.rows().map(|row| (row, odd(row))).filter(|(_, conflicts)| !conflicts.is_empty()).collect()
    }
}

/// Whether some of the sizes, each used at most its count, add up to the total.
fn adds_up(total: u64, sizes: &[(u64, u64)]) -> bool {
    let mut counts = std::collections::BTreeMap::new();
    sizes.iter().for_each(|&(size, count)| *counts.entry(size as usize).or_insert(0) += count);
    // For each sum that can be made, how many of the current size are left after making it.
    let mut left: Vec<Option<u64>> = vec![None; total as usize + 1];
    left[0] = Some(0);
    for (size, count) in counts {
        for sum in 0..left.len() {
            left[sum] = if left[sum].is_some() {
                Some(count)
            } else {
                sum.checked_sub(size).and_then(|less| left[less]?.checked_sub(1))
            };
        }
    }
    left[total as usize].is_some()
}

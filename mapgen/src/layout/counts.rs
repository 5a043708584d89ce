//! Every rule about how many of something there are, as limits on groups of table rows.

use std::cmp::Reverse;

use loftworks_voxel::MarkerKind;

use super::table::CompiledTable;
use crate::{Conflict, Deployment, Kit, Requirement, Section, overlay};

/// Stands for no maximum.
pub(super) const UNLIMITED: u64 = u32::MAX as u64;

/// Table rows that are counted together.
#[derive(Debug)]
pub(super) struct CountGroup {
    pub name: String,
    pub rows: Vec<usize>,
    pub states: Vec<u64>,
    pub marker: Option<MarkerKind>,
    min: u32,
    max: Option<u32>,
    per: Option<u32>,
    per_side: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct CountBounds {
    pub min: u64,
    pub max: u64,
}

impl CountGroup {
    pub fn bounds(&self, modules: u64) -> CountBounds {
        let modules = if self.per_side.is_some() { modules.isqrt() } else { modules };
        let per = self.per_side.or(self.per).map_or(modules, u64::from);
        let max = self.max.map_or(UNLIMITED, |max| (u64::from(max) * modules).div_ceil(per).min(UNLIMITED));
        CountBounds { min: u64::from(self.min) * modules / per, max }
    }
}

/// The first groups are the table's own rows, in order. Pairs are positions in `groups`.
#[derive(Debug, Default)]
pub(super) struct CountRules {
    pub groups: Vec<CountGroup>,
    /// For each row, the groups that it counts towards.
    pub of_row: Vec<Vec<usize>>,
    /// The groups that can have a minimum, in the order in which they are placed.
    pub placing_order: Vec<usize>,
    pub requires: Vec<[usize; 2]>,
    pub not_both: Vec<[usize; 2]>,
    pub always_adjacent: Vec<[usize; 2]>,
    /// Needs that no row of the table can meet.
    pub unmeetable: Vec<Conflict>,
}

impl CountRules {
    pub fn new(table: &CompiledTable, kit: &Kit) -> Self {
        let location = &table.location;
        let mut counts = Self { of_row: vec![Vec::new(); table.sections.len()], ..Self::default() };
        for (row, entry) in location.table.iter().enumerate() {
            let group = counts.add(table, &entry.section, vec![row]);
            group.min = entry.min;
            group.max = entry.max;
            group.per = entry.per;
        }
        for limit in &location.limits {
            let group = counts.add(table, &limit.tag, rows_called(table, &limit.tag));
            group.min = limit.min;
            group.max = limit.max;
            group.per = limit.per;
            group.per_side = limit.per_side;
        }
        counts.requires = counts.add_pairs(table, &location.requires);
        counts.not_both = counts.add_pairs(table, &location.not_both);
        counts.always_adjacent = counts.add_pairs(table, &location.always_adjacent);
        counts.add_overlay_hosts(table, kit);
        if let Some(deployment) = location.deployment {
            counts.add_required_sections(table, kit, deployment);
            counts.add_marked_sections(table, kit, deployment);
        }
        counts.placing_order = counts.order_for_placing(table);
        counts
    }

    fn add_pairs(&mut self, table: &CompiledTable, pairs: &[[String; 2]]) -> Vec<[usize; 2]> {
        let mut added = Vec::new();
        for [first, second] in pairs {
            let next = self.groups.len();
            self.add(table, first, rows_called(table, first));
            self.add(table, second, rows_called(table, second));
            added.push([next, next + 1]);
        }
        added
    }

    fn add_overlay_hosts(&mut self, table: &CompiledTable, kit: &Kit) {
        let overlays = &table.location.overlays;
        for spec in overlays {
            let section = &kit.sections[&spec.section];
            let hosts =
                rows_where(table, |host| host.answers_to(&spec.on) && overlay::fits(section, host, spec.rotate));
            if hosts.is_empty() {
                self.unmeetable.push(Conflict::NoHost { overlay: spec.section.clone(), on: spec.on.clone() });
            }
            self.add(table, &spec.on, hosts).min = overlays.iter().filter(|other| other.on == spec.on).count() as u32;
        }
    }

    /// Requires enough sections with each kind of marker, unless an overlay may bring that kind.
    fn add_marked_sections(&mut self, table: &CompiledTable, kit: &Kit, deployment: Deployment) {
        for kind in deployment.kinds() {
            let marked = |section: &Section| section.marked_cells(kind).count();
            if table.location.overlays.iter().any(|spec| marked(&kit.sections[&spec.section]) > 0) {
                continue;
            }
            let most = table.sections.iter().map(|section| marked(section)).max().unwrap_or(0);
            if most == 0 {
                self.unmeetable.push(Conflict::NoMarkers { kind });
            }
            let name = format!("a section with {} markers", kind.name());
            let group = self.add(table, &name, rows_where(table, |section| marked(section) > 0));
            group.marker = Some(kind);
            group.min = deployment.needed(kind).div_ceil(most.max(1)) as u32;
        }
    }

    /// Requires enough sections for each of a deployment's requirements, unless an overlay may meet it.
    fn add_required_sections(&mut self, table: &CompiledTable, kit: &Kit, deployment: Deployment) {
        for Requirement { marker, within, count } in deployment.require.iter().filter(|one| one.count > 0) {
            let marked =
                |section: &Section| if section.answers_to(within) { section.marked_cells(*marker).count() } else { 0 };
            if table.location.overlays.iter().any(|spec| marked(&kit.sections[&spec.section]) > 0) {
                continue;
            }
            let most = table.sections.iter().map(|section| marked(section)).max().unwrap_or(0);
            if most == 0 {
                self.unmeetable.push(Conflict::NoMarkersIn { kind: *marker, within: within.clone() });
            }
            let group = self.add(table, within, rows_where(table, |section| marked(section) > 0));
            group.marker = Some(*marker);
            group.min = count.div_ceil(most.max(1) as u32);
        }
    }

    fn order_for_placing(&self, table: &CompiledTable) -> Vec<usize> {
        let is_needed =
            |&group: &usize| self.groups[group].min > 0 || self.requires.iter().any(|pair| pair[1] == group);
        let mut order: Vec<usize> = (0..self.groups.len()).filter(is_needed).collect();
        // Zones first, then the largest sections, which are the hardest to fit late.
        order.sort_by_key(|&group| {
            let CountGroup { marker, rows, .. } = &self.groups[group];
            (marker.is_none(), *marker, rows.len(), Reverse(rows.iter().map(|&row| table.area(row)).min()))
        });
        order
    }

    fn add(&mut self, table: &CompiledTable, name: &str, rows: Vec<usize>) -> &mut CountGroup {
        let index = self.groups.len();
        for &row in &rows {
            self.of_row[row].push(index);
        }
        let states = table.states_where(|state| self.of_row[state.row].last() == Some(&index));
        self.groups.push(CountGroup {
            name: name.to_owned(),
            rows,
            states,
            marker: None,
            min: 0,
            max: None,
            per: None,
            per_side: None,
        });
        &mut self.groups[index]
    }

    pub fn holds(&self, group: usize, row: usize) -> bool {
        self.of_row[row].contains(&group)
    }

    /// A group's minimum, raised to 1 if something on the map requires it.
    pub fn least(&self, group: usize, bounds: &[CountBounds], used: &[u64]) -> u64 {
        let is_required = self.requires.iter().any(|&[first, second]| second == group && used[first] > 0);
        if is_required { bounds[group].min.max(1) } else { bounds[group].min }
    }

    /// The groups that may not be on a map with this row.
    pub fn excluded_by(&self, row: usize) -> impl Iterator<Item = usize> {
        let both_ways = self.not_both.iter().flat_map(|&[first, second]| [(first, second), (second, first)]);
        both_ways.filter(move |&(own, _)| self.holds(own, row)).map(|(_, other)| other)
    }

    pub fn names(&self, pair: [usize; 2]) -> [String; 2] {
        pair.map(|group| self.groups[group].name.clone())
    }

    /// The `requires` rules by which something that is used asks for this group.
    pub fn demands_for(&self, group: usize, used: &[u64]) -> impl Iterator<Item = Conflict> {
        let rules = self.requires.iter().filter(move |&&[first, second]| second == group && used[first] > 0);
        rules.map(|&pair| {
            let [first, second] = self.names(pair);
            Conflict::Requires { first, second }
        })
    }

    pub fn not_both_conflict(&self, pair: [usize; 2]) -> Conflict {
        let [first, second] = self.names(pair);
        Conflict::NotBoth { first, second }
    }
}

fn rows_where(table: &CompiledTable, test: impl Fn(&Section) -> bool) -> Vec<usize> {
    table.rows().filter(|&row| test(&table.sections[row])).collect()
}

fn rows_called(table: &CompiledTable, word: &str) -> Vec<usize> {
    rows_where(table, |section| section.answers_to(word))
}

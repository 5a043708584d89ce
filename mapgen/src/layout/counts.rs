//! Every rule about how many of something there are, as limits on groups of table rows.

use std::cmp::Reverse;

use loftworks_voxel::MarkerKind;

use super::table::Table;
use crate::{Conflict, Kit, Section, overlay};

/// Stands for no maximum.
pub(super) const UNLIMITED: u64 = u32::MAX as u64;

/// Table rows that are counted together.
#[derive(Debug)]
pub(super) struct Group {
    pub name: String,
    pub rows: Vec<usize>,
    pub states: Vec<u64>,
    pub marker: Option<MarkerKind>,
    min: u32,
    max: Option<u32>,
    per: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub min: u64,
    pub max: u64,
}

impl Group {
    pub fn bounds(&self, modules: u64) -> Bounds {
        let per = self.per.map_or(modules, u64::from);
        let max = self.max.map_or(UNLIMITED, |max| (u64::from(max) * modules).div_ceil(per).min(UNLIMITED));
        Bounds { min: u64::from(self.min) * modules / per, max }
    }
}

/// The first groups are the table's own rows, in order. Pairs are positions in `groups`.
#[derive(Debug, Default)]
pub(super) struct Counts {
    pub groups: Vec<Group>,
    /// For each row, the groups that it counts towards.
    pub of_row: Vec<Vec<usize>>,
    /// The groups that can have a minimum, in the order in which they are placed.
    pub placing_order: Vec<usize>,
    pub requires: Vec<[usize; 2]>,
    pub not_both: Vec<[usize; 2]>,
    pub always_adjacent: Vec<[usize; 2]>,
    /// Needs that no row of the table can meet.
    pub hopeless: Vec<Conflict>,
}

impl Counts {
    pub fn new(table: &Table, kit: &Kit) -> Self {
        let location = &table.location;
        let mut counts = Self { of_row: vec![Vec::new(); table.sections.len()], ..Self::default() };
        let rows_where = |test: &dyn Fn(&Section) -> bool| {
            (0..table.sections.len()).filter(|&row| test(&table.sections[row])).collect()
        };
        let called = |word: &str| rows_where(&|section| section.answers_to(word));

        for (row, entry) in location.table.iter().enumerate() {
            let group = counts.add(table, &entry.section, vec![row]);
            (group.min, group.max, group.per) = (entry.min, entry.max, entry.per);
        }
        for limit in &location.limits {
            let group = counts.add(table, &limit.tag, called(&limit.tag));
            (group.min, group.max, group.per) = (limit.min, limit.max, limit.per);
        }
        [counts.requires, counts.not_both, counts.always_adjacent] =
            [&location.requires, &location.not_both, &location.always_adjacent].map(|pairs| {
                let mut add = |word: &String| {
                    counts.add(table, word, called(word));
                    counts.groups.len() - 1
                };
                pairs.iter().map(|pair| pair.each_ref().map(&mut add)).collect()
            });
        for spec in &location.overlays {
            let craft = &kit.sections[&spec.section];
            let hosts: Vec<usize> =
                rows_where(&|host| host.answers_to(&spec.on) && overlay::fits(craft, host, spec.rotate));
            counts.hopeless.extend(
                hosts.is_empty().then(|| Conflict::NoHost { overlay: spec.section.clone(), on: spec.on.clone() }),
            );
            counts.add(table, &spec.on, hosts).min =
                location.overlays.iter().filter(|other| other.on == spec.on).count() as u32;
        }
        let zones = location.deployment.iter().flat_map(|zones| {
            [
                (MarkerKind::Landing, zones.landing),
                (MarkerKind::Spawn, zones.spawns),
                (MarkerKind::Objective, zones.objectives),
            ]
        });
        for (kind, needed) in zones.filter(|&(_, needed)| needed > 0) {
            let marked = |section: &Section| section.markers.iter().filter(|marker| marker.kind == kind).count();
            if location.overlays.iter().all(|spec| marked(&kit.sections[&spec.section]) == 0) {
                let most = table.sections.iter().map(|section| marked(section)).max().unwrap_or(0);
                counts.hopeless.extend((most == 0).then_some(Conflict::NoMarkers { kind }));
                let group = counts.add(
                    table,
                    &format!("a section with {} markers", kind.name()),
                    rows_where(&|section| marked(section) > 0),
                );
                (group.marker, group.min) = (Some(kind), usize::from(needed).div_ceil(most.max(1)) as u32);
            }
        }

        let needed =
            |&group: &usize| counts.groups[group].min > 0 || counts.requires.iter().any(|pair| pair[1] == group);
        let mut order: Vec<usize> = (0..counts.groups.len()).filter(needed).collect();
        // Zones first, then the largest sections, which are the hardest to fit late.
        order.sort_by_key(|&group| {
            let Group { marker, rows, .. } = &counts.groups[group];
            (marker.is_none(), *marker, rows.len(), Reverse(rows.iter().map(|&row| table.area(row)).min()))
        });
        Self { placing_order: order, ..counts }
    }

    fn add(&mut self, table: &Table, name: &str, rows: Vec<usize>) -> &mut Group {
        let index = self.groups.len();
        rows.iter().for_each(|&row| self.of_row[row].push(index));
        let states = table.states_where(|state| self.of_row[state.row].last() == Some(&index));
        self.groups.push(Group { name: name.to_owned(), rows, states, marker: None, min: 0, max: None, per: None });
        &mut self.groups[index]
    }

    pub fn holds(&self, group: usize, row: usize) -> bool {
        self.of_row[row].contains(&group)
    }

    /// A group's minimum, raised to 1 if something on the map requires it.
    pub fn least(&self, group: usize, bounds: &[Bounds], used: &[u64]) -> u64 {
        bounds[group].min.max(self.requires.iter().any(|&[first, second]| second == group && used[first] > 0).into())
    }

    /// The groups that may not be on a map with this row.
    pub fn excluded_by(&self, row: usize) -> impl Iterator<Item = usize> {
        let both_ways = self.not_both.iter().flat_map(|&[first, second]| [(first, second), (second, first)]);
        both_ways.filter(move |&(own, _)| self.holds(own, row)).map(|(_, other)| other)
    }

    pub fn names(&self, pair: [usize; 2]) -> (String, String) {
        pair.map(|group| self.groups[group].name.clone()).into()
    }
}

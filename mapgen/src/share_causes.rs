//! Why a section appears more or less often than its weight asks.

use loftworks_voxel::Side;

use crate::{Entry, Location, Section};

/// A share within this factor of the weight's needs no explaining.
const AS_ASKED: f64 = 1.5;
/// A limit binds if at least this percentage of maps are at it.
const BINDING: usize = 30;

/// How many of each of a table's distinct sections each map has.
pub(crate) struct Usage<'a> {
    pub location: &'a Location,
    pub sections: Vec<&'a Section>,
    pub maps: Vec<&'a [u64]>,
}

impl Usage<'_> {
    /// None if its share of what was laid is about its share of the weight.
    pub fn cause(&self, position: usize, weight: f64, actual: f64) -> Option<String> {
        let section = self.sections[position];
        let row = self.location.table.iter().find(|row| row.section == section.name)?;
        if (weight / AS_ASKED..=weight * AS_ASKED).contains(&actual) {
            return None;
        }
        let is_common = actual > weight;
        let cause = if self.location.script.is_empty() {
            let particular = if is_common { self.demand(section, row) } else { self.restraint(section, row) };
            particular.unwrap_or_else(|| {
                if is_common { "it fits where others do not" } else { "its edges fit few neighbours" }.into()
            })
        } else {
            "the script lays it".into()
        };
        Some(format!("{}: {cause}", if is_common { "more" } else { "less" }))
    }

    /// The label of a road or the like that it carries.
    fn line<'s>(&self, section: &'s Section) -> Option<&'s String> {
        let mut labels = Side::ALL.into_iter().flat_map(|side| section.edges.side(side));
        labels.find(|label| self.location.all_lines().any(|line| line.label == **label))
    }

    /// For each map, how many sections answer to a word.
    fn counts(&self, word: &str) -> Vec<u64> {
        let count = |uses: &[u64]| {
            uses.iter().zip(&self.sections).filter(|(_, section)| section.answers_to(word)).map(|(uses, _)| uses).sum()
        };
        self.maps.iter().map(|uses| count(uses)).collect()
    }

    /// The least or the most that any map has, and the percentage of maps that have just so many, if that binds.
    fn bound(&self, word: &str, extreme: fn(u64, u64) -> u64) -> Option<(u64, usize)> {
        let counts = self.counts(word);
        let bound = counts.iter().copied().reduce(extreme)?;
        let percent = 100 * counts.iter().filter(|&&count| count == bound).count() / counts.len();
        if percent >= BINDING && bound > 0 { Some((bound, percent)) } else { None }
    }

    fn demand(&self, section: &Section, row: &Entry) -> Option<String> {
        let location = self.location;
        if row.min > 0
            && let Some((least, _)) = self.bound(&section.name, u64::min)
        {
            return Some(format!("its row asks for at least {least}"));
        }
        if let Some(label) = self.line(section) {
            return Some(format!("each `{label}` line needs a run of such pieces"));
        }
        let limits = location.limits.iter().chain(location.plans.iter().flat_map(|plan| &plan.limits));
        if let Some(limit) = limits.filter(|limit| limit.min > 0).find(|limit| section.answers_to(&limit.tag)) {
            return Some(format!("a limit asks for at least {} of `{}`", limit.min, limit.tag));
        }
        let required = location.deployment.iter().flat_map(|deployment| deployment.require.iter());
        let mut hosts =
            location.overlays.iter().map(|overlay| &overlay.on).chain(required.map(|requirement| &requirement.within));
        if let Some(word) = hosts.find(|word| section.answers_to(word)) {
            return Some(format!("an overlay or a marker needs some `{word}`"));
        }
        if let Some([first, _]) =
            location.always_adjacent.iter().chain(&location.requires).find(|[_, second]| section.answers_to(second))
        {
            return Some(format!("each `{first}` needs one"));
        }
        None
    }

    fn restraint(&self, section: &Section, row: &Entry) -> Option<String> {
        let location = self.location;
        if row.max.is_some()
            && let Some((most, percent)) = self.bound(&section.name, u64::max)
        {
            return Some(format!("its row allows {most}, and {percent}% of maps are at that"));
        }
        for limit in location.limits.iter().filter(|limit| limit.max.is_some() && section.answers_to(&limit.tag)) {
            let tag = &limit.tag;
            if let Some((most, percent)) = self.bound(tag, u64::max) {
                return Some(format!("the limit on `{tag}` allows {most}, and {percent}% of maps are at that"));
            }
        }
        if let Some(label) = self.line(section) {
            return Some(format!("it lies only where a line of `{label}` has its shape"));
        }
        if let Some(region) = row.region {
            return Some(format!("it is kept to {region}"));
        }
        let mut plan_limits = location.plans.iter().flat_map(|plan| &plan.limits).filter(|limit| limit.max.is_some());
        if let Some(limit) = plan_limits.find(|limit| section.answers_to(&limit.tag)) {
            return Some(format!("some plans limit `{}`", limit.tag));
        }
        let [width, depth] = section.size.map(|cells| cells / location.module);
        if width * depth > 1 {
            return Some(format!("it needs {width}x{depth} free modules"));
        }
        let has_label = |label: &String| Side::ALL.into_iter().any(|side| section.edges.side(side).contains(label));
        if let Some([label, faced]) = location.front_rules().find(|[label, _]| has_label(label)) {
            return Some(format!("its `{label}` edge is to face `{faced}`"));
        }
        if let Some([_, second]) =
            location.always_adjacent.iter().chain(&location.requires).find(|[first, _]| section.answers_to(first))
        {
            return Some(format!("it needs some `{second}`"));
        }
        let mut barred = location
            .never_adjacent
            .iter()
            .chain(&location.not_both)
            .flat_map(|[one, other]| [[one, other], [other, one]]);
        if let Some([_, other]) = barred.find(|[own, _]| section.answers_to(own)) {
            return Some(format!("it is kept from `{other}`"));
        }
        if self.location.all_lines().next().is_some() { Some("lines take much of the room".into()) } else { None }
    }
}

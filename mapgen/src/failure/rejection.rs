//! Attempts that were thrown away, and what they have in common.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::{Conflict, Explanation, Remedy};

/// The most sections that are blamed for one cause.
const MAX_BLAMED: usize = 3;

/// Why an attempt at a map was thrown away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its case")]
pub enum Rejection {
    #[error("the sections could not be fitted round the lines")]
    Layout,
    #[error("an overlay found no section to lie on")]
    NoHost,
    #[error("a part floats")]
    Floating,
    #[error("too few landing markers lie together on connected ground")]
    NoLandingRoom,
    #[error("too few spawns or objectives are far enough from the landing zone")]
    TooClose,
    #[error("too few spawns or objectives can be walked to and back")]
    CutOff,
    #[error("too few spawns are out of sight of the landing zone")]
    InSight,
    #[error("the landing zone is shut in")]
    LandingShutIn,
    #[error("the map has too few spawns or objectives to stand on")]
    TooFewMarkers,
    #[error("the map has too few of the entities that its location asks for")]
    TooFewEntities,
    #[error("the map has too many entities")]
    TooManyEntities,
    #[error("too few markers lie in the sections where they are required")]
    Requirement,
    #[error("the relief cuts a section off")]
    Stranded,
    #[error("the map has too few routes or loops")]
    FewRoutes,
}

/// An attempt that was thrown away.
pub(crate) struct RejectedAttempt {
    pub cause: Rejection,
    pub explanation: Explanation,
}

/// Attempts that were rejected for one cause and blame the same section, or none.
struct SimilarAttempts {
    count: u32,
    first: Explanation,
}

/// The rejected attempts at one map.
#[derive(Default)]
pub(crate) struct RejectionTally {
    /// In the order of the attempts.
    pub causes: Vec<Rejection>,
    by_cause: BTreeMap<Rejection, BTreeMap<Option<String>, SimilarAttempts>>,
}

impl RejectionTally {
    pub fn add(&mut self, RejectedAttempt { cause, explanation }: RejectedAttempt) {
        self.causes.push(cause);
        let section = Remedy::blamed_section(&explanation.remedies).map(str::to_owned);
        let by_section = self.by_cause.entry(cause).or_default();
        by_section.entry(section).or_insert(SimilarAttempts { count: 0, first: explanation }).count += 1;
    }

    /// Whether any attempt got as far as a layout.
    pub fn has_layout(&self) -> bool {
        self.causes.iter().any(|&cause| cause != Rejection::Layout)
    }

    /// Each cause with the sections that it blames, the commonest first. The cell and layout are from the first.
    pub fn explain(self) -> Explanation {
        let mut causes: Vec<(Rejection, Vec<SimilarAttempts>)> =
            self.by_cause.into_iter().map(|(cause, by_section)| (cause, by_section.into_values().collect())).collect();
        // Once one route has given a layout, the routes that gave none are not why there is no map.
        causes.sort_by_key(|(cause, groups)| (*cause == Rejection::Layout, Reverse(total(groups))));

        let mut summary = Explanation::default();
        for (rank, (cause, mut groups)) in causes.into_iter().enumerate() {
            summary.conflicts.push(Conflict::Rejected { cause, attempts: total(&groups) });
            groups.sort_by_key(|group| Reverse(group.count));
            groups.truncate(MAX_BLAMED);
            for group in &groups {
                summary.conflicts.extend_from_slice(&group.first.conflicts);
                if rank == 0 {
                    summary.remedies.extend_from_slice(&group.first.remedies);
                }
            }
            if rank == 0 {
                let Explanation { at, wanted, partial, .. } = groups.swap_remove(0).first;
                summary = Explanation { at, wanted, partial, ..summary };
            }
        }
        summary
    }
}

fn total(groups: &[SimilarAttempts]) -> u32 {
    groups.iter().map(|group| group.count).sum()
}

//! What is worth telling a designer. Each claim is found on one set of seeds, and told only if it holds on another.

use std::sync::Arc;

use loftworks_mapgen::{Aims, Measure};
use loftworks_sim::{Reason, Team, words};
use loftworks_voxel::{Cell, Map, Seed};
use serde::Serialize;

use super::estimate::{Evidence, share_above};
use super::figures::{effect, section_names};
use super::sample::{SectionSample, Visits};
use super::{Estimate, FRESH_SEEDS, Sample, SurveyRequest};
use crate::{Catalogue, Error};

/// The standard errors by which a claim must pass its bar: to be tried on fresh seeds, and to hold on them.
const SUSPECTED: f64 = 1.64;
const CONFIRMED: f64 = 2.0;
/// A section's effect has no bar to pass but 0, so that it is asked for more.
const EFFECT_HANDICAP: f64 = 0.6;
/// The attackers' percentage that counts as fair, where the location has no aim.
pub(super) const FAIR: [u16; 2] = [40, 60];
/// The bars, in percent.
const EARLY_CONTACT: f64 = 50.0;
const STALLS: f64 = 10.0;
const OVERLOOKS: f64 = 15.0;
const UNUSED: f64 = 80.0;
/// How many times the usual deaths for its area make a killing ground.
const DEADLY: f64 = 2.0;
/// Fewer battles than this give no findings.
const LEAST_BATTLES: usize = 20;
/// The most of one kind that are told.
const OF_A_KIND: usize = 3;

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub kind: &'static str,
    /// With the figure from the fresh seeds.
    pub text: String,
    pub advice: &'static str,
    pub section: Option<String>,
    /// A surveyed seed that shows it, and where.
    pub seed: Seed,
    pub cell: Cell,
    /// The far end of a line of sight from there.
    pub towards: Option<Cell>,
    #[serde(skip)]
    pub map: Arc<Map>,
}

#[derive(Clone, Copy, PartialEq)]
enum Claim<'a> {
    Favours(Team),
    EarlyContact,
    Stalls,
    Overlooks(&'a str),
    Sways(&'a str, Team),
    Deadly(&'a str),
    UpstairsUnused(&'a str),
    RoomsUnused(&'a str),
}

fn share(samples: &[Sample], bar: f64, is_so: impl Fn(&Sample) -> bool) -> Option<Evidence> {
    share_above(samples.iter().map(|sample| f64::from(is_so(sample))), bar)
}

fn winner(sample: &Sample) -> Option<Team> {
    sample.battle.as_ref()?.ending.winner
}

/// A map counts once, since the placements in one battle go together.
fn unused(samples: &[Sample], name: &str, visits: impl Fn(&SectionSample) -> Visits) -> Option<Evidence> {
    let all = samples.iter().filter_map(|sample| sample.sections.get(name)).map(visits);
    let offered = all.filter(|visits| visits.offered > 0);
    share_above(offered.map(|visits| 1.0 - visits.taken as f64 / visits.offered as f64), UNUSED)
}

/// A section's deaths over those that the map's would come to if they were spread evenly.
fn deadliness(samples: &[Sample], name: &str) -> Option<Estimate> {
    let pair = |sample: &Sample| {
        let section = sample.sections.get(name)?;
        let deaths: usize = sample.sections.values().map(|section| section.deaths.len()).sum();
        let area: usize = sample.sections.values().map(|section| section.area).sum();
        Some([section.deaths.len() as f64, (deaths * section.area) as f64 / area.max(1) as f64])
    };
    Estimate::of_rate(&samples.iter().filter_map(pair).collect::<Vec<_>>())
}

impl<'a> Claim<'a> {
    fn all(samples: &'a [Sample]) -> Vec<Self> {
        let mut claims =
            vec![Self::Favours(Team::Attackers), Self::Favours(Team::Defenders), Self::EarlyContact, Self::Stalls];
        let kinds: [fn(&'a str) -> Self; 6] = [
            Self::Overlooks,
            |name| Self::Sways(name, Team::Attackers),
            |name| Self::Sways(name, Team::Defenders),
            Self::Deadly,
            Self::UpstairsUnused,
            Self::RoomsUnused,
        ];
        for kind in kinds {
            claims.extend(section_names(samples).into_iter().map(|name| kind(name)));
        }
        claims
    }

    fn section(self) -> Option<&'a str> {
        match self {
            Self::Favours(_) | Self::EarlyContact | Self::Stalls => None,
            Self::Overlooks(name)
            | Self::Sways(name, _)
            | Self::Deadly(name)
            | Self::UpstairsUnused(name)
            | Self::RoomsUnused(name) => Some(name),
        }
    }

    fn evidence(self, samples: &[Sample], [least, most]: [u16; 2]) -> Option<Evidence> {
        match self {
            Self::Favours(team) => {
                let bar = if team == Team::Attackers { f64::from(most) } else { 100.0 - f64::from(least) };
                share(samples, bar, |sample| winner(sample) == Some(team))
            }
            Self::EarlyContact => {
                share(samples, EARLY_CONTACT, |sample| sample.part_in(Measure::FirstContact) == Some([1.0; 2]))
            }
            Self::Stalls => share(samples, STALLS, |sample| {
                sample.battle.as_ref().is_some_and(|battle| battle.ending.reason == Reason::TurnLimit)
            }),
            Self::Overlooks(name) => share(samples, OVERLOOKS, |sample| {
                sample.sections.get(name).is_some_and(|section| section.overlook.is_some())
            }),
            Self::Sways(name, team) => {
                let effect = effect(samples, Measure::AttackersWin, |sample| sample.placements(name))?;
                let sign = if team == Team::Attackers { 1.0 } else { -1.0 };
                Some(Evidence {
                    figure: sign * effect.value,
                    errors: sign * effect.errors_above(0.0) - EFFECT_HANDICAP,
                })
            }
            Self::Deadly(name) => {
                let times = deadliness(samples, name)?;
                Some(Evidence { figure: times.value, errors: times.errors_above(DEADLY) })
            }
            Self::UpstairsUnused(name) => unused(samples, name, |section| section.upstairs),
            Self::RoomsUnused(name) => unused(samples, name, |section| section.rooms),
        }
    }

    /// Where a sample shows it, if it does.
    fn example(self, sample: &Sample) -> Option<(Cell, Option<Cell>)> {
        let battle = sample.battle.as_ref()?;
        let section = self.section().and_then(|name| sample.sections.get(name));
        let line = |[from, to]: [Cell; 2]| (from, Some(to));
        let last_fight = battle.last_death.or(sample.sections.values().next().map(|any| any.middle));
        let cell = match self {
            Self::Favours(team) | Self::Sways(_, team) if winner(sample) != Some(team) => None,
            Self::Stalls if battle.ending.reason != Reason::TurnLimit => None,
            Self::Favours(_) | Self::Stalls => last_fight,
            Self::EarlyContact => return battle.contact.filter(|&(round, _)| round == 1).map(|(_, ends)| line(ends)),
            Self::Overlooks(_) => return section?.overlook.map(line),
            Self::Sways(..) => Some(section?.middle),
            Self::Deadly(_) => section.filter(|section| !section.deaths.is_empty()).map(|section| section.middle),
            Self::UpstairsUnused(_) => section?.upstairs.unvisited,
            Self::RoomsUnused(_) => section?.rooms.unvisited,
        };
        Some((cell?, None))
    }

    /// Its kind, its sentence and what to do about it.
    fn told(self, figure: f64, location: &str) -> (&'static str, String, &'static str) {
        // In the city, `city_bank` is the bank.
        let section = self.section().unwrap_or_default();
        let name = words(section.strip_prefix(&format!("{location}_")).unwrap_or(section));
        let nobody = if figure >= 99.5 { "nobody".to_owned() } else { format!("{figure:.0}% of the time, nobody") };
        match self {
            Self::Favours(team) => (
                "balance",
                format!("the {team} win {figure:.0}% of battles"),
                "Tune the location, or change how many defenders it has.",
            ),
            Self::EarlyContact => (
                "early_contact",
                format!("the sides meet in the first round on {figure:.0}% of seeds"),
                "Raise the deployment's distance or the mission's standoff, or put cover round the landing zone.",
            ),
            Self::Stalls => (
                "stalls",
                format!("{figure:.0}% of battles run out of time"),
                "Look for ground that cannot be reached, or raise the mission's turn limit.",
            ),
            Self::Overlooks(_) => (
                "overlook",
                format!("the squad lands in view of the {name} on {figure:.0}% of seeds"),
                "Keep the two apart with a rule or a region, or screen that side of it.",
            ),
            Self::Sways(_, team) => (
                "balance",
                format!("each {name} adds {figure:.0} points to the {team}' chance"),
                "Change its weight or its limit to move the balance, or look at what it gives that side.",
            ),
            Self::Deadly(_) => (
                "deadly",
                format!("units go down in the {name} {figure:.1} times as often as on other ground"),
                "If the fight is not meant to be there, give it cover, or another way past.",
            ),
            Self::UpstairsUnused(_) => (
                "unused_upstairs",
                format!("{nobody} goes upstairs in the {name}"),
                "Give it a view, a nearer stair, a sniper's post or an objective.",
            ),
            Self::RoomsUnused(_) => (
                "unused_rooms",
                format!("{nobody} enters the {name}"),
                "Make a way through it, or put a spawn or an objective there.",
            ),
        }
    }
}

impl Catalogue {
    pub(super) fn findings(
        &self,
        asked: &SurveyRequest,
        samples: &[Sample],
        aims: Aims,
        tick: &(dyn Fn() + Sync),
    ) -> Result<Vec<Finding>, Error> {
        let fair = aims.attackers_win.unwrap_or(FAIR);
        let mut claims = Claim::all(samples);
        claims.retain(|claim| claim.evidence(samples, fair).is_some_and(|evidence| evidence.errors >= SUSPECTED));
        if claims.is_empty() || samples.len() < LEAST_BATTLES {
            return Ok(Vec::new());
        }
        let fresh = self.samples(asked, FRESH_SEEDS, tick, &|_| ())?;
        let generator = self.mission_location(&asked.location, asked.setup.mission.as_deref())?;
        let mut findings = Vec::new();
        for kind in claims.chunk_by(|one, other| std::mem::discriminant(one) == std::mem::discriminant(other)) {
            let mut held: Vec<_> =
                kind.iter().filter_map(|&claim| Some((claim, claim.evidence(&fresh, fair)?))).collect();
            held.retain(|(_, evidence)| evidence.errors >= CONFIRMED);
            held.sort_by(|(_, one), (_, other)| other.errors.total_cmp(&one.errors));
            for (claim, Evidence { figure, .. }) in held.into_iter().take(OF_A_KIND) {
                let Some((seed, (cell, towards))) =
                    samples.iter().find_map(|sample| Some((sample.seed, claim.example(sample)?)))
                else {
                    continue;
                };
                let mut request = asked.request.clone();
                request.seed = seed;
                let Ok(generated) = generator.run(&request) else { continue };
                let (kind, text, advice) = claim.told(figure, generator.name());
                let section = claim.section().map(str::to_owned);
                findings.push(Finding {
                    kind,
                    text,
                    advice,
                    section,
                    seed,
                    cell,
                    towards,
                    map: Arc::new(generated.map),
                });
            }
        }
        Ok(findings)
    }
}

//! Figures from samples, each with how far it can be trusted.

use serde::{Deserialize, Serialize};

/// The standard errors in a margin that holds 19 times in 20.
const MARGIN: f64 = 1.96;
/// A slope needs at least this many samples that differ from the commonest.
const LEAST_CONTRAST: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    /// The true value lies within this of it, 19 times in 20.
    pub margin: f64,
}

impl Estimate {
    /// A percentage. Its margin is Agresti and Coull's, which is not 0 when every sample agrees.
    pub(super) fn of_share(hits: usize, count: usize) -> Option<Self> {
        if count == 0 {
            return None;
        }
        let padded = (hits as f64 + 2.0) / (count as f64 + 4.0);
        let margin = 100.0 * MARGIN * (padded * (1.0 - padded) / (count as f64 + 4.0)).sqrt();
        Some(Self { value: 100.0 * hits as f64 / count as f64, margin })
    }

    /// The sum of the first of each pair over that of the second. Pairs count as independent, and what they sum does not.
    pub(super) fn of_ratio(pairs: &[[f64; 2]]) -> Option<Self> {
        let [above, below] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>());
        if below <= 0.0 {
            return None;
        }
        let value = above / below;
        let count = pairs.iter().filter(|pair| pair[1] > 0.0).count() as f64;
        let squares: f64 = pairs.iter().map(|[above, below]| (above - value * below).powi(2)).sum();
        // One sample says nothing of its own spread.
        let error = if count > 1.0 { (squares * count / (count - 1.0)).sqrt() / below } else { value.abs() };
        Some(Self { value, margin: students_margin(count - 1.0) * error })
    }

    /// The same where the first of each pair counts events, so that a few samples may agree by luck.
    pub(super) fn of_rate(pairs: &[[f64; 2]]) -> Option<Self> {
        let [events, exposure] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>());
        let ratio = Self::of_ratio(pairs)?;
        Some(Self { margin: ratio.margin.max(MARGIN * (events + 1.0).sqrt() / exposure), ..ratio })
    }

    /// How much the second of a pair rises with one more of the first.
    pub(super) fn of_slope(pairs: &[[f64; 2]]) -> Option<Self> {
        let count = pairs.len() as f64;
        let mut firsts: Vec<f64> = pairs.iter().map(|pair| pair[0]).collect();
        firsts.sort_by(f64::total_cmp);
        let commonest = firsts.chunk_by(|one, other| one == other).map(<[f64]>::len).max()?;
        if pairs.len() - commonest < LEAST_CONTRAST {
            return None;
        }
        let means = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>() / count);
        let products = |one: usize, other: usize| {
            pairs.iter().map(|pair| (pair[one] - means[one]) * (pair[other] - means[other])).sum::<f64>()
        };
        let error = (products(1, 1) / (count - 1.0) / products(0, 0)).sqrt();
        Some(Self { value: products(0, 1) / products(0, 0), margin: MARGIN * error })
    }

    /// By how many standard errors it lies above a value.
    pub(super) fn errors_above(self, value: f64) -> f64 {
        (self.value - value) * MARGIN / self.margin.max(1e-9)
    }

    /// Whether chance is unlikely to explain the difference.
    pub fn differs_from(self, other: Self) -> bool {
        (self.value - other.value).abs() > self.margin.hypot(other.margin).max(1e-9)
    }

    /// Such as "52% ± 7" or "2.4 ± 0.3".
    pub fn written(self, is_share: bool) -> String {
        let Self { value, margin } = self;
        if is_share { format!("{value:.0}% ± {:.0}", margin.ceil()) } else { format!("{value:.1} ± {margin:.1}") }
    }
}

/// The standard errors in a margin when the spread itself comes from few samples, by the Cornish-Fisher series.
fn students_margin(freedom: f64) -> f64 {
    let freedom = freedom.max(1.0);
    MARGIN + 2.37 / freedom + 2.82 / freedom.powi(2) + 2.56 / freedom.powi(3)
}

/// What samples say for a claim.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    pub figure: f64,
    /// By how many standard errors the figure passes the claim's bar.
    pub errors: f64,
}

/// The evidence that a percentage passes a bar. Each part is from 0 to 1.
pub(super) fn share_above(parts: impl Iterator<Item = f64>, bar: f64) -> Option<Evidence> {
    let (hits, count) = parts.fold((0.0, 0.0), |(hits, count), part| (hits + part, count + 1.0));
    let chance = (bar / 100.0).clamp(0.01, 0.99);
    // The spread is that of a share which stands at the bar, so a short run of luck proves nothing.
    let errors = (hits - 0.5 - chance * count) / (count * chance * (1.0 - chance)).sqrt();
    if count > 0.0 { Some(Evidence { figure: 100.0 * hits / count, errors }) } else { None }
}

#[cfg(test)]
mod tests {
    use loftworks_voxel::Seed;

    use super::*;

    #[test]
    fn a_few_samples_that_agree_prove_nothing() {
        let errors = |count, bar| share_above(std::iter::repeat_n(1.0, count), bar).unwrap().errors;
        assert!(errors(2, 60.0) < 1.0 && errors(9, 80.0) < 1.64 && errors(30, 80.0) > 2.0);
        assert!(Estimate::of_rate(&[[3.0, 1.0]; 2]).unwrap().margin > 2.0);
    }

    #[test]
    fn each_kind_of_margin_holds_the_true_value_about_19_times_in_20() {
        let mut dice = Seed(1).dice("margins");
        let mut held = [0; 3];
        for _ in 0..1000 {
            let mut pairs = Vec::new();
            for _ in 0..100 {
                let placements = dice.between(1, 3) as u32;
                pairs.push([f64::from(placements), f64::from(u8::from(dice.chance(20 * placements)))]);
            }
            let hits = pairs.iter().filter(|pair| pair[1] > 0.0).count();
            let flipped: Vec<[f64; 2]> = pairs.iter().map(|&[placements, hit]| [hit, placements]).collect();
            let estimates = [
                (Estimate::of_share(hits, 100), 40.0),
                (Estimate::of_ratio(&flipped), 0.2),
                (Estimate::of_slope(&pairs), 0.2),
            ];
            for (held, (estimate, truth)) in held.iter_mut().zip(estimates) {
                *held +=
                    usize::from(estimate.is_some_and(|estimate| (estimate.value - truth).abs() <= estimate.margin));
            }
        }
        assert!(held.iter().all(|held| (925..=980).contains(held)), "{held:?}");
    }
}

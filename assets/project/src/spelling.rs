//! Finds the known name that a misspelt one most likely meant.

use std::cmp::Reverse;

/// Names that are less alike than this are not offered.
const LEAST_LIKENESS: f64 = 0.5;
/// Only so many of the likeliest names are compared letter by letter, so that long lists cost little more.
const CANDIDATES: usize = 32;
const LISTED: usize = 12;

/// How often each letter occurs in a word. Letters may share a count, which only makes words seem nearer.
struct LetterCounts {
    counts: [u8; 48],
    length: usize,
}

impl LetterCounts {
    fn new(word: &str) -> Self {
        let mut counts = [0_u8; 48];
        let mut length = 0;
        for letter in word.chars().flat_map(char::to_lowercase) {
            let count = &mut counts[letter.to_digit(36).map_or(36 + letter as usize % 12, |digit| digit as usize)];
            *count = count.saturating_add(1);
            length += 1;
        }
        Self { counts, length }
    }

    /// The most that two words with these letters can be alike, in thousandths.
    fn most_likeness(&self, other: &Self) -> usize {
        let shared: u32 = self.counts.iter().zip(&other.counts).map(|(&one, &other)| u32::from(one.min(other))).sum();
        1000 * shared as usize / self.length.max(other.length).max(1)
    }
}

/// Known names, ready to be searched many times.
pub(crate) struct Speller<'a>(Vec<(&'a str, LetterCounts)>);

impl<'a> Speller<'a> {
    pub fn new(known: impl IntoIterator<Item = &'a str>) -> Self {
        Self(known.into_iter().map(|name| (name, LetterCounts::new(name))).collect())
    }

    /// The known name that is most like a word, if any is much like it; of several, the first.
    pub fn nearest(&self, word: &str, except: Option<&str>) -> Option<&'a str> {
        let letters = LetterCounts::new(word);
        let mut candidates = Vec::new();
        for (index, (name, counts)) in self.0.iter().enumerate() {
            let most = letters.most_likeness(counts);
            if most as f64 >= 1000.0 * LEAST_LIKENESS && Some(*name) != except {
                candidates.push((Reverse(most), index));
            }
        }
        if candidates.len() > CANDIDATES {
            candidates.select_nth_unstable(CANDIDATES);
            candidates.truncate(CANDIDATES);
        }
        candidates.sort_by_key(|&(_, index)| index);

        let word = word.to_lowercase();
        let mut best: Option<(&str, f64)> = None;
        for (_, index) in candidates {
            let name = self.0[index].0;
            let likeness = strsim::normalized_damerau_levenshtein(&word, &name.to_lowercase());
            if likeness >= LEAST_LIKENESS && best.is_none_or(|(_, best)| likeness > best) {
                best = Some((name, likeness));
            }
        }
        best.map(|(name, _)| name)
    }

    /// The nearest name as a question, or else some of the choices.
    pub fn advice(&self, nearest: Option<&str>, except: Option<&str>) -> String {
        if let Some(nearest) = nearest {
            return format!("did you mean `{nearest}`?");
        }
        let mut names = self.0.iter().map(|(name, _)| *name).filter(|name| Some(*name) != except);
        let listed: Vec<String> = names.by_ref().take(LISTED).map(|name| format!("`{name}`")).collect();
        if listed.is_empty() {
            return "there are none".into();
        }
        format!("the choices are {}{}", listed.join(", "), if names.next().is_some() { " and more" } else { "" })
    }
}

/// The advice for one unknown word.
pub(crate) fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let speller = Speller::new(known);
    speller.advice(speller.nearest(word, None), None)
}

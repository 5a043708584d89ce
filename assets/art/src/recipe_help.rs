//! What each word of a recipe's text is, for renaming, highlighting and completion. The text need not read.

use std::ops::Range;

use super::recipe::{SyntaxError, is_flag, words_of};

/// One kind of step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepHelp {
    /// What it starts with.
    pub word: &'static str,
    /// What follows that.
    pub arguments: &'static str,
    /// What it does.
    pub help: &'static str,
    /// Its own options, each with a likely value.
    options: &'static [&'static str],
}

const fn step(
    word: &'static str,
    arguments: &'static str,
    help: &'static str,
    options: &'static [&'static str],
) -> StepHelp {
    StepHelp { word, arguments, help, options }
}

const BOXED: &str = "X Y Z PAINT";
const SOLIDS: usize = 8;

/// The solids come first.
pub const STEPS: [StepHelp; 14] = [
    step("box", BOXED, "A box", &[]),
    step("ball", BOXED, "The ellipsoid inside a box", &[]),
    step("cylinder", BOXED, "The cylinder inside a box", &["axis=x", "top=70"]),
    step("cone", BOXED, "A cylinder that comes to a point", &["axis=x", "top=20"]),
    step("slope", BOXED, "A wedge", &["up=north", "thick=3"]),
    step("roof", BOXED, "Planes that fall to some sides and corners", &["down=south,east", "thick=3", "ridges=2"]),
    step("line", "x,y,z x,y,z PAINT", "A rod", &["thick=2"]),
    step("tufts", BOXED, "Upright blades", &["density=20"]),
    step("use", "NAME", "A model, or a tile's art", &["turn=1", "mirror", "move=0,0,0", "swap=", "under"]),
    step("vox", "FILE", "One cell of a MagicaVoxel file", &["object=1", "cell=0,0,0", "move=0,0,0"]),
    step("tint", "SOLID X Y Z PAINT", "Recolours what is inside a solid", &[]),
    step("cut", "SOLID X Y Z", "Removes what is inside a solid", &[]),
    step("keep", "SOLID X Y Z", "Removes what is outside a solid", &[]),
    step("turn", "N", "Turns all that is drawn so far", &["mirror"]),
];
const OPTIONS_OF_SOLIDS: [&str; 7] = ["rough=1", "ragged=2", "fill=50", "seed=1", "grain=0", "light=80", "lay=flat"];
const OPTIONS_OF_ALL: [&str; 2] = ["repeat=2", "step=0,0,0"];

/// What a word is, by its place in its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the recipes' own words")]
pub enum WordKind {
    Step,
    /// After `tint`, `cut` or `keep`.
    Solid,
    Numbers,
    Paint,
    Model,
    File,
    Option,
    Comment,
}

/// What comes after some plain words.
fn next_kind(plain: &[&str]) -> WordKind {
    let (solid, has_paint) = match plain {
        [] => return WordKind::Step,
        ["use"] => return WordKind::Model,
        ["vox"] => return WordKind::File,
        ["turn"] => return WordKind::Numbers,
        ["use" | "vox" | "turn", ..] => return WordKind::Option,
        ["tint" | "cut" | "keep"] => return WordKind::Solid,
        ["cut" | "keep", solid @ ..] => (solid, false),
        ["tint", solid @ ..] | solid => (solid, true),
    };
    let paint_at = if solid[0] == "line" { 3 } else { 4 };
    if solid.len() < paint_at {
        WordKind::Numbers
    } else if solid.len() == paint_at && has_paint {
        WordKind::Paint
    } else {
        WordKind::Option
    }
}

fn span(text: &str, word: &str) -> Range<usize> {
    let start = word.as_ptr().addr() - text.as_ptr().addr();
    start..start + word.len()
}

/// Each word of a recipe, by its bytes.
pub fn recipe_words(text: &str) -> Vec<(Range<usize>, WordKind)> {
    let mut words = Vec::new();
    for line in text.lines() {
        let mut plain = Vec::new();
        let mut end = span(text, line).start;
        for word in words_of(line) {
            end = span(text, word).end;
            if let Some(swaps) = word.strip_prefix("swap=") {
                words.push((span(text, &word[..word.len() - swaps.len()]), WordKind::Option));
                words.extend(swaps.split([',', ':']).map(|paint| (span(text, paint), WordKind::Paint)));
            } else if word.contains('=') || is_flag(word, &plain) {
                words.push((span(text, word), WordKind::Option));
            } else {
                words.push((span(text, word), next_kind(&plain)));
                plain.push(word);
            }
        }
        let comment = text[end..span(text, line).end].trim();
        if !comment.is_empty() {
            words.push((span(text, comment), WordKind::Comment));
        }
    }
    words
}

/// The models or the paints that a recipe's text names.
pub fn named_in(text: &str, kind: WordKind) -> impl Iterator<Item = &str> {
    recipe_words(text).into_iter().filter(move |word| word.1 == kind).map(|(span, _)| &text[span])
}

/// A recipe's text with some of those names replaced.
pub fn with_renamed(text: &str, kind: WordKind, old: &[&str], new: &str) -> String {
    let mut renamed = text.to_owned();
    for (span, own) in recipe_words(text).into_iter().rev() {
        if own == kind && old.contains(&&text[span.clone()]) {
            renamed.replace_range(span, new);
        }
    }
    renamed
}

/// What is being typed at the end of some text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Typing {
    /// The bytes of the word so far.
    pub word: Range<usize>,
    /// What belongs there.
    pub kind: WordKind,
    /// The line's solid or step, once it has one.
    pub step: Option<StepHelp>,
    /// The language's own words that belong there.
    pub choices: Vec<&'static str>,
}

impl Typing {
    /// Looks only at the last line.
    pub fn at_end_of(text: &str) -> Self {
        let line = text.rsplit('\n').next().unwrap_or_default();
        let word = line.rsplit(char::is_whitespace).next().unwrap_or_default();
        let before = &line[..line.len() - word.len()];
        let mut plain = Vec::new();
        for earlier in words_of(before) {
            if !earlier.contains('=') && !is_flag(earlier, &plain) {
                plain.push(earlier);
            }
        }
        let is_comment = recipe_words(line).last().is_some_and(|last| last.1 == WordKind::Comment);
        let kind = if is_comment { WordKind::Comment } else { next_kind(&plain) };
        let step = plain.iter().take(2).rev().find_map(|word| STEPS.into_iter().find(|step| step.word == *word));
        let mut choices = Vec::new();
        match (kind, step) {
            (WordKind::Step, _) => choices.extend(STEPS.map(|step| step.word)),
            (WordKind::Solid, _) => choices.extend(STEPS[..SOLIDS].iter().map(|step| step.word)),
            (WordKind::Option, Some(step)) => {
                choices.extend(step.options);
                if STEPS[..SOLIDS].contains(&step) {
                    choices.extend(OPTIONS_OF_SOLIDS);
                }
                choices.extend(OPTIONS_OF_ALL);
                choices.retain(|option| !before.contains(option.split_inclusive('=').next().unwrap_or(option)));
            }
            _ => {}
        }
        Self { word: span(text, word), kind, step, choices }
    }
}

/// The bytes of the word on a line that a message quotes, or else of the whole step.
pub fn span_meant(text: &str, row: usize, message: &str) -> Range<usize> {
    let Some(line) = text.lines().nth(row) else { return text.len()..text.len() };
    let quoted = message.split('`').nth(1).filter(|quoted| !quoted.is_empty());
    let whole = quoted.and_then(|quoted| words_of(line).find(|word| *word == quoted));
    let partial = || quoted.and_then(|quoted| words_of(line).skip(1).find(|word| word.contains(quoted)));
    span(text, whole.or_else(partial).unwrap_or(line.trim()))
}

impl SyntaxError {
    /// The bytes of the recipe's text that are wrong.
    pub fn span(&self, text: &str) -> Range<usize> {
        span_meant(text, self.row, &self.message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Recipe;

    #[test]
    fn every_step_reads_with_every_option_that_is_offered_for_it() {
        for step in STEPS {
            let arguments = step.arguments.replace("SOLID", "box").replace("X Y Z", "0 0 0").replace("x,y,z", "0,0,0");
            let line = format!("{} {} ", step.word, if arguments == "N" { "1" } else { &arguments });
            let choices = Typing::at_end_of(&line).choices;
            assert!(choices.contains(&"repeat=2"), "{line}");
            for option in choices {
                let text = format!("{line}{}", option.replace("swap=", "swap=a:b"));
                assert!(Recipe::parse(&text).is_ok(), "{text}");
            }
        }
    }

    #[test]
    fn a_paint_is_renamed_where_it_is_a_paint_and_nowhere_else() {
        let text = "use oak swap=oak:ash,elm:oak\ntint line 0,0,0 1,1,1 oak # oak\ncut box 0 0 0\nbox 0 0 0 oak seed=1";
        let renamed =
            "use oak swap=fir:ash,elm:fir\ntint line 0,0,0 1,1,1 fir # oak\ncut box 0 0 0\nbox 0 0 0 fir seed=1";
        assert_eq!(with_renamed(text, WordKind::Paint, &["oak"], "fir"), renamed);
    }

    #[test]
    fn a_mistake_is_narrowed_to_its_word() {
        for (text, wrong) in [("box 0 0 0 a\nbal 0 0 0 a", "bal"), ("box 0 9..x 0 a", "9..x"), ("box 0 0", "box 0 0")] {
            assert_eq!(&text[Recipe::parse(text).unwrap_err().span(text)], wrong);
        }
    }
}

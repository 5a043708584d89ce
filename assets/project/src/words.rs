//! Names and phrases that every part of the program should spell alike.

use std::fmt::Display;

/// "1 map", "2 maps".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few with commas between them, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// A colour as files write it.
pub fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The colour that `#rrggbb` stands for.
pub fn colour(word: &str) -> Option<[u8; 3]> {
    loftworks_art::Paint::of_colour(word).map(|paint| paint.mean_colour())
}

/// The first of `stem`, `stem_2`, `stem_3` and so on that is free.
pub fn free_name(stem: &str, mut is_taken: impl FnMut(&str) -> bool) -> String {
    let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Whether a name can hold this mark, and still be a file's name or a word in a recipe.
pub fn is_plain(mark: char) -> bool {
    mark.is_alphanumeric() || matches!(mark, '_' | '-')
}

/// Whether Windows takes a file of this name, with any extension, for a device.
pub fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    let port = stem.strip_suffix(|mark: char| mark.is_ascii_digit());
    matches!(port, Some("com" | "lpt")) || matches!(stem.as_str(), "con" | "prn" | "aux" | "nul")
}

/// The known word that is most like this one, if any is much like it.
pub fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    crate::spelling::Speller::new(known).nearest(word, None)
}

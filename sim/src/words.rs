//! Names as a player reads them.

/// A row's or a tile's name without its underscores, and without the theme or blend that was added to it.
#[doc(hidden)]
pub fn words(name: &str) -> String {
    name.split(['@', '~']).next().unwrap_or(name).replace('_', " ")
}

pub(crate) fn plural(noun: &str) -> String {
    match noun.strip_suffix("man") {
        Some(stem) => format!("{stem}men"),
        None if noun.ends_with('s') => noun.to_owned(),
        None => format!("{noun}s"),
    }
}

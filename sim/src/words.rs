//! Names as a player reads them.

/// A row's or a tile's name without its underscores, and without the theme or blend that was added to it.
#[doc(hidden)]
pub fn words(name: &str) -> String {
    name.split(['@', '~']).next().unwrap_or(name).replace('_', " ")
}

pub(crate) fn plural(noun: &str) -> String {
    match noun.strip_suffix("man") {
        Some(stem) if !noun.ends_with("human") && !noun.ends_with("shaman") => format!("{stem}men"),
        _ if noun.ends_with('s') => noun.to_owned(),
        _ => format!("{noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::plural;

    #[test]
    fn riflemen_are_men_and_humans_are_not() {
        assert_eq!(["rifleman", "human", "drone"].map(plural), ["riflemen", "humans", "drones"]);
    }
}

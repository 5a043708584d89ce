//! Content references: names that may be missing.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::Deserialize;

use crate::problem::{Fault, Spot, suggest};

/// The name of a `T`, saved as the name and looked up anew in each catalogue. So it outlives its
/// target, and recovers when the target returns.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(transparent, bound = "")]
pub(crate) struct ContentRef<T> {
    pub name: String,
    #[serde(skip)]
    kind: PhantomData<fn() -> T>,
}

impl<T> ContentRef<T> {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), kind: PhantomData }
    }
}

/// Everything of one kind in a project, by name, with where each is defined.
#[derive(Clone, Debug)]
pub(crate) struct Library<T> {
    pub kind: &'static str,
    entries: BTreeMap<String, (T, Spot)>,
    /// Earlier names, and what each is called now.
    aliases: BTreeMap<String, String>,
    /// Whether a file of this kind could not be read, in which case a missing name is no news.
    pub incomplete: bool,
}

impl<T> Library<T> {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, entries: BTreeMap::new(), aliases: BTreeMap::new(), incomplete: false }
    }

    pub fn add(&mut self, name: &str, value: T, spot: Spot, faults: &mut Vec<Fault>) {
        match self.entries.get(name) {
            Some((_, first)) => faults.push(
                spot.error(format!("the {} `{name}` is already defined in {}; rename one", self.kind, first.file)),
            ),
            None => drop(self.entries.insert(name.to_owned(), (value, spot))),
        }
    }

    pub fn add_aliases(&mut self, name: &str, earlier: &[String]) {
        self.aliases.extend(earlier.iter().map(|earlier| (earlier.clone(), name.to_owned())));
    }

    /// What a name stands for now.
    pub fn current_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.aliases.get(name).filter(|_| !self.entries.contains_key(name)).map_or(name, String::as_str)
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.entries.get(self.current_name(name)).map(|(value, _)| value)
    }

    pub fn spot(&self, name: &str) -> Option<&Spot> {
        self.entries.get(name).map(|(_, spot)| spot)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.entries.keys()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &T, &Spot)> {
        self.entries.iter().map(|(name, (value, spot))| (name, value, spot))
    }

    /// Follows a reference, and notes it if it leads nowhere.
    pub fn resolve(&self, reference: &ContentRef<T>, at: impl FnOnce() -> Spot, faults: &mut Vec<Fault>) -> Option<&T> {
        let found = self.get(&reference.name);
        if found.is_none() && !self.incomplete {
            let help = suggest(&reference.name, self.names().map(String::as_str));
            faults.push(at().error(format!("there is no {} `{}`; {help}", self.kind, reference.name)));
        }
        found
    }
}

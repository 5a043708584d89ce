//! Content references: names that may be missing.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::Deserialize;

use crate::problem::{Fault, Spot};
use crate::{Error, Kind};

/// The name of a `T`, saved as the name and looked up anew in each catalogue. So it outlives its
/// target, and recovers when the target returns.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(transparent, bound = "")]
pub(crate) struct ContentRef<T> {
    pub name: String,
    #[serde(skip)]
    kind: PhantomData<fn() -> T>,
}

/// Everything of one kind in a project, by name, with where each is defined.
#[derive(Clone, Debug)]
pub(crate) struct Library<T> {
    noun: &'static str,
    /// What an edit would call its entries, if it can mend references to them.
    kind: Option<Kind>,
    entries: BTreeMap<String, (T, Arc<Spot>)>,
    /// Earlier names, and what each is called now.
    aliases: BTreeMap<String, String>,
    /// Whether a file of this kind could not be read, in which case a missing name is no news.
    pub incomplete: bool,
}

impl<T> Library<T> {
    pub fn new(noun: &'static str, kind: Option<Kind>, incomplete: bool) -> Self {
        Self { noun, kind, entries: BTreeMap::new(), aliases: BTreeMap::new(), incomplete }
    }

    /// Returns whether the name was free.
    pub fn add(&mut self, name: &str, was: &[String], value: T, spot: &Arc<Spot>, faults: &mut Vec<Fault>) -> bool {
        match self.entries.entry(name.to_owned()) {
            Entry::Vacant(free) => free.insert((value, Arc::clone(spot))),
            Entry::Occupied(first) => {
                let (noun, file) = (self.noun, &first.get().1.file);
                faults.push(spot.error(format!("the {noun} `{name}` is already defined in {file}; rename one")));
                return false;
            }
        };
        self.aliases.extend(was.iter().map(|earlier| (earlier.clone(), name.to_owned())));
        true
    }

    /// An entry by its name or an earlier one, with its present name.
    pub fn find(&self, name: &str) -> Result<(&String, &T, &Spot), Error> {
        self.entry(name).ok_or_else(|| Error::unknown(self.noun, name, self.names()))
    }

    pub fn entry(&self, name: &str) -> Option<(&String, &T, &Spot)> {
        let found = self.entries.get_key_value(name).or_else(|| self.entries.get_key_value(self.aliases.get(name)?));
        found.map(|(name, (value, spot))| (name, value, &**spot))
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.entry(name).map(|(_, value, _)| value)
    }

    /// By its present name only.
    pub fn spot(&self, name: &str) -> Option<&Spot> {
        self.entries.get(name).map(|(_, spot)| &**spot)
    }

    /// The earlier names that still lead to an entry.
    pub fn aliases<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a String> {
        let leads_here = move |(old, new): &(&String, &String)| *new == name && !self.entries.contains_key(*old);
        self.aliases.iter().filter(leads_here).map(|(old, _)| old)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> + Clone {
        self.entries.keys()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &T, &Spot)> {
        self.entries.iter().map(|(name, (value, spot))| (name, value, &**spot))
    }

    /// Follows a reference, and notes it if it leads nowhere.
    pub fn resolve(&self, name: &str, at: impl FnOnce() -> Spot, faults: &mut Vec<Fault>) -> Option<&T> {
        let found = self.get(name);
        if found.is_none() && !self.incomplete {
            faults.push(at().error(format!("there is no {} `{name}`", self.noun)).suggesting(
                self.kind,
                name,
                self.names(),
            ));
        }
        found
    }
}

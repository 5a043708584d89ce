//! Everything that a project defines, by name.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::derived::Derived;
use crate::document::{Definition, NameTable};
use crate::problem::RawProblem;
use crate::project::Sources;
use crate::{Error, Kind, LevelHeight};

/// The definitions of one table.
#[derive(Clone, Debug, Default)]
struct Names {
    present: BTreeMap<String, Arc<Definition>>,
    /// Earlier names, and what each is called now.
    earlier: BTreeMap<String, String>,
}

static NO_NAMES: Names = Names { present: BTreeMap::new(), earlier: BTreeMap::new() };

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    tables: BTreeMap<NameTable, Arc<Names>>,
    /// The prefabs that have each tag.
    tagged: Arc<BTreeMap<String, BTreeSet<String>>>,
    /// Names and ids that are used twice.
    pub clashes: Vec<RawProblem>,
    pub level_height: LevelHeight,
}

impl Index {
    /// Of two definitions with one name, the first in the order of the files counts.
    pub fn new(sources: &Sources) -> Self {
        let mut tables: BTreeMap<NameTable, Names> = BTreeMap::new();
        let mut clashes = Vec::new();
        let mut rows = Vec::new();
        let mut tagged: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for source in sources.values() {
            let mut definitions: Vec<&Arc<Definition>> = source.definitions().collect();
            definitions.sort_by(|one, other| one.name.cmp(&other.name));
            for definition in definitions {
                let names = tables.entry(definition.table()).or_default();
                if let Some(first) = names.present.get(&definition.name) {
                    clashes.push(defined_twice(definition.table(), first, definition));
                    continue;
                }
                names.present.insert(definition.name.clone(), Arc::clone(definition));
                for earlier in definition.earlier_names() {
                    names.earlier.insert(earlier.clone(), definition.name.clone());
                }
                for tag in definition.prefab_tags() {
                    tagged.entry(tag.clone()).or_default().insert(definition.name.clone());
                }
                if let Some(id) = definition.id() {
                    rows.push((id, definition));
                }
            }
        }
        clashes.extend(shared_ids(&rows));
        Self {
            tables: tables.into_iter().map(|(table, names)| (table, Arc::new(names))).collect(),
            tagged: Arc::new(tagged),
            clashes,
            level_height: LevelHeight::USUAL,
        }
    }

    /// Puts a definition in the place of its last version. Returns false, and does nothing, if more than its
    /// contents have changed.
    pub fn replace(&mut self, old: &Arc<Definition>, new: &Arc<Definition>) -> bool {
        let is_same_entry = old.full_name() == new.full_name()
            && old.file == new.file
            && old.earlier_names() == new.earlier_names()
            && old.id() == new.id()
            && old.prefab_tags() == new.prefab_tags()
            && self.exact(old.table(), &old.name).is_some_and(|known| Arc::ptr_eq(known, old));
        if is_same_entry && let Some(names) = self.tables.get_mut(&old.table()) {
            Arc::make_mut(names).present.insert(new.name.clone(), Arc::clone(new));
        }
        is_same_entry
    }

    /// The same with the derived tiles and shapes, which `unchanged` has already if it is given.
    pub(super) fn with_derived(&self, derived: &Derived, unchanged: Option<&Self>) -> Self {
        let mut index = self.clone();
        index.clashes.extend(derived.clashes.iter().cloned());
        for (kind, definitions) in [(Kind::Tile, &derived.tiles), (Kind::Shape, &derived.shapes)] {
            if let Some(names) = unchanged.and_then(|unchanged| unchanged.tables.get(&kind.into())) {
                index.tables.insert(kind.into(), Arc::clone(names));
            } else if !definitions.is_empty() {
                let names = Arc::make_mut(index.tables.entry(kind.into()).or_default());
                for (name, definition) in definitions {
                    names.present.insert(name.clone(), Arc::clone(definition));
                    for earlier in definition.earlier_names() {
                        names.earlier.entry(earlier.clone()).or_insert_with(|| name.clone());
                    }
                }
            }
        }
        index
    }

    fn table(&self, table: NameTable) -> &Names {
        self.tables.get(&table).map_or(&NO_NAMES, |names| names)
    }

    /// By its present name only.
    pub fn exact(&self, table: impl Into<NameTable>, name: &str) -> Option<&Arc<Definition>> {
        self.table(table.into()).present.get(name)
    }

    /// By its present name or an earlier one.
    pub fn get(&self, table: impl Into<NameTable>, name: &str) -> Option<&Arc<Definition>> {
        let table = table.into();
        if table == NameTable::Recipes {
            let has_art = |tile: &&Arc<Definition>| tile.recipe().is_some();
            let tiles = self.table(Kind::Tile.into());
            let renamed = || tiles.present.get(tiles.earlier.get(name)?).filter(has_art);
            return self.exact(Kind::Model, name).or_else(|| tiles.present.get(name).filter(has_art)).or_else(renamed);
        }
        let names = self.table(table);
        names.present.get(name).or_else(|| names.present.get(names.earlier.get(name)?))
    }

    /// The names of the prefabs that have a tag.
    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = &String> + use<'_> {
        self.tagged.get(tag).into_iter().flatten()
    }

    /// As [`Index::get`], with an error that suggests another name.
    pub fn find(&self, kind: Kind, name: &str) -> Result<&Arc<Definition>, Error> {
        self.get(kind, name).ok_or_else(|| Error::unknown(kind.noun(), name, self.names(kind)))
    }

    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &String> + Clone {
        self.table(kind.into()).present.keys()
    }

    pub fn all(&self, table: impl Into<NameTable>) -> impl Iterator<Item = &Arc<Definition>> {
        self.table(table.into()).present.values()
    }

    /// The names that a reference into a table may have meant, in order.
    pub fn choices(&self, table: NameTable) -> Vec<&str> {
        if table != NameTable::Recipes {
            return self.table(table).present.keys().map(String::as_str).collect();
        }
        let drawn = self.all(Kind::Model).chain(self.all(Kind::Tile)).filter(|one| one.recipe().is_some());
        let mut names: Vec<&str> = drawn.map(|one| one.name.as_str()).collect();
        names.sort_unstable();
        names
    }

    /// The earlier names that still lead to an entry.
    pub fn aliases<'a>(&'a self, kind: Kind, name: &'a str) -> impl Iterator<Item = &'a String> {
        let names = self.table(kind.into());
        let leads_here = move |(old, new): &(&String, &String)| *new == name && !names.present.contains_key(*old);
        names.earlier.iter().filter(leads_here).map(|(old, _)| old)
    }
}

pub(super) fn defined_twice(table: NameTable, first: &Definition, second: &Definition) -> RawProblem {
    second.path().error(format!(
        "the {} `{}` is already defined in {}; rename one",
        table.noun(),
        first.name,
        first.file
    ))
}

fn shared_ids(rows: &[(u16, &Arc<Definition>)]) -> Vec<RawProblem> {
    let mut highest: BTreeMap<NameTable, i64> = BTreeMap::new();
    for (id, row) in rows {
        let highest = highest.entry(row.table()).or_default();
        *highest = i64::from(*id).max(*highest);
    }
    let mut holders = BTreeMap::new();
    let mut problems = Vec::new();
    for (id, row) in rows {
        let Some(other) = holders.insert((row.table(), id), &row.name) else { continue };
        let noun = row.table().noun();
        let message = format!("the {noun} `{other}` already has id {id}; give this one a number of its own");
        let free = highest.entry(row.table()).or_default();
        *free += 1;
        problems
            .push(row.path().key("id").error(message).with_value(&format!("Give it id {free}"), Some((*free).into())));
    }
    problems
}

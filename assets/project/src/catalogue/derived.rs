//! The tiles that are not all written down: families' members, and tiles that are `like` another.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use loftworks_art::Recipe;

use super::index::Index;
use crate::document::{Body, Definition, Derivation, TileEntry};
use crate::family::standard_shape;
use crate::problem::RawProblem;
use crate::{Kind, Table, Value};

/// The most tiles in a row that may each be like the next.
pub(super) const MAX_LIKES: usize = 16;
/// What is a tile's own, and not passed on to those that are like it.
const UNSHARED_KEYS: [&str; 4] = ["was", "like", "without", "variants"];

#[derive(Debug, Default)]
pub(super) struct Derived {
    pub tiles: BTreeMap<String, Arc<Definition>>,
    /// The standard shapes that members have and the project has not.
    pub shapes: BTreeMap<String, Arc<Definition>>,
    /// Names that two families give.
    pub clashes: Vec<RawProblem>,
}

type Member<'a> = (&'a Arc<Definition>, &'static str);

/// What is said of one tile, by its family and by its own entry.
#[derive(Clone, Copy)]
struct Statement<'a> {
    member: Option<Member<'a>>,
    written: Option<&'a Arc<Definition>>,
}

impl<'a> Statement<'a> {
    fn like(self) -> Option<&'a String> {
        let entry = self.written.and_then(|written| written.tile());
        if let Some(entry) = entry.filter(|entry| entry.like.is_some() || entry.without.iter().any(|key| key == "like"))
        {
            return entry.like.as_ref();
        }
        let (family, role) = self.member?;
        family.family()?.like(role)
    }

    fn serials(self) -> impl Iterator<Item = u64> {
        self.member.map(|(family, _)| family).into_iter().chain(self.written).map(|definition| definition.serial)
    }

    fn family_keys(self) -> Option<Table> {
        let (family, role) = self.member?;
        Some(family.family()?.keys(role))
    }

    fn written_keys(self) -> Option<Table> {
        self.written?.value()?.as_table().cloned()
    }
}

/// Lays some keys over others, and takes away those that they are `without`.
fn lay_over(keys: &mut Table, over: Option<Table>) {
    let Some(mut over) = over else { return };
    for key in over.remove("without").as_ref().and_then(Value::as_array).into_iter().flatten() {
        keys.remove(key.as_str().unwrap_or_default());
    }
    // Either would hide the other.
    if over.contains_key("art") || over.contains_key("sprite") {
        keys.remove("art");
        keys.remove("sprite");
    }
    keys.extend(over);
}

struct Deriver<'a> {
    written: &'a Index,
    members: HashMap<&'a str, Member<'a>>,
    /// By the names that they had under their families' earlier names.
    earlier_members: HashMap<String, &'a str>,
}

impl<'a> Deriver<'a> {
    /// A tile that states its own slot stands alone, even in a member's place.
    fn statement(&self, name: &str) -> Option<Statement<'a>> {
        let written = self.written.exact(Kind::Tile, name);
        let stands_alone = written.and_then(|written| written.tile()).is_some_and(|entry| entry.slot.is_some());
        let member = self.members.get(name).copied().filter(|_| !stands_alone);
        if member.is_some() || written.is_some() { Some(Statement { member, written }) } else { None }
    }

    fn statement_by_any_name(&self, name: &str) -> Option<Statement<'a>> {
        let renamed = || self.written.get(Kind::Tile, name).map(|tile| tile.name.as_str());
        self.statement(name).or_else(|| self.statement(renamed().or_else(|| self.earlier_members.get(name).copied())?))
    }

    /// None for a tile that is all written down. The earlier one is kept if nothing that it comes from has changed.
    fn tile(&self, name: &str, earlier: Option<&Arc<Definition>>) -> Option<Arc<Definition>> {
        let own = self.statement(name).filter(|own| own.member.is_some() || own.like().is_some())?;
        let like = |statement: &Statement<'a>| self.statement_by_any_name(statement.like()?);
        let mut chain: Vec<Statement<'a>> = std::iter::successors(Some(own), like).take(MAX_LIKES + 2).collect();
        let inputs: Vec<u64> = chain.iter().flat_map(|statement| statement.serials()).collect();
        if let Some(earlier) = earlier.filter(|one| one.derivation.as_ref().is_some_and(|one| one.inputs == inputs)) {
            return Some(Arc::clone(earlier));
        }
        let has_loop = chain.len() > MAX_LIKES + 1;
        if has_loop {
            chain.truncate(1);
        }
        let mut base = Table::new();
        for statement in chain[1..].iter().rev() {
            lay_over(&mut base, statement.family_keys());
            lay_over(&mut base, statement.written_keys());
            base.retain(|key, _| !UNSHARED_KEYS.contains(&key));
        }
        lay_over(&mut base, own.family_keys());
        let mut keys = base.clone();
        lay_over(&mut keys, own.written_keys());
        let (entry, recipe) = read(&keys, &chain)?;
        let member = own.member.map(|(family, role)| (Arc::clone(family), role));
        let derivation =
            Derivation { value: keys.into(), base, written: own.written.cloned(), member, inputs, has_loop };
        let home = own.written.or(own.member.map(|(family, _)| family))?;
        Some(Definition::derived(name, home, Body::Tile(Box::new(entry), recipe), derivation))
    }
}

/// Each key has been read before, in the entry that it comes from.
fn read(keys: &Table, chain: &[Statement<'_>]) -> Option<(TileEntry, Option<Recipe>)> {
    let mut entry: TileEntry = keys.clone().try_into().ok()?;
    if let Some((family, role)) = chain[0].member {
        entry.was.extend(family.family()?.earlier_names(role));
    }
    if let Some(family) = chain.iter().find_map(|statement| statement.member?.0.family()) {
        entry.art = entry.art.map(|art| family.filled(&art));
    }
    let recipe = entry.art.as_deref().and_then(|art| Recipe::parse(art).ok());
    Some((entry, recipe))
}

fn shape(name: &str, family: &Definition, earlier: &Derived) -> Option<Arc<Definition>> {
    if let Some(earlier) = earlier.shapes.get(name).filter(|earlier| earlier.file == family.file) {
        return Some(Arc::clone(earlier));
    }
    let shape = standard_shape(name)?;
    let value = Table::from_iter([("voxels".into(), shape.to_grid().into())]).into();
    let derivation =
        Derivation { value, base: Table::new(), written: None, member: None, inputs: vec![], has_loop: false };
    Some(Definition::derived(name, family, Body::Shape(shape), derivation))
}

impl Derived {
    pub fn new(written: &Index, earlier: &Self) -> Self {
        let mut derived = Self::default();
        let mut deriver = Deriver { written, members: HashMap::new(), earlier_members: HashMap::new() };
        for definition in written.all(Kind::Family) {
            let Some(family) = definition.family() else { continue };
            let mut clash = None;
            for (role, name) in family.members() {
                let (first, own_role) = *deriver.members.entry(name).or_insert((definition, role));
                if !Arc::ptr_eq(first, definition) || own_role != role {
                    clash = Some(format!(
                        "the {role} would be `{name}`, which is the {own_role} of the family `{}`; rename one",
                        first.name
                    ));
                }
                deriver.earlier_members.extend(family.earlier_names(role).into_iter().map(|old| (old, name.as_str())));
            }
            derived.clashes.extend(clash.map(|message| definition.path().error(message)));
        }
        let is_like = |tile: &&Arc<Definition>| tile.tile().is_some_and(|entry| entry.like.is_some());
        let likes = written.all(Kind::Tile).filter(is_like).map(|tile| tile.name.as_str());
        for name in likes.filter(|name| !deriver.members.contains_key(name)).chain(deriver.members.keys().copied()) {
            derived.tiles.extend(deriver.tile(name, earlier.tiles.get(name)).map(|tile| (name.to_owned(), tile)));
        }
        for family in written.all(Kind::Family) {
            let members = family.family().into_iter().flat_map(|family| family.members());
            for (_, name) in members {
                let tile = derived.tiles.get(name).or_else(|| written.exact(Kind::Tile, name));
                let Some(TileEntry { shape: name, .. }) = tile.and_then(|tile| tile.tile()) else { continue };
                if written.exact(Kind::Shape, name).is_none() && !derived.shapes.contains_key(name) {
                    derived.shapes.extend(shape(name, family, earlier).map(|shape| (name.clone(), shape)));
                }
            }
        }
        derived
    }

    /// The tiles and shapes that only one of two has, or that differ.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Arc<Definition>> {
        let pairs = [(&self.tiles, &other.tiles), (&self.shapes, &other.shapes)];
        let only_in = |these: &'a BTreeMap<String, Arc<Definition>>, those: &'a BTreeMap<String, Arc<Definition>>| {
            these.values().filter(move |own| those.get(&own.name).is_none_or(|other| !Arc::ptr_eq(own, other)))
        };
        pairs.into_iter().flat_map(move |(new, old)| only_in(new, old).chain(only_in(old, new)))
    }
}

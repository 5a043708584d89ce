//! Which entries the library lists, and in what groups.

use std::collections::{BTreeMap, HashMap};

use loftworks_assets::{Catalogue, Kind, Subject};
use loftworks_voxel::Slot;

use super::marks::Marks;
use crate::theme;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Shelf {
    #[default]
    All,
    Floors,
    Walls,
    Objects,
    Prefabs,
    Favourites,
    Recent,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Grouping {
    /// A tile that is in none goes by its sheet.
    #[default]
    Family,
    Sheet,
    Tag,
    Name,
}

impl Grouping {
    pub const ALL: [(Self, &str); 4] =
        [(Self::Family, "By family"), (Self::Sheet, "By sheet"), (Self::Tag, "By tag"), (Self::Name, "By name")];
}

#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    pub search: String,
    pub tag: Option<String>,
    pub shelf: Shelf,
    pub grouping: Grouping,
    /// Whether fragments of prefabs and damaged stages are listed.
    pub shows_pieces: bool,
}

/// Entries under a title, which is empty if they are all that there is.
pub type Group = (String, Vec<Subject>);

fn tags<'a>(catalogue: &'a Catalogue, subject: &Subject) -> &'a [String] {
    match subject.kind {
        Kind::Tile => catalogue.tags(&subject.name),
        _ => catalogue.drawn(subject).map_or(&[], |prefab| &prefab.tags),
    }
}

/// The sheet's name or, for one of many pictures, their folder's.
fn sheet<'a>(catalogue: &'a Catalogue, tile: &str) -> Option<&'a str> {
    let file = catalogue.sheet_of(tile)?.strip_prefix("art/")?;
    file.rsplit_once('/').or(file.rsplit_once('.')).map(|(name, _)| name)
}

impl Filter {
    fn fits(&self, catalogue: &Catalogue, subject: &Subject) -> bool {
        let slot = || catalogue.tile(&subject.name).ok().filter(|_| subject.kind == Kind::Tile).map(|tile| tile.slot);
        let is_on_shelf = match self.shelf {
            Shelf::Floors => slot() == Some(Slot::Floor),
            Shelf::Walls => slot().is_some_and(|slot| slot.side().is_some()),
            Shelf::Objects => slot() == Some(Slot::Object),
            Shelf::Prefabs => subject.kind == Kind::Prefab,
            Shelf::All | Shelf::Favourites | Shelf::Recent => true,
        };
        let words = || format!("{} {}", subject.name, tags(catalogue, subject).join(" "));
        is_on_shelf
            && self.tag.as_ref().is_none_or(|tag| tags(catalogue, subject).contains(tag))
            && (self.search.is_empty() || theme::matches(&self.search, &words()))
    }

    /// `kind` is tiles for tiles and prefabs together.
    pub fn groups(&self, catalogue: &Catalogue, kind: Kind, marks: &Marks) -> Vec<Group> {
        if kind != Kind::Tile {
            let names = catalogue.names(kind).filter(|name| theme::matches(&self.search, name));
            return vec![(String::new(), names.map(|name| kind.named(name)).collect())];
        }
        if let Shelf::Favourites | Shelf::Recent = self.shelf {
            let names = if self.shelf == Shelf::Recent { &marks.recent } else { &marks.favourites };
            let present = |name: &String| {
                [Kind::Tile, Kind::Prefab]
                    .into_iter()
                    .find_map(|kind| Some(kind.named(catalogue.current_name(kind, name).ok()?)))
            };
            return vec![(
                String::new(),
                names.iter().filter_map(present).filter(|one| self.fits(catalogue, one)).collect(),
            )];
        }
        let is_wanted =
            |&(name, is_piece): &(&String, bool)| !is_piece || self.shows_pieces || name == self.search.trim();
        let tiles = catalogue.tiles_and_pieces().filter(is_wanted).map(|(name, _)| Kind::Tile.named(name));
        let prefabs = catalogue.names(Kind::Prefab).map(|name| Kind::Prefab.named(name));
        self.grouped(catalogue, tiles.chain(prefabs).filter(|subject| self.fits(catalogue, subject)))
    }

    fn grouped(&self, catalogue: &Catalogue, subjects: impl Iterator<Item = Subject>) -> Vec<Group> {
        let families: HashMap<&String, &String> = catalogue.tiles_in_families().collect();
        let mut groups: BTreeMap<&str, Vec<Subject>> = BTreeMap::new();
        let mut others = Vec::new();
        let mut prefabs = Vec::new();
        for subject in subjects {
            let title = match self.grouping {
                Grouping::Family => families
                    .get(&subject.name)
                    .map(|family| family.as_str())
                    .or_else(|| sheet(catalogue, &subject.name)),
                Grouping::Sheet => sheet(catalogue, &subject.name),
                Grouping::Tag => tags(catalogue, &subject).last().map(String::as_str),
                Grouping::Name => None,
            };
            match title {
                Some(title) => groups.entry(title).or_default().push(subject),
                None if subject.kind == Kind::Prefab && self.grouping != Grouping::Name => prefabs.push(subject),
                None => others.push(subject),
            }
        }
        others.sort_by(|one, other| one.name.cmp(&other.name));
        let mut groups: Vec<Group> = groups.into_iter().map(|(title, subjects)| (title.to_owned(), subjects)).collect();
        if self.grouping == Grouping::Family {
            for (family, subjects) in &mut groups {
                let members = catalogue.members(family);
                subjects.sort_by_cached_key(|subject| members.iter().position(|(_, name)| **name == subject.name));
            }
        }
        groups.extend([("Other tiles".to_owned(), others), ("Prefabs".to_owned(), prefabs)]);
        groups.retain(|(_, subjects)| !subjects.is_empty());
        if let [(title, _)] = &mut groups[..]
            && matches!(title.as_str(), "Other tiles" | "Prefabs")
        {
            title.clear();
        }
        groups
    }
}

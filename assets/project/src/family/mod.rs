//! Families: all the tiles that one material gives, which follow it when it changes.

mod starters;
mod templates;

use std::collections::{BTreeMap, BTreeSet};

use loftworks_art::{WordKind, recipe_words};
use loftworks_mapgen::RoofForm;

pub use self::starters::{NewFamily, Starter, Surface};
use self::templates::Template;
pub use self::templates::{TileSet, standard_shape};
pub(crate) use self::templates::{role_slot, roles};
use crate::Input::{self, Choice, Keyed, List, Name, Number, Word};
use crate::schema::declare_fields;
use crate::schema::inputs::{EARLIER_NAMES, TILE};
use crate::{Kind, Table, Value, Vocabulary};

const PAINT: Input = Word(Vocabulary::Paint);
const ROLE: Input = Word(Vocabulary::Role);
const USUAL_HEALTH: u32 = 80;
const BUILT: &str = "Walls, floors and roofs";
const STYLE: &str = "As a style of building";
const GROUND: &str = "Ground";
const MEMBERS: &str = "Members";

declare_fields! {
    struct FamilyEntry {
        was: Vec<String> = usual(EARLIER_NAMES);
        /// What all its tiles are made of
        paint: Option<String> = optional("none: it only gathers tiles", PAINT);
        /// The sets of tiles that it gives
        makes: Vec<TileSet> = usual(List(&Choice(&TileSet::NAMES)));
        /// That of its wall; the other members' are in proportion
        health: Option<u32> = usual(Number(1, 50_000, USUAL_HEALTH as i64));
        /// Scales each type of damage
        material: Option<String> = optional("none", Name(Kind::Material));
        /// Words to find its tiles by
        tags: Vec<String> = usual(List(&Word(Vocabulary::TileTag)));

        /// Frames, sills and the edges of roofs
        trim: Option<String> = optional("off-white", PAINT).under(BUILT);
        /// Doors and hatches
        door: Option<String> = optional("brown", PAINT).under(BUILT);
        /// Beside each window
        shutters: Option<String> = optional("none", PAINT).under(BUILT);
        /// The inner face of walls
        inside: Option<String> = optional("the same", PAINT).under(BUILT);
        /// A band along the foot of walls
        plinth: Option<String> = optional("none", PAINT).under(BUILT);
        /// A timber frame round each wall
        posts: Option<String> = optional("none", PAINT).under(BUILT);
        /// Floors, stairs and ladders
        floor: Option<String> = optional("the same", PAINT).under(BUILT);
        /// The ridges and hips of roofs
        ridge: Option<String> = optional("the same", PAINT).under(BUILT);
        /// The family that its buildings take their floors and stairs from
        flooring: Option<String> = optional("its own", Name(Kind::Family)).under(STYLE);
        /// The family that they take their roofs from
        roofing: Option<String> = optional("its own", Name(Kind::Family)).under(STYLE);
        /// The roof that a building gets with this style
        roof: Option<RoofForm> = optional("as it is", Choice(&RoofForm::NAMES)).under(STYLE);
        /// The cells of wall for each window; 0 for none
        window_every: Option<u8> = optional("2", Number(0, 16, 2)).under(STYLE);
        /// The ground that its edges and corners give way to
        beside: Option<String> = optional("bare soil", TILE).under(GROUND);
        /// Blades that grow on it
        growth: Option<String> = optional("none", PAINT).under(GROUND);
        /// What lies just under it
        soil: Option<String> = optional("brown", PAINT).under(GROUND);
        /// Its cliffs
        rock: Option<String> = optional("grey", PAINT).under(GROUND);
        /// The roles that it leaves out, with all that are made from them
        omit: Vec<String> = usual(List(&ROLE)).under(MEMBERS);
        /// The tile in each role, where that is not named after the family
        names: BTreeMap<String, String> = usual(Keyed(&ROLE, &TILE)).under(MEMBERS);
    }
}

impl FamilyEntry {
    /// Each key that names a paint, with what it has.
    pub fn paints(&self) -> [(&'static str, Option<&String>); 12] {
        [
            ("paint", self.paint.as_ref()),
            ("trim", self.trim.as_ref()),
            ("door", self.door.as_ref()),
            ("shutters", self.shutters.as_ref()),
            ("inside", self.inside.as_ref()),
            ("plinth", self.plinth.as_ref()),
            ("posts", self.posts.as_ref()),
            ("floor", self.floor.as_ref()),
            ("ridge", self.ridge.as_ref()),
            ("growth", self.growth.as_ref()),
            ("soil", self.soil.as_ref()),
            ("rock", self.rock.as_ref()),
        ]
    }

    /// None for one that has no paint, so that its step is left out.
    fn paint_for<'a>(&'a self, key: &'a str, written: &'a str) -> Option<&'a str> {
        let Some((_, own)) = self.paints().into_iter().find(|(own, _)| *own == key) else { return Some(written) };
        let usual = match key {
            "trim" => Some("#ece5d2"),
            "door" => Some("#74503a"),
            "soil" => Some("#5c4532"),
            "rock" => Some("#9c9583"),
            "floor" | "ridge" => self.paint.as_deref(),
            _ => None,
        };
        own.map(String::as_str).or(usual)
    }
}

/// A family with its members worked out.
#[derive(Debug)]
pub(crate) struct Family {
    pub entry: FamilyEntry,
    name: String,
    /// The tile in each role.
    pub tiles: BTreeMap<String, String>,
    /// The roles that it makes a tile for, in order.
    made: Vec<&'static Template>,
    omitted: Vec<&'static Template>,
}

/// The name of a member that has not been given another.
pub(crate) fn member_name(family: &str, role: &str) -> String {
    match role.strip_prefix("ground") {
        Some(rest) if rest != "_floor" && !rest.starts_with("_floor_") => format!("{family}{rest}"),
        _ => format!("{family}_{role}"),
    }
}

impl Template {
    /// The roles that it is like or is drawn from.
    fn needs(&self) -> impl Iterator<Item = &str> {
        let art = self.keys.get("art").and_then(Value::as_str).unwrap_or_default();
        let used = art.lines().filter_map(|line| line.strip_prefix("use ")?.split(' ').next());
        used.chain(self.keys.get("like").and_then(Value::as_str)).filter_map(|word| word.strip_prefix('$'))
    }
}

impl Family {
    pub fn new(name: &str, entry: FamilyEntry) -> Self {
        let mut family =
            Self { name: name.to_owned(), tiles: entry.names.clone(), entry, made: vec![], omitted: vec![] };
        if family.entry.paint.is_none() {
            return family;
        }
        let mut seen = BTreeSet::new();
        let mut lacking: BTreeSet<&str> = family.entry.omit.iter().map(String::as_str).collect();

        for template in family.entry.makes.iter().flat_map(|set| set.templates()) {
            if !seen.insert(&template.role) {
                continue;
            }
            if lacking.contains(&*template.role) || template.needs().any(|role| lacking.contains(role)) {
                lacking.insert(&template.role);
                family.omitted.push(template);
            } else {
                family.tiles.entry(template.role.clone()).or_insert_with(|| member_name(name, &template.role));
                family.made.push(template);
            }
        }
        family
    }

    /// The roles that it makes a tile for, in order, each with that tile's name.
    pub fn members(&self) -> impl Iterator<Item = (&'static str, &String)> {
        self.made.iter().map(|template| (template.role.as_str(), &self.tiles[&template.role]))
    }

    /// What a member was called while the family had other names.
    pub fn earlier_names(&self, role: &str) -> Vec<String> {
        if self.entry.names.contains_key(role) {
            return Vec::new();
        }
        self.entry.was.iter().filter(|old| **old != self.name).map(|old| member_name(old, role)).collect()
    }

    fn template(&self, role: &str) -> Option<&'static Template> {
        self.made.iter().copied().find(|template| template.role == role)
    }

    /// The member that one is like.
    pub fn like(&self, role: &str) -> Option<&String> {
        self.tiles.get(self.template(role)?.keys.get("like")?.as_str()?.strip_prefix('$')?)
    }

    /// A chain of destruction passes over the stages that are left out.
    fn link(&self, key: &str, link: &Value) -> Option<Value> {
        let role = link.as_str()?.strip_prefix('$')?;
        if let Some(name) = self.tiles.get(role) {
            return Some(name.as_str().into());
        }
        let omitted = self.omitted.iter().find(|template| template.role == role && key == "destroyed")?;
        self.link(key, omitted.keys.get(key)?)
    }

    /// The keys that it gives a member.
    pub fn keys(&self, role: &str) -> Table {
        let Some(template) = self.template(role) else { return Table::new() };
        let mut keys = template.keys.clone();
        for key in ["like", "destroyed", "rubble", "opens"] {
            let Some(link) = keys.remove(key) else { continue };
            if let Some(name) = self.link(key, &link) {
                keys.insert(key.into(), name);
            } else if let Value::Array(without) = keys.entry("without").or_insert(Value::Array(Vec::new())) {
                without.push(key.into());
            }
        }
        if let Some(Value::Array(variants)) = keys.get_mut("variants") {
            *variants = variants.iter().filter_map(|variant| self.link("variants", variant)).collect();
        }
        if let Some(Value::Integer(health)) = keys.get_mut("health") {
            *health = (*health * i64::from(self.entry.health.unwrap_or(USUAL_HEALTH)) / 100).clamp(1, u32::MAX.into());
        }
        if !keys.contains_key("like") {
            keys.extend(self.entry.material.as_deref().map(|material| ("material".into(), material.into())));
            if !self.entry.tags.is_empty() {
                keys.insert("tags".into(), self.entry.tags.clone().into());
            }
        }
        keys
    }

    /// A member's recipe with each `$word` as the paint or the tile that it stands for. No line moves.
    pub fn filled(&self, recipe: &str) -> String {
        recipe.split_inclusive('\n').map(|line| self.filled_line(line).unwrap_or_else(|| "\n".into())).collect()
    }

    fn filled_line(&self, line: &str) -> Option<String> {
        let mut filled = line.to_owned();
        for (span, kind) in recipe_words(line).into_iter().rev() {
            let word = &line[span.clone()];
            let Some(key) = word.strip_prefix('$') else { continue };
            let name = match kind {
                WordKind::Paint => self.entry.paint_for(key, word)?,
                WordKind::Model if key == "beside" => self.entry.beside.as_ref()?,
                WordKind::Model => self.tiles.get(key).map_or(word, String::as_str),
                _ => word,
            };
            filled.replace_range(span, name);
        }
        Some(filled)
    }
}

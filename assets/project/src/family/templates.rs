//! The members that each set gives. Seeds depend on their rules, so those never change once released.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use loftworks_voxel::Shape;
use serde::Deserialize;

use crate::{Table, Value};

/// Some of what a family can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the product's own words")]
pub enum TileSet {
    Walls,
    Floors,
    Roofs,
    Ground,
    Water,
    Hedges,
    Fences,
    Barriers,
}

impl TileSet {
    /// As files spell them.
    pub const NAMES: [&str; 8] = ["walls", "floors", "roofs", "ground", "water", "hedges", "fences", "barriers"];
    /// In the same order.
    pub const ALL: [Self; 8] =
        [Self::Walls, Self::Floors, Self::Roofs, Self::Ground, Self::Water, Self::Hedges, Self::Fences, Self::Barriers];

    /// As files spell it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Whether it is painted as an area.
    pub fn is_terrain(self) -> bool {
        matches!(self, Self::Ground | Self::Water)
    }

    /// Whether it is drawn as a line.
    pub fn is_line(self) -> bool {
        matches!(self, Self::Hedges | Self::Fences | Self::Barriers)
    }

    pub(super) fn templates(self) -> impl Iterator<Item = &'static Template> {
        let shared = if self.is_terrain() { "fringes" } else { "heaps" };
        let joins = if self.is_line() { &TEMPLATES["joins"][..] } else { &[] };
        TEMPLATES[self.name()].iter().chain(joins).chain(&TEMPLATES[shared])
    }
}

/// A tile's keys, in which `$role` stands for another member, and `health` is a percentage of the family's.
#[derive(Debug)]
pub(super) struct Template {
    pub role: String,
    pub keys: Table,
}

static TEMPLATES: LazyLock<BTreeMap<String, Vec<Template>>> = LazyLock::new(|| {
    let files = [
        include_str!("walls.toml"),
        include_str!("floors.toml"),
        include_str!("roofs.toml"),
        include_str!("ground.toml"),
        include_str!("lines.toml"),
    ];
    let sets: BTreeMap<String, Vec<Table>> = toml::from_str(&files.concat()).expect("the templates are tested");
    let mut templates = BTreeMap::new();
    for (set, rows) in sets {
        let mut members = Vec::new();
        for keys in rows {
            add_with_stages(&mut members, keys);
        }
        templates.insert(set, members);
    }
    templates
});

const SHAPES: &str = include_str!("shapes.toml");
const HOLED: &str = "_holed";
/// The middle four columns.
const HOLE: Shape = Shape::from_bits(0x0660_0660_0660_0660);

/// What a template has for a key, or else what it is like has.
fn inherited<'a>(earlier: &'a [Template], keys: &'a Table, key: &str) -> Option<&'a Value> {
    if keys.get("without").and_then(Value::as_array).is_some_and(|without| without.contains(&key.into())) {
        return None;
    }
    let like = || {
        let role = keys.get("like")?.as_str()?.strip_prefix('$')?;
        earlier.iter().find(|other| other.role == role)
    };
    keys.get(key).or_else(|| inherited(earlier, &like()?.keys, key))
}

/// `stages` lists the kinds of wear that come between a member and what it is destroyed into.
fn add_with_stages(members: &mut Vec<Template>, mut keys: Table) {
    let role = keys.remove("role").and_then(|role| Some(role.as_str()?.to_owned())).unwrap_or_default();
    let stages: Vec<String> = keys.remove("stages").and_then(|stages| stages.try_into().ok()).unwrap_or_default();
    let mut next = inherited(members, &keys, "destroyed").cloned();
    let own_stage = |next: &Value| next.as_str().is_some_and(|name| STAGES.iter().any(|stage| name.ends_with(stage)));
    // What it is like has stages of its own, which it must not pass through.
    while !stages.is_empty() && !keys.contains_key("destroyed") && next.as_ref().is_some_and(own_stage) {
        let stage = members.iter().find(|other| next == Some(format!("${}", other.role).into()));
        next = stage.and_then(|stage| stage.keys.get("destroyed")).cloned();
    }
    let health = inherited(members, &keys, "health").and_then(Value::as_integer).unwrap_or(100);
    let shape = inherited(members, &keys, "shape").and_then(Value::as_str).unwrap_or_default().to_owned();
    let mut worn = Vec::new();
    for wear in stages.iter().rev() {
        let mut stage =
            Table::from_iter([("like".into(), format!("${role}").into()), ("wear".into(), (&**wear).into())]);
        if wear == "scorched" {
            stage.insert("without".into(), vec!["health", "destroyed"].into());
        } else {
            stage.insert("health".into(), (health * 3 / 5).into());
            stage.extend(next.map(|next| ("destroyed".into(), next)));
        }
        if wear == "holed" {
            stage.insert("shape".into(), format!("{shape}{HOLED}").into());
        }
        next = Some(format!("${role}_{wear}").into());
        worn.insert(0, Template { role: format!("{role}_{wear}"), keys: stage });
    }
    if !stages.is_empty()
        && let Some(first) = next
    {
        keys.insert("destroyed".into(), first);
    }
    members.push(Template { role, keys });
    members.extend(worn);
}

const STAGES: [&str; 4] = ["_cracked", "_broken", "_holed", "_scorched"];

/// The voxels that go with a name where the project gives it none.
pub fn standard_shape(name: &str) -> Option<Shape> {
    static BY_NAME: LazyLock<BTreeMap<String, Shape>> = LazyLock::new(|| {
        let file: BTreeMap<String, BTreeMap<String, BTreeMap<String, String>>> =
            toml::from_str(SHAPES).expect("the shapes are tested");
        let shapes = file.into_values().flatten();
        shapes.filter_map(|(name, keys)| Some((name, Shape::from_grid(keys.get("voxels")?).ok()?))).collect()
    });
    match name.strip_suffix(HOLED) {
        Some(whole) => Some(*BY_NAME.get(whole)? & !HOLE),
        None => BY_NAME.get(name).copied(),
    }
}

/// Every role that any set has.
pub(crate) fn roles() -> impl Iterator<Item = &'static String> {
    TEMPLATES.values().flatten().map(|template| &template.role)
}

/// The slot of the members that have a role.
pub(crate) fn role_slot(role: &str) -> Option<loftworks_voxel::Slot> {
    let all = || TEMPLATES.values().flatten();
    let keys = &all().find(|template| template.role == role)?.keys;
    match keys.get("slot") {
        Some(slot) => slot.clone().try_into().ok(),
        None => role_slot(keys.get("like")?.as_str()?.strip_prefix('$')?),
    }
}

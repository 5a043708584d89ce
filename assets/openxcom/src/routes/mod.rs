//! A block's routes, which a section holds as entities.

mod file;
mod findings;
mod suggest;
mod walking;

use std::collections::{BTreeMap, BTreeSet};

use loftworks_assets::{Catalogue, Edit};
use loftworks_mapgen::{EntityNames, EntityPlacement};
use loftworks_voxel::{Cell, Entity, FieldValue, Marker, MarkerKind, Side};

pub(crate) use self::file::entities;
pub use self::findings::RouteFinding;
pub use self::walking::UnitSize;
use crate::Error;
use crate::error::FileError;

/// The kind of entity that a node is.
pub const NODE: &str = "route_node";
pub(crate) const RULES_FILE: &str = "rules/openxcom.toml";
pub(crate) const RULES: &str = include_str!("rules.toml");
const FIELDS: [&str; 8] =
    ["links", "exits", "rank", "small_only", "flying_only", "spawn_priority", "patrol_priority", "base_target"];
const RANKS: [&str; 9] =
    ["scout", "xcom", "soldier", "navigator", "leader", "engineer", "terrorist_1", "medic", "terrorist_2"];
/// Of one node, with its exits.
const MAX_LINKS: usize = 5;

#[derive(Clone, Debug, PartialEq)]
struct Node {
    name: Option<String>,
    cell: Cell,
    /// Positions among the nodes.
    links: Vec<usize>,
    exits: Vec<Side>,
    rank: u8,
    is_small_only: bool,
    is_flying_only: bool,
    spawn_priority: u8,
    patrol_priority: u8,
    base_target: u8,
}

impl Node {
    const XCOM: u8 = 1;
    const SOLDIER: u8 = 2;
    const LEADER: u8 = 4;

    fn new(cell: Cell) -> Self {
        Self {
            name: None,
            cell,
            links: Vec::new(),
            exits: Vec::new(),
            rank: 0,
            is_small_only: false,
            is_flying_only: false,
            spawn_priority: 1,
            patrol_priority: 1,
            base_target: 0,
        }
    }

    fn has_room(&self) -> bool {
        self.links.len() + self.exits.len() < MAX_LINKS
    }

    fn is_for(&self, size: UnitSize) -> bool {
        !self.is_flying_only && (size == UnitSize::Small || !self.is_small_only)
    }

    /// Which walkers spawn here, if any.
    fn marker(&self) -> Option<MarkerKind> {
        let kind = if self.rank == Self::XCOM { MarkerKind::Landing } else { MarkerKind::Spawn };
        if self.spawn_priority > 0 && !self.is_flying_only { Some(kind) } else { None }
    }
}

/// The nodes of one section, in its order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Routes {
    nodes: Vec<Node>,
}

fn words<'a>(entity: &'a Entity, field: &str) -> impl Iterator<Item = &'a str> {
    entity.value(field).map_or(&[][..], FieldValue::items).iter().filter_map(FieldValue::as_text)
}

impl Routes {
    /// Other kinds of entity are passed over.
    pub fn of(entities: &[EntityPlacement]) -> Self {
        let own: Vec<&Entity> =
            entities.iter().map(|placed| &placed.entity).filter(|entity| entity.kind == NODE).collect();
        let position = |name: &str| own.iter().position(|other| other.name.as_deref() == Some(name));
        let node = |entity: &&Entity| {
            let usual = Node::new(entity.at);
            let flag = |field| entity.value(field).and_then(FieldValue::as_flag).unwrap_or(false);
            let byte = |field, usual| {
                entity.value(field).and_then(FieldValue::as_int).map_or(usual, |number| number.clamp(0, 255) as u8)
            };
            Node {
                name: entity.name.clone(),
                cell: entity.at,
                links: words(entity, "links").filter_map(position).collect(),
                exits: words(entity, "exits")
                    .filter_map(|word| Side::ALL.into_iter().find(|side| side.to_string() == word))
                    .collect(),
                rank: words(entity, "rank").find_map(|word| RANKS.iter().position(|rank| *rank == word)).unwrap_or(0)
                    as u8,
                is_small_only: flag("small_only"),
                is_flying_only: flag("flying_only"),
                spawn_priority: byte("spawn_priority", usual.spawn_priority),
                patrol_priority: byte("patrol_priority", usual.patrol_priority),
                base_target: byte("base_target", usual.base_target),
            }
        };
        Self { nodes: own.iter().map(node).collect() }
    }

    /// The entities that these routes are of, with their changes. Whatever else a node's entity holds stays.
    pub fn among(&self, entities: &[EntityPlacement]) -> Vec<EntityPlacement> {
        let mut taken = EntityNames::of(entities);
        let names: Vec<String> =
            self.nodes.iter().map(|node| node.name.clone().unwrap_or_else(|| taken.claim("node_1"))).collect();
        let mut all = entities.to_vec();
        let before = Self::of(entities).nodes;
        all.extend(self.nodes.iter().skip(before.len()).map(|node| EntityPlacement::new(Entity::new(NODE, node.cell))));
        let own = all.iter_mut().map(|placed| &mut placed.entity).filter(|entity| entity.kind == NODE);
        for (position, (entity, node)) in own.zip(&self.nodes).enumerate() {
            let is_changed = before.get(position) != Some(node);
            if is_changed || self.nodes.iter().any(|other| other.links.contains(&position)) {
                entity.name = Some(names[position].clone());
            }
            if !is_changed {
                continue;
            }
            entity.at = node.cell;
            let usual = Node::new(node.cell).values(&names);
            for ((field, value), usual) in FIELDS.into_iter().zip(node.values(&names)).zip(usual) {
                if value == usual {
                    entity.values.remove(field);
                } else {
                    entity.values.insert(field.to_owned(), value);
                }
            }
        }
        all
    }

    /// How many nodes there are.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// The position of the node in a cell.
    pub fn at(&self, cell: Cell) -> Option<usize> {
        self.nodes.iter().position(|node| node.cell == cell)
    }

    /// Each exit, with its node's cell.
    pub fn exits(&self) -> impl Iterator<Item = (Cell, Side)> {
        self.nodes.iter().flat_map(|node| node.exits.iter().map(|&side| (node.cell, side)))
    }

    /// Links two nodes both ways or, if either leads to the other, neither way. False if one has no room.
    pub fn toggle_link(&mut self, one: usize, other: usize) -> bool {
        if self.nodes[one].links.contains(&other) || self.nodes[other].links.contains(&one) {
            self.nodes[one].links.retain(|&target| target != other);
            self.nodes[other].links.retain(|&target| target != one);
            return true;
        }
        let has_room = self.nodes[one].has_room() && self.nodes[other].has_room();
        if has_room {
            self.nodes[one].links.push(other);
            self.nodes[other].links.push(one);
        }
        has_room
    }

    /// The same for a way out of the block.
    pub fn toggle_exit(&mut self, node: usize, side: Side) -> bool {
        let node = &mut self.nodes[node];
        if node.exits.contains(&side) {
            node.exits.retain(|&other| other != side);
        } else if node.has_room() {
            node.exits.push(side);
        } else {
            return false;
        }
        true
    }

    /// It keeps its links.
    pub fn move_to(&mut self, node: usize, cell: Cell) {
        self.nodes[node].cell = cell;
    }

    /// Where walkers spawn.
    pub(crate) fn markers(&self) -> BTreeMap<Cell, MarkerKind> {
        self.nodes.iter().filter_map(|node| Some((node.cell, node.marker()?))).collect()
    }

    /// What gives a project the kind of entity, if it lacks that.
    pub fn plan_kind(catalogue: &Catalogue) -> Option<Edit> {
        if catalogue.data_types().kinds.contains_key(NODE) {
            return None;
        }
        Some(Edit::AddFile { file: RULES_FILE.into(), bytes: RULES.as_bytes().into() })
    }

    /// With the kind or a field renamed, the routes would be written back as gone.
    pub(crate) fn check_kind(catalogue: &Catalogue) -> Result<(), Error> {
        let types = catalogue.data_types();
        let has_fields =
            types.kinds.get(NODE).is_some_and(|kind| FIELDS.iter().all(|field| kind.fields.contains_key(*field)));
        let has_ranks = RANKS.iter().all(|rank| catalogue.row_names("node_rank").iter().any(|row| row == rank));
        if has_fields && has_ranks { Ok(()) } else { Err(Error::file(RULES_FILE, FileError::NodeKindChanged)) }
    }
}

impl Node {
    /// In the order of `FIELDS`. `names` are those of all the nodes.
    fn values(&self, names: &[String]) -> [FieldValue; 8] {
        [
            FieldValue::List(self.links.iter().map(|&target| names[target].as_str().into()).collect()),
            FieldValue::List(self.exits.iter().map(|side| FieldValue::Text(side.to_string())).collect()),
            RANKS[usize::from(self.rank)].into(),
            self.is_small_only.into(),
            self.is_flying_only.into(),
            i64::from(self.spawn_priority).into(),
            i64::from(self.patrol_priority).into(),
            i64::from(self.base_target).into(),
        ]
    }
}

/// The same edit, with the markers on which battles here start following the nodes that it changes.
pub fn with_spawn_markers(catalogue: &Catalogue, edit: Edit) -> Edit {
    match edit {
        Edit::Many(label, edits) => {
            Edit::Many(label, edits.into_iter().map(|edit| with_spawn_markers(catalogue, edit)).collect())
        }
        Edit::Draw { subject, mut changes } => {
            if let Some((section, entities)) = catalogue.drawn(&subject).zip(changes.entities.as_ref()) {
                let [before, after] = [&section.entities, entities].map(|entities| Routes::of(entities).markers());
                for &cell in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
                    if before.get(&cell) != after.get(&cell) && changes.markers.iter().all(|(own, _)| *own != cell) {
                        changes.markers.push((cell, after.get(&cell).map(|&kind| Marker::new(kind, cell))));
                    }
                }
            }
            Edit::Draw { subject, changes }
        }
        other => other,
    }
}

//! A hand-made piece of a map.

use std::collections::BTreeMap;
use std::fmt;

use glam::IVec3;
use loftworks_voxel::{Cell, Map, Marker, MarkerKind, Orient, Place, Side, Slot, Values};
use serde::de::value::SeqAccessDeserializer;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::location::is_default;
use crate::{Building, EntityPlacement, Kit, PrefabKind, PrefabPlacement, Terrain};

/// A hand-made piece of a map.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// What tables know it by.
    pub name: String,
    /// Width and depth in cells.
    pub size: [i32; 2],
    /// The tile that fills every empty floor of level 0.
    pub ground: Option<String>,
    /// Names that rules can use for it and others like it.
    pub tags: Vec<String>,
    /// What its neighbours must show where they touch it.
    pub edges: Edges,
    /// What can be put in its places.
    pub choices: Vec<Choice>,
    /// Its filled places, each with a position in `choices`.
    pub parts: Vec<(Place, usize)>,
    /// Where units may start and objectives may lie.
    pub markers: Vec<Marker>,
    /// The prefabs that are laid over its parts, in order.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "is_default")]
    pub placed: Vec<PrefabPlacement>,
    /// One is drawn each time that it is laid.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "is_default")]
    pub themes: Vec<String>,
    /// What makes it a prefab, if it is one.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "is_default")]
    pub prefab: Option<PrefabKind>,
    /// The game's own things in it.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "is_default")]
    pub entities: Vec<EntityPlacement>,
    /// The game's own properties that it was given.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "is_default")]
    pub properties: Values,
    /// The kinds and heights of its ground, which lies under all else.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "is_default")]
    pub terrain: Terrain,
    /// They stand on the terrain, under its parts.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "is_default")]
    pub buildings: Vec<Building>,
    /// The levels that its prefabs can fill, in a stamp's bounds.
    #[serde(skip)]
    pub(crate) prefab_levels: i32,
}

/// What goes in a place: one tile, or a draw among several.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The tiles to draw from evenly.
    pub tiles: Vec<String>,
    /// The percentage of maps on which it appears.
    pub chance: u8,
    /// Clockwise quarter turns. With none, a wall turns to face the side that it is on.
    pub turn: Option<u8>,
    /// Whether it is mirrored before turning.
    pub mirror: bool,
    /// Whether a floor or object is turned at random.
    pub spin: bool,
    /// Whether the tiles' own `variants` and `spin` are ignored, as in a baked map.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exact: bool,
}

impl Choice {
    /// Always this tile.
    pub fn tile(name: impl Into<String>) -> Self {
        Self { tiles: vec![name.into()], chance: 100, turn: None, mirror: false, spin: false, exact: false }
    }

    /// The same tiles turned just so, with a `turn` only if the slot does not give it.
    #[must_use]
    pub fn facing(&self, orient: Orient, home: Slot, slot: Slot) -> Self {
        let plain = Self { turn: None, mirror: orient.mirrored(), ..self.clone() };
        if plain.orient(home, slot) == orient { plain } else { Self { turn: Some(orient.quarters()), ..plain } }
    }

    /// The choice that gives the same part after its slot has been turned. One that spins is left to spin.
    pub(crate) fn turned(&self, slot: Slot, orient: Orient, kit: &Kit) -> Self {
        let first = self.tiles.first();
        let is_wall = slot.side().is_some();
        let tile_spins =
            !is_wall && !self.exact && first.and_then(|name| kit.variety.get(name)).is_some_and(|variety| variety.spin);
        if (self.spin && !is_wall) || (tile_spins && self.turn.is_none()) {
            return self.clone();
        }
        let home = first.and_then(|name| kit.tiles.get(kit.unpainted(name))).map_or(slot, |tile| tile.slot);
        let mut turned = self.facing(self.orient(home, slot).then(orient), home, orient.slot(slot));
        // Only a written turn holds such a tile still.
        if tile_spins && turned.turn.is_none() {
            turned.turn = Some(0);
        }
        turned
    }

    /// How a tile drawn in `home` is turned when this choice puts it in `slot`.
    pub fn orient(&self, home: Slot, slot: Slot) -> Orient {
        let mirror = Orient::new(0, self.mirror);
        if self.turn.is_none()
            && let Some(home) = home.side()
            && let Some(side) = slot.side()
        {
            mirror.then(Orient::between(mirror.side(home), side))
        } else {
            Orient::new(self.turn.unwrap_or(0), self.mirror)
        }
    }
}

/// Labels for four sides. A side has none (it fits anything), one for its whole length, or one for
/// each module, west to east or north to south. An empty label also fits anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of north, east, south and west")]
#[allow(missing_docs, reason = "the compass points")]
pub struct Edges {
    #[serde(deserialize_with = "one_or_many")]
    pub north: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub east: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub south: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub west: Vec<String>,
}

impl Edges {
    /// The labels of one side.
    pub fn side(&self, side: Side) -> &[String] {
        [&self.north, &self.east, &self.south, &self.west][side as usize]
    }

    /// The label of one module of a side.
    pub fn label(&self, side: Side, module: usize) -> Option<&str> {
        let labels = self.side(side);
        labels.get(if labels.len() == 1 { 0 } else { module }).map(String::as_str).filter(|label| !label.is_empty())
    }
}

pub(crate) fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    struct NameListVisitor;
    impl<'de> de::Visitor<'de> for NameListVisitor {
        type Value = Vec<String>;
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a name in quotes, or a list of them")
        }
        fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
            Ok(vec![name.to_owned()])
        }
        fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(list))
        }
    }
    deserializer.deserialize_any(NameListVisitor)
}

impl Section {
    /// Whether it has the same contents as another, however each lists them.
    pub fn holds_the_same(&self, other: &Self) -> bool {
        self.choices_by_place() == other.choices_by_place()
            && self.markers_by_cell() == other.markers_by_cell()
            && self.placed == other.placed
            && self.entities == other.entities
            && self.terrain == other.terrain
            && self.buildings == other.buildings
    }

    fn choices_by_place(&self) -> BTreeMap<Place, Option<&Choice>> {
        self.parts.iter().map(|&(place, index)| (place, self.choices.get(index))).collect()
    }

    pub(crate) fn markers_by_cell(&self) -> BTreeMap<Cell, Marker> {
        self.markers.iter().map(|&marker| (marker.cell, marker)).collect()
    }

    /// An empty section.
    pub fn new(name: impl Into<String>, size: [i32; 2]) -> Self {
        Self { name: name.into(), size, ..Self::default() }
    }

    /// A whole map as one section, for editing by hand.
    pub fn from_map(name: impl Into<String>, map: &Map) -> Self {
        let mut section = Self::new(name, [map.size().width(), map.size().depth()]);
        section.markers = map.markers.clone();
        section.entities = crate::entities::placements_of(map);
        for (place, part) in map.parts() {
            let tile = &map.tiles()[part.tile];
            let choice = Choice { exact: true, ..Choice::tile(&tile.name) };
            section.put(place, choice.facing(part.orient, tile.slot, place.slot));
        }
        section
    }

    /// Adds a part, sharing an equal choice if there is one.
    pub fn put(&mut self, place: Place, choice: Choice) {
        let index = self.choice_index(&choice);
        self.parts.push((place, index));
    }

    pub(crate) fn choice_index(&mut self, choice: &Choice) -> usize {
        if let Some(index) = self.choices.iter().position(|known| known == choice) {
            return index;
        }
        self.choices.push(choice.clone());
        self.choices.len() - 1
    }

    /// A copy with no choices, parts or markers, which costs little however large it is.
    pub(crate) fn without_contents(&self) -> Self {
        Self {
            ground: self.ground.clone(),
            tags: self.tags.clone(),
            edges: self.edges.clone(),
            placed: self.placed.clone(),
            themes: self.themes.clone(),
            prefab: self.prefab,
            entities: self.entities.clone(),
            properties: self.properties.clone(),
            terrain: self.terrain.clone(),
            buildings: self.buildings.clone(),
            ..Self::new(&self.name, self.size)
        }
    }

    /// The same with all that is in it moved, but for its terrain.
    pub(crate) fn moved_by(mut self, offset: IVec3) -> Self {
        if offset != IVec3::ZERO {
            let parts = self.parts.iter_mut().map(|(place, _)| &mut place.cell);
            let markers = self.markers.iter_mut().map(|marker| &mut marker.cell);
            for cell in parts.chain(markers).chain(self.placed.iter_mut().map(|placement| &mut placement.at)) {
                *cell = *cell + offset;
            }
            for placed in &mut self.entities {
                placed.entity.transform(Orient::IDENTITY, |cell| cell + offset);
            }
            for building in &mut self.buildings {
                building.transform(Orient::IDENTITY, |cell| cell + offset);
            }
        }
        self
    }

    /// Makes every use of one tile a use of another.
    pub fn replace_tile(&mut self, old: &str, new: &str) {
        let names = self.choices.iter_mut().flat_map(|choice| &mut choice.tiles).chain(&mut self.ground);
        for name in names {
            if name == old {
                new.clone_into(name);
            }
        }
    }

    /// How many levels it uses, but for its prefabs; at least 1.
    pub fn levels(&self) -> i32 {
        let cells = self.parts.iter().map(|(place, _)| place.cell).chain(self.markers.iter().map(|marker| marker.cell));
        let entities = self.entities.iter().filter(|placed| placed.cell_outside(self.size).is_none());
        let cells = cells.chain(entities.flat_map(|placed| placed.entity.extremes()));
        let highest = cells.map(|cell| cell.z).fold(self.terrain.greatest_height() / Terrain::STEPS, i32::max);
        self.buildings.iter().map(Building::levels).fold(highest + 1, i32::max).max(self.prefab_levels)
    }

    pub(crate) fn marked_cells(&self, kind: MarkerKind) -> impl Iterator<Item = Cell> {
        self.markers.iter().filter(move |marker| marker.kind == kind).map(|marker| marker.cell)
    }

    /// Whether a rule's word means this section: its name or one of its tags.
    pub fn answers_to(&self, word: &str) -> bool {
        self.name == word || self.tags.iter().any(|tag| tag == word)
    }

    /// Its tags and its name.
    pub(crate) fn words(&self) -> impl Iterator<Item = &String> + Clone {
        self.tags.iter().chain([&self.name])
    }

    /// The names of the tiles that it uses.
    pub fn tile_names(&self) -> impl Iterator<Item = &str> {
        self.choices.iter().flat_map(|choice| &choice.tiles).chain(&self.ground).map(String::as_str)
    }
}

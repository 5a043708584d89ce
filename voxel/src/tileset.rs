//! The tiles of one map, checked, with their links resolved and their shapes turned.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Blast, Cell, Medium, Orient, Shape, Slot, Tile};

/// A tile's position in one [`Tileset`]. It means nothing in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TileId(pub(crate) u16);

impl TileId {
    /// Its position in [`Tileset::iter`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Why tiles do not make a set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its case")]
pub enum TilesetError {
    #[error("there are {0} tiles, and a map holds at most {max}", max = Tileset::MAX_TILES)]
    TooMany(usize),
    #[error("two tiles are named `{0}`")]
    Duplicate(String),
    #[error("tile `{tile}` has `{field}` = `{name}`, but there is no such tile")]
    Unknown { tile: String, field: &'static str, name: String },
    #[error("tile `{tile}` has `{field}` = {value}, and the most is {max}")]
    TooLarge { tile: String, field: &'static str, value: u8, max: u8 },
}

/// What the rules look up for each part, worked out once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ResolvedTile {
    /// By orientation.
    pub shapes: [Shape; 8],
    /// By [`Medium`].
    pub stops: [bool; 2],
    pub passable: bool,
    pub destroyed: Option<TileId>,
    pub rubble: Option<TileId>,
    pub opens: Option<TileId>,
}

#[derive(Debug, Default, PartialEq)]
struct TilesetData {
    tiles: Vec<Tile>,
    resolved: Vec<ResolvedTile>,
    by_name: BTreeMap<String, TileId>,
    largest_span: u8,
    cheapest_step: u8,
}

/// An immutable set of tiles that name only each other. Cloning it is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tileset(Arc<TilesetData>);

impl Tileset {
    /// The most tiles in a set, so that a tile and an orientation pack into 16 bits.
    pub const MAX_TILES: usize = 8191;

    /// Checks the tiles and resolves their links.
    pub fn new(tiles: Vec<Tile>) -> Result<Self, TilesetError> {
        Self::default().extended(tiles)
    }

    /// The same with more tiles after its own, which keep their IDs.
    pub(crate) fn extended(&self, more: Vec<Tile>) -> Result<Self, TilesetError> {
        let known = self.0.tiles.len();
        if known + more.len() > Self::MAX_TILES {
            return Err(TilesetError::TooMany(known + more.len()));
        }
        let mut by_name = self.0.by_name.clone();
        for (index, tile) in (known as u16..).zip(&more) {
            Self::check_limits(tile)?;
            if by_name.insert(tile.name.clone(), TileId(index)).is_some() {
                return Err(TilesetError::Duplicate(tile.name.clone()));
            }
        }
        for tile in &more {
            if let Some((field, name)) = tile.successors().find(|(_, name)| !by_name.contains_key(*name)) {
                return Err(TilesetError::Unknown { tile: tile.name.clone(), field, name: name.to_owned() });
            }
        }
        let link = |name: &Option<String>| name.as_ref().map(|name| by_name[name]);
        // Few tiles have a shape of their own.
        let mut turned: BTreeMap<u64, [Shape; 8]> = BTreeMap::new();
        let resolve = |tile: &Tile| ResolvedTile {
            shapes: *turned
                .entry(tile.shape.bits())
                .or_insert_with(|| Orient::ALL.map(|orient| orient.shape(tile.shape))),
            stops: Medium::ALL.map(|medium| tile.stops(medium)),
            passable: tile.is_passable(),
            destroyed: link(&tile.destroyed),
            rubble: link(&tile.rubble),
            opens: link(&tile.opens),
        };
        let resolved = self.0.resolved.iter().copied().chain(more.iter().map(resolve)).collect();
        Ok(Self::assemble(self.0.tiles.iter().cloned().chain(more).collect(), resolved, by_name))
    }

    fn assemble(tiles: Vec<Tile>, resolved: Vec<ResolvedTile>, by_name: BTreeMap<String, TileId>) -> Self {
        let floor_costs = tiles.iter().filter(|tile| tile.slot == Slot::Floor).map(Tile::walking_cost);
        Self(Arc::new(TilesetData {
            resolved,
            largest_span: tiles.iter().map(|tile| tile.span).max().unwrap_or(0),
            cheapest_step: floor_costs.fold(Tile::PLAIN_COST, u8::min).max(1),
            tiles,
            by_name,
        }))
    }

    /// Some of its tiles with all that they can turn into, in the same order, and the new ID of each old one.
    pub(crate) fn subset(&self, wanted: impl IntoIterator<Item = TileId>) -> (Self, Vec<Option<TileId>>) {
        let mut is_kept = vec![false; self.0.tiles.len()];
        let mut waiting: Vec<TileId> = wanted.into_iter().collect();
        while let Some(id) = waiting.pop() {
            if !std::mem::replace(&mut is_kept[id.index()], true) {
                let ResolvedTile { destroyed, rubble, opens, .. } = *self.resolved(id);
                waiting.extend([destroyed, rubble, opens].into_iter().flatten());
            }
        }
        let kept: Vec<usize> = (0..is_kept.len()).filter(|&index| is_kept[index]).collect();
        let mut new_ids = vec![None; is_kept.len()];
        for (new, &old) in (0..).zip(&kept) {
            new_ids[old] = Some(TileId(new));
        }
        let link = |old: Option<TileId>| new_ids[old?.index()];
        let relinked = |old: &ResolvedTile| ResolvedTile {
            destroyed: link(old.destroyed),
            rubble: link(old.rubble),
            opens: link(old.opens),
            ..*old
        };
        let tiles: Vec<Tile> = kept.iter().map(|&old| self.0.tiles[old].clone()).collect();
        let by_name = tiles.iter().zip(0..).map(|(tile, index)| (tile.name.clone(), TileId(index))).collect();
        let resolved = kept.iter().map(|&old| relinked(&self.0.resolved[old])).collect();
        (Self::assemble(tiles, resolved, by_name), new_ids)
    }

    /// Refuses a tile whose span, height or blast radius is past its limit.
    pub fn check_limits(tile: &Tile) -> Result<(), TilesetError> {
        let check = |field, value: u8, max: u8| {
            if value > max {
                Err(TilesetError::TooLarge { tile: tile.name.clone(), field, value, max })
            } else {
                Ok(())
            }
        };
        check("span", tile.span, Tile::MAX_SPAN)?;
        check("height", tile.height, Cell::HEIGHT as u8)?;
        check("radius", tile.explosive.map_or(0, |blast| blast.radius), Blast::MAX_RADIUS)
    }

    /// The tile with this name.
    pub fn id(&self, name: &str) -> Option<TileId> {
        self.0.by_name.get(name).copied()
    }

    /// The tile with this ID, if the set has it.
    pub fn get(&self, id: TileId) -> Option<&Tile> {
        self.0.tiles.get(id.index())
    }

    /// Every tile, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TileId, &Tile)> {
        self.0.tiles.iter().enumerate().map(|(index, tile)| (TileId(index as u16), tile))
    }

    /// A tile and what it becomes as it is destroyed, each stage once even if the chain loops.
    pub fn chain(&self, first: TileId) -> Vec<TileId> {
        let mut chain = vec![first];
        let mut seen = std::collections::BTreeSet::from([first]);
        while let Some(next) = self.resolved(chain[chain.len() - 1]).destroyed
            && seen.insert(next)
        {
            chain.push(next);
        }
        chain
    }

    /// What a tile leaves after a fall: its `rubble`, or else the last object that it breaks into.
    pub fn rubble(&self, id: TileId) -> Option<TileId> {
        let from_chain = || self.chain(id).into_iter().skip(1).rfind(|stage| self[*stage].slot == Slot::Object);
        self.resolved(id).rubble.or_else(from_chain)
    }

    pub(crate) fn resolved(&self, id: TileId) -> &ResolvedTile {
        &self.0.resolved[id.index()]
    }

    pub(crate) fn largest_span(&self) -> i32 {
        self.0.largest_span.into()
    }

    pub(crate) fn cheapest_step(&self) -> u32 {
        self.0.cheapest_step.max(1).into()
    }
}

impl Index<TileId> for Tileset {
    type Output = Tile;
    fn index(&self, id: TileId) -> &Tile {
        &self.0.tiles[id.index()]
    }
}

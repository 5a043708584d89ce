//! A tile as it is written in `tiles/*.toml`.

use loftworks_voxel::{Shape, Slot};
use serde::Deserialize;

use super::{BlastEntry, MaterialRow};
use crate::reference::ContentRef;

/// The fields that it shares with `Tile` mean the same.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TileEntry {
    #[serde(default)]
    pub was: Vec<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    pub slot: Slot,
    pub shape: ContentRef<Shape>,
    pub art: Option<String>,
    #[serde(default)]
    pub see_through: bool,
    #[serde(default)]
    pub foliage: bool,
    #[serde(default)]
    pub opening: bool,
    pub health: Option<u32>,
    pub material: Option<ContentRef<MaterialRow>>,
    pub destroyed: Option<ContentRef<TileEntry>>,
    pub rubble: Option<ContentRef<TileEntry>>,
    pub explosive: Option<BlastEntry>,
    #[serde(default)]
    pub supportive: bool,
    #[serde(default)]
    pub span: u8,
    #[serde(default)]
    pub anchored: bool,
    #[serde(default)]
    pub height: u8,
    pub passable: Option<bool>,
    pub cost: Option<u8>,
    pub opens: Option<ContentRef<TileEntry>>,
    #[serde(default)]
    pub ladder: bool,
    #[serde(default)]
    pub variants: Vec<ContentRef<TileEntry>>,
    #[serde(default)]
    pub spin: bool,
}

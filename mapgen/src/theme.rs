//! Themes: named swaps of tiles and of paints.
//!
//! A repainted tile is a tile of its own on a map, named `car@blue`, with the rules of `car`. Its art is made from that
//! name, so maps, battles and exports need know nothing of themes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::Tile;
use serde::Serialize;

use crate::{BLEND_MARK, Blend, Kit};

/// What stands between a tile's name and each theme that repaints it.
#[doc(hidden)]
pub const REPAINT_MARK: char = '@';

/// A swap of tiles or paints.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Theme {
    /// The tile that takes each one's place. The variants of the one become those of the other.
    pub tiles: BTreeMap<String, String>,
    /// The paint or colour that takes each one's place.
    pub paints: BTreeMap<String, String>,
}

impl Kit {
    /// The name of the kit's tile that a repainted or blended one is made from; any other name is its own.
    #[doc(hidden)]
    pub fn unpainted<'a>(&self, name: &'a str) -> &'a str {
        match name.split_once([REPAINT_MARK, BLEND_MARK]) {
            Some((plain, _)) if !self.tiles.contains_key(name) => plain,
            _ => name,
        }
    }

    /// The themes in a repainted tile's name, in the order in which they apply.
    fn repaints<'a>(&self, name: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let marks = &name[self.unpainted(name).len()..];
        marks.split(BLEND_MARK).take(1).flat_map(|own| own.split(REPAINT_MARK).skip(1))
    }

    /// A tile of the kit, or a repainted one.
    #[doc(hidden)]
    pub fn tile(&self, name: &str) -> Option<Cow<'_, Tile>> {
        let plain = self.tiles.get(self.unpainted(name))?;
        if plain.name == name {
            return Some(Cow::Borrowed(plain));
        }
        let mut tile = plain.clone();
        tile.name = name.to_owned();
        for successor in [&mut tile.destroyed, &mut tile.rubble, &mut tile.opens].into_iter().flatten() {
            *successor = self.repainted(successor, self.repaints(name));
        }
        Some(Cow::Owned(tile))
    }

    /// The name of the tile that a theme turns one into.
    #[doc(hidden)]
    pub fn themed(&self, name: &str, theme: &str) -> String {
        if let Some(mut blend) = Blend::parse(name)
            && !self.tiles.contains_key(name)
        {
            for tile in blend.tiles_mut() {
                *tile = self.themed(tile, theme);
            }
            return blend.to_string();
        }
        let plain = self.unpainted(name);
        let swapped = self.themes.get(theme).and_then(|theme| self.swapped(plain, theme));
        let swapped = swapped.filter(|new| self.tiles.contains_key(*new));
        self.repainted(swapped.unwrap_or(plain), self.repaints(name).chain([theme]))
    }

    fn swapped<'a>(&'a self, name: &str, theme: &'a Theme) -> Option<&'a str> {
        if let Some(new) = theme.tiles.get(name) {
            return Some(new);
        }
        for (old, new) in &theme.tiles {
            if let Some(position) = self.with_variants(old).position(|variant| variant == name) {
                return self.with_variants(new).cycle().nth(position);
            }
        }
        None
    }

    /// A tile's name with those of the themes that change how it, or anything that it turns into, looks.
    fn repainted<'a>(&self, plain: &str, themes: impl Iterator<Item = &'a str>) -> String {
        let mut name = plain.to_owned();
        let mut paints: Option<BTreeSet<&String>> = None;
        for (theme_name, theme) in themes.filter_map(|theme| self.themes.get_key_value(theme)) {
            if theme.paints.is_empty() {
                continue;
            }
            let paints = paints.get_or_insert_with(|| self.paints_down_chain(plain));
            if paints.iter().any(|&paint| theme.paints.get(paint).is_some_and(|new| new != paint)) {
                *paints = paints.iter().map(|&paint| theme.paints.get(paint).unwrap_or(paint)).collect();
                name.push(REPAINT_MARK);
                name += theme_name;
            }
        }
        name
    }

    fn paints_down_chain(&self, first: &str) -> BTreeSet<&String> {
        let mut paints = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut waiting = Vec::from_iter(self.tiles.get(first));
        while let Some(tile) = waiting.pop() {
            if seen.insert(&tile.name) {
                paints.extend(self.paints.get(&tile.name).into_iter().flatten());
                waiting.extend(tile.successors().filter_map(|(_, name)| self.tiles.get(name)));
            }
        }
        paints
    }
}

//! The maps that show a section with every one of its alternatives, for its checks.

use std::collections::BTreeMap;
use std::sync::Arc;

use loftworks_voxel::{Map, Seed, Tile, Tileset};

use super::draws::Optionals;
use super::{
    ChoiceStamp, Draws, Instance, SectionStamp, StampBuilder, StampFrame, ThemeStamp, ThemedStamp, lay_instances,
};
use crate::{Kit, Section, Theme};

/// The most variations of each sort. Each prefab is also checked alone, so few sections need more.
const MAX_VARIATIONS: usize = 256;

/// One way in which a section can come out.
#[doc(hidden)]
#[derive(Debug)]
#[non_exhaustive]
pub struct Variation {
    pub map: Map,
    /// What was drawn for it, such as "in the theme `stone`"; empty if that says nothing.
    pub circumstances: Vec<String>,
}

impl Kit {
    /// Every alternative of each of a section's themes, prefabs and choices is in one of these with all that is
    /// optional, and then with nothing optional inside its prefabs. Then each of its own optional things is left out in turn.
    /// None if it is past a map's limits.
    #[doc(hidden)]
    pub fn variations<'a>(&'a self, section: &'a Arc<Section>) -> Option<impl Iterator<Item = Variation> + 'a> {
        let mut builder = StampBuilder::new(self);
        let tiles = builder.tileset(section, &section.themes)?;
        let stamp = builder.stamp(section, &tiles);
        let blank = stamp.blank_map(&tiles)?;
        let count = count_variations(&stamp.contents, &tiles, &mut BTreeMap::new());
        let count = with_themes(count, &stamp.themes, &tiles).min(MAX_VARIATIONS);

        let empty = blank.clone();
        let mut draws: Vec<Draws> = (0..count).map(|number| Draws::Numbered(number, Optionals::All)).collect();
        if self.prefabs_within(section).iter().any(|prefab| !omissions(prefab).is_empty()) {
            draws.extend((0..count).map(|number| Draws::Numbered(number, Optionals::Own)));
        }
        let complete = draws.into_iter().map(move |draws| variation(&stamp, draws, empty.clone()));
        let thinned = omissions(section).into_iter().take(MAX_VARIATIONS).map(move |omission| {
            let stamp = builder.stamp(&Arc::new(omission.applied_to(section)), &tiles);
            let mut variation = variation(&stamp, Draws::Numbered(0, Optionals::All), blank.clone());
            variation.circumstances.push(omission.describe(section));
            variation
        });
        Some(complete.chain(thinned))
    }

    /// Whether a theme swaps some tile for one that differs in more than how it looks and breaks.
    #[doc(hidden)]
    pub fn changes_play(&self, theme: &str) -> bool {
        let swaps = self.themes.get(theme).into_iter().flat_map(|theme| &theme.tiles);
        swaps
            .filter_map(|(old, new)| self.tiles.get(old).zip(self.tiles.get(new)))
            .any(|(old, new)| !play_alike(old, new))
    }

    /// Those of some themes that have swaps, and change none of the tiles that a section can put on a map.
    #[doc(hidden)]
    pub fn idle_themes<'t>(&self, section: &Section, themes: &'t [String]) -> Vec<&'t String> {
        if themes.is_empty() {
            return Vec::new();
        }
        let tiles = StampBuilder::new(self).unthemed_tile_names(section);
        let has_swaps = |name: &&String| self.themes.get(*name).is_some_and(|theme| *theme != Theme::default());
        let is_idle = |theme: &&String| tiles.iter().all(|tile| self.themed(tile, theme) == *tile);
        themes.iter().filter(has_swaps).filter(is_idle).collect()
    }
}

fn variation(stamp: &ThemedStamp, draws: Draws, mut map: Map) -> Variation {
    let instances = stamp.instances(StampFrame::IDENTITY, draws);
    lay_instances(&instances, &mut map, Some(&mut Seed(0).dice("")));
    map.regroup();
    let mut circumstances = describe(&instances, map.tiles());
    if matches!(draws, Draws::Numbered(_, Optionals::Own)) {
        circumstances.push("without what is optional in its prefabs".into());
    }
    Variation { map, circumstances }
}

fn describe(instances: &[Instance<'_>], tiles: &Tileset) -> Vec<String> {
    let mut circumstances = Vec::new();
    if let Some(theme) = instances[0].themes.first() {
        circumstances.push(format!("in the theme `{}`", theme.name));
    }
    for instance in &instances[1..] {
        let name = &instance.section().name;
        let own_themes = &instance.themes[..instance.themes.len() - instances[0].themes.len()];
        let drawn = match own_themes.first().filter(|theme| changes_play(theme, tiles)) {
            Some(theme) => format!("with `{name}` in the theme `{}`", theme.name),
            None if instance.is_alternative => format!("with `{name}`"),
            None => continue,
        };
        if !circumstances.contains(&drawn) {
            circumstances.push(drawn);
        }
    }
    circumstances
}

/// How far [`Draws::Numbered`] must count for a section before its themes. `known` holds the counts of prefabs.
fn count_variations<'a>(contents: &'a SectionStamp, tiles: &Tileset, known: &mut BTreeMap<&'a str, usize>) -> usize {
    let mut most = 1;
    for choice in contents.choices.iter().chain(&contents.ground).chain(&contents.buildings.choices) {
        most = most.max(count_tiles(choice, tiles));
    }
    for placed in &contents.placed {
        let mut longest = 0;
        for prefab in &placed.alternatives {
            let name = prefab.section().name.as_str();
            if !known.contains_key(name) {
                let count = count_variations(&prefab.contents, tiles, known);
                known.insert(name, count);
            }
            longest = longest.max(with_themes(known[name], &prefab.themes, tiles));
        }
        most = most.max(longest.saturating_mul(placed.alternatives.len()));
    }
    most
}

fn changes_play(theme: &ThemeStamp, tiles: &Tileset) -> bool {
    theme.swaps.iter().any(|(&old, &new)| !play_alike(&tiles[old], &tiles[new]))
}

fn with_themes(count: usize, themes: &[ThemeStamp], tiles: &Tileset) -> usize {
    if count == 1 && !themes.iter().any(|theme| changes_play(theme, tiles)) {
        1
    } else {
        count.saturating_mul(themes.len().max(1))
    }
}

fn count_tiles(choice: &ChoiceStamp, tiles: &Tileset) -> usize {
    let Some(first) = choice.tiles().next() else { return 1 };
    if choice.tiles().all(|tile| play_alike(&tiles[tile], &tiles[first])) { 1 } else { choice.tiles().count() }
}

/// Whether two tiles differ only in how they look and break.
fn play_alike(one: &Tile, other: &Tile) -> bool {
    let mut likeness = one.clone();
    likeness.name.clone_from(&other.name);
    likeness.health = other.health;
    likeness.destroyed.clone_from(&other.destroyed);
    likeness.rubble.clone_from(&other.rubble);
    likeness.takes.clone_from(&other.takes);
    likeness.properties.clone_from(&other.properties);
    likeness == *other
}

/// Something optional that is left out.
#[derive(Clone, Copy)]
enum Omission {
    Choice(usize),
    Placement(usize),
}

fn omissions(section: &Section) -> Vec<Omission> {
    let choices = (0..section.choices.len()).filter(|&choice| section.choices[choice].chance < 100);
    let placements = (0..section.placed.len()).filter(|&placement| section.placed[placement].chance < 100);
    choices.map(Omission::Choice).chain(placements.map(Omission::Placement)).collect()
}

impl Omission {
    fn applied_to(self, section: &Section) -> Section {
        let mut section = section.clone();
        match self {
            Self::Choice(left_out) => section.parts.retain(|&(_, choice)| choice != left_out),
            Self::Placement(left_out) => {
                section.placed.remove(left_out);
            }
        }
        section
    }

    fn describe(self, section: &Section) -> String {
        let names = match self {
            Self::Choice(choice) => &section.choices[choice].tiles,
            Self::Placement(placement) => &section.placed[placement].any,
        };
        format!("without the optional `{}`", names.join("` or `"))
    }
}

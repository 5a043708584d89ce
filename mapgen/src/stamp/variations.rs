//! The maps that show a section with every one of its alternatives, for its checks.

use std::collections::BTreeMap;
use std::sync::Arc;

use loftworks_voxel::{Cell, Map, Orient, Seed, Tile, Tileset};

use super::{
    ChoiceStamp, Draws, Instance, SectionStamp, StampBuilder, StampFrame, ThemeStamp, ThemedStamp, lay_instances,
};
use crate::{Kit, Section};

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
    /// optional, and then each optional thing is left out in turn. None if it is past a map's limits.
    #[doc(hidden)]
    pub fn variations<'a>(&'a self, section: &'a Arc<Section>) -> Option<impl Iterator<Item = Variation> + 'a> {
        let mut builder = StampBuilder::new(self);
        let tiles = builder.tileset(section, &section.themes)?;
        let stamp = builder.stamp(section, &tiles);
        let blank = stamp.blank_map(&tiles)?;
        let count = count_variations(&stamp.contents, &tiles, &mut BTreeMap::new());
        let count = with_themes(count, &stamp.themes, &tiles).min(MAX_VARIATIONS);

        let empty = blank.clone();
        let complete = (0..count).map(move |number| variation(&stamp, number, empty.clone()));
        let thinned = omissions(section).into_iter().take(MAX_VARIATIONS).map(move |omission| {
            let stamp = builder.stamp(&Arc::new(omission.applied_to(section)), &tiles);
            let mut variation = variation(&stamp, 0, blank.clone());
            variation.circumstances.push(omission.describe(section));
            variation
        });
        Some(complete.chain(thinned))
    }
}

fn variation(stamp: &ThemedStamp, number: usize, mut map: Map) -> Variation {
    let frame = StampFrame::new(Cell::new(0, 0, 0), Orient::IDENTITY, stamp.section().size);
    let instances = stamp.instances(frame, Draws::Numbered(number));
    lay_instances(&instances, &mut map, Some(&mut Seed(0).dice("")));
    map.regroup();
    Variation { map, circumstances: describe(&instances) }
}

fn describe(instances: &[Instance<'_>]) -> Vec<String> {
    let mut circumstances = Vec::new();
    if let Some(theme) = instances[0].themes.first() {
        circumstances.push(format!("in the theme `{}`", theme.name));
    }
    for instance in instances.iter().filter(|instance| instance.is_alternative) {
        let drawn = format!("with `{}`", instance.section().name);
        if !circumstances.contains(&drawn) {
            circumstances.push(drawn);
        }
    }
    circumstances
}

/// How far [`Draws::Numbered`] must count for a section before its themes. `known` holds the counts of prefabs.
fn count_variations<'a>(contents: &'a SectionStamp, tiles: &Tileset, known: &mut BTreeMap<&'a str, usize>) -> usize {
    let mut most = 1;
    for choice in contents.choices.iter().chain(&contents.ground) {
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

fn with_themes(count: usize, themes: &[ThemeStamp], tiles: &Tileset) -> usize {
    let changes_play =
        |theme: &ThemeStamp| theme.swaps.iter().any(|(&old, &new)| !play_alike(&tiles[old], &tiles[new]));
    if count == 1 && !themes.iter().any(changes_play) { 1 } else { count.saturating_mul(themes.len().max(1)) }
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

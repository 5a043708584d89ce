//! Looks sections up in a kit: their prefabs, their themes, and every tile that they can come to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loftworks_voxel::{DataTypes, Marker, TileId, Tileset, Values};

use super::choices::ChoiceStamp;
use super::frame::StampFrame;
use super::{DerivedStamp, PlacedStamp, SectionStamp, ThemedStamp};
use crate::entities::EntityStamps;
use crate::{Choice, Kit, PrefabResolver, Section};

/// A theme as it applies to some tiles of one tile set.
#[derive(Debug)]
pub(crate) struct ThemeStamp {
    pub name: String,
    pub swaps: BTreeMap<TileId, TileId>,
}

impl ThemeStamp {
    pub fn apply(&self, tile: TileId) -> TileId {
        self.swaps.get(&tile).copied().unwrap_or(tile)
    }
}

pub(crate) type TileNames = BTreeSet<String>;

/// Each prefab is looked up once. All its stamps must be for one tile set.
pub(crate) struct StampBuilder<'a> {
    kit: &'a Kit,
    pub resolver: PrefabResolver<'a, 'a>,
    /// Each prefab's tiles before its own themes.
    prefab_tiles: BTreeMap<&'a str, Arc<TileNames>>,
    prefab_stamps: BTreeMap<&'a str, Arc<SectionStamp>>,
    /// The themes that have been asked for.
    pub themes_used: BTreeSet<String>,
    before_themes: TileNames,
    /// The kinds of entity and the properties in the sections that have been stamped.
    kinds_used: BTreeSet<String>,
    properties_used: BTreeSet<String>,
}

impl<'a> StampBuilder<'a> {
    pub fn new(kit: &'a Kit) -> Self {
        Self {
            kit,
            resolver: kit.prefab_resolver(),
            prefab_tiles: BTreeMap::new(),
            prefab_stamps: BTreeMap::new(),
            themes_used: BTreeSet::new(),
            before_themes: TileNames::new(),
            kinds_used: BTreeSet::new(),
            properties_used: BTreeSet::new(),
        }
    }

    /// The prefabs that have been looked up.
    pub fn prefabs_used(&self) -> impl Iterator<Item = &'a Section> {
        self.prefab_tiles.keys().map(|&name| &*self.kit.prefabs[name])
    }

    /// The types of all that its stamps, some tiles and some more properties can put on a map.
    pub fn types_used(&self, tiles: &Tileset, more: &Values) -> Arc<DataTypes> {
        let of_tiles = tiles.iter().flat_map(|(_, tile)| tile.properties.keys());
        let properties = of_tiles.chain(&self.properties_used).chain(more.keys()).collect();
        Arc::new(self.kit.types.subset(&self.kinds_used.iter().collect(), &properties))
    }

    /// Every tile that a section can put on a map.
    pub fn tile_names(&mut self, section: &Section) -> TileNames {
        let names = self.unthemed_tile_names(section);
        self.themed(&names, &section.themes)
    }

    /// A part is drawn before its themes apply, so a tile set must also have these.
    pub fn tiles_before_themes(&self) -> impl Iterator<Item = String> {
        self.before_themes.iter().cloned()
    }

    /// The tiles for a map of one section, in any of some themes.
    pub fn tileset(&mut self, section: &Section, themes: &[String]) -> Option<Tileset> {
        let names = self.unthemed_tile_names(section);
        let themed = self.themed(&names, themes);
        self.kit.tileset(themed.union(&self.before_themes).map(String::as_str)).ok()
    }

    /// The same before the section's own themes.
    pub fn unthemed_tile_names(&mut self, section: &Section) -> TileNames {
        let own = self.kit.own_tile_names(section);
        let mut names: TileNames =
            own.iter().flat_map(|name| self.kit.with_variants(name)).map(str::to_owned).collect();
        let mut seen = BTreeSet::new();
        for (placement, prefabs) in section.placed.iter().zip(self.resolver.resolve(section).alternatives) {
            for prefab in prefabs {
                let themes = themes_for(&placement.themes, prefab);
                if seen.insert((&prefab.name, themes)) {
                    let inner = self.tiles_of_prefab(prefab);
                    names.extend(self.themed(&inner, themes));
                }
            }
        }
        names
    }

    pub fn tiles_of_prefab(&mut self, prefab: &'a Section) -> Arc<TileNames> {
        if !self.prefab_tiles.contains_key(prefab.name.as_str()) {
            let names = self.unthemed_tile_names(prefab);
            self.prefab_tiles.insert(&prefab.name, Arc::new(names));
        }
        Arc::clone(&self.prefab_tiles[prefab.name.as_str()])
    }

    /// What some tiles become in any of some themes. It stops once there are too many for a map.
    pub fn themed(&mut self, names: &TileNames, themes: &[String]) -> TileNames {
        if themes.is_empty() {
            return names.clone();
        }
        self.before_themes.extend(names.iter().cloned());
        let mut all = TileNames::new();
        for theme in themes {
            self.themes_used.insert(theme.clone());
            if all.len() <= Tileset::MAX_TILES {
                all.extend(names.iter().map(|name| self.kit.themed(name, theme)));
            }
        }
        all
    }

    pub fn theme_stamps(&self, names: &TileNames, themes: &[String], tiles: &Tileset) -> Vec<ThemeStamp> {
        let mut stamps = Vec::new();
        for theme in themes {
            let mut swaps = BTreeMap::new();
            for name in names {
                if let Some(old) = tiles.id(name)
                    && let Some(new) = tiles.id(&self.kit.themed(name, theme))
                    && new != old
                {
                    swaps.insert(old, new);
                }
            }
            stamps.push(ThemeStamp { name: theme.clone(), swaps });
        }
        stamps
    }

    /// A section with its own themes.
    pub fn stamp(&mut self, section: &Arc<Section>, tiles: &Tileset) -> ThemedStamp {
        self.stamp_in_themes(section, &section.themes, tiles)
    }

    pub fn stamp_in_themes(&mut self, section: &Arc<Section>, themes: &[String], tiles: &Tileset) -> ThemedStamp {
        let names = if themes.is_empty() { TileNames::new() } else { self.unthemed_tile_names(section) };
        ThemedStamp {
            themes: self.theme_stamps(&names, themes, tiles).into(),
            contents: Arc::new(self.contents(section, tiles)),
        }
    }

    /// `themes` take the place of the prefab's own, if there are any.
    pub fn prefab_stamp(&mut self, prefab: &'a Arc<Section>, themes: &[String], tiles: &Tileset) -> ThemedStamp {
        let name = prefab.name.as_str();
        if !self.prefab_stamps.contains_key(name) {
            let contents = self.contents(prefab, tiles);
            self.prefab_stamps.insert(name, Arc::new(contents));
        }
        let names = self.tiles_of_prefab(prefab);
        ThemedStamp {
            themes: self.theme_stamps(&names, themes_for(themes, prefab), tiles).into(),
            contents: Arc::clone(&self.prefab_stamps[name]),
        }
    }

    fn contents(&mut self, section: &Arc<Section>, tiles: &Tileset) -> SectionStamp {
        let mut placed = Vec::new();
        let mut made = BTreeMap::new();
        let mut twins = BTreeMap::new();
        for (placement, prefabs) in section.placed.iter().zip(self.resolver.resolve(section).alternatives) {
            let mut alternatives = Vec::new();
            for prefab in prefabs {
                let stamp: &ThemedStamp = made
                    .entry((&prefab.name, &placement.themes))
                    .or_insert_with(|| self.prefab_stamp(prefab, &placement.themes, tiles));
                alternatives.push(stamp.clone());
            }
            let count = twins.entry(placement.at).or_insert(0);
            placed.push(PlacedStamp { alternatives, earlier_twins: *count });
            *count += 1;
        }
        let choice_stamp = |choice: &Choice| ChoiceStamp::new(choice, self.kit, tiles);
        self.kinds_used.extend(section.entities.iter().map(|placed| placed.entity.kind.clone()));
        self.properties_used.extend(section.properties.keys().cloned());
        SectionStamp {
            bounds: bounds(section, &placed),
            entities: EntityStamps::new(section, &self.kit.types),
            choices: section.choices.iter().map(choice_stamp).collect(),
            ground: section.ground.as_ref().map(|ground| choice_stamp(&Choice::tile(ground))),
            terrain: DerivedStamp::new(&self.kit.terrain_parts(section), self.kit, tiles),
            buildings: DerivedStamp::new(&self.kit.building_parts(section), self.kit, tiles),
            section: Arc::clone(section),
            placed,
        }
    }
}

fn themes_for<'t>(placed: &'t [String], prefab: &'t Section) -> &'t [String] {
    if placed.is_empty() { &prefab.themes } else { placed }
}

/// The section with every marker and level that its prefabs may bring.
fn bounds(section: &Arc<Section>, placed: &[PlacedStamp]) -> Arc<Section> {
    if placed.is_empty() {
        return Arc::clone(section);
    }
    let mut bounds = Section::clone(section);
    let mut markers = BTreeSet::new();
    for (placement, stamp) in section.placed.iter().zip(placed) {
        for inner in stamp.alternatives.iter().map(ThemedStamp::bounds) {
            let frame = StampFrame::new(placement.at, placement.orient, inner.size);
            markers.extend(inner.markers.iter().map(|marker| Marker::new(marker.kind, frame.cell(marker.cell))));
            bounds.prefab_levels = bounds.prefab_levels.max(placement.at.z + inner.levels());
        }
    }
    bounds.markers.extend(markers);
    Arc::new(bounds)
}

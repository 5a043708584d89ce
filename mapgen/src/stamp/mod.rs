//! The one way from a section to parts: its ground and terrain, its buildings, its own parts, its prefabs, and then its
//! theme. A later step wins a slot. The generator, the editor, the checks and the exports all go through it.

mod builder;
mod choices;
mod draws;
mod frame;
mod instance;
mod variations;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec3;
use loftworks_voxel::{Cell, Dice, Map, Orient, Place, Placement, Seed, Size, Tileset};

pub(crate) use self::builder::{StampBuilder, ThemeStamp, TileNames};
pub(crate) use self::choices::{ChoiceStamp, TileVariants, appears};
pub(crate) use self::draws::Draws;
pub(crate) use self::frame::StampFrame;
pub(crate) use self::instance::{Instance, lay_instances};
pub use self::variations::Variation;
use crate::derived::DerivedParts;
use crate::entities::EntityStamps;
use crate::terrain::Landscape;
use crate::{Choice, Kit, Section};

/// A section with its tiles and prefabs looked up in one tile set.
#[derive(Debug)]
pub(crate) struct SectionStamp {
    pub section: Arc<Section>,
    bounds: Arc<Section>,
    choices: Vec<ChoiceStamp>,
    ground: Option<ChoiceStamp>,
    terrain: DerivedStamp,
    buildings: DerivedStamp,
    /// For each of the section's placements.
    placed: Vec<PlacedStamp>,
    entities: EntityStamps,
}

/// Derived parts with their tiles looked up.
#[derive(Debug)]
struct DerivedStamp {
    choices: Vec<ChoiceStamp>,
    parts: Vec<(Place, usize)>,
}

impl DerivedStamp {
    fn new(derived: &DerivedParts, kit: &Kit, tiles: &Tileset) -> Self {
        let choices = derived.choices.iter().map(|choice| ChoiceStamp::new(choice, kit, tiles)).collect();
        Self { choices, parts: derived.parts.clone() }
    }

    fn places(&self) -> impl Iterator<Item = (Place, &ChoiceStamp)> {
        self.parts.iter().map(|&(place, choice)| (place, &self.choices[choice]))
    }
}

#[derive(Debug)]
struct PlacedStamp {
    alternatives: Vec<ThemedStamp>,
    /// How many placements before it have the same cell, and so would roll the same dice.
    earlier_twins: u64,
}

/// A stamp with the themes that it is laid in.
#[derive(Clone, Debug)]
pub(crate) struct ThemedStamp {
    contents: Arc<SectionStamp>,
    themes: Arc<[ThemeStamp]>,
}

impl ThemedStamp {
    /// As it is written.
    pub fn section(&self) -> &Arc<Section> {
        &self.contents.section
    }

    /// The same with every marker and level that its prefabs may bring, for planning a layout.
    pub fn bounds(&self) -> &Arc<Section> {
        &self.contents.bounds
    }

    /// Its width and depth as placed.
    pub fn extent(&self, orient: Orient) -> [i32; 2] {
        orient.extent(self.section().size.into()).into()
    }

    /// Its width, depth and levels, unturned.
    pub fn size(&self) -> IVec3 {
        IVec3::new(self.section().size[0], self.section().size[1], self.bounds().levels())
    }

    /// Puts it on a map and adds it to the layout. Dice of its own keep its props the same whatever is laid elsewhere.
    pub fn lay(&self, map: &mut Map, placement: &Placement, seed: Seed, landscape: Option<&mut Landscape<'_>>) {
        let [x, y] = placement.at.map(|cell| cell as u64);
        let level = (placement.level as u64) << 32;
        self.put_on(map, placement, &mut seed.derive(x).derive(y | level).dice("stamp"), landscape);
        map.layout.push(placement.clone());
    }

    /// Puts its parts, ground, markers, entities and prefabs on a map. Only its own parts use up the dice.
    /// If there is a landscape, its ground is left to that.
    pub fn put_on(&self, map: &mut Map, placement: &Placement, dice: &mut Dice, landscape: Option<&mut Landscape<'_>>) {
        let corner = Cell::new(placement.at[0], placement.at[1], placement.level);
        let frame = StampFrame::new(corner, placement.orient, self.section().size);
        let seed = Seed(dice.clone().below(u64::MAX));
        let mut instances = self.instances(frame, Draws::Random(seed));
        if let Some(landscape) = landscape {
            landscape.add(self.section(), frame, instances[0].themes.first().map(|theme| theme.name.as_str()));
            instances[0].has_ground = false;
        }
        lay_instances(&instances, map, Some(dice));
    }

    /// An empty map that is just large enough for it.
    fn blank_map(&self, tiles: &Tileset) -> Option<Map> {
        let size = self.size();
        let mut map = Map::new(Size::new(size.x, size.y, size.z).ok()?, tiles.clone());
        map.layout.push(Placement::new(&self.section().name, [0, 0], Orient::IDENTITY));
        Some(map)
    }
}

impl Kit {
    /// One section alone as a map, with its choices rolled by the dice. None if there is no such section or it is past a map's limits.
    pub fn section_map(&self, name: &str, dice: &mut Dice) -> Option<Map> {
        let section = self.sections.get(name)?;
        self.map_of(section, &section.themes, dice)
    }

    /// The same for any section or prefab, in one of these themes.
    #[doc(hidden)]
    pub fn map_of(&self, section: &Arc<Section>, themes: &[String], dice: &mut Dice) -> Option<Map> {
        let mut builder = StampBuilder::new(self);
        let tiles = builder.tileset(section, themes)?;
        let stamp = builder.stamp_in_themes(section, themes, &tiles);
        let mut map = stamp.blank_map(&tiles)?;
        let placement = map.layout[0].clone();
        map.data_mut().types = builder.types_used(&tiles, &section.properties);
        stamp.put_on(&mut map, &placement, dice, None);
        map.regroup();
        if !builder.themes_used.is_empty() {
            map.drop_unused_tiles();
        }
        Some(map)
    }

    /// A section with its terrain, its buildings and the prefabs that a seed draws for it as parts and markers of its
    /// own. Each prefab is in one of its themes, and the section in none.
    #[doc(hidden)]
    pub fn flattened(&self, section: &Arc<Section>, seed: Seed) -> Section {
        let mut flat = Section { placed: Vec::new(), themes: Vec::new(), ..self.exploded(section) };
        let stamp = StampBuilder::new(self).stamp_in_themes(section, &[], &Tileset::default());
        let mut inner: BTreeMap<Place, Choice> = BTreeMap::new();
        for instance in stamp.instances(StampFrame::IDENTITY, Draws::Random(seed)).iter().skip(1) {
            inner.extend(instance.choices_as_laid(&instance.themes, self));
            flat.markers.extend(instance.markers());
        }
        flat.parts.retain(|(place, _)| !inner.contains_key(place));
        for (place, choice) in inner {
            flat.put(place, choice);
        }
        flat
    }
}

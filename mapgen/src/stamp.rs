//! Turns a section's choices into parts on a map.

use std::sync::Arc;

use loftworks_voxel::{Cell, Dice, Map, Marker, Orient, Part, Place, Placement, Seed, Size, Slot, TileId, Tileset};

use crate::footprint::footprint;
use crate::{Choice, Kit, Section};

/// A tile with its variants, any of which may stand in its place.
#[derive(Debug)]
pub(crate) struct TileVariants {
    members: Vec<TileId>,
    spin: bool,
}

impl TileVariants {
    pub fn new(name: &str, kit: &Kit, tiles: &Tileset) -> Self {
        let members = kit.with_variants(name).filter_map(|name| tiles.id(name)).collect();
        Self { members, spin: kit.variety.get(name).is_some_and(|variety| variety.spin) }
    }

    pub fn of_each(names: &[String], kit: &Kit, tiles: &Tileset) -> Vec<Self> {
        names.iter().map(|name| Self::new(name, kit, tiles)).collect()
    }

    pub fn members(&self) -> &[TileId] {
        &self.members
    }
}

/// A section with its tiles looked up in one tile set.
#[derive(Debug)]
pub(crate) struct SectionStamp {
    pub section: Arc<Section>,
    /// For each choice, its tiles.
    variants: Vec<Vec<TileVariants>>,
    ground: Option<(Choice, Vec<TileVariants>)>,
}

impl SectionStamp {
    pub fn new(section: Arc<Section>, kit: &Kit, tiles: &Tileset) -> Self {
        let variants = |choice: &Choice| TileVariants::of_each(&choice.tiles, kit, tiles);
        let ground = section.ground.as_ref().map(Choice::tile).map(|choice| (choice.clone(), variants(&choice)));
        Self { variants: section.choices.iter().map(variants).collect(), ground, section }
    }

    /// Its width and depth as placed.
    pub fn extent(&self, orient: Orient) -> [i32; 2] {
        orient.extent(self.section.size.into()).into()
    }

    /// Puts it on a map and adds it to the layout. Dice of its own keep its props the same whatever is laid elsewhere.
    pub fn lay(&self, map: &mut Map, placement: &Placement, seed: Seed) {
        let [x, y] = placement.at.map(|cell| cell as u64);
        let level = (placement.level as u64) << 32;
        self.put_on(map, placement, &mut seed.derive(x).derive(y | level).dice("stamp"));
        map.layout.push(placement.clone());
    }

    /// Puts its parts, ground and markers on a map.
    pub fn put_on(&self, map: &mut Map, placement: &Placement, dice: &mut Dice) {
        let section = &self.section;
        let orient = placement.orient;
        let corner = Cell::new(placement.at[0], placement.at[1], placement.level);
        let moved = |cell: Cell| corner + orient.square(cell.vector(), section.size.into());
        let turned = |part: Part| Part::new(part.tile, part.orient.then(orient));
        for &(Place { cell, slot }, index) in &section.parts {
            if let Some(choice) = section.choices.get(index)
                && let Some(part) = draw(map.tiles(), choice, &self.variants[index], slot, dice)
            {
                map.set(moved(cell).at(orient.slot(slot)), Some(turned(part)));
            }
        }
        if let Some((choice, variants)) = &self.ground {
            for [x, y] in footprint([0, 0], section.size) {
                let place = moved(Cell::new(x, y, 0)).at(Slot::Floor);
                if map.tile(place).is_none()
                    && let Some(part) = draw(map.tiles(), choice, variants, Slot::Floor, dice)
                {
                    map.set(place, Some(turned(part)));
                }
            }
        }
        map.markers.extend(section.markers.iter().map(|marker| Marker::new(marker.kind, moved(marker.cell))));
    }
}

/// Rolls one choice for one slot.
pub(crate) fn draw(
    tiles: &Tileset,
    choice: &Choice,
    variants: &[TileVariants],
    slot: Slot,
    dice: &mut Dice,
) -> Option<Part> {
    if choice.chance < 100 && !dice.chance(choice.chance.into()) {
        return None;
    }
    let drawn = dice.pick(variants)?;
    let &tile = if choice.exact { drawn.members.first()? } else { dice.pick(&drawn.members)? };
    let spins = (choice.spin || (drawn.spin && choice.turn.is_none() && !choice.exact)) && slot.side().is_none();
    let orient = if spins { Orient::ALL[dice.index(8)] } else { choice.orient(tiles[tile].slot, slot) };
    Some(Part::new(tile, orient))
}

impl Kit {
    /// One section alone as a map, with its choices rolled by the dice. None if there is no such section or it is past a map's limits.
    pub fn section_map(&self, name: &str, dice: &mut Dice) -> Option<Map> {
        let section = self.sections.get(name)?;
        let tiles = self.tileset(section.tile_names()).ok()?;
        let mut map = Map::new(Size::new(section.size[0], section.size[1], section.levels()).ok()?, tiles.clone());
        let placement = Placement::new(name, [0, 0], Orient::IDENTITY);
        SectionStamp::new(Arc::clone(section), self, &tiles).put_on(&mut map, &placement, dice);
        map.layout.push(placement);
        Some(map)
    }
}

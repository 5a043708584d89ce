//! Turns a section's choices into parts on a map.

use loftworks_voxel::{Cell, Dice, Map, Marker, Orient, Part, Place, Placement, Seed, Size, Slot, TileId, Tileset};
use std::sync::Arc;

use crate::{Choice, Kit, Section};

/// A tile with its variants, any of which may stand in its place.
#[derive(Debug)]
pub(crate) struct Family {
    members: Vec<TileId>,
    spin: bool,
}

impl Family {
    pub fn new(name: &str, kit: &Kit, tiles: &Tileset) -> Self {
        let members = kit.with_variants(name).filter_map(|name| tiles.id(name)).collect();
        Self { members, spin: kit.variety.get(name).is_some_and(|variety| variety.spin) }
    }

    pub fn members(&self) -> &[TileId] {
        &self.members
    }
}

/// A section with its tiles looked up in one tile set.
#[derive(Debug)]
pub(crate) struct Stamp {
    pub section: Arc<Section>,
    /// For each choice, its tiles.
    families: Vec<Vec<Family>>,
    ground: Option<(Choice, Vec<Family>)>,
}

impl Stamp {
    pub fn new(section: Arc<Section>, kit: &Kit, tiles: &Tileset) -> Self {
        let families = |choice: &Choice| choice.tiles.iter().map(|name| Family::new(name, kit, tiles)).collect();
        let ground = section.ground.as_ref().map(Choice::tile).map(|choice| (choice.clone(), families(&choice)));
        Self { families: section.choices.iter().map(families).collect(), ground, section }
    }

    /// Its width and depth as placed.
    pub fn extent(&self, orient: Orient) -> [i32; 2] {
        orient.extent(self.section.size.into()).into()
    }

    /// Presses it and adds it to the layout. Dice of its own keep its props the same whatever is laid elsewhere.
    pub fn lay(&self, map: &mut Map, placement: &Placement, seed: Seed) {
        let [x, y] = placement.at.map(|cell| cell as u64);
        let storey = (placement.level as u64) << 32;
        self.press(map, placement, &mut seed.derive(x).derive(y | storey).dice("stamp"));
        map.layout.push(placement.clone());
    }

    pub fn press(&self, map: &mut Map, placement: &Placement, dice: &mut Dice) {
        let (section, orient) = (&self.section, placement.orient);
        let corner = Cell::new(placement.at[0], placement.at[1], placement.level);
        let moved = |cell: Cell| corner + orient.square(cell.vector(), section.size.into());
        let mut put = |map: &mut Map, place: Place, choice: &Choice, families: &[Family]| {
            if let Some(part) = draw(map.tiles(), choice, families, place.slot, dice) {
                map.set(
                    moved(place.cell).at(orient.slot(place.slot)),
                    Some(Part::new(part.tile, part.orient.then(orient))),
                );
            }
        };
        for &(place, choice) in &section.parts {
            if let Some((choice, families)) = section.choices.get(choice).zip(self.families.get(choice)) {
                put(map, place, choice, families);
            }
        }
        if let Some((choice, families)) = &self.ground {
            for cell in (0..section.size[1]).flat_map(|y| (0..section.size[0]).map(move |x| Cell::new(x, y, 0))) {
                if map.tile(moved(cell).at(Slot::Floor)).is_none() {
                    put(map, cell.at(Slot::Floor), choice, families);
                }
            }
        }
        map.markers.extend(section.markers.iter().map(|marker| Marker::new(marker.kind, moved(marker.cell))));
    }
}

/// Rolls one choice for one slot.
pub(crate) fn draw(tiles: &Tileset, choice: &Choice, families: &[Family], slot: Slot, dice: &mut Dice) -> Option<Part> {
    if choice.chance < 100 && !dice.chance(choice.chance.into()) {
        return None;
    }
    let family = dice.pick(families)?;
    let tile = *if choice.exact { family.members.first() } else { dice.pick(&family.members) }?;
    let spins = (choice.spin || (family.spin && choice.turn.is_none() && !choice.exact)) && slot.side().is_none();
    Some(Part::new(tile, if spins { Orient::ALL[dice.index(8)] } else { choice.orient(tiles[tile].slot, slot) }))
}

impl Kit {
    /// One section alone as a map, with its choices rolled by the dice. None if there is no such section or it is past a map's limits.
    pub fn section_map(&self, name: &str, dice: &mut Dice) -> Option<Map> {
        let section = self.sections.get(name)?;
        let tiles = self.tileset(section.tile_names()).ok()?;
        let mut map = Map::new(Size::new(section.size[0], section.size[1], section.levels()).ok()?, tiles.clone());
        let placement = Placement::new(name, [0, 0], Orient::IDENTITY);
        Stamp::new(Arc::clone(section), self, &tiles).press(&mut map, &placement, dice);
        map.layout.push(placement);
        Some(map)
    }
}

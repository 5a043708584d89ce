//! Folds a section's six slots into the game's four.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_mapgen::{Kit, Section};
use loftworks_voxel::{Cell, Map, Marker, Orient, Part, Place, Seed, Side, Size, Slot};

use crate::import::BARRIER;
use crate::notes::Notes;

/// A tile as one record would hold it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Piece {
    pub tile: String,
    pub orient: Orient,
}

/// A section with one tile for each choice and none of its variants, since each would take a record, turned as a whole.
pub(super) fn settled(kit: &Kit, section: &Section, turn: Orient, notes: &mut Notes) -> Option<Map> {
    let mut plain = section.clone();
    let is_fixed =
        |choice: usize| section.choices.get(choice).is_some_and(|choice| choice.turn.is_some() || choice.exact);
    let fixed: BTreeSet<Place> =
        section.parts.iter().filter(|&&(_, choice)| is_fixed(choice)).map(|&(place, _)| place).collect();
    for choice in &mut plain.choices {
        let is_random = choice.tiles.len() > 1 || choice.chance < 100 || choice.spin;
        notes.add_if(
            is_random,
            "generator",
            "blocks are the same on every map, so props are rolled once in",
            &section.name,
        );
        choice.tiles.truncate(1);
        choice.spin = false;
    }
    let mut alone = Kit::default();
    alone.tiles =
        kit.tileset(plain.tile_names()).ok()?.iter().map(|(_, tile)| (tile.name.clone(), tile.clone())).collect();
    alone.add_section(plain);
    let map = alone.section_map(&section.name, &mut Seed(0).dice("export"))?;
    let (extent, levels) = (map.size().vector().truncate(), map.size().levels());
    let mut turned =
        Map::new(Size::new(turn.extent(extent).x, turn.extent(extent).y, levels).ok()?, map.tiles().clone());
    let moved = |cell: Cell| Cell::from(turn.square(cell.vector(), extent));
    for (place, part) in map.parts() {
        // What the generator would spin looks right any way round, so one record will do.
        let spins = place.slot.side().is_none()
            && !fixed.contains(&place)
            && kit.variety.get(&map.tiles()[part.tile].name).is_some_and(|one| one.spin);
        let orient = if spins { Orient::IDENTITY } else { part.orient.then(turn) };
        turned.set(moved(place.cell).at(turn.slot(place.slot)), Some(Part::new(part.tile, orient)));
    }
    turned.markers = map.markers.iter().map(|marker| Marker::new(marker.kind, moved(marker.cell))).collect();
    Some(turned)
}

/// An east or south wall becomes its neighbour's west or north wall, or else an object that bars that side.
/// `is_object` tells the tiles that came from the game as such objects.
pub(super) fn folded(
    map: &Map,
    name: &str,
    is_object: impl Fn(&Piece) -> bool,
    notes: &mut Notes,
) -> BTreeMap<Place, Piece> {
    let piece = |part: Part| Piece { tile: map.tiles()[part.tile].name.clone(), orient: part.orient };
    let parts = map.parts().map(|(place, part)| (place, piece(part))).filter(|(_, piece)| piece.tile != BARRIER);
    let (near, far): (BTreeMap<_, _>, _) =
        parts.partition(|(place, _)| matches!(place.slot.side(), Some(Side::East | Side::South)));
    let mut folded = far;
    for (place, piece) in near {
        let side = place.slot.side().unwrap_or(Side::East);
        let (across, object) = (place.cell.beside(side).at(side.opposite().slot()), place.cell.at(Slot::Object));
        let can_cross = map.size().contains(across.cell) && !folded.contains_key(&across);
        if can_cross && (!is_object(&piece) || folded.contains_key(&object)) {
            // Turned round, it shares the record of a wall drawn on that side. One that slopes must be mirrored.
            let (turned, mirrored) = (Orient::turn(2), Orient::new(if side == Side::East { 0 } else { 2 }, true));
            let is_even = turned.shape(map.shape(place)) == mirrored.shape(map.shape(place));
            folded
                .insert(across, Piece { orient: piece.orient.then(if is_even { turned } else { mirrored }), ..piece });
        } else if let std::collections::btree_map::Entry::Vacant(free) = folded.entry(object) {
            free.insert(piece);
        } else {
            notes.add(
                "walls",
                "the game has no slot left for these, so they are left out",
                format_args!("{name} {place}"),
            );
        }
    }
    folded
}

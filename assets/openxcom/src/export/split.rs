//! Shares out among several terrains the blocks that need more records than one holds. Only OXCE can lay them.

use std::collections::BTreeSet;

use loftworks_mapgen::Kit;

use super::fold::{Piece, folded, settled};
use super::script::Row;
use super::sets::NUMBERS;
use crate::notes::Notes;

/// With BLANKS, they fill one terrain.
const ROOM: usize = NUMBERS - 2;

/// At least as many pieces as a row takes records or sprites.
fn pieces(row: &Row, kit: &Kit) -> BTreeSet<Piece> {
    let (name, told_later) = (&row.entry.section, &mut Notes::default());
    let Some(map) = settled(kit, &kit.sections[name], row.orient, told_later) else { return BTreeSet::new() };
    let (mut pending, mut found): (Vec<Piece>, _) =
        (folded(&map, name, |_| false, told_later).into_values().collect(), BTreeSet::new());
    while let Some(piece) = pending.pop() {
        if let Some(tile) = kit.tiles.get(&piece.tile).filter(|_| found.insert(piece.clone())) {
            let successors = tile.destroyed.iter().chain(&tile.opens);
            pending.extend(successors.map(|next| Piece { tile: next.clone(), ..piece }));
        }
    }
    found
}

/// The first `fixed` rows stay in the location's own terrain. The rest go, commonest first, to the first with room.
pub(super) fn share_out(rows: &mut [Row], fixed: usize, kit: &Kit, notes: &mut Notes) {
    let (own, others) = rows.split_at_mut(fixed);
    let mut terrains = vec![own.iter().flat_map(|row| pieces(row, kit)).collect::<BTreeSet<_>>()];
    others.sort_by_key(|row| (row.entry.max.is_some(), std::cmp::Reverse(row.entry.weight)));
    for row in others {
        let needed = pieces(row, kit);
        let position = terrains.iter().position(|held| held.union(&needed).count() <= ROOM).unwrap_or(terrains.len());
        terrains.resize_with(terrains.len().max(position + 1), BTreeSet::new);
        terrains[position].extend(needed);
        row.entry.terrain = if position == 0 { String::new() } else { (position + 1).to_string() };
    }
    let count = terrains.len();
    let message = format!(
        "the mod needs OXCE: one terrain holds 254 records, so the script draws from {count}. For plain OpenXcom, cut tiles or sections"
    );
    notes.say("limits", &message);
}

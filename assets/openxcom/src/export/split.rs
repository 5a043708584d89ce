//! Shares out among several terrains the blocks that need more records than one holds. Only OXCE can lay them.

use std::collections::BTreeSet;

use loftworks_mapgen::Kit;

use super::blocks::BLANK_RECORDS;
use super::script::BlockRow;
use super::sets::NUMBERS;
use super::slots::{TurnedTile, fixed_map, in_four_slots};
use crate::notes::Notes;

/// With BLANKS, they fill one terrain.
const ROOM: usize = NUMBERS - BLANK_RECORDS;

/// A row's turned tiles and all that they become: at least as many as it takes records or sprites.
fn turned_tiles(row: &BlockRow, kit: &Kit) -> BTreeSet<TurnedTile> {
    let name = &row.entry.section;
    let mut told_later = Notes::default();
    let Some(map) = fixed_map(kit, &kit.sections[name], row.orient, &mut told_later) else { return BTreeSet::new() };
    let mut pending: Vec<TurnedTile> = in_four_slots(&map, name, |_| false, &mut told_later).into_values().collect();
    let mut found = BTreeSet::new();
    while let Some(turned_tile) = pending.pop() {
        if let Some(tile) = kit.tiles.get(&turned_tile.tile)
            && !found.contains(&turned_tile)
        {
            let successors = [&tile.destroyed, &tile.opens].into_iter().flatten();
            pending.extend(successors.map(|next| TurnedTile { tile: next.clone(), orient: turned_tile.orient }));
            found.insert(turned_tile);
        }
    }
    found
}

/// The first `fixed` rows stay in the location's own terrain. The rest go, commonest first, to the first with room.
pub(super) fn share_out(rows: &mut [BlockRow], fixed: usize, kit: &Kit, notes: &mut Notes) {
    let (own, others) = rows.split_at_mut(fixed);
    let mut terrains = vec![own.iter().flat_map(|row| turned_tiles(row, kit)).collect::<BTreeSet<_>>()];
    others.sort_by_key(|row| (row.entry.max.is_some(), std::cmp::Reverse(row.entry.weight)));
    for row in others {
        let needed = turned_tiles(row, kit);
        let position = terrains.iter().position(|held| held.union(&needed).count() <= ROOM).unwrap_or(terrains.len());
        if position == terrains.len() {
            terrains.push(BTreeSet::new());
        }
        terrains[position].extend(needed);
        row.entry.terrain = if position == 0 { String::new() } else { (position + 1).to_string() };
    }
    let count = terrains.len();
    let message = format!(
        "the mod needs OXCE: one terrain holds 254 records, so the script draws from {count}. For plain OpenXcom, cut tiles or sections"
    );
    notes.say("limits", &message);
}

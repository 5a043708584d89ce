//! Guesses how a picture is laid out: its colour key, its grid, and how its sprites draw a cell.

use std::collections::BTreeMap;

use glam::IVec2;
use loftworks_assets::{Cutout, Sheet, Sprite};

/// The narrowest and the widest cell that is looked for.
const CELL_WIDTHS: std::ops::RangeInclusive<i32> = 16..=512;
/// A line between sprites cuts through at most this percentage of what the average line does.
const MOST_CUT: u64 = 60;

fn counted<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// The commonest, and of those the greatest.
pub(super) fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Option<T> {
    counted(items).into_iter().max_by_key(|&(_, count)| count).map(|(item, _)| item)
}

/// The greatest that is at least a quarter as common as the commonest.
pub(super) fn greatest_common(items: impl Iterator<Item = i32>) -> Option<i32> {
    let counts = counted(items);
    let most = counts.values().copied().max()?;
    counts.into_iter().rfind(|&(_, count)| 4 * count >= most).map(|(item, _)| item)
}

/// The colour of much of the border of a picture in which nothing is clear.
pub(super) fn colour_key(sheet: &Sheet) -> Option<[u8; 3]> {
    let pixels = sheet.rgba().as_chunks::<4>().0;
    if pixels.iter().any(|pixel| pixel[3] != u8::MAX) {
        return None;
    }
    let last = sheet.size() - 1;
    let rows = (0..=last.x).flat_map(|x| [IVec2::new(x, 0), IVec2::new(x, last.y)]);
    let columns = (0..=last.y).flat_map(|y| [IVec2::new(0, y), IVec2::new(last.x, y)]);
    let border: Vec<[u8; 4]> = rows.chain(columns).map(|at| sheet.pixel(at, None)).collect();
    let key @ [colour @ .., _] = commonest(border.iter().copied())?;
    let is_common = 5 * border.iter().filter(|pixel| **pixel == key).count() >= 2 * border.len();
    if is_common && pixels.iter().any(|pixel| *pixel != key) { Some(colour) } else { None }
}

/// For each line between two columns, and between two rows, how many runs of colour go on across it.
struct Crossings([Vec<u64>; 2]);

impl Crossings {
    fn new(sheet: &Sheet, key: Option<[u8; 3]>) -> Self {
        let size = sheet.size();
        let mut crossings = [size.x, size.y].map(|side| vec![0; side as usize]);
        for at in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
            let pixel = sheet.pixel(at, key);
            for axis in (0..2).filter(|&axis| at[axis] > 0 && pixel[3] >= 128) {
                let before = sheet.pixel(at - IVec2::AXES[axis], key);
                if before[3] >= 128 && (0..3).all(|channel| pixel[channel].abs_diff(before[channel]) < 12) {
                    crossings[axis][at[axis] as usize] += 1;
                }
            }
        }
        Self(crossings)
    }

    /// Whether lines so far apart pass between sprites.
    fn parts_at(&self, axis: usize, pitch: i32, margin: i32) -> bool {
        let all = &self.0[axis];
        let mean = |first: i32, step: i32| {
            let lines = all.iter().skip((margin + first) as usize).step_by(step as usize);
            (100 * lines.clone().sum::<u64>() * all.len() as u64)
                .checked_div(lines.count() as u64 * all.iter().sum::<u64>())
        };
        // At half the true pitch, every other line runs down the middle of a sprite.
        let is_half =
            mean(pitch, 2 * pitch).zip(mean(2 * pitch, 2 * pitch)).is_some_and(|(odd, even)| odd > 2 * even + 15);
        mean(pitch, pitch).is_none_or(|cut| cut <= MOST_CUT) && !is_half
    }
}

/// The size of a sheet's sprites. None if it has no grid with more than one.
pub(super) fn sprite_size(sheet: &Sheet, key: Option<[u8; 3]>, margin: i32, spacing: i32) -> Option<IVec2> {
    let crossings = Crossings::new(sheet, key);
    let room = sheet.size() - margin + spacing;
    let parts = |axis: usize, side: i32| crossings.parts_at(axis, side + spacing, margin);
    // There may be as much margin at the far side as at the near one.
    let fits = |axis: usize, side: i32| [0, margin].contains(&(room[axis] % (side + spacing))) && parts(axis, side);
    let has_several = |size: &IVec2| {
        let grid = room / (size + spacing);
        let frames = (0..grid.y).flat_map(|y| (0..grid.x).map(move |x| IVec2::new(x, y) * (size + spacing) + margin));
        let is_drawn = |corner: &IVec2| {
            (0..size.y).any(|y| (0..size.x).any(|x| sheet.pixel(corner + IVec2::new(x, y), key)[3] != 0))
        };
        frames.filter(is_drawn).nth(1).is_some()
    };
    let usual = Some(Sprite::SIZE).filter(|size| parts(0, size.x) && parts(1, size.y));
    let with_height = |width: i32| {
        let height = (width / 2..=5 * width / 2).find(|&height| height <= room.y && fits(1, height))?;
        Some(IVec2::new(width, height))
    };
    let in_columns = CELL_WIDTHS.filter(|&width| 2 * width <= room.x && fits(0, width)).filter_map(with_height);
    // A caption or a rule across the sheet can hide its columns.
    let is_square = |side: &i32| 2 * side <= room.y && room.x % (side + spacing) == 0 && fits(1, *side);
    let squares = CELL_WIDTHS.filter(is_square).map(IVec2::splat);
    let in_one_column = Some(room.x - spacing).filter(|width| CELL_WIDTHS.contains(width)).and_then(with_height);
    usual.into_iter().chain(in_columns).chain(squares).chain(in_one_column).find(has_several)
}

/// The solid rows of one of a sprite's columns.
fn column_height(sprite: &Cutout, x: i32) -> i32 {
    (0..sprite.trimmed().size.y).filter(|&y| sprite.get(IVec2::new(x, y))[3] >= 128).count() as i32
}

/// How far below its anchor the near corner of a sprite lies, if it is as wide as its cell.
pub(super) fn depth_below_anchor(sprite: &Cutout) -> Option<i32> {
    let cut = sprite.trimmed();
    if 10 * cut.size.x >= 9 * cut.cell_width { Some(cut.size.y - cut.anchor.y) } else { None }
}

/// The height of a block's or a wall's upright edges, in pixels.
pub(super) fn upright_height(sprite: &Cutout) -> Option<i32> {
    let cut = sprite.trimmed();
    let inset = (cut.cell_width / 100).min(cut.size.x / 2);
    let [left, right] = [inset, cut.size.x - 1 - inset].map(|x| column_height(sprite, x) - inset - 1);
    let fills_its_corner = cut.size.x == cut.cell_width && sprite.get(IVec2::new(inset, cut.size.y - 1))[3] >= 128;
    let is_upright =
        (left - right).abs() <= cut.cell_width / 32 && 2 * cut.size.x >= cut.cell_width && !fills_its_corner;
    let height = left.min(right);
    if is_upright && (cut.cell_width / 4..=2 * cut.cell_width).contains(&height) { Some(height) } else { None }
}

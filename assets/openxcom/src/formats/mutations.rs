//! Each reader on damaged files: it returns, holds no more than the file can account for, and loses nothing.

use loftworks_voxel::{Dice, Seed, Shape, Size};

use super::*;

/// Copies of a file with bytes changed, often to codes and extremes, and runs cut or repeated.
fn mutants(sound: &[u8]) -> Vec<Vec<u8>> {
    let mut dice = Seed(8).dice("mutants");
    let mut mutants = vec![sound.to_vec(); 600];
    for bytes in &mut mutants {
        for _ in 0..dice.between(1, 6) {
            damage(bytes, &mut dice);
        }
    }
    mutants
}

fn damage(bytes: &mut Vec<u8>, dice: &mut Dice) {
    // Headers are short, and would seldom be hit by an even draw.
    let reach = if dice.chance(30) { bytes.len().min(4) } else { bytes.len() };
    let at = dice.index(reach + 1);
    let end = at + dice.index(bytes.len() - at + 1);
    match dice.index(8) {
        0 => bytes.truncate(at),
        1 => *bytes = [&bytes[..at], &bytes[end..]].concat(),
        2 => bytes.extend_from_within(at..end),
        3..6 if at < bytes.len() => bytes[at] = [0, 120, 127, 128, 0xfe, 0xff][dice.index(6)],
        6.. if at < bytes.len() => bytes[at] = dice.below(256) as u8,
        _ => {}
    }
}

fn noise(length: usize) -> Vec<u8> {
    let mut dice = Seed(1).dice("noise");
    (0..length).map(|_| dice.below(256) as u8).collect()
}

fn sprite(dice: &mut Dice) -> Pixels {
    let start = dice.index(1280);
    let filled = dice.between(0, 100) as u32;
    std::array::from_fn(|at| if at >= start && dice.chance(filled) { dice.between(1, 253) as u8 } else { 0 })
}

fn keeps_whole_rows<T: FixedSize>() {
    for bytes in mutants(&noise(5 * T::BYTES)) {
        assert_eq!(T::write_all(&T::read_all(&bytes)), bytes[..bytes.len() / T::BYTES * T::BYTES]);
    }
}

#[test]
fn damaged_records_and_nodes_keep_every_whole_row() {
    keeps_whole_rows::<Record>();
    keeps_whole_rows::<RouteNode>();
}

#[test]
fn a_damaged_block_is_refused_or_kept_byte_for_byte() {
    let mut kept = 0;
    let mut refused = 0;
    for bytes in mutants(&[vec![10, 20, 2], noise(1601)].concat()) {
        let Ok(mut block) = Block::read(&bytes) else {
            refused += 1;
            continue;
        };
        assert_eq!(block.bytes(), bytes);
        let place = block.places().next().unwrap();
        block.set(place, 7);
        assert_eq!(block.get(place), 7);
        kept += 1;
    }
    assert!(kept > 50 && refused > 50, "{kept} kept, {refused} refused");
}

#[test]
fn a_block_lists_its_top_level_first() {
    let mut block = Block::new(Size::new(20, 10, 2).unwrap());
    block.set(loftworks_voxel::Cell::new(3, 1, 0).at(SLOTS[2]), 9);
    let bytes = block.bytes();
    assert_eq!((&bytes[..3], bytes[3 + 4 * (200 + 20 + 3) + 2]), (&[10, 20, 2][..], 9));
}

#[test]
fn sprites_read_back_with_either_width_of_offset() {
    for (count, width) in [(1, 4), (9, 2), (240, 4)] {
        let mut sprites = PackedSprites::default();
        let mut dice = Seed(count).dice("sprites");
        let mut added = Vec::new();
        for _ in 0..count {
            let art = sprite(&mut dice);
            added.push((sprites.add(&art).unwrap(), art));
        }
        let [pck, tab] = sprites.bytes();
        assert_eq!(tab.len(), width * sprites.count());
        let read = PackedSprites::read(&pck, &tab);
        assert!(added.iter().all(|(frame, art)| read.pixels(*frame) == *art));
    }
}

#[test]
fn damaged_sprites_take_no_more_room_than_their_file() {
    let mut sound = PackedSprites::default();
    let mut dice = Seed(2).dice("sprites");
    for _ in 0..4 {
        sound.add(&sprite(&mut dice));
    }
    let [pck, tab] = sound.bytes();
    for (pck, tab) in mutants(&pck).iter().zip(&mutants(&tab)[1..]) {
        let sprites = PackedSprites::read(pck, tab);
        assert!(pck.starts_with(&sprites.bytes()[0]) && sprites.count() <= tab.len() / 2);
        for frame in 0..=sprites.count() as u8 {
            assert!(sprites.pixels(frame).iter().all(|&colour| colour < 0xfe), "a code was taken for a colour");
        }
    }
}

#[test]
fn a_gap_may_be_as_long_as_a_code_and_rows_past_the_last_are_dropped() {
    let pixels = PackedSprites::read(&[1, 0xfe, 0xff, 7, 0xff, 39, 0xfe, 31, 8, 9, 0xff], &[0, 0, 99, 99]);
    assert_eq!((pixels.pixels(0)[32 + 255], pixels.pixels(1)[1279]), (7, 8));
}

#[test]
fn damaged_palettes_and_templates_are_refused_only_when_short() {
    for bytes in mutants(&noise(3870)) {
        let palette = GamePalette::read(&bytes);
        assert_eq!(palette.is_ok(), bytes.len() >= 3864);
        if let Ok(palette) = palette {
            assert!((1..254).contains(&palette.nearest([255; 4])));
        }
    }
    for bytes in mutants(&noise(8 * 32)) {
        let templates = Templates::read(&bytes);
        assert_eq!(templates.is_ok(), bytes.len() >= 32);
        if let Ok(templates) = templates {
            let (number, _) = templates.nearest(Templates::layer_of(Shape::FULL, 0));
            assert!(templates.has(number));
            assert_eq!(templates.solid([255; 12]) == RecordVoxels([[0; 16]; 12]), !templates.has(255));
        }
    }
}

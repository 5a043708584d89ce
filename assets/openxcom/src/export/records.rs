//! Tiles as records: what each of a tile's properties is in the game's terms.

use std::collections::HashMap;

use glam::IVec2;
use loftworks_assets::{Art, Catalogue, Sprite};
use loftworks_voxel::{Medium, Orient, Shape, Slot, Tile};

use super::fold::Piece;
use crate::formats::{Palette, Pixels, Record, Sprites, Templates};
use crate::notes::Notes;

/// The record's layers in each of a shape's.
const LAYERS: usize = 3;
/// A hinged door's footstep and a plain floor's: wood or stone.
const PLAIN_FOOTSTEP: u8 = 2;

/// A record whose sprites and successor have no numbers yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Draft {
    pub record: Record,
    pub pixels: Pixels,
    /// The last frame of a door.
    pub open_pixels: Option<Pixels>,
    pub dies_into: Option<Piece>,
}

/// What turns tiles into records.
pub(super) struct Drafting<'a> {
    pub catalogue: &'a Catalogue,
    palette: Palette,
    pub templates: Templates,
    pub notes: &'a mut Notes,
    nearest: HashMap<[u8; 4], u8>,
}

/// Colours in the game's 32x40 frame, the pixels by which that is raised, and whether anything is cropped.
pub(super) fn framed(sprite: &Sprite, raised: Option<u8>) -> (Vec<[u8; 4]>, u8, bool) {
    let rgba = sprite.to_rgba();
    let position = |index: i32| IVec2::new(index % sprite.size().x, index / sprite.size().x) + sprite.offset();
    let filled = || (0..).map(position).zip(rgba.as_chunks::<4>().0).filter(|(_, pixel)| pixel[3] != 0);
    let needed = filled().next().map_or(0, |(top, _)| (-top.y).clamp(0, u8::MAX.into()) as u8);
    let raised = raised.filter(|&known| known >= needed).unwrap_or(needed);
    let (mut frame, mut is_cropped) = (vec![[0; 4]; Sprites::BLANK.len()], false);
    for (at, &pixel) in filled().map(|(at, pixel)| (at + IVec2::Y * i32::from(raised), pixel)) {
        match at.as_uvec2().cmplt(Sprite::SIZE.as_uvec2()).all() {
            true => frame[(at.y * Sprite::SIZE.x + at.x) as usize] = pixel,
            false => is_cropped = true,
        }
    }
    (frame, raised, is_cropped)
}

impl Record {
    pub(super) fn take_health(&mut self, tile: &Tile) {
        self.armour = tile.health.map_or(Self::NEVER, |health| health.clamp(1, u32::from(Self::NEVER) - 1) as u8);
    }

    pub(super) fn take_blast(&mut self, tile: &Tile) {
        self.blast_power = tile.explosive.map_or(0, |blast| blast.power.min(u8::MAX.into()) as u8);
    }

    pub(super) fn take_height(&mut self, tile: &Tile) {
        self.standing_level = -(tile.height as i8);
    }

    pub(super) fn take_cost(&mut self, tile: &Tile) {
        self.costs = [if tile.is_passable() { tile.walking_cost().min(Self::NEVER - 1) } else { Self::NEVER }; 3];
    }

    pub(super) fn take_ladder(&mut self, tile: &Tile) {
        self.lift = (tile.ladder && self.slot() == Slot::Floor).into();
    }
}

impl<'a> Drafting<'a> {
    pub fn new(catalogue: &'a Catalogue, palette: Palette, templates: Templates, notes: &'a mut Notes) -> Self {
        Self { catalogue, palette, templates, notes, nearest: HashMap::new() }
    }

    pub fn colour(&mut self, pixel: [u8; 4]) -> u8 {
        *self.nearest.entry(pixel).or_insert_with(|| self.palette.nearest(pixel))
    }

    /// A tile's sprite in the palette, and the pixels by which it is raised.
    fn pixels(&mut self, tile: &Tile, orient: Orient, raised: Option<u8>) -> (Pixels, u8) {
        let plain = Art::from_shape(tile.shape, [150; 3]);
        let art = self.catalogue.art(&tile.name).map_or(&plain, |art| art);
        let (frame, raised, is_cropped) = framed(art.sprite(orient, 1), raised);
        self.notes.add_if(is_cropped, "sprites", "the game's sprites are 32x40, so these are cropped", &tile.name);
        self.notes.add_if(
            art.lacks_sprite(orient),
            "sprites",
            "drawn as shapes, for want of a turned sprite",
            &tile.name,
        );
        (std::array::from_fn(|at| self.colour(frame[at])), raised)
    }

    /// Sets the record's layers for one of a shape's.
    pub fn take_layer(&mut self, record: &mut Record, tile: &Tile, shape: Shape, z: i32) {
        let (template, is_exact) = self.templates.nearest(shape, z);
        self.notes.add_if(!is_exact, "shapes", "the nearest voxel templates stand in for the shapes of", &tile.name);
        // The game's floors are one layer thick, and units would stand knee-deep in more.
        let is_thin = record.slot() == Slot::Floor && z == 0 && (shape & Shape::layer(1)).is_empty();
        let layers = if is_thin { [template, 0, 0] } else { [template; LAYERS] };
        record.layers[z as usize * LAYERS..][..LAYERS].copy_from_slice(&layers);
    }

    pub fn note_losses(&mut self, tile: &Tile) {
        let losses = [
            (!tile.anchored, "support", "nothing falls in the game, so support is lost for"),
            (!tile.takes.is_empty(), "tiles", "the game has no materials, so all damage counts the same for"),
            (
                tile.health.is_some_and(|health| health >= Record::NEVER.into()),
                "tiles",
                "armour ends at 254, so it is less than the health of",
            ),
            (tile.ladder && tile.slot != Slot::Floor, "tiles", "the game has no ladders, so nobody climbs"),
            (tile.foliage, "tiles", "leaves hide nobody in the game, and so do not in"),
            (tile.see_through, "tiles", "what stops shots in the game hides units too, even"),
        ];
        for (applies, topic, message) in losses {
            self.notes.add_if(applies, topic, message, &tile.name);
        }
    }

    pub fn draft(&mut self, piece: &Piece) -> Result<Draft, loftworks_assets::Error> {
        let catalogue = self.catalogue;
        let (tile, orient) = (catalogue.tile(&piece.tile)?, piece.orient);
        let (slot, shape) =
            (orient.slot(tile.slot), if tile.stops(Medium::Shot) { orient.shape(tile.shape) } else { Shape::EMPTY });
        let mut record = Record::new(slot);
        self.note_losses(tile);
        self.notes.say("sprites", "new records have no icon, so they are blank on the minimap");
        (0..4).for_each(|z| self.take_layer(&mut record, tile, shape, z));
        for take in
            [Record::take_health, Record::take_blast, Record::take_height, Record::take_cost, Record::take_ladder]
        {
            take(&mut record, tile);
        }
        let is_near_wall = matches!(slot, Slot::East | Slot::South);
        let is_closed = Shape::FULL.voxels().filter(|voxel| voxel.z == 3 && shape.contains(*voxel)).count() >= 4;
        record.stops_sight = (is_closed && !tile.see_through && !tile.opening).into();
        record.big_wall = match slot.side() {
            Some(side) if is_near_wall && !tile.is_passable() => Record::barring(&[side]).unwrap_or(0),
            None if slot == Slot::Object && shape == Shape::FULL => 1,
            _ => 0,
        };
        record.blocks_blast = if is_closed || slot == Slot::Floor { record.armour.min(100) } else { 0 };
        record.footstep = if slot == Slot::Floor { PLAIN_FOOTSTEP } else { 0 };
        let pixels;
        (pixels, record.raised) = self.pixels(tile, orient, None);
        // A sliding door needs no second record, as a hinged one does.
        let open = tile.opens.as_ref().filter(|_| !is_near_wall).map(|name| catalogue.tile(name)).transpose()?;
        self.notes.add_if(
            tile.opens.is_some() && is_near_wall,
            "walls",
            "doors on a block's east or south rim never open, and bar nobody",
            &tile.name,
        );
        record.sliding_door = open.is_some().into();
        let open_pixels = open.map(|open| self.pixels(open, orient, Some(record.raised)).0);
        let dies_into = tile.destroyed.as_ref().filter(|_| tile.health.is_some()).map(|next| {
            let spins = catalogue.kit().variety.get(next).is_some_and(|variety| variety.spin);
            Piece { tile: next.clone(), orient: if spins { Orient::IDENTITY } else { orient } }
        });
        Ok(Draft { record, pixels, open_pixels, dies_into })
    }
}

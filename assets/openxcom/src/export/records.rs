//! Tiles as records: what each of a tile's properties is in the game's terms.

use std::collections::HashMap;

use glam::IVec2;
use loftworks_assets::{Art, Catalogue, Project, Sprite};
use loftworks_voxel::{Medium, Orient, Shape, Slot, Tile};

use super::losses;
use super::slots::TurnedTile;
use crate::formats::{GamePalette, PackedSprites, Pixels, Record, Templates};
use crate::notes::Notes;

/// The record's layers in each of a shape's.
const LAYERS: usize = 3;
/// A hinged door's footstep and a plain floor's: wood or stone.
const PLAIN_FOOTSTEP: u8 = 2;

/// A record whose sprites and successor have no numbers yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct RecordDraft {
    pub record: Record,
    pub pixels: Pixels,
    /// The last frame of a door.
    pub open_pixels: Option<Pixels>,
    pub dies_into: Option<TurnedTile>,
}

/// What turns tiles into records.
pub(super) struct RecordMaker<'a> {
    pub project: &'a Project,
    pub catalogue: &'a Catalogue,
    palette: GamePalette,
    pub templates: Templates,
    pub notes: Notes,
    nearest: HashMap<[u8; 4], u8>,
}

/// A sprite in the game's 32x40 frame.
pub(super) struct FramedSprite {
    pub colours: Vec<[u8; 4]>,
    /// The pixels by which the frame is drawn higher.
    pub raised: u8,
    is_cropped: bool,
}

impl FramedSprite {
    /// It is raised as far as its top needs, and at least by `least_raised`.
    fn new(sprite: &Sprite, least_raised: u8) -> Self {
        let rgba = sprite.to_rgba();
        let position = |index: i32| IVec2::new(index % sprite.size().x, index / sprite.size().x) + sprite.offset();
        let filled = || (0..).map(position).zip(rgba.as_chunks::<4>().0).filter(|(_, pixel)| pixel[3] != 0);
        let needed = filled().next().map_or(0, |(top, _)| (-top.y).clamp(0, u8::MAX.into()) as u8);
        let raised = needed.max(least_raised);
        let mut framed = Self { colours: vec![[0; 4]; PackedSprites::BLANK.len()], raised, is_cropped: false };
        for (at, &pixel) in filled() {
            let at = at + IVec2::Y * i32::from(raised);
            if at.as_uvec2().cmplt(Sprite::SIZE.as_uvec2()).all() {
                framed.colours[(at.y * Sprite::SIZE.x + at.x) as usize] = pixel;
            } else {
                framed.is_cropped = true;
            }
        }
        framed
    }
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
        self.lift = tile.ladder.into();
    }
}

impl<'a> RecordMaker<'a> {
    pub fn new(project: &'a Project, palette: GamePalette, templates: Templates) -> Self {
        let catalogue = project.catalogue();
        Self { project, catalogue, palette, templates, notes: Notes::default(), nearest: HashMap::new() }
    }

    pub fn colour(&mut self, pixel: [u8; 4]) -> u8 {
        *self.nearest.entry(pixel).or_insert_with(|| self.palette.nearest(pixel))
    }

    /// A tile's sprite in the palette, and the pixels by which it is raised.
    fn pixels(&mut self, tile: &Tile, orient: Orient, least_raised: u8) -> (Pixels, u8) {
        let plain = Art::from_shape(tile.shape, [150; 3]);
        let art = self.catalogue.art(&tile.name).map_or(&plain, |art| art);
        let framed = self.framed(tile, art.sprite(orient, 1), least_raised);
        if art.lacks_sprite(orient) {
            self.notes.add("sprites", "drawn from another angle, for want of a turned sprite", &tile.name);
        }
        (std::array::from_fn(|at| self.colour(framed.colours[at])), framed.raised)
    }

    pub fn framed(&mut self, tile: &Tile, sprite: &Sprite, least_raised: u8) -> FramedSprite {
        let framed = FramedSprite::new(sprite, least_raised);
        if framed.is_cropped {
            self.notes.add("sprites", "the game's sprites are 32x40, so these are cropped", &tile.name);
        }
        framed
    }

    /// Sets the record's layers for one of a shape's.
    pub fn take_layer(&mut self, record: &mut Record, tile: &Tile, shape: Shape, z: i32) {
        let (template, is_exact) = self.templates.nearest(shape, z);
        if !is_exact {
            self.notes.add("shapes", "the nearest voxel templates stand in for the shapes of", &tile.name);
        }
        // The game's floors are one layer thick, and units would stand knee-deep in more.
        let is_thin = record.slot() == Slot::Floor && z == 0 && (shape & Shape::layer(1)).is_empty();
        let layers = if is_thin { [template, 0, 0] } else { [template; LAYERS] };
        record.layers[z as usize * LAYERS..][..LAYERS].copy_from_slice(&layers);
    }

    pub fn draft(&mut self, turned_tile: &TurnedTile) -> Result<RecordDraft, loftworks_assets::Error> {
        let catalogue = self.catalogue;
        let tile = catalogue.tile(&turned_tile.tile)?;
        let orient = turned_tile.orient;
        let slot = orient.slot(tile.slot);
        let shape = if tile.stops(Medium::Shot) { orient.shape(tile.shape) } else { Shape::EMPTY };
        losses::of_new_tile(self.project, tile, &mut self.notes);
        self.notes.say("sprites", "new records have no icon, so they are blank on the minimap");
        self.notes.say("tiles", "new records never burn");
        let mut record = Record::new(slot);
        for z in 0..4 {
            self.take_layer(&mut record, tile, shape, z);
        }
        record.take_health(tile);
        record.take_blast(tile);
        record.take_height(tile);
        record.take_cost(tile);
        record.take_ladder(tile);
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
        let (pixels, raised) = self.pixels(tile, orient, 0);
        record.raised = raised;
        let mut open_pixels = None;
        if let Some(open) = &tile.opens {
            if is_near_wall {
                self.notes.add("walls", "doors on a block's east or south rim never open, and bar nobody", &tile.name);
            } else {
                // A sliding door needs no second record, as a hinged one does.
                record.sliding_door = 1;
                open_pixels = Some(self.pixels(catalogue.tile(open)?, orient, raised).0);
            }
        }
        let mut dies_into = None;
        if let Some(next) = &tile.destroyed
            && tile.health.is_some()
        {
            let spins = catalogue.kit().variety.get(next).is_some_and(|variety| variety.spin);
            dies_into = Some(TurnedTile { tile: next.clone(), orient: if spins { Orient::IDENTITY } else { orient } });
        }
        Ok(RecordDraft { record, pixels, open_pixels, dies_into })
    }
}

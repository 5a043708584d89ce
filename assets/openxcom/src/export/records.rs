//! Tiles as records: what each of a tile's properties is in the game's terms.

use std::collections::HashMap;

use glam::IVec2;
use loftworks_assets::{Art, Catalogue, Kind, Project, Sprite};
use loftworks_voxel::{Medium, Orient, Shape, Slot, Tile};

use super::losses;
use super::slots::TurnedTile;
use crate::formats::{GamePalette, PackedSprites, Pixels, Record, Templates};
use crate::notes::Notes;
use crate::{Records, TileRecord};

/// That of a new floor: wood or stone.
const PLAIN_FOOTSTEP: u8 = 2;

/// A record whose sprites and successors have no numbers yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct RecordDraft {
    pub record: Record,
    pub frames: Box<[Pixels; 8]>,
    pub dies_into: Option<TurnedTile>,
    pub opens_into: Option<TurnedTile>,
}

/// What turns tiles into records.
pub(crate) struct RecordMaker<'a> {
    pub project: &'a Project,
    pub catalogue: &'a Catalogue,
    pub records: &'a Records,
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
    pub fn new(project: &'a Project, records: &'a Records, palette: GamePalette, templates: Templates) -> Self {
        let catalogue = project.catalogue();
        Self { project, catalogue, records, palette, templates, notes: Notes::default(), nearest: HashMap::new() }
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

    pub(super) fn framed(&mut self, tile: &Tile, sprite: &Sprite, least_raised: u8) -> FramedSprite {
        let framed = FramedSprite::new(sprite, least_raised);
        if framed.is_cropped {
            self.notes.add("sprites", "the game's sprites are 32x40, so these are cropped", &tile.name);
        }
        framed
    }

    /// A record of another terrain's set, whole.
    fn copy(&self, found: TileRecord<'_>) -> RecordDraft {
        let record = found.record().clone();
        let frames = Box::new(record.frames.map(|frame| found.set.sprites.pixels(frame)));
        let sibling = |index: u8| Some(TurnedTile::unturned(found.siblings().nth(index.into())?.tile(self.project)?));
        let dies_into = if record.dies_into != 0 { sibling(record.dies_into) } else { None };
        let opens = record.opens_into != 0 || record.hinged_door != 0;
        let opens_into = if opens { sibling(record.opens_into) } else { None };
        RecordDraft {
            record: Record { frames: [0; 8], dies_into: 0, opens_into: 0, ..record },
            frames,
            dies_into,
            opens_into,
        }
    }

    /// For a tile that has the sprite and the shape of an imported one, as a duplicate has: that one's record, with the
    /// fields in which the tiles differ.
    fn altered_copy(&self, tile: &Tile, orient: Orient) -> Option<RecordDraft> {
        let sprite_of = |name: &str| self.project.value(&Kind::Tile.named(name))?.get("sprite");
        let sprite = sprite_of(&tile.name)?;
        let is_model = |other: &&Tile| {
            (other.slot, other.shape) == (tile.slot, tile.shape)
                && sprite_of(&other.name) == Some(sprite)
                && self.records.find(self.project, &other.name).is_some()
        };
        let model = self
            .catalogue
            .kit()
            .tiles
            .values()
            .filter(is_model)
            .min_by_key(|other| other.destroyed != tile.destroyed)?;
        if tile.opens != model.opens {
            return None;
        }
        let turned = if orient == Orient::IDENTITY {
            model.name.clone()
        } else {
            self.records.own_wall(self.project, &model.name, orient, orient.slot(tile.slot))?
        };
        let mut draft = self.copy(self.records.find(self.project, &turned)?);
        if tile.health != model.health {
            draft.record.take_health(tile);
        }
        if tile.explosive != model.explosive {
            draft.record.take_blast(tile);
        }
        if tile.height != model.height {
            draft.record.take_height(tile);
        }
        if tile.cost != model.cost || tile.passable != model.passable {
            draft.record.take_cost(tile);
        }
        if tile.ladder != model.ladder {
            draft.record.take_ladder(tile);
        }
        if tile.destroyed != model.destroyed {
            draft.dies_into = tile.destroyed.clone().map(|tile| TurnedTile { tile, orient });
        }
        Some(draft)
    }

    pub(super) fn draft(&mut self, turned_tile: &TurnedTile) -> Result<RecordDraft, loftworks_assets::Error> {
        if let Some(found) = self.records.find(self.project, &turned_tile.tile) {
            if turned_tile.orient == Orient::IDENTITY {
                return Ok(self.copy(found));
            }
            self.notes.add(
                "tiles",
                "the set has no record that is turned so, and one is made from the tile, for",
                &turned_tile.tile,
            );
        }
        let catalogue = self.catalogue;
        let tile = catalogue.tile(&turned_tile.tile)?;
        let orient = turned_tile.orient;
        if self.records.find(self.project, &tile.name).is_none()
            && let Some(draft) = self.altered_copy(tile, orient)
        {
            return Ok(draft);
        }
        self.new_draft(tile, orient)
    }

    /// For a tile that has no record to be copied.
    fn new_draft(&mut self, tile: &Tile, orient: Orient) -> Result<RecordDraft, loftworks_assets::Error> {
        let catalogue = self.catalogue;
        let slot = orient.slot(tile.slot);
        let shape = if tile.stops(Medium::Shot) { orient.shape(tile.shape) } else { Shape::EMPTY };
        losses::of_new_tile(self.project, tile, &mut self.notes);
        self.notes.say("sprites", "new records have no icon, so they are blank on the minimap");
        self.notes.say("tiles", "new records never burn");
        let mut record = Record::new(slot);
        let (layers, is_exact) = self.templates.layers_for(shape, slot, tile.opening);
        record.layers = layers;
        if !is_exact {
            self.notes.add("shapes", "the nearest voxel templates stand in for the shapes of", &tile.name);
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
        let mut frames = Box::new([pixels; 8]);
        if let Some(open) = &tile.opens {
            if is_near_wall {
                self.notes.add("walls", "doors on a block's east or south rim never open, and bar nobody", &tile.name);
            } else {
                // A sliding door needs no second record, as a hinged one does.
                record.sliding_door = 1;
                frames[Record::OPEN_FRAME / 2..].fill(self.pixels(catalogue.tile(open)?, orient, raised).0);
            }
        }
        let mut dies_into = None;
        if let Some(next) = &tile.destroyed
            && tile.health.is_some()
        {
            let spins = catalogue.kit().variety.get(next).is_some_and(|variety| variety.spin);
            dies_into = Some(TurnedTile { tile: next.clone(), orient: if spins { Orient::IDENTITY } else { orient } });
        }
        Ok(RecordDraft { record, frames, dies_into, opens_into: None })
    }
}
